//! Which colour each action node gets, and what the colours mean.

use std::{cmp::Reverse, collections::HashMap};

use ac_core::{ActionNodeId, Graph, explore::Overlap};
use ac_ui::theme::Palette;

use super::Colouring;

#[derive(Debug, Default)]
pub(crate) struct Legend {
    /// What each category's colour stands for.
    pub(crate) names: Vec<String>,
    /// What grey stands for.
    pub(crate) rest: &'static str,
    /// The categories that occur, grey last.
    pub(crate) used: Vec<Option<u8>>,
    /// The category of each of the nodes that it was made for.
    pub(super) categories: Vec<Option<u8>>,
}

impl Legend {
    pub(super) fn new(
        graph: &Graph,
        overlap: &Overlap,
        colouring: Colouring,
        nodes: &[ActionNodeId],
    ) -> Self {
        let (names, rest, categories): (Vec<String>, _, Vec<Option<usize>>) = match colouring {
            Colouring::Trainer => {
                let names = overlap.trainers.iter().map(|trainer| format!("only {}", trainer.name));
                let many = overlap.trainers.len() > Palette::CATEGORIES;
                let rest = if many { "several trainers, or another" } else { "several trainers" };
                (names.collect(), rest, nodes.iter().map(|&node| overlap.owner(node)).collect())
            }
            Colouring::Tag => {
                let tags = widest_tags(graph);
                let category = |&node| {
                    tags.iter().position(|(_, actions)| actions.iter().any(|a| a == graph.action(node)))
                };
                (
                    tags.iter().map(|(tag, _)| (*tag).clone()).collect(),
                    "other",
                    nodes.iter().map(category).collect(),
                )
            }
            Colouring::Action => {
                let actions = commonest_actions(graph);
                let category = |&node| actions.iter().position(|&action| action == graph.action(node));
                (
                    actions.iter().map(|&action| action.to_owned()).collect(),
                    "other",
                    nodes.iter().map(category).collect(),
                )
            }
        };
        let coloured =
            |category: Option<usize>| category.filter(|&at| at < Palette::CATEGORIES).map(|at| at as u8);
        let categories: Vec<Option<u8>> = categories.into_iter().map(coloured).collect();
        let all = (0..Palette::CATEGORIES as u8).map(Some).chain([None]);
        let used = all.filter(|category| categories.contains(category)).collect();
        Self { names: names.into_iter().take(Palette::CATEGORIES).collect(), rest, used, categories }
    }
}

/// The tags, largest first, without those that lie inside the ones before: "punch", but not "jab".
fn widest_tags(graph: &Graph) -> Vec<(&String, &Vec<String>)> {
    let mut tags: Vec<_> = graph.knowledge().profile().tags().iter().collect();
    tags.sort_by_key(|(_, actions)| Reverse(actions.len()));
    let mut covered = std::collections::HashSet::new();
    tags.retain(|(_, actions)| actions.iter().filter(|&action| covered.insert(action)).count() > 0);
    tags
}

fn commonest_actions(graph: &Graph) -> Vec<&str> {
    let mut counts = HashMap::new();
    for node in graph.action_node_ids() {
        counts.entry(graph.action_nodes()[node.index()].action).or_insert((0, node)).0 +=
            graph.steps_of(node).len();
    }
    let mut ranked: Vec<_> =
        counts.into_values().map(|(count, node)| (Reverse(count), graph.action(node))).collect();
    ranked.sort_unstable();
    let mut names: Vec<&str> = ranked.into_iter().take(Palette::CATEGORIES).map(|(_, name)| name).collect();
    // By name, so that an edit which changes the ranks does not swap the colours.
    names.sort_unstable();
    names
}
