//! Groups of like situations: the leaves of a decision tree that predicts the action and never sees who played.
//!
//! Within a leaf the situation says little more about the action, so what differs there is the trainers' doing.

use super::condition::CodeRange;
use super::sample::Sample;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::model::knowledge::Code;

/// A smaller group would seldom hold steps of both trainers.
const LEAST_RUNS: usize = 20;
/// Bounds the work on very large knowledge.
const MOST_GROUPS: usize = 2000;
/// A large group is split by what about this many of its points say.
const ASKED: usize = 2000;

/// Each point's group, and the number of groups.
pub(super) fn find(sample: &Sample, progress: &Progress) -> Result<(Vec<u32>, usize)> {
    let points = sample.points.len();
    let least = (LEAST_RUNS * points / sample.runs.max(1)).max(points / MOST_GROUPS).max(1);
    let mut splitter = Splitter::new(sample, least);
    let mut groups = vec![0; points];
    let mut count = 0;
    let mut waiting = vec![(0..points).collect::<Vec<usize>>()];
    progress.start(points as u64);
    while let Some(members) = waiting.pop() {
        if let Some(term) = splitter.best_split(&members) {
            let (inside, outside) = members.iter().partition(|&&point| term.holds(sample, point));
            waiting.extend([inside, outside]);
            continue;
        }
        for &point in &members {
            groups[point] = count as u32;
        }
        count += 1;
        progress.advance(members.len() as u64)?;
    }
    Ok((groups, count))
}

struct Splitter<'a> {
    sample: &'a Sample<'a>,
    /// The fewest points on either side of a split.
    least: usize,
    /// How many actions there are, with one for all the rare ones.
    width: usize,
    /// For each code of the attribute in hand, how often each action was chosen. All zero between uses.
    counts: Vec<u32>,
    is_met: Vec<bool>,
}

impl<'a> Splitter<'a> {
    fn new(sample: &'a Sample, least: usize) -> Self {
        let codes = (0..sample.columns.len()).map(|attribute| sample.codes(attribute)).max().unwrap_or(0);
        let width = sample.actions.len() + 1;
        Self { sample, least, width, counts: vec![0; codes * width], is_met: vec![false; codes] }
    }

    /// The term that sorts the members' actions best, if any helps.
    fn best_split(&mut self, members: &[usize]) -> Option<CodeRange> {
        if members.len() < 2 * self.least {
            return None;
        }
        let stride = members.len().div_ceil(ASKED);
        let (members, least) =
            (&Vec::from_iter(members.iter().copied().step_by(stride)), self.least.div_ceil(stride));
        let mut all = vec![0; self.width];
        for &point in members {
            all[usize::from(self.sample.points[point].action)] += 1;
        }
        let mut best = None;
        // The margin keeps rounding from passing as a gain.
        let mut best_purity = purity(all.iter().copied()) + 1e-6;
        for attribute in 0..self.sample.columns.len() {
            let is_binned = self.sample.is_binned(attribute);
            let mut inside = vec![0; self.width];
            for code in self.count(attribute, members) {
                // Bins add up from the lowest. The missing value, like a category's, stands alone.
                let adds_up = is_binned && code != 0;
                for (sum, count) in inside.iter_mut().zip(self.row(code)) {
                    *sum += std::mem::take(count);
                }
                let size = inside.iter().sum::<u32>() as usize;
                if size >= least && members.len() - size >= least {
                    let outside = all.iter().zip(&inside).map(|(all, inside)| all - inside);
                    let both = purity(inside.iter().copied()) + purity(outside);
                    if both > best_purity {
                        best_purity = both;
                        best = Some(CodeRange { attribute, low: if adds_up { 1 } else { code }, high: code });
                    }
                }
                if !adds_up {
                    inside.fill(0);
                }
            }
        }
        best
    }

    /// Fills `counts`, and returns the codes that were met, in order.
    fn count(&mut self, attribute: usize, members: &[usize]) -> Vec<Code> {
        let column = &self.sample.columns[attribute];
        let mut met = Vec::new();
        for &point in members {
            let code = usize::from(column[point]);
            self.counts[code * self.width + usize::from(self.sample.points[point].action)] += 1;
            if !self.is_met[code] {
                self.is_met[code] = true;
                met.push(column[point]);
            }
        }
        for &code in &met {
            self.is_met[usize::from(code)] = false;
        }
        met.sort_unstable();
        met
    }

    fn row(&mut self, code: Code) -> &mut [u32] {
        &mut self.counts[usize::from(code) * self.width..][..self.width]
    }
}

/// Gini's measure: how many of the actions would be guessed right by drawing from these counts.
fn purity(counts: impl Iterator<Item = u32>) -> f64 {
    let (mut total, mut squares) = (0, 0);
    for count in counts.map(u64::from) {
        total += count;
        squares += count * count;
    }
    squares as f64 / total as f64
}
