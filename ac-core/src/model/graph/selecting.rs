//! What a graph asks of selectors: which steps a search narrows it to.

#[cfg(feature = "tools")]
use crate::base::symbol::Symbol;
use crate::model::selector::{Field, Selector};

impl Selector {
    /// Only the terms on what was so before the player chose. The steps that these pick were the alternatives.
    pub(crate) fn circumstances(&self) -> Self {
        let mut terms = self.0.clone();
        terms.retain(|term| {
            !matches!(term.field, Field::Action | Field::Tag | Field::Duration | Field::Outcome(_))
        });
        Self(terms)
    }

    /// Whether a situation with this value of an attribute can meet the terms on that attribute.
    #[cfg(feature = "tools")]
    pub(crate) fn allows(&self, attribute: usize, value: Symbol) -> bool {
        self.0.iter().all(|term| term.field != Field::Situation(attribute) || term.test.passes(value))
    }

    #[cfg(feature = "tools")]
    pub(super) fn term_texts(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|term| term.phrase.to_string())
    }
}
