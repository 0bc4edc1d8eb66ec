//! Reading many logs at once: into knowledge or tables.

use std::{
    path::PathBuf,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use rayon::prelude::*;

use super::{Log, Reader, Table, stray};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::words;
use crate::model::forming::{Learned, Learner, RowAccount};
use crate::model::knowledge::Knowledge;
use crate::model::profile::{Form, Profile};

/// What [`learn`] made, and from what.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Learning {
    /// The steps of all the recordings.
    pub knowledge: Knowledge,
    /// What became of each file, in the order given.
    pub files: Vec<FileAccount>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// What became of one file's rows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FileAccount {
    /// The file.
    pub path: PathBuf,
    /// Its rows: used, or skipped and why.
    pub account: RowAccount,
    /// The steps that it added.
    pub steps: usize,
    /// The file given earlier that holds the same recording.
    pub duplicate_of: Option<PathBuf>,
}

impl Learning {
    /// The rows of all the files.
    pub fn total(&self) -> RowAccount {
        let mut total = RowAccount::default();
        for account in self.files.iter().map(|file| &file.account) {
            total.rows += account.rows;
            total.used += account.used;
            for (reason, rows) in &account.skipped {
                *total.skipped.entry(reason.clone()).or_default() += rows;
            }
        }
        total
    }
}

/// Learns from `logs`, on all cores. The knowledge depends neither on their order nor on the number of threads.
///
/// `trainer` is who played them, unless the profile names a column for that.
pub fn learn(
    logs: &[Log],
    profile: &Profile,
    trainer: Option<&str>,
    progress: &Progress,
) -> Result<Learning> {
    let (learned, mut warnings) = read_recordings(logs, profile, progress, |log, reader| {
        let mut learner = Learner::new(profile, reader.columns(), &log.name(), trainer)?;
        reader.each_row(progress, |row, _| learner.push(row))?;
        // Counted last, so that they take no row numbers, and the steps are those of a clean file.
        for (reason, lines) in reader.skipped() {
            (0..lines).for_each(|_| learner.skip(reason));
        }
        Ok((log.path().to_owned(), learner.finish()?))
    })?;
    let parts: Vec<Knowledge> = learned.iter().map(|(_, part)| part.knowledge.clone()).collect();
    let merged = Knowledge::merge(&parts, None)?;
    warnings.extend(merged.warnings);
    warnings.extend(merged.knowledge.misspellings());
    let files = accounts(learned);
    warnings.extend(namesakes(&files));
    let idle = files.iter().filter(|file| file.steps == 0 && file.duplicate_of.is_none());
    warnings.extend(idle.map(|file| format!("{}: no row of it forms a step", file.path.display())));
    Ok(Learning { knowledge: merged.knowledge, files, warnings })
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

fn accounts(learned: Vec<(PathBuf, Learned)>) -> Vec<FileAccount> {
    let mut first_with = std::collections::BTreeMap::new();
    let account = |(path, learned): (PathBuf, Learned)| {
        let duplicate_of = first_with.get(&learned.hash).cloned();
        first_with.entry(learned.hash).or_insert_with(|| path.clone());
        let (mut account, mut steps) = (learned.account, learned.knowledge.len());
        if duplicate_of.is_some() {
            account.skipped = [("in a recording given twice".to_owned(), account.rows)].into();
            (account.used, steps) = (0, 0);
        }
        FileAccount { path, account, steps, duplicate_of }
    };
    learned.into_iter().map(account).collect()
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
) -> Result<(Vec<Table>, Vec<String>)> {
    read_recordings(logs, profile, progress, |log, reader| Table::from_reader(log, reader, progress))
}

/// Like [`read_each`], but leaves out, with a warning, files in folders that are plainly not of this profile.
pub(super) fn read_recordings<T: Send>(
    logs: &[Log],
    profile: &Profile,
    progress: &Progress,
    read: impl Fn(&Log, &mut Reader) -> Result<T> + Sync,
) -> Result<(Vec<T>, Vec<String>)> {
    let results = read_each(logs, progress, |log| {
        let opened = Reader::open(log, &profile.recording().form);
        if let Some(reason) = stray::among_recordings(log, opened.as_ref().ok(), profile) {
            return Ok((None, vec![format!("{}: left out: {reason}", log.path().display())]));
        }
        let mut reader = opened?;
        Ok((Some(read(log, &mut reader)?), reader.warnings().to_vec()))
    })?;
    let (results, warnings): (Vec<_>, Vec<_>) = results.into_iter().unzip();
    let results: Vec<T> = results.into_iter().flatten().collect();
    if results.is_empty() {
        // If every file is foreign, the profile is the stranger: the first file's error says how.
        let first = read(&logs[0], &mut Reader::open(&logs[0], &profile.recording().form)?);
        return Ok((vec![first.map_err(|e| e.in_file(logs[0].path()))?], warnings[1..].concat()));
    }
    Ok((results, warnings.concat()))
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
    let attempt = |(place, log): (usize, &Log)| {
        let result = (place < first_failure.load(Relaxed)).then(|| read(log))?;
        Some(result.map_err(|error| {
            first_failure.fetch_min(place, Relaxed);
            if error.kind() == ErrorKind::Cancelled { error } else { error.in_file(log.path()) }
        }))
    };
    let results: Vec<_> = logs.par_iter().with_max_len(1).enumerate().filter_map(attempt).collect();
    results.into_iter().collect()
}
