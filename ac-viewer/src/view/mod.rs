//! From knowledge and settings to a scene. Nothing here touches the window, so it runs on another thread.

mod keys;
mod legend;
mod overlap;
mod settings;

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use ac_core::{
    Graph, Grouping, Knowledge, Progress, Result, Selector,
    explore::Pick,
    picture::{ActionLabels, Curve, Focus, Item, Layout, Part, Picture, first_limits},
};
use ac_ui::canvas::{Scene, Target, pos};
use egui::Pos2;
use keys::Keys;

use crate::placement;

pub(crate) use keys::Key;
pub(crate) use legend::Legend;
pub(crate) use overlap::{Overlap, TrainerOverlap};
pub(crate) use settings::{Colouring, GroupBy, Settings, refocused};

/// Where the user has dragged nodes.
pub(crate) type Pins = BTreeMap<Key, [f32; 2]>;

/// A graph, and what is worked out once for it.
#[derive(Debug)]
pub(crate) struct Level {
    pub(crate) graph: Graph,
    pub(crate) overlap: Overlap,
    pub(crate) actions: Vec<String>,
    pub(crate) labels: ActionLabels,
    /// Names in the profile that are near misses of the steps' own.
    pub(crate) misspellings: Vec<String>,
    keys: Keys,
}

impl Level {
    fn new(knowledge: &Knowledge, grouping: &Grouping, search: Option<&Selector>) -> Self {
        let graph = Graph::grouped(knowledge, grouping, search);
        let (overlap, keys) = rayon::join(|| Overlap::of(&graph), || Keys::new(&graph));
        let actions = knowledge.actions().into_iter().map(str::to_owned).collect();
        let (labels, misspellings) = (ActionLabels::new(knowledge, []), knowledge.misspellings());
        Self { overlap, actions, labels, misspellings, keys, graph }
    }
}

/// The nodes last chosen and where they were put. Edits leave it alone, so an undo brings nodes back to their places.
#[derive(Debug, Default)]
pub(crate) struct Plan {
    places: HashMap<Key, Pos2>,
    curves: HashMap<(Key, Key), Curve>,
    /// How many steps the knowledge had.
    steps: usize,
}

/// How a new view relates to the last.
#[derive(Clone, Debug)]
pub(crate) enum Continuity {
    /// Not at all.
    Afresh,
    /// Its nodes stay where they are.
    Steady(Arc<Plan>),
    /// They stay, and these nodes' neighbours join them.
    Expanded(Arc<Plan>, Part, Vec<Item>),
}

/// All that is needed to make a view.
pub(crate) struct Request {
    pub(crate) knowledge: Knowledge,
    pub(crate) settings: Settings,
    pub(crate) pins: Pins,
    pub(crate) continuity: Continuity,
    /// The grouping to keep. If it were worked out again, an edit could change the whole picture.
    pub(crate) grouping: Option<Grouping>,
    /// The last view's level, if it was of this same knowledge.
    pub(crate) level: Option<Arc<Level>>,
}

/// What is on the canvas.
#[derive(Debug)]
pub(crate) struct View {
    pub(crate) level: Arc<Level>,
    pub(crate) settings: Settings,
    pub(crate) part: Part,
    pub(crate) legend: Legend,
    pub(crate) plan: Arc<Plan>,
    /// The key of each node of the scene.
    pub(crate) keys: Vec<Key>,
    /// Whether it was laid out anew, so that the camera must be fitted to it.
    pub(crate) fresh: bool,
}

impl Request {
    pub(crate) fn build(self, progress: &Progress) -> Result<(View, Scene)> {
        let Self { knowledge, mut settings, pins, continuity, grouping, level } = self;
        let grouping = grouping.unwrap_or_else(|| settings.grouping_of(&knowledge));
        // A sequence begins in what was searched for, and goes on outside it.
        let search =
            settings.selector(knowledge.profile()).filter(|_| !matches!(settings.focus, Focus::Sequence(..)));
        let level = level.filter(|level| {
            (&level.graph.grouping, level.graph.search.as_ref()) == (&grouping, search.as_ref())
        });
        let level = level.unwrap_or_else(|| Arc::new(Level::new(&knowledge, &grouping, search.as_ref())));
        progress.advance(0)?;
        let graph = &level.graph;
        if settings.fitted && settings.focus == Focus::Frequent && matches!(continuity, Continuity::Afresh) {
            let limits = first_limits(graph);
            (settings.situations, settings.actions) = (limits.situations, limits.actions);
        }
        let (part, kept) = part(&level, &settings, &continuity);
        let picture = Picture::new(graph, &part);
        let keys: Vec<Key> = picture.nodes.iter().map(|node| level.keys.item(graph, node.item)).collect();
        let pinned: Vec<Option<Pos2>> = keys.iter().map(|key| pins.get(key).map(Pos2::from)).collect();
        let steady = match &continuity {
            Continuity::Afresh => None,
            Continuity::Steady(plan) | Continuity::Expanded(plan, ..) => {
                plan.layout(&picture, &keys, &pinned)
            }
        };
        let fresh = steady.is_none();
        let layout = steady
            .map_or_else(|| placement::afresh(&picture, settings.arrangement, &pinned, progress), Ok)?;
        let plan = match continuity {
            Continuity::Steady(plan) if kept && !fresh => plan,
            _ => Arc::new(Plan::new(&picture, &layout, &keys, knowledge.len())),
        };
        let mut scene = Scene::new(picture, layout);
        for (look, pin) in scene.looks.iter_mut().zip(&pinned) {
            look.pinned = pin.is_some();
        }
        let mut view = View { level, settings, part, legend: Legend::default(), plan, keys, fresh };
        view.colour(&mut scene);
        Ok((view, scene))
    }
}

/// The part to show, and whether it is what is left of the plan's.
fn part(level: &Level, settings: &Settings, continuity: &Continuity) -> (Part, bool) {
    let (graph, limits) = (&level.graph, settings.limits());
    match continuity {
        Continuity::Expanded(_, part, items) => {
            return (part.clone().expanded(graph, items, &limits), false);
        }
        Continuity::Steady(plan)
            if graph.knowledge.len() <= plan.steps && !matches!(settings.focus, Focus::Sequence(..)) =>
        {
            let planned = |key| plan.places.contains_key(&key);
            let situations: Vec<_> =
                graph.situation_ids().filter(|&id| planned(level.keys.situation(id))).collect();
            let nodes = situations.iter().flat_map(|&id| graph.actions_of(id));
            let nodes: Vec<_> = nodes.filter(|&node| planned(level.keys.action_node(graph, node))).collect();
            if !nodes.is_empty() {
                let outcomes = if settings.focus == Focus::Whole { usize::MAX } else { limits.outcomes };
                return (Part::of(graph, situations, nodes, outcomes), true);
            }
        }
        _ => {}
    }
    (Part::new(graph, &settings.focus, &limits), false)
}

impl Plan {
    /// Only a layered picture's edges have courses worth keeping.
    const MOST_CURVES: usize = 600;

    fn new(picture: &Picture, layout: &Layout, keys: &[Key], steps: usize) -> Self {
        let edges = picture.edges.iter().map(|edge| (keys[edge.from], keys[edge.to]));
        Self {
            places: keys.iter().copied().zip(layout.centres.iter().copied().map(pos)).collect(),
            curves: edges.zip(layout.curves.iter().cloned()).take(Self::MOST_CURVES).collect(),
            steps,
        }
    }

    /// A layout with the planned nodes in their places, unless most of the nodes are new.
    fn layout(&self, picture: &Picture, keys: &[Key], pinned: &[Option<Pos2>]) -> Option<Layout> {
        let planned: Vec<Option<Pos2>> = keys.iter().map(|key| self.places.get(key).copied()).collect();
        if planned.iter().flatten().count() * 3 < keys.len().min(self.places.len()).max(1) {
            return None;
        }
        let known: Vec<_> = pinned.iter().zip(&planned).map(|(pin, place)| pin.or(*place)).collect();
        let mut layout = placement::around(picture, &known);
        for (edge, curve) in picture.edges.iter().zip(&mut layout.curves) {
            let unmoved = known[edge.from] == planned[edge.from] && known[edge.to] == planned[edge.to];
            if let Some(old) = self.curves.get(&(keys[edge.from], keys[edge.to])).filter(|_| unmoved) {
                curve.clone_from(old);
            }
        }
        Some(layout)
    }
}

impl View {
    pub(crate) fn graph(&self) -> &Graph {
        &self.level.graph
    }

    /// Gives the scene's action nodes their colours.
    pub(crate) fn colour(&mut self, scene: &mut Scene) {
        self.legend = Legend::new(&self.level, self.settings.colouring, &self.part.action_nodes);
        let looks = scene.looks.iter_mut().skip(self.part.situations.len());
        for (look, &category) in looks.zip(&self.legend.categories) {
            look.category = category;
        }
    }
}

/// What pointing at `target` picks.
pub(crate) fn pick(scene: &Scene, target: Target) -> Option<Pick> {
    let Picture { nodes, edges, .. } = &scene.picture;
    let (from, to) = match target {
        Target::Node(node) => (None, nodes[node].item),
        Target::Edge(edge) => (Some(nodes[edges[edge].from].item), nodes[edges[edge].to].item),
    };
    match (from, to) {
        (_, Item::Action(node)) => Some(Pick::Action(node)),
        (Some(Item::Action(node)), Item::Situation(id)) => Some(Pick::Transition(node, Some(id))),
        (Some(Item::Action(node)), Item::End) => Some(Pick::Transition(node, None)),
        (_, Item::Situation(id)) => Some(Pick::Situation(id)),
        (_, Item::End) => None,
    }
}
