//! Learning one recording, row by row.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde::Serialize;

use super::stepper::Skip;
use super::{Advance, Finished, Keeper, Lanes, Observer, Sink};
use crate::base::error::Result;
use crate::base::marks::REQUEST_COLUMN;
use crate::base::row::{Columns, Row};
use crate::model::knowledge::{
    Knowledge, Packing, Recording, RecordingHash, Source, Track, TrackBuilder, Vocabulary,
};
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
/// let steps: Vec<_> = knowledge.steps().map(|step| (step.action(), step.duration)).collect();
/// assert_eq!(steps, [("jab", 2), ("block", 1)]);
/// # Ok::<(), ac_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Learner {
    observer: Observer,
    recording: String,
    store: Store,
    skips: BTreeMap<Skip, usize>,
    account: RowAccount,
    /// How many of the used rows are corrections.
    taught: usize,
    /// Whether corrections, if there are any, are all that is to be learned.
    only_corrections: bool,
}

#[derive(Clone, Debug)]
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
        Ok(Self::without_rows(profile, columns, recording, trainer)?.keeping(&profile.kept_columns(columns)))
    }

    /// For knowledge that is only looked at, and then thrown away.
    pub(crate) fn without_rows(
        profile: &Profile,
        columns: &Columns,
        recording: &str,
        trainer: Option<&str>,
    ) -> Result<Self> {
        Ok(Self {
            observer: Observer::new(profile, columns, trainer)?,
            recording: recording.to_owned(),
            store: Store { vocabulary: Vocabulary::new(profile), tracks: Vec::new() },
            skips: BTreeMap::new(),
            account: RowAccount::default(),
            taught: 0,
            // Where a person took over from an agent, the rest is the very play that was to be corrected.
            only_corrections: columns.find(REQUEST_COLUMN).is_some(),
        })
    }

    /// Has it keep these columns of its rows.
    pub(crate) fn keeping(mut self, columns: &BTreeSet<String>) -> Self {
        self.observer.keeper = Some(Keeper::new(columns, &self.observer.binding.columns, Packing::AtOnce));
        self
    }

    /// Has it learn no steps but corrections. The other rows show what led up to those.
    #[must_use]
    pub fn only_corrections(self) -> Self {
        Self { only_corrections: true, ..self }
    }

    /// Likewise, for rows that are copied from another recording.
    pub(crate) fn excerpting(mut self) -> Self {
        self.observer.lanes = Lanes::of_excerpt(&self.recording);
        self.only_corrections()
    }

    /// Takes in the next row. An error names the column; the caller knows the file and the line.
    #[inline]
    pub fn push(&mut self, row: &Row) -> Result<()> {
        self.take_in(row, false)
    }

    /// Like [`push`](Self::push), for a row of a [correction](crate::Correction).
    pub fn correct(&mut self, row: &Row) -> Result<()> {
        self.take_in(row, true)
    }

    #[inline]
    fn take_in(&mut self, row: &Row, corrects: bool) -> Result<()> {
        self.account.rows += 1;
        match self.observer.push(row, corrects, &mut self.store)? {
            Advance::Skipped(skip) => *self.skips.entry(skip).or_default() += 1,
            _ => {
                self.account.used += 1;
                self.taught += usize::from(self.observer.is_taught);
            }
        }
        Ok(())
    }

    /// Accounts for a row that could not be read. It takes no row number.
    #[cfg(feature = "import")]
    pub(crate) fn skip(&mut self, reason: &str) {
        self.account.rows += 1;
        *self.account.skipped.entry(reason.to_owned()).or_default() += 1;
    }

    /// Whether a row so far has had an earlier time than the one before it in its take.
    #[cfg(feature = "import")]
    pub(crate) fn has_gone_back_in_time(&self) -> bool {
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
                Skip::Condition(place) => format!("`skip` selects {}", profile.recording.skip[place]),
            };
            *self.account.skipped.entry(reason).or_default() += rows;
        }
        let (mut kept, mut tracks) = (self.observer.recording(&self.recording)?, Vec::new());
        let source = if kept.is_some() { Source::Kept } else { Source::Lost };
        for (number, track) in self.store.tracks.into_iter().enumerate() {
            tracks.push(Track { source, ..track.finish(self.observer.origin(number, &self.recording)) });
        }
        let mut knowledge = Knowledge::assemble(profile.clone(), Arc::new(self.store.vocabulary), tracks)?;
        if self.only_corrections && self.taught > 0 {
            kept.iter_mut().for_each(|recording| recording.taught.alone = true);
            let others = std::mem::replace(&mut self.account.used, self.taught) - self.taught;
            self.account.skipped.extend((others > 0).then(|| ("nobody had taken over".to_owned(), others)));
            let mut tracks = knowledge.rewritten(|step| step.is_correction().then_some(step.record.weight));
            tracks.retain(|track| !track.records.is_empty());
            knowledge = knowledge.rearranged(tracks);
        }
        let knowledge = knowledge.with_kept(kept.into_iter().map(Arc::new).collect());
        Ok(Learned { knowledge, account: self.account, hash: self.observer.lanes.hash() })
    }
}

impl Recording {
    /// Knowledge of this recording alone, as its rows give it under a profile.
    pub(crate) fn learn(self: &Arc<Self>, profile: &Profile) -> Result<Knowledge> {
        let own = profile.with_own_keys(&self.reading.own_keys)?;
        let steps = self.steps(&own).map_err(|error| error.at(format_args!("recording `{}`", self.name)))?;
        let mut tracks =
            steps.rewritten(|step| (step.row >= self.remembered_from).then_some(step.record.weight));
        tracks.retain(|track| !self.reading.left_out.contains(&track.origin.trainer));
        // Attributes that were added after a correction was made have empty columns, and must not count against it.
        let has_gaps = self.absent.iter().any(|name| self.rows.columns().find(name).is_some());
        for track in &mut tracks {
            track.guessed = has_gaps.then(Arc::default);
            // Only the whole rows would give the hash again.
            Arc::make_mut(&mut track.origin).hash = self.hash;
            track.source = Source::Kept;
        }
        Ok(Knowledge::arranged(profile.clone(), steps.vocabulary, tracks).with_kept(vec![self.clone()]))
    }

    fn steps(&self, profile: &Profile) -> Result<Knowledge> {
        let (columns, first) = (profile.columns_to_read(self.rows.columns()), self.rows.range().start);
        let mut learner = Learner::without_rows(profile, &columns, &self.name, None)?;
        (learner.observer.reading, learner.observer.lanes) =
            (self.reading.clone(), Lanes::starting_at(first));
        learner.only_corrections = self.taught.alone;
        let mut cursor = self.rows.cursor(&columns, first);
        while let Some(number) = cursor.advance()? {
            if self.take_ends.contains(&number) {
                learner.end_take();
            }
            if let Err(error) = learner.take_in(cursor.row(), self.taught.has(number))
                && !self.refused.contains(&number)
            {
                return Err(error.at(format_args!("row {number}")));
            }
        }
        Ok(learner.finish()?.knowledge)
    }
}
