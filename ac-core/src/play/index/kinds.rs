//! The kinds of step that every filter treats alike.

use foldhash::HashMap;

use super::blend::{Blend, Turns};
use crate::base::symbol::Symbol;
use crate::model::knowledge::{Code, Step};
use crate::model::profile::{Filter, Rule, Verdict};

/// A place among the [`Kinds`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct KindId(pub(super) u32);

/// Some kinds, as the bits of a word. Kinds whose ids are 64 apart share a bit, so a set may hold more than was put in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct KindSet(u64);

impl KindSet {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(u64::MAX);

    #[inline]
    pub(crate) fn of(kind: KindId) -> Self {
        Self(1 << (kind.0 % u64::BITS))
    }

    #[inline]
    pub(crate) fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    /// Whether the two may have a kind in common.
    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// An action, with the filters whose terms on the step hold. Their terms on `now.` are left for the decision.
#[derive(Clone, Debug)]
pub(crate) struct Kind {
    pub(crate) action: Code,
    pub(crate) symbol: Symbol,
    /// The numbers of the reject filters among them.
    pub(crate) rejects: Box<[u32]>,
    /// The same filters as [bits](reject_bit), so that a search can unite those of many kinds at once.
    pub(crate) reject_bits: u32,
    /// A bit for each weak filter, in their order.
    pub(crate) weak: u32,
    pub(crate) turns: Turns,
}

impl Kind {
    fn of(step: Step, filters: &[Filter], turns: Turns) -> Self {
        let (mut rejects, mut reject_bits, mut weak, mut weak_seen) = (Vec::new(), 0, 0, 0);
        for (number, filter) in filters.iter().enumerate() {
            if filter.verdict == Verdict::Weak {
                weak |= u32::from(selects(filter, step)) << weak_seen;
                weak_seen += 1;
            } else if selects(filter, step) {
                rejects.push(number as u32);
                reject_bits |= reject_bit(number);
            }
        }
        Self {
            action: step.action_code(),
            symbol: step.action_symbol(),
            rejects: rejects.into(),
            reject_bits,
            weak,
            turns,
        }
    }
}

#[inline]
fn selects(filter: &Filter, step: Step) -> bool {
    matches!(&filter.rule, Rule::When(selector) if selector.selects(step))
}

/// The filters from this number on share one bit.
pub(crate) const LAST_REJECT_BIT: usize = u32::BITS as usize - 1;

/// A reject filter's bit in a set of them.
#[inline]
pub(crate) fn reject_bit(filter: usize) -> u32 {
    1 << filter.min(LAST_REJECT_BIT)
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Kinds {
    kinds: Vec<Kind>,
    /// By the action's code, the turns, and then the filters.
    ids: HashMap<Box<[u32]>, KindId>,
    scratch: Vec<u32>,
}

impl Kinds {
    #[inline]
    pub(crate) fn get(&self, kind: KindId) -> &Kind {
        &self.kinds[kind.0 as usize]
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (KindId, &Kind)> {
        (0..).map(KindId).zip(&self.kinds)
    }

    #[inline]
    pub(crate) fn of(&mut self, step: Step, filters: &[Filter], blend: &Blend) -> KindId {
        let turns = blend.turns_of(step);
        self.scratch.clear();
        self.scratch.push(step.action_code().into());
        self.scratch.push(turns.number());
        for (number, filter) in (0..).zip(filters) {
            if selects(filter, step) {
                self.scratch.push(number);
            }
        }
        if let Some(&kind) = self.ids.get(&self.scratch[..]) {
            return kind;
        }
        let kind = KindId(self.kinds.len() as u32);
        self.kinds.push(Kind::of(step, filters, turns));
        self.ids.insert(self.scratch[..].into(), kind);
        kind
    }
}
