//! What a stage shows of a team: the other players of the same moment, and where actions are aimed.

use ac_core::{
    Row,
    import::Table,
    stage::{Arrow, Figure},
};
use egui::{Color32, CursorIcon, Painter, Pos2, Response, Shape, Stroke};

use super::{Camera, StageView, TEXT, colour, paint_figure};

/// An action's arrow fades over this many of its player's rows, so that it can be seen in play.
const LINGERING_ROWS: usize = 8;
/// A click counts from this many points outside a figure.
const SLACK: f32 = 8.0;

impl StageView {
    /// This row and those before it, latest first. Other players' are passed over.
    pub(super) fn past(&self, row: usize) -> Box<dyn Iterator<Item = usize> + '_> {
        match &self.lineup {
            Some(lineup) => Box::new(lineup.past(row)),
            None => Box::new((0..=row).rev()),
        }
    }

    fn frame(&self, row: usize) -> std::ops::Range<usize> {
        self.lineup.as_ref().map_or(row..row + 1, |lineup| lineup.frame(row))
    }

    /// The other players of this row's moment, each as their own row shows them, with that row's number.
    pub(super) fn others(&self, table: &Table, row_number: usize) -> Vec<(usize, Figure)> {
        let (mut row, mut others) = (Row::new(table.columns()), Vec::new());
        for number in self.frame(row_number).filter(|&number| number != row_number) {
            table.fill(number, &mut row);
            let player = self.stage.scene(&row).figures.into_iter().find(|figure| figure.number == 0);
            others.extend(player.map(|figure| (number, figure)));
        }
        others
    }

    /// What every player has just done, over what was only `considered`.
    pub(super) fn paint_arrows(
        &self,
        painter: &Painter,
        camera: &Camera,
        table: &Table,
        row_number: usize,
        considered: &[Arrow],
    ) {
        if !self.stage.has_arrows() {
            return;
        }
        for arrow in considered {
            paint_arrow(painter, camera, arrow, 1.5, 0.3);
        }
        let mut row = Row::new(table.columns());
        for latest in self.frame(row_number) {
            for (age, number) in self.past(latest).take(LINGERING_ROWS).enumerate() {
                table.fill(number, &mut row);
                let arrows = self.stage.arrows(&row);
                for arrow in &arrows {
                    paint_arrow(painter, camera, arrow, 3.5, 1.0 - age as f32 / LINGERING_ROWS as f32);
                }
                if !arrows.is_empty() {
                    break;
                }
            }
        }
    }

    /// Rings the other player under the pointer, and gives their number in the lineup if they are clicked.
    pub(super) fn pick(
        &self,
        painter: &Painter,
        camera: &Camera,
        response: &Response,
        others: &[(usize, Figure)],
    ) -> Option<usize> {
        let (lineup, pointer) =
            (self.lineup.as_ref()?, response.hover_pos().or(response.interact_pointer_pos())?);
        let (row, figure) =
            others.iter().min_by(|a, b| gap(camera, &a.1, pointer).total_cmp(&gap(camera, &b.1, pointer)))?;
        let player = lineup.player_of(*row).filter(|_| gap(camera, figure, pointer) <= SLACK)?;
        paint_ring(painter, camera, figure, TEXT.gamma_multiply(0.5));
        let hint = format!("Follow {}", lineup.names()[player]);
        response.clone().on_hover_cursor(CursorIcon::PointingHand).on_hover_text_at_pointer(hint);
        response.clicked().then_some(player)
    }
}

/// How far the pointer is outside a figure.
fn gap(camera: &Camera, figure: &Figure, pointer: Pos2) -> f32 {
    camera.middle_of(figure).0.distance(pointer) - camera.size_of(figure) / 2.0
}

/// Paints the other players, unless the row in view has a figure for them, and rings its own player.
pub(super) fn paint_others(painter: &Painter, camera: &Camera, others: &[(usize, Figure)], own: &[Figure]) {
    for (_, other) in others {
        if !own.iter().any(|figure| figure.number != 0 && figure.at == other.at && figure.size == other.size)
        {
            paint_figure(painter, camera, other);
        }
    }
    if let Some(player) = own.first().filter(|figure| figure.number == 0 && !others.is_empty()) {
        paint_ring(painter, camera, player, TEXT);
    }
}

fn paint_ring(painter: &Painter, camera: &Camera, figure: &Figure, ink: Color32) {
    painter.circle_stroke(camera.middle_of(figure).0, camera.size_of(figure) / 2.0 + 5.0, (1.5, ink));
}

fn paint_arrow(painter: &Painter, camera: &Camera, arrow: &Arrow, width: f32, strength: f32) {
    let (tail, tip) = (camera.place(arrow.from), camera.place(arrow.to));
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
