//! From the game's world to the screen, and back.

use ac_core::stage::{Figure, Scene, Side};
use egui::{Pos2, Rect, Vec2, vec2};

use super::LINE_HEIGHT;

/// Maps the world into a rectangle, at one scale for both axes.
pub(super) struct Camera {
    pub(super) rect: Rect,
    /// The part of it under the titles.
    pub(super) room: Rect,
    /// The place on the screen of the world's `centre`.
    middle: Pos2,
    centre: Vec2,
    /// Points a world unit, signed so that either axis may run either way.
    pub(super) scale: Vec2,
}

impl Camera {
    pub(super) fn new([[left, right], [bottom, top]]: [[f32; 2]; 2], rect: Rect, scene: &Scene) -> Self {
        let titles = scene.labels.iter().filter(|label| label.at.is_none() && label.side == Side::Centre);
        let room = rect.with_min_y(rect.top() + titles.count() as f32 * LINE_HEIGHT);
        let span = vec2(right - left, bottom - top);
        let zoom = (room.size() / span.abs()).min_elem().max(0.0);
        let centre = vec2(left + right, bottom + top) / 2.0;
        Self {
            rect,
            room,
            middle: room.center(),
            centre,
            scale: vec2(span.x.signum(), span.y.signum()) * zoom,
        }
    }

    /// The closer the view, the more it centres between the first two figures.
    pub(super) fn close_in(&mut self, magnification: f32, figures: &[Figure]) {
        if let Some(player) = figures.first() {
            let between = (Vec2::from(player.at) + Vec2::from(figures.get(1).unwrap_or(player).at)) / 2.0;
            self.centre += (between - self.centre) * (1.0 - magnification.powi(-3));
        }
        self.scale *= magnification;
    }

    pub(super) fn place(&self, [x, y]: [f32; 2]) -> Pos2 {
        self.middle + (vec2(x, y) - self.centre) * self.scale
    }

    pub(super) fn world(&self, place: Pos2) -> [f32; 2] {
        ((place - self.middle) / self.scale + self.centre).into()
    }

    pub(super) fn length(&self, length: f32) -> f32 {
        length * self.scale.x.abs()
    }

    pub(super) fn size_of(&self, figure: &Figure) -> f32 {
        let usual = if figure.pose.is_some() { 64.0 } else { 22.0 } * (self.rect.height() / 300.0).min(1.0);
        figure.size.map_or(usual, |size| self.length(size))
    }

    /// How far a figure reaches up or down the screen from its middle.
    pub(super) fn reach_of(&self, figure: &Figure, side: f32) -> f32 {
        let points = figure.outline.iter().flat_map(|shape| shape.outline.extremes());
        let middle = self.middle_of(figure).0;
        points
            .map(|point| side * (self.place(point).y - middle.y))
            .reduce(f32::max)
            .unwrap_or(self.size_of(figure) / 2.0)
    }

    /// A figure's middle. One that is out of view stays at the edge.
    pub(super) fn middle_of(&self, figure: &Figure) -> (Pos2, bool) {
        let lift = if figure.pose.is_some() { self.size_of(figure) / 2.0 } else { 0.0 };
        let middle = self.place(figure.at) - vec2(0.0, lift);
        let in_view = self.rect.expand(8.0 + self.size_of(figure) / 3.0).contains(middle);
        (if in_view { middle } else { middle.max(self.rect.min).min(self.rect.max) }, in_view)
    }
}
