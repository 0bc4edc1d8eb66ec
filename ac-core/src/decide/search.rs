//! One confidence level's search: match, reject, rank.
//!
//! Candidates are held as *pieces*: stretches of a run, whose steps every filter treats alike. The steps of a
//! recently used node are split out of a crowded run by arithmetic: a negative piece takes them away, and a
//! positive twin, which the repeat filters can tell, brings them back.

use std::ops::Range;

use super::memory::Memory;
use crate::{
    Code, Rule, Step, Verdict,
    index::{KindId, Member, NodeId, Plan, Position, Run, Span, Tables},
    symbol::Symbol,
};

/// What became of a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    pub(super) action: Code,
    /// [`NodeId::NONE`] if its steps are of several.
    node: NodeId,
    /// See [`Memory::age`].
    age: u32,
    negative: bool,
    /// A bit for each weak filter that selects it: the index's in their order, then from bit 32 those in code.
    weak: u64,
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

    #[inline]
    pub(super) fn weight(&self, index: &Tables) -> i64 {
        // Where all weigh the same, that spares a visit to the members.
        if index.uniform {
            self.count() * index.heaviest.0 as i64
        } else {
            self.weight_of(self.members(index))
        }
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
    #[inline]
    pub(super) fn part(&self, index: &Tables, range: Range<usize>) -> Self {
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
    /// The situation that `key` holds.
    packed: Vec<Symbol>,
    /// For each table, once it has been probed: the bucket, and the situation's word there.
    buckets: Vec<Option<(Span, u64)>>,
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
        self.packed.clear();
        self.packed.resize(self.now.len(), Symbol::MISSING);
        self.key.clear();
        self.key.resize(index.layout.words, 0);
        self.buckets.resize(index.tables.len(), None);
        self.holds.resize(index.filters.len(), None);
    }

    /// Readies the searches of `now`.
    #[inline]
    pub(crate) fn begin(&mut self, index: &Tables) {
        index.repack(&mut self.packed, &self.now, &mut self.key);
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
        let (bucket, word) = self.probe(index, plan.table, memory);
        bucket.len > 0 && self.search_bucket(index, plan, (bucket, word), memory, judge)
    }

    /// A table's bucket, and the situation's word there.
    #[inline]
    fn probe(&mut self, index: &Tables, number: usize, memory: &Memory) -> (Span, u64) {
        *self.buckets[number].get_or_insert_with(|| {
            let table = &index.tables[number];
            let after = if table.chained { memory.chain.map(|node| node.0) } else { Some(0) };
            let bucket = after.map_or(Span::default(), |after| table.bucket(&self.key, after));
            (bucket, if bucket.len == 0 { 0 } else { table.word(&self.key) })
        })
    }

    /// Kept out of line, so that the many levels whose bucket is empty cost no call.
    #[inline(never)]
    fn search_bucket(
        &mut self,
        index: &Tables,
        plan: &Plan,
        (bucket, word): (Span, u64),
        memory: &Memory,
        judge: &mut impl Judge,
    ) -> bool {
        let table = &index.tables[plan.table];
        plan.visit(table, bucket, word, &index.neighbours, |runs| {
            let matches = |run: &&Run| {
                !plan.loose
                    || plan.matches(index.nodes.situation(run.shared.node), &self.key, &index.neighbours)
            };
            let age = |run: &Run| if table.by_node { memory.age(run.shared.node) } else { u32::MAX };
            self.pieces.extend(runs.iter().filter(matches).map(|run| piece(plan.table, run, age(run))));
        });
        !self.pieces.is_empty() && self.sift(index, plan, memory, judge)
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
        let (mut left, mut weak) = self.reject(index, judge);
        if left < plan.min_count.into() {
            self.pieces
                .iter_mut()
                .filter(|piece| piece.fate == Fate::Kept)
                .for_each(|piece| piece.fate = Fate::TooFew);
            return false;
        }
        while weak != 0 {
            let bit = weak.trailing_zeros() as usize;
            weak &= weak - 1;
            match index.weak.get(bit) {
                Some(&filter) if !self.holds_now(index, filter) => {}
                Some(&filter) => left = self.rank(bit, filter, left),
                None => left = self.rank(bit, index.filters.len() + bit - 32, left),
            }
        }
        true
    }

    fn split_out_recent(&mut self, index: &Tables, plan: &Plan, memory: &Memory) {
        let Some(number) = index.node_table else { return };
        let table = &index.tables[number];
        for (age, &node) in (0..).zip(memory.ids()).filter(|(_, node)| **node != NodeId::NONE) {
            let situation = index.nodes.situation(node);
            if plan.matches(situation, &self.key, &index.neighbours) && memory.age(node) == age {
                let runs = table.runs(table.bucket(situation, 0), table.word(situation), u64::MAX);
                for run in runs.iter().filter(|run| run.shared.node == node) {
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

    /// Returns how many steps are left, and the bits of the weak filters that select some of those but not all.
    #[inline]
    fn reject(&mut self, index: &Tables, judge: &impl Judge) -> (i64, u64) {
        let rejecting = judge
            .verdicts()
            .iter()
            .enumerate()
            .map(|(bit, verdict)| u32::from(*verdict == Verdict::Reject) << bit);
        let rejecting: u32 = rejecting.sum();
        let (mut left, mut some, mut all) = (0, 0, u64::MAX);
        let mut pieces = std::mem::take(&mut self.pieces);
        for piece in &mut pieces {
            let kind = index.kinds.get(piece.kind);
            let (repeated, by_age) = index.by_age.get(piece.age as usize).copied().unwrap_or_default();
            piece.action = kind.action;
            piece.weak = u64::from(kind.weak | repeated) | u64::from(piece.coded & !rejecting) << 32;
            let by_terms = kind
                .rejects
                .iter()
                .map(|&filter| filter as usize)
                .find(|&filter| self.holds_now(index, filter));
            let by_code = (piece.coded & rejecting != 0)
                .then(|| index.filters.len() + (piece.coded & rejecting).trailing_zeros() as usize);
            if !judge.is_legal(kind.symbol) {
                piece.fate = Fate::Illegal;
            } else if let Some(filter) = by_terms.or(by_age).or(by_code) {
                piece.fate = Fate::Rejected(by_age.map_or(filter, |earlier| earlier.min(filter)));
            } else {
                (left, some, all) = (left + piece.count(), some | piece.weak, all & piece.weak);
            }
        }
        self.pieces = pieces;
        (left, some & !all)
    }

    /// Drops what a weak filter selects, unless that is all of the `left` steps. Returns how many are left then.
    #[inline]
    fn rank(&mut self, bit: usize, filter: usize, left: i64) -> i64 {
        let selected = |piece: &Piece| (piece.fate == Fate::Kept) & (piece.weak >> bit & 1 == 1);
        let dropped: i64 = self.pieces.iter().map(|piece| i64::from(selected(piece)) * piece.count()).sum();
        if dropped == left {
            return left;
        }
        for piece in &mut self.pieces {
            piece.fate = if selected(piece) { Fate::Dropped(filter) } else { piece.fate };
        }
        left - dropped
    }

    /// Whether the filter's terms on `now.` hold, if it has any.
    #[inline]
    fn holds_now(&mut self, index: &Tables, filter: usize) -> bool {
        *self.holds[filter].get_or_insert_with(|| match &index.filters[filter].rule {
            Rule::When(selector) => selector.holds_now(&self.now),
            Rule::Repeats(_) | Rule::Code => true,
        })
    }

    /// Whether a filter selects a piece, for a trace.
    pub(crate) fn selects(&mut self, index: &Tables, filter: usize, piece: &Piece) -> bool {
        let kind = index.kinds.get(piece.kind);
        match index.filters.get(filter).map(|filter| &filter.rule) {
            Some(Rule::When(_)) => {
                let is_weak = index.weak.binary_search(&filter).is_ok_and(|bit| kind.weak >> bit & 1 == 1);
                (is_weak || kind.rejects.contains(&(filter as u32))) && self.holds_now(index, filter)
            }
            Some(Rule::Repeats(depth)) => (piece.age as usize) < *depth,
            Some(Rule::Code) | None => piece.coded >> (filter - index.filters.len()) & 1 == 1,
        }
    }
}

#[inline]
fn piece(table: usize, run: &Run, age: u32) -> Piece {
    let (table, members, kind, node) = (table as u32, run.members, run.shared.kind, run.shared.node);
    Piece {
        table,
        members,
        base: 0,
        kind,
        action: 0,
        node,
        age,
        negative: false,
        weak: 0,
        coded: 0,
        fate: Fate::Kept,
    }
}
