//! What removing steps costs each action. A small share of all steps can be the whole of a rare move.

use serde::Serialize;

use super::knowledge::Knowledge;

/// How many of one action's steps would go.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ActionLoss {
    /// The action.
    pub action: String,
    /// Its steps that would go.
    pub removed: usize,
    /// Its steps that would be left.
    pub kept: usize,
    /// The share of its steps that would go, from 0 to 1.
    pub share: f64,
}

impl ActionLoss {
    /// A loss for every action, worst share first. `goes` has an entry for each step.
    pub(super) fn of_each(knowledge: &Knowledge, goes: &[bool]) -> Vec<Self> {
        let names = &knowledge.vocabulary.actions;
        let mut counts = vec![(0, 0); names.len()];
        for (step, &goes) in knowledge.steps().zip(goes) {
            let (removed, kept) = &mut counts[usize::from(step.action_code)];
            *(if goes { removed } else { kept }) += 1;
        }
        let mut losses = Vec::new();
        for code in names.sorted(|code| counts[usize::from(code)] != (0, 0)) {
            let (removed, kept) = counts[usize::from(code)];
            let share = removed as f64 / (removed + kept) as f64;
            losses.push(Self { action: names.name(code).to_owned(), removed, kept, share });
        }
        losses.sort_by(|a, b| b.share.total_cmp(&a.share).then(b.removed.cmp(&a.removed)));
        losses
    }
}
