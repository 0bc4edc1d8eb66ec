//! The commonest sequences of actions.

use ac_core::{explore::ActionSequence, words};
use ac_ui::{kit::Cached, widgets};
use egui::{Button, Ui, vec2};

use super::Desk;
use crate::{app::ViewCommand, view::Focus};

pub(super) struct Sequences {
    length: usize,
    found: Cached<(usize, Vec<String>), Vec<ActionSequence>>,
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
        let (knowledge, inputs) =
            (desk.graph().knowledge().clone(), (self.length, desk.settings.hidden().to_vec()));
        let work = move |(length, hidden): (usize, Vec<String>)| {
            Ok(ActionSequence::commonest(&knowledge, length, &hidden, 50))
        };
        let Some(Ok(found)) = self.found.get(ui.ctx(), desk.viewing.epoch, inputs, work) else { return };
        if found.is_empty() {
            ui.label("No take is that long.");
        }
        ui.spacing_mut().item_spacing.y = 3.0;
        for sequence in found {
            let lit = matches!(&desk.settings.focus, Focus::Sequence(shown, _) if shown.actions == sequence.actions);
            let row = Button::new(sequence.actions.join(" › "))
                .right_text(format!("{}×", words::thousands(sequence.count)));
            if ui.add(row.selected(lit).wrap().min_size(vec2(ui.available_width(), 0.0))).clicked() {
                desk.ask(ViewCommand::Deselect);
                desk.ask(ViewCommand::Focus(if lit {
                    Focus::Frequent
                } else {
                    Focus::Sequence(sequence.clone(), 0)
                }));
            }
        }
    }
}
