//! A selector over a row's raw columns, for what is decided before there are steps.

use std::fmt;

use super::logic::{Alternatives, Logic};
use super::syntax::{self, Phrase, Test};
use crate::base::error::Result;
use crate::base::row::{Columns, Row};
use crate::base::symbol::Symbol;

/// Terms whose fields are columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Condition(Vec<(Phrase, Test)>, Logic<()>);

/// A condition whose columns have been found in a recording.
#[derive(Clone, Debug)]
pub(crate) struct BoundCondition(Vec<((usize, Test), Alternatives)>);

impl Condition {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let term = |phrase: &Phrase| Ok((phrase.clone(), phrase.test(|value| Ok(Symbol::of_name(value)))?));
        let logic = syntax::parse_without_bins(text)?;
        Ok(Self(logic.terms().into_iter().map(term).collect::<Result<_>>()?, logic.map(&mut |_| ())))
    }

    pub(crate) fn columns(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(phrase, _)| phrase.field.as_str())
    }

    /// Each column that is compared with names, and those names.
    pub(crate) fn named(&self) -> impl Iterator<Item = (&str, &[String])> {
        let phrases = self.0.iter().map(|(phrase, _)| phrase).filter(|phrase| !phrase.operator.orders());
        phrases.map(|phrase| (phrase.field.as_str(), &phrase.values[..]))
    }

    pub(crate) fn bind(&self, columns: &Columns) -> Result<BoundCondition> {
        let bind = |(phrase, test): &(Phrase, Test)| Ok((columns.require(&phrase.field)?, test.clone()));
        let terms = self.0.iter().map(bind).collect::<Result<Vec<_>>>()?;
        Ok(BoundCondition(terms.into_iter().zip(self.1.memberships()).collect()))
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut phrases = self.0.iter().map(|(phrase, _)| phrase.to_string());
        f.write_str(&self.1.write(&mut |()| phrases.next()))
    }
}

impl BoundCondition {
    #[inline]
    pub(crate) fn holds(&self, row: &Row) -> bool {
        let terms = self.0.iter().map(|(term, among)| (term, *among));
        Alternatives::passing(terms, |(column, test)| {
            let cell = row.cell(*column);
            // `0042` is a name, but it compares as the number that arithmetic takes it for.
            let number = cell.number().filter(|_| test.operator.orders());
            test.passes(number.map_or(cell.symbol(), Symbol::of_number))
        })
        .any()
    }
}
