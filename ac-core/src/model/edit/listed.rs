//! The list of edits, as it is shown.

use std::fmt;

use super::{Change, Edit};
use crate::model::knowledge::Knowledge;
#[cfg(feature = "tools")]
use crate::model::profile::Search;

/// A change that knowledge remembers. `Display` gives one line on it.
#[derive(Clone, Debug, PartialEq)]
pub struct ListedEdit {
    /// What was done, and to whose play unless that is everyone's.
    pub summary: String,
    /// The edit with its scope. `None` for a change that no edit can repeat, such as a reward.
    pub edit: Option<Edit>,
    /// What it names that no longer exists, if anything. What it did to steps stays.
    pub lapsed: Option<String>,
}

impl fmt::Display for ListedEdit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.lapsed {
            Some(cause) => write!(f, "{} (lapsed: {cause})", self.summary),
            None => f.write_str(&self.summary),
        }
    }
}

impl Knowledge {
    /// The edits that made it what it is, in order, and then its blend and its bans.
    pub fn edits(&self) -> Vec<ListedEdit> {
        let mut edits = Vec::new();
        for entry in self.edit_list.iter().filter(|entry| !entry.is_shipped) {
            let edit = match entry.change {
                Change::Blend { .. } => Some(Edit::Blend(self.blend_shares(&[]))),
                _ => entry.written(),
            };
            let summary = edit.as_ref().map_or_else(|| entry.to_string(), Edit::to_string);
            edits.push(ListedEdit { summary, edit, lapsed: entry.lapsed.clone() });
        }
        edits
    }

    /// Whether the two differ only by edits that do nothing to their steps, or to an agent's play.
    #[cfg(feature = "tools")]
    pub(crate) fn plays_like(&self, other: &Self) -> bool {
        let rules = |knowledge: &Self| {
            // At a nearest level, an edit about some situations acts there even if it found no step.
            let borrows =
                knowledge.profile.confidence.iter().any(|level| matches!(level.search, Search::Nearest(_)));
            let selectors = knowledge.edit_list.iter().filter_map(|entry| entry.selector(&knowledge.profile));
            let borrowed = selectors.filter(|selector| borrows && selector.attributes().next().is_some());
            let lapsed = knowledge.edit_list.iter().filter(|entry| entry.lapsed.is_some()).count();
            (knowledge.blend(), knowledge.bans().to_vec(), Vec::from_iter(borrowed), lapsed)
        };
        let unlisted = |knowledge: &Self| knowledge.clone().with_edit_list(Vec::new());
        rules(self) == rules(other) && unlisted(self) == unlisted(other)
    }
}
