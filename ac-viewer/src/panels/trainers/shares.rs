//! Setting trainers' shares one at a time, so that those set before stay as they were set.

use std::collections::BTreeMap;

use ac_core::{Edit, Knowledge};

/// The percentage that is always left for the trainers who give way.
const LEAST_LEFT: f64 = 1.0;

/// Each trainer's percentage of the blend or, while there is none, of the weight.
#[derive(Clone, Debug, Default)]
pub(super) struct Shares {
    percentages: BTreeMap<String, f64>,
    /// The trainers whose shares were set by hand, oldest first.
    set: Vec<String>,
}

impl Shares {
    /// Takes the shares as they are in `knowledge`. One that is no longer as it was set is free to give way again.
    pub(super) fn follow(&mut self, knowledge: &Knowledge) {
        let (trainers, blend) = (knowledge.trainers(), knowledge.blend());
        let total: f64 = trainers.values().map(|trainer| trainer.weight).sum();
        let before = std::mem::take(&mut self.percentages);
        for (name, trainer) in trainers {
            let share =
                if blend.is_empty() { trainer.weight / total } else { *blend.get(name).unwrap_or(&0.0) };
            self.percentages.insert(name.to_owned(), share * 100.0);
        }
        self.set
            .retain(|name| self.percentages.get(name).is_some_and(|now| (now - before[name]).abs() < 0.1));
    }

    /// A trainer's percentage, or 0 for a name that is no trainer's.
    pub(super) fn get(&self, trainer: &str) -> f64 {
        self.percentages.get(trainer).copied().unwrap_or(0.0)
    }

    /// Gives a trainer a percentage, from 1 to 99. Those not yet set make up the difference, and keep their
    /// proportions. If they cannot, the ones set longest ago join them.
    pub(super) fn set(&mut self, trainer: &str, percentage: f64) {
        if self.percentages.len() < 2 || !self.percentages.contains_key(trainer) {
            return;
        }
        self.percentages.insert(trainer.to_owned(), percentage.clamp(LEAST_LEFT, 100.0 - LEAST_LEFT));
        self.set.retain(|name| name != trainer);
        self.set.push(trainer.to_owned());
        while self.set.len() > 1 && (self.set.len() == self.percentages.len() || self.left() < LEAST_LEFT) {
            self.set.remove(0);
        }
        let left = self.left();
        let mut giving =
            Vec::from_iter(self.percentages.iter_mut().filter(|(name, _)| !self.set.contains(name)));
        let (had, count) =
            (giving.iter().map(|(_, percentage)| **percentage).sum::<f64>(), giving.len() as f64);
        for (_, percentage) in &mut giving {
            // Trainers whom a blend leaves out have no proportions to keep.
            **percentage = if had > 0.0 { **percentage * left / had } else { left / count };
        }
    }

    /// What the shares that were set leave for the others.
    fn left(&self) -> f64 {
        100.0 - self.set.iter().map(|name| self.get(name)).sum::<f64>()
    }

    /// The edit that blends the trainers by these shares.
    pub(super) fn edit(&self) -> Edit {
        let rounded =
            |(name, percentage): (&String, &f64)| (name.clone(), (percentage * 100.0).round() / 100.0);
        Edit::Blend(self.percentages.iter().map(rounded).collect())
    }
}
