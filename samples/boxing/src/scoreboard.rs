//! The names, bars and clock above the ring.

use ac_samples::boxing::game::{Bout, FRAME_RATE, FULL, Side};
use egui::{Align2, Color32, FontId, Painter, Rect, pos2};

use crate::{
    colours::{self, CHALK, DIM, GOLD, GREEN, HALL},
    effects::Effects,
};

pub(crate) const HEIGHT: f32 = 74.0;

/// "1:05".
pub(crate) fn minutes_and_seconds(frames: u32) -> String {
    format!("{}:{:02}", frames / FRAME_RATE / 60, frames / FRAME_RATE % 60)
}

pub(crate) fn draw(painter: &Painter, area: Rect, bout: &Bout, names: [&str; 2], effects: &Effects) {
    painter.rect_filled(area, 0.0, HALL);
    let clock = minutes_and_seconds(bout.clock);
    painter.text(
        pos2(area.center().x, area.top() + 44.0),
        Align2::CENTER_CENTER,
        clock,
        FontId::monospace(24.0),
        CHALK,
    );
    for side in Side::BOTH {
        let fighter = bout.fighter(side);
        // Bars empty towards the clock.
        let (inner, outer, align) = match side {
            Side::Blue => (area.center().x - 48.0, area.left() + 18.0, Align2::LEFT_CENTER),
            Side::Red => (area.center().x + 48.0, area.right() - 18.0, Align2::RIGHT_CENTER),
        };
        let bar = |top: f32, height: f32, amount: f32, colour: Color32| {
            let end = egui::lerp(inner..=outer, amount / FULL as f32);
            let rect =
                Rect::from_two_pos(pos2(inner, area.top() + top), pos2(end, area.top() + top + height));
            painter.rect_filled(rect, 3.0, colour);
        };
        let track = HALL.lerp_to_gamma(DIM, 0.16);
        bar(34.0, 18.0, FULL as f32, track);
        bar(34.0, 18.0, effects.lagging_health[side as usize], CHALK);
        bar(34.0, 18.0, fighter.health as f32, colours::of_side(side));
        bar(57.0, 7.0, FULL as f32, track);
        bar(57.0, 7.0, fighter.energy as f32, if fighter.energy < FULL * 3 / 10 { GOLD } else { GREEN });
        painter.text(
            pos2(outer, area.top() + 19.0),
            align,
            names[side as usize],
            FontId::proportional(17.0),
            CHALK,
        );
    }
}
