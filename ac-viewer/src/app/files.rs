//! Opening, saving and closing, without ever losing work.

use std::path::{Path, PathBuf};

use ac_core::{Edit, Result, explore::Change, files, words};
use ac_ui::{
    kit::{self, Abandoned, FileDialog, Stamp, Watch},
    theme,
};

use super::{Dialog, Document, EditCommand, FileCommand, Next, Purpose, Viewer};
use crate::panels::Panels;

impl Viewer {
    pub(super) fn run_file_command(&mut self, command: FileCommand) {
        match command {
            FileCommand::Ask(purpose) => self.ask_for_path(purpose),
            FileCommand::Leave(next) if self.is_unsaved() => self.dialog = Some(Dialog::Unsaved(next)),
            FileCommand::Leave(next) => self.leave(next),
            FileCommand::Save => self.save(None),
            FileCommand::Reapply => self.reapply(),
        }
    }

    pub(super) fn ask_for_path(&mut self, purpose: Purpose) {
        let own = self.document.as_ref().and_then(|document| document.path.as_deref());
        let near = own.or(self.recent.paths().first().map(PathBuf::as_path));
        let named = |extension| own.unwrap_or(Path::new("boxing")).with_extension(extension);
        let dialog = match &purpose {
            Purpose::Open => FileDialog::open("Open knowledge", &["ac"], near),
            _ if self.document.is_none() => return,
            Purpose::SaveAs(_) => FileDialog::save("Save the knowledge as", &["ac"], &named("ac")),
            Purpose::Merge => FileDialog::open("Merge another trainer's knowledge", &["ac"], near),
            Purpose::SaveEdits => {
                FileDialog::save("Save the history as edits", &["toml"], &named("edits.toml"))
            }
            Purpose::ApplyEdits => FileDialog::open("Apply an edits file", &["toml"], near),
            Purpose::Export(extension) => {
                FileDialog::save("Export the view", &[extension], &named(extension))
            }
            Purpose::Recordings(step) => {
                let step = self.viewing.view().and_then(|view| view.graph().knowledge().step(*step));
                let name = step.map_or("", |step| step.recording());
                FileDialog::folder(&format!("Which folder holds {}?", words::excerpt(name)), near)
            }
        };
        self.dialog = Some(Dialog::Path(Box::new(dialog), purpose));
    }

    pub(super) fn use_path(&mut self, path: PathBuf, purpose: Purpose) {
        match purpose {
            Purpose::Open => self.run_file_command(FileCommand::Leave(Next::File(path))),
            Purpose::SaveAs(next) => self.write(path, None, next),
            Purpose::Merge => self.run_edit_command(EditCommand::Merge(path, None)),
            Purpose::SaveEdits => self.save_edits(path),
            Purpose::ApplyEdits => match Edit::load_all(&path) {
                Ok(edits) => self
                    .run_edit_command(EditCommand::Apply(format!("Apply {}", kit::file_name(&path)), edits)),
                Err(error) => self.notices.error(error),
            },
            Purpose::Export(_) => self.export(path),
            Purpose::Recordings(step) => self.watch_moment_in(step, &path),
        }
    }

    /// Goes on without asking. If the next file is bad, the open knowledge and its changes stay.
    pub(super) fn leave(&mut self, next: Next) {
        match next {
            Next::File(path) => self.start("Opening", move |_| Document::load(&path), Self::install),
            Next::Sample => self.start("Training the sample", |_| Document::sample(), Self::install),
            Next::Quit => {
                self.recovery.clear();
                self.guard.close(&self.ctx);
            }
        }
    }

    fn install(&mut self, document: Document) {
        self.viewing.open(document.knowledge(), document.path.as_deref());
        self.panels = Panels::after(&self.panels);
        self.document = Some(document);
        self.follow_file();
        self.cover_names();
    }

    /// Brings the recent files, the watch and the recovery copy up to date with the document.
    fn follow_file(&mut self) {
        let Some(document) = &self.document else { return };
        self.watch = document.path.as_ref().map(|path| Watch::new(&self.ctx, path));
        document.path.iter().for_each(|path| self.recent.add(path));
        document.protect(&self.recovery);
    }

    pub(super) fn cover_names(&self) {
        let Some(document) = &self.document else { return };
        let (ctx, knowledge, name) = (self.ctx.clone(), document.knowledge().clone(), document.name());
        // Listing an attribute's values takes a pass over the steps.
        std::thread::spawn(move || {
            let values =
                (0..knowledge.profile().attributes().len()).flat_map(|attribute| knowledge.values(attribute));
            let origins = knowledge
                .recordings()
                .flat_map(|origin| [origin.trainer.as_str(), origin.recording.as_str()]);
            theme::cover(
                &ctx,
                values.chain(origins).chain(knowledge.actions()).chain([knowledge.profile().text(), &name]),
            );
        });
    }

    pub(super) fn save(&mut self, next: Option<Next>) {
        match self.document.as_ref().map(|document| (document.path.clone(), document.stamp)) {
            Some((Some(path), stamp)) => self.write(path, stamp, next),
            _ => self.ask_for_path(Purpose::SaveAs(next)),
        }
    }

    /// Saves at `path`, unless the file there no longer has the `expected` stamp.
    pub(super) fn write(&mut self, path: PathBuf, expected: Option<Stamp>, next: Option<Next>) {
        let Some(knowledge) = self.knowledge().cloned() else { return };
        let target = path.clone();
        let write = move || -> Result<Option<Stamp>> {
            let bytes = knowledge.to_bytes();
            if expected.is_some_and(|stamp| stamp.is_outdated(&target)) {
                return Ok(None);
            }
            files::write_atomically(&target, &bytes).map(|()| Some(Stamp::of(&bytes)))
        };
        self.start_writing(write, move |viewer, written| match written.zip(viewer.document.as_mut()) {
            None => viewer.dialog = Some(Dialog::Overwrite(next)),
            Some((stamp, document)) => {
                viewer.notices.info(format!("Saved {}.", kit::file_name(&path)));
                viewer.viewing.remember_as(&path);
                document.mark_saved(path, stamp);
                viewer.follow_file();
                next.into_iter().for_each(|next| viewer.leave(next));
            }
        });
    }

    fn save_edits(&mut self, path: PathBuf) {
        let Some(history) = self.document.as_ref().map(|document| &document.history) else { return };
        let (edits, left_out) = (history.edits(), words::list(history.beyond_edits()));
        let done = format!("Saved {} to {}.", words::count(edits.len(), "edit"), kit::file_name(&path));
        self.start_writing(
            move || files::write_atomically(path, Edit::to_toml(&edits)),
            move |viewer, ()| {
                viewer.notices.info(done);
                if !left_out.is_empty() {
                    viewer
                        .notices
                        .warn(format!("An edits file cannot hold these, so they were left out: {left_out}."));
                }
            },
        );
    }

    pub(super) fn notice_change_elsewhere(&mut self) {
        if let Some(Document { path: Some(path), stamp: Some(stamp), changed_elsewhere, .. }) =
            &mut self.document
        {
            *changed_elsewhere = stamp.is_outdated(path);
        }
    }

    fn reapply(&mut self) {
        let Some(document) = &self.document else { return };
        let Some((path, edits)) = document.path.clone().zip(document.unsaved_edits()) else { return };
        let work = move |progress: &_| {
            let mut document = Document::load(&path)?;
            let change =
                Change::of_edits(document.knowledge(), "Your changes, applied again", edits, progress)?;
            let warnings = change.warnings().to_vec();
            document.change(|history| history.push(change));
            Ok((document, warnings))
        };
        self.start("Opening", work, |viewer, (document, warnings)| {
            viewer.install(document);
            warnings.into_iter().for_each(|warning| viewer.notices.warn(warning));
        });
    }

    pub(super) fn restore(&mut self, work: Abandoned) {
        self.commands.clear();
        let restore = move |_: &_| Ok((Document::restore(&work)?, work));
        self.start("Restoring", restore, |viewer, (document, work)| {
            viewer.install(document);
            // The old copy goes only once the new one is on the disk.
            viewer.recovery.flush();
            match viewer.recovery.failure() {
                None => work.discard(),
                Some(error) => viewer.notices.warn(error),
            }
        });
    }
}
