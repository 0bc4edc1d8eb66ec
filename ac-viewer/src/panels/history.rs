//! The changes made so far, and the bans in force.

use ac_core::{Edit, words};
use ac_ui::{document::Saving, widgets};
use egui::{Button, Label, RichText, Ui, vec2};

use super::Desk;
use crate::app::{EditCommand, FileCommand};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let history = desk.document.history();
    widgets::note(ui, "Click a line to go back or forward to it.");
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for (done, label) in ["As opened"].into_iter().chain(history.labels()).enumerate() {
            let text = if done > history.done() {
                RichText::new(label).weak().strikethrough()
            } else {
                label.into()
            };
            let line = Button::selectable(done == history.done(), (text, egui::Atom::grow()));
            if ui.add(line.wrap().min_size(vec2(ui.available_width(), 0.0))).clicked() {
                desk.ask(EditCommand::GoTo(done));
            }
        }
    });
    ui.add_space(4.0);
    ui.add_enabled_ui(history.done() > 0, |ui| {
        desk.button(
            ui,
            "Save as an edits file…",
            "Keep these changes apart from the knowledge",
            FileCommand::SaveAs(Saving::Edits),
        );
    });
    widgets::note(ui, "After more training, this makes the same changes again:");
    ui.monospace("ac-processor learn … --edits FILE");

    widgets::heading(ui, "Bans in force");
    let bans = desk.document.knowledge().bans();
    if bans.is_empty() {
        widgets::note(ui, "None.");
    }
    super::more_rows(ui, "bans", bans.len(), 20, |ui, at| {
        let (ban, named) = (bans[at].to_string(), bans[at].with_names(desk.document.knowledge().profile()));
        widgets::card(ui, |ui| {
            ui.add(Label::new(&named).wrap());
            let lift = EditCommand::Apply(
                format!("Lift the ban on {}", words::excerpt(&named)),
                vec![Edit::Unban(ban)],
            );
            desk.button(ui, "Lift this ban", "Allow it again", lift);
        });
    });
}
