//! The table of steps that everything which fits or compares works on.

use std::hash::Hash;

use crate::base::hash;
use crate::model::knowledge::{Code, Knowledge, Step};

/// A step, with what a table knows of it besides.
#[derive(Clone, Copy)]
pub(crate) struct StepRow<'a> {
    pub(crate) step: Step<'a>,
    /// The steps of one fold were played together, so none of them is evidence for another.
    pub(crate) fold: u32,
    /// The action of the step before, in the same take.
    pub(crate) held: Option<Code>,
    /// For how many steps that action had gone on.
    pub(crate) held_for: u16,
}

impl StepRow<'_> {
    /// Whether its action is not that of the step before.
    pub(crate) fn is_turn(&self) -> bool {
        self.held.is_some_and(|held| held != self.step.action_code)
    }
}

/// Some of a knowledge's steps, fold by fold.
pub(crate) struct StepTable<'a> {
    pub(crate) knowledge: &'a Knowledge,
    pub(crate) rows: Vec<StepRow<'a>>,
}

impl<'a> StepTable<'a> {
    /// The steps that `fold_of` gives a fold.
    pub(crate) fn of(knowledge: &'a Knowledge, mut fold_of: impl FnMut(Step) -> Option<u32>) -> Self {
        let (mut rows, mut held, mut held_for) = (Vec::new(), None, 0_u16);
        for step in knowledge.steps() {
            if !step.follows {
                (held, held_for) = (None, 0);
            }
            rows.extend(fold_of(step).map(|fold| StepRow { step, fold, held, held_for }));
            held_for = if held == Some(step.action_code) { held_for.saturating_add(1) } else { 1 };
            held = Some(step.action_code);
        }
        rows.sort_by_key(|row| row.fold);
        Self { knowledge, rows }
    }

    pub(crate) fn only(&self, keep: impl FnMut(&StepRow<'a>) -> bool) -> Self {
        Self { knowledge: self.knowledge, rows: self.rows.iter().copied().filter(keep).collect() }
    }

    /// Thinned at random to about `most` steps.
    pub(crate) fn thinned(&self, most: usize) -> Self {
        self.only(|row| hash::chain(0, row.step.id.index() as u64) % (self.rows.len() as u64) < most as u64)
    }

    /// Each step's code for an attribute.
    pub(crate) fn column(&self, attribute: usize) -> Vec<Code> {
        self.rows.iter().map(|row| row.step.situation().codes[attribute]).collect()
    }
}

/// A number for each item, the same for equal ones, from 0 in the order in which they first come.
pub(crate) fn numbered<T: Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<u32> {
    let mut known = foldhash::HashMap::default();
    let number = |item| {
        let next = known.len() as u32;
        *known.entry(item).or_insert(next)
    };
    items.into_iter().map(number).collect()
}
