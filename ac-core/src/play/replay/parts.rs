//! Following the only recording that was learned, by leaving out just the part of it in hand.

use std::ops::Range;

use super::script::Script;
use crate::model::knowledge::Knowledge;
use crate::play::index::Index;

/// A recording without enough takes is cut into this many stretches.
const STRETCHES: usize = 8;
/// Takes will do as parts if none holds more than one moment in this many.
const LARGEST_TAKE: usize = 3;

/// A recording cut into parts, each with the steps to leave out while it is followed.
#[derive(Clone, Debug)]
pub(super) struct Parts {
    /// The first row of every part but the first, rising.
    borders: Vec<u32>,
    /// For each part, its steps' positions in the index.
    positions: Vec<Vec<Range<u32>>>,
    pub(super) are_takes: bool,
}

impl Parts {
    /// `None` unless the knowledge has steps from this recording and from no other.
    pub(super) fn of_only_recording(index: &Index, script: &Script) -> Option<Self> {
        let knowledge = index.knowledge();
        if !is_only_recording(knowledge, script) {
            return None;
        }
        let moments = script.moments();
        let takes: Vec<_> = moments.chunk_by(|a, b| a.take == b.take).collect();
        let are_takes = takes.iter().all(|take| take.len() * LARGEST_TAKE <= moments.len());
        let mut borders: Vec<u32> = if are_takes {
            takes.iter().skip(1).map(|take| take[0].row).collect()
        } else {
            let starts = moments.iter().step_by(moments.len().div_ceil(STRETCHES).max(1));
            starts.skip(1).map(|moment| moment.row).collect()
        };
        borders.sort_unstable();
        let mut parts = Self { positions: vec![Vec::new(); borders.len() + 1], borders, are_takes };
        for step in knowledge.steps().filter(|step| step.origin().hash == script.hash()) {
            let (part, position) = (parts.part_at(step.row()), index.0.places.position(step.id()));
            match parts.positions[part].last_mut() {
                Some(last) if last.end == position => last.end += 1,
                _ => parts.positions[part].push(position..position + 1),
            }
        }
        Some(parts)
    }

    fn part_at(&self, row: u32) -> usize {
        self.borders.partition_point(|&border| border <= row)
    }

    pub(super) fn left_out_at(&self, row: u32) -> &Vec<Range<u32>> {
        &self.positions[self.part_at(row)]
    }
}

/// A few authored steps beside it do not make another recording.
fn is_only_recording(knowledge: &Knowledge, script: &Script) -> bool {
    let tracks = knowledge.tracks.iter().filter(|track| !track.records.is_empty() && !track.origin.authored);
    let mut hashes = tracks.map(|track| track.origin.hash).peekable();
    hashes.peek().is_some() && hashes.all(|hash| hash == script.hash())
}
