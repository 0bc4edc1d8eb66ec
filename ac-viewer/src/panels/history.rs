//! The changes made since opening, and the edits and bans that the knowledge remembers.

use ac_core::{ListedEdit, words};
use ac_ui::{document::Saving, edits, shell::ShellCommand, widgets};
use egui::{Button, RichText, Ui, vec2};

use super::{Desk, more_rows};
use crate::command::{Command, EditCommand};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let history = desk.document;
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
    corrections(ui, desk);
    remembered(ui, desk);
    bans(ui, desk);
    ui.add_space(8.0);
    ui.add_enabled_ui(!desk.document.listed().is_empty(), |ui| {
        desk.button(
            ui,
            "Save as an edits file…",
            "Keep these edits and bans apart from the knowledge",
            ShellCommand::SaveAs(Saving::Edits),
        );
    });
    widgets::note(ui, "After more training, this makes the same changes again:");
    ui.monospace("ac-processor learn … --edits FILE");
}

fn corrections(ui: &mut Ui, desk: &mut Desk<'_>) {
    let corrections = desk.document.corrections();
    if !corrections.is_empty() {
        widgets::heading(ui, "Corrections");
    }
    more_rows(ui, "corrections", corrections.len(), 20, |ui, at| {
        let correction = &corrections[at];
        match edits::correction_card(ui, correction) {
            Some(edits::OfCorrection::Open) => {
                desk.ask(Command::Watch(correction.first_step, desk.viewing.epoch))
            }
            Some(edits::OfCorrection::TakeBack) => {
                desk.ask(EditCommand::Apply(
                    "Take back a correction".to_owned(),
                    vec![correction.take_back.clone()],
                ));
            }
            None => {}
        }
    });
}

fn remembered(ui: &mut Ui, desk: &Desk<'_>) {
    widgets::heading(ui, "Edits in this knowledge");
    let listed: Vec<&ListedEdit> =
        desk.document.listed().iter().filter(|edit| !edits::is_ban(edit)).collect();
    let remark = match listed.is_empty() {
        true => "None.",
        false => "Each holds for every trainer, unless it says for whom.",
    };
    widgets::note(ui, remark);
    // A lapse must not be hidden at the end of a long list.
    let first = listed.iter().rposition(|edit| edit.lapsed.is_some()).map_or(0, |last| last + 1).max(20);
    more_rows(ui, "edits", listed.len(), first, |ui, at| {
        widgets::card(ui, |ui| edits::line(ui, &listed[at].summary, listed[at].lapsed.as_deref()));
    });
}

fn bans(ui: &mut Ui, desk: &mut Desk<'_>) {
    widgets::heading(ui, "Bans");
    let mut bans: Vec<_> = desk.document.bans().iter().collect();
    bans.sort_by_key(|ban| ban.lapsed.is_none());
    if bans.is_empty() {
        widgets::note(ui, "None.");
    }
    more_rows(ui, "bans", bans.len(), 20, |ui, at| {
        let ban = bans[at];
        widgets::card(ui, |ui| {
            edits::line(ui, &ban.text, ban.lapsed.as_deref());
            let label = format!("Lift the ban on {}", words::excerpt(&ban.text));
            ui.horizontal(|ui| {
                edits::ban_button(ui, Some(ban)).into_iter().for_each(|command| desk.ask(command));
                desk.button(
                    ui,
                    "Lift this ban",
                    "Allow it again",
                    EditCommand::Apply(label, vec![ban.lift.clone()]),
                );
            });
        });
    });
    edits::ban_button(ui, None).into_iter().for_each(|command| desk.ask(command));
}
