//! The edits that knowledge remembers: listing them, and repeating them on new steps and under a new profile.

use std::{
    collections::BTreeMap,
    fmt, fs,
    path::{Path, PathBuf},
};

use super::{Applied, Edit};
use crate::base::error::{ErrorKind, Result};
use crate::base::files;
use crate::model::knowledge::{Entry, Knowledge, Step};
use crate::model::profile::Profile;
use crate::model::selector::Selector;

/// A change that knowledge remembers. `Display` gives one line on it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ListedEdit {
    /// What was done.
    pub summary: String,
    /// `None` for a change that no edit can repeat, such as a reward.
    pub edit: Option<Edit>,
    /// Why it no longer applies, if the profile has lost something that it names. What it did to steps stays.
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

impl Entry {
    fn of(edit: &Edit) -> Self {
        Self { summary: edit.to_string(), toml: Edit::to_toml(std::slice::from_ref(edit)) }
    }

    pub(crate) fn edit(&self) -> Option<Edit> {
        Edit::parse_all(&self.toml).ok()?.pop()
    }
}

/// What became of the edits under a new profile.
pub(crate) struct CarriedEdits {
    pub(crate) list: Vec<Entry>,
    pub(crate) bans: Vec<Selector>,
    pub(crate) warnings: Vec<String>,
}

impl Knowledge {
    /// The edits that made it what it is, in order, and then its bans.
    pub fn edits(&self) -> Vec<ListedEdit> {
        let mut edits = Vec::new();
        for entry in self.edit_list_so_far() {
            let edit = entry.edit();
            let lapsed = edit.as_ref().and_then(|edit| edit.misfit(&self.profile));
            edits.push(ListedEdit { summary: entry.summary, edit, lapsed });
        }
        for ban in self.bans.iter().map(|ban| Edit::Ban(ban.to_string())) {
            edits.push(ListedEdit { summary: ban.to_string(), edit: Some(ban), lapsed: None });
        }
        edits
    }

    /// Call it before saving over `path`. If that file holds edits which this knowledge lacks, it is copied, and the
    /// copy's path is returned.
    pub fn back_up_edits_at(&self, path: impl AsRef<Path>) -> Result<Option<PathBuf>> {
        let path = path.as_ref();
        if !fs::metadata(path).is_ok_and(|file| file.is_file()) {
            return Ok(None);
        }
        let would_lose = match Self::load(path) {
            Ok(old) => {
                let ours = self.edits();
                let is_kept = |edit: &ListedEdit| edit.edit.is_some() && ours.contains(edit);
                !old.edits().iter().all(is_kept) && old != *self
            }
            // There is no telling what a newer program has put in it.
            Err(error) => error.kind() == ErrorKind::NewerVersion,
        };
        would_lose.then(|| files::back_up(path)).transpose()
    }

    /// The list after one more edit. Bans need no entry, since they are stored as they are.
    pub(super) fn edit_list_with(&self, edit: &Edit) -> Vec<Entry> {
        if matches!(edit, Edit::Ban(_) | Edit::Unban(_)) {
            return self.edit_list.to_vec();
        }
        let (mut list, entry) = (self.edit_list_so_far(), Entry::of(&edit.pinned(&self.profile)));
        if let Edit::Blend(shares) = edit {
            list.retain(|entry| !entry.is_blend());
            list.extend((!shares.is_empty()).then_some(entry));
            return list;
        }
        // Only a reweighting does more when it is repeated.
        if matches!(edit, Edit::Reweight { .. }) || !list.contains(&entry) {
            list.push(entry);
        }
        list
    }

    /// The list and the bans in the terms of another profile. A ban that does not fit it goes on the list, from which
    /// a later profile may bring it back.
    pub(crate) fn edits_under(&self, profile: &Profile) -> CarriedEdits {
        let mut carried = CarriedEdits { list: Vec::new(), bans: Vec::new(), warnings: Vec::new() };
        let bans = self.bans.iter().map(|ban| Entry::of(&Edit::Ban(ban.to_string())));
        for entry in self.edit_list.iter().cloned().chain(bans) {
            let Some(old) = entry.edit() else {
                carried.list.push(entry);
                continue;
            };
            let (edit, warnings) = old.carried(&self.profile, profile);
            carried.warnings.extend(warnings);
            if let Edit::Ban(text) = &edit
                && let Ok(ban) = Selector::parse_filter(text, profile)
            {
                carried.bans.push(ban);
                continue;
            }
            if let Some(cause) = edit.misfit(profile).filter(|_| old.misfit(&self.profile).is_none()) {
                let effect = match edit {
                    Edit::Ban(_) | Edit::Generalize { .. } => "no longer holds",
                    _ => "holds for these steps, but will not apply to recordings that are added",
                };
                carried.warnings.push(format!("the edit `{edit}` {effect}: {cause}"));
            }
            carried.list.push(Entry::of(&edit));
        }
        carried
    }

    /// Does to the steps that `is_new` picks what a listed edit did to the others. `None` if it is not that kind.
    pub(crate) fn repeat_edit(&self, edit: &Edit, is_new: &dyn Fn(Step) -> bool) -> Result<Option<Applied>> {
        let knowledge = match edit {
            Edit::Remove(text) => {
                let selector = Selector::parse(text, &self.profile)?;
                self.keep(|step| !(selector.selects(step) && is_new(step)))
            }
            Edit::Prune(prune) => {
                let mut steps = self.plan_prune(prune)?.steps;
                steps.retain(|&step| is_new(self.step_at(step)));
                self.without(&steps)
            }
            Edit::Reweight { selector, by } => {
                let selector = Selector::parse(selector, &self.profile)?;
                return self
                    .reweighted(|step| (selector.selects(step) && is_new(step)).then_some(*by))
                    .map(Some);
            }
            _ => return Ok(None),
        };
        Ok(Some(Applied { selected: self.len() - knowledge.len(), knowledge, warnings: Vec::new() }))
    }

    /// Gives the `named` trainers the proportions that they had `before` the steps that `is_new` picks were added.
    pub(crate) fn restore_shares(
        &self,
        named: &[&str],
        before: &Self,
        is_new: &dyn Fn(Step) -> bool,
    ) -> Result<Applied> {
        let (was, is) = (before.trainers(), self.trainers());
        let (mut shares, mut factors) = (BTreeMap::new(), BTreeMap::new());
        for (&name, old) in was.iter().filter(|(name, _)| named.contains(name)) {
            let Some(now) = is.get(name) else { continue };
            shares.insert(name.to_owned(), old.weight);
            if now.steps > old.steps {
                // A trainer's new steps are to weigh as much, on average, as the old ones.
                let new_mean = (now.weight - old.weight) / (now.steps - old.steps) as f64;
                factors.insert(name, old.weight / old.steps as f64 / new_mean);
            }
        }
        let evened = self.reweighted(|step| factors.get(step.trainer()).copied().filter(|_| is_new(step)))?;
        if factors.is_empty() {
            return Ok(evened);
        }
        Ok(Applied { knowledge: evened.knowledge.shared(&shares)?.knowledge, ..evened })
    }
}
