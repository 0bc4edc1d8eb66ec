//! What steps weighed before they were rewarded, which bounds later rewards and lets them be undone.

use foldhash::HashMap;

use crate::base::error::Result;
use crate::model::edit::{Change, Entry};
use crate::model::knowledge::{Knowledge, Mark, Step, Weight};
use crate::model::selector::Scope;
use crate::play::reward::Rewarding;

#[derive(Clone, Debug, Default)]
pub(super) struct Rewarded {
    /// For each rewarded step, by its mark: its weight before any reward, and after the last.
    weights: HashMap<u64, (Weight, Weight)>,
    /// What saves know these rewards by, and how many there have been. A later save takes the place of an earlier one.
    id: Option<u64>,
    revision: u64,
}

impl Rewarded {
    pub(super) fn first_weight(&self, step: Step) -> Weight {
        let known = self.weights.get(&step.mark()).filter(|(_, last)| *last == step.record.weight);
        known.map_or(step.record.weight, |(first, _)| *first)
    }

    /// Counts a reward. `state` must tell this game from others that began with the same knowledge.
    pub(super) fn begin(&mut self, state: u64) {
        self.id.get_or_insert(state);
        self.revision += 1;
    }

    /// The step's weight after one more reward.
    pub(super) fn apply(&mut self, step: Step, rewarding: &Rewarding, factor: f64) -> Weight {
        let first = self.first_weight(step);
        let weight = rewarding.applied(step.record.weight, first, factor);
        self.weights.insert(step.mark(), (first, weight));
        weight
    }

    pub(super) fn forget(&mut self, step: Step) {
        if !self.weights.is_empty() {
            self.weights.remove(&step.mark());
        }
    }

    /// The knowledge without its rewards, and those row by row.
    pub(super) fn take_from(&self, played: Knowledge) -> (Knowledge, Vec<Mark>) {
        if self.weights.is_empty() {
            return (played, Vec::new());
        }
        let factors: Vec<f64> =
            played.steps().map(|step| step.weight / self.first_weight(step).to_f64()).collect();
        let plain = played.rearranged(played.rewritten(|step| Some(self.first_weight(step))));
        (plain, played.marks_of_changes(&factors))
    }

    /// Gives `plain` knowledge the rewards that were [taken](Self::take_from), and goes on from there.
    pub(super) fn put_back(&mut self, plain: &Knowledge, marks: &[Mark]) -> Result<Knowledge> {
        self.weights.clear();
        if marks.is_empty() {
            return Ok(plain.clone());
        }
        let rewarded = plain.weighed(&plain.factors_in(marks))?.0;
        for (was, is) in plain.steps().zip(rewarded.steps()).filter(|(was, is)| was.weight != is.weight) {
            self.weights.insert(is.mark(), (was.record.weight, is.record.weight));
        }
        Ok(rewarded)
    }

    /// `plain` knowledge with those rewards on its list, as it is saved.
    pub(super) fn noted_in(&self, plain: Knowledge, marks: &[Mark]) -> Result<Knowledge> {
        let Some(id) = self.id.filter(|_| !marks.is_empty()) else { return Ok(plain) };
        let change = Change::Note { summary: "rewards in play".to_owned(), id, revision: self.revision };
        plain.noting(&plain.factors_in(marks), |marks| Entry {
            marks: marks.into(),
            ..Entry::new(change, Scope::default())
        })
    }

    /// Saved knowledge without the note of these rewards, and without what they did.
    pub(super) fn undone_in(&self, saved: &Knowledge) -> Result<Knowledge> {
        let is_ours = |entry: &Entry| matches!(entry.change, Change::Note { id, .. } if Some(id) == self.id);
        let (ours, rest): (Vec<Entry>, Vec<Entry>) = saved.edit_list.iter().cloned().partition(is_ours);
        let Some(note) = ours.first() else { return Ok(saved.clone()) };
        let inverse: Vec<f64> = saved.factors_in(&note.marks).into_iter().map(f64::recip).collect();
        Ok(saved.weighed(&inverse)?.0.with_edit_list(rest))
    }
}
