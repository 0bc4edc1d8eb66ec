//! Keeping track of how dear a step may be and still be among the nearest.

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

    /// The exact bound, given the costs and counts within the present one: the cost of the last one wanted, if there are enough.
    #[inline]
    pub(super) fn settle(&self, found: impl Iterator<Item = (u16, u32)> + Clone) -> u16 {
        let Some(mut spare) = self.total.checked_sub(self.wanted) else { return self.cost };
        let mut bound = self.cost;
        loop {
            let within = found.clone().filter(|&(cost, _)| cost <= bound);
            let dearest = within.clone().map(|(cost, _)| cost).max().unwrap_or(0);
            let steps: u32 = within.filter(|&(cost, _)| cost == dearest).map(|(_, steps)| steps).sum();
            if steps > spare {
                return dearest;
            }
            spare -= steps;
            bound = dearest - 1;
        }
    }
}
