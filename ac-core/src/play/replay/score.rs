//! The one measure of how well an agent predicts recordings. Scores add up, so that every decision counts once.

use std::{collections::BTreeMap, iter::Sum, ops::AddAssign};

use foldhash::HashMap;
use serde::Serialize;

use super::Replay;
use crate::model::knowledge::Knowledge;
use crate::play::index::Index;

/// How much of the overall shares is mixed into a decision's odds, so that one wrong certainty is not infinitely bad.
pub(crate) const SHARES_MIXED_IN: f64 = 0.02;

/// How well an agent predicts what was done.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(into = "Means")]
pub struct Score {
    /// The moments at which something was done.
    pub decisions: usize,
    /// Those whose likeliest action is the recorded one.
    pub agreed: usize,
    /// Those at which no level answered.
    pub no_answer: usize,
    total_odds: f64,
    total_loss: f64,
    /// By axis: the total error, and the decisions that have one.
    axes: BTreeMap<String, (f64, usize)>,
}

/// A score as reports give it.
#[derive(Serialize)]
struct Means {
    decisions: usize,
    agreed: usize,
    agreement: f64,
    no_answer: usize,
    log_loss: f64,
    axis_errors: BTreeMap<String, f64>,
}

impl From<Score> for Means {
    fn from(score: Score) -> Self {
        Self {
            decisions: score.decisions,
            agreed: score.agreed,
            agreement: score.agreement(),
            no_answer: score.no_answer,
            log_loss: score.log_loss(),
            axis_errors: score.axis_errors().map(|(axis, error)| (axis.to_owned(), error)).collect(),
        }
    }
}

impl Score {
    fn mean(&self, total: f64) -> f64 {
        total / self.decisions.max(1) as f64
    }

    /// `agreed` as a share of `decisions`, or 0 if there are none.
    pub fn agreement(&self) -> f64 {
        self.mean(self.agreed as f64)
    }

    /// The mean odds of the recorded action.
    pub fn odds(&self) -> f64 {
        self.mean(self.total_odds)
    }

    /// The mean of minus the natural logarithm of the recorded action's odds, with 2% of the overall shares mixed in.
    /// Lower is better. No answer counts as odds of 0, so it never beats an answer.
    pub fn log_loss(&self) -> f64 {
        self.mean(self.total_loss)
    }

    /// The log loss, and the logarithm of each axis's error: one figure, in which halving an error is as good as
    /// doubling the odds.
    #[cfg(feature = "tools")]
    pub(crate) fn loss(&self) -> f64 {
        self.log_loss() + self.axis_errors().map(|(_, error)| libm::log(error.max(1e-9))).sum::<f64>()
    }

    /// For each axis, how far the agent's answers are from the recorded values on average, in the axis's own units.
    pub fn axis_errors(&self) -> impl Iterator<Item = (&str, f64)> {
        self.axes.iter().map(|(axis, &(total, decisions))| (axis.as_str(), total / decisions as f64))
    }

    /// Those in words, such as "steer 0.125 and brake 0.031". `None` if there are no axes.
    pub fn axis_errors_text(&self) -> Option<String> {
        let each = self.axis_errors().map(|(axis, error)| format!("{axis} {error:.3}"));
        (!self.axes.is_empty()).then(|| crate::base::words::list(each))
    }

    fn add_axis(&mut self, axis: &str, total: f64, decisions: usize) {
        let sums = self.axes.entry(axis.to_owned()).or_default();
        *sums = (sums.0 + total, sums.1 + decisions);
    }
}

impl AddAssign<&Self> for Score {
    fn add_assign(&mut self, other: &Self) {
        self.decisions += other.decisions;
        self.agreed += other.agreed;
        self.no_answer += other.no_answer;
        self.total_odds += other.total_odds;
        self.total_loss += other.total_loss;
        other.axes.iter().for_each(|(axis, &(total, decisions))| self.add_axis(axis, total, decisions));
    }
}

impl Sum for Score {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        let mut total = Self::default();
        scores.for_each(|score| total += &score);
        total
    }
}

/// How often each action was done overall, in some knowledge.
#[derive(Clone, Debug)]
pub(crate) struct ActionShares {
    steps: HashMap<String, usize>,
    total: usize,
    /// Of equally common actions, the one whose name sorts first.
    #[cfg_attr(not(feature = "tools"), allow(dead_code, reason = "only the tools read it"))]
    commonest: Option<String>,
}

impl ActionShares {
    fn of(knowledge: &Knowledge) -> Self {
        let mut counts = HashMap::<&str, usize>::default();
        for step in knowledge.steps() {
            *counts.entry(step.action()).or_default() += 1;
        }
        let commonest = counts.iter().max_by_key(|&(&action, &count)| (count, std::cmp::Reverse(action)));
        let commonest = commonest.map(|(&action, _)| action.to_owned());
        let steps = counts.into_iter().map(|(action, count)| (action.to_owned(), count)).collect();
        Self { steps, total: knowledge.len(), commonest }
    }

    /// Every action counts once more than it was done, so that one which was never seen has a share too.
    fn share(&self, action: &str) -> f64 {
        (self.steps.get(action).unwrap_or(&0) + 1) as f64 / (self.total + self.steps.len() + 1) as f64
    }
}

impl Index {
    fn shares(&self) -> &ActionShares {
        self.0.shares.get_or_init(|| ActionShares::of(self.knowledge()))
    }

    /// The score of ignoring the situation: of taking the overall shares of the actions for their odds.
    #[cfg(feature = "tools")]
    pub(crate) fn baseline(&self, script: &super::Script) -> Score {
        let (shares, mut score) = (self.shares(), Score::default());
        for action in script.moments.iter().filter_map(|moment| moment.action.as_ref()) {
            score.decisions += 1;
            score.agreed += usize::from(shares.commonest.as_ref() == Some(action));
            score.total_odds += shares.share(action);
            score.total_loss -= libm::log(shares.share(action));
        }
        score
    }
}

impl Replay {
    /// How well the agent predicts what was done.
    pub fn score(&self) -> Score {
        self.score_of(|_| true)
    }

    /// Likewise where the action changed. With held controls, that is where play is decided.
    #[cfg(feature = "tools")]
    pub(crate) fn score_of_turns(&self) -> Score {
        let moments = &self.script.moments;
        self.score_of(|at| at == 0 || moments[at - 1].action != moments[at].action)
    }

    fn score_of(&self, counts: impl Fn(usize) -> bool) -> Score {
        let (shares, mut score) = (self.index.shares(), Score::default());
        let all = self.script.moments.iter().zip(&self.decisions).enumerate();
        let counted = all.filter(|&(at, _)| counts(at)).map(|(_, pair)| pair);
        for (moment, decision) in counted.clone() {
            let Some(action) = moment.action.as_deref() else { continue };
            let odds = decision.odds_of(action);
            score.decisions += 1;
            score.agreed += usize::from(decision.likeliest() == Some(action));
            score.no_answer += usize::from(decision.level.is_none());
            score.total_odds += odds;
            score.total_loss -=
                libm::log((1.0 - SHARES_MIXED_IN) * odds + SHARES_MIXED_IN * shares.share(action));
        }
        for (own, axis) in self.index.knowledge().profile().recording.axes.iter().enumerate() {
            let Some(recorded) = self.script.profile.recording.parameter(&axis.column) else { continue };
            let errors = counted
                .clone()
                .filter_map(|(moment, decision)| {
                    Some((decision.axes.get(own)? - moment.axes.get(recorded)?).abs())
                })
                .filter(|error| error.is_finite());
            let (total, decisions) =
                errors.fold((0.0, 0), |(total, count), error| (total + error, count + 1));
            if decisions > 0 {
                score.add_axis(&axis.name, total, decisions);
            }
        }
        score
    }
}
