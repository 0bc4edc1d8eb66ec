//! Finding each node a spot where it covers no other.

use std::collections::HashMap;

use egui::{Pos2, Rect, Vec2, vec2};

use super::force::sunflower;

/// The boxes placed so far, filed by the grid cells that they touch.
#[derive(Default)]
pub(super) struct Room(HashMap<(i32, i32), Vec<Rect>>);

impl Room {
    const CELL: f32 = 160.0;
    /// Space for an arrow between two nodes.
    const GAP: Vec2 = vec2(14.0, 16.0);

    pub(super) fn occupy(&mut self, centre: Pos2, size: Vec2) {
        let rect = Rect::from_center_size(centre, size + Self::GAP);
        for cell in Self::cells(rect) {
            self.0.entry(cell).or_default().push(rect);
        }
    }

    fn is_free(&self, centre: Pos2, size: Vec2) -> bool {
        let rect = Rect::from_center_size(centre, size + Self::GAP);
        !Self::cells(rect).filter_map(|cell| self.0.get(&cell)).flatten().any(|other| other.intersects(rect))
    }

    /// Takes the free spot nearest to `wish`.
    pub(super) fn claim(&mut self, wish: Pos2, size: Vec2) -> Pos2 {
        // The search takes ever longer strides, so that it soon leaves a large crowd.
        let mut spots = (0..).map(|attempt| wish + sunflower(attempt) * (7.0 + attempt as f32 / 25.0));
        let spot = spots.find(|&spot| self.is_free(spot, size)).unwrap_or(wish);
        self.occupy(spot, size);
        spot
    }

    fn cells(rect: Rect) -> impl Iterator<Item = (i32, i32)> {
        let cell = |at: f32| (at / Self::CELL).floor() as i32;
        let rows = cell(rect.top())..=cell(rect.bottom());
        (cell(rect.left())..=cell(rect.right())).flat_map(move |x| rows.clone().map(move |y| (x, y)))
    }
}
