//! The form's rows for figures and bars.

use ac_core::{
    stage::{StageChange, StageList},
    words,
};
use egui::{Grid, ScrollArea, Ui, WidgetType};

use super::{Offered, StageFields, StageForm, get, of};
use crate::widgets::fields;

/// The ways for a figure to face: a key, what follows the column's name there, and what to call that.
const FACINGS: [(&str, &str, &str); 4] = [
    ("facing", "", "Left or right, by the sign of"),
    ("angle", "", "An angle in degrees"),
    ("angle", " * 57.2958", "An angle in radians"),
    ("heading", "", "A word such as left or north"),
];
const SIDES: [&str; 3] = ["left", "centre", "right"];

impl StageForm {
    pub(super) fn figures_and_bars(&self, ui: &mut Ui, changes: &mut Vec<StageChange>) {
        let headings = ["Figure", "x", "y", "Faces", "Size", "Colour", "Carries", "Trail"];
        list(ui, StageList::Figure, &headings, &self.settings.figures, changes, |ui, title, figure| {
            self.figure(ui, title, figure)
        });
        let headings = ["Bar", "Shows", "Empty at", "Full at", "Side"];
        list(ui, StageList::Bar, &headings, &self.settings.bars, changes, |ui, title, bar| {
            self.bar(ui, title, bar)
        });
    }

    fn figure(&self, ui: &mut Ui, title: &str, figure: &StageFields) -> StageFields {
        let mut changed = StageFields::new();
        text(ui, title, "name", figure, 80.0, &mut changed);
        for key in ["x", "y"] {
            if let Some(column) = self.column(ui, &format!("{title}: {key}"), get(figure, key)) {
                changed.insert(key.to_owned(), column.name.clone());
            }
        }
        let facing = ["facing", "angle", "towards", "heading"].iter().find_map(|&key| figure.get(key));
        let menu = ui.menu_button(facing.map_or("no way".to_owned(), |facing| cut(facing)), |ui| {
            if ui.button("No way").clicked() {
                changed = of(&[("facing", "")]);
            }
            for (key, factor, label) in FACINGS {
                ui.menu_button(label, |ui| {
                    ScrollArea::vertical().show(ui, |ui| {
                        let suited = self.columns.iter().filter(|it| it.most.is_none() == (key == "heading"));
                        for Offered { name, .. } in
                            suited.filter(|it| ui.button(words::excerpt(&it.name)).clicked())
                        {
                            let is_plain = factor.is_empty() && key != "heading";
                            changed = of(&[(
                                key,
                                &if is_plain { name.clone() } else { format!("{{{name}}}{factor}") },
                            )]);
                        }
                    });
                });
            }
        });
        fields::named(menu.response, WidgetType::Button, &format!("{title}: faces"));
        text(ui, title, "size", figure, 40.0, &mut changed);
        super::colour(ui, title, figure, &mut changed);
        self.shown_column(ui, title, "holds", figure, &mut changed);
        let trail = get(figure, "trail").parse().unwrap_or(0);
        if let Some(trail) = fields::number(ui, &format!("{title}: trail"), trail, 0..=600) {
            changed.insert("trail".to_owned(), trail.to_string());
        }
        changed
    }

    fn bar(&self, ui: &mut Ui, title: &str, bar: &StageFields) -> StageFields {
        let mut changed = StageFields::new();
        text(ui, title, "name", bar, 110.0, &mut changed);
        if let Some(column) = self.column(ui, &format!("{title}: shows"), get(bar, "value")) {
            changed = bar_of(column);
            // A name of the designer's own stays.
            if get(bar, "name") != get(bar, "value") {
                changed.remove("name");
            }
        }
        text(ui, title, "min", bar, 70.0, &mut changed);
        text(ui, title, "max", bar, 70.0, &mut changed);
        let own = bar.get("side").map_or(SIDES[0], String::as_str);
        let side =
            fields::choice(ui, &format!("{title}: side"), 80.0, &own, own, SIDES.map(|side| (side, side)));
        changed.extend(side.inner.map(|side| ("side".to_owned(), side.to_owned())));
        changed
    }

    /// A drop-down list of the columns of numbers. Returns the one that was picked just now.
    fn column(&self, ui: &mut Ui, name: &str, own: &str) -> Option<&Offered> {
        let names = self.numbers().map(|column| (column.name.as_str(), words::excerpt(&column.name)));
        let picked = fields::choice(ui, name, 90.0, &own, cut(own), names).inner?;
        self.numbers().find(|column| column.name == picked)
    }
}

/// A row for each of a list's entries. `row` draws its fields, and returns those that were changed.
fn list(
    ui: &mut Ui,
    list: StageList,
    headings: &[&str],
    entries: &[StageFields],
    changes: &mut Vec<StageChange>,
    mut row: impl FnMut(&mut Ui, &str, &StageFields) -> StageFields,
) {
    if entries.is_empty() {
        return;
    }
    Grid::new(headings[0]).spacing([8.0, 2.0]).show(ui, |ui| {
        for heading in headings {
            ui.weak(*heading);
        }
        ui.end_row();
        for (place, entry) in entries.iter().enumerate() {
            let title = format!("{} {}", headings[0], place + 1);
            let changed = row(ui, &title, entry);
            if !changed.is_empty() {
                changes.push(StageChange::Set(list, place, changed));
            }
            let remove = fields::cross(ui, "Remove");
            if fields::named(remove, WidgetType::Button, &format!("{title}: remove")).clicked() {
                changes.push(StageChange::Remove(list, place));
            }
            ui.end_row();
        }
    });
}

pub(super) fn text(
    ui: &mut Ui,
    title: &str,
    key: &str,
    entry: &StageFields,
    width: f32,
    changed: &mut StageFields,
) {
    // A grid would shrink the field to the width of its heading.
    ui.allocate_ui(egui::vec2(width, ui.spacing().interact_size.y), |ui| {
        let hint = if key == "min" { "0" } else { "" };
        if let Some(text) = fields::text(ui, &format!("{title}: {key}"), get(entry, key), hint, width) {
            changed.insert(key.to_owned(), text);
        }
    });
}

pub(super) fn bar_of(Offered { name, most, .. }: &Offered) -> StageFields {
    of(&[("name", name), ("value", name), ("max", &most.unwrap_or(1.0).ceil().max(1.0).to_string())])
}

/// A long formula would push the other fields out of sight.
pub(super) fn cut(formula: &str) -> String {
    match formula.char_indices().nth(16) {
        Some((end, _)) => words::excerpt(&formula[..end]) + "…",
        None => words::excerpt(formula),
    }
}
