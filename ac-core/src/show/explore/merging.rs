//! Merging a file into the open knowledge. It asks nothing first, and reports each choice that it made.

use std::path::Path;

use crate::base::error::{ErrorKind, Result};
use crate::base::progress::Progress;
use crate::design::retrain;
use crate::import::Log;
use crate::model::knowledge::Knowledge;
use crate::model::profile::Profile;

/// What a merge may be told to do otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MergeChoices {
    /// The part whose profile is to hold.
    pub prefer: Option<usize>,
    /// Whether trainers of the same name are different people.
    pub apart: bool,
}

/// What a merge of two parts did.
#[derive(Clone, Debug)]
pub struct MergeReport {
    /// What each part is called. The two differ.
    pub names: [String; 2],
    /// The part whose profile the result has. `None` if they had the same one.
    pub leader: Option<usize>,
    /// The names that both parts have for a trainer, which were taken for one person each.
    pub namesakes: Vec<String>,
    /// What else the user should know.
    pub warnings: Vec<String>,
}

/// Merges two parts, which came from files of these `names`. `find` is as for [`retrain::merge`].
pub fn merge_two(
    parts: &[Knowledge; 2],
    names: [String; 2],
    choices: MergeChoices,
    mut find: impl FnMut(usize, &Profile) -> Result<Vec<Log>>,
    progress: &Progress,
) -> Result<(Knowledge, MergeReport)> {
    let [own, other] = names;
    let names = if own == other { [own, format!("the other {other}")] } else { [own, other] };
    // Keeping trainers apart is not to change whose profile holds.
    let leader = Knowledge::leader(parts, choices.prefer)?;
    let mut merge = |parts: &[Knowledge], prefer| retrain::merge(parts, &names, prefer, &mut find, progress);
    let mut warnings = Vec::new();
    let mut merged = match merge(parts, choices.prefer) {
        // Files without rows may give one step two weights.
        Err(error) if error.kind == ErrorKind::Mismatch && choices.prefer.is_none() => {
            warnings.push(format!("where the two weigh a step differently, {} holds", names[leader]));
            merge(parts, Some(leader))?
        }
        merged => merged?,
    };
    if choices.apart && !merged.namesakes.is_empty() {
        let apart = |place: usize| {
            let label = Path::new(&names[place]).with_extension("");
            parts[place].kept_apart(&merged.namesakes, &label.to_string_lossy())
        };
        merged = merge(&[apart(0)?, apart(1)?], Some(leader))?;
    }
    warnings.extend(merged.warnings);
    let leader = (!parts[0].profile().is(parts[1].profile())).then_some(leader);
    Ok((merged.knowledge, MergeReport { names, leader, namesakes: merged.namesakes, warnings }))
}
