//! How much each step counts towards each cost, where controls are held.
//!
//! Most frames are ordinary, but play is won or lost in the rare ones: at the edge of the ring, or with a punch on its
//! way. So a step counts for more towards an attribute's cost, the rarer its value of that attribute is.

use super::examples::Examples;

/// A quantity's range is divided into this many bands.
const BANDS: f32 = 16.0;
/// At 1, every band would count alike, however few steps it has. At 0, every step would.
const POWER: f32 = 0.7;
/// Added to each band's share of the steps, so that a handful of odd steps cannot decide a cost.
const LEAST_SHARE: f32 = 0.01;

/// For each aspect, the weight of a step in each band. Over all steps, the mean weight is 1.
pub(super) struct Rarity(Vec<Vec<f32>>);

impl Rarity {
    pub(super) fn of(examples: &Examples) -> Self {
        Self((0..examples.width()).map(|place| weights(examples, place)).collect())
    }

    /// Multiplies what a step says of each cost by its weight for that cost.
    pub(super) fn weigh(&self, examples: &Examples, step: usize, slopes: &mut [f32]) {
        for (place, slope) in slopes.iter_mut().enumerate() {
            *slope *= self.0[place][examples.band(step, place, BANDS)];
        }
    }
}

fn weights(examples: &Examples, place: usize) -> Vec<f32> {
    let mut counts = Vec::new();
    for step in 0..examples.len() {
        let band = examples.band(step, place, BANDS);
        counts.resize(counts.len().max(band + 1), 0_u32);
        counts[band] += 1;
    }
    let (mut weights, mut mean) = (Vec::new(), 0.0);
    for count in counts {
        let share = count as f32 / examples.len() as f32;
        let weight = libm::powf(share + LEAST_SHARE, -POWER);
        weights.push(weight);
        mean += share * weight;
    }
    weights.into_iter().map(|weight| weight / mean).collect()
}
