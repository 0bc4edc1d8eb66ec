//! Which colour each action node gets, and what the colours mean.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use ac_core::{ActionNodeId, Graph};
use ac_ui::theme::Palette;

use super::{Colouring, Level};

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
    pub(super) fn new(level: &Level, colouring: Colouring, nodes: &[ActionNodeId]) -> Self {
        let Level { graph, overlap, .. } = level;
        let (names, rest, categories): (Vec<String>, _, Vec<Option<usize>>) = match colouring {
            Colouring::Trainer => {
                let names = overlap.trainers.iter().map(|trainer| format!("only {}", trainer.name));
                let many = overlap.trainers.len() > Palette::CATEGORIES;
                let rest = if many { "several trainers, or another" } else { "several trainers" };
                (names.collect(), rest, nodes.iter().map(|node| overlap.owners[node.index()]).collect())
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
                let (names, categories) = by_action(level, nodes);
                (names, "other", categories)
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
    let mut tags: Vec<_> = graph.knowledge.profile().tags.iter().collect();
    tags.sort_by_key(|(_, actions)| Reverse(actions.len()));
    let mut covered = std::collections::HashSet::new();
    tags.retain(|(_, actions)| actions.iter().filter(|&action| covered.insert(action)).count() > 0);
    tags
}

/// A colour for each action on show. If there are too many, actions that begin with the same word share one.
fn by_action(level: &Level, nodes: &[ActionNodeId]) -> (Vec<String>, Vec<Option<usize>>) {
    let graph = &level.graph;
    let mut steps = HashMap::<&str, usize>::new();
    for &node in nodes {
        *steps.entry(graph.action(node)).or_default() += graph.steps_of(node).len();
    }
    let mut families = BTreeMap::<String, Vec<&str>>::new();
    for &action in steps.keys() {
        let label = level.labels.get(action);
        let word = label.split(['_', '+', ' ', '.', '/']).next().unwrap_or_default();
        let family = if steps.len() > Palette::CATEGORIES { word } else { &label };
        families.entry(family.to_owned()).or_default().push(action);
    }
    let mut families: Vec<(String, Vec<&str>)> = families.into_iter().collect();
    families.sort_by_key(|(_, actions)| Reverse(actions.iter().map(|action| steps[action]).sum::<usize>()));
    families.truncate(Palette::CATEGORIES);
    // By name, so that an edit which changes the ranks does not swap the colours.
    families.sort_unstable();
    let (mut names, mut categories) = (Vec::new(), HashMap::new());
    for (word, actions) in families {
        categories.extend(actions.iter().map(|&action| (action, names.len())));
        names.push(if let [only] = actions[..] { level.labels.get(only) } else { format!("{word}…") });
    }
    (names, nodes.iter().map(|&node| categories.get(graph.action(node)).copied()).collect())
}
