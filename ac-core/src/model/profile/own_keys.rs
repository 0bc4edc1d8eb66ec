//! The `[recording]` keys that a recording keeps when it is merged into knowledge with another profile.
//!
//! Which columns hold the action, the time or the player is a fact about each log, so a merge must not change it.

use std::collections::BTreeMap;

use toml_edit::Value;

use super::{Form, Profile};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::toml_list;

/// These say what a step is, which must be the same for all of an agent's steps.
const SHARED: [&str; 5] = ["rows", "every_frame", "committed", "longest", "duration"];

/// For each key its value as TOML, which is empty if the key is not set.
pub(crate) type OwnKeys = BTreeMap<String, String>;

impl Profile {
    /// Whether the same rows are other steps under the two, even if each recording has its own keys.
    pub(crate) fn has_other_steps_than(&self, other: &Self) -> bool {
        self.differing_recording_keys(other).iter().any(|key| SHARED.contains(key))
    }

    /// Whether they differ in any key that says what is made of a file's rows.
    pub(crate) fn cuts_rows_otherwise(&self, other: &Self) -> bool {
        self.differing_recording_keys(other).iter().any(|key| !Form::KEYS.contains(key))
    }

    /// The keys with which `other` reads a log as this profile does.
    pub(crate) fn own_keys_under(&self, other: &Self) -> OwnKeys {
        if self.is(other) {
            return OwnKeys::new();
        }
        let mut keys = self.differing_recording_keys(other);
        keys.retain(|key| !SHARED.contains(key) && !Form::KEYS.contains(key));
        if keys.is_empty() {
            return OwnKeys::new();
        }
        keys.into_iter().map(|key| (key.to_owned(), self.recording_text(key).unwrap_or_default())).collect()
    }

    pub(crate) fn with_own_keys(&self, keys: &OwnKeys) -> Result<Self> {
        if keys.is_empty() {
            return Ok(self.clone());
        }
        let mut document = toml_list::parse(&self.text)?;
        for table in toml_list::entries(&mut document, "recording") {
            for (key, text) in keys {
                table.remove(key);
                if !text.is_empty() {
                    let unreadable =
                        |_| Error::new(ErrorKind::Knowledge, format!("its `{key}` cannot be read"));
                    toml_list::set(table, key, text.parse::<Value>().map_err(unreadable)?);
                }
            }
        }
        Self::from_document(&document)
    }
}
