//! Playing every entrant on every seed, several runs at a time.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{
        Mutex, OnceLock, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use tempfile::TempDir;

use super::{Entrant, Game, Keep, Opponents, Outcome, Player, Recording, Run, Settings};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::words;

/// A run has at most this many figures beside its score. Any more are left out.
pub(super) const MOST_FIGURES: usize = 32;

/// One run that a [`Player`] is asked for.
#[derive(Debug)]
pub struct Order<'a> {
    /// What decides the run's luck.
    pub seed: u64,
    /// Where to write a recording, if one is wanted. No file is there yet.
    pub recording: Option<PathBuf>,
    /// Whom to play against, if the game has [a choice](Game::opponents).
    pub opponent: Option<&'a str>,
    figures: Mutex<Vec<(String, f64)>>,
    pub(super) timeout: Duration,
    progress: &'a Progress,
    failure: &'a OnceLock<Error>,
}

impl Order<'_> {
    /// Gives a figure of this run beside its score, such as `win_rate`.
    pub fn report(&self, name: &str, value: f64) {
        let mut figures = self.figures.lock().unwrap_or_else(PoisonError::into_inner);
        if value.is_finite() && figures.len() < MOST_FIGURES && figures.iter().all(|(known, _)| known != name)
        {
            figures.push((name.to_owned(), value));
        }
    }

    /// Fails once the trial has been cancelled, or another run has failed. A long run asks now and then.
    pub(crate) fn go_on(&self) -> Result<()> {
        match self.failure.get() {
            Some(failure) => Err(failure.clone()),
            None => self.progress.advance(0),
        }
    }
}

/// How some entrants did.
#[derive(Debug)]
pub struct Trial {
    /// One for each entrant, in their order.
    pub outcomes: Vec<Outcome>,
    /// Holds the recordings that are kept for now.
    _scratch: TempDir,
}

/// A trial under way. Its runs are numbered seed by seed, so an entrant that cannot play fails early.
struct Running<'a> {
    entrants: &'a [Entrant],
    players: Vec<Box<dyn Player + 'a>>,
    settings: &'a Settings,
    opponent: Option<String>,
    folder: &'a Path,
    progress: &'a Progress,
    failure: OnceLock<Error>,
}

impl Trial {
    /// Plays each entrant on the same seeds. The first run that fails stops all the others.
    pub fn run(
        game: &dyn Game,
        entrants: &[Entrant],
        settings: &Settings,
        progress: &Progress,
    ) -> Result<Self> {
        progress.start(entrants.len() as u64 * u64::from(settings.runs));
        Self::run_as_part(game, entrants, settings, progress)
    }

    /// A trial against each of the `opponents`, or with none of those just one.
    pub fn run_against(
        game: &dyn Game,
        entrants: &[Entrant],
        opponents: &[String],
        settings: &Settings,
        progress: &Progress,
    ) -> Result<Vec<Self>> {
        if opponents.is_empty() {
            return Ok(vec![Self::run(game, entrants, settings, progress)?]);
        }
        progress.start((entrants.len() * opponents.len()) as u64 * u64::from(settings.runs));
        let against = |name: &String| Settings { opponent: Some(name.clone()), ..settings.clone() };
        opponents.iter().map(|name| Self::run_as_part(game, entrants, &against(name), progress)).collect()
    }

    /// Like [`run`](Self::run), within a stage of `progress` that has begun.
    pub(super) fn run_as_part(
        game: &dyn Game,
        entrants: &[Entrant],
        settings: &Settings,
        progress: &Progress,
    ) -> Result<Self> {
        if !(1..=Settings::MOST_RUNS).contains(&settings.runs) {
            let cause = format!("a trial has from 1 to {} runs", Settings::MOST_RUNS);
            return Err(Error::new(ErrorKind::Argument, cause));
        }
        let scratch = scratch_folder()?;
        let mut running = Running {
            entrants,
            players: Vec::new(),
            settings,
            opponent: opponent(game, settings)?,
            folder: scratch.path(),
            progress,
            failure: OnceLock::new(),
        };
        if let Keep::In(folder) = &settings.keep {
            running.folder = folder;
            running.prepare_folder()?;
        }
        for entrant in entrants {
            progress.advance(0)?;
            running.players.push(game.enter(entrant).map_err(|error| error.in_file(&entrant.name))?);
        }
        let runs = running.play_all(game.recording() == Recording::Always)?;
        let mut outcomes: Vec<Outcome> = Vec::new();
        for (place, entrant) in entrants.iter().enumerate() {
            let own = runs.iter().skip(place).step_by(entrants.len()).cloned().collect();
            let mut outcome = Outcome::new(entrant, running.opponent.clone(), own, outcomes.first());
            if game.recording() == Recording::OnRequest && settings.keep != Keep::Nothing {
                running.record_extremes(place, &mut outcome)?;
            }
            outcomes.push(outcome);
        }
        drop(running);
        Ok(Self { outcomes, _scratch: scratch })
    }
}

fn opponent(game: &dyn Game, settings: &Settings) -> Result<Option<String>> {
    let cause = match (game.opponents(), &settings.opponent) {
        (Opponents::Fixed, None) => return Ok(None),
        (Opponents::Listed(all), None) => return Ok(all.into_iter().next()),
        (Opponents::Listed(all), Some(name)) if !all.contains(name) => {
            format!(
                "the game has no opponent `{}`{}",
                words::excerpt(name),
                words::hint(name, all.iter().map(String::as_str))
            )
        }
        (Opponents::Fixed, Some(_)) => "the command has no {opponent}, so none can be chosen".to_owned(),
        (Opponents::Named, None) => "the command has {opponent}, so one must be named".to_owned(),
        (_, name) => return Ok(name.clone()),
    };
    Err(Error::new(ErrorKind::Argument, cause))
}

pub(super) fn scratch_folder() -> Result<TempDir> {
    let folder = tempfile::Builder::new().prefix("ac-trial-").tempdir();
    folder.map_err(|error| Error::io("write", &std::env::temp_dir(), &error))
}

impl Running<'_> {
    fn total(&self) -> usize {
        self.entrants.len() * self.settings.runs as usize
    }

    /// The entrant's place and the seed of the run with this number.
    fn identify(&self, number: usize) -> (usize, u64) {
        let round = (number / self.entrants.len()) as u64;
        (number % self.entrants.len(), self.settings.first_seed.wrapping_add(round))
    }

    fn recording_path(&self, entrant: usize, seed: u64) -> PathBuf {
        let name = Path::new(&self.entrants[entrant].name).file_stem().unwrap_or_default().to_string_lossy();
        let name = self.opponent.as_ref().map_or(name.to_string(), |opponent| format!("{opponent} {name}"));
        let name: String =
            name.chars().take(60).map(|it| if it.is_alphanumeric() { it } else { '-' }).collect();
        self.folder.join(format!("{}-{name}-seed-{seed}.csv", entrant + 1))
    }

    /// A game might replace a file that is in its way, so none may be.
    fn prepare_folder(&self) -> Result<()> {
        fs::create_dir_all(self.folder).map_err(|error| Error::io("create", self.folder, &error))?;
        for number in 0..self.total() {
            let (entrant, seed) = self.identify(number);
            let path = self.recording_path(entrant, seed);
            if path.exists() {
                let cause =
                    "it is there already, and would be replaced; keep the recordings in another folder";
                return Err(Error::new(ErrorKind::Argument, cause).in_file(path));
            }
        }
        Ok(())
    }

    /// The runs mostly wait for other programs, so they get threads of their own and leave the shared pool free.
    fn play_all(&self, recorded: bool) -> Result<Vec<Run>> {
        let next = AtomicUsize::new(0);
        let runs = vec![OnceLock::new(); self.total()];
        thread::scope(|scope| {
            for _ in 0..self.settings.jobs.min(runs.len()).max(1) {
                scope.spawn(|| self.work(&next, &runs, recorded));
            }
        });
        match self.failure.get() {
            Some(failure) => Err(failure.clone()),
            None => Ok(runs.into_iter().filter_map(OnceLock::into_inner).collect()),
        }
    }

    fn work(&self, next: &AtomicUsize, runs: &[OnceLock<Run>], recorded: bool) {
        loop {
            let number = next.fetch_add(1, Relaxed);
            let Some(slot) = runs.get(number) else { return };
            let (entrant, seed) = self.identify(number);
            match self.play(entrant, seed, recorded) {
                Ok(run) => slot.get_or_init(|| run),
                Err(error) => {
                    self.failure.get_or_init(|| error);
                    return;
                }
            };
        }
    }

    fn play(&self, entrant: usize, seed: u64, recorded: bool) -> Result<Run> {
        let recording = recorded.then(|| self.recording_path(entrant, seed));
        let order = Order {
            seed,
            recording,
            opponent: self.opponent.as_deref(),
            figures: Mutex::default(),
            timeout: self.settings.timeout,
            progress: self.progress,
            failure: &self.failure,
        };
        order.go_on()?;
        let score = self.players[entrant].play(&order);
        let score = score
            .map_err(|error| error.at(format_args!("seed {seed}")).in_file(&self.entrants[entrant].name))?;
        let mut recording = order.recording.filter(|path| path.is_file());
        if let Some(unwanted) = recording.take_if(|_| self.settings.keep == Keep::Nothing) {
            // If this fails, it goes with the scratch folder.
            let _ = fs::remove_file(unwanted);
        }
        self.progress.advance(1)?;
        let figures = order.figures.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(Run { seed, score, figures, recording })
    }

    fn record_extremes(&self, entrant: usize, outcome: &mut Outcome) -> Result<()> {
        let seeds = outcome.worst_and_best().map(|run| run.seed);
        for run in outcome.runs.iter_mut().filter(|run| seeds.contains(&run.seed)) {
            run.recording = self.play(entrant, run.seed, true)?.recording;
        }
        Ok(())
    }
}
