//! A form for the stage's figures and bars.

use ac_core::{
    Profile,
    import::Table,
    stage::{StageChange, StageList, StageSettings},
    words,
};
use egui::{Grid, ScrollArea, Ui, WidgetType};

use crate::widgets::{self, fields};

/// An entry's keys, and their values as typed.
type StageFields = std::collections::BTreeMap<String, String>;

/// The ways for a figure to face: a key, what it is multiplied by, and what to call that.
const FACINGS: [(&str, &str, &str); 3] = [
    ("facing", "", "Left or right, by the sign of"),
    ("angle", "", "An angle in degrees"),
    ("angle", " * 57.2958", "An angle in radians"),
];
const SIDES: [&str; 3] = ["left", "centre", "right"];

/// What the form shows of one profile and one recording.
pub struct StageForm {
    settings: StageSettings,
    /// The columns that hold numbers, each with the greatest of them.
    columns: Vec<(String, f64)>,
}

impl StageForm {
    /// Reads the profile's stage, and looks through the recording for columns to offer.
    pub fn new(profile: &Profile, table: &Table) -> Self {
        let mut columns = Vec::new();
        for (column, name) in table.columns.names().enumerate() {
            let rows = (0..table.rows).step_by(table.rows / 2000 + 1);
            if let Some(most) = rows.filter_map(|row| table.number(row, column)).reduce(f64::max) {
                columns.push((name.to_owned(), most));
            }
        }
        Self { settings: StageSettings::of(profile), columns }
    }

    /// Returns the change that the user has just made, if any.
    pub fn show(&self, ui: &mut Ui) -> Option<StageChange> {
        let Some((first_column, most)) = self.columns.first() else {
            widgets::note(ui, "This recording has no column of numbers, so there is nothing to draw.");
            return None;
        };
        let (StageSettings { figures, bars, axes, area, flip_y, .. }, mut changes) =
            (&self.settings, Vec::new());
        ui.horizontal(|ui| {
            if ui.button("Add a figure").clicked() {
                let name = format!("figure {}", figures.len() + 1);
                changes
                    .push(StageChange::Add(StageList::Figure, of(&[("name", &name), ("x", first_column)])));
            }
            if ui.button("Add a bar").clicked() {
                changes.push(StageChange::Add(StageList::Bar, bar_of(first_column, *most)));
            }
            let switches = [
                ("axes", "Axes", *axes),
                ("area", "Shade where play happens", *area),
                ("flip_y", "Upside down", *flip_y),
            ];
            for (key, label, mut is_on) in switches {
                if ui.checkbox(&mut is_on, label).changed() {
                    changes.push(StageChange::Switch(key.to_owned(), is_on));
                }
            }
        });
        ScrollArea::both().id_salt("stage form").auto_shrink(false).show(ui, |ui| {
            let headings = ["Figure", "x", "y", "Faces", "Trail, in rows"];
            list(ui, StageList::Figure, &headings, figures, &mut changes, |ui, title, figure| {
                self.figure(ui, title, figure)
            });
            let headings = ["Bar", "Shows", "Empty at", "Full at", "Side"];
            list(ui, StageList::Bar, &headings, bars, &mut changes, |ui, title, bar| {
                self.bar(ui, title, bar)
            });
        });
        changes.pop()
    }

    fn figure(&self, ui: &mut Ui, title: &str, figure: &StageFields) -> StageFields {
        let mut changed = StageFields::new();
        text(ui, title, "name", figure, 110.0, &mut changed);
        for key in ["x", "y"] {
            if let Some(column) = self.column(ui, &format!("{title}: {key}"), get(figure, key)) {
                changed.insert(key.to_owned(), column.0.clone());
            }
        }
        let facing = ["facing", "angle", "towards"].iter().find_map(|&key| figure.get(key));
        let menu = ui.menu_button(facing.map_or("no way".to_owned(), |facing| cut(facing)), |ui| {
            if ui.button("No way").clicked() {
                changed = of(&[("facing", "")]);
            }
            for (key, factor, label) in FACINGS {
                ui.menu_button(label, |ui| {
                    ScrollArea::vertical().show(ui, |ui| {
                        for (column, _) in
                            self.columns.iter().filter(|it| ui.button(words::excerpt(&it.0)).clicked())
                        {
                            let formula = if factor.is_empty() {
                                column.clone()
                            } else {
                                format!("{{{column}}}{factor}")
                            };
                            changed = of(&[(key, &formula)]);
                        }
                    });
                });
            }
        });
        fields::named(menu.response, WidgetType::Button, &format!("{title}: faces"));
        let trail = get(figure, "trail").parse().unwrap_or(0);
        if let Some(trail) = fields::number(ui, &format!("{title}: trail"), trail, 0..=600) {
            changed.insert("trail".to_owned(), trail.to_string());
        }
        changed
    }

    fn bar(&self, ui: &mut Ui, title: &str, bar: &StageFields) -> StageFields {
        let mut changed = StageFields::new();
        text(ui, title, "name", bar, 110.0, &mut changed);
        if let Some((column, most)) = self.column(ui, &format!("{title}: shows"), get(bar, "value")) {
            changed = bar_of(column, *most);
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

    /// A drop-down list of the columns. Returns the one that was picked just now.
    fn column(&self, ui: &mut Ui, name: &str, own: &str) -> Option<&(String, f64)> {
        let names = self.columns.iter().map(|(column, _)| (column.as_str(), words::excerpt(column)));
        let picked = fields::choice(ui, name, 140.0, &own, cut(own), names).inner?;
        self.columns.iter().find(|(column, _)| column == picked)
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

fn text(ui: &mut Ui, title: &str, key: &str, entry: &StageFields, width: f32, changed: &mut StageFields) {
    // A grid would shrink the field to the width of its heading.
    ui.allocate_ui(egui::vec2(width, ui.spacing().interact_size.y), |ui| {
        let hint = if key == "min" { "0" } else { "" };
        if let Some(text) = fields::text(ui, &format!("{title}: {key}"), get(entry, key), hint, width) {
            changed.insert(key.to_owned(), text);
        }
    });
}

fn get<'a>(entry: &'a StageFields, key: &str) -> &'a str {
    entry.get(key).map_or("", String::as_str)
}

fn of(pairs: &[(&str, &str)]) -> StageFields {
    pairs.iter().map(|&(key, text)| (key.to_owned(), text.to_owned())).collect()
}

fn bar_of(column: &str, most: f64) -> StageFields {
    of(&[("name", column), ("value", column), ("max", &most.ceil().max(1.0).to_string())])
}

/// A long formula would push the other fields out of sight.
fn cut(formula: &str) -> String {
    match formula.char_indices().nth(22) {
        Some((end, _)) => words::excerpt(&formula[..end]) + "…",
        None => words::excerpt(formula),
    }
}
