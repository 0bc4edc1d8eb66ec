//! The blend: who plays, where a share is only weight within one level.
//!
//! It changes no step, so it is kept as the one `blend` on the list of edits.

use std::collections::BTreeMap;

use super::{Applied, Edit, refusal};
use crate::base::error::Result;
use crate::model::knowledge::{Entry, Knowledge, Origin};

impl Entry {
    /// Quick to tell, where reading every edit on a long list is not.
    pub(super) fn is_blend(&self) -> bool {
        self.toml.starts_with("[[edit]]\nblend")
    }
}

impl Knowledge {
    /// The share of play, from 0 to 1, of each trainer whom an [`Edit::Blend`] has named. Empty if there is no blend.
    pub fn blend(&self) -> BTreeMap<String, f64> {
        self.blend_with(&[])
    }

    /// The same for an index in which the trainers of these origins are learned live.
    pub(crate) fn blend_with(&self, live: &[Origin]) -> BTreeMap<String, f64> {
        let entry = self.edit_list.iter().rfind(|entry| entry.is_blend());
        let Some(Edit::Blend(mut shares)) = entry.and_then(Entry::edit) else { return BTreeMap::new() };
        // A trainer may have been taken out since.
        let has_steps = |name: &String| {
            self.tracks.iter().any(|track| track.origin.trainer == *name && !track.records.is_empty())
                || live.iter().any(|origin| origin.trainer == *name)
        };
        shares.retain(|name, share| *share > 0.0 && has_steps(name));
        let total: f64 = shares.values().sum();
        for share in shares.values_mut() {
            *share /= total;
        }
        shares
    }

    /// Only checks the blend. Listing it is what sets it.
    pub(super) fn blended(&self, shares: &BTreeMap<String, f64>) -> Result<Applied> {
        let (trainers, mut selected) = (self.trainers(), 0);
        for (name, share) in shares {
            selected += trainers.get(name.as_str()).ok_or_else(|| refusal(self.no_trainer(name)))?.steps;
            if !(0.0..=f64::from(u32::MAX)).contains(share) {
                return Err(refusal(format!("the share of `{name}` in a blend cannot be {share}")));
            }
        }
        if !shares.is_empty() && shares.values().all(|share| *share == 0.0) {
            return Err(refusal("a blend needs a share above 0; an empty one, `blend = {}`, takes it away"));
        }
        Ok(Applied { knowledge: self.clone(), selected, warnings: Vec::new() })
    }
}
