//! The game's colours. The arena is dark whatever the desktop's theme.

use ac_samples::boxing::game::{Side, Target};
use egui::Color32;

pub(crate) const HALL: Color32 = Color32::from_rgb(11, 13, 19);
pub(crate) const CHALK: Color32 = Color32::from_rgb(240, 242, 247);
pub(crate) const DIM: Color32 = Color32::from_rgb(160, 169, 184);
pub(crate) const GOLD: Color32 = Color32::from_rgb(255, 205, 70);
pub(crate) const GREEN: Color32 = Color32::from_rgb(91, 207, 148);

pub(crate) fn of_side(side: Side) -> Color32 {
    match side {
        Side::Blue => Color32::from_rgb(56, 132, 255),
        Side::Red => Color32::from_rgb(235, 64, 58),
    }
}

/// A punch's warning and the guard that stops it share a colour.
pub(crate) fn of_target(target: Target) -> Color32 {
    match target {
        Target::Head => GOLD,
        Target::Body => Color32::from_rgb(64, 230, 225),
    }
}
