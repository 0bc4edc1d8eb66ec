//! Reading many logs at once: into knowledge or tables.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use rayon::prelude::*;

use super::log::Log;
use super::reader::Reader;
use super::stray;
use super::table::Table;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::warning::{Warning, WarningKind};
use crate::base::words;
use crate::model::forming::{Learned, Learner, RowAccount};
use crate::model::knowledge::{Knowledge, RecordingHash};
use crate::model::profile::{Form, Profile};

/// What [`learn`] made, and from what.
#[derive(Clone, Debug)]
pub struct Learning {
    /// The steps of all the recordings.
    pub knowledge: Knowledge,
    /// What became of the rows of all the files.
    pub total: RowAccount,
    /// What became of each file, in the order given.
    pub files: Vec<FileAccount>,
    /// What the user should know.
    pub warnings: Vec<Warning>,
}

/// What became of one file's rows.
#[derive(Clone, Debug)]
pub struct FileAccount {
    /// The file.
    pub path: PathBuf,
    /// Its rows: used, or skipped and why.
    pub account: RowAccount,
    /// The steps that it added.
    pub steps: usize,
    /// The file given earlier that holds the same recording, or the file that has grown from this one.
    pub duplicate_of: Option<PathBuf>,
    #[cfg_attr(not(feature = "tools"), allow(dead_code, reason = "only the tools read it"))]
    pub(crate) hash: RecordingHash,
}

/// Learns from `logs`, on all cores. The knowledge depends neither on their order nor on the number of threads.
///
/// `trainer` is who played them, unless a log has its own or the profile names a column for that.
pub fn learn(
    logs: &[Log],
    profile: &Profile,
    trainer: Option<&str>,
    progress: &Progress,
) -> Result<Learning> {
    let learning = learn_keeping(logs, profile, trainer, &BTreeSet::new(), progress)?;
    Ok(Learning { knowledge: learning.knowledge.fitted(progress)?, ..learning })
}

/// Like [`learn`], and keeps the `more` columns beside those that the profile reads.
pub(crate) fn learn_keeping(
    logs: &[Log],
    profile: &Profile,
    trainer: Option<&str>,
    more: &BTreeSet<String>,
    progress: &Progress,
) -> Result<Learning> {
    let (learned, mut warnings) = read_recordings(logs, profile, progress, |log, reader| {
        let mut learner = Learner::without_rows(
            profile,
            reader.columns(),
            &log.name(),
            log.trainer.as_deref().or(trainer),
        )?
        .keeping(&(&profile.kept_columns(reader.columns()) | more));
        let mut backwards = None;
        reader.each_row(progress, |row, line| {
            learner.push(row)?;
            if backwards.is_none() && learner.has_gone_back_in_time() {
                backwards = Some(line);
            }
            Ok(())
        })?;
        if let Some(line) = backwards {
            let cause = format!(
                "line {line}: time goes backwards within a take; sort the rows, or say where takes begin with `take` \
                 or `gap` under [recording]"
            );
            reader.remarks.warn_of_file(WarningKind::Time, &cause);
        }
        // Counted last, so that they take no row numbers, and the steps are those of a clean file.
        for (reason, &lines) in &reader.remarks.skipped {
            (0..lines).for_each(|_| learner.skip(reason));
        }
        Ok((log.path().to_owned(), learner.finish()?))
    })?;
    let parts: Vec<Knowledge> = learned.iter().map(|(_, part)| part.knowledge.clone()).collect();
    let merged = Knowledge::unite(profile, parts, None)?;
    warnings.extend(merged.warnings.iter().map(|text| Warning::new(WarningKind::Overlap, text)));
    warnings
        .extend(merged.knowledge.misspellings().iter().map(|text| Warning::new(WarningKind::Spelling, text)));
    let files = accounts(learned, &merged.became);
    warnings.extend(namesakes(&files).map(|text| Warning::new(WarningKind::Overlap, text)));
    for file in files.iter().filter(|file| file.steps == 0 && file.duplicate_of.is_none()) {
        warnings.push(Warning::new(WarningKind::LeftOut, "no row of it forms a step").in_file(&file.path));
    }
    let mut total = RowAccount::default();
    for account in files.iter().map(|file| &file.account) {
        total.rows += account.rows;
        total.used += account.used;
        for (reason, rows) in &account.skipped {
            *total.skipped.entry(reason.clone()).or_default() += rows;
        }
    }
    Ok(Learning { knowledge: merged.knowledge, total, files, warnings })
}

/// Knowledge calls a recording by its file's name, without the folder.
fn namesakes(files: &[FileAccount]) -> Option<String> {
    let mut names: Vec<String> =
        files.iter().filter(|file| file.steps > 0).map(|file| Log::file(&file.path).name()).collect();
    names.sort_unstable();
    let shared: Vec<&String> =
        names.chunk_by(String::eq).filter(|run| run.len() > 1).map(|run| &run[0]).collect();
    (!shared.is_empty()).then(|| {
        format!(
            "recordings in different folders are called {}, so `recording =` cannot tell them apart",
            words::quoted_list(shared)
        )
    })
}

fn accounts(
    learned: Vec<(PathBuf, Learned)>,
    became: &BTreeMap<RecordingHash, BTreeSet<RecordingHash>>,
) -> Vec<FileAccount> {
    let mut first_with = BTreeMap::new();
    for (place, (path, learned)) in learned.iter().enumerate() {
        first_with.entry(learned.hash).or_insert((place, path.clone()));
    }
    let mut files = Vec::new();
    for (place, (path, Learned { knowledge, account, hash })) in learned.into_iter().enumerate() {
        let (first, its_path) =
            match became.get(&hash).filter(|now| !now.contains(&hash)).and_then(BTreeSet::first) {
                Some(longer) => &first_with[longer],
                None => &first_with[&hash],
            };
        let duplicate_of = (*first != place).then(|| its_path.clone());
        let mut file = FileAccount { path, account, steps: knowledge.len(), duplicate_of, hash };
        if file.duplicate_of.is_some() {
            file.account.skipped = [("in a recording given twice".to_owned(), file.account.rows)].into();
            file.account.used = 0;
            file.steps = 0;
        }
        files.push(file);
    }
    files
}

/// One table for each log, in order, read on all cores.
pub fn tables(logs: &[Log], form: &Form, progress: &Progress) -> Result<Vec<Table>> {
    read_each(logs, progress, |log| Table::from_reader(log, &mut Reader::open(log, form)?, progress))
}

/// The tables of those logs that [`learn`] would learn from, and the warnings from reading them.
#[cfg(feature = "tools")]
pub(crate) fn recordings(
    logs: &[Log],
    profile: &Profile,
    progress: &Progress,
) -> Result<(Vec<Table>, Vec<Warning>)> {
    read_recordings(logs, profile, progress, |log, reader| Table::from_reader(log, reader, progress))
}

/// Like [`read_each`], but leaves out, with a warning, files in folders that are plainly not of this profile.
pub(super) fn read_recordings<T: Send>(
    logs: &[Log],
    profile: &Profile,
    progress: &Progress,
    read: impl Fn(&Log, &mut Reader) -> Result<T> + Sync,
) -> Result<(Vec<T>, Vec<Warning>)> {
    let results = read_each(logs, progress, |log| {
        let opened = Reader::open(log, &profile.recording.form);
        if let Some(reason) = stray::among_recordings(log, opened.as_ref().ok(), profile) {
            let warning = Warning::new(WarningKind::LeftOut, format!("left out: {reason}"));
            return Ok((None, vec![warning.in_file(log.path())]));
        }
        let mut reader = opened?;
        Ok((Some(read(log, &mut reader)?), reader.remarks.warnings.to_vec()))
    })?;
    let (results, warnings): (Vec<_>, Vec<_>) = results.into_iter().unzip();
    let results: Vec<T> = results.into_iter().flatten().collect();
    if results.is_empty() {
        // If no file fits, the profile is more likely at fault, and the first file's error says how.
        let first = read(&logs[0], &mut Reader::open(&logs[0], &profile.recording.form)?);
        return Ok((vec![first.map_err(|e| e.in_file(logs[0].path()))?], warnings[1..].concat()));
    }
    let mut warnings = warnings.concat();
    // A field that some files have is not misspelt.
    if warnings.iter().filter(|warning| warning.kind == WarningKind::AbsentField).count() < results.len() {
        warnings.retain(|warning| warning.kind != WarningKind::AbsentField);
    }
    Ok((results, warnings))
}

/// Reads every log. The error is that of the first log that has one, whichever thread meets it first.
fn read_each<T: Send>(
    logs: &[Log],
    progress: &Progress,
    read: impl Fn(&Log) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    if logs.is_empty() {
        return Err(Error::new(ErrorKind::Argument, "no recording was given"));
    }
    progress.start(logs.iter().map(Log::size).sum());
    let first_failure = AtomicUsize::new(usize::MAX);
    let results = logs.par_iter().with_max_len(1).enumerate().filter_map(|(place, log)| {
        if place > first_failure.load(Relaxed) {
            return None;
        }
        Some(read(log).map_err(|error| {
            first_failure.fetch_min(place, Relaxed);
            if error.kind == ErrorKind::Cancelled { error } else { error.in_file(log.path()) }
        }))
    });
    results.collect::<Vec<_>>().into_iter().collect()
}
