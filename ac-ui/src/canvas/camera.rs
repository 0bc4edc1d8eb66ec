//! Which part of a scene is in view.

use egui::{Pos2, Rect, Vec2, emath::TSTransform};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Camera {
    /// The point of the scene at the middle of the canvas.
    pub(super) centre: Pos2,
    pub(super) zoom: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { centre: Pos2::ZERO, zoom: 1.0 }
    }
}

impl Camera {
    const NEAREST: f32 = 3.0;
    const FARTHEST: f32 = 0.001;
    /// A fitted picture of a few nodes is not blown up beyond this.
    const NEAREST_FIT: f32 = 1.2;

    pub(super) fn fitting(bounds: Rect, canvas: Rect) -> Self {
        if !bounds.is_finite() {
            return Self::default();
        }
        let zoom = ((canvas.size() - Vec2::splat(24.0)) / bounds.size().max(Vec2::splat(1.0))).min_elem();
        Self { centre: bounds.center(), zoom: zoom.clamp(Self::FARTHEST, Self::NEAREST_FIT) }
    }

    /// From the scene to the screen.
    pub(super) fn transform(self, canvas: Rect) -> TSTransform {
        TSTransform::new(canvas.center().to_vec2() - self.centre.to_vec2() * self.zoom, self.zoom)
    }

    /// Zooms, keeping what is `offset` from the canvas's middle where it is.
    pub(super) fn zoom_about(&mut self, factor: f32, offset: Vec2) {
        let zoom = (self.zoom * factor).clamp(Self::FARTHEST, Self::NEAREST);
        self.centre += offset / self.zoom - offset / zoom;
        self.zoom = zoom;
    }
}
