//! The edits that knowledge remembers, as a window lists and saves them.

use crate::model::edit::{Edit, ListedEdit};
use crate::model::knowledge::Knowledge;
use crate::model::selector;

/// A ban, which may have lapsed.
#[derive(Clone, Debug, PartialEq)]
pub struct ListedBan {
    /// What it forbids, with display names, and to whom unless that is everyone.
    pub text: String,
    /// Its place in [`Index::filters`](crate::Index::filters), unless it can no longer act.
    pub filter: Option<usize>,
    /// What it names that no longer exists, if anything.
    pub lapsed: Option<String>,
    /// The edit that takes it away.
    pub lift: Edit,
}

impl ListedBan {
    /// Every ban of the knowledge.
    pub fn all(knowledge: &Knowledge) -> Vec<Self> {
        let (profile, mut bans) = (knowledge.profile(), Vec::new());
        let mut places = profile.filters.len()..;
        for entry in knowledge.edit_list.iter() {
            let Some(Edit::Ban(written)) = entry.edit() else { continue };
            let (text, filter, named) = match entry.selector(profile) {
                Some(selector) => (selector.with_names(profile), places.next(), selector.to_string()),
                None => (written.clone(), None, written.clone()),
            };
            bans.push(Self { text, filter, lapsed: entry.lapsed.clone(), lift: Edit::Unban(named) });
        }
        bans
    }
}

/// The knowledge's edits that an edits file can hold, each with its scope, and a line on each of the others. One
/// that has lapsed could make the whole file fail.
pub fn repeatable_edits(knowledge: &Knowledge) -> (Vec<Edit>, Vec<String>) {
    let (all, mut edits, mut left_out) = (knowledge.edits(), Vec::new(), Vec::new());
    for (place, listed) in all.iter().enumerate() {
        let fits = |edit: &&Edit| listed.lapsed.is_none() || lapses_by(edit, &all[place..]);
        match listed.edit.as_ref().filter(fits) {
            Some(edit) => edits.push(edit.clone()),
            None => left_out.push(listed.to_string()),
        }
    }
    (edits, left_out)
}

/// Whether one of the `later` edits drops an attribute that it names. In a file it comes first, and so still fits.
fn lapses_by(edit: &Edit, later: &[ListedEdit]) -> bool {
    let edit = edit.clone().unwrapped().0;
    let is_named = |name: &String| edit.selectors().any(|text| !selector::values_of(text, name).is_empty());
    later.iter().any(|it| matches!(&it.edit, Some(Edit::Generalize { drop }) if drop.iter().any(is_named)))
}
