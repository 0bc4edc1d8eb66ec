//! Adding recordings to knowledge that has been edited.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rayon::prelude::*;

use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::import::recognize::recordings_in;
use crate::import::{self, Learning, Log};
use crate::model::edit::Edit;
use crate::model::forming::DEFAULT_TRAINER;
use crate::model::knowledge::{Knowledge, Origin, RecordingHash, Step};

/// The result of [`add`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Added {
    /// The old steps and the new.
    pub knowledge: Knowledge,
    /// What the recordings teach alone, and what became of their rows.
    pub learning: Learning,
    /// Each remembered edit that was repeated, and how many of the new steps it selected.
    pub edits: Vec<(Edit, usize)>,
    /// What the user should know, the warnings of `learning` included.
    pub warnings: Vec<String>,
}

/// Learns `logs` with the profile of `old`, and adds their steps to it.
///
/// The old steps stay as they were edited, and the [remembered edits](Knowledge::edits) are repeated on the new ones.
/// A log that was learned before adds only the rows that it has gained, and keeps its trainer unless one is named.
pub fn add(old: &Knowledge, logs: &[Log], trainer: Option<&str>, progress: &Progress) -> Result<Added> {
    let learning = import::learn(logs, old.profile(), trainer, progress)?;
    let earlier = earlier_versions(old, logs, &learning, progress)?;
    let fresh = with_known_trainers(&learning.knowledge, old, &earlier, trainer.is_some())?;
    let check = |short: &Origin, long: &Origin| Some(earlier.get(&long.hash)?.contains(&short.hash));
    let merged = Knowledge::merge_checked(&[old.clone(), fresh], Some(0), &check)?;

    let mut old_rows = BTreeMap::new();
    for origin in old.recordings() {
        let longest = merged.grown.get(&origin.hash).copied().unwrap_or(origin.hash);
        let rows = old_rows.entry((origin.trainer.as_str(), longest, origin.view.as_str())).or_default();
        *rows = origin.rows.max(*rows);
    }
    let is_new = |step: Step| old_rows.get(&step.origin().identity()).is_none_or(|&rows| step.row() >= rows);
    let warnings = [learning.warnings.clone(), merged.warnings].concat();
    let mut added = Added { knowledge: merged.knowledge, learning, edits: Vec::new(), warnings };
    added.repeat_edits(old, &is_new, progress)?;
    let mut seen = BTreeSet::new();
    added.warnings.retain(|warning| seen.insert(warning.clone()));
    Ok(added)
}

/// For each recording that was just learned, those of `old` that it is or has grown from.
type Earlier = BTreeMap<RecordingHash, Vec<RecordingHash>>;

fn earlier_versions(
    old: &Knowledge,
    logs: &[Log],
    learning: &Learning,
    progress: &Progress,
) -> Result<Earlier> {
    let known =
        old.recordings().filter(|origin| !origin.authored).map(|origin| (origin.rows, origin.hash)).collect();
    let hashes: BTreeMap<_, _> = learning.files.iter().map(|file| (&*file.path, file.hash)).collect();
    let learned: Vec<_> = logs.iter().filter_map(|log| Some((log, *hashes.get(log.path())?))).collect();
    let versions = learned.into_par_iter().map(|(log, hash)| {
        let found = recordings_in(log, &old.profile().recording().form, &known, progress)?;
        Ok((hash, found.into_iter().map(|(_, hash)| hash).collect()))
    });
    versions.collect()
}

/// `fresh`, with the trainers of `old` where nobody named one, and without those whom an edit took out.
fn with_known_trainers(
    fresh: &Knowledge,
    old: &Knowledge,
    earlier: &Earlier,
    is_named: bool,
) -> Result<Knowledge> {
    let trainers: BTreeMap<_, _> =
        old.recordings().map(|origin| ((origin.hash, &origin.view), &origin.trainer)).collect();
    let (edits, present) = (old.edits(), old.trainers());
    let mut tracks = Vec::new();
    for mut track in fresh.tracks.iter().cloned() {
        let Origin { trainer, hash, view, .. } = &*track.origin;
        let versions = earlier.get(hash).map_or(&[][..], Vec::as_slice);
        let dropping = Some(Edit::DropTrainer(trainer.clone()));
        // Adding a recording of a trainer who was taken out brings them back. Adding more of a shared one does not.
        if !versions.is_empty()
            && !present.contains_key(trainer.as_str())
            && edits.iter().any(|listed| listed.edit == dropping)
        {
            continue;
        }
        let known =
            versions.iter().find_map(|&version| trainers.get(&(version, view))).map(|&name| name.clone());
        if let Some(known) = known.filter(|_| {
            !is_named && trainer == DEFAULT_TRAINER && old.profile().recording().trainer.is_none()
        }) {
            Arc::make_mut(&mut track.origin).trainer = known;
        }
        tracks.push(track);
    }
    fresh.with_tracks(tracks)
}

impl Added {
    fn repeat_edits(
        &mut self,
        old: &Knowledge,
        is_new: &dyn Fn(Step) -> bool,
        progress: &Progress,
    ) -> Result<()> {
        let (listed, mut shared, mut last_share) = (old.edits(), Vec::new(), None);
        progress.start(listed.len() as u64);
        for listed in &listed {
            progress.advance(1)?;
            match (&listed.edit, &listed.lapsed) {
                (Some(Edit::Generalize { .. } | Edit::Ban(_)), _) => {}
                (None, _) | (_, Some(_)) => {
                    self.warnings.push(format!("not repeated on the new steps: {listed}"))
                }
                (Some(edit @ Edit::Share(shares)), _) => {
                    shared.extend(shares.keys().map(String::as_str));
                    last_share = Some(edit);
                }
                (Some(edit), _) => {
                    if let Some(applied) = self.knowledge.repeat_edit(edit, is_new)? {
                        self.knowledge = applied.knowledge;
                        self.edits.push((edit.clone(), applied.selected));
                    }
                }
            }
        }
        if let Some(edit) = last_share {
            let applied = self.knowledge.restore_shares(&shared, old, is_new)?;
            self.knowledge = applied.knowledge;
            self.edits.push((edit.clone(), applied.selected));
        }
        Ok(())
    }
}
