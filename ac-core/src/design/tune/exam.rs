//! Play divided into folds that are held out in turn: the steps to fit on, and real replays to judge by.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::base::error::Result;
use crate::design::steps::StepTable;
use crate::import::Table;
use crate::model::knowledge::{Knowledge, RecordingHash};
use crate::model::profile::Profile;
use crate::play::index::Index;
use crate::play::replay::{Parts, Replay, Score, Script, ScriptBuilder};

/// With fewer recordings than this, each is cut into parts.
const ENOUGH_RECORDINGS: usize = 4;
/// Decisions that a profile is scored on, at most.
pub(super) const MOST_ASKED: usize = 100_000;
/// A rehearsal keeps one fold in this many unseen.
pub(super) const REHEARSAL: u32 = 4;

#[derive(Clone)]
struct Recording<'a> {
    table: &'a Table,
    script: Script,
    parts: Parts,
    first_fold: u32,
}

impl Recording<'_> {
    fn fold_at(&self, row: u32) -> u32 {
        self.first_fold + self.parts.part_at(row) as u32
    }
}

/// Recordings, and the knowledge in them. A fold is a recording, or a part of one.
#[derive(Clone)]
pub(crate) struct Exam<'a> {
    tables: &'a [Table],
    knowledge: Knowledge,
    recordings: BTreeMap<RecordingHash, Recording<'a>>,
    pub(super) folds: u32,
    /// Whether some folds are kept from fitting. Only those are then asked about.
    is_rehearsal: bool,
}

impl<'a> Exam<'a> {
    /// The order of the tables does not matter. A copy counts once, and so does a log beside one that grew from it.
    pub(crate) fn new(tables: &'a [Table], profile: &Profile) -> Result<Self> {
        let read = |table: &'a Table| {
            let learned = table.learn(profile, None)?;
            let mut script = ScriptBuilder::new(profile, &table.columns)?;
            table.each_row(0..table.rows, |row| script.push(row))?;
            Ok((learned.knowledge, (learned.hash, (table, script.finish()))))
        };
        // Collected first, so that the error is the first table's on any number of threads.
        let read: Vec<Result<_>> = tables.par_iter().map(read).collect();
        let (learned, mut scripts): (Vec<_>, BTreeMap<_, _>) = read.into_iter().collect::<Result<_>>()?;
        let knowledge = Knowledge::merge(&learned, None)?.knowledge;
        scripts
            .retain(|&hash, (_, script)| !script.moments.is_empty() && !knowledge.tracks_of(hash).is_empty());
        let (are_few, mut recordings, mut folds) = (scripts.len() < ENOUGH_RECORDINGS, BTreeMap::new(), 0);
        for (hash, (table, script)) in scripts {
            let parts = if are_few { Parts::of(&script) } else { Parts::default() };
            let first_fold = folds;
            folds += parts.borders.len() as u32 + 1;
            recordings.insert(hash, Recording { table, script, parts, first_fold });
        }
        Ok(Self { tables, knowledge, recordings, folds, is_rehearsal: false })
    }

    /// The same exam, under a profile that may have other attributes.
    pub(super) fn read_with(&self, profile: &Profile) -> Result<Self> {
        if self.knowledge.has_attributes_of(profile) {
            return Ok(self.clone());
        }
        Ok(Self { is_rehearsal: self.is_rehearsal, ..Self::new(self.tables, profile)? })
    }

    pub(super) fn decisions(&self) -> usize {
        self.recordings.values().map(|recording| recording.script.moments.len()).sum()
    }

    /// One table for each recording.
    pub(super) fn tables(&self) -> Vec<&Table> {
        self.recordings.values().map(|recording| recording.table).collect()
    }

    pub(super) fn rehearsal(&self) -> Self {
        Self { is_rehearsal: true, ..self.clone() }
    }

    /// What the folds are, in the plural.
    pub(super) fn held_out(&self) -> &'static str {
        if self.recordings.len() >= ENOUGH_RECORDINGS {
            "recordings"
        } else if self.recordings.values().all(|recording| recording.parts.are_takes) {
            "takes"
        } else {
            "stretches"
        }
    }

    fn is_unseen(&self, fold: u32) -> bool {
        self.is_rehearsal && (fold + 1).is_multiple_of(REHEARSAL)
    }

    /// The steps to fit on.
    pub(super) fn steps(&self) -> StepTable<'_> {
        StepTable::of(&self.knowledge, |step| {
            let fold = self.recordings.get(&step.origin.hash)?.fold_at(step.row);
            (!self.is_unseen(fold)).then_some(fold)
        })
    }

    /// What `read` makes of each recording's replay, under a profile that has the exam's attributes.
    /// Folds are passed over evenly, so that about `most` decisions are asked about.
    pub(crate) fn replay<T: Send>(
        &self,
        profile: &Profile,
        most: usize,
        read: impl Fn(&Replay) -> T + Sync,
    ) -> Result<Vec<T>> {
        let index = Index::new(&self.knowledge.with_levels_of(profile.clone())?);
        let folds = (0..self.folds).filter(|&fold| self.is_unseen(fold) == self.is_rehearsal);
        // Such steps keep to few of the groups that a replay fits a network for, and begin with the rehearsal's.
        let step = self.knowledge.len().div_ceil(most).next_power_of_two();
        let first = if self.is_rehearsal {
            0
        } else {
            step.min(self.folds.min(REHEARSAL) as usize).saturating_sub(1)
        };
        let step = if self.is_rehearsal { step.div_ceil(REHEARSAL as usize) } else { step };
        let asked: Vec<u32> = folds.skip(first).step_by(step).collect();
        // A recording's parts are shared out, or one long recording would keep to one core.
        let shares = if self.recordings.len() < ENOUGH_RECORDINGS { REHEARSAL as usize } else { 1 };
        let groups = Vec::from_iter(asked.chunks(asked.len().div_ceil(shares).max(1)));
        let work = self.recordings.values().flat_map(|it| groups.iter().map(move |&group| (it, group)));
        let follow = |(recording, folds): (&Recording, &[u32])| {
            let script = recording.script.only(|at| folds.binary_search(&recording.fold_at(at.row)).is_ok());
            (!script.moments.is_empty()).then(|| read(&Replay::by_parts(&index, &script, &recording.parts)))
        };
        Ok(Vec::from_iter(work).into_par_iter().filter_map(follow).collect())
    }

    pub(super) fn score(&self, profile: &Profile) -> Result<Score> {
        Ok(self.replay(profile, MOST_ASKED, Replay::score)?.into_iter().sum())
    }
}
