//! The table of every character's results.

use std::path::PathBuf;

use ac_core::{
    trial::{Outcome, Trial},
    words,
};
use egui::{Grid, RichText, Ui};

use crate::{play_it::results::run_button, widgets};

/// A table for each opponent. Returns the recording that the user wants to watch.
pub(super) fn show(ui: &mut Ui, trials: &[Trial]) -> Option<PathBuf> {
    let mut wanted = None;
    for (number, Trial { outcomes, .. }) in trials.iter().enumerate() {
        let Some(first) = outcomes.first() else { continue };
        let against = first
            .opponent
            .as_ref()
            .map_or(String::new(), |name| format!(" against {}", words::excerpt(name)));
        widgets::heading(ui, format!("The mean of {}{against}", words::count(first.runs.len(), "run")));
        let figures = Outcome::all_figures(outcomes);
        Grid::new(("results", number)).striped(true).spacing([18.0, 4.0]).show(ui, |ui| {
            let named = figures.iter().map(|figure| words::excerpt(&figure.label()));
            for heading in [String::new()]
                .into_iter()
                .chain(named)
                .chain(["score", "worst run", "best run"].map(String::from))
            {
                ui.label(RichText::new(heading).small().weak());
            }
            ui.end_row();
            for outcome in outcomes {
                ui.label(words::excerpt(&outcome.name));
                for figure in &figures {
                    let own = outcome.figures.iter().find(|own| own.name == figure.name);
                    ui.label(own.map_or("–".to_owned(), ToString::to_string));
                }
                ui.label(outcome.to_string());
                for (which, run) in ["worst", "best"].into_iter().zip(outcome.worst_and_best()) {
                    if run_button(ui, outcome, which, run) {
                        wanted.clone_from(&run.recording);
                    }
                }
                ui.end_row();
            }
        });
    }
    widgets::note(ui, "After ± comes the standard error. Four times the runs halve it.");
    wanted
}
