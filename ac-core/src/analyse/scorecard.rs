//! How an agent does on a set of recordings, together and one by one, and how often it would do a given thing there.

use rayon::prelude::*;

use crate::analyse::diagnosis::odds_of_copying;
use crate::analyse::follow::follow;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::warning::{Warning, WarningKind};
use crate::import::Log;
use crate::model::knowledge::Knowledge;
use crate::model::selector::Selector;
use crate::play::index::Index;
use crate::play::replay::{Replay, Score};

/// The figures of one recording, or of several together.
///
/// A selector's terms on attributes pick decisions, by their situations. The others pick the steps that the agent might
/// copy there. So `action = jab and distance = close` asks how often it would jab when close.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figures {
    /// How well the agent predicts it.
    pub score: Score,
    /// If a selector was given: the decisions that it picks, and in what share of them the agent would copy such a step.
    pub frequency: Option<(usize, f64)>,
}

/// The odds of copying what the selector describes, at each decision that it picks.
fn odds_of_doing(replay: &Replay, selector: &Selector) -> Vec<f64> {
    let (selector, script) = (selector.about_now(), &replay.script);
    let odds_at = |at: usize| {
        let deed = selector.given(&Vec::from_iter(script.situation(at).symbols()))?;
        Some(odds_of_copying(replay, at, &deed).iter().fold(0.0, |sum, (_, odds)| sum + odds))
    };
    (0..script.moments.len()).filter(|&at| script.moments[at].action.is_some()).filter_map(odds_at).collect()
}

/// An agent's figures on a set of recordings.
#[derive(Clone, Debug, PartialEq)]
pub struct Scorecard {
    /// All of them, with each decision counting once.
    pub together: Figures,
    /// Each one's path and figures.
    pub recordings: Vec<(String, Figures)>,
    /// Trouble with the recordings.
    pub warnings: Vec<Warning>,
}

impl Scorecard {
    /// Follows each of `logs`. A recording that was learned has its own steps left out.
    pub fn of(
        knowledge: &Knowledge,
        logs: &[Log],
        selector: Option<&Selector>,
        progress: &Progress,
    ) -> Result<Self> {
        let (replays, mut warnings) = follow(&Index::new(knowledge), logs, false, "", progress)?;
        warnings.retain(|warning| warning.kind != WarningKind::Learned);
        let odds: Vec<Vec<f64>> = replays
            .par_iter()
            .map(|(_, replay)| selector.map_or(Vec::new(), |it| odds_of_doing(replay, it)))
            .collect();
        let figures = |score, odds: &[f64]| {
            let mean = odds.iter().fold(0.0, |sum, odds| sum + odds) / odds.len().max(1) as f64;
            Figures { score, frequency: selector.map(|_| (odds.len(), mean)) }
        };
        let recordings: Vec<_> = replays
            .into_iter()
            .zip(&odds)
            .map(|((path, replay), odds)| (path, figures(replay.score(), odds)))
            .collect();
        let together = figures(recordings.iter().map(|(_, it)| it.score.clone()).sum(), &odds.concat());
        Ok(Self { together, recordings, warnings })
    }
}
