//! What a trial found.

use std::path::PathBuf;

use ac_core::{
    change::Change,
    trial::{Experiment, Gain, Outcome, Run, SwitchedOff},
};
use egui::{Color32, Grid, Label, RichText, ScrollArea, Ui, WidgetType};

use crate::{
    theme::Palette,
    widgets::{self, fields},
};

/// Returns the entrant and the recording that the user wants to watch.
pub(super) fn before_and_after(
    ui: &mut Ui,
    outcomes: &[Outcome],
    is_current: bool,
) -> Option<(usize, PathBuf)> {
    let wanted = table(ui, outcomes);
    match outcomes.last().and_then(|outcome| outcome.difference) {
        Some(difference) => ui.colored_label(colour(ui, difference), sentence(difference)),
        None => {
            widgets::note(ui, "There are no unsaved changes. Make some, and it plays before and after them.")
        }
    };
    if outcomes.iter().all(|outcome| outcome.worst_and_best()[1].recording.is_none()) {
        widgets::note(ui, "To watch these runs, have the command write a {recording}.");
    }
    if !is_current {
        ui.colored_label(Palette::of(ui).warning, "The knowledge has changed since this trial.");
    }
    wanted
}

/// The scores, with the worst and the best runs to click on. Returns the entrant and the recording of a click.
pub(super) fn table(ui: &mut Ui, outcomes: &[Outcome]) -> Option<(usize, PathBuf)> {
    let mut wanted = None;
    Grid::new("outcomes").spacing([22.0, 4.0]).show(ui, |ui| {
        for heading in ["", "Mean score", "Worst run", "Best run"] {
            ui.label(RichText::new(heading).small().weak());
        }
        ui.end_row();
        for (entrant, outcome) in outcomes.iter().enumerate() {
            ui.label(&outcome.name);
            ui.label(RichText::new(outcome.to_string()).size(19.0));
            for (which, run) in ["worst", "best"].into_iter().zip(outcome.worst_and_best()) {
                if run_button(ui, outcome, which, run) {
                    wanted = run.recording.clone().map(|recording| (entrant, recording));
                }
            }
            ui.end_row();
        }
    });
    for outcome in outcomes.iter().filter(|outcome| !outcome.figures.is_empty()) {
        let figures =
            Vec::from_iter(outcome.figures.iter().map(|figure| format!("{} {figure}", figure.label())));
        widgets::note(ui, format!("{}: {}", outcome.name, figures.join(" · ")));
    }
    wanted
}

/// A run's score, as a button if it can be watched. Returns whether that was clicked.
pub(crate) fn run_button(ui: &mut Ui, outcome: &Outcome, which: &str, run: &Run) -> bool {
    let score = outcome.show(run.score);
    if run.recording.is_none() {
        ui.label(score).on_hover_text(format!("Seed {}", run.seed));
        return false;
    }
    let button =
        ui.button(format!("▶ {score}")).on_hover_text(format!("Watch it. Its seed is {}.", run.seed));
    fields::named(button, WidgetType::Button, &format!("Watch the {which} run: {}", outcome.name)).clicked()
}

fn sentence(difference: Gain) -> String {
    if difference.more_than_chance {
        format!("It plays {} with the changes: {difference}, which is more than chance.", difference.verdict)
    } else if difference.mean == 0.0 {
        "The changes make no difference to the score.".to_owned()
    } else {
        format!("The difference of {difference} could be chance. More runs would tell.")
    }
}

fn colour(ui: &Ui, difference: Gain) -> Color32 {
    let palette = Palette::of(ui);
    if difference.more_than_chance && difference.mean > 0.0 {
        palette.good
    } else if difference.more_than_chance {
        palette.danger
    } else {
        palette.weak
    }
}

/// Returns the change that the user chose. The changes are by position, so they hold only while the answer `is_current`.
pub(super) fn switched_off(ui: &mut Ui, found: &SwitchedOff, is_current: bool) -> Option<Change> {
    if !is_current {
        widgets::note(ui, "The knowledge has changed since. Try again to see what else helps.");
        return None;
    }
    ui.label(format!("As it is, it scores {}.", found.as_it_is));
    if !found.experiments.iter().any(|experiment| experiment.helps) {
        ui.label("Switching off no one filter or level helps by more than chance.");
    }
    let mut chosen = None;
    ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
        for experiment in &found.experiments {
            if experiment_row(ui, experiment) {
                chosen = Some(experiment.change.clone());
            }
        }
    });
    chosen
}

/// Returns whether its button was clicked.
fn experiment_row(ui: &mut Ui, experiment: &Experiment) -> bool {
    let outcome = experiment.confirmation.as_ref().unwrap_or(&experiment.outcome);
    let Some(difference) = outcome.difference else { return false };
    if experiment.helps {
        return widgets::banner(ui, Palette::of(ui).good, |ui| {
            ui.label(format!(
                "Without {}, it scores {outcome} on fresh seeds, a gain of {difference}.",
                experiment.without
            ));
            ui.button(format!("Switch off {}", experiment.without)).clicked()
        });
    }
    ui.horizontal(|ui| {
        widgets::at_right(ui, |ui| {
            ui.colored_label(colour(ui, difference), format!("{difference}, {}", difference.verdict));
            widgets::at_left(ui, |ui| {
                ui.add(Label::new(format!("Without {}", experiment.without)).truncate());
            });
        });
    });
    false
}
