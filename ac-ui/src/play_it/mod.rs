//! "Play it": trials of the open knowledge, and its practice, in the designer's own game, run in the background.

mod lending;
mod plot;
mod practising;
pub(crate) mod results;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use ac_core::{
    Error, Knowledge, Progress, Result,
    change::Change,
    files,
    trial::{self, Entrant, Game, GameCommand, Keep, Settings, SwitchedOff, Trial},
};
use egui::{Context, DragValue, TextEdit, Ui, Window};

use self::practising::{Asked, Practising};
use crate::{
    document::Document,
    kit::{Job, Store},
    widgets,
};

/// The name under which the user's commands are kept, each by its profile's name.
const COMMANDS: &str = "trial-commands";
/// Likewise the columns that hold their scores.
const SCORES: &str = "practice-scores";
/// A game that is built in plays a run in a moment, so it can afford more.
const BUILT_IN_RUNS: u32 = 50;

/// Finds a game that is linked into the program, and in which this knowledge can play.
pub type BuiltIn = fn(&Knowledge) -> Option<Arc<dyn Game>>;

/// What to find out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// How does it play, before and after the unsaved changes?
    BeforeAndAfter,
    /// Does it play better without one of its filters or levels?
    SwitchOff,
    /// Can it improve by practice?
    Practise,
}

/// What the user asked of the program around.
#[derive(Debug)]
pub enum Event {
    /// Show this recording, of a run that this knowledge played.
    Watch(Knowledge, PathBuf),
    /// Change the profile.
    Change(Change),
}

enum Answer {
    BeforeAndAfter(Vec<Entrant>, Trial),
    SwitchOff(SwitchedOff),
}

/// The settings for one game.
struct Setup {
    /// The profile's name and columns, by which another game is noticed.
    game: (String, Vec<String>),
    built_in: Option<Arc<dyn Game>>,
    command: String,
    /// Whether the user has started this command since the window opened. Knowledge chooses which of their commands is
    /// offered, so until then it is only shown.
    is_approved: bool,
    runs: u32,
    practising: Practising,
}

/// A floating window that runs trials.
pub(crate) struct PlayIt {
    store: Store,
    find_built_in: BuiltIn,
    is_open: bool,
    question: Question,
    setup: Option<Setup>,
    job: Option<Job<Answer>>,
    answer: Option<Result<Answer>>,
    /// The version of the document that the job or the answer is about.
    version: u64,
}

impl PlayIt {
    /// The user's commands, and the recordings that they watch, are kept in `store`.
    pub(crate) fn new(store: &Store, find_built_in: BuiltIn) -> Self {
        Self {
            store: store.clone(),
            find_built_in,
            is_open: false,
            question: Question::BeforeAndAfter,
            setup: None,
            job: None,
            answer: None,
            version: 0,
        }
    }

    /// Whether a trial or practice is running.
    pub(crate) fn is_busy(&self) -> bool {
        self.job.is_some() || self.setup.as_ref().is_some_and(|setup| setup.practising.is_busy())
    }

    /// Opens the window, and starts at once unless there is a command to type or to look at first. Practice
    /// takes long and changes the agent, so it always waits for its button.
    pub(crate) fn ask(&mut self, ctx: &Context, document: &Document, question: Question) {
        self.is_open = true;
        self.question = question;
        self.job = None;
        self.answer = None;
        let setup = self.setup(document.knowledge());
        let is_ready = setup.is_approved || (setup.built_in.is_some() && setup.command.is_empty());
        if is_ready && question != Question::Practise {
            self.start(ctx, document);
        }
    }

    /// The settings for this knowledge's game. Results from another game are dropped.
    fn setup(&mut self, knowledge: &Knowledge) -> &mut Setup {
        let game = (knowledge.profile().name.clone(), knowledge.profile().columns());
        if self.setup.take_if(|setup| setup.game != game).is_some() {
            self.job = None;
            self.answer = None;
        }
        self.setup.get_or_insert_with(|| {
            let mut commands: BTreeMap<String, String> = self.store.load(COMMANDS);
            let command = commands.remove(&game.0).unwrap_or_default();
            let built_in = (self.find_built_in)(knowledge);
            let runs = if built_in.is_some() && command.is_empty() {
                BUILT_IN_RUNS
            } else {
                Settings::default().runs
            };
            let mut scores: BTreeMap<String, String> = self.store.load(SCORES);
            let practising = Practising::new(scores.remove(&game.0).unwrap_or_default());
            Setup { game, built_in, command, is_approved: false, runs, practising }
        })
    }

    fn start(&mut self, ctx: &Context, document: &Document) {
        self.approve_game();
        let Some(setup) = &mut self.setup else { return };
        let game = match setup.game() {
            Ok(game) if self.question == Question::Practise => {
                return setup.practising.start(ctx, document, game);
            }
            Ok(game) => game,
            Err(error) if self.question == Question::Practise => return setup.practising.fault = Some(error),
            Err(error) => return self.answer = Some(Err(error)),
        };
        let settings = Settings { runs: setup.runs, keep: Keep::ForNow, ..Settings::default() };
        let (question, now, saved) =
            (self.question, document.knowledge().clone(), document.before_changes().cloned());
        self.version = document.version();
        self.answer = None;
        self.job = Some(Job::spawn(ctx, move |progress| match question {
            Question::SwitchOff => {
                trial::switch_off_each(&*game, &now, &settings, progress).map(Answer::SwitchOff)
            }
            _ => before_and_after(&*game, saved, &now, &settings, progress),
        }));
    }

    /// Draws the window if it is open. Closing it stops the trial, or the practice.
    pub(crate) fn show(&mut self, ctx: &Context, document: Option<&Document>) -> Option<Event> {
        let Some(document) = document.filter(|_| self.is_open) else {
            self.job = None;
            self.setup.iter_mut().for_each(|setup| setup.practising.stop());
            return None;
        };
        self.setup(document.knowledge());
        self.answer = Job::take(&mut self.job).or(self.answer.take());
        let mut is_open = true;
        // It starts under the game viewer's stage, on which its runs are watched.
        let practises = self.question == Question::Practise;
        let window = Window::new(if practises { "Practice" } else { "Trial" })
            .open(&mut is_open)
            .resizable(false)
            .default_pos([12.0, ctx.content_rect().height() * if practises { 0.1 } else { 0.44 }]);
        let shown = window.show(ctx, |ui| {
            ui.set_width(500.0);
            if practises {
                return self.practice(ui, document);
            }
            self.settings(ui, document);
            self.results(ui, document)
        });
        self.is_open = is_open;
        shown?.inner?
    }

    /// The agent that practice has made, once, when it is to take the open one's place.
    pub(crate) fn take_practised(&mut self, document: Option<&Document>) -> Option<Knowledge> {
        self.setup.as_mut()?.practising.poll(document?)
    }

    fn practice(&mut self, ui: &mut Ui, document: &Document) -> Option<Event> {
        let setup = self.setup.as_mut()?;
        ui.add_enabled_ui(!setup.practising.is_busy(), |ui| setup.command_field(ui));
        let has_command = !setup.command.trim().is_empty();
        let is_built_in = setup.built_in.is_some() && !has_command;
        match setup.practising.show(ui, is_built_in || has_command, is_built_in)? {
            Asked::Start => self.start(ui.ctx(), document),
            Asked::Watch(knowledge, recording) => {
                match keep(&recording, &self.store.folder().join("watched")) {
                    Ok(copy) => return Some(Event::Watch(knowledge, copy)),
                    Err(error) => setup.practising.fault = Some(error),
                }
            }
        }
        None
    }

    fn settings(&mut self, ui: &mut Ui, document: &Document) {
        let Some(setup) = &mut self.setup else { return };
        ui.add_enabled_ui(self.job.is_none(), |ui| setup.command_field(ui));
        let mut starts = false;
        ui.horizontal(|ui| {
            if let Some(job) = &self.job {
                widgets::progress(ui, "Playing", job.fraction());
                self.job.take_if(|_| ui.button("Stop").clicked());
                return;
            }
            let label = match self.question {
                Question::SwitchOff => "Try each switched off",
                _ => "Start the trial",
            };
            let can_start = setup.built_in.is_some() || !setup.command.trim().is_empty();
            starts = widgets::main_button(ui, label, can_start);
            let label = ui.label("Runs for each");
            ui.add(DragValue::new(&mut setup.runs).range(2..=Settings::MOST_RUNS)).labelled_by(label.id);
        });
        if starts {
            self.start(ui.ctx(), document);
        }
    }

    fn results(&mut self, ui: &mut Ui, document: &Document) -> Option<Event> {
        let is_current = self.version == document.version();
        if self.answer.is_some() {
            ui.separator();
        }
        match self.answer.as_ref()? {
            Err(error) => {
                widgets::fault(ui, error);
                None
            }
            Ok(Answer::SwitchOff(found)) => results::switched_off(ui, found, is_current).map(Event::Change),
            Ok(Answer::BeforeAndAfter(entrants, trial)) => {
                let (entrant, recording) = results::before_and_after(ui, &trial.outcomes, is_current)?;
                match keep(&recording, &self.store.folder().join("watched")) {
                    Ok(copy) => Some(Event::Watch(entrants[entrant].knowledge.clone(), copy)),
                    Err(error) => {
                        self.answer = Some(Err(error));
                        None
                    }
                }
            }
        }
    }
}

impl Setup {
    fn game(&self) -> Result<Arc<dyn Game>> {
        match &self.built_in {
            Some(game) if self.command.trim().is_empty() => Ok(Arc::clone(game)),
            _ => Ok(Arc::new(GameCommand::parse(&self.command)?)),
        }
    }

    fn command_field(&mut self, ui: &mut Ui) {
        let hint = match self.built_in {
            Some(_) => "None is needed: this game is built in",
            None => "mygame --agent {knowledge} --seed {seed} --record {recording}",
        };
        let label = ui.label("The command that plays one run of your game");
        let field = TextEdit::singleline(&mut self.command).hint_text(hint).desired_width(f32::INFINITY);
        self.is_approved &= !ui.add(field).labelled_by(label.id).changed();
        if self.built_in.is_none() && !self.is_approved {
            widgets::note(
                ui,
                "{knowledge}, {seed} and {recording} are filled in. Its last line of output gives the score, higher being better: {\"score\": 12.5}",
            );
        }
        widgets::warnings(
            ui,
            GameCommand::parse(&self.command).map(|command| command.warnings).unwrap_or_default(),
        );
    }
}

fn before_and_after(
    game: &dyn Game,
    saved: Option<Knowledge>,
    now: &Knowledge,
    settings: &Settings,
    progress: &Progress,
) -> Result<Answer> {
    let entrants = match saved {
        Some(saved) => vec![
            Entrant { name: "Before".into(), knowledge: saved, file: None },
            Entrant { name: "After".into(), knowledge: now.clone(), file: None },
        ],
        None => vec![Entrant { name: "As it is".into(), knowledge: now.clone(), file: None }],
    };
    let trial = Trial::run(game, &entrants, settings, progress)?;
    Ok(Answer::BeforeAndAfter(entrants, trial))
}

/// A copy of a run's recording that outlasts the trial. Its name tells it from other trials' runs.
fn keep(recording: &Path, folder: &Path) -> Result<PathBuf> {
    let bytes = fs::read(recording).map_err(|error| Error::io("read", recording, &error))?;
    fs::create_dir_all(folder).map_err(|error| Error::io("create", folder, &error))?;
    let name = recording.file_stem().unwrap_or_default().to_string_lossy();
    let copy = folder.join(format!("{name}-{:08x}.csv", xxhash_rust::xxh3::xxh3_64(&bytes) as u32));
    files::write_atomically(&copy, bytes)?;
    Ok(copy)
}
