//! Choosing a quantity's bins from its values.

use crate::design::change::attribute::Bins;
use crate::design::tune::cuts::even_cuts;

/// Evenly spaced bins are as fine as a round width allows, up to this many.
const MOST_EVEN_BINS: f64 = 100.0;
/// Equally full bins: one for about this many steps, from 3 to 24.
const STEPS_A_BIN: usize = 20;
/// A gap between values is a leap if it is this many times as wide as the range before it.
const LEAP: f64 = 1.0;

impl Bins {
    /// About equally full bins, which tell apart best what is common. `sorted` must not be empty.
    pub(super) fn equally_full(sorted: &[f64]) -> Self {
        let cuts = even_cuts(sorted, (sorted.len() / STEPS_A_BIN).clamp(3, 24));
        // With one value at every step there is nothing to cut, but a quantity needs a cut.
        Self::Cuts(if cuts.is_empty() { vec![sorted[0]] } else { cuts })
    }

    /// Evenly spaced bins. Control needs these: equally full ones would be finest where the player is at rest, and
    /// coarsest where things go wrong and must be put right. `sorted` must not be empty.
    pub(super) fn evenly_spaced(sorted: &[f64]) -> Self {
        let (low, high) = usual_range(sorted);
        let is_whole = sorted.iter().all(|value| value.fract() == 0.0);
        let width = round_width((high - low) / (MOST_EVEN_BINS - 2.0)).max(if is_whole { 1.0 } else { 0.0 });
        let (first, last) = ((low / width).floor(), (high / width).floor() + 1.0);
        // A range that floats cannot divide evenly, or a single value.
        if !(2.0..=MOST_EVEN_BINS).contains(&(last - first)) || first.abs().max(last.abs()) > 1e9 {
            return Self::equally_full(sorted);
        }
        Self::Even((last - first) as usize, [first, last].map(|end| rounded(end * width, 12)))
    }

    /// Three equally wide bins, for an axis. `sorted` must not be empty.
    pub(super) fn thirds(sorted: &[f64]) -> Self {
        let (low, high) = usual_range(sorted);
        let third = if high > low { (high - low) / 3.0 } else { 1.0 };
        let width = round_width(third / 5.0);
        Self::Cuts(
            [low + third, low + 2.0 * third].map(|cut| rounded((cut / width).round() * width, 15)).into(),
        )
    }
}

/// The range without its rarest values, and without leaps far beyond the others, as when a ball is put back.
///
/// Far values that the quantity passes through on its way stay in. A player who keeps a balance spends nearly all the
/// time in a tiny range, but must know what to do outside it.
fn usual_range(sorted: &[f64]) -> (f64, f64) {
    let place = |share: f64| ((sorted.len() - 1) as f64 * share).round() as usize;
    let (mut low, mut high) = (place(0.1), place(0.9));
    if sorted[low] == sorted[high] {
        let (low, high) = (sorted[place(0.005)], sorted[place(0.995)]);
        return if low < high { (low, high) } else { (sorted[0], sorted[sorted.len() - 1]) };
    }
    while low > place(0.005) && sorted[low] - sorted[low - 1] <= LEAP * (sorted[high] - sorted[low]) {
        low -= 1;
    }
    while high < place(0.995) && sorted[high + 1] - sorted[high] <= LEAP * (sorted[high] - sorted[low]) {
        high += 1;
    }
    (sorted[low], sorted[high])
}

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
fn round_width(least: f64) -> f64 {
    let power = libm::pow(10.0, libm::log10(least).floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|times| times * power)
        .find(|&width| width >= least)
        .unwrap_or(10.0 * power)
}

/// With this many significant digits.
pub(super) fn rounded(exact: f64, digits: usize) -> f64 {
    format!("{exact:.*e}", digits - 1).parse().unwrap_or(exact)
}
