//! The two trainers' steps, laid out for counting.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::groups;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::model::knowledge::{Code, Knowledge, RecordingHash, Step, StepId};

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

/// Numbers the parts of recordings from 0. A mirrored copy gets its original's numbers, since it is no new evidence.
#[derive(Default)]
struct Numbering(HashMap<(u8, RecordingHash, u32), u32>);

impl Numbering {
    fn number(&mut self, side: u8, step: Step, part: u32) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry((side, step.origin().hash, part)).or_insert(next)
    }
}

impl<'a> Sample<'a> {
    pub(super) fn new(knowledge: &'a Knowledge, trainers: [&str; 2], progress: &Progress) -> Result<Self> {
        let played =
            knowledge.steps().filter(|step| !step.origin().authored && trainers.contains(&step.trainer()));
        let actions = commonest_actions(knowledge, played.clone());
        let mut places = vec![MOST_ACTIONS as u8; knowledge.vocabulary.actions.len()];
        for (place, &code) in actions.iter().enumerate() {
            places[usize::from(code)] = place as u8;
        }

        let mut points = Vec::new();
        let mut columns = vec![Vec::new(); knowledge.profile().attributes().len()];
        let [mut runs, mut spells, mut recordings] = <[Numbering; 3]>::default();
        let mut previous: Option<Step> = None;
        let mut run = 0;
        for step in played {
            let is_held = knowledge.profile().recording().is_held(step.action_symbol());
            match previous {
                Some(last) if last.origin() != step.origin() => run = 0,
                Some(last) if is_held && step.follows() && last.action_code() == step.action_code() => {}
                Some(_) => run += 1,
                None => {}
            }
            previous = Some(step);
            let side = u8::from(step.trainer() == trainers[1]);
            points.push(Point {
                step: step.id(),
                side,
                action: places[usize::from(step.action_code())],
                run: runs.number(side, step, run),
                spell: spells.number(side, step, run / RUNS_IN_A_SPELL),
                recording: recordings.number(side, step, 0),
            });
            for (column, &code) in columns.iter_mut().zip(step.situation().codes()) {
                column.push(code);
            }
        }

        let runs = runs.0.len();
        let mut sample =
            Self { knowledge, points, columns, actions, groups: Vec::new(), group_count: 0, runs };
        (sample.groups, sample.group_count) = groups::find(&sample, progress)?;
        Ok(sample)
    }

    /// 1, but less for a committed move among single frames: it is one step however long it lasts, so its share is small.
    pub(super) fn scale(&self, action: u8) -> f64 {
        let settings = self.knowledge.profile().recording();
        let action = self.knowledge.vocabulary.actions.symbol(self.actions[usize::from(action)]);
        let is_committed = settings.every_frame && !settings.is_held(action);
        if is_committed { self.runs as f64 / self.points.len() as f64 } else { 1.0 }
    }

    /// How many codes the attribute has, the missing value's included.
    pub(super) fn codes(&self, attribute: usize) -> usize {
        self.knowledge.vocabulary.attributes[attribute].len()
    }

    pub(super) fn is_binned(&self, attribute: usize) -> bool {
        self.knowledge.profile().attributes()[attribute].is_binned()
    }
}

fn commonest_actions<'a>(knowledge: &Knowledge, steps: impl Iterator<Item = Step<'a>>) -> Vec<Code> {
    let mut counts = vec![0_usize; knowledge.vocabulary.actions.len()];
    for step in steps {
        counts[usize::from(step.action_code())] += 1;
    }
    let mut actions = knowledge.vocabulary.actions.sorted(|code| counts[usize::from(code)] > 0);
    actions.sort_by_key(|&code| Reverse(counts[usize::from(code)]));
    actions.truncate(MOST_ACTIONS);
    actions
}
