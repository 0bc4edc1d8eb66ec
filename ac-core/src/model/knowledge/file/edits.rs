//! The `edits` section of a knowledge file. Released files depend on its layout: never change [`Stored`].

use crate::base::codec;
use crate::model::knowledge::edit_list::Entry;

pub(super) const NAME: &str = "edits";

/// For each edit its summary, and its text as an edits file.
pub(super) type Stored<'a> = Vec<(&'a str, &'a str)>;

pub(super) fn write(list: &[Entry]) -> Vec<u8> {
    let stored: Stored = list.iter().map(|entry| (entry.summary.as_str(), entry.toml.as_str())).collect();
    let mut bytes = Vec::new();
    codec::append(&mut bytes, &stored);
    bytes
}

pub(super) fn read(stored: Stored) -> Vec<Entry> {
    stored.into_iter().map(|(summary, toml)| Entry { summary: summary.into(), toml: toml.into() }).collect()
}
