//! Cutting a recording into parts that are left out in turn, where there are too few recordings to leave out whole ones.

use std::ops::Range;

use super::script::Script;
use crate::model::knowledge::Knowledge;
use crate::play::index::Index;

/// A recording without enough takes is cut into this many stretches.
const STRETCHES: usize = 8;
/// Takes will do as parts if none holds more than one moment in this many.
const LARGEST_TAKE: usize = 3;

/// Where a recording is cut. By default it is one part.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parts {
    /// The first row of every part but the first, rising.
    pub(crate) borders: Vec<u32>,
    pub(crate) are_takes: bool,
}

impl Parts {
    pub(crate) fn of(script: &Script) -> Self {
        let moments = &script.moments;
        let takes = moments.chunk_by(|a, b| a.take == b.take);
        let mut takes = Vec::from_iter(takes.map(|take| (take[0].row, take[take.len() - 1].row, take.len())));
        takes.sort_unstable();
        // The takes of players whose rows are interleaved make one part.
        takes.dedup_by(|later, earlier| {
            let overlaps = later.0 < earlier.1;
            if overlaps {
                *earlier = (earlier.0, earlier.1.max(later.1), earlier.2 + later.2);
            }
            overlaps
        });
        let are_takes = takes.iter().all(|&(.., length)| length * LARGEST_TAKE <= moments.len());
        let borders = if are_takes {
            takes.iter().skip(1).map(|&(first, ..)| first).collect()
        } else {
            let mut rows = Vec::from_iter(moments.iter().map(|moment| moment.row));
            rows.sort_unstable();
            rows.into_iter().step_by(moments.len().div_ceil(STRETCHES).max(1)).skip(1).collect()
        };
        Self { borders, are_takes }
    }

    /// `None` unless the knowledge has steps from this recording and from no other. Authored steps and corrections do not count.
    pub(super) fn of_only_recording(knowledge: &Knowledge, script: &Script) -> Option<Self> {
        let played = knowledge.tracks.iter().filter(|it| it.has_play() && !it.origin.authored);
        let mut hashes = played.map(|track| track.origin.hash).peekable();
        (hashes.peek().is_some() && hashes.all(|hash| hash == script.hash)).then(|| Self::of(script))
    }

    pub(crate) fn part_at(&self, row: u32) -> usize {
        self.borders.partition_point(|&border| border <= row)
    }
}

/// A recording's parts, each with the steps to leave out while it is followed.
#[derive(Clone, Debug)]
pub(super) struct LeftOutParts {
    pub(super) parts: Parts,
    /// For each part, its steps' positions in the index.
    positions: Vec<Vec<Range<u32>>>,
}

impl LeftOutParts {
    pub(super) fn new(parts: Parts, index: &Index, script: &Script) -> Self {
        let mut positions = vec![Vec::<Range<u32>>::new(); parts.borders.len() + 1];
        for step in index.knowledge().steps().filter(|step| step.origin.hash == script.hash) {
            let (part, position) = (parts.part_at(step.row), index.0.places.position(step.id));
            match positions[part].last_mut() {
                Some(last) if last.end == position => last.end += 1,
                _ => positions[part].push(position..position + 1),
            }
        }
        Self { parts, positions }
    }

    pub(super) fn left_out_at(&self, row: u32) -> &Vec<Range<u32>> {
        &self.positions[self.parts.part_at(row)]
    }
}
