//! What the last change did to this recording's decisions.

use ac_core::words;
use ac_ui::{
    play_it::Question,
    theme::Palette,
    widgets::{self, fields},
};
use egui::{Button, RichText, ScrollArea, TextWrapMode, Ui};

use crate::{
    command::{Command, Mark},
    session::{Comparison, Session},
};

pub(super) fn show(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    let now = &session.game.diagnosis;
    let was = session.comparison.as_ref().map(|comparison| &comparison.before.diagnosis.score);
    widgets::card(ui, |ui| {
        ui.columns_const(|[agreement, loss, unanswered, changed]| {
            let before = was.map(|was| was.agreement() * 100.0);
            figure(agreement, "Agreement", before, now.score.agreement() * 100.0, 1.0, |share| {
                format!("{share:.1}%")
            });
            let before = session.comparison.as_ref().map(|it| it.before.diagnosis.score.log_loss());
            figure(loss, "Log loss", before, now.score.log_loss(), -1.0, |loss| format!("{loss:.3}"));
            let before = was.map(|was| was.no_answer as f64);
            figure(unanswered, "No answer", before, now.score.no_answer as f64, -1.0, |count| {
                words::thousands(count as usize)
            });
            changed.label(RichText::new("Odds changed").small().weak());
            match &session.comparison {
                Some(comparison) => changed_decisions(changed, session, comparison, commands),
                None => drop(widgets::note(changed, "No change yet")),
            }
        });
        widgets::axis_errors(
            ui,
            session.comparison.as_ref().map(|it| &it.before.diagnosis.score),
            &now.score,
        );
        ui.horizontal(|ui| {
            if widgets::primary(ui, "Play it")
                .on_hover_text("In your game, before and after the unsaved changes")
                .clicked()
            {
                commands.push(Command::Trial(Question::BeforeAndAfter));
            }
            if widgets::button(ui, "Practise", "Let it improve in your game, in its trainers' style") {
                commands.push(Command::Trial(Question::Practise));
            }
            let remark = match now.agreement_caveat {
                Some(_) if now.score.axis_errors().next().is_some() => {
                    "Agreement is no guide here. Go by the error."
                }
                Some(_) => "Agreement is no guide here. Go by log loss (lower is better).",
                None => "These figures measure likeness. Only play measures skill.",
            };
            widgets::note(ui, remark);
        });
    });
}

/// `better` is the sign of an improvement.
fn figure(
    ui: &mut Ui,
    name: &str,
    before: Option<f64>,
    now: f64,
    better: f64,
    write: impl Fn(f64) -> String,
) {
    let palette = Palette::of(ui);
    ui.label(RichText::new(name).small().weak());
    // Both lines are always there, so that a slider under them does not move when it is let go.
    ui.spacing_mut().item_spacing.y = 0.0;
    match before.filter(|&before| write(before) != write(now)) {
        Some(before) => {
            let colour = if (now - before) * better > 0.0 { palette.good } else { palette.danger };
            ui.label(RichText::new(write(now)).size(19.0).color(colour));
            ui.weak(format!("was {}", write(before)));
        }
        None => {
            ui.label(RichText::new(write(now)).size(19.0));
            ui.weak(" ");
        }
    }
}

fn changed_decisions(ui: &mut Ui, session: &Session, comparison: &Comparison, commands: &mut Vec<Command>) {
    let moments = &comparison.changes.moments;
    if moments.is_empty() {
        ui.label("in no decision");
        return;
    }
    ui.horizontal(|ui| {
        // A long count would widen the whole page past the window's edge.
        ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
        fields::sticky_menu(ui, &words::count(moments.len(), "decision"), |ui| {
            ui.set_width(420.0);
            if fields::item(ui, "Go to the next", true) {
                commands.push(Command::Next(Mark::Changed));
            }
            ui.separator();
            ScrollArea::vertical().max_height(300.0).show_rows(ui, 22.0, moments.len(), |ui, visible| {
                for &moment in &moments[visible] {
                    let row = session.game.row_of(moment);
                    let (before, after) =
                        (comparison.before.odds_text(moment), session.game.odds_text(moment));
                    let text = format!("Row {}:  {before}  ➡  {after}", words::thousands(row));
                    if ui.add(Button::new(text).truncate()).clicked() {
                        commands.extend([Command::GoTo(row), Command::Show(crate::command::Tab::Why)]);
                    }
                }
            });
        });
    });
}
