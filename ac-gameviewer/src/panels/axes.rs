//! Each axis over time: what was played, and what the agent answers.

use ac_core::{Axis, words};
use ac_ui::{
    stage::{AGENT, PLAYED},
    theme::Palette,
};
use egui::{Align2, FontId, Rect, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, pos2, remap, vec2};

use crate::{command::Command, session::Session};

const GUTTER: f32 = 150.0;
/// From one decision to the next, in points.
const STEP: f32 = 6.0;

pub(super) fn show(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    let axes = &session.game.knowledge().profile().recording.axes;
    let height = (ui.available_height() / axes.len() as f32 - ui.spacing().item_spacing.y).max(56.0);
    ScrollArea::vertical().id_salt("axes").auto_shrink(false).show(ui, |ui| {
        for (number, axis) in axes.iter().enumerate() {
            commands.extend(plot(ui, session, number, axis, height).map(Command::Scrub));
        }
    });
}

/// Gives the row that was clicked.
fn plot(ui: &mut Ui, session: &Session, number: usize, axis: &Axis, height: f32) -> Option<usize> {
    let (game, palette) = (&session.game, Palette::of(ui));
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, format!("{} over time", axis.name)));
    let (track, painter) = (rect.with_min_x(rect.left() + GUTTER), ui.painter_at(rect));
    let here = game.rows.partition_point(|&row| row <= session.row()).saturating_sub(1);
    let reach = (track.width() / STEP / 2.0) as usize;
    let in_view = here.saturating_sub(reach)..game.moments.len().min(here + reach + 1);
    let values =
        Vec::from_iter(in_view.clone().map(|place| game.replay.axis_at(game.moments[place], number)));
    // The cuts keep the scale from blowing up where nothing moves.
    let all = values.iter().flatten().chain(&axis.cuts).copied();
    let [low, high] = [f64::min, f64::max].map(|end| all.clone().fold(f64::NAN, end) as f32);
    let y = |value: f32| {
        remap(value, low..=high.max(low + f32::EPSILON), track.bottom() - 4.0..=track.top() + 4.0)
    };
    painter.rect_filled(track, 3.0, palette.canvas);
    if (low..high).contains(&0.0) {
        painter.hline(track.x_range(), y(0.0), (1.0, palette.outline));
    }
    for (who, (colour, width)) in [(PLAYED, 2.5), (AGENT, 1.5)].into_iter().enumerate() {
        let x = |place: usize| track.center().x + (place as f32 - here as f32) * STEP;
        let points =
            Vec::from_iter(in_view.clone().zip(&values).map(|(place, it)| pos2(x(place), y(it[who] as f32))));
        for line in points.split(|point| !point.is_finite()) {
            painter.line(line.to_vec(), (width, colour));
        }
    }
    painter.vline(track.center().x, track.y_range(), (1.5, palette.text));
    let decimals = (2.5 - (high - low).log10()).clamp(0.0, 6.0) as usize;
    let shown =
        |value: f64| if value.is_finite() { format!("{value:.decimals$}") } else { "none".to_owned() };
    for (value, anchor) in [(high, Align2::LEFT_TOP), (low, Align2::LEFT_BOTTOM)] {
        let corner = anchor.pos_in_rect(&track.shrink(2.0));
        painter.text(corner, anchor, shown(value.into()), FontId::proportional(10.5), palette.weak);
    }
    let [played, agent] = values.get(here - in_view.start).copied().unwrap_or([f64::NAN; 2]);
    let usual =
        game.diagnosis.score.axis_errors().find(|(name, _)| *name == axis.name).map_or(f64::NAN, |it| it.1);
    let name =
        axis.relative_to.as_ref().map_or(axis.name.clone(), |origin| format!("{} − {origin}", axis.name));
    let lines = [
        (words::excerpt(&name), palette.text),
        (format!("played {}", shown(played)), PLAYED),
        (format!("the agent {}", shown(agent)), AGENT),
        (format!("error {}, usually {}", shown((played - agent).abs()), shown(usual)), palette.weak),
    ];
    let titles = ui.painter_at(Rect::from_min_max(rect.min, track.left_bottom()));
    for ((text, colour), line) in lines.into_iter().zip(0_u8..) {
        titles.text(
            rect.min + vec2(0.0, 14.0 * f32::from(line)),
            Align2::LEFT_TOP,
            text,
            FontId::proportional(12.0),
            colour,
        );
    }
    let pointer = response.interact_pointer_pos().filter(|at| response.clicked() && track.contains(*at))?;
    game.rows
        .get(here.saturating_add_signed(((pointer.x - track.center().x) / STEP).round() as isize))
        .copied()
}
