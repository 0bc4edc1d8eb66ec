//! Telling from the top of a delimited file what its delimiter is and which line names the columns.

use super::cell_lists::unpacked;
use super::input::{BYTE_ORDER_MARK, Input};
use super::numbers::Decimal;
use super::record::{Record, Splitter};
use super::remarks::Remarks;
use crate::base::apostrophe::unguarded;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits;
use crate::base::symbol::{MISSING_WORDS, Reading};
use crate::base::warning::WarningKind;
use crate::base::words;
use crate::model::profile::Form;

/// Lines that are looked at to find the header.
const SAMPLE_LINES: usize = 200;
/// When two fit equally the later one wins, since a comma between numbers may be a decimal mark.
const DELIMITERS: [u8; 4] = [b'|', b',', b';', b'\t'];
/// How spreadsheets in German, French, Spanish, Italian, Dutch and Portuguese save true and false.
pub(super) const TRUE_AND_FALSE: [[&str; 2]; 6] = [
    ["WAHR", "FALSCH"],
    ["VRAI", "FAUX"],
    ["VERDADERO", "FALSO"],
    ["VERO", "FALSO"],
    ["WAAR", "ONWAAR"],
    ["VERDADEIRO", "FALSO"],
];

/// What the top of a file says about the rest.
pub(super) struct Heading {
    pub(super) delimiter: u8,
    /// For each column, whether it holds true and false in another language.
    pub(super) translated: Vec<bool>,
    pub(super) decimal: Decimal,
    pub(super) names: Vec<String>,
    /// The header as it is written; empty if there is none. A session that is appended repeats it.
    pub(super) header: Vec<u8>,
    /// Likewise the lines above the header, and the units below it.
    pub(super) titles: Vec<Vec<u8>>,
    /// For each column that mostly holds several values in a cell, the first such cell.
    pub(super) packed: Vec<String>,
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

    /// How many columns it would name as a header. The first is often left unnamed, for the rows' numbers.
    fn named(&self) -> usize {
        self.filled() + usize::from(self.cells[0].is_empty())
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
    pub(super) fn read(input: &mut Input, form: &Form, remarks: &mut Remarks) -> Result<Self> {
        let lines = read_near_header(input, form)?;
        refuse_binary(input.window())?;
        let declared = form.delimiter.or(declared_delimiter(input.window()));
        let delimiter = declared.unwrap_or_else(|| likeliest_delimiter(input));
        // numpy puts the header behind the mark of a comment.
        let second_line = input.window().split(|&byte| byte == b'\n').nth(1).unwrap_or_default();
        if delimiter == b' ' && input.window().starts_with(b"# ") && !second_line.starts_with(b"#") {
            input.consume(2);
        }
        let top: Vec<Line> = sample(input, delimiter, lines).take(SAMPLE_LINES).collect();
        let place = match form.header {
            Some(0) => None,
            Some(wanted) => {
                Some(top.iter().position(|line| line.number >= wanted as u64).ok_or_else(no_header)?)
            }
            None if form.columns.is_empty() => Some(find_header(&top)?),
            None => None,
        };
        let mut heading = Self::plain(delimiter, form.columns.clone(), lines);
        let mut rows = &top[..];
        if let Some(place) = place {
            if heading.names.is_empty() {
                heading.names = column_names(&top[place])?;
                heading.name_surplus(&top[place + 1..], input, remarks)?;
            }
            heading.header = top[place].text(input);
            let has_units = holds_units(&top[place + 1..], form);
            if has_units {
                remarks.skip("units");
            }
            let last = place + usize::from(has_units);
            heading.titles.extend(top[..=last].iter().map(|line| line.text(input)));
            heading.titles.retain(|title| !title.is_empty() && *title != heading.header);
            heading.lines = top[last].number + top[last].record.lines - 1;
            input.consume(top[last].start + top[last].record.advance);
            rows = &top[last + 1..];
        } else if heading.names.is_empty() {
            let (width, _) = usual_width(top.iter());
            heading.names =
                (0..width.clamp(1, limits::COLUMNS)).map(|place| column_name(place, "")).collect();
        }
        let packed = |place: usize| {
            let cells =
                rows.iter().filter(|line| !line.is_comment()).filter_map(|line| line.cells.get(place));
            let (packed, others): (Vec<_>, Vec<_>) =
                cells.filter(|cell| !cell.is_empty()).take(9).partition(|cell| !unpacked(cell).is_empty());
            packed.first().filter(|_| packed.len() > others.len()).map_or(String::new(), |&cell| cell.clone())
        };
        heading.packed = (0..heading.names.len()).map(packed).collect();
        heading.translated =
            (0..heading.names.len()).map(|place| heading.is_translated(rows, place)).collect();
        heading.decimal = match form.decimal {
            Some(b',') => Decimal::Comma,
            Some(_) => Decimal::Point,
            None => find_decimal(input, delimiter),
        };
        Ok(heading)
    }

    fn plain(delimiter: u8, names: Vec<String>, lines: u64) -> Self {
        let (translated, header, titles) = (vec![false; names.len()], Vec::new(), Vec::new());
        Self {
            delimiter,
            packed: Vec::new(),
            translated,
            decimal: Decimal::Point,
            names,
            header,
            titles,
            lines,
        }
    }

    /// Names the columns that every row has and the header does not.
    fn name_surplus(&mut self, rows: &[Line], input: &Input, remarks: &mut Remarks) -> Result<()> {
        let rows: Vec<&Line> = rows.iter().filter(|line| line.filled() > 0 && !line.is_comment()).collect();
        let (named, (width, alike)) = (self.names.len(), usual_width(rows.iter().copied()));
        if let Some(cause) = unquoted_commas(&rows).filter(|_| width > named && self.delimiter == b',') {
            return Err(Error::new(ErrorKind::Recording, cause).at(format_args!("line {}", rows[0].number)));
        }
        // A last row may be cut off. Rows of other widths point to a delimiter inside a cell.
        let is_regular = alike >= 2
            && rows[..rows.len() - 1].iter().all(|line| {
                line.cells.len() == width || line.cells.len() == named && !line.values().contains(&true)
            });
        if width <= named || width > limits::COLUMNS || !is_regular {
            return Ok(());
        }
        if rows.iter().all(|line| line.cells.iter().skip(named).all(String::is_empty)) {
            return Ok(());
        }
        // R numbers the rows, in quotes, and leaves that first column out of the header.
        let is_numbered =
            width == named + 1 && rows[0].text(input).starts_with(b"\"1\"") && rows[1].cells[0] == "2";
        let added: Vec<String> =
            if is_numbered { 0..1 } else { named..width }.map(|place| column_name(place, "")).collect();
        remarks.line = rows[0].number;
        let cause = format!(
            "the rows have {width} cells and the header has {named}, so the unnamed ones are called {}; if a name is \
             missing further left, mend the header or set `columns` under [recording]",
            words::quoted_list(&added)
        );
        remarks.warn(WarningKind::Guess, 1, &cause);
        let at = if is_numbered { 0 } else { named };
        self.names.splice(at..at, added);
        Ok(())
    }

    /// Whether a column holds nothing but one language's true and false. Such spreadsheets do not part cells by commas.
    fn is_translated(&self, rows: &[Line], place: usize) -> bool {
        let full = rows.iter().filter(|line| line.cells.len() >= self.names.len() && !line.is_comment());
        let cells = full.map(|line| line.cells[place].as_str());
        let words = cells.filter(|cell| !cell.is_empty() && !cell.eq_ignore_ascii_case(&self.names[place]));
        self.delimiter != b','
            && TRUE_AND_FALSE.iter().any(|pair| words.clone().all(|word| pair.contains(&word)))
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
            "it is not text; a recording is CSV or JSON, plain or gzip, or Parquet. For UTF-16 without a byte order \
             mark, set `encoding = \"utf-16le\"` under [recording]",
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
    match present[..] {
        [only] => return only,
        [] if has_spaced_numbers(input) => return b' ',
        _ => {}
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

/// Whether nearly every line is equally many values with spaces between them, most of them numbers.
fn has_spaced_numbers(input: &Input) -> bool {
    let lines = Vec::from_iter(sample(input, b' ', 0).take(SAMPLE_LINES).filter(|line| line.filled() > 0));
    let (width, _) = usual_width(lines.iter());
    let is_row = |line: &&Line| {
        line.cells.len() == width && 2 * line.values().iter().filter(|it| **it).count() >= width
    };
    width > 1 && 3 * lines.iter().filter(is_row).count() >= 2 * lines.len()
}

/// Why rows have more cells than the header, if it is that commas within values are not in quotes.
fn unquoted_commas(rows: &[&Line]) -> Option<&'static str> {
    let cells = || rows.iter().flat_map(|line| &line.cells);
    let is_digits = |cell: &str| !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit());
    // No number is written `064` or `-0`, but the two halves of `-0,064` are.
    let is_split = |[whole, part]: &[String; 2]| {
        is_digits(whole.trim_start_matches('-'))
            && is_digits(part)
            && (whole == "-0" || part.len() > 1 && part.starts_with('0'))
    };
    if cells().any(|cell| cell.starts_with(['(', '[', '<']) && !cell.contains([')', ']', '>'])) {
        Some(
            "a vector such as (1, 2) has commas and no quotes, which shifts the cells; write it in quotes, or give each number a column",
        )
    } else if !cells().any(|cell| cell.contains('.') && is_value(cell))
        && rows.iter().any(|line| line.cells.array_windows().any(is_split))
    {
        Some(
            "numbers have decimal commas and cells are parted by commas too, which shifts the cells; write numbers with a point, or part cells with `;`",
        )
    } else {
        None
    }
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
    let fullest = above.iter().rev().max_by_key(|&&place| (top[place].named(), !top[place].is_comment()));
    match (fullest, data) {
        (Some(&header), _) if recurs_below(&top[header..]) => Err(no_names(&top[places[0]])),
        (Some(&header), _) if 2 * top[header].named() > usually_filled => Ok(header),
        // A header may name only the first few columns.
        (Some(&header), [_, ..])
            if top[header].filled() > 1
                && top[header].filled() == top[header].cells.len()
                && !top[header].is_comment() =>
        {
            Ok(header)
        }
        (_, &[first, second, ..]) if !names_by_numbers(&top[first], &top[second]) => {
            Err(no_names(&top[first]))
        }
        _ => data.first().copied().ok_or_else(no_header),
    }
}

/// Whether each cell of the first line comes again in its column, as those of a row of words do.
fn recurs_below(lines: &[Line]) -> bool {
    let [first, below @ ..] = lines else { return false };
    let others: Vec<&Line> = below.iter().filter(|line| line.cells != first.cells).collect();
    let mut cells = first.cells.iter().enumerate();
    first.filled() > 1
        && cells.all(|(place, cell)| others.iter().any(|line| line.cells.get(place) == Some(cell)))
}

/// Whether a line that has numbers is a header all the same: it counts the columns, or has a word above a number.
fn names_by_numbers(line: &Line, below: &Line) -> bool {
    let numbers = line.cells.iter().skip_while(|cell| cell.is_empty());
    let counts = line.filled() > 2 && numbers.enumerate().all(|(place, cell)| *cell == place.to_string());
    counts
        || line.cells.iter().zip(below.values()).any(|(cell, is_over_number)| is_over_number && is_word(cell))
}

/// Text that is neither a value nor a way to say that there is none.
fn is_word(cell: &str) -> bool {
    !is_value(cell) && !matches!(Reading::of(cell), Reading::Number(_)) && !MISSING_WORDS.contains(&cell)
}

fn no_names(first_row: &Line) -> Error {
    let line = first_row.number;
    let cause = format!(
        "this row holds values, and no header above it names the columns; add one, or under [recording] give \
         columns = [\"…\", …], or header = {line} if these are the names"
    );
    Error::new(ErrorKind::Recording, cause).at(format_args!("line {line}")).settled_by("columns")
}

/// A row of data is about as full as most lines, which a title with a date in it is not.
fn is_data(line: &Line, width: usize, usually_filled: usize) -> bool {
    let is_full = line.filled() >= usually_filled || line.filled() > 2.max(usually_filled / 2);
    let has_value =
        line.cells.iter().any(|cell| is_value(cell) || ["NA", "NaN", "nan", "null"].contains(&cell.as_str()));
    line.cells.len() >= width && is_full && !line.is_comment() && has_value
}

/// Whether the first of these lines gives units: it has no value, some text over a column of numbers, and over other
/// columns nothing but a dash or something in brackets.
fn holds_units(lines: &[Line], form: &Form) -> bool {
    let [first, second, ..] = lines else { return false };
    let mut has_unit = false;
    for (cell, is_over_number) in first.cells.iter().zip(second.values()) {
        if is_over_number {
            has_unit |= (is_word(cell) || cell == "-") && !form.missing.contains(cell);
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
    if name.is_empty() { format!("column_{}", place + 1) } else { unguarded(name).into_owned() }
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
