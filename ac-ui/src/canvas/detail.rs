//! Drawing the few nodes in view with labels and arrows, through `egui_graphs`.

use std::{collections::HashMap, sync::Arc};

use egui::{Pos2, Rect, Shape, Ui, UiBuilder, emath::TSTransform};
use egui_graphs::{
    DisplayEdge, DisplayNode, GraphView, Layout, LayoutState, MetadataFrame, SettingsNavigation,
};
use petgraph::{Directed, EdgeType, graph::IndexType, stable_graph::StableGraph};

use super::{
    Mark, Scene, Target, pos,
    shapes::{EdgeShape, NodeShape, Piece},
};
use crate::theme::Palette;

/// With more in view, the shapes would be too small to tell apart and too slow to draw.
const MOST_NODES: usize = 400;
const MOST_EDGES: usize = 700;

/// The part of a scene that is in view.
pub(super) struct Detail(egui_graphs::Graph<Piece, Piece, Directed, u32, NodeShape, EdgeShape>);

impl Detail {
    /// What `view` holds of `scene`, unless that is too much.
    pub(super) fn of(scene: &Arc<Scene>, view: Rect, palette: &'static Palette) -> Option<Self> {
        let in_view = |&node: &usize| view.intersects(scene.rect(node));
        let nodes: Vec<usize> = (0..scene.looks.len()).filter(in_view).take(MOST_NODES + 1).collect();
        if nodes.len() > MOST_NODES {
            return None;
        }
        let few_selected = scene.edge_marks.iter().filter(|&&mark| mark == Mark::Selected).nth(9).is_none();
        let piece = |number| Piece { scene: Arc::clone(scene), number, palette, few_selected };
        let mut graph = egui_graphs::Graph::from(&StableGraph::<Piece, Piece>::default());
        let mut added = HashMap::new();
        let mut add = |graph: &mut egui_graphs::Graph<_, _, _, _, _, _>, node: usize| {
            let place = pos(scene.layout.centres[node]);
            *added.entry(node).or_insert_with(|| graph.add_node_with_location(piece(node), place))
        };
        for node in nodes {
            add(&mut graph, node);
        }
        // In a large scene, an edge that only passes through says nothing.
        let few = scene.heaviest.len() <= MOST_EDGES;
        let edges = scene.heaviest.iter().map(|edge| edge.map(|number| number as usize));
        for [edge, from, to] in
            edges.filter(|[_, from, to]| few || in_view(from) || in_view(to)).take(MOST_EDGES)
        {
            let ends = (add(&mut graph, from), add(&mut graph, to));
            let added = graph.add_edge(ends.0, ends.1, piece(edge));
            // `egui_graphs` draws selected edges over the others.
            if let (Some(added), Some(_)) = (graph.edge_mut(added), scene.edge_marks[edge].colour(palette)) {
                added.set_selected(scene.edge_marks[edge] != Mark::Thinned);
            }
        }
        Some(Self(graph))
    }

    /// The shapes, without painting them.
    ///
    /// `egui_graphs` asks for another frame whenever it is shown. So it is shown only after a change, and the
    /// canvas keeps its shapes, which lets the window rest.
    pub(super) fn shapes(&mut self, ui: &mut Ui, canvas: Rect, to_screen: TSTransform) -> Vec<Shape> {
        let id = Some(format!("{:?}", ui.id()));
        let pan = to_screen.translation - canvas.min.to_vec2();
        let mut shapes = Vec::new();
        // `egui_graphs` resets the camera when its widget is new or has moved, so a second try may be needed.
        for attempt in 0..2 {
            let mut camera = MetadataFrame::new(id.clone());
            (camera.zoom, camera.pan) = (to_screen.scaling, pan);
            camera.save(ui);
            shapes = taken_from(ui, |ui| {
                let mut child = ui.new_child(UiBuilder::new().id(ui.id().with("detail")).max_rect(canvas));
                let fixed = SettingsNavigation::new()
                    .with_fit_to_screen_enabled(false)
                    .with_zoom_and_pan_enabled(false);
                GraphView::<Given, Given>::new()
                    .with_id(id.clone())
                    .with_navigations(&fixed)
                    .show(&mut child, &mut self.0);
            });
            let used = MetadataFrame::new(id.clone()).load(ui);
            if attempt == 0 && (used.zoom, used.pan) == (to_screen.scaling, pan) {
                break;
            }
        }
        shapes
    }

    /// What is at `place` in the scene.
    pub(super) fn target(&self, place: Pos2) -> Option<Target> {
        let same = MetadataFrame::default();
        let node = self.0.node_by_screen_pos(&same, place).and_then(|node| self.0.node(node));
        let edge = || self.0.edge_by_screen_pos(&same, place).and_then(|edge| self.0.edge(edge));
        node.map(|node| Target::Node(node.payload().number))
            .or_else(|| Some(Target::Edge(edge()?.payload().number)))
    }
}

/// Takes back what `paint` painted.
fn taken_from(ui: &mut Ui, paint: impl FnOnce(&mut Ui)) -> Vec<Shape> {
    let (ctx, layer) = (ui.ctx().clone(), ui.layer_id());
    let earlier = ctx.graphics_mut(|layers| std::mem::take(layers.entry(layer)));
    paint(ui);
    let painted = ctx.graphics_mut(|layers| std::mem::replace(layers.entry(layer), earlier));
    painted.all_entries().map(|entry| entry.shape.clone()).collect()
}

/// The layout that leaves the nodes where they were put.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
struct Given;

impl LayoutState for Given {}

impl Layout<Self> for Given {
    fn from_state(state: Self) -> impl Layout<Self> {
        state
    }

    fn next<N, E, Ty, Ix, Dn, De>(&mut self, _: &mut egui_graphs::Graph<N, E, Ty, Ix, Dn, De>, _: &Ui)
    where
        N: Clone,
        E: Clone,
        Ty: EdgeType,
        Ix: IndexType,
        Dn: DisplayNode<N, E, Ty, Ix>,
        De: DisplayEdge<N, E, Ty, Ix, Dn>,
    {
    }

    fn state(&self) -> Self {
        Self
    }
}
