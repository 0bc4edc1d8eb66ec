//! From the text of delimited cells to the values of a row. Nearly all of reading's time is spent here.

use std::ops::Range;

use super::input::SLACK;
use super::numbers::{Decimal, simple_decimal};
use crate::base::apostrophe::unguarded;
use crate::base::error::Result;
use crate::base::row::{Columns, Row};

/// A spelling that no cell of under eight bytes has.
const UNKNOWN: u64 = u64::MAX;
const EVERY_BYTE: u64 = u64::from_ne_bytes([1; 8]);

/// How spreadsheets in German, French, Spanish, Italian, Dutch and Portuguese save true and false.
const TRUE: [&str; 6] = ["WAHR", "VRAI", "VERDADERO", "VERO", "WAAR", "VERDADEIRO"];
const FALSE: [&str; 4] = ["FALSCH", "FAUX", "FALSO", "ONWAAR"];

/// A row, and what it takes to fill it.
pub(super) struct Cells {
    pub(super) row: Row,
    delimiter: u8,
    decimal: Decimal,
    missing: Vec<String>,
    /// Each short cell's bytes and length. Most cells repeat the row above, and then need no work.
    spellings: Vec<u64>,
}

impl Cells {
    pub(super) fn new(columns: &Columns, delimiter: u8, decimal: Decimal, missing: Vec<String>) -> Self {
        Self { row: Row::new(columns), delimiter, decimal, missing, spellings: vec![UNKNOWN; columns.len()] }
    }

    /// Fills the row from the first `len` bytes of `padded`, which hold no quote and are followed by [`SLACK`] more.
    ///
    /// Returns false, with the row half filled, unless the line has one plain cell for each column.
    #[inline]
    pub(super) fn fill_from_plain_line(&mut self, padded: &[u8], len: usize) -> bool {
        let delimiters = EVERY_BYTE * u64::from(self.delimiter);
        let mut start = 0;
        for column in 0..self.spellings.len() {
            let Some(word) = padded[start..].first_chunk::<SLACK>() else { return false };
            let word = u64::from_le_bytes(*word);
            let unlike = word ^ delimiters;
            let found = unlike.wrapping_sub(EVERY_BYTE) & !unlike & (EVERY_BYTE << 7);
            let size = (found.trailing_zeros() as usize / 8).min(len - start);
            let (end, spelling) = match size {
                0..8 => (start + size, word & ((1 << (8 * size)) - 1) | (size as u64) << 56),
                _ => (self.long_cell_end(padded, start + size..len), UNKNOWN),
            };
            if spelling != self.spellings[column] || spelling == UNKNOWN {
                if !self.set_bytes(column, &padded[start..end]) {
                    return false;
                }
                self.spellings[column] = spelling;
            }
            start = end + 1;
            if start > len {
                return column + 1 == self.spellings.len();
            }
        }
        false
    }

    #[inline]
    fn long_cell_end(&self, line: &[u8], rest: Range<usize>) -> usize {
        let found = line[rest.clone()].iter().position(|&byte| byte == self.delimiter);
        found.map_or(rest.end, |place| rest.start + place)
    }

    #[inline]
    fn set_bytes(&mut self, column: usize, bytes: &[u8]) -> bool {
        if self.missing.is_empty()
            && let Some(number) = simple_decimal(bytes, self.decimal.certain_mark())
        {
            self.row.set_number(column, number);
            return true;
        }
        // The same text again means the same value, unless it starts with a guard that is to come off.
        let same =
            self.row.cell(column).text().is_some_and(|text| text.as_bytes() == bytes) && bytes[0] != b'\'';
        same || str::from_utf8(bytes).is_ok_and(|text| self.set(column, text.trim()).is_ok())
    }

    /// Sets one cell from its text, which has no quotes or padding.
    pub(super) fn set(&mut self, column: usize, text: &str) -> Result<()> {
        self.spellings[column] = UNKNOWN;
        // Fixed-width buffers pad text with zeros.
        let text = text.trim_end_matches('\0');
        let is_usual =
            |byte: u8| byte.is_ascii_digit() || byte == b'-' || byte == self.decimal.certain_mark();
        let is_usual = self.decimal != Decimal::Comma && text.bytes().all(is_usual);
        if self.missing.iter().any(|missing| missing == text) {
            self.row.set_number(column, f64::NAN);
        } else if !is_usual && let Some(number) = self.decimal.read(text, self.delimiter)? {
            self.row.set_number(column, number);
        } else if self.delimiter != b',' && (TRUE.contains(&text) || FALSE.contains(&text)) {
            self.row.set_bool(column, TRUE.contains(&text));
        } else {
            self.row.set_text(column, unguarded(text));
        }
        Ok(())
    }
}
