//! Finding the recordings among files and folders.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use super::log::Log;
use super::stray;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::warning::{Warning, WarningKind};
use crate::base::words;

/// What [`find`] found.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// The recordings.
    pub logs: Vec<Log>,
    /// Files in the folders that are not recordings, such as licences.
    pub left_out: Vec<PathBuf>,
    /// One for each reason to leave files out, with their names.
    pub warnings: Vec<Warning>,
}

/// The recordings at `paths`, in the order given. A folder stands for those in it and below it, by name.
pub fn find(paths: &[impl AsRef<Path>]) -> Result<Found> {
    let (mut found, mut reasons) = (Found::default(), Reasons::new());
    for path in paths.iter().map(AsRef::as_ref) {
        if path == Path::new("-") && !path.exists() {
            let cause = "`-` does not stand for standard input; name a file, or a pipe such as /dev/stdin";
            return Err(Error::new(ErrorKind::Argument, cause));
        } else if path.is_dir() {
            found.search(path, &mut reasons)?;
        } else {
            found.logs.push(Log::file(path).rereadable()?);
        }
    }
    for (why, paths) in reasons {
        let text = format!("left out, as {why}: {}", words::list(paths));
        found.warnings.push(Warning::new(WarningKind::LeftOut, text));
    }
    Ok(found)
}

/// The files that were left out, by the reason.
type Reasons = BTreeMap<&'static str, Vec<String>>;

impl Found {
    fn search(&mut self, folder: &Path, reasons: &mut Reasons) -> Result<()> {
        let (logs_before, mut others) = (self.logs.len(), Vec::new());
        let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(|entry| !is_clutter(entry) && !describes_dataset(entry)) {
            let mut log = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => Log::file(entry.path()),
                Err(error) => match (error.path().unwrap_or(folder), error.io_error()) {
                    (path, Some(cause)) if path.is_dir() => return Err(Error::io("read", path, cause)),
                    (broken_link, Some(_)) => Log::file(broken_link),
                    // A link back to a folder above.
                    (_, None) => continue,
                },
            };
            log.from_folder = true;
            if let Some(reason) = stray::in_folder(&log) {
                self.left_out.push(log.path().to_owned());
                reasons.entry(reason).or_default().push(log.path().display().to_string());
                others.push(log.name());
            } else {
                self.logs.push(log);
            }
        }
        if self.logs.len() == logs_before {
            let only = if others.is_empty() {
                String::new()
            } else {
                format!(", only {}", words::quoted_list(others))
            };
            let cause = format!(
                "the folder holds no recordings (CSV, JSON, ARFF, Parquet, .xlsx or .npz files){only}"
            );
            return Err(Error::new(ErrorKind::Argument, cause).in_file(folder));
        }
        Ok(())
    }
}

/// Hidden files, and what editors and archivers leave behind.
fn is_clutter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    name.starts_with('.') || name.starts_with("~$") || name == "__MACOSX"
}

/// What LeRobot keeps beside its folder `data`, and Minari within its own.
fn describes_dataset(entry: &DirEntry) -> bool {
    let (path, name) = (entry.path(), entry.file_name().to_string_lossy());
    let in_data = path
        .ancestors()
        .skip(1)
        .take(2)
        .any(|folder| folder.ends_with("data") && folder.join("metadata.json").is_file());
    let is_beside_data = path.with_file_name("data").is_dir() && path.with_file_name("meta").is_dir();
    ["meta", "videos", "images"].contains(&&*name) && is_beside_data || name == "metadata.json" && in_data
}
