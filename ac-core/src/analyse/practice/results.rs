//! What practice has come to.

use std::{fmt, sync::Arc};

use serde::Serialize;

use crate::analyse::trial::{Outcome, Trial};
use crate::model::knowledge::Knowledge;

/// How the agent played after a round. Round 0 is the agent as it was given. `Display` gives one line on it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Round {
    /// Its number.
    pub round: u32,
    /// The mean score, on seeds that it had not played.
    pub mean: f64,
    /// The standard error of that mean.
    pub error: f64,
    /// How like its trainers it played, from 0 to 1: the overlap of their shares of successive pairs of actions.
    pub style: f64,
    /// Why the round was taken back, if it was. The next one then makes a smaller change.
    pub taken_back: Option<Excess>,
    /// The mean with its error, as people read it.
    #[serde(skip)]
    pub score: String,
}

/// How a round can go too far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Excess {
    /// Its style fell by more than is allowed.
    Style,
    /// It went well past the score that was asked for.
    Score,
}

impl Round {
    pub(super) fn new(round: u32, outcome: &Outcome, style: f64) -> Self {
        let (mean, error) = (outcome.mean, outcome.error.unwrap_or(0.0));
        Self { round, mean, error, style, taken_back: None, score: outcome.to_string() }
    }
}

impl fmt::Display for Round {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.round {
            0 => f.write_str("As it was")?,
            round => write!(f, "Round {round}")?,
        }
        write!(f, ": score {}, style {:.2}", self.score, self.style)?;
        match self.taken_back {
            Some(Excess::Style) => f.write_str("; taken back, as it strays too far from its trainers"),
            Some(Excess::Score) => f.write_str("; taken back, as it is well past the score asked for"),
            None => Ok(()),
        }
    }
}

/// The end of practice. `Display` says what came of it.
#[derive(Clone, Debug, Serialize)]
pub struct Practised {
    /// The better agent, or else the one that was given.
    #[serde(skip)]
    pub knowledge: Knowledge,
    /// The round that it comes from. `None` if the old agent was kept.
    pub kept_round: Option<u32>,
    /// How the old agent did on fresh seeds.
    pub before: Outcome,
    /// How `knowledge` did on fresh seeds.
    pub after: Outcome,
    /// How the best round did on them, if that was not enough to keep it.
    pub rejected: Option<Outcome>,
    /// The style of the old agent, and of `knowledge`.
    pub style: Styles,
    /// Every round that was played, from round 1.
    pub rounds: Vec<Round>,
    /// The score that was asked for, if any.
    pub until: Option<f64>,
    /// They hold the runs' recordings.
    #[serde(skip)]
    pub(super) trials: Vec<Arc<Trial>>,
}

/// How like its trainers an agent plays, as in a [`Round`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Styles {
    /// Before practice.
    pub before: f64,
    /// After it.
    pub after: f64,
    /// A round that falls below this is taken back.
    pub least: f64,
}

impl fmt::Display for Practised {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { before, after, style, .. } = self;
        let Some(round) = self.kept_round else {
            match (self.rejected.as_ref().and_then(|tried| tried.difference), self.until) {
                (Some(gain), _) => {
                    write!(f, "On fresh seeds the best round gained {gain}, which is not clearly better.")?
                }
                (None, Some(until)) if before.mean >= until => {
                    write!(f, "It scores {before} already, and {until} was asked for.")?;
                }
                _ if self.rounds.iter().any(|round| round.taken_back == Some(Excess::Style)) => {
                    f.write_str("No round was better within the limit on style.")?;
                }
                _ => f.write_str("No round was clearly better.")?,
            }
            return f.write_str(" The agent stays as it was.");
        };
        write!(
            f,
            "Round {round} is kept. On fresh seeds it scores {after}, where the old agent scores {before}. "
        )?;
        write!(
            f,
            "Its likeness to its trainers' style went from {:.2} to {:.2}.",
            style.before, style.after
        )?;
        match self.until.filter(|&until| after.mean + 2.0 * after.error.unwrap_or(0.0) < until) {
            Some(until) => write!(f, " It has not reached {until}."),
            None => Ok(()),
        }
    }
}
