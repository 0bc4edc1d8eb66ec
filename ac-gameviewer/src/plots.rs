//! The attributes over time, around the playhead. It stands in for a stage where the profile has none.

use ac_core::{Attribute, words};
use ac_ui::theme::Palette;
use egui::{Align2, FontId, Painter, Rect, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};

use crate::{command::Command, session::Session};

const GUTTER: f32 = 120.0;
/// The width of a step of usual length, in points.
const STEP_WIDTH: f32 = 52.0;

/// A stretch of the screen over which a value stays the same.
struct Run<'a> {
    value: &'a str,
    shown: String,
    left: f32,
    right: f32,
}

pub(crate) fn show(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    let (game, palette) = (&session.game, Palette::of(ui));
    let attributes = &game.knowledge().profile().attributes;
    let lane_height = (ui.available_height() / (attributes.len() + 1) as f32).clamp(20.0, 46.0).floor();
    ScrollArea::vertical().id_salt("plots").auto_shrink(false).show(ui, |ui| {
        let size = vec2(ui.available_width(), lane_height * (attributes.len() + 1) as f32);
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Attributes over time"));
        let track = rect.with_min_x(rect.left() + GUTTER);
        let scale = STEP_WIDTH * game.runs.len().max(1) as f32 / game.table.rows.max(1) as f32;
        let here = session.playhead.row() as f64;
        let x_of = |row: usize| track.center().x + (row as f64 - here) as f32 * scale;
        let first = game.rows.partition_point(|&row| x_of(row) < track.left()).saturating_sub(1);
        let in_view = first..game.rows.partition_point(|&row| x_of(row) < track.right());
        for lane in 0..=attributes.len() {
            let top = rect.top() + lane as f32 * lane_height;
            let strip = Rect::from_x_y_ranges(track.x_range(), top + 1.0..=top + lane_height - 1.0);
            if !ui.is_rect_visible(strip) {
                continue;
            }
            let attribute = lane.checked_sub(1);
            let mut runs: Vec<Run> = Vec::new();
            for position in in_view.clone() {
                let moment = game.moments[position];
                let value = attribute.map_or(game.action(moment).unwrap_or_default(), |place| {
                    game.replay.script.situation(moment).value(place)
                });
                let right = x_of(game.end_of(position)).min(track.right());
                match runs.last_mut() {
                    Some(run) if run.value == value => run.right = right,
                    _ => {
                        let shown = match attribute {
                            Some(place) => {
                                words::excerpt(&game.knowledge().profile().shown_value(place, value))
                            }
                            None => game.done(moment),
                        };
                        runs.push(Run {
                            value,
                            shown,
                            left: x_of(game.rows[position]).max(track.left()),
                            right,
                        });
                    }
                }
            }
            let attribute = attribute.map(|place| &attributes[place]);
            let name = words::excerpt(attribute.map_or("action", |attribute| &attribute.name));
            let title = ui.painter_at(strip.with_min_x(rect.left()).with_max_x(track.left() - 4.0));
            title.text(
                pos2(rect.left(), strip.center().y),
                Align2::LEFT_CENTER,
                name,
                FontId::proportional(12.5),
                palette.text,
            );
            paint_lane(&ui.painter_at(strip), strip, attribute, &runs, &palette);
        }
        ui.painter().vline(track.center().x, rect.y_range(), (2.0, palette.text));
        if let Some(pointer) =
            response.interact_pointer_pos().filter(|at| response.clicked() && track.contains(*at))
        {
            commands
                .push(Command::Scrub((here + f64::from((pointer.x - track.center().x) / scale)) as usize));
        }
    });
}

/// Ordered bins fill the lane to their height. A category's values each have a colour.
fn paint_lane(
    painter: &Painter,
    strip: Rect,
    attribute: Option<&Attribute>,
    runs: &[Run],
    palette: &Palette,
) {
    painter.rect_filled(strip, 3.0, palette.canvas);
    for run in runs {
        let rect = Rect::from_x_y_ranges(run.left..=run.right - 1.0, strip.y_range());
        match attribute.map(|attribute| &attribute.labels).filter(|labels| !labels.is_empty()) {
            Some(labels) => {
                let bin = labels.iter().position(|label| label == run.value).map_or(0, |bin| bin + 1);
                let top = rect.bottom() - (rect.height() - 1.0) * bin as f32 / labels.len() as f32;
                painter.rect_filled(
                    rect.with_min_y(top),
                    0.0,
                    palette.canvas.lerp_to_gamma(palette.accent, 0.4),
                );
            }
            None => {
                painter.rect_filled(rect, 2.0, palette.tint(palette.named(run.value)));
            }
        }
        if rect.width() > 20.0 {
            let (at, text) = (rect.left_center() + vec2(3.0, 0.0), &run.shown);
            painter.with_clip_rect(rect).text(
                at,
                Align2::LEFT_CENTER,
                text,
                FontId::proportional(11.0),
                palette.text,
            );
        }
    }
}
