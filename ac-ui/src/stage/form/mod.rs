//! The editor of the stage: tools to draw with, and a form for its shapes, figures and bars.

mod lists;
mod shape;

use std::{collections::BTreeSet, path::Path};

use ac_core::{
    Profile, Result,
    import::Table,
    stage::{ShapeKind, Sprite, Stage, StageChange, StageList, StageSettings},
    words,
};
use egui::{ScrollArea, Sense, Ui};

use super::{
    Audience,
    pen::{Pen, Tool},
};
use crate::widgets::{self, fields};

/// An entry's keys, and their values as typed.
pub(super) type StageFields = std::collections::BTreeMap<String, String>;

/// A column with more values than this offers none of them.
const MOST_VALUES: usize = 40;
const TOOLS: [(Tool, &str, &str); 7] = [
    (Tool::Move, "Move", "Click a shape to change it. Drag it, or one of its dots"),
    (Tool::Draw(ShapeKind::Box), "Box", "Drag from corner to corner"),
    (Tool::Draw(ShapeKind::Circle), "Circle", "Drag from its centre outwards"),
    (Tool::Draw(ShapeKind::Line), "Line", "Drag from end to end"),
    (Tool::Draw(ShapeKind::Polygon), "Polygon", "Click each corner, and then the first again"),
    (
        Tool::Draw(ShapeKind::Tiles),
        "Tiles",
        "Click or drag to paint. Press Tiles again for tiles of another kind",
    ),
    (Tool::Erase, "Erase", "Click or drag over tiles"),
];

/// A column of the recording.
struct Offered {
    name: String,
    /// The greatest of its numbers, if it has any.
    most: Option<f64>,
    values: BTreeSet<String>,
}

/// What the editor shows of one profile and one recording.
pub struct StageForm {
    settings: StageSettings,
    columns: Vec<Offered>,
    pen: Pen,
    /// Whether the figures and bars are listed, in place of the drawing tools.
    lists_figures: bool,
}

/// What the user has just asked of the editor.
pub enum Wish {
    /// This change.
    Change(StageChange),
    /// To choose a picture's file.
    Picture,
}

impl StageForm {
    /// Reads the profile's stage, and looks through the recording for columns to offer.
    pub fn new(profile: &Profile, table: &Table) -> Self {
        let rows = (0..table.rows).step_by(table.rows / 2000 + 1);
        let offer = |(column, name): (usize, &str)| {
            let mut values =
                BTreeSet::from_iter(rows.clone().map(|row| table.name(row, column).into_owned()));
            values = if values.len() > MOST_VALUES { BTreeSet::new() } else { values };
            let most = rows.clone().filter_map(|row| table.number(row, column)).reduce(f64::max);
            Offered { name: name.to_owned(), most, values }
        };
        let settings = StageSettings::of(profile);
        let columns = table.columns.names().enumerate().map(offer).collect();
        Self { lists_figures: settings.figures.is_empty(), settings, columns, pen: Pen::default() }
    }

    /// Takes up a changed profile, and keeps the tool and the shape in hand.
    pub fn follow(&mut self, profile: &Profile) {
        self.settings = StageSettings::of(profile);
        self.pen.figure.take_if(|figure| *figure >= self.settings.figures.len());
    }

    /// Fills `ui` with the stage, to be drawn on.
    pub fn show_stage(
        &mut self,
        ui: &mut Ui,
        stage: &Stage,
        table: &Table,
        row: usize,
    ) -> Option<StageChange> {
        let painted = super::paint(ui, stage, (table, row), Audience::Onlooker, Sense::CLICK | Sense::DRAG);
        self.pen.follow(&painted, stage, &self.settings)
    }

    /// The change that puts a picture on whatever is being drawn on.
    pub fn adding_picture(
        &mut self,
        path: &Path,
        stage: &Stage,
        table: &Table,
        row: usize,
    ) -> Result<StageChange> {
        let (name, scene) =
            (path.file_stem().unwrap_or_default().to_string_lossy(), stage.scene(table, row, false));
        let change = stage.adding_picture(Sprite::load(path)?, &name, self.pen.figure_in(&scene));
        self.pen.take(Tool::Move);
        (self.pen.selected, self.lists_figures) = (Some(0), false);
        Ok(change)
    }

    /// The form. `shown` is the stage and the row in view, if there is a stage.
    pub fn show(&mut self, ui: &mut Ui, shown: Option<(&Stage, &Table, usize)>) -> Option<Wish> {
        if self.numbers().next().is_none() {
            widgets::note(ui, "This recording has no column of numbers, so there is nothing to draw.");
            return None;
        }
        let (mut changes, mut wants_picture) = (Vec::new(), false);
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut self.lists_figures, false, "Shapes");
            ui.selectable_value(&mut self.lists_figures, true, "Figures and bars");
            ui.separator();
            self.switches(ui, &mut changes);
        });
        ScrollArea::both().id_salt("stage form").auto_shrink(false).show(ui, |ui| match shown {
            Some(shown) if !self.lists_figures => {
                wants_picture = self.tools(ui, shown, &mut changes);
                self.shape(ui, &mut changes);
            }
            _ => {
                ui.horizontal(|ui| self.additions(ui, &mut changes));
                self.figures_and_bars(ui, &mut changes);
            }
        });
        changes.pop().map(Wish::Change).or(wants_picture.then_some(Wish::Picture))
    }

    fn numbers(&self) -> impl Iterator<Item = &Offered> {
        self.columns.iter().filter(|column| column.most.is_some())
    }

    fn switches(&self, ui: &mut Ui, changes: &mut Vec<StageChange>) {
        let StageSettings { axes, area, flip_y, grid, rate, .. } = self.settings;
        let switches = [
            ("grid", "Grid", grid),
            ("axes", "Axes", axes),
            ("area", "Shading", area),
            ("flip_y", "Upside down", flip_y),
        ];
        for (key, label, mut is_on) in switches {
            if ui.checkbox(&mut is_on, label).changed() {
                changes.push(StageChange::Switch(key.to_owned(), is_on));
            }
        }
        changes.extend(rate_field(ui, "Rate of rows", Some(rate)));
        ui.label("rows a second");
    }

    fn additions(&self, ui: &mut Ui, changes: &mut Vec<StageChange>) {
        let Some(first) = self.numbers().next() else { return };
        if ui.button("Add a figure").clicked() {
            let name = format!("figure {}", self.settings.figures.len() + 1);
            changes.push(StageChange::Add(StageList::Figure, of(&[("name", &name), ("x", &first.name)])));
        }
        if ui.button("Add a bar").clicked() {
            changes.push(StageChange::Add(StageList::Bar, lists::bar_of(first)));
        }
    }

    /// Returns whether a picture is wanted.
    fn tools(
        &mut self,
        ui: &mut Ui,
        (stage, table, row): (&Stage, &Table, usize),
        changes: &mut Vec<StageChange>,
    ) -> bool {
        let bar = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.label("On");
            let name = |figure: Option<usize>| match figure
                .map(|it| (it, get(&self.settings.figures[it], "name")))
            {
                None => "the arena".to_owned(),
                Some((place, "")) => format!("figure {}", place + 1),
                Some((_, name)) => words::excerpt(name),
            };
            let all =
                [None].into_iter().chain((0..self.settings.figures.len()).map(Some)).map(|it| (it, name(it)));
            if let Some(figure) =
                fields::choice(ui, "Draw on", 90.0, &self.pen.figure, name(self.pen.figure), all).inner
            {
                (self.pen.figure, self.pen.selected) = (figure, None);
            }
            for (tool, label, help) in TOOLS {
                if ui.selectable_label(self.pen.tool == tool, label).on_hover_text(help).clicked() {
                    self.pen.take(tool);
                }
            }
            let wants_picture = widgets::button(
                ui,
                "Picture…",
                "The background, or a figure's look. You can drop one here too",
            );
            if self.pen.figure.is_some()
                && !self.settings.entries(self.pen.list()).is_empty()
                && widgets::button(
                    ui,
                    "Leave a copy",
                    "Its outline stays in the arena where it now is, as a goal does",
                )
            {
                changes.extend(
                    self.pen.figure_in(&stage.scene(table, row, false)).map(|it| stage.leaving_a_copy(it)),
                );
            }
            wants_picture
        });
        let help = TOOLS.iter().find(|it| it.0 == self.pen.tool).map_or("", |it| it.2);
        let frame = if self.pen.figure.is_some() {
            " What is drawn on a figure moves and turns with it."
        } else {
            ""
        };
        widgets::note(ui, format!("{help}.{frame}"));
        bar.inner
    }

    /// A list of the columns, for a key whose text is one column's value.
    fn shown_column(
        &self,
        ui: &mut Ui,
        title: &str,
        key: &str,
        entry: &StageFields,
        changed: &mut StageFields,
    ) {
        let all = self.columns.iter().map(|it| (format!("{{{}}}", it.name), words::excerpt(&it.name)));
        let (own, none) = (get(entry, key).to_owned(), (String::new(), "nothing".to_owned()));
        let shown = if own.is_empty() { none.1.clone() } else { lists::cut(own.trim_matches(['{', '}'])) };
        let picked =
            fields::choice(ui, &format!("{title}: {key}"), 90.0, &own, shown, [none].into_iter().chain(all));
        changed.extend(picked.inner.map(|text| (key.to_owned(), text)));
    }
}

/// A field for the rows a second, which is empty while they are not known.
pub fn rate_field(ui: &mut Ui, name: &str, rate: Option<f64>) -> Option<StageChange> {
    let typed = fields::text(ui, name, &rate.map_or(String::new(), |rate| rate.to_string()), "60", 44.0)?;
    typed.trim().replace(',', ".").parse().ok().map(StageChange::Rate)
}

fn colour(ui: &mut Ui, title: &str, entry: &StageFields, changed: &mut StageFields) {
    let own = get(entry, "colour");
    let all = Stage::colours().map(|(name, rgba)| {
        (
            name,
            egui::RichText::new(format!("⏹ {name}"))
                .color(super::colour(rgba).lerp_to_gamma(super::TEXT, 0.4)),
        )
    });
    let picked = fields::choice(
        ui,
        &format!("{title}: colour"),
        70.0,
        &own,
        if own.is_empty() { "usual" } else { own },
        all,
    );
    changed.extend(picked.inner.map(|name| ("colour".to_owned(), name.to_owned())));
}

fn get<'a>(entry: &'a StageFields, key: &str) -> &'a str {
    entry.get(key).map_or("", String::as_str)
}

fn of(pairs: &[(&str, &str)]) -> StageFields {
    pairs.iter().map(|&(key, text)| (key.to_owned(), text.to_owned())).collect()
}
