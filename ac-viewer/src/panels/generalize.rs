//! The dialog that drops attributes for good.

use ac_core::{Edit, Graph, Knowledge, Result, words};
use ac_ui::{
    kit::{self, Cached, Reply},
    widgets,
};
use egui::{Context, ScrollArea, Ui};

use super::sidebar;
use crate::command::EditCommand;

pub(crate) struct Generalize {
    knowledge: Knowledge,
    kept: Vec<String>,
    /// For the attributes to drop: the situations before and after, and the warnings.
    preview: Cached<Vec<String>, ([usize; 2], Vec<String>)>,
}

impl Generalize {
    pub(crate) fn new(knowledge: &Knowledge) -> Self {
        let kept = knowledge.profile().attributes.iter().map(|attribute| attribute.name.clone()).collect();
        Self { knowledge: knowledge.clone(), kept, preview: Cached::default() }
    }

    pub(crate) fn show(&mut self, ctx: &Context) -> Reply<EditCommand> {
        kit::modal(ctx, "Generalize", 640.0, |ui| {
            ui.label("Untick the attributes that the agent should no longer look at. Situations that differ only in those become one.");
            self.attributes(ui);
            let names = self.knowledge.profile().attributes.iter().map(|attribute| attribute.name.clone());
            let drop: Vec<String> = names.filter(|name| !self.kept.contains(name)).collect();
            let label = format!("Drop {}", words::count(drop.len(), "attribute"));
            let possible = !drop.is_empty() && self.preview(ui, drop.clone());
            let choices: &[_] = if possible { &[(label.as_str(), ())] } else { &[] };
            kit::buttons(ui, choices, "Cancel").map(|()| {
                EditCommand::Apply(
                    format!("Generalize: drop {}", words::list(&drop)),
                    vec![Edit::Generalize { drop }],
                )
            })
        })
    }

    fn attributes(&mut self, ui: &mut Ui) {
        let profile = self.knowledge.profile();
        ui.horizontal_wrapped(|ui| {
            ui.weak("Keep those of level");
            for (number, level) in profile.abstractions.iter().enumerate() {
                if ui.button(number.to_string()).on_hover_text(&level.name).clicked() {
                    self.kept =
                        level.attributes.iter().map(|&at| profile.attributes[at].name.clone()).collect();
                }
            }
        });
        widgets::card(ui, |ui| {
            ScrollArea::vertical().max_height(250.0).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                let rows = profile.attributes.len().div_ceil(3).max(1);
                ui.columns(3, |columns| {
                    for (ui, attributes) in columns.iter_mut().zip(profile.attributes.chunks(rows)) {
                        attributes.iter().for_each(|attribute| {
                            sidebar::tick(
                                ui,
                                &attribute.name,
                                &words::excerpt(&attribute.name),
                                &mut self.kept,
                            )
                        });
                    }
                });
            });
        });
    }

    /// Returns whether they can be dropped.
    fn preview(&mut self, ui: &mut Ui, drop: Vec<String>) -> bool {
        let before = self.knowledge.clone();
        let work = move |drop, _: &_| -> Result<_> {
            let after = before.apply(&Edit::Generalize { drop })?;
            let situations =
                |knowledge| Graph::at_level(knowledge, 0).map(|graph| graph.situation_ids().len());
            Ok(([situations(&before)?, situations(&after.knowledge)?], after.warnings))
        };
        match self.preview.get(ui.ctx(), 0, drop, work) {
            Some(Ok(([before, after], warnings))) => {
                ui.label(format!(
                    "At level 0, {} become {}.",
                    words::count(*before, "situation"),
                    words::thousands(*after)
                ));
                ScrollArea::vertical()
                    .id_salt("warnings")
                    .max_height(80.0)
                    .show(ui, |ui| widgets::warnings(ui, warnings));
                return true;
            }
            Some(Err(error)) => widgets::warnings(ui, [error]),
            None => _ = ui.weak("Counting…"),
        }
        false
    }
}
