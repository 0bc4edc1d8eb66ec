//! Dicts and files as the core's edits.

use std::path::PathBuf;

use ac_core::{Applied, Edit, files};
use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
    types::PyTuple,
};

use crate::{
    errors::{exception, warn},
    recordings::is_path,
    values,
};

/// Each of `given` is the path of an edits file, or a dict with the keys of one `[[edit]]`.
pub(crate) fn read(given: &Bound<PyTuple>) -> PyResult<Vec<Edit>> {
    let mut edits = Vec::new();
    for item in given {
        if is_path(&item)? {
            let path: PathBuf = item.extract()?;
            let (in_file, warning) = files::load(path, Edit::parse_all).map_err(exception)?;
            warn(given.py(), warning)?;
            edits.extend(in_file);
        } else {
            // Unlike a file, a dict is given on purpose each time.
            edits.extend(
                from_dict(&item, edits.len() + 1)?.into_iter().map(|edit| Edit::Again(Box::new(edit))),
            );
        }
    }
    Ok(edits)
}

fn from_dict(given: &Bound<PyAny>, number: usize) -> PyResult<Vec<Edit>> {
    let Some(toml_edit::Value::InlineTable(table)) = values::to_toml(&values::read(given)?) else {
        let kind = given.get_type().name()?;
        return Err(PyTypeError::new_err(format!("edit {number}: expected a dict or a path, not {kind}")));
    };
    // The error's place is left out, since it is a line of text that the user never saw.
    Edit::parse_all(&format!("edit = [{table}]"))
        .map_err(|error| PyValueError::new_err(format!("edit {number}: {}", error.cause)))
}

/// Passes on what the edits had to say, such as that one selected nothing.
pub(crate) fn warn_of(py: Python, all: &[Applied]) -> PyResult<()> {
    for (number, applied) in (1..).zip(all) {
        warn(py, applied.warnings.iter().map(|warning| format!("edit {number}: {warning}")))?;
    }
    Ok(())
}
