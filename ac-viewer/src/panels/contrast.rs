//! Where two trainers differ most.

use ac_core::{
    StepId,
    contrast::{Contrast, Divergence},
    words,
};
use ac_ui::{
    kit::Cached,
    widgets::{self, fields, percent},
};
use egui::{Button, Ui, vec2};

use super::{Desk, more_rows};
use crate::{
    command::{Command, Tab, ViewCommand},
    view::{GroupBy, Settings},
};

#[derive(Default)]
pub(super) struct ContrastPage {
    trainers: [String; 2],
    /// By the edition of the knowledge, since another grouping of the graph changes nothing here.
    found: Cached<[String; 2], Contrast>,
    /// The selector of the difference that is lit.
    open: Option<String>,
}

/// The Trainers tab has two pages.
pub(super) fn page_switch(ui: &mut Ui, tab: Tab, desk: &mut Desk<'_>) {
    ui.horizontal(|ui| {
        for (page, label) in [(Tab::Trainers, "Who plays"), (Tab::Contrast, "Contrast")] {
            if ui.add(Button::selectable(page == tab, label).frame_when_inactive(true)).clicked() {
                desk.ask(Command::Tab(page));
            }
        }
    });
    ui.add_space(4.0);
}

impl ContrastPage {
    pub(super) fn is_busy(&self) -> bool {
        self.found.is_busy()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let names: Vec<&str> =
            desk.view.level.overlap.trainers.iter().map(|trainer| trainer.name.as_str()).collect();
        if names.len() < 2 {
            ui.label("A contrast needs two trainers. Merge another's file under “Who plays”.");
            return;
        }
        self.choose_trainers(ui, &names);
        let knowledge = desk.graph().knowledge.clone();
        self.found.get(
            ui.ctx(),
            desk.viewing.edition,
            self.trainers.clone(),
            move |[first, second], progress| Contrast::new(&knowledge, [&first, &second], progress),
        );
        match (self.found.fraction(), self.found.latest()) {
            (Some(fraction), _) => widgets::progress(ui, "Comparing", fraction),
            (None, Some(Ok(contrast))) => differences(ui, desk, contrast, &mut self.open),
            (None, Some(Err(error))) => widgets::fault(ui, &error.cause),
            (None, None) => {}
        }
    }

    fn choose_trainers(&mut self, ui: &mut Ui, names: &[&str]) {
        let width = (ui.available_width() - 60.0) / 2.0;
        ui.horizontal(|ui| {
            for (side, label) in ["First trainer", "Second trainer"].into_iter().enumerate() {
                let other = self.trainers[1 - side].clone();
                let choices = names.iter().filter(|name| **name != other);
                let chosen = &mut self.trainers[side];
                if !names.contains(&chosen.as_str()) {
                    *chosen = choices.clone().next().map_or(String::new(), |name| (*name).to_owned());
                }
                if side == 1 {
                    ui.label("and");
                }
                let choices = choices.map(|&name| (name.to_owned(), name));
                let list = ui.allocate_ui(vec2(width, 22.0), |ui| {
                    fields::choice(ui, label, width, chosen, &*chosen, choices)
                });
                *chosen = list.inner.inner.unwrap_or(chosen.clone());
            }
        });
    }
}

fn differences(ui: &mut Ui, desk: &mut Desk<'_>, contrast: &Contrast, open: &mut Option<String>) {
    if contrast.differences.is_empty() {
        ui.label("They differ by no more than chance and the situations that they met explain.");
        widgets::note(ui, "Longer recordings can show smaller differences.");
        return;
    }
    widgets::note(ui, "Where they differ most, beyond chance and what each met. Click one to light it up.");
    more_rows(ui, "differences", contrast.differences.len(), 20, |ui, number| {
        let difference = &contrast.differences[number];
        let is_open = open.as_ref() == Some(&difference.selector);
        let row = Button::new((difference.sentence.as_str(), egui::Atom::grow())).selected(is_open);
        if ui.add(row.wrap().min_size(vec2(ui.available_width(), 0.0))).clicked() {
            *open = (!is_open).then(|| difference.selector.clone());
            desk.ask(ViewCommand::Deselect);
            if !is_open {
                light_up(desk, difference);
            }
        }
        if is_open {
            widgets::card(ui, |ui| details(ui, desk, contrast, difference));
        }
        ui.add_space(2.0);
    });
}

/// Groups the graph by the attributes that the sentence names, so that it is a node or a few.
fn light_up(desk: &mut Desk<'_>, difference: &Divergence) {
    if !difference.attributes.is_empty() {
        let grouping = GroupBy::Ticked(difference.attributes.clone());
        desk.ask(ViewCommand::Set(Box::new(Settings { grouping, ..desk.settings.clone() })));
    }
    desk.reveal(&difference.selector);
}

fn details(ui: &mut Ui, desk: &mut Desk<'_>, contrast: &Contrast, difference: &Divergence) {
    for (side, name) in contrast.trainers.iter().enumerate() {
        let share = difference.shares[side];
        let figures = format!("{} of {}", percent(share), words::count(difference.steps[side], "step"));
        widgets::bar(ui, name, share as f32, &figures, desk.colour_of(ui, name));
        examples(ui, desk, &difference.examples[side]);
    }
    let (gap, error) = (difference.gap.abs() * 100.0, difference.error * 100.0);
    widgets::note(ui, format!("In like situations they are {gap:.1} ± {error:.1} points apart."));
}

fn examples(ui: &mut Ui, desk: &mut Desk<'_>, steps: &[StepId]) {
    let knowledge = &desk.graph().knowledge;
    ui.horizontal_wrapped(|ui| {
        ui.weak("Watch");
        for step in steps.iter().filter_map(|&id| knowledge.step(id)) {
            let help = format!("Open row {} of {} in ac-gameviewer", step.row, step.origin.recording);
            if ui.link(format!("▶\u{a0}{}", desk.action(step.action()))).on_hover_text(help).clicked() {
                desk.ask(Command::Watch(step.id, desk.viewing.epoch));
            }
        }
    });
}
