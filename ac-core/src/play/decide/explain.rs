//! A trace as text, for an engine's log or overlay.

use std::{collections::BTreeMap, fmt};

use super::agent::{Agent, Answer};
use super::search::Fate;
use super::trace::{LevelStatus, LevelTrace, Trace};
use crate::base::error::Result;
use crate::base::row::Row;
use crate::base::words;
use crate::model::profile::{Profile, Search};
use crate::play::index::Index;

impl Agent {
    /// The answer and its [`trace`](Self::trace), as text for people. The agent does not change.
    pub fn explain(&self, index: &Index, row: &Row) -> Result<String> {
        let trace = self.trace(index, row)?;
        let answer = self.clone().decide(index, row)?;
        Ok(Explained { answer, trace, profile: index.knowledge().profile() }.to_string())
    }
}

struct Explained<'a> {
    answer: Answer<'a>,
    trace: Trace,
    profile: &'a Profile,
}

impl fmt::Display for Explained<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let frames = |frames: u32| words::count(frames as usize, "frame");
        match self.answer {
            Answer::Act { action, duration, level } => {
                writeln!(f, "{action} for {}, from level {level}", frames(duration))?;
            }
            Answer::Wait { frames: wait, level } => {
                writeln!(f, "wait for {}, from level {level}", frames(wait))?;
            }
            Answer::NoAnswer => writeln!(f, "no answer")?,
        }
        self.trace.role.iter().try_for_each(|&role| writeln!(f, "{}", self.profile.describe_role(role)))?;
        self.trace.tipped.iter().try_for_each(|tipped| writeln!(f, "{tipped}"))?;
        self.trace.levels.iter().try_for_each(|level| self.write_level(f, level))
    }
}

impl Explained<'_> {
    fn write_level(&self, f: &mut fmt::Formatter<'_>, level: &LevelTrace) -> fmt::Result {
        let won = self.trace.winner == Some(level.level);
        let status = match level.status {
            LevelStatus::Answers if won && self.trace.is_corrected => "a correction answers in its place",
            LevelStatus::Answers if won => "answers",
            LevelStatus::Answers => "would answer",
            LevelStatus::Waits if won => "waits",
            LevelStatus::Waits => "would wait",
            LevelStatus::NoChain => "no chain",
            LevelStatus::NoMatch => "no step matches",
            LevelStatus::AllRejected => "every step is rejected",
            LevelStatus::TooFew => "too few steps",
            LevelStatus::PassedOver => "passed over",
        };
        writeln!(f, "level {}: {status}", level.level)?;
        let mut fates = BTreeMap::<String, Vec<u32>>::new();
        for candidate in &level.candidates {
            fates.entry(self.fate(candidate.fate)).or_default().push(candidate.cost);
        }
        let has_costs = matches!(self.profile.confidence[level.level.index()].search, Search::Nearest(_));
        for (fate, costs) in fates {
            write!(f, "  {} {fate}", words::count(costs.len(), "step"))?;
            match costs.iter().min().zip(costs.iter().max()).filter(|_| has_costs) {
                Some((least, most)) if least == most => writeln!(f, ", costing {least}")?,
                Some((least, most)) => writeln!(f, ", costing {least} to {most}")?,
                None => writeln!(f)?,
            }
        }
        level.odds.iter().try_for_each(|(action, odds)| writeln!(f, "  {:5.1}% {action}", odds * 100.0))
    }

    fn fate(&self, fate: Fate) -> String {
        match fate {
            Fate::Kept => "kept".to_owned(),
            Fate::Illegal => "not legal now".to_owned(),
            Fate::Avoided if self.trace.leaves_loop => "passed over, to leave a loop".to_owned(),
            Fate::Avoided => "passed over, to make a mistake".to_owned(),
            Fate::Rejected(filter) => format!("rejected by `{}`", self.trace.filters[filter].name),
            Fate::Dropped(filter) => format!("dropped by `{}`", self.trace.filters[filter].name),
            Fate::TooFew => "left".to_owned(),
        }
    }
}
