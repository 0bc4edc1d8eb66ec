//! Finding the file that a step was learned from. Knowledge holds only its name and the hash of its rows.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::import::Log;
use crate::import::recognize::{Extent, recordings_in};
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
    let mut named =
        folders.iter().flat_map(|folder| files_called(&BTreeSet::from([plain(&origin.recording)]), folder));
    named.find(|path| tried.insert(path.clone()) && is_recording(&Log::file(path), knowledge, origin))
}

/// Whether `log` holds the rows that `origin` was learned from. It may have grown since.
pub fn is_recording(log: &Log, knowledge: &Knowledge, origin: &Origin) -> bool {
    let (form, known) = (&knowledge.profile().recording().form, [(origin.rows, origin.hash)].into());
    recordings_in(log, form, &known, &Progress::default()).is_ok_and(|found| !found.is_empty())
}

/// The logs that knowledge was learned from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Located {
    /// Those that were found.
    pub logs: Vec<Log>,
    /// The names of the others that still have steps.
    pub missing: Vec<String>,
    /// Those of the given logs that it was not learned from.
    pub unknown: Vec<Log>,
}

/// Looks for all of the knowledge's recordings: among the `given` logs under any name, then by name in `folders`.
pub fn recordings(
    knowledge: &Knowledge,
    given: &[Log],
    folders: &[PathBuf],
    progress: &Progress,
) -> Result<Located> {
    let learned = knowledge.tracks.iter().filter(|track| !track.origin.authored);
    let mut wanted: BTreeSet<Extent> =
        learned.clone().map(|track| (track.origin.rows, track.origin.hash)).collect();
    let missing = |wanted: &BTreeSet<Extent>| -> BTreeSet<&str> {
        let unfound =
            learned.clone().filter(|track| wanted.contains(&(track.origin.rows, track.origin.hash)));
        unfound
            .filter(|track| !track.records.is_empty())
            .map(|track| track.origin.recording.as_str())
            .collect()
    };
    let mut located = Located::default();
    located.unknown = located.take(given.to_vec(), &mut wanted, knowledge, progress)?;
    for folder in folders {
        let names: BTreeSet<&str> = missing(&wanted).into_iter().map(plain).collect();
        if !names.is_empty() {
            let named = files_called(&names, folder).into_iter().map(Log::file).collect();
            located.take(named, &mut wanted, knowledge, progress)?;
        }
    }
    located.missing = missing(&wanted).into_iter().map(str::to_owned).collect();
    Ok(located)
}

impl Located {
    /// Keeps the logs that hold a `wanted` recording. Returns those that hold none.
    fn take(
        &mut self,
        logs: Vec<Log>,
        wanted: &mut BTreeSet<Extent>,
        knowledge: &Knowledge,
        progress: &Progress,
    ) -> Result<Vec<Log>> {
        let form = &knowledge.profile().recording().form;
        let held = logs
            .par_iter()
            .map(|log| recordings_in(log, form, wanted, progress))
            .collect::<Result<Vec<_>>>()?;
        let mut unknown = Vec::new();
        for (log, extents) in logs.into_iter().zip(held) {
            if extents.is_empty() {
                unknown.push(log);
            } else if extents.iter().filter(|extent| wanted.remove(extent)).count() > 0 {
                self.logs.push(log);
            }
        }
        Ok(unknown)
    }
}

/// A log keeps its name when it is packed or unpacked.
fn plain(name: &str) -> &str {
    name.trim_end_matches(".gz")
}

/// The folders to search when nobody has named one: the knowledge file's own, and the one above it.
pub fn folders_around(file: &Path) -> Vec<PathBuf> {
    let file = fs::canonicalize(file).unwrap_or_else(|_| file.to_owned());
    file.ancestors().skip(1).take(2).filter(|folder| folder.parent().is_some()).map(Path::to_owned).collect()
}

/// Nearest first. Each depth has a walk of its own, so that one huge folder cannot hide the files beside it.
fn files_called(names: &BTreeSet<&str>, folder: &Path) -> Vec<PathBuf> {
    let at_depth = (1..=DEPTH + 1).flat_map(move |depth| {
        let walk = WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter();
        let shown = walk.filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
        });
        shown.flatten().take(MOST_ENTRIES).filter(move |entry| entry.depth() == depth)
    });
    at_depth
        .filter(|entry| names.contains(plain(&entry.file_name().to_string_lossy())))
        .map(DirEntry::into_path)
        .filter(|path| path.is_file())
        .collect()
}
