//! Finding the file that a step was learned from. Knowledge holds only its name and the hash of its rows.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use crate::import::{self, Log};
use crate::model::knowledge::{Knowledge, Origin};

/// How far below a folder to look.
const DEPTH: usize = 3;
/// Ends the search of a folder that turns out to be a whole disk.
const MOST_ENTRIES: usize = 50_000;

/// The recording that `origin` names, in or a little below one of `folders`.
///
/// A file of the right name with other rows is passed over. This reads files, so keep it off a window's thread.
pub fn find_recording(knowledge: &Knowledge, origin: &Origin, folders: &[PathBuf]) -> Option<PathBuf> {
    let mut tried = BTreeSet::new();
    let mut named = folders.iter().flat_map(|folder| files_called(&origin.recording, folder));
    named.find(|path| tried.insert(path.clone()) && is_recording(&Log::file(path), knowledge, origin))
}

/// Whether `log` holds the rows that `origin` was learned from.
pub fn is_recording(log: &Log, knowledge: &Knowledge, origin: &Origin) -> bool {
    import::script(log, knowledge.profile()).is_ok_and(|(script, _)| script.hash() == origin.hash)
}

/// The folders to search when nobody has named one: the knowledge file's own, and the one above it.
pub fn folders_around(file: &Path) -> Vec<PathBuf> {
    let file = fs::canonicalize(file).unwrap_or_else(|_| file.to_owned());
    file.ancestors().skip(1).take(2).filter(|folder| folder.parent().is_some()).map(Path::to_owned).collect()
}

/// Nearest first. Each depth has a walk of its own, so that one huge folder cannot hide the files beside it.
fn files_called(name: &str, folder: &Path) -> impl Iterator<Item = PathBuf> {
    let at_depth = (1..=DEPTH + 1).flat_map(move |depth| {
        let walk = WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter();
        let shown = walk.filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
        });
        shown.flatten().take(MOST_ENTRIES).filter(move |entry| entry.depth() == depth)
    });
    at_depth
        .filter(|entry| {
            entry.file_name().to_string_lossy().trim_end_matches(".gz") == name.trim_end_matches(".gz")
        })
        .map(DirEntry::into_path)
        .filter(|path| path.is_file())
}
