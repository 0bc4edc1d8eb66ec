//! Raw values by column.

use std::mem::MaybeUninit;

use ac_core::{Columns, Result, Row, limits, words};

use crate::{
    memory::{AcText, create, give, list, texts},
    status::{AcStatus, catching, given, wrong},
};

/// Named columns and a value for each. Make it once: a cell keeps its value until it is set again.
#[derive(Debug)]
pub struct AcRow(pub(crate) Row);

/// A row with these columns, numbered from 0, in which every value is missing.
///
/// # Safety
/// `names` must point to `count` texts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ac_row_new(
    names: *const AcText,
    count: usize,
    out: Option<&mut MaybeUninit<Option<Box<AcRow>>>>,
) -> AcStatus {
    create(out, || {
        if !(1..=limits::COLUMNS).contains(&count) {
            return Err(wrong(format!("a row has from 1 to {} columns, not {count}", limits::COLUMNS)));
        }
        // SAFETY: the caller vouches for the list.
        let names = unsafe { list(names, count, "names") }?;
        let columns = Columns::new(texts(names, "names")?);
        Ok(AcRow(Row::new(&columns)))
    })
}

/// Frees a row.
#[unsafe(no_mangle)]
pub extern "C" fn ac_row_free(row: Option<Box<AcRow>>) {
    drop(row);
}

/// The number of the column with this name, in any letter case.
#[unsafe(no_mangle)]
pub extern "C" fn ac_row_column(
    row: Option<&AcRow>,
    name: AcText,
    out: Option<&mut MaybeUninit<usize>>,
) -> AcStatus {
    give(out, || given(row, "row")?.0.columns().of_game(name.required("name")?))
}

/// The row, if it has `count` columns from `first` on.
#[inline]
fn reaching(row: Option<&mut AcRow>, first: usize, count: usize) -> Result<&mut Row> {
    let row = &mut given(row, "row")?.0;
    let columns = row.columns().len();
    if first.checked_add(count).is_none_or(|end| end > columns) {
        let (absent, columns) = (first.max(columns), words::count(columns, "column"));
        return Err(wrong(format!("there is no column {absent}: the row has {columns}, numbered from 0")));
    }
    Ok(row)
}

/// Sets a number. NaN is the missing value.
#[unsafe(no_mangle)]
pub extern "C" fn ac_row_set_number(row: Option<&mut AcRow>, column: usize, value: f64) -> AcStatus {
    catching(|| reaching(row, column, 1).map(|row| row.set_number(column, value)))
}

/// Sets a 32-bit float as the decimal that it prints as: 0.7f is 0.7, and not 0.699999988079071.
#[unsafe(no_mangle)]
pub extern "C" fn ac_row_set_float(row: Option<&mut AcRow>, column: usize, value: f32) -> AcStatus {
    catching(|| reaching(row, column, 1).map(|row| row.set_f32(column, value)))
}

/// Sets `count` neighbouring columns, from `first` on, in one call.
///
/// # Safety
/// `values` must point to `count` numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ac_row_set_numbers(
    row: Option<&mut AcRow>,
    first: usize,
    values: *const f64,
    count: usize,
) -> AcStatus {
    catching(|| {
        let row = reaching(row, first, count)?;
        // SAFETY: the caller vouches for the list.
        let values = unsafe { list(values, count, "values") }?;
        (first..).zip(values).for_each(|(column, &value)| row.set_number(column, value));
        Ok(())
    })
}

/// Sets a value from text, read as a cell of a file is: "3.0" is the number 3, and "" is missing.
#[unsafe(no_mangle)]
pub extern "C" fn ac_row_set_text(row: Option<&mut AcRow>, column: usize, value: AcText) -> AcStatus {
    catching(|| {
        reaching(row, column, 1)?.set_text(column, value.required("value")?);
        Ok(())
    })
}

/// Sets `true` or `false`.
#[unsafe(no_mangle)]
pub extern "C" fn ac_row_set_bool(row: Option<&mut AcRow>, column: usize, value: bool) -> AcStatus {
    catching(|| reaching(row, column, 1).map(|row| row.set_bool(column, value)))
}
