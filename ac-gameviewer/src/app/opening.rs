//! Opening recordings and following them, off the window's thread.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use ac_core::{
    Error, ErrorKind, Knowledge, Origin, Result, StepId,
    import::{Log, Table},
    words,
};
use ac_ui::{
    document::Document,
    kit::{FileDialog, Job},
    shell::{Companions, Event, Opening, ShellCommand},
    studio::Task,
};

use super::GameViewer;
use crate::{
    command::Command,
    game::{Game, Inputs},
    recordings,
    session::{Followed, Session},
};

/// Which recording to open.
#[derive(Clone, Default)]
pub(super) enum Source {
    Log(Log),
    /// One that the knowledge was learned from, which must be looked for.
    Learned(Origin),
    /// The same, by its name or its hash.
    Named(String),
    /// The one that was asked for last, if there is one and it fits.
    #[default]
    Last,
}

/// A recording to open, and what to do then.
#[derive(Default)]
pub(super) struct Request {
    pub(super) source: Source,
    pub(super) row: Option<usize>,
    /// A profile to use with the knowledge's steps.
    pub(super) profile: Option<PathBuf>,
    /// The way back.
    pub(super) trail: Vec<(Log, usize)>,
}

impl Request {
    pub(super) fn of(source: Source) -> Self {
        Self { source, ..Self::default() }
    }
}

/// What came of looking for a recording.
pub(super) enum Found {
    Game(Box<Game>),
    Lost(Origin),
    Nothing,
}

/// The recording with this name or hash.
fn learned_origin(knowledge: &Knowledge, wanted: &str) -> Result<Origin> {
    let learned = || knowledge.recordings().filter(|origin| !origin.authored);
    let found = learned().find(|origin| origin.recording == wanted || origin.hash.to_string() == wanted);
    found.cloned().ok_or_else(|| {
        let hint = words::hint(wanted, learned().map(|origin| origin.recording.as_str()));
        Error::new(ErrorKind::Argument, format!("the knowledge has no recording `{wanted}`{hint}"))
    })
}

impl GameViewer {
    pub(super) fn act_on(&mut self, event: Event) {
        match event {
            Event::Opened(Companions { recording, profile }) => {
                (self.session, self.following, self.trouble) = (None, None, None);
                // A new agent would look perfect on its own recordings.
                self.include_self &= self.first.is_some() || self.shell.path().is_some();
                let mut request = self.first.take().unwrap_or_default();
                if let (Source::Last, Some(log)) = (&request.source, recording) {
                    request.source = Source::Log(log);
                }
                self.open(Request { profile: profile.or(request.profile.take()), ..request });
                let dropped = self.first_recordings.take().map(|path| Task::Dropped(vec![path]));
                self.shell.queue.extend(dropped.map(|task| ShellCommand::Studio(task).into()));
            }
            // A recording that is in view is followed again as after any change.
            Event::Reloaded if self.session.is_none() => self.open(Request::default()),
            Event::Given(Companions { recording: Some(log), profile }) => {
                self.open(Request { profile, ..Request::of(Source::Log(log)) });
            }
            Event::Given(Companions { profile: Some(path), .. }) => {
                self.shell.ask(ShellCommand::UseProfile(path))
            }
            Event::Reloaded | Event::Given(_) | Event::Saved(_) => {}
        }
    }

    pub(super) fn open(&mut self, request: Request) {
        if let Source::Log(log) = &request.source {
            self.wanted = Some(log.clone());
        }
        let Some(mut knowledge) = self.knowledge().cloned() else {
            return self
                .shell
                .workspace
                .notices
                .error("Open a knowledge file first, and then a recording to follow.");
        };
        let mut inputs = self.inputs();
        // To keep the before-and-after comparison, the new recording is followed with the knowledge from before the
        // last change. `follow_changes` then follows it with the current knowledge, and compares the two.
        if let Some(comparison) = self.session.as_ref().and_then(|session| session.comparison.as_ref())
            && matches!(request.source, Source::Log(_))
            && knowledge.profile().columns() == comparison.before.knowledge().profile().columns()
        {
            knowledge = comparison.before.knowledge().clone();
            inputs.version = comparison.before.inputs.version;
        }
        let (source, last, whereabouts) =
            (request.source.clone(), self.wanted.clone(), self.shell.whereabouts());
        self.request = request;
        self.opening = Some(Job::spawn(&self.shell.ctx, move |_| {
            let follow = |log: Log| {
                let table = Table::read(&log, &knowledge.profile().recording.form)?;
                Ok(Found::Game(Box::new(Game::new(Arc::new(table), &knowledge, inputs, None)?)))
            };
            let origin = match source {
                Source::Log(log) => return follow(log),
                Source::Last => return Ok(last.and_then(|log| follow(log).ok()).unwrap_or(Found::Nothing)),
                Source::Learned(origin) => origin,
                Source::Named(name) => learned_origin(&knowledge, &name)?,
            };
            whereabouts.find(&knowledge, &origin).map_or(Ok(Found::Lost(origin)), follow)
        }));
    }

    /// Opens the recording that `step`, of the knowledge in view, came from.
    pub(super) fn visit(&mut self, step: StepId) {
        let Some(step) = self.session.as_ref().and_then(|session| session.game.knowledge().step(step)) else {
            return;
        };
        match step.origin.clone() {
            origin if origin.authored => {
                self.shell.workspace.notices.info("This step was written by hand, so it has no recording.")
            }
            origin => self.visit_origin(origin, step.row as usize),
        }
    }

    pub(super) fn visit_origin(&mut self, origin: Origin, row: usize) {
        let here = self.session.as_ref().map(|session| (session.game.table.log.clone(), session.row()));
        let trail = self.trail.iter().cloned().chain(here).collect();
        self.open(Request { row: Some(row), trail, ..Request::of(Source::Learned(origin)) });
    }

    pub(super) fn go_back(&mut self) {
        let mut trail = self.trail.clone();
        if let Some((log, row)) = trail.pop() {
            self.open(Request { row: Some(row), trail, ..Request::of(Source::Log(log)) });
        }
    }

    /// Where new files are offered a place.
    pub(super) fn folder(&self) -> PathBuf {
        let beside_file = self.shell.path().and_then(Path::parent).map(Path::to_owned);
        beside_file.or_else(|| std::env::current_dir().ok()).unwrap_or_default()
    }

    fn inputs(&self) -> Inputs {
        let version = self.shell.document().map_or(0, Document::version);
        Inputs {
            version,
            include_self: self.include_self,
            bad_outcome: self.panels.diagnosis.bad_outcome().to_owned(),
        }
    }

    /// Takes in what background work has finished, and notices a changed file.
    pub(super) fn collect_work(&mut self) {
        if let Some(found) = Job::take(&mut self.opening) {
            self.take_in(found);
        }
        match (Job::take(&mut self.following), &mut self.session) {
            (Some(Ok(followed)), Some(session)) => {
                self.shell.workspace.notices.warn_all(followed.warning());
                session.take_in(followed);
            }
            (Some(Err(error)), _) => {
                self.session = None;
                self.report(error);
            }
            _ => {}
        }
        // A dialog's answer is about the knowledge as it was when asked, so the change waits for it.
        let at_rest = !self.shell.is_asking() && !self.is_opening();
        if at_rest && self.shell.workspace.notice_change_elsewhere() && !self.shell.workspace.is_unsaved() {
            self.shell.ask(ShellCommand::Open(Opening::Again));
        }
    }

    /// Shows a failure in the empty window, or else over what is open.
    fn report(&mut self, error: Error) {
        match self.session {
            Some(_) => self.shell.workspace.notices.error(error),
            None => self.trouble = Some(error.to_string()),
        }
    }

    fn take_in(&mut self, found: Result<Found>) {
        let Request { row, profile, trail, .. } = std::mem::take(&mut self.request);
        self.trouble = None;
        match found {
            Ok(Found::Game(game)) => self.begin(*game, row, trail),
            Ok(Found::Lost(origin)) => {
                let dialog = FileDialog::folder(
                    &format!("Which folder holds {}?", origin.recording),
                    self.shell.path(),
                );
                self.shell.ask_for_path(dialog, move |folder| {
                    Command::VisitIn(folder, origin.clone(), row.unwrap_or(0))
                });
            }
            Ok(Found::Nothing) => {}
            Err(error) => self.report(error),
        }
        self.shell.queue.extend(profile.map(|path| ShellCommand::UseProfile(path).into()));
    }

    fn begin(&mut self, game: Game, row: Option<usize>, trail: Vec<(Log, usize)>) {
        let (log, workspace) = (game.table.log.clone(), &mut self.shell.workspace);
        self.shell.recording = recordings::file_of(&log).map(Path::to_owned);
        self.shell.recording.iter().for_each(|path| workspace.recent.add(path));
        workspace.notices.move_on();
        workspace.notices.warn_all(&game.table.warnings);
        workspace.notices.warn_all(game.replay.overlap_warning());
        if row.is_some_and(|row| row >= game.table.rows) {
            let rows = words::count(game.table.rows, "row");
            workspace.notices.warn(format!("{} has only {rows}, counted from 0", log.name()));
        }
        self.session = Some(Session::new(game, row, &self.shell.store));
        (self.wanted, self.trail, self.following, self.attempted) = (Some(log), trail, None, None);
    }

    /// Follows the recording again if anything that its decisions depend on has changed.
    pub(super) fn follow_changes(&mut self) {
        let (inputs, Some(session), Some(document)) = (self.inputs(), &self.session, self.shell.document())
        else {
            return;
        };
        if inputs == session.game.inputs {
            (self.following, self.attempted) = (None, None);
        } else if self.attempted.as_ref() != Some(&inputs) {
            let (before, knowledge) = (Arc::clone(&session.game), document.knowledge().clone());
            self.attempted = Some(inputs.clone());
            self.following = Some(Job::spawn(&self.shell.ctx, move |_| {
                let form = &knowledge.profile().recording.form;
                let game = match *form == before.knowledge().profile().recording.form {
                    true => Game::new(Arc::clone(&before.table), &knowledge, inputs, Some(&before))?,
                    false => {
                        Game::new(Arc::new(Table::read(&before.table.log, form)?), &knowledge, inputs, None)?
                    }
                };
                Ok(Followed::new(&before, game))
            }));
        }
    }
}
