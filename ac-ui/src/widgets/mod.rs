//! Small widgets in the suite's look.

pub mod fields;
mod selector_box;

use ac_core::Score;
pub use ac_core::why::percent;
use egui::{
    Align, Button, Color32, Frame, Label, Layout, Margin, ProgressBar, Response, RichText, ScrollArea, Sense,
    TextStyle, Ui, WidgetInfo, WidgetText, WidgetType, pos2,
    text::{LayoutJob, TextWrapping},
    vec2,
};
pub use selector_box::SelectorBox;

use crate::theme::Palette;

/// The title of a section of a panel.
pub fn heading(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add_space(7.0);
    ui.label(RichText::new(text).size(14.5).color(Palette::of(ui).accent))
}

/// A quiet line of explanation.
pub fn note(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(Label::new(RichText::new(text).size(12.5).weak()).wrap())
}

/// The button that a dialog or panel is there for.
pub fn primary(ui: &mut Ui, text: impl Into<String>) -> Response {
    let palette = Palette::of(ui);
    ui.add(Button::new(RichText::new(text).color(palette.canvas)).fill(palette.accent))
}

/// Text in a column of this width, cut short if need be.
pub fn cell(ui: &mut Ui, width: f32, text: impl Into<WidgetText>) -> Response {
    column(ui, width, |ui| ui.add(Label::new(text).truncate()))
}

/// `contents` in a column of this width.
pub fn column<T>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let shown = ui.allocate_ui_with_layout(
        vec2(width, ui.spacing().interact_size.y),
        Layout::left_to_right(Align::Center),
        |ui| {
            ui.set_width(width);
            contents(ui)
        },
    );
    shown.inner
}

/// `contents` from the right end of a row.
pub fn at_right<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.with_layout(Layout::right_to_left(Align::Center), contents).inner
}

/// The main button, which can be greyed out. Returns whether it was clicked.
pub fn main_button(ui: &mut Ui, text: &str, enabled: bool) -> bool {
    ui.add_enabled_ui(enabled, |ui| primary(ui, text)).inner.clicked()
}

/// `contents` in the room that [`at_right`] has left, from its left end.
pub fn at_left<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.with_layout(Layout::left_to_right(Align::Center), contents).inner
}

/// A button that shows `help` under the pointer. Returns whether it was clicked.
pub fn button(ui: &mut Ui, text: &str, help: &str) -> bool {
    ui.button(text).on_hover_text(help).clicked()
}

/// Fills `ui` with `count` rows, of which only those in view are drawn.
pub fn long_list(ui: &mut Ui, id: &str, count: usize, mut row: impl FnMut(&mut Ui, usize)) {
    ScrollArea::vertical().id_salt(id).auto_shrink(false).show_rows(ui, 22.0, count, |ui, in_view| {
        in_view.for_each(|place| _ = ui.horizontal(|ui| row(ui, place)));
    });
}

/// How far some work has come. It keeps the window redrawing.
pub fn progress(ui: &mut Ui, doing: &str, fraction: f32) {
    ui.ctx().request_repaint_after_secs(0.2);
    ui.label(format!("{doing}…"));
    ui.add(ProgressBar::new(fraction).desired_width(160.0).desired_height(8.0));
}

/// A line that says what went wrong.
pub fn fault(ui: &mut Ui, text: impl ToString) {
    ui.colored_label(Palette::of(ui).danger, text.to_string());
}

/// A line for each warning.
pub fn warnings(ui: &mut Ui, warnings: impl IntoIterator<Item = impl ToString>) {
    for warning in warnings {
        ui.colored_label(Palette::of(ui).warning, warning.to_string());
    }
}

/// A clickable row: `label`, then `value`, over a bar that fills `share` of the width.
pub fn bar(ui: &mut Ui, label: &str, share: f32, value: &str, colour: Color32) -> Response {
    wrapping_bar(ui, 1, label, share, value, colour)
}

/// A [`bar`] whose value is its percentage, and then any `detail`.
pub fn share_bar(ui: &mut Ui, label: &str, share: f64, detail: &str, colour: Color32) -> Response {
    let joint = if detail.is_empty() { "" } else { " · " };
    bar(ui, label, share as f32, &format!("{}{joint}{detail}", percent(share)), colour)
}

/// A [`bar`] with a label that may take this many lines.
pub fn wrapping_bar(
    ui: &mut Ui,
    lines: usize,
    label: &str,
    share: f32,
    value: &str,
    colour: Color32,
) -> Response {
    let (palette, width) = (Palette::of(ui), ui.available_width());
    let fit = |text: &str, max_width: f32, max_rows: usize| {
        let mut job =
            LayoutJob::simple(text.to_owned(), TextStyle::Body.resolve(ui.style()), palette.text, max_width);
        job.wrap =
            TextWrapping { max_width, max_rows, break_anywhere: max_rows == 1, ..TextWrapping::default() };
        ui.painter().layout_job(job)
    };
    let figure = fit(value, width * 0.6, 1);
    let name = fit(label, width - figure.size().x - 18.0, lines);
    let height = 20.0 + (name.size().y - figure.size().y).max(0.0) * f32::from(name.rows.len() > 1);
    let (rect, response) = ui.allocate_exact_size(vec2(width, height), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{label}: {value}")));
    let elided = name.elided;
    let painter = ui.painter();
    let track = if response.hovered() { palette.outline } else { ui.visuals().faint_bg_color };
    painter.rect_filled(rect, 3.0, track);
    let filled = rect.with_max_x(rect.left() + rect.width() * share.clamp(0.0, 1.0));
    painter.rect_filled(filled, 3.0, palette.panel.lerp_to_gamma(colour, 0.38));
    let top = rect.center().y - name.size().y / 2.0;
    painter.galley(pos2(rect.left() + 5.0, top), name, palette.text);
    painter.galley(pos2(rect.right() - 5.0 - figure.size().x, top), figure, palette.text);
    if elided { response.on_hover_text(label) } else { response }
}

/// Whether an agent is fit to ship, and what to do next.
pub fn readiness(ui: &mut Ui, readiness: &ac_core::agent::Readiness) {
    let palette = Palette::of(ui);
    banner(ui, if readiness.is_fit { palette.good } else { palette.warning }, |ui| {
        ui.label(egui::RichText::new(readiness.heading).size(15.5));
        ui.add(egui::Label::new(&readiness.advice).wrap());
    });
}

/// A box as wide as the panel, for things that belong together.
pub fn card<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let palette = Palette::of(ui);
    boxed(ui, palette.surface, palette.outline, contents)
}

/// A box tinted with `colour`, for something the user should notice.
pub fn banner<T>(ui: &mut Ui, colour: Color32, contents: impl FnOnce(&mut Ui) -> T) -> T {
    boxed(ui, Palette::of(ui).tint(colour), colour, contents)
}

fn boxed<T>(ui: &mut Ui, fill: Color32, border: Color32, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let frame =
        Frame::new().fill(fill).stroke((1.0, border)).corner_radius(6).inner_margin(Margin::symmetric(8, 6));
    let full_width = |ui: &mut Ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    };
    frame.show(ui, full_width).inner
}

/// The mean error of each axis, if there are any, beside what it was `before` if that differs.
pub fn axis_errors(ui: &mut Ui, before: Option<&Score>, now: &Score) {
    let Some(errors) = now.axis_errors_text() else { return };
    let was = before.and_then(Score::axis_errors_text).filter(|was| *was != errors);
    ui.label(format!("Mean error: {errors}{}", was.map(|was| format!(" (was {was})")).unwrap_or_default()));
}
