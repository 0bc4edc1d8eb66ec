//! Carrying out commands.

use ac_core::{Edit, Knowledge, Result, explore, tuning::Change};
use ac_ui::{
    document::Saving,
    play_it::{Event, Question},
};

use super::{
    GameViewer,
    dialogs::{Dialog, Purpose},
    opening::{self, Request},
};
use crate::{autotune::AutoTune, blind::BlindTest, command::Command, expectation::ExpectationForm};

impl GameViewer {
    /// Does what a menu item, a key or a click would do. Failures are shown in the window.
    pub fn run(&mut self, command: Command) {
        let leaves_work = match &command {
            Command::Open(paths) => paths.iter().any(|path| opening::is_knowledge(path)),
            other => {
                matches!(other, Command::OpenSample | Command::OpenNewAgent | Command::Reload)
            }
        };
        let command = match command {
            Command::OpenGraph => self.workspace.save_before(command),
            Command::Quit => self.workspace.leave_all(command),
            _ if leaves_work => self.workspace.leave(command),
            _ => Some(command),
        };
        if let Some(command) = command {
            self.run_unasked(command);
        }
    }

    pub(super) fn run_unasked(&mut self, command: Command) {
        if let Err(error) = self.carry_out(command) {
            self.workspace.notices.error(error);
        }
        self.ctx.request_repaint();
    }

    fn carry_out(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Open(paths) => self.open(Request::of_files(paths)),
            Command::OpenSample => self.open(Request::sample()),
            Command::Studio(task) => {
                if let Some(session) = &mut self.session {
                    session.playhead.go_to(session.playhead.row());
                }
                self.studio.begin(task, self.workspace.document());
            }
            Command::OpenNewAgent => self.open_new_agent(),
            Command::OpenGraph => self.workspace.open_in("ac-viewer"),
            Command::Follow(origin) => self.follow_origin(origin),
            Command::Reload => self.reload(),
            Command::Visit(step) => self.visit(step),
            Command::Back => self.go_back(),
            Command::OpenKnowledge => self.ask_for_path(Purpose::OpenKnowledge),
            Command::OpenRecording => self.ask_for_path(Purpose::OpenRecording),
            Command::OpenProfile => self.ask_for_path(Purpose::OpenProfile),
            Command::SaveAs => self.workspace.save_as(Saving::Knowledge),
            Command::SaveProfileAs => self.workspace.save_as(Saving::Profile),
            Command::SaveEditsAs => self.workspace.save_as(Saving::Edits),
            Command::Save => self.workspace.save(),
            Command::Quit => self.workspace.quit(),
            Command::Undo | Command::Redo => self.undo(command == Command::Undo),
            Command::Change(changes) => self.change_profile(&changes)?,
            Command::Stage(change) => self.change_stage(&change)?,
            Command::Name(attribute, value) => self.ask_for_names(&attribute, &value),
            Command::Edit(edit) => self.edit(edit)?,
            Command::IncludeSelf => self.include_self = !self.include_self,
            Command::Show(tab) => self.panels.tab = tab,
            Command::Help => self.dialog = Some(Dialog::Help),
            Command::Tune => {
                // The result must not land on knowledge that is still being opened.
                self.opening = None;
                let places = self.places();
                self.dialog = self
                    .knowledge()
                    .map(|knowledge| Dialog::Tune(Box::new(AutoTune::new(knowledge, places))));
            }
            Command::Expect(row) => {
                let folder = self.folder();
                let form =
                    self.session.as_ref().and_then(|session| ExpectationForm::new(session, row, &folder));
                self.dialog = form.map(|form| Dialog::Expect(Box::new(form)));
            }
            Command::Trial(question) => {
                if let Some(document) = self.workspace.document() {
                    self.play_it.ask(&self.ctx, document, question);
                }
            }
            Command::BlindTest => self.begin_blind_test(),
            within_recording => {
                let remark =
                    self.session.as_mut().map(|session| session.run(within_recording)).transpose()?;
                if let Some(remark) = remark.flatten() {
                    self.workspace.notices.info(remark);
                }
            }
        }
        Ok(())
    }

    /// Draws the trial's window. A run is followed with the knowledge as it is now, whichever played it.
    pub(super) fn show_trial(&mut self) -> Vec<Command> {
        match self.play_it.show(&self.ctx, self.workspace.document()) {
            Some(Event::Watch(_, recording)) => vec![Command::Open(vec![recording])],
            Some(Event::Change(change)) => {
                vec![Command::Change(vec![change]), Command::Trial(Question::BeforeAndAfter)]
            }
            None => Vec::new(),
        }
    }

    fn begin_blind_test(&mut self) {
        let folder = self.folder();
        self.blind = self.knowledge().map(|knowledge| BlindTest::new(knowledge.profile(), &folder));
        if let (Some(session), Some(blind)) = (&mut self.session, &mut self.blind) {
            session.playhead.go_to(session.playhead.row());
            let log = session.game.table.log().clone();
            blind.read(&self.ctx, move || Ok(vec![log]));
        }
    }

    fn undo(&mut self, backwards: bool) {
        let Some(document) = self.workspace.document() else { return };
        let done = document.history().done();
        let (change, verb, goal) = match backwards {
            true => (document.undoable(), "Undid", done.saturating_sub(1)),
            false => (document.redoable(), "Redid", done + 1),
        };
        let Some(message) = change.map(|change| format!("{verb}: {change}")) else { return };
        // A file still being opened would replace it without asking.
        self.opening = None;
        self.workspace.change(|document| document.go_to(goal));
        self.workspace.notices.info(message);
    }

    fn change_profile(&mut self, changes: &[Change]) -> Result<()> {
        let (Some(knowledge), Some(last)) = (self.knowledge(), changes.last()) else { return Ok(()) };
        let profile =
            changes.iter().try_fold(knowledge.profile().clone(), |profile, change| change.apply(&profile))?;
        let changed = knowledge.with_profile(profile)?;
        self.commit(changed, &last.to_string(), None);
        Ok(())
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        let Some(knowledge) = self.knowledge() else { return Ok(()) };
        let applied = knowledge.apply(&edit)?;
        let unchanged = applied.knowledge == *knowledge;
        for warning in applied.warnings {
            self.workspace.notices.warn(warning);
        }
        if unchanged {
            self.workspace.notices.info("That changes nothing.");
            return Ok(());
        }
        let removed = ac_core::words::count(applied.selected, "step");
        let done = match &edit {
            Edit::Remove(_) => format!("remove {removed}"),
            Edit::Ban(_) => "add a ban".to_owned(),
            Edit::Unban(_) => "lift a ban".to_owned(),
            other => other.to_string(),
        };
        self.workspace.notices.info(format!("Done: {done}. Ctrl+Z takes it back."));
        self.commit(applied.knowledge, &done, Some(edit));
        Ok(())
    }

    /// Makes `knowledge` the current version.
    pub(super) fn commit(&mut self, knowledge: Knowledge, label: &str, edit: Option<Edit>) {
        // A file still being opened would replace the change without asking.
        self.opening = None;
        self.workspace.change(|document| {
            document.push(explore::Change::to(
                document.knowledge(),
                knowledge,
                label,
                edit.into_iter().collect(),
            ))
        });
    }
}
