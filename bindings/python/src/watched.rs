//! The class `Watched`.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
};

use ac_core::Watcher;
use pyo3::prelude::*;

use crate::{
    errors::exception,
    knowledge::{Knowledge, Source, lock},
    rows,
    values::Names,
    work,
};

/// Knowledge that follows its file, so that an edit saved in a window changes the running game.
///
/// A thread of its own loads each save, and `poll` takes it up. Every save must read only the game's `columns`.
#[pyclass(module = "acting_graph", extends = Knowledge, frozen)]
pub(crate) struct Watched(Arc<Mutex<Watcher>>);

#[pymethods]
impl Watched {
    #[new]
    fn new(py: Python, path: PathBuf, columns: Names) -> PyResult<PyClassInitializer<Self>> {
        let columns = rows::columns(&columns.0)?;
        let watcher = Arc::new(Mutex::new(work::run(py, |_| Watcher::new(path, &columns))?));
        let base = Knowledge(Source::Watched(Arc::clone(&watcher)));
        Ok(PyClassInitializer::from(base).add_subclass(Self(watcher)))
    }

    /// Takes up the latest save, and says whether there was one. Call it every frame.
    ///
    /// A save that cannot be used raises its error once, and the old knowledge stays.
    fn poll(&self) -> PyResult<bool> {
        lock(&self.0).poll().map_err(exception)
    }
}
