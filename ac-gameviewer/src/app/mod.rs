//! The window: what is open, and the order of work in each frame.

mod commands;
mod layout;
mod menu;
mod opening;
mod watching;

use std::path::PathBuf;

use ac_core::{Knowledge, Result, diagnosis::Diagnosis, import::Log, stage::Sprite};
use ac_samples::boxing;
use ac_ui::{
    document::Document,
    kit::{self, Job, RECORDING_EXTENSIONS, Store, has_extension},
    shell::{Opening, Program, Shell, ShellCommand},
    studio::{self, RecordingList},
};
use egui::{Context, Ui};
use opening::{Found, Request, Source};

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
#[derive(Debug, Default, clap::Args)]
pub struct Start {
    /// A knowledge file
    #[arg(value_name = "KB")]
    pub knowledge: Option<PathBuf>,
    /// A recording to follow
    #[arg(value_name = "LOG")]
    pub recording: Option<PathBuf>,
    /// Follow a recording that the knowledge was learned from, by its name or its hash. It needs no log
    #[arg(long, value_name = "RECORDING", requires = "knowledge", conflicts_with = "recording")]
    pub learned: Option<String>,
    /// Open at this data row, counted from 0
    #[arg(long, value_name = "N")]
    pub row: Option<usize>,
    /// Try this profile's levels, filters and stage on the same steps, and save changes to it
    #[arg(long, value_name = "P", requires = "knowledge")]
    pub profile: Option<PathBuf>,
    /// Let a recording that the knowledge was learned from match its own steps
    #[arg(long)]
    pub include_self: bool,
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
    /// What the command line asks for, until its knowledge is open.
    first: Option<Request>,
    /// What `opening` is for.
    request: Request,
    opening: Option<Job<Found>>,
    following: Option<Job<Followed>>,
    /// What was last sent to be followed, so that a failure is not tried again in every frame.
    attempted: Option<Inputs>,
    live: Option<Live>,
    /// Recordings named alone at the start. Once the sample is open, they count as dropped on it.
    first_recordings: Option<PathBuf>,
    panels: Panels,
    blind: Option<BlindTest>,
}

impl GameViewer {
    /// Begins to open what `start` names. The window shows at once.
    pub fn new(ctx: &Context, store: Store, start: Start) -> Self {
        let program = Program {
            name: PROGRAM,
            other_window: "ac-viewer",
            shortcuts: SHORTCUTS,
            gestures: GESTURES,
            sample,
            bundled_recording: boxing::sample_recording,
            built_in_game: ac_samples::game_for,
        };
        let Start { mut knowledge, mut recording, learned, profile, row, include_self } = start;
        let is_alone = recording.is_none() && learned.is_none() && row.is_none();
        let first_recordings = knowledge.take_if(|path| is_alone && studio::holds_recordings(path));
        // A recording may come first.
        if knowledge.as_ref().is_some_and(|first| has_extension(first, RECORDING_EXTENSIONS)) {
            std::mem::swap(&mut knowledge, &mut recording);
        }
        let wanted = recording.map(Log::file);
        let source = learned.map(Source::Named).or(wanted.clone().map(Source::Log)).unwrap_or_default();
        let mut viewer = Self {
            shell: Shell::new(ctx, program, &store),
            recordings: RecordingList::default(),
            session: None,
            wanted,
            trouble: None,
            trail: Vec::new(),
            include_self,
            first: Some(Request { row, profile, ..Request::of(source) }),
            request: Request::default(),
            opening: None,
            following: None,
            attempted: None,
            live: None,
            first_recordings,
            panels: Panels::default(),
            blind: None,
        };
        viewer.shell.workspace.keeps_profile_file = true;
        viewer.shell.studio.follows_recordings = true;
        viewer.run(ShellCommand::Open(
            knowledge.map_or(Opening::Sample, |path| Opening::File(path, Vec::new())),
        ));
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

    fn is_opening(&self) -> bool {
        self.shell.is_opening() || self.opening.is_some()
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
        let dropped = kit::dropped(&self.shell.ctx);
        let mut quiet_place = self.shell.ctx.content_rect().shrink(64.0);
        if let Some(blind) = &mut self.blind {
            blind.add(&self.shell.ctx, dropped);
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
            let is_picture =
                |path: &PathBuf| self.session.is_some() && kit::has_extension(path, Sprite::PICTURES);
            let (pictures, others): (Vec<_>, Vec<_>) = dropped.into_iter().partition(is_picture);
            self.shell.queue.extend(pictures.into_iter().map(Command::Picture));
            self.shell.take_dropped(others);
            self.run_commands();
        }
        for event in self.shell.show_questions() {
            self.act_on(event);
        }
        self.first.take_if(|_| !self.shell.is_opening());
        self.run_commands();
        if !self.shell.studio.is_open() {
            self.follow_changes();
        }
        self.shell.end_frame(quiet_place);
    }
}

fn sample() -> Result<(Document, Option<Log>)> {
    let (knowledge, recording) = boxing::sample()?;
    Ok((Document::sample("Boxing sample", knowledge), Some(recording)))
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
