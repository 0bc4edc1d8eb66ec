//! What stands in for an arena that nobody has drawn: axes, and the area in which play happens.

use ac_core::{Row, import::Table, stage::BoundStage};
use egui::{Align2, Color32, FontId, Mesh, Painter, pos2};

use super::{BACKGROUND, Camera, TEXT, colour};

/// The points of the area's grid, along each axis.
const GRID: usize = 49;
/// How many rows are looked at to find the area.
const SAMPLED_ROWS: usize = 6000;
/// The least distance between two lines of the axes, in screen points.
const LINE_GAP: f32 = 56.0;

/// Where the figures go in a whole recording, as a colour for each point of a grid over the stage.
#[derive(Debug)]
pub(super) struct Area {
    edges: [[f32; 2]; 2],
    colours: Vec<Color32>,
}

impl Area {
    pub(super) fn new(stage: &BoundStage, table: &Table, edges: [[f32; 2]; 2]) -> Self {
        // For each figure, its colour and its visits to each point.
        let mut figures: Vec<(Color32, Vec<f32>)> = Vec::new();
        let mut row = Row::new(table.columns());
        for number in (0..table.len()).step_by(table.len() / SAMPLED_ROWS + 1) {
            table.fill(number, &mut row);
            for figure in stage.scene(&row).figures {
                if figures.len() <= figure.number {
                    figures.resize(figure.number + 1, (Color32::TRANSPARENT, vec![0.0; GRID * GRID]));
                }
                let (tint, visits) = &mut figures[figure.number];
                *tint = colour(figure.colour);
                visit(visits, [0, 1].map(|axis| along(edges[axis], figure.at[axis])));
            }
        }
        let mut colours = vec![Color32::TRANSPARENT; GRID * GRID];
        for (tint, visits) in &figures {
            let most = visits.iter().copied().fold(1.0, f32::max);
            for (colour, visits) in colours.iter_mut().zip(visits) {
                // Taking the root keeps rarely visited places visible beside busy ones.
                *colour = colour.blend(tint.gamma_multiply(0.3 * (visits / most).powf(0.35)));
            }
        }
        Self { edges, colours }
    }

    pub(super) fn paint(&self, painter: &Painter, camera: &Camera) {
        let mut mesh = Mesh::default();
        for (point, &colour) in self.colours.iter().enumerate() {
            let steps = [point % GRID, point / GRID];
            let place = [0, 1].map(|axis| {
                let [from, to] = self.edges[axis];
                from + (to - from) * steps[axis] as f32 / (GRID - 1) as f32
            });
            mesh.colored_vertex(camera.place(place), colour);
            if steps[0] > 0 && steps[1] > 0 {
                let (here, below) = (point as u32, (point - GRID) as u32);
                mesh.add_triangle(here, here - 1, below);
                mesh.add_triangle(here - 1, below - 1, below);
            }
        }
        painter.add(mesh);
    }
}

/// A coordinate in points of the grid.
fn along([from, to]: [f32; 2], value: f32) -> f32 {
    (value - from) / (to - from) * (GRID - 1) as f32
}

/// Shares one visit among the points around a place, so that the area has soft edges.
fn visit(visits: &mut [f32], [x, y]: [f32; 2]) {
    const REACH: f32 = 2.0;
    let near =
        |at: f32| (at - REACH).ceil().max(0.0) as usize..((at + REACH).ceil().max(0.0) as usize).min(GRID);
    for row in near(y) {
        for column in near(x) {
            let distance = (column as f32 - x).hypot(row as f32 - y);
            visits[row * GRID + column] += (1.0 - distance / REACH).max(0.0).powi(2);
        }
    }
}

/// Faint lines at round coordinates, numbered along the left and the bottom.
pub(super) fn paint_axes(painter: &Painter, camera: &Camera) {
    let least = LINE_GAP / camera.scale.x.abs();
    let power = 10_f32.powf(least.log10().floor());
    let Some(step) = [1.0, 2.0, 5.0, 10.0].map(|round| round * power).into_iter().find(|&step| step >= least)
    else {
        return;
    };
    let decimals = (-step.log10()).ceil().clamp(0.0, 9.0) as usize;
    let (rect, font, ink) = (camera.rect, FontId::proportional(10.5), BACKGROUND.lerp_to_gamma(TEXT, 0.5));
    for axis in [0, 1] {
        let ends = [rect.min, rect.max].map(|corner| camera.world(corner)[axis] / step);
        let (first, last) = (ends[0].min(ends[1]).ceil() as i64, ends[0].max(ends[1]).floor() as i64);
        for line in (first..=last).take(100) {
            let value = line as f32 * step;
            let (at, number) = (camera.place([value, value]), format!("{value:.decimals$}"));
            let stroke = (1.0, TEXT.gamma_multiply(if line == 0 { 0.22 } else { 0.06 }));
            if axis == 0 {
                painter.vline(at.x, rect.y_range(), stroke);
                painter.text(
                    pos2(at.x + 3.0, rect.bottom() + 5.0),
                    Align2::LEFT_BOTTOM,
                    number,
                    font.clone(),
                    ink,
                );
            } else if at.y < rect.bottom() - 10.0 {
                painter.hline(rect.x_range(), at.y, stroke);
                painter.text(pos2(rect.left(), at.y), Align2::LEFT_BOTTOM, number, font.clone(), ink);
            }
        }
    }
}
