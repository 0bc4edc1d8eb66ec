//! Questions that must be answered before anything else.

use egui::{Align, Context, Id, Key, Layout, Modal, Modifiers, Ui};

use super::Abandoned;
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
pub fn buttons<T: Copy>(ui: &mut Ui, choices: &[(&str, T)], cancel: &str) -> Reply<T> {
    let mut reply = Reply::Pending;
    ui.add_space(10.0);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (position, &(label, choice)) in choices.iter().enumerate() {
                let button = if position == 0 { widgets::primary(ui, label) } else { ui.button(label) };
                if button.clicked() {
                    reply = Reply::Given(choice);
                }
            }
            if ui.button(cancel).clicked() {
                reply = Reply::Cancelled;
            }
        });
    });
    reply
}

fn ask<T: Copy>(ctx: &Context, title: &str, text: &str, choices: &[(&str, T)], cancel: &str) -> Reply<T> {
    modal(ctx, title, 420.0, |ui| {
        ui.label(text);
        match buttons(ui, choices, cancel) {
            // The main choice is always the one that loses nothing.
            Reply::Pending if ui.input(|input| input.key_pressed(Key::Enter)) => Reply::Given(choices[0].1),
            reply => reply,
        }
    })
}

/// What to do with unsaved changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsaved {
    /// Save them, then go on.
    Save,
    /// Go on without them.
    Discard,
}

/// Asks before unsaved changes are left behind.
pub fn ask_unsaved(ctx: &Context, file_name: &str) -> Reply<Unsaved> {
    let text = format!("{file_name} has changes that are not saved.");
    ask(
        ctx,
        "Save your changes?",
        &text,
        &[("Save", Unsaved::Save), ("Don't save", Unsaved::Discard)],
        "Cancel",
    )
}

/// What to do about a file that something else has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conflict {
    /// Replace the other version.
    Overwrite,
    /// Keep both.
    SaveAs,
}

/// Asks before saving over a file that something else has changed.
pub fn ask_overwrite(ctx: &Context, file_name: &str) -> Reply<Conflict> {
    let text = format!(
        "Something else has changed {file_name} since you opened it. Overwriting it loses those changes."
    );
    let choices = [("Save under another name…", Conflict::SaveAs), ("Overwrite", Conflict::Overwrite)];
    ask(ctx, "The file has changed", &text, &choices, "Cancel")
}

/// What to do with changes found after a crash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recover {
    /// Bring them back.
    Restore,
    /// Delete them.
    Discard,
}

/// Offers back the changes of a program that did not close. If cancelled, they are offered at the next start.
pub fn ask_recover(ctx: &Context, work: &Abandoned) -> Reply<Recover> {
    let source = work.source.as_ref().map_or("the sample".into(), |path| path.display().to_string());
    let text = format!("The program stopped with unsaved changes to {source}.\n\n{}", work.summary);
    let choices = [("Restore", Recover::Restore), ("Discard", Recover::Discard)];
    ask(ctx, "Restore your changes?", &text, &choices, "Later")
}
