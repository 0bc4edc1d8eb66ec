//! What the edits mean at a nearest level, where a step is borrowed into the current situation.

use super::{Edit, Entry};
use crate::model::knowledge::{Knowledge, Step};
use crate::model::selector::{Field, Selector};

/// An edit that also applies to a borrowed step, if it would have selected the step in the current situation.
#[derive(Clone, Debug)]
pub(crate) struct Borrowing {
    /// What a trace calls it. A ban has the name of its [filter](Knowledge::filters).
    pub(crate) name: String,
    /// As it was written. One with no term on the step's situation has nothing more to do here, and is ignored.
    pub(crate) selector: Selector,
    pub(crate) effect: Effect,
}

/// What an edit does to the steps that it selects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Effect {
    Ban,
    Remove,
    Reweight(f64),
}

impl Knowledge {
    /// The edits that hold for borrowed steps. One that does not fit the profile is left out.
    pub(crate) fn borrowings(&self) -> Vec<Borrowing> {
        let borrowing = |(place, entry): (usize, &Entry)| {
            let entry = Entry { scope: self.scope_in_play(place), ..entry.clone() };
            let selector = entry.selector(&self.profile)?;
            let (verb, effect) = match entry.edit()? {
                Edit::Ban(_) => ("ban", Effect::Ban),
                Edit::Reweight { by, .. } => ("reweight", Effect::Reweight(*by)),
                Edit::Prune(_) => ("prune", Effect::Remove),
                _ => ("remove", Effect::Remove),
            };
            Some(Borrowing { name: format!("{verb}: {selector}"), selector, effect })
        };
        self.edit_list
            .iter()
            .enumerate()
            .filter(|(_, entry)| entry.is_scoped())
            .filter_map(borrowing)
            .collect()
    }

    /// Whether an authored step's value for an attribute counts: the designer gave it, or it follows from what they gave.
    pub(crate) fn is_given(&self, step: Step, attribute: usize) -> bool {
        let track = self.tracks.binary_search_by(|track| (*track.origin).cmp(step.origin));
        track.ok().and_then(|track| self.tracks[track].guessed.as_ref()).is_none_or(|guessed| {
            step.situation().codes[attribute] != 0
                && !guessed.contains(&self.profile.attributes[attribute].name)
        })
    }
}

impl Selector {
    /// The same with its terms on the step's situation turned into terms on `now.`. `None` if it has no such term.
    pub(crate) fn borrowed(&self) -> Option<Self> {
        let (mut borrowed, mut has_changed) = (self.clone(), false);
        for term in &mut borrowed.0 {
            if let Field::Situation(attribute) = term.field {
                term.field = Field::Now(attribute);
                term.phrase.prefix = "now.".to_owned();
                has_changed = true;
            }
        }
        has_changed.then_some(borrowed)
    }
}
