//! The window: what is open, and the order of work in each frame.

mod commands;
mod layout;
mod menu;
mod opening;
mod watching;

use std::path::PathBuf;

use ac_core::{Knowledge, diagnosis::Diagnosis, import::Log};
use ac_samples::boxing::{self, Ring};
use ac_ui::{
    kit::{self, Job, Store},
    shell::{Program, Shell, ShellCommand},
    studio::{self, RecordingList, Task},
};
use egui::{Context, Ui};
use opening::{Opened, Request};

use crate::{
    blind::BlindTest,
    command::{Command, GESTURES, SHORTCUTS},
    game::Inputs,
    live::Live,
    panels::Panels,
    session::{Followed, Session},
};

/// The program's name.
pub const PROGRAM: &str = "ac-gameviewer";

/// What to open first. With neither knowledge nor a recording, it is the boxing sample.
#[derive(Debug)]
pub struct Start {
    /// A knowledge file.
    pub knowledge: Option<PathBuf>,
    /// A recording.
    pub recording: Option<PathBuf>,
    /// In its place, the name or the hash of a recording that the knowledge was learned from.
    pub learned: Option<String>,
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
            learned: None,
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
    shell: Shell<Command>,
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
    blind: Option<BlindTest>,
}

impl GameViewer {
    /// Begins to open what `start` names. The window shows at once.
    pub fn new(ctx: &Context, mut start: Start) -> Self {
        let program = Program {
            name: PROGRAM,
            other_window: "ac-viewer",
            shortcuts: SHORTCUTS,
            gestures: GESTURES,
            bundled_recording: boxing::sample_recording,
            built_in_game: Ring::for_knowledge,
        };
        let mut viewer = Self {
            shell: Shell::new(ctx, program, &start.store, &start.shared),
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
            blind: None,
        };
        viewer.shell.workspace.keeps_profile_file = true;
        viewer.shell.studio.follows_recordings = true;
        let alone = start.recording.is_none() && start.learned.is_none() && start.row.is_none();
        viewer.first_recordings = start.knowledge.take_if(|path| alone && studio::holds_recordings(path));
        viewer.open(Request::at_start(start));
        viewer
    }

    /// Whether work is going on that will change what the window shows.
    pub fn is_busy(&self) -> bool {
        self.opening.is_some()
            || self.shell.is_busy()
            || self.following.is_some()
            || self.live.as_ref().is_some_and(Live::is_busy)
            || self.panels.is_busy()
            || self.blind.as_ref().is_some_and(BlindTest::is_busy)
    }

    /// The open knowledge, with any unsaved changes.
    pub fn knowledge(&self) -> Option<&Knowledge> {
        self.shell.workspace.knowledge()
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
        self.shell.workspace.title()
    }

    /// Draws one frame, and then does what the user asked for in it.
    pub fn show(&mut self, ui: &mut Ui) {
        self.collect_work();
        self.watch_recording();
        if let Some(path) = self.first_recordings.take_if(|_| self.opening.is_none()) {
            self.run(ShellCommand::Studio(Task::Dropped(vec![path])));
        }
        let dropped = kit::dropped(&self.shell.ctx);
        let mut quiet_place = self.shell.ctx.content_rect().shrink(64.0);
        if let Some(blind) = &mut self.blind {
            if !dropped.is_empty() {
                blind.add(&self.shell.ctx, dropped);
            }
            if !blind.show(ui, &mut self.shell.workspace.notices) {
                self.blind = None;
            }
        } else {
            let keys = self.shell.pressed(works_on_pages);
            if keys.iter().any(saves_or_quits) {
                // A field hands over what is typed in it when it loses the focus.
                self.shell.ctx.memory_mut(|memory| memory.stop_text_input());
            }
            let mut commands = Vec::new();
            quiet_place = self.lay_out(ui, &mut commands);
            self.shell.queue.extend(commands);
            self.show_trial();
            self.shell.queue.extend(keys);
            if !dropped.is_empty() {
                // An open question's answer would be applied to other knowledge than it asked about.
                self.shell.dismiss();
                self.shell.take_dropped(dropped, Command::Open);
            }
            self.run_commands();
        }
        for event in self.shell.show_questions() {
            self.act_on(event);
        }
        self.run_commands();
        if !self.shell.studio.is_open() {
            self.follow_changes();
        }
        self.shell.end_frame(quiet_place);
    }
}

fn saves_or_quits(command: &Command) -> bool {
    matches!(command, Command::Shell(ShellCommand::Save | ShellCommand::SaveAs(_) | ShellCommand::Quit))
}

/// Whether a key's command may be given while the Attributes page is open.
fn works_on_pages(command: &Command) -> bool {
    saves_or_quits(command)
        || matches!(command, Command::Shell(ShellCommand::Undo | ShellCommand::Redo | ShellCommand::Help))
}

impl eframe::App for GameViewer {
    fn logic(&mut self, _: &Context, _: &mut eframe::Frame) {
        self.shell.guard_closing(false);
        self.run_commands();
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
