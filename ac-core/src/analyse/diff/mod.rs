//! What differs between two values of knowledge, and which decisions that changes.

mod settings;

use std::collections::BTreeMap;

use serde::Serialize;

use crate::analyse::diagnosis;
use crate::model::knowledge::{Knowledge, Situation, Step};
use crate::model::profile::LevelNumber;
use crate::play::replay::{Decision, Replay};

/// What became of the steps. They are matched by trainer, the recording's content, and row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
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

impl StepChanges {
    /// Whether every step is alike in both.
    pub fn is_empty(&self) -> bool {
        *self == Self { same: self.same, ..Self::default() }
    }
}

/// Everything that differs, with settings as one sentence each.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Difference {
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

impl Difference {
    /// Compares any two, even of different games.
    pub fn between(old: &Knowledge, new: &Knowledge) -> Self {
        let (mut steps, mut per_trainer) = (StepChanges::default(), BTreeMap::<&str, StepChanges>::new());
        match_steps(old, new, |trainer, tally| {
            *tally(&mut steps) += 1;
            *tally(per_trainer.entry(trainer).or_default()) += 1;
        });
        Self {
            steps,
            per_trainer: per_trainer
                .into_iter()
                .map(|(trainer, changes)| (trainer.into(), changes))
                .collect(),
            recording: settings::recording(old.profile(), new.profile()),
            attributes: settings::attributes(old.profile(), new.profile()),
            levels: settings::levels(old.profile(), new.profile()),
            filters: settings::filters(old, new),
        }
    }

    /// Whether nothing differs but comments, the stage, or the names of recordings.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
            && self.recording.is_empty()
            && self.attributes.is_empty()
            && self.levels.is_empty()
            && self.filters.is_empty()
    }
}

/// Which of the counts a step belongs in.
type Tally = fn(&mut StepChanges) -> &mut usize;

fn deed(step: Step<'_>) -> (&str, u32, bool) {
    (step.action(), step.duration(), step.outcome().is_none())
}

fn match_steps<'a>(old: &'a Knowledge, new: &'a Knowledge, mut count: impl FnMut(&'a str, Tally)) {
    let names = old.profile().attributes().iter().map(|attribute| &attribute.name).enumerate();
    let common: Vec<_> =
        names.filter_map(|(ours, name)| Some((ours, new.profile().attribute(name).ok()?))).collect();
    let alike =
        |a: Situation, b: Situation| common.iter().all(|&(ours, theirs)| a.value(ours) == b.value(theirs));
    let tally = |a: Step, b: Step| -> Tally {
        if deed(a) != deed(b) || !alike(a.situation(), b.situation()) {
            |changes| &mut changes.changed
        } else if a.weight() != b.weight() {
            |changes| &mut changes.reweighted
        } else {
            |changes| &mut changes.same
        }
    };
    let mut unmatched: BTreeMap<_, usize> =
        old.recordings().map(|origin| origin.identity()).zip(0..).collect();
    for (track, origin) in new.recordings().enumerate() {
        let earlier = unmatched.remove(&origin.identity()).into_iter().flat_map(|track| old.steps_of(track));
        let mut earlier: foldhash::HashMap<u32, Step> = earlier.map(|step| (step.row(), step)).collect();
        for step in new.steps_of(track) {
            count(
                step.trainer(),
                earlier.remove(&step.row()).map_or(|changes| &mut changes.added, |was| tally(was, step)),
            );
        }
        earlier.values().for_each(|step| count(step.trainer(), |changes| &mut changes.removed));
    }
    for step in unmatched.into_values().flat_map(|track| old.steps_of(track)) {
        count(step.trainer(), |changes| &mut changes.removed);
    }
}

/// What an agent would do at one moment.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Choice {
    /// The confidence level that answers.
    pub level: Option<LevelNumber>,
    /// Each action's probability.
    pub odds: BTreeMap<String, f64>,
}

/// A moment at which two agents' odds differ.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ChangedDecision {
    /// The data row, counted from 0.
    pub row: u32,
    /// With the old knowledge.
    pub old: Choice,
    /// With the new.
    pub new: Choice,
}

/// Compares two replays of one recording. `None` if their profiles cut it into different steps.
pub fn changed_decisions(old: &Replay, new: &Replay) -> Option<Vec<ChangedDecision>> {
    let (before, after) = (old.decisions(), new.decisions());
    let choice =
        |decision: &Decision| Choice { level: decision.level, odds: decision.odds.iter().cloned().collect() };
    let change =
        |at: usize| ChangedDecision { row: after[at].row, old: choice(&before[at]), new: choice(&after[at]) };
    let are_aligned =
        before.iter().map(|decision| decision.row).eq(after.iter().map(|decision| decision.row));
    are_aligned.then(|| diagnosis::changes(old, new).into_iter().map(change).collect())
}
