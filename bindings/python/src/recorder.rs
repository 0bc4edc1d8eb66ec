//! The class `Recorder`.

use std::{fs::File, path::PathBuf};

use ac_core::{Error, ErrorKind};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyTuple};

use crate::{
    agent::Agent,
    errors::{exception, os_error},
    rows::{self, GivenRow, RowBuffer},
    values::Names,
};

/// Writes rows to a new CSV file. It refuses to replace one, so that no recording is ever lost.
///
/// Each row goes to the operating system at once, and so outlasts any end of the program. Without `columns`, they are
/// the keys of the first row. A later dict may leave a column out, but not add one.
#[pyclass(module = "acting_graph")]
pub(crate) struct Recorder {
    path: PathBuf,
    state: State,
}

enum State {
    /// The first row will name the columns.
    Empty(File),
    Writing(Box<(ac_core::Recorder<File>, RowBuffer)>),
    Closed,
}

impl State {
    fn writing(recorder: ac_core::Recorder<File>, columns: &ac_core::Columns) -> Self {
        Self::Writing(Box::new((recorder, RowBuffer::new(columns))))
    }
}

impl Recorder {
    /// The core does not know the path of a file that it was handed.
    fn failure(&self, error: Error) -> PyErr {
        match error.kind {
            ErrorKind::Io => os_error(error.io_kind, format!("{}: {}", self.path.display(), error.cause)),
            _ => exception(error),
        }
    }
}

#[pymethods]
impl Recorder {
    #[new]
    #[pyo3(signature = (path, columns=None))]
    fn new(path: PathBuf, columns: Option<Names>) -> PyResult<Self> {
        let state = match columns {
            Some(names) => {
                let columns = rows::columns(&names.0)?;
                State::writing(ac_core::Recorder::create(&path, &columns).map_err(exception)?, &columns)
            }
            None => State::Empty(
                File::create_new(&path).map_err(|error| exception(Error::io("create", &path, &error)))?,
            ),
        };
        Ok(Self { path, state })
    }

    /// Writes a row. For a row that was just reported to an `agent`, it adds the columns that a replay needs.
    ///
    /// `correction` marks a row in which a person has taken over. The first row decides whether the recording has those columns.
    #[pyo3(signature = (row, *, agent=None, correction=false))]
    fn write(&mut self, row: GivenRow, agent: Option<PyRef<Agent>>, correction: bool) -> PyResult<()> {
        if let State::Empty(file) = &self.state {
            let columns = rows::columns(row.names()?)?;
            self.state = State::writing(
                ac_core::Recorder::new(file.try_clone()?, &columns).map_err(exception)?,
                &columns,
            );
        }
        let State::Writing(writing) = &mut self.state else {
            return Err(PyValueError::new_err(format!("{}: the recorder is closed", self.path.display())));
        };
        let (recorder, buffer) = &mut **writing;
        let row = buffer.fill_to_record(&row)?;
        let written = match agent {
            _ if correction => recorder.write_correction(row),
            Some(agent) => recorder.write_marked(row, &agent.inner),
            None => recorder.write(row),
        };
        written.and_then(|()| recorder.flush()).map_err(|error| self.failure(error))
    }

    /// Closes the file. Closing it again does nothing.
    fn close(&mut self) -> PyResult<()> {
        if let State::Writing(writing) = std::mem::replace(&mut self.state, State::Closed) {
            writing.0.finish().map_err(|error| self.failure(error))?;
        }
        Ok(())
    }

    fn __enter__(this: Py<Self>) -> Py<Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&mut self, _exception: &Bound<PyTuple>) -> PyResult<()> {
        self.close()
    }
}
