//! Asking for a path, and doing what it was wanted for.

use std::path::PathBuf;

use ac_core::words;
use ac_ui::kit::FileDialog;

use super::Viewer;
use crate::command::{Command, Purpose};

impl Viewer {
    pub(super) fn ask_for_path(&mut self, purpose: Purpose) {
        let (Some(knowledge), near) = (self.knowledge(), self.shell.near()) else { return };
        let dialog = match purpose {
            Purpose::Merge => FileDialog::open("Merge another trainer's knowledge", &["ac"], near),
            Purpose::ApplyEdits => FileDialog::open("Apply an edits file", &["toml"], near),
            Purpose::Export(extension) => FileDialog::save(
                "Export the view",
                extension,
                &self.shell.workspace.suggested_path(extension),
            ),
            Purpose::Recordings(step) => {
                let name = knowledge.step(step).map_or("", |step| step.origin.recording.as_str());
                FileDialog::folder(&format!("Which folder holds {}?", words::excerpt(name)), near)
            }
        };
        self.shell.ask_for_path(dialog, move |path| Command::WithPath(purpose, path));
    }

    pub(super) fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        let Some(knowledge) = self.knowledge().cloned() else { return };
        match purpose {
            Purpose::Merge => self.merge(knowledge, path),
            Purpose::ApplyEdits => self.apply_file(knowledge, path),
            Purpose::Export(_) => self.export(path),
            Purpose::Recordings(step) => self.watch_moment(step, Some(path)),
        }
    }
}
