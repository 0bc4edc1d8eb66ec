//! Dividing points in two, so that a search which starts on one side can most often skip the other.

use super::metric::{LANES, Metric};

/// A term is judged on at most this many of the points.
const SAMPLE: usize = 32;

/// A point and its item, or a node and one of its points.
pub(super) type Located<'a, T> = (&'a [u16], T);

/// The two sides. Neither is empty, given at least two points.
pub(super) fn split<'a, 'p, T>(
    metric: &Metric,
    points: &'a mut [Located<'p, T>],
) -> (&'a mut [Located<'p, T>], &'a mut [Located<'p, T>]) {
    let stride = points.len().div_ceil(SAMPLE);
    let mut sample = Vec::with_capacity(SAMPLE);
    let mut best = (0, 0, 0);
    for term in 0..metric.terms.len() {
        sample.clear();
        sample.extend(points.iter().step_by(stride).map(|(point, _)| point[term]));
        sample.sort_unstable();
        let (gain, pivot) = best_border(metric, term, &sample);
        // An outline tells a category's values apart even where they are mixed, so parting them gains less.
        best = best.max((if term < metric.categories { gain } else { 2 * gain }, term, pivot));
    }
    let (gain, term, pivot) = best;
    let mut below = points.iter().filter(|(point, _)| point[term] < pivot).count();
    if gain == 0 {
        below = points.len() / 2;
    } else if term >= metric.categories && (2 * LANES..=8 * LANES).contains(&points.len()) {
        // Full leaves are worth more than a clean border between two bins.
        below = ((below + LANES / 2) / LANES * LANES).clamp(LANES, points.len() - LANES / 2);
    }
    if points.len() <= 2 * LANES {
        // Two nodes can hold these.
        below = below.clamp(points.len().saturating_sub(LANES), LANES);
    }
    points.select_nth_unstable_by_key(below, |(point, _)| point[term]);
    points.split_at_mut(below)
}

/// The best border among one term's sorted coordinates: what it gains, and the first coordinate above it.
///
/// The gain is the sum, over all pairs that it parts, of what the other side's outline costs each of the two.
fn best_border(metric: &Metric, term: usize, sorted: &[u16]) -> (u64, u16) {
    let (cost, most_apart) = (u64::from(metric.terms[term].cost), u64::from(metric.terms[term].most_apart));
    let total: u64 = sorted.iter().copied().map(u64::from).sum();
    let (mut best, mut sum_below) = ((0, 0), 0);
    for below in 1..sorted.len() {
        let (last, next) = (u64::from(sorted[below - 1]), u64::from(sorted[below]));
        sum_below += last;
        if last == next {
            continue;
        }
        let (above, below) = ((sorted.len() - below) as u64, below as u64);
        let upwards = (next * below - sum_below).min(most_apart * below);
        let downwards = (total - sum_below - last * above).min(most_apart * above);
        best = best.max((cost * (upwards * above + downwards * below), next as u16));
    }
    best
}
