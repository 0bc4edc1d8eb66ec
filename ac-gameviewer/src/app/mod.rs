//! The window: what is open, and the order of work in each frame.

mod commands;
mod dialogs;
mod layout;
mod looks;
mod menu;
mod opening;
mod watching;

use std::path::PathBuf;

use ac_core::{Knowledge, diagnosis::Diagnosis, import::Log};
use ac_samples::boxing::Ring;
use ac_ui::{
    document::{Event, Workspace},
    kit::{self, Job, Store, shortcuts},
    play_it::PlayIt,
    studio::{self, Library, RecordingList, Studio, Task},
    theme,
};
use dialogs::Dialog;
use egui::{Context, Ui};
use opening::{Opened, Request};

use crate::{
    blind::BlindTest,
    command::{Command, SHORTCUTS},
    game::Inputs,
    live::Live,
    panels::Panels,
    session::{Followed, Session},
};

/// The program's name.
pub const PROGRAM: &str = "ac-gameviewer";

/// What to open first. With neither knowledge nor a recording, it is the boxing sample.
#[derive(Debug)]
#[non_exhaustive]
pub struct Start {
    /// A knowledge file.
    pub knowledge: Option<PathBuf>,
    /// A recording.
    pub recording: Option<PathBuf>,
    /// A profile to use with the knowledge's steps.
    pub profile: Option<PathBuf>,
    /// The row to show.
    pub row: Option<usize>,
    /// Whether a recording may match its own steps.
    pub include_self: bool,
    store: Store,
    shared: Store,
}

impl Start {
    /// The program remembers things in `store`, and shares the folders of recordings with ac-viewer in `shared`.
    pub fn new(store: Store, shared: Store) -> Self {
        Self {
            knowledge: None,
            recording: None,
            profile: None,
            row: None,
            include_self: false,
            store,
            shared,
        }
    }
}

/// The whole program.
pub struct GameViewer {
    ctx: Context,
    store: Store,
    workspace: Workspace<Command>,
    studio: Studio,
    recordings: RecordingList,
    session: Option<Session>,
    /// The recording asked for last, even if it did not fit: it may fit the next knowledge.
    wanted: Option<Log>,
    /// Why nothing is shown, if something went wrong.
    trouble: Option<String>,
    /// The way back from trainers' recordings.
    trail: Vec<(Log, usize)>,
    include_self: bool,
    opening: Option<Job<Opened>>,
    following: Option<Job<Followed>>,
    /// What was last sent to be followed, so that a failure is not tried again in every frame.
    attempted: Option<Inputs>,
    live: Option<Live>,
    /// Recordings named alone at the start. Once the sample is open, they count as dropped on it.
    first_recordings: Option<PathBuf>,
    /// Where the map looks for trainers' recordings. Read when it comes into view, and after a file is opened.
    map_folders: Option<Vec<PathBuf>>,
    panels: Panels,
    dialog: Option<Dialog>,
    blind: Option<BlindTest>,
    play_it: PlayIt,
}

impl GameViewer {
    /// Begins to open what `start` names. The window shows at once.
    pub fn new(ctx: &Context, mut start: Start) -> Self {
        theme::install(ctx);
        theme::restore(ctx, &start.store);
        let mut viewer = Self {
            ctx: ctx.clone(),
            workspace: Workspace::new(ctx, &start.store),
            studio: Studio::new(
                ctx,
                Library::new(start.shared.clone(), ac_samples::boxing::sample_recording),
            ),
            recordings: RecordingList::default(),
            session: None,
            wanted: None,
            trouble: None,
            trail: Vec::new(),
            include_self: start.include_self,
            opening: None,
            following: None,
            attempted: None,
            live: None,
            first_recordings: None,
            map_folders: None,
            panels: Panels::default(),
            dialog: None,
            blind: None,
            play_it: PlayIt::new(&start.shared, Ring::for_knowledge),
            store: start.store.clone(),
        };
        viewer.workspace.keeps_profile_file = true;
        viewer.studio.follows_recordings = true;
        let alone = start.recording.is_none() && start.row.is_none();
        viewer.first_recordings = start.knowledge.take_if(|path| alone && studio::holds_recordings(path));
        viewer.open(Request::at_start(start));
        viewer
    }

    /// Whether work is going on that will change what the window shows.
    pub fn is_busy(&self) -> bool {
        self.opening.is_some()
            || self.workspace.is_saving()
            || self.studio.is_busy()
            || self.following.is_some()
            || self.following.is_none() && self.live.as_ref().is_some_and(Live::is_busy)
            || self.panels.is_busy()
            || self.play_it.is_busy()
            || self.blind.as_ref().is_some_and(BlindTest::is_busy)
            || self.dialog.as_ref().is_some_and(Dialog::is_busy)
    }

    /// The open knowledge, with any unsaved changes.
    pub fn knowledge(&self) -> Option<&Knowledge> {
        self.workspace.knowledge()
    }

    /// The row in view.
    pub fn row(&self) -> Option<usize> {
        self.session.as_ref().map(Session::row)
    }

    /// The figures of the open recording.
    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        self.session.as_ref().map(|session| &session.game.diagnosis)
    }

    /// The window's title.
    pub fn title(&self) -> &str {
        self.workspace.title()
    }

    /// Draws one frame, and then does what the user asked for in it.
    pub fn show(&mut self, ui: &mut Ui) {
        self.collect_work();
        self.watch_recording();
        if let Some(path) = self.first_recordings.take_if(|_| self.opening.is_none()) {
            self.run(Command::Studio(Task::Dropped(vec![path])));
        }
        let dropped = kit::dropped(&self.ctx);
        let mut quiet_place = self.ctx.content_rect().shrink(64.0);
        if let Some(blind) = &mut self.blind {
            if !dropped.is_empty() {
                blind.add(&self.ctx, dropped);
            }
            if !blind.show(ui, &mut self.workspace.notices) {
                self.blind = None;
            }
        } else {
            let mut keys = shortcuts::pressed(&self.ctx, SHORTCUTS);
            keys.retain(|command| self.is_possible(command));
            if keys.iter().any(|command| matches!(command, Command::Save | Command::SaveAs | Command::Quit)) {
                // A field hands over what is typed in it when it loses the focus.
                self.ctx.memory_mut(|memory| memory.stop_text_input());
            }
            let mut commands = Vec::new();
            quiet_place = self.lay_out(ui, &mut commands);
            commands.extend(self.show_trial());
            commands.extend(keys);
            if !dropped.is_empty() {
                // Its answer would be applied to other knowledge than it asked about.
                self.dialog = None;
                self.workspace.dismiss();
                let for_studio =
                    self.studio.hides_menus() || dropped.iter().all(|path| studio::holds_recordings(path));
                commands.push(if for_studio {
                    Command::Studio(Task::Dropped(dropped))
                } else {
                    Command::Open(dropped)
                });
            }
            for command in commands {
                self.run(command);
            }
        }
        self.show_dialog();
        for event in self.workspace.show() {
            match event {
                Event::Proceed(command) => self.run_unasked(command),
                Event::Restore(work) => self.open(Request::restore(work)),
                Event::Saved(_) => self.map_folders = None,
                Event::Failed => {}
            }
        }
        if !self.studio.is_open() {
            self.follow_changes();
        }
        self.workspace.notices.show(&self.ctx, quiet_place);
        self.workspace.set_title(PROGRAM);
    }

    /// Keys must not act on what a page of the studio hides.
    fn is_possible(&self, command: &Command) -> bool {
        match command {
            Command::Quit => true,
            Command::Save | Command::SaveAs | Command::Undo | Command::Redo | Command::Help => {
                !self.studio.hides_menus()
            }
            _ => !self.studio.is_open(),
        }
    }
}

impl eframe::App for GameViewer {
    fn logic(&mut self, _: &Context, _: &mut eframe::Frame) {
        if self.workspace.holds_back_closing(false) {
            self.run(Command::Quit);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
