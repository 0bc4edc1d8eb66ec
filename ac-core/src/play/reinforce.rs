//! Rewarding after the fact, from recordings.

use crate::base::error::Result;
use crate::base::{parallel, words};
use crate::model::edit::Entry;
use crate::model::knowledge::{Knowledge, Weight};
use crate::play::index::Index;
use crate::play::replay::{Replay, Script};
use crate::play::reward::Rewarding;

/// The result of [`reinforce`].
#[derive(Clone, Debug)]
pub struct Reinforced {
    /// The knowledge with its new weights.
    pub knowledge: Knowledge,
    /// How many moments had a reward or a punishment.
    pub rewards: usize,
    /// How many steps now have another weight.
    pub changed: usize,
    /// Such as that there were no rewards.
    pub warnings: Vec<String>,
}

/// Follows recordings that [hold rewards](crate::ScriptBuilder::reward), and reweights the steps used before each.
///
/// The recordings are followed with the knowledge as it was, their own steps included, and their order does not matter.
pub fn reinforce(knowledge: &Knowledge, scripts: &[Script], rewarding: &Rewarding) -> Result<Reinforced> {
    rewarding.check()?;
    let index = Index::new(knowledge);
    let first: Vec<Weight> = knowledge.steps().map(|step| step.record.weight).collect();
    let (mut weights, mut rewards) = (first.clone(), 0);
    let mut scripts: Vec<&Script> = scripts.iter().collect();
    scripts.sort_by_key(|script| script.hash);
    scripts.dedup_by_key(|script| script.hash);
    for replay in parallel::map(scripts, |script| Replay::brief(&index, script, true)) {
        let (mut used, mut take) = (Vec::new(), None);
        for (moment, decision) in replay.script.moments.iter().zip(&replay.decisions) {
            if take.replace(moment.take) != Some(moment.take) {
                used.clear();
            }
            used.extend(decision.used.map(|step| step.index()));
            if moment.reward != 0.0 && moment.reward.is_finite() {
                rewards += 1;
                for (&step, factor) in used.iter().rev().zip(rewarding.factors(moment.reward)) {
                    weights[step] = rewarding.applied(weights[step], first[step], factor);
                }
            }
        }
    }
    let changed = weights.iter().zip(&first).filter(|(now, was)| now != was).count();
    let warning = match (rewards, changed) {
        (0, _) => Some("the recordings hold no reward"),
        (_, 0) => Some("no step of the knowledge was used before a reward"),
        _ => None,
    };
    let factors: Vec<f64> =
        weights.iter().zip(&first).map(|(now, was)| now.to_f64() / was.to_f64()).collect();
    let summary = format!("reinforce {}", words::count(changed, "step"));
    let knowledge = knowledge.noting(&factors, |marks| Entry::note_of(&summary, marks))?;
    Ok(Reinforced { knowledge, rewards, changed, warnings: warning.into_iter().map(str::to_owned).collect() })
}
