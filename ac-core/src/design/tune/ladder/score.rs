//! What one confidence level would answer at every step of a sample, in one pass.
//!
//! This restates match, reject and rank for counts alone, without chains or `repeats`, because the search needs a
//! level scored in well under a millisecond. Every figure that is reported comes from a real replay.

use super::sample::{MOST_GROUPS, Sample};
use crate::base::hash;

/// The values of `min_count` that are tried.
pub(super) const MIN_COUNTS: [u32; 12] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64];
/// How many of those a number of candidates reaches.
const REACHED: [u8; 65] = {
    let (mut reached, mut count) = ([0; 65], 1);
    while count < reached.len() {
        reached[count] = reached[count - 1] + (MIN_COUNTS[reached[count - 1] as usize] == count as u32) as u8;
        count += 1;
    }
    reached
};
/// The merit of agreeing with the recording once.
pub(super) const AGREED: i32 = 1024;
/// A dynamic level that needs more work than this for each step matches too much to be of use.
const MOST_WORK_A_STEP: u64 = 300;

/// What a level matches on.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shape {
    /// Places in the sample's features, rising.
    pub(super) features: Vec<usize>,
    pub(super) dynamic: bool,
}

/// One confidence level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Rung {
    pub(super) shape: Shape,
    pub(super) min_count: u32,
}

/// How one level does at one step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mark {
    /// How many of [`MIN_COUNTS`] the candidates reach. 0 is no answer.
    pub(super) reached: u8,
    /// For holding the scorer against a replay.
    #[cfg(test)]
    pub(super) agreed: bool,
    /// Agreement, blended with how well the odds fit: see [`Odds::mark`].
    pub(super) merit: i16,
}

/// The steps sorted into cells of equal values. Within a cell they stay in order, and so by group.
#[derive(Clone)]
pub(super) struct Partition {
    steps: Vec<u32>,
    /// Where each cell begins in `steps`, then the end.
    starts: Vec<u32>,
}

impl Partition {
    pub(super) fn of(sample: &Sample, features: &[usize]) -> Self {
        let whole = Self { steps: (0..sample.len() as u32).collect(), starts: vec![0, sample.len() as u32] };
        features.iter().fold(whole, |cells, &feature| cells.split(sample, &cells.cell_numbers(), feature))
    }

    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    fn cell(&self, cell: usize) -> &[u32] {
        &self.steps[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }

    /// Each step's cell.
    pub(super) fn cell_numbers(&self) -> Vec<u32> {
        let mut numbers = vec![0; self.steps.len()];
        for cell in 0..self.len() {
            self.cell(cell).iter().for_each(|&step| numbers[step as usize] = cell as u32);
        }
        numbers
    }

    /// Splits every cell by one more feature, as one pass of a radix sort does.
    pub(super) fn split(&self, sample: &Sample, cell_numbers: &[u32], feature: usize) -> Self {
        let feature = &sample.features[feature];
        let (mut steps, mut next) = (vec![0; self.steps.len()], self.starts.clone());
        for &step in &feature.sorted {
            let place = &mut next[cell_numbers[step as usize] as usize];
            steps[*place as usize] = step;
            *place += 1;
        }
        let (mut starts, mut cells, mut last) = (vec![0; steps.len() + 1], 0, u64::MAX);
        for (place, &step) in steps.iter().enumerate() {
            let key = u64::from(cell_numbers[step as usize]) << 16 | u64::from(feature.codes[step as usize]);
            starts[cells] = place as u32;
            cells += usize::from(key != last);
            last = key;
        }
        starts[cells] = steps.len() as u32;
        starts.truncate(cells + 1);
        Self { steps, starts }
    }
}

/// The marks of a level whose features gave `cells`, and the work that it took. `None` if it cannot be scored.
pub(super) fn marks(sample: &Sample, shape: &Shape, cells: &Partition) -> (Option<Vec<Mark>>, u64) {
    let member = |&step: &u32| Member {
        step,
        kind: sample.kind_of[step as usize],
        group: sample.groups[step as usize],
    };
    let members: Vec<Member> = cells.steps.iter().map(member).collect();
    let cell = |cell: usize| &members[cells.starts[cell] as usize..cells.starts[cell + 1] as usize];
    let mut counter = MatchCounter::new(sample);
    let work = (sample.len() + cells.len()) as u64;
    if !shape.dynamic {
        for steps in (0..cells.len()).map(cell).filter(|steps| steps[0].group != steps[steps.len() - 1].group)
        {
            counter.add(steps, 0);
            counter.answer(steps, true);
        }
        return (Some(counter.marks), work);
    }
    let Some(points) = Points::of(sample, shape, cells) else { return (None, work) };
    let (mut visits, mut near) = (0, vec![0; cells.len()]);
    for bucket in points.sorted.chunk_by(|a, b| a.exact == b.exact) {
        let (mut first, mut end) = (0, 0);
        for point in bucket {
            first += bucket[first..].iter().take_while(|other| points.is_far_below(other, point)).count();
            end += bucket[end..].iter().take_while(|other| !points.is_far_below(point, other)).count();
            // Without a branch, which could not be predicted.
            let mut found = 0;
            for other in &bucket[first..end] {
                near[found] = other.cell;
                found += usize::from(points.are_near(point, other));
            }
            let steps = cell(point.cell as usize);
            let asking = steps.iter().fold(0, |groups, step| groups | 1 << step.group);
            for matched in near[..found].iter().map(|&near| cell(near as usize)) {
                counter.add(matched, asking);
                visits += matched.len() as u64;
            }
            counter.answer(steps, false);
            visits += (end - first) as u64 / 4;
            if visits > MOST_WORK_A_STEP * sample.len() as u64 {
                return (None, work + visits / 6);
            }
        }
    }
    (Some(counter.marks), work + visits / 6 + 4 * cells.len() as u64)
}

/// A step in a cell, with what is needed of it close at hand.
#[derive(Clone, Copy)]
struct Member {
    step: u32,
    kind: u32,
    group: u8,
}

/// The cells of a dynamic level as points, whose bins are packed in the lanes of a word to be compared at once.
struct Points {
    sorted: Vec<Point>,
    /// Each lane's reach, with the lane's top bit set. That bit survives a subtraction unless it goes below 0.
    reaches: u64,
    /// The reach of the highest lane, by which the points are sorted.
    top_reach: u64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    /// A hash of the values that must be equal.
    exact: u64,
    bins: u64,
    cell: u32,
}

impl Points {
    const LANE: u32 = 8;
    const TOP_BITS: u64 = u64::from_ne_bytes([0x80; 8]);

    fn of(sample: &Sample, shape: &Shape, cells: &Partition) -> Option<Self> {
        let mut sorted: Vec<Point> =
            (0..cells.len() as u32).map(|cell| Point { exact: 0, bins: 0, cell }).collect();
        let (mut reaches, mut shift) = (0, u64::BITS);
        for feature in shape.features.iter().map(|&feature| &sample.features[feature]) {
            let code = |point: &Point| u64::from(feature.codes[cells.cell(point.cell as usize)[0] as usize]);
            let reach = u64::from(feature.reach?);
            if reach == 0 {
                for point in &mut sorted {
                    point.exact = hash::chain(point.exact, code(point));
                }
                continue;
            }
            let highest = u64::from(feature.codes[*feature.sorted.last()? as usize]);
            shift = shift.checked_sub(Self::LANE).filter(|_| highest + 2 * reach < 0x80)?;
            reaches |= reach << shift;
            for point in &mut sorted {
                // Bins move up by the reach, which leaves the missing value without neighbours.
                point.bins |= if code(point) == 0 { 0 } else { (code(point) + reach) << shift };
            }
        }
        sorted.sort_unstable();
        Some(Self {
            sorted,
            reaches: reaches | Self::TOP_BITS,
            top_reach: reaches >> (u64::BITS - Self::LANE),
        })
    }

    #[inline]
    fn is_far_below(&self, low: &Point, high: &Point) -> bool {
        let top = |point: &Point| point.bins >> (u64::BITS - Self::LANE);
        top(low) + self.top_reach < top(high)
    }

    /// Whether the bins differ by at most the reach in every lane.
    #[inline]
    fn are_near(&self, a: &Point, b: &Point) -> bool {
        (a.bins + self.reaches - b.bins) & (b.bins + self.reaches - a.bins) & Self::TOP_BITS == Self::TOP_BITS
    }
}

/// Counts the steps that match one cell, and marks that cell's steps.
struct MatchCounter<'a> {
    sample: &'a Sample,
    by_kind: Vec<u32>,
    /// The first `kinds` of these are the kinds whose count is not 0.
    present: Vec<u32>,
    kinds: usize,
    /// For each group that asks, the kinds of its own matches, which do not count for it.
    own: [Vec<u32>; MOST_GROUPS],
    odds: Odds,
    marks: Vec<Mark>,
}

impl<'a> MatchCounter<'a> {
    fn new(sample: &'a Sample) -> Self {
        Self {
            sample,
            by_kind: vec![0; sample.kinds.len()],
            present: vec![0; sample.kinds.len() + 1],
            kinds: 0,
            own: std::array::from_fn(|_| Vec::new()),
            odds: Odds {
                by_action: vec![0; sample.actions],
                blend: Odds::blend(sample.len()),
                ..Odds::default()
            },
            marks: vec![Mark::default(); sample.len()],
        }
    }

    /// Counts matches. `asking` has a bit for each group that will be answered.
    #[inline]
    fn add(&mut self, steps: &[Member], asking: u64) {
        for &Member { kind, group, .. } in steps {
            let count = &mut self.by_kind[kind as usize];
            self.present[self.kinds] = kind;
            self.kinds += usize::from(*count == 0);
            *count += 1;
            if asking >> group & 1 == 1 {
                self.own[usize::from(group)].push(kind);
            }
        }
    }

    /// Marks `steps` from the matches counted, leaving out each step's own group. With `alone`, the matches are just
    /// these steps; otherwise [`add`](Self::add) has noted which belong to their groups.
    fn answer(&mut self, steps: &[Member], alone: bool) {
        let (sample, present) = (self.sample, &self.present[..std::mem::take(&mut self.kinds)]);
        for run in steps.chunk_by(|a, b| a.group == b.group) {
            let own = &mut self.own[usize::from(run[0].group)];
            if alone {
                own.extend(run.iter().map(|step| step.kind));
            }
            own.iter().for_each(|&kind| self.by_kind[kind as usize] -= 1);
            let mut ranked_for = None;
            for (step, kind) in run.iter().map(|member| (member.step as usize, member.kind as usize)) {
                if ranked_for.replace(sample.now[step]) != Some(sample.now[step]) {
                    self.odds.rank(sample, present, &self.by_kind, sample.now[step]);
                }
                self.marks[step] = self.odds.mark(sample.kinds[kind].action);
            }
            own.drain(..).for_each(|kind| self.by_kind[kind as usize] += 1);
        }
        present.iter().for_each(|&kind| self.by_kind[kind as usize] = 0);
    }
}

/// The steps left after the filters, by action.
#[derive(Default)]
struct Odds {
    by_action: Vec<u32>,
    /// The actions that may have a count.
    actions: Vec<u16>,
    reached: u8,
    likeliest: u16,
    /// The share of one step.
    share: f32,
    /// The sum of the squared probabilities.
    squares: f32,
    blend: f32,
}

impl Odds {
    /// The share of merit that is the fit of the odds. The fewer the steps, the less agreement can be trusted.
    fn blend(steps: usize) -> f32 {
        1.0 - (steps as f32 / 50_000.0).min(0.4)
    }

    #[inline]
    fn rank(&mut self, sample: &Sample, present: &[u32], by_kind: &[u32], now: u64) {
        self.actions.drain(..).for_each(|action| self.by_action[usize::from(action)] = 0);
        let counted = present.iter().map(|&kind| (sample.kinds[kind as usize], by_kind[kind as usize]));
        let left = |dropping: u64| counted.clone().filter(move |(kind, _)| kind.selected & dropping == 0);
        let mut dropping = now & sample.rejecting;
        let mut weak = now & !sample.rejecting;
        let unranked = (weak != 0).then(|| left(dropping).map(|(_, count)| count).sum());
        while weak != 0 {
            let filter = weak & weak.wrapping_neg();
            dropping |= if left(dropping | filter).any(|(_, count)| count > 0) { filter } else { 0 };
            weak ^= filter;
        }
        let (mut total, mut squares, mut best) = (0, 0, 0);
        for (kind, count) in left(dropping) {
            let sum = &mut self.by_action[usize::from(kind.action)];
            squares += u64::from(count) * u64::from(2 * *sum + count);
            *sum += count;
            total += count;
            best = best.max(u64::from(*sum) << 16 | u64::from(!kind.action));
            self.actions.push(kind.action);
        }
        let candidates = unranked.unwrap_or(total);
        self.reached = REACHED[(candidates as usize).min(REACHED.len() - 1)];
        self.likeliest = !(best as u16);
        self.share = 1.0 / total.max(1) as f32;
        self.squares = squares as f32 * self.share * self.share;
    }

    /// Agreement alone is a noisy guide, and is blind to the actions that an agent draws less often. So merit also
    /// counts the quadratic score of the odds, which is highest when they are the player's own.
    #[inline]
    fn mark(&self, recorded: u16) -> Mark {
        let agreed = self.reached > 0 && recorded == self.likeliest;
        let fit = 2.0 * self.by_action[usize::from(recorded)] as f32 * self.share - self.squares;
        let blend = self.blend;
        let merit = (f32::from(agreed) * (1.0 - blend) + fit * blend) * AGREED as f32;
        Mark {
            reached: self.reached,
            #[cfg(test)]
            agreed,
            merit: merit as i16,
        }
    }
}

/// Changes `merits` to what they are with a level of these marks on top.
pub(super) fn overlay(merits: &mut [i16], marks: &[Mark], threshold: u8) {
    for (merit, mark) in merits.iter_mut().zip(marks) {
        *merit = if mark.reached > threshold { mark.merit } else { *merit };
    }
}

/// Changes in the merit of steps.
#[derive(Clone, Copy, Default)]
pub(super) struct MeritChange {
    sum: i64,
    squares: i64,
}

impl MeritChange {
    #[inline]
    pub(super) fn by(merit: i16) -> Self {
        Self { sum: merit.into(), squares: i64::from(merit).pow(2) }
    }

    #[inline]
    pub(super) fn add(&mut self, other: Self, sign: i64) {
        self.sum += sign * other.sum;
        self.squares += sign * other.squares;
    }

    /// The sum, less `luck_margin` standard deviations of it.
    pub(super) fn gain_beyond_luck(self, luck_margin: f64) -> i64 {
        self.sum - (luck_margin * (self.squares as f64).sqrt()) as i64
    }
}

pub(super) fn total(merits: &[i16]) -> i64 {
    merits.iter().copied().map(i64::from).sum()
}
