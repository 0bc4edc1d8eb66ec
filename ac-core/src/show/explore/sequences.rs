//! The commonest sequences of actions.

use std::{cmp::Reverse, ops::Range};

use foldhash::HashMap;

use crate::model::graph::{ActionNodeId, Graph};
use crate::model::knowledge::{Code, Knowledge, StepId};

/// Actions that were played one after another within a take.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActionSequence {
    /// In the order played.
    pub actions: Vec<String>,
    /// How many times.
    pub count: usize,
}

/// The steps whose actions count, in runs that no take's end and no removed step interrupts.
struct Runs {
    codes: Vec<Code>,
    steps: Vec<StepId>,
    runs: Vec<Range<usize>>,
}

impl Runs {
    fn new(knowledge: &Knowledge, passing_over: &[String]) -> Self {
        let mut all = Self { codes: Vec::new(), steps: Vec::new(), runs: Vec::new() };
        let mut start = 0;
        for step in knowledge.steps() {
            if !step.follows() {
                all.runs.push(start..all.codes.len());
                start = all.codes.len();
            }
            if !passing_over.iter().any(|name| name == step.action()) {
                all.codes.push(step.action_code());
                all.steps.push(step.id());
            }
        }
        all.runs.push(start..all.codes.len());
        all
    }

    fn windows(&self, length: usize) -> impl Iterator<Item = Range<usize>> {
        let length = length.max(1);
        self.runs.iter().flat_map(move |run| (run.start + length..=run.end).map(move |end| end - length..end))
    }
}

impl ActionSequence {
    /// The `most` commonest sequences of `length` actions. Those in `passing_over`, such as idling, may come between.
    pub fn commonest(
        knowledge: &Knowledge,
        length: usize,
        passing_over: &[String],
        most: usize,
    ) -> Vec<Self> {
        let runs = Runs::new(knowledge, passing_over);
        let mut counts = HashMap::<&[Code], (usize, Range<usize>)>::default();
        for window in runs.windows(length) {
            counts.entry(&runs.codes[window.clone()]).or_insert((0, window)).0 += 1;
        }
        let mut ranked: Vec<_> = counts.into_iter().collect();
        ranked.sort_unstable_by_key(|(_, (count, first))| (Reverse(*count), first.start));
        let name = |&id| knowledge.step(id).map(|step| step.action().to_owned());
        let sequence = |(_, (count, first)): (_, (usize, Range<usize>))| Self {
            actions: runs.steps[first].iter().filter_map(name).collect(),
            count,
        };
        ranked.into_iter().take(most).map(sequence).collect()
    }

    /// One playing of it for each path that it takes through `graph`, commonest path first. A playing is all the
    /// steps from its first action to its last, those passed over included.
    pub fn paths(&self, graph: &Graph, passing_over: &[String]) -> Vec<Vec<StepId>> {
        let knowledge = graph.knowledge();
        let runs = Runs::new(knowledge, passing_over);
        let is = |(&id, action): (&StepId, &String)| {
            knowledge.step(id).is_some_and(|step| step.action() == action)
        };
        let all: Vec<StepId> = knowledge.steps().map(|step| step.id()).collect();
        let mut paths = HashMap::<Vec<ActionNodeId>, (usize, &[StepId])>::default();
        for window in runs.windows(self.actions.len()) {
            if runs.steps[window.clone()].iter().zip(&self.actions).all(is) {
                let steps = &all[runs.steps[window.start].index()..=runs.steps[window.end - 1].index()];
                paths
                    .entry(steps.iter().map(|&step| graph.node_of(step)).collect())
                    .or_insert((0, steps))
                    .0 += 1;
            }
        }
        let seen = |nodes: &[ActionNodeId]| nodes.iter().map(|&node| graph.steps_of(node).len()).min();
        let mut ranked: Vec<_> = paths.into_iter().collect();
        ranked.sort_by_cached_key(|(nodes, (count, steps))| (Reverse((*count, seen(nodes))), steps[0]));
        ranked.into_iter().map(|(_, (_, steps))| steps.to_vec()).collect()
    }
}
