//! How like its trainers an agent plays: the overlap of their shares of successive pairs of actions.

use std::collections::BTreeMap;

use super::playing::Played;
use crate::model::knowledge::{Knowledge, Step};

/// How much of some play each pair of actions makes up. With held controls these are pairs of frames, so it also
/// notices how long each is held.
#[derive(Default)]
pub(super) struct Pairs(BTreeMap<[u64; 2], f64>);

impl Pairs {
    /// The people's, each counting as much as the blend or else the weights say.
    pub(super) fn of_trainers(people: &Knowledge, blend: &BTreeMap<String, f64>) -> Self {
        let (mut pairs, totals) = (Self::default(), people.trainers());
        pairs.count(people, |step| match blend.get(&step.origin.trainer) {
            _ if step.origin.authored || step.is_correction() => 0.0,
            Some(share) => share * step.weight / totals[step.origin.trainer.as_str()].weight,
            None if blend.is_empty() => step.weight,
            None => 0.0,
        });
        pairs
    }

    pub(super) fn of_runs(runs: &[Played]) -> Self {
        let mut pairs = Self::default();
        runs.iter().for_each(|run| pairs.count(&run.steps, |step| run.reward(step).map_or(0.0, |_| 1.0)));
        pairs
    }

    fn count(&mut self, knowledge: &Knowledge, weight: impl Fn(Step) -> f64) {
        let mut last = 0;
        for step in knowledge.steps() {
            let action = step.action_symbol().bits();
            let before = std::mem::replace(&mut last, action);
            *self.0.entry([if step.follows { before } else { 0 }, action]).or_default() += weight(step);
        }
    }

    /// An action's share of the steps, unless it has none.
    pub(super) fn share_of(&self, action: u64) -> Option<f64> {
        let own: f64 = self.0.iter().filter(|(pair, _)| pair[1] == action).map(|(_, count)| count).sum();
        (own > 0.0).then(|| own / self.0.values().sum::<f64>())
    }

    /// From 0, with no pair in common, to 1, with the same pairs in the same proportions.
    pub(super) fn overlap(&self, other: &Self) -> f64 {
        let [ours, theirs] = [self, other].map(|pairs| pairs.0.values().sum::<f64>().max(f64::MIN_POSITIVE));
        let shared = |(pair, count): (&[u64; 2], &f64)| Some((count / ours).min(other.0.get(pair)? / theirs));
        self.0.iter().filter_map(shared).fold(0.0, |sum, share| sum + share)
    }
}
