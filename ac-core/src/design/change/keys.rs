//! Writing keys and comments as a designer would have.

use toml_edit::{DocumentMut, Table, TableLike, Value};

use crate::base::toml_list;
pub(crate) use crate::base::toml_list::{number, set_or_remove};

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
    toml_list::make_table(document, "play");
    if let Some(play) = document["play"].as_table_like_mut() {
        toml_list::set(play, key, number(value));
    }
}
