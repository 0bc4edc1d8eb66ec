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

use std::{
    collections::{BTreeMap, btree_map::Entry},
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

pub use bookmark::{Bookmark, append_bookmark};
use serde::Serialize;

use crate::analyse::follow::follow;
use crate::analyse::trial::{self, Game};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::warning::Warning;
use crate::import;
use crate::model::knowledge::Knowledge;
use crate::model::selector::Selector;
use crate::play::index::Index;

/// The contents of an expectations file.
#[derive(Clone, Debug)]
pub struct Expectations {
    file: PathBuf,
    /// The files and folders for the expectations that name none of their own.
    pub recordings: Vec<PathBuf>,
    list: Vec<Expectation>,
}

#[derive(Clone, Debug)]
struct Expectation {
    name: String,
    place: String,
    recordings: Vec<PathBuf>,
    include_self: bool,
    when: Option<Written>,
    row: Option<usize>,
    claim: Claim,
}

/// A selector before there is a profile to read it with.
#[derive(Clone, Debug)]
struct Written {
    text: String,
    place: String,
}

/// What must hold of the decisions that an expectation is about, or of the agent's play.
#[derive(Clone, Debug)]
enum Claim {
    Odds {
        actions: Written,
        bounds: RangeInclusive<f64>,
        on_average: bool,
    },
    Agreement(f64),
    Answered(f64),
    /// The least mean score, and a number of runs in place of the trial's own.
    Score(f64, Option<u32>),
}

/// How one expectation fared.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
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
    pub warnings: Vec<Warning>,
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

impl Expectations {
    /// Follows each recording once, and judges every expectation. One of a score fails unless there is a game to play.
    pub fn run(
        &self,
        knowledge: &Knowledge,
        trial: Option<(&dyn Game, &trial::Settings)>,
        progress: &Progress,
    ) -> Result<Vec<Finding>> {
        if self.list.is_empty() {
            let cause = "it holds no expectation; each is an [[expect]] table";
            return Err(Error::new(ErrorKind::Argument, cause).in_file(&self.file));
        }
        let index = Index::new(knowledge);
        let mut followed = BTreeMap::new();
        let mut findings = Vec::new();
        for expectation in &self.list {
            let name = expectation.name.clone();
            if let Claim::Score(least, runs) = expectation.claim {
                findings.push(judge::by_play(name, least, runs, knowledge, trial, progress)?);
                continue;
            }
            let test = judge::Test::new(expectation, knowledge).map_err(|error| error.in_file(&self.file))?;
            let locate = |error: Error| error.at(&expectation.place).in_file(&self.file);
            let paths =
                if expectation.recordings.is_empty() { &self.recordings } else { &expectation.recordings };
            if paths.is_empty() {
                let cause = "there is no recording to test on: add `recordings`, or give some to the command";
                return Err(locate(Error::new(ErrorKind::Argument, cause)));
            }
            let (key, mut warnings) = ((paths, expectation.include_self), Vec::new());
            if let Entry::Vacant(entry) = followed.entry(key) {
                let found = import::find(paths)?;
                let (replays, doubts) =
                    follow(&index, &found.logs, expectation.include_self, "`include_self = true`", progress)?;
                warnings = [found.warnings, doubts].concat();
                entry.insert(replays);
            }
            let mut finding = test.judge(&followed[&key]).map_err(locate)?;
            finding.warnings.append(&mut warnings);
            findings.push(finding);
        }
        Ok(findings)
    }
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
