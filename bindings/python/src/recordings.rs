//! Files, folders, data frames and lists of rows as the core's logs.

use std::path::PathBuf;

use ac_core::import::{self, Log};
use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
    types::{PyBytes, PyString},
};
use serde_json::{Map, Value};

use crate::{errors::warn, values, work};

/// The logs in one recording, or in a collection of them.
pub(crate) fn logs(given: &Bound<PyAny>) -> PyResult<Vec<Log>> {
    let mut logs = Vec::new();
    if is_path(given)? || is_frame(given)? {
        add(given, 1, &mut logs)?;
        return Ok(logs);
    }
    let items = items_of(given)?;
    match items.first() {
        Some(first) if values::is_mapping(first)? && !is_frame(first)? => {
            logs.push(from_rows(&items, "table 1")?)
        }
        _ => {
            for (number, item) in (1..).zip(&items) {
                add(item, number, &mut logs)?;
            }
        }
    }
    Ok(logs)
}

pub(crate) fn is_path(given: &Bound<PyAny>) -> PyResult<bool> {
    Ok(given.is_instance_of::<PyString>() || given.hasattr("__fspath__")?)
}

fn is_frame(given: &Bound<PyAny>) -> PyResult<bool> {
    Ok(is_polars(given)? || is_pandas(given)?)
}

fn is_polars(given: &Bound<PyAny>) -> PyResult<bool> {
    given.get_type().hasattr("write_parquet")
}

fn is_pandas(given: &Bound<PyAny>) -> PyResult<bool> {
    given.get_type().hasattr("itertuples")
}

fn items_of<'py>(given: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let is_collection = !values::is_mapping(given)? && !given.get_type().hasattr("collect")?;
    match given.try_iter() {
        Ok(items) if is_collection => items.collect(),
        _ => Err(PyTypeError::new_err(format!(
            "a recording is a path, a DataFrame or a list of dicts, not {}",
            given.get_type().name()?
        ))),
    }
}

fn add(given: &Bound<PyAny>, number: usize, logs: &mut Vec<Log>) -> PyResult<()> {
    let name = format!("table {number}");
    if is_path(given)? {
        let path: PathBuf = given.extract()?;
        let found = work::run(given.py(), |_| import::find(&[path]))?;
        warn(given.py(), &found.warnings)?;
        logs.extend(found.logs);
    } else if is_polars(given)? {
        logs.push(from_polars(given, &name)?);
    } else if is_pandas(given)? {
        logs.push(from_pandas(given, &name)?);
    } else {
        logs.push(from_rows(&items_of(given)?, &name)?);
    }
    Ok(())
}

fn from_polars(frame: &Bound<PyAny>, name: &str) -> PyResult<Log> {
    let file = frame.py().import("io")?.call_method0("BytesIO")?;
    frame.call_method1("write_parquet", (&file,))?;
    Ok(Log::memory(name, file.call_method0("getvalue")?.cast::<PyBytes>()?.as_bytes()))
}

/// pandas cannot write Parquet without another package, and its CSV and JSON round numbers.
fn from_pandas(frame: &Bound<PyAny>, name: &str) -> PyResult<Log> {
    let mut columns: Vec<(String, std::vec::IntoIter<Value>)> = Vec::new();
    for item in frame.call_method0("items")?.try_iter()? {
        let (key, column): (Bound<PyAny>, Bound<PyAny>) = item?.extract()?;
        let key = key.str()?.to_str()?.to_owned();
        if columns.iter().any(|(other, _)| *other == key) {
            return Err(PyValueError::new_err(format!("{name}: two columns are called `{key}`; rename one")));
        }
        let cells = values::read_column(&key, &column)?;
        columns.push((key, cells.into_iter()));
    }
    // An index with a name is data, such as the episode.
    let index = frame.getattr("index")?;
    for (level, key) in index.getattr("names")?.try_iter()?.enumerate() {
        let Ok(key) = key?.extract::<String>() else { continue };
        if columns.iter().all(|(other, _)| *other != key) {
            let cells = values::read_column(&key, &index.call_method1("get_level_values", (level,))?)?;
            columns.push((key, cells.into_iter()));
        }
    }
    let mut lines = Vec::new();
    for _ in 0..frame.len()? {
        let mut row = Map::new();
        for (key, cells) in &mut columns {
            row.insert(key.clone(), cells.next().unwrap_or_default());
        }
        push_line(&mut lines, &row.into());
    }
    Ok(Log::memory(name, lines))
}

fn from_rows(rows: &[Bound<PyAny>], name: &str) -> PyResult<Log> {
    let mut lines = Vec::new();
    for (number, given) in (1..).zip(rows) {
        let row = values::read(given)?;
        if !row.is_object() {
            let kind = given.get_type().name()?;
            return Err(PyTypeError::new_err(format!("{name}: row {number}: expected a dict, not {kind}")));
        }
        push_line(&mut lines, &row);
    }
    Ok(Log::memory(name, lines))
}

/// Rows go to the core as JSON lines, so that they mean what they would in a file.
fn push_line(lines: &mut Vec<u8>, row: &Value) {
    lines.extend(row.to_string().bytes());
    lines.push(b'\n');
}
