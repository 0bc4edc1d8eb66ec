//! Opening files and following recordings, off the window's thread.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use ac_core::{
    Error, ErrorKind, Knowledge, Origin, Result, StepId,
    import::{Log, Table},
    words,
};
use ac_samples::boxing;
use ac_ui::{
    document::{Abandoned, Document},
    kit::{FileDialog, Job, RECORDING_EXTENSIONS, has_extension},
    studio::{Library, Made},
};

use super::{GameViewer, Start};
use crate::{
    command::Command,
    game::{Game, Inputs},
    recordings,
    session::{Followed, Session},
};

/// Knowledge may have been saved under any name, so a file of no known kind is tried.
pub(super) fn is_knowledge(path: &Path) -> bool {
    let is_other = has_extension(path, RECORDING_EXTENSIONS) || has_extension(path, &["toml"]);
    has_extension(path, &["ac"]) || !is_other && Knowledge::load(path).is_ok()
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
    /// The name or the hash of a trainer's recording.
    learned: Option<String>,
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
        // A recording may come first, or alone.
        let (knowledge, recording) = match (start.knowledge, start.recording) {
            (Some(first), second) if has_extension(&first, RECORDING_EXTENSIONS) => (second, Some(first)),
            in_order => in_order,
        };
        Self {
            knowledge: Some(knowledge.map_or(Source::Sample, Source::File)),
            recording: recording.map(Log::file),
            learned: start.learned,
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
            } else if has_extension(&path, &["toml"]) {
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

/// The recording with this name or hash.
fn learned_origin(knowledge: &Knowledge, wanted: &str) -> Result<Origin> {
    let learned = || knowledge.recordings().filter(|origin| !origin.authored);
    let found = learned().find(|origin| origin.recording == wanted || origin.hash.to_string() == wanted);
    found.cloned().ok_or_else(|| {
        let hint = words::hint(wanted, learned().map(|origin| origin.recording.as_str()));
        Error::new(ErrorKind::Argument, format!("the knowledge has no recording `{wanted}`{hint}"))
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
    if let Some(wanted) = &request.learned {
        let folders = library.folders(knowledge, document.as_ref().and_then(Document::path));
        match learned_origin(knowledge, wanted) {
            Ok(origin) => request.origin = Some((origin, folders)),
            Err(error) => {
                return Ok(Opened { document, game: Some(Err(error)), named: true, ..Opened::default() });
            }
        }
    }
    if let Some((origin, folders)) = request.origin {
        request.recording = library.find(knowledge, &origin, &folders);
        if request.recording.is_none() {
            let (profile, row) = (request.profile, request.row);
            return Ok(Opened { document, profile, lost: Some(origin), row, ..Opened::default() });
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
        // To keep the before-and-after comparison, the new recording is followed with the knowledge from before the
        // last change. `follow_changes` then follows it with the current knowledge, and compares the two.
        if let Some(comparison) = self.session.as_ref().and_then(|session| session.comparison.as_ref())
            && request.origin.is_none()
            && current.as_ref().is_some_and(|now| {
                now.profile().columns() == comparison.before.knowledge().profile().columns()
            })
        {
            current = Some(comparison.before.knowledge().clone());
            inputs.version = comparison.before.inputs.version;
        }
        let library = self.shell.studio.library.clone();
        self.opening =
            Some(Job::spawn(&self.shell.ctx, move |_| read(request, current, open, inputs, &library)));
    }

    pub(super) fn reload(&mut self) {
        let Some(path) = self.shell.path() else { return };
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
                self.shell.workspace.notices.info("This step was written by hand, so it has no recording.")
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

    pub(super) fn open_new_agent(&mut self, made: Made) {
        (self.session, self.trouble, self.include_self) = (None, None, false);
        self.adopt(made.document, None);
        self.open(Request { recording: made.recording, ..Request::default() });
        if made.save {
            self.shell.workspace.save();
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
        let recording =
            self.session.as_ref().and_then(|session| recordings::file_of(session.game.table.log()));
        self.shell.recording_folders(recording)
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
        // What is being saved must stay open until it is written.
        let opened = if self.shell.workspace.is_saving() { None } else { Job::take(&mut self.opening) };
        match opened {
            Some(Ok(opened)) => self.take_in(opened),
            Some(Err(error)) => self.report(error),
            None => {}
        }
        match (Job::take(&mut self.following), &mut self.session) {
            (Some(Ok(followed)), Some(session)) => {
                if let Some(warning) = followed.warning() {
                    self.shell.workspace.notices.warn(warning);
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
        let at_rest = !self.shell.is_asking() && self.opening.is_none();
        if at_rest && self.shell.workspace.notice_change_elsewhere() && !self.shell.workspace.is_unsaved() {
            self.reload();
        }
    }

    /// Shows a failure in the empty window, or else over what is open.
    fn report(&mut self, error: Error) {
        match self.session {
            Some(_) => self.shell.workspace.notices.error(error),
            None => self.trouble = Some(error.to_string()),
        }
    }

    fn take_in(&mut self, opened: Opened) {
        self.map_folders = None;
        if let Some(origin) = opened.lost {
            let dialog =
                FileDialog::folder(&format!("Which folder holds {}?", origin.recording), self.shell.path());
            let row = opened.row.unwrap_or(0);
            self.shell.ask_for_path(dialog, move |folder| Command::VisitIn(folder, origin.clone(), row));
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
            self.shell.use_profile(path);
        }
    }

    /// Returns whether it is the open file read again.
    fn adopt(&mut self, document: Document, restored: Option<Abandoned>) -> bool {
        self.following = None;
        let open_path = self.shell.path();
        if restored.is_none() && open_path.is_some() && open_path == document.path() {
            self.shell
                .workspace
                .notices
                .info(format!("Reloaded {}. Ctrl+Z brings back what it was.", document.name()));
            self.shell.workspace.change(|open| open.reload(document));
            self.shell.find_fonts();
            return true;
        }
        self.shell.install(document, restored);
        false
    }

    fn begin(&mut self, game: Game, row: Option<usize>, reloaded: bool, trail: Vec<(Log, usize)>) {
        let log = game.table.log().clone();
        if let Some(path) = recordings::file_of(&log) {
            self.shell.workspace.recent.add(path);
        }
        match &mut self.session {
            Some(session)
                if reloaded && row.is_none() && session.game.script.hash() == game.script.hash() =>
            {
                session.take_in(Followed::new(&session.game, game));
            }
            Some(session) if reloaded && row.is_none() && session.game.is_start_of(&game.table) => {
                session.comparison = None;
                if let Err(error) = session.grow(game, &self.shell.store) {
                    self.shell.workspace.notices.error(error);
                }
            }
            _ => {
                self.shell.workspace.notices.move_on();
                for warning in
                    game.table.warnings().iter().map(ToString::to_string).chain(game.replay.overlap_warning())
                {
                    self.shell.workspace.notices.warn(warning);
                }
                if row.is_some_and(|row| row >= game.table.len()) {
                    let rows = words::count(game.table.len(), "row");
                    self.shell
                        .workspace
                        .notices
                        .warn(format!("{} has only {rows}, counted from 0", log.name()));
                }
                self.session = Some(Session::new(game, row, &self.shell.store));
            }
        }
        (self.wanted, self.trail, self.trouble, self.following, self.attempted) =
            (Some(log), trail, None, None, None);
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
                Ok(Followed::new(
                    &before,
                    Game::new(Arc::clone(&before.table), &knowledge, inputs, Some(&before))?,
                ))
            }));
        }
    }
}
