//! The rows of a CSV file, or of one with another delimiter.

use std::{borrow::Cow, collections::HashSet};

use super::cell_lists::CellLists;
use super::cells::Cells;
use super::heading::{Heading, column_name};
use super::input::Input;
use super::record::{Record, Splitter};
use super::remarks::Remarks;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::row::{Columns, Row, fold};
use crate::base::warning::WarningKind;
use crate::base::words;
use crate::model::profile::{Form, ShortRows};

/// The last column's different texts are remembered up to this many, to tell whether the final one is whole.
const REMEMBERED: usize = 4096;

pub(super) struct Delimited {
    pub(super) input: Input,
    splitter: Splitter,
    cells: Cells,
    lists: Option<CellLists>,
    heading: Heading,
    short_rows: Option<ShortRows>,
    /// Lines used up.
    lines: u64,
    /// Each cell's column, once a repeated header has changed their order.
    order: Option<Vec<usize>>,
    endings: Endings,
}

/// What a line turned out to be.
enum Line {
    Data,
    Skipped(&'static str),
    CutOff,
    /// It has this many cells, which is too few.
    Short(usize),
}

impl Delimited {
    pub(super) fn open(mut input: Input, form: &Form, remarks: &mut Remarks) -> Result<Self> {
        let heading = Heading::read(&mut input, form, remarks)?;
        let (splitter, cells) = (Splitter::new(heading.delimiter), Cells::new(&heading, form));
        let (lines, short_rows) = (heading.lines, form.short_rows);
        Ok(Self {
            lists: CellLists::find(cells.row.columns(), &heading.packed, form),
            input,
            splitter,
            cells,
            heading,
            short_rows,
            lines,
            order: None,
            endings: Endings::default(),
        })
    }

    pub(super) fn row(&self) -> &Row {
        self.lists.as_ref().map_or(&self.cells.row, |lists| &lists.row)
    }

    /// Moves to the next data row, if there is one.
    #[inline]
    pub(super) fn advance(&mut self, remarks: &mut Remarks) -> Result<bool> {
        let found = self.read_row(remarks)?;
        if found && self.lists.as_mut().is_some_and(|lists| !lists.fill(&self.cells.row)) {
            let cause = "a list here is longer than in the first row, or an object has other keys, and those values have no columns";
            remarks.warn(WarningKind::LeftOut, 1, cause);
        }
        Ok(found)
    }

    #[inline]
    fn read_row(&mut self, remarks: &mut Remarks) -> Result<bool> {
        loop {
            remarks.line = self.lines + 1;
            let Some(record) = self.next_record()? else { return Ok(false) };
            let kind =
                if self.read_plain(record) { Line::Data } else { self.read_carefully(record, remarks)? };
            self.input.consume(record.advance);
            self.lines += record.lines;
            let is_ended = record.advance > record.len;
            match kind {
                Line::Data if !is_ended && self.ends_early() => remarks.cut_off(),
                Line::Data => {
                    if !is_ended && let Some(text) = self.endings.new_ending(&self.cells.row) {
                        let cause = format!(
                            "the file stops without a line end, and no earlier row ends with `{}`, so it may be cut off",
                            words::excerpt(text)
                        );
                        remarks.warn(WarningKind::CutOff, 5, &cause);
                    }
                    self.endings.note(&self.cells.row);
                    return Ok(true);
                }
                Line::CutOff => remarks.cut_off(),
                Line::Skipped(reason) => remarks.skip(reason),
                Line::Short(_) if self.short_rows == Some(ShortRows::Fill) && is_ended => {
                    return Ok(true);
                }
                Line::Short(cells) => match (self.session_ends()?, self.short_rows) {
                    (true, _) => remarks.cut_off(),
                    (false, Some(_)) => remarks.skip("too few cells"),
                    (false, None) => return Err(wrong_width(cells, self.heading.names.len())),
                },
            }
        }
    }

    #[inline]
    fn next_record(&mut self) -> Result<Option<Record>> {
        loop {
            match self.splitter.find(self.input.window(), self.input.is_finished()) {
                None if !self.input.is_finished() => self.read_more()?,
                found => return Ok(found),
            }
        }
    }

    fn read_more(&mut self) -> Result<()> {
        self.input.read_more().map_err(|error| {
            let is_open = self.splitter.find(self.input.window(), true).is_some_and(|record| record.unclosed);
            if is_open && error.kind == ErrorKind::Limit { unclosed_quote() } else { error }
        })
    }

    /// The quick way, for a line without quotes that holds a number and so is no header.
    #[inline]
    fn read_plain(&mut self, record: Record) -> bool {
        let line = &self.input.window()[..record.advance];
        let width = self.heading.names.len();
        !record.has_quotes
            && self.order.is_none()
            && self.heading.delimiter != b' '
            && !matches!(line[0], b'#' | b'/' | 0xef)
            && self
                .splitter
                .plain_cells(line, width)
                .is_some_and(|(bytes, ends)| self.cells.fill(bytes, ends))
            && self.cells.row.cells().iter().any(|cell| cell.text().is_none() && !cell.is_missing())
            && self.heading.header != line[..record.len]
            && !self.heading.titles.iter().any(|title| *title == line[..record.len])
    }

    fn read_carefully(&mut self, record: Record, remarks: &mut Remarks) -> Result<Line> {
        if record.unclosed {
            return if record.lines == 1 { Ok(Line::CutOff) } else { Err(unclosed_quote()) };
        }
        let bytes = &self.input.window()[..record.len];
        if let Err(error) = super::input::text(bytes) {
            // A crash can cut a letter in half.
            let is_last = self.input.is_finished() && record.len == self.input.window().len();
            return if is_last { Ok(Line::CutOff) } else { Err(error) };
        }
        let width = self.heading.names.len();
        if record.lines > 1 && holds_rows(bytes, self.heading.delimiter, width) {
            let cause = format!(
                "a quote opens here and closes on line {}, so {} lines that look like rows are read as one; if the \
                 quotes are stray, remove them",
                remarks.line + record.lines - 1,
                record.lines
            );
            remarks.warn(WarningKind::StrayQuote, 5, &cause);
        }
        let mut all = self.splitter.cells(bytes);
        let cells: Vec<Cow<str>> = all.by_ref().take(width).collect();
        // Empty cells past the last column are harmless.
        let surplus =
            all.enumerate().filter(|(_, cell)| !cell.is_empty()).last().map_or(0, |(last, _)| last + 1);
        let filled = cells.iter().filter(|cell| !cell.is_empty()).count() + surplus;
        if filled == 0 {
            return Ok(Line::Skipped("empty row"));
        }
        if surplus == 0
            && let Some(order) = header_order(self.cells.row.columns(), &cells)
        {
            self.order = (!order.is_sorted()).then_some(order);
            return Ok(Line::Skipped("repeated header"));
        }
        if self.heading.is_repeated_by(bytes) {
            return Ok(Line::Skipped("repeated title"));
        }
        // After a crash, the next session's header goes on where the row stopped.
        if width > 1 && !self.heading.header.is_empty() && bytes.ends_with(&self.heading.header) {
            self.order = None;
            return Ok(Line::CutOff);
        }
        // A row may leave out the cells of unnamed columns at its end.
        let fits = surplus == 0
            && (cells.len()..width).all(|place| self.heading.names[place] == column_name(place, ""));
        if (bytes.starts_with(b"#") || bytes.starts_with(b"//")) && (!fits || (filled == 1 && width > 1)) {
            return Ok(Line::Skipped("comment"));
        } else if surplus > 0 {
            return Err(if record.lines > 1 {
                unclosed_quote()
            } else {
                wrong_width(width + surplus, width)
            });
        }
        for place in 0..width {
            let column = self.order.as_ref().map_or(place, |order| order[place]);
            let set = self.cells.set(column, cells.get(place).map_or("", |cell| cell));
            set.map_err(|error| {
                error.at(format_args!("column `{}`", words::excerpt(&self.heading.names[column])))
            })?;
        }
        Ok(if fits { Line::Data } else { Line::Short(cells.len()) })
    }

    /// Whether only empty lines come before the end of the file, or before the heading of an appended session.
    fn session_ends(&mut self) -> Result<bool> {
        while let Some(record) = self.next_record()? {
            let line = &self.input.window()[..record.len];
            if !line.trim_ascii().is_empty() {
                return Ok(self.heading.is_repeated_by(line));
            }
            self.input.consume(record.advance);
            self.lines += record.lines;
        }
        Ok(true)
    }

    /// Whether a last line with no line end stops in the middle of its last cell.
    fn ends_early(&self) -> bool {
        self.input.is_cut_off() || self.endings.is_only_a_beginning(&self.cells.row)
    }
}

/// If `cells` are the columns' names, in any order, the column of each.
fn header_order(columns: &Columns, cells: &[Cow<str>]) -> Option<Vec<usize>> {
    let mut order = Vec::new();
    for (place, cell) in cells.iter().enumerate() {
        let name = fold(&column_name(place, cell));
        order.push(if name == fold(columns.name(place)) { place } else { columns.find(&name)? });
    }
    (order.iter().collect::<HashSet<_>>().len() == columns.len()).then_some(order)
}

fn wrong_width(cells: usize, width: usize) -> Error {
    let (key, advice) = if cells < width {
        ("short_rows", "mend it, or say what such rows mean with short_rows = \"fill\" or \"skip\"")
    } else {
        let advice = "put quotes round a cell that holds the delimiter, such as a number with a decimal comma, or \
                      set `delimiter` or `header`";
        ("delimiter", advice)
    };
    let cells = words::count(cells, "cell");
    let cause = format!("the row has {cells} and the header has {width}; {advice} under [recording]");
    Error::new(ErrorKind::Recording, cause).settled_by(key)
}

/// Whether most lines of one record have as many delimiters as whole rows do.
fn holds_rows(record: &[u8], delimiter: u8, width: usize) -> bool {
    let lines = record.split(|&byte| byte == b'\n');
    let rows = lines.clone().filter(|line| memchr::memchr_iter(delimiter, line).count() + 1 >= width).count();
    rows >= 2 && 2 * rows > lines.count()
}

fn unclosed_quote() -> Error {
    Error::new(ErrorKind::Recording, "a quote opens in this row and is never closed")
}

/// The texts that rows have ended with.
#[derive(Default)]
struct Endings {
    seen: foldhash::HashSet<String>,
    previous: String,
    any_missing: bool,
}

impl Endings {
    #[inline]
    fn note(&mut self, row: &Row) {
        let Some(cell) = row.cells().last() else { return };
        self.any_missing |= cell.is_missing();
        if let Some(text) = cell.text().filter(|text| *text != self.previous && text.len() < 256) {
            text.clone_into(&mut self.previous);
            if self.seen.len() < REMEMBERED && !self.seen.contains(text) {
                self.seen.insert(text.to_owned());
            }
        }
    }

    /// The row's last cell, if it is text that no earlier row has ended with, though others have ended with text.
    fn new_ending<'a>(&self, row: &'a Row) -> Option<&'a str> {
        let text = row.cells().last().filter(|cell| cell.number().is_none())?.text()?;
        ((1..REMEMBERED).contains(&self.seen.len()) && !self.seen.contains(text)).then_some(text)
    }

    /// Whether the row's last cell is new, and is how an earlier one begins.
    fn is_only_a_beginning(&self, row: &Row) -> bool {
        let Some(cell) = row.cells().last() else { return false };
        let text = match cell.text() {
            Some(text) => text,
            None if cell.is_missing() && !self.any_missing => "",
            None => return false,
        };
        let mut starts =
            self.seen.iter().filter(|whole| whole.len() > text.len()).map(|whole| whole.get(..text.len()));
        !self.seen.contains(text)
            && starts.any(|start| start.is_some_and(|start| start.eq_ignore_ascii_case(text)))
    }
}
