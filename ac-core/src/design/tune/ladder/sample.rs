//! Steps as bare numbers, laid out for scoring thousands of levels.

use std::collections::BTreeMap;

use crate::base::symbol::Symbol;
use crate::design::steps::{StepRow, StepTable};
use crate::model::profile::{Filter, Near, Rule, Verdict};
use crate::model::selector::Alternatives;

/// Folds are joined into at most this many groups, so that a set of groups fits in a word.
pub(super) const MOST_GROUPS: usize = 64;

/// The steps that a search learns from and asks about. A step is only ever answered from the other groups.
pub(super) struct Sample {
    /// Each step's group, rising.
    pub(super) groups: Vec<u8>,
    /// Each step's place in `kinds`.
    pub(super) kind_of: Vec<u32>,
    /// For each step, the filters whose `now.` terms its situation meets, one to a bit.
    pub(super) now: Vec<u64>,
    pub(super) kinds: Vec<StepKind>,
    /// The bits of the filters that reject. The others are weak.
    pub(super) rejecting: u64,
    /// One more than the highest action code.
    pub(super) actions: usize,
    pub(super) features: Vec<Feature>,
}

/// Steps that a decision cannot tell apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct StepKind {
    /// Actions are numbered in the order of their names, which settles ties.
    pub(super) action: u16,
    /// The filters that select it, but for their `now.` terms.
    pub(super) selected: u64,
}

/// One attribute's value at every step.
pub(super) struct Feature {
    /// 0 is missing; bins follow in order.
    pub(super) codes: Vec<u16>,
    /// The steps, by code and then by number.
    pub(super) sorted: Vec<u32>,
    /// How many bins to either side match at a dynamic level. `None` if its neighbours are not bins.
    pub(super) reach: Option<u16>,
}

/// What the search needs to know of a feature besides its values.
#[derive(Clone, Copy)]
pub(super) struct Lineage {
    /// Features of one family are one quantity with different cuts.
    pub(super) family: usize,
    /// The profile does not have it yet.
    pub(super) is_new: bool,
}

impl Feature {
    pub(super) fn new(codes: Vec<u16>, near: &Near) -> Self {
        let mut sorted: Vec<u32> = (0..codes.len() as u32).collect();
        sorted.sort_by_key(|&step| codes[step as usize]);
        let reach = match near {
            Near::None => Some(0),
            Near::Bins(bins) => Some(*bins as u16),
            _ => None,
        };
        Self { codes, sorted, reach }
    }
}

impl Sample {
    /// A sample with no features yet. Of the filters it follows the first 64 alternatives of those that have
    /// a selector.
    pub(super) fn new(steps: &StepTable, filters: &[Filter], attributes: usize) -> Self {
        let selectors = filters.iter().filter_map(|filter| match &filter.rule {
            Rule::When(selector) => Some((selector, filter.verdict)),
            _ => None,
        });
        let split = selectors.flat_map(|(selector, verdict)| {
            // A weak filter's alternatives rank as one, so it is taken whole, which may select a little more.
            let parts =
                if verdict == Verdict::Reject { selector.separable_parts() } else { vec![Alternatives::ALL] };
            parts.into_iter().map(move |part| (selector, verdict, part))
        });
        let selectors: Vec<_> = split.take(u64::BITS as usize).collect();
        let bits = |holds: &dyn Fn(usize) -> bool| {
            (0..selectors.len()).map(|bit| u64::from(holds(bit)) << bit).sum()
        };
        let mut names: Vec<&str> = steps.rows.iter().map(|row| row.step.action()).collect();
        names.sort_unstable();
        names.dedup();
        let (mut places, mut kinds, mut kind_of, mut now) =
            (BTreeMap::new(), Vec::new(), Vec::new(), Vec::new());
        for &StepRow { step, .. } in &steps.rows {
            let action = names.partition_point(|name| *name < step.action()) as u16;
            let kind = StepKind {
                action,
                selected: bits(&|bit| selectors[bit].0.met_by(step).meet(selectors[bit].2)),
            };
            kind_of.push(*places.entry(kind).or_insert_with(|| {
                kinds.push(kind);
                kinds.len() as u32 - 1
            }));
            let situation: Vec<Symbol> =
                (0..attributes).map(|attribute| step.situation().symbol(attribute)).collect();
            now.push(bits(&|bit| selectors[bit].0.met_now(&situation).meet(selectors[bit].2)));
        }
        let rejecting = bits(&|bit| selectors[bit].1 == Verdict::Reject);
        let folds_a_group = steps.rows.last().map_or(0, |last| last.fold) / MOST_GROUPS as u32 + 1;
        let groups = steps.rows.iter().map(|row| (row.fold / folds_a_group) as u8).collect();
        Self { groups, kind_of, now, kinds, rejecting, actions: names.len(), features: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.groups.len()
    }

    pub(super) fn action(&self, step: usize) -> u16 {
        self.kinds[self.kind_of[step] as usize].action
    }
}
