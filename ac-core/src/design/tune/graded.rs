//! A first ladder that widens its search evenly, as a nearest-neighbour method does.
//!
//! It has only one setting for each attribute, so few steps are enough to choose it well, and it finds attributes that
//! help a little at every level but not enough at any one.

use std::{cmp::Reverse, collections::BTreeMap};

use rayon::prelude::*;

use super::sample::{Role, Sample};
use super::score::{self, Change, Mark, Partition, Rung, Shape};
use crate::base::error::Result;
use crate::base::progress::Progress;

/// Levels in the ladder.
const GRADES: usize = 6;
/// Attributes in the first of them.
const MOST_STRANDS: usize = 7;
/// After each round, the choices that stay in the running are cut to a half, or to this many.
const FEWEST_CHOICES: usize = 24;
/// The places in [`score::MIN_COUNTS`] from which the levels' one `min_count` is chosen.
const THRESHOLDS: [u8; 3] = [4, 6, 8];
/// The standard deviations that are taken off a choice's gain.
const DOUBT: f64 = 0.7;

/// One quantity or category, in this many of the levels from the top.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Choice {
    strand: usize,
    grades: usize,
}

struct Grader<'a> {
    sample: &'a Sample,
    /// For each quantity its windows, widest first; for each category, itself.
    strands: Vec<Vec<usize>>,
    known: BTreeMap<Shape, Vec<Mark>>,
}

/// The ladder, and the work that it took. No round begins once `work` is spent.
pub(super) fn ladder(
    sample: &Sample,
    roles: &[Role],
    work: u64,
    progress: &Progress,
) -> Result<(Vec<Rung>, u64)> {
    let mut strands = BTreeMap::<usize, Vec<usize>>::new();
    for (feature, role) in roles.iter().enumerate().rev().filter(|(_, role)| role.slides || role.is_category)
    {
        strands.entry(role.family).or_default().push(feature);
    }
    let mut grader = Grader { sample, strands: strands.into_values().collect(), known: BTreeMap::new() };
    let choices = |strand| (1..=GRADES).map(move |grades| Choice { strand, grades });
    let mut open: Vec<Choice> = (0..grader.strands.len()).flat_map(choices).collect();
    let (mut chosen, mut threshold, mut spent) = (Vec::<Choice>::new(), THRESHOLDS[0], 0);
    grader.known.insert(Shape::default(), grader.marks(&Shape::default()).0);
    while spent < work {
        let now = grader.merits(&grader.levels(&chosen).0, threshold);
        let with = |choice: Choice| {
            chosen
                .iter()
                .copied()
                .filter(|old| old.strand != choice.strand)
                .chain([choice])
                .collect::<Vec<_>>()
        };
        let is_allowed = |choice: &Choice| !chosen.contains(choice) && with(*choice).len() <= MOST_STRANDS;
        let trial = |choice: Choice| {
            let (levels, work) = grader.levels(&with(choice));
            let gain = |threshold| Change::between(&now, &grader.merits(&levels, threshold)).sure_gain(DOUBT);
            (
                THRESHOLDS
                    .map(|threshold| (gain(threshold), threshold))
                    .into_iter()
                    .max()
                    .unwrap_or_default(),
                choice,
                work,
            )
        };
        let regrades =
            chosen.iter().flat_map(|old| choices(old.strand)).filter(|choice| !open.contains(choice));
        let choices: Vec<Choice> = open.iter().copied().chain(regrades).filter(is_allowed).collect();
        let mut trials: Vec<_> = choices.into_par_iter().map(trial).collect();
        let round: u64 = trials.iter().map(|trial| trial.2).sum();
        progress.advance(round.min(work - spent))?;
        spent += round;
        trials.sort_by_key(|trial| Reverse(trial.0));
        let Some(&((1.., best_threshold), best, _)) = trials.first() else { break };
        (chosen, threshold) = (with(best), best_threshold);
        for shape in grader.shapes(&chosen) {
            let marks = grader.marks(&shape).0;
            grader.known.insert(shape, marks);
        }
        if chosen.len() > 1 {
            open = trials.iter().take(FEWEST_CHOICES.max(trials.len() / 2)).map(|trial| trial.1).collect();
        }
    }
    let rungs = grader
        .shapes(&chosen)
        .into_iter()
        .map(|shape| Rung { shape, min_count: score::MIN_COUNTS[usize::from(threshold)] });
    Ok((rungs.collect(), spent.min(work)))
}

impl Grader<'_> {
    /// From the top. A quantity's windows widen towards the last level that has it.
    fn shapes(&self, chosen: &[Choice]) -> Vec<Shape> {
        let shape = |grade: usize| {
            let feature = |choice: &Choice| {
                let strand = &self.strands[choice.strand];
                Some(strand[choice.grades.checked_sub(grade + 1)?.min(strand.len() - 1)])
            };
            let mut features: Vec<usize> = chosen.iter().filter_map(feature).collect();
            features.sort_unstable();
            Shape {
                dynamic: features
                    .iter()
                    .any(|&f| self.sample.features[f].reach.is_some_and(|reach| reach > 0)),
                features,
            }
        };
        let mut shapes: Vec<Shape> =
            (0..GRADES).map(shape).filter(|shape| !shape.features.is_empty()).collect();
        shapes.dedup();
        shapes
    }

    fn marks(&self, shape: &Shape) -> (Vec<Mark>, u64) {
        let (marks, work) = score::marks(self.sample, shape, &Partition::of(self.sample, &shape.features));
        (marks.unwrap_or_default(), work + (shape.features.len() * self.sample.len() / 4) as u64)
    }

    /// Each level's marks, and the work that they took.
    fn levels(&self, chosen: &[Choice]) -> (Vec<Vec<Mark>>, u64) {
        let marks = |shape: &Shape| {
            self.known.get(shape).map_or_else(|| self.marks(shape), |marks| (marks.clone(), 0))
        };
        let (levels, work): (_, Vec<u64>) = self.shapes(chosen).iter().map(marks).unzip();
        (levels, work.iter().sum::<u64>() + self.sample.len() as u64)
    }

    fn merits(&self, levels: &[Vec<Mark>], threshold: u8) -> Vec<i16> {
        let mut merits: Vec<i16> = self.known[&Shape::default()].iter().map(|mark| mark.merit).collect();
        levels.iter().rev().for_each(|marks| score::overlay(&mut merits, marks, threshold));
        merits
    }
}
