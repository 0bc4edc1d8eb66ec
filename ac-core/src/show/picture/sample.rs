//! An even sample of the steps, on which groupings are compared.

use std::cmp::Reverse;

use crate::base::hash;
use crate::model::knowledge::{Code, Knowledge};
use crate::model::selector::Selector;

/// Enough to rank attributes, and few enough to try a thousand groupings while a file opens.
const MOST_STEPS: usize = 12_000;
/// The commonest actions are told apart. The rest count as one, the last.
pub(super) const ACTIONS: usize = 32;

/// How many steps have each action.
pub(super) type Counts = [u32; ACTIONS];

pub(super) struct Sample<'a> {
    pub(super) situations: Vec<&'a [Code]>,
    /// For each of those, the rank of its action.
    pub(super) actions: Vec<u8>,
}

impl<'a> Sample<'a> {
    /// Of the steps in the circumstances that `search` asks about, whatever was done in them.
    pub(super) fn new(knowledge: &'a Knowledge, search: Option<&Selector>) -> Self {
        let circumstances = search.map(Selector::circumstances);
        let steps =
            knowledge.steps().filter(|&step| circumstances.as_ref().is_none_or(|it| it.selects(step)));
        let total = steps.clone().count() as u64;
        let (mut situations, mut codes) = (Vec::new(), Vec::new());
        for (number, step) in (0..).zip(steps) {
            // By a hash, since every nth step could keep time with something in the game.
            if hash::mix(number) % total < MOST_STEPS as u64 {
                situations.push(step.situation().codes);
                codes.push(step.action_code);
            }
        }
        Self { situations, actions: ranks(&codes, ACTIONS) }
    }

    pub(super) fn len(&self) -> usize {
        self.actions.len()
    }
}

/// Each code's rank by how common it is. The last of the `most` ranks is shared by all the rarest.
pub(super) fn ranks(codes: &[Code], most: usize) -> Vec<u8> {
    let mut counts = vec![0_u32; codes.iter().max().map_or(0, |&code| usize::from(code) + 1)];
    for &code in codes {
        counts[usize::from(code)] += 1;
    }
    let mut order: Vec<usize> = (0..counts.len()).collect();
    order.sort_by_key(|&code| Reverse(counts[code]));
    let mut ranks = vec![0; counts.len()];
    for (rank, code) in order.into_iter().enumerate() {
        ranks[code] = rank.min(most - 1) as u8;
    }
    codes.iter().map(|&code| ranks[usize::from(code)]).collect()
}
