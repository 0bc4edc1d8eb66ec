//! The colours of confidence levels and of marks, shared by the timeline and the panels.

use ac_core::LevelNumber;
use ac_ui::theme::Palette;
use egui::{Align2, Color32, FontId, Response, Sense, Ui, vec2};

use crate::command::Mark;

/// From the top of the ladder to its foot. It gets lighter all the way, so it reads without colour vision too.
const RAMP: [Color32; 4] = [
    Color32::from_rgb(0x46, 0x5f, 0xd0),
    Color32::from_rgb(0x2a, 0x9d, 0xb5),
    Color32::from_rgb(0x62, 0xc4, 0x7c),
    Color32::from_rgb(0xe6, 0xd8, 0x55),
];
const NO_ANSWER: Color32 = Color32::from_rgb(0xd6, 0x3a, 0x44);

/// The colour of an answer from `level`, in a ladder of `levels`.
pub(crate) fn level(level: Option<LevelNumber>, levels: usize) -> Color32 {
    let Some(level) = level else { return NO_ANSWER };
    let place = level.index() as f32 / levels.saturating_sub(1).max(1) as f32 * (RAMP.len() - 1) as f32;
    let below = (place as usize).min(RAMP.len() - 2);
    RAMP[below].lerp_to_gamma(RAMP[below + 1], (place - below as f32).min(1.0))
}

/// Text that can be read on `fill`.
pub(crate) fn text_on(fill: Color32) -> Color32 {
    if fill.intensity() > 0.52 { Color32::BLACK } else { Color32::WHITE }
}

pub(crate) fn mark(mark: Mark, palette: &Palette) -> Color32 {
    match mark {
        Mark::NoAnswer => NO_ANSWER,
        Mark::Rejection => palette.category(0),
        Mark::BrokenChain => palette.category(6),
        Mark::Changed => palette.good,
        Mark::AxisError => ac_ui::stage::AGENT,
        Mark::Match => palette.accent,
        Mark::Bookmark => palette.lit,
        _ => palette.edge,
    }
}

/// A level's number on its colour.
pub(crate) fn chip(ui: &mut Ui, number: Option<LevelNumber>, levels: usize) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(26.0, 18.0), Sense::hover());
    let fill = level(number, levels);
    let text = number.map_or("–".to_owned(), |number| number.to_string());
    ui.painter().rect_filled(rect, 4.0, fill);
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, FontId::proportional(12.0), text_on(fill));
    response
}
