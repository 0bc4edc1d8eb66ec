//! What a stage shows of a team: the other players of the same moment, and where actions are aimed.

use ac_core::stage::{Arrow, Figure, Scene};
use egui::{Color32, CursorIcon, Painter, Response, Shape, Stroke};

use super::{Camera, TEXT, colour, paint_figure};

/// A click counts from this many points outside a figure.
const SLACK: f32 = 8.0;

/// Rings the other player under the pointer, and gives their place among the `names` if they are clicked.
pub(super) fn pick(
    painter: &Painter,
    camera: &Camera,
    response: &Response,
    scene: &Scene,
    names: &[String],
) -> Option<usize> {
    let pointer = response.hover_pos().or(response.interact_pointer_pos())?;
    let gap = |figure: &Figure| camera.middle_of(figure).0.distance(pointer) - camera.size_of(figure) / 2.0;
    let (player, figure) = scene.others.iter().min_by(|a, b| gap(&a.1).total_cmp(&gap(&b.1)))?;
    let player = player.filter(|_| gap(figure) <= SLACK)?;
    paint_ring(painter, camera, figure, TEXT.gamma_multiply(0.5));
    let hint = format!("Follow {}", names[player]);
    response.clone().on_hover_cursor(CursorIcon::PointingHand).on_hover_text_at_pointer(hint);
    response.clicked().then_some(player)
}

/// Paints the other players, unless the row in view has a figure for them, and rings its own player.
pub(super) fn paint_others(painter: &Painter, camera: &Camera, Scene { figures, others, .. }: &Scene) {
    for (_, other) in others {
        if !figures.iter().any(|own| own.number != 0 && own.at == other.at && own.size == other.size) {
            paint_figure(painter, camera, other);
        }
    }
    if let Some(player) = figures.first().filter(|figure| figure.number == 0 && !others.is_empty()) {
        paint_ring(painter, camera, player, TEXT);
    }
}

fn paint_ring(painter: &Painter, camera: &Camera, figure: &Figure, ink: Color32) {
    painter.circle_stroke(camera.middle_of(figure).0, camera.size_of(figure) / 2.0 + 5.0, (1.5, ink));
}

pub(super) fn paint_arrow(painter: &Painter, camera: &Camera, arrow: &Arrow, width: f32, strength: f32) {
    let [tail, tip] = arrow.ends.map(|end| camera.place(end));
    let ink = colour(arrow.colour).gamma_multiply(strength);
    let head = (tip - tail).normalized() * (4.0 * width + 2.0).min(tail.distance(tip));
    let neck = tip - head;
    painter.line_segment([tail, neck], (width, ink));
    painter.add(Shape::convex_polygon(
        vec![tip, neck + head.rot90() * 0.45, neck - head.rot90() * 0.45],
        ink,
        Stroke::NONE,
    ));
}
