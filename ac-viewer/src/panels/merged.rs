//! What the last merge did, and the other ways in which it can be done.

use std::path::PathBuf;

use ac_core::{
    Knowledge,
    explore::{MergeChoices, MergeReport},
    words,
};
use ac_ui::{document::Document, theme::Palette, widgets};
use egui::{Button, Label, Ui};

use super::{Desk, more_rows};
use crate::command::EditCommand;

/// The two sides of a merge, kept so that it can be done again with other choices.
#[derive(Clone)]
pub(crate) struct Sides {
    pub(crate) parts: [Knowledge; 2],
    pub(crate) path: PathBuf,
}

pub(crate) struct LastMerge {
    /// The version of the document that it made.
    pub(crate) version: u64,
    pub(crate) sides: Sides,
    pub(crate) choices: MergeChoices,
    pub(crate) report: MergeReport,
}

impl LastMerge {
    /// It can be done otherwise only while it is the document's last change.
    pub(crate) fn of(&self, document: &Document) -> Option<&Self> {
        (self.version == document.version()).then_some(self)
    }

    /// Returns whether the user is done with it.
    pub(super) fn show(&self, ui: &mut Ui, desk: &mut Desk<'_>) -> bool {
        let MergeReport { names, warnings, .. } = &self.report;
        widgets::banner(ui, Palette::of(ui).accent, |ui| {
            ui.strong(format!("Merged with {}", names[1]));
            let other_profile = self.profile(ui);
            let apart = self.namesakes(ui);
            let accept = if self.report.namesakes.is_empty() { "OK" } else { "Treat them as one person" };
            let is_done = ui.button(accept).clicked();
            more_rows(ui, "merge warnings", warnings.len(), 4, |ui, at| {
                widgets::note(ui, format!("• {}", warnings[at]));
            });
            if let Some(choices) = other_profile.or(apart) {
                desk.ask(EditCommand::MergeAgain(choices));
            }
            is_done
        })
    }

    fn profile(&self, ui: &mut Ui) -> Option<MergeChoices> {
        let (leader, names) = (self.report.leader?, &self.report.names);
        let text = format!(
            "The result has the profile of {}: it looks at the same things, and decides in the same way, for the play of both.",
            names[leader]
        );
        ui.add(Label::new(text).wrap());
        let other = ui.add(Button::new(format!("Use the profile of {}", names[1 - leader])).wrap());
        other.clicked().then_some(MergeChoices { prefer: Some(1 - leader), ..self.choices })
    }

    fn namesakes(&self, ui: &mut Ui) -> Option<MergeChoices> {
        if self.choices.apart {
            ui.add(Label::new("Trainers of the same name are told apart by their files' names.").wrap());
        }
        if self.report.namesakes.is_empty() {
            return None;
        }
        let names = words::list(self.report.namesakes.iter().map(|name| format!("“{name}”")));
        let text = format!("Both files have a trainer called {names}. For now that counts as one person.");
        ui.add(Label::new(text).wrap());
        let apart = widgets::primary(ui, "Keep them apart").on_hover_text("Name each after their file");
        apart.clicked().then_some(MergeChoices { apart: true, ..self.choices })
    }
}
