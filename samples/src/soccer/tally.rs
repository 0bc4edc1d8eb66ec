//! How a team did over several matches.

use serde::Serialize;

use super::{Fixture, Manner};
use crate::common::Decisions;

/// How a team did over several matches.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    matches: Vec<[u32; 2]>,
    decisions: Option<Decisions>,
    manner: Manner,
}

impl Tally {
    /// That of one match, which is over.
    pub(super) fn of(fixture: &Fixture, manner: Manner) -> Self {
        Self { matches: vec![fixture.game().pitch().goals], decisions: fixture.decisions().cloned(), manner }
    }

    pub(super) fn followed_by(mut self, later: Self) -> Self {
        self.matches.extend(later.matches);
        self.manner.add(&later.manner);
        if let Some(decisions) = later.decisions {
            self.decisions.get_or_insert_default().add(&decisions);
        }
        self
    }

    /// The team's goals and its opponents', in each match.
    pub fn matches(&self) -> &[[u32; 2]] {
        &self.matches
    }

    /// The matches won.
    pub fn wins(&self) -> usize {
        self.differences().filter(|&difference| difference > 0.0).count()
    }

    /// The matches drawn.
    pub fn draws(&self) -> usize {
        self.matches.len() - self.wins() - self.losses()
    }

    /// The matches lost.
    pub fn losses(&self) -> usize {
        self.differences().filter(|&difference| difference < 0.0).count()
    }

    /// The mean goals a match: the team's, and its opponents'.
    pub fn goals(&self) -> [f64; 2] {
        [0, 1].map(|side| self.mean(self.matches.iter().map(|goals| f64::from(goals[side]))))
    }

    /// The mean goal difference.
    pub fn score(&self) -> f64 {
        self.mean(self.differences())
    }

    /// The standard error of that mean, if there were at least two matches.
    pub fn error(&self) -> Option<f64> {
        let (score, count) = (self.score(), self.matches.len());
        let variance = self.mean(self.differences().map(|difference| (difference - score).powi(2)));
        (count > 1).then(|| (variance / (count - 1) as f64).sqrt())
    }

    /// Where the answers came from, for a team of agents.
    pub fn decisions(&self) -> Option<&Decisions> {
        self.decisions.as_ref()
    }

    /// How the team played.
    pub fn manner(&self) -> &Manner {
        &self.manner
    }

    fn differences(&self) -> impl Iterator<Item = f64> {
        self.matches.iter().map(|&[ours, theirs]| f64::from(ours) - f64::from(theirs))
    }

    fn mean(&self, values: impl Iterator<Item = f64>) -> f64 {
        values.sum::<f64>() / self.matches.len().max(1) as f64
    }
}

/// A tally as JSON has it.
#[derive(Serialize)]
struct Summary<'a> {
    wins: usize,
    draws: usize,
    losses: usize,
    score: f64,
    error: Option<f64>,
    goals_for: f64,
    goals_against: f64,
    mean_pass: f64,
    decisions: Option<&'a Decisions>,
    matches: &'a [[u32; 2]],
}

impl Serialize for Tally {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [goals_for, goals_against] = self.goals();
        let summary = Summary {
            wins: self.wins(),
            draws: self.draws(),
            losses: self.losses(),
            score: self.score(),
            error: self.error(),
            goals_for,
            goals_against,
            mean_pass: self.manner.mean_pass(),
            decisions: self.decisions(),
            matches: self.matches(),
        };
        summary.serialize(serializer)
    }
}
