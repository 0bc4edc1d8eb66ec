//! A part of a graph, and how much of the whole it is.

use std::{cmp::Reverse, fmt};

use foldhash::{HashMap, HashSet};

use super::{Item, percent};
use crate::base::words;
use crate::model::graph::{ActionNodeId, Graph, SituationId, Transition};
use crate::model::knowledge::StepId;

/// An outcome with less than this part of an even share is not worth an arrow, unless none is commoner.
const STRAY: f64 = 0.4;

/// Some of a graph's situations and action nodes, with transitions between them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Part {
    /// The situations, most important first.
    pub situations: Vec<SituationId>,
    /// The action nodes, most important first.
    pub action_nodes: Vec<ActionNodeId>,
    /// If it shows a sequence, the steps of the path on show.
    pub path: Vec<StepId>,
    /// How many paths that sequence has.
    pub paths: usize,
    pub(super) outcomes: usize,
    /// What it was chosen around.
    pub(super) focus: Vec<Item>,
}

impl Part {
    /// Exactly these situations and action nodes, with the action nodes' own situations. It has each action node's
    /// commonest transitions, up to `outcomes` of them, and those that hold the part together.
    pub fn of(
        graph: &Graph,
        situations: impl IntoIterator<Item = SituationId>,
        action_nodes: impl IntoIterator<Item = ActionNodeId>,
        outcomes: usize,
    ) -> Self {
        let action_nodes = distinct(action_nodes);
        let sources = action_nodes.iter().map(|&node| source(graph, node));
        let situations = distinct(situations.into_iter().chain(sources));
        Self { situations, action_nodes, outcomes, ..Self::default() }
    }

    /// The transitions shown, which lead to the part's situations or to *end*.
    pub(crate) fn transitions<'a>(&self, graph: &'a Graph) -> Vec<&'a Transition> {
        let places: HashMap<SituationId, usize> = self.situations.iter().copied().zip(0..).collect();
        let all = self.action_nodes.iter().flat_map(|&node| graph.transitions_of(node));
        let mut inside: Vec<_> =
            all.filter(|way| way.outcome.is_none_or(|id| places.contains_key(&id))).collect();
        if self.outcomes == usize::MAX {
            return inside;
        }
        // Ties must not go by the order of the nodes, or the same nodes could show other arrows.
        inside.sort_by_key(|way| (Reverse(way.count), way.node, way.outcome));
        let mut pieces = Pieces((0..places.len()).collect());
        let mut shown = HashMap::<ActionNodeId, usize>::default();
        inside.retain(|way| {
            let node = &graph.action_nodes[way.node.index()];
            let source = places[&node.situation];
            let joins = way.outcome.is_some_and(|outcome| pieces.join(source, places[&outcome]));
            let shown = shown.entry(way.node).or_default();
            *shown += 1;
            let is_rare = (way.count as f64 / node.runs as f64) < STRAY / self.outcomes as f64;
            let is_beaten = || graph.transitions_of(way.node).iter().any(|other| other.count > way.count);
            let is_stray = is_rare && (*shown > 1 || is_beaten());
            joins || *shown <= self.outcomes && !is_stray
        });
        inside
    }

    /// How much of `graph` this is.
    pub fn coverage(&self, graph: &Graph) -> Coverage {
        let steps = self.action_nodes.iter().map(|node| graph.action_nodes[node.index()].count);
        Coverage {
            situations: Shown { shown: self.situations.len(), total: graph.situations.len() },
            action_nodes: Shown { shown: self.action_nodes.len(), total: graph.action_nodes.len() },
            transitions: Shown { shown: self.transitions(graph).len(), total: graph.transitions.len() },
            steps: Shown { shown: steps.sum(), total: graph.steps.len() },
        }
    }
}

/// The situation in which an action node's steps start.
pub(super) fn source(graph: &Graph, node: ActionNodeId) -> SituationId {
    graph.action_nodes[node.index()].situation
}

/// `items` in their order, each once.
pub(super) fn distinct<T: Copy + Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::default();
    items.into_iter().filter(|&item| seen.insert(item)).collect()
}

/// Disjoint sets, as each member's parent.
struct Pieces(Vec<usize>);

impl Pieces {
    fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// Whether the two were apart until now.
    fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a] = b;
        a != b
    }
}

/// How many things of one kind a part has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
struct Shown {
    shown: usize,
    total: usize,
}

/// How much of a graph a part is. Displayed as "12 of 900 situations, …".
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Coverage {
    situations: Shown,
    action_nodes: Shown,
    transitions: Shown,
    /// The steps in the action nodes.
    steps: Shown,
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = [
            (self.situations, "situation"),
            (self.action_nodes, "action node"),
            (self.transitions, "transition"),
        ];
        if kinds.iter().all(|(kind, _)| kind.shown == kind.total) {
            return write!(
                f,
                "everything: {}",
                words::list(kinds.map(|(kind, noun)| words::count(kind.total, noun)))
            );
        }
        let some = |(kind, noun): (Shown, &str)| {
            format!("{} of {}", words::thousands(kind.shown), words::count(kind.total, noun))
        };
        let share = percent(self.steps.shown as f64 / self.steps.total.max(1) as f64);
        write!(f, "{}, with {} ({share})", words::list(kinds.map(some)), some((self.steps, "step")))
    }
}
