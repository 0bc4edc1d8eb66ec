//! Saving, and keeping unsaved work safe until then.

use std::path::Path;

use ac_core::{Edit, Result, files};
use ac_ui::kit::{self, Abandoned, Watch};

use super::{
    GameViewer,
    dialogs::{Dialog, Purpose},
};
use crate::document::Document;

impl GameViewer {
    /// Saves the knowledge and then the profile, stopping at each question that must be asked.
    pub(super) fn save(&mut self) -> Result<()> {
        let Some(document) = &self.document else { return Ok(()) };
        match document.file().cloned() {
            None => self.ask_for_path(Purpose::SaveKnowledge),
            Some(file) if file.is_outdated() => {
                self.dialog = Some(Dialog::Overwrite(file.path, Purpose::SaveKnowledge))
            }
            Some(file) => self.save_knowledge(&file.path)?,
        }
        Ok(())
    }

    pub(super) fn save_knowledge(&mut self, path: &Path) -> Result<()> {
        let Some(document) = &mut self.document else { return Ok(()) };
        document.save(path)?;
        (self.watch, self.outdated) = (Some(Watch::new(&self.ctx, path)), false);
        self.recent.add(path);
        let name = kit::file_name(path);
        match document.stale_profile_file().cloned() {
            Some(file) if file.is_outdated() => {
                self.dialog = Some(Dialog::Overwrite(file.path, Purpose::SaveProfile))
            }
            Some(file) => {
                document.save_profile(&file.path)?;
                self.finish_saving(format!("Saved {name} and {}", kit::file_name(&file.path)));
            }
            None if document.profile_file().is_none() => self.finish_saving(format!(
                "Saved {name}. To keep these levels when you learn again, use File > Save profile as."
            )),
            None => self.finish_saving(format!("Saved {name}")),
        }
        Ok(())
    }

    pub(super) fn save_profile(&mut self, path: &Path) -> Result<()> {
        let Some(document) = &mut self.document else { return Ok(()) };
        document.save_profile(path)?;
        self.finish_saving(format!("Saved {}", kit::file_name(path)));
        Ok(())
    }

    pub(super) fn save_edits(&mut self, path: &Path) -> Result<()> {
        let Some(document) = &self.document else { return Ok(()) };
        files::write_atomically(path, Edit::to_toml(&document.version().edits))?;
        self.notices.info(format!("Saved {}. Give it to `learn` with --edits.", kit::file_name(path)));
        Ok(())
    }

    fn finish_saving(&mut self, message: String) {
        self.notices.info(message);
        if let Some(command) = self.after_save.take() {
            self.run(command);
        }
    }

    pub(super) fn quit(&mut self) {
        self.kept = self.document.as_ref().map(Document::revision).filter(|_| self.is_unsaved());
        self.recovery.clear();
        self.recovery.flush();
        self.guard.close(&self.ctx);
    }

    /// Keeps a copy of unsaved work where the next start will find it.
    pub(super) fn keep_work_safe(&mut self) {
        if let Some(error) = self.recovery.failure() {
            self.notices.warn(format!("Your changes would not survive a crash: {error}"));
        }
        let unsaved = self.document.as_ref().filter(|document| document.is_unsaved());
        let revision = unsaved.map(Document::revision);
        if std::mem::replace(&mut self.kept, revision) == revision {
            return;
        }
        let Some(document) = unsaved else { return self.recovery.clear() };
        let summary = format!("The last change: {}.", document.undoable().unwrap_or("undo"));
        self.recovery.keep(document.path(), summary, document.for_recovery());
    }

    /// Deletes restored work, but only once this program's own copy of it is on the disk.
    pub(super) fn take_over(&mut self, restored: Abandoned) {
        self.keep_work_safe();
        self.recovery.flush();
        match self.recovery.failure() {
            None => restored.discard(),
            Some(error) => self.notices.warn(error),
        }
    }
}
