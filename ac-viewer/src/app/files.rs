//! Opening files, and what the workspace has to say of the open one.

use std::path::{Path, PathBuf};

use ac_core::{Edit, ErrorKind, Profile, Result, explore::Change, files, words};
use ac_ui::{
    document::{Abandoned, Document, Event},
    kit::{self, FileDialog},
    studio::Task,
    theme,
};

use super::{Dialog, EditCommand, FileCommand, Next, Purpose, Viewer};
use crate::panels::Panels;

impl Viewer {
    pub(super) fn run_file_command(&mut self, command: FileCommand) {
        match command {
            FileCommand::Ask(purpose) => self.ask_for_path(purpose),
            FileCommand::Leave(Next::Quit) => {
                if let Some(next) = self.workspace.leave_all(Next::Quit) {
                    self.leave(next);
                }
            }
            FileCommand::Leave(next) => {
                if let Some(next) = self.workspace.leave(next) {
                    self.leave(next);
                }
            }
            FileCommand::Save => self.workspace.save(),
            FileCommand::SaveAs(what) => self.workspace.save_as(what),
            FileCommand::Reapply => self.reapply(),
            FileCommand::GameViewer => {
                if let Some(next) = self.workspace.save_before(Next::GameViewer) {
                    self.leave(next);
                }
            }
            FileCommand::UseProfile(path) => self.use_profile(path),
        }
    }

    pub(super) fn ask_for_path(&mut self, purpose: Purpose) {
        let own = self.workspace.document().and_then(Document::path);
        let near = own.or(self.workspace.recent.paths().first().map(PathBuf::as_path));
        let dialog = match &purpose {
            Purpose::Open => FileDialog::open("Open knowledge", &["ac"], near),
            _ if self.knowledge().is_none() => return,
            Purpose::Profile => FileDialog::open("Use a profile with these recordings", &["toml"], near),
            Purpose::Merge => FileDialog::open("Merge another trainer's knowledge", &["ac"], near),
            Purpose::ApplyEdits => FileDialog::open("Apply an edits file", &["toml"], near),
            Purpose::Export(extension) => {
                FileDialog::save("Export the view", extension, &self.workspace.suggested_path(extension))
            }
            Purpose::Recordings(step) => {
                let step = self.viewing.view().and_then(|view| view.graph().knowledge().step(*step));
                let name = step.map_or("", |step| step.recording());
                FileDialog::folder(&format!("Which folder holds {}?", words::excerpt(name)), near)
            }
        };
        self.dialog = Some(Dialog::Path(dialog, purpose));
    }

    pub(super) fn use_path(&mut self, path: PathBuf, purpose: Purpose) {
        match purpose {
            Purpose::Open => self.run_file_command(FileCommand::Leave(Next::File(path))),
            Purpose::Profile => self.use_profile(path),
            Purpose::Merge => self.run_edit_command(EditCommand::Merge(path, None)),
            Purpose::ApplyEdits => {
                if let Some(edits) = self.load(&path, Edit::parse_all) {
                    self.run_edit_command(EditCommand::Apply(
                        format!("Apply {}", kit::file_name(&path)),
                        edits,
                    ));
                }
            }
            Purpose::Export(_) => self.export(path),
            Purpose::Recordings(step) => self.watch_moment_in(step, &path),
        }
    }

    /// Goes on without asking. If the next file is bad, the open knowledge and its changes stay.
    pub(super) fn leave(&mut self, next: Next) {
        match next {
            Next::File(path) => self.start("Opening", move |_| Document::load(&path), Self::install),
            Next::Sample => self.start("Training the sample", |_| sample(), Self::install),
            Next::NewAgent => {
                let Some(made) = self.studio.take_agent() else { return };
                self.install(made.document);
                if made.save {
                    self.workspace.save();
                }
            }
            Next::GameViewer => self.workspace.open_in(super::moment::PROGRAM),
            Next::Quit => self.workspace.quit(),
        }
    }

    fn install(&mut self, document: Document) {
        self.viewing.open(document.knowledge(), document.path());
        self.panels = Panels::after(&self.panels);
        self.shown_version = document.version();
        self.studio.leave_document();
        self.workspace.install(document);
        self.cover_names();
    }

    /// Reads a hand-written file, and tells the user what is wrong or doubtful about it.
    fn load<T>(&mut self, path: &Path, parse: fn(&str) -> Result<T>) -> Option<T> {
        let (value, warning) =
            files::load(path, parse).map_err(|error| self.workspace.notices.error(error)).ok()?;
        if let Some(warning) = warning {
            self.workspace.notices.warn(warning);
        }
        Some(value)
    }

    /// Takes a profile's levels and filters. Other attributes need the recordings, so that is offered.
    fn use_profile(&mut self, path: PathBuf) {
        let Some(profile) = self.load(&path, Profile::parse) else { return };
        let Some(knowledge) = self.knowledge() else { return };
        match knowledge.with_profile(profile) {
            Ok(changed) => {
                let label = format!("Use {}", kit::file_name(&path));
                self.commit(Change::to(knowledge, changed, &label, Vec::new()), format!("Done: {label}"));
            }
            Err(error) if error.kind() == ErrorKind::Mismatch => {
                self.studio.begin(Task::OtherAttributes(path), self.workspace.document());
            }
            Err(error) => self.workspace.notices.error(error.in_file(path)),
        }
    }

    pub(super) fn cover_names(&self) {
        let Some(document) = self.workspace.document() else { return };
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

    pub(super) fn act_on(&mut self, event: Event<Next>) {
        match event {
            Event::Proceed(next) => self.leave(next),
            Event::Restore(work) => self.restore(work),
            Event::Saved(path) => self.viewing.remember_as(&path),
            // What was asked for next may have counted on the save.
            Event::Failed => self.commands.clear(),
        }
    }

    fn reapply(&mut self) {
        let Some(document) = self.workspace.document() else { return };
        let Some((path, edits)) = document.path().map(Path::to_owned).zip(document.unsaved_edits()) else {
            return;
        };
        let work = move |progress: &_| {
            let mut document = Document::load(&path)?;
            let change =
                Change::of_edits(document.knowledge(), "Your changes, applied again", edits, progress)?;
            let warnings = change.warnings().to_vec();
            document.push(change);
            Ok((document, warnings))
        };
        self.start("Opening", work, |viewer, (document, warnings)| {
            viewer.install(document);
            warnings.into_iter().for_each(|warning| viewer.workspace.notices.warn(warning));
        });
    }

    pub(super) fn restore(&mut self, work: Abandoned) {
        self.commands.clear();
        let restore = move |_: &_| Ok((Document::restore(&work)?, work));
        self.start("Restoring", restore, |viewer, (document, work)| {
            viewer.install(document);
            viewer.workspace.take_over(work);
        });
    }
}

fn sample() -> Result<Document> {
    Ok(Document::sample("Boxing sample", ac_samples::boxing::sample_knowledge()?))
}
