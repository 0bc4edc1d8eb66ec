//! The graph canvas: it draws a [`Scene`], moves the camera, and reports what the user points at.
//!
//! With few nodes in view they are drawn in full; with many, as one mesh. So a picture of any size can be
//! panned, and zooming in on it brings the labels back.

mod camera;
mod detail;
mod marks;
mod mesh;
mod neighbourhood;
mod scene;
mod shapes;

use std::sync::Arc;

use camera::Camera;
use detail::Detail;
use egui::{CursorIcon, PointerButton, Pos2, Rect, Response, Sense, Shape, Ui, Vec2, WidgetInfo, WidgetType};
pub use marks::mark_steps;
pub use neighbourhood::Neighbourhood;
pub use scene::{Look, Mark, Scene, point, pos};

use crate::theme::Palette;

/// A node or an edge, by its position in the scene's picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A node.
    Node(usize),
    /// An edge.
    Edge(usize),
}

/// What the user did on the canvas.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A click, on the background if there is no target.
    Clicked(Option<Target>),
    /// A click that asks for a menu.
    RightClicked(Target),
    /// A double click on a node.
    DoubleClicked(usize),
    /// A box was drawn around these nodes.
    Boxed(Vec<usize>),
    /// These nodes were dragged to new places.
    Moved(Vec<usize>),
}

enum Drag {
    Pan,
    Nodes(Vec<usize>),
    /// From this point of the scene.
    Box(Pos2),
}

/// The shapes last drawn, and all but the scene that they depend on.
struct Drawn {
    of: (Camera, Rect, bool, f32),
    /// Text refers to the font atlas, which starts afresh when it is full or gains a font.
    atlas: (f32, usize),
    shapes: Vec<Shape>,
    detail: Option<Detail>,
}

/// A scene and a camera on it.
#[derive(Default)]
pub struct Canvas {
    scene: Arc<Scene>,
    camera: Camera,
    /// What the camera keeps in view, as the canvas changes size, until the user moves it.
    framed: Option<Rect>,
    rect: Option<Rect>,
    drag: Option<Drag>,
    drawn: Option<Drawn>,
}

impl Canvas {
    /// What is drawn.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// For changing marks and looks. The scene is then drawn anew.
    pub fn scene_mut(&mut self) -> &mut Scene {
        self.drawn = None;
        Arc::make_mut(&mut self.scene)
    }

    /// Replaces the scene. The camera stays.
    pub fn set_scene(&mut self, scene: Scene) {
        (self.scene, self.drawn, self.drag) = (Arc::new(scene), None, None);
    }

    /// Brings everything into view.
    pub fn fit(&mut self) {
        self.framed = Some(self.scene.bounds());
    }

    /// Brings `nodes` into view, if they are not there already or too small to read.
    pub fn reveal(&mut self, nodes: impl IntoIterator<Item = usize>) {
        let bounds =
            nodes.into_iter().fold(Rect::NOTHING, |bounds, node| bounds.union(self.scene.rect(node)));
        let in_view = self.rect.is_some_and(|rect| rect.contains_rect(self.camera.transform(rect) * bounds));
        if bounds.is_finite() && !(in_view && self.camera.zoom > 0.55) {
            self.framed = Some(bounds.expand(60.0));
        }
    }

    /// Zooms out as far as it takes to show `nodes` as well.
    pub fn include(&mut self, nodes: impl IntoIterator<Item = usize>) {
        let Some(view) = self.rect.map(|rect| self.camera.transform(rect).inverse() * rect) else { return };
        let bounds = nodes.into_iter().fold(view, |bounds, node| bounds.union(self.scene.rect(node)));
        if bounds != view {
            self.framed = Some(bounds.intersect(self.scene.bounds()));
        }
    }

    /// Zooms about the middle.
    pub fn zoom(&mut self, factor: f32) {
        self.framed = None;
        self.camera.zoom_about(factor, Vec2::ZERO);
    }

    /// Where on the screen it was last drawn.
    pub fn rect(&self) -> Option<Rect> {
        self.rect
    }

    /// Whether it was last drawn large enough for the nodes to have labels.
    pub fn is_legible(&self) -> bool {
        shapes::is_legible(self.camera.zoom)
    }

    /// Where on the screen a node was last drawn.
    pub fn screen_rect(&self, node: usize) -> Option<Rect> {
        Some(self.camera.transform(self.rect?) * self.scene.rect(node))
    }

    /// Fills `ui`. Dragging pans or moves nodes, dragging with Shift draws a box, and the wheel zooms.
    pub fn show(&mut self, ui: &mut Ui) -> (Response, Option<Event>) {
        let rect = ui.available_rect_before_wrap();
        let palette = if ui.visuals().dark_mode { &Palette::DARK } else { &Palette::LIGHT };
        let id = ui.id().with("canvas");
        self.rect = Some(rect);
        if let Some(bounds) = self.framed {
            self.camera = Camera::fitting(bounds, rect);
        }
        self.refresh(ui, rect, palette);
        // After the drawing, so that it lies over the widget of `egui_graphs` and gets the pointer.
        let response = ui.interact(rect, id, Sense::click_and_drag());
        ui.advance_cursor_after_rect(rect);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Graph"));

        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0.0, palette.canvas);
        painter.extend(self.drawn.iter().flat_map(|drawn| drawn.shapes.iter().cloned()));
        let hovered =
            response.hover_pos().filter(|_| self.drag.is_none()).and_then(|at| self.target(at, rect));
        if let Some(target) = hovered {
            ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
            response.clone().on_hover_text_at_pointer(self.tooltip(target));
        }
        if let (Some(Drag::Box(start)), Some(end)) = (&self.drag, response.interact_pointer_pos()) {
            let drawn = Rect::from_two_pos(self.camera.transform(rect) * *start, end);
            painter.rect(
                drawn,
                2.0,
                palette.accent.gamma_multiply(0.12),
                (1.0, palette.accent),
                egui::StrokeKind::Inside,
            );
        }
        let event = click(&response, hovered).or_else(|| self.drag(ui, &response));
        self.wheel(ui, &response);
        (response, event)
    }

    fn refresh(&mut self, ui: &mut Ui, rect: Rect, palette: &'static Palette) {
        let of = (self.camera, rect, palette.dark, ui.pixels_per_point());
        let atlas =
            |ui: &Ui| ui.fonts(|fonts| (fonts.font_atlas_fill_ratio(), fonts.definitions().font_data.len()));
        let now = atlas(ui);
        if self.drawn.as_ref().is_some_and(|drawn| drawn.of == of && drawn.atlas == now) {
            return;
        }
        let to_screen = self.camera.transform(rect);
        let mut detail = Detail::of(&self.scene, to_screen.inverse() * rect, palette);
        let shapes = match &mut detail {
            Some(detail) => detail.shapes(ui, rect, to_screen),
            None => vec![Shape::mesh(mesh::mesh(&self.scene, rect, to_screen, palette))],
        };
        self.drawn = Some(Drawn { of, atlas: atlas(ui), shapes, detail });
    }

    fn target(&self, pointer: Pos2, rect: Rect) -> Option<Target> {
        let place = self.camera.transform(rect).inverse() * pointer;
        if let Some(detail) = &self.drawn.as_ref()?.detail {
            return detail.target(place);
        }
        let reach = (5.0 / self.camera.zoom).max(30.0);
        let is_near =
            |&&(node, _): &&(usize, f32)| pos(self.scene.layout.centres[node]).distance(place) < reach;
        if let Some(&(node, _)) = self.scene.prominent.iter().rfind(is_near) {
            return Some(Target::Node(node));
        }
        let distances =
            self.scene.layout.centres.iter().map(|&centre| pos(centre).distance_sq(place)).enumerate();
        let near = distances.filter(|&(_, distance)| distance < reach * reach);
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(node, _)| Target::Node(node))
    }

    fn tooltip(&self, target: Target) -> String {
        let picture = &self.scene.picture;
        match target {
            Target::Node(node) if picture.nodes[node].detail.is_empty() => {
                picture.nodes[node].label.join("\n")
            }
            Target::Node(node) => picture.nodes[node].detail.clone(),
            Target::Edge(edge) => {
                let edge = &picture.edges[edge];
                format!(
                    "{}, {}",
                    ac_core::words::count(edge.count, "time"),
                    crate::widgets::percent(edge.share)
                )
            }
        }
    }

    fn drag(&mut self, ui: &Ui, response: &Response) -> Option<Event> {
        let to_scene = self.camera.transform(response.rect).inverse();
        let mut by = response.drag_delta();
        if let (true, Some(origin)) =
            (response.drag_started(), ui.input(|input| input.pointer.press_origin()))
        {
            self.drag = Some(self.begin_drag(origin, response, ui.input(|input| input.modifiers.shift)));
            by = response.interact_pointer_pos().map_or(by, |pointer| pointer - origin);
        }
        let by = by / self.camera.zoom;
        match self.drag.take()? {
            Drag::Nodes(nodes) if !response.dragged() => return Some(Event::Moved(nodes)),
            Drag::Box(start) if !response.dragged() => {
                let drawn = Rect::from_two_pos(start, to_scene * response.interact_pointer_pos()?);
                let inside = |&node: &usize| drawn.contains(self.scene.rect(node).center());
                return Some(Event::Boxed((0..self.scene.looks.len()).filter(inside).collect()));
            }
            Drag::Pan if !response.dragged() => {}
            drag => {
                match &drag {
                    Drag::Pan => self.camera.centre -= by,
                    Drag::Nodes(nodes) if by != Vec2::ZERO => self.scene_mut().shift(nodes, by),
                    _ => {}
                }
                (self.drag, self.framed) = (Some(drag), None);
                if by != Vec2::ZERO {
                    ui.ctx().request_repaint();
                }
            }
        }
        None
    }

    fn begin_drag(&self, origin: Pos2, response: &Response, shift: bool) -> Drag {
        // In a mesh there is a node nearly everywhere, and a drag is meant to pan.
        let detailed = self.drawn.as_ref().is_some_and(|drawn| drawn.detail.is_some());
        let selected = |&node: &usize| self.scene.looks[node].mark == Mark::Selected;
        match self.target(origin, response.rect) {
            _ if !response.dragged_by(PointerButton::Primary) => Drag::Pan,
            _ if shift => Drag::Box(self.camera.transform(response.rect).inverse() * origin),
            Some(Target::Node(node)) if detailed && selected(&node) => {
                Drag::Nodes((0..self.scene.looks.len()).filter(selected).collect())
            }
            Some(Target::Node(node)) if detailed => Drag::Nodes(vec![node]),
            _ => Drag::Pan,
        }
    }

    fn wheel(&mut self, ui: &Ui, response: &Response) {
        let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 250.0).exp());
        if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
            self.framed = None;
            self.camera.zoom_about(factor, pointer - response.rect.center());
            ui.ctx().request_repaint();
        }
    }
}

fn click(response: &Response, target: Option<Target>) -> Option<Event> {
    match target {
        Some(Target::Node(node)) if response.double_clicked() => Some(Event::DoubleClicked(node)),
        Some(target) if response.secondary_clicked() => Some(Event::RightClicked(target)),
        _ => response.clicked().then_some(Event::Clicked(target)),
    }
}
