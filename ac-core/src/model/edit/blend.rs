//! The blend: who plays, where a share is only weight within one level.
//!
//! It changes no step, so it is kept as the one blend on the list of edits.

use std::collections::{BTreeMap, BTreeSet};

use super::{Applied, Change, Entry, refusal};
use crate::base::error::Result;
use crate::base::words;
use crate::model::knowledge::{Knowledge, Origin};
use crate::model::selector::Scope;

fn mean(shares: impl Iterator<Item = f64>) -> f64 {
    let shares: Vec<f64> = shares.filter(|share| *share > 0.0).collect();
    shares.iter().sum::<f64>() / shares.len().max(1) as f64
}

impl Knowledge {
    /// Each trainer's share of play in the blend, from 0 to 1. Empty if there is no blend.
    pub fn blend(&self) -> BTreeMap<String, f64> {
        self.blend_with(&[])
    }

    /// The same for an index in which the trainers of these origins are learned live.
    pub(crate) fn blend_with(&self, live: &[Origin]) -> BTreeMap<String, f64> {
        let mut shares = self.blend_shares(live);
        shares.retain(|_, share| *share > 0.0);
        let total: f64 = shares.values().sum();
        for share in shares.values_mut() {
            *share /= total;
        }
        shares
    }

    /// The shares as they were given, of those who have steps. Whoever has come since has the mean of them.
    pub(super) fn blend_shares(&self, live: &[Origin]) -> BTreeMap<String, f64> {
        let Some((given, bystanders)) = self.listed_blend() else { return BTreeMap::new() };
        let stored = self.tracks.iter().filter(|track| track.has_play()).map(|track| &*track.origin);
        let playing: Vec<&Origin> = stored.chain(live).collect();
        let mut shares = given.clone();
        shares.retain(|name, _| playing.iter().any(|origin| origin.trainer == *name));
        let usual = mean(shares.values().copied());
        let people = playing.iter().filter(|origin| !origin.authored && !origin.is_practice());
        for origin in people.filter(|origin| !bystanders.contains(&origin.trainer)) {
            shares.entry(origin.trainer.clone()).or_insert(usual);
        }
        shares
    }

    fn listed_blend(&self) -> Option<(&BTreeMap<String, f64>, &BTreeSet<String>)> {
        self.edit_list.iter().rev().find_map(|entry| match &entry.change {
            Change::Blend { shares, bystanders } => Some((shares, bystanders)),
            _ => None,
        })
    }

    pub(crate) fn blend_entry(&self, shares: BTreeMap<String, f64>) -> Entry {
        let mut bystanders = self.recorded_trainers();
        bystanders.retain(|name| !shares.contains_key(name));
        Entry::new(Change::Blend { shares, bystanders }, Scope::default())
    }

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
        let mut list = self.edit_list.to_vec();
        list.retain(|entry| !matches!(entry.change, Change::Blend { .. }));
        list.extend((!shares.is_empty()).then(|| self.blend_entry(shares.clone())));
        Ok(Applied { knowledge: self.clone().with_edit_list(list), selected, warnings: Vec::new() })
    }

    /// One blend for a merge. Different ones are scaled to one mean, so that each keeps its proportions if it can.
    pub(crate) fn united_blend(parts: &[Self]) -> Option<Entry> {
        let blends: Vec<_> = parts.iter().filter_map(|part| Some((part, part.listed_blend()?))).collect();
        let mut shares = blends.first()?.1.0.clone();
        if blends.iter().any(|(_, (given, _))| **given != shares) {
            let mut scaled = BTreeMap::<String, Vec<f64>>::new();
            for own in blends.iter().map(|(part, _)| part.blend_shares(&[])) {
                let usual = mean(own.values().copied()).max(f64::MIN_POSITIVE);
                own.into_iter().for_each(|(name, share)| scaled.entry(name).or_default().push(share / usual));
            }
            scaled.values_mut().for_each(|shares| shares.sort_by(f64::total_cmp));
            shares = scaled.into_iter().map(|(name, shares)| (name, mean(shares.into_iter()))).collect();
        }
        let bystanders = blends.iter().flat_map(|(_, (_, bystanders))| bystanders.iter());
        let bystanders = bystanders.filter(|name| !shares.contains_key(*name)).cloned().collect();
        Some(Entry::new(Change::Blend { shares, bystanders }, Scope::default()))
    }

    /// A warning that names those in its blend who were in the blend of none of the `earlier` knowledge.
    pub(crate) fn newcomers_to_blend(&self, earlier: &[Self]) -> Option<String> {
        let mut blend = self.blend();
        for name in earlier.iter().flat_map(|part| part.blend().into_keys()) {
            blend.remove(&name);
        }
        let share = 100.0 * blend.values().next()?;
        let (names, verb) =
            (words::quoted_list(blend.keys()), if blend.len() == 1 { "joins" } else { "each join" });
        Some(format!("{names} {verb} the blend with the mean share, which is {share:.0}% of the play"))
    }
}
