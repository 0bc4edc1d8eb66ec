//! Adding recordings to knowledge that has been edited.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rayon::prelude::*;

use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::warning::{Warning, WarningKind};
use crate::import::recognize::recordings_in;
use crate::import::{self, Learning, Log};
use crate::model::build::Merged;
use crate::model::corrections::Correction;
use crate::model::edit::{Edit, Entry};
use crate::model::knowledge::{Knowledge, Recording, Step};

/// The result of [`add`].
#[derive(Clone, Debug)]
pub struct Added {
    /// The old steps and the new.
    pub knowledge: Knowledge,
    /// What the recordings teach alone, and what became of their rows.
    pub learning: Learning,
    /// Each remembered edit that changes steps, and how many of the new ones it changed.
    pub edits: Vec<(Edit, usize)>,
    /// What the user should know, the warnings of `learning` included.
    pub warnings: Vec<Warning>,
}

/// Learns `logs` with the profile of `old`, and gives what all the recordings give with its [edits](Knowledge::edits).
///
/// A log that was learned before adds only the rows that it has gained, and keeps its trainer unless one is named.
pub fn add(old: &Knowledge, logs: &[Log], trainer: Option<&str>, progress: &Progress) -> Result<Added> {
    add_as(old, logs, trainer, false, progress)
}

/// Like [`add`], with every row a [`Correction`]. Of an agent's recording, only the rows in which a person had taken
/// over are, if it marks any.
pub fn correct(old: &Knowledge, logs: &[Log], trainer: Option<&str>, progress: &Progress) -> Result<Added> {
    add_as(old, logs, trainer, true, progress)
}

fn add_as(
    old: &Knowledge,
    logs: &[Log],
    trainer: Option<&str>,
    corrects: bool,
    progress: &Progress,
) -> Result<Added> {
    // A recording that was merged in may be read by other columns, which a log that has grown from it must keep too.
    let merged_in = old.kept.iter().filter(|recording| !recording.reading.own_keys.is_empty());
    let theirs =
        merged_in.flat_map(|it| it.rows.columns().names().map(str::to_owned).chain(it.absent.clone()));
    let theirs: BTreeSet<String> = theirs.collect();
    let mut learning = import::learn_keeping(logs, old.profile(), trainer, &theirs, progress)?;
    if corrects || learning.knowledge.kept.iter().any(|recording| recording.taught.alone) {
        let named = |given: &Arc<Recording>| {
            let mut recording = if corrects { given.all_taught() } else { Recording::clone(given) };
            let is_new = old.kept.iter().all(|known| !known.may_lead_to(given));
            if (corrects || given.taught.alone) && is_new && old.profile().recording.player.is_none() {
                recording.reading.trainer.get_or_insert_with(|| Correction::TRAINER.to_owned());
            }
            Arc::new(recording)
        };
        let kept = learning.knowledge.kept.iter().map(named).collect();
        learning.knowledge = learning.knowledge.with_kept(kept).formed_again()?;
    }
    let old = old.adopting(&earlier_states(old, logs, &learning, progress)?)?;
    let old = &with_last_rows_completed(&old, &learning.knowledge)?;

    let mut edits = Vec::new();
    let count_new = |merged: &Merged, entry: &Entry, steps: &Knowledge, factors: &[f64]| {
        let is_new = new_steps(old, merged);
        let changed =
            steps.steps().zip(factors).filter(|&(step, factor)| *factor != 1.0 && is_new(step)).count();
        edits.extend(entry.written().filter(|_| entry.lapsed.is_none()).map(|edit| (edit, changed)));
        progress.advance(0)
    };
    let merged = old.extended_watching(&learning.knowledge, count_new)?;
    let knowledge =
        if theirs.is_empty() { merged.knowledge } else { merged.knowledge.narrowed_to(old.profile())? };

    let knowledge = knowledge.fitted(progress)?;

    // A name that the new logs lack is misspelt only if the old ones lack it too.
    let of_logs = learning.warnings.iter().filter(|warning| warning.kind != WarningKind::Spelling);
    let mut warnings: Vec<Warning> = of_logs.cloned().collect();
    let of_both = merged.warnings.into_iter().map(|text| Warning::new(WarningKind::Overlap, text));
    warnings.extend(of_both.filter(|warning| !learning.warnings.contains(warning)));
    warnings
        .extend(knowledge.misspellings().into_iter().map(|text| Warning::new(WarningKind::Spelling, text)));
    let unrepeated =
        knowledge.edits().into_iter().filter(|listed| listed.edit.is_none() || listed.lapsed.is_some());
    warnings.extend(unrepeated.map(|listed| {
        Warning::new(WarningKind::LeftOut, format!("not repeated on the new steps: {listed}"))
    }));
    Ok(Added { knowledge, learning, edits, warnings })
}

/// Tells whether a step begins on a row that `old` did not have.
fn new_steps<'a>(old: &'a Knowledge, merged: &Merged) -> impl Fn(Step) -> bool + use<'a> {
    let mut old_rows = BTreeMap::new();
    for origin in old.recordings() {
        for &hash in merged.became.get(&origin.hash).into_iter().flatten().chain([&origin.hash]) {
            old_rows.insert((origin.trainer.as_str(), hash, origin.view.as_str()), origin.rows);
        }
    }
    move |step| old_rows.get(&step.origin.identity()).is_none_or(|&rows| step.row >= rows)
}

/// The rows of each recording that `old` has only the steps of, and that one of the logs is or has grown from.
fn earlier_states(
    old: &Knowledge,
    logs: &[Log],
    learning: &Learning,
    progress: &Progress,
) -> Result<Vec<Recording>> {
    let known = old.extents_without_rows();
    let hashes: BTreeMap<_, _> = learning.files.iter().map(|file| (&*file.path, file.hash)).collect();
    let kept = |log: &Log| learning.knowledge.kept_of(*hashes.get(log.path())?).first();
    let learned: Vec<_> =
        logs.iter().filter(|_| !known.is_empty()).filter_map(|log| Some((log, kept(log)?))).collect();
    let states = learned.into_par_iter().map(|(log, recording)| {
        let found = recordings_in(log, &old.profile().recording.form, &known, progress)?;
        found.into_iter().map(|extent| recording.cut_to(extent)).collect::<Result<Vec<_>>>()
    });
    Ok(states.collect::<Result<Vec<_>>>()?.concat())
}

/// A log that was learned while the game was writing it may have ended inside a number. The same file says what that was.
fn with_last_rows_completed(old: &Knowledge, new: &Knowledge) -> Result<Knowledge> {
    let by_name: BTreeMap<&String, &Arc<Recording>> =
        new.kept.iter().map(|recording| (&recording.name, recording)).collect();
    let (mut kept, mut became) = (Vec::new(), BTreeMap::new());
    for own in old.kept.iter() {
        let is_begun_alike = |whole: &&&Arc<Recording>| {
            whole.hash != own.hash
                && own.checkpoints.split_last().is_some_and(|(_, early)| whole.checkpoints.starts_with(early))
        };
        kept.push(match by_name.get(&own.name).filter(is_begun_alike) {
            Some(whole) if own.rows.is_cut_from(&whole.rows)? => {
                became.insert(own.hash, BTreeSet::from([whole.hash]));
                Arc::new(Recording { reading: own.reading.clone(), ..Recording::clone(whole) })
            }
            _ => own.clone(),
        });
    }
    if became.is_empty() { Ok(old.clone()) } else { old.following(&became).with_kept(kept).formed_again() }
}
