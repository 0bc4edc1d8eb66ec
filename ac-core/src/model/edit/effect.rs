//! What an entry on the list does to steps. A new edit and one that is applied again both go through here.

use std::collections::BTreeMap;

use super::{Change, Edit, Entry};
use crate::base::error::Result;
use crate::base::words;
use crate::model::knowledge::{Knowledge, Mark, REMOVED, Step, Weight};
use crate::model::selector::Scope;

impl Knowledge {
    /// For each step, what an entry multiplies its weight by.
    pub(crate) fn factors(&self, entry: &Entry) -> Result<Vec<f64>> {
        let rule = entry.edit().and_then(Edit::rule).zip(entry.selector(&self.profile));
        let mut factors = match (entry.edit(), rule) {
            (_, Some(((_, factor), selector))) => {
                self.steps().map(|step| if selector.selects(step) { factor } else { 1.0 }).collect()
            }
            (Some(Edit::Prune(prune)), _) if entry.lapsed.is_none() => {
                let goes = self.pruned_by(prune, &entry.scope)?;
                goes.into_iter().map(|goes| if goes { REMOVED } else { 1.0 }).collect()
            }
            (Some(Edit::Share(shares)), _) if entry.lapsed.is_none() => self.share_factors(shares, |_| 1.0),
            _ => vec![1.0; self.len()],
        };
        self.read_marks(&entry.marks, &mut factors);
        Ok(factors)
    }

    /// The factors that give the named trainers their proportions, once each step has been multiplied by `first`.
    fn share_factors(&self, shares: &BTreeMap<String, f64>, first: impl Fn(Step) -> f64) -> Vec<f64> {
        let mut weights = BTreeMap::<&str, u64>::new();
        for step in self.steps().filter(|step| shares.contains_key(&step.origin.trainer)) {
            *weights.entry(&step.origin.trainer).or_default() += step.record.weight.times(first(step)).0.0;
        }
        let weight: f64 = weights.values().map(|&weight| Weight(weight).to_f64()).sum();
        let whole: f64 = weights.keys().map(|&name| shares[name]).sum();
        let factor = |step: Step| {
            let own = Weight(*weights.get(step.origin.trainer.as_str())?).to_f64();
            Some(first(step) * (shares[step.origin.trainer.as_str()] / whole * weight / own))
        };
        self.steps().map(|step| factor(step).unwrap_or(1.0)).collect()
    }

    /// The steps with their weights multiplied, and a warning if some could not go that far.
    pub(crate) fn weighed(&self, factors: &[f64]) -> Result<(Self, Option<String>)> {
        let mut bounded = 0;
        let tracks = self.rewritten(|step| {
            let factor = Some(factors[step.id.index()]).filter(|&factor| factor != REMOVED)?;
            let (weight, at_bound) = step.record.weight.times(factor);
            bounded += usize::from(at_bound);
            Some(weight)
        });
        let warning = (bounded > 0).then(|| {
            let (steps, least, most) =
                (words::count(bounded, "step"), Weight::LEAST.to_f64(), Weight::MOST.to_f64());
            format!("{steps} stopped at the bounds of a weight, {least:.6} and {most}")
        });
        Ok((self.with_tracks(tracks)?, warning))
    }

    /// Applies a whole list to [unedited](Self::unedited) knowledge, and has it remember the list.
    ///
    /// `watch` sees each entry that changes steps by its place, with the steps before it and its factors.
    pub(crate) fn with_edits(
        mut self,
        list: Vec<Entry>,
        mut watch: impl FnMut(usize, &Self, &[f64]) -> Result<()>,
    ) -> Result<Self> {
        for (place, entry) in list.iter().enumerate() {
            if let Some(sequence) = entry.edit().and_then(Edit::added) {
                self = self.with_listed_sequence(sequence, entry.lapsed.is_some())?;
            } else if entry.changes_steps() {
                let factors = self.factors_again(entry)?;
                watch(place, &self, &factors)?;
                self = self.weighed(&factors)?.0;
            }
        }
        Ok(self.with_current_list(list))
    }

    /// Steps without rows show every entry already. So they are left alone, unless doing it twice is harmless.
    fn factors_again(&self, entry: &Entry) -> Result<Vec<f64>> {
        if self.tracks.iter().all(|track| track.is_kept()) {
            return self.factors(entry);
        }
        if let (Some(Edit::Share(shares)), None) = (entry.edit(), &entry.lapsed) {
            return Ok(self.share_factors_again(shares));
        }
        let mut factors = self.factors(entry)?;
        for (step, factor) in self.steps().zip(&mut factors) {
            if !self.is_kept(step) && (entry.counts() || *factor != REMOVED) {
                *factor = 1.0;
            }
        }
        Ok(factors)
    }

    /// A trainer's other steps are first made to weigh as much, on average, as those that have had their share.
    fn share_factors_again(&self, shares: &BTreeMap<String, f64>) -> Vec<f64> {
        let mut totals = BTreeMap::<(&str, bool), (f64, f64)>::new();
        for step in self.steps().filter(|step| shares.contains_key(&step.origin.trainer)) {
            let (weight, steps) =
                totals.entry((step.origin.trainer.as_str(), self.is_kept(step))).or_default();
            (*weight, *steps) = (*weight + step.weight, *steps + 1.0);
        }
        if totals.keys().all(|(_, is_kept)| !is_kept) {
            return vec![1.0; self.len()];
        }
        self.share_factors(shares, |step| {
            let mean = |is_kept| {
                totals.get(&(step.origin.trainer.as_str(), is_kept)).map(|(weight, steps)| weight / steps)
            };
            mean(false).zip(mean(self.is_kept(step))).map_or(1.0, |(old, own)| old / own)
        })
    }

    fn is_kept(&self, step: Step) -> bool {
        self.tracks[self.locate(step.id).0].is_kept()
    }

    /// Like [`with_edit_list`](Self::with_edit_list), without what it says of trainers who are back.
    pub(crate) fn with_current_list(self, mut list: Vec<Entry>) -> Self {
        list.retain(|entry| match &entry.change {
            Change::Edit(Edit::DropTrainer(name)) => self.recordings().all(|origin| origin.trainer != *name),
            _ => true,
        });
        self.with_edit_list(list)
    }

    /// The steps with their weights multiplied by what no edit can repeat, and a `note` of that made from its marks.
    pub(crate) fn noting(&self, factors: &[f64], note: impl FnOnce(Vec<Mark>) -> Entry) -> Result<Self> {
        let marks = self.marks_of_changes(factors);
        if marks.is_empty() {
            return Ok(self.clone());
        }
        Ok(self.weighed(factors)?.0.with_edit_list(self.edit_list_with(note(marks))))
    }

    /// The scope in which the entry at this place acts on borrowed steps. It never touched those authored after it.
    pub(crate) fn scope_in_play(&self, place: usize) -> Scope {
        let entry = &self.edit_list[place];
        let later = self.edit_list[place..].iter().filter_map(|later| later.edit()?.added());
        let mut scope = entry.scope.clone();
        scope.spared.extend(later.filter(|_| entry.is_scoped()).map(|sequence| sequence.hash()));
        scope
    }

    pub(crate) fn edit_list_with(&self, entry: Entry) -> Vec<Entry> {
        self.edit_list.iter().cloned().chain([entry]).collect()
    }
}
