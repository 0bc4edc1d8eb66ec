//! Joining an attribute's bins into a few ranges, cut where the player's choices change most.

use super::sample::{ACTIONS, Counts, Sample};
use crate::model::graph::Grouping;
use crate::model::knowledge::Knowledge;
use crate::model::profile::Attribute;
use crate::model::selector::Selector;

/// More bins than this are for an agent to measure with, and not for a person to read.
const READABLE_BINS: usize = 8;
/// A range should hold this share of the steps, or the cuts would chase rare extremes.
const LEAST_SHARE: f64 = 0.1;

/// Whether an attribute has too many bins for a picture.
pub fn is_finely_cut(attribute: &Attribute) -> bool {
    attribute.labels.len() > READABLE_BINS
}

/// The grouping by `attributes` in which each finely cut one has three to five ranges: the more attributes, the fewer.
///
/// The ranges suit the steps that `search` selects, or else all of them.
pub fn joined_grouping(knowledge: &Knowledge, attributes: &[usize], search: Option<&Selector>) -> Grouping {
    let mut grouping = Grouping::new(attributes);
    let described = &knowledge.profile().attributes;
    if !attributes.iter().any(|&at| is_finely_cut(&described[at])) {
        return grouping;
    }
    let sample = Sample::new(knowledge, search);
    let ranges = 6_usize.saturating_sub(attributes.len()).max(3);
    for &attribute in attributes.iter().filter(|&&at| is_finely_cut(&described[at])) {
        let cuts = best_cuts(&sample, attribute, described[attribute].labels.len(), ranges - 1);
        if !cuts.is_empty() {
            grouping.join(attribute, cuts);
        }
    }
    grouping
}

/// Up to `most` cuts, by their places. Each is the best one to add to those before it.
pub(super) fn best_cuts(sample: &Sample, attribute: usize, bins: usize, most: usize) -> Vec<usize> {
    // The counts in all the bins under each bin, and at last in all of them.
    let mut below = vec![[0; ACTIONS]; bins + 1];
    for (codes, &action) in sample.situations.iter().zip(&sample.actions) {
        if codes[attribute] > 0 {
            below[usize::from(codes[attribute])][usize::from(action)] += 1;
        }
    }
    for bin in 1..=bins {
        below[bin] = std::array::from_fn(|action| below[bin][action] + below[bin - 1][action]);
    }
    let least = sample.len() as f64 * LEAST_SHARE;
    let (mut borders, mut cuts) = (vec![0, bins], Vec::new());
    while cuts.len() < most
        && let Some(border) =
            best_border(&below, &borders, least).or_else(|| best_border(&below, &borders, 1.0))
    {
        borders.insert(borders.partition_point(|&other| other < border), border);
        cuts.push(border - 1);
    }
    cuts
}

/// The bin with which a new range should begin, leaving `least` steps on either side. `borders` begin the others.
fn best_border(below: &[Counts], borders: &[usize], least: f64) -> Option<usize> {
    let mut best: Option<(f64, usize)> = None;
    for range in borders.windows(2) {
        let (_, before) = disorder(&below[range[0]], &below[range[1]]);
        for border in range[0] + 1..range[1] {
            let (lower, lower_disorder) = disorder(&below[range[0]], &below[border]);
            let (upper, upper_disorder) = disorder(&below[border], &below[range[1]]);
            // Where the action is the same throughout, the most even cut wins.
            let gain = before - lower_disorder - upper_disorder + lower.min(upper) * 1e-6;
            if lower.min(upper) >= least.max(1.0) && best.is_none_or(|(most, _)| gain > most) {
                best = Some((gain, border));
            }
        }
    }
    best.map(|(_, border)| border)
}

/// The number of steps between two running counts, and that number times the entropy of their actions.
fn disorder(from: &Counts, to: &Counts) -> (f64, f64) {
    let (mut steps, mut sum) = (0.0, 0.0);
    for (from, to) in from.iter().zip(to).filter(|(from, to)| to > from) {
        let count = f64::from(to - from);
        steps += count;
        sum += count * libm::log(count);
    }
    (steps, steps * libm::log(steps.max(1.0)) - sum)
}
