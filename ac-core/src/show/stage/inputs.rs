//! The numbers, conditions and texts that a stage reads from a row.

use std::collections::BTreeMap;

use crate::base::error::{Error, Result};
use crate::base::row::{Columns, Row, fold};
use crate::model::profile::Profile;
use crate::model::profile::formula::{BoundFormula, Formula};
use crate::model::profile::section::Entry;
use crate::model::selector::{BoundCondition, Condition};

/// A constant, or a place among the formulas.
#[derive(Clone, Copy, Debug)]
pub(super) enum Number {
    Constant(f32),
    Formula(usize),
}

/// Places among the conditions. It holds if any of them does, or if there are none.
#[derive(Clone, Debug, Default)]
pub(super) struct When(Vec<usize>);

/// Pieces of text, each followed by the value of a column, given by its place among the columns.
#[derive(Clone, Debug, Default)]
pub(super) struct Text(Vec<(String, Option<usize>)>);

/// Something that names columns, with the line that it stands on.
#[derive(Clone, Debug)]
struct Located<T>(T, String);

fn located<T>(input: T, entry: Entry) -> Located<T> {
    Located(input, entry.error("").place.as_deref().unwrap_or_default().to_owned())
}

/// Everything in a stage that names a column, gathered so that it can be looked up in one go.
#[derive(Clone, Debug, Default)]
pub(super) struct Inputs {
    formulas: Vec<Located<Formula>>,
    conditions: Vec<Located<Condition>>,
    columns: Vec<Located<String>>,
    /// For each of those, the display names of its values.
    names: Vec<BTreeMap<String, String>>,
}

impl Inputs {
    /// Lets texts show the display names of the categories that are read from their columns.
    pub(super) fn take_names(&mut self, profile: &Profile) {
        for Located(column, _) in &self.columns {
            let mut named = profile.attributes.iter().filter(|attribute| !attribute.names.is_empty());
            let attribute =
                named.find(|attribute| attribute.from().is_some_and(|from| fold(from) == fold(column)));
            self.names.push(attribute.map(|attribute| attribute.names.clone()).unwrap_or_default());
        }
    }

    pub(super) fn number(&mut self, entry: Entry) -> Result<Number> {
        if let Ok(number) = entry.number() {
            return Ok(Number::Constant(number as f32));
        }
        let wrong = |_| entry.error(format!("`{}` must be a number, or a column in quotes", entry.key));
        let formula = Formula::parse(entry.text().map_err(wrong)?).map_err(|error| entry.locate(error))?;
        self.formulas.push(located(formula, entry));
        Ok(Number::Formula(self.formulas.len() - 1))
    }

    pub(super) fn when(&mut self, entry: Entry) -> Result<When> {
        let first = self.conditions.len();
        for element in entry.elements() {
            let condition = Condition::parse(element.text()?).map_err(|error| element.locate(error))?;
            self.conditions.push(located(condition, element));
        }
        Ok(When((first..self.conditions.len()).collect()))
    }

    pub(super) fn text(&mut self, entry: Entry) -> Result<Text> {
        let (mut rest, mut pieces) = (entry.text()?, Vec::new());
        while let Some((before, after)) = rest.split_once('{') {
            let unclosed = || entry.error(format!("a `{{` in `{}` has no `}}`", entry.key));
            let (column, after) = after.split_once('}').ok_or_else(unclosed)?;
            pieces.push((before.to_owned(), Some(self.columns.len())));
            self.columns.push(located(column.to_owned(), entry));
            rest = after;
        }
        pieces.push((rest.to_owned(), None));
        Ok(Text(pieces))
    }

    pub(super) fn bind(&self, columns: &Columns) -> Result<BoundInputs> {
        fn all<T, U>(inputs: &[Located<T>], bind: impl Fn(&T) -> Result<U>) -> Result<Vec<U>> {
            let place = |error: Error, line: &str| error.at(format_args!("[stage], {line} of the profile"));
            inputs
                .iter()
                .map(|Located(input, line)| bind(input).map_err(|error| place(error, line)))
                .collect()
        }
        Ok(BoundInputs {
            formulas: all(&self.formulas, |formula| formula.bind(columns))?,
            conditions: all(&self.conditions, |condition| condition.bind(columns))?,
            columns: all(&self.columns, |name| columns.require(name))?,
            names: self.names.clone(),
        })
    }
}

/// [`Inputs`] whose columns have been found in a recording.
#[derive(Clone, Debug)]
pub(super) struct BoundInputs {
    formulas: Vec<BoundFormula>,
    conditions: Vec<BoundCondition>,
    columns: Vec<usize>,
    names: Vec<BTreeMap<String, String>>,
}

impl BoundInputs {
    /// `None` if an input is missing.
    pub(super) fn number(&self, number: Number, row: &Row) -> Option<f32> {
        let value = match number {
            Number::Constant(constant) => constant,
            Number::Formula(place) => self.formulas[place].evaluate(row) as f32,
        };
        value.is_finite().then_some(value)
    }

    pub(super) fn holds(&self, when: &When, row: &Row) -> bool {
        when.0.is_empty() || when.0.iter().any(|&place| self.conditions[place].holds(row))
    }

    pub(super) fn text(&self, text: &Text, row: &Row) -> String {
        let mut filled = String::new();
        for (piece, column) in &text.0 {
            filled += piece;
            let Some(place) = *column else { continue };
            let cell = row.cell(self.columns[place]);
            if let Some(name) = self.names[place].get(&*cell.name()) {
                filled += name;
                continue;
            }
            match (cell.text(), cell.number()) {
                (Some(text), _) => filled += text,
                (None, Some(number)) => filled += &((number * 100.0).round() / 100.0 + 0.0).to_string(),
                (None, None) => filled += "–",
            }
        }
        filled
    }
}
