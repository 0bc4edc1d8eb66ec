//! Dicts and sequences as the core's rows.

use std::collections::HashMap;

use ac_core::{Columns, Profile, Row, words};
use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
};
use serde_json::Value;

use crate::{errors::exception, values};

/// A row as Python gave it, with nested values laid side by side.
pub(crate) struct GivenRow {
    /// For a dict, each cell's name. Nested ones are named with dots, as in a JSON recording.
    names: Option<Vec<String>>,
    cells: Vec<Value>,
    /// Keys whose values are of no known kind, each with the error for whoever needs it.
    unreadable: Vec<(String, String)>,
}

impl FromPyObject<'_, '_> for GivenRow {
    type Error = PyErr;

    fn extract(given: Borrowed<PyAny>) -> PyResult<Self> {
        let mut unreadable = Vec::new();
        let value = read_leniently(None, &given, &mut unreadable)?;
        let names = match value {
            Value::Object(_) => Some(Vec::new()),
            Value::Array(_) => None,
            _ => {
                let kind = given.get_type().name()?;
                return Err(PyTypeError::new_err(format!("a row is a dict or a sequence, not {kind}")));
            }
        };
        let mut row = Self { names, cells: Vec::new(), unreadable };
        row.push(None, value);
        Ok(row)
    }
}

/// Reads what can be read of a dict, since a game's state may hold anything under keys that nobody uses.
fn read_leniently(
    name: Option<&str>,
    given: &Bound<PyAny>,
    unreadable: &mut Vec<(String, String)>,
) -> PyResult<Value> {
    let error = match name.map_or_else(|| values::read(given), |name| values::read_field(name, given)) {
        Err(error) if error.is_instance_of::<PyTypeError>(given.py()) => error,
        read => return read,
    };
    if !values::is_mapping(given)? || name.is_some_and(|name| name.matches('.').count() > values::MOST_DEPTH)
    {
        let Some(name) = name else { return Err(error) };
        unreadable.push((name.to_owned(), error.value(given.py()).to_string()));
        return Ok(Value::Null);
    }
    let mut fields = serde_json::Map::new();
    for item in given.call_method0("items")?.try_iter()? {
        let (key, field): (Bound<PyAny>, Bound<PyAny>) = item?.extract()?;
        let inner = name.map_or_else(|| key.to_string(), |name| format!("{name}.{key}"));
        fields.insert(key.to_string(), read_leniently(Some(&inner), &field, unreadable)?);
    }
    Ok(fields.into())
}

/// Whether a column is this key, or lies inside it.
fn is_within(column: &str, key: &str) -> bool {
    column.split_at_checked(key.len()).is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(key) && (rest.is_empty() || rest.starts_with('.'))
    })
}

impl GivenRow {
    /// Fails if a key that `is_used` could not be read.
    fn require_readable(&self, is_used: impl Fn(&str) -> bool) -> PyResult<()> {
        let first = self.unreadable.iter().find(|(key, _)| is_used(key));
        first.map_or(Ok(()), |(_, cause)| Err(PyTypeError::new_err(cause.clone())))
    }

    fn push(&mut self, name: Option<String>, value: Value) {
        let parts: Vec<(String, Value)> = match value {
            Value::Object(fields) => fields.into_iter().collect(),
            // No key is held, or no element is there.
            Value::Array(items) if items.is_empty() && self.names.is_some() => {
                return self.push(name, Value::Null);
            }
            Value::Array(items) => (0..).map(|place: usize| place.to_string()).zip(items).collect(),
            cell => {
                if let Some(names) = &mut self.names {
                    names.extend(name);
                }
                return self.cells.push(cell);
            }
        };
        for (key, part) in parts {
            match &name {
                Some(name) => self.push(Some(format!("{name}.{key}")), part),
                None => self.push(Some(key), part),
            }
        }
    }

    /// Whether `None` stands for the whole list or dict that a column is part of.
    pub(crate) fn has_none_for(&self, column: &str) -> bool {
        for (name, cell) in self.names.iter().flatten().zip(&self.cells) {
            if cell.is_null() && column.strip_prefix(name).is_some_and(|rest| rest.starts_with('.')) {
                return true;
            }
        }
        false
    }

    /// The names in a dict, for when no columns were given.
    pub(crate) fn names(&self) -> PyResult<&[String]> {
        let cause = "a row that is a sequence has no names; give `columns` at the start, or pass a dict";
        self.names.as_deref().ok_or_else(|| PyValueError::new_err(cause))
    }
}

/// Columns with these names, of which no two may be the same.
pub(crate) fn columns(names: &[String]) -> PyResult<Columns> {
    if names.is_empty() {
        return Err(PyValueError::new_err("a row needs at least one column"));
    }
    let columns = Columns::new(names);
    for name in names {
        columns.of_game(name).map_err(exception)?;
    }
    Ok(columns)
}

/// What a row is for, which settles the keys that a dict must have.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Purpose {
    Deciding,
    Reporting,
}

/// Where a key's value goes.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Column(usize),
    /// Into a list that is one column, such as that of the keys that are held.
    Element(usize),
    Nowhere,
}

/// A row that is filled anew from each that Python gives.
pub(crate) struct RowBuffer {
    row: Row,
    /// The column of each key met so far.
    places: HashMap<String, Place>,
    is_given: Vec<bool>,
    /// The profile that was used last, and for each column the first purpose that needs it.
    needs: Option<(Profile, Vec<Option<Purpose>>)>,
}

impl RowBuffer {
    pub(crate) fn new(columns: &Columns) -> Self {
        Self {
            row: Row::new(columns),
            places: HashMap::new(),
            is_given: vec![false; columns.len()],
            needs: None,
        }
    }

    pub(crate) fn columns(&self) -> &Columns {
        self.row.columns()
    }

    /// The row for a recording. A key that has no column is an error, since its value would be lost.
    pub(crate) fn fill_to_record(&mut self, given: &GivenRow) -> PyResult<&Row> {
        given.require_readable(|_| true)?;
        self.fill(given)?;
        for (name, cell) in given.names.iter().flatten().zip(&given.cells) {
            if self.places[name] == Place::Nowhere && !cell.is_null() {
                self.columns().require(name).map_err(exception)?;
            }
        }
        Ok(&self.row)
    }

    /// The row for `profile`. A key that it reads must be there, so that a misspelt one does not pass as missing.
    pub(crate) fn fill_for(
        &mut self,
        given: &GivenRow,
        profile: &Profile,
        purpose: Purpose,
    ) -> PyResult<&Row> {
        self.fill(given)?;
        // Clones of a profile share its text.
        self.needs.take_if(|(known, _)| !std::ptr::eq(&known.text, &profile.text));
        let columns = self.row.columns();
        let (_, needs) = self.needs.get_or_insert_with(|| (profile.clone(), needs(profile, columns)));
        for (column, need) in needs.iter().enumerate() {
            let name = columns.name(column);
            given.require_readable(|key| need.is_some_and(|need| need <= purpose) && is_within(name, key))?;
            if need.is_some_and(|need| need <= purpose) && !self.is_given[column] && !given.has_none_for(name)
            {
                let keys = words::quoted_list(given.names()?);
                let cause = format!("the row lacks `{name}`; pass None for a missing value. It has {keys}");
                return Err(PyValueError::new_err(cause));
            }
        }
        Ok(&self.row)
    }

    fn fill(&mut self, given: &GivenRow) -> PyResult<()> {
        let Some(names) = &given.names else { return self.fill_in_order(&given.cells) };
        self.is_given.fill(false);
        let mut elements: Vec<(usize, String)> = Vec::new();
        for (name, cell) in names.iter().zip(&given.cells) {
            let column = match self.place_of(name) {
                Place::Column(column) => column,
                Place::Element(column) if !cell.is_null() => {
                    elements.push((column, cell.as_str().map_or_else(|| cell.to_string(), str::to_owned)));
                    continue;
                }
                Place::Element(_) | Place::Nowhere => continue,
            };
            if std::mem::replace(&mut self.is_given[column], true) {
                let cause = format!("two keys of the row mean the column `{}`", self.columns().name(column));
                return Err(PyValueError::new_err(cause));
            }
            set(&mut self.row, column, cell);
        }
        for list in elements.chunk_by(|a, b| a.0 == b.0) {
            self.is_given[list[0].0] = true;
            self.row.set_list(list[0].0, list.iter().map(|(_, text)| text.as_str()).collect());
        }
        for (column, is_given) in self.is_given.iter().enumerate() {
            if !is_given {
                set(&mut self.row, column, &Value::Null);
            }
        }
        Ok(())
    }

    fn fill_in_order(&mut self, cells: &[Value]) -> PyResult<()> {
        if cells.len() != self.columns().len() {
            let values = words::count(cells.len(), "value");
            let columns = words::count(self.columns().len(), "column");
            let names = words::quoted_list(self.columns().names());
            return Err(PyValueError::new_err(format!("the row has {values} for {columns}: {names}")));
        }
        for (column, cell) in cells.iter().enumerate() {
            set(&mut self.row, column, cell);
        }
        self.is_given.fill(true);
        Ok(())
    }

    fn place_of(&mut self, name: &str) -> Place {
        if let Some(place) = self.places.get(name) {
            return *place;
        }
        let list = || self.columns().find(ac_core::import::list_of(name)?).map(Place::Element);
        let place =
            self.columns().of_game(name).ok().map(Place::Column).or_else(list).unwrap_or(Place::Nowhere);
        self.places.insert(name.to_owned(), place);
        place
    }
}

fn set(row: &mut Row, column: usize, cell: &Value) {
    match cell {
        Value::Bool(flag) => row.set_bool(column, *flag),
        Value::String(text) => row.set_text(column, text),
        _ => row.set_number(column, cell.as_f64().unwrap_or(f64::NAN)),
    }
}

fn needs(profile: &Profile, columns: &Columns) -> Vec<Option<Purpose>> {
    let mut needs = vec![None; columns.len()];
    let mut read = profile.columns();
    // A column whose name looks like arithmetic, such as `left-stick`.
    read.extend(profile.attributes.iter().filter_map(|attribute| attribute.from()).map(str::to_owned));
    for column in read.iter().filter_map(|name| columns.find(name)) {
        needs[column] = Some(Purpose::Deciding);
    }
    for (name, need) in columns_besides_state(profile) {
        if let Some(column) = columns.find(name) {
            needs[column] = need;
        }
    }
    needs
}

/// The columns that a dict may leave out, each with the purpose for which it may not.
pub(crate) fn columns_besides_state(profile: &Profile) -> Vec<(&str, Option<Purpose>)> {
    let recording = &profile.recording;
    let mut columns = Vec::new();
    for name in
        [&recording.duration, &recording.trainer, &recording.time, &recording.player, &recording.session]
    {
        columns.extend(name.as_deref().map(|name| (name, None)));
    }
    for names in [&recording.parameters, &recording.take, &recording.take_start, &recording.take_end] {
        columns.extend(names.iter().map(|name| (name.as_str(), None)));
    }
    let actions = recording.action.iter().chain(&recording.action_parts).chain(&recording.buttons);
    for name in actions.chain(recording.axes.iter().map(|axis| &axis.column)) {
        columns.push((name.as_str(), Some(Purpose::Reporting)));
    }
    columns
}
