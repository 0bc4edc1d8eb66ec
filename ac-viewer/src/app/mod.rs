//! The editor. Panels draw and ask; afterwards the commands are carried out in order, the slow ones on another thread.

mod command;
mod dialogs;
mod editing;
mod export;
mod files;
mod memory;
mod moment;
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
struct Task {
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
    viewing: Viewing,
    panels: Panels,
    /// Each with the epoch of the graph that was on show when it was given.
    commands: VecDeque<(u64, Command)>,
    task: Task,
    dialog: Option<Dialog>,
    listing_shortcuts: bool,
    play_it: PlayIt,
}

impl Viewer {
    /// Starts to open the knowledge file at `path`, or else the boxing sample.
    pub fn new(ctx: &Context, store: Store, path: Option<PathBuf>) -> Self {
        theme::install(ctx);
        theme::restore(ctx, &store);
        Self {
            ctx: ctx.clone(),
            workspace: Workspace::new(ctx, &store),
            viewing: Viewing::new(ctx, &store),
            panels: Panels::default(),
            commands: [(0, FileCommand::Leave(path.map_or(Next::Sample, Next::File)).into())].into(),
            task: Task { doing: "", job: None, cancellable: false },
            dialog: None,
            listing_shortcuts: false,
            play_it: PlayIt::new(&Store::at(store.folder().with_file_name("shared")), Ring::for_knowledge),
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
            || self.viewing.progress().is_some()
            || self.panels.is_busy()
            || self.play_it.is_busy()
    }

    /// Draws one frame in `ui`, and carries out what was asked in it.
    pub fn show(&mut self, ui: &mut Ui) {
        self.collect_results();
        let mut asked = shortcuts::pressed(&self.ctx, SHORTCUTS);
        asked.extend(self.dropped_file());
        let working =
            self.task.job.as_ref().map(|job| (self.task.doing, job.fraction(), self.task.cancellable));
        let working = working.or(self.workspace.is_saving().then_some(("Saving", 0.0, false)));
        let working = working.or(self.viewing.progress().map(|fraction| ("Laying out", fraction, true)));
        self.panels.menu_bar(
            ui,
            self.workspace.document(),
            &self.viewing,
            (&self.workspace.recent, &self.store),
            &mut asked,
        );
        if self.panels.status_bar(ui, &self.viewing, working) {
            self.cancel();
        }
        self.panels.body(ui, self.workspace.document(), &mut self.viewing, working.is_some(), &mut asked);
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

    fn dropped_file(&self) -> Option<Command> {
        let path = kit::dropped(&self.ctx)
            .into_iter()
            .next()
            .filter(|_| self.dialog.is_none() && !self.workspace.is_asking())?;
        Some(match self.panels.tab {
            Tab::Trainers if self.knowledge().is_some() => EditCommand::Merge(path, None).into(),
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
        self.task = Task { doing, job: Some(job), cancellable: true };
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
