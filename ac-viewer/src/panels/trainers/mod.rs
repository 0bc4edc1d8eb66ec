//! The trainers: their shares, what they have in common, and merging more in.

mod shares;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use ac_core::{Edit, Index, Selector, words};
use ac_ui::{
    kit::Cached,
    theme::Palette,
    widgets::{self, fields, percent},
};
use egui::{Id, Slider, Ui, WidgetType};

use shares::Shares;

use super::{Desk, more_rows};
use crate::view::TrainerOverlap;
use crate::{
    command::{Command, EditCommand, Purpose, ViewCommand},
    view::{Colouring, Settings},
};

const NEW_NAME: &str = "New name";

#[derive(Default)]
pub(super) struct Trainers {
    shares: Shares,
    /// Each trainer's real share of the answers.
    answers: Cached<(), BTreeMap<String, f64>>,
    /// The graph that they were read from.
    epoch: u64,
    /// The trainer whose slider is being dragged, and the share that it has reached.
    dragged: Option<(usize, f64)>,
    /// The trainer whose name is being typed over.
    renaming: Option<String>,
}

impl Trainers {
    pub(super) fn is_busy(&self) -> bool {
        self.answers.is_busy()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let overlap = &desk.view.level.overlap;
        if std::mem::replace(&mut self.epoch, desk.viewing.epoch) != desk.viewing.epoch {
            self.shares.follow(&desk.graph().knowledge);
        }
        if widgets::primary(ui, "Merge another file…")
            .on_hover_text("Or drop a file on the window while this page is open")
            .clicked()
        {
            desk.ask(Command::Ask(Purpose::Merge));
        }
        if overlap.trainers.len() > 1 {
            common(ui, desk);
            let knowledge = desk.graph().knowledge.clone();
            self.answers.get(ui.ctx(), desk.viewing.edition, (), move |(), _| {
                Ok(Index::new(&knowledge).answer_shares())
            });
        }
        widgets::heading(ui, "Shares");
        widgets::note(
            ui,
            "Set a share, and the trainers take turns at playing by their shares. Shares that you have set stay while the others can give way.",
        );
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
            badge(ui, number, &short);
            widgets::at_right(ui, |ui| {
                let out =
                    EditCommand::Apply(format!("Take out {name}"), vec![Edit::DropTrainer(name.clone())]);
                ui.add_enabled_ui(all.len() > 1, |ui| {
                    desk.button(ui, "Take out", &format!("Remove all of {name}'s steps"), out)
                });
                if ui.button("Show").on_hover_text(format!("Select {name}'s steps")).clicked() {
                    desk.reveal(&format!("trainer = {}", Selector::quote(name)));
                }
            });
        });
        let row = ui.horizontal_wrapped(|ui| {
            widgets::note(
                ui,
                format!("{}, {}", words::count(*steps, "step"), words::count(*own_nodes, "unshared node")),
            );
            fields::named(ui.small_button("Rename"), WidgetType::Button, &format!("Rename {name}")).clicked()
        });
        self.rename(ui, desk, name, row.inner);
        if all.len() > 1 {
            self.share(ui, desk, number);
            if let Some(answers) = self.answers.last(desk.viewing.edition) {
                let share = percent(answers.get(name).copied().unwrap_or(0.0));
                widgets::note(ui, format!("Gives about {share} of the answers"));
            }
        }
    }

    /// The field for a new name, if this is the trainer who is to get one. Leaving it renames them; Escape does not.
    fn rename(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, name: &str, begins: bool) {
        if !begins && self.renaming.as_deref() != Some(name) {
            return;
        }
        let typed = fields::text(ui, NEW_NAME, name, "", f32::INFINITY);
        // After drawing, or the click on the button would take the focus away again.
        if begins {
            self.renaming = Some(name.to_owned());
            fields::select_all(ui, Id::new(NEW_NAME));
        }
        self.renaming.take_if(|_| !ui.memory(|memory| memory.has_focus(Id::new(NEW_NAME))));
        if let Some(to) = typed.map(|to| to.trim().to_owned()).filter(|to| to != name) {
            let label = format!("Rename {name} to {to}");
            desk.ask(EditCommand::Apply(label, vec![Edit::RenameTrainer { from: name.to_owned(), to }]));
        }
    }

    /// A whole drag is one change, and so is a typed number.
    fn share(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, number: usize) {
        let all = &desk.view.level.overlap.trainers;
        let (name, mut shown) = (&all[number].name, self.shares.clone());
        if let Some((dragged, share)) = self.dragged {
            shown.set(&all[dragged].name, share);
        }
        let wanted = ui.horizontal(|ui| {
            let slid = self.slider(ui, name, number, shown.get(name));
            let text = fields::text_to_replace(
                ui,
                &format!("Percentage of {name}"),
                &format!("{:.0}", shown.get(name)),
                28.0,
            );
            let typed = text.and_then(|text| text.trim().trim_end_matches('%').trim().parse::<f64>().ok());
            ui.label("%");
            slid.or(typed.filter(|share| share.is_finite()))
        });
        let Some(share) = wanted.inner else { return };
        let before = self.shares.get(name);
        self.shares.set(name, share);
        if (self.shares.get(name) - before).abs() > 0.01 {
            let label = format!("Give {name} a share of {:.0}%", self.shares.get(name));
            desk.ask(EditCommand::Apply(label, vec![self.shares.edit()]));
        }
    }

    /// Returns the share at which the slider was let go.
    fn slider(&mut self, ui: &mut Ui, name: &str, number: usize, mut share: f64) -> Option<f64> {
        ui.spacing_mut().slider_width = ui.available_width() - 64.0;
        let slider =
            Slider::new(&mut share, 1.0..=99.0).clamping(egui::SliderClamping::Edits).show_value(false);
        let slider = ui.add(slider);
        slider.widget_info(|| egui::WidgetInfo::slider(true, share, format!("Share of {name}")));
        if slider.changed() {
            self.dragged = Some((number, share.round()));
        }
        let is_let_go = !ui.input(|input| input.pointer.any_down());
        self.dragged.take_if(|(dragged, _)| *dragged == number && is_let_go).map(|(_, share)| share)
    }
}

fn common(ui: &mut Ui, desk: &mut Desk<'_>) {
    let (overlap, total) = (&desk.view.level.overlap, desk.graph().action_nodes.len());
    widgets::heading(ui, "Action nodes at this level");
    let rows = [
        ("Common to all trainers", overlap.common_nodes),
        ("Shared by some", overlap.shared_nodes - overlap.common_nodes),
        ("One trainer's alone", total - overlap.shared_nodes),
    ];
    for (label, nodes) in rows {
        let share = nodes as f64 / total as f64;
        widgets::share_bar(ui, label, share, &words::thousands(nodes), Palette::of(ui).accent);
    }
    let mut by_trainer = desk.settings.colouring == Colouring::Trainer;
    if ui.checkbox(&mut by_trainer, "Colour what is one trainer's alone").changed() {
        let colouring =
            if by_trainer { Colouring::Trainer } else { Settings::new(&desk.graph().knowledge).colouring };
        desk.ask(ViewCommand::Set(Box::new(Settings { colouring, ..desk.settings.clone() })));
    }
}

/// A trainer's colour and name. It is a head and shoulders, since triangles are actions, and their colours may mean tags.
fn badge(ui: &mut Ui, number: usize, name: &str) {
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(egui::vec2(17.0, 19.0), egui::Sense::hover());
        let (painter, colour) = (ui.painter_at(rect), Palette::of(ui).category(number));
        painter.circle_filled(rect.center_top() + egui::vec2(0.0, 5.5), 4.2, colour);
        painter.circle_filled(rect.center_bottom(), 8.0, colour);
        ui.label(name);
    });
}
