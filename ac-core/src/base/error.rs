//! The one error type: a cause, and where possible the file and the place in it.

use std::{fmt, io, path::Path};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What was at fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read or written.
    Io,
    /// A profile is not valid.
    Profile,
    /// A selector is not valid.
    Selector,
    /// A recording, or a row that a game passed, does not fit the profile.
    Recording,
    /// A knowledge file is damaged, or is something else.
    Knowledge,
    /// A knowledge file was written by a newer version.
    NewerVersion,
    /// An edit cannot be read or applied.
    Edit,
    /// Knowledge files or profiles disagree.
    Mismatch,
    /// The input is past one of the stated limits.
    Limit,
    /// An argument names something that does not exist, or is out of range.
    Argument,
    /// The caller asked for the work to stop.
    Cancelled,
    /// The game of a trial failed, hung or gave no score.
    Trial,
}

/// A failure, displayed as `file: place: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<ErrorParts>);

/// The parts of an [`Error`], which are read as its own fields. They are boxed to keep a `Result` small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ErrorParts {
    /// What was at fault.
    pub kind: ErrorKind,
    /// The file at fault.
    pub file: Option<String>,
    /// The place in the file or text.
    pub place: Option<String>,
    /// What is wrong, without the file and place.
    pub cause: String,
    /// The key under `[recording]` that would settle the doubt, if the cause advises one.
    pub recording_key: Option<&'static str>,
    /// Why a file could not be read or written, such as that it was not found, if that is known.
    pub io_kind: Option<io::ErrorKind>,
}

impl Error {
    /// An error with no file or place yet.
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self(Box::new(ErrorParts {
            kind,
            file: None,
            place: None,
            cause: cause.into(),
            recording_key: None,
            io_kind: None,
        }))
    }

    /// A failure to `verb` ("read", "write") the file at `path`.
    pub fn io(verb: &str, path: &Path, error: &io::Error) -> Self {
        Self::new(ErrorKind::Io, format!("cannot {verb} it: {error}")).caused_by(error.kind()).in_file(path)
    }

    pub(crate) fn caused_by(mut self, kind: io::ErrorKind) -> Self {
        self.0.io_kind = Some(kind);
        self
    }

    /// Names the file, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, path: impl AsRef<Path>) -> Self {
        self.0.file.get_or_insert_with(|| path.as_ref().display().to_string());
        self
    }

    /// Names the place, such as "line 3". It goes in front of a narrower one named earlier.
    #[must_use]
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        self.0.place = Some(match self.0.place.take() {
            Some(narrower) => format!("{place}, {narrower}"),
            None => place.to_string(),
        });
        self
    }

    pub(crate) fn settled_by(mut self, key: &'static str) -> Self {
        self.0.recording_key = Some(key);
        self
    }
}

impl std::ops::Deref for Error {
    type Target = ErrorParts;

    fn deref(&self) -> &ErrorParts {
        &self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for part in [self.file.as_deref(), self.place.as_deref()].into_iter().flatten() {
            write!(f, "{part}: ")?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}
