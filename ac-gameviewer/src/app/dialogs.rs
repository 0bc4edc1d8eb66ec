//! The questions that the window asks, and what follows from each answer.

use std::path::PathBuf;

use ac_core::Origin;
use ac_ui::{
    document::Document,
    kit::{FileDialog, RECORDING_EXTENSIONS, Reply, shortcuts},
    naming::NameDialog,
};

use super::GameViewer;
use crate::{
    autotune::AutoTune,
    command::{Command, GESTURES, SHORTCUTS, Tab},
    expectation::ExpectationForm,
};

/// What a path is wanted for.
#[derive(Clone)]
pub(super) enum Purpose {
    OpenKnowledge,
    OpenRecording,
    OpenProfile,
    /// The folder of a trainer's recording, to be opened at this row.
    FindRecording(Origin, usize),
}

pub(super) enum Dialog {
    Path(FileDialog, Purpose),
    Expect(Box<ExpectationForm>),
    Tune(Box<AutoTune>),
    Names(Box<NameDialog>),
    Help,
}

impl Dialog {
    pub(super) fn is_busy(&self) -> bool {
        matches!(self, Self::Tune(tune) if tune.is_busy())
    }
}

impl GameViewer {
    pub(super) fn ask_for_path(&mut self, purpose: Purpose) {
        let knowledge = self.workspace.document().and_then(Document::path);
        let recording = self.wanted.as_ref().map(|log| log.path()).filter(|path| path.is_file());
        let dialog = match &purpose {
            Purpose::OpenKnowledge => FileDialog::open("Open knowledge", &["ac"], knowledge),
            Purpose::OpenRecording => {
                FileDialog::open("Open a recording", RECORDING_EXTENSIONS, recording.or(knowledge))
            }
            Purpose::OpenProfile => FileDialog::open("Use a profile with these steps", &["toml"], knowledge),
            Purpose::FindRecording(origin, _) => {
                FileDialog::folder(&format!("Which folder holds {}?", origin.recording), knowledge)
            }
        };
        self.dialog = Some(Dialog::Path(dialog, purpose));
    }

    fn use_path(&mut self, path: PathBuf, purpose: Purpose) {
        if let Purpose::FindRecording(origin, row) = purpose {
            self.studio.library.add_folder(&path);
            self.visit_origin(origin, row);
        } else {
            self.run(Command::Open(vec![path]));
        }
    }

    pub(super) fn show_dialog(&mut self) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let ctx = self.ctx.clone();
        let reply = match &mut dialog {
            Dialog::Path(dialog, purpose) => {
                dialog.show(&ctx).map(|path| self.use_path(path, purpose.clone()))
            }
            Dialog::Expect(form) => form.show(&ctx).map(|message| self.workspace.notices.info(message)),
            Dialog::Tune(tune) => tune.show(&ctx, &self.studio.library).map(|knowledge| {
                self.commit(knowledge, "tune", None);
                self.panels.tab = Tab::Tune;
            }),
            Dialog::Names(names) => names.show(&ctx).map(|named| self.commit(named, &names.label(), None)),
            Dialog::Help => {
                let mut open = true;
                shortcuts::window(&ctx, &mut open, SHORTCUTS, GESTURES);
                if open { Reply::Pending } else { Reply::Cancelled }
            }
        };
        match reply {
            Reply::Pending => self.dialog = Some(dialog),
            _ => ctx.request_repaint(),
        }
    }
}
