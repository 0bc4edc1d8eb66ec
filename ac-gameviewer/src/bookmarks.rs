//! Bookmarks. They are kept by the recording's content, so a renamed or moved file still has them.

use std::collections::BTreeMap;

use ac_core::Result;
use ac_ui::kit::Store;

/// The named rows of one recording. Every change is saved at once.
#[derive(Debug)]
pub(crate) struct Bookmarks {
    store: Store,
    key: String,
    names: BTreeMap<usize, String>,
}

impl Bookmarks {
    pub(crate) fn load(store: &Store, recording: impl std::fmt::Display) -> Self {
        let key = format!("bookmarks-{recording}");
        Self { store: store.clone(), names: store.load(&key), key }
    }

    pub(crate) fn names(&self) -> &BTreeMap<usize, String> {
        &self.names
    }

    /// Names a row, or with `None` removes its bookmark. If that cannot be saved, nothing changes.
    pub(crate) fn set(&mut self, row: usize, name: Option<String>) -> Result<()> {
        // Another window may be showing the same recording.
        let mut names: BTreeMap<usize, String> = self.store.try_load(&self.key)?;
        match name {
            Some(name) => names.insert(row, name),
            None => names.remove(&row),
        };
        self.store.try_save(&self.key, &names)?;
        self.names = names;
        Ok(())
    }
}
