//! The kinds of step that every filter treats alike.

use foldhash::HashMap;

use super::borrowed::{BorrowedEdits, EditSet};
use super::cast::{Cast, Turns};
use crate::base::symbol::Symbol;
use crate::model::knowledge::{Code, Knowledge, Step};
use crate::model::profile::{Filter, Rule, Verdict};
use crate::model::selector::Alternatives;

/// A place among the [`Kinds`], with three flags in its highest bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct KindId(pub(super) u32);

impl KindId {
    const LIVE: u32 = 1 << 31;
    const AUTHORED: u32 = 1 << 30;
    const CORRECTION: u32 = 1 << 29;

    /// Whether its steps are corrections, which are in a table of their own.
    #[inline]
    pub(super) fn is_correction(self) -> bool {
        self.0 & Self::CORRECTION != 0
    }

    /// Whether its steps are authored ones, which a nearest level prices by what was [given](Kind::given).
    #[inline]
    pub(crate) fn is_authored(self) -> bool {
        self.0 & Self::AUTHORED != 0
    }

    /// The same kind for a step learned live. It goes in a run of its own, so that adding it moves no stored step.
    pub(super) fn live(self) -> Self {
        Self(self.0 | Self::LIVE)
    }

    #[inline]
    fn place(self) -> usize {
        (self.0 & !(Self::LIVE | Self::AUTHORED | Self::CORRECTION)) as usize
    }
}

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
    /// The numbers of the reject filters among them, each with the alternatives that its steps meet.
    pub(crate) rejects: Box<[(u32, Alternatives)]>,
    /// The same filters as [bits](reject_bit), so that a search can unite those of many kinds at once.
    pub(crate) reject_bits: u32,
    /// A bit for each weak filter, in their order.
    pub(crate) weak: u32,
    /// The bits of those of which its steps meet only some alternatives, with these.
    pub(crate) partly_weak: Box<[(u32, Alternatives)]>,
    /// For each of the cast's leanings, the alternatives that its steps meet.
    pub(crate) leanings: Box<[Alternatives]>,
    pub(crate) turns: Turns,
    /// The edits that reach its steps when they are borrowed.
    pub(crate) edits: EditSet,
    /// For an authored kind, the attributes that were given, and their codes. Its steps are all of one node.
    pub(crate) given: Box<[(usize, Code)]>,
}

/// All that tells kinds of step apart.
#[derive(Clone, Copy)]
pub(super) struct Criteria<'a> {
    pub(super) knowledge: &'a Knowledge,
    /// Those that apply at every level.
    pub(super) filters: &'a [Filter],
    pub(super) cast: &'a Cast,
    /// `None` if the ladder has no nearest level.
    pub(super) borrowed: Option<&'a BorrowedEdits>,
}

impl Criteria<'_> {
    #[inline]
    fn sets_apart_as_authored(self, step: Step) -> bool {
        self.borrowed.is_some() && step.origin.authored
    }

    /// A trainer's corrections are for their own play, unless they have none.
    #[inline]
    fn turns_of(self, step: Step) -> Turns {
        match step.is_correction() && self.knowledge.only_corrects(&step.origin.trainer) {
            true => Turns::All,
            false => self.cast.turns_of(step),
        }
    }
}

impl Kind {
    fn of(step: Step, criteria: Criteria) -> Self {
        let Criteria { knowledge, filters, cast, borrowed } = criteria;
        let mut edits = EditSet::default();
        if let Some(borrowed) = borrowed {
            edits.clear_for(borrowed.len());
            borrowed.reaching(step).for_each(|edit| edits.insert(edit));
        }
        let given = step.situation().codes.iter().copied().enumerate().filter(|&(attribute, _)| {
            criteria.sets_apart_as_authored(step) && knowledge.is_given(step, attribute)
        });
        let (mut rejects, mut reject_bits, mut weak, mut weak_seen) = (Vec::new(), 0, 0, 0);
        let mut partly_weak = Vec::new();
        for (number, filter) in filters.iter().enumerate() {
            let met = met_by(filter, step);
            if filter.verdict == Verdict::Weak {
                weak |= u32::from(met.any()) << weak_seen;
                partly_weak.extend((met.any() && met != Alternatives::ALL).then_some((weak_seen, met)));
                weak_seen += 1;
            } else if met.any() {
                rejects.push((number as u32, met));
                reject_bits |= reject_bit(number);
            }
        }
        Self {
            action: step.action_code,
            symbol: step.action_symbol(),
            rejects: rejects.into(),
            reject_bits,
            weak,
            partly_weak: partly_weak.into(),
            leanings: cast.leanings.iter().map(|selector| selector.met_by(step)).collect(),
            turns: criteria.turns_of(step),
            edits,
            given: given.collect(),
        }
    }
}

#[inline]
fn met_by(filter: &Filter, step: Step) -> Alternatives {
    if let Rule::When(selector) = &filter.rule { selector.met_by(step) } else { Alternatives(0) }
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
    recorded: Vec<KindId>,
    /// By the action's code, the turns, the leanings, the filters, the edits, and then an authored step's situation.
    ids: HashMap<Box<[u32]>, KindId>,
    scratch: Vec<u32>,
}

impl Kinds {
    #[inline]
    pub(crate) fn get(&self, kind: KindId) -> &Kind {
        &self.kinds[kind.place()]
    }

    /// All but the [authored](KindId::is_authored) ones and corrections.
    pub(crate) fn recorded(&self) -> impl Iterator<Item = (KindId, &Kind)> {
        self.recorded.iter().map(|&kind| (kind, self.get(kind)))
    }

    #[inline]
    pub(super) fn of(&mut self, step: Step, criteria: Criteria) -> KindId {
        let Criteria { knowledge, filters, cast, borrowed } = criteria;
        self.scratch.clear();
        self.scratch.push(u32::from(step.action_code) | u32::from(step.is_correction()) << Code::BITS);
        self.scratch.push(criteria.turns_of(step).number());
        let words = |met: Alternatives| [met.0 as u32, (met.0 >> 32) as u32];
        self.scratch.extend(cast.leanings.iter().flat_map(|selector| words(selector.met_by(step))));
        for (number, filter) in (0..).zip(filters) {
            let met = met_by(filter, step);
            if met.any() {
                self.scratch.push(number);
                self.scratch.extend(words(met));
            }
        }
        if let Some(borrowed) = borrowed {
            self.scratch.extend(borrowed.reaching(step).map(|edit| (filters.len() + edit) as u32));
        }
        let is_authored = criteria.sets_apart_as_authored(step);
        if is_authored {
            self.scratch.push(u32::MAX);
            for (attribute, &code) in step.situation().codes.iter().enumerate() {
                self.scratch.extend([code.into(), u32::from(knowledge.is_given(step, attribute))]);
            }
        }
        if let Some(&kind) = self.ids.get(&self.scratch[..]) {
            return kind;
        }
        let flags =
            u32::from(is_authored) * KindId::AUTHORED + u32::from(step.is_correction()) * KindId::CORRECTION;
        let kind = KindId(self.kinds.len() as u32 | flags);
        self.kinds.push(Kind::of(step, criteria));
        self.recorded.extend((flags == 0).then_some(kind));
        self.ids.insert(self.scratch[..].into(), kind);
        kind
    }
}
