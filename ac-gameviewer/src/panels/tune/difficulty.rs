//! How much worse than its trainer the agent plays.

use ac_core::{Difficulty, change::Change, limits};
use ac_ui::widgets::{self, fields};
use egui::Ui;

use super::{change, nearest::name_column};
use crate::command::Command;

/// Where the slider ends: a second at 60 rows a second. A higher value can be typed.
const SLOW_REACTION: f64 = 60.0;

pub(super) fn show(ui: &mut Ui, difficulty: Difficulty, commands: &mut Vec<Command>) {
    widgets::heading(ui, "Difficulty");
    widgets::card(ui, |ui| {
        ui.horizontal(|ui| {
            name_column(ui, "Reaction time, in rows");
            let rows = f64::from(difficulty.reaction());
            if let Some(rows) = fields::slider(ui, "Set the reaction time", rows, SLOW_REACTION, 0) {
                change(commands, Change::Reaction(limits::REACTION.min(rows as u32)));
            }
        });
        ui.horizontal(|ui| {
            name_column(ui, "Mistakes, in percent");
            let percent = difficulty.mistakes() * 100.0;
            if let Some(percent) = fields::slider(ui, "Set the rate of mistakes", percent, 100.0, 0) {
                change(commands, Change::Mistakes(percent.min(100.0) / 100.0));
            }
        });
        widgets::note(ui, "These change no odds in a recording. Play it to see what they do.");
    });
}
