//! The trainers: their shares, what they have in common, and merging more in.

use std::collections::BTreeMap;

use ac_core::{
    Edit, Selector,
    explore::{Pick, Selection, TrainerOverlap},
    words,
};
use ac_ui::{
    theme::Palette,
    widgets::{self, percent},
};
use egui::{Slider, Ui};

use super::{Desk, centre, more_rows};
use crate::{
    app::{EditCommand, FileCommand, Purpose, ViewCommand},
    view::{Colouring, Settings},
};

#[derive(Default)]
pub(super) struct Trainers {
    /// Each trainer's percentage of the weight, and the graph that they were read from.
    shares: (u64, Vec<f64>),
    /// Whether a slider has moved since the shares were last applied.
    moved: bool,
}

impl Trainers {
    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let overlap = &desk.view.level.overlap;
        if self.shares.0 != desk.viewing.epoch {
            let weights: Vec<f64> =
                desk.graph().knowledge().trainers().values().map(|total| total.weight).collect();
            let total: f64 = weights.iter().sum();
            self.shares = (desk.viewing.epoch, weights.iter().map(|weight| weight * 100.0 / total).collect());
        }
        if widgets::primary(ui, "Merge another file…")
            .on_hover_text("Or drop a file on the window while this page is open")
            .clicked()
        {
            desk.ask(FileCommand::Ask(Purpose::Merge));
        }
        if overlap.trainers.len() > 1 {
            common(ui, desk);
        }
        widgets::heading(ui, "Shares");
        widgets::note(ui, "Where trainers played differently, a larger share wins more often.");
        more_rows(ui, "trainers", overlap.trainers.len(), 24, |ui, number| {
            widgets::card(ui, |ui| self.trainer(ui, desk, number));
            ui.add_space(3.0);
        });
    }

    fn trainer(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, number: usize) {
        let all = &desk.view.level.overlap.trainers;
        let TrainerOverlap { name, steps, own_nodes, .. } = &all[number];
        ui.horizontal(|ui| {
            let short: String = name.chars().take(18).collect();
            centre::swatch(ui, (number < Palette::CATEGORIES).then_some(number as u8), &short);
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let out =
                    EditCommand::Apply(format!("Take out {name}"), vec![Edit::DropTrainer(name.clone())]);
                ui.add_enabled_ui(all.len() > 1, |ui| {
                    desk.button(ui, "Take out", &format!("Remove all of {name}'s steps"), out)
                });
                if ui.button("Show").on_hover_text(format!("Select {name}'s steps")).clicked() {
                    let found = Pick::search(
                        desk.graph().knowledge(),
                        &format!("trainer = {}", Selector::quote(name)),
                    );
                    desk.ask(ViewCommand::Reveal(Selection::of(found.ok())));
                }
            });
        });
        widgets::note(
            ui,
            format!("{}, {}", words::count(*steps, "step"), words::count(*own_nodes, "unshared node")),
        );
        if all.len() > 1 {
            self.share(ui, desk, number);
        }
    }

    /// The others keep their proportions. A whole drag is one change.
    fn share(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, number: usize) {
        let (all, shares) = (&desk.view.level.overlap.trainers, &mut self.shares.1);
        let (name, mut share) = (&all[number].name, shares[number]);
        ui.spacing_mut().slider_width = ui.available_width() - 58.0;
        let slider = Slider::new(&mut share, 1.0..=99.0).clamping(egui::SliderClamping::Edits);
        let slider = ui.add(
            slider.custom_formatter(|share, _| format!("{share:.0}")).suffix("%").update_while_editing(false),
        );
        slider.widget_info(|| egui::WidgetInfo::slider(true, share, format!("Share of {name}")));
        if slider.changed() {
            share = share.round();
            let scale = (100.0 - share) / (shares.iter().sum::<f64>() - shares[number]);
            shares.iter_mut().for_each(|other| *other *= scale);
            shares[number] = share;
        }
        self.moved |= slider.changed();
        if self.moved
            && (slider.drag_stopped() || slider.changed())
            && !ui.input(|input| input.pointer.any_down())
        {
            self.moved = false;
            let shares: BTreeMap<String, f64> =
                all.iter().map(|trainer| trainer.name.clone()).zip(shares.iter().copied()).collect();
            desk.ask(EditCommand::Apply(
                format!("Give {name} a share of {share:.0}%"),
                vec![Edit::Share(shares)],
            ));
        }
    }
}

fn common(ui: &mut Ui, desk: &mut Desk<'_>) {
    let (overlap, total) = (&desk.view.level.overlap, desk.graph().action_nodes().len());
    widgets::heading(ui, "Action nodes at this level");
    let rows = [
        ("Common to all trainers", overlap.common_nodes),
        ("Shared by some", overlap.shared_nodes - overlap.common_nodes),
        ("One trainer's alone", total - overlap.shared_nodes),
    ];
    for (label, nodes) in rows {
        let share = nodes as f64 / total as f64;
        widgets::bar(
            ui,
            label,
            share as f32,
            &format!("{} · {}", percent(share), words::thousands(nodes)),
            Palette::of(ui).accent,
        );
    }
    let mut by_trainer = desk.settings.colouring == Colouring::Trainer;
    if ui.checkbox(&mut by_trainer, "Colour what is one trainer's alone").changed() {
        let colouring =
            if by_trainer { Colouring::Trainer } else { Settings::new(desk.graph().knowledge()).colouring };
        desk.ask(ViewCommand::Set(Box::new(Settings { colouring, ..desk.settings.clone() })));
    }
}
