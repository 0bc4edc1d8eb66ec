//! How a team did over several matches.

use serde::Serialize;

use super::Manner;
use crate::common::Decisions;

/// How a team did over several matches.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tally {
    /// The matches won.
    pub wins: usize,
    /// The matches drawn.
    pub draws: usize,
    /// The matches lost.
    pub losses: usize,
    /// The mean goal difference.
    pub score: f64,
    /// The standard error of that mean, if there were at least two matches.
    pub error: Option<f64>,
    /// The team's mean goals a match.
    pub goals_for: f64,
    /// Its opponents'.
    pub goals_against: f64,
    /// The mean length of its passes, in metres.
    pub mean_pass: f64,
    /// Where the answers came from, for a team of agents.
    pub decisions: Option<Decisions>,
    /// The team's goals and its opponents', in each match.
    pub matches: Vec<[u32; 2]>,
    /// How the team played.
    #[serde(skip)]
    pub manner: Manner,
}

impl Tally {
    pub(super) fn new(matches: Vec<[u32; 2]>, decisions: Option<Decisions>, manner: Manner) -> Self {
        let count =
            |test: fn(&u32, &u32) -> bool| matches.iter().filter(|[ours, theirs]| test(ours, theirs)).count();
        let mean = |of: &dyn Fn(f64, f64) -> f64| {
            matches.iter().map(|&[ours, theirs]| of(ours.into(), theirs.into())).sum::<f64>()
                / matches.len().max(1) as f64
        };
        let score = mean(&|ours, theirs| ours - theirs);
        let variance = mean(&|ours, theirs| (ours - theirs - score).powi(2));
        Self {
            wins: count(u32::gt),
            draws: count(u32::eq),
            losses: count(u32::lt),
            score,
            error: (matches.len() > 1).then(|| (variance / (matches.len() - 1) as f64).sqrt()),
            goals_for: mean(&|ours, _| ours),
            goals_against: mean(&|_, theirs| theirs),
            mean_pass: manner.mean_pass(),
            decisions,
            matches,
            manner,
        }
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [ours, theirs] = [self.goals_for, self.goals_against];
        writeln!(f, "wins   {:4}\ndraws  {:4}\nlosses {:4}", self.wins, self.draws, self.losses)?;
        write!(f, "goals a match: {ours:.2} for, {theirs:.2} against, a difference of {:+.2}", self.score)?;
        writeln!(f, "{}", self.error.map_or(String::new(), |error| format!(" ± {error:.2}")))
    }
}
