//! What every window shows of the open document, or of there being none.

use ac_core::{Attribute, words};
use egui::Ui;

use super::{Opening, ShellCommand};
use crate::{document::Document, edits, studio::Task, theme::Palette, widgets};

/// Warns that the document's file has changed, and of its lapsed edits. Returns whether the user wants to see those.
pub fn banners<C: From<ShellCommand>>(ui: &mut Ui, document: &Document, asked: &mut Vec<C>) -> bool {
    if document.changed_elsewhere() {
        widgets::banner(ui, Palette::of(ui).warning, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.label(format!("{} has changed on disk.", document.name()));
                if widgets::button(ui, "Reload", "Open the file as it is now") {
                    asked.push(ShellCommand::Open(Opening::Again).into());
                }
                let (label, help) = ("Reload and keep my edits", "Apply them again to the file as it is now");
                let has_edits = document.is_unsaved() && document.unsaved_edits().is_some();
                if has_edits && widgets::button(ui, label, help) {
                    asked.push(ShellCommand::Open(Opening::AgainWithEdits).into());
                }
            });
        });
    }
    edits::lapsed_banner(ui, document)
}

/// Fills a window that has nothing to show with the ways to open knowledge. `first` comes before those.
pub fn welcome(
    ui: &mut Ui,
    title: &str,
    is_opening: bool,
    first: impl FnOnce(&mut Ui),
) -> Option<ShellCommand> {
    let mut chosen = None;
    ui.add_space(ui.available_height() * 0.15);
    ui.vertical_centered(|ui| {
        ui.set_max_width(620.0);
        ui.label(egui::RichText::new(if is_opening { "Opening…" } else { title }).size(24.0));
        if is_opening {
            return;
        }
        widgets::note(ui, "You can drop recordings or a knowledge file (.ac) on this window.");
        ui.add_space(8.0);
        first(ui);
        for (label, command) in [
            ("New agent from recordings…", ShellCommand::Studio(Task::NewAgent(Vec::new()))),
            ("Choose knowledge…", ShellCommand::ChooseKnowledge),
            ("Try the boxing sample", ShellCommand::Open(Opening::Sample)),
        ] {
            chosen = chosen.take().or(ui.button(label).clicked().then_some(command));
        }
    });
    chosen
}

/// The menu item that begins to name a value. Gives its command if it is clicked.
pub fn naming_item<C: From<ShellCommand>>(ui: &mut Ui, attribute: &Attribute, value: &str) -> Option<C> {
    let verb = if attribute.names.contains_key(value) { "Rename" } else { "Name" };
    let label =
        format!("{verb} {}: {}…", words::excerpt(&attribute.name), words::excerpt(attribute.name_of(value)));
    ui.button(label).clicked().then(|| ShellCommand::Name(attribute.name.clone(), value.to_owned()).into())
}
