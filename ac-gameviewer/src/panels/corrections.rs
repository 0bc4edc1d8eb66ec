//! On the Why page: correcting the decision in view, and the corrections made so far.

use ac_core::Correction;
use ac_ui::{
    edits::{self, OfCorrection},
    widgets::{self, fields},
};
use egui::{CollapsingHeader, Ui};

use crate::{command::Command, game::Game};

/// Under the odds. `asked` is the action that "Why not" is about, which takes one click.
pub(super) fn do_instead(
    ui: &mut Ui,
    game: &Game,
    moment: usize,
    asked: Option<&str>,
    commands: &mut Vec<Command>,
) {
    let help = "A correction: it outranks what was learned, in situations like this one and nowhere else";
    let row = ui.horizontal(|ui| {
        let all = game.actions.iter().map(|name| (Some(name.as_str()), game.labels.get(name)));
        let list = fields::choice(ui, "Do this instead", 150.0, &None, "Do this instead…", all);
        list.response.on_hover_text(help);
        let quick =
            asked.filter(|action| widgets::button(ui, &format!("Do {} here", game.labels.get(action)), help));
        list.inner.flatten().or(quick)
    });
    commands.extend(row.inner.map(|action| Command::DoInstead(game.row_of(moment), action.to_owned())));
}

pub(super) fn list(ui: &mut Ui, corrections: &[Correction], commands: &mut Vec<Command>) {
    if corrections.is_empty() {
        return;
    }
    CollapsingHeader::new(format!("Corrections ({})", corrections.len())).id_salt("corrections").show(
        ui,
        |ui| {
            for correction in corrections {
                commands.extend(edits::correction_card(ui, correction).map(|click| match click {
                    OfCorrection::Open => Command::VisitCorrection(correction.clone().into()),
                    OfCorrection::TakeBack => Command::TakeBack(correction.clone().into()),
                }));
            }
        },
    );
}
