//! A nearest level's search: find the cheapest steps that are allowed, rank them, and give each its votes.

use super::bound::{Bound, Found};
use super::memory::Memory;
use super::piece::Piece;
use super::search::{Judge, Searcher};
use crate::base::limits;
use crate::play::index::{Alike, Collector, KindSet, NearestPlan, NodeId, Probe, Rung, Span, Tables, Waves};

/// An agent has room for this many different situations to tie with the last step. More make its buffers grow.
const TIES: usize = 4096;
/// The cheapest step's votes take up to this many bits.
const VOTE_BITS: u32 = 24;

#[derive(Clone, Debug, Default)]
pub(super) struct NearestBuffers {
    probes: Vec<Probe>,
    waves: Waves,
    /// What has been within the bound so far.
    found: Vec<Found>,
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
        let mut pieces = 0;
        self.probes.clear();
        self.found.clear();
        for rung in &index.rungs {
            if let Rung::Nearest(plan) = rung {
                pieces = pieces.max(index.len().min(2 * plan.settings.steps as usize + TIES));
                self.probes.reserve(plan.metric.terms().len());
            }
        }
        for tree in &index.trees {
            tree.make_room_in(&mut self.waves);
        }
        self.found.reserve(pieces);
        pieces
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
        let Some(hash) = self.searcher.hash(index, plan.table, self.memory) else { return };
        let bucket = table.bucket(hash);
        for (start, run) in (bucket.start..).zip(table.runs(bucket)) {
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
    /// Runs a nearest level, and says whether it answers. The pieces then tell the rest.
    #[inline(never)]
    pub(super) fn run_nearest(
        &mut self,
        index: &Tables,
        plan: &NearestPlan,
        memory: &Memory,
        judge: &mut impl Judge,
    ) -> bool {
        self.pieces.clear();
        if self.left_out.iter().map(ExactSizeIterator::len).sum::<usize>() == index.len() {
            return false;
        }
        self.gather(index, plan, memory, judge);
        self.pieces.clear();
        for place in 0..self.nearest.found.len() {
            let Found { cost, runs, .. } = self.nearest.found[place];
            self.add_pieces(index, plan.table, runs, cost, memory);
        }
        let answers = self.reject_and_rank(index, plan.settings.min_count, memory, judge);
        if answers {
            self.give_votes(index, plan.settings.halving);
        }
        answers
    }

    /// Fills the list of what was found with the steps that count, and no dearer ones.
    fn gather(&mut self, index: &Tables, plan: &NearestPlan, memory: &Memory, judge: &mut impl Judge) {
        let mut probes = std::mem::take(&mut self.nearest.probes);
        let mut waves = std::mem::take(&mut self.nearest.waves);
        let point = plan.metric.point(|attribute| index.layout.fields[attribute].read(&self.key));
        plan.metric.aim(point, &mut probes);
        self.nearest.found.clear();
        let mut gathering = Gathering {
            screen: self.screen_kinds(index, judge),
            bound: Bound::new(plan.settings.steps, plan.settings.within.unwrap_or(limits::TOTAL_COST) as u16),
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
        gathering.bound.settle(&mut gathering.searcher.nearest.found);
        self.nearest.probes = probes;
        self.nearest.waves = waves;
    }

    #[inline]
    fn add_pieces(&mut self, index: &Tables, table: usize, runs: Span, cost: u16, memory: &Memory) {
        for run in index.tables[table].runs(runs) {
            let mut piece = Piece::of(index, table, run);
            piece.cost = cost;
            if index.repeats > 0 && piece.node != NodeId::NONE {
                piece = piece.aged(index, memory.age(piece.node));
            }
            self.pieces.push(piece);
        }
    }

    /// Votes halve for each `halving` of cost above the cheapest step that is kept, and fall in a straight line between.
    fn give_votes(&mut self, index: &Tables, halving: u32) {
        let (mut cheapest, mut weight) = (u16::MAX, 0);
        for piece in self.pieces.iter().filter(|piece| self.keeps(piece)) {
            cheapest = cheapest.min(piece.cost);
            weight += piece.weight(index);
        }
        // Very heavy steps get coarser votes, so that all of them together still fit a draw.
        let bits = VOTE_BITS.min(weight.leading_zeros() - 2);
        let unit = (1 << bits) / (2 * halving);
        for place in 0..self.pieces.len() {
            if self.keeps(&self.pieces[place]) {
                let above = u32::from(self.pieces[place].cost - cheapest);
                let votes = (unit * (2 * halving - above % halving)).unbounded_shr(above / halving);
                self.pieces[place].votes = votes.max(1);
            }
        }
    }
}
