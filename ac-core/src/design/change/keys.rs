//! Writing keys and comments as a designer would have.

use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

use crate::base::toml_list;

/// A number without a needless `.0`.
pub(crate) fn number(number: f64) -> Value {
    match number.fract() == 0.0 && number.abs() < 1e15 {
        true => (number as i64).into(),
        false => format!("{number:?}").parse().unwrap_or(number.into()),
    }
}

pub(super) fn numbers(numbers: &[f64]) -> Value {
    numbers.iter().copied().map(number).collect()
}

/// Sets the lines between a table and the one before it.
pub(crate) fn put_above(table: &mut Table, lines: impl IntoIterator<Item = impl AsRef<str>>) {
    let lines: String = lines.into_iter().map(|line| format!("{}\n", line.as_ref())).collect();
    table.decor_mut().set_prefix(format!("\n{lines}"));
}

pub(super) fn remove_keys(table: &mut dyn TableLike, keys: &[&str]) {
    for key in keys {
        table.remove(key);
    }
}

pub(crate) fn set_or_remove(table: &mut dyn TableLike, key: &str, value: Option<impl Into<Value>>) {
    match value {
        Some(value) => toml_list::set(table, key, value),
        None => drop(table.remove(key)),
    }
}

/// Leaves out a key that would only say its default, unless a comment would go with it.
pub(super) fn set_unless_default<T: Into<Value> + PartialEq>(
    table: &mut dyn TableLike,
    key: &str,
    value: T,
    default: T,
) {
    let has_comment = table.get(key).is_some_and(|item| item.to_string().contains('#'));
    set_or_remove(table, key, (value != default || has_comment).then_some(value));
}

/// Sets a key under `[play]`. If that table is new, it goes last.
pub(super) fn set_play(document: &mut DocumentMut, key: &str, value: f64) {
    if !document.contains_key("play") {
        let mut table = Table::new();
        put_above(&mut table, None::<&str>);
        table.set_position(toml_list::last_position(document));
        document["play"] = Item::Table(table);
    }
    if let Some(play) = document["play"].as_table_like_mut() {
        toml_list::set(play, key, number(value));
    }
}
