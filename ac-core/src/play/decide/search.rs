//! What every kind of level does with the steps that it has found: reject and rank them.

use std::ops::Range;

use super::adapting::AdaptingBuffers;
use super::memory::Memory;
use super::nearest::{NearestBuffers, Screen};
use super::piece::{Piece, Refusal};
use crate::base::symbol::Symbol;
use crate::model::knowledge::{Code, Step};
use crate::model::profile::Role;
use crate::model::profile::{Rule, Verdict};
use crate::model::selector::Alternatives;
use crate::play::index::{
    FIRST_TABLES, Holding, KindSet, LAST_REJECT_BIT, Position, Rung, Span, Tables, hash_after,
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
    /// Its action is the likeliest, and the agent is making a [mistake](crate::Difficulty::mistakes) or leaving a loop.
    Avoided,
}

/// What the game adds to the profile's filters.
pub(crate) trait Judge {
    fn allows_all(&self) -> bool;

    fn is_legal(&self, action: Symbol) -> bool;

    /// The verdicts of the filters written in code. They are numbered after the index's.
    fn verdicts(&self) -> &[Verdict];

    /// A bit for each of those that selects the step.
    fn selection(&mut self, step: Step) -> u32;
}

/// The current situation, and the buffers that searching it needs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Searcher {
    pub(crate) now: Vec<Symbol>,
    pub(super) key: Vec<u64>,
    /// The situation that `key` holds.
    packed: Vec<Symbol>,
    /// For each table, once it has been probed.
    pub(super) buckets: Vec<Option<Span>>,
    /// The table that was searched last, and the situation's word there.
    pub(super) word: Option<(usize, u64)>,
    /// For each filter, the alternatives whose terms on `now.` hold, once that has been asked.
    holds: Vec<Option<Alternatives>>,
    pub(crate) pieces: Vec<Piece>,
    /// The bits, as in a piece, of the weak filters that dropped something.
    dropping: u64,
    too_few: bool,
    /// Steps that are treated as if they were not there.
    pub(crate) left_out: Vec<Range<Position>>,
    /// The place in the blend of the trainer whose steps alone are searched.
    pub(super) trainer: Option<usize>,
    /// The character and phase whose leanings count, and for each of those the alternatives that hold now.
    pub(super) role: Option<Role>,
    pub(super) leaning: Vec<Alternatives>,
    /// The action that a detour passes over, and whether that is to leave a loop.
    pub(super) avoided: Option<Code>,
    pub(super) leaves_loop: bool,
    /// Whether a nearest level keeps all the rejected steps that it passes over, which only explanations need.
    pub(crate) explains: bool,
    /// Whether the last descent was answered by a correction.
    pub(crate) is_corrected: bool,
    pub(super) nearest: NearestBuffers,
    pub(super) adapting: AdaptingBuffers,
    /// The edits that hold for borrowed steps in the search that was made last.
    pub(super) holding: Holding,
}

/// A summary of the pieces that have not been rejected.
#[derive(Clone, Copy)]
struct Survivors {
    steps: i64,
    /// The weak filters that select some of them, and those that select all.
    some: u64,
    all: u64,
    reject_bits: u32,
}

impl Searcher {
    /// Takes all the memory that any search of this index can need.
    pub(crate) fn reserve(&mut self, index: &Tables, single_steps: bool) {
        let widest = index.tables.iter().map(|table| table.widest).max().unwrap_or(0);
        let steps = index.len();
        let nearest = self.nearest.reserve(index);
        let recent_pieces =
            index.node_table.map_or(0, |table| 2 * index.repeats * index.tables[table].widest).min(2 * steps);
        self.pieces.clear();
        self.pieces.reserve(widest + nearest + if single_steps { steps } else { recent_pieces });
        self.now.resize(index.layout.fields.len(), Symbol::MISSING);
        self.packed.clear();
        self.packed.resize(self.now.len(), Symbol::MISSING);
        self.key.clear();
        self.key.resize(index.layout.words, 0);
        self.buckets.resize(index.tables.len(), None);
        self.holds.resize(index.general_filters, None);
        self.leaning.clear();
        self.leaning.reserve(index.cast.most_leanings());
        self.adapting.reserve();
        self.holding.clear_for(&index.borrowed);
    }

    /// Readies the searches of `now`.
    #[inline]
    pub(crate) fn begin(&mut self, index: &Tables, memory: &Memory) {
        index.repack(&mut self.packed, &self.now, &mut self.key);
        self.buckets.fill(None);
        self.holds.fill(None);
        self.word = None;
        self.adapting.is_predicted = false;
        // Most of a decision is spent on cache misses. Probing the first tables together lets those overlap.
        let mut hashes = [None; FIRST_TABLES];
        for (hash, &number) in hashes.iter_mut().zip(&index.first_tables) {
            *hash = self.hash(index, number, memory);
            hash.inspect(|&hash| index.tables[number].fetch_bucket(hash));
        }
        for (hash, &number) in hashes.iter().zip(&index.first_tables) {
            let table = &index.tables[number];
            let bucket = hash.map_or(Span::default(), |hash| table.bucket(hash));
            table.fetch_runs(bucket);
            self.buckets[number] = Some(bucket);
        }
    }

    #[inline]
    pub(super) fn hash(&self, index: &Tables, number: usize, memory: &Memory) -> Option<u64> {
        let table = &index.tables[number];
        let hash = table.hash(&self.key);
        if table.chained { Some(hash_after(hash, memory.chain?)) } else { Some(hash) }
    }

    /// Searches one level, and says whether it answers. The pieces then tell the rest. A wait finds nothing.
    #[inline]
    pub(super) fn run(
        &mut self,
        index: &Tables,
        rung: &Rung,
        memory: &Memory,
        judge: &mut impl Judge,
    ) -> bool {
        self.pieces.clear();
        match rung {
            Rung::Exact(plan) => self.run_exact(index, plan, memory, judge),
            Rung::Nearest(plan) => self.run_nearest(index, plan, memory, judge),
            Rung::Wait(_) => false,
        }
    }

    /// What became of one of the pieces.
    pub(crate) fn fate(&self, index: &Tables, piece: &Piece) -> Fate {
        match (piece.refusal, piece.weak & self.dropping) {
            (Some(Refusal::Illegal), _) => Fate::Illegal,
            (Some(Refusal::Avoided), _) => Fate::Avoided,
            (Some(Refusal::Filter(filter)), _) => Fate::Rejected(filter as usize),
            (None, _) if self.too_few => Fate::TooFew,
            (None, 0) => Fate::Kept,
            (None, bits) => Fate::Dropped(match bits.trailing_zeros() as usize {
                bit @ ..32 => index.weak[bit],
                bit => index.filters.len() + bit - 32,
            }),
        }
    }

    /// Whether its fate is [`Fate::Kept`].
    #[inline]
    pub(super) fn keeps(&self, piece: &Piece) -> bool {
        piece.refusal.is_none() & (piece.weak & self.dropping == 0) & !self.too_few
    }

    /// Takes out the steps that are left out, and marks those that are rejected. Returns a summary of the rest.
    #[inline]
    fn sift(&mut self, index: &Tables, memory: &Memory, judge: &mut impl Judge) -> Survivors {
        if self.trainer.is_some() {
            self.pieces.retain(|piece| index.kinds.get(piece.kind).turns.include(self.trainer));
        }
        if !self.left_out.is_empty() {
            self.leave_out(index);
        }
        if !judge.verdicts().is_empty() {
            self.ask_about_each(index, memory, judge);
        }
        let mut left = self.left();
        if self.may_reject(index, left.reject_bits, judge) {
            self.reject(index, judge);
            left = self.left();
        }
        left
    }

    /// How many steps of the pieces are neither left out nor rejected.
    pub(super) fn count_allowed(&mut self, index: &Tables, memory: &Memory, judge: &mut impl Judge) -> u32 {
        self.sift(index, memory, judge).steps as u32
    }

    /// What can be said in this decision of steps by their kind alone.
    pub(super) fn screen_kinds(&mut self, index: &Tables, judge: &impl Judge) -> Screen {
        let mut screen = Screen { wanted: KindSet::ALL, doubtful: KindSet::NONE };
        let mut rejects_by_kind =
            self.holding.rejects || !judge.allows_all() || self.avoided.is_some() || self.trainer.is_some();
        let mut rejects_singly = !self.left_out.is_empty() || bits_of(judge, Verdict::Reject) != 0;
        for (number, filter) in index.filters[..index.general_filters].iter().enumerate() {
            match filter.rule {
                _ if filter.verdict == Verdict::Weak => {}
                Rule::When(_) => rejects_by_kind |= self.holds_now(index, number),
                _ => rejects_singly = true,
            }
        }
        if rejects_by_kind {
            screen.wanted = KindSet::NONE;
            for (id, kind) in index.kinds.recorded() {
                let is_searched = kind.turns.include(self.trainer);
                let is_refused = self.avoided == Some(kind.action)
                    || !judge.is_legal(kind.symbol)
                    || self.holding.rejects_any(&kind.edits)
                    || kind
                        .rejects
                        .iter()
                        .any(|&(filter, met)| self.met_now(index, filter as usize).meet(met));
                if is_refused || !is_searched {
                    screen.doubtful.add(KindSet::of(id));
                }
                if is_searched && (self.explains || !is_refused) {
                    screen.wanted.add(KindSet::of(id));
                }
            }
        }
        if rejects_singly {
            screen.doubtful = KindSet::ALL;
        }
        screen
    }

    /// Rejects and ranks the pieces that matched. Returns whether enough steps are left for an answer.
    pub(super) fn reject_and_rank(
        &mut self,
        index: &Tables,
        min_count: u32,
        memory: &Memory,
        judge: &mut impl Judge,
    ) -> bool {
        if index.has_weak_alternatives {
            self.settle_partly_weak(index);
        }
        let left = self.sift(index, memory, judge);
        self.dropping = 0;
        self.too_few = left.steps < min_count.into();
        // Only a filter that selects some but not all can drop anything.
        let mut weak = if self.too_few { 0 } else { left.some & !left.all };
        while weak != 0 {
            let bit = weak.trailing_zeros() as usize;
            weak &= weak - 1;
            if index.weak.get(bit).is_none_or(|&filter| self.holds_now(index, filter)) {
                self.rank(1 << bit);
            }
        }
        !self.too_few
    }

    /// Unmarks the pieces that meet only such alternatives of a weak filter as do not hold now.
    #[cold]
    fn settle_partly_weak(&mut self, index: &Tables) {
        for place in 0..self.pieces.len() {
            for &(bit, met) in &index.kinds.get(self.pieces[place].kind).partly_weak {
                if !self.met_now(index, index.weak[bit as usize]).meet(met) {
                    self.pieces[place].weak &= !(1 << bit);
                }
            }
        }
    }

    /// Cuts the steps that are left out, such as a replayed recording's own, out of the pieces.
    fn leave_out(&mut self, index: &Tables) {
        for place in 0..if index.is_thinned { 0 } else { self.pieces.len() } {
            for range in &self.left_out {
                let (rest, members) = (self.pieces[place], self.pieces[place].members(index));
                let [from, to] = [range.start, range.end]
                    .map(|end| members.partition_point(|member| member.position < end));
                // The ranges rise, so what comes before this one is done with.
                if from < to {
                    self.pieces.push(rest.part(index, 0..from));
                    self.pieces[place] = rest.part(index, to..members.len());
                }
            }
        }
        self.pieces.retain(|piece| piece.count() != 0);
    }

    /// A filter in code may treat any two steps differently, so each step becomes a piece of its own.
    fn ask_about_each(&mut self, index: &Tables, memory: &Memory, judge: &mut impl Judge) {
        let (runs, weak) = (self.pieces.len(), bits_of(judge, Verdict::Weak));
        for place in 0..runs {
            let whole = self.pieces[place];
            for (offset, member) in whole.members(index).iter().enumerate() {
                let mut piece = whole.part(index, offset..offset + 1);
                piece.node = index.places.placed(member.position).node;
                piece.coded = judge.selection(index.step(member.position));
                piece.weak |= u64::from(piece.coded & weak) << 32;
                self.pieces.push(piece.aged(index, memory.age(piece.node)));
            }
        }
        self.pieces.drain(..runs);
    }

    #[inline]
    fn left(&self) -> Survivors {
        let mut left = Survivors { steps: 0, some: 0, all: u64::MAX, reject_bits: 0 };
        for piece in self.pieces.iter().filter(|piece| piece.refusal.is_none()) {
            left.steps += piece.count();
            left.some |= piece.weak;
            left.all &= piece.weak;
            left.reject_bits |= piece.reject_bits;
        }
        left
    }

    /// Most decisions reject nothing, and this tells so without asking about each piece.
    #[inline]
    fn may_reject(&mut self, index: &Tables, mut reject_bits: u32, judge: &impl Judge) -> bool {
        while reject_bits != 0 {
            let filter = reject_bits.trailing_zeros() as usize;
            if filter == LAST_REJECT_BIT || self.holds_now(index, filter) {
                return true;
            }
            reject_bits &= reject_bits - 1;
        }
        self.holding.rejects || !judge.allows_all() || !judge.verdicts().is_empty() || self.avoided.is_some()
    }

    fn reject(&mut self, index: &Tables, judge: &impl Judge) {
        let rejecting = bits_of(judge, Verdict::Reject);
        for place in 0..self.pieces.len() {
            let Piece { kind, age, coded, .. } = self.pieces[place];
            let kind = index.kinds.get(kind);
            let by_terms = kind
                .rejects
                .iter()
                .find(|&&(filter, met)| self.met_now(index, filter as usize).meet(met))
                .map(|&(filter, _)| filter as usize);
            let by_age = index.by_age.get(age as usize).and_then(|verdicts| verdicts.rejected_by);
            let by_edit = index.borrowed.rejections(&kind.edits, &self.holding).min();
            let by_code = (coded & rejecting != 0)
                .then(|| index.filters.len() + (coded & rejecting).trailing_zeros() as usize);
            if !judge.is_legal(kind.symbol) {
                self.pieces[place].refusal = Some(Refusal::Illegal);
            } else if let Some(first) = [by_terms, by_age, by_edit, by_code].into_iter().flatten().min() {
                self.pieces[place].refusal = Some(Refusal::Filter(first as u32));
            } else if self.avoided == Some(kind.action) {
                self.pieces[place].refusal = Some(Refusal::Avoided);
            }
        }
    }

    /// Drops what a weak filter selects, unless that is all that is left.
    #[inline]
    fn rank(&mut self, filter: u64) {
        let (mut spared, mut strays) = (0, 0);
        for piece in &self.pieces {
            let steps = i64::from(self.keeps(piece) & (piece.weak & filter == 0)) * piece.count();
            spared += steps;
            strays += i64::from(piece.is_stray()) * steps;
        }
        // Authored steps that do not match must not be all that is left where there were others.
        let has_others = || {
            let others = self.pieces.iter().filter(|piece| self.keeps(piece) && !piece.is_stray());
            others.map(Piece::count).sum::<i64>() > 0
        };
        if spared > strays || (spared > 0 && !has_others()) {
            self.dropping |= filter;
        }
    }

    /// Whether the filter's terms on `now.` hold, if it has any.
    #[inline]
    fn holds_now(&mut self, index: &Tables, filter: usize) -> bool {
        self.met_now(index, filter).any()
    }

    #[inline]
    fn met_now(&mut self, index: &Tables, filter: usize) -> Alternatives {
        *self.holds[filter].get_or_insert_with(|| match &index.filters[filter].rule {
            Rule::When(selector) => selector.met_now(&self.now),
            Rule::Repeats(_) | Rule::Code => Alternatives::ALL,
        })
    }

    /// Whether a filter selects a piece, for a trace.
    pub(crate) fn selects(&mut self, index: &Tables, filter: usize, piece: &Piece) -> bool {
        let kind = index.kinds.get(piece.kind);
        match index.filters.get(filter).map(|filter| &filter.rule) {
            Some(_) if index.borrowed.rejections(&kind.edits, &self.holding).any(|by| by == filter) => true,
            Some(Rule::When(_)) => {
                let is_weak = index.weak.binary_search(&filter).is_ok_and(|bit| piece.weak >> bit & 1 == 1);
                let rejects = kind.rejects.iter().find(|&&(number, _)| number as usize == filter);
                let met = rejects.map(|&(_, met)| met).or(is_weak.then_some(Alternatives::ALL));
                met.is_some_and(|met| self.met_now(index, filter).meet(met))
            }
            Some(Rule::Repeats(depth)) => (piece.age as usize) < *depth,
            Some(Rule::Code) | None => piece.coded >> (filter - index.filters.len()) & 1 == 1,
        }
    }
}

/// The bits of the filters in code that have this verdict.
#[inline]
fn bits_of(judge: &impl Judge, verdict: Verdict) -> u32 {
    judge.verdicts().iter().enumerate().map(|(bit, own)| u32::from(*own == verdict) << bit).sum()
}
