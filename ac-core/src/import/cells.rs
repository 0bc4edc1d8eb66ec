//! From the text of delimited cells to the values of a row. Nearly all of reading's time is spent here.

use super::heading::{Heading, TRUE_AND_FALSE};
use super::numbers::{Decimal, simple_decimal};
use crate::base::apostrophe::unguarded;
use crate::base::error::Result;
use crate::base::row::{Columns, Row};
use crate::model::profile::Form;

/// A spelling that no cell of under eight bytes has.
const UNKNOWN: u64 = u64::MAX;

/// A row, and what it takes to fill it.
pub(super) struct Cells {
    pub(super) row: Row,
    delimiter: u8,
    decimal: Decimal,
    missing: Vec<String>,
    translated: Vec<bool>,
    /// The [`spelling`] of each cell. Most cells repeat the row above, and then need no work.
    spellings: Vec<u64>,
}

impl Cells {
    pub(super) fn new(heading: &Heading, form: &Form) -> Self {
        let row = Row::new(&Columns::new(&heading.names));
        let spellings = vec![UNKNOWN; heading.names.len()];
        Self {
            row,
            delimiter: heading.delimiter,
            decimal: heading.decimal,
            missing: form.missing.clone(),
            translated: heading.translated.clone(),
            spellings,
        }
    }

    /// Fills the row from cells that lie one after another in `bytes`, each up to one of the `ends`.
    ///
    /// Returns false, with the row half filled, if a cell needs more care.
    #[inline]
    pub(super) fn fill(&mut self, bytes: &[u8], ends: &[usize]) -> bool {
        let mut start = 0;
        for (column, &end) in ends.iter().enumerate() {
            let spelling = spelling(&bytes[start..], end - start);
            if spelling != self.spellings[column] || spelling == UNKNOWN {
                if !self.set_bytes(column, &bytes[start..end]) {
                    return false;
                }
                self.spellings[column] = spelling;
            }
            start = end;
        }
        true
    }

    #[inline]
    fn set_bytes(&mut self, column: usize, bytes: &[u8]) -> bool {
        if self.missing.is_empty()
            && let Some(number) = simple_decimal(bytes, self.decimal.certain_mark())
        {
            self.row.set_number(column, number);
            return true;
        }
        // The same text again means the same value, unless it starts with an apostrophe that is to come off.
        let same =
            self.row.cell(column).text().is_some_and(|text| text.as_bytes() == bytes) && bytes[0] != b'\'';
        same || str::from_utf8(bytes).is_ok_and(|text| self.set(column, text.trim()).is_ok())
    }

    /// Sets one cell from its text, which has no quotes or padding.
    pub(super) fn set(&mut self, column: usize, text: &str) -> Result<()> {
        self.spellings[column] = UNKNOWN;
        // Fixed-width buffers pad text with zeros.
        let text = text.trim_end_matches('\0');
        let mark = self.decimal.certain_mark();
        let is_usual =
            mark != b',' && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-' || byte == mark);
        if self.missing.iter().any(|missing| missing == text) {
            self.row.set_number(column, f64::NAN);
        } else if !is_usual && let Some(number) = self.decimal.read(text, self.delimiter)? {
            self.row.set_number(column, number);
        } else if self.translated[column] && TRUE_AND_FALSE.as_flattened().contains(&text) {
            self.row.set_bool(column, TRUE_AND_FALSE.iter().any(|[yes, _]| *yes == text));
        } else {
            self.row.set_text(column, &unguarded(text));
        }
        Ok(())
    }
}

/// The first `len` of `bytes` in one word that is quick to compare, with their number in its top byte.
#[inline]
fn spelling(bytes: &[u8], len: usize) -> u64 {
    match bytes.first_chunk() {
        Some(&word) if len < 8 => u64::from_le_bytes(word) & ((1 << (8 * len)) - 1) | (len as u64) << 56,
        _ => UNKNOWN,
    }
}
