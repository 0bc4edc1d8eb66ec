//! Log loss: how surprised an agent is by what was really done. Unlike agreement, it judges all of the odds.

use foldhash::HashMap;

use super::Replay;
use crate::model::knowledge::Knowledge;

/// How much of the overall shares is mixed into a decision's odds, so that one wrong certainty is not infinitely bad.
pub(crate) const SHARES_MIXED_IN: f64 = 0.02;

/// How often each action was done overall, in some knowledge.
#[derive(Clone, Debug)]
pub struct ActionShares {
    steps: HashMap<String, usize>,
    total: usize,
}

impl ActionShares {
    /// The shares of this knowledge's steps.
    pub fn of(knowledge: &Knowledge) -> Self {
        let mut counts = HashMap::<&str, usize>::default();
        for step in knowledge.steps() {
            *counts.entry(step.action()).or_default() += 1;
        }
        let steps = counts.into_iter().map(|(action, count)| (action.to_owned(), count)).collect();
        Self { steps, total: knowledge.len() }
    }

    /// Every action counts once more than it was done, so that one which was never seen has a share too.
    pub fn share(&self, action: &str) -> f64 {
        (self.steps.get(action).unwrap_or(&0) + 1) as f64 / (self.total + self.steps.len() + 1) as f64
    }
}

impl Replay {
    /// The mean, over the [decisions](super::Score::decisions), of minus the natural logarithm of the recorded action's
    /// odds. Lower is better. 2% of the overall shares is mixed into the odds, and with no answer they are the odds.
    pub fn log_loss(&self, shares: &ActionShares) -> f64 {
        let (mut loss, mut decisions) = (0.0, 0);
        for (moment, decision) in self.script().moments().iter().zip(self.decisions()) {
            let Some(action) = &moment.action else { continue };
            let mixed_in = if decision.odds.is_empty() { 1.0 } else { SHARES_MIXED_IN };
            loss -= libm::log((1.0 - mixed_in) * decision.odds_of(action) + mixed_in * shares.share(action));
            decisions += 1;
        }
        loss / f64::from(decisions.max(1))
    }
}
