//! The questions that the window asks, and what follows from each answer.

use std::path::PathBuf;

use ac_core::{Origin, Result};
use ac_ui::kit::{self, Abandoned, Conflict, FileDialog, Recover, Reply, Unsaved, shortcuts};

use super::{GameViewer, RECORDING_EXTENSIONS, opening::Request};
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
    SaveKnowledge,
    SaveProfile,
    SaveEdits,
    /// The folder of a trainer's recording, to be opened at this row.
    FindRecording(Origin, usize),
}

pub(super) enum Dialog {
    Path(FileDialog, Purpose),
    /// Asked before this command.
    Unsaved(Command),
    Overwrite(PathBuf, Purpose),
    Recover(Abandoned),
    Expect(Box<ExpectationForm>),
    Tune(Box<AutoTune>),
    Help,
}

impl Dialog {
    pub(super) fn is_busy(&self) -> bool {
        matches!(self, Self::Tune(tune) if tune.is_busy())
    }
}

impl GameViewer {
    pub(super) fn ask_for_path(&mut self, purpose: Purpose) {
        let document = self.document.as_ref();
        let knowledge = document.and_then(|document| document.path());
        let recording = self.wanted.as_ref().map(|log| log.path()).filter(|path| path.is_file());
        let suggested = knowledge.map_or_else(|| self.folder().join("boxing.ac"), ToOwned::to_owned);
        let profile = document.and_then(|document| document.profile_file());
        let profile =
            profile.map_or_else(|| suggested.with_extension("toml"), |profile| profile.file.path.clone());
        let dialog = match &purpose {
            Purpose::OpenKnowledge => FileDialog::open("Open knowledge", &["ac"], knowledge),
            Purpose::OpenRecording => {
                FileDialog::open("Open a recording", RECORDING_EXTENSIONS, recording.or(knowledge))
            }
            Purpose::OpenProfile => FileDialog::open("Use a profile with these steps", &["toml"], knowledge),
            Purpose::SaveKnowledge => FileDialog::save("Save the knowledge", &["ac"], &suggested),
            Purpose::SaveProfile => FileDialog::save("Save the profile", &["toml"], &profile),
            Purpose::SaveEdits => FileDialog::save(
                "Save the bans and removals",
                &["toml"],
                &suggested.with_extension("edits.toml"),
            ),
            Purpose::FindRecording(origin, _) => {
                FileDialog::folder(&format!("Which folder holds {}?", origin.recording), knowledge)
            }
        };
        self.dialog = Some(Dialog::Path(dialog, purpose));
    }

    fn use_path(&mut self, path: PathBuf, purpose: Purpose) -> Result<()> {
        match purpose {
            Purpose::OpenKnowledge | Purpose::OpenRecording | Purpose::OpenProfile => {
                self.run(Command::Open(vec![path]))
            }
            Purpose::SaveKnowledge => self.save_knowledge(&path)?,
            Purpose::SaveProfile => self.save_profile(&path)?,
            Purpose::SaveEdits => self.save_edits(&path)?,
            Purpose::FindRecording(origin, row) => {
                self.recording_folders.add(&path);
                self.visit_origin(origin, row);
            }
        }
        Ok(())
    }

    pub(super) fn show_dialog(&mut self) {
        let Some(mut dialog) = self.dialog.take() else { return };
        match self.ask(&mut dialog) {
            Reply::Pending => return self.dialog = Some(dialog),
            Reply::Cancelled => self.after_save = None,
            Reply::Given(answer) => {
                if let Err(error) = self.act_on(dialog, answer) {
                    self.after_save = None;
                    self.notices.error(error);
                }
            }
        }
        self.ctx.request_repaint();
    }

    fn ask(&mut self, dialog: &mut Dialog) -> Reply<Answer> {
        let ctx = &self.ctx;
        match dialog {
            Dialog::Path(dialog, _) => map(dialog.show(ctx), Answer::Path),
            Dialog::Unsaved(_) => {
                let name = self.document.as_ref().map(|document| document.name()).unwrap_or_default();
                map(kit::ask_unsaved(ctx, &name), Answer::Unsaved)
            }
            Dialog::Overwrite(path, _) => {
                map(kit::ask_overwrite(ctx, &kit::file_name(path)), Answer::Conflict)
            }
            Dialog::Recover(work) => map(kit::ask_recover(ctx, work), Answer::Recover),
            Dialog::Expect(form) => map(form.show(ctx), Answer::Done),
            Dialog::Tune(tune) => map(tune.show(ctx, &mut self.recording_folders), Answer::Tuned),
            Dialog::Help => {
                let mut open = true;
                shortcuts::window(ctx, &mut open, SHORTCUTS, GESTURES);
                if open { Reply::Pending } else { Reply::Cancelled }
            }
        }
    }

    fn act_on(&mut self, dialog: Dialog, answer: Answer) -> Result<()> {
        match (dialog, answer) {
            (Dialog::Path(_, purpose), Answer::Path(path)) => self.use_path(path, purpose)?,
            (Dialog::Unsaved(command), Answer::Unsaved(Unsaved::Discard)) => self.run_unasked(command),
            (Dialog::Unsaved(command), Answer::Unsaved(Unsaved::Save)) => {
                self.after_save = Some(command);
                self.save()?;
            }
            (Dialog::Overwrite(path, purpose), Answer::Conflict(Conflict::Overwrite)) => {
                self.use_path(path, purpose)?
            }
            (Dialog::Overwrite(_, purpose), Answer::Conflict(Conflict::SaveAs)) => self.ask_for_path(purpose),
            (Dialog::Recover(work), Answer::Recover(Recover::Restore)) => self.open(Request::restore(work)),
            (Dialog::Recover(work), Answer::Recover(Recover::Discard)) => work.discard(),
            (_, Answer::Done(message)) => self.notices.info(message),
            (_, Answer::Tuned(knowledge)) => {
                self.commit(knowledge, "tune".to_owned(), None);
                self.panels.tab = Tab::Tune;
            }
            // No dialog gives another's answer.
            _ => {}
        }
        Ok(())
    }
}

enum Answer {
    Path(PathBuf),
    Unsaved(Unsaved),
    Conflict(Conflict),
    Recover(Recover),
    Tuned(ac_core::Knowledge),
    /// The dialog did its own work, and says so.
    Done(String),
}

fn map<T>(reply: Reply<T>, answer: impl FnOnce(T) -> Answer) -> Reply<Answer> {
    match reply {
        Reply::Pending => Reply::Pending,
        Reply::Cancelled => Reply::Cancelled,
        Reply::Given(given) => Reply::Given(answer(given)),
    }
}
