//! Telling held controls from committed moves, by how long each action lasts.

use std::collections::BTreeMap;

use crate::base::error::Result;
use crate::import::Table;
use crate::model::profile::Profile;

/// With fewer runs than this, an action's lengths say nothing.
const FEW_RUNS: usize = 6;
/// So many runs of one length are no chance. Fewer must be most of an action's runs.
const MANY_RUNS: usize = 10;
/// A committed move takes at least this many frames. Anything shorter may as well be chosen frame by frame.
const SHORTEST_MOVE: usize = 5;

/// One player's rows in one take, each with its action. Rows are counted through all the recordings.
pub(super) struct Take {
    pub(super) rows: Vec<usize>,
    pub(super) actions: Vec<String>,
}

/// The takes of the recordings, as `profile` cuts them. It must make every row a step.
pub(super) fn takes(tables: &[Table], profile: &Profile) -> Result<Vec<Take>> {
    let (mut takes, mut first_row) = (Vec::new(), 0);
    for table in tables {
        for moments in table.script(profile)?.moments.chunk_by(|a, b| a.take == b.take) {
            let played = moments
                .iter()
                .filter_map(|moment| Some((first_row + moment.row as usize, moment.action.clone()?)));
            let (rows, actions) = played.unzip();
            takes.push(Take { rows, actions });
        }
        first_row += table.rows;
    }
    Ok(takes)
}

impl Take {
    /// Each row but the last, with the next.
    pub(super) fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + Clone {
        self.rows.array_windows().copied()
    }

    /// Each run of one action: its first row, the action, and its length.
    pub(super) fn runs(&self) -> Vec<(usize, &str, usize)> {
        let (mut runs, mut start) = (Vec::new(), 0);
        for run in self.actions.chunk_by(|a, b| a == b) {
            runs.push((self.rows[start], run[0].as_str(), run.len()));
            start += run.len();
        }
        runs
    }
}

/// The actions that are committed moves, and whether there are any others.
pub(super) fn committed(takes: &[Take]) -> (Vec<&str>, bool) {
    let mut lengths = BTreeMap::<&str, Vec<usize>>::new();
    for (_, action, length) in takes.iter().flat_map(Take::runs) {
        lengths.entry(action).or_default().push(length);
    }
    lengths.retain(|_, lengths| lengths.len() >= FEW_RUNS);
    let committed: Vec<&str> =
        lengths.iter().filter(|(_, lengths)| is_committed(lengths)).map(|(action, _)| *action).collect();
    let holds_any = committed.is_empty() || committed.len() < lengths.len();
    (committed, holds_any)
}

/// The game decides how long a committed move takes. A blow can cut it short, and a miss can take longer than a hit,
/// but there is a full length that many runs have to the frame, and that hardly any exceed. A player lets go of a held
/// control whenever they like, so no length stands out from the one below it.
fn is_committed(lengths: &[usize]) -> bool {
    let mut sorted = lengths.to_vec();
    sorted.sort_unstable();
    let full = sorted[(sorted.len() - 1) * 9 / 10];
    let count = |wanted: usize| sorted.iter().filter(|&&length| length == wanted).count();
    let runs = count(full);
    let is_often =
        runs >= MANY_RUNS.max(sorted.len() / 7) || runs >= FEW_RUNS - 1 && 3 * runs >= 2 * sorted.len();
    // In a maze a key is held for a whole number of tiles, so many lengths stand out.
    let rivals =
        sorted.chunk_by(|a, b| a == b).filter(|same| same[0] != full && 2 * same.len() > runs).count();
    full >= SHORTEST_MOVE && is_often && runs > 3 * count(full - 1) && rivals <= 1
}
