//! Telling from the top of a delimited file what its delimiter is and which line names the columns.

use super::input::{BYTE_ORDER_MARK, Input};
use super::numbers::Decimal;
use super::record::{Record, Splitter};
use crate::base::apostrophe::unguarded;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits;
use crate::base::symbol::Reading;
use crate::model::profile::Form;

/// Lines that are looked at to find the header.
const SAMPLE_LINES: usize = 200;
/// When two fit equally the later one wins, since a comma between numbers may be a decimal mark.
const DELIMITERS: [u8; 4] = [b'|', b',', b';', b'\t'];

/// What the top of a file says about the rest.
pub(super) struct Heading {
    pub(super) delimiter: u8,
    pub(super) decimal: Decimal,
    pub(super) names: Vec<String>,
    /// The header as it is written; empty if there is none. A session that is appended repeats it.
    pub(super) header: Vec<u8>,
    /// Likewise the lines above the header, and the units below it.
    pub(super) titles: Vec<Vec<u8>>,
    /// The lines that were used up.
    pub(super) lines: u64,
}

/// One record of the sample.
struct Line {
    /// Counted from 1.
    number: u64,
    /// Where it begins in the input's window.
    start: usize,
    record: Record,
    cells: Vec<String>,
}

impl Line {
    fn text(&self, input: &Input) -> Vec<u8> {
        input.window()[self.start..][..self.record.len].to_vec()
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn is_comment(&self) -> bool {
        self.cells[0].starts_with('#') || self.cells[0].starts_with("//")
    }

    /// Which cells are numbers, true or false.
    fn values(&self) -> Vec<bool> {
        self.cells.iter().map(|cell| is_value(cell)).collect()
    }
}

fn is_value(cell: &str) -> bool {
    match Reading::of(&cell.replace(',', ".")) {
        Reading::Number(number) | Reading::Text(_, number) => !number.is_nan(),
    }
}

impl Heading {
    /// Reads up to the first data row.
    pub(super) fn read(input: &mut Input, form: &Form) -> Result<Self> {
        let mut lines = read_near_header(input, form)?;
        refuse_binary(input.window())?;
        let declared = form.delimiter.or(declared_delimiter(input.window()));
        let delimiter = declared.unwrap_or_else(|| likeliest_delimiter(input));
        let top: Vec<Line> = sample(input, delimiter, lines).take(SAMPLE_LINES).collect();
        let place = match form.header {
            Some(wanted) => {
                Some(top.iter().position(|line| line.number >= wanted as u64).ok_or_else(no_header)?)
            }
            None if form.columns.is_empty() => Some(find_header(&top)?),
            None => None,
        };
        let (mut names, mut header, mut titles) = (form.columns.clone(), Vec::new(), Vec::new());
        if let Some(place) = place {
            if names.is_empty() {
                names = column_names(&top[place])?;
            }
            header = top[place].text(input);
            let last = if holds_units(&top[place + 1..]) { place + 1 } else { place };
            titles.extend(top[..=last].iter().map(|line| line.text(input)));
            titles.retain(|title| !title.is_empty() && *title != header);
            lines = top[last].number + top[last].record.lines - 1;
            input.consume(top[last].start + top[last].record.advance);
        }
        let decimal = match form.decimal {
            Some(b',') => Decimal::Comma,
            Some(_) => Decimal::Point,
            None => find_decimal(input, delimiter),
        };
        Ok(Self { delimiter, decimal, names, header, titles, lines })
    }

    /// Whether a line repeats one at the top of the file, but for a date or another number in a title.
    pub(super) fn is_repeated_by(&self, line: &[u8]) -> bool {
        let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
        let mut worded = self.titles.iter().filter(|title| title.iter().any(u8::is_ascii_alphabetic));
        line == self.header
            || self.titles.iter().any(|title| title == line)
            || worded.any(|title| without_digits(title).eq(without_digits(line)))
    }
}

fn without_digits(text: &[u8]) -> impl Iterator<Item = &u8> {
    text.iter().filter(|byte| !byte.is_ascii_digit())
}

/// Gets the header and a few more lines into the window. Returns the number of lines passed over to reach them.
fn read_near_header(input: &mut Input, form: &Form) -> Result<u64> {
    let mut splitter = Splitter::new(b',');
    let mut lines = 0;
    while lines + (SAMPLE_LINES as u64 / 2) < form.header.unwrap_or(0) as u64 {
        match splitter.find(input.window(), input.is_finished()) {
            Some(record) => {
                input.consume(record.advance);
                lines += record.lines;
            }
            None if input.is_finished() => break,
            None => input.read_more()?,
        }
    }
    while let found @ ..4 = sample(input, b',', 0).take(4).count()
        && !input.is_finished()
    {
        input.read_more().map_err(|error| error.at(format_args!("line {}", found + 1)))?;
    }
    Ok(lines)
}

/// The records in the window. `lines` came before it.
fn sample(input: &Input, delimiter: u8, mut lines: u64) -> impl Iterator<Item = Line> {
    let mut splitter = Splitter::new(delimiter);
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = &input.window()[start..];
        let record = splitter.find(rest, input.is_finished())?;
        let cells = splitter.cells(&rest[..record.len]).take(limits::COLUMNS + 1).map(Into::into).collect();
        let line = Line { number: lines + 1, start, record, cells };
        start += record.advance;
        lines += record.lines;
        Some(line)
    })
}

fn refuse_binary(text: &[u8]) -> Result<()> {
    let top = &text[..text.len().min(512)];
    let controls = top.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count();
    if controls > top.len() / 16 && (top.contains(&0) || controls > 16) {
        return Err(Error::new(
            ErrorKind::Recording,
            "it is not text; a recording is CSV or JSON, plain or gzip",
        ));
    }
    Ok(())
}

/// The delimiter in a first line such as `sep=;`.
fn declared_delimiter(text: &[u8]) -> Option<u8> {
    let (key, rest) = text.strip_prefix(b"\"").unwrap_or(text).split_at_checked(4)?;
    let mark = *rest.first()?;
    (key.eq_ignore_ascii_case(b"sep=") && (mark == b'\t' || mark.is_ascii_punctuation())).then_some(mark)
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
    let mut present = DELIMITERS.to_vec();
    present.retain(|&mark| memchr::memchr(mark, top).is_some());
    if let [only] = present[..] {
        return only;
    }
    let best = present.into_iter().max_by_key(|&delimiter| {
        let lines: Vec<Line> =
            sample(input, delimiter, 0).take(SAMPLE_LINES).filter(|l| l.filled() > 0).collect();
        let (width, alike) = usual_width(lines.iter());
        let is_named = find_header(&lines).is_ok_and(|header| lines[header].filled() > 1);
        (width > 1 && 2 * alike > lines.len(), is_named, alike, width)
    });
    best.unwrap_or(b',')
}

/// The place of the header: the fullest line above the first row of values.
fn find_header(top: &[Line]) -> Result<usize> {
    let mut places: Vec<usize> = (0..top.len()).filter(|&place| top[place].filled() > 0).collect();
    places.retain(|&place| top[place].number > 1 || !top[place].cells[0].to_lowercase().starts_with("sep="));
    let (width, _) = usual_width(places.iter().map(|&place| &top[place]));
    let mut filled: Vec<usize> = places.iter().map(|&place| top[place].filled()).collect();
    filled.sort_unstable();
    let usually_filled = *filled.get(filled.len() / 2).ok_or_else(no_header)?;

    let first_data = places.iter().position(|&place| is_data(&top[place], width, usually_filled));
    let (above, data) = places.split_at(first_data.unwrap_or(places.len()));
    let fullest = above.iter().rev().max_by_key(|&&place| (top[place].filled(), !top[place].is_comment()));
    match (fullest, data) {
        (Some(&header), _) if 2 * top[header].filled() > usually_filled => Ok(header),
        (_, &[first, second, ..]) if top[first].values() == top[second].values() => {
            let line = top[first].number;
            let cause = format!(
                "this row holds values, and no header above it names the columns; add one, or under [recording] \
                 give columns = [\"…\", …], or header = {line} if these are the names"
            );
            Err(Error::new(ErrorKind::Recording, cause).at(format_args!("line {line}")).settled_by("columns"))
        }
        // Some columns are named by numbers.
        _ => data.first().copied().ok_or_else(no_header),
    }
}

/// A row of data is about as full as most lines, which a title with a date in it is not.
fn is_data(line: &Line, width: usize, usually_filled: usize) -> bool {
    let is_full = line.filled() >= usually_filled || line.filled() > 2.max(usually_filled / 2);
    line.cells.len() >= width && is_full && !line.is_comment() && line.values().contains(&true)
}

/// Whether the first of these lines gives units: it has no value, some text over a column of numbers, and over other
/// columns nothing but a dash or something in brackets.
fn holds_units(lines: &[Line]) -> bool {
    let [first, second, ..] = lines else { return false };
    let mut has_unit = false;
    for (cell, is_over_number) in first.cells.iter().zip(second.values()) {
        if is_over_number {
            has_unit |= !matches!(Reading::of(cell), Reading::Number(_));
        } else if !matches!(cell.as_str(), "" | "-") && !cell.starts_with(['(', '[']) {
            return false;
        }
    }
    has_unit && !first.values().contains(&true) && !first.is_comment()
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
        return Err(limits::too_many_columns().at(format_args!("line {}", header.number)));
    }
    Ok(header.cells.iter().enumerate().map(|(place, cell)| column_name(place, cell)).collect())
}

fn find_decimal(input: &Input, delimiter: u8) -> Decimal {
    // Without quotes, a file of commas can have no comma inside a cell.
    let has_commas = memchr::memchr(if delimiter == b',' { b'"' } else { b',' }, input.window()).is_some();
    let lines = sample(input, delimiter, 0).take(if has_commas { usize::MAX } else { 20 });
    Decimal::shown_by(lines.flat_map(|line| line.cells), delimiter)
}
