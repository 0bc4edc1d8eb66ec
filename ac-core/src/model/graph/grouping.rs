//! What tells a graph's situations apart: some attributes, whose neighbouring bins may be joined into ranges.

use std::collections::BTreeMap;

use crate::base::symbol::{MISSING, Symbol, number_name};
use crate::model::knowledge::Code;
use crate::model::profile::Attribute;
use crate::model::selector::Selector;

/// The attributes that make a situation in a graph, by their places in the profile.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grouping {
    /// The attributes.
    pub attributes: Vec<usize>,
    /// For each attribute whose bins are joined, the places of the cuts that are left.
    joined: BTreeMap<usize, Vec<usize>>,
}

impl Grouping {
    /// These attributes, with every bin on its own.
    pub fn new(attributes: &[usize]) -> Self {
        Self { attributes: attributes.to_vec(), joined: BTreeMap::new() }
    }

    /// Joins an attribute's bins into ranges. `cuts` are places in its [`cuts`](Attribute::cuts): those that stay.
    #[cfg(feature = "tools")]
    pub(crate) fn join(&mut self, attribute: usize, mut cuts: Vec<usize>) {
        cuts.sort_unstable();
        cuts.dedup();
        self.joined.insert(attribute, cuts);
    }

    /// The cuts that stay, if the attribute's bins are joined.
    pub(crate) fn cuts(&self, attribute: usize) -> Option<&[usize]> {
        self.joined.get(&attribute).map(Vec::as_slice)
    }

    /// Whether any attribute's bins are joined.
    #[cfg(feature = "tools")]
    pub(crate) fn has_ranges(&self) -> bool {
        !self.joined.is_empty()
    }
}

/// One attribute's joined bins. As with bins, code 0 is the missing value and the ranges follow in order.
#[derive(Clone, Debug)]
pub(super) struct Ranges {
    /// For each bin's code, its range's.
    pub(super) codes: Vec<Code>,
    pub(super) labels: Vec<String>,
    /// The terms of a selector that pick exactly each range.
    pub(super) terms: Vec<Vec<String>>,
}

impl Ranges {
    /// `None` if none of the `cuts` is one of the attribute's.
    pub(super) fn new(attribute: &Attribute, cuts: &[usize]) -> Option<Self> {
        let name = Selector::quote_attribute(&attribute.name);
        let mut last_bins: Vec<usize> =
            cuts.iter().copied().filter(|&cut| cut < attribute.cuts.len()).collect();
        if last_bins.is_empty() {
            return None;
        }
        last_bins.push(attribute.cuts.len());
        let mut ranges = Self {
            codes: vec![0],
            labels: vec![MISSING.to_owned()],
            terms: vec![vec![format!("{name} = {MISSING}")]],
        };
        let mut first = 0;
        for last in last_bins {
            ranges.codes.resize(last + 2, ranges.labels.len() as Code);
            ranges.labels.push(label(attribute, first, last));
            let mut terms = Vec::new();
            if first > 0 {
                terms.push(format!("{name} >= {}", start_of(attribute, first)));
            }
            if last < attribute.cuts.len() {
                terms.push(format!("{name} < {}", start_of(attribute, last + 1)));
            }
            ranges.terms.push(terms);
            first = last + 1;
        }
        Some(ranges)
    }
}

/// Where a bin begins, as a selector's value: its cut, unless a selector would take that number for a label.
fn start_of(attribute: &Attribute, bin: usize) -> String {
    let cut = attribute.cuts[bin - 1];
    if attribute.labels.iter().any(|label| Symbol::of_name(label) == Symbol::of_number(cut)) {
        return Selector::quote(&attribute.labels[bin]).into_owned();
    }
    number_name(cut)
}

/// The designer's own words if the bins have labels, and otherwise numbers.
fn label(attribute: &Attribute, first: usize, last: usize) -> String {
    let (cuts, labels) = (&attribute.cuts, &attribute.labels);
    if first == last {
        labels[first].clone()
    } else if labels[0] != format!("<{}", number_name(cuts[0])) {
        format!("{} to {}", labels[first], labels[last])
    } else if first == 0 {
        format!("<{}", number_name(cuts[last]))
    } else if last == cuts.len() {
        format!(">={}", number_name(cuts[first - 1]))
    } else {
        format!("{}..{}", number_name(cuts[first - 1]), number_name(cuts[last]))
    }
}
