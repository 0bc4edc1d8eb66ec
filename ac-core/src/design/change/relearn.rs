//! Giving knowledge other attributes without undoing what was done to it.

use std::sync::Arc;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::words;
use crate::import::{self, Log};
use crate::model::knowledge::{Code, Knowledge, Record, Track, Vocabulary};
use crate::model::profile::Profile;

/// The steps of `old`, with their situations read again from `logs` by the attributes of `profile`.
///
/// Removed steps stay removed, and trainers, weights and bans stay as they are. Authored steps have no
/// recording, so their new attributes are `missing`.
pub fn relearn(old: &Knowledge, logs: &[Log], profile: &Profile, progress: &Progress) -> Result<Knowledge> {
    let fresh = import::learn(logs, profile, None, progress)?.knowledge;
    let mut vocabulary = (*fresh.vocabulary).clone();
    let actions = vocabulary.actions.absorb(&old.vocabulary.actions)?;
    let mut tracks = Vec::new();
    for track in &old.tracks {
        let records: Vec<Record> = (track.records.iter())
            .map(|record| Record { action: actions[usize::from(record.action)], ..*record })
            .collect();
        let relearned = if track.origin.authored || records.is_empty() {
            let situations = Arc::new(carried_over(old, track, profile, &mut vocabulary)?);
            Track { situations, records: Arc::new(records), ..track.clone() }
        } else {
            found_again(&fresh, track, &records)?
        };
        tracks.push(relearned);
    }
    Knowledge::assemble(profile.clone(), Arc::new(vocabulary), tracks, old.bans_under(profile)?)
}

/// The fresh track that has all of `kept`, with only those steps.
fn found_again(fresh: &Knowledge, old: &Track, kept: &[Record]) -> Result<Track> {
    // Not by the trainer's name, which only `old` knows unless a column holds it.
    let same_rows = |new: &&Track| (new.origin.hash, &new.origin.view) == (old.origin.hash, &old.origin.view);
    let with_all_kept = |new: &Track| {
        let twin = |kept: &Record| {
            let twin = new.records[new.records.binary_search_by_key(&kept.row, |record| record.row).ok()?];
            let same = (twin.action, twin.duration) == (kept.action, kept.duration);
            same.then_some(Record { weight: kept.weight, ..twin })
        };
        let records = Arc::new(kept.iter().map(twin).collect::<Option<_>>()?);
        Some(Track { origin: Arc::clone(&old.origin), records, ..new.clone() })
    };
    fresh.tracks.iter().filter(same_rows).find_map(with_all_kept).ok_or_else(|| {
        let cause = format!(
            "the steps of `{}` cannot be learned again: it was not given, or was learned with another [recording] table",
            words::excerpt(&old.origin.recording)
        );
        Error::new(ErrorKind::Mismatch, cause)
    })
}

/// A track's situations under `profile`, with the values of the attributes that still mean the same.
fn carried_over(
    old: &Knowledge,
    track: &Track,
    profile: &Profile,
    vocabulary: &mut Vocabulary,
) -> Result<Vec<Code>> {
    let before = old.profile.attributes();
    let mut sources = Vec::new();
    for (attribute, names) in profile.attributes().iter().zip(&mut vocabulary.attributes) {
        let same = before.iter().position(|was| was.name == attribute.name && was.cuts == attribute.cuts);
        let codes = same.map(|from| names.absorb(&old.vocabulary.attributes[from])).transpose()?;
        sources.push(same.zip(codes));
    }
    let slots = track.records.last().map_or(0, |last| last.slot as usize + 1 + usize::from(!last.ends_take));
    let value = |slot: usize, source: &Option<(usize, Vec<Code>)>| match source {
        Some((from, codes)) => codes[usize::from(track.situations[slot * before.len() + from])],
        None => 0,
    };
    Ok((0..slots).flat_map(|slot| sources.iter().map(move |source| value(slot, source))).collect())
}
