//! The whole recording at a glance: which level answered, and where something is worth a look.

use ac_core::words;
use ac_ui::theme::Palette;
use egui::{
    Align2, Color32, FontId, Mesh, Painter, PointerButton, Rangef, Rect, Response, Sense, Stroke, Ui,
    WidgetInfo, WidgetType, pos2, vec2,
};

use crate::{
    colours,
    command::{Command, Mark},
    playhead::clock,
    session::Session,
    viewport::Viewport,
};

const GUTTER: f32 = 176.0;
const RULER: f32 = 15.0;
const BAND: f32 = 34.0;
/// The lanes share this height, so that nothing above them moves as one comes or goes.
const LANES: f32 = 78.0;
/// Where decisions are narrower than this many points, a column shows the share of each level.
const COLUMN: f32 = 4.0;

/// Rows to screen and back.
#[derive(Clone, Copy)]
struct Axis {
    view: Viewport,
    x: Rangef,
}

impl Axis {
    fn x_of(&self, row: usize) -> f32 {
        self.x.min + ((row as f64 - self.view.start) / self.view.span) as f32 * self.x.span()
    }

    fn row_at(&self, x: f32) -> f64 {
        self.view.start + f64::from((x - self.x.min) / self.x.span()) * self.view.span
    }

    /// The positions in `rows`, which are sorted, of those that start in this stretch of the screen.
    fn between(&self, rows: &[usize], from: f32, to: f32) -> std::ops::Range<usize> {
        let first_at = |x: f32| rows.partition_point(|&row| (row as f64) < self.row_at(x));
        first_at(from)..first_at(to)
    }
}

impl Viewport {
    fn steer(&mut self, ui: &Ui, response: &Response, commands: &mut Vec<Command>) {
        let axis = Axis { view: *self, x: response.rect.x_range() };
        let rows_a_point = self.span / f64::from(axis.x.span());
        if let Some(pointer) = response.hover_pos() {
            let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
            self.zoom(f64::from(pinch * (scroll.y / 120.0).exp()), axis.row_at(pointer.x));
            self.move_to(self.start - f64::from(scroll.x) * rows_a_point);
        }
        if response.double_clicked() {
            (self.start, self.span) = (0.0, self.rows);
        } else if response.dragged_by(PointerButton::Secondary) || response.dragged_by(PointerButton::Middle)
        {
            self.move_to(self.start - f64::from(response.drag_delta().x) * rows_a_point);
        } else if let Some(pointer) = response.interact_pointer_pos()
            && (response.clicked() || response.dragged_by(PointerButton::Primary))
        {
            commands.push(Command::Scrub(axis.row_at(axis.x.clamp(pointer.x)) as usize));
        }
    }
}

pub(crate) fn show(ui: &mut Ui, session: &mut Session, commands: &mut Vec<Command>) {
    let mut lanes = vec![
        (Mark::NoAnswer, "No answer"),
        (Mark::Rejection, "Rejections"),
        (Mark::BrokenChain, "Broken chains"),
        (Mark::Disagreement, "Disagreements"),
    ];
    lanes.extend((!session.game.analog.is_empty()).then_some((Mark::AxisError, "Largest errors")));
    lanes.extend(session.comparison.is_some().then_some((Mark::Changed, "Changed")));
    lanes.extend(session.search.is_active().then_some((Mark::Match, "Matches")));
    let has_phases = !session.game.roles.is_empty();
    let height = LANES / (lanes.len() + usize::from(has_phases)) as f32;
    let phases = if has_phases { height } else { 0.0 };
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), RULER + BAND + LANES), Sense::hover());
    let track = whole.with_min_x(whole.left() + GUTTER);
    let response = ui.interact(track, ui.id().with("timeline"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Slider, true, "Timeline"));
    session.viewport.follow(session.playhead.row());
    session.viewport.steer(ui, &response, commands);

    let (palette, painter) = (Palette::of(ui), ui.painter_at(track));
    let axis = Axis { view: session.viewport, x: track.x_range() };
    let strip = |top: f32, height: f32| Rect::from_x_y_ranges(track.x_range(), top..=top + height);
    let band = strip(track.top() + RULER, BAND);
    painter.rect_filled(track.with_min_y(band.top()), 3.0, palette.canvas);
    paint_ruler(&painter, axis, track.top(), session.game.rate, &palette);
    paint_band(&painter, axis, band, session);
    paint_legend(ui, band.with_min_x(whole.left()).with_max_x(track.left() - 8.0), session);
    if has_phases {
        paint_roles(ui, &painter, axis, strip(band.bottom(), height), session, commands);
    }
    for (number, &(mark, name)) in lanes.iter().enumerate() {
        let lane = strip(band.bottom() + phases + height * number as f32, height);
        let rows = session.rows(mark);
        paint_lane(
            &painter,
            axis,
            lane.shrink2(vec2(0.0, 2.5)),
            &rows,
            session,
            colours::mark(mark, &palette),
        );
        let title = lane.with_min_x(whole.left()).with_max_x(track.left() - 4.0);
        lane_title(ui, title, mark, name, rows.len(), commands);
    }
    for &row in session.bookmarks.names().keys() {
        let tip = pos2(axis.x_of(row), band.top() + 2.0);
        let flag = vec![tip + vec2(-5.0, -11.0), tip + vec2(5.0, -11.0), tip];
        painter.add(egui::Shape::convex_polygon(flag, palette.lit, Stroke::NONE));
    }
    let x = axis.x_of(session.playhead.row()).max(track.left() - 4.0) + 1.0;
    painter.vline(x, track.y_range(), (3.0, palette.canvas));
    painter.vline(x, track.y_range(), (2.0, palette.text));
    if let Some(pointer) = response.hover_pos() {
        response.on_hover_text_at_pointer(describe(session, axis.row_at(pointer.x) as usize));
    }
}

fn describe(session: &Session, row: usize) -> String {
    let game = &session.game;
    let place = format!("{} · row {}", clock(row, game.rate), words::thousands(row));
    let role = game.moment_at(row).and_then(|moment| game.decision(moment).role);
    let role =
        role.map_or(String::new(), |role| format!("\n{}", game.knowledge().profile().describe_role(role)));
    let done = match game.moment_at(row) {
        Some(moment) => match game.decision(moment).level {
            Some(level) => format!("{place} · {} · level {level}", game.done(moment)),
            None => format!("{place} · {} · no answer", game.done(moment)),
        },
        None => place,
    };
    done + &role
}

/// The character and the phase that hold from row to row.
fn paint_roles(
    ui: &Ui,
    painter: &Painter,
    axis: Axis,
    lane: Rect,
    session: &Session,
    commands: &mut Vec<Command>,
) {
    let (game, palette) = (&session.game, Palette::of(ui));
    let in_view = axis.between(&game.roles, lane.left(), lane.right());
    let mut painted_to = f32::MIN;
    for run in in_view.start.saturating_sub(1)..in_view.end {
        let (start, end) = (game.roles[run], game.roles.get(run + 1).copied().unwrap_or(game.table.rows));
        let Some(role) = game.moment_at(start).and_then(|moment| game.decision(moment).role) else {
            continue;
        };
        let rect = Rect::from_x_y_ranges(
            axis.x_of(start).max(lane.left())..=axis.x_of(end).min(lane.right()),
            lane.y_range(),
        );
        // Of those that share a point of the screen, one is enough.
        if rect.right() < painted_to + 1.0 {
            continue;
        }
        painted_to = rect.right();
        let character = &game.knowledge().profile().characters[role.character];
        let (fill, text) = match role.phase {
            Some(phase) => (palette.category(phase + 1), character.phases[phase].label()),
            None => (palette.outline, character.name.as_str()),
        };
        painter.rect_filled(rect.shrink2(vec2(0.0, 1.0)), 0.0, fill);
        if rect.width() > 18.0 {
            let (at, font) = (rect.left_center() + vec2(3.0, 0.0), FontId::proportional(11.0));
            painter.with_clip_rect(rect).text(at, Align2::LEFT_CENTER, text, font, colours::text_on(fill));
        }
    }
    let title = lane.with_min_x(lane.left() - GUTTER).with_max_x(lane.left() - 4.0);
    lane_title(ui, title, Mark::Phase, "Phases", game.roles.len(), commands);
}

fn paint_ruler(painter: &Painter, axis: Axis, top: f32, rate: f64, palette: &Palette) {
    let seconds_a_label = axis.view.span / rate / f64::from(axis.x.span()) * 70.0;
    let round = [0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0];
    let seconds = round.into_iter().find(|&step| step >= seconds_a_label && step * rate >= 1.0);
    let seconds = seconds.unwrap_or((seconds_a_label / 3600.0).ceil() * 3600.0);
    let first = (axis.view.start / (seconds * rate)) as usize;
    for row in (first..).map(|tick| (tick as f64 * seconds * rate).ceil() as usize) {
        let x = axis.x_of(row);
        if x > axis.x.max - 34.0 {
            break;
        }
        let time = clock(row, rate);
        let time = if seconds >= 1.0 { &time[..time.len() - 2] } else { &time };
        painter.vline(x, top + 3.0..=top + RULER, (1.0, palette.outline));
        painter.text(pos2(x + 4.0, top), Align2::LEFT_TOP, time, FontId::proportional(11.0), palette.weak);
    }
}

fn paint_band(painter: &Painter, axis: Axis, band: Rect, session: &Session) {
    let game = &session.game;
    let in_view = axis.between(&game.runs, band.left(), band.right());
    if in_view.len() as f32 * COLUMN > band.width() {
        return paint_shares(painter, axis, band, session);
    }
    for run in in_view.start.saturating_sub(1)..in_view.end {
        let rows = game.runs[run]..game.runs.get(run + 1).copied().unwrap_or(game.table.rows);
        let first = game.rows.partition_point(|&row| row < rows.start);
        let moments = &game.moments[first..game.rows.partition_point(|&row| row < rows.end).max(first + 1)];
        let (moment, left, right) = (moments[0], axis.x_of(rows.start), axis.x_of(rows.end));
        let gap = if right - left > 6.0 { 1.0 } else { 0.0 };
        let rect =
            Rect::from_x_y_ranges(left.max(band.left())..=(right - gap).min(band.right()), band.y_range());
        // A held action has the colour of its least confident frame.
        let levels = moments.iter().map(|&moment| game.decision(moment).level);
        let level = levels.max_by_key(|level| level.map_or(usize::MAX, |level| level.index())).flatten();
        let fill = colours::level(level, game.levels());
        painter.rect_filled(rect, 0.0, fill);
        if rect.width() > 18.0 {
            let level = level.map_or("–".to_owned(), |level| level.to_string());
            let text = if rect.width() > 44.0 { format!("{level}\n{}", game.done(moment)) } else { level };
            let (at, font) = (rect.min + vec2(3.0, 3.0), FontId::proportional(11.5));
            painter.with_clip_rect(rect).text(at, Align2::LEFT_TOP, text, font, colours::text_on(fill));
        }
    }
}

/// Columns of several decisions, stacked from the top of the ladder down to no answer.
fn paint_shares(painter: &Painter, axis: Axis, band: Rect, session: &Session) {
    let (game, mut mesh) = (&session.game, Mesh::default());
    let mut counts = vec![0_u32; game.levels() + 1];
    for left in (0..=(band.width() / COLUMN) as usize).map(|column| band.left() + column as f32 * COLUMN) {
        let mut inside = axis.between(&game.rows, left, left + COLUMN);
        // A long step goes on through columns in which nothing starts.
        if inside.is_empty() && inside.start > 0 && axis.x_of(game.end_of(inside.start - 1)) > left {
            inside.start -= 1;
        }
        counts.fill(0);
        for &moment in &game.moments[inside.clone()] {
            counts[game.decision(moment).level.map_or(game.levels(), |level| level.index())] += 1;
        }
        let mut top = band.top();
        for (index, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
            let level = (index < game.levels()).then(|| ac_core::LevelNumber::from_index(index));
            let size = vec2(COLUMN, band.height() * count as f32 / inside.len() as f32);
            mesh.add_colored_rect(
                Rect::from_min_size(pos2(left, top), size),
                colours::level(level, game.levels()),
            );
            top += size.y;
        }
    }
    painter.add(mesh);
}

fn paint_lane(painter: &Painter, axis: Axis, lane: Rect, rows: &[usize], session: &Session, colour: Color32) {
    let mut mesh = Mesh::default();
    for left in (0..=(lane.width() / 2.0) as usize).map(|column| lane.left() + column as f32 * 2.0) {
        let marked = axis.between(rows, left, left + 2.0).len();
        if marked > 0 {
            let share =
                marked as f32 / axis.between(&session.game.rows, left, left + 2.0).len().max(1) as f32;
            let rect = Rect::from_x_y_ranges(left..=left + 2.0, lane.y_range());
            mesh.add_colored_rect(
                rect.with_min_y(lane.bottom() - lane.height() * (0.3 + 0.7 * share)),
                colour,
            );
        }
    }
    painter.add(mesh);
}

fn paint_legend(ui: &Ui, rect: Rect, session: &Session) {
    let (palette, levels) = (Palette::of(ui), session.game.levels());
    let text = |at, anchor, text: &str| {
        ui.painter().text(at, anchor, text, FontId::proportional(11.5), palette.weak)
    };
    text(rect.left_top(), Align2::LEFT_TOP, "Level that answered");
    let y = rect.top() + 22.0;
    let left = text(pos2(rect.left(), y), Align2::LEFT_CENTER, "1").right() + 4.0;
    let right = text(pos2(rect.right(), y), Align2::RIGHT_CENTER, &levels.max(1).to_string()).left() - 4.0;
    let width = (right - left) / levels.max(1) as f32;
    for index in 0..levels {
        let swatch = Rect::from_min_size(pos2(left + width * index as f32, y - 4.0), vec2(width, 8.0));
        ui.painter().rect_filled(
            swatch,
            0.0,
            colours::level(Some(ac_core::LevelNumber::from_index(index)), levels),
        );
    }
}

/// A lane's name and count, and arrows to the previous and next of its marks.
fn lane_title(ui: &Ui, rect: Rect, mark: Mark, name: &str, count: usize, commands: &mut Vec<Command>) {
    let (palette, font) = (Palette::of(ui), FontId::proportional(rect.height().min(11.5)));
    ui.painter().circle_filled(rect.left_center() + vec2(4.0, 0.0), 3.5, colours::mark(mark, &palette));
    ui.painter().text(
        rect.left_center() + vec2(12.0, 0.0),
        Align2::LEFT_CENTER,
        name,
        font.clone(),
        palette.text,
    );
    let count_at = rect.right_center() - vec2(38.0, 0.0);
    ui.painter().text(count_at, Align2::RIGHT_CENTER, words::thousands(count), font.clone(), palette.weak);
    let arrows = [("⏴", "Previous", Command::Previous(mark), 25.0), ("⏵", "Next", Command::Next(mark), 8.0)];
    for (arrow, verb, command, inset) in arrows {
        let label = format!("{verb} {}", mark.noun());
        let button =
            Rect::from_center_size(rect.right_center() - vec2(inset, 0.0), vec2(17.0, rect.height()));
        let response = ui.interact(button, ui.id().with(&label), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, count > 0, &label));
        if response.hovered() || response.has_focus() {
            ui.painter().rect_filled(button, 3.0, palette.outline);
        }
        let tint = if count > 0 { palette.text } else { palette.outline };
        ui.painter().text(button.center(), Align2::CENTER_CENTER, arrow, font.clone(), tint);
        if response.on_hover_text(label).clicked() {
            commands.push(command);
        }
    }
}
