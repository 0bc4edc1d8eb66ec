//! The index that decisions search. It is derived from the steps, and never stored.
//!
//! Situations are packed into bit fields (`key`). Each abstraction level that the ladder uses gets a hash table
//! (`table`), and each level of the `ladder` a plan for searching one (`exact`, `nearest`). A nearest level also gets a tree.
//! What filters say about a step is worked out once, here (`kinds`), and so is what edits say of it at a
//! nearest level (`borrowed`). Long runs of steps have summaries (`summary`), so that no decision goes through them.
//! If a level adapts, the network (`predictor`) is run on every node ahead of time (`expectations`).
//! An index for live learning is *growable*: steps come and go in place (`growth`).

mod borrowed;
mod cast;
mod corrections;
mod exact;
mod expectations;
mod fill;
mod growth;
mod key;
mod kinds;
mod ladder;
mod nearest;
mod neighbours;
mod nodes;
mod places;
mod pool;
mod predictor;
mod summary;
mod table;
mod thinning;

use std::{
    fmt,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering},
    },
};

use borrowed::BorrowedEdits;
pub(crate) use borrowed::Holding;
use cast::Cast;
pub(crate) use cast::LEAN_BITS;
pub(crate) use corrections::CorrectionPlan;
pub(crate) use exact::ExactPlan;
pub(crate) use expectations::Expectations;
pub(crate) use growth::{NewStep, Observed};
use key::Layout;
use kinds::Kinds;
pub(crate) use kinds::{KindId, KindSet, LAST_REJECT_BIT, reject_bit};
use ladder::Ladder;
pub(crate) use ladder::{FIRST_TABLES, Rung};
use nearest::BucketTree;
pub(crate) use nearest::{Alike, Collector, NearestPlan, Probe, Waves};
use neighbours::Neighbours;
use nodes::Nodes;
pub(crate) use nodes::{NodeId, NodeKey};
pub(crate) use places::Placed;
use places::Places;
pub(crate) use pool::Span;
pub(crate) use predictor::Prediction;
use predictor::Predictor;
use summary::Summaries;
pub(crate) use summary::{AxisSum, Summary};
use table::Table;
pub(crate) use table::{Member, Position, Run, hash_after};

use crate::base::symbol::Symbol;
use crate::model::knowledge::{Code, Knowledge, Origin, Step, StepId, Weight};
use crate::model::profile::{Filter, Rule, Verdict};
use crate::play::replay::ActionShares;

/// Knowledge made ready for deciding. Any number of agents and threads share one, and cloning is cheap.
#[derive(Clone)]
pub struct Index(pub(crate) Arc<Tables>);

#[derive(Clone)]
pub(crate) struct Tables {
    pub(crate) knowledge: Knowledge,
    /// See [`Index::filters`].
    pub(crate) filters: Vec<Filter>,
    /// How many of those apply at every level. The rest only give names to `borrowed` edits.
    pub(crate) general_filters: usize,
    /// Empty unless the ladder has a nearest level.
    pub(crate) borrowed: BorrowedEdits,
    /// The numbers of the weak filters.
    pub(crate) weak: Vec<usize>,
    /// Whether one of those has both an `or` and terms on `now.`.
    pub(crate) has_weak_alternatives: bool,
    /// What the `repeats` filters say of the node used last, of the one before it, and so on.
    pub(crate) by_age: Vec<RepeatVerdicts>,
    /// How many used nodes the filters look back on.
    pub(crate) repeats: usize,
    /// See [`Profile::looked_at`](crate::Profile::looked_at).
    pub(crate) rut_attributes: Vec<usize>,
    pub(crate) cast: Cast,
    pub(crate) layout: Layout,
    pub(crate) neighbours: Neighbours,
    pub(crate) nodes: Nodes,
    pub(crate) kinds: Kinds,
    /// `None` unless a level adapts, and the knowledge has a network.
    pub(crate) expectations: Option<Expectations>,
    pub(crate) rungs: Vec<Rung>,
    /// `None` unless it has corrections, or can gain some.
    pub(crate) corrections: Option<CorrectionPlan>,
    pub(crate) tables: Vec<Table>,
    /// One for each table.
    pub(crate) summaries: Vec<Summaries>,
    pub(crate) trees: Vec<BucketTree>,
    pub(crate) node_table: Option<usize>,
    /// The tables that the ladder asks first.
    pub(crate) first_tables: Vec<usize>,
    pub(crate) places: Places,
    /// Each action's place when sorted by name.
    pub(crate) ranks: Vec<Code>,
    /// An upper bound on the steps' weights.
    pub(crate) heaviest: Weight,
    /// Whether every step weighs just that, so that a draw can count steps in place of adding weights.
    pub(crate) uniform: bool,
    /// Differs between any two states of any indexes, so an agent knows when its node ids are stale.
    pub(crate) stamp: u64,
    /// Equal for two indexes in which the same positions hold the same steps. Rewards rely on it.
    pub(crate) lineage: u64,
    /// A hash of the stored steps' kinds. Filters that are only moved or renamed leave it, and the tables, as they are.
    grouping: u64,
    /// Whether the steps that a replay leaves out are gone from the tables already.
    pub(crate) is_thinned: bool,
    /// Counted when a replay is first scored.
    pub(crate) shares: OnceLock<ActionShares>,
    /// Its twins, whose networks replays have fitted without some of the play.
    #[cfg(feature = "fit")]
    pub(crate) unseen: crate::base::memo::Memo<Index>,
}

/// What the `repeats` filters say of a node that was used some number of decisions ago.
#[derive(Clone, Copy, Default)]
pub(crate) struct RepeatVerdicts {
    /// A bit for each weak filter that selects it.
    pub(crate) weak: u32,
    /// The first filter that rejects it.
    pub(crate) rejected_by: Option<usize>,
}

impl RepeatVerdicts {
    fn at_age(age: usize, filters: &[Filter], weak: &[usize]) -> Self {
        let mut bits = 0;
        for (bit, &number) in weak.iter().enumerate() {
            bits |= u32::from(age < repeat_depth(&filters[number])) << bit;
        }
        let rejected_by =
            filters.iter().position(|filter| filter.verdict == Verdict::Reject && age < repeat_depth(filter));
        Self { weak: bits, rejected_by }
    }
}

fn repeat_depth(filter: &Filter) -> usize {
    if let Rule::Repeats(depth) = filter.rule { depth } else { 0 }
}

fn new_stamp() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Index {
    /// Builds the tables that the profile's confidence levels use, and no others.
    pub fn new(knowledge: &Knowledge) -> Self {
        Self(Arc::new(Tables::build(knowledge.clone(), Cast::of(knowledge, &[]), Vec::new(), None)))
    }

    /// What [`new`](Self::new) gives, but sooner where `knowledge` is this index's own under other levels.
    pub fn rebuilt(&self, knowledge: &Knowledge) -> Self {
        Self(Arc::new(Tables::build(knowledge.clone(), Cast::of(knowledge, &[]), Vec::new(), Some(&self.0))))
    }

    /// What it was built from. Steps learned live are in [`Live::knowledge`](crate::Live::knowledge).
    pub fn knowledge(&self) -> &Knowledge {
        &self.0.knowledge
    }

    /// The profile's filters, then the bans, then the removals that reject borrowed steps at a nearest level.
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
            let symbol = profile.attributes[attribute].symbol_of(name).ok()?;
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
    /// With any `live` origins, the index is [growable](Self::growable).
    /// Where `earlier` has the very same table, it is copied and not filled again.
    fn build(mut knowledge: Knowledge, cast: Cast, live: Vec<Origin>, earlier: Option<&Self>) -> Self {
        let profile = knowledge.profile.clone();
        let neighbours = Neighbours::new(&profile, Arc::make_mut(&mut knowledge.vocabulary));
        let network = knowledge.network.clone().filter(|_| profile.adapts());
        let expectations = network.map(|network| {
            Expectations::new(Predictor::new(&network, &profile, Arc::make_mut(&mut knowledge.vocabulary)))
        });
        let growable = !live.is_empty();
        let layout = Layout::new(&knowledge.vocabulary, growable);
        let mut filters = knowledge.filters();
        let weak: Vec<usize> =
            (0..filters.len()).filter(|&number| filters[number].verdict == Verdict::Weak).collect();
        let repeats = filters.iter().map(repeat_depth).max().unwrap_or(0);
        let Ladder { rungs, mut tables, trees, node_table, first_tables } =
            Ladder::new(&profile, &layout, &neighbours, repeats > 0);
        let corrections = CorrectionPlan::new(&knowledge, growable, &layout, &mut tables);
        let general_filters = filters.len();
        let borrowed = match rungs.iter().any(Rung::is_nearest) {
            true => BorrowedEdits::of(&knowledge, &mut filters),
            false => BorrowedEdits::default(),
        };
        let mut index = Self {
            by_age: (0..repeats).map(|age| RepeatVerdicts::at_age(age, &filters, &weak)).collect(),
            has_weak_alternatives: weak.iter().any(|&number| {
                matches!(&filters[number].rule, Rule::When(it) if it.has_alternatives() && it.names_now())
            }),
            weak,
            filters,
            general_filters,
            borrowed,
            summaries: Vec::new(),
            repeats,
            rut_attributes: profile.looked_at(),
            cast,
            nodes: Nodes::new(&profile, &layout),
            layout,
            neighbours,
            kinds: Kinds::default(),
            expectations,
            rungs,
            corrections,
            tables,
            trees,
            node_table,
            first_tables,
            places: Places::new(&knowledge, live),
            ranks: knowledge.vocabulary.actions.ranks(),
            heaviest: Weight::ONE,
            uniform: true,
            stamp: new_stamp(),
            lineage: 0,
            grouping: 0,
            is_thinned: false,
            shares: OnceLock::new(),
            #[cfg(feature = "fit")]
            unseen: Default::default(),
            knowledge,
        };
        index.fill(growable, earlier);
        index
    }

    /// Updates `key` from the situation `was` to `now`. Most values stay from one decision to the next, so only
    /// those that changed are looked up. They are found as a bit mask, which needs no branches.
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

    /// How many steps it holds, stored and learned live.
    pub(crate) fn len(&self) -> usize {
        self.knowledge.len() + self.places.live.iter().map(|track| track.steps.len()).sum::<usize>()
    }

    pub(crate) fn step(&self, position: Position) -> Step<'_> {
        self.places.step(&self.knowledge, position)
    }

    /// A node's steps, in order.
    pub(crate) fn steps_of(&self, key: NodeKey) -> Vec<StepId> {
        let node = self.nodes.find(key);
        let mut positions = Vec::new();
        for (id, placed) in (0..).zip(&self.places.stored) {
            if placed.node == node {
                positions.push(self.places.position(StepId(id)));
            }
        }
        for track in &self.places.live {
            for (position, step) in (track.first..).zip(&track.steps) {
                if step.node == node {
                    positions.push(position);
                }
            }
        }
        positions.sort_unstable();
        positions.into_iter().map(|position| self.step(position).id).collect()
    }
}
