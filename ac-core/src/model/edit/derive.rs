//! Values for the attributes that an authored step leaves out, worked out from those that it gives.
//!
//! Tuning adds attributes that cut the same quantity otherwise, or that are arithmetic on other attributes' columns.
//! A step without values for them would never be found.

use std::collections::{BTreeMap, BTreeSet};

use super::Sequence;
use crate::base::row::{Columns, fold};
use crate::base::symbol::{MISSING, Symbol, number_name};
use crate::base::words;
use crate::model::profile::formula::Formula;
use crate::model::profile::{Attribute, Profile, Source};

/// The values that hold at a step, by the place of their attribute.
type Given<'a> = BTreeMap<usize, (&'a Attribute, &'a str)>;

/// What a value says about a quantity: it is from `low` to `high`, and `middle` is typical of that.
#[derive(Clone, Copy)]
struct Span {
    low: f64,
    middle: f64,
    high: f64,
}

impl Span {
    /// Of a bin's label, or of a number.
    fn of(attribute: &Attribute, text: &str) -> Option<Self> {
        let (number, cuts) = (Symbol::of_name(text).number(), &attribute.cuts);
        let Some(bin) = attribute.symbol_of(text).ok().filter(|_| attribute.is_binned()) else {
            return number.is_finite().then_some(Self { low: number, middle: number, high: number });
        };
        if bin == Symbol::MISSING {
            return None;
        }
        let (bin, last) = (bin.number() as usize, cuts.len() - 1);
        let (low, high) = attribute.bounds(bin);
        // An outer bin has no end, so it is taken to be as wide as the others are on average.
        let width = if last == 0 { 1.0 } else { (cuts[last] - cuts[0]) / last as f64 };
        let middle = match bin {
            0 => cuts[0] - width / 2.0,
            _ if bin > last => low + width / 2.0,
            _ => low.midpoint(high),
        };
        Some(Self { low, middle, high })
    }

    fn size(self) -> f64 {
        self.high - self.low
    }
}

impl Attribute {
    /// The least and the greatest number in a bin.
    pub(super) fn bounds(&self, bin: usize) -> (f64, f64) {
        let low = if bin == 0 { f64::NEG_INFINITY } else { self.cuts[bin - 1] };
        (low, self.cuts.get(bin).map_or(f64::INFINITY, |cut| cut.next_down()))
    }

    /// Whether both are one quantity or category, however it is cut.
    pub(super) fn has_source_of(&self, other: &Self) -> bool {
        self.source == other.source && self.change == other.change
    }

    fn formula(&self) -> Option<&Formula> {
        match &self.source {
            Source::Row(formula) if self.change.is_none() => Some(formula),
            _ => None,
        }
    }

    fn is_column(&self, name: &str) -> bool {
        self.formula().is_some_and(|formula| fold(formula.text().trim_matches(['{', '}'])) == fold(name))
    }
}

/// The value of `target`, and whether the given values leave no doubt of it.
fn derive(target: &Attribute, given: &Given) -> Option<(String, bool)> {
    let mut spans = Vec::new();
    for &(attribute, text) in given.values().filter(|(attribute, _)| attribute.has_source_of(target)) {
        if !(attribute.is_binned() || target.is_binned()) || Symbol::of_name(text) == Symbol::MISSING {
            return Some((text.to_owned(), true));
        }
        spans.extend(Span::of(attribute, text));
    }
    let narrowest = spans.into_iter().min_by(|a, b| a.size().total_cmp(&b.size()));
    let Span { low, middle, high } = narrowest.or_else(|| compute(target.formula()?, given))?;
    if !target.is_binned() {
        return (low == high).then(|| (number_name(middle), true));
    }
    let label = &target.labels[target.discretize(middle).number() as usize];
    Some((label.clone(), target.discretize(low) == target.discretize(high)))
}

/// A formula's value, if every column of it is given.
fn compute(formula: &Formula, given: &Given) -> Option<Span> {
    let mut inputs = Vec::new();
    for column in formula.columns() {
        let same = given.values().filter(|(attribute, _)| attribute.is_column(column));
        let spans = same.filter_map(|(attribute, text)| Span::of(attribute, text));
        inputs.push(spans.min_by(|a, b| a.size().total_cmp(&b.size()))?);
    }
    let bound = formula.bind(&Columns::new(formula.columns())).ok()?;
    let middle = bound.evaluate_with(&|column| inputs[column].middle);
    let doubt = if inputs.iter().all(|input| input.size() == 0.0) { 0.0 } else { f64::INFINITY };
    (middle.is_finite() && !inputs.is_empty()).then_some(Span {
        low: middle - doubt,
        middle,
        high: middle + doubt,
    })
}

impl Sequence {
    /// The sequence with a value for every attribute that can be derived, and those of them that had to be guessed.
    pub(super) fn completed(&self, profile: &Profile) -> (Self, BTreeSet<String>) {
        self.derived(self.clone(), profile, profile)
    }

    /// The attributes that it gives, and for which a `new` profile has none.
    pub(crate) fn lost_under(&self, old: &Profile, new: &Profile) -> BTreeSet<&String> {
        let is_lost = |name: &String| match find(old, name) {
            Some(was) => !new.attributes.iter().any(|attribute| attribute.has_source_of(was)),
            None => find(new, name).is_none(),
        };
        let given = self.steps.iter().flat_map(|step| &step.situation);
        given.filter(|(name, text)| *text != MISSING && is_lost(name)).map(|(name, _)| name).collect()
    }

    /// The sequence in the terms of a `new` profile, with a warning if values had to be guessed.
    pub(crate) fn carried(&self, old: &Profile, new: &Profile) -> (Self, Vec<String>) {
        let mut kept = self.clone();
        for step in &mut kept.steps {
            step.situation.retain(|name, text| {
                let Some(was) = find(old, name) else { return true };
                find(new, name).is_some_and(|is| {
                    let is_number = was.symbol_of(text).is_err() && is.symbol_of(text).is_err();
                    was.difference(is).is_none() || is_number && was.has_source_of(is)
                })
            });
        }
        if kept == *self {
            let guessed = Some(self.completed(new).1).filter(|now| *now != self.completed(old).1);
            return (kept, Vec::from_iter(guessed.and_then(|guessed| self.guess_warning(&guessed))));
        }
        let (carried, guessed) = self.derived(kept, old, new);
        (carried, Vec::from_iter(self.guess_warning(&guessed)))
    }

    pub(super) fn guess_warning(&self, guessed: &BTreeSet<String>) -> Option<String> {
        (!guessed.is_empty()).then(|| {
            format!(
                "the steps of `{}` do not settle {}, so the middle of the bins that they give was taken; give numbers to be exact",
                self.name,
                words::quoted_list(guessed)
            )
        })
    }

    /// Adds to `result` the values of `new`'s attributes that follow from ours, which are in terms of `old`.
    fn derived(&self, mut result: Self, old: &Profile, new: &Profile) -> (Self, BTreeSet<String>) {
        let (mut given, mut written, mut guessed) = (Given::new(), BTreeSet::new(), BTreeSet::new());
        for (step, filled) in self.steps.iter().zip(&mut result.steps) {
            // A value holds until another is given, unless it is history, which moves on by itself.
            given.retain(|_, (attribute, _)| attribute.previous().is_none());
            for (name, text) in &step.situation {
                if let Ok(place) = old.attribute(name) {
                    given.insert(place, (&old.attributes[place], text));
                }
                if !filled.situation.contains_key(name) {
                    written.remove(name);
                }
            }
            written.extend(filled.situation.keys().cloned());
            for target in new.attributes.iter().filter(|target| !written.contains(&target.name)) {
                if let Some((value, is_sure)) = derive(target, &given) {
                    filled.situation.insert(target.name.clone(), value);
                    guessed.extend((!is_sure).then(|| target.name.clone()));
                }
            }
        }
        (result, guessed)
    }
}

pub(super) fn find<'a>(profile: &'a Profile, name: &str) -> Option<&'a Attribute> {
    profile.attributes.iter().find(|attribute| attribute.name == name)
}
