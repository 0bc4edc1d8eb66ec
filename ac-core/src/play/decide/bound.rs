//! Keeping track of how dear a step may be and still be among the nearest.

use crate::play::index::Span;

/// Runs of a table that a search has found.
#[derive(Clone, Copy, Debug)]
pub(super) struct Found {
    pub(super) cost: u16,
    /// How many of their steps are allowed.
    pub(super) steps: u32,
    pub(super) runs: Span,
}

/// Costs are counted in bands that widen with the cost, each by about 3%.
const BANDS: usize = 17 * 32;

/// A cost's band: the exponent and the first five binary digits of one more than the cost, as a float has them.
#[inline]
fn band_of(cost: u16) -> usize {
    (((f32::from(cost) + 1.0).to_bits() - 1.0_f32.to_bits()) >> 18) as usize
}

/// The highest cost of a band.
#[inline]
fn top_of(band: usize) -> u32 {
    f32::from_bits((((band as u32 + 1) << 18) + 1.0_f32.to_bits()) - 1) as u32 - 1
}

/// A histogram of the costs of the steps found so far. Its bound is never too low, and at most a band too high.
#[derive(Clone, Debug)]
pub(super) struct Bound {
    steps: [u32; BANDS],
    /// The highest band that is still needed, and the steps up to and in it.
    top: usize,
    total: u32,
    wanted: u32,
    cost: u16,
}

impl Bound {
    #[inline]
    pub(super) fn new(wanted: u32, within: u16) -> Self {
        Self { steps: [0; BANDS], top: 0, total: 0, wanted, cost: within }
    }

    #[inline]
    pub(super) fn cost(&self) -> u16 {
        self.cost
    }

    /// Counts steps whose cost is within the bound.
    #[inline]
    pub(super) fn add(&mut self, cost: u16, steps: u32) {
        let band = band_of(cost);
        self.steps[band] += steps;
        self.total += steps;
        self.top = self.top.max(band);
    }

    /// Lets go of the dearest bands while the others hold enough steps.
    #[inline]
    pub(super) fn tighten(&mut self) {
        if self.total >= self.wanted {
            while self.total - self.steps[self.top] >= self.wanted {
                self.total -= self.steps[self.top];
                self.top -= 1;
            }
            self.cost = top_of(self.top).min(self.cost.into()) as u16;
        }
    }

    /// Of all that was [added](Self::add), keeps what costs no more than the last step wanted, and returns that cost.
    /// With fewer steps than that, it returns the level's own limit.
    #[inline]
    pub(super) fn settle(&self, found: &mut Vec<Found>) -> u16 {
        let within = move_to_front(found, |cost| cost <= self.cost);
        found.truncate(within);
        if self.total < self.wanted {
            return self.cost;
        }
        // The last step wanted is in the top band, so only the few in that band need sorting.
        let mut end = move_to_front(found, |cost| band_of(cost) < self.top);
        found[end..].sort_unstable_by_key(|found| found.cost);
        let mut steps = self.total - self.steps[self.top];
        while end < found.len() && (steps < self.wanted || found[end].cost == found[end - 1].cost) {
            steps += found[end].steps;
            end += 1;
        }
        found.truncate(end);
        found[end - 1].cost
    }
}

/// Puts first those whose cost passes a test, and returns how many they are. It has no branch to mispredict.
#[inline]
fn move_to_front(found: &mut [Found], passes: impl Fn(u16) -> bool) -> usize {
    let mut passed = 0;
    for place in 0..found.len() {
        let is_passing = passes(found[place].cost);
        found.swap(passed, place);
        passed += usize::from(is_passing);
    }
    passed
}
