//! The rows of a CSV file, or of one with another delimiter.

use std::{borrow::Cow, collections::HashSet};

use super::cells::Cells;
use super::heading::{Heading, column_name};
use super::input::{BYTE_ORDER_MARK, Input, decode};
use super::reader::Remarks;
use super::record::{self, Record};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::row::{Columns, Row, fold};
use crate::base::words;
use crate::model::profile::{Form, ShortRows};

/// The last column's different texts are remembered up to this many, to tell whether the final one is whole.
const REMEMBERED: usize = 4096;

pub(super) struct Delimited {
    pub(super) input: Input,
    cells: Cells,
    heading: Heading,
    short_rows: Option<ShortRows>,
    /// Lines used up.
    lines: u64,
    /// Each cell's column, once a repeated header has changed their order.
    order: Option<Vec<usize>>,
    endings: Endings,
}

/// What a line turned out to be.
enum Kind {
    Data,
    Skipped(&'static str),
    CutOff,
    /// It has this many cells, which is too few.
    Short(usize),
}

impl Delimited {
    pub(super) fn open(mut input: Input, form: &Form) -> Result<Self> {
        let heading = Heading::read(&mut input, form)?;
        let cells = Cells::new(
            &Columns::new(&heading.names),
            heading.delimiter,
            heading.decimal,
            form.missing.clone(),
        );
        let (lines, short_rows) = (heading.lines, form.short_rows);
        Ok(Self { input, cells, heading, short_rows, lines, order: None, endings: Endings::default() })
    }

    pub(super) fn row(&self) -> &Row {
        &self.cells.row
    }

    /// Moves to the next data row, if there is one.
    #[inline]
    pub(super) fn advance(&mut self, remarks: &mut Remarks) -> Result<bool> {
        loop {
            remarks.line = self.lines + 1;
            let Some(record) = self.next_record()? else { return Ok(false) };
            let kind =
                if self.read_plain(record) { Kind::Data } else { self.read_carefully(record, remarks)? };
            self.input.consume(record.advance);
            self.lines += record.lines;
            match kind {
                Kind::Data if record.is_unended() && self.ends_early() => remarks.cut_off(),
                Kind::Data => {
                    self.endings.note(&self.cells.row);
                    return Ok(true);
                }
                Kind::CutOff => remarks.cut_off(),
                Kind::Skipped(reason) => remarks.skip(reason),
                Kind::Short(_) if self.short_rows == Some(ShortRows::Fill) && !record.is_unended() => {
                    return Ok(true);
                }
                Kind::Short(cells) => match (self.session_ends()?, self.short_rows) {
                    (true, _) => remarks.cut_off(),
                    (false, Some(_)) => remarks.skip("too few cells"),
                    (false, None) => return Err(self.wrong_width(cells)),
                },
            }
        }
    }

    #[inline]
    fn next_record(&mut self) -> Result<Option<Record>> {
        loop {
            match Record::find(self.input.window(), self.heading.delimiter, self.input.is_finished()) {
                None if !self.input.is_finished() => self.read_more()?,
                found => return Ok(found),
            }
        }
    }

    fn read_more(&mut self) -> Result<()> {
        self.input.read_more().map_err(|error| {
            let is_open =
                Record::find(self.input.window(), self.heading.delimiter, true).is_some_and(|r| r.unclosed);
            if is_open && error.kind() == ErrorKind::Limit { unclosed_quote() } else { error }
        })
    }

    /// The quick way, for a line without quotes that holds a number and so is no header.
    #[inline]
    fn read_plain(&mut self, record: Record) -> bool {
        let padded = self.input.padded_window();
        !record.has_quotes
            && self.order.is_none()
            && self.heading.delimiter != b' '
            && !matches!(padded[0], b'#' | b'/' | 0xef)
            && self.cells.fill_from_plain_line(padded, record.len)
            && self.cells.row.cells().iter().any(|cell| cell.text().is_none() && !cell.is_missing())
            && !self.heading.texts.iter().any(|text| *text == padded[..record.len])
    }

    fn read_carefully(&mut self, record: Record, remarks: &mut Remarks) -> Result<Kind> {
        if record.unclosed {
            return if record.lines == 1 { Ok(Kind::CutOff) } else { Err(unclosed_quote()) };
        }
        let bytes = &self.input.window()[..record.len];
        let text = decode(bytes);
        if matches!(text, Cow::Owned(_)) {
            remarks.not_utf8();
        }
        let width = self.heading.names.len();
        let mut all = record::cells(&text, self.heading.delimiter);
        let cells: Vec<Cow<str>> = all.by_ref().take(width).collect();
        let surplus =
            all.enumerate().filter(|(_, cell)| !cell.is_empty()).last().map_or(0, |(last, _)| last + 1);
        let filled = cells.iter().filter(|cell| !cell.is_empty()).count() + surplus;
        if filled == 0 {
            return Ok(Kind::Skipped("empty row"));
        }
        if surplus == 0
            && let Some(order) = self.header_order(&cells)
        {
            self.order = (!order.is_sorted()).then_some(order);
            return Ok(Kind::Skipped("repeated header"));
        }
        if self.repeats_heading(bytes) {
            return Ok(Kind::Skipped("repeated title"));
        }
        // After a crash, the next session's header goes on where the row stopped.
        if self.heading.texts.last().is_some_and(|header| width > 1 && bytes.ends_with(header)) {
            self.order = None;
            return Ok(Kind::CutOff);
        }
        let fits = surplus == 0
            && (cells.len()..width).all(|place| self.heading.names[place] == column_name(place, ""));
        if (text.starts_with('#') || text.starts_with("//")) && (!fits || (filled == 1 && width > 1)) {
            return Ok(Kind::Skipped("comment"));
        } else if surplus > 0 {
            return Err(self.wrong_width(width + surplus));
        }
        for place in 0..width {
            let column = self.order.as_ref().map_or(place, |order| order[place]);
            let set = self.cells.set(column, cells.get(place).map_or("", |cell| cell));
            set.map_err(|error| {
                error.at(format_args!("column `{}`", words::excerpt(&self.heading.names[column])))
            })?;
        }
        Ok(if fits { Kind::Data } else { Kind::Short(cells.len()) })
    }

    /// If `cells` are the columns' names, in any order, the column of each.
    fn header_order(&self, cells: &[Cow<str>]) -> Option<Vec<usize>> {
        let columns = self.cells.row.columns();
        // Most rows are ruled out by their first cell.
        cells
            .first()
            .filter(|first| cells.len() == columns.len() && columns.find(&column_name(0, first)).is_some())?;
        let column_of = |(place, cell): (usize, &Cow<str>)| match fold(&column_name(place, cell)) {
            name if name == fold(columns.name(place)) => Some(place),
            name => columns.find(&name),
        };
        let order: Vec<usize> = cells.iter().enumerate().map(column_of).collect::<Option<_>>()?;
        (order.iter().collect::<HashSet<_>>().len() == order.len()).then_some(order)
    }

    /// Whether a line repeats one at the top of the file, but for a date or another number in a title.
    fn repeats_heading(&self, line: &[u8]) -> bool {
        let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
        let Some((header, titles)) = self.heading.texts.split_last() else { return false };
        let alike = |title: &Vec<u8>| {
            let [ours, theirs] = [line, title].map(|text| text.iter().filter(|byte| !byte.is_ascii_digit()));
            line == title || (title.iter().any(u8::is_ascii_alphabetic) && ours.eq(theirs))
        };
        line == header || titles.iter().any(alike)
    }

    /// Whether only empty lines come before the end of the file, or before the heading of an appended session.
    fn session_ends(&mut self) -> Result<bool> {
        while let Some(record) = self.next_record()? {
            let line = &self.input.window()[..record.len];
            if !line.trim_ascii().is_empty() {
                return Ok(self.repeats_heading(line));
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

    fn wrong_width(&self, cells: usize) -> Error {
        let width = self.heading.names.len();
        let advice = match cells < width {
            true => {
                "mend it, or say what such rows mean with short_rows = \"fill\" or \"skip\" under [recording]"
            }
            false => {
                "put quotes round a cell that holds the delimiter, such as a number with a decimal comma, or set \
                 `delimiter` or `header` under [recording]"
            }
        };
        let cause =
            format!("the row has {} and the header has {width}; {advice}", words::count(cells, "cell"));
        Error::new(ErrorKind::Recording, cause)
    }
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

    /// Whether the row's last cell is new, and is how an earlier one begins.
    fn is_only_a_beginning(&self, row: &Row) -> bool {
        let Some(cell) = row.cells().last() else { return false };
        let Some(text) = cell.text().or((cell.is_missing() && !self.any_missing).then_some("")) else {
            return false;
        };
        let begins =
            |whole: &String| whole.get(..text.len()).is_some_and(|start| start.eq_ignore_ascii_case(text));
        !self.seen.contains(text) && self.seen.iter().any(|whole| whole.len() > text.len() && begins(whole))
    }
}
