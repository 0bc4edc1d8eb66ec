//! A ready-made view of one decision: the chain that led to a situation, its actions, and the chosen one's outcomes.

use std::{cmp::Reverse, collections::HashMap};

use ac_core::{
    ActionNodeId, Graph, Knowledge, SituationId, StepId,
    picture::{Item, Layout, Part, Picture, Point, first_grouping},
};
use egui::Ui;

use super::{Canvas, Event, Mark, Scene, Target, mark_steps};
use crate::kit::Job;

/// The most nodes in one column.
const ROWS: usize = 3;

/// Shows the part of the graph around a step, cheaply enough to follow a game as it plays.
pub struct Neighbourhood {
    knowledge: Knowledge,
    /// By abstraction level. `None` is the grouping of the first picture.
    graphs: HashMap<Option<usize>, Graph>,
    building: Option<Job<(Option<usize>, Graph)>>,
    canvas: Canvas,
    shown: Option<(Option<usize>, StepId, Option<StepId>)>,
}

impl Neighbourhood {
    /// Each abstraction level's graph is built when it is first shown, on another thread.
    pub fn new(knowledge: &Knowledge) -> Self {
        Self {
            knowledge: knowledge.clone(),
            graphs: HashMap::new(),
            building: None,
            canvas: Canvas::default(),
            shown: None,
        }
    }

    /// What was last drawn.
    pub fn scene(&self) -> &Scene {
        self.canvas.scene()
    }

    /// Fills `ui` with the action node of `chosen` at an abstraction `level`, which is marked as selected, and lights
    /// up the way to it from `chain`, the steps of the action node used last. Returns a step of a clicked action node.
    ///
    /// Without a level, it goes by the few attributes that best explain the play.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        level: Option<usize>,
        chosen: StepId,
        chain: &[StepId],
    ) -> Option<StepId> {
        self.graphs.extend(Job::take(&mut self.building).and_then(Result::ok));
        self.knowledge.step(chosen)?;
        self.knowledge.profile().abstractions.get(level.unwrap_or(0))?;
        let Some(graph) = self.graphs.get(&level) else {
            let knowledge = self.knowledge.clone();
            let build = move |_: &_| match level {
                Some(number) => Ok((level, Graph::at_level(&knowledge, number)?)),
                None => Ok((level, Graph::grouped(&knowledge, &first_grouping(&knowledge, None), None))),
            };
            self.building.get_or_insert_with(|| Job::spawn(ui.ctx(), build));
            ui.centered_and_justified(|ui| ui.weak("Building the graph…"));
            return None;
        };
        let just_before = chain.iter().find(|step| step.index() + 1 == chosen.index());
        let before =
            just_before.or(chain.first()).copied().filter(|&step| self.knowledge.step(step).is_some());
        // A held action is shown by where its run ends, and its own earlier frames are no chain.
        let chosen = end_of_run(graph, chosen);
        let before = before.map(|step| end_of_run(graph, step)).filter(|&step| step != chosen);
        if self.shown.replace((level, chosen, before)) != self.shown {
            self.canvas.set_scene(scene(graph, chosen, before));
            self.canvas.fit();
        }
        match self.canvas.show(ui).1? {
            Event::Clicked(Some(Target::Node(node))) => match self.canvas.scene().picture.nodes[node].item {
                Item::Action(node) => graph.steps_of(node).first().copied(),
                _ => None,
            },
            _ => None,
        }
    }
}

fn end_of_run(graph: &Graph, mut step: StepId) -> StepId {
    while !graph.ends_run(step) {
        step = StepId::from_index(step.index() + 1);
    }
    step
}

fn scene(graph: &Graph, chosen: StepId, before: Option<StepId>) -> Scene {
    let source = |node: ActionNodeId| graph.action_nodes[node.index()].situation;
    let (node, last) = (graph.node_of(chosen), before.map(|step| graph.node_of(step)));
    let mut actions: Vec<ActionNodeId> = graph.actions_of(source(node)).collect();
    actions.sort_by_key(|&other| (other != node, Some(other) != last, Reverse(graph.steps_of(other).len())));
    actions.truncate(ROWS);
    let mut ways: Vec<_> = graph.transitions_of(node).iter().collect();
    ways.sort_by_key(|way| (way.outcome != graph.outcome_of(chosen), Reverse(way.count)));
    let outcomes: Vec<SituationId> = ways.iter().filter_map(|way| way.outcome).take(ROWS - 1).collect();
    // If the chain was broken, the last action led somewhere else.
    let reached = before.and_then(|step| graph.outcome_of(step));

    let situations = [source(node)].into_iter().chain(reached).chain(outcomes.iter().copied());
    let mut picture =
        Picture::new(graph, &Part::of(graph, situations, actions.iter().copied().chain(last), usize::MAX));
    let Picture { nodes, edges, .. } = &mut picture;
    edges.retain(|edge| match nodes[edge.from].item {
        Item::Action(from) if from != node && Some(from) == last => {
            Some(nodes[edge.to].item) == reached.map(Item::Situation)
        }
        Item::Action(from) => from == node,
        _ => true,
    });
    // Only the chosen action's outcomes are asked about here.
    for other in nodes.iter_mut() {
        if let Item::Action(id) = other.item
            && id != node
        {
            other.label.truncate(2);
            let prohibitions =
                graph.prohibitions_of(id).into_iter().map(|prohibition| prohibition.to_string());
            other.detail = other.label.iter().cloned().chain(prohibitions).collect::<Vec<_>>().join("\n");
        }
    }
    // *End* is the last node, and may have lost all its arrows.
    let last_is_reached = edges.iter().any(|edge| edge.to + 1 == nodes.len());
    nodes.pop_if(|node| node.item == Item::End && !last_is_reached);
    edges
        .iter_mut()
        .filter(|edge| nodes[edge.from].item != Item::Action(node))
        .for_each(|edge| edge.label.clear());
    let column = |item| match item {
        Item::Situation(id) if id == source(node) => 2,
        Item::Situation(id) if Some(id) == last.map(source) => 0,
        Item::Situation(id) if Some(id) == reached => 2,
        Item::Action(id) if !actions.contains(&id) => 1,
        Item::Action(_) => 3,
        _ => 4,
    };
    let layout = Layout::from_centres(&picture, in_columns(&picture, column));
    let mut scene = Scene::new(picture, layout);
    mark_steps(&mut scene, graph, before.as_slice(), Mark::Lit);
    mark_steps(&mut scene, graph, &[chosen], Mark::Selected);
    for (look, shown) in scene.looks.iter_mut().zip(&scene.picture.nodes) {
        if shown.item == Item::Situation(source(node)) && look.mark == Mark::Plain {
            look.mark = Mark::Selected;
        }
    }
    scene
}

/// Centres from left to right by `column`. Each column's first node is on the middle line, the rest below and above.
fn in_columns(picture: &Picture, column: impl Fn(Item) -> usize) -> Vec<Point> {
    const GAP: Point = Point { x: 34.0, y: 10.0 };
    let (mut centres, mut left) = (vec![Point::default(); picture.nodes.len()], 0.0);
    for wanted in 0..5 {
        let members: Vec<_> =
            picture.nodes.iter().enumerate().filter(|(_, node)| column(node.item) == wanted).collect();
        let Some(width) = members.iter().map(|(_, node)| node.size.x).reduce(f32::max) else { continue };
        let height = members.iter().map(|(_, node)| node.size.y).fold(0.0, f32::max) + GAP.y;
        let lift = if members.len() % 2 == 0 { 0.5 } else { 0.0 };
        for (rank, (node, _)) in members.iter().enumerate() {
            let row = rank.div_ceil(2) as f32 * if rank % 2 == 1 { 1.0 } else { -1.0 };
            centres[*node] = Point { x: left + width / 2.0, y: (row - lift) * height };
        }
        // The arrows to outcomes carry labels.
        left += width + GAP.x * if wanted == 3 { 2.4 } else { 1.0 };
    }
    centres
}
