//! The index that decisions search. It is derived from the steps, and never stored.

mod fill;
mod growth;
mod key;
mod kinds;
mod neighbours;
mod nodes;
mod places;
mod plan;
mod pool;
mod table;

use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

pub(crate) use growth::NewStep;
use key::Layout;
use kinds::Kinds;
pub(crate) use kinds::{KindId, LAST_SUSPECT, suspect};
use neighbours::Neighbours;
use nodes::Nodes;
pub(crate) use nodes::{NodeId, NodeKey};
pub(crate) use places::Placed;
use places::Places;
use plan::Ladder;
pub(crate) use plan::{FIRST_TABLES, Plan, Rung};
pub(crate) use pool::Span;
use table::Table;
pub(crate) use table::{Member, Position, Run, hash_after};

use crate::base::symbol::Symbol;
use crate::model::knowledge::{Code, Knowledge, Origin, Step, StepId, Weight};
use crate::model::profile::{Filter, Rule, Verdict};

/// Knowledge made ready for deciding. Any number of agents and threads share one, and cloning is cheap.
#[derive(Clone)]
pub struct Index(pub(crate) Arc<Tables>);

#[derive(Clone)]
pub(crate) struct Tables {
    pub(crate) knowledge: Knowledge,
    pub(crate) filters: Vec<Filter>,
    /// The numbers of the weak filters.
    pub(crate) weak: Vec<usize>,
    /// For a node of each age among those used last: the weak filters that select it, and the first that rejects it.
    pub(crate) by_age: Vec<(u32, Option<usize>)>,
    /// How many used nodes the filters look back on.
    pub(crate) repeats: usize,
    pub(crate) layout: Layout,
    pub(crate) neighbours: Neighbours,
    pub(crate) nodes: Nodes,
    pub(crate) kinds: Kinds,
    pub(crate) rungs: Vec<Rung>,
    pub(crate) tables: Vec<Table>,
    pub(crate) node_table: Option<usize>,
    /// The tables that the ladder asks first.
    pub(crate) first_tables: Vec<usize>,
    pub(crate) places: Places,
    /// Each action's place when sorted by name.
    pub(crate) ranks: Vec<Code>,
    /// No step is heavier.
    pub(crate) heaviest: Weight,
    /// Whether none is lighter either.
    pub(crate) uniform: bool,
    /// Differs between any two states of any indexes, so an agent knows when its node ids are stale.
    pub(crate) stamp: u64,
    /// The same while positions mean the same steps.
    pub(crate) lineage: u64,
    /// A hash of the stored steps' kinds. Filters that are only moved or renamed leave it, and the tables, as they are.
    grouping: u64,
}

fn new_stamp() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Index {
    /// Builds the tables that the profile's confidence levels use, and no others.
    pub fn new(knowledge: &Knowledge) -> Self {
        Self(Arc::new(Tables::build(knowledge.clone(), None, None)))
    }

    /// What [`new`](Self::new) gives, but sooner where `knowledge` is this index's own under other levels.
    pub fn rebuilt(&self, knowledge: &Knowledge) -> Self {
        Self(Arc::new(Tables::build(knowledge.clone(), None, Some(&self.0))))
    }

    /// What it was built from. Steps learned live are in [`Live::knowledge`](crate::Live::knowledge).
    pub fn knowledge(&self) -> &Knowledge {
        &self.0.knowledge
    }

    /// The profile's filters, then the bans.
    pub fn filters(&self) -> &[Filter] {
        &self.0.filters
    }

    /// Whether a dynamic search lets the `stored` value of an attribute stand for the `current` one.
    ///
    /// # Panics
    /// If there is no such attribute.
    pub fn is_near(&self, attribute: usize, current: &str, stored: &str) -> bool {
        let Knowledge { profile, vocabulary, .. } = self.knowledge();
        let code = |name| {
            let symbol = profile.attributes()[attribute].symbol_of(name).ok()?;
            Some(vocabulary.attributes[attribute].code(symbol))
        };
        let near = |(current, stored)| self.0.neighbours.of(attribute, current).contains(&stored);
        current == stored || code(current).zip(code(stored)).is_some_and(near)
    }
}

impl fmt::Debug for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Index").field(self.knowledge()).finish()
    }
}

impl Tables {
    /// With `live` origins, even none, the index is roomy: steps can be added to those origins and taken away.
    /// Tables that `earlier` has filled alike are copied.
    pub(crate) fn build(mut knowledge: Knowledge, live: Option<Vec<Origin>>, earlier: Option<&Self>) -> Self {
        let profile = knowledge.profile.clone();
        let neighbours = Neighbours::new(&profile, Arc::make_mut(&mut knowledge.vocabulary));
        let roomy = live.is_some();
        let layout = Layout::new(&knowledge.vocabulary, roomy);
        let filters = knowledge.filters();
        let weak: Vec<usize> =
            (0..filters.len()).filter(|&number| filters[number].verdict == Verdict::Weak).collect();
        let depth = |filter: &Filter| if let Rule::Repeats(depth) = filter.rule { depth } else { 0 };
        let repeats = filters.iter().map(depth).max().unwrap_or(0);
        let by_age = |age: usize| {
            let bits =
                weak.iter().enumerate().map(|(bit, &number)| u32::from(age < depth(&filters[number])) << bit);
            (
                bits.sum(),
                filters.iter().position(|filter| filter.verdict == Verdict::Reject && age < depth(filter)),
            )
        };
        let Ladder { rungs, tables, node_table, first_tables } =
            Ladder::new(&profile, &layout, &neighbours, repeats > 0);
        let mut index = Self {
            by_age: (0..repeats).map(by_age).collect(),
            weak,
            filters,
            repeats,
            nodes: Nodes::new(&profile, &layout),
            layout,
            neighbours,
            kinds: Kinds::default(),
            rungs,
            tables,
            node_table,
            first_tables,
            places: Places::new(&knowledge, live.unwrap_or_default()),
            ranks: knowledge.vocabulary.actions.ranks(),
            heaviest: Weight::ONE,
            uniform: true,
            stamp: new_stamp(),
            lineage: 0,
            grouping: 0,
            knowledge,
        };
        index.fill(roomy, earlier);
        index
    }

    /// Makes `key`, which packs the situation `was`, pack `now`. Most values stay, and need no look-up.
    #[inline]
    pub(crate) fn repack(&self, was: &mut [Symbol], now: &[Symbol], key: &mut [u64]) {
        for (chunk, (was, now)) in was.chunks_mut(64).zip(now.chunks(64)).enumerate() {
            let mut changed =
                was.iter().zip(now).rev().fold(0_u64, |bits, (was, now)| bits << 1 | u64::from(was != now));
            was.copy_from_slice(now);
            while changed != 0 {
                let place = changed.trailing_zeros() as usize;
                let attribute = chunk * 64 + place;
                self.layout.fields[attribute]
                    .write(key, self.knowledge.vocabulary.attributes[attribute].code(now[place]));
                changed &= changed - 1;
            }
        }
    }

    pub(crate) fn step(&self, position: Position) -> Step<'_> {
        self.places.step(&self.knowledge, position)
    }

    /// A node's steps, in order.
    pub(crate) fn steps_of(&self, key: NodeKey) -> Vec<StepId> {
        let node = self.nodes.find(key);
        let stored = (0..).zip(&self.places.stored).filter(|(_, placed)| placed.node == node);
        let stored = stored.map(|(id, _)| self.places.position(StepId(id)));
        let live = self.places.live.iter().flat_map(|track| (track.first..).zip(&track.steps));
        let live = live.filter(|(_, step)| step.node == node).map(|(position, _)| position);
        let mut steps: Vec<StepId> = stored.chain(live).map(|position| self.step(position).id()).collect();
        steps.sort_unstable();
        steps
    }
}
