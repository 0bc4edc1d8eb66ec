//! Opening files and following recordings, off the window's thread.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use ac_core::{
    Error, ErrorKind, Knowledge, Origin, Result, StepId,
    import::{Log, Table},
};
use ac_samples::boxing;
use ac_ui::{
    document::{Abandoned, Document},
    kit::{Job, RECORDING_EXTENSIONS},
    studio::{Library, Task},
    theme,
};

use super::{GameViewer, Start, dialogs::Purpose};
use crate::{
    command::Command,
    game::{Game, Inputs},
    session::{Followed, Session},
};

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Knowledge may have been saved under any name, so a file of no known kind is tried.
pub(super) fn is_knowledge(path: &Path) -> bool {
    let is_other = RECORDING_EXTENSIONS.iter().chain(&["toml"]).any(|other| has_extension(path, other));
    has_extension(path, "ac") || !is_other && Knowledge::load(path).is_ok()
}

enum Source {
    Sample,
    File(PathBuf),
    /// Unsaved work from a program that did not close.
    Restored(Abandoned),
}

/// What to open. Whatever it leaves out stays as it is.
#[derive(Default)]
pub(super) struct Request {
    knowledge: Option<Source>,
    profile: Option<PathBuf>,
    recording: Option<Log>,
    /// A trainer's recording, to be looked for in these folders.
    origin: Option<(Origin, Vec<PathBuf>)>,
    row: Option<usize>,
    /// The way back, once the recording is open.
    trail: Vec<(Log, usize)>,
}

impl Request {
    pub(super) fn sample() -> Self {
        Self { knowledge: Some(Source::Sample), ..Self::default() }
    }

    pub(super) fn restore(work: Abandoned) -> Self {
        Self { knowledge: Some(Source::Restored(work)), ..Self::default() }
    }

    fn knowledge(path: PathBuf) -> Self {
        Self { knowledge: Some(Source::File(path)), ..Self::default() }
    }

    pub(super) fn at_start(start: Start) -> Self {
        let is_recording =
            |path: &PathBuf| RECORDING_EXTENSIONS.iter().any(|wanted| has_extension(path, wanted));
        // A recording may come first, or alone.
        let (knowledge, recording) = match (start.knowledge, start.recording) {
            (Some(first), second) if is_recording(&first) => (second, Some(first)),
            in_order => in_order,
        };
        Self {
            knowledge: Some(knowledge.map_or(Source::Sample, Source::File)),
            recording: recording.map(Log::file),
            profile: start.profile,
            row: start.row,
            ..Self::default()
        }
    }

    pub(super) fn of_files(paths: Vec<PathBuf>) -> Self {
        let mut request = Self::default();
        for path in paths {
            if is_knowledge(&path) {
                request.knowledge = Some(Source::File(path));
            } else if has_extension(&path, "toml") {
                request.profile = Some(path);
            } else {
                request.recording = Some(Log::file(path));
            }
        }
        request
    }

    fn visit(origin: Origin, row: usize, folders: Vec<PathBuf>, trail: Vec<(Log, usize)>) -> Self {
        Self { origin: Some((origin, folders)), row: Some(row), trail, ..Self::default() }
    }
}

/// What came of a request.
#[derive(Default)]
pub(super) struct Opened {
    document: Option<Document>,
    /// The work that the document was restored from.
    restored: Option<Abandoned>,
    profile: Option<PathBuf>,
    game: Option<Result<Game>>,
    /// Whether the user named the recording, and did not merely leave it open.
    named: bool,
    /// A trainer's recording that was not found.
    lost: Option<Origin>,
    row: Option<usize>,
    trail: Vec<(Log, usize)>,
}

fn read_document(source: &Source, recording: &mut Option<Log>) -> Result<Document> {
    Ok(match source {
        Source::File(path) => Document::load(path)?.with_profile_file(),
        Source::Sample => {
            let sample = boxing::sample()?;
            recording.get_or_insert(Log::memory(sample.recording_name, sample.recording));
            Document::sample("Boxing sample", sample.knowledge)
        }
        Source::Restored(work) => Document::restore(work)?,
    })
}

/// `current` is the open knowledge, and `open` the open recording.
fn read(
    mut request: Request,
    current: Option<Knowledge>,
    open: Option<Log>,
    inputs: Inputs,
    library: &Library,
) -> Result<Opened> {
    let document =
        request.knowledge.as_ref().map(|source| read_document(source, &mut request.recording)).transpose()?;
    let Some(knowledge) = document.as_ref().map(Document::knowledge).or(current.as_ref()) else {
        return Err(Error::new(ErrorKind::Argument, "open a knowledge file first"));
    };
    if let Some((origin, folders)) = request.origin {
        request.recording = library.find(knowledge, &origin, &folders);
        if request.recording.is_none() {
            return Ok(Opened { lost: Some(origin), row: request.row, ..Opened::default() });
        }
    }
    let version = document.as_ref().map_or(inputs.version, Document::version);
    let named = request.recording.is_some();
    let game = request.recording.or(open.filter(|_| document.is_some())).map(|log| {
        let table = Table::read(&log, &knowledge.profile().recording().form)?;
        Game::new(Arc::new(table), knowledge, Inputs { version, ..inputs }, None)
    });
    let restored = match request.knowledge {
        Some(Source::Restored(work)) => Some(work),
        _ => None,
    };
    Ok(Opened {
        document,
        restored,
        profile: request.profile,
        game,
        named,
        lost: None,
        row: request.row,
        trail: request.trail,
    })
}

impl GameViewer {
    pub(super) fn open(&mut self, request: Request) {
        if request.recording.is_some() {
            self.wanted.clone_from(&request.recording);
        }
        let mut current = self.knowledge().cloned();
        let (open, mut inputs) = (self.wanted.clone(), self.inputs());
        // Another recording is first followed as before the last change. Catching up then compares the two on it.
        if let Some(comparison) = self.session.as_ref().and_then(|session| session.comparison.as_ref())
            && request.origin.is_none()
            && current.as_ref().is_some_and(|now| {
                now.profile().columns() == comparison.before.knowledge().profile().columns()
            })
        {
            current = Some(comparison.before.knowledge().clone());
            inputs.version = comparison.before.inputs.version;
        }
        let library = self.studio.library.clone();
        self.opening = Some(Job::spawn(&self.ctx, move |_| read(request, current, open, inputs, &library)));
    }

    pub(super) fn reload(&mut self) {
        let Some(path) = self.workspace.document().and_then(Document::path) else { return };
        let request = Request { trail: self.trail.clone(), ..Request::knowledge(path.to_owned()) };
        if let Some(session) = &self.session {
            self.wanted = Some(session.game.table.log().clone());
        }
        self.open(request);
    }

    /// Opens the recording that `step`, of the knowledge in view, came from.
    pub(super) fn visit(&mut self, step: StepId) {
        let Some(step) = self.session.as_ref().and_then(|session| session.game.knowledge().step(step)) else {
            return;
        };
        match step.origin().clone() {
            origin if origin.authored => {
                self.workspace.notices.info("This step was written by hand, so it has no recording.")
            }
            origin => self.visit_origin(origin, step.row() as usize),
        }
    }

    pub(super) fn visit_origin(&mut self, origin: Origin, row: usize) {
        let here = self.session.as_ref().map(|session| (session.game.table.log().clone(), session.row()));
        let trail = self.trail.iter().cloned().chain(here).collect();
        self.open(Request::visit(origin, row, self.places(), trail));
    }

    /// Opens a learned recording at its start.
    pub(super) fn follow_origin(&mut self, origin: Origin) {
        self.open(Request { origin: Some((origin, self.places())), ..Request::default() });
    }

    pub(super) fn open_new_agent(&mut self) {
        let Some(made) = self.studio.take_agent() else { return };
        (self.session, self.trouble, self.include_self) = (None, None, false);
        self.adopt(made.document, None);
        self.open(Request { recording: made.recording, ..Request::default() });
        if made.save {
            self.workspace.save();
        }
    }

    pub(super) fn go_back(&mut self) {
        let mut trail = self.trail.clone();
        if let Some((log, row)) = trail.pop() {
            self.open(Request { recording: Some(log), row: Some(row), trail, ..Request::default() });
        }
    }

    /// Where trainers' recordings may be.
    pub(super) fn places(&self) -> Vec<PathBuf> {
        let recording = self
            .session
            .as_ref()
            .map(|session| session.game.table.log().path())
            .filter(|path| path.is_file());
        let files = recording.into_iter().chain(self.workspace.document().and_then(Document::path));
        self.knowledge().map(|knowledge| self.studio.library.folders(knowledge, files)).unwrap_or_default()
    }

    /// Where new files are offered a place.
    pub(super) fn folder(&self) -> PathBuf {
        let file = self
            .workspace
            .document()
            .and_then(Document::path)
            .and_then(|path| std::path::absolute(path).ok());
        file.and_then(|file| Some(file.parent()?.to_owned()))
            .or_else(|| std::env::current_dir().ok())
            .unwrap_or_default()
    }

    fn inputs(&self) -> Inputs {
        let version = self.workspace.document().map_or(0, Document::version);
        Inputs {
            version,
            include_self: self.include_self,
            bad_outcome: self.panels.diagnosis.bad_outcome().to_owned(),
        }
    }

    /// Takes in what background work has finished, and notices a changed file.
    pub(super) fn collect_work(&mut self) {
        // What is being saved must stay open until it is written.
        let opened = if self.workspace.is_saving() { None } else { Job::take(&mut self.opening) };
        match opened {
            Some(Ok(opened)) => self.take_in(opened),
            Some(Err(error)) => self.report(error),
            None => {}
        }
        match (Job::take(&mut self.following), &mut self.session) {
            (Some(Ok(followed)), Some(session)) => {
                if let Some(warning) = followed.warning() {
                    self.workspace.notices.warn(warning);
                }
                session.take_in(followed);
            }
            (Some(Err(error)), _) => {
                self.session = None;
                self.report(error);
            }
            _ => {}
        }
        // A dialog's answer is about the knowledge as it was when asked, so the change waits for it.
        let at_rest = self.dialog.is_none() && !self.workspace.is_asking() && self.opening.is_none();
        if at_rest && self.workspace.notice_change_elsewhere() && !self.workspace.is_unsaved() {
            self.reload();
        }
    }

    /// Shows a failure in the empty window, or else over what is open.
    fn report(&mut self, error: Error) {
        match self.session {
            Some(_) => self.workspace.notices.error(error),
            None => self.trouble = Some(error.to_string()),
        }
    }

    fn take_in(&mut self, opened: Opened) {
        self.map_folders = None;
        if let Some(origin) = opened.lost {
            return self.ask_for_path(Purpose::FindRecording(origin, opened.row.unwrap_or(0)));
        }
        let replaced = opened.document.is_some();
        let reloaded = opened.document.is_some_and(|document| self.adopt(document, opened.restored));
        match opened.game {
            Some(Ok(mut game)) => {
                // A file that is read again becomes a version of the open document.
                if replaced {
                    game.inputs.version = self.inputs().version;
                }
                self.begin(game, opened.row, reloaded, opened.trail);
            }
            Some(Err(error)) => {
                self.session.take_if(|_| replaced);
                self.trouble = None;
                if opened.named || reloaded {
                    self.report(error);
                }
            }
            None => self.trouble = None,
        }
        if let Some(path) = opened.profile {
            self.use_profile(path);
        }
    }

    fn use_profile(&mut self, path: PathBuf) {
        match self.workspace.change(|document| document.use_profile(&path)) {
            Some(Ok(Some(warning))) => self.workspace.notices.warn(warning),
            Some(Err(error)) if error.kind() == ErrorKind::Mismatch => {
                self.run(Command::Studio(Task::OtherAttributes(path)));
            }
            Some(Err(error)) => self.workspace.notices.error(error),
            Some(Ok(None)) | None => {}
        }
    }

    /// Returns whether it is the open file read again.
    fn adopt(&mut self, document: Document, restored: Option<Abandoned>) -> bool {
        let knowledge = document.knowledge();
        let names = knowledge.actions().into_iter().chain(knowledge.trainers().into_keys());
        theme::cover(&self.ctx, names.chain([knowledge.profile().text()]));
        self.following = None;
        let open_path = self.workspace.document().and_then(Document::path);
        if restored.is_none() && open_path.is_some() && open_path == document.path() {
            self.workspace
                .notices
                .info(format!("Reloaded {}. Ctrl+Z brings back what it was.", document.name()));
            self.workspace.change(|open| open.reload(document));
            return true;
        }
        self.studio.leave_document();
        self.workspace.install(document);
        if let Some(work) = restored {
            self.workspace.take_over(work);
        }
        false
    }

    fn begin(&mut self, game: Game, row: Option<usize>, reloaded: bool, trail: Vec<(Log, usize)>) {
        let log = game.table.log().clone();
        if log.path().is_file() {
            self.workspace.recent.add(log.path());
        }
        match &mut self.session {
            Some(session)
                if reloaded && row.is_none() && session.game.script.hash() == game.script.hash() =>
            {
                session.take_in(Followed::new(&session.game, game));
            }
            Some(session) if reloaded && row.is_none() && session.game.is_start_of(&game.table) => {
                session.comparison = None;
                if let Err(error) = session.grow(game, &self.store) {
                    self.workspace.notices.error(error);
                }
            }
            _ => {
                self.workspace.notices.move_on();
                for warning in game.table.warnings().iter().chain(&game.replay.overlap_warning()) {
                    self.workspace.notices.warn(warning);
                }
                if row.is_some_and(|row| row >= game.table.len()) {
                    let rows = ac_core::words::count(game.table.len(), "row");
                    self.workspace.notices.warn(format!("{} has only {rows}, counted from 0", log.name()));
                }
                self.session = Some(Session::new(game, row, &self.store));
            }
        }
        (self.wanted, self.trail, self.trouble, self.following, self.attempted) =
            (Some(log), trail, None, None, None);
    }

    /// Follows the recording again if anything that its decisions depend on has changed.
    pub(super) fn follow_changes(&mut self) {
        let (inputs, Some(session), Some(document)) =
            (self.inputs(), &self.session, self.workspace.document())
        else {
            return;
        };
        if inputs == session.game.inputs {
            (self.following, self.attempted) = (None, None);
        } else if self.attempted.as_ref() != Some(&inputs) {
            let (before, knowledge) = (Arc::clone(&session.game), document.knowledge().clone());
            self.attempted = Some(inputs.clone());
            self.following = Some(Job::spawn(&self.ctx, move |_| {
                Ok(Followed::new(
                    &before,
                    Game::new(Arc::clone(&before.table), &knowledge, inputs, Some(&before))?,
                ))
            }));
        }
    }
}
