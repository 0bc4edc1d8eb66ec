//! What knowledge keeps of a recording: all that is needed to form its steps again.

use std::collections::{BTreeMap, BTreeSet};

use super::{Extent, KeptRows, RecordingHash, Taught};
use crate::base::error::Result;
use crate::base::row::Columns;
use crate::model::forming::DEFAULT_TRAINER;
use crate::model::profile::{OwnKeys, Profile};

/// One recording, read in one way. A log that was learned for each of its two sides is two of these.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Recording {
    pub(crate) name: String,
    pub(crate) hash: RecordingHash,
    pub(crate) rows: KeptRows,
    /// Columns that would have been kept, and that the log does not have.
    pub(crate) absent: BTreeSet<String>,
    /// Two bytes of its hash after 1, 2, 4, 8 and so on rows. They tell apart logs that differ only in what is not kept.
    pub(crate) checkpoints: Vec<[u8; 2]>,
    /// The steps that began before this row were forgotten. Some earlier rows are kept, for history to look back on.
    pub(crate) remembered_from: u32,
    /// The rows before which the game ended a take, although no column says so.
    pub(crate) take_ends: BTreeSet<u32>,
    /// Rows that were given an error, after which the game went on.
    pub(crate) refused: BTreeSet<u32>,
    pub(crate) taught: Taught,
    pub(crate) reading: Reading,
    pub(crate) earlier: EarlierStates,
}

/// The hashes that a running game's recording had when it was saved before. Once the game has forgotten those rows,
/// nothing else can tell its own saves from another game's. They are in no file, and make no two recordings differ.
#[derive(Clone, Debug, Default)]
pub(crate) struct EarlierStates(pub(crate) Vec<RecordingHash>);

impl PartialEq for EarlierStates {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Whose play a recording's rows are taken for.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Reading {
    /// Where it was merged in from a profile with another `[recording]` table.
    pub(crate) own_keys: OwnKeys,
    /// Who played the rows in which no column names a trainer.
    pub(crate) trainer: Option<String>,
    /// For names that the rows give, what those trainers are called now.
    pub(crate) renamed: BTreeMap<String, String>,
    /// The trainers who were taken out, of a recording that others are in too.
    pub(crate) left_out: BTreeSet<String>,
}

impl Reading {
    /// What the trainer whom the rows call `logged` is called.
    pub(crate) fn name_of<'a>(&'a self, logged: &'a str) -> &'a str {
        self.renamed.get(logged).map_or(logged, String::as_str)
    }

    /// Where no column of `profile` names trainers, it is as if the new name had been given from the start.
    pub(crate) fn rename(&mut self, from: &str, to: &str, profile: &Profile) {
        if profile.recording.trainer.is_none()
            && profile.recording.player.is_none()
            && self.renamed.is_empty()
        {
            if self.trainer.as_deref().unwrap_or(DEFAULT_TRAINER) == from {
                self.trainer = (to != DEFAULT_TRAINER).then(|| to.to_owned());
            }
            return;
        }
        for name in self.renamed.values_mut().filter(|name| *name == from) {
            to.clone_into(name);
        }
        self.renamed.entry(from.to_owned()).or_insert_with(|| to.to_owned());
        self.renamed.retain(|logged, name| logged != name);
    }
}

impl Recording {
    pub(crate) fn extent(&self) -> Extent {
        (self.rows.range().end, self.hash)
    }

    /// Those of these columns, in lower case, of which it cannot say what the log had in them.
    pub(crate) fn lacking(&self, columns: BTreeSet<String>) -> BTreeSet<String> {
        let is_known = |name: &String| self.rows.columns().find(name).is_some() || self.absent.contains(name);
        columns.into_iter().filter(|name| !is_known(name)).collect()
    }

    /// The columns that it lacks for its steps to be formed under a profile.
    pub(crate) fn lacking_for(&self, profile: &Profile) -> Result<BTreeSet<String>> {
        Ok(self.lacking(profile.with_own_keys(&self.reading.own_keys)?.step_columns(self.rows.columns())))
    }

    /// The recording with no more columns than it would have if it had been learned with this profile.
    pub(crate) fn narrowed_to(&self, profile: &Profile) -> Result<Self> {
        let wanted = profile.with_own_keys(&self.reading.own_keys)?.kept_columns(self.rows.columns());
        let (kept, _) = split_by(&wanted, self.rows.columns());
        Ok(Self {
            rows: self.rows.narrowed(&kept, self.rows.range())?,
            absent: &self.absent & &wanted,
            ..self.clone()
        })
    }

    /// The recording as it was when it had only so many rows.
    #[cfg(feature = "tools")]
    pub(crate) fn cut_to(&self, (rows, hash): Extent) -> Result<Self> {
        let columns = self.rows.columns().names().map(str::to_owned).collect();
        let mut cut = Self { hash, rows: self.rows.narrowed(&columns, 0..rows)?, ..self.clone() };
        cut.taught = self.taught.within(0..rows);
        cut.checkpoints.truncate(rows.checked_ilog2().map_or(0, |last| last as usize + 1));
        Ok(cut)
    }

    /// Whether a `saved` recording is this game's own, as it was earlier.
    pub(crate) fn was(&self, saved: &Self) -> bool {
        self.name == saved.name && self.earlier.0.contains(&saved.hash)
    }

    /// Whether `later` may be this recording, or have grown from it. It is quick, and looks at no row.
    pub(crate) fn may_lead_to(&self, later: &Self) -> bool {
        let is_shorter = self.rows.range().end < later.rows.range().end;
        self.hash == later.hash || is_shorter && later.checkpoints.starts_with(&self.checkpoints)
    }

    /// Whether `later` is this recording, or has grown from it.
    pub(crate) fn leads_to(&self, later: &Self) -> Result<bool> {
        Ok(self.hash == later.hash || self.may_lead_to(later) && self.rows.overlaps(&later.rows)?)
    }

    /// The recording with what it has forgotten and an `earlier` state of it remembers, and with that one's corrections.
    pub(crate) fn recalling(&self, earlier: &Self) -> Result<Self> {
        let taught = self.taught.with(&earlier.taught);
        if self.remembered_from <= earlier.remembered_from {
            return Ok(Self { taught, ..self.clone() });
        }
        let has_earlier_rows = earlier.rows.range().start < self.rows.range().start;
        Ok(Self {
            rows: if has_earlier_rows { self.rows.after(&earlier.rows)? } else { self.rows.clone() },
            remembered_from: earlier.remembered_from,
            take_ends: &self.take_ends | &earlier.take_ends,
            refused: &self.refused | &earlier.refused,
            taught,
            ..self.clone()
        })
    }
}

/// The `wanted` columns that are to be kept of a log with the `given` ones, and those that it does not have.
///
/// An agent's marks are kept even if they are not there, so that an empty column of them changes nothing.
pub(crate) fn split_by(wanted: &BTreeSet<String>, given: &Columns) -> (BTreeSet<String>, BTreeSet<String>) {
    wanted
        .iter()
        .cloned()
        .partition(|name| given.find(name).is_some() || Profile::MARKS.contains(&name.as_str()))
}
