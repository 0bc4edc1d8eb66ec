//! Turning a focus into a part of the graph.

use std::{cmp::Reverse, collections::HashMap};

use ac_core::{
    ActionNodeId, Graph, SituationId, StepId,
    picture::{Item, Limits, Part, Picture},
};

use super::{Focus, Settings};

/// The part that `settings` ask for, and the steps to light up in it.
pub(super) fn choose(graph: &Graph, settings: &Settings) -> (Part, Lit) {
    let limits = settings.limits();
    let part = match &settings.focus {
        Focus::Frequent => Part::frequent(graph, &limits),
        Focus::Around(selection) => Part::around_steps(graph, selection.steps(), &limits),
        Focus::Inside(selection) => inside(graph, selection.steps(), &limits),
        Focus::Sequence(sequence, number) => {
            return along(graph, sequence.paths(graph, &limits.hidden), *number, &limits);
        }
        Focus::Whole if limits.hidden.is_empty() => Part::whole(graph),
        Focus::Whole => Part::of(
            graph,
            graph.situation_ids(),
            graph.action_node_ids().filter(|&node| is_shown(graph, node, &limits)),
        ),
    };
    (part, Lit::default())
}

/// `part` with more of what comes before and after `items`.
pub(super) fn expanded(graph: &Graph, part: &Part, items: &[Item], limits: &Limits) -> Part {
    // Expanding an item takes a pass over the graph, and expanding many would flood the picture.
    const MOST: usize = 8;
    let mut part = part.clone();
    let has_situation = items.iter().any(|item| matches!(item, Item::Situation(_)));
    for &item in items.iter().take(MOST) {
        match item {
            Item::Situation(id) => part.expand(graph, id, limits),
            Item::Action(node) if !has_situation => {
                let mut ways: Vec<_> = graph.transitions_of(node).iter().collect();
                ways.sort_by_key(|way| Reverse(way.count));
                let new =
                    ways.iter().filter_map(|way| way.outcome).filter(|id| !part.situations().contains(id));
                let situations = part.situations().iter().copied().chain(new.take(limits.actions));
                part = Part::of(graph, situations, part.action_nodes().iter().copied())
                    .with_outcomes(limits.outcomes);
            }
            _ => {}
        }
    }
    part
}

fn is_shown(graph: &Graph, node: ActionNodeId, limits: &Limits) -> bool {
    !limits.hidden.iter().any(|name| name == graph.action(node))
}

fn source(graph: &Graph, node: ActionNodeId) -> SituationId {
    graph.action_nodes()[node.index()].situation
}

/// The commonest situations that `steps` start from, with their commonest action nodes among them.
fn inside(graph: &Graph, steps: &[StepId], limits: &Limits) -> Part {
    let mut hits = HashMap::<SituationId, HashMap<ActionNodeId, usize>>::new();
    let steps = steps.iter().filter(|&&step| graph.contains(step));
    for node in steps.map(|&step| graph.node_of(step)).filter(|&node| is_shown(graph, node, limits)) {
        *hits.entry(source(graph, node)).or_default().entry(node).or_default() += 1;
    }
    let mut situations: Vec<_> = hits.into_iter().collect();
    situations.sort_by_cached_key(|(id, nodes)| (Reverse(nodes.values().sum::<usize>()), *id));
    let nodes = situations.into_iter().take(limits.situations).flat_map(|(_, nodes)| {
        let mut nodes: Vec<_> = nodes.into_iter().collect();
        nodes.sort_unstable_by_key(|&(node, hits)| (Reverse(hits), node));
        nodes.into_iter().take(limits.actions).map(|(node, _)| node)
    });
    Part::of(graph, [], nodes).with_outcomes(limits.outcomes)
}

/// One path of a sequence.
#[derive(Debug, Default)]
pub(crate) struct Lit {
    pub(crate) steps: Vec<StepId>,
    /// Which of the sequence's paths it is, and how many there are.
    pub(crate) number: usize,
    pub(crate) paths: usize,
}

/// A path, with the other commonest actions of its situations.
fn along(graph: &Graph, mut paths: Vec<Vec<StepId>>, number: usize, limits: &Limits) -> (Part, Lit) {
    let (count, number) = (paths.len(), number.min(paths.len().saturating_sub(1)));
    let steps = paths.get_mut(number).map(std::mem::take).unwrap_or_default();
    let ends =
        steps.iter().flat_map(|&step| [Some(source(graph, graph.node_of(step))), graph.outcome_of(step)]);
    let others = steps.iter().flat_map(|&step| {
        let own = graph.node_of(step);
        let mut nodes: Vec<_> = graph
            .actions_of(source(graph, own))
            .filter(|&node| node != own && is_shown(graph, node, limits))
            .collect();
        nodes.sort_by_key(|&node| Reverse(graph.steps_of(node).len()));
        nodes.into_iter().take(limits.actions.saturating_sub(1))
    });
    let part = Part::of(graph, ends.flatten(), steps.iter().map(|&step| graph.node_of(step)).chain(others));
    (part, Lit { steps, number, paths: count })
}

impl Lit {
    /// Numbers the arrows to the path's actions in the order played, in place of the other arrows' labels.
    pub(super) fn number_arrows(&self, graph: &Graph, picture: &mut Picture) {
        if self.steps.is_empty() {
            return;
        }
        for edge in &mut picture.edges {
            let leads_to = |(_, step): &(usize, &StepId)| {
                picture.nodes[edge.to].item == Item::Action(graph.node_of(**step))
            };
            let numbers: Vec<String> =
                (1..).zip(&self.steps).filter(leads_to).map(|(number, _)| number.to_string()).collect();
            edge.label =
                if numbers.is_empty() { String::new() } else { format!("step {}", numbers.join(", ")) };
        }
    }
}
