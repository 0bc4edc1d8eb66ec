//! Finding the file that a step was learned from. Knowledge holds only its name and the hash of its rows.

use std::{
    collections::{BTreeSet, VecDeque},
    fs,
    path::{Path, PathBuf},
};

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

/// Nearest first.
fn files_called(name: &str, folder: &Path) -> Vec<PathBuf> {
    let (mut found, mut budget) = (Vec::new(), MOST_ENTRIES);
    let mut waiting = VecDeque::from([(folder.to_owned(), 0)]);
    while let Some((folder, depth)) = waiting.pop_front().filter(|_| budget > 0) {
        let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().take(budget).collect();
        budget -= entries.len();
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let entry_name = entry.file_name().to_string_lossy().into_owned();
            if entry_name.trim_end_matches(".gz") == name.trim_end_matches(".gz") && entry.path().is_file() {
                found.push(entry.path());
            } else if depth < DEPTH
                && !entry_name.starts_with('.')
                && entry.file_type().is_ok_and(|t| t.is_dir())
            {
                waiting.push_back((entry.path(), depth + 1));
            }
        }
    }
    found
}
