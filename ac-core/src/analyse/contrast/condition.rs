//! A set of situations, as a test of steps, as a selector and in words.

use super::sample::Sample;
pub(super) use crate::analyse::range::CodeRange;
use crate::model::knowledge::Knowledge;

/// Terms that must all hold. With none, it holds everywhere.
#[derive(Clone, Debug, Default)]
pub(super) struct Condition(pub(super) Vec<CodeRange>);

impl Condition {
    #[inline]
    pub(super) fn holds(&self, sample: &Sample, point: usize) -> bool {
        self.0.iter().all(|term| term.holds(sample, point))
    }

    /// `None` if it holds everywhere.
    pub(super) fn selector(&self, knowledge: &Knowledge) -> Option<String> {
        let terms: Vec<String> = self.0.iter().map(|term| term.selector(knowledge)).collect();
        (!terms.is_empty()).then(|| terms.join(" and "))
    }

    pub(super) fn in_words(&self, knowledge: &Knowledge) -> String {
        self.0.iter().map(|term| term.in_words(knowledge)).collect::<Vec<_>>().join(" and ")
    }
}

impl CodeRange {
    #[inline]
    pub(super) fn holds(self, sample: &Sample, point: usize) -> bool {
        self.has(sample.columns[self.attribute][point])
    }
}
