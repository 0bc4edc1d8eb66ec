//! The rows of a JSON file: one object after another, a list of objects, or such a list inside a document.

use super::input::Input;
use super::json::{Json, Parse, Stop};
use super::log::Log;
use super::remarks::Remarks;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::row::{Columns, Row, fold};
use crate::base::warning::WarningKind;
use crate::base::{limits, words};
use crate::model::profile::Form;

pub(super) struct JsonRows {
    objects: Objects,
    fields: Fields,
    row: Row,
    missing: Vec<String>,
}

impl JsonRows {
    /// Whether the text begins as JSON does, and not as a header such as `[time],[x]`.
    pub(super) fn is_json(text: &[u8]) -> bool {
        let lines = text
            .split(|&byte| byte == b'\n')
            .filter(|line| !line.starts_with(b"//") && !line.starts_with(b"#"));
        let mut marks = lines.flatten().filter(|byte| !byte.is_ascii_whitespace() && **byte != 0x1e);
        matches!(
            (marks.next(), marks.next()),
            (Some(b'{'), Some(b'"' | b'}' | b'\'')) | (Some(b'['), Some(b'{' | b']' | b'['))
        )
    }

    /// Goes through the file once for the columns, since any row may be the first to have a field.
    pub(super) fn open(log: &Log, form: &Form) -> Result<Self> {
        let list = find_list(log, form)?;
        let start = || Objects::open(Json::new(Input::open(log, form)?), list.as_deref());
        let (mut objects, mut fields, mut remarks) = (start()?, Fields::default(), Remarks::default());
        // The fields of a last row that is cut off are not counted.
        let mut whole = 0;
        while objects
            .next(&mut remarks, &mut |name, _| fields.column(name).map(drop))
            .map_err(|error| error.at(format_args!("line {}", remarks.line)))?
        {
            whole = fields.names.len();
        }
        if whole == 0 {
            return Err(Error::new(ErrorKind::Recording, "it has no rows"));
        }
        let row = Row::new(&Columns::new(&fields.names[..whole]));
        Ok(Self { objects: start()?, fields, row, missing: form.missing.clone() })
    }

    pub(super) fn row(&self) -> &Row {
        &self.row
    }

    pub(super) fn input(&self) -> &Input {
        &self.objects.json.input
    }

    /// Moves to the next row, if there is one.
    pub(super) fn advance(&mut self, remarks: &mut Remarks) -> Result<bool> {
        let width = self.row.columns().len();
        loop {
            (0..width).for_each(|column| self.row.set_number(column, f64::NAN));
            let mut take = |name: &str, value: &str| {
                // Only a row that is cut off can have a field that the columns lack.
                let column = self.fields.column(name)?;
                if column < width && !self.missing.iter().any(|missing| missing == value) {
                    self.row.set_text(column, value);
                }
                Ok(())
            };
            if !self.objects.next(remarks, &mut take)? {
                return Ok(false);
            } else if self.row.cells().iter().any(|cell| !cell.is_missing()) {
                return Ok(true);
            }
            remarks.skip("empty row");
        }
    }
}

/// The fields' names, in the order in which they were first seen.
#[derive(Default)]
struct Fields {
    names: Vec<String>,
    by_name: foldhash::HashMap<String, usize>,
    name_bytes: usize,
    /// Rows mostly list their fields in one order.
    expected: usize,
}

impl Fields {
    fn column(&mut self, name: &str) -> Result<usize> {
        let column = match self.names.get(self.expected) {
            Some(expected) if expected == name => self.expected,
            _ => *self.by_name.entry(fold(name)).or_insert(self.names.len()),
        };
        if column == self.names.len() {
            self.name_bytes += name.len();
            if column == limits::COLUMNS || self.name_bytes > limits::ROW_BYTES {
                return Err(limits::too_many_columns());
            }
            self.names.push(name.to_owned());
        }
        self.expected = (column + 1) % self.names.len();
        Ok(column)
    }
}

/// Walks from one row's object to the next.
struct Objects {
    json: Json,
    in_list: bool,
    /// The rows end with their list, and the rest of the document is not looked at.
    in_document: bool,
    ended: bool,
}

impl Objects {
    fn open(mut json: Json, list: Option<&str>) -> Result<Self> {
        if let Some(list) = list {
            let mut arrived = false;
            // Leaving by an error keeps the place in the text.
            let outcome = each_list(&mut json, 0, &mut |json| {
                arrived = fold(&json.path) == fold(list);
                if arrived { Err(Stop::End) } else { Ok(()) }
            });
            match outcome {
                Err(Stop::Fault(error)) => return Err(error.at(format_args!("line {}", json.line))),
                _ if arrived => {}
                _ => {
                    let cause = format!("there is no list of rows called `{}`", words::excerpt(list));
                    return Err(Error::new(ErrorKind::Recording, cause));
                }
            }
        }
        Ok(Self { json, in_list: list.is_some(), in_document: list.is_some(), ended: false })
    }

    /// Hands the next row's values to `take`. False at the end.
    fn next(
        &mut self,
        remarks: &mut Remarks,
        take: &mut impl FnMut(&str, &str) -> Result<()>,
    ) -> Result<bool> {
        if self.ended {
            return Ok(false);
        }
        let found = self.reach_object();
        remarks.line = self.json.line;
        let within_row = matches!(found, Ok(true));
        let found = if within_row { self.json.row(take).map(|()| true) } else { found };
        remarks.encoding(self.json.assumed.take());
        match found {
            Ok(true) => return Ok(true),
            Ok(false) => {}
            Err(Stop::End) if within_row => remarks.cut_off(),
            Err(Stop::End) if self.in_list => remarks.warn(
                WarningKind::CutOff,
                1,
                "the list of rows is never closed, so the file may be cut off",
            ),
            Err(Stop::End) => {}
            Err(Stop::Fault(error)) => {
                remarks.line = self.json.line;
                return Err(error);
            }
        }
        self.ended = true;
        Ok(false)
    }

    fn reach_object(&mut self) -> Parse<bool> {
        loop {
            match self.json.peek()? {
                b'{' => return Ok(true),
                b']' if self.in_document => return Ok(false),
                b']' if self.in_list => self.in_list = false,
                b'[' if !self.in_list => self.in_list = true,
                b',' => {}
                _ => return Err(self.json.expected("a row, which is an object in `{` and `}`")),
            }
            self.json.input.consume(1);
        }
    }
}

/// Calls `visit` inside each list of objects that the object ahead holds, at any depth, just before its first one.
fn each_list(json: &mut Json, depth: usize, visit: &mut impl FnMut(&mut Json) -> Parse<()>) -> Parse<()> {
    match json.peek()? {
        b'{' => json.members(depth, |json| each_list(json, depth + 1, visit)),
        b'[' => {
            let (name, mut first) = (json.path.len(), true);
            json.members(depth, |json| {
                if std::mem::take(&mut first) && json.peek()? == b'{' {
                    json.path.truncate(name);
                    visit(json)?;
                }
                json.skip(depth + 1)
            })
        }
        _ => json.skip(depth),
    }
}

/// If the file is one document that holds its rows in a list, that list's name.
fn find_list(log: &Log, form: &Form) -> Result<Option<String>> {
    let mut json = Json::new(Input::open(log, form)?);
    if !matches!(json.peek(), Ok(b'{')) {
        return Ok(None);
    }
    let mut lists = Vec::new();
    let outcome = each_list(&mut json, 0, &mut |json| {
        if lists.len() < 100 {
            lists.push(json.path.clone());
        }
        Ok(())
    });
    match (outcome.and_then(|()| json.peek()), &lists[..]) {
        (Err(Stop::Fault(error)), _) => Err(error.at(format_args!("line {}", json.line))),
        // More follows, so the object was a row.
        (Ok(_), _) => Ok(None),
        _ if form.records.is_some() => Ok(form.records.clone()),
        (_, [] | [_]) => Ok(lists.pop()),
        (_, [first, ..]) => {
            let (lists, first) = (words::quoted_list(&lists), words::excerpt(first));
            let cause = format!(
                "the rows could be in {lists}; say which under [recording], as in records = \"{first}\""
            );
            Err(Error::new(ErrorKind::Recording, cause).settled_by("records"))
        }
    }
}
