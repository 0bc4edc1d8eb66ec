//! Learning one recording, row by row.

use std::{collections::BTreeMap, sync::Arc};

use serde::Serialize;

use super::stepper::Skip;
use super::{Advance, Finished, Observer, Sink};
use crate::base::error::Result;
use crate::base::row::{Columns, Row};
use crate::model::knowledge::{Knowledge, RecordingHash, Track, TrackBuilder, Vocabulary};
use crate::model::profile::Profile;

/// What became of a recording's rows: `used` and the `skipped` add up to `rows`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RowAccount {
    /// Data rows read.
    pub rows: usize,
    /// Those that are part of a step.
    pub used: usize,
    /// The rest, counted by the reason.
    pub skipped: BTreeMap<String, usize>,
}

/// What was learned from one recording.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Learned {
    /// Its steps.
    pub knowledge: Knowledge,
    /// What became of its rows.
    pub account: RowAccount,
    /// What it is known by.
    pub hash: RecordingHash,
}

/// Learns one recording from its rows. [`Knowledge::merge`] joins the results of several.
///
/// ```
/// use ac_core::{Columns, Learner, Profile, Row};
///
/// let profile = Profile::parse("recording.action = 'move'\n[[attribute]]\nname = 'pose'")?;
/// let mut row = Row::new(&Columns::new(["pose", "move"]));
/// let mut learner = Learner::new(&profile, row.columns(), "sparring", Some("coach"))?;
/// for (pose, action) in [("stand", "jab"), ("stand", "jab"), ("punch", "block")] {
///     row.set_text(0, pose);
///     row.set_text(1, action);
///     learner.push(&row)?;
/// }
/// let knowledge = learner.finish()?.knowledge;
/// let steps: Vec<_> = knowledge.steps().map(|step| (step.action(), step.duration())).collect();
/// assert_eq!(steps, [("jab", 2), ("block", 1)]);
/// # Ok::<(), ac_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Learner {
    observer: Observer,
    recording: String,
    store: Store,
    skips: BTreeMap<Skip, usize>,
    account: RowAccount,
}

#[derive(Debug)]
struct Store {
    vocabulary: Vocabulary,
    tracks: Vec<TrackBuilder>,
}

impl Sink for Store {
    fn vocabulary(&mut self) -> &mut Vocabulary {
        &mut self.vocabulary
    }

    fn finished(&mut self, track: usize, step: Finished) {
        if self.tracks.len() <= track {
            self.tracks.resize_with(track + 1, Default::default);
        }
        self.tracks[track].push(step.record, true, step.situation, step.outcome);
        self.tracks[track].set_parameters(step.parameters);
    }
}

impl Learner {
    /// `recording` is the name that steps will give as their origin, usually a file's.
    /// `trainer` holds unless the profile names a column for it.
    pub fn new(profile: &Profile, columns: &Columns, recording: &str, trainer: Option<&str>) -> Result<Self> {
        Ok(Self {
            observer: Observer::new(profile, columns, trainer)?,
            recording: recording.to_owned(),
            store: Store { vocabulary: Vocabulary::new(profile), tracks: Vec::new() },
            skips: BTreeMap::new(),
            account: RowAccount::default(),
        })
    }

    /// Takes in the next row. An error names the column; the caller knows the file and the line.
    #[inline]
    pub fn push(&mut self, row: &Row) -> Result<()> {
        self.account.rows += 1;
        match self.observer.push(row, &mut self.store)? {
            Advance::Skipped(skip) => *self.skips.entry(skip).or_default() += 1,
            _ => self.account.used += 1,
        }
        Ok(())
    }

    /// Accounts for a row that could not be read. It takes no row number.
    pub fn skip(&mut self, reason: &str) {
        self.account.rows += 1;
        *self.account.skipped.entry(reason.to_owned()).or_default() += 1;
    }

    /// Whether a row so far has had an earlier time than the one before it in its take.
    pub fn has_gone_back_in_time(&self) -> bool {
        self.observer.has_gone_back
    }

    /// Makes the next row start a take, whatever its columns say.
    pub fn end_take(&mut self) {
        self.observer.end_take(&mut self.store);
    }

    /// Ends the recording.
    pub fn finish(mut self) -> Result<Learned> {
        self.end_take();
        let profile = &self.observer.binding.profile;
        for (skip, rows) in self.skips {
            let reason = match skip {
                Skip::Waited => "the agent was waiting".to_owned(),
                Skip::NoAction => "the action is empty".to_owned(),
                Skip::NoEarlierState => "the state before it was not logged".to_owned(),
                Skip::OtherPlayer => "not one of `players`".to_owned(),
                Skip::Condition(place) => format!("`skip` selects {}", profile.recording().skip[place]),
            };
            *self.account.skipped.entry(reason).or_default() += rows;
        }
        let tracks = self.store.tracks.into_iter().enumerate();
        let tracks: Vec<Track> =
            tracks.map(|(n, track)| track.finish(self.observer.origin(n, &self.recording))).collect();
        let knowledge =
            Knowledge::assemble(profile.clone(), Arc::new(self.store.vocabulary), tracks, Vec::new())?;
        Ok(Learned { knowledge, account: self.account, hash: self.observer.lanes.hash() })
    }
}
