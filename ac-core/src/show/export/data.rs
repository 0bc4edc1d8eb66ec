//! The formats that other programs read. They hold every attribute in full, where pictures hold short labels.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use crate::base::apostrophe::csv_cell;
use crate::model::graph::{ActionNodeId, Graph, SituationId, Transition};
use crate::show::picture::Part;

/// Situations, action nodes and transitions, each with an id that the others refer to.
pub(super) fn json(graph: &Graph, part: &Part, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Situation<'a> {
        id: String,
        count: usize,
        values: Values<'a>,
        /// The display names of the values that have one.
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        names: BTreeMap<&'a str, &'a str>,
    }

    write!(out, "{{\"acting_graph\":{}", serde_json::json!(graph.knowledge.profile().name.as_str()))?;
    write!(out, ",\n\"attributes\":{}", serde_json::json!(attribute_names(graph).collect::<Vec<_>>()))?;
    write!(out, ",\n\"coverage\":{}", serde_json::json!(part.coverage(graph)))?;
    let situations = part.situations.iter().map(|&id| Situation {
        id: situation_key(Some(id)),
        count: graph.situations[id.index()].count,
        values: Values(graph, id),
        names: names(graph, id),
    });
    json_list(out, "situations", situations)?;
    let action_nodes = part.action_nodes.iter().map(|&id| {
        let node = &graph.action_nodes[id.index()];
        let mut item = serde_json::json!({
            "id": action_key(id), "situation": situation_key(Some(node.situation)), "action": graph.action(id),
            "count": node.count, "weight": node.weight, "odds": graph.action_nodes[id.index()].odds,
            "odds_after_bans": graph.action_nodes[id.index()].odds_after_bans, "runs": node.runs,
        });
        for (column, mean) in parameter_columns(graph).zip(mean_parameters(graph, id)) {
            item["parameters"][column] = serde_json::json!(mean);
        }
        let prohibitions = graph.prohibitions_of(id);
        if !prohibitions.is_empty() {
            item["forbidden_by"] = serde_json::json!(prohibitions);
        }
        item
    });
    json_list(out, "action_nodes", action_nodes)?;
    let transitions = part.transitions(graph).into_iter().map(|way| {
        serde_json::json!({
            "action_node": action_key(way.node), "outcome": way.outcome.map(|id| situation_key(Some(id))),
            "count": way.count, "share": share(graph, way),
        })
    });
    json_list(out, "transitions", transitions)?;
    writeln!(out, "}}")
}

/// One item a line, so that a whole level is never in memory, and line-based tools can read it.
fn json_list(out: &mut dyn Write, key: &str, items: impl Iterator<Item = impl Serialize>) -> io::Result<()> {
    write!(out, ",\n\"{key}\":[")?;
    for (number, item) in items.enumerate() {
        out.write_all(if number == 0 { b"\n" } else { b",\n" })?;
        out.write_all(&serde_json::to_vec(&item)?)?;
    }
    write!(out, "\n]")
}

/// A situation as a JSON object.
struct Values<'a>(&'a Graph, SituationId);

impl Serialize for Values<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(attribute_names(self.0).zip(values(self.0, self.1)))
    }
}

/// A row for each transition. A name that a spreadsheet would run as a formula gets an apostrophe in front.
pub(super) fn csv(graph: &Graph, part: &Part, out: &mut dyn Write) -> io::Result<()> {
    // Without the mark, Excel reads names in the computer's own code page.
    out.write_all("\u{feff}".as_bytes())?;
    let mut row = |cells: &mut dyn Iterator<Item = &str>| {
        writeln!(out, "{}", Vec::from_iter(cells.map(csv_cell)).join(","))
    };
    let scoped = |scope| attribute_names(graph).map(move |name| format!("{scope}.{name}"));
    let parameters = parameter_columns(graph).map(|column| format!("parameter.{column}"));
    let attributes: Vec<String> = scoped("situation").chain(scoped("outcome")).chain(parameters).collect();
    let figures =
        ["situation", "action", "action_count", "odds", "outcome", "outcome_count", "outcome_share"];
    row(&mut figures.into_iter().chain(attributes.iter().map(String::as_str)))?;
    for way in part.transitions(graph) {
        let node = &graph.action_nodes[way.node.index()];
        let figures = [
            situation_key(Some(node.situation)),
            graph.action(way.node).to_owned(),
            node.count.to_string(),
            graph.action_nodes[way.node.index()].odds.to_string(),
            situation_key(way.outcome),
            way.count.to_string(),
            share(graph, way).to_string(),
        ];
        let outcome = graph
            .grouping
            .attributes
            .iter()
            .map(|&at| way.outcome.map_or("", |id| named_value(graph, id, at)));
        let means = mean_parameters(graph, way.node).into_iter();
        let means: Vec<String> =
            means.map(|mean| mean.map_or(String::new(), |mean| mean.to_string())).collect();
        let outcome = outcome.chain(means.iter().map(String::as_str));
        row(&mut figures
            .iter()
            .map(String::as_str)
            .chain(named_values(graph, node.situation))
            .chain(outcome))?;
    }
    Ok(())
}

fn parameter_columns(graph: &Graph) -> impl Iterator<Item = &str> {
    graph.knowledge.profile().recording.parameter_columns()
}

/// Each axis and parameter's mean over a node's steps, by their weights. `None` if no step has it.
fn mean_parameters(graph: &Graph, node: ActionNodeId) -> Vec<Option<f64>> {
    let mut sums = vec![(0.0, 0.0); parameter_columns(graph).count()];
    let steps = if sums.is_empty() { &[] } else { graph.steps_of(node) };
    for step in steps.iter().map(|&id| graph.knowledge.step_at(id)) {
        for ((sum, weight), value) in sums.iter_mut().zip(step.parameter_values()) {
            if !value.is_nan() {
                *sum += value * step.weight;
                *weight += step.weight;
            }
        }
    }
    sums.into_iter().map(|(sum, weight)| (weight > 0.0).then(|| sum / weight)).collect()
}

pub(super) fn attribute_names(graph: &Graph) -> impl Iterator<Item = &str> {
    graph.grouping.attributes.iter().map(|&at| graph.knowledge.profile().attributes[at].name.as_str())
}

fn values(graph: &Graph, id: SituationId) -> impl Iterator<Item = &str> {
    graph.grouping.attributes.iter().map(move |&at| graph.value(id, at))
}

/// For the formats that people read as well as programs.
fn named_value(graph: &Graph, id: SituationId, attribute: usize) -> &str {
    graph.knowledge.profile().attributes[attribute].name_of(graph.value(id, attribute))
}

pub(super) fn named_values(graph: &Graph, id: SituationId) -> impl Iterator<Item = &str> {
    graph.grouping.attributes.iter().map(move |&at| named_value(graph, id, at))
}

fn names(graph: &Graph, id: SituationId) -> BTreeMap<&str, &str> {
    let mut names = BTreeMap::new();
    for &at in &graph.grouping.attributes {
        let attribute = &graph.knowledge.profile().attributes[at];
        if !attribute.names.is_empty()
            && let Some(name) = attribute.names.get(graph.value(id, at))
        {
            names.insert(attribute.name.as_str(), name.as_str());
        }
    }
    names
}

pub(super) fn situation_key(id: Option<SituationId>) -> String {
    id.map_or("end".into(), |id| format!("s{}", id.index()))
}

pub(super) fn action_key(id: ActionNodeId) -> String {
    format!("a{}", id.index())
}

pub(super) fn share(graph: &Graph, way: &Transition) -> f64 {
    way.count as f64 / graph.action_nodes[way.node.index()].runs as f64
}
