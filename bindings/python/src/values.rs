//! Python's values as plain data, which can be used without the GIL.

use ac_core::words;
use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    intern,
    prelude::*,
    types::{PyBool, PyBytes, PyFloat, PyFrozenSet, PyInt, PyList, PySequence, PySet, PyString},
};
use serde_json::{Map, Value};

/// As in a JSON recording. It stops a list that holds itself.
pub(crate) const MOST_DEPTH: usize = 64;
/// Whole numbers from here on may not survive a float, so they are kept as text, as in a file.
const FIRST_IDENTIFIER: u64 = 1_000_000_000_000_000;

/// How a value stands within the one that the user gave.
#[derive(Clone, Copy, Default)]
struct Within<'a> {
    /// The nearest key above it.
    key: Option<&'a str>,
    depth: usize,
    /// Whether its floats had 32 bits before Python widened them.
    is_single: bool,
}

/// Reads a scalar, or a mapping, sequence or array of them. A missing value is `Null`.
pub(crate) fn read(value: &Bound<PyAny>) -> PyResult<Value> {
    read_within(value, Within::default())
}

/// Like [`read`], for the value of `key`.
pub(crate) fn read_field(key: &str, value: &Bound<PyAny>) -> PyResult<Value> {
    read_within(value, Within { key: Some(key), ..Within::default() })
}

/// Like [`read_field`], for a column of pandas, which would otherwise count as a mapping.
pub(crate) fn read_column(key: &str, column: &Bound<PyAny>) -> PyResult<Vec<Value>> {
    let within = Within { key: Some(key), depth: 0, is_single: item_bytes(column)? == Some(4) };
    read_items(column, within)
}

fn read_within(value: &Bound<PyAny>, within: Within) -> PyResult<Value> {
    if value.is_none() {
        Ok(Value::Null)
    } else if let Ok(flag) = value.cast::<PyBool>() {
        Ok(flag.is_true().into())
    } else if let Ok(number) = value.cast::<PyFloat>() {
        Ok(float(number.value(), within.is_single))
    } else if value.is_instance_of::<PyInt>() {
        match value.extract::<i64>() {
            Ok(number) if number.unsigned_abs() < FIRST_IDENTIFIER => Ok(number.into()),
            _ => Ok(value.str()?.to_str()?.into()),
        }
    } else if let Ok(text) = value.cast::<PyString>() {
        Ok(text.to_str()?.into())
    } else if within.depth == MOST_DEPTH {
        Err(PyValueError::new_err(within.message(&format!("values are nested over {MOST_DEPTH} deep"))))
    } else {
        let is_single = within.is_single && value.is_instance_of::<PyList>();
        read_other(value, Within { depth: within.depth + 1, is_single, ..within })
    }
}

/// Containers, and the types of numpy, pandas and the like, none of which is imported.
fn read_other(value: &Bound<PyAny>, mut within: Within) -> PyResult<Value> {
    let py = value.py();
    let item_bytes = item_bytes(value)?;
    within.is_single |= item_bytes == Some(4);
    if is_mapping(value)? {
        let mut fields = Map::new();
        for item in value.call_method0(intern!(py, "items"))?.try_iter()? {
            let (key, field): (Bound<PyAny>, Bound<PyAny>) = item?.extract()?;
            let key = key.str()?.to_str()?.to_owned();
            let field = read_within(&field, Within { key: Some(&key), ..within })?;
            fields.insert(key, field);
        }
        return Ok(fields.into());
    }
    if value.hasattr(intern!(py, "tolist"))? {
        let plain = value.call_method0(intern!(py, "tolist"))?;
        // numpy's longest float has no plainer form.
        if !plain.get_type().is(value.get_type()) {
            return read_within(&plain, within);
        }
    }
    if value.is_instance_of::<PySet>() || value.is_instance_of::<PyFrozenSet>() {
        // A set's own order changes from one run of Python to the next.
        let mut items = read_items(value, within)?;
        items.sort_by_cached_key(Value::to_string);
        return Ok(items.into());
    }
    if value.cast::<PySequence>().is_ok() && !value.is_instance_of::<PyBytes>() {
        return Ok(read_items(value, within)?.into());
    }
    let type_name = value.get_type().name()?;
    if type_name == "NAType" || type_name == "NaTType" {
        Ok(Value::Null)
    } else if value.is_instance(&py.import("enum")?.getattr("Enum")?)? {
        read_within(&value.getattr("name")?, within)
    } else if type_name == "UUID" || value.hasattr("__fspath__")? {
        Ok(value.str()?.to_str()?.into())
    } else if value.hasattr("isoformat")? {
        read_within(&value.call_method0("isoformat")?, within)
    } else if let Ok(number) = value.extract() {
        Ok(float(number, false))
    } else {
        let cause = format!("expected a number, text, a bool, None or a list of them, not {type_name}");
        Err(PyTypeError::new_err(within.message(&cause)))
    }
}

fn read_items(items: &Bound<PyAny>, within: Within) -> PyResult<Vec<Value>> {
    items.try_iter()?.map(|item| read_within(&item?, within)).collect()
}

/// Whether it is a dict or the like, such as a row of pandas.
pub(crate) fn is_mapping(value: &Bound<PyAny>) -> PyResult<bool> {
    value.hasattr(intern!(value.py(), "items"))
}

/// The size of an array's elements, or of a scalar that came from one.
fn item_bytes(value: &Bound<PyAny>) -> PyResult<Option<usize>> {
    let Some(dtype) = value.getattr_opt(intern!(value.py(), "dtype"))? else { return Ok(None) };
    dtype.getattr_opt(intern!(value.py(), "itemsize"))?.map(|size| size.extract()).transpose()
}

fn float(number: f64, is_single: bool) -> Value {
    if number.is_infinite() {
        return number.to_string().into();
    }
    // The shortest decimal that gives the same 32 bits: 0.7, not 0.699999988079071.
    let meant = if is_single { (number as f32).to_string().parse().unwrap_or(number) } else { number };
    meant.into()
}

impl Within<'_> {
    fn message(self, cause: &str) -> String {
        match self.key {
            Some(key) => format!("`{}`: {cause}", words::excerpt(key)),
            None => cause.to_owned(),
        }
    }
}

/// One name, or any collection of them. Numbers count as names, since actions often are numbers.
#[derive(Default)]
pub(crate) struct Names(pub(crate) Vec<String>);

impl FromPyObject<'_, '_> for Names {
    type Error = PyErr;

    fn extract(given: Borrowed<PyAny>) -> PyResult<Self> {
        if given.is_instance_of::<PyString>() {
            return Ok(Self(vec![given.extract()?]));
        }
        let mut names = Vec::new();
        for name in read_items(&given, Within::default())? {
            names.push(match name {
                Value::String(name) => name,
                Value::Number(_) | Value::Bool(_) => name.to_string(),
                _ => return Err(PyTypeError::new_err(format!("expected a name, not {name}"))),
            });
        }
        Ok(Self(names))
    }
}

/// The same value in TOML, which has no missing value: such a field is left out.
pub(crate) fn to_toml(value: &Value) -> Option<toml_edit::Value> {
    match value {
        Value::Null => None,
        Value::Bool(flag) => Some((*flag).into()),
        Value::Number(number) => number.as_i64().map(Into::into).or(number.as_f64().map(Into::into)),
        Value::String(text) => Some(text.into()),
        Value::Array(items) => Some(items.iter().filter_map(to_toml).collect()),
        Value::Object(fields) => {
            Some(fields.iter().filter_map(|(key, field)| Some((key, to_toml(field)?))).collect())
        }
    }
}
