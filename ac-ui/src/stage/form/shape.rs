//! The form's rows for the shape in hand: its look, and the columns that it depends on.

use ac_core::{
    Selector,
    stage::{ShapeKind, StageChange},
    words,
};
use egui::{ScrollArea, Ui, WidgetType};

use super::{Offered, StageFields, StageForm, colour, get, lists};
use crate::widgets::{self, fields};

const TITLE: &str = "Shape";

fn kind_of(shape: &StageFields) -> &'static str {
    ShapeKind::ALL.iter().map(|kind| kind.key()).find(|&key| shape.contains_key(key)).unwrap_or("box")
}

impl StageForm {
    pub(super) fn shape(&mut self, ui: &mut Ui, changes: &mut Vec<StageChange>) {
        let (list, mut changed) = (self.pen.list(), StageFields::new());
        let shapes = self.settings.entries(list);
        let name = |place: usize| {
            let shape = &shapes[place];
            let detail = ["picture", "label", "holds", "colour"].iter().find_map(|&key| shape.get(key));
            format!("{}. {} {}", place + 1, kind_of(shape), detail.map_or(String::new(), |it| lists::cut(it)))
        };
        let selected = self.pen.selected.filter(|&place| place < shapes.len());
        let row = ui.horizontal(|ui| {
            // A shape that its condition hides cannot be clicked.
            let (all, shown) = (
                (0..shapes.len()).map(|it| (Some(it), name(it))),
                selected.map_or("No shape in hand".into(), name),
            );
            let picked = fields::choice(ui, "The shape in hand", 130.0, &selected, shown, all).inner;
            let Some(place) = selected else { return picked };
            colour(ui, TITLE, &shapes[place], &mut changed);
            let mut is_filled = get(&shapes[place], "filled") != "false";
            if ui.checkbox(&mut is_filled, "Filled").changed() {
                changed.insert("filled".to_owned(), if is_filled { "" } else { "false" }.to_owned());
            }
            ui.label("At")
                .on_hover_text("Its numbers. Any can be a column, or arithmetic on columns, in quotes");
            lists::text(ui, TITLE, kind_of(&shapes[place]), &shapes[place], 220.0, &mut changed);
            if ui.button("Remove").clicked() {
                changes.push(StageChange::Remove(list, place));
                return Some(None);
            }
            picked
        });
        if let Some(place) = selected {
            ui.horizontal(|ui| self.dependencies(ui, &shapes[place], &mut changed));
            changes.extend((!changed.is_empty()).then_some(StageChange::Set(list, place, changed)));
        }
        self.pen.selected = row.inner.unwrap_or(self.pen.selected);
    }

    fn dependencies(&self, ui: &mut Ui, shape: &StageFields, changed: &mut StageFields) {
        ui.label("Says");
        lists::text(ui, TITLE, "label", shape, 130.0, changed);
        let names = self.columns.iter().map(|it| (it.name.as_str(), words::excerpt(&it.name)));
        if let Some(column) = fields::choice(ui, "Add a column's value", 30.0, &"", "+ value", names).inner {
            changed.insert("label".to_owned(), format!("{} {{{column}}}", get(shape, "label")));
        }
        ui.label("Holds");
        self.shown_column(ui, TITLE, "holds", shape, changed);
        ui.label("Shown");
        let menu = ui.menu_button(if shape.contains_key("when") { "when" } else { "always" }, |ui| {
            changed.extend(ui.button("Always").clicked().then(|| ("when".to_owned(), String::new())));
            ScrollArea::vertical().show(ui, |ui| {
                for column in &self.columns {
                    let chosen =
                        ui.menu_button(words::excerpt(&column.name), |ui| conditions(ui, column)).inner;
                    changed.extend(chosen.flatten().map(|when| ("when".to_owned(), when)));
                }
            });
        });
        fields::named(menu.response, WidgetType::Button, "Shape: shown");
        if shape.contains_key("when") {
            lists::text(ui, TITLE, "when", shape, 140.0, changed);
        }
    }
}

/// The items for a column, which give a condition when they are clicked.
fn conditions(ui: &mut Ui, Offered { name, most, values }: &Offered) -> Option<String> {
    let values = Vec::from_iter(values.iter().map(|value| Selector::quote(value)));
    let mut all = Vec::from_iter(
        ["=", "!="].iter().flat_map(|is| values.iter().map(move |value| format!("{is} {value}"))),
    );
    // A number to begin with, which can then be typed over.
    all.extend(most.iter().flat_map(|most| ["<", ">="].map(|is| format!("{is} {}", (most / 2.0).ceil()))));
    if all.is_empty() {
        widgets::note(ui, "It has too many values to list.");
    }
    let list = ScrollArea::vertical()
        .show(ui, |ui| all.iter().filter(|it| ui.button(words::excerpt(it)).clicked()).last());
    Some(format!("{} {}", Selector::quote_attribute(name), list.inner?))
}
