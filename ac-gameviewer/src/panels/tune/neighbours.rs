//! Each attribute's neighbours, which dynamic levels match as well.

use std::collections::{BTreeMap, BTreeSet};

use ac_core::{Attribute, Knowledge, Near, change::Change, words};
use ac_ui::widgets::{self, fields};
use egui::{CollapsingHeader, Grid, ScrollArea, Ui};

use super::change;
use crate::command::Command;

type Table = BTreeMap<String, BTreeSet<String>>;

pub(super) fn show(ui: &mut Ui, knowledge: &Knowledge, commands: &mut Vec<Command>) {
    widgets::note(ui, "At a dynamic level, a value also matches its neighbours.");
    Grid::new("neighbours").num_columns(2).striped(true).show(ui, |ui| {
        for (place, attribute) in knowledge.profile().attributes.iter().enumerate() {
            ui.label(words::excerpt(&attribute.name));
            let near = match attribute.is_binned() {
                true => ui.horizontal(|ui| range(ui, attribute)).inner,
                false => ui.vertical(|ui| category(ui, knowledge, place)).inner,
            };
            if let Some(near) = near.filter(|near| *near != attribute.near) {
                change(commands, Change::Near(place, near));
            }
            ui.end_row();
        }
    });
}

fn range(ui: &mut Ui, attribute: &Attribute) -> Option<Near> {
    let bins = if let Near::Bins(bins) = attribute.near { bins as u32 } else { 0 };
    let typed = fields::number(
        ui,
        &format!("Neighbours of {}", attribute.name),
        bins,
        0..=attribute.cuts.len() as u32,
    );
    let unit = if bins == 1 { "bin" } else { "bins" };
    ui.weak(format!("{unit} to either side, of {}", attribute.labels.len()))
        .on_hover_text(attribute.labels.join(", "));
    typed.map(|bins| if bins == 0 { Near::None } else { Near::Bins(bins as usize) })
}

fn category(ui: &mut Ui, knowledge: &Knowledge, place: usize) -> Option<Near> {
    let attribute = &knowledge.profile().attributes[place];
    let table = if let Near::Table(table) = &attribute.near { table.clone() } else { Table::new() };
    let choices = [
        (Near::None, "none"),
        (Near::Observed, "the values that usually follow"),
        (Near::Table(table.clone()), "those that I list"),
    ];
    let (own, name) = (&attribute.near, format!("Neighbours of {}", attribute.name));
    let chosen = choices.iter().find(|(choice, _)| choice == own).map_or("", |(_, text)| *text);
    let mut near = fields::choice(ui, &name, 210.0, own, chosen, choices).inner.unwrap_or(own.clone());
    if let Near::Table(edited) = &mut near {
        let title = format!("{} listed", words::count(table.len(), "value"));
        let list = CollapsingHeader::new(title).id_salt(&name).default_open(table.is_empty());
        list.show_unindented(ui, |ui| table_lines(ui, knowledge, place, edited));
    }
    Some(near)
}

fn table_lines(ui: &mut Ui, knowledge: &Knowledge, place: usize, edited: &mut Table) {
    let table = edited.clone();
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    let stored = || knowledge.values(place).into_iter().map(str::to_owned);
    let shown = |value: &str| knowledge.profile().shown_value(place, value).into_owned();
    for (value, others) in &table {
        let listed = words::list(others.iter().map(|other| shown(other)));
        let text = format!("{}: {}", shown(value), if others.is_empty() { "choose…" } else { &listed });
        fields::sticky_menu(ui, &words::excerpt(&text), |ui| list_menu(ui, edited, value, stored(), shown));
    }
    fields::sticky_menu(ui, "Add a value", |ui| {
        ScrollArea::vertical().max_height(280.0).show(ui, |ui| {
            for value in stored().filter(|value| !table.contains_key(value)) {
                if fields::item(ui, &shown(&value), true) {
                    edited.insert(value, BTreeSet::new());
                }
            }
        });
    });
}

/// Ticks for the stored values that `value` matches as well.
fn list_menu(
    ui: &mut Ui,
    table: &mut Table,
    value: &str,
    stored: impl Iterator<Item = String>,
    shown: impl Fn(&str) -> String,
) {
    let others = table.entry(value.to_owned()).or_default();
    ScrollArea::vertical().max_height(280.0).show(ui, |ui| {
        for other in stored.filter(|other| other != value) {
            if ui.checkbox(&mut others.contains(&other), shown(&other)).changed() && !others.remove(&other) {
                others.insert(other);
            }
        }
    });
    ui.separator();
    if fields::item(ui, "Remove this line", true) {
        table.remove(value);
    }
}
