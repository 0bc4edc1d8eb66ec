//! Writing an edit again for a profile with other attributes, so that it goes on meaning the same.

use std::collections::BTreeSet;

use super::Edit;
use super::derive::find;
use crate::base::symbol::{MISSING, Symbol};
use crate::base::words;
use crate::model::profile::{Attribute, Profile};
use crate::model::selector::syntax::Operator;
use crate::model::selector::{Field, Selector, Term};

impl Edit {
    /// The edit in the terms of `new`, with warnings of what has changed its meaning. What has no counterpart there
    /// is left as it is written, so the result may not [fit](Self::misfit) `new` at all.
    pub(super) fn carried(&self, old: &Profile, new: &Profile) -> (Self, Vec<String>) {
        let mut carrier = Carrier { old, new, inexact: BTreeSet::new() };
        let mut edit = self.clone();
        match &mut edit {
            Self::Remove(selector) | Self::Ban(selector) | Self::Reweight { selector, .. } => {
                carrier.selector(selector)
            }
            Self::Prune(prune) => {
                for selector in
                    prune.selector.iter_mut().chain(prune.doomed.as_mut().map(|look| &mut look.reaches))
                {
                    carrier.selector(selector);
                }
                for name in prune.rare_by.iter_mut().chain(&mut prune.doomed_by).flatten() {
                    carrier.name(name);
                }
            }
            Self::Add(sequence) | Self::AddWithParameters { sequence, .. } => {
                let (carried, warnings) = sequence.carried(old, new);
                *sequence = carried;
                return (edit, warnings);
            }
            _ => {}
        }
        let mut warnings = Vec::new();
        if !carrier.inexact.is_empty() && edit.misfit(new).is_none() {
            let names = words::quoted_list(carrier.inexact);
            warnings.push(format!(
                "the edit `{edit}` now means something else, as the profile defines {names} otherwise"
            ));
        }
        (edit, warnings)
    }

    /// Why it cannot be applied under a profile, if it cannot.
    pub(super) fn misfit(&self, profile: &Profile) -> Option<String> {
        let (mut selectors, mut names) = (Vec::new(), Vec::new());
        match self {
            Self::Remove(selector) | Self::Ban(selector) | Self::Reweight { selector, .. } => {
                selectors.push(selector)
            }
            Self::Prune(prune) => {
                selectors
                    .extend(prune.selector.iter().chain(prune.doomed.as_ref().map(|look| &look.reaches)));
                names.extend(prune.rare_by.iter().chain(&prune.doomed_by).flatten());
            }
            Self::Generalize { drop } => {
                let name = drop.iter().find(|name| find(profile, name).is_some())?;
                return Some(format!("the profile has `{name}` again"));
            }
            _ => {}
        }
        let error = selectors.into_iter().find_map(|text| Selector::parse_filter(text, profile).err());
        error
            .or_else(|| names.into_iter().find_map(|name| profile.attribute(name).err()))
            .map(|error| error.cause().to_owned())
    }
}

struct Carrier<'a> {
    old: &'a Profile,
    new: &'a Profile,
    /// The old attributes whose meaning no new one can give.
    inexact: BTreeSet<&'a str>,
}

impl<'a> Carrier<'a> {
    /// The new attributes that are the same quantity or category as an old one, its namesake first.
    fn successors(&self, was: &Attribute) -> Vec<&'a Attribute> {
        let mut same: Vec<_> = self.new.attributes().iter().filter(|is| is.has_source_of(was)).collect();
        same.sort_by_key(|is| is.name != was.name);
        same
    }

    fn name(&mut self, name: &mut String) {
        let Some(was) = find(self.old, name) else { return };
        match self.successors(was).into_iter().find(|is| is.cuts == was.cuts) {
            Some(is) => name.clone_from(&is.name),
            None => _ = self.inexact.insert(&was.name),
        }
    }

    fn selector(&mut self, text: &mut String) {
        let Ok(selector) = Selector::parse_filter(text, self.old) else { return };
        let terms: Vec<String> =
            selector.0.iter().map(|term| self.term(term).unwrap_or(term.phrase.to_string())).collect();
        if terms.join(" and ") != selector.to_string() {
            *text = terms.join(" and ");
        }
    }

    /// `None` if the term stays as it is written.
    fn term(&mut self, term: &Term) -> Option<String> {
        let (scope, place) = match term.field {
            Field::Situation(place) => ("", place),
            Field::Outcome(place) => ("outcome.", place),
            Field::Now(place) => ("now.", place),
            _ => return None,
        };
        let was = &self.old.attributes()[place];
        for is in self.successors(was) {
            let mut phrase = term.phrase.clone();
            if was.difference(is).is_some() {
                let Some(labels) = passing_labels(term, was, is) else { continue };
                phrase.operator = Operator::Is;
                phrase.values = labels;
            } else if is.name == was.name {
                return None;
            }
            phrase.field = format!("{scope}{}", Selector::quote_attribute(&is.name));
            phrase.prefix.clear();
            phrase.quoted = false;
            return Some(phrase.to_string());
        }
        self.inexact.insert(&was.name);
        None
    }
}

/// The bins of `is` that hold just the numbers which pass a term on `was`, if there are such bins.
fn passing_labels(term: &Term, was: &Attribute, is: &Attribute) -> Option<Vec<String>> {
    if !(was.is_binned() && is.is_binned()) {
        return None;
    }
    let mut labels = Vec::new();
    for (bin, label) in is.labels.iter().enumerate() {
        let (low, high) = is.bounds(bin);
        let overlapped = was.discretize(low).number() as usize..=was.discretize(high).number() as usize;
        let passes: Vec<bool> =
            overlapped.map(|old| term.test.passes(Symbol::of_number(old as f64))).collect();
        if passes.contains(&true) && passes.contains(&false) {
            return None;
        }
        labels.extend(passes[0].then(|| label.clone()));
    }
    labels.extend(term.test.passes(Symbol::MISSING).then(|| MISSING.to_owned()));
    (!labels.is_empty()).then_some(labels)
}
