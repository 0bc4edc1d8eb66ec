//! Pruning by count, selector and look-ahead, with a preview of what would go.

use std::sync::Arc;

use ac_core::{
    Edit, Knowledge, LookAhead, NodesBy, Prune, Rare, Removal, Result, StepId, explore::Selection,
    picture::Focus, words,
};
use ac_ui::{
    canvas::Mark,
    kit::Cached,
    theme::Palette,
    widgets::{self, SelectorBox, percent},
};
use egui::{DragValue, Ui};

use super::{Desk, more_rows, sidebar::level_box};
use crate::{
    command::{EditCommand, ViewCommand},
    view::GroupBy,
};

struct Preview {
    prune: Prune,
    removal: Removal,
    steps: Arc<[StepId]>,
}

/// A condition that can be switched on, and its selector.
#[derive(Default)]
struct Condition {
    on: bool,
    text: String,
    field: SelectorBox,
}

pub(super) struct Pruning {
    rare: bool,
    min_count: usize,
    matching: Condition,
    doomed: Condition,
    within: usize,
    percent: f64,
    /// The level on show, until one is chosen here.
    level: Option<usize>,
    preview: Cached<Prune, Preview>,
}

impl Default for Pruning {
    fn default() -> Self {
        let (matching, doomed, preview) = Default::default();
        Self { rare: false, min_count: 2, matching, doomed, within: 3, percent: 50.0, level: None, preview }
    }
}

impl Pruning {
    pub(super) fn is_busy(&self) -> bool {
        self.preview.is_busy()
    }

    pub(super) fn doomed(&self, epoch: u64) -> Option<&Arc<[StepId]>> {
        self.preview.last(epoch).map(|preview| &preview.steps)
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let knowledge = &desk.graph().knowledge;
        widgets::note(ui, "Removes the steps that meet all you tick. What would go is red in the graph.");
        self.conditions(ui, knowledge);
        let level = self.level(ui, desk);
        let Some(prune) = self.prune(level) else {
            self.preview = Cached::default();
            return generalize(ui, desk);
        };
        let knowledge = knowledge.clone();
        let plan = move |prune: Prune, _: &_| -> Result<Preview> {
            let removal = knowledge.plan_prune(&prune)?;
            Ok(Preview { steps: removal.steps.as_slice().into(), removal, prune })
        };
        match self.preview.get(ui.ctx(), desk.viewing.epoch, prune.clone(), plan) {
            Some(Ok(preview)) => {
                if preview.show(ui, desk, preview.prune == prune) {
                    (self.rare, self.matching.on, self.doomed.on) = (false, false, false);
                }
            }
            Some(Err(error)) => widgets::warnings(ui, [error]),
            None => drop(ui.weak("Counting…")),
        }
    }

    fn conditions(&mut self, ui: &mut Ui, knowledge: &Knowledge) {
        ui.checkbox(&mut self.rare, "Rarely seen");
        if self.rare {
            ui.horizontal(|ui| {
                ui.weak("Action nodes with fewer than");
                ui.add(DragValue::new(&mut self.min_count).range(2..=100_000).speed(0.1));
                ui.weak("steps");
            });
        }
        self.matching.show(ui, "Matching a selector", "Which steps", knowledge);
        self.doomed.show(ui, "Leading to trouble (look-ahead)", "What counts as trouble", knowledge);
        if self.doomed.on {
            ui.horizontal(|ui| {
                ui.weak("Within");
                ui.add(DragValue::new(&mut self.within).range(1..=50).speed(0.1));
                ui.weak("steps, at least");
                ui.add(DragValue::new(&mut self.percent).range(1.0..=100.0).max_decimals(0).suffix("%"));
                ui.weak("of times");
            });
        }
    }

    fn level(&mut self, ui: &mut Ui, desk: &Desk<'_>) -> usize {
        let profile = desk.graph().knowledge.profile();
        let number =
            |grouping: &GroupBy| if let GroupBy::Level(level) = grouping { Some(*level) } else { None };
        // Fall back on the level with fewest attributes, whose nodes have the most steps to judge by.
        let levels =
            profile.abstractions.iter().enumerate().filter(|(_, level)| !level.attributes.is_empty());
        let coarsest = levels.min_by_key(|(_, level)| level.attributes.len()).map_or(0, |(number, _)| number);
        let level = self.level.or(number(&desk.settings.grouping)).unwrap_or(coarsest);
        if self.rare || self.doomed.on {
            let mut chosen = GroupBy::Level(level);
            ui.horizontal(|ui| {
                ui.weak("Counted at level");
                level_box(ui, "Level to count at", &mut chosen, profile, false);
            });
            self.level = number(&chosen).filter(|&chosen| chosen != level).or(self.level);
        }
        self.level.unwrap_or(level)
    }

    /// What is asked for, once it is all filled in.
    fn prune(&self, level: usize) -> Option<Prune> {
        let look_ahead = |reaches| LookAhead {
            reaches,
            within: self.within,
            share: self.percent / 100.0,
            grouping: NodesBy::Level(level),
        };
        let rare = self.rare.then_some(Rare { min_count: self.min_count, grouping: NodesBy::Level(level) });
        let prune = Prune {
            selector: self.matching.selector()?,
            rare,
            doomed: self.doomed.selector()?.map(look_ahead),
        };
        (prune != Prune::default()).then_some(prune)
    }
}

impl Condition {
    fn show(&mut self, ui: &mut Ui, name: &str, hint: &str, knowledge: &Knowledge) {
        ui.checkbox(&mut self.on, name);
        if self.on {
            self.field.show(ui, hint, &mut self.text, knowledge, false);
        }
    }

    /// Its selector if it is on; `None` if it is on and still empty.
    fn selector(&self) -> Option<Option<String>> {
        (!self.on || !self.text.trim().is_empty()).then(|| self.on.then(|| self.text.trim().to_owned()))
    }
}

impl Preview {
    /// Returns whether the prune was asked for. It can be only while the preview is `current`.
    fn show(&self, ui: &mut Ui, desk: &mut Desk<'_>, current: bool) -> bool {
        let (removal, palette) = (&self.removal, Palette::of(ui));
        let (going, total) = (removal.steps.len(), desk.graph().knowledge.len());
        widgets::heading(ui, "What would go");
        let share = going as f64 / total.max(1) as f64;
        widgets::share_bar(
            ui,
            &format!("{} of {}", words::thousands(going), words::count(total, "step")),
            share,
            "",
            palette.danger,
        );
        for warning in &removal.warnings {
            widgets::banner(ui, palette.warning, |ui| ui.label(warning));
        }
        if going == 0 {
            return false;
        }
        self.losses_by_action(ui, desk);
        widgets::note(ui, format!("{} would be cut.", words::count(removal.chains_cut, "chain")));
        if !desk
            .viewing
            .canvas
            .scene()
            .looks
            .iter()
            .any(|look| matches!(look.mark, Mark::Doomed | Mark::Thinned))
        {
            widgets::note(ui, "None of these steps is in the picture.");
        }
        let mut asked = false;
        ui.horizontal(|ui| {
            let label = format!("Prune {}", words::count(going, "step"));
            asked = widgets::primary(ui, &label).clicked() && current;
            if asked {
                let label = format!("{label}: {}", words::excerpt(&self.prune.to_string()));
                desk.ask(EditCommand::Apply(label, vec![Edit::Prune(self.prune.clone())]));
            }
            if widgets::button(ui, "Bring into view", "Build the picture around what would go") {
                let doomed = Selection::pruned(&desk.graph().knowledge, &self.prune);
                desk.ask(ViewCommand::Focus(Focus::Around(doomed)));
            }
        });
        widgets::heading(ui, "By trainer");
        let trainers = &desk.view.level.overlap.trainers;
        more_rows(ui, "losses", trainers.len(), 6, |ui, at| {
            let lost = removal.per_trainer.get(&trainers[at].name).copied().unwrap_or(0);
            let share = lost as f64 / trainers[at].steps as f64;
            let figures = format!("loses {} · {}", percent(share), words::thousands(lost));
            widgets::bar(ui, &trainers[at].name, share as f32, &figures, palette.edge);
        });
        asked
    }

    fn losses_by_action(&self, ui: &mut Ui, desk: &Desk<'_>) {
        let (losses, palette) = (&self.removal.per_action, Palette::of(ui));
        more_rows(ui, "losses by action", losses.partition_point(|loss| loss.removed > 0), 5, |ui, at| {
            let loss = &losses[at];
            let (removed, all) = (words::thousands(loss.removed), words::thousands(loss.removed + loss.kept));
            let (figures, colour) = if loss.kept == 0 {
                (format!("⚠ wiped out · {removed}"), palette.danger)
            } else {
                (format!("loses {} · {removed} of {all}", percent(loss.share)), palette.edge)
            };
            widgets::bar(ui, &desk.action(&loss.action), loss.share as f32, &figures, colour);
        });
    }
}

fn generalize(ui: &mut Ui, desk: &mut Desk<'_>) {
    widgets::heading(ui, "Other changes");
    desk.button(ui, "Generalize…", "Forget attributes that do not matter", EditCommand::Generalize);
    desk.button(ui, "Author a sequence…", "Teach something that nobody played", EditCommand::Author);
}
