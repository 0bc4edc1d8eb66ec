//! Giving a recording a file.

use std::path::{Path, PathBuf};

use ac_core::import::Log;

/// The path of a recording. The sample's match has none, so it is written beside `neighbour`.
pub(crate) fn as_file(log: &Log, neighbour: &Path) -> ac_core::Result<PathBuf> {
    let Some(bytes) = log.bytes() else { return Ok(log.path().to_owned()) };
    let copies = (1..).map(|copy| match copy {
        1 => neighbour.with_file_name(log.name()),
        _ => neighbour.with_file_name(format!("{copy}-{}", log.name())),
    });
    let is_free = |path: &PathBuf| !path.exists() || std::fs::read(path).is_ok_and(|old| old == bytes);
    let path = copies.into_iter().find(is_free).unwrap_or_default();
    ac_core::files::write_atomically(&path, bytes).map(|()| path)
}
