//! Bookmarks. They are kept by the recording's content, so a renamed or moved file still has them.
//! The content of a recording that is being written keeps changing, so its bookmarks are kept by its file.

use std::collections::BTreeMap;

use ac_core::Result;
use ac_ui::{document::Stamp, kit::Store};

use crate::game::Game;

/// The named rows of one recording. Every change is saved at once.
#[derive(Debug)]
pub(crate) struct Bookmarks {
    store: Store,
    key: String,
    names: BTreeMap<usize, String>,
}

/// The first row and the time of creation tell the recording from a later one of the same name.
fn file_key(game: &Game) -> String {
    let (table, path) = (&game.table, game.table.log.path());
    let first_row: Vec<_> = (0..table.columns.len()).map(|column| table.name(0, column)).collect();
    let created = path.metadata().and_then(|file| file.created()).ok();
    let identity = format!("{:?}", (path.canonicalize().ok(), created, first_row));
    format!("bookmarks-file-{}", Stamp::of(identity.as_bytes()))
}

impl Bookmarks {
    pub(crate) fn load(store: &Store, game: &Game) -> Self {
        let mut key = file_key(game);
        let mut names: BTreeMap<usize, String> =
            if game.table.log.is_file() { store.load(&key) } else { BTreeMap::new() };
        if names.is_empty() {
            key = format!("bookmarks-{}", game.replay.script.hash);
            names = store.load(&key);
        }
        Self { store: store.clone(), names, key }
    }

    /// For a recording that has turned out to be growing.
    pub(crate) fn keep_by_file(&mut self, game: &Game) -> Result<()> {
        let key = file_key(game);
        let is_moved = std::mem::replace(&mut self.key, key) != self.key;
        if is_moved && !self.names.is_empty() { self.store.try_save(&self.key, &self.names) } else { Ok(()) }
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
