//! What each attribute cost a step at a nearest level.

use std::cmp::Reverse;

use serde::Serialize;

use super::{Difference, Explanation};
use crate::model::knowledge::{Step, StepId};
use crate::model::profile::{Cost, LevelNumber};

/// One line of a nearest level's explanation: an attribute, and what it cost each of some steps.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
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
                attribute: profile.attributes()[rate.attribute].name.clone(),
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
        self.knowledge.profile().confidence()[level.index()].costs.iter().filter(|rate| rate.cost > 0)
    }

    /// What one attribute costs a step.
    pub(super) fn charge(&self, rate: Cost, step: Step) -> u32 {
        let attribute = &self.knowledge.profile().attributes()[rate.attribute];
        rate.cost * attribute.apart(self.codes[rate.attribute], step.situation().codes()[rate.attribute])
    }

    /// What all of a level's attributes cost a step.
    pub(super) fn total_cost(&self, level: LevelNumber, step: Step) -> u32 {
        self.rates(level).fold(0, |total: u32, &rate| total.saturating_add(self.charge(rate, step)))
    }

    /// The attributes that cost a step anything, the dearest first, each with its cost.
    pub(super) fn costly_differences(&self, level: LevelNumber, step: Step) -> Vec<(Difference, u32)> {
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
    pub(super) fn cheapest<'a>(
        &self,
        level: LevelNumber,
        steps: impl Iterator<Item = Step<'a>>,
        most: usize,
    ) -> Vec<(u32, Step<'a>)> {
        let mut cheapest: Vec<(u32, Step)> = Vec::new();
        for step in steps {
            let cost = self.total_cost(level, step);
            let place = cheapest.partition_point(|(other, _)| *other <= cost);
            if place < most {
                cheapest.insert(place, (cost, step));
                cheapest.truncate(most);
            }
        }
        cheapest
    }
}
