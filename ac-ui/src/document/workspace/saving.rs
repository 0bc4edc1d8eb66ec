//! Writing a document's knowledge, profile and edits to their files.

use std::path::{Path, PathBuf};

use ac_core::{Backup, Edit, Knowledge, Replacing, Result, explore::Repeatable, files, words};

use super::{Event, Question, Saving, Workspace};
use crate::document::{
    disk::{DiskFile, ProfileFile},
    state::{Document, Saved},
};
use crate::kit::{FileDialog, Job, file_name};

pub(super) struct Written {
    saved: Saved,
    file: DiskFile,
    /// A copy of the file that was replaced, if that held edits or play which are not in this one.
    backup: Option<Backup>,
}

impl<N> Workspace<N> {
    /// Saves the knowledge and then the profile's file, stopping at each question that must be asked.
    pub fn save(&mut self) {
        match self.document().and_then(|document| document.file.clone()) {
            Some(file) => self.write_knowledge(file.path.clone(), Some(file)),
            None => self.save_as(Saving::Knowledge),
        }
    }

    /// Gives `next` back if all is saved. Otherwise saves, and it comes back as an [`Event::Proceed`].
    pub(crate) fn save_before(&mut self, next: N) -> Option<N> {
        if !self.is_unsaved() && !self.is_saving() {
            return Some(next);
        }
        self.next = Some(next);
        self.save();
        None
    }

    /// Asks where to save.
    pub(crate) fn save_as(&mut self, what: Saving) {
        let Some(document) = self.document() else { return };
        let dialog = match (what, document.profile_file()) {
            (Saving::Knowledge, _) => {
                FileDialog::save("Save the knowledge", "ac", &self.suggested_path("ac"))
            }
            (Saving::Shipped, _) => {
                FileDialog::save("Ship a small copy for the game", "ac", &self.suggested_path("shipped.ac"))
            }
            (Saving::Edits, _) => {
                FileDialog::save("Save the edits", "toml", &self.suggested_path("edits.toml"))
            }
            (Saving::Profile, Some(known)) => FileDialog::save("Save the profile", "toml", &known.file.path),
            (Saving::Profile, None) => {
                FileDialog::save("Save the profile", "toml", &self.suggested_path("toml"))
            }
        };
        self.question = Some(Question::Where(what, dialog));
    }

    /// A path for a file that goes with the document.
    pub fn suggested_path(&self, extension: &str) -> PathBuf {
        self.document().map(|document| suggested_path(document, extension)).unwrap_or_default()
    }

    pub(super) fn write(&mut self, what: Saving, path: PathBuf) {
        let written = match what {
            Saving::Knowledge => return self.write_knowledge(path, None),
            Saving::Shipped => return self.ship(path),
            Saving::Profile => self.write_profile(&path),
            Saving::Edits => self.write_edits(&path),
        };
        match written {
            Ok(()) => self.go_on(),
            Err(error) => self.fail(error),
        }
    }

    /// Writes on another thread, unless the file is no longer as `expected`.
    fn write_knowledge(&mut self, path: PathBuf, expected: Option<DiskFile>) {
        let Some(document) = self.document().filter(|_| !self.is_saving()) else { return };
        let saved = document.snapshot();
        // A column that is no longer read leaves the rows, and this file may be the last that has it.
        let columns = saved.knowledge.profile().columns();
        let is_narrower = |old: &Knowledge| old.profile().columns().iter().any(|it| !columns.contains(it));
        let replacing = match expected.is_some() && !document.before_changes().is_some_and(is_narrower) {
            true => Replacing::Source,
            false => Replacing::Unknown,
        };
        self.writing = Some(Job::spawn(&self.ctx, move |_| {
            let turn = files::lock(&path);
            if expected.as_ref().is_some_and(|file| file.is_outdated()) {
                return Ok(None);
            }
            let backup = saved.knowledge.save_in_turn(&path, &turn, replacing)?;
            Ok(Some(Written { saved, file: DiskFile::as_it_is(&path), backup }))
        }));
    }

    pub(super) fn finish_writing(&mut self, written: Option<Written>) {
        let Some(document) = &mut self.document else { return };
        let Some(Written { saved, file, backup }) = written else {
            self.question =
                document.path().map(|path| Question::Overwrite(Saving::Knowledge, path.to_owned()));
            return;
        };
        self.events.push(Event::Saved(file.path.clone()));
        document.mark_saved(saved, file);
        let mut done = format!("Saved {}.", document.name());
        if self.keeps_profile_file && document.profile_file().is_none() {
            done += " To keep these levels when you learn again, use File > Save profile as.";
        }
        let stale = document.stale_profile_file().cloned();
        self.notices.info(done);
        if let Some(backup) = backup {
            self.notices.warn(backup.to_string());
        }
        self.follow_file();
        match stale {
            Some(file) if file.is_outdated() => {
                self.question = Some(Question::Overwrite(Saving::Profile, file.path))
            }
            Some(file) => self.write(Saving::Profile, file.path),
            None => self.go_on(),
        }
    }

    fn write_profile(&mut self, path: &Path) -> Result<()> {
        let Some(knowledge) = self.knowledge() else { return Ok(()) };
        let file = ProfileFile::write(path, knowledge.profile())?;
        if self.keeps_profile_file {
            self.change(|document| document.set_profile_file(Some(file)));
        }
        self.notices.info(format!("Saved the profile in {}.", file_name(path)));
        Ok(())
    }

    fn write_edits(&mut self, path: &Path) -> Result<()> {
        let Some(document) = &self.document else { return Ok(()) };
        let Repeatable { edits, mut left_out, .. } = Repeatable::of(document.knowledge());
        left_out.extend(document.history().beyond_edits().into_iter().map(str::to_owned));
        let left_out = words::list(left_out);
        files::write_atomically(path, Edit::to_toml(&edits))?;
        let count = words::count(edits.len(), "edit");
        self.notices.info(format!("Saved {count} to {}. Give it to `learn` with --edits.", file_name(path)));
        if !left_out.is_empty() {
            self.notices.warn(format!("An edits file cannot hold these, so they were left out: {left_out}."));
        }
        Ok(())
    }
}

pub(super) fn suggested_path(document: &Document, extension: &str) -> PathBuf {
    let name = file_name(Path::new(document.knowledge().profile().name()));
    match document.path() {
        Some(path) => path.with_extension(extension),
        None => document.folder.join(format!("{name}.{extension}")),
    }
}
