//! Analog controls on the stage: an aim as an arrow, and a stick as a dial in the corner.

use ac_core::{analog::Aim, stage::Arrow, words};
use egui::{Align2, Color32, FontId, Painter, vec2};

use super::{BACKGROUND, Camera, TEXT, team};

/// The colour of what was played, here and in plots.
pub const PLAYED: Color32 = Color32::from_rgb(0x4c, 0xc3, 0x8a);
/// That of what the agent answers.
pub const AGENT: Color32 = Color32::from_rgb(0xf2, 0x8c, 0xc0);

pub(super) fn paint(painter: &Painter, camera: &Camera, aims: &[Aim]) {
    let radius = (camera.rect.height() / 9.0).min(34.0);
    let mut dial = camera.rect.right_bottom() - vec2(radius + 6.0, radius + 18.0);
    let font = FontId::proportional(11.5);
    for aim in aims {
        let both = [(aim.played, PLAYED, 4.0), (aim.agent, AGENT, 2.5)];
        let both = both.into_iter().filter_map(|(value, ink, width)| Some((value?, ink, width)));
        if let Some(from) = aim.from {
            for ([x, y], ink, width) in both {
                let arrow =
                    Arrow { ends: [from, [from[0] + x, from[1] + y]], colour: ink.to_array(), strength: 1.0 };
                team::paint_arrow(painter, camera, &arrow, width * (radius / 34.0).max(0.6), 1.0);
            }
            continue;
        }
        painter.circle(dial, radius, BACKGROUND, (1.0, TEXT.gamma_multiply(0.4)));
        painter.text(
            dial + vec2(0.0, radius + 2.0),
            Align2::CENTER_TOP,
            words::excerpt(&aim.name),
            font.clone(),
            TEXT,
        );
        for ([x, y], ink, width) in both {
            let way = vec2(x, -y) / aim.reach;
            let tip = dial + way / way.length().max(1.0) * radius;
            painter.line_segment([dial, tip], (width * 0.6, ink));
            painter.circle_filled(tip, width + 1.0, ink);
        }
        dial.x -= 2.0 * radius + 16.0;
    }
    if aims.iter().any(|aim| aim.agent.is_some()) {
        let corner = camera.rect.left_bottom() + vec2(4.0, -12.0);
        let played = painter.text(corner, Align2::LEFT_BOTTOM, "⏺ played", font.clone(), PLAYED);
        painter.text(
            played.right_bottom() + vec2(10.0, 0.0),
            Align2::LEFT_BOTTOM,
            "⏺ the agent",
            font,
            AGENT,
        );
    }
}
