//! GDScript has no exceptions, so a failure goes to Godot's log, and the call gives a harmless value.

use ac_core::{Error, ErrorKind, Result};
use godot::{global::Error as Status, prelude::*};

/// A fault in what a script passed.
pub(crate) fn wrong(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Argument, cause)
}

/// The value, or else `None` and a line in the log that starts with `who`.
pub(crate) fn logged<T>(who: impl std::fmt::Display, result: Result<T>) -> Option<T> {
    result.inspect_err(|error| godot_error!("{who}: {error}")).ok()
}

/// `OK`, or `FAILED` where there is no value.
pub(crate) fn status(done: Option<()>) -> Status {
    if done.is_some() { Status::OK } else { Status::FAILED }
}

pub(crate) fn warn(warnings: &[impl std::fmt::Display]) {
    for warning in warnings {
        godot_warn!("{warning}");
    }
}
