//! A new agent that has been learned, but not opened yet. It is unsaved work like any other.

use std::path::Path;

use ac_core::{Backup, Replacing, Result, files};
use egui::Context;

use super::{recovery::Recovery, state::Document};
use crate::kit::{self, Reply, Store};

pub(super) struct Waiting {
    pub(super) document: Document,
    /// Apart from the open document's, which may have unsaved changes too.
    pub(super) recovery: Recovery,
}

impl Waiting {
    pub(super) fn new(document: Document, store: &Store) -> Self {
        let recovery = Recovery::new(store);
        document.protect(&recovery);
        Self { document, recovery }
    }

    /// True if it is to be saved.
    pub(super) fn ask(&self, ctx: &Context) -> Reply<bool> {
        let text = format!("{} has been learned, but it is not saved.", self.document.name());
        kit::ask(ctx, "Save the new agent?", &text, &[("Save", true), ("Don't save", false)], "Cancel")
    }

    /// A file there that holds edits or other play is backed up first.
    pub(super) fn save(&self, path: &Path) -> Result<Option<Backup>> {
        self.document.knowledge().save_in_turn(path, &files::lock(path), Replacing::Unknown)
    }
}
