//! The class `Profile`.

use std::{io, path::PathBuf};

use ac_core::files;
use pyo3::{prelude::*, types::PyType};

use crate::errors::{exception, os_error, warn};

/// All that is particular to one game: how rows become steps, and how an agent searches them.
///
/// `draft` writes one from recordings. `Profile(text)` reads the TOML of one.
#[pyclass(module = "acting_graph", frozen)]
pub(crate) struct Profile(pub(crate) ac_core::Profile);

/// An argument that is a `Profile` or the path of one.
pub(crate) struct GivenProfile(pub(crate) ac_core::Profile);

impl FromPyObject<'_, '_> for GivenProfile {
    type Error = PyErr;

    fn extract(given: Borrowed<PyAny>) -> PyResult<Self> {
        match given.cast::<Profile>() {
            Ok(profile) => Ok(Self(profile.get().0.clone())),
            Err(_) => Ok(Self(Profile::load(given.py(), given.extract()?)?.0)),
        }
    }
}

#[pymethods]
impl Profile {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        ac_core::Profile::parse(text).map(Self).map_err(exception)
    }

    /// Reads a profile's file.
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        let (profile, warning) = files::load(path, ac_core::Profile::parse).map_err(exception)?;
        warn(py, warning)?;
        Ok(Self(profile))
    }

    /// Writes its text. Another profile at that path is kept as `PATH.bak`, and any other file is refused.
    fn save(&self, path: PathBuf) -> PyResult<()> {
        let has_contents = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        if has_contents && ac_core::Profile::load(&path).is_err() {
            let cause = "it exists and is not a profile; choose another name, or remove it first";
            return Err(os_error(Some(io::ErrorKind::AlreadyExists), format!("{}: {cause}", path.display())));
        }
        self.0.save(path).map_err(exception)?;
        Ok(())
    }

    /// Its TOML, comments included.
    #[getter]
    fn text(&self) -> &str {
        &self.0.text
    }

    /// Every column that it reads.
    #[getter]
    fn columns(&self) -> Vec<String> {
        self.0.columns()
    }

    /// The names of its attributes.
    #[getter]
    fn attributes(&self) -> Vec<&str> {
        self.0.attributes.iter().map(|attribute| attribute.name.as_str()).collect()
    }

    /// The columns whose values, joined by `+`, begin an action's name. Buttons and axes follow.
    #[getter]
    fn action_columns(&self) -> Vec<&String> {
        let recording = &self.0.recording;
        recording.action.iter().chain(&recording.action_parts).collect()
    }

    /// The columns that hold analog controls.
    #[getter]
    fn axes(&self) -> Vec<&str> {
        self.0.recording.axes.iter().map(|axis| axis.column.as_str()).collect()
    }

    fn __repr__(&self) -> String {
        let attributes = ac_core::words::count(self.0.attributes.len(), "attribute");
        format!("<Profile of {}: {attributes}>", self.0.name)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (&str,)) {
        (py.get_type::<Self>(), (self.text(),))
    }
}
