//! The index that decisions search. It is derived from the steps, and never stored.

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
use table::{Group, Table};
pub(crate) use table::{Member, Position, Run};

use crate::{
    Code, Filter, Knowledge, Origin, Rule, Step, StepId, Verdict, hash,
    knowledge::{Record, Track, Weight},
    parallel,
    symbol::Symbol,
};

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

    /// Whether both give the very same steps the same positions and packed situations.
    fn packs_like(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.knowledge.tracks, &other.knowledge.tracks);
        let is_shared = |(a, b): (&Track, &Track)| {
            Arc::ptr_eq(&a.records, &b.records) && Arc::ptr_eq(&a.situations, &b.situations)
        };
        (&self.layout, ours.len()) == (&other.layout, theirs.len())
            && other.places.live.is_empty()
            && ours.iter().zip(theirs).all(is_shared)
    }

    fn fill(&mut self, roomy: bool, earlier: Option<&Self>) {
        let earlier = earlier.filter(|earlier| self.packs_like(earlier));
        match earlier {
            Some(earlier) => {
                (self.nodes, self.lineage) = (earlier.nodes.clone(), earlier.lineage);
                self.places.stored.clone_from(&earlier.places.stored);
            }
            None => self.place_steps(),
        }
        let (groups, group_of) = self.group_steps();
        let filled = earlier
            .filter(|earlier| earlier.grouping == self.grouping)
            .map_or(&[][..], |earlier| &earlier.tables);
        let weights = || {
            self.knowledge.tracks.iter().flat_map(|track| track.records.iter()).map(|record| record.weight)
        };
        self.heaviest = weights().max().unwrap_or(Weight::ONE);
        self.uniform = weights().all(|weight| weight == self.heaviest);
        let (knowledge, places, nodes, uniform) = (&self.knowledge, &self.places, &self.nodes, self.uniform);
        parallel::map(self.tables.iter_mut().collect(), |table| {
            let group = |(number, &(node, kind, steps)): (u32, &(NodeId, KindId, u32)), after| Group {
                entry: table.entry(nodes.situation(node), after, node, kind),
                number,
                steps,
            };
            let member = |(number, step): (u32, Step)| {
                (number, Member::of(step, places.position(step.id())), step.record.weight)
            };
            if let Some(same) = filled.iter().find(|filled| filled.is_arranged_like(table)) {
                table.clone_from(same);
            } else if table.chained {
                // What a step follows is its own, so each is a group.
                let linked = knowledge.steps().filter(|step| step.follows());
                let alone = |(number, step): (u32, Step)| {
                    let (before, (node, kind, _)) =
                        (step.id().index() - 1, groups[group_of[step.id().index()] as usize]);
                    group((number, &(node, kind, 1)), places.stored[before].key.0)
                };
                let mut singles = Vec::with_capacity(knowledge.len());
                singles.extend((0..).zip(linked.clone()).map(alone));
                table.fill(singles, (0..).zip(linked).map(member), roomy, uniform);
            } else {
                let steps = group_of.iter().copied().zip(knowledge.steps()).map(member);
                table.fill(
                    (0..).zip(&groups).map(|numbered| group(numbered, 0)).collect(),
                    steps,
                    roomy,
                    uniform,
                );
            }
        });
    }

    /// Finds each step's node.
    fn place_steps(&mut self) {
        let (knowledge, words) = (&self.knowledge, self.layout.words);
        // Each step's node key, then its packed situation.
        let keys = parallel::map((0..knowledge.tracks.len()).collect(), |track| {
            let mut keys = vec![0; knowledge.tracks[track].records.len() * (words + 1)];
            for (step, key) in knowledge.steps_of(track).zip(keys.chunks_exact_mut(words + 1)) {
                key[0] = self.nodes.key_of(step).0;
                self.layout.pack(step.situation().codes().iter().copied(), &mut key[1..]);
            }
            keys
        });
        // Tight loops, one table each, let the processor overlap their cache misses.
        for (keys, track) in keys.into_iter().zip(&knowledge.tracks) {
            let placed = |(words, record): (&[u64], &Record)| {
                let key = NodeKey(words[0]);
                Placed { key, node: self.nodes.add(key, &words[1..]), duration: record.duration }
            };
            self.places.stored.extend(keys.chunks_exact(words + 1).zip(track.records.iter()).map(placed));
            self.lineage = keys.into_iter().step_by(words + 1).fold(self.lineage, hash::chain);
        }
    }

    /// Finds each step's kind. Returns the pairs of node and kind, each with its count, and each step's pair.
    fn group_steps(&mut self) -> (Vec<(NodeId, KindId, u32)>, Vec<u32>) {
        let knowledge = &self.knowledge;
        let mut kinds = Vec::with_capacity(knowledge.len());
        knowledge.steps().for_each(|step| {
            self.neighbours.count(step, 1);
            kinds.push(self.kinds.of(step, &self.filters));
        });
        self.neighbours.refresh(&knowledge.vocabulary, None);
        self.grouping = kinds.iter().fold(0, |sum, kind| hash::chain(sum, kind.0.into()));
        let (mut groups, mut numbers) = (Vec::new(), foldhash::HashMap::default());
        let group = |(node, kind)| {
            let number = *numbers.entry((node, kind)).or_insert_with(|| {
                groups.push((node, kind, 0));
                groups.len() as u32 - 1
            });
            groups[number as usize].2 += 1;
            number
        };
        let group_of = self.places.stored.iter().map(|placed| placed.node).zip(kinds).map(group).collect();
        (groups, group_of)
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
