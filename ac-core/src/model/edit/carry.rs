//! Writing an edit again for a profile with other attributes, so that it goes on meaning the same.

use std::collections::BTreeSet;

use super::derive::find;
use super::{Edit, NodesBy};
use crate::base::symbol::{MISSING, Symbol, number_name};
use crate::base::words;
use crate::model::profile::{Attribute, Profile};
use crate::model::selector::syntax::{Operator, Phrase};
use crate::model::selector::{Field, Selector, Term};

impl Edit {
    /// The edit in the terms of `new`, with warnings of what has changed its meaning. What has no counterpart there
    /// is left as it is written, so the result may not [fit](Self::misfit) `new` at all.
    pub(crate) fn carried(&self, old: &Profile, new: &Profile) -> (Self, Vec<String>) {
        let may_widen = matches!(self, Self::Ban(_));
        let mut carrier = Carrier { old, new, may_widen, inexact: BTreeSet::new() };
        let mut edit = self.clone();
        edit.selectors_mut().for_each(|text| carrier.selector(text));
        match &mut edit {
            Self::Prune(prune) => {
                for grouping in prune.groupings_mut() {
                    match grouping {
                        NodesBy::Attributes(names) => names.iter_mut().for_each(|name| carrier.name(name)),
                        NodesBy::Level(_) if old.attribute_difference(new, ["", ""]).is_some() => {
                            carrier.inexact.insert("level 0");
                        }
                        NodesBy::Level(_) => {}
                    }
                }
            }
            Self::Add(sequence) => {
                let (carried, warnings) = sequence.carried(old, new);
                *sequence = carried;
                return (edit, warnings);
            }
            _ => {}
        }
        let warning = (!carrier.inexact.is_empty()).then(|| {
            let names = words::quoted_list(carrier.inexact);
            format!("the edit `{edit}` now means something else, as the profile defines {names} otherwise")
        });
        (edit, Vec::from_iter(warning))
    }

    /// Why it cannot be applied under a profile, if it cannot.
    pub(crate) fn misfit(&self, profile: &Profile) -> Option<String> {
        let mut names = Vec::new();
        match self {
            Self::Prune(prune) => {
                for grouping in prune.groupings() {
                    if let NodesBy::Attributes(by) = grouping {
                        names.extend(by);
                    }
                }
            }
            Self::Generalize { drop } => {
                let name = drop.iter().find(|name| find(profile, name).is_some())?;
                return Some(format!("the profile has `{name}` again"));
            }
            _ => {}
        }
        let error = self.selectors().find_map(|text| Selector::parse_filter(text, profile).err());
        error
            .or_else(|| names.into_iter().find_map(|name| profile.attribute(name).err()))
            // A hint at another name would mislead, since this one was right once.
            .map(|error| error.cause.split("; ").next().unwrap_or_default().to_owned())
    }
}

struct Carrier<'a> {
    old: &'a Profile,
    new: &'a Profile,
    /// A ban that is a little too wide still does its job, where one that has lapsed does not.
    may_widen: bool,
    /// The old attributes whose meaning no new one can give.
    inexact: BTreeSet<&'a str>,
}

impl<'a> Carrier<'a> {
    /// The new attributes that are the same quantity or category as an old one, its namesake first.
    fn successors(&self, was: &Attribute) -> Vec<&'a Attribute> {
        let mut same: Vec<_> = self.new.attributes.iter().filter(|is| is.has_source_of(was)).collect();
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
        let carried = selector.written(|term| self.term(term).or(Some(term.phrase.to_string())));
        if carried != selector.to_string() {
            *text = carried;
        }
    }

    /// `None` if the term stays as it is written.
    fn term(&mut self, term: &Term) -> Option<String> {
        let (scope, place) = match term.field {
            Field::Situation(place) => ("", place),
            Field::Outcome(place) => ("outcome.", place),
            Field::Now(place) => ("now.", place),
            Field::Tag => return self.tag_term(term),
            Field::Action => {
                self.check_axes(term);
                return None;
            }
            _ => return None,
        };
        let was = &self.old.attributes[place];
        let on = |is: &Attribute| Phrase {
            field: format!("{scope}{}", Selector::quote_attribute(&is.name)),
            prefix: String::new(),
            quoted: false,
            ..term.phrase.clone()
        };
        let successors = self.successors(was);
        for &is in &successors {
            if was.difference(is).is_none() {
                return (is.name != was.name).then(|| on(is).to_string());
            }
            if let Some((all, some)) = passing_bins(term, was, is)
                && all == some
            {
                let keeps_words =
                    is.name == was.name && self.picks(&term.phrase, is).is_some_and(|own| own == all);
                return (!keeps_words).then(|| self.phrase_for(on(is), &all, is));
            }
        }
        self.inexact.insert(&was.name);
        let is = successors.first().filter(|is| self.may_widen && self.picks(&term.phrase, is).is_none())?;
        let (all, some) = passing_bins(term, was, is)?;
        // If no new bin is wholly inside it, or none wholly outside, it would be another ban.
        (all[1..].contains(&true) && some[1..].contains(&false)).then(|| self.phrase_for(on(is), &some, is))
    }

    /// Whether a phrase is met by the missing value and by each bin of a new attribute, if it can be read at all.
    fn picks(&self, phrase: &Phrase, is: &Attribute) -> Option<Vec<bool>> {
        let selector = Selector::parse_filter(&phrase.to_string(), self.new).ok()?;
        Some(values_of(is).map(|value| selector.0[0].test.passes(value)).collect())
    }

    /// A phrase on the same field that is met by just the `wanted` values. Many bins are given by the cuts around them.
    fn phrase_for(&self, on: Phrase, wanted: &[bool], is: &Attribute) -> String {
        const MOST_LISTED: usize = 6;
        let names = [MISSING].into_iter().chain(is.labels.iter().map(String::as_str));
        let values: Vec<String> =
            names.zip(wanted).filter(|(_, wanted)| **wanted).map(|(name, _)| name.into()).collect();
        let bounds = is
            .cuts
            .iter()
            .flat_map(|&cut| [Operator::AtLeast, Operator::Under].map(|operator| (operator, cut)));
        let mut by_cut =
            bounds.map(|(operator, cut)| Phrase { operator, values: vec![number_name(cut)], ..on.clone() });
        let is_right = |phrase: &Phrase| self.picks(phrase, is).is_some_and(|own| own == wanted);
        let short = (values.len() > MOST_LISTED).then(|| by_cut.find(is_right)).flatten();
        short.unwrap_or(Phrase { operator: Operator::Is, values, ..on.clone() }).to_string()
    }

    /// A tag that is gone is recognized under a new name by its actions.
    fn tag_term(&self, term: &Term) -> Option<String> {
        let (old, new) = (&self.old.tags, &self.new.tags);
        let mut phrase = term.phrase.clone();
        for tag in phrase.values.iter_mut().filter(|tag| !new.contains_key(*tag)) {
            let (name, _) =
                new.iter().find(|(name, actions)| !old.contains_key(*name) && old[&*tag] == **actions)?;
            tag.clone_from(name);
        }
        Some(phrase.to_string())
    }

    /// Notes each axis of which a term names a bin that now has other borders.
    fn check_axes(&mut self, term: &Term) {
        for was in &self.old.recording.axes {
            let named = term.phrase.values.iter().flat_map(|action| action.split('+'));
            let mut named = named.filter(|part| was.parts.iter().any(|bin| bin == part));
            let is_recut = |part| {
                self.new
                    .recording
                    .axes
                    .iter()
                    .any(|is| is.cuts != was.cuts && is.parts.iter().any(|bin| bin == part))
            };
            self.inexact.extend(named.any(is_recut).then_some(was.name.as_str()));
        }
    }
}

/// The missing value, then each bin.
fn values_of(attribute: &Attribute) -> impl Iterator<Item = Symbol> {
    [Symbol::MISSING].into_iter().chain((0..attribute.labels.len()).map(|bin| Symbol::of_number(bin as f64)))
}

/// For each of the [values](values_of) of `is`, whether all of its numbers pass a term on `was`, and whether some do.
fn passing_bins(term: &Term, was: &Attribute, is: &Attribute) -> Option<(Vec<bool>, Vec<bool>)> {
    if !(was.is_binned() && is.is_binned()) {
        return None;
    }
    let missing = term.test.passes(Symbol::MISSING);
    let (mut all, mut some) = (vec![missing], vec![missing]);
    for bin in 0..is.labels.len() {
        let (low, high) = is.bounds(bin);
        let overlapped = was.discretize(low).number() as usize..=was.discretize(high).number() as usize;
        let passes: Vec<bool> =
            overlapped.map(|old| term.test.passes(Symbol::of_number(old as f64))).collect();
        all.push(!passes.contains(&false));
        some.push(passes.contains(&true));
    }
    some.contains(&true).then_some((all, some))
}
