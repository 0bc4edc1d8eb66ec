//! The commonest sequences of actions.

use ac_core::{explore::ActionSequence, picture::Focus, words};
use ac_ui::{kit::Cached, theme::Palette, widgets};
use egui::{Button, RichText, Ui, vec2};

use super::Desk;
use crate::command::ViewCommand;

pub(super) struct Sequences {
    length: usize,
    found: Cached<(usize, Vec<String>, Option<String>), Vec<ActionSequence>>,
}

impl Default for Sequences {
    fn default() -> Self {
        Self { length: 3, found: Cached::default() }
    }
}

impl Sequences {
    pub(super) fn is_busy(&self) -> bool {
        self.found.is_busy()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        widgets::note(
            ui,
            "What was most often played in a row, passing over hidden actions. Click one to light it up.",
        );
        ui.horizontal(|ui| {
            ui.label("Actions in a row");
            for length in 2..=6 {
                ui.selectable_value(&mut self.length, length, length.to_string());
            }
        });
        let (knowledge, settings) = (desk.graph().knowledge.clone(), &desk.view.settings);
        let search = settings.selector(knowledge.profile());
        if let Some(search) = &search {
            widgets::note(
                ui,
                format!("Only those that begin where {}.", search.with_names(knowledge.profile())),
            );
        }
        let inputs = (self.length, desk.settings.hidden().to_vec(), settings.search.clone());
        let work = move |(length, hidden, _): (usize, Vec<String>, _), _: &_| {
            Ok(ActionSequence::commonest(&knowledge, search.as_ref(), length, &hidden, 50))
        };
        let Some(Ok(found)) = self.found.get(ui.ctx(), desk.viewing.epoch, inputs, work) else { return };
        if found.is_empty() {
            ui.label("No take is that long.");
        }
        ui.spacing_mut().item_spacing.y = 3.0;
        for sequence in found {
            let lit = matches!(&desk.settings.focus, Focus::Sequence(shown, _) if shown.actions == sequence.actions);
            let (mut text, mut count) =
                (RichText::new(desk.sequence(sequence)), format!("{}×", words::thousands(sequence.count)));
            if sequence.banned == sequence.count {
                text = text.strikethrough();
                count += ", banned";
            } else if sequence.banned > 0 {
                count += &format!(", {} banned", words::thousands(sequence.banned));
            }
            let colour = if sequence.banned > 0 { Palette::of(ui).danger } else { Palette::of(ui).text };
            let row = Button::new(text).right_text(RichText::new(count).color(colour));
            if ui.add(row.selected(lit).wrap().min_size(vec2(ui.available_width(), 0.0))).clicked() {
                desk.ask(ViewCommand::Focus(if lit {
                    Focus::Frequent
                } else {
                    Focus::Sequence(sequence.clone(), 0)
                }));
            }
        }
    }
}
