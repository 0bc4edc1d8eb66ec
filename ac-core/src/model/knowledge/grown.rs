//! Recognizing a log that has grown: the same recording, learned once when it was shorter and once since.
//!
//! The two have different hashes, so they are compared by their steps, of which either may have lost some to edits.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::{Code, Origin, Record, RecordingHash, Track};
use crate::base::hash;
use crate::base::symbol::Symbol;

/// A track is looked for by this many of its last steps. Its first would not do: many recordings begin alike.
const LAST_STEPS: usize = 6;
/// With no file to check, this many equal steps, and no unequal one, show that two recordings are the same.
const CONVINCING: usize = 6;
/// And this many if they have the same name too.
const CONVINCING_BY_NAME: usize = 2;

/// Says whether the second recording's rows begin with all of the first's, if it has the file to tell.
pub(crate) type FileCheck<'a> = &'a dyn Fn(&Origin, &Origin) -> Option<bool>;

/// For each recording that has grown, the longest one that begins with it. The tracks share a vocabulary, and their
/// situations are `width` wide.
pub(super) fn find(
    tracks: &[&Track],
    width: usize,
    check: FileCheck,
) -> BTreeMap<RecordingHash, RecordingHash> {
    // A recording may have several tracks, whose evidence adds up.
    let mut evidence = BTreeMap::<_, (&Origin, &Origin, usize)>::new();
    for ((short, long), alike) in consistent_pairs(tracks, width) {
        let (short, long) = (&*tracks[short].origin, &*tracks[long].origin);
        evidence.entry((short.hash, long.rows, long.hash)).or_insert((short, long, 0)).2 += alike;
    }
    let mut grown = BTreeMap::new();
    for (short, long, alike) in evidence.into_values().rev() {
        let needed = if is_named_alike(short, long) { CONVINCING_BY_NAME } else { CONVINCING };
        if !grown.contains_key(&short.hash) && check(short, long).unwrap_or(alike >= needed) {
            grown.insert(short.hash, (long.rows, long.hash));
        }
    }
    let mut longest = BTreeMap::new();
    for (&short, &(mut long)) in &grown {
        while let Some(&longer) = grown.get(&long.1).filter(|longer| longer.0 > long.0) {
            long = longer;
        }
        longest.insert(short, long.1);
    }
    longest
}

fn is_named_alike(one: &Origin, other: &Origin) -> bool {
    one.recording.trim_end_matches(".gz") == other.recording.trim_end_matches(".gz")
}

fn may_continue(short: &Origin, long: &Origin) -> bool {
    short.rows < long.rows
        && short.hash != long.hash
        && short.trainer == long.trainer
        && short.view == long.view
}

/// The pairs of a shorter and a longer track that never disagree, each with how many steps both have.
fn consistent_pairs(tracks: &[&Track], width: usize) -> BTreeMap<(usize, usize), usize> {
    let mut by_length: Vec<usize> =
        (0..tracks.len()).filter(|&track| !tracks[track].origin.authored).collect();
    by_length.sort_by_key(|&track| tracks[track].origin.rows);
    let (mut endings, mut rows) = (HashMap::<u64, Vec<usize>>::default(), HashSet::default());
    let (mut pairs, mut emptied) = (BTreeMap::new(), Vec::<usize>::new());
    for same_length in by_length.chunk_by(|&a, &b| tracks[a].origin.rows == tracks[b].origin.rows) {
        for &long in same_length.iter().filter(|_| !(rows.is_empty() && emptied.is_empty())) {
            let track = tracks[long];
            let mut shorter = BTreeSet::<usize>::new();
            for record in track.records.iter().filter(|record| rows.contains(&record.row)) {
                let same_ending = endings.get(&mark(track, record, width)).into_iter().flatten();
                shorter
                    .extend(same_ending.filter(|&&short| steps_alike(tracks[short], track, width).is_some()));
            }
            shorter.extend(
                emptied.iter().filter(|&&short| is_named_alike(&tracks[short].origin, &track.origin)),
            );
            for short in shorter {
                pairs.extend(steps_alike(tracks[short], track, width).map(|alike| ((short, long), alike)));
            }
        }
        for &short in same_length {
            let track = tracks[short];
            for record in track.records.iter().rev().take(LAST_STEPS) {
                endings.entry(mark(track, record, width)).or_default().push(short);
                rows.insert(record.row);
            }
            emptied.extend(track.records.is_empty().then_some(short));
        }
    }
    pairs
}

fn situation<'a>(track: &'a Track, record: &Record, width: usize) -> &'a [Code] {
    &track.situations[record.slot as usize * width..][..width]
}

fn mark(track: &Track, record: &Record, width: usize) -> u64 {
    let codes = situation(track, record, width).iter().chain([&record.action]);
    codes.fold(record.row.into(), |sum, &code| hash::chain(sum, code.into()))
}

/// How many steps both have, unless their play differs on the rows of `short`.
fn steps_alike(short: &Track, long: &Track, width: usize) -> Option<usize> {
    if !may_continue(&short.origin, &long.origin) {
        return None;
    }
    let mut alike = 0;
    for (place, ours) in short.records.iter().enumerate() {
        let Some(theirs) = long.record_at(ours.row) else {
            if long.is_unbroken_at(ours.row) {
                return None;
            }
            continue;
        };
        // The end of the shorter log may have cut its last step short.
        let may_be_cut = place + 1 == short.records.len() && ours.ends_take;
        let is_same = (ours.action, ours.take) == (theirs.action, theirs.take)
            && Symbol::of_number(ours.time) == Symbol::of_number(theirs.time)
            && (ours.duration == theirs.duration || may_be_cut && ours.duration < theirs.duration)
            && situation(short, ours, width) == situation(long, theirs, width);
        if !is_same {
            return None;
        }
        alike += 1;
    }
    let mut start = long.records.iter().take_while(|record| record.row < short.origin.rows);
    start
        .all(|record| short.record_at(record.row).is_some() || !short.is_unbroken_at(record.row))
        .then_some(alike)
}

impl Track {
    /// Whether the steps before and after a row follow one another, so that none can have been removed there.
    fn is_unbroken_at(&self, row: u32) -> bool {
        let after = self.records.partition_point(|record| record.row < row);
        after > 0 && self.records.get(after).is_some_and(|next| next.follows(&self.records[after - 1]))
    }
}
