//! The recordings for an agent: who played each, and which are held out for testing.

mod page;

pub(super) use page::RosterPage;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use ac_core::import::{self, Log, TrainerFrom};

/// One in this many of a trainer's recordings is held out.
const HOLD_OUT_ONE_IN: usize = 5;
/// A trainer with fewer recordings than this has none to spare.
const ENOUGH_TO_SPARE: usize = 4;

/// What is done with a recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// The agent learns it.
    Learn,
    /// The agent is tested on it, and never learns it.
    Test,
    /// Nothing.
    LeaveOut,
}

/// One recording on a roster.
#[derive(Clone, Debug)]
pub(super) struct Rostered {
    /// The recording.
    pub(super) log: Log,
    /// Who played it.
    pub(super) trainer: String,
    /// What it is for.
    pub(super) purpose: Purpose,
}

/// Recordings, in the order given.
#[derive(Clone, Debug)]
pub(super) struct Roster {
    /// The recordings.
    pub(super) entrants: Vec<Rostered>,
    /// Where the trainers' names come from. `None` means that one person played them all.
    pub(super) naming: Option<TrainerFrom>,
    /// The trainers that the agent has already.
    known: Vec<String>,
}

impl Roster {
    /// An empty roster, for an agent that has these trainers already.
    pub(super) fn new(known: Vec<String>) -> Self {
        Self { entrants: Vec::new(), naming: None, known }
    }

    /// Adds the logs that it lacks, and guesses who played them. The first ones given to a new agent are also
    /// divided between learning and testing.
    pub(super) fn add(&mut self, logs: Vec<Log>) {
        let first_new = self.entrants.len();
        let mut paths: BTreeSet<_> =
            self.entrants.iter().map(|entrant| entrant.log.path().to_owned()).collect();
        for log in logs.into_iter().filter(|log| paths.insert(log.path().to_owned())) {
            self.entrants.push(Rostered { log, trainer: String::new(), purpose: Purpose::Learn });
        }
        if first_new == 0 {
            self.naming =
                [TrainerFrom::Folder, TrainerFrom::Prefix].into_iter().find(|&from| self.is_likely(from));
        }
        self.name_from(first_new);
        if first_new == 0 && self.known.is_empty() {
            self.trainers().values().for_each(|places| self.share_out(places));
        }
    }

    /// Whether that gives trainers who are known, or several of whom some played more than once.
    fn is_likely(&self, from: TrainerFrom) -> bool {
        let names: BTreeSet<String> = self.names(Some(from)).into_iter().collect();
        let is_known = names.iter().all(|name| self.known.contains(name) && *name != self.usual_name());
        is_known || (names.len() > 1 && (names.len() < self.entrants.len() || from == TrainerFrom::Folder))
    }

    fn usual_name(&self) -> &str {
        if let [only] = &self.known[..] { only } else { "player" }
    }

    fn names(&self, naming: Option<TrainerFrom>) -> Vec<String> {
        let mut logs: Vec<Log> = self.entrants.iter().map(|entrant| entrant.log.clone()).collect();
        if let Some(from) = naming {
            import::name_trainers(&mut logs, from);
        }
        logs.iter().map(|log| log.trainer.as_deref().unwrap_or(self.usual_name()).to_owned()).collect()
    }

    fn name_from(&mut self, first: usize) {
        let names = self.names(self.naming);
        for (entrant, name) in self.entrants.iter_mut().zip(names).skip(first) {
            entrant.trainer = name;
        }
    }

    /// Names every recording's trainer afresh.
    pub(super) fn name_by(&mut self, naming: Option<TrainerFrom>) {
        self.naming = naming;
        self.name_from(0);
    }

    /// Each trainer, with the places of their recordings.
    pub(super) fn trainers(&self) -> BTreeMap<String, Vec<usize>> {
        let mut trainers = BTreeMap::<String, Vec<usize>>::new();
        for (place, entrant) in self.entrants.iter().enumerate() {
            trainers.entry(entrant.trainer.clone()).or_default().push(place);
        }
        trainers
    }

    /// Divides the recordings at `places`, which are one trainer's: the last fifth is for testing.
    pub(super) fn share_out(&mut self, places: &[usize]) {
        let spare = places.len() >= ENOUGH_TO_SPARE && self.known.is_empty();
        let tested = if spare { (places.len() / HOLD_OUT_ONE_IN).max(1) } else { 0 };
        for (from_last, &place) in places.iter().rev().enumerate() {
            self.entrants[place].purpose = if from_last < tested { Purpose::Test } else { Purpose::Learn };
        }
    }

    /// The deepest folder that holds all the recordings.
    pub(super) fn folder(&self) -> PathBuf {
        let paths: Vec<PathBuf> =
            self.entrants.iter().filter_map(|entrant| std::path::absolute(entrant.log.path()).ok()).collect();
        let mut folders = paths.iter().take(1).flat_map(|first| first.ancestors().skip(1));
        folders
            .find(|folder| paths.iter().all(|path| path.starts_with(folder)))
            .map(Path::to_owned)
            .unwrap_or_default()
    }

    /// A name for the agent: its only recording's, or else their folder's.
    pub(super) fn suggested_name(&self) -> String {
        const VAGUE: [&str; 7] = ["games", "logs", "recordings", "data", "replays", "matches", "sessions"];
        if let [only] = &self.entrants[..] {
            return only.log.name().split('.').next().unwrap_or_default().to_owned();
        }
        let folder = self.folder();
        let mut names = folder.ancestors().filter_map(Path::file_name).map(|name| name.to_string_lossy());
        names
            .find(|name| !VAGUE.contains(&name.to_lowercase().as_str()))
            .map_or("agent".to_owned(), Into::into)
    }

    /// The recordings that have this purpose, each with its trainer.
    pub(super) fn logs(&self, purpose: Purpose) -> Vec<Log> {
        let chosen = self.entrants.iter().filter(|entrant| entrant.purpose == purpose);
        let log = |entrant: &Rostered| {
            let mut log = entrant.log.clone();
            log.trainer = Some(entrant.trainer.as_str().into());
            log
        };
        chosen.map(log).collect()
    }
}
