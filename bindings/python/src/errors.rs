//! The core's errors and warnings as Python's.

use std::{fmt::Display, io};

use ac_core::{Error, ErrorKind};
use pyo3::{
    create_exception,
    exceptions::{PyUserWarning, PyValueError},
    prelude::*,
};

create_exception!(
    acting_graph,
    ActingGraphWarning,
    PyUserWarning,
    "Something that you should know, and that did not stop the work."
);

/// A file that cannot be read or written is the fitting `OSError`, and all else a `ValueError`.
pub(crate) fn exception(error: Error) -> PyErr {
    match error.kind {
        ErrorKind::Io => os_error(error.io_kind, error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

pub(crate) fn os_error(kind: Option<io::ErrorKind>, message: String) -> PyErr {
    io::Error::new(kind.unwrap_or(io::ErrorKind::Other), message).into()
}

pub(crate) fn warn(py: Python, warnings: impl IntoIterator<Item = impl Display>) -> PyResult<()> {
    for warning in warnings {
        py.import("warnings")?
            .call_method1("warn", (warning.to_string(), py.get_type::<ActingGraphWarning>()))?;
    }
    Ok(())
}
