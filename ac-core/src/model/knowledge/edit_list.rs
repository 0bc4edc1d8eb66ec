//! The list of edits that knowledge remembers, as text. `edit::listed` reads and applies it.
//!
//! The steps already show what each edit did. The list says why, and lets new recordings be treated alike.

use std::{collections::BTreeMap, sync::Arc};

use super::{Knowledge, Track, Weight};

const UNLISTED: &str = "earlier changes to steps or weights, which were not listed";

/// One edit on the list.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    pub(crate) summary: String,
    /// The text of an edits file. Empty for a change that no edit can repeat, such as a reward.
    pub(crate) toml: String,
}

impl Knowledge {
    /// The same steps and bans with no list of edits. Recordings added later are then learned as they are, and the
    /// file is of format version 1 unless its profile needs more.
    #[must_use]
    pub fn without_edit_list(&self) -> Self {
        self.clone().with_edit_list(Vec::new())
    }

    pub(crate) fn with_edit_list(self, list: impl Into<Arc<[Entry]>>) -> Self {
        Self { edit_list: list.into(), ..self }
    }

    /// The list to add to. It begins with a note if the steps were changed while no list was kept.
    pub(crate) fn edit_list_so_far(&self) -> Vec<Entry> {
        if self.edit_list.is_empty() && self.tracks.iter().any(Track::looks_edited) {
            return vec![Entry { summary: UNLISTED.to_owned(), toml: String::new() }];
        }
        self.edit_list.to_vec()
    }

    /// The list, with a note of a change that no edit can repeat.
    pub(crate) fn edit_list_noting(&self, summary: &str) -> Vec<Entry> {
        let mut list = self.edit_list_so_far();
        list.push(Entry { summary: summary.to_owned(), toml: String::new() });
        list
    }
}

impl Track {
    /// Whether learning alone cannot have given it. Steps removed from either end of a take leave no trace.
    fn looks_edited(&self) -> bool {
        self.origin.authored
            || self.records.is_empty()
            || self.records.iter().any(|record| record.weight != Weight::ONE)
            || self.records.windows(2).any(|pair| !pair[0].ends_take && !pair[1].follows(&pair[0]))
    }
}

/// The list of merged knowledge, which must not depend on the order of the `parts`.
///
/// If they share their history, it is the longest list. Otherwise it is every edit, sorted, as often as any part has it.
pub(super) fn united(parts: &[Knowledge]) -> Vec<Entry> {
    if parts.iter().all(|part| part.edit_list.is_empty()) {
        return Vec::new();
    }
    let lists: Vec<Vec<Entry>> = parts.iter().map(Knowledge::edit_list_so_far).collect();
    if let Some(longest) = lists.iter().max_by_key(|list| list.len())
        && lists.iter().all(|list| longest.starts_with(list))
    {
        return longest.clone();
    }
    let mut most = BTreeMap::<Entry, usize>::new();
    for mut list in lists {
        list.sort();
        for same in list.chunk_by(Entry::eq) {
            let times = most.entry(same[0].clone()).or_default();
            *times = same.len().max(*times);
        }
    }
    most.into_iter().flat_map(|(entry, times)| std::iter::repeat_n(entry, times)).collect()
}
