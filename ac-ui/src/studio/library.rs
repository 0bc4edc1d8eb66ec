//! Where the recordings that belong to some knowledge are. Its own rows stand in for a log that is gone.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use ac_core::{
    Knowledge, Origin, Progress, Result,
    import::{self, Log, Table},
    locate,
};
use serde::{Deserialize, Serialize};

use crate::kit::{Recent, Store};

const FOLDERS: &str = "recording-folders";
const BATCHES: &str = "recording-batches";
const MOST_BATCHES: usize = 200;

/// Gives a recording that comes with the program and is in no file.
pub type Bundled = fn(&Knowledge, &Origin) -> Option<Log>;

/// Recordings that were given to a window together.
#[derive(PartialEq, Serialize, Deserialize)]
struct Batch {
    /// The hashes of all that the knowledge had learned then. The batch belongs to any knowledge that has them all.
    hashes: BTreeSet<String>,
    folders: BTreeSet<PathBuf>,
    held_out: Vec<PathBuf>,
}

/// What both viewers remember of where recordings are.
#[derive(Clone, Debug)]
pub struct Library {
    shared: Store,
    bundled: Bundled,
}

/// The recordings of some knowledge, read.
#[derive(Debug, Default)]
pub(super) struct Shelf {
    pub(super) learned: Vec<Table>,
    pub(super) held_out: Vec<Table>,
    /// The names of those that were learned and have neither a log nor kept rows.
    pub(super) missing: Vec<String>,
}

impl Library {
    /// A library that is kept in `shared`.
    pub(crate) fn new(shared: Store, bundled: Bundled) -> Self {
        Self { shared, bundled }
    }

    /// Remembers a folder that the user has named.
    pub fn add_folder(&self, folder: &Path) {
        Recent::load(&self.shared, FOLDERS).add(folder);
    }

    /// Remembers where the recordings that `knowledge` has just learned are, and which were held out from it.
    pub(super) fn remember(&self, knowledge: &Knowledge, learned: &[Log], held_out: &[Log]) {
        let folders = absolute_paths(learned).filter_map(|path| path.parent().map(Path::to_owned)).collect();
        let batch =
            Batch { hashes: hashes(knowledge), folders, held_out: absolute_paths(held_out).collect() };
        let mut batches: Vec<Batch> = self.shared.load(BATCHES);
        batches.retain(|known| *known != batch);
        batches.insert(0, batch);
        batches.truncate(MOST_BATCHES);
        self.shared.save(BATCHES, &batches);
    }

    fn batches_of(&self, knowledge: &Knowledge) -> Vec<Batch> {
        let learned = hashes(knowledge);
        let mut batches: Vec<Batch> = self.shared.load(BATCHES);
        batches.retain(|batch| batch.hashes.is_subset(&learned));
        batches
    }

    /// Where to search for the recordings of knowledge that is near `files`.
    pub fn whereabouts<'a>(
        &self,
        knowledge: Option<&Knowledge>,
        files: impl IntoIterator<Item = &'a Path>,
    ) -> Whereabouts {
        let batches = knowledge.into_iter().flat_map(|knowledge| self.batches_of(knowledge));
        let mut folders: Vec<PathBuf> = batches.flat_map(|batch| batch.folders).collect();
        folders.extend_from_slice(Recent::load(&self.shared, FOLDERS).paths());
        folders.extend(files.into_iter().flat_map(locate::folders_around));
        let mut seen = BTreeSet::new();
        folders.retain(|folder| seen.insert(folder.clone()));
        Whereabouts { library: self.clone(), folders }
    }

    /// The files that were held out for testing this knowledge, and have not been learned since.
    pub fn held_out(&self, knowledge: &Knowledge) -> Vec<PathBuf> {
        let batches = self.batches_of(knowledge);
        let names: BTreeSet<&str> = knowledge.recordings().map(|origin| origin.recording.as_str()).collect();
        let mut files = BTreeSet::new();
        for path in batches.iter().flat_map(|batch| &batch.held_out) {
            let is_beside_learned =
                batches.iter().any(|batch| path.parent().is_some_and(|at| batch.folders.contains(at)));
            if path.is_file() && !(is_beside_learned && names.contains(crate::kit::file_name(path).as_str()))
            {
                files.insert(path.clone());
            }
        }
        files.into_iter().collect()
    }
}

/// The folders in which some knowledge's recordings may be. Searching them reads files, so keep that off the
/// window's thread.
#[derive(Clone, Debug)]
pub struct Whereabouts {
    library: Library,
    /// The likeliest first.
    pub folders: Vec<PathBuf>,
}

impl Whereabouts {
    /// Adds a folder that the user has named, here and for later.
    pub fn add(&mut self, folder: PathBuf) {
        self.library.add_folder(&folder);
        self.folders.insert(0, folder);
    }

    /// The recording that `origin` names: its log, which has every column, or else the rows that were kept.
    pub fn find(&self, knowledge: &Knowledge, origin: &Origin) -> Option<Log> {
        (self.library.bundled)(knowledge, origin)
            .or_else(|| locate::recording(knowledge, origin, &self.folders, false))
    }

    /// The same for drawing it on the stage, for which the kept rows often do.
    pub fn rows_of(&self, knowledge: &Knowledge, origin: &Origin) -> Option<Log> {
        (self.library.bundled)(knowledge, origin)
            .or_else(|| locate::recording(knowledge, origin, &self.folders, true))
    }

    /// The recordings that the knowledge has steps from, and the names of those that cannot be found.
    pub fn find_all(&self, knowledge: &Knowledge, progress: &Progress) -> Result<(Vec<Log>, Vec<String>)> {
        let origins = learned_recordings(knowledge).into_iter();
        let bundled: Vec<Log> =
            origins.filter_map(|origin| (self.library.bundled)(knowledge, origin)).collect();
        let located = locate::recordings(knowledge, None, &bundled, &self.folders, progress)?;
        Ok((located.logs, located.missing))
    }

    pub(super) fn read(&self, knowledge: &Knowledge, progress: &Progress) -> Result<Shelf> {
        let (logs, missing) = self.find_all(knowledge, progress)?;
        let form = &knowledge.profile().recording.form;
        let learned = if logs.is_empty() { Vec::new() } else { import::tables(&logs, form, progress)? };
        // A test file that has since been spoilt is no reason to refuse a change.
        let tables = self
            .library
            .held_out(knowledge)
            .into_iter()
            .filter_map(|path| Table::read(&Log::file(path), form).ok());
        Ok(Shelf { learned, held_out: tables.collect(), missing })
    }
}

/// One origin for each recording that the knowledge has steps from.
pub(super) fn learned_recordings(knowledge: &Knowledge) -> Vec<&Origin> {
    let (mut seen, mut origins) = (BTreeSet::new(), Vec::new());
    for origin in knowledge.steps().map(|step| step.origin) {
        if !origin.authored && seen.insert(origin.hash) {
            origins.push(origin);
        }
    }
    origins
}

pub(super) fn hashes(knowledge: &Knowledge) -> BTreeSet<String> {
    knowledge.recordings().filter(|origin| !origin.authored).map(|origin| origin.hash.to_string()).collect()
}

fn absolute_paths(logs: &[Log]) -> impl Iterator<Item = PathBuf> {
    logs.iter().filter_map(|log| std::path::absolute(log.path()).ok())
}
