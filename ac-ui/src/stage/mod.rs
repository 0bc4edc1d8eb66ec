//! Painting one row of a recording, as the profile's `[stage]` table says.

mod aims;
mod camera;
pub(crate) mod clips;
mod form;
mod ground;
mod pen;
mod person;
mod shapes;
mod team;

use ac_core::{
    analog::Aim,
    import::Table,
    stage::{Arrow, Bar, Figure, Label, Scene, Side, Stage},
    words,
};
pub use aims::{AGENT, PLAYED};
use camera::Camera;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Stroke, Ui, Vec2, WidgetInfo, WidgetType};
use egui::{Id, Response, pos2, vec2};
pub use form::{StageForm, Wish, rate_field};
pub use ground::show_map;

const BACKGROUND: Color32 = Color32::from_rgb(0x12, 0x16, 0x1e);
const TEXT: Color32 = Color32::from_rgb(0xe7, 0xea, 0xf0);
const LINE_HEIGHT: f32 = 19.0;

/// Who a stage is shown to.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience<'a> {
    /// The judge of a blind test, who must see nothing that tells who is playing.
    Judge,
    /// Someone who only watches.
    Onlooker,
    /// Someone who compares small stages. They see what was aimed at, and no names.
    Glancer(&'a [Aim]),
    /// Someone who studies a decision. They see the arrows that were only considered, and can click another player.
    Student(&'a [Arrow], &'a [Aim]),
}

/// A stage that has been painted.
struct Painted {
    response: Response,
    painter: Painter,
    camera: Camera,
    scene: Scene,
}

/// Fills `ui` with the picture of one row. Gives the other player who was clicked, by their number in the lineup.
pub fn show(ui: &mut Ui, stage: &Stage, table: &Table, row: usize, audience: Audience) -> Option<usize> {
    let Painted { response, painter, camera, scene } = paint(ui, stage, (table, row), audience, Sense::CLICK);
    let lineup = stage.lineup.as_ref().filter(|_| matches!(audience, Audience::Student(..)))?;
    team::pick(&painter, &camera, &response, &scene, &lineup.names)
}

fn paint(
    ui: &mut Ui,
    stage: &Stage,
    (table, row): (&Table, usize),
    audience: Audience,
    sense: Sense,
) -> Painted {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), sense);
    let (painter, scene) = (ui.painter_at(rect), stage.scene(table, row, audience == Audience::Judge));
    let mut camera = Camera::new(stage.edges, rect.shrink(8.0), &scene);
    camera.close_in(magnification(ui, &response), &scene.figures);
    // In a blind test, the area would tell one recording's clips from another's.
    let area = if audience == Audience::Judge { &[] } else { &stage.area[..] };
    ground::paint(&painter, &camera, stage, &scene.shapes, area);
    if let Audience::Student(considered, _) = audience {
        considered.iter().for_each(|arrow| team::paint_arrow(&painter, &camera, arrow, 1.5, 0.3));
    }
    for arrow in &scene.arrows {
        team::paint_arrow(&painter, &camera, arrow, 3.5, arrow.strength);
    }
    team::paint_others(&painter, &camera, &scene);
    // Whatever has an outline is large, and must not hide the player.
    let (large, small): (Vec<_>, Vec<_>) =
        scene.figures.iter().partition(|figure| !figure.outline.is_empty());
    for figure in large.into_iter().rev().chain(small) {
        paint_trail(&painter, &camera, figure);
        paint_figure(&painter, &camera, figure);
    }
    if let Audience::Student(_, aims) | Audience::Glancer(aims) = audience {
        aims::paint(&painter, &camera, aims);
    }
    let is_small = matches!(audience, Audience::Glancer(_));
    if !is_small {
        paint_names(&painter, &camera, &scene.figures);
        paint_top(&painter, &camera, &scene.bars, &scene.labels);
    }
    response.widget_info(|| {
        let names = scene.figures.iter().flat_map(|figure| [&figure.name, &figure.label]);
        let texts = names.chain(scene.labels.iter().map(|label| &label.text));
        let texts = words::list(texts.filter(|text| !text.is_empty()));
        WidgetInfo::labeled(
            WidgetType::Image,
            true,
            if is_small { "A borrowed moment".to_owned() } else { format!("Stage: {texts}") },
        )
    });
    Painted { response, painter, camera, scene }
}

/// The wheel zooms in on the players, and a double click shows the whole stage again.
fn magnification(ui: &Ui, response: &Response) -> f32 {
    let turned = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 600.0).exp());
    let factor = match response.hovered() {
        true if response.double_clicked() => 0.0,
        true => turned,
        false => 1.0,
    };
    ui.data_mut(|data| {
        let magnification = data.get_temp_mut_or(Id::new("stage zoom"), 1.0_f32);
        *magnification = (*magnification * factor).clamp(1.0, 8.0);
        *magnification
    })
}

fn colour([red, green, blue, alpha]: [u8; 4]) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

fn paint_trail(painter: &Painter, camera: &Camera, figure: &Figure) {
    let lift = if figure.pose.is_some() { camera.size_of(figure) / 2.0 } else { 0.0 };
    let points: Vec<Pos2> = figure.trail.iter().map(|&point| camera.place(point) - vec2(0.0, lift)).collect();
    // A leap across the stage is a new take or a respawn, not a path.
    let path = points.windows(2).take_while(|pair| pair[0].distance(pair[1]) < camera.rect.height() / 3.0);
    for (age, pair) in path.enumerate() {
        let strength = 0.5 * (1.0 - age as f32 / points.len() as f32);
        painter.line_segment([pair[0], pair[1]], (2.5, colour(figure.colour).gamma_multiply(strength)));
    }
}

fn paint_figure(painter: &Painter, camera: &Camera, figure: &Figure) {
    let (size, fill) = (camera.size_of(figure), colour(figure.colour));
    let (middle, in_view) = camera.middle_of(figure);
    let facing = figure.facing.map(|[x, y]| (vec2(x, y) * camera.scale).normalized());
    if !in_view {
        painter.circle_stroke(middle, 6.0, (2.0, fill));
    } else if !figure.outline.is_empty() {
        shapes::paint_all(painter, camera, &figure.outline);
    } else if let Some(pose) = figure.pose {
        let forwards = facing.map_or(1.0, |facing| facing.x.signum());
        person::paint(painter, camera.place(figure.at), size, forwards, pose, fill);
    } else {
        let radius = (size / 2.0).max(2.0);
        if let Some(ahead) = facing.map(|facing| facing * radius) {
            let corners =
                [ahead * 1.5, ahead * 0.66 + ahead.rot90() * 0.7, ahead * 0.66 - ahead.rot90() * 0.7];
            painter.add(egui::Shape::convex_polygon(
                corners.map(|c| middle + c).to_vec(),
                fill,
                Stroke::NONE,
            ));
        }
        painter.circle(middle, radius, fill, (1.0, fill.lerp_to_gamma(Color32::BLACK, 0.35)));
    }
    if in_view {
        let hand = middle + facing.unwrap_or(Vec2::RIGHT) * size * 0.42;
        shapes::paint_thing(painter, hand, size, &figure.holds);
    }
}

/// Names stand above their figures. One that would cover an earlier name goes below.
fn paint_names(painter: &Painter, camera: &Camera, figures: &[Figure]) {
    let mut taken: Vec<Rect> = Vec::new();
    for figure in figures {
        let parts = [&figure.name, &figure.label, &figure.holds].into_iter().filter(|text| !text.is_empty());
        let text = parts.map(|text| words::excerpt(text)).collect::<Vec<_>>().join(" · ");
        if text.is_empty() {
            continue;
        }
        let tint = colour(figure.colour).lerp_to_gamma(Color32::WHITE, 0.45);
        let galley = painter.layout_no_wrap(text, FontId::proportional(12.0), tint);
        let (middle, size) = (camera.middle_of(figure).0, galley.size() + vec2(10.0, 3.0));
        let at = |side: f32| {
            let centre = middle + vec2(0.0, side * (camera.reach_of(figure, side) + 18.0));
            let room = camera.room.shrink2(size / 2.0);
            Rect::from_center_size(centre.max(room.min).min(room.max), size)
        };
        let covers_another = |other: &Figure| {
            let body = Rect::from_center_size(camera.middle_of(other).0, Vec2::splat(camera.size_of(other)));
            other.number != figure.number && !other.name.is_empty() && body.intersects(at(-1.0))
        };
        let blocked =
            taken.iter().any(|rect| rect.intersects(at(-1.0))) || figures.iter().any(covers_another);
        let rect = at(if blocked { 1.0 } else { -1.0 });
        painter.rect_filled(rect, 4.0, Color32::from_black_alpha(150));
        painter.galley(rect.center() - galley.size() / 2.0, galley, tint);
        taken.push(rect);
    }
}

/// Bars and then labels, stacked down from the top edge on their sides.
fn paint_top(painter: &Painter, camera: &Camera, bars: &[Bar], labels: &[Label]) {
    let mut lines = [0.0; 3];
    let mut next = |side: Side| {
        let (x, anchor) = match side {
            Side::Left => (camera.rect.left() + 2.0, Align2::LEFT_TOP),
            Side::Centre => (camera.rect.center().x, Align2::CENTER_TOP),
            Side::Right => (camera.rect.right() - 2.0, Align2::RIGHT_TOP),
        };
        lines[side as usize] += LINE_HEIGHT;
        (pos2(x, camera.rect.top() + 2.0 + lines[side as usize] - LINE_HEIGHT), anchor)
    };
    for bar in bars {
        let (corner, anchor) = next(bar.side);
        let size = vec2((camera.rect.width() * 0.24).min(200.0), LINE_HEIGHT - 3.0);
        let track = anchor.anchor_size(corner, size);
        painter.rect_filled(track, 3.0, BACKGROUND.lerp_to_gamma(TEXT, 0.1));
        let filled = anchor.anchor_size(corner, size * vec2(bar.share, 1.0));
        painter.rect_filled(filled, 3.0, colour(bar.colour).lerp_to_gamma(BACKGROUND, 0.4));
        let (inside, font) = (track.shrink2(vec2(5.0, 0.0)), FontId::proportional(11.5));
        let value =
            if bar.value.abs() < 10.0 { (bar.value * 100.0).round() / 100.0 } else { bar.value.round() };
        painter.text(
            inside.left_center(),
            Align2::LEFT_CENTER,
            words::excerpt(&bar.name),
            font.clone(),
            TEXT,
        );
        painter.text(inside.right_center(), Align2::RIGHT_CENTER, value, font, TEXT);
    }
    for label in labels {
        let (at, anchor) =
            label.at.map_or_else(|| next(label.side), |at| (camera.place(at), Align2::CENTER_CENTER));
        painter.text(
            at,
            anchor,
            words::excerpt(&label.text),
            FontId::proportional(13.5),
            colour(label.colour),
        );
    }
}
