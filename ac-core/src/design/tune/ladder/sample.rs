//! Steps as bare numbers, laid out for scoring thousands of levels.

use std::collections::BTreeMap;

use crate::base::symbol::Symbol;
use crate::model::knowledge::{Knowledge, Step};
use crate::model::profile::{Filter, Near, Rule, Verdict};

/// Groups are held in the bits of a word.
pub(super) const MOST_GROUPS: usize = 64;

/// The steps that a search learns from and asks about. A step is only ever answered from the other groups.
pub(super) struct Sample {
    /// Each step's group, rising.
    pub(super) groups: Vec<u8>,
    /// Each step's place in `kinds`.
    pub(super) kind_of: Vec<u32>,
    /// For each step, the filters whose `now.` terms its situation meets, one to a bit.
    pub(super) now: Vec<u64>,
    pub(super) kinds: Vec<Kind>,
    /// The bits of the filters that reject. The others are weak.
    pub(super) rejecting: u64,
    /// One more than the highest action code.
    pub(super) actions: usize,
    pub(super) features: Vec<Feature>,
}

/// Steps that a decision cannot tell apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Kind {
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
pub(super) struct Role {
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
    /// A sample with no features yet. Of the filters it follows the first 64 that have a selector.
    pub(super) fn new(steps: &[(u8, Step)], filters: &[Filter], attributes: usize) -> Self {
        let selectors = filters.iter().filter_map(|filter| match &filter.rule {
            Rule::When(selector) => Some((selector, filter.verdict)),
            _ => None,
        });
        let selectors: Vec<_> = selectors.take(u64::BITS as usize).collect();
        let bits = |holds: &dyn Fn(usize) -> bool| {
            (0..selectors.len()).map(|bit| u64::from(holds(bit)) << bit).sum()
        };
        let mut names: Vec<&str> = steps.iter().map(|(_, step)| step.action()).collect();
        names.sort_unstable();
        names.dedup();
        let (mut places, mut kinds, mut kind_of, mut now) =
            (BTreeMap::new(), Vec::new(), Vec::new(), Vec::new());
        for &(_, step) in steps {
            let action = names.partition_point(|name| *name < step.action()) as u16;
            let kind = Kind { action, selected: bits(&|bit| selectors[bit].0.selects(step)) };
            kind_of.push(*places.entry(kind).or_insert_with(|| {
                kinds.push(kind);
                kinds.len() as u32 - 1
            }));
            let situation: Vec<Symbol> =
                (0..attributes).map(|attribute| step.situation().symbol(attribute)).collect();
            now.push(bits(&|bit| selectors[bit].0.holds_now(&situation)));
        }
        let rejecting = bits(&|bit| selectors[bit].1 == Verdict::Reject);
        let groups = steps.iter().map(|&(group, _)| group).collect();
        Self { groups, kind_of, now, kinds, rejecting, actions: names.len(), features: Vec::new() }
    }

    /// The steps of `knowledge` in groups, with one feature for each attribute.
    #[cfg(test)]
    pub(super) fn of(knowledge: &Knowledge, most_steps: usize) -> Self {
        let (steps, profile) = (grouped(knowledge, most_steps), knowledge.profile());
        let mut sample = Self::new(&steps, profile.filters(), profile.attributes().len());
        for (place, attribute) in profile.attributes().iter().enumerate() {
            sample.features.push(Feature::new(codes(&steps, place), &attribute.near));
        }
        sample
    }

    pub(super) fn len(&self) -> usize {
        self.groups.len()
    }

    pub(super) fn action(&self, step: usize) -> u16 {
        self.kinds[self.kind_of[step] as usize].action
    }
}

pub(super) fn codes(steps: &[(u8, Step)], attribute: usize) -> Vec<u16> {
    steps.iter().map(|(_, step)| step.situation().codes()[attribute]).collect()
}

/// The steps by group, a recording's steps all in one. If there are over `most`, they are thinned evenly.
pub(super) fn grouped(knowledge: &Knowledge, most: usize) -> Vec<(u8, Step<'_>)> {
    let mut numbers = BTreeMap::new();
    let mut group = |step: Step| {
        let next = (numbers.len() % MOST_GROUPS) as u8;
        *numbers.entry(step.origin().hash).or_insert(next)
    };
    let is_kept =
        |(place, _): &(usize, Step)| (*place as u64 * most as u64) % (knowledge.len() as u64) < most as u64;
    let mut steps: Vec<_> =
        knowledge.steps().enumerate().filter(is_kept).map(|(_, step)| (group(step), step)).collect();
    steps.sort_by_key(|&(group, _)| group);
    steps
}
