//! Explaining a nearest level: what each attribute costs a step, and which steps are cheapest.

use std::cmp::Reverse;

use serde::Serialize;

use super::Explanation;
use crate::model::knowledge::{Step, StepId};
use crate::model::profile::{Cost, LevelNumber};

/// A ban from a nearest level names this many attributes. With all of them it would hardly ever apply again.
const BAN_ATTRIBUTES: usize = 3;
/// How many steps are priced to find the attributes that matter most.
const SAMPLE: usize = 256;

/// One line of a nearest level's explanation: an attribute, and what it cost each of some steps.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CostLine {
    /// The attribute's name.
    pub attribute: String,
    /// Its value now, by its display name if it has one.
    pub now: String,
    /// What the level charges: for each bin apart, or for a category that differs.
    pub rate: u32,
    /// Its value in each step, likewise.
    pub stored: Vec<String>,
    /// What that cost each step.
    pub costs: Vec<u32>,
}

impl Explanation {
    /// What each attribute cost each of `steps` at `level`, the dearest attribute first.
    /// It is empty unless that is a nearest level.
    ///
    /// # Panics
    /// If the knowledge has no such step.
    pub fn cost_table(&self, level: LevelNumber, steps: &[StepId]) -> Vec<CostLine> {
        let (profile, mut lines) = (self.knowledge.profile(), Vec::new());
        for &rate in self.rates(level) {
            let mut line = CostLine {
                attribute: profile.attributes[rate.attribute].name.clone(),
                now: profile.shown_value(rate.attribute, &self.now[rate.attribute]).into_owned(),
                rate: rate.cost,
                stored: Vec::new(),
                costs: Vec::new(),
            };
            for &step in steps {
                let step = self.knowledge.step_at(step);
                line.stored.push(
                    profile.shown_value(rate.attribute, step.situation().value(rate.attribute)).into_owned(),
                );
                line.costs.push(self.charge(rate, step));
            }
            lines.push(line);
        }
        lines.sort_by_key(|line| Reverse(line.costs.iter().copied().map(u64::from).sum::<u64>()));
        lines
    }

    /// The attributes that a level charges for.
    pub(super) fn rates(&self, level: LevelNumber) -> impl Iterator<Item = &Cost> {
        self.search(level).costs().iter().filter(|rate| rate.cost > 0)
    }

    /// What one attribute costs a step.
    fn charge(&self, rate: Cost, step: Step) -> u32 {
        if step.origin.authored && !self.knowledge.is_given(step, rate.attribute) {
            return 0;
        }
        let attribute = &self.knowledge.profile().attributes[rate.attribute];
        rate.cost * attribute.apart(self.codes[rate.attribute], step.situation().codes[rate.attribute])
    }

    /// What all of a level's attributes cost a step.
    pub(super) fn total_cost(&self, level: LevelNumber, step: Step) -> u32 {
        self.rates(level).fold(0, |total: u32, &rate| total.saturating_add(self.charge(rate, step)))
    }

    /// The attributes for which a level passes an authored step over: they were given, differ, and have no cost.
    pub(super) fn unpriced_differences(&self, level: LevelNumber, step: Step) -> impl Iterator<Item = usize> {
        let attributes = 0..if step.origin.authored { self.codes.len() } else { 0 };
        attributes.filter(move |&attribute| {
            self.knowledge.is_given(step, attribute)
                && step.situation().codes[attribute] != self.codes[attribute]
                && self.rates(level).all(|rate| rate.attribute != attribute)
        })
    }

    /// The attributes that cost a step anything, the dearest first, each with its cost.
    pub(super) fn costly_differences(&self, level: LevelNumber, step: Step) -> Vec<(String, u32)> {
        let mut differences = Vec::new();
        for &rate in self.rates(level) {
            let cost = self.charge(rate, step);
            if cost > 0 {
                differences.push((self.difference(rate.attribute, step), cost));
            }
        }
        differences.sort_by_key(|(_, cost)| Reverse(*cost));
        differences
    }

    /// The `most` cheapest of `steps` at a level, each with its cost. Of equals, the earliest come first.
    /// Authored steps that the level passes over are left out.
    pub(super) fn cheapest<'a>(
        &self,
        level: LevelNumber,
        steps: impl Iterator<Item = Step<'a>>,
        most: usize,
    ) -> Vec<(u32, Step<'a>)> {
        let mut cheapest: Vec<(u32, Step)> = Vec::new();
        for step in steps.filter(|&step| self.unpriced_differences(level, step).next().is_none()) {
            let cost = self.total_cost(level, step);
            let place = cheapest.partition_point(|(other, _)| *other <= cost);
            if place < most {
                cheapest.insert(place, (cost, step));
                cheapest.truncate(most);
            }
        }
        cheapest
    }

    /// The attributes that do most to set the current situation apart: they cost the knowledge's steps most.
    pub(super) fn most_telling(&self, level: LevelNumber) -> Vec<usize> {
        let mut rates: Vec<Cost> = self.rates(level).copied().collect();
        let sample = (0..self.knowledge.len()).step_by(self.knowledge.len() / SAMPLE + 1);
        let steps = Vec::from_iter(sample.map(|place| self.knowledge.step_at(StepId::from_index(place))));
        let total = |rate| steps.iter().map(|&step| u64::from(self.charge(rate, step))).sum::<u64>();
        rates.sort_by_cached_key(|&rate| Reverse(total(rate)));
        rates.iter().take(BAN_ATTRIBUTES).map(|rate| rate.attribute).collect()
    }
}
