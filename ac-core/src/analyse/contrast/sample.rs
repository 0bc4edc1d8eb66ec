//! The two trainers' steps, laid out for counting.

use std::{cmp::Reverse, collections::BTreeMap};

use super::groups;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::design::steps::{StepRow, StepTable, numbered};
use crate::model::knowledge::{Code, Knowledge, Step, StepId};

/// Only this many of the commonest actions are compared. The rest share the next number.
const MOST_ACTIONS: usize = u8::MAX as usize;
/// A player's mood and plan last a while, so this many runs in a row are taken as one piece of evidence.
const RUNS_IN_A_SPELL: u32 = 20;

/// One step. Its run, spell and recording are ever wider sets of steps that may be alike for a common reason.
pub(super) struct Point {
    pub(super) step: StepId,
    /// 0 for the first trainer, 1 for the second.
    pub(super) side: u8,
    /// A place in [`Sample::actions`].
    pub(super) action: u8,
    /// The frames for which an action was held are one run. Any other step is a run by itself.
    pub(super) run: u32,
    pub(super) spell: u32,
    pub(super) recording: u32,
}

pub(super) struct Sample<'a> {
    pub(super) knowledge: &'a Knowledge,
    pub(super) points: Vec<Point>,
    /// For each attribute, each point's code.
    pub(super) columns: Vec<Vec<Code>>,
    /// The commonest first.
    pub(super) actions: Vec<Code>,
    /// Each point's group of like situations, numbered from 0.
    pub(super) groups: Vec<u32>,
    pub(super) group_count: usize,
    pub(super) runs: usize,
}

impl<'a> Sample<'a> {
    pub(super) fn new(knowledge: &'a Knowledge, trainers: [&str; 2], progress: &Progress) -> Result<Self> {
        // A mirrored copy gets its original's fold, runs and spells, since it is no new evidence.
        let mut folds = BTreeMap::new();
        for origin in
            knowledge.recordings().filter(|it| !it.authored && trainers.contains(&it.trainer.as_str()))
        {
            let next = folds.len() as u32;
            folds.entry((origin.trainer.as_str(), origin.hash)).or_insert(next);
        }
        let played = StepTable::of(knowledge, |step| {
            folds.get(&(step.origin.trainer.as_str(), step.origin.hash)).copied()
        });
        let actions = commonest_actions(knowledge, played.rows.iter().map(|row| row.step));
        let mut places = vec![MOST_ACTIONS as u8; knowledge.vocabulary.actions.len()];
        for (place, &code) in actions.iter().enumerate() {
            places[usize::from(code)] = place as u8;
        }

        let mut own_runs = Vec::new();
        for track in played.rows.chunk_by(|a, b| a.step.origin == b.step.origin) {
            let mut run = 0;
            for (place, &StepRow { step, fold, held, .. }) in track.iter().enumerate() {
                let is_held = knowledge.profile().recording.is_held(step.action_symbol());
                run += u32::from(place > 0 && !(is_held && held == Some(step.action_code)));
                own_runs.push((fold, run));
            }
        }
        let spells = numbered(own_runs.iter().map(|(fold, run)| (fold, run / RUNS_IN_A_SPELL)));
        let runs = numbered(&own_runs);
        let point = |(place, &StepRow { step, fold, .. }): (usize, &StepRow)| Point {
            step: step.id,
            side: u8::from(step.origin.trainer == trainers[1]),
            action: places[usize::from(step.action_code)],
            run: runs[place],
            spell: spells[place],
            recording: fold,
        };
        let points = played.rows.iter().enumerate().map(point).collect();
        let columns = (0..knowledge.profile().attributes.len()).map(|at| played.column(at)).collect();
        let runs = runs.iter().max().map_or(0, |&last| last as usize + 1);
        let mut sample =
            Self { knowledge, points, columns, actions, groups: Vec::new(), group_count: 0, runs };
        (sample.groups, sample.group_count) = groups::find(&sample, progress)?;
        Ok(sample)
    }

    /// 1, but less for a committed move among single frames: it is one step however long it lasts, so its share is small.
    pub(super) fn scale(&self, action: u8) -> f64 {
        let settings = &self.knowledge.profile().recording;
        let action = self.knowledge.vocabulary.actions.symbol(self.actions[usize::from(action)]);
        let is_committed = settings.every_frame && !settings.is_held(action);
        if is_committed { self.runs as f64 / self.points.len() as f64 } else { 1.0 }
    }

    /// How many codes the attribute has, the missing value's included.
    pub(super) fn codes(&self, attribute: usize) -> usize {
        self.knowledge.vocabulary.attributes[attribute].len()
    }

    pub(super) fn is_binned(&self, attribute: usize) -> bool {
        self.knowledge.profile().attributes[attribute].is_binned()
    }
}

fn commonest_actions<'a>(knowledge: &Knowledge, steps: impl Iterator<Item = Step<'a>>) -> Vec<Code> {
    let mut counts = vec![0_usize; knowledge.vocabulary.actions.len()];
    for step in steps {
        counts[usize::from(step.action_code)] += 1;
    }
    let mut actions = knowledge.vocabulary.actions.sorted(|code| counts[usize::from(code)] > 0);
    actions.sort_by_key(|&code| Reverse(counts[usize::from(code)]));
    actions.truncate(MOST_ACTIONS);
    actions
}
