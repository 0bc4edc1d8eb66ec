//! The editor. Panels draw and ask; afterwards the commands are carried out in order, the slow ones on another thread.

mod command;
mod dialogs;
mod editing;
mod export;
mod files;
mod memory;
mod moment;
mod naming;
mod trial;
mod viewing;

use std::{collections::VecDeque, path::PathBuf};

use ac_core::{Knowledge, Progress, Result, StepId};
use ac_samples::boxing::Ring;
use ac_ui::{
    canvas::Canvas,
    document::Workspace,
    kit::{self, Job, Store, shortcuts},
    play_it::PlayIt,
    studio::{self, Library, Outcome, Studio, Task},
    theme,
};
use dialogs::Dialog;
use egui::{Context, Ui};

use crate::panels::{Panels, Tab};

pub(crate) use command::{Command, EditCommand, FileCommand, Next, Purpose, SHORTCUTS, ViewCommand};
pub(crate) use viewing::Viewing;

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
    ctx: Context,
    store: Store,
    workspace: Workspace<Next>,
    studio: Studio,
    /// The version of the document that `viewing` was last given.
    shown_version: u64,
    viewing: Viewing,
    panels: Panels,
    /// Each with the epoch of the graph that was on show when it was given.
    commands: VecDeque<(u64, Command)>,
    task: Work,
    dialog: Option<Dialog>,
    listing_shortcuts: bool,
    play_it: PlayIt,
}

impl Viewer {
    /// Starts to open the knowledge file at `path`, or else the boxing sample. Recordings there start a new agent.
    pub fn new(ctx: &Context, store: Store, path: Option<PathBuf>) -> Self {
        match path {
            Some(path) if studio::holds_recordings(&path) => Self::with_recordings(ctx, store, vec![path]),
            path => Self::starting_with(
                ctx,
                store,
                FileCommand::Leave(path.map_or(Next::Sample, Next::File)).into(),
            ),
        }
    }

    /// Starts a new agent from these recordings or folders.
    pub fn with_recordings(ctx: &Context, store: Store, paths: Vec<PathBuf>) -> Self {
        Self::starting_with(ctx, store, Command::Studio(Task::NewAgent(paths)))
    }

    fn starting_with(ctx: &Context, store: Store, first: Command) -> Self {
        theme::install(ctx);
        theme::restore(ctx, &store);
        let shared = Store::at(store.folder().with_file_name("shared"));
        let library = Library::new(shared.clone(), ac_samples::boxing::sample_recording);
        Self {
            ctx: ctx.clone(),
            workspace: Workspace::new(ctx, &store),
            studio: Studio::new(ctx, library),
            shown_version: 0,
            viewing: Viewing::new(ctx, &store),
            panels: Panels::default(),
            commands: [(0, first)].into(),
            task: Work { doing: "", job: None, cancellable: false },
            dialog: None,
            listing_shortcuts: false,
            play_it: PlayIt::new(&shared, Ring::for_knowledge),
            store,
        }
    }

    /// The open knowledge, with its changes.
    pub fn knowledge(&self) -> Option<&Knowledge> {
        self.workspace.knowledge()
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
        self.workspace.title()
    }

    /// Whether something that was asked for is not yet on the screen.
    pub fn is_busy(&self) -> bool {
        !self.commands.is_empty()
            || self.is_working()
            || self.studio.is_busy()
            || self.viewing.progress().is_some()
            || !self.studio.is_open() && self.panels.is_busy()
            || self.play_it.is_busy()
    }

    /// Draws one frame in `ui`, and carries out what was asked in it.
    pub fn show(&mut self, ui: &mut Ui) {
        self.collect_results();
        let mut asked = shortcuts::pressed(&self.ctx, SHORTCUTS);
        asked.retain(|command| self.is_possible(command));
        asked.extend(self.dropped_files());
        let working =
            self.task.job.as_ref().map(|job| (self.task.doing, job.fraction(), self.task.cancellable));
        let working = working.or(self.workspace.is_saving().then_some(("Saving", 0.0, false)));
        let working = working.or(self.viewing.progress().map(|fraction| ("Laying out", fraction, true)));
        if !self.studio.hides_menus() {
            self.panels.menu_bar(
                ui,
                self.workspace.document(),
                &self.viewing,
                (&self.workspace.recent, &self.store),
                self.studio.is_open(),
                &mut asked,
            );
        }
        let covered = self.studio.is_open();
        self.show_studio(ui);
        if !covered {
            if self.panels.status_bar(ui, &self.viewing, working) {
                self.cancel();
            }
            self.panels.body(ui, self.workspace.document(), &mut self.viewing, working.is_some(), &mut asked);
        }
        asked.into_iter().for_each(|command| self.ask(command));
        self.show_trial();
        self.show_dialog();
        // An answer may start a task, and there is only room for one.
        if self.task.job.is_none() {
            for event in self.workspace.show() {
                self.act_on(event);
            }
        }
        shortcuts::window(&self.ctx, &mut self.listing_shortcuts, SHORTCUTS, &command::GESTURES);
        self.workspace.notices.show(&self.ctx, self.viewing.canvas.rect().unwrap_or(self.ctx.content_rect()));
        self.run_commands();
        self.workspace.set_title("ac-viewer");
    }

    fn ask(&mut self, command: impl Into<Command>) {
        self.commands.push_back((self.viewing.epoch, command.into()));
    }

    /// Whether commands must wait.
    fn is_working(&self) -> bool {
        self.task.job.is_some() || self.workspace.is_saving()
    }

    fn collect_results(&mut self) {
        match Job::take(&mut self.task.job) {
            Some(Ok(finish)) => finish(self),
            Some(Err(error)) => {
                // What was asked for next may have counted on this.
                self.commands.clear();
                self.workspace.notices.error(error);
            }
            None => {}
        }
        if let Err(error) = self.viewing.collect() {
            self.workspace.notices.error(error);
        }
        self.workspace.notice_change_elsewhere();
    }

    /// Keys must not act on what a page of the studio hides.
    fn is_possible(&self, command: &Command) -> bool {
        if self.studio.hides_menus() {
            return *command == FileCommand::Leave(Next::Quit).into();
        }
        !(self.studio.is_open() && command.needs_graph())
    }

    fn show_studio(&mut self, ui: &mut Ui) {
        match self.studio.show(ui, &mut self.workspace) {
            Some(Outcome::Made) => self.ask(FileCommand::Leave(Next::NewAgent)),
            Some(Outcome::Closed) => {
                self.follow_document();
                self.cover_names();
            }
            _ => {}
        }
    }

    fn dropped_files(&self) -> Option<Command> {
        let paths = kit::dropped(&self.ctx);
        let path = paths.first().filter(|_| self.dialog.is_none() && !self.workspace.is_asking())?.clone();
        if self.studio.hides_menus() || paths.iter().all(|path| studio::holds_recordings(path)) {
            return Some(Command::Studio(Task::Dropped(paths)));
        }
        let is_profile = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        Some(match self.knowledge() {
            Some(_) if is_profile => FileCommand::UseProfile(path).into(),
            Some(_) if self.panels.tab == Tab::Trainers => EditCommand::Merge(path, None).into(),
            _ => FileCommand::Leave(Next::File(path)).into(),
        })
    }

    fn run_commands(&mut self) {
        while !self.is_working()
            && let Some((epoch, command)) = self.commands.pop_front()
        {
            match command {
                Command::File(command) => self.run_file_command(command),
                Command::Edit(command) => self.run_edit_command(command),
                Command::View(command) => {
                    if let Some(remark) = self.viewing.run(command, epoch) {
                        self.workspace.notices.info(remark);
                    }
                }
                Command::Watch(step) if epoch == self.viewing.epoch => self.watch_moment(step),
                Command::Watch(_) => {}
                Command::Tab(tab) => self.panels.tab = tab,
                Command::Search => self.panels.focus_search = true,
                Command::ToggleTable => self.panels.table_open ^= true,
                Command::ToggleSidebar => self.panels.sidebar_closed ^= true,
                Command::PlayIt => self.start_trial(),
                Command::Studio(task) => self.studio.begin(task, self.workspace.document()),
                Command::Shortcuts => self.listing_shortcuts = true,
            }
            self.ctx.request_repaint();
        }
    }

    /// Runs `work` on another thread, then `finish` on this one.
    fn start<T: Send + 'static>(
        &mut self,
        doing: &'static str,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
        finish: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let job = Job::spawn(&self.ctx, move |progress| {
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
        self.commands.clear();
        if self.task.job.take().is_none() {
            self.viewing.cancel();
        }
    }
}

impl eframe::App for Viewer {
    fn logic(&mut self, _: &Context, _: &mut eframe::Frame) {
        // A task may be about to make a change, or be writing a file.
        if self.workspace.holds_back_closing(self.task.job.is_some() && self.knowledge().is_some()) {
            self.ask(FileCommand::Leave(Next::Quit));
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
