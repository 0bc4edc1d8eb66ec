//! A graph's action nodes as a sortable table.

use ac_core::ActionNode;
use ac_core::{ActionNodeId, Graph};

/// What a table is sorted by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum SortKey {
    /// The action's name.
    Action,
    /// The situation's value of the attribute at this place in the profile: bins in order, other values by name.
    Attribute(usize),
    /// The count.
    #[default]
    Steps,
    /// The odds in its situation.
    Odds,
    /// The steps' total weight.
    Weight,
    /// The steps' mean duration.
    Duration,
}

/// One action node's figures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct NodeRow {
    /// The action node.
    pub(super) node: ActionNodeId,
    /// Its count.
    pub(super) steps: usize,
    /// Its odds in its situation, after bans and reject filters.
    pub(super) odds: f64,
    /// Its steps' total weight.
    pub(super) weight: f64,
    /// Its steps' mean duration in frames, or that of a held action's runs.
    pub(super) duration: f64,
}

/// A row for each action node whose action is not `hidden`. Among equals, the commonest comes first.
pub(super) fn node_table(graph: &Graph, hidden: &[String], by: SortKey, descending: bool) -> Vec<NodeRow> {
    let row = |node: ActionNodeId| {
        let ActionNode { count, runs, weight, odds_after_bans: odds, .. } = graph.action_nodes[node.index()];
        let steps = graph.steps_of(node).iter().filter_map(|&id| graph.knowledge.step(id));
        let frames: f64 = steps.map(|step| f64::from(step.duration)).sum();
        NodeRow { node, steps: count, odds, weight, duration: frames / runs as f64 }
    };
    let shown = graph.action_node_ids().filter(|&node| !hidden.iter().any(|name| name == graph.action(node)));
    let mut rows: Vec<NodeRow> = shown.map(row).collect();
    let value = |row: &NodeRow, attribute: usize| {
        let id = graph.action_nodes[row.node.index()].situation;
        let described = &graph.knowledge.profile().attributes[attribute];
        (
            described.is_binned().then(|| graph.code(id, attribute)),
            described.name_of(graph.value(id, attribute)),
        )
    };
    rows.sort_by(|a, b| {
        let order = match by {
            SortKey::Action => graph.action(a.node).cmp(graph.action(b.node)),
            SortKey::Attribute(attribute) => value(a, attribute).cmp(&value(b, attribute)),
            SortKey::Steps => a.steps.cmp(&b.steps),
            SortKey::Odds => a.odds.total_cmp(&b.odds),
            SortKey::Weight => a.weight.total_cmp(&b.weight),
            SortKey::Duration => a.duration.total_cmp(&b.duration),
        };
        if descending { order.reverse() } else { order }.then(b.steps.cmp(&a.steps))
    });
    rows
}
