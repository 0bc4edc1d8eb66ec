//! The trainers: their shares, what they have in common, and merging more in.

use std::collections::BTreeMap;

use ac_core::{
    Edit, Index, Selector,
    explore::{Pick, Selection, Shares, TrainerOverlap},
    words,
};
use ac_ui::{
    kit::Cached,
    theme::Palette,
    widgets::{self, fields, percent},
};
use egui::{Event, Id, Key, Slider, TextEdit, Ui, WidgetType};

use super::{Desk, centre, more_rows};
use crate::{
    command::{EditCommand, FileCommand, Purpose, ViewCommand},
    view::{Colouring, Settings},
};

#[derive(Default)]
pub(super) struct Trainers {
    shares: Shares,
    /// Each trainer's real share of the answers.
    answers: Cached<(), BTreeMap<String, f64>>,
    /// The graph that they were read from.
    epoch: u64,
    /// The trainer whose slider is being dragged, and the share that it has reached.
    dragged: Option<(usize, f64)>,
    /// The trainer whose share is being typed, and the text so far.
    typed: Option<(usize, String)>,
    renaming: Option<Renaming>,
}

/// A trainer's name, while it is being typed over.
struct Renaming {
    from: String,
    to: String,
    is_fresh: bool,
}

impl Trainers {
    pub(super) fn is_busy(&self) -> bool {
        self.answers.is_busy()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let overlap = &desk.view.level.overlap;
        if std::mem::replace(&mut self.epoch, desk.viewing.epoch) != desk.viewing.epoch {
            self.shares.follow(desk.graph().knowledge());
        }
        if widgets::primary(ui, "Merge another file…")
            .on_hover_text("Or drop a file on the window while this page is open")
            .clicked()
        {
            desk.ask(FileCommand::Ask(Purpose::Merge));
        }
        if overlap.trainers.len() > 1 {
            common(ui, desk);
            let knowledge = desk.graph().knowledge().clone();
            self.answers
                .get(ui.ctx(), desk.viewing.epoch, (), move |()| Ok(Index::new(&knowledge).answer_shares()));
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
        ui.horizontal_wrapped(|ui| {
            widgets::note(
                ui,
                format!("{}, {}", words::count(*steps, "step"), words::count(*own_nodes, "unshared node")),
            );
            let rename =
                fields::named(ui.small_button("Rename"), WidgetType::Button, &format!("Rename {name}"));
            if rename.clicked() {
                self.renaming = Some(Renaming { from: name.clone(), to: name.clone(), is_fresh: true });
            }
        });
        self.rename(ui, desk, name);
        if all.len() > 1 {
            self.share(ui, desk, number);
            if let Some(answers) = self.answers.last(desk.viewing.epoch) {
                let share = percent(answers.get(name).copied().unwrap_or(0.0));
                widgets::note(ui, format!("Gives about {share} of the answers"));
            }
        }
    }

    /// The field for a new name, if this is the trainer who is to get one. Leaving it renames them; Escape does not.
    fn rename(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, name: &str) {
        let Some(renaming) = self.renaming.as_mut().filter(|renaming| renaming.from == name) else { return };
        let id = Id::new("trainer's name");
        let mut field = TextEdit::singleline(&mut renaming.to).id(id).desired_width(f32::INFINITY).show(ui);
        let response = fields::named(field.response.response, WidgetType::TextEdit, "New name");
        if std::mem::take(&mut renaming.is_fresh) {
            response.request_focus();
            widgets::select_all(&mut field.state, &renaming.to);
            field.state.store(ui.ctx(), id);
        } else if let Some(Renaming { from, to, .. }) = self.renaming.take_if(|_| !response.has_focus()) {
            let to = to.trim().to_owned();
            if to != from && !is_escaped(ui) {
                desk.ask(EditCommand::Apply(
                    format!("Rename {from} to {to}"),
                    vec![Edit::RenameTrainer { from, to }],
                ));
            }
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
            let typed = self.field(ui, name, number, shown.get(name));
            ui.label("%");
            slid.or(typed)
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

    /// Returns the share that was typed, once the field is left.
    fn field(&mut self, ui: &mut Ui, name: &str, number: usize, share: f64) -> Option<f64> {
        let typed = self.typed.as_ref().filter(|(typed, _)| *typed == number);
        let mut text = typed.map_or(format!("{share:.0}"), |(_, text)| text.clone());
        let id = Id::new(("share", number));
        let mut field = TextEdit::singleline(&mut text).id(id).desired_width(28.0).show(ui);
        let response =
            fields::named(field.response.response, WidgetType::TextEdit, &format!("Percentage of {name}"));
        if response.gained_focus() || response.clicked() {
            widgets::select_all(&mut field.state, &text);
            field.state.store(ui.ctx(), id);
        }
        if response.changed() {
            self.typed = Some((number, text));
        }
        let (_, text) = self.typed.take_if(|(typed, _)| *typed == number && !response.has_focus())?;
        let share = text.trim().trim_end_matches('%').trim().parse::<f64>().ok();
        share.filter(|share| share.is_finite() && !is_escaped(ui))
    }
}

/// Escape takes the focus from a field, so the window's shortcuts have consumed it by the time the field is drawn.
fn is_escaped(ui: &Ui) -> bool {
    let is_escape = |event: &Event| matches!(event, Event::Key { key: Key::Escape, pressed: true, .. });
    ui.input(|input| input.raw.events.iter().any(is_escape))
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
