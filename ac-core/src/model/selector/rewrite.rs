//! Writing a selector again for a profile in which attributes, bins or tags have other names.

use std::ops::RangeInclusive;

use super::syntax::{Operator, Phrase};
use super::{Field, Selector};

/// What has become of one attribute.
pub(crate) struct Successor<'a> {
    pub(crate) name: &'a str,
    pub(crate) labels: &'a [String],
    /// For each old bin, the new ones that stand for it. Empty unless it had bins and still has.
    pub(crate) bins: Vec<RangeInclusive<usize>>,
}

impl Selector {
    /// Its text with the new names. `successors` has one entry for each attribute of its own profile, and `tag` is
    /// a tag's old name and its new one.
    pub(crate) fn rewritten(&self, successors: &[Successor], tag: Option<[&str; 2]>) -> String {
        self.written(|term| {
            let mut phrase = term.phrase.clone();
            let (scope, attribute) = match term.field {
                Field::Situation(attribute) => ("", attribute),
                Field::Outcome(attribute) => ("outcome.", attribute),
                Field::Now(attribute) => ("now.", attribute),
                other => {
                    if let (Field::Tag, Some([old, new])) = (other, tag) {
                        for value in phrase.values.iter_mut().filter(|value| *value == old) {
                            new.clone_into(value);
                        }
                    }
                    return Some(phrase.to_string());
                }
            };
            let successor = &successors[attribute];
            if !successor.bins.is_empty() {
                let bins: Vec<f64> = term.test.values.iter().map(|value| value.number()).collect();
                phrase.values = successor.labels_for(&phrase, &bins);
            }
            phrase.field = format!("{scope}{}", Self::quote_attribute(successor.name));
            (phrase.prefix, phrase.quoted) = (String::new(), false);
            Some(phrase.to_string())
        })
    }
}

impl Successor<'_> {
    /// The values that `phrase` needs now. `old_bins` are those that its values meant, with NaN for the missing value.
    fn labels_for(&self, phrase: &Phrase, old_bins: &[f64]) -> Vec<String> {
        let mut labels = Vec::new();
        for (written, &bin) in phrase.values.iter().zip(old_bins) {
            if bin.is_nan() {
                labels.push(written.clone());
                continue;
            }
            let (first, last) = self.bins[bin as usize].clone().into_inner();
            let meant = match phrase.operator {
                Operator::Is | Operator::IsNot => first..=last,
                Operator::Under | Operator::AtLeast => first..=first,
                Operator::AtMost | Operator::Over => last..=last,
            };
            for label in &self.labels[meant] {
                if !labels.contains(label) {
                    labels.push(label.clone());
                }
            }
        }
        labels
    }
}
