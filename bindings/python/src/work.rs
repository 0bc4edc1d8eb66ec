//! Long work, during which other Python threads run and Ctrl+C is heard.

use std::{
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

use ac_core::{Progress, Result};
use pyo3::{exceptions::PyRuntimeError, prelude::*};

use crate::errors::exception;

const BETWEEN_LOOKS_FOR_SIGNALS: Duration = Duration::from_millis(50);

/// Does `work` without the GIL. It must not call Python.
pub(crate) fn run<T: Send>(py: Python, work: impl FnOnce(&Progress) -> Result<T> + Send) -> PyResult<T> {
    py.detach(|| {
        // A pool that outlived the call would have no threads in a child that `multiprocessing` forks.
        let pool = rayon::ThreadPoolBuilder::new().build();
        let pool = pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        let progress = &Progress::default();
        let (sender, receiver) = mpsc::channel();
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work(progress))));
            loop {
                match receiver.recv_timeout(BETWEEN_LOOKS_FOR_SIGNALS) {
                    Ok(result) => return result.map_err(exception),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(error) => return Err(PyRuntimeError::new_err(error.to_string())),
                }
                if let Err(interruption) = Python::attach(|py| py.check_signals()) {
                    progress.cancel();
                    return Err(interruption);
                }
            }
        })
    })
}
