//! One attribute: its name, what it is read from, and its values.

use ac_core::{
    attributes::{AttributeChange, Definition, Spread},
    words,
};
use egui::Ui;

use super::{bins, input::InputForm, work::Work};
use crate::{
    document::Document,
    kit::Cached,
    studio::{chart, parts},
    theme::Palette,
    widgets::{self, fields},
};

/// What an attribute holds.
pub(super) struct Contents {
    /// By bin, or by a category's value.
    pub(super) values: Spread,
    /// Before they are cut, if they are numbers and the recordings are at hand.
    pub(super) numbers: Option<Spread>,
}

#[derive(Default)]
pub(super) struct Editor {
    /// The version of the document and the attribute that `form` was filled from.
    filled_from: Option<(u64, usize)>,
    form: InputForm,
    /// By the version of the document, and whether the recordings have been read.
    contents: Cached<(u64, bool), Contents>,
}

impl Editor {
    pub(super) fn is_busy(&self) -> bool {
        self.contents.is_busy()
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        place: usize,
        definition: &Definition,
        work: &Work,
    ) -> Option<AttributeChange> {
        let profile = document.knowledge().profile();
        let name = &profile.attributes[place].name;
        if self.filled_from.replace((document.version(), place)) != self.filled_from {
            self.form = InputForm::of(&definition.input);
        }
        let mut change = heading(ui, name, definition);
        ui.add_enabled_ui(work.can_learn(), |ui| {
            let entered = self.form.show(ui, profile, work.columns());
            let input = self.form.input();
            if input != definition.input && (widgets::main_button(ui, "Apply", true) || entered) {
                change = Some(AttributeChange::Input(name.clone(), input));
            }
        });
        ui.separator();
        ui.push_id("values", |ui| self.values(ui, document, place, definition, work)).inner.or(change)
    }

    fn values(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        place: usize,
        definition: &Definition,
        work: &Work,
    ) -> Option<AttributeChange> {
        let (knowledge, may_have_bins) = (document.knowledge().clone(), definition.may_have_bins);
        let shelf = work.shelf().filter(|_| may_have_bins).cloned();
        let inputs = (document.version(), shelf.is_some());
        let contents = self.contents.get(ui.ctx(), place as u64, inputs, move |_, _| {
            let numbers = match shelf {
                Some(shelf) => Spread::of_numbers(&knowledge, place, &shelf.learned)?,
                None => None,
            };
            Ok(Contents { values: Spread::of_values(&knowledge, place), numbers })
        });
        let attribute = &document.knowledge().profile().attributes[place];
        match contents {
            None => drop(ui.weak("Counting…")),
            Some(Err(error)) => parts::problem(ui, error),
            Some(Ok(contents)) if may_have_bins => {
                return bins::show(ui, attribute, definition, contents, work);
            }
            Some(Ok(contents)) => {
                widgets::note(ui, "A history has the values of what it follows.");
                chart::key(ui, &contents.values);
                chart::value_rows(ui, &contents.values);
            }
        }
        None
    }
}

fn heading(ui: &mut Ui, name: &str, definition: &Definition) -> Option<AttributeChange> {
    let mut change = None;
    ui.horizontal(|ui| {
        widgets::cell(ui, 70.0, "Name");
        if let Some(new) = fields::text(ui, &format!("Name of {name}"), name, "Name", 260.0) {
            change = Some(AttributeChange::Rename(name.to_owned(), new));
        }
        if widgets::button(ui, "Remove", "The agent no longer sees it") {
            change = Some(AttributeChange::Remove(name.to_owned()));
        }
        match &definition.levels[..] {
            [] => ui.colored_label(
                Palette::of(ui).warning,
                "No confidence level looks at it. “Tune again” may find a use.",
            ),
            [only] => widgets::note(ui, format!("Confidence level {only} looks at it.")),
            several => {
                let levels = words::list(several.iter().map(usize::to_string));
                widgets::note(ui, format!("Confidence levels {levels} look at it."))
            }
        };
    });
    change
}
