//! Behaviour tests: a file of expectations about what an agent would do in recordings.
//!
//! ```toml
//! recordings = ["held-out"]
//!
//! [[expect]]
//! name = "never backs into the ropes"
//! when = "on_ropes = true"
//! never = "action = back"
//! ```

mod bookmark;
mod judge;
mod read;
mod score;

use std::{
    collections::{BTreeMap, btree_map::Entry},
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

pub use bookmark::{Bookmark, append_bookmark};
use rayon::prelude::*;
use serde::Serialize;

use crate::analyse::trial::{self, Game};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::import;
use crate::model::knowledge::Knowledge;
use crate::model::selector::Selector;
use crate::play::index::Index;
use crate::play::replay::Replay;

/// The contents of an expectations file.
#[derive(Clone, Debug)]
pub struct Expectations {
    file: PathBuf,
    /// For the expectations that name none of their own.
    recordings: Vec<PathBuf>,
    list: Vec<Expectation>,
    scores: Vec<score::ScoreExpectation>,
}

#[derive(Clone, Debug)]
struct Expectation {
    name: String,
    place: String,
    recordings: Vec<PathBuf>,
    include_self: bool,
    when: Option<Written>,
    row: Option<usize>,
    claim: Claim<Written>,
}

/// A selector before there is a profile to read it with.
#[derive(Clone, Debug)]
struct Written {
    text: String,
    place: String,
}

/// What must hold of the decisions that an expectation is about. `S` is a selector of actions.
#[derive(Clone, Debug)]
enum Claim<S> {
    Odds { actions: S, bounds: RangeInclusive<f64>, on_average: bool },
    Agreement(f64),
    Answered(f64),
}

/// How one expectation fared.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    /// The expectation's name.
    pub name: String,
    /// Whether it holds. One that tests nothing, such as one about no decision at all, does not.
    pub passed: bool,
    /// What was measured, in words.
    pub summary: String,
    /// How many decisions it is about.
    pub decisions: usize,
    /// The decisions responsible, if it failed.
    pub failures: Vec<Failure>,
    /// Names in it that no step has, and trouble with its recordings.
    pub warnings: Vec<String>,
}

/// A decision that counts against an expectation.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Failure {
    /// The recording's path.
    pub recording: String,
    /// The data row, counted from 0.
    pub row: u32,
    /// What was really done.
    pub action: Option<String>,
    /// What the agent would do. Empty if it has no answer.
    pub odds: BTreeMap<String, f64>,
}

/// A recording that an agent has followed.
struct Followed {
    path: String,
    replay: Replay,
}

impl Expectations {
    /// Uses these files and folders in place of the file's own `recordings`, unless there are none.
    #[must_use]
    pub fn with_recordings(self, recordings: Vec<PathBuf>) -> Self {
        if recordings.is_empty() { self } else { Self { recordings, ..self } }
    }

    /// Uses these files and folders if the file has no `recordings` of its own.
    #[must_use]
    pub fn or_recordings(self, recordings: Vec<PathBuf>) -> Self {
        if self.recordings.is_empty() { Self { recordings, ..self } } else { self }
    }

    /// Follows each recording once, and judges every expectation. One of a score fails unless there is a game to play.
    pub fn run(
        &self,
        knowledge: &Knowledge,
        trial: Option<(&dyn Game, &trial::Settings)>,
        progress: &Progress,
    ) -> Result<Vec<Finding>> {
        if self.list.is_empty() && self.scores.is_empty() {
            let cause = "it holds no expectation; each is an [[expect]] table";
            return Err(Error::new(ErrorKind::Argument, cause).in_file(&self.file));
        }
        let tests = self.list.iter().map(|expectation| judge::Test::new(expectation, knowledge));
        let tests = tests.collect::<Result<Vec<_>>>().map_err(|error| error.in_file(&self.file))?;
        let index = Index::new(knowledge);
        let mut followed = BTreeMap::new();
        let mut findings = Vec::new();
        for (expectation, test) in self.list.iter().zip(tests) {
            let locate = |error: Error| error.at(&expectation.place).in_file(&self.file);
            let paths =
                if expectation.recordings.is_empty() { &self.recordings } else { &expectation.recordings };
            if paths.is_empty() {
                let cause = "there is no recording to test on: add `recordings`, or give some to the command";
                return Err(locate(Error::new(ErrorKind::Argument, cause)));
            }
            let (key, mut warnings) = ((paths, expectation.include_self), Vec::new());
            if let Entry::Vacant(entry) = followed.entry(key) {
                entry.insert(follow(&index, paths, expectation.include_self, progress, &mut warnings)?);
            }
            let mut finding = test.judge(&followed[&key]).map_err(locate)?;
            finding.warnings.append(&mut warnings);
            findings.push(finding);
        }
        for score in &self.scores {
            findings.insert(score.position, score.judge(knowledge, trial, progress)?);
        }
        Ok(findings)
    }
}

fn follow(
    index: &Index,
    paths: &[PathBuf],
    include_self: bool,
    progress: &Progress,
    warnings: &mut Vec<String>,
) -> Result<Vec<Followed>> {
    let found = import::find(paths)?;
    let import::Scripts { logs, scripts, warnings: trouble } =
        import::scripts(&found.logs, index.knowledge().profile(), progress)?;
    warnings.extend(found.warnings().into_iter().chain(trouble));
    let follow = |(log, script): (&import::Log, _)| Followed {
        path: log.path().display().to_string(),
        replay: Replay::brief(index, script, include_self),
    };
    let followed: Vec<Followed> = logs.par_iter().zip(&scripts).map(follow).collect();
    warnings.extend(followed.iter().filter(|one| one.replay.left_out_self()).map(
        |Followed { path, .. }| {
            format!(
                "{path} was learned from, so its own steps are left out; `include_self = true` keeps them"
            )
        },
    ));
    for Followed { path, replay } in followed.iter().filter(|_| !include_self) {
        warnings.extend(replay.overlap_warning().map(|warning| format!("{path}: {warning}")));
    }
    Ok(followed)
}

impl Written {
    fn error(&self, cause: &str) -> Error {
        Error::new(ErrorKind::Selector, cause).at(&self.place)
    }

    fn read(&self, knowledge: &Knowledge) -> Result<Selector> {
        Selector::parse_filter(&self.text, knowledge.profile()).map_err(|error| error.at(&self.place))
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// Reads a share from 0 to 1, written as `0.8` or `80%`.
pub fn parse_share(text: &str) -> Option<f64> {
    let share = match text.strip_suffix('%') {
        Some(percent) => percent.trim().parse::<f64>().ok()? / 100.0,
        None => text.parse().ok()?,
    };
    (0.0..=1.0).contains(&share).then_some(share)
}
