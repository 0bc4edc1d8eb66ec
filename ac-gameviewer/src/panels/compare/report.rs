//! The Compare page's results.

use std::path::Path;

use ac_core::{
    check::Finding,
    scorecard::{Figures, Scorecard},
    why, words,
};
use ac_ui::{kit, theme::Palette, widgets};
use egui::{Grid, Label, RichText, Sense, Ui};

use crate::command::Command;

/// The failing decisions that are listed for one expectation.
const MOST_FAILURES: usize = 3;

pub(super) fn frequency(ui: &mut Ui, before: Option<&Scorecard>, after: &Scorecard) {
    let Some((decisions, now)) = after.together.frequency else { return };
    let text = match before.and_then(|before| before.together.frequency) {
        _ if decisions == 0 => "No decision in the recordings has such a situation.".to_owned(),
        Some((_, before)) => format!(
            "In {} of {}; before, in {}.",
            why::percent(now),
            words::count(decisions, "decision"),
            why::percent(before)
        ),
        None => format!("In {} of {}.", why::percent(now), words::count(decisions, "decision")),
    };
    ui.label(RichText::new(text).size(15.5));
}

pub(super) fn scores(
    ui: &mut Ui,
    before: Option<&Scorecard>,
    after: &Scorecard,
    commands: &mut Vec<Command>,
) {
    widgets::warnings(ui, &after.warnings);
    Grid::new("scores").striped(true).spacing([10.0, 3.0]).show(ui, |ui| {
        for heading in ["", "Agreement", "Log loss", "No answer"] {
            ui.label(RichText::new(heading).small().weak());
        }
        ui.end_row();
        if after.recordings.len() > 1 {
            ui.strong(format!("All {}", after.recordings.len()));
            figures(ui, before.map(|before| &before.together), &after.together);
        }
        for (path, now) in &after.recordings {
            let name = RichText::new(kit::file_name(Path::new(path))).color(Palette::of(ui).accent);
            let link = ui.add_sized([120.0, 18.0], Label::new(name).truncate().sense(Sense::click()));
            if link.on_hover_text(format!("Open {path}")).clicked() && Path::new(path).is_file() {
                commands.push(Command::open(path.into()));
            }
            let was = before.and_then(|before| before.recordings.iter().find(|(other, _)| other == path));
            figures(ui, was.map(|(_, figures)| figures), now);
        }
    });
    for (axis, now) in after.together.score.axis_errors() {
        let was =
            before.and_then(|before| before.together.score.axis_errors().find(|(other, _)| *other == axis));
        let was = was.map_or(now, |(_, error)| error);
        ui.horizontal(|ui| {
            ui.label(format!("Mean error of {axis}"));
            cell(ui, [was, now].map(|error| format!("{error:.3}")), now < was);
        });
    }
}

/// The rest of a row.
fn figures(ui: &mut Ui, before: Option<&Figures>, now: &Figures) {
    let was = before.unwrap_or(now);
    let agreements = [was, now].map(|figures| format!("{:.1}%", figures.score.agreement() * 100.0));
    cell(ui, agreements, now.score.agreement() > was.score.agreement());
    cell(
        ui,
        [was, now].map(|figures| format!("{:.2}", figures.score.log_loss())),
        now.score.log_loss() < was.score.log_loss(),
    );
    let unanswered = [was, now].map(|figures| words::thousands(figures.score.no_answer));
    cell(ui, unanswered, now.score.no_answer < was.score.no_answer);
    ui.end_row();
}

fn cell(ui: &mut Ui, [was, now]: [String; 2], is_better: bool) {
    let palette = Palette::of(ui);
    if was == now {
        ui.label(RichText::new(now).size(12.5));
    } else {
        let colour = if is_better { palette.good } else { palette.danger };
        ui.label(RichText::new(format!("{was} ➡ {now}")).size(12.5).color(colour));
    }
}

pub(super) fn findings(ui: &mut Ui, findings: &[Finding]) {
    let palette = Palette::of(ui);
    for finding in findings {
        let (colour, verdict) =
            if finding.passed { (palette.good, "✔ Holds") } else { (palette.danger, "Fails") };
        widgets::banner(ui, colour, |ui| {
            ui.label(format!("{verdict}: {}", words::excerpt(&finding.name)));
            widgets::note(ui, finding.summary.replace('`', ""));
            for failure in finding.failures.iter().take(MOST_FAILURES) {
                let odds = why::odds_text(&Vec::from_iter(failure.odds.clone()), words::excerpt);
                let recording = kit::file_name(Path::new(&failure.recording));
                widgets::note(
                    ui,
                    format!("{recording}, row {}: {odds}", words::thousands(failure.row as usize)),
                );
            }
        });
    }
}
