//! The way back from any change to knowledge, in memory that is in proportion to the change.

use std::sync::Arc;

use super::{Knowledge, Origin, Record, Recording, Source, Track, Vocabulary};
use crate::model::edit::Entry;
use crate::model::network::Network;
use crate::model::profile::Profile;

/// What it takes to get one knowledge back from another.
#[derive(Clone, Debug)]
pub struct Undo {
    profile: Profile,
    vocabulary: Arc<Vocabulary>,
    kept: Arc<[Arc<Recording>]>,
    edit_list: Arc<[Entry]>,
    network: Option<Arc<Network>>,
    tracks: Vec<Way>,
}

#[derive(Clone, Debug)]
enum Way {
    /// The later knowledge has nothing to build this track from.
    Whole(Track),
    /// The later knowledge's track at `place`, without the slots in `drop` and with the records in `put`.
    Patch { place: usize, origin: Arc<Origin>, source: Source, drop: Vec<u32>, put: Vec<Record> },
}

impl Undo {
    /// The way from `after` back to `before`.
    pub(crate) fn between(before: &Knowledge, after: &Knowledge) -> Self {
        let places: foldhash::HashMap<_, _> = after
            .tracks
            .iter()
            .enumerate()
            .map(|(place, track)| (Arc::as_ptr(&track.situations), place))
            .collect();
        let way = |track: &Track| {
            let Some(&place) = places.get(&Arc::as_ptr(&track.situations)) else {
                return Way::Whole(track.clone());
            };
            let (old, new) = (&track.records, &after.tracks[place].records);
            let (drop, put) = match Arc::ptr_eq(old, new) {
                true => Default::default(),
                false => (
                    not_in(new, old).map(|record| record.slot).collect(),
                    not_in(old, new).copied().collect(),
                ),
            };
            Way::Patch { place, origin: track.origin.clone(), source: track.source, drop, put }
        };
        Self {
            profile: before.profile.clone(),
            vocabulary: before.vocabulary.clone(),
            kept: before.kept.clone(),
            edit_list: before.edit_list.clone(),
            network: before.network.clone(),
            tracks: before.tracks.iter().map(way).collect(),
        }
    }

    /// Gives the earlier knowledge again, byte for byte, and becomes the way from there to `after`: a redo.
    ///
    /// # Panics
    /// It may, unless `after` is the value that it leads back from, or that value got back by other undos.
    pub fn revert(&mut self, after: &Knowledge) -> Knowledge {
        let restore = |way: &Way| match way {
            Way::Whole(track) => track.clone(),
            Way::Patch { place, origin, source, drop, put } => {
                let mut track =
                    Track { origin: origin.clone(), source: *source, ..after.tracks[*place].clone() };
                if !(drop.is_empty() && put.is_empty()) {
                    let kept =
                        track.records.iter().filter(|record| drop.binary_search(&record.slot).is_err());
                    let mut records: Vec<Record> = kept.chain(put).copied().collect();
                    records.sort_by_key(|record| record.slot);
                    track.records = Arc::new(records);
                }
                track
            }
        };
        let tracks = self.tracks.iter().map(restore).collect();
        let steps = Knowledge::arranged(self.profile.clone(), self.vocabulary.clone(), tracks);
        let before = Knowledge { kept: self.kept.clone(), network: self.network.clone(), ..steps }
            .with_edit_list(self.edit_list.to_vec());
        *self = Self::between(after, &before);
        before
    }
}

/// The records of `these` that `those` lack, or hold with another weight.
fn not_in<'a>(these: &'a [Record], those: &'a [Record]) -> impl Iterator<Item = &'a Record> {
    let mut those = those.iter().peekable();
    these.iter().filter(move |record| {
        while those.next_if(|other| other.slot < record.slot).is_some() {}
        those.peek().is_none_or(|other| (other.slot, other.weight) != (record.slot, record.weight))
    })
}
