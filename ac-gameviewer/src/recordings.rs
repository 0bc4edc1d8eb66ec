//! The file of a recording, which the sample's match and rows that knowledge has kept do not have.

use std::path::{Path, PathBuf};

use ac_core::{Error, ErrorKind, Result, import::Log};

/// The file that a recording is read from, if there is one.
pub(crate) fn file_of(log: &Log) -> Option<&Path> {
    Some(log.path()).filter(|path| log.is_file() && path.is_file())
}

/// An expectation names a log. Kept rows in a file would pass for another recording, and match their own steps.
pub(crate) fn require_log(log: &Log) -> Result<()> {
    if log.is_kept() {
        let cause = "an expectation is tested on a log, and this is the knowledge's own copy; open the log itself, or another recording";
        return Err(Error::new(ErrorKind::Argument, cause).in_file(log.path()));
    }
    Ok(())
}

/// The path of a recording. The sample's match has none, so it is written beside `neighbour`.
pub(crate) fn as_file(log: &Log, neighbour: &Path) -> Result<PathBuf> {
    let Some(bytes) = log.bytes.as_deref() else { return Ok(log.path().to_owned()) };
    let copies = (1..).map(|copy| match copy {
        1 => neighbour.with_file_name(log.name()),
        _ => neighbour.with_file_name(format!("{copy}-{}", log.name())),
    });
    let is_free = |path: &PathBuf| !path.exists() || std::fs::read(path).is_ok_and(|old| old == bytes);
    let path = copies.into_iter().find(is_free).unwrap_or_default();
    ac_core::files::write_atomically(&path, bytes).map(|()| path)
}
