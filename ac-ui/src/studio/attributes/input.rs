//! The fields that say what an attribute is read from, and the form for a new attribute.

use ac_core::{
    Columns, Profile,
    attributes::{self, AttributeChange, Input},
    limits,
};
use egui::{DragValue, TextEdit, Ui};

use super::work::Work;
use crate::widgets::{self, SelectorBox, fields};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Source {
    #[default]
    Formula,
    Change,
    Previous,
}

pub(super) struct InputForm {
    source: Source,
    formula: String,
    field: SelectorBox,
    rows: usize,
    /// A full turn, if it is the change of an angle.
    turn: Option<f64>,
    previous: String,
    back: usize,
}

impl Default for InputForm {
    fn default() -> Self {
        let (source, formula, field) = Default::default();
        Self { source, formula, field, rows: 4, turn: None, previous: "action".to_owned(), back: 1 }
    }
}

impl InputForm {
    pub(super) fn of(input: &Input) -> Self {
        match input.clone() {
            Input::Formula(formula) => Self { formula, ..Self::default() },
            Input::Change(formula, rows, turn) => {
                Self { source: Source::Change, formula, rows, turn, ..Self::default() }
            }
            Input::Previous(previous, back) => {
                Self { source: Source::Previous, previous, back, ..Self::default() }
            }
        }
    }

    pub(super) fn input(&self) -> Input {
        match self.source {
            Source::Formula => Input::Formula(self.formula.trim().to_owned()),
            Source::Change => Input::Change(self.formula.trim().to_owned(), self.rows, self.turn),
            Source::Previous => Input::Previous(self.previous.clone(), self.back),
        }
    }

    /// Returns whether Enter was pressed in the formula.
    pub(super) fn show(&mut self, ui: &mut Ui, profile: &Profile, columns: Option<&Columns>) -> bool {
        ui.horizontal(|ui| {
            widgets::cell(ui, 70.0, "Read from");
            ui.radio_value(&mut self.source, Source::Formula, "A column or formula");
            ui.radio_value(&mut self.source, Source::Change, "How fast one changes");
            ui.radio_value(&mut self.source, Source::Previous, "An earlier step");
        });
        let row = ui.horizontal(|ui| {
            widgets::cell(ui, 70.0, "");
            if self.source == Source::Previous {
                self.history(ui, profile);
                return false;
            }
            widgets::column(ui, 420.0, |ui| {
                self.field.show_with(ui, "Formula, such as abs(opp_x - self_x)", &mut self.formula, |text| {
                    columns.map(|columns| attributes::complete_formula(text, columns)).unwrap_or_default()
                })
            });
            if self.source == Source::Change {
                ui.add(
                    DragValue::new(&mut self.rows)
                        .range(1..=limits::HISTORY)
                        .speed(0.1)
                        .prefix("over ")
                        .suffix(" rows"),
                );
            }
            self.field.submitted()
        });
        row.inner
    }

    fn history(&mut self, ui: &mut Ui, profile: &Profile) {
        let attributes = profile.attributes.iter().map(|attribute| attribute.name.as_str());
        let names = ["action", "duration"].into_iter().chain(attributes).map(|name| (name.to_owned(), name));
        let chosen =
            fields::choice(ui, "What of the earlier step", 220.0, &self.previous, &self.previous, names);
        self.previous = chosen.inner.unwrap_or(self.previous.clone());
        ui.add(DragValue::new(&mut self.back).range(1..=limits::HISTORY).speed(0.1));
        ui.label("steps back");
    }
}

#[derive(Default)]
pub(super) struct NewAttribute {
    name: String,
    form: InputForm,
}

impl NewAttribute {
    pub(super) fn show(&mut self, ui: &mut Ui, profile: &Profile, work: &Work) -> Option<AttributeChange> {
        widgets::note(
            ui,
            "An attribute is one thing that the player could see before acting. Click the formula to choose among the columns.",
        );
        let entered = self.form.show(ui, profile, work.columns());
        let input = self.form.input();
        let suggested = input.suggested_name(profile);
        ui.horizontal(|ui| {
            let label = widgets::cell(ui, 70.0, "Name");
            ui.add(TextEdit::singleline(&mut self.name).hint_text(&suggested).desired_width(260.0))
                .labelled_by(label.id);
        });
        let is_whole = self.form.source == Source::Previous || !self.form.formula.trim().is_empty();
        let possible = is_whole && work.can_learn() && !work.is_changing();
        let name = if self.name.trim().is_empty() { suggested } else { self.name.trim().to_owned() };
        (widgets::main_button(ui, "Add it", possible) || entered && possible)
            .then_some(AttributeChange::Add(name, input))
    }
}
