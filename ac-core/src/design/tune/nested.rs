//! The simplest ladder: each level has one attribute more than the one below it.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::sample::Sample;
use super::score::{self, Partition, Shape};

/// The place in [`score::MIN_COUNTS`] of these levels' `min_count`.
pub(super) const THRESHOLD: u8 = 3;

/// Up to `most` features, each the one that adds most to those before it. Past three, it must add something.
pub(crate) fn most_telling(sample: &Sample, most: usize) -> Vec<usize> {
    most_telling_of(sample, &Vec::from_iter(0..sample.features.len()), most, |_| false)
}

/// The same among `features`. A level is dynamic if one of its features `slides`.
pub(super) fn most_telling_of(
    sample: &Sample,
    features: &[usize],
    most: usize,
    slides: impl Fn(usize) -> bool + Sync,
) -> Vec<usize> {
    let (mut chosen, mut merits) = (Vec::new(), vec![0; sample.len()]);
    while chosen.len() < most {
        let cells = Partition::of(sample, &chosen);
        let numbers = cells.cell_numbers();
        let merits_with = |feature: usize| {
            let features = [chosen.as_slice(), &[feature]].concat();
            let shape = Shape { dynamic: features.iter().any(|&feature| slides(feature)), features };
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
