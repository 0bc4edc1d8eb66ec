//! Long work, during which other Python threads run and Ctrl+C is heard.

use std::{
    sync::mpsc::{self, RecvTimeoutError, Sender},
    time::Duration,
};

use ac_core::{Error, ErrorKind, Progress, Result};
use pyo3::{exceptions::PyRuntimeError, prelude::*};

use crate::errors::exception;

const BETWEEN_LOOKS_FOR_SIGNALS: Duration = Duration::from_millis(50);

type Errand<'env> = Box<dyn FnOnce(Python) -> PyResult<()> + Send + 'env>;

/// Calls Python on the thread that waits for the work, where games expect to be run and Ctrl+C arrives.
pub(crate) struct Caller<'env>(Sender<Errand<'env>>);

impl<'env> Caller<'env> {
    /// An exception cancels the work, and is what [`run_calling`] returns.
    pub(crate) fn call<T: Send + 'env>(
        &self,
        function: &'env Py<PyAny>,
        call: impl FnOnce(&Bound<PyAny>) -> PyResult<T> + Send + 'env,
    ) -> Result<T> {
        let (reply, answer) = mpsc::channel();
        let errand = move |py: Python| call(function.bind(py)).map(|value| drop(reply.send(value)));
        drop(self.0.send(Box::new(errand)));
        answer.recv().map_err(|_| Error::new(ErrorKind::Cancelled, "cancelled"))
    }
}

/// Does `work` without the GIL. It must not call Python.
pub(crate) fn run<T: Send>(py: Python, work: impl FnOnce(&Progress) -> Result<T> + Send) -> PyResult<T> {
    run_calling(py, |progress, _| work(progress))
}

/// Like [`run`], for work that calls Python through a [`Caller`].
pub(crate) fn run_calling<'env, T: Send>(
    py: Python,
    work: impl FnOnce(&Progress, &Caller<'env>) -> Result<T> + Send,
) -> PyResult<T> {
    py.detach(|| {
        // A pool that outlived the call would have no threads in a child that `multiprocessing` forks.
        let pool = rayon::ThreadPoolBuilder::new().build();
        let pool = pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        let (progress, mut result) = (&Progress::default(), None);
        let ((sender, errands), slot) = (mpsc::channel(), &mut result);
        // The errands go with this closure, so that work which waits for one ends too.
        pool.in_place_scope(move |scope| {
            scope.spawn(move |_| *slot = Some(work(progress, &Caller(sender))));
            loop {
                let done = match errands.recv_timeout(BETWEEN_LOOKS_FOR_SIGNALS) {
                    Ok(errand) => Python::attach(|py| py.check_signals().and_then(|()| errand(py))),
                    Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals()),
                    Err(RecvTimeoutError::Disconnected) => return PyResult::Ok(()),
                };
                done.inspect_err(|_| progress.cancel())?;
            }
        })?;
        result.ok_or_else(|| PyRuntimeError::new_err("the work gave no result"))?.map_err(exception)
    })
}
