//! Rows from objects of named values, as JSON, ARFF and nested Parquet files hold them.

use super::cell_lists::Unpacking;
use super::input::Input;
use super::remarks::Remarks;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::row::{Columns, Row, fold};
use crate::base::warning::WarningKind;
use crate::base::{limits, words};
use crate::model::forming::IDLE;
use crate::model::profile::{Expected, Form};

/// Receives a value's name, which is its keys and places in lists joined by dots, and its text. A null is empty, and
/// an empty list is `None`.
pub(super) type Take<'a> = dyn FnMut(&str, Option<&str>) -> Result<()> + 'a;

/// A file's objects, one for each row.
pub(super) trait Objects: Send {
    /// Hands the next object's values to `take`. False at the end.
    fn next(&mut self, remarks: &mut Remarks, take: &mut Take) -> Result<bool>;

    /// The text that they are read from, if they are.
    fn input(&self) -> Option<&Input>;
}

pub(super) struct FieldRows {
    pub(super) objects: Box<dyn Objects>,
    pub(super) row: Row,
    fields: Fields,
    missing: Vec<String>,
    /// The current row's elements of lists that are read whole, each with its column.
    elements: Vec<(usize, String)>,
}

impl FieldRows {
    /// Goes through the objects once for the columns, since any row may be the first to have a field.
    pub(super) fn open(
        start: impl Fn() -> Result<Box<dyn Objects>>,
        form: &Form,
        remarks: &mut Remarks,
    ) -> Result<Self> {
        let start = || Ok::<Box<dyn Objects>, Error>(Box::new(Unpacking::new(start()?, form)));
        let mut fields = Fields {
            whole_lists: form.expected.values.iter().map(|name| fold(name)).collect(),
            ..Fields::default()
        };
        let (mut objects, mut first_pass) = (start()?, Remarks::default());
        // The fields of a last row that is cut off are not counted.
        let mut width = 0;
        while objects
            .next(&mut first_pass, &mut |name, value| fields.place(name, value).map(drop))
            .map_err(|error| error.at(format_args!("line {}", first_pass.line)))?
        {
            (width, fields.object) = (fields.columns.len(), fields.object + 1);
        }
        if width == 0 {
            return Err(Error::new(ErrorKind::Recording, "it has no rows"));
        }
        let present = &fields.columns[..width];
        let absent = absent_fields(present, &form.expected);
        if !absent.is_empty() {
            let hint = words::nearest(absent[0], present.iter().map(String::as_str));
            let hint = hint.map(|name| format!("; the nearest name is `{name}`")).unwrap_or_default();
            let cause =
                format!("no row has {}, so the value is always missing{hint}", words::quoted_list(&absent));
            remarks.warn_of_file(WarningKind::AbsentField, &cause);
        }
        let row = Row::new(&Columns::new(present.iter().chain(absent)));
        fields.width = width;
        Ok(Self { objects: start()?, fields, row, missing: form.missing.clone(), elements: Vec::new() })
    }

    /// Moves to the next row, if there is one.
    pub(super) fn advance(&mut self, remarks: &mut Remarks) -> Result<bool> {
        loop {
            for column in 0..self.fields.width {
                self.row.set_number(column, f64::NAN);
            }
            let found = self.objects.next(remarks, &mut |name, value| {
                match (self.fields.place(name, value)?, value) {
                    (Some(Place { column, .. }), _) if column >= self.fields.width => {}
                    (_, Some(text)) if self.missing.iter().any(|missing| missing == text) => {}
                    (Some(Place { column, is_element: true }), Some(text)) => {
                        self.elements.push((column, text.to_owned()))
                    }
                    (Some(Place { column, .. }), text) => self.row.set_text(column, text.unwrap_or(IDLE)),
                    (None, _) => {}
                }
                Ok(())
            })?;
            self.fields.object += 1;
            self.join_lists();
            if !found || self.row.cells().iter().any(|cell| !cell.is_missing()) {
                return Ok(found);
            }
            remarks.skip("empty row");
        }
    }

    fn join_lists(&mut self) {
        for list in self.elements.chunk_by(|a, b| a.0 == b.0) {
            self.row.set_list(list[0].0, list.iter().map(|(_, text)| text.as_str()).collect());
        }
        self.elements.clear();
    }
}

/// The profile's columns that no row has. None, if it is more likely that the file is not of this profile.
fn absent_fields<'a>(present: &[String], expected: &'a Expected) -> Vec<&'a String> {
    // A list is there too, although only its elements are columns.
    let mut known = foldhash::HashSet::default();
    for name in present.iter().map(|name| fold(name)) {
        known.extend(list_of(&name).map(str::to_owned));
        known.insert(name);
    }
    let absent: Vec<&String> = expected.columns.iter().filter(|name| !known.contains(&fold(name))).collect();
    let has_action = expected.acting.iter().any(|name| known.contains(&fold(name)));
    let shared = expected.columns.len() - absent.len();
    if has_action && (shared > 1 || absent.len() == 1) { absent } else { Vec::new() }
}

/// `keys`, if `name` is an element such as `keys.2`.
pub fn list_of(name: &str) -> Option<&str> {
    let (list, place) = name.rsplit_once('.')?;
    place.parse::<usize>().is_ok().then_some(list)
}

/// Where a field's value goes.
#[derive(Clone, Copy)]
struct Place {
    column: usize,
    /// It is one element of a list that is read whole.
    is_element: bool,
}

/// The fields, and the columns that they fill, in the order in which they were first seen.
#[derive(Default)]
struct Fields {
    known: Vec<(String, Place)>,
    by_name: foldhash::HashMap<String, usize>,
    name_bytes: usize,
    /// How many objects have been read, and for each field one more than that when it was last met.
    object: u64,
    last_met: Vec<u64>,
    /// The field that is likely to come next: rows mostly list theirs in one order.
    likely: usize,
    columns: Vec<String>,
    /// How many of the columns are the whole rows'.
    width: usize,
    /// The profile's names for single values. A list of such a name is read as one value.
    whole_lists: foldhash::HashSet<String>,
}

impl Fields {
    /// `None` for an empty list that is not read whole: it has no elements to be columns.
    fn place(&mut self, name: &str, value: Option<&str>) -> Result<Option<Place>> {
        if value.is_none() && !self.whole_lists.contains(&fold(name)) {
            return Ok(None);
        }
        let field = match self.known.get(self.likely) {
            Some((likely, _)) if likely == name => self.likely,
            _ => self.find_apart(name)?,
        };
        self.last_met.resize(self.known.len(), 0);
        self.last_met[field] = self.object + 1;
        self.likely = (field + 1) % self.known.len();
        Ok(Some(self.known[field].1))
    }

    /// Names that differ only in letter case are one field, unless one object has both.
    fn find_apart(&mut self, name: &str) -> Result<usize> {
        let known = self.by_name.get(&format!("\0{name}")).or_else(|| self.by_name.get(&fold(name))).copied();
        match known {
            Some(field)
                if self.known[field].0 != name && self.last_met.get(field) == Some(&(self.object + 1)) =>
            {
                self.add(name, format!("\0{name}"))
            }
            Some(field) => Ok(field),
            None => self.add(name, fold(name)),
        }
    }

    fn add(&mut self, name: &str, key: String) -> Result<usize> {
        self.name_bytes += name.len();
        if self.known.len() >= limits::COLUMNS || self.name_bytes > limits::ROW_BYTES {
            return Err(limits::too_many_columns());
        }
        let place = if let Some(list) = list_of(name).filter(|list| self.whole_lists.contains(&fold(list))) {
            let field =
                self.by_name.get(&fold(list)).copied().map_or_else(|| self.add(list, fold(list)), Ok)?;
            Place { is_element: true, ..self.known[field].1 }
        } else {
            self.columns.push(if name.is_empty() {
                format!("column_{}", self.columns.len() + 1)
            } else {
                name.to_owned()
            });
            Place { column: self.columns.len() - 1, is_element: false }
        };
        self.by_name.insert(key, self.known.len());
        self.known.push((name.to_owned(), place));
        Ok(self.known.len() - 1)
    }
}
