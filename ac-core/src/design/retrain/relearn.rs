//! Learning the same recordings under another profile, without undoing what was done to their steps.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rayon::prelude::*;

use super::authored;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::{toml_list, words};
use crate::import::recognize::{Extent, ROWS_BETWEEN_LOOKS, recordings_in};
use crate::import::{Log, Reader};
use crate::model::forming::Learner;
use crate::model::knowledge::{Knowledge, Origin, Record, Track, Vocabulary};
use crate::model::profile::{Form, Profile};

/// The result of [`relearn`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Relearned {
    /// The knowledge under the new profile.
    pub knowledge: Knowledge,
    /// Each edit that could not keep its whole meaning, and each log that has grown.
    pub warnings: Vec<String>,
}

/// Whether [`relearn`] needs the recordings. It does not if only levels, filters or tags change.
pub fn needs_recordings(old: &Knowledge, profile: &Profile) -> bool {
    old.profile.recording() != profile.recording() || !old.has_attributes_of(profile)
}

/// The recordings of `old`, read again from `logs` with `profile`. Logs that it was not learned from are passed over.
///
/// Removed play stays removed, and trainers and weights stay as they are, even if the profile cuts rows into other
/// steps. Bans, authored steps and the remembered edits are put in the profile's terms, or else reported.
pub fn relearn(old: &Knowledge, logs: &[Log], profile: &Profile, progress: &Progress) -> Result<Relearned> {
    let edits = old.edits_under(profile);
    let mut warnings = edits.warnings;
    let mut parts = Vec::new();
    if needs_recordings(old, profile) {
        parts = relearn_recordings(old, logs, profile, progress, &mut warnings)?;
        parts.extend(authored::carry_all(old, profile, &mut warnings)?);
    } else {
        parts.push(old.clone());
    }
    let (mut vocabulary, mut tracks) = (None, Vec::new());
    for part in parts {
        let (grown, translated) = part.translated(profile, vocabulary)?;
        vocabulary = Some(grown);
        tracks.extend(translated);
    }
    let mut seen = BTreeSet::new();
    tracks.retain(|track| {
        seen.insert((track.origin.trainer.clone(), track.origin.hash, track.origin.view.clone()))
    });
    let vocabulary = vocabulary.unwrap_or_else(|| Arc::new(Vocabulary::new(profile)));
    let knowledge =
        Knowledge::assemble(profile.clone(), vocabulary, tracks, edits.bans)?.with_edit_list(edits.list);
    warnings.extend(knowledge.misspellings());
    Ok(Relearned { knowledge, warnings })
}

/// The profile to relearn `other` with, so that it merges with knowledge of the `preferred` profile. It is that one,
/// but with `other`'s own keys for whose play is read, and from what kind of file.
pub fn profile_for_merging(other: &Knowledge, preferred: &Profile) -> Result<Profile> {
    let mut document = toml_list::parse(preferred.text())?;
    let own = toml_list::parse(other.profile.text())?;
    for table in toml_list::entries(&mut document, "recording") {
        for key in ["players", "swap"].iter().chain(Form::KEYS) {
            match own.get("recording").and_then(|own| own.get(key)?.as_value()) {
                Some(value) => toml_list::set(table, key, value.clone().decorated(" ", "")),
                None => _ = table.remove(key),
            }
        }
    }
    Profile::parse(&document.to_string())
}

/// Knowledge of each recording.
fn relearn_recordings(
    old: &Knowledge,
    logs: &[Log],
    profile: &Profile,
    progress: &Progress,
    warnings: &mut Vec<String>,
) -> Result<Vec<Knowledge>> {
    let mut recordings = BTreeMap::<Extent, Vec<&Track>>::new();
    for track in old.tracks.iter().filter(|track| !track.origin.authored) {
        recordings.entry((track.origin.rows, track.origin.hash)).or_default().push(track);
    }
    let (known, form) = (recordings.keys().copied().collect(), &old.profile.recording().form);
    let held =
        logs.par_iter().map(|log| recordings_in(log, form, &known, progress)).collect::<Result<Vec<_>>>()?;
    let mut sources = BTreeMap::new();
    for (log, extents) in logs.iter().zip(held) {
        sources.extend(extents.into_iter().map(|extent| (extent, log)));
    }
    let unfound =
        recordings.iter().filter(|(extent, _)| !sources.contains_key(extent)).flat_map(|(_, tracks)| tracks);
    let missing: BTreeSet<_> =
        unfound.filter(|track| !track.records.is_empty()).map(|track| &track.origin.recording).collect();
    if !missing.is_empty() {
        let cause = format!(
            "the steps of {} cannot be learned again, as no log with those rows was found",
            words::quoted_list(missing)
        );
        return Err(Error::new(ErrorKind::Mismatch, cause));
    }

    progress.start(sources.keys().map(|&(rows, _)| u64::from(rows)).sum());
    let results: Vec<_> = recordings
        .par_iter()
        .map(|(extent, tracks)| match sources.get(extent) {
            Some(log) => relearn_one(old, tracks, log, profile, progress),
            None => Ok((
                Knowledge::empty(profile)
                    .with_tracks(tracks.iter().map(|track| track.emptied()).collect())?,
                None,
            )),
        })
        .collect();
    let mut parts = Vec::new();
    for result in results {
        let (part, warning) = result?;
        parts.push(part);
        warnings.extend(warning);
    }
    Ok(parts)
}

/// One recording's `tracks` under the new profile, and a warning if its log has grown.
fn relearn_one(
    old: &Knowledge,
    tracks: &[&Track],
    log: &Log,
    profile: &Profile,
    progress: &Progress,
) -> Result<(Knowledge, Option<String>)> {
    let Origin { rows, recording, .. } = &*tracks[0].origin;
    let (fresh, has_grown) = learn_start(log, *rows, profile, progress)?;
    // Only the steps as they were before any edit tell which rows were removed.
    let unedited = match old.profile.recording() == profile.recording() {
        true => fresh.clone(),
        false => learn_start(log, *rows, &old.profile, &Progress::default())?.0,
    };
    let mut carried = Vec::new();
    for &track in tracks {
        let alike = unedited.tracks.iter().filter(|whole| has_steps_of(whole, &unedited, track, old));
        match alike.min_by_key(|whole| whole.origin.trainer != track.origin.trainer) {
            Some(whole) => carried.extend(carry(track, whole, &unedited, &fresh)),
            None if track.records.is_empty() => carried.push(track.emptied()),
            None => {
                let cause = format!(
                    "the steps of `{}` cannot be learned again: they were merged in from knowledge with another [recording] table; relearn that knowledge, and merge again",
                    words::excerpt(recording)
                );
                return Err(Error::new(ErrorKind::Mismatch, cause));
            }
        }
    }
    let warning = has_grown.then(|| {
        let rows = words::count(*rows as usize, "row");
        format!(
            "{}: it has grown, and only its first {rows} were learned again; add it to learn the rest",
            log.path().display()
        )
    });
    Ok((fresh.with_tracks(carried)?, warning))
}

/// What a log's first `rows` teach, and whether it has more.
fn learn_start(log: &Log, rows: u32, profile: &Profile, progress: &Progress) -> Result<(Knowledge, bool)> {
    let mut reader = Reader::open(log, &profile.recording().form)?;
    let mut learner = Learner::new(profile, reader.columns(), &log.name(), None)
        .map_err(|error| error.in_file(log.path()))?;
    for number in 1..=rows {
        let Some(row) = reader.next_row()? else { break };
        learner.push(row).map_err(|error| reader.locate(error))?;
        if number % ROWS_BETWEEN_LOOKS == 0 {
            progress.advance(ROWS_BETWEEN_LOOKS.into())?;
        }
    }
    progress.advance((rows % ROWS_BETWEEN_LOOKS).into())?;
    Ok((learner.finish()?.knowledge, matches!(reader.next_row(), Ok(Some(_)))))
}

/// Whether `whole` is what `edited` was before its edits. Names cannot tell, as the trainer's may have come from a flag.
fn has_steps_of(whole: &Track, unedited: &Knowledge, edited: &Track, old: &Knowledge) -> bool {
    whole.origin.view == edited.origin.view
        && edited.records.iter().all(|ours| {
            whole.record_at(ours.row).is_some_and(|theirs| {
                theirs.duration == ours.duration
                    && unedited.vocabulary.actions.symbol(theirs.action)
                        == old.vocabulary.actions.symbol(ours.action)
            })
        })
}

/// The tracks of `fresh` that hold the play of `edited`. Each new step shares the fate of the old step that its first
/// row was part of.
fn carry(edited: &Track, whole: &Track, unedited: &Knowledge, fresh: &Knowledge) -> Vec<Track> {
    let (was, is) = (unedited.profile.recording(), fresh.profile.recording());
    let has_same_trainers = was.trainer == is.trainer && was.player == is.player;
    let neighbours = unedited.tracks.iter().filter(|track| track.origin.view == whole.origin.view);
    let neighbours =
        neighbours.filter(|track| !has_same_trainers || track.origin.trainer == whole.origin.trainer);
    let mut starts: Vec<u32> =
        neighbours.flat_map(|track| track.records.iter().map(|record| record.row)).collect();
    starts.sort_unstable();

    let mut tracks = Vec::new();
    for new in &fresh.tracks {
        if old_view(&new.origin.view, unedited) != Some(&whole.origin.view)
            || has_same_trainers && new.origin.trainer != whole.origin.trainer
        {
            continue;
        }
        let mut records = Vec::new();
        for record in new.records.iter() {
            let start = starts.get(starts.partition_point(|&start| start <= record.row).saturating_sub(1));
            if let Some(kept) = start.and_then(|&start| edited.record_at(start)) {
                records.push(Record { weight: kept.weight, ..*record });
            }
        }
        let is_named_anew = is.trainer.is_some() && !has_same_trainers;
        let trainer = if is_named_anew { &new.origin.trainer } else { &edited.origin.trainer }.clone();
        let origin = Origin { trainer, recording: edited.origin.recording.clone(), ..(*new.origin).clone() };
        if has_same_trainers || !records.is_empty() {
            tracks.push(Track { origin: Arc::new(origin), records: Arc::new(records), ..new.clone() });
        }
    }
    tracks
}

/// The view of the old steps whose edits a `new` view takes over: itself, what it is the mirror image of, or the first.
fn old_view<'a>(new: &str, unedited: &'a Knowledge) -> Option<&'a String> {
    let views = unedited.recordings().map(|origin| &origin.view);
    let plain = new.trim_end_matches("mirrored").trim_end_matches(", ");
    views.min_by_key(|view| (*view != new, *view != plain, view.len()))
}
