//! Following a recording that was learned, with networks that were fitted without it.
//!
//! Leaving out its steps is not enough, since the knowledge's own network has seen them. So the play is dealt into a few
//! groups, and each group is followed with a network that was fitted to the others.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use super::{Parts, Script};
use crate::base::progress::Progress;
use crate::base::{hash, parallel};
use crate::model::knowledge::{Knowledge, RecordingHash, Step};
use crate::model::network::Network;
use crate::play::index::Index;

/// Recordings, or the parts of the only one, are dealt into this many groups in turn.
pub(super) const GROUPS: usize = 4;

/// For each group of a learned recording's `parts`, the index to follow it with. Empty if that is always `index`.
pub(super) fn indexes(index: &Index, script: &Script, parts: Option<&Parts>) -> Vec<Index> {
    let knowledge = index.knowledge();
    if !knowledge.profile().adapts() {
        return Vec::new();
    }
    let played = knowledge.tracks.iter().filter(|track| track.has_play() && !track.origin.authored);
    let recordings = Vec::from_iter(played.map(|track| track.origin.hash).collect::<BTreeSet<_>>());
    let place_of = |recording: RecordingHash| recordings.partition_point(|&other| other < recording);
    // What the networks depend on.
    let profile = knowledge.profile();
    let seen = Vec::from_iter(profile.adapting_attributes().into_iter().map(|it| &profile.attributes[it]));
    let key = hash::of_text(&format!("{:?}", (&recordings, seen, &profile.recording)));
    let Some(parts) = parts.filter(|_| recordings.len() == 1) else {
        let group = place_of(script.hash) % GROUPS;
        let is_shown = |step: Step| place_of(step.origin.hash) % GROUPS != group;
        return vec![fitted(index, hash::chain(key, group as u64), is_shown); GROUPS];
    };
    let key = parts.borders.iter().fold(key, |key, &border| hash::chain(key, border.into()));
    parallel::map((0..GROUPS).collect(), |group| {
        match script.moments.iter().any(|moment| parts.part_at(moment.row) % GROUPS == group) {
            true => {
                fitted(index, hash::chain(key, group as u64), |it| parts.part_at(it.row) % GROUPS != group)
            }
            false => index.clone(),
        }
    })
}

fn fitted(index: &Index, key: u64, is_shown: impl Fn(Step) -> bool) -> Index {
    let cached = index.0.unseen.get(hash::chain(key, index.0.stamp));
    if let Some(index) = cached.get() {
        return index.clone();
    }
    let knowledge = index.knowledge();
    let network = network(knowledge, &knowledge.unseen.get(key), is_shown);
    // Built outside the cell: a thread that waits for others may take up work that needs the same cell.
    let built = index.rebuilt(&knowledge.clone().with_network(network));
    cached.get_or_init(|| built).clone()
}

/// Damaged rows give none, and then nothing is adapted.
fn network(
    knowledge: &Knowledge,
    cell: &OnceLock<Option<Arc<Network>>>,
    is_shown: impl Fn(Step) -> bool,
) -> Option<Arc<Network>> {
    if let Some(network) = cell.get() {
        return network.clone();
    }
    let unedited = knowledge.as_taught().ok()?;
    cell.get_or_init(|| unedited.network_for(is_shown, &Progress::default()).ok()?).clone()
}
