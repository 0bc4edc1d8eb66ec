//! Small widgets in the suite's look.

pub mod fields;
mod selector_box;

use ac_core::Score;
pub use ac_core::picture::percent;
use egui::{
    Button, Color32, Frame, Label, Margin, Response, RichText, Sense, TextStyle, Ui, WidgetInfo, WidgetType,
    pos2,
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

/// A clickable row: `label`, then `value`, over a bar that fills `share` of the width.
pub fn bar(ui: &mut Ui, label: &str, share: f32, value: &str, colour: Color32) -> Response {
    wrapping_bar(ui, 1, label, share, value, colour)
}

/// The same, with a label that may take this many lines.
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

/// Selects all of a field's `text`, so that typing replaces it.
pub fn select_all(state: &mut egui::text_edit::TextEditState, text: &str) {
    use egui::text::{CCursor, CCursorRange};
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
}

/// The mean error of each axis, if there are any, beside what it was `before` if that differs.
pub fn axis_errors(ui: &mut Ui, before: Option<&Score>, now: &Score) {
    let Some(errors) = now.axis_errors_text() else { return };
    let was = before.and_then(Score::axis_errors_text).filter(|was| *was != errors);
    ui.label(format!("Mean error: {errors}{}", was.map(|was| format!(" (was {was})")).unwrap_or_default()));
}
