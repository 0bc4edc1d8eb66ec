//! What lies under the figures: the arena, axes, and shading for where things happen.

use ac_core::{
    import::Table,
    stage::{Density, Scene, Shape, Stage},
};
use egui::{Align2, Color32, FontId, Mesh, Painter, Sense, Ui, Vec2, WidgetInfo, WidgetType, pos2};

use super::{BACKGROUND, Camera, TEXT, colour, shapes};

/// The least distance between two lines of the axes, in screen points.
const LINE_GAP: f32 = 56.0;
const WARM: Color32 = Color32::from_rgb(0xf2, 0x6b, 0x3a);
const HOT: Color32 = Color32::from_rgb(0xff, 0xf1, 0xa8);

/// Fills `ui` with the stage as a map, on which a share of `hottest` is brightest.
pub fn show_map(ui: &mut Ui, stage: &Stage, table: &Table, density: &Density, hottest: f32, name: &str) {
    let (rect, response) = ui.allocate_exact_size(ui.available_size().max(Vec2::ZERO), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, format!("Map: {name}")));
    let (painter, camera) =
        (ui.painter_at(rect), Camera::new(stage.edges, rect.shrink(4.0), &Scene::default()));
    paint(&painter, &camera, stage, &stage.scene(table, 0, false).shapes, &[]);
    shade(&painter, &camera, stage, density, |share| {
        // Taking the root keeps small values visible beside large ones.
        let heat = (share / hottest.max(f32::MIN_POSITIVE)).min(1.0).sqrt();
        WARM.lerp_to_gamma(HOT, heat * heat).gamma_multiply(heat)
    });
}

/// Fills the painter's rectangle.
pub(super) fn paint(
    painter: &Painter,
    camera: &Camera,
    stage: &Stage,
    shapes: &[Shape],
    area: &[([u8; 4], Density)],
) {
    painter.rect_filled(painter.clip_rect(), 6.0, stage.background.map_or(BACKGROUND, colour));
    shapes::paint_all(painter, camera, shapes);
    if stage.grid {
        paint_grid(painter, camera, stage);
    }
    for (tint, density) in area {
        let most = density.shares.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        shade(painter, camera, stage, density, |share| {
            colour(*tint).gamma_multiply(0.3 * (share / most).powf(0.35))
        });
    }
    if stage.axes {
        paint_axes(painter, camera);
    }
}

/// Lays a density's grid over the stage, with a colour for each point's share.
fn shade(
    painter: &Painter,
    camera: &Camera,
    stage: &Stage,
    density: &Density,
    colour_of: impl Fn(f32) -> Color32,
) {
    let (mut mesh, side) = (Mesh::default(), density.shares.len().isqrt());
    for (point, &share) in density.shares.iter().enumerate() {
        let steps = [point % side, point / side];
        let place = [0, 1].map(|axis| {
            let [from, to] = stage.edges[axis];
            from + (to - from) * steps[axis] as f32 / (side - 1) as f32
        });
        mesh.colored_vertex(camera.place(place), colour_of(share));
        if steps[0] > 0 && steps[1] > 0 {
            let (here, below) = (point as u32, (point - side) as u32);
            mesh.add_triangle(here, here - 1, below);
            mesh.add_triangle(here - 1, below - 1, below);
        }
    }
    painter.add(mesh);
}

/// Lines between the tiles, unless those are too small to see.
fn paint_grid(painter: &Painter, camera: &Camera, stage: &Stage) {
    let lines = |axis: usize| {
        let [from, to] = stage.edges[axis];
        ((from.min(to) - 0.5).ceil() as i32..=(from.max(to) - 0.5).floor() as i32)
            .map(|tile| tile as f32 + 0.5)
    };
    if camera.length(1.0) >= 4.0 {
        let ([xs, ys], stroke) = (stage.edges, (1.0, TEXT.gamma_multiply(0.1)));
        lines(0).for_each(|x| _ = painter.line_segment(ys.map(|y| camera.place([x, y])), stroke));
        lines(1).for_each(|y| _ = painter.line_segment(xs.map(|x| camera.place([x, y])), stroke));
    }
}

/// Faint lines at round coordinates, numbered along the left and the bottom.
fn paint_axes(painter: &Painter, camera: &Camera) {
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
