//! How much two trainers differ over one action in some steps, and how much of that could be chance.
//!
//! The gap is the Mantel-Haenszel difference of shares over the groups of like situations. Steps near each other are
//! not independent, so its error is the largest of three cluster-robust ones: by run, by spell and by recording.

use super::sample::Sample;

/// Each trainer must have met the situations on this many separate runs.
pub(super) const LEAST_RUNS: usize = 10;
/// Groups are never quite uniform, so a gap that shrinks below this part of the plain one is put down to that.
const LEAST_PART_LEFT: f64 = 1.0 / 3.0;
/// With enough steps any gap is certain. It matters only if it is this large,
const LEAST_GAP: f64 = 0.02;
/// and this part of the rarer of doing and not doing.
const LEAST_RELATIVE_GAP: f64 = 0.25;

#[derive(Clone, Copy, Debug)]
pub(super) struct Evidence {
    pub(super) steps: [usize; 2],
    pub(super) shares: [f64; 2],
    pub(super) gap: f64,
    pub(super) error: f64,
    /// How many steps the comparison is worth. A group that only one trainer met adds nothing.
    weight: f64,
}

/// Counts for each trainer.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    steps: [usize; 2],
    chosen: [usize; 2],
}

impl Tally {
    /// One for each group.
    pub(super) fn of_groups(sample: &Sample, members: &[usize], action: u8) -> Vec<Self> {
        let mut groups = vec![Self::default(); sample.group_count];
        for &member in members {
            let point = &sample.points[member];
            let tally = &mut groups[sample.groups[member] as usize];
            tally.steps[usize::from(point.side)] += 1;
            tally.chosen[usize::from(point.side)] += usize::from(point.action == action);
        }
        groups
    }

    /// How far a step is from its group's average: in being the first trainer's, and in having the action.
    #[inline]
    pub(super) fn residuals(&self, side: u8, is_chosen: bool) -> (f64, f64) {
        let steps = (self.steps[0] + self.steps[1]) as f64;
        let chosen = (self.chosen[0] + self.chosen[1]) as f64;
        (f64::from(side == 0) - self.steps[0] as f64 / steps, f64::from(is_chosen) - chosen / steps)
    }
}

/// The sums of one run, spell or recording. The gap is all the products over all the weight.
#[derive(Clone, Copy, Default)]
struct Cluster {
    side: u8,
    product: f64,
    weight: f64,
}

#[derive(Default)]
struct Clusters(Vec<Cluster>);

impl Clusters {
    #[inline]
    fn add(&mut self, number: u32, side: u8, (who, what): (f64, f64)) {
        if self.0.len() <= number as usize {
            self.0.resize(number as usize + 1, Cluster::default());
        }
        let cluster = &mut self.0[number as usize];
        cluster.side = side;
        cluster.product += who * what;
        cluster.weight += who * who;
    }

    fn of_side(&self, side: u8) -> impl Iterator<Item = &Cluster> {
        self.0.iter().filter(move |cluster| cluster.side == side && cluster.weight > 0.0)
    }

    /// The variance of the sum of products, judged by how the clusters scatter about this `gap`.
    fn variance(&self, gap: f64) -> f64 {
        let mut variance = 0.0;
        for side in [0, 1] {
            let count = self.of_side(side).count() as f64;
            let squares: f64 =
                self.of_side(side).map(|each| (each.product - gap * each.weight).powi(2)).sum();
            variance += squares * count / (count - 1.0).max(1.0);
        }
        variance
    }
}

impl Evidence {
    /// `None` if the trainers met too few like situations among the `members`.
    pub(super) fn measure(sample: &Sample, members: &[usize], action: u8) -> Option<Self> {
        let groups = Tally::of_groups(sample, members, action);
        let [mut runs, mut spells, mut recordings] = <[Clusters; 3]>::default();
        for &member in members {
            let point = &sample.points[member];
            let residuals =
                groups[sample.groups[member] as usize].residuals(point.side, point.action == action);
            runs.add(point.run, point.side, residuals);
            spells.add(point.spell, point.side, residuals);
            recordings.add(point.recording, point.side, residuals);
        }
        if runs.of_side(0).count().min(runs.of_side(1).count()) < LEAST_RUNS {
            return None;
        }
        let weight: f64 = recordings.0.iter().map(|cluster| cluster.weight).sum();
        let gap = recordings.0.iter().map(|cluster| cluster.product).sum::<f64>() / weight;
        // Runs are judged as if there were no gap, or a few that happen to agree would seem to leave no doubt.
        let variance = runs.variance(0.0).max(spells.variance(gap)).max(recordings.variance(gap));
        let steps = [0, 1].map(|side| groups.iter().map(|group| group.steps[side]).sum::<usize>());
        let chosen = [0, 1].map(|side| groups.iter().map(|group| group.chosen[side]).sum::<usize>());
        let shares = [0, 1].map(|side| chosen[side] as f64 / steps[side] as f64);
        Some(Self { steps, shares, gap, error: variance.sqrt() / weight, weight })
    }

    /// The chance of so large a gap between trainers who play alike.
    pub(super) fn chance(&self) -> f64 {
        if self.error == 0.0 {
            1.0
        } else {
            libm::erfc(self.gap.abs() / self.error / std::f64::consts::SQRT_2)
        }
    }

    /// Whether the gap is large enough to tell of, and the plain shares give a fair idea of it.
    pub(super) fn is_worth_telling(&self, sample: &Sample, action: u8) -> bool {
        let plain = self.shares[0] - self.shares[1];
        let mean = f64::midpoint(self.shares[0], self.shares[1]);
        plain * self.gap > 0.0
            && self.gap.abs() >= LEAST_PART_LEFT * plain.abs()
            && self.modest_gap() >= LEAST_GAP * sample.scale(action)
            && self.modest_gap() >= LEAST_RELATIVE_GAP * mean.min(1.0 - mean)
    }

    fn modest_gap(&self) -> f64 {
        self.gap.abs().min((self.shares[0] - self.shares[1]).abs())
    }

    /// It is greatest for the condition that takes in all of a difference and nothing else.
    pub(super) fn strength(&self) -> f64 {
        self.modest_gap() * self.weight.sqrt()
    }
}
