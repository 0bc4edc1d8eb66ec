//! Whose play an edit is about.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::syntax::{Operator, Phrase, Test};
use super::{Alternatives, Field, Logic, Selector, Term};
use crate::model::knowledge::{Extent, Origin, RecordingHash, Step};

/// The play that an edit is about. The default is all of it, later play too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scope {
    /// `None` for everyone, those who are added later too. Authored steps are in any scope unless they are `spared`.
    pub(crate) trainers: Option<BTreeSet<String>>,
    /// For each name that the edit gives as a `recording`, the rows that bore it when the edit was made.
    pub(crate) contents: BTreeMap<String, BTreeSet<Extent>>,
    /// Authored sequences that came from elsewhere.
    pub(crate) spared: BTreeSet<RecordingHash>,
}

impl Scope {
    pub(crate) fn covers(&self, origin: &Origin) -> bool {
        match origin.authored {
            true => !self.spared.contains(&origin.hash),
            false => self.trainers.as_ref().is_none_or(|trainers| trainers.contains(&origin.trainer)),
        }
    }

    pub(crate) fn covers_all(&self) -> bool {
        self.trainers.is_none() && self.spared.is_empty()
    }

    /// Whether a step was in the recording of this name when the edit was made.
    pub(crate) fn bore(&self, name: &str, step: Step) -> bool {
        match self.contents.get(name) {
            Some(all) => all.iter().any(|&(rows, hash)| hash == step.origin.hash && step.row < rows),
            None => step.origin.recording == name,
        }
    }
}

impl Selector {
    /// The selector for the play in a scope alone.
    pub(crate) fn within(mut self, scope: &Scope) -> Self {
        if *scope == Scope::default() {
            return self;
        }
        let scope = Arc::new(scope.clone());
        for term in self.0.iter_mut().filter(|term| term.field == Field::Recording) {
            term.scope = Some(scope.clone());
        }
        if !scope.covers_all() {
            let (operator, values) = (Operator::Is, scope.trainers.iter().flatten().cloned().collect());
            let (prefix, field) = (String::new(), "trainer".to_owned());
            self.0.push(Term {
                phrase: Phrase { prefix, field, quoted: false, operator, values },
                field: Field::Trainer,
                test: Test { operator, values: Vec::new() },
                among: Alternatives::ALL,
                as_logged: Vec::new(),
                forms: None,
                scope: Some(scope),
            });
            self.1 = Logic::joined(false, [self.1, Logic::Term(())]);
        }
        self
    }
}
