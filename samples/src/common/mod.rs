//! What the sample games share, because it is not about their sport.

mod decisions;
pub(crate) mod dice;
pub mod output;

use std::path::Path;

use ac_core::{Columns, Error, ErrorKind, Knowledge, Result, words};
pub use decisions::Decisions;

/// Every sample game has this many frames a second.
const FRAME_RATE: f64 = 60.0;
/// The longest recording: a week, which keeps the frame's number within its column.
const MOST_MINUTES: f64 = 7.0 * 24.0 * 60.0;

/// A sample game, as its messages and its agents' files know it.
pub(crate) struct Sport {
    /// "boxing". Its program is `ac-` and this.
    pub(crate) name: &'static str,
    /// "box"
    pub(crate) verb: &'static str,
    /// "boxer"
    pub(crate) contestant: &'static str,
    pub(crate) columns: fn() -> Columns,
    pub(crate) has_action: fn(&str) -> bool,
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

    /// Loads the knowledge that a user gave in place of one of the game's own `names`.
    pub(crate) fn load<'a>(
        &self,
        path: &Path,
        names: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<Knowledge> {
        if path.extension().is_none() && !path.exists() {
            let text = path.to_string_lossy();
            let (given, hint) = (words::excerpt(&text), words::hint(&text, names));
            let cause = format!("`{given}` is neither a {} nor a knowledge file{hint}", self.contestant);
            return Err(Error::new(ErrorKind::Argument, cause));
        }
        let knowledge = Knowledge::load(path)?;
        self.check(&knowledge).map_err(|error| error.in_file(path))?;
        Ok(knowledge)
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
