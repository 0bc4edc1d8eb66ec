//! What a picture is asked to show, and the part of the graph that this comes to.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::{Item, Limits, Part, part::source};
use crate::model::graph::{ActionNodeId, Graph, SituationId};
use crate::model::knowledge::StepId;
use crate::show::explore::{ActionSequence, Selection};

/// Which part of a graph is shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Focus {
    /// The most frequent behaviour.
    #[default]
    Frequent,
    /// These steps, and what leads to and from them.
    Around(Selection),
    /// Only the nodes of these steps.
    Inside(Selection),
    /// One of its paths, counted from the commonest.
    Sequence(ActionSequence, usize),
    /// All but the hidden actions, whatever the other limits.
    Whole,
}

impl Part {
    /// The part of `graph` that `focus` asks for.
    pub fn new(graph: &Graph, focus: &Focus, limits: &Limits) -> Self {
        match focus {
            Focus::Frequent => Self::frequent(graph, limits),
            Focus::Around(selection) => Self::around(graph, &selection.steps, limits),
            Focus::Inside(selection) => inside(graph, &selection.steps, limits),
            Focus::Sequence(sequence, number) => {
                along(graph, sequence.paths(graph, &limits.hidden), *number, limits)
            }
            Focus::Whole => {
                let mut situations: Vec<SituationId> = graph.situation_ids().collect();
                situations.sort_by_key(|id| Reverse(graph.situations[id.index()].count));
                let nodes = situations.iter().flat_map(|&id| graph.actions_of(id));
                let action_nodes = nodes.filter(|&node| limits.shows(graph, node)).collect();
                Self { situations, action_nodes, outcomes: usize::MAX, ..Self::default() }
            }
        }
    }

    /// With more of what comes before and after `items`.
    #[must_use]
    pub fn expanded(mut self, graph: &Graph, items: &[Item], limits: &Limits) -> Self {
        // Expanding an item takes a pass over the graph, and expanding many would flood the picture.
        const MOST: usize = 8;
        let has_situation = items.iter().any(|item| matches!(item, Item::Situation(_)));
        for &item in items.iter().take(MOST) {
            match item {
                Item::Situation(id) => self = self.with_neighbours(graph, id, limits),
                Item::Action(node) if !has_situation => {
                    let mut ways: Vec<_> = graph.transitions_of(node).iter().collect();
                    ways.sort_by_key(|way| Reverse(way.count));
                    let new =
                        ways.iter().filter_map(|way| way.outcome).filter(|id| !self.situations.contains(id));
                    let situations = self.situations.iter().copied().chain(new.take(limits.actions));
                    self = Self::of(graph, situations, self.action_nodes.iter().copied(), limits.outcomes);
                }
                _ => {}
            }
        }
        self
    }
}

/// The commonest situations that `steps` start from, with their commonest action nodes among them.
fn inside(graph: &Graph, steps: &[StepId], limits: &Limits) -> Part {
    let mut hits = HashMap::<SituationId, HashMap<ActionNodeId, usize>>::default();
    let steps = steps.iter().filter(|&&step| graph.contains(step));
    for node in steps.map(|&step| graph.node_of(step)).filter(|&node| limits.shows(graph, node)) {
        *hits.entry(source(graph, node)).or_default().entry(node).or_default() += 1;
    }
    let mut situations: Vec<_> = hits.into_iter().collect();
    situations.sort_by_cached_key(|(id, nodes)| (Reverse(nodes.values().sum::<usize>()), *id));
    let nodes = situations.into_iter().take(limits.situations).flat_map(|(_, nodes)| {
        let mut nodes: Vec<_> = nodes.into_iter().collect();
        nodes.sort_unstable_by_key(|&(node, hits)| (Reverse(hits), node));
        nodes.into_iter().take(limits.actions).map(|(node, _)| node)
    });
    Part::of(graph, [], nodes, limits.outcomes)
}

/// One of `paths`, with the other commonest actions of its situations.
fn along(graph: &Graph, paths: Vec<Vec<StepId>>, number: usize, limits: &Limits) -> Part {
    let path = paths.get(number).or(paths.last()).cloned().unwrap_or_default();
    let ends =
        path.iter().flat_map(|&step| [Some(source(graph, graph.node_of(step))), graph.outcome_of(step)]);
    let played = path.iter().map(|&step| graph.node_of(step));
    let others = played.clone().flat_map(|own| {
        let mut nodes: Vec<_> = graph.actions_of(source(graph, own)).collect();
        nodes.retain(|&node| node != own && limits.shows(graph, node));
        nodes.sort_by_key(|&node| Reverse(graph.steps_of(node).len()));
        nodes.into_iter().take(limits.actions.saturating_sub(1))
    });
    let part = Part::of(graph, ends.flatten(), played.chain(others), usize::MAX);
    Part { path, paths: paths.len(), ..part }
}
