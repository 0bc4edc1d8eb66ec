//! Following a recording, and the class `Explanation`.

use std::collections::BTreeMap;

use ac_core::{
    Error, ErrorKind, Index, LevelNumber, Progress, Replay, Result, Warning, import::Log, why, words,
};
use pyo3::prelude::*;

/// What an agent would do at one step of a recording, and why.
#[pyclass(module = "acting_graph", frozen, get_all)]
pub(crate) struct Explanation {
    /// The step's first data row, counted from 0.
    row: u32,
    /// What was really done. None where an agent waited.
    action: Option<String>,
    /// The confidence level that answers, if one does.
    level: Option<usize>,
    /// Each action's chance.
    odds: BTreeMap<String, f64>,
    /// The answer and its reasons, in words.
    why: String,
    /// What stood in the way of the action that was asked about.
    why_not: Option<String>,
}

#[pymethods]
impl Explanation {
    fn __repr__(&self) -> String {
        let played = self.action.as_deref().unwrap_or("nothing");
        format!("<Row {}, played {played}. The agent: {}>", self.row, self.why)
    }
}

/// The replay of the one recording in `logs`, and what the user should know about it.
pub(crate) fn follow(
    index: &Index,
    logs: &[Log],
    include_self: bool,
    progress: &Progress,
) -> Result<(Replay, Vec<Warning>)> {
    let (mut replays, warnings) = ac_core::follow(index, logs, include_self, "include_self=True", progress)?;
    if replays.len() != 1 {
        let cause = format!("{} were given; name one of them", words::count(replays.len(), "recording"));
        return Err(Error::new(ErrorKind::Argument, cause));
    }
    Ok((replays.remove(0).1, warnings))
}

pub(crate) fn explain(
    replay: &Replay,
    row: Option<usize>,
    why_not: Option<&str>,
    progress: &Progress,
) -> Result<Vec<Explanation>> {
    if replay.decisions.is_empty() {
        return Err(Error::new(ErrorKind::Recording, "no row forms a step, so there is nothing to explain"));
    }
    let moments = match row.map(|row| replay.script.moment_at(row)).transpose()? {
        Some(moment) => moment..moment + 1,
        None => 0..replay.decisions.len(),
    };
    let mut explanations = Vec::new();
    for moment in moments {
        progress.advance(1)?;
        let decision = &replay.decisions[moment];
        explanations.push(Explanation {
            row: decision.row,
            action: replay.script.moments[moment].action.as_deref().map(str::to_owned),
            level: decision.level.map(LevelNumber::get),
            odds: replay.odds_at(moment).iter().cloned().collect(),
            why: why::Explanation::sentence_at(replay, moment),
            why_not: why_not.map(|action| why::Explanation::of(replay, moment).why_not(replay, action).text),
        });
    }
    Ok(explanations)
}
