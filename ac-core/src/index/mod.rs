//! The index that decisions search. It is derived from the steps, and never stored.

mod growth;
mod key;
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
use neighbours::Neighbours;
pub(crate) use nodes::{KindId, NodeId, NodeKey};
use nodes::{Kinds, Nodes};
use places::{Placed, Places};
use plan::Ladder;
pub(crate) use plan::{Plan, Rung};
pub(crate) use pool::Span;
use table::Table;
pub(crate) use table::{Member, Position, Run};

use crate::{
    Code, Filter, Knowledge, Origin, Rule, Step, StepId, Verdict, hash, knowledge::Weight, parallel,
    symbol::Symbol,
};

/// Knowledge made ready for deciding. Any number of agents and threads share one, and cloning is cheap.
#[derive(Clone)]
pub struct Index(pub(crate) Arc<Tables>);

#[derive(Clone)]
pub(crate) struct Tables {
    pub(crate) knowledge: Knowledge,
    pub(crate) filters: Vec<Filter>,
    /// The numbers of the weak filters, and of the reject filters that are on repeats.
    pub(crate) weak: Vec<u32>,
    pub(crate) rejected_repeats: Vec<u32>,
    /// How many used nodes the filters look back on.
    pub(crate) repeats: usize,
    pub(crate) layout: Layout,
    pub(crate) neighbours: Neighbours,
    pub(crate) nodes: Nodes,
    pub(crate) kinds: Kinds,
    pub(crate) rungs: Vec<Rung>,
    pub(crate) tables: Vec<Table>,
    pub(crate) node_table: Option<usize>,
    pub(crate) places: Places,
    /// Each action's place when sorted by name.
    pub(crate) ranks: Vec<Code>,
    /// No step is heavier.
    pub(crate) heaviest: Weight,
    /// Differs between any two states of any indexes, so an agent knows when its node ids are stale.
    pub(crate) stamp: u64,
    /// The same while positions mean the same steps.
    pub(crate) lineage: u64,
}

fn new_stamp() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Index {
    /// Builds the tables that the profile's confidence levels use, and no others.
    pub fn new(knowledge: &Knowledge) -> Self {
        Self(Arc::new(Tables::build(knowledge.clone(), None)))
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
    pub(crate) fn build(mut knowledge: Knowledge, live: Option<Vec<Origin>>) -> Self {
        let profile = knowledge.profile.clone();
        let neighbours = Neighbours::new(&profile, Arc::make_mut(&mut knowledge.vocabulary));
        let roomy = live.is_some();
        let layout = Layout::new(&knowledge.vocabulary, roomy);
        let filters = knowledge.filters();
        let numbers = |wanted: fn(&Filter) -> bool| {
            (0..).zip(&filters).filter(|(_, f)| wanted(f)).map(|(n, _)| n).collect()
        };
        let depth = |filter: &Filter| if let Rule::Repeats(depth) = filter.rule { depth } else { 0 };
        let repeats = filters.iter().map(depth).max().unwrap_or(0);
        let Ladder { rungs, tables, node_table } = Ladder::new(&profile, &layout, &neighbours, repeats > 0);
        let mut index = Self {
            weak: numbers(|filter| filter.verdict == Verdict::Weak),
            rejected_repeats: numbers(|filter| {
                filter.verdict == Verdict::Reject && matches!(filter.rule, Rule::Repeats(_))
            }),
            filters,
            repeats,
            nodes: Nodes::new(&profile, &layout),
            layout,
            neighbours,
            kinds: Kinds::default(),
            rungs,
            tables,
            node_table,
            places: Places::new(&knowledge, live.unwrap_or_default()),
            ranks: knowledge.vocabulary.actions.ranks(),
            heaviest: Weight::LEAST,
            stamp: new_stamp(),
            lineage: 0,
            knowledge,
        };
        index.fill(roomy);
        index
    }

    fn fill(&mut self, roomy: bool) {
        let (knowledge, words) = (&self.knowledge, self.layout.words);
        // Each step's node key, then its packed situation. The tables read these in order, not from the nodes.
        let keys = parallel::map((0..knowledge.tracks.len()).collect(), |track| {
            let mut keys = vec![0; knowledge.tracks[track].records.len() * (words + 1)];
            for (step, key) in knowledge.steps_of(track).zip(keys.chunks_exact_mut(words + 1)) {
                key[0] = self.nodes.key_of(step).0;
                self.layout.pack(step.situation().codes().iter().copied(), &mut key[1..]);
            }
            keys
        });
        let steps = || knowledge.steps().zip(keys.iter().flat_map(|keys| keys.chunks_exact(words + 1)));
        let (mut kinds, mut weights) =
            (Vec::with_capacity(knowledge.len()), Vec::with_capacity(knowledge.len()));
        self.nodes.reserve(knowledge.len());
        for (step, key) in steps() {
            let node = self.nodes.add(NodeKey(key[0]), &key[1..]);
            self.places.stored.push(Placed { node, duration: step.duration() });
            self.neighbours.count(step, 1);
            self.lineage = hash::chain(self.lineage, key[0]);
            kinds.push(self.kinds.of(step, &self.filters));
            weights.push(step.record.weight);
        }
        self.neighbours.refresh(&knowledge.vocabulary, None);
        self.heaviest = weights.iter().copied().max().unwrap_or(Weight::LEAST);
        let uniform = weights.iter().all(|&weight| weight == self.heaviest);
        let (places, heaviest) = (&self.places, self.heaviest);
        let weight = |position| match places.find(position) {
            Some(places::Place::Stored(step)) if !uniform => weights[step.index()],
            _ => heaviest,
        };
        parallel::map(self.tables.iter_mut().collect(), |table| {
            let (mut entries, mut before) = (Vec::with_capacity(knowledge.len()), 0);
            steps().for_each(|(step, key)| {
                let (id, after) = (step.id(), if table.chained { before } else { 0 });
                if step.follows() || !table.chained {
                    let node = places.stored[id.index()].node;
                    entries.push(table.entry(&key[1..], after, node, kinds[id.index()], places.position(id)));
                }
                before = key[0];
            });
            table.fill(entries, weight, roomy);
        });
    }

    #[inline]
    pub(crate) fn pack(&self, situation: &[Symbol], key: &mut [u64]) {
        let names = self.knowledge.vocabulary.attributes.iter();
        self.layout.pack(names.zip(situation).map(|(names, &value)| names.code(value)), key);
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
