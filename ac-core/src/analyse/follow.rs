//! Having an agent follow logs, as every judgement of it begins.

use rayon::prelude::*;

use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::warning::{Warned, Warning, WarningKind};
use crate::base::words;
use crate::import::{self, Log};
use crate::play::index::Index;
use crate::play::replay::{Replay, Script};

/// Follows the logs on all cores, and gives each one's path and brief replay in the order given.
///
/// A warning names `switch` as the user's way to set `include_self`.
pub fn follow(
    index: &Index,
    logs: &[Log],
    include_self: bool,
    switch: &str,
    progress: &Progress,
) -> Result<Warned<Vec<(String, Replay)>>> {
    follow_with(index, logs, include_self, switch, progress, |script| {
        Ok(Replay::brief(index, script, include_self))
    })
}

/// Like [`follow`], but each replay ends at the moment that holds a data row, and decides no more than that needs.
pub fn follow_to_row(
    index: &Index,
    logs: &[Log],
    row: usize,
    include_self: bool,
    switch: &str,
    progress: &Progress,
) -> Result<Warned<Vec<(String, Replay)>>> {
    let replay = |script: &Script| Ok(Replay::up_to(index, script, include_self, script.moment_at(row)?));
    follow_with(index, logs, include_self, switch, progress, replay)
}

fn follow_with(
    index: &Index,
    logs: &[Log],
    include_self: bool,
    switch: &str,
    progress: &Progress,
    replay: impl Fn(&Script) -> Result<Replay> + Sync,
) -> Result<Warned<Vec<(String, Replay)>>> {
    let (scripts, mut warnings) = import::scripts(logs, index.knowledge().profile(), &[], progress)?;
    let follow = |(log, script): &(Log, _)| {
        Ok((log.path().display().to_string(), replay(script).map_err(|error| error.in_file(log.path()))?))
    };
    let replays: Vec<_> = scripts.par_iter().map(follow).collect::<Result<_>>()?;
    // Unsaid, this would look like forgetting.
    let learned = Vec::from_iter(replays.iter().filter(|(_, replay)| replay.left_out_self()));
    let left_out = match (&learned[..], learned.first().and_then(|(_, replay)| replay.held_out_part)) {
        ([], _) => None,
        ([(path, _), ..], Some(part)) => {
            Some(format!("{path} is the only recording learned, so each {part} of it is left out in turn"))
        }
        ([(path, _)], None) => Some(format!("{path} was learned from, so its own steps are left out")),
        (all, None) => Some(format!(
            "{} were learned from, so each one's own steps are left out",
            words::count(all.len(), "recording")
        )),
    };
    warnings.extend(
        left_out.map(|text| Warning::new(WarningKind::Learned, format!("{text}; {switch} keeps them"))),
    );
    for (path, replay) in replays.iter().filter(|_| !include_self) {
        warnings.extend(
            replay
                .overlap_warning()
                .map(|text| Warning::new(WarningKind::Overlap, format!("{path}: {text}"))),
        );
    }
    Ok((replays, warnings))
}
