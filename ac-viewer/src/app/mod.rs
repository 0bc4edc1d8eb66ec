//! The editor. Panels draw and ask; afterwards the commands are carried out in order, the slow ones on another thread.

mod editing;
mod export;
mod files;
mod merging;
mod watching;

use std::path::PathBuf;

use ac_core::{Knowledge, Progress, Result, StepId};
use ac_samples::boxing::{self, Ring};
use ac_ui::{
    canvas::Canvas,
    kit::{self, Job, Store},
    play_it::Question,
    shell::{Opening, Program, Shell, ShellCommand},
    studio::{self, Outcome, Task},
};
use egui::{Context, Ui};

use crate::{
    command::{Command, EditCommand, FileCommand, GESTURES, SHORTCUTS, Tab},
    panels::{self, Panels},
    viewing::Viewing,
};

/// What is left to do on the window's thread once a task has ended.
type Finish = Box<dyn FnOnce(&mut Viewer) + Send>;

/// Slow work on the knowledge or its files. There is one at a time, and later commands wait for it.
struct Work {
    doing: &'static str,
    job: Option<Job<Finish>>,
    /// Work that writes a file is seen through, so that the window knows what is on the disk.
    cancellable: bool,
}

/// The `ac-viewer` window.
pub struct Viewer {
    shell: Shell<Command>,
    /// The version of the document that `viewing` was last given.
    shown_version: u64,
    viewing: Viewing,
    panels: Panels,
    /// The epoch of the graph that was on show when the queue was last empty. No queued command is older.
    queued_since: u64,
    task: Work,
}

impl Viewer {
    /// Starts to open the knowledge file at `path`, or else the boxing sample. Recordings there start a new agent.
    pub fn new(ctx: &Context, store: Store, path: Option<PathBuf>) -> Self {
        let first = match path {
            Some(path) if studio::holds_recordings(&path) => ShellCommand::Studio(Task::NewAgent(vec![path])),
            Some(path) => ShellCommand::open(path),
            None => ShellCommand::Open(Opening::Sample),
        };
        Self::starting_with(ctx, store, first)
    }

    /// Starts a new agent from these recordings or folders.
    pub fn with_recordings(ctx: &Context, store: Store, paths: Vec<PathBuf>) -> Self {
        Self::starting_with(ctx, store, ShellCommand::Studio(Task::NewAgent(paths)))
    }

    fn starting_with(ctx: &Context, store: Store, first: ShellCommand) -> Self {
        let program = Program {
            name: "ac-viewer",
            other_window: watching::PROGRAM,
            shortcuts: SHORTCUTS,
            gestures: GESTURES,
            bundled_recording: boxing::sample_recording,
            built_in_game: Ring::for_knowledge,
        };
        let shared = Store::at(store.folder().with_file_name("shared"));
        let mut shell = Shell::new(ctx, program, &store, &shared);
        shell.ask(first);
        Self {
            shell,
            shown_version: 0,
            viewing: Viewing::new(ctx, &store),
            panels: Panels::default(),
            queued_since: 0,
            task: Work { doing: "", job: None, cancellable: false },
        }
    }

    /// The open knowledge, with its changes.
    pub fn knowledge(&self) -> Option<&Knowledge> {
        self.shell.workspace.knowledge()
    }

    /// The selected steps.
    pub fn selected(&self) -> &[StepId] {
        self.viewing.selection.steps()
    }

    /// The graph on show.
    pub fn canvas(&self) -> &Canvas {
        &self.viewing.canvas
    }

    /// The window's title.
    pub fn title(&self) -> &str {
        self.shell.workspace.title()
    }

    /// Whether something that was asked for is not yet on the screen.
    pub fn is_busy(&self) -> bool {
        self.shell.is_busy()
            || self.task.job.is_some()
            || self.viewing.progress().is_some()
            || !self.shell.studio.is_open() && self.panels.is_busy()
    }

    /// Draws one frame in `ui`, and carries out what was asked in it.
    pub fn show(&mut self, ui: &mut Ui) {
        self.collect_results();
        if self.shell.queue.is_empty() {
            self.queued_since = self.viewing.epoch;
        }
        let mut asked = self.shell.pressed(|command| matches!(command, Command::Shell(_) | Command::File(_)));
        let working =
            self.task.job.as_ref().map(|job| (self.task.doing, job.fraction(), self.task.cancellable));
        let working = working.or(self.shell.workspace.is_saving().then_some(("Saving", 0.0, false)));
        let working = working.or(self.viewing.progress().map(|fraction| ("Laying out", fraction, true)));
        if !self.shell.studio.hides_menus() {
            panels::menu_bar(ui, &self.shell, &self.viewing, &mut asked);
        }
        let covered = self.shell.studio.is_open();
        if let Some(Outcome::Closed) = self.shell.show_studio(ui) {
            self.follow_document();
        }
        if !covered {
            if self.panels.status_bar(ui, &self.viewing, working) {
                self.cancel();
            }
            self.panels.body(ui, self.shell.document(), &mut self.viewing, working.is_some(), &mut asked);
        }
        self.shell.queue.extend(asked);
        self.take_dropped();
        self.show_trial();
        // An answer may start a task, and there is only room for one.
        if self.task.job.is_none() {
            for event in self.shell.show_questions() {
                self.act_on(event);
            }
        }
        self.run_commands();
        self.shell.end_frame(self.viewing.canvas.rect().unwrap_or(self.shell.ctx.content_rect()));
    }

    /// Whether commands must wait.
    fn is_working(&self) -> bool {
        self.task.job.is_some() || self.shell.workspace.is_saving()
    }

    fn collect_results(&mut self) {
        match Job::take(&mut self.task.job) {
            Some(Ok(finish)) => finish(self),
            Some(Err(error)) => {
                // What was asked for next may have counted on this.
                self.shell.queue.clear();
                self.shell.workspace.notices.error(error);
            }
            None => {}
        }
        if let Err(error) = self.viewing.collect() {
            self.shell.workspace.notices.error(error);
        }
        self.shell.workspace.notice_change_elsewhere();
    }

    fn take_dropped(&mut self) {
        let paths = kit::dropped(&self.shell.ctx);
        if paths.is_empty() || self.shell.is_asking() {
            return;
        }
        let (is_open, tab) = (self.knowledge().is_some(), self.panels.tab);
        self.shell.take_dropped(paths, |mut paths| match paths.remove(0) {
            path if is_open && kit::has_extension(&path, &["toml"]) => FileCommand::UseProfile(path).into(),
            path if is_open && tab == Tab::Trainers => EditCommand::Merge(path).into(),
            path => ShellCommand::open(path).into(),
        });
    }

    fn run_commands(&mut self) {
        while !self.is_working()
            && let Some(command) = self.shell.queue.pop_front()
        {
            match command {
                Command::Shell(command) => {
                    if let Some(event) = self.shell.run(command) {
                        self.act_on(event);
                    }
                }
                Command::File(command) => self.run_file_command(command),
                Command::Edit(command) => self.run_edit_command(command),
                Command::View(command) => {
                    if let Some(remark) = self.viewing.run(command, self.queued_since) {
                        self.shell.workspace.notices.info(remark);
                    }
                }
                Command::Watch(step, epoch) if epoch == self.viewing.epoch => self.watch_moment(step, None),
                Command::Watch(..) => {}
                Command::Tab(tab) => self.panels.tab = tab,
                Command::Search => self.panels.focus_search = true,
                Command::ToggleTable => self.panels.table_open ^= true,
                Command::ToggleSidebar => self.panels.sidebar_closed ^= true,
                Command::PlayIt => self.shell.start_trial(Question::BeforeAndAfter),
            }
            self.shell.ctx.request_repaint();
        }
    }

    /// Runs `work` on another thread, then `finish` on this one.
    fn start<T: Send + 'static>(
        &mut self,
        doing: &'static str,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
        finish: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let job = Job::spawn(&self.shell.ctx, move |progress| {
            let result = work(progress)?;
            Ok(Box::new(move |viewer: &mut Self| finish(viewer, result)) as Finish)
        });
        self.task = Work { doing, job: Some(job), cancellable: true };
    }

    /// Like [`Self::start`], for work that writes a file.
    fn start_writing<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
        finish: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        self.start("Saving", |_| work(), finish);
        self.task.cancellable = false;
    }

    fn cancel(&mut self) {
        self.shell.queue.clear();
        if self.task.job.take().is_none() {
            self.viewing.cancel();
        }
    }
}

impl eframe::App for Viewer {
    fn logic(&mut self, _: &Context, _: &mut eframe::Frame) {
        // A task may be about to make a change, or be writing a file.
        self.shell.guard_closing(self.task.job.is_some() && self.knowledge().is_some());
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
