//! Opening and asking which.

use std::path::{Path, PathBuf};

use ac_core::{Result, explore::Change, words};
use ac_ui::{
    document::{Abandoned, Document},
    kit::{self, FileDialog},
    shell::{Event, Opening, ShellCommand},
};

use super::Viewer;
use crate::{
    command::{EditCommand, FileCommand, Purpose},
    panels::Panels,
};

impl Viewer {
    pub(super) fn run_file_command(&mut self, command: FileCommand) {
        match command {
            FileCommand::Ask(purpose) => self.ask_for_path(purpose),
            FileCommand::Reapply => self.reapply(),
            FileCommand::Export(path) => self.export(path),
            FileCommand::WatchIn(step, folder) => self.watch_moment(step, Some(folder)),
            FileCommand::UseProfile(path) => self.use_profile(path),
        }
    }

    pub(super) fn ask_for_path(&mut self, purpose: Purpose) {
        let near = self.shell.path().or(self.shell.workspace.recent.paths().first().map(PathBuf::as_path));
        let dialog = match &purpose {
            Purpose::Open => FileDialog::open("Open knowledge", &["ac"], near),
            _ if self.knowledge().is_none() => return,
            Purpose::Profile => FileDialog::open("Use a profile with these recordings", &["toml"], near),
            Purpose::Merge => FileDialog::open("Merge another trainer's knowledge", &["ac"], near),
            Purpose::ApplyEdits => FileDialog::open("Apply an edits file", &["toml"], near),
            Purpose::Export(extension) => FileDialog::save(
                "Export the view",
                extension,
                &self.shell.workspace.suggested_path(extension),
            ),
            Purpose::Recordings(step) => {
                let step = self.viewing.view().and_then(|view| view.graph().knowledge().step(*step));
                let name = step.map_or("", |step| step.recording());
                FileDialog::folder(&format!("Which folder holds {}?", words::excerpt(name)), near)
            }
        };
        self.shell.ask_for_path(dialog, move |path| match purpose {
            Purpose::Open => ShellCommand::open(path).into(),
            Purpose::Profile => FileCommand::UseProfile(path).into(),
            Purpose::Merge => EditCommand::Merge(path).into(),
            Purpose::ApplyEdits => EditCommand::ApplyFile(path).into(),
            Purpose::Export(_) => FileCommand::Export(path).into(),
            Purpose::Recordings(step) => FileCommand::WatchIn(step, path).into(),
        });
    }

    /// If the next file is bad, the open knowledge and its changes stay.
    pub(super) fn act_on(&mut self, event: Event) {
        match event {
            Event::Open(Opening::Files(paths)) => self.open(paths.into_iter().next()),
            Event::Open(Opening::Again) => self.open(self.shell.path().map(Path::to_owned)),
            Event::Open(Opening::Sample) => {
                self.start(
                    "Training the sample",
                    |_| sample(),
                    |viewer, sample| viewer.install(sample, None),
                );
            }
            Event::Restore(work) => {
                let restore = move |_: &_| Ok((Document::restore(&work)?, work));
                self.start("Restoring", restore, |viewer, (document, work)| {
                    viewer.install(document, Some(work))
                });
            }
            Event::Made(made) => {
                self.install(made.document, None);
                if made.save {
                    self.shell.workspace.save();
                }
            }
            Event::Stepped(_) => self.follow_document(),
            Event::Saved(path) => self.viewing.remember_as(&path),
        }
    }

    fn open(&mut self, path: Option<PathBuf>) {
        let Some(path) = path else { return };
        self.start("Opening", move |_| Document::load(&path), |viewer, read| viewer.install(read, None));
    }

    fn install(&mut self, document: Document, restored: Option<Abandoned>) {
        self.viewing.open(document.knowledge(), document.path());
        self.panels = Panels::after(&self.panels);
        self.shown_version = document.version();
        self.shell.install(document, restored);
    }

    fn use_profile(&mut self, path: PathBuf) {
        let done = format!("Done: Use {}", kit::file_name(&path));
        let before = self.shell.document().map(Document::version);
        if self.shell.use_profile(path) {
            self.follow_document();
            let changed = self.shell.document().map(Document::version) != before;
            self.shell.workspace.notices.info(if changed { &done } else { "That changes nothing." });
        }
    }

    fn reapply(&mut self) {
        let Some(document) = self.shell.document() else { return };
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
            viewer.install(document, None);
            warnings.into_iter().for_each(|warning| viewer.shell.workspace.notices.warn(warning));
        });
    }
}

fn sample() -> Result<Document> {
    Ok(Document::sample("Boxing sample", ac_samples::boxing::sample_knowledge()?))
}
