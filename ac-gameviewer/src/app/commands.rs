//! Carrying out commands.

use ac_core::{Edit, Knowledge, Result, change::Change, explore, stage::StageChange};
use ac_ui::{
    kit::{FileDialog, RECORDING_EXTENSIONS},
    play_it::{self, Question},
    shell::{Event, Opening, ShellCommand},
};
use egui::Context;

use super::{
    GameViewer,
    opening::{self, Request},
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
            Command::Open(paths) if paths.iter().any(|path| opening::is_knowledge(path)) => {
                self.run_in_shell(ShellCommand::Open(Opening::Files(paths)));
            }
            Command::Open(paths) => self.open(Request::of_files(paths)),
            Command::Follow(origin) => self.follow_origin(origin),
            Command::Visit(step) => self.visit(step),
            Command::VisitIn(folder, origin, row) => {
                self.shell.studio.library.add_folder(&folder);
                self.visit_origin(origin, row);
            }
            Command::Back => self.go_back(),
            Command::OpenKnowledge => {
                self.ask_to_open(FileDialog::open("Open knowledge", &["ac"], self.shell.path()))
            }
            Command::OpenRecording => {
                let near = self.wanted.as_ref().and_then(recordings::file_of).or(self.shell.path());
                self.ask_to_open(FileDialog::open("Open a recording", RECORDING_EXTENSIONS, near));
            }
            Command::OpenProfile => {
                self.ask_to_open(FileDialog::open(
                    "Use a profile with these steps",
                    &["toml"],
                    self.shell.path(),
                ));
            }
            Command::Change(changes) => self.change_profile(&changes)?,
            Command::Stage(change) => self.change_stage(&change)?,
            Command::Name(attribute, value) => {
                // The names must not land on knowledge that is still being opened.
                self.opening = None;
                let then = |named, label| Command::UseNames(Box::new(named), label);
                self.shell.ask_for_names(&attribute, &value, self.places(), then);
            }
            Command::UseNames(named, label) => self.commit(*named, &label, None),
            Command::Edit(edit) => self.edit(edit)?,
            Command::IncludeSelf => self.include_self = !self.include_self,
            Command::Show(tab) => self.panels.tab = tab,
            Command::ShowBans => self.panels.show_bans(),
            Command::Tell(message) => self.shell.workspace.notices.info(message),
            Command::Tune => {
                // The result must not land on knowledge that is still being opened.
                self.opening = None;
                if let Some(knowledge) = self.knowledge() {
                    let tune = AutoTune::new(knowledge, self.shell.studio.library.clone(), self.places());
                    self.shell.open_dialog(tune);
                }
            }
            Command::UseTuned(tuned) => {
                self.commit(*tuned, "tune", None);
                self.panels.tab = Tab::Tune;
            }
            Command::Expect(row) => {
                let Some(session) = &self.session else { return Ok(()) };
                recordings::require_log(session.game.table.log())?;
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

    pub(super) fn act_on(&mut self, event: Event) {
        match event {
            Event::Open(Opening::Files(paths)) => self.open(Request::of_files(paths)),
            Event::Open(Opening::Sample) => self.open(Request::sample()),
            Event::Open(Opening::Again) => self.reload(),
            Event::Restore(work) => self.open(Request::restore(work)),
            Event::Made(made) => self.open_new_agent(*made),
            Event::Stepped(text) => {
                // A file still being opened would replace the result without asking.
                self.opening = None;
                self.shell.workspace.notices.info(text);
            }
            Event::Saved(_) => self.map_folders = None,
        }
    }

    fn ask_to_open(&mut self, dialog: FileDialog) {
        self.shell.ask_for_path(dialog, |path| Command::Open(vec![path]));
    }

    /// Draws the trial's window. A run is followed with the knowledge as it is now, whichever played it.
    pub(super) fn show_trial(&mut self) {
        match self.shell.show_trial() {
            Some(play_it::Event::Watch(_, recording)) => self.shell.ask(Command::Open(vec![recording])),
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
            let log = session.game.table.log().clone();
            blind.read(&self.shell.ctx, move || Ok(vec![log]));
        }
    }

    fn change_stage(&mut self, change: &StageChange) -> Result<()> {
        let Some(knowledge) = self.knowledge() else { return Ok(()) };
        let changed = knowledge.with_profile(change.apply(knowledge.profile())?)?;
        self.commit(changed, &change.to_string(), None);
        Ok(())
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
            self.shell.workspace.notices.warn(warning);
        }
        if unchanged {
            self.shell.workspace.notices.info("That changes nothing.");
            return Ok(());
        }
        let removed = ac_core::words::count(applied.selected, "step");
        let done = match &edit {
            Edit::Remove(_) => format!("remove {removed}"),
            Edit::Ban(_) => "add a ban".to_owned(),
            Edit::Unban(_) => "lift a ban".to_owned(),
            other => other.to_string(),
        };
        self.shell.workspace.notices.info(format!("Done: {done}. Ctrl+Z takes it back."));
        self.commit(applied.knowledge, &done, Some(edit));
        Ok(())
    }

    /// Makes `knowledge` the current version.
    fn commit(&mut self, knowledge: Knowledge, label: &str, edit: Option<Edit>) {
        // A file still being opened would replace the change without asking.
        self.opening = None;
        self.shell.workspace.change(|document| {
            document.push(explore::Change::to(
                document.knowledge(),
                knowledge,
                label,
                edit.into_iter().collect(),
            ))
        });
    }
}
