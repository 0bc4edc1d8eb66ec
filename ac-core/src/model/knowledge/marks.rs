//! What was done to steps, row by row. It stands in for a rule where there is none to apply again, as after a reward.

use super::{Extent, Knowledge, Origin, RecordingHash};
use crate::model::profile::Rows;

/// A factor for a step's weight. This one removes the step.
pub(crate) const REMOVED: f64 = 0.0;

/// The factors of one track. Rows that are in no stretch were left as they were.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mark {
    /// The rows that it speaks for.
    pub(crate) recording: Extent,
    pub(crate) trainer: String,
    pub(crate) view: String,
    /// Each stretch's first row, the row after its last, and its factor. They rise, and do not overlap.
    pub(crate) stretches: Vec<(u32, u32, f64)>,
}

impl Mark {
    /// Says that nothing was done to a track.
    pub(crate) fn sparing(origin: &Origin) -> Self {
        let Origin { trainer, view, rows, hash, .. } = origin.clone();
        Self { recording: (rows, hash), trainer, view, stretches: Vec::new() }
    }

    fn factor_at(&self, row: u32) -> Option<f64> {
        let stretch = self.stretches.get(self.stretches.partition_point(|&(_, end, _)| end <= row))?;
        (stretch.0 <= row).then_some(stretch.2)
    }
}

/// Sorted by their recording's hash.
pub(crate) fn sort(marks: &mut Vec<Mark>) {
    let key = |mark: &Mark| (mark.recording.1, mark.trainer.clone(), mark.view.clone());
    // Of two for one track, the one that speaks for more rows is kept.
    marks.sort_by_cached_key(|mark| (key(mark), std::cmp::Reverse(mark.recording.0)));
    marks.dedup_by_key(|mark| key(mark));
}

/// The marks that speak for a track. Under another profile it may be a new mirror image, or have a new trainer.
fn marks_for<'a>(marks: &'a [Mark], origin: &Origin) -> Vec<&'a Mark> {
    let from = marks.partition_point(|mark| mark.recording.1 < origin.hash);
    let mut found: Vec<&Mark> =
        marks[from..].iter().take_while(|mark| mark.recording.1 == origin.hash).collect();
    let plain = origin.view.trim_end_matches("mirrored").trim_end_matches(", ");
    let unlikeness =
        |mark: &Mark| (mark.view != origin.view, mark.view != plain, mark.trainer != origin.trainer);
    let least = found.iter().map(|mark| unlikeness(mark)).min();
    found.retain(|mark| Some(unlikeness(mark)) == least);
    found
}

impl Knowledge {
    /// Marks that give each step its factor. Every track of the `wanted` recordings gets one.
    pub(crate) fn marks_of(&self, factors: &[f64], wanted: impl Fn(RecordingHash) -> bool) -> Vec<Mark> {
        let mut marks = Vec::new();
        for (number, track) in self.tracks.iter().enumerate().filter(|(_, track)| wanted(track.origin.hash)) {
            let mut mark = Mark::sparing(&track.origin);
            let factors = &factors[self.ids_of(number).start as usize..];
            for (place, (record, &factor)) in track.records.iter().zip(factors).enumerate() {
                let next = track.records.get(place + 1);
                let own_rows = if self.profile.recording.rows == Rows::Frames { record.duration } else { 1 };
                let end = match next {
                    Some(next) if next.follows(record) => next.row,
                    _ => {
                        record.row.saturating_add(own_rows.max(1)).min(next.map_or(u32::MAX, |next| next.row))
                    }
                };
                match mark.stretches.last_mut() {
                    _ if factor == 1.0 => {}
                    Some(last) if (last.1, last.2) == (record.row, factor) => last.1 = end,
                    _ => mark.stretches.push((record.row, end, factor)),
                }
            }
            marks.push(mark);
        }
        sort(&mut marks);
        marks
    }

    /// Like [`marks_of`](Self::marks_of), for the recordings in which some step has a factor other than 1.
    pub(crate) fn marks_of_changes(&self, factors: &[f64]) -> Vec<Mark> {
        let changed = self.steps().zip(factors).filter(|(_, factor)| **factor != 1.0);
        let changed: foldhash::HashSet<RecordingHash> = changed.map(|(step, _)| step.origin.hash).collect();
        self.marks_of(factors, |hash| changed.contains(&hash))
    }

    /// Each step's factor in these marks.
    pub(crate) fn factors_in(&self, marks: &[Mark]) -> Vec<f64> {
        let mut factors = vec![1.0; self.len()];
        self.read_marks(marks, &mut factors);
        factors
    }

    /// Gives the steps that marks speak for their factors. A step goes by its first row.
    pub(crate) fn read_marks(&self, marks: &[Mark], factors: &mut [f64]) {
        for (number, track) in self.tracks.iter().enumerate().filter(|_| !marks.is_empty()) {
            let own = marks_for(marks, &track.origin);
            let rows = own.iter().map(|mark| mark.recording.0).max().unwrap_or(0);
            let factors = &mut factors[self.ids_of(number).start as usize..];
            for (record, factor) in track.records.iter().zip(factors).filter(|(record, _)| record.row < rows)
            {
                *factor = own.iter().find_map(|mark| mark.factor_at(record.row)).unwrap_or(1.0);
            }
        }
    }
}
