//! The `corrections` section of a knowledge file. Released files depend on its layout: never change these types.

use std::{num::NonZeroU32, sync::Arc};

use crate::base::codec;
use crate::model::knowledge::{Knowledge, Recording, Taught, Track};

pub(super) const NAME: &str = "corrections";

/// A track's place, the place of a step in it, how many steps from there on, and the row on which their correction began.
type Steps = (u32, u32, u32, u32);
/// A recording's place in `rows`, whether its other rows form no steps, and each stretch's first row and end.
type Rows = (u32, bool, Vec<(u32, u32)>);

/// `None` if there is nothing to write.
pub(super) fn write(knowledge: &Knowledge) -> Option<Vec<u8>> {
    let (mut steps, mut rows) = (Vec::<Steps>::new(), Vec::<Rows>::new());
    for (number, track) in (0..).zip(&knowledge.tracks) {
        let mut place = 0;
        for run in track.records.chunk_by(|a, b| a.correction == b.correction) {
            steps.extend(run[0].correction.map(|began| (number, place, run.len() as u32, began.get() - 1)));
            place += run.len() as u32;
        }
    }
    for (number, recording) in (0..).zip(knowledge.kept.iter()).filter(|(_, it)| !it.taught.is_empty()) {
        let Taught { stretches, alone } = &recording.taught;
        rows.push((number, *alone, stretches.iter().map(|rows| (rows.start, rows.end)).collect()));
    }
    (!steps.is_empty() || !rows.is_empty()).then(|| codec::to_bytes(&(steps, rows)))
}

/// `None` if it is damaged.
pub(super) fn read(bytes: &[u8], tracks: &mut [Track], kept: &mut [Arc<Recording>]) -> Option<()> {
    let (steps, rows): (Vec<Steps>, Vec<Rows>) = codec::from_bytes(bytes)?;
    for (track, first, count, began) in steps {
        let track = tracks.get_mut(track as usize).filter(|track| !track.origin.authored)?;
        let records =
            Arc::make_mut(&mut track.records).get_mut(first as usize..)?.get_mut(..count as usize)?;
        for record in records {
            if record.correction.is_some() || record.row < began {
                return None;
            }
            record.correction = NonZeroU32::new(began + 1);
        }
    }
    for (recording, alone, stretches) in rows {
        let recording = Arc::make_mut(kept.get_mut(recording as usize)?);
        let borders = stretches.iter().flat_map(|&(first, end)| [first, end]);
        if !borders.is_sorted_by(|a, b| a < b) || stretches.last()?.1 > recording.rows.range().end {
            return None;
        }
        let stretches = stretches.into_iter().map(|(first, end)| first..end).collect();
        recording.taught = Taught { stretches, alone };
    }
    Some(())
}
