//! What differs between two values of knowledge.

mod settings;

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::knowledge::{Knowledge, Situation, Step};

/// What became of the steps. They are matched by trainer, the recording's content, and row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct StepChanges {
    /// Only in the new knowledge.
    pub added: usize,
    /// Only in the old.
    pub removed: usize,
    /// With another action or duration, another value of an attribute that both have, or ending a take in only one.
    pub changed: usize,
    /// With only another weight.
    pub reweighted: usize,
    /// Alike in both.
    pub same: usize,
}

/// Everything that differs, with settings as one sentence each.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct KnowledgeDiff {
    /// Whether nothing differs but comments, the stage, or the names of recordings.
    pub same: bool,
    /// All the steps.
    pub steps: StepChanges,
    /// Each trainer's steps.
    pub per_trainer: BTreeMap<String, StepChanges>,
    /// The keys of `[recording]`, and the axes.
    pub recording: Vec<String>,
    /// Attributes and their neighbours.
    pub attributes: Vec<String>,
    /// Abstraction levels, confidence levels and their costs, and the `[play]` table.
    pub levels: Vec<String>,
    /// Filters, tags and bans.
    pub filters: Vec<String>,
}

impl KnowledgeDiff {
    /// Compares any two, even of different games.
    pub fn between(old: &Knowledge, new: &Knowledge) -> Self {
        let (mut steps, mut per_trainer) = (StepChanges::default(), BTreeMap::<&str, StepChanges>::new());
        match_steps(old, new, |trainer, tally| {
            *tally(&mut steps) += 1;
            *tally(per_trainer.entry(trainer).or_default()) += 1;
        });
        let (ours, theirs) = (old.profile(), new.profile());
        let (recording, attributes) = (settings::recording(ours, theirs), settings::attributes(ours, theirs));
        let (levels, filters) = (settings::levels(ours, theirs), settings::filters(old, new));
        let same = steps.same == old.len().max(new.len())
            && [&recording, &attributes, &levels, &filters].iter().all(|sentences| sentences.is_empty());
        let per_trainer =
            per_trainer.into_iter().map(|(trainer, changes)| (trainer.into(), changes)).collect();
        Self { same, steps, per_trainer, recording, attributes, levels, filters }
    }
}

/// Which of the counts a step belongs in.
type Tally = fn(&mut StepChanges) -> &mut usize;

fn deed(step: Step<'_>) -> (&str, u32, bool) {
    (step.action(), step.duration, step.outcome().is_none())
}

fn match_steps<'a>(old: &'a Knowledge, new: &'a Knowledge, mut count: impl FnMut(&'a str, Tally)) {
    let names = old.profile().attributes.iter().map(|attribute| &attribute.name).enumerate();
    let common: Vec<_> =
        names.filter_map(|(ours, name)| Some((ours, new.profile().attribute(name).ok()?))).collect();
    let alike =
        |a: Situation, b: Situation| common.iter().all(|&(ours, theirs)| a.value(ours) == b.value(theirs));
    let tally = |a: Step, b: Step| -> Tally {
        if deed(a) != deed(b) || !alike(a.situation(), b.situation()) {
            |changes| &mut changes.changed
        } else if a.weight != b.weight {
            |changes| &mut changes.reweighted
        } else {
            |changes| &mut changes.same
        }
    };
    let mut unmatched: BTreeMap<_, usize> =
        old.recordings().map(|origin| origin.identity()).zip(0..).collect();
    for (track, origin) in new.recordings().enumerate() {
        let earlier = unmatched.remove(&origin.identity()).into_iter().flat_map(|track| old.steps_of(track));
        let mut earlier: foldhash::HashMap<u32, Step> = earlier.map(|step| (step.row, step)).collect();
        for step in new.steps_of(track) {
            count(
                &step.origin.trainer,
                earlier.remove(&step.row).map_or(|changes| &mut changes.added, |was| tally(was, step)),
            );
        }
        earlier.values().for_each(|step| count(&step.origin.trainer, |changes| &mut changes.removed));
    }
    for step in unmatched.into_values().flat_map(|track| old.steps_of(track)) {
        count(&step.origin.trainer, |changes| &mut changes.removed);
    }
}
