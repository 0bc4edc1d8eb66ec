//! Giving steps that have no rows, as in a file of version 1 or 2, the rows of their log.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use crate::base::error::Result;
use crate::model::edit::{Change, Edit, Entry, UNLISTED};
use crate::model::knowledge::{Extent, Knowledge, Mark, REMOVED, Reading, Recording, Source, Step, Track};

impl Knowledge {
    /// The recordings of which it has steps and no rows.
    pub(crate) fn extents_without_rows(&self) -> BTreeSet<Extent> {
        let tracks = self.tracks.iter().filter(|track| !track.is_kept() && !track.origin.authored);
        tracks.map(|track| (track.origin.rows, track.origin.hash)).collect()
    }

    /// The same steps, with the rows of those `offered` recordings that they were formed from.
    ///
    /// What was done to the steps, and does not follow from the list of edits, goes on the list row by row.
    pub(crate) fn adopting(&self, offered: &[Recording]) -> Result<Self> {
        let (mut kept, mut adopted) = (self.kept.to_vec(), BTreeSet::new());
        for recording in offered {
            let (readings, tracks) = self.readings_of(recording, &adopted)?;
            kept.extend(readings);
            adopted.extend(tracks);
        }
        if adopted.is_empty() {
            return Ok(self.clone());
        }
        let others = (0..self.tracks.len()).filter(|track| !adopted.contains(track));
        let others = self.rearranged(others.map(|track| self.tracks[track].clone()).collect());
        let unedited = Self::formed(&self.profile, others.without_rows(), &kept)?;
        let wanted: BTreeMap<_, &Track> = adopted
            .iter()
            .map(|&track| (self.tracks[track].origin.identity(), &self.tracks[track]))
            .collect();

        let mut list = self.edit_list.to_vec();
        let mut built = unedited.clone().with_edits(list.clone(), |_, _, _| Ok(()))?;
        let has_lost = |built: &Self| {
            let pairs =
                built.tracks.iter().filter_map(|track| Some((track, wanted.get(&track.origin.identity())?)));
            pairs
                .into_iter()
                .any(|(track, old)| old.records.iter().any(|record| track.record_at(record.row).is_none()))
        };
        if has_lost(&built) {
            // The list would take away steps that are there, so it was not applied to them as it stands.
            for entry in list.iter_mut().filter(|entry| entry.changes_steps() && entry.is_scoped()) {
                entry.add_marks(wanted.values().map(|track| Mark::sparing(&track.origin)));
            }
            built = unedited.with_edits(list, |_, _, _| Ok(()))?;
        }
        let factor = |step: Step| match wanted.get(&step.origin.identity()).map(|old| old.record_at(step.row))
        {
            Some(Some(old)) => old.weight.to_f64() / step.weight,
            Some(None) => REMOVED,
            None => 1.0,
        };
        let factors: Vec<f64> = built.steps().map(factor).collect();
        let noted = built.noting(&factors, |marks| Entry::note_of(UNLISTED, marks))?;
        let is_bare_note = |entry: &Entry| {
            entry.marks.is_empty()
                && matches!(&entry.change, Change::Note { summary, .. } if summary == UNLISTED)
        };
        let mut list = noted.edit_list.to_vec();
        list.retain(|entry| !(is_bare_note(entry) && noted.edit_list.len() > built.edit_list.len()));
        Ok(noted.with_edit_list(list))
    }

    /// The ways in which a recording must be read to give tracks that have no rows, and those tracks.
    fn readings_of(
        &self,
        recording: &Recording,
        taken: &BTreeSet<usize>,
    ) -> Result<(Vec<Arc<Recording>>, Vec<usize>)> {
        let mut waiting = self.tracks_of(recording.hash).to_vec();
        waiting.retain(|track| !self.tracks[*track].is_kept() && !taken.contains(track));
        let names: BTreeSet<_> =
            waiting.iter().map(|&track| Some(self.tracks[track].origin.trainer.clone())).collect();
        let (mut readings, mut found) = (Vec::new(), Vec::new());
        // The trainer may have come from a column, or have been named when the log was learned.
        for trainer in [None].into_iter().chain(names) {
            let Some(&first) = waiting.first() else { break };
            let name = self.tracks[first].origin.recording.clone();
            let mut reading =
                Reading { trainer, own_keys: recording.reading.own_keys.clone(), ..Reading::default() };
            self.renamings().for_each(|(from, to)| reading.rename(from, to, &self.profile));
            let mut candidate = Recording { name, reading, ..recording.clone() };
            // Rows that cannot be read with this profile are not the ones that its steps came from.
            let Ok(whole) = Arc::new(candidate.clone()).learn(&self.profile) else { break };
            let (matched, rest): (Vec<usize>, _) =
                waiting.iter().partition(|&&track| self.is_part_of(track, &whole));
            if !matched.is_empty() {
                candidate.reading.left_out = whole.recorded_trainers();
                for &track in &matched {
                    candidate.reading.left_out.remove(&self.tracks[track].origin.trainer);
                }
                readings.push(Arc::new(candidate));
            }
            found.extend(matched);
            waiting = rest;
        }
        Ok((readings, found))
    }

    /// Whether a track is what edits have left of one in `whole`.
    fn is_part_of(&self, track: usize, whole: &Self) -> bool {
        let identity = self.tracks[track].origin.identity();
        whole.tracks.iter().find(|other| other.origin.identity() == identity).is_some_and(|other| {
            self.steps_of(track).all(|step| {
                other.record_at(step.row).is_some_and(|record| {
                    (record.duration, whole.vocabulary.actions.symbol(record.action))
                        == (step.duration, step.action_symbol())
                })
            })
        })
    }

    /// Whether a track without rows may lack its start only because a game forgot it. Nothing in it can tell.
    pub(super) fn may_have_forgotten(&self, track: &Track) -> bool {
        let removes = |entry: &Entry| matches!(entry.edit(), Some(Edit::Remove(_) | Edit::Prune(_)));
        let is_unbroken = track.records.windows(2).all(|pair| pair[0].ends_take || pair[1].follows(&pair[0]));
        let lacks_start = track.records.first().is_some_and(|first| first.row > 0);
        track.source != Source::Kept && lacks_start && is_unbroken && !self.edit_list.iter().any(removes)
    }
}
