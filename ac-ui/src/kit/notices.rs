//! Messages that appear over the window without stopping the user.

use egui::{Align2, Area, Context, Id, Label, Order, Rect, vec2};

use crate::{theme::Palette, widgets};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Severity {
    Info,
    Report,
    Warning,
    Error,
}

#[derive(Debug)]
struct Notice {
    severity: Severity,
    text: String,
    /// When it was first drawn, by the window's clock.
    since: Option<f64>,
}

/// The messages on show.
#[derive(Debug, Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    const MOST: usize = 4;

    /// Says that something was done. It replaces the last such message, and soon goes.
    pub fn info(&mut self, text: impl ToString) {
        self.0.retain(|notice| notice.severity != Severity::Info);
        self.add(Severity::Info, text.to_string());
    }

    /// Says that something was done, and stays long enough for a few lines to be read.
    pub fn report(&mut self, text: impl ToString) {
        self.add(Severity::Report, text.to_string());
    }

    /// Says that something may not be as the user meant.
    pub fn warn(&mut self, text: impl ToString) {
        self.add(Severity::Warning, text.to_string());
    }

    /// The same for each of `warnings`.
    pub fn warn_all(&mut self, warnings: impl IntoIterator<Item = impl ToString>) {
        warnings.into_iter().for_each(|warning| self.warn(warning));
    }

    /// Says that something failed. It stays until dismissed, or until another file is opened.
    pub fn error(&mut self, text: impl ToString) {
        self.add(Severity::Error, text.to_string());
    }

    /// For when another file is opened: takes away the errors, and the warnings that have been on show.
    pub fn move_on(&mut self) {
        self.0.retain(|notice| match notice.severity {
            Severity::Info => true,
            Severity::Report | Severity::Warning => notice.since.is_none(),
            Severity::Error => false,
        });
    }

    fn add(&mut self, severity: Severity, text: String) {
        self.0.retain(|notice| notice.text != text);
        self.0.push(Notice { severity, text, since: None });
    }

    /// Draws the newest few, upwards from the foot of `place`. The others wait until there is room.
    ///
    /// They take the clicks of whatever is under them, so `place` should hold no button.
    pub fn show(&mut self, ctx: &Context, place: Rect) {
        if self.0.is_empty() {
            return;
        }
        let mut waiting = self.0.len().saturating_sub(Self::MOST);
        let area = Area::new(Id::new("notices")).order(Order::Foreground);
        area.pivot(Align2::CENTER_BOTTOM).fixed_pos(place.center_bottom() - vec2(0.0, 8.0)).show(ctx, |ui| {
            ui.set_width((place.width() - 16.0).clamp(200.0, 460.0));
            self.0.retain_mut(|notice| {
                let hidden = waiting > 0;
                waiting = waiting.saturating_sub(1);
                hidden || notice.show(ui)
            });
        });
    }
}

impl Notice {
    /// Returns whether it stays.
    fn show(&mut self, ui: &mut egui::Ui) -> bool {
        let palette = Palette::of(ui);
        let (colour, mark, seconds) = match self.severity {
            Severity::Info => (palette.good, "✔", 4.0),
            Severity::Report => (palette.good, "✔", 15.0),
            Severity::Warning => (palette.warning, "⚠", 15.0),
            Severity::Error => (palette.danger, "❗", f64::INFINITY),
        };
        let now = ui.input(|input| input.time);
        let left = *self.since.get_or_insert(now) + seconds - now;
        if left.is_finite() {
            ui.ctx().request_repaint_after_secs(left.max(0.0) as f32);
        }
        let dismissed = widgets::banner(ui, colour, |ui| {
            let row = ui.horizontal_top(|ui| {
                ui.colored_label(colour, mark);
                ui.vertical(|ui| {
                    ui.set_width(ui.available_width() - 26.0);
                    ui.add(Label::new(&self.text).wrap().selectable(true));
                });
                widgets::fields::cross(ui, "Dismiss").clicked()
            });
            row.inner
        });
        left > 0.0 && !dismissed
    }
}
