//! A nearest level's search: find the cheapest steps that are allowed, add the authored ones as near, and rank them.

use std::hint::black_box;

use super::bound::{Bound, Found};
use super::memory::Memory;
use super::piece::Piece;
use super::search::{Judge, Searcher};
use crate::base::limits;
use crate::play::index::{
    Alike, Collector, KindSet, NearestPlan, NodeId, Probe, Run, Rung, Span, Tables, Waves,
};

/// An agent has room for this many different situations to tie with the last step. More make its buffers grow.
const TIES: usize = 4096;
/// To leave a loop, it looks among this many more of the nearest steps. Anything further was not done *there*.
const WIDER: u32 = 256;

#[derive(Clone, Debug, Default)]
pub(super) struct NearestBuffers {
    probes: Vec<Probe>,
    waves: Waves,
    /// What has been within the bound so far.
    found: Vec<Found>,
    /// The recently used nodes, if the table's runs are of several nodes.
    recent: Vec<Recent>,
}

#[derive(Clone, Copy, Debug)]
struct Recent {
    /// The runs that its steps lie among.
    bucket: Span,
    node: NodeId,
    age: u32,
}

/// Which steps a search can take or pass over by their kind, without a closer look.
#[derive(Clone, Copy)]
pub(super) struct Screen {
    /// Steps of any other kind are of no interest.
    pub(super) wanted: KindSet,
    /// Steps of any other kind are allowed.
    pub(super) doubtful: KindSet,
}

impl NearestBuffers {
    /// Makes room for the index's nearest levels, and returns how many pieces they may need.
    pub(super) fn reserve(&mut self, index: &Tables) -> usize {
        let (mut pieces, mut authored) = (0, 0);
        self.recent.clear();
        self.recent.reserve(index.repeats);
        self.probes.clear();
        self.found.clear();
        for rung in &index.rungs {
            if let Rung::Nearest(plan) = rung {
                pieces = pieces.max(index.len().min(2 * plan.settings.steps as usize + TIES));
                authored = authored.max(index.tables[plan.table].authored.len());
                self.probes.reserve(plan.metric.terms().len());
            }
        }
        for tree in &index.trees {
            tree.make_room_in(&mut self.waves);
        }
        self.found.reserve(pieces);
        pieces + authored
    }

    /// Prefetches the first step of all that was found. In short loops of their own, the cache misses overlap.
    #[inline]
    fn fetch_found(&self, index: &Tables, plan: &NearestPlan) {
        let table = &index.tables[plan.table];
        let runs = || self.found.iter().filter_map(|found| table.runs(found.runs).first());
        black_box(runs().fold(0, |sum, run| sum ^ run.members.len));
        let positions =
            || runs().filter_map(|run| table.members.get(run.members).first()).map(|it| it.position);
        black_box(positions().fold(0, |sum, position| sum ^ position));
        if let Some(expectations) = &index.expectations {
            black_box(positions().fold(0, |sum, it| sum ^ expectations.of(index.places.placed(it).node)[0]));
        }
    }
}

/// One search under way.
struct Gathering<'a, J> {
    searcher: &'a mut Searcher,
    index: &'a Tables,
    table: usize,
    memory: &'a Memory,
    judge: &'a mut J,
    screen: Screen,
    bound: Bound,
}

impl<J: Judge> Collector for Gathering<'_, J> {
    #[inline]
    fn bound(&self) -> u16 {
        self.bound.cost()
    }

    #[inline]
    fn wanted(&self) -> KindSet {
        self.screen.wanted
    }

    #[inline(always)]
    fn take(&mut self, cost: u16, Alike { runs, mut steps, kinds }: Alike) {
        if kinds.meets(self.screen.doubtful) {
            if !kinds.meets(self.screen.wanted) {
                return;
            }
            let Some(allowed) = self.count_allowed(runs) else { return };
            steps = allowed;
        }
        self.bound.add(cost, steps);
        let found = &mut self.searcher.nearest.found;
        if found.len() == found.capacity() {
            make_room(found, self.bound.cost());
        }
        found.push(Found { cost, steps, runs });
    }

    #[inline]
    fn tighten(&mut self) {
        self.bound.tighten();
    }
}

#[cold]
fn make_room(found: &mut Vec<Found>, bound: u16) {
    found.retain(|found| found.cost <= bound);
    // If that freed little, it must grow, or the next few steps would each bring another pass.
    found.reserve(found.len() / 8);
}

impl<J: Judge> Gathering<'_, J> {
    /// How many steps of these runs count towards the nearest. `None` if the runs are of no interest at all.
    #[inline(never)]
    fn count_allowed(&mut self, runs: Span) -> Option<u32> {
        let Self { searcher, index, table, memory, judge, .. } = self;
        searcher.pieces.clear();
        searcher.add_pieces(index, *table, runs, 0, memory);
        let allowed = searcher.count_allowed(index, memory, *judge);
        (allowed > 0 || (searcher.explains && !searcher.pieces.is_empty())).then_some(allowed)
    }

    /// Prices each run of the steps that go on with the chain.
    fn take_chain(&mut self, plan: &NearestPlan, probes: &[Probe]) {
        let (index, table) = (self.index, &self.index.tables[plan.table]);
        let bucket = self.searcher.chain_bucket(index, plan, self.memory);
        let runs = (bucket.start..).zip(table.runs(bucket));
        for (start, run) in runs.filter(|(_, run)| !run.shared.kind.is_authored()) {
            let situation = index.nodes.situation(run.shared.node);
            let point = plan.metric.point(|attribute| index.layout.fields[attribute].read(situation));
            let cost = plan.metric.cost(probes, point);
            if cost <= self.bound() {
                self.take(cost, Alike::of(table, Span { start, len: 1 }));
                self.tighten();
            }
        }
    }
}

impl Searcher {
    #[inline(never)]
    pub(super) fn run_nearest(
        &mut self,
        index: &Tables,
        plan: &NearestPlan,
        memory: &Memory,
        judge: &mut impl Judge,
    ) -> bool {
        if self.left_out.iter().map(ExactSizeIterator::len).sum::<usize>() == index.len() {
            return false;
        }
        index.borrowed.find_holding(&self.now, &mut self.holding);
        self.find_recent(index, plan, memory, judge);
        let dearest = self.gather(index, plan, memory, judge);
        self.nearest.fetch_found(index, plan);
        self.pieces.clear();
        for place in 0..self.nearest.found.len() {
            let Found { cost, runs, .. } = self.nearest.found[place];
            self.add_pieces(index, plan.table, runs, cost, memory);
        }
        self.add_authored(index, plan, dearest, memory);
        let answers = self.reject_and_rank(index, plan.settings.min_count, memory, judge);
        if answers {
            self.give_votes(index, &plan.settings);
        }
        answers
    }

    /// The runs of the steps that go on with the chain.
    fn chain_bucket(&self, index: &Tables, plan: &NearestPlan, memory: &Memory) -> Span {
        let hash = self.hash(index, plan.table, memory);
        hash.map_or(Span::default(), |hash| index.tables[plan.table].bucket(hash))
    }

    /// Finds the recent nodes that need [pieces](super::piece) of their own. With filters in code, every step gets one.
    #[inline]
    fn find_recent(&mut self, index: &Tables, plan: &NearestPlan, memory: &Memory, judge: &impl Judge) {
        self.nearest.recent.clear();
        let table = &index.tables[plan.table];
        if table.by_node || !judge.verdicts().is_empty() {
            return;
        }
        for (age, &node) in (0..).zip(memory.ids()) {
            if node != NodeId::NONE && memory.age(node) == age {
                let bucket = table.bucket(table.hash(index.nodes.situation(node)));
                self.nearest.recent.push(Recent { bucket, node, age });
            }
        }
    }

    /// Fills the list of what was found with the recorded steps that count, and returns the most that one may cost.
    fn gather(&mut self, index: &Tables, plan: &NearestPlan, memory: &Memory, judge: &mut impl Judge) -> u16 {
        let mut probes = std::mem::take(&mut self.nearest.probes);
        let mut waves = std::mem::take(&mut self.nearest.waves);
        let point = plan.metric.point(|attribute| index.layout.fields[attribute].read(&self.key));
        plan.metric.aim(point, &mut probes);
        self.nearest.found.clear();
        // A mistake looks as far as it must for another action. Here the avoided steps count among the nearest.
        let avoided = self.avoided.take_if(|_| self.leaves_loop);
        let wanted = plan.settings.steps + avoided.map_or(0, |_| WIDER);
        let mut gathering = Gathering {
            screen: self.screen_kinds(index, judge),
            bound: Bound::new(wanted, plan.settings.within.unwrap_or(limits::TOTAL_COST) as u16),
            searcher: self,
            index,
            table: plan.table,
            memory,
            judge,
        };
        match plan.tree {
            Some(tree) => index.trees[tree].search(&probes, &mut waves, &mut gathering),
            None => gathering.take_chain(plan, &probes),
        }
        let dearest = gathering.bound.settle(&mut gathering.searcher.nearest.found);
        self.avoided = self.avoided.or(avoided);
        self.nearest.probes = probes;
        self.nearest.waves = waves;
        dearest
    }

    #[inline]
    fn add_pieces(&mut self, index: &Tables, table: usize, runs: Span, cost: u16, memory: &Memory) {
        let is_recorded = |run: &&Run| !run.shared.kind.is_authored();
        for run in index.tables[table].runs(runs).iter().filter(is_recorded) {
            let mut piece = Piece::of(index, table, run);
            piece.cost = cost;
            if index.repeats > 0 && piece.node != NodeId::NONE {
                piece = piece.aged(index, memory.age(piece.node));
            }
            self.pieces.push(piece);
        }
        let Some(by_node) = index.node_table else { return };
        for &Recent { node, age, .. } in self.nearest.recent.iter().filter(|recent| recent.bucket == runs) {
            for run in index.tables[by_node].runs_of(index.nodes.situation(node), node).filter(is_recorded) {
                let mut piece = Piece::of(index, by_node, run);
                piece.cost = cost;
                self.pieces.extend([piece.negated(), piece.aged(index, age)]);
            }
        }
    }

    /// Adds the authored steps that cost at most `dearest`. They take no recorded step's place among the nearest.
    #[inline]
    fn add_authored(&mut self, index: &Tables, plan: &NearestPlan, dearest: u16, memory: &Memory) {
        let table = &index.tables[plan.table];
        if table.authored.is_empty() {
            return;
        }
        let runs = match plan.tree {
            Some(_) => &table.authored,
            None => table.runs(self.chain_bucket(index, plan, memory)),
        };
        for run in runs.iter().filter(|run| run.shared.kind.is_authored()) {
            let Some(cost) = self.cost_of_given(index, plan, run, dearest) else { continue };
            let mut piece = Piece::of(index, plan.table, run);
            let Some(first) = piece.members(index).first() else { continue };
            (piece.cost, piece.node) = (cost, index.places.placed(first.position).node);
            self.pieces.push(piece.aged(index, memory.age(piece.node)));
        }
    }

    /// What an authored run costs. `None` if that is over `dearest`, or it differs in an attribute that has no cost.
    #[inline]
    fn cost_of_given(&self, index: &Tables, plan: &NearestPlan, run: &Run, dearest: u16) -> Option<u16> {
        index.kinds.get(run.shared.kind).given.iter().try_fold(0_u16, |total, &(attribute, given)| {
            let current = index.layout.fields[attribute].read(&self.key);
            let cost =
                if given == current { 0 } else { plan.metric.cost_between(attribute, given, current)? };
            total.checked_add(cost).filter(|&total| total <= dearest)
        })
    }
}
