//! Candidates are held as *pieces*: stretches of a run, whose steps every filter treats alike.
//!
//! A `repeats` filter treats the steps of a recently used node differently, but they lie scattered in a run of many
//! nodes. To avoid visiting that run's steps, the node's steps are added twice more: once as a *negative* piece, whose
//! count and weight cancel theirs in the run, and once as an ordinary piece that the filter can select.
//! What cancels may have more votes than a draw can count, so sums of votes wrap: only their net result is in range.

use std::{cmp::Reverse, ops::Range};

use super::memory::Memory;
use crate::model::knowledge::Code;
use crate::play::index::{
    AxisSum, Expectations, KindId, Member, NodeId, Position, RepeatVerdicts, Run, Span, Summary, Tables,
    reject_bit,
};

/// Why a piece takes no part in ranking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Refusal {
    Illegal,
    Avoided,
    Filter(u32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    table: u16,
    members: Span,
    /// The run's weight before the piece's first step.
    base: u64,
    pub(super) kind: KindId,
    pub(super) action: Code,
    /// [`NodeId::NONE`] if its steps are of several.
    pub(super) node: NodeId,
    /// See [`Memory::age`].
    pub(super) age: u32,
    negative: bool,
    /// A bit for each weak filter that selects it: the index's in their order, then from bit 32 those in code.
    pub(super) weak: u64,
    /// See [`Judge::selection`](super::search::Judge::selection).
    pub(super) coded: u32,
    /// The [bits](reject_bit) of the filters that reject it if their terms on `now.` hold.
    pub(super) reject_bits: u32,
    pub(super) refusal: Option<Refusal>,
    /// What each of its steps costs at a nearest level.
    pub(super) cost: u16,
    /// Its steps' weights count this many times in a draw. That is once, except at a nearest level or with a leaning.
    pub(super) votes: u64,
}

impl Piece {
    /// A whole run, as if its steps had not been used lately.
    #[inline]
    pub(super) fn of(index: &Tables, table: usize, run: &Run) -> Self {
        let kind = index.kinds.get(run.shared.kind);
        Self {
            table: table as u16,
            members: run.members,
            base: 0,
            kind: run.shared.kind,
            action: kind.action,
            node: run.shared.node,
            age: u32::MAX,
            negative: false,
            weak: kind.weak.into(),
            coded: 0,
            reject_bits: kind.reject_bits,
            refusal: None,
            cost: 0,
            votes: 1,
        }
    }

    /// The piece with the verdicts of the `repeats` filters on a node of this age.
    #[inline]
    pub(super) fn aged(self, index: &Tables, age: u32) -> Self {
        let RepeatVerdicts { weak, rejected_by } =
            index.by_age.get(age as usize).copied().unwrap_or_default();
        let reject_bits = self.reject_bits | rejected_by.map_or(0, reject_bit);
        Self { age, weak: self.weak | u64::from(weak), reject_bits, ..self }
    }

    pub(super) fn negated(self) -> Self {
        Self { negative: true, ..self }
    }

    #[inline]
    pub(super) fn members<'a>(&self, index: &'a Tables) -> &'a [Member] {
        index.tables[usize::from(self.table)].members.get(self.members)
    }

    #[inline]
    fn signed(&self, amount: u64) -> i64 {
        if self.negative { (amount as i64).wrapping_neg() } else { amount as i64 }
    }

    #[inline]
    pub(crate) fn count(&self) -> i64 {
        self.signed(self.members.len.into())
    }

    #[inline]
    pub(super) fn weight(&self, index: &Tables) -> i64 {
        self.weight_of_first(index, self.members.len as usize)
    }

    #[inline]
    pub(super) fn weight_of_first(&self, index: &Tables, steps: usize) -> i64 {
        self.signed(self.own_weight_of_first(index, steps).wrapping_mul(self.votes))
    }

    /// The same as the knowledge has it: without the sign and the votes.
    #[inline]
    fn own_weight_of_first(&self, index: &Tables, steps: usize) -> u64 {
        match index.uniform {
            true => steps as u64 * index.heaviest.0,
            false => self.sums(index)[..steps].last().map_or(0, |sum| sum - self.base),
        }
    }

    /// Only where the steps' weights differ.
    #[inline]
    fn sums<'a>(&self, index: &'a Tables) -> &'a [u64] {
        index.tables[usize::from(self.table)].sums(self.members)
    }

    /// The member at which its weight passes `point`.
    #[inline]
    pub(super) fn member_at(&self, index: &Tables, point: u64) -> Option<Member> {
        let passed = match index.uniform {
            true => (point / (index.heaviest.0 * self.votes)) as usize,
            false => self.sums(index).partition_point(|sum| (sum - self.base) * self.votes <= point),
        };
        self.members(index).get(passed).copied()
    }

    #[inline]
    fn own_weight_at(&self, index: &Tables, place: usize) -> u64 {
        if index.uniform {
            return index.heaviest.0;
        }
        self.own_weight_of_first(index, place + 1) - self.own_weight_of_first(index, place)
    }

    /// Whether negative pieces may take some of its steps away.
    #[inline]
    fn is_mixed(&self, memory: &Memory) -> bool {
        self.node == NodeId::NONE && !memory.ids().is_empty()
    }

    /// Whether its steps are authored ones, at a nearest level, which differ from the current situation.
    #[inline]
    pub(super) fn is_stray(&self) -> bool {
        self.kind.is_authored() && self.cost > 0
    }

    #[inline(always)]
    fn cover(&self, index: &Tables, visit: impl FnMut(Range<usize>, Option<&Summary>) -> bool) {
        index.summaries[usize::from(self.table)].cover(self.members(index), visit);
    }

    /// The greatest of its [`steps`](Self::steps), by weight and then by being early.
    #[inline]
    pub(super) fn heaviest(&self, index: &Tables, memory: &Memory) -> Option<(u64, Reverse<Position>)> {
        let first = self.members(index).first().filter(|_| !self.negative)?.position;
        let mixed = self.is_mixed(memory);
        let counts = |position| !mixed || memory.age(index.places.placed(position).node) == u32::MAX;
        if self.own_weight_at(index, 0) == index.heaviest.0 && counts(first) {
            return Some((index.heaviest.0 * self.votes, Reverse(first)));
        }
        let mut best = None;
        self.cover(index, |range, summary| {
            let Some(summary) = summary else {
                for place in range {
                    let position = self.members(index)[place].position;
                    let step = Some((self.own_weight_at(index, place), Reverse(position)));
                    if step > best && counts(position) {
                        best = step;
                    }
                }
                return true;
            };
            let leader = summary.leaders.iter().find(|leader| !mixed || memory.age(leader.node) == u32::MAX);
            best = best.max(leader.map(|leader| (leader.weight.0, Reverse(leader.position))));
            leader.is_some() || summary.is_complete
        });
        best.map(|(weight, position)| (weight * self.votes, position))
    }

    /// Adds its steps' values of an axis to `sum`, by their votes. A negative piece takes them away.
    #[inline]
    pub(super) fn add_axis(&self, index: &Tables, axis: usize, sum: &mut AxisSum) {
        let mut own = AxisSum::default();
        self.cover(index, |range, summary| {
            match summary {
                Some(summary) => own.add(summary.axes[axis], 1),
                None => {
                    for place in range {
                        let value = index.places.axis(self.members(index)[place].position, axis);
                        own.add(AxisSum::of(value), self.own_weight_at(index, place).into());
                    }
                }
            }
            true
        });
        sum.add(own, self.signed(self.votes).into());
    }

    /// Adds the numbers at these `places` of its steps' expectations to `sums`, likewise.
    #[inline]
    pub(super) fn add_expectations(
        &self,
        index: &Tables,
        expectations: &Expectations,
        places: &[usize],
        sums: &mut [i128],
    ) {
        let votes = i128::from(self.signed(self.votes));
        self.cover(index, |range, summary| {
            if let Some(summary) = summary {
                for (sum, &place) in sums.iter_mut().zip(places) {
                    *sum = sum.wrapping_add(summary.expected[place].wrapping_mul(votes));
                }
                return true;
            }
            for member in range {
                let numbers = expectations.of(index.places.placed(self.members(index)[member].position).node);
                let times = i128::from(self.own_weight_at(index, member)) * votes;
                for (sum, &place) in sums.iter_mut().zip(places) {
                    *sum = sum.wrapping_add(times.wrapping_mul(numbers[place].into()));
                }
            }
            true
        });
    }

    /// Its steps and their weights, in order, without those that a negative piece takes away.
    #[inline]
    pub(crate) fn steps<'a>(
        &'a self,
        index: &'a Tables,
        memory: &'a Memory,
    ) -> impl Iterator<Item = (Position, u64)> + 'a {
        let mixed = self.is_mixed(memory);
        let members = if self.negative { &[] } else { self.members(index) };
        let weight = |place| self.own_weight_at(index, place).wrapping_mul(self.votes);
        let steps = members.iter().enumerate().map(move |(place, step)| (step.position, weight(place)));
        steps.filter(move |&(position, _)| {
            !mixed || memory.age(index.places.placed(position).node) == u32::MAX
        })
    }

    /// The part of it in this range of its members.
    #[inline]
    pub(super) fn part(&self, index: &Tables, range: Range<usize>) -> Self {
        Self {
            members: Span { start: self.members.start + range.start as u32, len: range.len() as u32 },
            base: self.base + self.own_weight_of_first(index, range.start),
            ..*self
        }
    }
}
