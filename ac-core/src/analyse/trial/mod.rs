//! Trials: knowledge plays in the designer's own game, and is judged by its score.
//!
//! Every entrant plays on the same seeds, so the luck of a seed cancels out when two are compared.

mod choosing;
mod command;
mod difficulty;
mod figures;
mod process;
mod running;

use std::{path::PathBuf, time::Duration};

pub use choosing::{Chosen, Experiment, SwitchedOff, choose_profile, switch_off_each};
pub use command::GameCommand;
pub use difficulty::{Dial, Goal, Tuning, find_difficulties};
pub use figures::{Figure, Gain, Outcome, Run};
pub use running::{Order, Trial};

use crate::base::error::Result;
use crate::model::knowledge::Knowledge;
use crate::play::reward::Reward;

/// A game in which knowledge can play: a [`GameCommand`], or one that is linked into the program.
pub trait Game: Send + Sync {
    /// Makes ready for an entrant's runs.
    fn enter<'a>(&'a self, entrant: &Entrant) -> Result<Box<dyn Player + 'a>>;

    /// When it writes a recording of a run.
    fn recording(&self) -> Recording;

    /// Whether the designer can say whom an entrant plays against.
    fn opponents(&self) -> Opponents {
        Opponents::Fixed
    }

    /// The figures that it is known to give beside the score, before any run has been played.
    fn figures(&self) -> Vec<String> {
        Vec::new()
    }

    /// Where its recordings hold the running score, if it knows. [Practice](crate::practice) learns faster with that.
    fn score(&self) -> Option<Reward> {
        None
    }
}

/// One entrant in a game. It may be asked for several runs at once.
pub trait Player: Sync {
    /// Plays one run and gives its score, higher being better. Any other figures go to [`Order::report`].
    fn play(&self, order: &Order) -> Result<f64>;
}

/// When a game writes a recording of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recording {
    /// It cannot.
    Never,
    /// If given a path. A seed always gives the same run, so only the best and the worst are played again for that.
    OnRequest,
    /// Every run needs a path.
    Always,
}

/// Whom entrants can play against in a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Opponents {
    /// There is no choice.
    Fixed,
    /// One of these, and the first unless another is chosen.
    Listed(Vec<String>),
    /// Whoever the designer names. Somebody must be named.
    Named,
}

/// Knowledge that takes part in a trial.
#[derive(Clone, Debug)]
pub struct Entrant {
    /// What its results are called.
    pub name: String,
    /// What plays.
    pub knowledge: Knowledge,
    /// The file that holds it. Without one, a game that needs a file is given a temporary copy.
    pub file: Option<PathBuf>,
}

impl Entrant {
    /// One of the knowledge's characters. It is the default of the copy that plays, so any game can take it.
    pub fn character(knowledge: &Knowledge, name: &str) -> Result<Self> {
        Ok(Self::new(name, &knowledge.with_default_character(name)?))
    }

    /// Knowledge that is in no file.
    pub(crate) fn new(name: &str, knowledge: &Knowledge) -> Self {
        Self { name: name.to_owned(), knowledge: knowledge.clone(), file: None }
    }
}

/// What becomes of the recordings of a trial's runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Keep {
    /// None is kept.
    #[default]
    Nothing,
    /// They last as long as the [`Trial`].
    ForNow,
    /// They stay in this folder, where none of their names may be taken.
    In(PathBuf),
}

/// How a trial is run.
#[derive(Clone, Debug)]
pub struct Settings {
    /// How many runs each entrant plays.
    pub runs: u32,
    /// The seeds count up from this one.
    pub first_seed: u64,
    /// How many runs are played at once. By default, one for each core.
    pub jobs: usize,
    /// What becomes of the recordings.
    pub keep: Keep,
    /// A command that takes longer for one run is stopped, and fails the trial.
    pub timeout: Duration,
    /// Whom the entrants play against, where the game has [a choice](Game::opponents).
    pub opponent: Option<String>,
}

impl Settings {
    /// The most runs.
    pub const MOST_RUNS: u32 = 100_000;

    /// The same, on the seeds that follow these.
    fn with_fresh_seeds(&self) -> Self {
        Self { first_seed: self.first_seed.wrapping_add(self.runs.into()), ..self.clone() }
    }
}

impl Default for Settings {
    fn default() -> Self {
        let jobs = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            runs: 20,
            first_seed: 1,
            jobs,
            keep: Keep::Nothing,
            timeout: Duration::from_secs(300),
            opponent: None,
        }
    }
}
