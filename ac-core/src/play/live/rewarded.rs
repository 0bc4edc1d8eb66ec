//! What steps weighed before they were rewarded, which bounds later rewards and lets them be undone.

use foldhash::HashMap;

use crate::model::knowledge::{Knowledge, Step, Weight};
use crate::play::reward::Rewarding;

/// For each rewarded step, by its mark: its weight before any reward, and after the last.
#[derive(Clone, Debug, Default)]
pub(super) struct Rewarded(HashMap<u64, (Weight, Weight)>);

impl Rewarded {
    /// A step that was reloaded with another weight starts afresh from that.
    pub(super) fn first_weight(&self, step: Step) -> Weight {
        let known = self.0.get(&step.mark()).filter(|(_, last)| *last == step.record.weight);
        known.map_or(step.record.weight, |(first, _)| *first)
    }

    /// The step's weight after one more reward.
    pub(super) fn apply(&mut self, step: Step, rewarding: &Rewarding, factor: f64) -> Weight {
        let first = self.first_weight(step);
        let weight = rewarding.applied(step.record.weight, first, factor);
        self.0.insert(step.mark(), (first, weight));
        weight
    }

    pub(super) fn forget(&mut self, step: Step) {
        if !self.0.is_empty() {
            self.0.remove(&step.mark());
        }
    }

    /// Scales each first weight as an edit scaled the step's, so that undoing the rewards leaves the edit.
    pub(super) fn follow_edit(&mut self, before: &Knowledge, edited: &Knowledge) {
        if self.0.is_empty() {
            return;
        }
        let weights = |step: Step| (self.first_weight(step), step.record.weight);
        let known: HashMap<_, _> = before
            .steps()
            .filter(|step| self.0.contains_key(&step.mark()))
            .map(|step| ((step.origin().identity(), step.row()), weights(step)))
            .collect();
        let scaled = |step: Step| {
            let (&(first, was), now) =
                (known.get(&(step.origin().identity(), step.row()))?, step.record.weight);
            Some((step.mark(), (first.times(now.to_f64() / was.to_f64()).0, now)))
        };
        self.0 = edited.steps().filter_map(scaled).collect();
    }
}
