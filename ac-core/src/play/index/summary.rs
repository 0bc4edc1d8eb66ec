//! Summaries of long runs, which give the heaviest step and the means of numbers without a visit to every step.
//!
//! A run is halved, again and again, at the highest bit in which its positions differ. Each *stretch* that this gives
//! has a summary, unless it is short. Any part of the run is then covered by a few stretches. Since the borders depend
//! on the positions alone, a step that comes or goes changes only the stretches around it.

use std::ops::Range;

use foldhash::HashMap;

use super::places::Places;
use super::table::Table;
use super::{Expectations, Member, NodeId, Position, Rung, Span, Tables};
use crate::base::parallel;
use crate::model::knowledge::Weight;

/// A stretch of up to this many steps is read step by step.
const SHORT: usize = 48;
/// If a `repeats` filter looks back on as many nodes as this, all of a stretch's leaders may be recent. Its halves are
/// then asked in turn.
const MOST_LEADERS: usize = 33;

/// A node's heaviest step in a stretch; of equals, the earliest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leader {
    pub(crate) weight: Weight,
    pub(crate) position: Position,
    pub(crate) node: NodeId,
}

/// One axis over some steps. The sums wrap, because a part that is added and taken away again may be of any size.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AxisSum {
    /// The weight of the steps that have a value.
    weight: i128,
    /// Their values in [fractions](Self::FRACTIONS), each times its weight.
    total: i128,
}

impl AxisSum {
    /// Whole numbers add up alike in any order, and so on every platform.
    const FRACTIONS: f64 = (1 << 30) as f64;

    /// That of one step with a weight of one unit. NaN is no value.
    #[inline]
    pub(crate) fn of(value: f64) -> Self {
        Self { weight: (!value.is_nan()).into(), total: ((value * Self::FRACTIONS) as i64).into() }
    }

    #[inline]
    pub(crate) fn add(&mut self, other: Self, times: i128) {
        self.weight = self.weight.wrapping_add(other.weight.wrapping_mul(times));
        self.total = self.total.wrapping_add(other.total.wrapping_mul(times));
    }

    /// The mean. It is counted from the value of `one` of the steps, which keeps it exact where they all agree.
    #[inline]
    pub(crate) fn mean(self, one: f64) -> f64 {
        let above = self.total - Self::of(one).total * self.weight;
        one + above.checked_div(self.weight).unwrap_or(0) as f64 / Self::FRACTIONS
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Summary {
    /// The best of the leaders, the heaviest first and then the earliest.
    pub(crate) leaders: Vec<Leader>,
    /// Whether every node of the stretch has its leader there.
    pub(crate) is_complete: bool,
    pub(crate) axes: Box<[AxisSum]>,
    /// The sum of the steps' [`Expectations`], each times its weight.
    pub(crate) expected: Box<[i128]>,
}

impl Summary {
    /// Whether a step of this weight, which comes after all that were offered, may be among the `most` leaders.
    #[inline]
    fn has_room_for(&self, weight: Weight, most: usize) -> bool {
        self.leaders.len() < most || self.leaders.last().is_some_and(|last| last.weight < weight)
    }

    fn offer(&mut self, leader: Leader, most: usize) {
        match self.leaders.iter().position(|known| known.node == leader.node) {
            Some(place) if self.leaders[place].weight >= leader.weight => return,
            Some(place) => drop(self.leaders.remove(place)),
            None => self.leaders.truncate(most - 1),
        }
        self.leaders.insert(self.leaders.partition_point(|known| known.weight >= leader.weight), leader);
    }
}

/// Where the steps of a table are read from.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) places: &'a Places,
    pub(super) table: &'a Table,
    pub(super) expectations: Option<&'a Expectations>,
}

/// The summaries of one table.
#[derive(Clone, Debug)]
pub(crate) struct Summaries {
    /// How many leaders, axes and expected numbers each has. With none, there are no summaries.
    leaders: usize,
    axes: usize,
    expected: usize,
    /// What every step weighs, if the table keeps no weights.
    usual_weight: Weight,
    /// By a stretch's first and last positions, which no other stretch of the table has.
    of: HashMap<(Position, Position), Summary>,
}

/// What a stretch is known by. `None` if it is short.
#[inline]
fn ends(members: &[Member]) -> Option<(Position, Position)> {
    (members.len() > SHORT).then(|| (members[0].position, members[members.len() - 1].position))
}

/// The first position of the second half of a stretch with these ends, and how many members come before it.
#[inline]
fn border(members: &[Member], (first, last): (Position, Position)) -> (Position, usize) {
    let border = last & Position::MAX << (first ^ last).ilog2();
    (border, members.partition_point(|member| member.position < border))
}

impl Summaries {
    /// Goes through a run's `members` in stretches, each with its summary unless it is short.
    /// If a summary does not tell `visit` enough, it returns false, and is shown the halves.
    #[inline(always)]
    pub(crate) fn cover(
        &self,
        members: &[Member],
        mut visit: impl FnMut(Range<usize>, Option<&Summary>) -> bool,
    ) {
        if members.len() <= SHORT {
            visit(0..members.len(), None);
        } else {
            self.cover_range(members, 0..members.len(), &mut visit);
        }
    }

    fn cover_range(
        &self,
        members: &[Member],
        range: Range<usize>,
        visit: &mut impl FnMut(Range<usize>, Option<&Summary>) -> bool,
    ) {
        let Some(ends) = ends(&members[range.clone()]) else {
            visit(range, None);
            return;
        };
        if !self.of.get(&ends).is_some_and(|summary| visit(range.clone(), Some(summary))) {
            let middle = range.start + border(&members[range.clone()], ends).1;
            self.cover_range(members, range.start..middle, visit);
            self.cover_range(members, middle..range.end, visit);
        }
    }

    /// Drops the summaries of a run that a change at this position would spoil.
    pub(super) fn drop_around(&mut self, mut members: &[Member], position: Position) {
        while let Some(ends) = ends(members) {
            self.of.remove(&ends);
            let (border, before) = border(members, ends);
            members = if position < border { &members[..before] } else { &members[before..] };
        }
    }

    /// Makes the summaries that a run lacks.
    pub(super) fn fill(&mut self, source: Source, run: Span) {
        if self.leaders + self.axes + self.expected > 0 {
            self.fill_stretch(source, run, 0..run.len as usize);
        }
    }

    fn fill_stretch(&mut self, source: Source, run: Span, range: Range<usize>) {
        let members = &source.table.members.get(run)[range.clone()];
        let Some(ends) = ends(members).filter(|ends| !self.of.contains_key(ends)) else { return };
        let middle = range.start + border(members, ends).1;
        let mut summary = Summary {
            leaders: Vec::with_capacity(self.leaders),
            is_complete: false,
            axes: vec![AxisSum::default(); self.axes].into(),
            expected: vec![0; self.expected].into(),
        };
        for half in [range.start..middle, middle..range.end] {
            self.fill_stretch(source, run, half.clone());
            self.add_stretch(source, run, half, &mut summary);
        }
        summary.is_complete = summary.leaders.len() < self.leaders;
        self.of.insert(ends, summary);
    }

    fn add_stretch(&self, source: Source, run: Span, range: Range<usize>, summary: &mut Summary) {
        let members = source.table.members.get(run);
        if let Some(ends) = ends(&members[range.clone()]) {
            let part = &self.of[&ends];
            for &leader in &part.leaders {
                if summary.has_room_for(leader.weight, self.leaders) {
                    summary.offer(leader, self.leaders);
                }
            }
            summary.expected.iter_mut().zip(&part.expected).for_each(|(sum, part)| *sum += part);
            return summary.axes.iter_mut().zip(&part.axes).for_each(|(sum, &part)| sum.add(part, 1));
        }
        for place in range {
            let position = members[place].position;
            let weight = source.table.weight_in(run, place).unwrap_or(self.usual_weight);
            if summary.has_room_for(weight, self.leaders) {
                let node = source.places.placed(position).node;
                summary.offer(Leader { weight, position, node }, self.leaders);
            }
            if let Some(expectations) = source.expectations {
                let numbers = expectations.of(source.places.placed(position).node);
                for (sum, &number) in summary.expected.iter_mut().zip(numbers) {
                    *sum += i128::from(weight.0) * i128::from(number);
                }
            }
            for (axis, sum) in summary.axes.iter_mut().enumerate() {
                sum.add(AxisSum::of(source.places.axis(position, axis)), weight.0.into());
            }
        }
    }
}

impl Tables {
    /// Gives each filled table the summaries that its searches can need.
    pub(super) fn summarize(&mut self, growable: bool) {
        self.summaries = parallel::map((0..self.tables.len()).collect(), |number| {
            let table = &self.tables[number];
            let is_averaged = self.rungs.iter().any(|rung| {
                matches!(rung, Rung::Nearest(plan) if plan.table == number || self.node_table == Some(number))
            });
            // One leader more than there are recent nodes leaves one that is not recent.
            let leaders = match self.repeats > 0 && !table.by_node {
                true => MOST_LEADERS.min(self.repeats + 1),
                false => usize::from(growable || !self.uniform),
            };
            let axes = if is_averaged { self.knowledge.profile().recording.axes.len() } else { 0 };
            let expectations = self.expectations.as_ref();
            let expected = expectations.filter(|_| is_averaged).map_or(0, Expectations::width);
            let mut summaries =
                Summaries { leaders, axes, expected, usual_weight: self.heaviest, of: HashMap::default() };
            let source = Source { places: &self.places, table, expectations };
            for run in table.buckets().flat_map(|bucket| table.runs(bucket)) {
                summaries.fill(source, run.members);
            }
            if growable {
                summaries.of.reserve(super::pool::spare(summaries.of.len()));
            }
            summaries
        });
    }
}
