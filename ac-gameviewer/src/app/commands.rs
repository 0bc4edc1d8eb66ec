//! Carrying out commands.

use ac_core::{Edit, Profile, Result, explore::Change, retrain, stage::Sprite, words};
use ac_ui::{
    kit::{FileDialog, RECORDING_EXTENSIONS},
    play_it::{self, Question},
    shell::ShellCommand,
};
use egui::Context;

use super::{
    GameViewer,
    opening::{Request, Source},
};
use crate::{
    autotune::AutoTune,
    blind::BlindTest,
    command::{Command, Tab},
    expectation::ExpectationForm,
    recordings,
};

impl GameViewer {
    /// Does what a menu item, a key or a click would do. Failures are shown in the window.
    pub fn run(&mut self, command: impl Into<Command>) {
        self.shell.ask(command);
        self.run_commands();
    }

    /// Nothing waits here: a change made while a file is being opened cancels the opening.
    pub(super) fn run_commands(&mut self) {
        while let Some(command) = self.shell.queue.pop_front() {
            if let Err(error) = self.carry_out(command) {
                self.shell.workspace.notices.error(error);
            }
            self.shell.ctx.request_repaint();
        }
    }

    fn carry_out(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Shell(command) => self.run_in_shell(command),
            Command::Follow(origin) => self.open(Request::of(Source::Learned(origin))),
            Command::Visit(step) => self.visit(step),
            Command::VisitIn(folder, origin, row) => {
                self.shell.studio.library.add_folder(&folder);
                self.visit_origin(origin, row);
            }
            Command::Back => self.go_back(),
            Command::OpenRecording => {
                let near = self.wanted.as_ref().and_then(recordings::file_of).or(self.shell.path());
                let dialog = FileDialog::open("Open a recording", RECORDING_EXTENSIONS, near);
                self.shell.ask_for_path(dialog, Command::open);
            }
            Command::Change(changes) => {
                let label = changes.last().map(ToString::to_string).unwrap_or_default();
                self.change_profile(&label, |old| {
                    changes.iter().try_fold(old.clone(), |profile, it| it.apply(&profile))
                })?;
            }
            Command::Stage(change) => self.change_profile(&change.to_string(), |old| change.apply(old))?,
            Command::ChoosePicture => self
                .shell
                .ask_for_path(FileDialog::open("Which picture?", Sprite::EXTENSIONS, None), Command::Picture),
            Command::Picture(path) => {
                let Some(session) = &self.session else { return Ok(()) };
                let change = self.panels.adding_picture(&path, session)?;
                self.change_profile(&change.to_string(), |old| change.apply(old))?;
            }
            Command::Edit(edit) => self.edit(edit)?,
            Command::DoInstead(row, action) => self.do_instead(row, &action)?,
            Command::TakeBack(correction) => {
                let Some(knowledge) = self.knowledge() else { return Ok(()) };
                let edits = vec![correction.take_back];
                self.shell.commit(Change::of_edits(
                    knowledge,
                    "take back a correction",
                    edits,
                    &Default::default(),
                )?);
            }
            Command::VisitCorrection(correction) => {
                self.visit_origin(correction.origin, correction.first_row as usize)
            }
            Command::UseTuned(tuned) => {
                self.run_in_shell(ShellCommand::Replace(tuned, "tune".into()));
                self.panels.tab = Tab::Tune;
            }
            Command::IncludeSelf => self.include_self = !self.include_self,
            Command::Show(tab) => self.panels.tab = tab,
            Command::ShowBans => self.panels.show_bans(),
            Command::Tell(message) => self.shell.workspace.notices.info(message),
            Command::Tune => {
                let Some(knowledge) = self.knowledge() else { return Ok(()) };
                self.shell.open_dialog(AutoTune::new(knowledge, self.shell.whereabouts()));
            }
            Command::Expect(row) => {
                let Some(session) = &self.session else { return Ok(()) };
                recordings::require_log(&session.game.table.log)?;
                if let Some(mut form) = ExpectationForm::new(session, row, &self.folder()) {
                    self.shell.open_dialog(move |ctx: &Context| form.show(ctx).map(Command::Tell));
                }
            }
            Command::Trial(question) => self.shell.start_trial(question),
            Command::BlindTest => self.begin_blind_test(),
            within_recording => {
                let remark =
                    self.session.as_mut().map(|session| session.run(within_recording)).transpose()?;
                if let Some(remark) = remark.flatten() {
                    self.shell.workspace.notices.info(remark);
                }
            }
        }
        Ok(())
    }

    fn run_in_shell(&mut self, command: ShellCommand) {
        // Play must not go on behind a page.
        if let (ShellCommand::Studio(_), Some(session)) = (&command, &mut self.session) {
            session.playhead.pause();
        }
        if let Some(event) = self.shell.run(command) {
            self.act_on(event);
        }
    }

    /// Draws the trial's window. A run is followed with the knowledge as it is now, whichever played it.
    pub(super) fn show_trial(&mut self) {
        match self.shell.show_trial() {
            Some(play_it::Event::Watch(_, recording)) => self.shell.ask(Command::open(recording)),
            Some(play_it::Event::Change(change)) => {
                self.shell.ask(Command::Change(vec![change]));
                self.shell.ask(Command::Trial(Question::BeforeAndAfter));
            }
            None => {}
        }
    }

    fn begin_blind_test(&mut self) {
        let folder = self.folder();
        self.blind = self.knowledge().map(|knowledge| BlindTest::new(knowledge.profile(), &folder));
        if let (Some(session), Some(blind)) = (&mut self.session, &mut self.blind) {
            session.playhead.pause();
            let log = session.game.table.log.clone();
            blind.read(&self.shell.ctx, move || Ok(vec![log]));
        }
    }

    /// The page shows what it did, so it needs no message.
    fn change_profile(
        &mut self,
        label: &str,
        change: impl FnOnce(&Profile) -> Result<Profile>,
    ) -> Result<()> {
        let Some(knowledge) = self.knowledge() else { return Ok(()) };
        let changed = knowledge.with_profile(change(knowledge.profile())?)?;
        self.shell.workspace.change(|document| document.replace(changed, label));
        Ok(())
    }

    fn do_instead(&mut self, row: usize, action: &str) -> Result<()> {
        let Some((knowledge, session)) = self.knowledge().zip(self.session.as_ref()) else { return Ok(()) };
        let corrected = retrain::instead(knowledge, &session.game.table, row, action)?;
        let label = format!("do {} here", session.game.labels.get(action));
        self.shell.commit(Change::to(knowledge, corrected, &label));
        Ok(())
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        let Some(knowledge) = self.knowledge() else { return Ok(()) };
        let applied = knowledge.apply(&edit)?;
        let label = match &edit {
            Edit::Remove(_) => format!("remove {}", words::count(applied.selected, "step")),
            Edit::Ban(_) => "add a ban".to_owned(),
            Edit::Unban(_) => "lift a ban".to_owned(),
            other => other.to_string(),
        };
        let change = Change::to(knowledge, applied.knowledge, &label);
        self.shell.commit(Change { edits: vec![edit], warnings: applied.warnings, ..change });
        Ok(())
    }
}
