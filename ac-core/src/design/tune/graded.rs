//! A first ladder that widens its search evenly, as a nearest-neighbour method does.
//!
//! It has only one setting for each attribute, so few steps are enough to choose it well, and it finds attributes that
//! help a little at every level but not enough at any one.

use std::{cmp::Reverse, collections::BTreeMap};

use rayon::prelude::*;

use super::sample::{Role, Sample};
use super::score::{self, Mark, MeritChange, Partition, Rung, Shape};
use crate::base::error::Result;
use crate::base::progress::Progress;

/// Levels in the ladder.
const GRADES: usize = 6;
/// Attributes in the first of them.
const MOST_FAMILIES: usize = 7;
/// After each round, the choices that stay in the running are cut to a half, or to this many.
const FEWEST_CHOICES: usize = 24;
/// The places in [`score::MIN_COUNTS`] from which the levels' one `min_count` is chosen.
const THRESHOLDS: [u8; 3] = [4, 6, 8];
/// The standard deviations that are taken off a choice's gain.
const LUCK_MARGIN: f64 = 0.7;

/// That the top `grades` levels match on one quantity or category.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Choice {
    family: usize,
    grades: usize,
}

/// What a choice gains with its best threshold, and the work that it took to find out.
struct Trial {
    choice: Choice,
    gain: i64,
    threshold: u8,
    work: u64,
}

/// `chosen`, with `choice` in place of any earlier one for the same family.
fn with(chosen: &[Choice], choice: Choice) -> Vec<Choice> {
    chosen.iter().copied().filter(|old| old.family != choice.family).chain([choice]).collect()
}

struct Grader<'a> {
    sample: &'a Sample,
    /// For each quantity its windows, widest first; for each category, itself.
    families: Vec<Vec<usize>>,
    /// The marks of the levels chosen so far, which most trials share.
    known: BTreeMap<Shape, Vec<Mark>>,
}

/// The ladder, and the work that it took. No round begins once `work` is spent.
pub(super) fn ladder(
    sample: &Sample,
    roles: &[Role],
    work: u64,
    progress: &Progress,
) -> Result<(Vec<Rung>, u64)> {
    let mut families = BTreeMap::<usize, Vec<usize>>::new();
    for (feature, role) in roles.iter().enumerate().rev().filter(|(_, role)| role.slides || role.is_category)
    {
        families.entry(role.family).or_default().push(feature);
    }
    let mut grader = Grader { sample, families: families.into_values().collect(), known: BTreeMap::new() };
    let choices = |family| (1..=GRADES).map(move |grades| Choice { family, grades });
    let mut open: Vec<Choice> = (0..grader.families.len()).flat_map(choices).collect();
    let (mut chosen, mut threshold, mut spent) = (Vec::<Choice>::new(), THRESHOLDS[0], 0);
    grader.known.insert(Shape::default(), grader.marks(&Shape::default()).0);
    while spent < work {
        let now = grader.merits(&grader.levels(&chosen).0, threshold);
        // An attribute that is in the ladder may always move to other levels, even if that choice has dropped out.
        let regrades =
            chosen.iter().flat_map(|old| choices(old.family)).filter(|choice| !open.contains(choice));
        let mut allowed: Vec<Choice> = open.iter().copied().chain(regrades).collect();
        allowed.retain(|choice| !chosen.contains(choice) && with(&chosen, *choice).len() <= MOST_FAMILIES);
        let mut trials: Vec<Trial> =
            allowed.into_par_iter().map(|choice| grader.trial(&chosen, choice, &now)).collect();
        let round: u64 = trials.iter().map(|trial| trial.work).sum();
        progress.advance(round.min(work - spent))?;
        spent += round;
        trials.sort_by_key(|trial| Reverse((trial.gain, trial.threshold)));
        let Some(best) = trials.first().filter(|trial| trial.gain > 0) else { break };
        chosen = with(&chosen, best.choice);
        threshold = best.threshold;
        for shape in grader.shapes(&chosen) {
            let marks = grader.marks(&shape).0;
            grader.known.insert(shape, marks);
        }
        if chosen.len() > 1 {
            open =
                trials.iter().take(FEWEST_CHOICES.max(trials.len() / 2)).map(|trial| trial.choice).collect();
        }
    }
    let rungs = grader
        .shapes(&chosen)
        .into_iter()
        .map(|shape| Rung { shape, min_count: score::MIN_COUNTS[usize::from(threshold)] });
    Ok((rungs.collect(), spent.min(work)))
}

impl Grader<'_> {
    fn trial(&self, chosen: &[Choice], choice: Choice, now: &[i16]) -> Trial {
        let (levels, work) = self.levels(&with(chosen, choice));
        let gains = THRESHOLDS.map(|threshold| {
            (
                MeritChange::between(now, &self.merits(&levels, threshold)).gain_beyond_luck(LUCK_MARGIN),
                threshold,
            )
        });
        let (gain, threshold) = gains.into_iter().max().unwrap_or_default();
        Trial { choice, gain, threshold, work }
    }

    /// From the top. A quantity's windows widen towards the last level that has it.
    fn shapes(&self, chosen: &[Choice]) -> Vec<Shape> {
        let shape = |grade: usize| {
            let feature = |choice: &Choice| {
                let family = &self.families[choice.family];
                Some(family[choice.grades.checked_sub(grade + 1)?.min(family.len() - 1)])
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
