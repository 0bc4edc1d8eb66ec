//! Finding one record of delimited text, and the cells in it.
//!
//! CSV libraries take a quote only as a cell's very first byte, and cannot say that a file ended inside one.

use std::borrow::Cow;

/// Where a record lies at the start of some text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Record {
    /// Bytes without the line end.
    pub(super) len: usize,
    /// Bytes with the line end.
    pub(super) advance: usize,
    /// More than one if a quoted cell holds a line end.
    pub(super) lines: u64,
    pub(super) has_quotes: bool,
    /// The text ended inside a quoted cell.
    pub(super) unclosed: bool,
}

impl Record {
    /// The record that `text` begins with. `None` if more text is needed, or if `text` is `all` and is empty.
    #[inline]
    pub(super) fn find(text: &[u8], delimiter: u8, all: bool) -> Option<Self> {
        let len = memchr::memchr3(b'\n', b'\r', b'"', text).unwrap_or(text.len());
        let mut record = Self { len, advance: 0, lines: 1, has_quotes: false, unclosed: false };
        if text.get(len) == Some(&b'"') {
            record = Self::with_quotes(text, delimiter);
        }
        let line_end = match text[record.len..] {
            [] | [b'\r'] | [b'\r', b'\r'] if !all => return None,
            [] if record.len == 0 => return None,
            [] => 0,
            // What a script on Windows writes when it ends a line that the system ends again.
            [b'\r', b'\r', b'\n', ..] => 3,
            [b'\r', b'\n', ..] => 2,
            _ => 1,
        };
        Some(Self { advance: record.len + line_end, ..record })
    }

    fn with_quotes(text: &[u8], delimiter: u8) -> Self {
        let mut len = 0;
        let unclosed = loop {
            let Some(cell) = cell_len(&text[len..], delimiter) else {
                len = text.len();
                break true;
            };
            len += cell;
            if text.get(len) != Some(&delimiter) {
                break false;
            }
            len += 1;
        };
        let breaks = memchr::memchr_iter(b'\n', text[..len].trim_ascii_end()).count();
        Self { len, advance: len, lines: 1 + breaks as u64, has_quotes: true, unclosed }
    }

    /// Whether the text stopped before the line ended.
    pub(super) fn is_unended(&self) -> bool {
        self.advance == self.len
    }
}

/// Where the quoted part of the cell at the start of `text` opens, if it has one.
fn opening_quote(text: &[u8], delimiter: u8) -> Option<usize> {
    let start = text.iter().position(|&byte| byte != b' ' || byte == delimiter)?;
    (text[start] == b'"').then_some(start)
}

fn closing_quote(text: &[u8], opening: usize) -> Option<usize> {
    let mut at = opening + 1;
    loop {
        at += text[at..].iter().position(|&byte| byte == b'"')?;
        if text.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}

/// `None` if a quote is never closed.
fn cell_len(text: &[u8], delimiter: u8) -> Option<usize> {
    let from = opening_quote(text, delimiter).map_or(Some(0), |opening| closing_quote(text, opening))?;
    let ends = |&byte: &u8| byte == delimiter || byte == b'\n' || byte == b'\r';
    Some(text[from..].iter().position(ends).map_or(text.len(), |len| from + len))
}

/// The cells of one record, without their quotes and padding.
pub(super) fn cells(record: &str, delimiter: u8) -> impl Iterator<Item = Cow<'_, str>> {
    let mut rest = Some(record.trim_start_matches('\u{feff}'));
    std::iter::from_fn(move || {
        // Columns that are lined up with spaces have runs of them.
        let text = if delimiter == b' ' { rest?.trim_start_matches(' ') } else { rest? };
        let len = cell_len(text.as_bytes(), delimiter).unwrap_or(text.len());
        rest = text.get(len + 1..);
        Some(unquoted(text[..len].trim()))
    })
}

fn unquoted(cell: &str) -> Cow<'_, str> {
    match cell.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).map(str::trim) {
        Some(inner) if inner.contains(['"', '\r']) => {
            inner.replace("\"\"", "\"").replace("\r\n", "\n").into()
        }
        Some(inner) => inner.into(),
        None => cell.into(),
    }
}
