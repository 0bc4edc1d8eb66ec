//! The simplest ladder: each level has one attribute more than the one below it.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::sample::Sample;
use super::score::{self, Partition, Rung, Shape};

/// The place in [`score::MIN_COUNTS`] of these levels' `min_count`.
pub(super) const THRESHOLD: u8 = 3;

/// Up to `most` of the `features`, each the one that adds most to those before it. Past three, it must add something.
fn most_telling(sample: &Sample, features: &[usize], most: usize) -> Vec<usize> {
    let (mut chosen, mut merits) = (Vec::new(), vec![0; sample.len()]);
    while chosen.len() < most {
        let cells = Partition::of(sample, &chosen);
        let numbers = cells.cell_numbers();
        let merits_with = |feature: usize| {
            let features = [chosen.as_slice(), &[feature]].concat();
            let shape = Shape { dynamic: false, features };
            let marks = score::marks(sample, &shape, &cells.split(sample, &numbers, feature)).0;
            let mut merits = merits.clone();
            score::overlay(&mut merits, &marks.unwrap_or_default(), THRESHOLD);
            merits
        };
        let open = features.par_iter().filter(|feature| !chosen.contains(feature));
        let best = open.map(|&feature| (score::total(&merits_with(feature)), Reverse(feature))).max();
        let Some((_, Reverse(best))) =
            best.filter(|&(total, _)| chosen.len() < 3 || total > score::total(&merits))
        else {
            break;
        };
        merits = merits_with(best);
        chosen.push(best);
    }
    chosen
}

/// A level for each number of the most telling features, from `most` down to one.
pub(super) fn ladder(sample: &Sample, features: &[usize], most: usize) -> Vec<Rung> {
    let order = most_telling(sample, features, most);
    let mut ladder = Vec::new();
    for depth in (1..=order.len()).rev() {
        let mut features = order[..depth].to_vec();
        features.sort_unstable();
        let shape = Shape { features, dynamic: false };
        ladder.push(Rung { shape, min_count: score::MIN_COUNTS[usize::from(THRESHOLD)] });
    }
    ladder
}
