//! One confidence level's search: match, reject, rank.
//!
//! Candidates are held as *pieces*: stretches of a run, whose steps every filter treats alike. The steps of a
//! recently used node are split out of a crowded run by arithmetic: a negative piece takes them away, and a
//! positive twin, which the repeat filters can tell, brings them back.

use std::ops::Range;

use super::memory::Memory;
use crate::{
    Rule, Step, Verdict,
    index::{KindId, Member, NodeId, Plan, Position, Run, Span, Tables},
    symbol::Symbol,
};

/// What became of a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// It is left after ranking.
    Kept,
    /// The game said that its action is not legal now.
    Illegal,
    /// The reject filter with this number was the first to select it.
    Rejected(usize),
    /// It passed, but fewer than the level's `min_count` did.
    TooFew,
    /// The weak filter with this number dropped it.
    Dropped(usize),
}

/// What the game adds to the profile's filters.
pub(crate) trait Judge {
    fn is_legal(&self, action: Symbol) -> bool;

    /// The verdicts of the filters written in code. They are numbered after the index's.
    fn verdicts(&self) -> &[Verdict];

    /// A bit for each of those that selects the step.
    fn selection(&mut self, step: Step) -> u32;
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    table: u32,
    members: Span,
    /// The run's weight before the piece's first step.
    base: u64,
    pub(super) kind: KindId,
    /// [`NodeId::NONE`] if its steps are of several.
    node: NodeId,
    /// See [`Memory::age`].
    age: u32,
    pub(super) negative: bool,
    /// See [`Judge::selection`].
    coded: u32,
    pub(crate) fate: Fate,
}

impl Piece {
    #[inline]
    pub(super) fn members<'a>(&self, index: &'a Tables) -> &'a [Member] {
        index.tables[self.table as usize].members.get(self.members)
    }

    #[inline]
    fn signed(&self, amount: u64) -> i64 {
        if self.negative { -(amount as i64) } else { amount as i64 }
    }

    #[inline]
    pub(crate) fn count(&self) -> i64 {
        self.signed(self.members.len.into())
    }

    /// The weight of the steps in `start`, which must be the first of its members.
    #[inline]
    pub(super) fn weight_of(&self, start: &[Member]) -> i64 {
        self.signed(start.last().map_or(0, |member| member.sum - self.base))
    }

    /// Its steps and their weights, in order, without those that a negative piece takes away.
    #[inline]
    pub(crate) fn steps<'a>(
        &self,
        index: &'a Tables,
        memory: &'a Memory,
    ) -> impl Iterator<Item = (Position, u64)> + 'a {
        let (mut before, mixed) = (self.base, self.node == NodeId::NONE && !memory.ids().is_empty());
        let members = if self.negative { &[] } else { self.members(index) };
        let steps = members
            .iter()
            .map(move |member| (member.position, member.sum - std::mem::replace(&mut before, member.sum)));
        steps.filter(move |&(position, _)| {
            !mixed || memory.age(index.places.placed(position).node) == u32::MAX
        })
    }

    /// The part of it in this range of its members.
    fn part(&self, index: &Tables, range: Range<usize>) -> Self {
        let base = self.members(index)[..range.start].last().map_or(self.base, |member| member.sum);
        Self {
            members: Span { start: self.members.start + range.start as u32, len: range.len() as u32 },
            base,
            ..*self
        }
    }
}

/// The current situation, and the buffers that searching it needs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Search {
    pub(crate) now: Vec<Symbol>,
    key: Vec<u64>,
    /// For each table, once it has been probed.
    buckets: Vec<Option<Span>>,
    /// For each filter, whether its terms on `now.` hold, once that has been asked.
    holds: Vec<Option<bool>>,
    pub(crate) pieces: Vec<Piece>,
    /// Steps that are treated as if they were not there.
    pub(crate) left_out: Vec<Range<Position>>,
}

impl Search {
    /// Takes all the memory that any search of this index can need.
    pub(crate) fn reserve(&mut self, index: &Tables, single_steps: bool) {
        let widest = index.tables.iter().map(|table| table.widest).max().unwrap_or(0);
        let steps =
            index.knowledge.len() + index.places.live.iter().map(|track| track.steps.len()).sum::<usize>();
        let twins =
            index.node_table.map_or(0, |table| 2 * index.repeats * index.tables[table].widest).min(2 * steps);
        self.pieces.clear();
        self.pieces.reserve(if single_steps { widest + steps } else { widest + twins });
        self.now.resize(index.layout.fields.len(), Symbol::MISSING);
        self.key.resize(index.layout.words, 0);
        self.buckets.resize(index.tables.len(), None);
        self.holds.resize(index.filters.len(), None);
    }

    /// Readies the searches of `now`.
    #[inline]
    pub(crate) fn begin(&mut self, index: &Tables) {
        index.pack(&self.now, &mut self.key);
        self.buckets.fill(None);
        self.holds.fill(None);
    }

    /// Runs one level, and says whether it answers. The pieces then tell the rest.
    #[inline]
    pub(crate) fn run(
        &mut self,
        index: &Tables,
        plan: &Plan,
        memory: &Memory,
        judge: &mut impl Judge,
    ) -> bool {
        self.pieces.clear();
        let table = &index.tables[plan.table];
        let after = match memory.chain {
            _ if !table.chained => 0,
            Some(node) => node.0,
            None => return false,
        };
        let bucket = *self.buckets[plan.table].get_or_insert_with(|| table.bucket(&self.key, after));
        bucket.len > 0 && self.gather(index, plan, bucket, memory) && self.sift(index, plan, memory, judge)
    }

    #[inline]
    fn gather(&mut self, index: &Tables, plan: &Plan, bucket: Span, memory: &Memory) -> bool {
        let table = &index.tables[plan.table];
        let mut found = |run: &Run| {
            let node = run.shared.node;
            if !plan.loose || plan.matches(index.nodes.situation(node), &self.key, &index.neighbours) {
                self.pieces.push(piece(
                    plan.table,
                    run,
                    if table.by_node { memory.age(node) } else { u32::MAX },
                ));
            }
        };
        match plan.dynamic {
            true => table.visit_near(bucket, &self.key, &index.neighbours, found),
            false => table.equal(bucket, &self.key).for_each(&mut found),
        }
        !self.pieces.is_empty()
    }

    fn sift(&mut self, index: &Tables, plan: &Plan, memory: &Memory, judge: &mut impl Judge) -> bool {
        if judge.verdicts().is_empty() && !index.tables[plan.table].by_node {
            self.split_out_recent(index, plan, memory);
        }
        if !self.left_out.is_empty() {
            self.leave_out(index);
        }
        if !judge.verdicts().is_empty() {
            self.ask_about_each(index, memory, judge);
        }
        let left = self.reject(index, judge);
        if left < plan.min_count.into() {
            self.pieces
                .iter_mut()
                .filter(|piece| piece.fate == Fate::Kept)
                .for_each(|piece| piece.fate = Fate::TooFew);
            return false;
        }
        let coded = coded_with(Verdict::Weak, index, judge);
        index
            .weak
            .iter()
            .map(|&filter| filter as usize)
            .chain(coded)
            .fold(left, |left, filter| self.rank(index, filter, left));
        true
    }

    fn split_out_recent(&mut self, index: &Tables, plan: &Plan, memory: &Memory) {
        let Some(number) = index.node_table else { return };
        let table = &index.tables[number];
        for (age, &node) in (0..).zip(memory.ids()).filter(|(_, node)| **node != NodeId::NONE) {
            let situation = index.nodes.situation(node);
            if plan.matches(situation, &self.key, &index.neighbours) && memory.age(node) == age {
                for run in
                    table.equal(table.bucket(situation, 0), situation).filter(|run| run.shared.node == node)
                {
                    self.pieces.extend([
                        Piece { negative: true, ..piece(number, run, u32::MAX) },
                        piece(number, run, age),
                    ]);
                }
            }
        }
    }

    fn leave_out(&mut self, index: &Tables) {
        for range in &self.left_out {
            for place in 0..self.pieces.len() {
                let whole = self.pieces[place];
                let members = whole.members(index);
                let [from, to] = [range.start, range.end]
                    .map(|end| members.partition_point(|member| member.position < end));
                if from < to {
                    self.pieces[place] = whole.part(index, 0..from);
                    self.pieces.push(whole.part(index, to..members.len()));
                }
            }
        }
        self.pieces.retain(|piece| piece.members.len > 0);
    }

    /// Code can tell any two steps apart, so each becomes a piece.
    fn ask_about_each(&mut self, index: &Tables, memory: &Memory, judge: &mut impl Judge) {
        let runs = self.pieces.len();
        for place in 0..runs {
            let whole = self.pieces[place];
            for (offset, member) in whole.members(index).iter().enumerate() {
                let (node, coded) =
                    (index.places.placed(member.position).node, judge.selection(index.step(member.position)));
                self.pieces.push(Piece {
                    node,
                    age: memory.age(node),
                    coded,
                    ..whole.part(index, offset..offset + 1)
                });
            }
        }
        self.pieces.drain(..runs);
    }

    /// Returns how many steps are left.
    #[inline]
    fn reject(&mut self, index: &Tables, judge: &impl Judge) -> i64 {
        let mut left = 0;
        for place in 0..self.pieces.len() {
            let piece = self.pieces[place];
            let kind = index.kinds.get(piece.kind);
            let by_terms = kind
                .filters
                .iter()
                .filter(|&&filter| index.filters[filter as usize].verdict == Verdict::Reject);
            let filters = by_terms.chain(&index.rejected_repeats).map(|&filter| filter as usize);
            let filters = filters.chain(coded_with(Verdict::Reject, index, judge));
            self.pieces[place].fate =
                match filters.filter(|&filter| self.selects(index, filter, &piece)).min() {
                    _ if !judge.is_legal(kind.symbol) => Fate::Illegal,
                    Some(filter) => Fate::Rejected(filter),
                    None => {
                        left += piece.count();
                        Fate::Kept
                    }
                };
        }
        left
    }

    /// Drops what a weak filter selects, unless that is all of the `left` steps. Returns how many are left then.
    #[inline]
    fn rank(&mut self, index: &Tables, filter: usize, left: i64) -> i64 {
        if self.pieces.len() == 1 {
            return left;
        }
        let (mut dropped, mut marked) = (0, false);
        for place in 0..self.pieces.len() {
            let piece = self.pieces[place];
            if piece.fate == Fate::Kept && self.selects(index, filter, &piece) {
                self.pieces[place].fate = Fate::Dropped(filter);
                (dropped, marked) = (dropped + piece.count(), true);
            }
        }
        if marked && dropped == left {
            self.pieces
                .iter_mut()
                .filter(|piece| piece.fate == Fate::Dropped(filter))
                .for_each(|piece| piece.fate = Fate::Kept);
            return left;
        }
        left - dropped
    }

    #[inline]
    pub(crate) fn selects(&mut self, index: &Tables, filter: usize, piece: &Piece) -> bool {
        match index.filters.get(filter).map(|filter| &filter.rule) {
            Some(Rule::When(selector)) => {
                index.kinds.get(piece.kind).filters.contains(&(filter as u32))
                    && *self.holds[filter].get_or_insert_with(|| selector.holds_now(&self.now))
            }
            Some(Rule::Repeats(depth)) => (piece.age as usize) < *depth,
            Some(Rule::Code) | None => piece.coded >> (filter - index.filters.len()) & 1 == 1,
        }
    }
}

#[inline]
fn piece(table: usize, run: &Run, age: u32) -> Piece {
    let (kind, node) = (run.shared.kind, run.shared.node);
    Piece {
        table: table as u32,
        members: run.members,
        base: 0,
        kind,
        node,
        age,
        negative: false,
        coded: 0,
        fate: Fate::Kept,
    }
}

/// The numbers of the filters written in code that have this verdict.
#[inline]
fn coded_with<'a>(
    verdict: Verdict,
    index: &Tables,
    judge: &'a impl Judge,
) -> impl Iterator<Item = usize> + 'a {
    (index.filters.len()..)
        .zip(judge.verdicts())
        .filter(move |(_, given)| **given == verdict)
        .map(|(number, _)| number)
}
