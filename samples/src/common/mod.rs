//! What the sample games share, because it is not about their sport.

pub mod commands;
mod decisions;
pub(crate) mod dice;
pub mod output;
mod pairing;

use ac_core::{Columns, Error, ErrorKind, Knowledge, Result, words};
pub use decisions::Decisions;
pub use pairing::{Contestant, Pairing};

/// Every sample game has this many frames a second.
const FRAME_RATE: f64 = 60.0;
/// The longest recording: a week, which keeps the frame's number within its column.
const MOST_MINUTES: f64 = 7.0 * 24.0 * 60.0;

/// A sample game, as its messages and its agents' files know it.
pub struct Sport {
    /// "boxing". Its program is `ac-` and this.
    pub(crate) name: &'static str,
    /// "box"
    pub(crate) verb: &'static str,
    /// "boxer", which is an option's name too, and "BOXER" for that option's value.
    pub(crate) contestant: [&'static str; 2],
    /// How long a recording is, unless the user says.
    pub(crate) usual_minutes: &'static str,
    pub(crate) columns: fn() -> Columns,
    pub(crate) has_action: fn(&str) -> bool,
}

/// The size of an experiment.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Settings {
    /// Decides all of its play.
    pub seed: u64,
    /// How long each trainer is recorded.
    pub minutes: f64,
    /// Matches against `builtin` for each line of results.
    pub matches: u32,
}

/// One of the two who play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The one who is recorded or measured.
    Blue,
    /// The opponent.
    Red,
}

impl Side {
    /// Both, in the order in which arrays hold them.
    pub const BOTH: [Self; 2] = [Self::Blue, Self::Red];

    /// The other one.
    #[must_use]
    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

impl Sport {
    /// The frames in `minutes`, which must be more than 0 and at most a week.
    pub(crate) fn frames_in(&self, minutes: f64) -> Result<u32> {
        if minutes > 0.0 && minutes <= MOST_MINUTES {
            return Ok(((minutes * 60.0 * FRAME_RATE).round() as u32).max(1));
        }
        let verb = self.verb;
        let cause =
            format!("cannot {verb} for {minutes} minutes: give more than 0, and at most {MOST_MINUTES}");
        Err(Error::new(ErrorKind::Argument, cause))
    }

    /// Fails unless the knowledge reads this game's columns, and holds only this game's actions.
    pub(crate) fn check(&self, knowledge: &Knowledge) -> Result<()> {
        let columns = (self.columns)();
        for column in knowledge.profile().columns() {
            if columns.find(&column).is_none() {
                return Err(self.mismatch("its profile reads the column", &column));
            }
        }
        match knowledge.actions().into_iter().find(|action| !(self.has_action)(action)) {
            Some(action) => Err(self.mismatch("it holds the action", action)),
            None => Ok(()),
        }
    }

    fn mismatch(&self, fault: &str, name: &str) -> Error {
        let (game, name) = (self.name, words::excerpt(name));
        let cause = format!(
            "{fault} `{name}`, which {game} does not have; learn it from {game} recordings, with the profile that `ac-{game} profile` prints"
        );
        Error::new(ErrorKind::Mismatch, cause)
    }
}
