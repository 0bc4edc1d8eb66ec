//! A script's dictionary as a row.

use ac_core::{Columns, Result, Row};
use godot::prelude::*;

use crate::log::wrong;

/// A vector is a column for each of its parts, named with these endings.
const ENDINGS: [&str; 3] = ["_x", "_y", "_z"];

/// Whole numbers from here up are ids, which keep all their digits as text.
const LONG_ID: u64 = 10_u64.pow(15);

/// The names of the columns that these values fill, in order.
pub(crate) fn column_names(values: &AnyDictionary) -> Vec<String> {
    let mut names = Vec::new();
    for (key, value) in values.iter_shared() {
        let endings = match value.get_type() {
            VariantType::VECTOR2 | VariantType::VECTOR2I => &ENDINGS[..2],
            VariantType::VECTOR3 | VariantType::VECTOR3I => &ENDINGS[..],
            _ => &[""],
        };
        for ending in endings {
            names.push(format!("{key}{ending}"));
        }
    }
    names
}

/// A row with these columns, in which every value is missing.
pub(crate) fn empty(names: &[String]) -> Result<Row> {
    if names.is_empty() {
        return Err(wrong("the first row is empty; it must have every column"));
    }
    let columns = Columns::new(names);
    for name in names {
        columns.of_game(name)?;
    }
    Ok(Row::new(&columns))
}

/// Sets every value that it can, so that one bad entry costs a recording no other, and gives the first error.
pub(crate) fn fill(row: &mut Row, values: &AnyDictionary) -> Result<()> {
    let mut outcome = Ok(());
    for (key, value) in values.iter_shared() {
        outcome = outcome.and(set_entry(row, &key.to_string(), &value));
    }
    outcome
}

fn set_entry(row: &mut Row, name: &str, value: &Variant) -> Result<()> {
    match value.get_type() {
        VariantType::VECTOR2 => set_parts(row, name, &value.to::<Vector2>().to_array()),
        VariantType::VECTOR3 => set_parts(row, name, &value.to::<Vector3>().to_array()),
        VariantType::VECTOR2I => set_parts(row, name, &value.to::<Vector2i>().to_array()),
        VariantType::VECTOR3I => set_parts(row, name, &value.to::<Vector3i>().to_array()),
        VariantType::NIL if row.columns().find(name).is_none() => clear_vector(row, name),
        _ => set_cell(row, name, value),
    }
}

fn set_parts(row: &mut Row, name: &str, parts: &[impl Copy + Into<f64>]) -> Result<()> {
    for (ending, &part) in ENDINGS.iter().zip(parts) {
        let column = column(row, &format!("{name}{ending}"))?;
        set_number(row, column, part.into());
    }
    Ok(())
}

/// For `null` under a name that is no column: it may have been a vector's.
fn clear_vector(row: &mut Row, name: &str) -> Result<()> {
    let parts = ENDINGS.map(|ending| row.columns().find(&format!("{name}{ending}")));
    if parts[0].is_none() {
        column(row, name)?;
    }
    for column in parts.into_iter().flatten() {
        row.set_number(column, f64::NAN);
    }
    Ok(())
}

fn set_cell(row: &mut Row, name: &str, value: &Variant) -> Result<()> {
    let column = column(row, name)?;
    match value.get_type() {
        VariantType::NIL => row.set_number(column, f64::NAN),
        VariantType::BOOL => row.set_bool(column, value.to()),
        VariantType::FLOAT => set_number(row, column, value.to()),
        VariantType::INT if value.to::<i64>().unsigned_abs() < LONG_ID => {
            row.set_number(column, value.to::<i64>() as f64);
        }
        VariantType::INT | VariantType::STRING | VariantType::STRING_NAME => {
            row.set_text(column, &value.to_string());
        }
        VariantType::ARRAY | VariantType::PACKED_STRING_ARRAY => {
            let length: i64 = value.call("size", &[]).to();
            let held: Vec<String> =
                (0..length).map(|place| value.call("get", &[place.to_variant()]).to_string()).collect();
            row.set_list(column, held.iter().map(String::as_str).collect());
        }
        other => {
            row.set_number(column, f64::NAN);
            let kind = godot::global::type_string(other.ord().into());
            let cause = format!(
                "a value is a number, text, a bool, a 2D or 3D vector, an array of held keys, or null; this is of type {kind}"
            );
            return Err(wrong(cause).at(format_args!("column `{name}`")));
        }
    }
    Ok(())
}

fn column(row: &Row, name: &str) -> Result<usize> {
    row.columns().of_game(name).map_err(|error| error.at("the first row fixed the columns"))
}

/// GDScript widens the 32-bit parts of a vector, so `position.x` arrives as 0.699999988079071 where it was 0.7.
/// A fraction that fits 32 bits exactly is therefore taken to be such a part.
fn set_number(row: &mut Row, column: usize, number: f64) {
    let narrow = number as f32;
    if f64::from(narrow) == number && number.fract() != 0.0 {
        row.set_f32(column, narrow);
    } else {
        row.set_number(column, number);
    }
}
