//! Finding one record of delimited text, and the cells in it.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, ReadRecordResult, ReaderBuilder};

use super::input::BYTE_ORDER_MARK;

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

/// Cuts text into records and cells.
pub(super) struct Splitter {
    csv: csv_core::Reader,
    delimiter: u8,
    /// The cells of the record that was split last, one after another, and where each lies.
    bytes: Vec<u8>,
    cells: Vec<std::ops::Range<usize>>,
    ends: Vec<usize>,
}

impl Splitter {
    pub(super) fn new(delimiter: u8) -> Self {
        let csv = ReaderBuilder::new().delimiter(delimiter).build();
        Self { csv, delimiter, bytes: Vec::new(), cells: Vec::new(), ends: Vec::new() }
    }

    /// The record that `text` begins with. `None` if more text is needed, or if `text` is `all` and is empty.
    #[inline]
    pub(super) fn find(&mut self, text: &[u8], all: bool) -> Option<Record> {
        let len = memchr::memchr3(b'\n', b'\r', b'"', text).unwrap_or(text.len());
        let has_quotes = text.get(len) == Some(&b'"');
        let (len, unclosed) = if has_quotes { self.split(text) } else { (len, false) };
        let line_end = match text[len..] {
            [] | [b'\r'] | [b'\r', b'\r'] if !all => return None,
            [] if len == 0 => return None,
            [] => 0,
            // What a script on Windows writes when it ends a line that the system ends again.
            [b'\r', b'\r', b'\n', ..] => 3,
            [b'\r', b'\n', ..] => 2,
            _ => 1,
        };
        let breaks =
            if has_quotes { memchr::memchr_iter(b'\n', text[..len].trim_ascii_end()).count() } else { 0 };
        Some(Record { len, advance: len + line_end, lines: 1 + breaks as u64, has_quotes, unclosed })
    }

    /// The bytes of the cells in a whole `line`, and where each cell ends, if there are `width` of them.
    #[inline]
    pub(super) fn plain_cells(&mut self, line: &[u8], width: usize) -> Option<(&[u8], &[usize])> {
        self.csv.reset();
        self.bytes.resize(self.bytes.len().max(line.len()), 0);
        self.ends.resize(width, 0);
        let (result, _, _, found) = self.csv.read_record(line, &mut self.bytes, &mut self.ends);
        (result == ReadRecordResult::Record && found == width).then_some((&self.bytes, &self.ends))
    }

    /// The cells of one record, without their quotes and padding.
    pub(super) fn cells(&mut self, record: &[u8]) -> impl Iterator<Item = Cow<'_, str>> {
        self.split(record);
        self.cells.iter().map(|cell| match String::from_utf8_lossy(&self.bytes[cell.clone()]) {
            Cow::Borrowed(text) if !text.contains('\r') => text.trim().into(),
            text => text.trim().replace("\r\n", "\n").into(),
        })
    }

    /// Reads the first record a cell at a time, to allow spaces before a quote. Returns its length, and whether the
    /// text ended inside quotes.
    fn split(&mut self, text: &[u8]) -> (usize, bool) {
        self.csv.reset();
        self.cells.clear();
        self.bytes.resize(self.bytes.len().max(text.len() + 1), 0);
        let mut at = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        loop {
            at += text[at..].iter().take_while(|&&byte| byte == b' ').count();
            if matches!(text.get(at), None | Some(b'\n' | b'\r')) {
                self.cells.push(0..0);
                return (at, false);
            }
            let (result, read, mut written) = self.csv.read_field(&text[at..], &mut self.bytes[at..]);
            // Quotes round only the start of a cell, as in `"Big" Joe`, are part of its text.
            let raw =
                text[at..at + read - usize::from(result != ReadFieldResult::InputEmpty)].trim_ascii_end();
            if raw.starts_with(b"\"") && !raw.ends_with(b"\"") {
                written = raw.len();
                self.bytes[at..at + written].copy_from_slice(raw);
            }
            self.cells.push(at..at + written);
            at += read;
            match result {
                ReadFieldResult::Field { record_end: false } => {}
                ReadFieldResult::Field { record_end: true } => return (at - 1, false),
                // Inside quotes, a delimiter does not end the cell.
                _ => {
                    return (
                        at,
                        self.csv.read_field(&[self.delimiter], &mut [0]).0 == ReadFieldResult::InputEmpty,
                    );
                }
            }
        }
    }
}
