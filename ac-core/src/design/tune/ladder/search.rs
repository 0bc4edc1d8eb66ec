//! A local search over ladders: add a level near an existing one, change one, or take one out.
//!
//! It maximizes the ladder's merit (see [`Mark`]) less a penalty for each level and attribute, which keeps it from
//! fitting noise. The levels are visited in turn, and each visit tries the shapes that differ from it by one feature.

use std::{cmp::Reverse, collections::BTreeSet};

use rayon::prelude::*;

use super::nested;
use super::sample::{Lineage, Sample};
use super::score::{self, AGREED, MIN_COUNTS, Mark, Partition, Rung, Shape};
use super::standing::Standing;
use crate::base::error::Result;
use crate::base::progress::Progress;

/// More attributes than this in a level are neither read by a person nor matched by a game.
const MOST_FEATURES: usize = 6;
/// Each visit to a level tries at least this many features, those that came closest last time.
const FAVOURITES: usize = 8;
/// It also tries one in this many of the others, in turn.
const ROTATION: usize = 16;
/// And one in this many of those that the ladder uses, or that cut one of the level's own quantities otherwise.
const FAMILIAR_ROTATION: usize = 3;
/// The penalty for a level, in agreements, is this times the square root of the number of steps.
const LEVEL_PENALTY: f64 = 0.02;
/// Levels in the safety net.
const NET_LEVELS: usize = 3;
/// The most changes that one visit makes.
const MOVES: usize = 4;

/// How far a search may go.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub(super) levels: usize,
    /// Counted in steps visited and not in time, so that the result is the same on every machine.
    pub(super) work: u64,
}

#[derive(Default)]
struct Level {
    shape: Shape,
    /// The place of its `min_count` in [`MIN_COUNTS`].
    threshold: u8,
    marks: Vec<Mark>,
    /// For each feature, what adding it here, or to the level that this came from, gained when last tried.
    last_gains: Vec<i64>,
    /// Rises with each visit, and says whose turn it is among the features.
    visits: usize,
    /// When it was last visited; 0 if never.
    visited: usize,
}

/// A shape that was tried.
struct Trial {
    /// The feature that it has and the level visited does not.
    added: Option<usize>,
    shape: Shape,
    gain: i64,
}

/// The best way to put a shape in the ladder.
struct Move {
    gain: i64,
    /// The level that makes way for it.
    replaces: Option<usize>,
    place: usize,
    threshold: u8,
}

/// The ladders that a new level is tried in: the present one, and that without the level being visited.
struct Alternatives {
    full: Standing,
    /// The net gain of the level that a full ladder would have to give up.
    displaced: i64,
    /// The level being visited, and the standing without it.
    replaceable: Option<(usize, Standing)>,
}

struct LocalSearch<'a> {
    sample: &'a Sample,
    lineages: &'a [Lineage],
    budget: Budget,
    ladder: Vec<Level>,
    /// The penalty for a level, in merit.
    level_penalty: i64,
}

/// The best ladder found, starting from the `given` one or a nested one. Progress advances by `budget.work`.
pub(super) fn search(
    sample: &Sample,
    lineages: &[Lineage],
    given: Vec<Rung>,
    budget: Budget,
    progress: &Progress,
) -> Result<Vec<Rung>> {
    let level_penalty = (f64::from(AGREED) * (sample.len() as f64).sqrt() * LEVEL_PENALTY) as i64;
    let mut search = LocalSearch { sample, lineages, budget, ladder: Vec::new(), level_penalty };
    let nested = nested::ladder(sample, &Vec::from_iter(0..lineages.len()), MOST_FEATURES);
    let starts = [nested, given].map(|rungs| search.levels(rungs));
    search.ladder = starts.into_iter().max_by_key(|ladder| search.merit(ladder)).unwrap_or_default();
    search.evict();
    let (mut left, mut clock, mut idle) = (budget.work, 0, 0);
    while left > 0 && idle < ROTATION * search.ladder.len() {
        clock += 1;
        let stalest =
            (0..search.ladder.len()).rev().min_by_key(|&place| search.ladder[place].visited).unwrap_or(0);
        let (changed, work) = search.visit(stalest, clock);
        idle = if changed { 0 } else { idle + 1 };
        progress.advance(work.min(left))?;
        left = left.saturating_sub(work);
    }
    progress.advance(left)?;
    search.evict();
    search.add_safety_net();
    if search.ladder.len() > 1 && search.losses()[search.ladder.len() - 1] <= 0 {
        search.ladder.pop();
    }
    let rung =
        |level: Level| Rung { shape: level.shape, min_count: MIN_COUNTS[usize::from(level.threshold)] };
    Ok(search.ladder.into_iter().map(rung).collect())
}

impl LocalSearch<'_> {
    /// A level that is not in the ladder yet, and the work that it took.
    fn level(&self, shape: Shape, last_gains: Vec<i64>) -> (Level, u64) {
        let (marks, work) = score::marks(self.sample, &shape, &Partition::of(self.sample, &shape.features));
        (Level { marks: marks.unwrap_or_default(), shape, last_gains, ..Level::default() }, work)
    }

    /// A ladder of those rungs that can be scored. The root, which matches every step, is always at the bottom.
    fn levels(&self, mut rungs: Vec<Rung>) -> Vec<Level> {
        rungs.truncate(usize::from(u8::MAX) - 2);
        rungs.push(Rung { shape: Shape::default(), min_count: 1 });
        let level = |Rung { shape, min_count }| {
            let threshold = MIN_COUNTS.partition_point(|&least| least <= min_count).saturating_sub(1) as u8;
            Level { threshold, ..self.level(shape, Vec::new()).0 }
        };
        rungs.into_par_iter().map(level).filter(|level| !level.marks.is_empty()).collect()
    }

    fn merit(&self, ladder: &[Level]) -> i64 {
        let mut merits = vec![0; self.sample.len()];
        ladder.iter().rev().for_each(|level| score::overlay(&mut merits, &level.marks, level.threshold));
        score::total(&merits)
    }

    fn standing(&self, without: Option<usize>) -> Standing {
        let levels = self.ladder.iter().enumerate().filter(|(place, _)| Some(*place) != without);
        Standing::of(
            self.sample.len(),
            &levels.map(|(_, level)| (&level.marks[..], level.threshold)).collect::<Vec<_>>(),
        )
    }

    /// The merit that would be lost without each level.
    fn losses(&self) -> Vec<i64> {
        let mut losses = vec![0; self.ladder.len()];
        // For each step, the level that answers, its merit, and the merit of the next that would.
        let mut answers = vec![(0_u8, 0_i16, 0_i16); self.sample.len()];
        for (place, level) in self.ladder.iter().enumerate().rev() {
            for (answer, mark) in answers.iter_mut().zip(&level.marks) {
                *answer = if mark.reached > level.threshold {
                    (place as u8, mark.merit, answer.1)
                } else {
                    *answer
                };
            }
        }
        for (place, merit, next) in answers {
            losses[usize::from(place)] += i64::from(merit - next);
        }
        losses
    }

    /// A level's penalty: more for each attribute, and more again for a new attribute that no other level uses.
    fn penalty(&self, shape: &Shape, without: Option<usize>) -> i64 {
        let others = self.ladder.iter().enumerate().filter(|(place, _)| Some(*place) != without);
        let is_used = |feature| others.clone().any(|(_, level)| level.shape.features.contains(feature));
        let new = shape
            .features
            .iter()
            .filter(|&feature| self.lineages[*feature].is_new && !is_used(feature))
            .count();
        self.level_penalty
            + self.level_penalty * (shape.features.len() + usize::from(shape.dynamic) + 4 * new) as i64 / 8
    }

    /// The standard deviations of its gain that are taken off a change. The more shapes like this one there were to
    /// choose from, the more the best of them owes to luck.
    fn luck_margin(&self, shape: &Shape) -> f64 {
        let has =
            |level: &Level, feature| level.shape.features.iter().any(|&own| self.same_family(own, feature));
        if self.ladder.iter().any(|level| shape.features.iter().all(|&feature| has(level, feature))) {
            0.5
        } else if shape.features.iter().all(|&feature| self.ladder.iter().any(|level| has(level, feature))) {
            1.2
        } else {
            2.0
        }
    }

    /// Puts ever coarser levels of the most telling features above the root. They answer few of these steps, but
    /// new play, and an agent's own, strays further from the recordings than the recordings do from each other.
    fn add_safety_net(&mut self) {
        let used: BTreeSet<usize> =
            self.ladder.iter().flat_map(|level| level.shape.features.clone()).collect();
        let room = self.budget.levels.saturating_sub(self.ladder.len()).min(NET_LEVELS);
        for Rung { shape, .. } in nested::ladder(self.sample, &Vec::from_iter(used), room) {
            if !self.ladder.iter().any(|old| old.shape == shape && old.threshold <= nested::THRESHOLD) {
                let level = Level { threshold: nested::THRESHOLD, ..self.level(shape, Vec::new()).0 };
                self.ladder.insert(self.ladder.len() - 1, level);
            }
        }
    }

    /// The merit that each level but the root adds, less its penalty.
    fn net_gains(&self) -> Vec<i64> {
        let losses = self.losses().into_iter().take(self.ladder.len() - 1).enumerate();
        losses.map(|(place, loss)| loss - self.penalty(&self.ladder[place].shape, Some(place))).collect()
    }

    /// Takes out the least useful level while there are too many, or while it adds less than its penalty.
    fn evict(&mut self) {
        while let Some((net_gain, place)) = self.net_gains().into_iter().zip(0..).min() {
            if net_gain > 0 && self.ladder.len() <= self.budget.levels {
                break;
            }
            self.ladder.remove(place);
        }
    }

    /// Makes the best few moves that start from one level. Returns whether there was any, and the work done.
    fn visit(&mut self, place: usize, clock: usize) -> (bool, u64) {
        if self.ladder[place].last_gains.is_empty() {
            let latest = self
                .ladder
                .iter()
                .filter(|level| !level.last_gains.is_empty())
                .max_by_key(|level| level.visited);
            self.ladder[place].last_gains =
                latest.map_or(vec![i64::MAX; self.lineages.len()], |level| level.last_gains.clone());
        }
        let (mut trials, mut work) = self.try_neighbours(place);
        let level = &mut self.ladder[place];
        level.visited = clock;
        level.visits += 1;
        // A feature that was tried in two ways is remembered by the better.
        trials.sort_by_key(|trial| Reverse(trial.gain));
        for trial in trials.iter().rev() {
            if let Some(feature) = trial.added {
                level.last_gains[feature] = trial.gain;
            }
        }
        let (from, last_gains) = (level.shape.clone(), level.last_gains.clone());
        let mut changed = false;
        for trial in trials.into_iter().take(MOVES).filter(|trial| trial.gain > 0) {
            // Each move changes what the next is worth, and may have taken the level away.
            let (mut new, scoring) = self.level(trial.shape, last_gains.clone());
            let place = self.ladder.iter().position(|level| level.shape == from);
            let best = self.alternatives(place).best_move(self, &new.shape, &new.marks);
            work += scoring + self.bookkeeping();
            if best.gain > 0 {
                new.threshold = best.threshold;
                new.visited = clock;
                new.visits = clock;
                changed = true;
                if let Some(old) = best.replaces {
                    self.ladder.remove(old);
                }
                self.ladder.insert(best.place, new);
                self.evict();
            }
        }
        (changed, work)
    }

    /// The work of weighing every level against the others.
    fn bookkeeping(&self) -> u64 {
        (self.ladder.len() * self.sample.len() / 4) as u64
    }

    fn alternatives(&self, place: Option<usize>) -> Alternatives {
        let net_gains = self.net_gains();
        let is_full = self.ladder.len() >= self.budget.levels;
        Alternatives {
            full: self.standing(None),
            displaced: net_gains.iter().copied().min().filter(|_| is_full).unwrap_or(0),
            // The root cannot be replaced.
            replaceable: place
                .filter(|&place| place < net_gains.len())
                .map(|place| (place, self.standing(Some(place)))),
        }
    }

    /// The most that each shape near a level's can gain.
    fn try_neighbours(&self, place: usize) -> (Vec<Trial>, u64) {
        let (sample, level, alternatives) =
            (self.sample, &self.ladder[place], self.alternatives(Some(place)));
        let cells = Partition::of(sample, &level.shape.features);
        let numbers = cells.cell_numbers();
        let try_shape = |(added, shape): (Option<usize>, Shape)| {
            let (cells, splits) =
                match added.filter(|_| level.shape.features.iter().all(|old| shape.features.contains(old))) {
                    Some(feature) => (cells.split(sample, &numbers, feature), 1),
                    None => (Partition::of(sample, &shape.features), shape.features.len()),
                };
            let (marks, work) = score::marks(sample, &shape, &cells);
            let gain = marks.map_or(i64::MIN, |marks| alternatives.best_move(self, &shape, &marks).gain);
            (Trial { added, shape, gain }, work + (splits * sample.len() / 4) as u64)
        };
        let (trials, work): (_, Vec<u64>) = self.neighbours(level).into_par_iter().map(try_shape).unzip();
        (trials, work.iter().sum::<u64>() + self.bookkeeping())
    }

    /// The level itself; with `dynamic` switched; with each feature dropped; and with features added or cut otherwise.
    fn neighbours(&self, level: &Level) -> Vec<(Option<usize>, Shape)> {
        let &Shape { ref features, dynamic } = &level.shape;
        let mut shapes = vec![(None, features.clone(), dynamic), (None, features.clone(), !dynamic)];
        for &gone in features {
            shapes.push((
                None,
                features.iter().copied().filter(|&feature| feature != gone).collect(),
                dynamic,
            ));
        }
        for added in self.features_to_try(level) {
            let mut features = features.clone();
            features.retain(|&feature| !self.same_family(feature, added));
            features.insert(features.partition_point(|&feature| feature < added), added);
            shapes.push((Some(added), features, dynamic));
        }
        let mut seen = BTreeSet::new();
        let shapes =
            shapes.into_iter().map(|(added, features, dynamic)| (added, self.shape(features, dynamic)));
        shapes
            .filter(|(_, shape)| {
                (1..=MOST_FEATURES.max(features.len())).contains(&shape.features.len())
                    && seen.insert(shape.clone())
            })
            .collect()
    }

    /// The level's favourites, and whichever other features have their turn.
    fn features_to_try(&self, level: &Level) -> Vec<usize> {
        let own = &level.shape.features;
        let mut features: Vec<usize> =
            (0..self.lineages.len()).filter(|feature| !own.contains(feature)).collect();
        features.sort_by_key(|&feature| Reverse(level.last_gains[feature]));
        let is_due = |&(feature, is_favourite): &(usize, bool)| {
            let is_familiar = own.iter().any(|&own| self.same_family(own, feature))
                || self.ladder.iter().any(|level| level.shape.features.contains(&feature));
            let period = if is_familiar { FAMILIAR_ROTATION } else { ROTATION };
            is_favourite
                || level.last_gains[feature] == i64::MAX
                || (feature + level.visits).is_multiple_of(period)
        };
        features
            .into_iter()
            .enumerate()
            .map(|(rank, feature)| (feature, rank < FAVOURITES))
            .filter(is_due)
            .map(|(feature, _)| feature)
            .collect()
    }

    fn same_family(&self, a: usize, b: usize) -> bool {
        self.lineages[a].family == self.lineages[b].family
    }

    /// A shape that is dynamic only if that makes a difference.
    fn shape(&self, features: Vec<usize>, dynamic: bool) -> Shape {
        let dynamic =
            dynamic && features.iter().any(|&feature| self.sample.features[feature].reach != Some(0));
        Shape { features, dynamic }
    }
}

impl Alternatives {
    fn best_move(&self, search: &LocalSearch, shape: &Shape, marks: &[Mark]) -> Move {
        let luck_margin = search.luck_margin(shape);
        let (gain, place, threshold) =
            self.full.best_place(marks, search.ladder.len(), &self.full, luck_margin);
        let added = Move {
            gain: gain - search.penalty(shape, None) - self.displaced,
            replaces: None,
            place,
            threshold,
        };
        let Some((old, ref rest)) = self.replaceable else { return added };
        let (gain, place, threshold) =
            rest.best_place(marks, search.ladder.len() - 1, &self.full, luck_margin);
        let gain =
            gain - search.penalty(shape, Some(old)) + search.penalty(&search.ladder[old].shape, Some(old));
        if gain < added.gain { added } else { Move { gain, replaces: Some(old), place, threshold } }
    }
}
