//! From merits to weights, with a pull back towards the trainers' style.

use std::collections::BTreeMap;

use super::credit::Merits;
use super::playing::Played;
use super::style::Pairs;
use crate::model::knowledge::{REMOVED, Step};

/// A step's weight is e to the power of its merit, up to the second of these. Below the first it is left out: a light
/// step would still be copied wherever it is the only match.
const POWERS: [f64; 2] = [-0.75, 2.0];
/// The pull changes a step's power by at most this.
const MOST_PULL: f64 = 1.5;

/// How a round's play is turned into a change. Both are from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Weighing {
    /// How much of the merits it heeds.
    pub(super) strength: f64,
    /// How far each action's share is drawn back to the trainers'. Merit then says more of when to do an action than
    /// of how often, and luck cannot add up to a drift.
    pub(super) pull: f64,
}

impl Weighing {
    /// For each run, the weight of each of its steps.
    pub(super) fn weights(self, runs: &[Played], merits: &Merits, trainers: &Pairs) -> Vec<Vec<f64>> {
        let [least, most] = POWERS;
        let power = |merit: f64| Some(self.strength * merit).filter(|&it| it >= least).map(|it| it.min(most));
        let mut own = BTreeMap::<u64, f64>::new();
        for (step, &merit) in runs.iter().zip(merits).flat_map(|(run, merits)| run.steps.steps().zip(merits))
        {
            *own.entry(step.action_symbol().bits()).or_default() += power(merit).map_or(0.0, libm::exp);
        }
        let total: f64 = own.values().sum();
        let pull = |(&action, &weight): (&u64, &f64)| {
            let wanted = trainers.share_of(action).map_or(0.0, |share| libm::log(share * total / weight));
            (action, (self.pull * wanted).clamp(-MOST_PULL, MOST_PULL))
        };
        let pulls: BTreeMap<u64, f64> = own.iter().map(pull).collect();
        // Few different weights take little room.
        let weight = |(step, &merit): (Step, &f64)| match power(merit) {
            Some(power) => libm::exp((2.0 * (power + pulls[&step.action_symbol().bits()])).round() / 2.0),
            None => REMOVED,
        };
        runs.iter()
            .zip(merits)
            .map(|(run, merits)| run.steps.steps().zip(merits).map(weight).collect())
            .collect()
    }
}
