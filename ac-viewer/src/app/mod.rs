//! The editor. Panels draw and ask; afterwards the commands are carried out in order, the slow ones on another thread.

mod editing;
mod export;
mod launching;
mod merging;
mod paths;

use std::path::{Path, PathBuf};

use ac_core::{Knowledge, Progress, Result, StepId};
use ac_samples::boxing;
use ac_ui::{
    canvas::Canvas,
    document::Document,
    kit::{self, Job, Store},
    play_it::Question,
    shell::{Companions, Event, Opening, Program, Shell, ShellCommand},
    studio::{self, Task},
};
use egui::{Context, Ui};

use crate::{
    command::{Command, GESTURES, Purpose, SHORTCUTS, Tab},
    panels::{self, Panels},
    viewing::Viewing,
};

/// Work that writes a file is seen through, so that the window knows what is on the disk.
const SAVING: &str = "Saving";

/// What is left to do on the window's thread once a task has ended.
type Finish = Box<dyn FnOnce(&mut Viewer) + Send>;

/// The `ac-viewer` window.
pub struct Viewer {
    shell: Shell<Command>,
    /// The version of the document that `viewing` was last given.
    shown_version: u64,
    viewing: Viewing,
    panels: Panels,
    /// The epoch of the graph that was on show when the queue was last empty. No queued command is older.
    queued_since: u64,
    /// Slow work on the knowledge or its files. There is one at a time, and later commands wait for it.
    task: Option<Job<Finish>>,
    doing: &'static str,
}

impl Viewer {
    /// Starts to open a knowledge file, or with no `paths` the boxing sample. Recordings or folders start a new agent.
    pub fn new(ctx: &Context, store: Store, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let paths = Vec::from_iter(paths);
        let first = match paths.first() {
            Some(path) if studio::holds_recordings(path) => ShellCommand::Studio(Task::NewAgent(paths)),
            Some(path) => ShellCommand::Open(Opening::File(path.clone(), Vec::new())),
            None => ShellCommand::Open(Opening::Sample),
        };
        let program = Program {
            name: "ac-viewer",
            other_window: launching::PROGRAM,
            shortcuts: SHORTCUTS,
            gestures: GESTURES,
            sample: || Ok((Document::sample("Boxing sample", boxing::sample_knowledge()?), None)),
            bundled_recording: boxing::sample_recording,
            built_in_game: ac_samples::game_for,
        };
        let mut shell = Shell::new(ctx, program, &store);
        shell.ask(first);
        Self {
            shell,
            shown_version: 0,
            viewing: Viewing::default(),
            panels: Panels::default(),
            queued_since: 0,
            task: None,
            doing: "",
        }
    }

    /// The open knowledge, with its changes.
    pub fn knowledge(&self) -> Option<&Knowledge> {
        self.shell.workspace.knowledge()
    }

    /// The selected steps.
    pub fn selected(&self) -> &[StepId] {
        &self.viewing.selection.steps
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
            || self.task.is_some()
            || self.viewing.progress().is_some()
            || !self.shell.studio.is_open() && self.panels.is_busy()
    }

    /// Draws one frame in `ui`, and carries out what was asked in it.
    pub fn show(&mut self, ui: &mut Ui) {
        self.collect_results();
        if self.shell.queue.is_empty() {
            self.queued_since = self.viewing.epoch;
        }
        let mut asked = self.shell.pressed(|command| matches!(command, Command::Shell(_) | Command::Ask(_)));
        let working = self.task.as_ref().map(|job| (self.doing, job.fraction()));
        let working = working.or(self.shell.workspace.is_saving().then_some((SAVING, 0.0)));
        let working = working.or(self.shell.is_opening().then_some(("Opening", 0.0)));
        let working = working.or(self.viewing.progress().map(|fraction| ("Laying out", fraction)));
        let working = working.map(|(doing, fraction)| (doing, fraction, doing != SAVING));
        if !self.shell.studio.hides_menus() {
            panels::menu_bar(ui, &self.shell, &self.viewing, &mut asked);
        }
        let covered = self.shell.studio.is_open();
        if self.shell.show_studio(ui).is_some() {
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
        if self.task.is_none() {
            for event in self.shell.show_questions() {
                self.act_on(event);
            }
        }
        self.run_commands();
        self.shell.end_frame(self.viewing.canvas.rect().unwrap_or(self.shell.ctx.content_rect()));
    }

    /// Whether commands must wait.
    fn is_working(&self) -> bool {
        self.task.is_some() || self.shell.is_opening() || self.shell.workspace.is_saving()
    }

    fn collect_results(&mut self) {
        match Job::take(&mut self.task) {
            Some(Ok(finish)) => finish(self),
            Some(Err(error)) => self.shell.fail(error),
            None => {}
        }
        self.follow_document();
        if let Err(error) = self.viewing.collect() {
            self.shell.workspace.notices.error(error);
        }
        self.shell.workspace.notice_change_elsewhere();
    }

    fn take_dropped(&mut self) {
        let paths = kit::dropped(&self.shell.ctx);
        match &paths[..] {
            // A dialog may hold a draft, which a stray drop must not cost.
            _ if self.shell.is_asking() => {}
            [path]
                if self.panels.tab == Tab::Trainers && !self.shell.studio.is_open() && is_mergeable(path) =>
            {
                self.shell.ask(Command::WithPath(Purpose::Merge, path.clone()));
            }
            _ => self.shell.take_dropped(paths),
        }
    }

    fn act_on(&mut self, event: Event) {
        match event {
            Event::Opened(Companions { profile, .. }) => {
                self.show_anew();
                self.shell.queue.extend(profile.map(|path| ShellCommand::UseProfile(path).into()));
            }
            Event::Reloaded => self.show_anew(),
            Event::Given(Companions { profile: Some(path), .. }) => {
                self.shell.ask(ShellCommand::UseProfile(path))
            }
            // This window follows no recording. Opening it as knowledge says what is wrong with the file.
            Event::Given(Companions { recording, .. }) => {
                let opening = recording.map(|log| Opening::File(log.path().to_owned(), Vec::new()));
                self.shell.queue.extend(opening.map(|opening| ShellCommand::Open(opening).into()));
            }
            Event::Saved(path) => self.viewing.memory.move_to(&self.shell.store, &path),
        }
    }

    /// Starts the picture and the panels afresh, on the document as it is now.
    fn show_anew(&mut self) {
        let Some(document) = self.shell.document() else { return };
        self.viewing.open(&self.shell.ctx, &self.shell.store, document.knowledge(), document.path());
        self.panels = Panels::after(&self.panels);
        self.shown_version = document.version();
    }

    /// Has the graph show the document as it is now, unless a page hides it.
    fn follow_document(&mut self) {
        let Some(document) = self.shell.document().filter(|_| !self.shell.studio.is_open()) else { return };
        if std::mem::replace(&mut self.shown_version, document.version()) != document.version() {
            self.viewing.follow(document.knowledge());
        }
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
                Command::Ask(purpose) => self.ask_for_path(purpose),
                Command::WithPath(purpose, path) => self.use_path(purpose, path),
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
                Command::Practise => self.shell.start_trial(Question::Practise),
                Command::PlayIt => self.shell.start_trial(Question::BeforeAndAfter),
            }
            self.follow_document();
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
        (self.task, self.doing) = (Some(job), doing);
    }

    fn cancel(&mut self) {
        self.shell.queue.clear();
        if self.task.take().is_none() && !self.shell.is_opening() {
            self.viewing.cancel();
        }
        self.shell.stop_opening();
    }
}

fn is_mergeable(path: &Path) -> bool {
    !studio::holds_recordings(path) && !kit::has_extension(path, &["toml"])
}

impl eframe::App for Viewer {
    fn logic(&mut self, _: &Context, _: &mut eframe::Frame) {
        // A task may be about to make a change, or be writing a file.
        self.shell.guard_closing(self.task.is_some() && self.knowledge().is_some());
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
