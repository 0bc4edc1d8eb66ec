//! The kinds of step that every filter treats alike.

use foldhash::HashMap;

use crate::base::symbol::Symbol;
use crate::model::knowledge::{Code, Step};
use crate::model::profile::{Filter, Rule, Verdict};

/// A place among the [`Kinds`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct KindId(pub(super) u32);

/// An action, with the filters whose terms on the step hold. Their terms on `now.` are left for the decision.
#[derive(Clone, Debug)]
pub(crate) struct Kind {
    pub(crate) action: Code,
    pub(crate) symbol: Symbol,
    /// The numbers of those that reject.
    pub(crate) rejects: Box<[u32]>,
    /// The same as [bits](suspect).
    pub(crate) suspects: u32,
    /// A bit for each weak filter, in their order.
    pub(crate) weak: u32,
}

/// The filters from this number on share one bit.
pub(crate) const LAST_SUSPECT: usize = u32::BITS as usize - 1;

/// A reject filter's bit among those that may reject a step.
#[inline]
pub(crate) fn suspect(filter: usize) -> u32 {
    1 << filter.min(LAST_SUSPECT)
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Kinds {
    kinds: Vec<Kind>,
    /// By the action's code followed by the filters.
    ids: HashMap<Box<[u32]>, KindId>,
    scratch: Vec<u32>,
}

impl Kinds {
    #[inline]
    pub(crate) fn get(&self, kind: KindId) -> &Kind {
        &self.kinds[kind.0 as usize]
    }

    #[inline]
    pub(crate) fn of(&mut self, step: Step, filters: &[Filter]) -> KindId {
        let selects =
            |filter: &Filter| matches!(&filter.rule, Rule::When(selector) if selector.selects(step));
        self.scratch.clear();
        self.scratch.push(step.action_code().into());
        self.scratch
            .extend((0..).zip(filters).filter(|(_, filter)| selects(filter)).map(|(number, _)| number));
        if let Some(&kind) = self.ids.get(&self.scratch[..]) {
            return kind;
        }
        let kind = KindId(self.kinds.len() as u32);
        let rejects =
            self.scratch[1..].iter().filter(|&&number| filters[number as usize].verdict == Verdict::Reject);
        let weak = filters.iter().filter(|filter| filter.verdict == Verdict::Weak).enumerate();
        self.kinds.push(Kind {
            action: step.action_code(),
            symbol: step.action_symbol(),
            suspects: rejects.clone().fold(0, |bits, &filter| bits | suspect(filter as usize)),
            rejects: rejects.copied().collect(),
            weak: weak.map(|(bit, filter)| u32::from(selects(filter)) << bit).sum(),
        });
        self.ids.insert(self.scratch[..].into(), kind);
        kind
    }
}
