//! Giving knowledge from a file of version 1 or 2 its typed list of edits.

use std::collections::BTreeSet;

use crate::base::error::Result;
use crate::base::hash;
use crate::model::edit::{Change, Edit, Entry, UNLISTED};
use crate::model::knowledge::{Knowledge, Track, Weight};
use crate::model::selector::{Scope, Selector};

pub(super) const EDITS: &str = "edits";

/// That section of version 2: for each edit its summary, and its text as an edits file, which is empty for a reward.
pub(super) type Listed<'a> = Vec<(&'a str, &'a str)>;

impl Knowledge {
    pub(super) fn migrated(self, listed: Listed, bans: &[&str]) -> Result<Self> {
        let mut list = Vec::new();
        if listed.is_empty() && self.tracks.iter().any(looks_edited) {
            list.push(Entry::note(UNLISTED, hash::of_text(UNLISTED), Vec::new()));
        }
        for (summary, toml) in listed {
            list.push(match Edit::parse_all(toml).ok().and_then(|mut edits| edits.pop()) {
                Some(Edit::Blend(shares)) => self.blend_entry(shares),
                Some(edit) => {
                    let lapsed = edit.misfit(&self.profile);
                    Entry { lapsed, ..Entry::new(Change::Edit(edit.clone()), self.evident_scope(&edit)) }
                }
                None => Entry::note(summary, hash::of_text(summary), Vec::new()),
            });
        }
        for ban in bans {
            Selector::parse_filter(ban, &self.profile).map_err(|error| error.at("a ban"))?;
            list.push(Entry::new(Change::Edit(Edit::Ban((*ban).to_owned())), Scope::default()));
        }
        Ok(self.with_edit_list(list))
    }

    /// Those files do not say whose play an edit was about. It was not about trainers whose steps it has not touched.
    fn evident_scope(&self, edit: &Edit) -> Scope {
        let mut scope = self.pinning(edit, Scope::default());
        let Some((text, factor)) = edit.rule() else { return scope };
        let Ok(selector) = Selector::parse(text, &self.profile) else { return scope };
        let (mut untouched, mut touched) = (BTreeSet::new(), BTreeSet::new());
        for step in self.steps().filter(|&step| !step.origin.authored && selector.selects(step)) {
            let is_touched = factor > 0.0 && step.record.weight != Weight::ONE;
            if is_touched { &mut touched } else { &mut untouched }.insert(&step.origin.trainer);
        }
        let mut trainers = self.recorded_trainers();
        let all = trainers.len();
        trainers.retain(|name| touched.contains(name) || !untouched.contains(name));
        // With nobody left, one trainer's play was merged in after the edit.
        scope.trainers = (1..all).contains(&trainers.len()).then_some(trainers);
        scope
    }
}

/// Whether learning alone cannot have given it. Steps removed from either end of a take leave no trace.
fn looks_edited(track: &Track) -> bool {
    track.origin.authored
        || track.records.is_empty()
        || track.records.iter().any(|record| record.weight != Weight::ONE)
        || track.records.windows(2).any(|pair| !pair[0].ends_take && !pair[1].follows(&pair[0]))
}
