//! The commonest sequences of actions.

use std::{cmp::Reverse, ops::Range};

use foldhash::HashMap;

use crate::model::graph::{ActionNodeId, Forbidden, Graph};
use crate::model::knowledge::{Code, Knowledge, Step, StepId};
use crate::model::selector::Selector;

/// Actions that were played one after another within a take. An action that is held counts once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ActionSequence {
    /// In the order played.
    pub actions: Vec<String>,
    /// How many times.
    pub count: usize,
    /// How many of those times a ban rejects one of the actions.
    pub banned: usize,
    /// The search that its first action had to meet.
    search: Option<String>,
}

/// Whether `step` only goes on holding the action of the step `before` it.
pub(super) fn holds_on(knowledge: &Knowledge, before: Step, step: Step) -> bool {
    step.follows
        && before.action_code == step.action_code
        && knowledge.profile().recording.is_held(step.action_symbol())
}

/// One action as a person would count it: a step, or a run of steps that hold one action.
struct Move {
    steps: Range<usize>,
    /// Whether the search selects any of them.
    is_found: bool,
    /// Whether bans and reject filters forbid all of them.
    is_banned: bool,
}

/// The moves whose actions count, in stretches that no take's end and no removed step interrupts.
#[derive(Default)]
struct Moves {
    moves: Vec<Move>,
    actions: Vec<Code>,
    stretches: Vec<Range<usize>>,
}

impl Moves {
    fn new(knowledge: &Knowledge, search: Option<&Selector>, passing_over: &[String]) -> Self {
        let mut all = Self::default();
        let forbidden = Forbidden::of(knowledge);
        let (mut start, mut before) = (0, None);
        for step in knowledge.steps() {
            let is_held_on = before.replace(step).is_some_and(|before| holds_on(knowledge, before, step));
            if !step.follows {
                all.stretches.push(start..all.moves.len());
                start = all.moves.len();
            }
            if passing_over.iter().any(|name| name == step.action()) {
                continue;
            }
            let place = step.id.index();
            if !is_held_on {
                all.actions.push(step.action_code);
                all.moves.push(Move { steps: place..place, is_found: false, is_banned: true });
            }
            if let Some(last) = all.moves.last_mut() {
                last.steps.end = place + 1;
                last.is_found = last.is_found || search.is_none_or(|search| search.selects(step));
                last.is_banned = last.is_banned && forbidden.contains(step);
            }
        }
        all.stretches.push(start..all.moves.len());
        all
    }

    /// Every `length` moves in a row that begin with one that the search found.
    fn windows(&self, length: usize) -> impl Iterator<Item = Range<usize>> {
        let length = length.max(1);
        let ends = self.stretches.iter().flat_map(move |stretch| stretch.start + length..=stretch.end);
        ends.map(move |end| end - length..end).filter(|window| self.moves[window.start].is_found)
    }
}

impl ActionSequence {
    /// The `most` commonest sequences of `length` actions. Those in `passing_over`, such as idling, may come between.
    /// With a `search`, only those that begin with a step that it selects.
    pub fn commonest(
        knowledge: &Knowledge,
        search: Option<&Selector>,
        length: usize,
        passing_over: &[String],
        most: usize,
    ) -> Vec<Self> {
        let all = Moves::new(knowledge, search, passing_over);
        // For each sequence: its count, its banned playings, and where it first begins.
        let mut counts = HashMap::<&[Code], (usize, usize, usize)>::default();
        for window in all.windows(length) {
            let (count, banned, _) =
                counts.entry(&all.actions[window.clone()]).or_insert((0, 0, window.start));
            *count += 1;
            *banned += usize::from(all.moves[window].iter().any(|played| played.is_banned));
        }
        let mut ranked: Vec<_> = counts.into_iter().collect();
        ranked.sort_unstable_by_key(|&(_, (count, _, first))| (Reverse(count), first));
        let mut sequences = Vec::new();
        for (codes, (count, banned, _)) in ranked.into_iter().take(most) {
            let actions = codes.iter().map(|&code| knowledge.action_name(code).to_owned()).collect();
            sequences.push(Self { actions, count, banned, search: search.map(Selector::to_string) });
        }
        sequences
    }

    /// One playing of it for each path that it takes through `graph`, commonest path first. A playing is the steps
    /// from its first action to its last, those passed over included. Of a run in one action node it has the last.
    pub(crate) fn paths(&self, graph: &Graph, passing_over: &[String]) -> Vec<Vec<StepId>> {
        let knowledge = &graph.knowledge;
        let search = self.search.as_ref().and_then(|text| Selector::parse(text, knowledge.profile()).ok());
        let all = Moves::new(knowledge, search.as_ref(), passing_over);
        let mut paths = HashMap::<Vec<ActionNodeId>, (usize, Vec<StepId>)>::default();
        for window in all.windows(self.actions.len()) {
            if !all.actions[window.clone()].iter().map(|&code| knowledge.action_name(code)).eq(&self.actions)
            {
                continue;
            }
            let places = all.moves[window.start].steps.start..all.moves[window.end - 1].steps.end;
            let mut steps: Vec<StepId> = places.map(StepId::from_index).collect();
            steps.retain(|&step| graph.contains(step) && graph.ends_run(step));
            let nodes = steps.iter().map(|&step| graph.node_of(step)).collect();
            paths.entry(nodes).or_insert((0, steps)).0 += 1;
        }
        let mut ranked: Vec<_> = paths.into_iter().collect();
        ranked.sort_by_cached_key(|(nodes, (count, steps))| {
            let rarest = nodes.iter().map(|&node| graph.steps_of(node).len()).min();
            (Reverse((*count, rarest)), steps.first().copied())
        });
        ranked.into_iter().map(|(_, (_, steps))| steps).collect()
    }
}
