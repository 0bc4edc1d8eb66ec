//! Writing an attribute's name, input and bins into its table.

use std::collections::BTreeSet;

use toml_edit::{Array, Table, TableLike};

use super::keys::{number, numbers, put_above, remove_keys, set_or_remove};
use crate::base::toml_list;
use crate::model::profile::{Attribute, Profile};

/// What an attribute is read from.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// A column, or arithmetic on columns.
    Formula(String),
    /// The change of a formula over this many rows. For an angle, also a full turn.
    Change(String, usize, Option<f64>),
    /// `action`, `duration` or an attribute, this many steps back.
    Previous(String, usize),
}

impl Input {
    pub(crate) fn of(attribute: &Attribute) -> Self {
        let from = attribute.from().unwrap_or_default().to_owned();
        match (attribute.previous(), attribute.change) {
            (Some((of, back)), _) => Self::Previous(of.to_owned(), back),
            (None, Some(rows)) => Self::Change(from, rows, attribute.turn),
            (None, None) => Self::Formula(from),
        }
    }

    /// A name for a new attribute with this input, which `profile` does not have yet.
    pub fn suggested_name(&self, profile: &Profile) -> String {
        let text = match self {
            Self::Formula(from) => from.clone(),
            Self::Change(from, ..) => format!("{from} change"),
            Self::Previous(of, 1) => format!("last {of}"),
            Self::Previous(of, back) => format!("{of} {back} back"),
        };
        let words: Vec<&str> =
            text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        unused(&words.join("_"), &mut profile.inputs().map(|attribute| attribute.name.clone()).collect())
    }

    /// Whether an attribute with this input can have bins of its own.
    pub(crate) fn may_have_bins(&self) -> bool {
        !matches!(self, Self::Previous(of, _) if of != "duration")
    }

    pub(super) fn write(&self, table: &mut dyn TableLike) {
        match self {
            Self::Formula(from) => {
                remove_keys(table, &["previous", "back", "change", "turn"]);
                toml_list::set(table, "from", from.trim());
            }
            Self::Change(from, rows, turn) => {
                remove_keys(table, &["previous", "back"]);
                toml_list::set(table, "from", from.trim());
                toml_list::set(table, "change", *rows as i64);
                set_or_remove(table, "turn", turn.map(number));
            }
            Self::Previous(of, back) => {
                remove_keys(table, &["from", "change", "turn"]);
                toml_list::set(table, "previous", of);
                toml_list::set(table, "back", *back as i64);
            }
        }
        if !self.may_have_bins() {
            remove_keys(table, &["cuts", "bins", "range", "labels", "names"]);
        }
    }
}

/// How an attribute's values are grouped.
#[derive(Clone, Debug, PartialEq)]
pub enum Bins {
    /// Not at all: it is a category.
    None,
    /// By these rising borders.
    Cuts(Vec<f64>),
    /// In this many bins, evenly spaced between two numbers.
    Even(usize, [f64; 2]),
}

impl Bins {
    /// Labels stay only with cuts, where the caller may carry them over.
    pub(super) fn write(&self, table: &mut dyn TableLike) {
        match self {
            Self::None => remove_keys(table, &["cuts", "bins", "range", "labels"]),
            Self::Cuts(cuts) => {
                remove_keys(table, &["bins", "range", "names"]);
                toml_list::set(table, "cuts", numbers(cuts));
            }
            Self::Even(count, range) => {
                remove_keys(table, &["cuts", "labels", "names"]);
                toml_list::set(table, "bins", *count as i64);
                toml_list::set(table, "range", numbers(range));
            }
        }
    }
}

/// A new attribute's table, without the keys that would only say their defaults.
pub(super) fn table(name: &str, input: &Input, bins: &Bins) -> Table {
    let mut table = Table::from_iter([("name", name)]);
    input.write(&mut table);
    match input {
        Input::Formula(from) if from == name => remove_keys(&mut table, &["from"]),
        Input::Previous(_, 1) => remove_keys(&mut table, &["back"]),
        _ => {}
    }
    bins.write(&mut table);
    table
}

pub(crate) fn axis_table(column: &str, relative_to: Option<&str>, thirds: &Bins) -> Table {
    // A `+` joins the parts of an action's name.
    let mut table = Table::from_iter([("name", column.replace('+', "_"))]);
    set_or_remove(&mut table, "from", column.contains('+').then_some(column));
    set_or_remove(&mut table, "relative_to", relative_to);
    thirds.write(&mut table);
    toml_list::set(&mut table, "labels", Array::from_iter(["low", "middle", "high"]));
    put_above(
        &mut table,
        ["# An analog control. Its bins name the action, and an answer gives its exact value."],
    );
    table
}

/// `name`, numbered if it is taken. The result is taken from then on.
pub(crate) fn unused(name: &str, taken: &mut BTreeSet<String>) -> String {
    let mut free = name.to_owned();
    let mut number = 1;
    while !taken.insert(free.clone()) {
        number += 1;
        free = format!("{name}_{number}");
    }
    free
}

/// A column's name as arithmetic must spell it.
pub(crate) fn column_term(name: &str) -> String {
    let is_word = name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '.'));
    if is_word && name.starts_with(char::is_alphabetic) { name.to_owned() } else { format!("{{{name}}}") }
}
