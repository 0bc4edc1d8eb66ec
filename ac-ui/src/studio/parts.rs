//! Small widgets that the studio's pages share.

use ac_core::{agent::Marks, idle, words};
use egui::{Frame, Label, Margin, Response, RichText, Ui};

use crate::{theme::Palette, widgets};

/// The frame of a page's panels.
pub(super) fn margins(ui: &Ui) -> Frame {
    Frame::side_top_panel(ui.style()).inner_margin(Margin::symmetric(12, 8))
}

pub(super) fn problem(ui: &mut Ui, text: impl ToString) {
    widgets::banner(ui, Palette::of(ui).danger, |ui| {
        ui.add(Label::new(text.to_string()).wrap().selectable(true))
    });
}

pub(super) fn warnings(ui: &mut Ui, warnings: &[impl std::fmt::Display]) {
    const MOST: usize = 8;
    if warnings.is_empty() {
        return;
    }
    widgets::banner(ui, Palette::of(ui).warning, |ui| {
        for warning in warnings.iter().take(MOST) {
            ui.add(Label::new(format!("⚠ {warning}")).wrap());
        }
        if warnings.len() > MOST {
            let rest = Vec::from_iter(warnings[MOST..].iter().map(ToString::to_string));
            ui.weak(format!("and {} more", rest.len())).on_hover_text(rest.join("\n"));
        }
    });
}

/// An agent's marks, beside those that it had `before`.
pub(super) fn marks(ui: &mut Ui, before: Option<&Marks>, now: &Marks) {
    let both = |share: fn(&Marks) -> f64| (before.map(share), share(now));
    ui.horizontal(|ui| {
        let help = "How often the agent's likeliest action is the one that was played";
        // Tuning goes by the odds, and may well give up some agreement for them.
        figure(ui, "Agreement", both(|marks| marks.score.agreement()), 0.0).on_hover_text(help);
        let help = "The odds that the agent gave to the action that was played, on average";
        figure(ui, "Odds of what was played", both(|marks| marks.score.odds()), 1.0).on_hover_text(help);
        let unanswered = both(|marks| marks.score.no_answer as f64 / marks.score.decisions.max(1) as f64);
        figure(ui, "No answer", unanswered, -1.0)
            .on_hover_text("How often the agent would not know what to do");
    });
    widgets::axis_errors(ui, before.map(|marks| &marks.score), &now.score);
    let (decisions, baseline) =
        (words::count(now.score.decisions, "decision"), now.baseline.agreement() * 100.0);
    widgets::note(
        ui,
        format!(
            "Tested on {decisions} in {}. Always choosing the commonest action agrees {baseline:.1}%.",
            now.basis
        ),
    );
}

/// `better` is the sign of an improvement, or 0 if a change is neither good nor bad.
fn figure(ui: &mut Ui, name: &str, (before, now): (Option<f64>, f64), better: f64) -> Response {
    let palette = Palette::of(ui);
    let shown = ui.horizontal(|ui| {
        ui.weak(name);
        let text = RichText::new(format!("{:.1}%", now * 100.0)).size(18.0);
        match before.map(|before| ((now - before) * better, before * 100.0)) {
            Some((gain, before)) => {
                let colour = if gain > 0.0 { palette.good } else { palette.danger };
                ui.label(if gain.abs() < 0.0005 { text } else { text.color(colour) });
                ui.weak(format!("was {before:.1}%"));
            }
            None => drop(ui.label(text)),
        }
        ui.add_space(18.0);
    });
    shown.response
}

/// Points out the long stretches in which a player did nothing, if there are any, and offers to leave them out.
pub(super) fn idle_offer(ui: &mut Ui, stretches: &[idle::Stretch], leaves_out: &mut bool) {
    let Some(summary) = idle::summary(stretches) else { return };
    widgets::banner(ui, Palette::of(ui).warning, |ui| {
        let all = stretches.iter().take(20).map(ToString::to_string);
        ui.label(summary).on_hover_text(Vec::from_iter(all).join("\n"));
        ui.checkbox(leaves_out, "Leave out the idle stretches");
    });
}
