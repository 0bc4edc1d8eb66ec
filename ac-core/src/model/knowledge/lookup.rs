//! Finding a recording's tracks without visiting all of them. With thousands of logs, each is looked up in turn.

use std::ops::Range;

use foldhash::HashMap;

use super::{Knowledge, RecordingHash};
use crate::base::hash;
use crate::base::symbol::Symbol;

/// How many of a track's first steps it is sorted by.
const OPENING: usize = 20;

/// Made when it is first needed.
#[derive(Debug)]
pub(super) struct Lookup {
    by_hash: HashMap<RecordingHash, Vec<usize>>,
    /// For each learned track, the row and the [mark](play_mark) of its first steps. Sorted, so that it is a trie.
    openings: Vec<(Vec<(u32, u64)>, usize)>,
}

/// A hash of what was done, and in which situation.
pub(crate) fn play_mark(action: Symbol, situation: impl Iterator<Item = Symbol>) -> u64 {
    situation.map(Symbol::bits).fold(action.bits(), hash::chain)
}

impl Knowledge {
    fn lookup(&self) -> &Lookup {
        self.lookup.get_or_init(|| {
            let mut lookup = Lookup { by_hash: HashMap::default(), openings: Vec::new() };
            for (track, origin) in self.recordings().enumerate() {
                lookup.by_hash.entry(origin.hash).or_default().push(track);
                let steps = self.steps_of(track).take(OPENING);
                let opening =
                    steps.map(|step| (step.row, play_mark(step.action_symbol(), step.situation().symbols())));
                lookup.openings.extend((!origin.authored).then(|| (opening.collect(), track)));
            }
            lookup.openings.sort_unstable();
            lookup.into()
        })
    }

    /// The tracks of one recording, in order.
    pub(crate) fn tracks_of(&self, recording: RecordingHash) -> &[usize] {
        self.lookup().by_hash.get(&recording).map_or(&[], Vec::as_slice)
    }

    /// The learned tracks whose first steps, as far as they begin within `rows`, have the marks that `played` gives.
    pub(crate) fn tracks_opening_like(&self, rows: u32, played: impl Fn(u32) -> Option<u64>) -> Vec<usize> {
        let openings = &self.lookup().openings;
        let (mut found, mut waiting) =
            (Vec::new(), Vec::<(Range<usize>, usize)>::from([(0..openings.len(), 0)]));
        while let Some((mut range, depth)) = waiting.pop() {
            let end_of = |range: &Range<usize>, last: Option<(u32, u64)>| {
                range.start
                    + openings[range.clone()].partition_point(|(steps, _)| steps.get(depth).copied() <= last)
            };
            while !range.is_empty() {
                let next = openings[range.start].0.get(depth).map(|&(row, _)| row);
                let end = end_of(&range, next.map(|row| (row, u64::MAX)));
                match next.filter(|&row| row < rows) {
                    // These have no further step to compare.
                    None if depth > 0 => {
                        found.extend(openings[range.start..end].iter().map(|(_, track)| *track))
                    }
                    None => {}
                    Some(row) => {
                        if let Some(mark) = played(row) {
                            let before = openings[range.start..end]
                                .partition_point(|(steps, _)| steps[depth].1 < mark);
                            waiting
                                .push((range.start + before..end_of(&range, Some((row, mark))), depth + 1));
                        }
                    }
                }
                range.start = end;
            }
        }
        found
    }
}
