//! Questions that must be answered before anything else.

use egui::{Context, Id, Key, Modal, Modifiers, Ui};

use crate::widgets;

/// The state of a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply<T> {
    /// Not answered yet: ask again in the next frame.
    Pending,
    /// Dismissed.
    Cancelled,
    /// Answered.
    Given(T),
}

impl<T> Reply<T> {
    /// The same reply, with `convert` applied to its answer.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Reply<U> {
        self.and_then(|answer| Some(convert(answer)))
    }

    /// The same, but the question stays open if `accept` gives `None`.
    pub fn and_then<U>(self, accept: impl FnOnce(T) -> Option<U>) -> Reply<U> {
        match self {
            Self::Pending => Reply::Pending,
            Self::Cancelled => Reply::Cancelled,
            Self::Given(answer) => accept(answer).map_or(Reply::Pending, Reply::Given),
        }
    }
}

/// Shows `contents` over the window. Escape cancels.
pub fn modal<T>(
    ctx: &Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> Reply<T>,
) -> Reply<T> {
    let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(16).corner_radius(8);
    // Escape closes a drop-down list or leaves a text field before it closes the dialog around them.
    let popup_was_open = egui::Popup::is_any_open(ctx);
    let shown = Modal::new(Id::new(("modal", title))).frame(frame).show(ctx, |ui| {
        ui.set_width(width);
        ui.heading(title);
        ui.add_space(6.0);
        contents(ui)
    });
    let escaped = || ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
    match shown.inner {
        Reply::Pending if shown.is_top_modal && !popup_was_open && escaped() => Reply::Cancelled,
        reply => reply,
    }
}

/// A dialog's last row: the `choices`, of which the first is the main one, and a button named `cancel`.
pub fn buttons<T: Clone>(ui: &mut Ui, choices: &[(&str, T)], cancel: &str) -> Reply<T> {
    let mut reply = Reply::Pending;
    ui.add_space(10.0);
    ui.horizontal(|ui| {
        widgets::at_right(ui, |ui| {
            for (position, (label, choice)) in choices.iter().enumerate() {
                let button = if position == 0 { widgets::primary(ui, *label) } else { ui.button(*label) };
                if button.clicked() {
                    reply = Reply::Given(choice.clone());
                }
            }
            if ui.button(cancel).clicked() {
                reply = Reply::Cancelled;
            }
        });
    });
    reply
}

/// A question in words. Enter gives the first choice, which must be the one that loses nothing.
pub fn ask<T: Clone>(
    ctx: &Context,
    title: &str,
    text: &str,
    choices: &[(&str, T)],
    cancel: &str,
) -> Reply<T> {
    modal(ctx, title, 420.0, |ui| {
        ui.label(text);
        match buttons(ui, choices, cancel) {
            Reply::Pending if ui.input(|input| input.key_pressed(Key::Enter)) => {
                Reply::Given(choices[0].1.clone())
            }
            reply => reply,
        }
    })
}
