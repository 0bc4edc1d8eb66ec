//! Writing a document's knowledge, profile, edits and small copy for a game to their files.

use std::{
    fs,
    path::{Path, PathBuf},
};

use ac_core::{Backup, Edit, Error, ErrorKind, Knowledge, Result, explore, files, words};

use super::{Event, Question, Saving, Workspace};
use crate::document::{
    disk::{DiskFile, ProfileFile},
    state::{Document, Saved},
};
use crate::kit::{FileDialog, Job, file_name};

/// What came of writing on another thread. A [`Backup`] is of a replaced file that held other edits or play.
pub(super) enum Written {
    Saved(Box<Saved>, DiskFile, Option<Backup>),
    /// What to tell the user, and the warnings.
    Shipped(String, Vec<String>),
    /// Nothing was written, since something else has changed the file.
    Refused(PathBuf),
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
        let (title, ending) = match what {
            Saving::Knowledge => ("Save the knowledge", "ac"),
            Saving::Shipped => ("Ship a small copy for the game", "shipped.ac"),
            Saving::Edits => ("Save the edits", "edits.toml"),
            Saving::Profile => ("Save the profile", "toml"),
        };
        let known =
            document.profile_file().filter(|_| what == Saving::Profile).map(|it| it.file.path.clone());
        let path = known.unwrap_or_else(|| suggested_path(document, ending));
        let extension = ending.rsplit('.').next().unwrap_or(ending);
        self.question = Some(Question::Where(what, FileDialog::save(title, extension, &path)));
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
        let is_source = expected.is_some() && !document.before_changes().is_some_and(is_narrower);
        self.writing = Some(Job::spawn(&self.ctx, move |_| {
            let turn = files::lock(&path);
            if expected.as_ref().is_some_and(|file| file.is_outdated()) {
                return Ok(Written::Refused(path));
            }
            let backup = saved.knowledge.save_in_turn(&path, &turn, is_source)?;
            Ok(Written::Saved(Box::new(saved), DiskFile::as_it_is(&path), backup))
        }));
    }

    /// The document goes on as it was, with its own file.
    fn ship(&mut self, path: PathBuf) {
        let Some(document) = self.document().filter(|_| !self.is_saving()) else { return };
        let (knowledge, name) = (document.knowledge().clone(), document.name());
        let real = |path: &Path| fs::canonicalize(path).or_else(|_| std::path::absolute(path)).ok();
        if document.path().is_some_and(|own| real(own) == real(&path)) {
            let cause =
                "this is the open file, which would lose its rows and its history; ship under another name";
            return self.fail(Error::new(ErrorKind::Argument, cause).in_file(path));
        }
        self.writing = Some(Job::spawn(&self.ctx, move |_| {
            let mut warnings =
                Vec::from_iter(knowledge.shipped()?.save(&path)?.map(|backup| backup.to_string()));
            let lapsed = Vec::from_iter(knowledge.edits().into_iter().filter(|edit| edit.lapsed.is_some()));
            if !lapsed.is_empty() {
                let lapsed = words::list(lapsed.iter().map(ToString::to_string));
                warnings.push(format!("It was shipped with edits that have lapsed: {lapsed}."));
            }
            let bytes = fs::metadata(&path).map_err(|error| Error::io("read", &path, &error))?.len();
            let report = format!(
                "Shipped {}: {} in {} kB, without the recorded rows or the history of edits. Give it to the game, and \
                 go on working in {name}.",
                file_name(&path),
                words::count(knowledge.len(), "step"),
                words::thousands(bytes.div_ceil(1000) as usize),
            );
            Ok(Written::Shipped(report, warnings))
        }));
    }

    pub(super) fn finish_writing(&mut self, written: Written) {
        match written {
            Written::Saved(saved, file, backup) => self.finish_saving(*saved, file, backup),
            Written::Refused(path) => self.question = Some(Question::Overwrite(Saving::Knowledge, path)),
            Written::Shipped(report, warnings) => {
                self.notices.report(report);
                self.notices.warn_all(warnings);
                self.go_on();
            }
        }
    }

    fn finish_saving(&mut self, saved: Saved, file: DiskFile, backup: Option<Backup>) {
        let Some(document) = &mut self.document else { return };
        self.events.push(Event::Saved(file.path.clone()));
        document.mark_saved(saved, file);
        let mut done = format!("Saved {}.", document.name());
        if self.keeps_profile_file && document.profile_file().is_none() {
            done += " To keep these levels when you learn again, use File > Save profile as.";
        }
        let stale = document.stale_profile_file().cloned();
        self.notices.info(done);
        self.notices.warn_all(backup);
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
        let (edits, mut left_out) = explore::repeatable_edits(document.knowledge());
        left_out.extend(document.beyond_edits());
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
    let name = file_name(Path::new(&document.knowledge().profile().name));
    match document.path() {
        Some(path) => path.with_extension(extension),
        None => document.folder.join(format!("{name}.{extension}")),
    }
}
