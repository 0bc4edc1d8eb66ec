//! Telling from the top of a delimited file what its delimiter is and which line names the columns.

use super::input::{Input, decode};
use super::numbers::Decimal;
use super::record::{self, Record};
use crate::base::apostrophe::unguarded;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::symbol::Reading;
use crate::base::{limits, words};
use crate::model::profile::Form;

/// Lines that are looked at to find the header.
const SAMPLE_LINES: usize = 200;
/// In order of preference, when two fit equally: a comma between numbers may be a decimal mark.
const DELIMITERS: [u8; 4] = [b'\t', b';', b',', b'|'];

/// What the top of a file says about the rest.
pub(super) struct Heading {
    pub(super) delimiter: u8,
    pub(super) decimal: Decimal,
    pub(super) names: Vec<String>,
    /// The titles and units, then the header, as they are written. Appending repeats them.
    pub(super) texts: Vec<Vec<u8>>,
    /// The lines that were used up.
    pub(super) lines: u64,
}

/// One record of the sample.
struct Line {
    /// Counted from 1.
    number: u64,
    start: usize,
    record: Record,
    cells: Vec<String>,
}

impl Line {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn is_comment(&self) -> bool {
        self.cells[0].starts_with('#') || self.cells[0].starts_with("//")
    }

    /// Which cells are numbers, true or false.
    fn values(&self) -> Vec<bool> {
        let is_value = |cell: &String| match Reading::of(&cell.replace(',', ".")) {
            Reading::Number(number) | Reading::Text(_, number) => !number.is_nan(),
        };
        self.cells.iter().map(is_value).collect()
    }
}

impl Heading {
    /// Reads up to the first data row.
    pub(super) fn read(input: &mut Input, form: &Form) -> Result<Self> {
        let mut lines = 0;
        // A header whose line is given may lie below the sample.
        while lines + (SAMPLE_LINES as u64 / 2) < form.header.unwrap_or(0) as u64 {
            match Record::find(input.window(), b',', input.is_finished()) {
                Some(record) => (_, lines) = (input.consume(record.advance), lines + record.lines),
                None if input.is_finished() => break,
                None => input.read_more()?,
            }
        }
        while sample(input, b',', 0).take(4).count() < 4 && !input.is_finished() {
            input
                .read_more()
                .map_err(|error| error.at(format_args!("line {}", sample(input, b',', lines).count() + 1)))?;
        }
        refuse_binary(input.window())?;
        let delimiter = form
            .delimiter
            .or(declared_delimiter(input.window()))
            .unwrap_or_else(|| likeliest_delimiter(input));
        let top: Vec<Line> = sample(input, delimiter, lines).take(SAMPLE_LINES).collect();
        let above = match (form.header, form.columns.is_empty()) {
            (Some(line), _) => {
                1 + top.iter().position(|known| known.number >= line as u64).ok_or_else(no_header)?
            }
            (None, true) => 1 + find_header(&top)?,
            (None, false) => 0,
        };
        let names =
            if form.columns.is_empty() { column_names(&top[above - 1])? } else { form.columns.clone() };
        let header = top[..above].last().map(|line| input.window()[line.start..][..line.record.len].to_vec());
        let above = above + usize::from(above > 0 && holds_units(&top[above..]));
        let text = |line: &Line| input.window()[line.start..][..line.record.len].to_vec();
        let mut texts: Vec<_> = top[..above].iter().map(text).filter(|text| !text.is_empty()).collect();
        // The header goes last, even with units under it.
        texts.sort_by_key(|text| Some(text) == header.as_ref());
        if let Some(last) = top[..above].last() {
            lines = last.number + last.record.lines - 1;
            input.consume(last.start + last.record.advance);
        }
        let decimal = match form.decimal {
            Some(b',') => Decimal::Comma,
            Some(_) => Decimal::Point,
            None => find_decimal(input, delimiter),
        };
        Ok(Self { delimiter, decimal, names, texts, lines })
    }
}

/// The records in the window. `lines` came before it.
fn sample(input: &Input, delimiter: u8, mut lines: u64) -> impl Iterator<Item = Line> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = &input.window()[start..];
        let record = Record::find(rest, delimiter, input.is_finished())?;
        let text = decode(&rest[..record.len]);
        let cells = record::cells(&text, delimiter).take(limits::COLUMNS + 1).map(Into::into).collect();
        let line = Line { number: lines + 1, start, record, cells };
        (start, lines) = (start + record.advance, lines + record.lines);
        Some(line)
    })
}

fn refuse_binary(text: &[u8]) -> Result<()> {
    let top = &text[..text.len().min(512)];
    let controls = top.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count();
    match controls > top.len() / 16 && (top.contains(&0) || controls > 16) {
        true => {
            Err(Error::new(ErrorKind::Recording, "it is not text; a recording is CSV or JSON, plain or gzip"))
        }
        false => Ok(()),
    }
}

/// The delimiter in a first line such as `sep=;`.
fn declared_delimiter(text: &[u8]) -> Option<u8> {
    let (key, rest) = text.strip_prefix(b"\"").unwrap_or(text).split_at_checked(4)?;
    let is_mark = |mark: &u8| *mark == b'\t' || mark.is_ascii_punctuation();
    rest.first().copied().filter(|mark| key.eq_ignore_ascii_case(b"sep=") && is_mark(mark))
}

/// The commonest number of cells in a line, and how many lines have it. Ties go to the wider.
fn usual_width<'a>(lines: impl Iterator<Item = &'a Line>) -> (usize, usize) {
    let mut widths: Vec<usize> = lines.map(|line| line.cells.len()).collect();
    widths.sort_unstable();
    let runs = widths.chunk_by(usize::eq).map(|run| (run[0], run.len()));
    runs.max_by_key(|&(width, lines)| (width > 1, lines, width)).unwrap_or((0, 0))
}

/// The delimiter that cuts the most lines, the header among them, into equally many cells.
fn likeliest_delimiter(input: &Input) -> u8 {
    let top = &input.window()[..input.window().len().min(1 << 16)];
    let present: Vec<u8> =
        DELIMITERS.into_iter().filter(|&mark| memchr::memchr(mark, top).is_some()).collect();
    let fit = |&delimiter: &u8| {
        let lines: Vec<Line> =
            sample(input, delimiter, 0).take(SAMPLE_LINES).filter(|l| l.filled() > 0).collect();
        let (width, alike) = usual_width(lines.iter());
        let is_named = find_header(&lines).is_ok_and(|header| lines[header].filled() > 1);
        (width > 1 && 2 * alike > lines.len(), is_named, alike, width)
    };
    match present[..] {
        [only] => only,
        _ => present.into_iter().rev().max_by_key(fit).unwrap_or(b','),
    }
}

/// The header is the fullest line above the first row of values.
fn find_header(top: &[Line]) -> Result<usize> {
    let is_sep = |line: &Line| line.number == 1 && line.cells[0].to_lowercase().starts_with("sep=");
    let lines: Vec<(usize, &Line)> =
        top.iter().enumerate().filter(|(_, l)| l.filled() > 0 && !is_sep(l)).collect();
    let (width, _) = usual_width(lines.iter().map(|(_, line)| *line));
    let mut filled: Vec<usize> = lines.iter().map(|(_, line)| line.filled()).collect();
    filled.sort_unstable();
    let usual = *filled.get(filled.len() / 2).ok_or_else(no_header)?;
    let is_data = |line: &Line| {
        let is_full =
            line.cells.len() >= width && (line.filled() >= usual || line.filled() > 2.max(usual / 2));
        is_full && !line.is_comment() && line.values().contains(&true)
    };
    let first_data = lines.iter().position(|(_, line)| is_data(line));
    let above = &lines[..first_data.unwrap_or(lines.len())];
    let rank = |line: &Line| (line.filled(), !line.is_comment());
    let fullest = above.iter().rev().max_by_key(|(_, line)| rank(line));
    match (fullest.filter(|(_, line)| 2 * line.filled() > usual), &lines[above.len()..]) {
        (Some(&(header, _)), _) => Ok(header),
        (None, [(_, first), (_, second), ..]) if first.values() == second.values() => {
            let cause = format!(
                "this row holds values, and no header above it names the columns; add one, or under [recording] \
                 give columns = [\"…\", …], or header = {} if these are the names",
                first.number
            );
            Err(Error::new(ErrorKind::Recording, cause).at(format_args!("line {}", first.number)))
        }
        // Some columns are named by numbers.
        (None, rest) => rest.first().map(|&(header, _)| header).ok_or_else(no_header),
    }
}

/// Whether the first of these lines gives units: it has no value, some text over a column of numbers, and over other
/// columns nothing but a dash or something in brackets.
fn holds_units(lines: &[Line]) -> bool {
    let [first, second, ..] = lines else { return false };
    let (values, is_blank) =
        (second.values(), |cell: &str| matches!(cell, "" | "-") || cell.starts_with(['(', '[']));
    let cells = || first.cells.iter().zip(&values);
    !first.values().contains(&true)
        && !first.is_comment()
        && cells().any(|(cell, &is_number)| is_number && !matches!(Reading::of(cell), Reading::Number(_)))
        && cells().all(|(cell, &is_number)| is_number || is_blank(cell))
}

fn no_header() -> Error {
    Error::new(ErrorKind::Recording, "it has no header and no rows")
}

/// The name that a header's cell gives its column. Unnamed columns are called by their number.
pub(super) fn column_name(place: usize, cell: &str) -> String {
    let name = if place == 0 { cell.strip_prefix("# ").unwrap_or(cell) } else { cell };
    if name.is_empty() { format!("column_{}", place + 1) } else { unguarded(name).to_owned() }
}

fn column_names(header: &Line) -> Result<Vec<String>> {
    if header.cells.len() > limits::COLUMNS {
        return Err(too_many_columns().at(format_args!("line {}", header.number)));
    }
    Ok(header.cells.iter().enumerate().map(|(place, cell)| column_name(place, cell)).collect())
}

pub(super) fn too_many_columns() -> Error {
    Error::new(
        ErrorKind::Limit,
        format!("there are over {} columns, which is the limit", words::thousands(limits::COLUMNS)),
    )
}

fn find_decimal(input: &Input, delimiter: u8) -> Decimal {
    // Without quotes, a file of commas can have no comma inside a cell.
    let has_commas = memchr::memchr(if delimiter == b',' { b'"' } else { b',' }, input.window()).is_some();
    let lines = sample(input, delimiter, 0).take(if has_commas { usize::MAX } else { 20 });
    Decimal::shown_by(lines.flat_map(|line| line.cells), delimiter)
}
