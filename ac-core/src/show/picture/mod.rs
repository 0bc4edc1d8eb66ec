//! From a graph to something that can be drawn: choose a [`Part`], label it as a [`Picture`], and give it a
//! [`Layout`].

mod choose;
mod first;
mod focus;
pub(crate) mod geometry;
mod labels;
mod layers;
mod layout;
mod part;
mod ranges;
mod sample;
mod short;

use foldhash::{HashMap, HashSet};

pub use choose::Limits;
pub use first::{first_grouping, first_limits};
pub use focus::Focus;
pub use geometry::Point;
pub(crate) use labels::Labels;
pub use layout::{Curve, LAYERED_NODES, Layout};
pub use part::{Coverage, Part};
pub use ranges::{is_finely_cut, joined_grouping};
pub use short::ActionLabels;

use crate::analyse::why::percent;
use crate::base::words;
use crate::model::graph::{ActionNodeId, Graph, SituationId};
use crate::model::knowledge::StepId;

/// Beyond this many situations, the nodes' details would take more memory than all the rest.
const DETAILED_SITUATIONS: usize = 5000;
/// An action node's label says how much its arrows leave out once that is this share. Its tooltip always does.
const MUCH_HIDDEN: f64 = 0.5;

/// What a node stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// A situation, drawn as an ellipse.
    Situation(SituationId),
    /// An action node, drawn as a triangle.
    Action(ActionNodeId),
    /// The outcome of every take's last step.
    End,
}

/// One labelled shape.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// What it stands for.
    pub item: Item,
    /// Short lines, with control characters escaped.
    pub label: Vec<String>,
    /// Lines for a tooltip, with every attribute. Empty in pictures of over 5,000 situations.
    pub detail: String,
    /// The steps that start from the situation, or that the action node holds.
    pub count: usize,
    /// The box around the shape and its label, with text 12 high.
    pub size: Point,
    /// Red, green and blue, in place of the usual colour of its kind.
    pub fill: Option<[u8; 3]>,
    /// Whether bans and reject filters forbid all of an action node's steps. Its `detail` says which do.
    pub banned: bool,
    /// Whether the part was chosen around it.
    pub focus: bool,
}

/// An arrow from a situation to an action node, or from an action node to an outcome.
#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    /// Its start, in [`Picture::nodes`].
    pub from: usize,
    /// Its end, in [`Picture::nodes`].
    pub to: usize,
    /// The steps that go this way. A run of a held action counts once.
    pub count: usize,
    /// The odds of the action after bans and reject filters, or the outcome's share of the action node's steps or runs.
    pub share: f64,
    /// The width of its line, which grows with its count.
    pub thickness: f32,
    /// Empty where the nodes' labels say it all.
    pub label: String,
}

/// Labelled nodes and edges, without positions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    /// The graph's name and the abstraction level.
    pub title: String,
    /// Sentences on how much is left out, and on what all the situations have in common.
    pub notes: Vec<String>,
    /// The situations, most important first, then the action nodes, then *end* if an edge leads there.
    pub nodes: Vec<Node>,
    /// The edges to action nodes, then those from them.
    pub edges: Vec<Edge>,
}

impl Picture {
    /// Labels `part`, which must have been chosen from `graph`.
    pub fn new(graph: &Graph, part: &Part) -> Self {
        let labels = Labels::new(graph, &part.situations);
        let mut notes = vec![format!("Showing {}.", part.coverage(graph))];
        if !labels.shared.is_empty() {
            notes.push(format!("In every situation shown: {}.", words::list(&labels.shared)));
        }
        let mut picture = Self { title: title(graph), notes, ..Self::default() };
        let detailed = part.situations.len() <= DETAILED_SITUATIONS;
        for &id in &part.situations {
            let count = graph.situations[id.index()].count;
            let detail = if detailed { labels::detail(graph, id, count) } else { String::new() };
            picture.nodes.push(Node::new(Item::Situation(id), labels.lines(id), detail, count));
        }
        picture.add_actions(graph, part);
        let most = picture.edges.iter().map(|edge| edge.count).max().unwrap_or(0).max(9) as f32;
        for edge in &mut picture.edges {
            edge.thickness += 3.0 * ((edge.count as f32 - 1.0).max(0.0) / most).sqrt();
        }
        if !part.path.is_empty() {
            picture.number_arrows(graph, &part.path);
        }
        let focus: HashSet<Item> = part.focus.iter().copied().collect();
        picture.nodes.iter_mut().for_each(|node| node.focus = focus.contains(&node.item));
        picture
    }

    fn add_actions(&mut self, graph: &Graph, part: &Part) {
        let mut places: HashMap<Item, usize> = self.nodes.iter().map(|node| node.item).zip(0..).collect();
        let transitions = part.transitions(graph);
        let mut drawn = HashMap::<ActionNodeId, usize>::default();
        for transition in &transitions {
            *drawn.entry(transition.node).or_default() += transition.count;
        }
        let labels = ActionLabels::new(&graph.knowledge, []);
        for &id in &part.action_nodes {
            let node = &graph.action_nodes[id.index()];
            let (from, to) = (places[&Item::Situation(node.situation)], self.nodes.len());
            places.insert(Item::Action(id), to);
            self.nodes.push(Node::of_action(graph, id, &labels, drawn.get(&id).copied().unwrap_or(0)));
            let share = node.odds_after_bans;
            self.edges.push(Edge { from, to, count: node.runs, share, thickness: 1.0, label: String::new() });
        }
        for transition in transitions {
            let (from, count) = (places[&Item::Action(transition.node)], transition.count);
            let to =
                *places.entry(transition.outcome.map_or(Item::End, Item::Situation)).or_insert_with(|| {
                    self.nodes.push(Node::new(Item::End, vec!["end".into()], "The end of a take".into(), 0));
                    self.nodes.len() - 1
                });
            let all = graph.action_nodes[transition.node.index()].runs;
            let label = match count == all {
                true => String::new(),
                false => format!("{} of {}", words::thousands(count), words::thousands(all)),
            };
            self.edges.push(Edge {
                from,
                to,
                count,
                share: count as f64 / all as f64,
                thickness: 1.0,
                label,
            });
        }
    }

    /// Numbers the arrows to a path's actions in the order played, in place of the other arrows' labels.
    fn number_arrows(&mut self, graph: &Graph, path: &[StepId]) {
        for edge in &mut self.edges {
            let leads_to = |(_, step): &(usize, &StepId)| {
                self.nodes[edge.to].item == Item::Action(graph.node_of(**step))
            };
            let numbers: Vec<String> =
                (1..).zip(path).filter(leads_to).map(|(number, _)| number.to_string()).collect();
            edge.label =
                if numbers.is_empty() { String::new() } else { format!("step {}", numbers.join(", ")) };
        }
    }
}

impl Node {
    /// `drawn` is how many of the action node's runs have an arrow.
    fn of_action(graph: &Graph, id: ActionNodeId, labels: &ActionLabels, drawn: usize) -> Self {
        let (node, action) = (&graph.action_nodes[id.index()], graph.action(id));
        let odds = if node.is_banned { "banned".to_owned() } else { percent(node.odds_after_bans) };
        let mut label = vec![labels.get(action), format!("{odds} · {}×", words::thousands(node.runs))];
        if graph.is_held(id) {
            let frames = (node.count as f64 / node.runs as f64).round() as usize;
            label.push(format!("held {}", words::count(frames, "frame")));
        }
        let hidden = 1.0 - drawn as f64 / node.runs as f64;
        let (mut detail, prohibitions) = (String::new(), graph.prohibitions_of(id));
        if label[0] != action || hidden > 0.0 || !prohibitions.is_empty() {
            detail = format!("{}\n{}", words::in_full(action), label[1..].join("\n"));
        }
        for prohibition in prohibitions {
            detail += &format!("\n{prohibition}");
        }
        if hidden > 0.0 {
            detail += &format!("\n{} of its outcomes have no arrow here", percent(hidden));
        }
        if hidden >= MUCH_HIDDEN {
            label.push(format!("{} elsewhere", percent(hidden)));
        }
        Self { banned: node.is_banned, ..Self::new(Item::Action(id), label, detail, node.count) }
    }

    fn new(item: Item, label: Vec<String>, detail: String, count: usize) -> Self {
        let size = match item {
            Item::Action(_) => geometry::triangle_above(&label),
            _ => geometry::ellipse_around(&label),
        };
        Self { item, label, detail, count, size, fill: None, banned: false, focus: false }
    }
}

fn title(graph: &Graph) -> String {
    match graph.search.as_ref() {
        Some(search) => {
            let search = words::excerpt(&search.with_names(graph.knowledge.profile()));
            format!("{}, where {search}", name_of_grouping(graph))
        }
        None => name_of_grouping(graph),
    }
}

fn name_of_grouping(graph: &Graph) -> String {
    let profile = graph.knowledge.profile();
    let name = words::excerpt(&graph.name);
    let mut levels = profile.abstractions.iter().enumerate();
    match levels
        .find(|(_, level)| level.attributes == graph.grouping.attributes && !graph.grouping.has_ranges())
    {
        Some((0, _)) => format!("{name}, all attributes"),
        Some((number, level)) => {
            format!("{name}, abstraction level {number} ({})", words::excerpt(&level.name))
        }
        None if !(1..=4).contains(&graph.grouping.attributes.len()) => {
            format!("{name}, by {}", words::count(graph.grouping.attributes.len(), "attribute"))
        }
        None => {
            let names =
                graph.grouping.attributes.iter().map(|&at| words::excerpt(&profile.attributes[at].name));
            format!("{name}, by {}", words::list(names))
        }
    }
}
