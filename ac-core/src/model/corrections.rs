//! Corrections: play that outranks what was learned, in situations like its own and nowhere else.
//!
//! They are steps of recordings, marked as such, so they outlast whatever rows do. Taking one back is an edit.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use serde::Serialize;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words;
use crate::model::edit::{Edit, Entry};
#[cfg(feature = "tools")]
use crate::model::knowledge::Recording;
use crate::model::knowledge::{Knowledge, Origin, RecordingHash, Step, StepId};
use crate::model::selector::{Scope, Selector};

/// One unbroken stretch in which a person showed an agent what to do. `Display` gives one line on it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Correction {
    /// Who showed it, and in which recording.
    #[serde(flatten)]
    pub origin: Origin,
    /// The row of its first step.
    pub first_row: u32,
    /// The row of its last step.
    pub last_row: u32,
    /// How many steps it has, without their mirror images.
    pub steps: usize,
    /// Its actions, those that lasted longest first.
    pub actions: Vec<String>,
    /// Its first step.
    #[serde(skip)]
    pub first_step: StepId,
    /// The edit that takes it back.
    #[serde(skip)]
    pub take_back: Edit,
}

impl Correction {
    /// The trainer of corrections that name none. Having no other play, theirs hold whoever's turn it is in a blend.
    pub const TRAINER: &str = "corrections";

    /// What was shown, such as "block, jab and 2 more".
    pub fn shown(&self) -> String {
        const NAMED: usize = 3;
        let more = self.actions.len().saturating_sub(NAMED);
        let named = self.actions.iter().take(NAMED).map(|action| words::excerpt(action));
        words::list(named.chain((more > 0).then(|| format!("{more} more"))))
    }
}

impl fmt::Display for Correction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (steps, recording) = (words::count(self.steps, "step"), words::excerpt(&self.origin.recording));
        write!(f, "{}: {steps} from row {} of {recording}", self.shown(), self.first_row)
    }
}

impl Knowledge {
    /// The corrections that are in force, by recording and row.
    pub fn corrections(&self) -> Vec<Correction> {
        let mut all = BTreeMap::<_, Vec<Step>>::new();
        for step in self.steps().filter(|step| step.is_correction()) {
            let Origin { recording, hash, trainer, .. } = step.origin;
            all.entry((recording, hash, step.record.correction, trainer)).or_default().push(step);
        }
        all.values().map(|steps| self.correction_of(steps)).collect()
    }

    /// The one at this place among the [`corrections`](Self::corrections), counted from 0.
    pub fn correction(&self, place: usize) -> Result<Correction> {
        let all = self.corrections();
        let cause = format!("there is no correction {place}; it has {}, counted from 0", all.len());
        all.into_iter().nth(place).ok_or_else(|| Error::new(ErrorKind::Argument, cause))
    }

    /// `all` are one correction's steps, and then their mirror images.
    fn correction_of(&self, all: &[Step]) -> Correction {
        let origin = all[0].origin;
        let own = &all[..all.partition_point(|step| step.origin == origin)];
        let mut frames = BTreeMap::<&str, u64>::new();
        own.iter().for_each(|step| *frames.entry(step.action()).or_default() += u64::from(step.duration));
        let mut actions: Vec<&str> = frames.keys().copied().collect();
        actions.sort_by_key(|action| std::cmp::Reverse(frames[action]));
        Correction {
            origin: origin.clone(),
            first_row: own[0].row,
            last_row: own[own.len() - 1].row,
            steps: own.len(),
            actions: actions.into_iter().map(|it| self.profile.action_label(it).to_string()).collect(),
            first_step: own[0].id,
            take_back: self.removal_of(all),
        }
    }

    /// The edit that removes just these steps, which are one trainer's in one recording, and their mirror images.
    pub(crate) fn removal_of(&self, steps: &[Step]) -> Edit {
        let Origin { trainer, recording, hash, rows: length, .. } = steps[0].origin;
        let rows: BTreeSet<u32> = steps.iter().map(|step| step.row).collect();
        let (first, last) = (rows.first().unwrap_or(&0), rows.last().unwrap_or(&0));
        let tracks = self.tracks_of(*hash).iter().map(|&track| &self.tracks[track]);
        let mut others =
            tracks.filter(|track| track.origin.trainer == *trainer).flat_map(|it| it.records.iter());
        // Where players' rows are interleaved, a range would take in the others' steps.
        let which = match first == last
            || others.any(|it| (first..=last).contains(&&it.row) && !rows.contains(&it.row))
        {
            true => format!("row = {}", Vec::from_iter(rows.iter().map(u32::to_string)).join(", ")),
            false => format!("row >= {first} and row <= {last}"),
        };
        let (name, trainer) = (Selector::quote(recording), Selector::quote(trainer));
        let contents = [(recording.clone(), [(*length, *hash)].into())].into();
        let removal = Edit::Remove(format!("recording = {name} and trainer = {trainer} and {which}"));
        Edit::Scoped(Box::new(removal), Scope { contents, ..Scope::default() })
    }

    /// The knowledge with the corrections that a [`Learner`](crate::Learner) has just learned. They work at once, with
    /// the network that it has. One that was taken back before is in force again.
    pub fn corrected(&self, shown: &Self) -> Result<Self> {
        let again: BTreeSet<RecordingHash> = shown.recordings().map(|origin| origin.hash).collect();
        let takes_back = |entry: &Entry| {
            let mut pinned = entry.scope.contents.values().flatten().peekable();
            matches!(entry.edit(), Some(Edit::Remove(_)))
                && pinned.peek().is_some()
                && pinned.all(|(_, hash)| again.contains(hash))
        };
        if !self.edit_list.iter().any(takes_back) {
            return Ok(self.extended(shown)?.knowledge);
        }
        let list = self.edit_list.iter().filter(|entry| !takes_back(entry)).cloned().collect();
        Ok(self.clone().with_edit_list(list).formed_again()?.read_like(self).extended(shown)?.knowledge)
    }

    /// Whether a trainer has no stored steps but corrections.
    pub(crate) fn only_corrects(&self, trainer: &str) -> bool {
        let from = self.tracks.partition_point(|track| track.origin.trainer.as_str() < trainer);
        !self.tracks[from..]
            .iter()
            .take_while(|track| track.origin.trainer == trainer)
            .any(|it| it.has_play())
    }

    /// The same knowledge, in which recordings that are only corrections have empty columns for those that a profile
    /// reads and they lack. Most have no log that could give them.
    #[cfg(feature = "tools")]
    pub(crate) fn with_room_in_corrections(&self, profile: &crate::model::profile::Profile) -> Result<Self> {
        let mut kept = self.kept.to_vec();
        for recording in kept.iter_mut().filter(|recording| recording.taught.alone) {
            let lacking = recording.lacking_for(profile)?;
            let columns =
                recording.rows.columns().names().map(str::to_owned).chain(lacking.clone()).collect();
            let rows = recording.rows.narrowed(&columns, recording.rows.range())?;
            let absent = &recording.absent | &lacking;
            *recording = std::sync::Arc::new(Recording { rows, absent, ..Recording::clone(recording) });
        }
        Ok(self.clone().with_kept(kept))
    }
}

#[cfg(feature = "tools")]
impl Recording {
    /// The same with every row a correction, unless it is an agent's that marks where a person took over.
    pub(crate) fn all_taught(&self) -> Self {
        let mut whole = self.clone();
        if !self.taught.alone && !self.rows.range().is_empty() {
            whole.taught.stretches = Vec::from([self.rows.range()]);
        }
        whole
    }
}
