//! Finding the rows that steps were learned from: those that the knowledge has kept, or the log, which has every column.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::design::retrain::{logs_wanted, why_logs_are_needed};
use crate::import::Log;
use crate::import::recognize::recordings_in;
use crate::model::knowledge::{Extent, Knowledge, Origin};
use crate::model::profile::Profile;

/// How far below a folder to look.
const DEPTH: usize = 3;
/// Ends the search of a folder that turns out to be a whole disk.
const MOST_ENTRIES: usize = 50_000;

/// The recording that `origin` names: its log, in or a little below one of `folders`, or else the rows that were kept.
/// `for_stage` says that those will do, if they have every column that the stage reads.
///
/// A file of the right name with other rows is passed over. This reads files, so keep it off a window's thread.
pub fn recording(
    knowledge: &Knowledge,
    origin: &Origin,
    folders: &[PathBuf],
    for_stage: bool,
) -> Option<Log> {
    let kept_will_do = for_stage
        && knowledge.kept_of(origin.hash).iter().any(|recording| {
            recording.lacking(knowledge.profile().kept_columns(recording.rows.columns())).is_empty()
        });
    let (names, mut tried) = (BTreeSet::from([plain(&origin.recording)]), BTreeSet::new());
    let named = folders.iter().filter(|_| !kept_will_do).flat_map(|folder| files_called(&names, folder));
    let mut logs = named.filter(|path| tried.insert(path.clone())).map(Log::file);
    logs.find(|log| is_recording(log, knowledge, origin)).or_else(|| Log::kept(knowledge, origin.hash))
}

/// Whether `log` holds the rows that `origin` was learned from. It may have grown since.
pub fn is_recording(log: &Log, knowledge: &Knowledge, origin: &Origin) -> bool {
    let (form, known) = (&knowledge.profile().recording.form, [(origin.rows, origin.hash)].into());
    recordings_in(log, form, &known, &Progress::default()).is_ok_and(|found| !found.is_empty())
}

/// The logs that knowledge was learned from.
#[derive(Clone, Debug, Default)]
pub struct Located {
    /// Those that were found.
    pub logs: Vec<Log>,
    /// The names of those that are needed, and were not found.
    pub missing: Vec<String>,
    /// Why those are needed.
    pub why_needed: String,
    /// Those of the given logs that it was not learned from.
    pub unknown: Vec<Log>,
}

/// Looks for all of the knowledge's recordings: among the `given` logs under any name, then by name in `folders`.
/// Where there is no log, it gives the rows that were kept.
///
/// Given a `new` profile, it looks only for the logs that hold what that reads and the knowledge has not kept.
pub fn recordings(
    knowledge: &Knowledge,
    new: Option<&Profile>,
    given: &[Log],
    folders: &[PathBuf],
    progress: &Progress,
) -> Result<Located> {
    if let Some(profile) = new {
        let located =
            Located::search(knowledge, given, folders, &mut logs_wanted(knowledge, profile), progress)?;
        return Ok(Located { why_needed: why_logs_are_needed(knowledge, profile), ..located });
    }
    let mut wanted = BTreeMap::new();
    for track in knowledge.tracks.iter().filter(|track| !track.origin.authored && !track.records.is_empty()) {
        *wanted.entry((track.origin.rows, track.origin.hash)).or_default() |= !track.is_kept();
    }
    let mut located = Located::search(knowledge, given, folders, &mut wanted, progress)?;
    located.logs.extend(wanted.into_keys().filter_map(|(_, hash)| Log::kept(knowledge, hash)));
    Ok(located)
}

impl Located {
    /// `wanted` says of each recording whether it is needed, and is left with those that were not found.
    fn search(
        knowledge: &Knowledge,
        given: &[Log],
        folders: &[PathBuf],
        wanted: &mut BTreeMap<Extent, bool>,
        progress: &Progress,
    ) -> Result<Self> {
        let learned = || knowledge.recordings().filter(|origin| !origin.authored);
        let all: BTreeSet<Extent> = learned().map(|origin| (origin.rows, origin.hash)).collect();
        let form = &knowledge.profile().recording.form;
        let held_by = |logs: &[Log]| -> Result<Vec<Vec<Extent>>> {
            logs.par_iter().map(|log| recordings_in(log, form, &all, progress)).collect()
        };
        let mut located = Self::default();
        for (log, extents) in given.iter().zip(held_by(given)?) {
            if extents.is_empty() { &mut located.unknown } else { &mut located.logs }.push(log.clone());
            wanted.retain(|extent, _| !extents.contains(extent));
        }
        for folder in folders {
            let unfound = learned().filter(|origin| wanted.contains_key(&(origin.rows, origin.hash)));
            let names: BTreeSet<&str> = unfound.map(|origin| plain(&origin.recording)).collect();
            if names.is_empty() {
                break;
            }
            let named: Vec<Log> = files_called(&names, folder).into_iter().map(Log::file).collect();
            for (log, extents) in named.iter().zip(held_by(&named)?) {
                if extents.iter().filter(|extent| wanted.remove(extent).is_some()).count() > 0 {
                    located.logs.push(log.clone());
                }
            }
        }
        let missing = learned().filter(|origin| wanted.get(&(origin.rows, origin.hash)) == Some(&true));
        located.missing = Vec::from_iter(BTreeSet::from_iter(missing.map(|origin| origin.recording.clone())));
        Ok(located)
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
