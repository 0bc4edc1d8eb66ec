//! Ellipses, triangles and arrows, as custom shapes for `egui_graphs`.

use std::sync::Arc;

use ac_core::picture::Item;
use egui::{
    Align2, Color32, FontId, Pos2, Rect, Shape, Stroke, Vec2,
    epaint::{CubicBezierShape, EllipseShape},
    pos2, vec2,
};
use egui_graphs::{DisplayEdge, DisplayNode, DrawContext, EdgeProps, NodeProps};
use petgraph::Directed;

use super::{Mark, Scene, pos};
use crate::theme::Palette;

/// The height of text, of a line of it, and of the room for a triangle, in the sizes that a picture gives its nodes.
const TEXT: f32 = 13.0;
const LINE: f32 = 14.0;
const TRIANGLE: f32 = 22.0;
/// Text any smaller on screen is only noise.
const LEAST_TEXT: f32 = 5.5;

/// Few sizes, so that zooming does not fill the font atlas.
fn on_screen(size: f32, zoom: f32) -> f32 {
    (size * zoom * 2.0).round() / 2.0
}

pub(super) fn is_legible(zoom: f32) -> bool {
    on_screen(TEXT, zoom) >= LEAST_TEXT
}

/// A node or an edge of a scene. Cheap to clone, since `egui_graphs` does so for every edge in every frame.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub(super) scene: Arc<Scene>,
    pub(super) number: usize,
    pub(super) palette: &'static Palette,
    /// Whether so few edges are selected that their labels have room.
    pub(super) few_selected: bool,
}

#[derive(Clone, Debug)]
pub(super) struct NodeShape(Piece);

#[derive(Clone, Debug)]
pub(super) struct EdgeShape(Piece);

type GraphNode = egui_graphs::Node<Piece, Piece, Directed, u32, NodeShape>;

impl From<NodeProps<Piece>> for NodeShape {
    fn from(props: NodeProps<Piece>) -> Self {
        Self(props.payload)
    }
}

impl From<EdgeProps<Piece>> for EdgeShape {
    fn from(props: EdgeProps<Piece>) -> Self {
        Self(props.payload)
    }
}

/// Collects shapes that are given in the scene's coordinates.
struct Pen<'a> {
    draw: &'a DrawContext<'a>,
    zoom: f32,
    shapes: Vec<Shape>,
}

impl<'a> Pen<'a> {
    fn new(draw: &'a DrawContext<'a>) -> Self {
        Self { draw, zoom: draw.meta.zoom, shapes: Vec::new() }
    }

    fn at(&self, place: Pos2) -> Pos2 {
        self.draw.meta.canvas_to_screen_pos(place)
    }

    fn stroke(&self, width: f32, colour: Color32) -> Stroke {
        Stroke::new(width * self.zoom.max(0.6), colour)
    }

    fn ellipse(&mut self, rect: Rect, fill: Color32, stroke: Stroke) {
        let filled = EllipseShape::filled(self.at(rect.center()), rect.size() * self.zoom / 2.0, fill);
        self.shapes.push(EllipseShape { stroke, ..filled }.into());
    }

    fn polygon(&mut self, corners: [Pos2; 3], fill: Color32, stroke: Stroke) {
        self.shapes.push(Shape::convex_polygon(corners.map(|corner| self.at(corner)).to_vec(), fill, stroke));
    }

    fn line(&mut self, ends: [Pos2; 2], stroke: Stroke) {
        self.shapes.push(Shape::line_segment(ends.map(|end| self.at(end)), stroke));
    }

    fn text(&mut self, centre: Pos2, text: &str, size: f32, colour: Color32, backing: Option<Color32>) {
        let size = on_screen(size, self.zoom);
        if size < LEAST_TEXT || text.is_empty() {
            return;
        }
        let galley = self.draw.painter.layout_no_wrap(text.to_owned(), FontId::proportional(size), colour);
        let rect = Align2::CENTER_CENTER.anchor_size(self.at(centre), galley.size());
        self.shapes.extend(backing.map(|fill| Shape::rect_filled(rect.expand2(vec2(1.5, -0.5)), 3.0, fill)));
        self.shapes.push(Shape::galley(rect.min, galley, colour));
    }
}

impl NodeShape {
    fn situation(&self, pen: &mut Pen<'_>, rect: Rect) {
        let Piece { scene, number, palette, .. } = &self.0;
        let (node, look) = (&scene.picture.nodes[*number], scene.looks[*number]);
        let dim = |colour| look.mark.dim(colour, palette);
        let (fill, stroke) = match look.mark.colour(palette) {
            Some(colour) if look.mark == Mark::Thinned => (palette.surface, pen.stroke(1.4, colour)),
            Some(colour) => (palette.tint(colour), pen.stroke(2.4, colour)),
            None => (dim(palette.surface), pen.stroke(1.2, dim(palette.edge))),
        };
        pen.ellipse(rect, fill, stroke);
        if node.item == Item::End {
            pen.ellipse(rect.shrink(4.0), Color32::TRANSPARENT, stroke);
        }
        let first = rect.center().y - (node.label.len() as f32 - 1.0) * LINE / 2.0;
        for (line, text) in node.label.iter().enumerate() {
            pen.text(pos2(rect.center().x, first + line as f32 * LINE), text, TEXT, dim(palette.text), None);
        }
    }

    fn action(&self, pen: &mut Pen<'_>, rect: Rect) {
        let Piece { scene, number, palette, .. } = &self.0;
        let look = scene.looks[*number];
        let dim = |colour| look.mark.dim(colour, palette);
        let mut backing = Some(palette.canvas.gamma_multiply(0.85));
        if let Some(colour) = look.mark.colour(palette) {
            let halo = Rect::from_min_max(pen.at(rect.min), pen.at(rect.max)).expand(2.0);
            let (fill, width) =
                if look.mark == Mark::Thinned { (palette.canvas, 1.2) } else { (palette.tint(colour), 2.0) };
            let outline = egui::epaint::RectShape::new(
                halo,
                6.0,
                fill,
                pen.stroke(width, colour),
                egui::StrokeKind::Middle,
            );
            pen.shapes.push(outline.into());
            backing = None;
        }
        let (tip, colour) =
            (rect.center_top() + vec2(0.0, 1.0), look.category.map(|n| palette.category(n.into())));
        let corners = [tip, tip + vec2(12.5, TRIANGLE - 2.0), tip + vec2(-12.5, TRIANGLE - 2.0)];
        pen.polygon(corners, dim(colour.unwrap_or(palette.edge)), Stroke::NONE);
        if let Some(category) = look.category {
            pen.text(tip + vec2(0.0, 13.5), &(category + 1).to_string(), 10.5, palette.canvas, None);
        }
        // From the last line, so that no backing covers the tails of the letters above it.
        for (line, text) in scene.picture.nodes[*number].label.iter().enumerate().rev() {
            let centre = rect.center_top() + vec2(0.0, TRIANGLE + (line as f32 + 0.55) * LINE);
            let (size, colour) =
                if line == 0 { (TEXT + 0.5, palette.text) } else { (TEXT - 1.5, palette.weak) };
            pen.text(centre, text, size, dim(colour), backing);
        }
        if look.banned {
            let (centre, stroke) = (tip + vec2(0.0, 11.0), pen.stroke(2.2, palette.danger));
            pen.ellipse(Rect::from_center_size(centre, Vec2::splat(26.0)), Color32::TRANSPARENT, stroke);
            pen.line([centre - Vec2::splat(9.5), centre + Vec2::splat(9.5)], stroke);
        }
    }

    fn badges(&self, pen: &mut Pen<'_>, rect: Rect) {
        let Piece { scene, number, palette, .. } = &self.0;
        let look = scene.looks[*number];
        let corner = rect.center() + rect.size() * vec2(0.38, -0.4);
        if look.mark == Mark::Doomed {
            pen.ellipse(Rect::from_center_size(corner, Vec2::splat(15.0)), palette.danger, Stroke::NONE);
            for arm in [vec2(3.5, 3.5), vec2(3.5, -3.5)] {
                pen.line([corner - arm, corner + arm], pen.stroke(1.6, palette.canvas));
            }
        } else if look.pinned {
            pen.text(corner, "📌", TEXT, palette.weak, None);
        }
    }
}

impl DisplayNode<Piece, Piece, Directed, u32> for NodeShape {
    fn closest_boundary_point(&self, direction: Vec2) -> Pos2 {
        let rect = self.0.scene.rect(self.0.number);
        rect.center() + direction / (direction / (rect.size() / 2.0)).length()
    }

    fn shapes(&mut self, draw: &DrawContext<'_>) -> Vec<Shape> {
        let (mut pen, rect) = (Pen::new(draw), self.0.scene.rect(self.0.number));
        if draw.painter.clip_rect().intersects(Rect::from_min_max(pen.at(rect.min), pen.at(rect.max))) {
            match self.0.scene.picture.nodes[self.0.number].item {
                Item::Action(_) => self.action(&mut pen, rect),
                _ => self.situation(&mut pen, rect),
            }
            self.badges(&mut pen, rect);
        }
        pen.shapes
    }

    fn update(&mut self, _: &NodeProps<Piece>) {}

    fn is_inside(&self, place: Pos2) -> bool {
        let rect = self.0.scene.rect(self.0.number);
        match self.0.scene.picture.nodes[self.0.number].item {
            Item::Action(_) => rect.contains(place),
            _ => ((place - rect.center()) / (rect.size() / 2.0)).length_sq() <= 1.0,
        }
    }
}

impl EdgeShape {
    fn course(&self) -> Vec<Pos2> {
        let points = &self.0.scene.layout.curves[self.0.number].points;
        let mut course: Vec<Pos2> = points.first().map(|&start| pos(start)).into_iter().collect();
        for piece in points.windows(4).step_by(3) {
            let controls = std::array::from_fn(|control| pos(piece[control]));
            let curve =
                CubicBezierShape::from_points_stroke(controls, false, Color32::TRANSPARENT, Stroke::NONE);
            course.extend((1..=10).map(|tenth| curve.sample(tenth as f32 / 10.0)));
        }
        course
    }
}

impl DisplayEdge<Piece, Piece, Directed, u32, NodeShape> for EdgeShape {
    fn shapes(&mut self, _: &GraphNode, _: &GraphNode, draw: &DrawContext<'_>) -> Vec<Shape> {
        let Piece { scene, number, palette, .. } = &self.0;
        let (mut pen, mut course, mark) = (Pen::new(draw), self.course(), scene.edge_marks[*number]);
        // The arrow to an action has its colour, which tells it from the arrows to outcomes.
        let to = scene.picture.edges[*number].to;
        let usual = match scene.looks[to].category {
            Some(category) => palette.canvas.lerp_to_gamma(palette.category(category.into()), 0.8),
            None if matches!(scene.picture.nodes[to].item, Item::Action(_)) => palette.edge,
            None => palette.canvas.lerp_to_gamma(palette.edge, 0.7),
        };
        let colour = mark.colour(palette).unwrap_or(mark.dim(usual, palette));
        let width = scene.picture.edges[*number].thickness * 0.85
            + if mark.colour(palette).is_some() { 1.0 } else { 0.0 };
        let Some(&tip) = course.last() else { return Vec::new() };
        // On a short arrow, a label would hide the arrow and a node's name.
        let span = (tip - course[0]).abs();
        let has_room = span.x > 64.0 || span.y > 24.0;
        // The line stops at the arrowhead's base, so that a thick one does not blunt its point.
        let head = 7.5 + 1.5 * width;
        while course.len() > 1 && course.last().is_some_and(|last| last.distance(tip) < head) {
            course.pop();
        }
        let back = course.last().map_or(Vec2::ZERO, |&last| (last - tip).normalized()) * head;
        course.push(tip + back * 0.9);
        pen.shapes.push(Shape::line(
            course.iter().map(|&place| pen.at(place)).collect(),
            pen.stroke(width, colour),
        ));
        let side = back.rot90() * 0.42;
        pen.polygon([tip, tip + back + side, tip + back - side], colour, Stroke::NONE);
        let (label, label_at) =
            (&scene.picture.edges[*number].label, pos(scene.layout.curves[*number].label_at));
        if mark == Mark::Lit {
            pen.text(label_at, label, TEXT, palette.canvas, Some(palette.warning));
        } else if has_room && (mark == Mark::Selected && self.0.few_selected || pen.zoom > 1.3) {
            pen.text(label_at, label, 11.0, mark.dim(palette.weak, palette), Some(palette.canvas));
        }
        pen.shapes
    }

    fn update(&mut self, _: &EdgeProps<Piece>) {}

    fn is_inside(&self, _: &GraphNode, _: &GraphNode, place: Pos2) -> bool {
        const REACH: f32 = 5.0;
        self.course().windows(2).any(|ends| {
            let (along, offset) = (ends[1] - ends[0], place - ends[0]);
            let nearest = along * (offset.dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0);
            (offset - nearest).length() <= REACH
        })
    }
}
