//! What a graph asks of selectors: which steps a search narrows it to.

#[cfg(feature = "tools")]
use crate::base::symbol::Symbol;
use crate::model::selector::{Field, Selector};

impl Selector {
    /// Only the terms on what was so before the player chose. The steps that these pick were the alternatives.
    pub(crate) fn circumstances(&self) -> Self {
        self.keeping(|term| {
            !matches!(term.field, Field::Action | Field::Tag | Field::Duration | Field::Outcome(_))
        })
    }

    /// Whether a situation with this value of an attribute can meet the terms on that attribute.
    #[cfg(feature = "tools")]
    pub(crate) fn allows(&self, attribute: usize, value: Symbol) -> bool {
        self.passing(|term| term.field != Field::Situation(attribute) || term.test.passes(value)).any()
    }

    /// Texts that give it when they are joined by `and`, to each other and to more.
    #[cfg(feature = "tools")]
    pub(super) fn term_texts(&self) -> Vec<String> {
        match self.has_alternatives() {
            true => vec![crate::model::selector::enclosed(&self.to_string()).into_owned()],
            false => self.0.iter().map(|term| term.phrase.to_string()).collect(),
        }
    }
}
