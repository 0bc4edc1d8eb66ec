//! The small language that picks steps in filters, edits and searches.
//!
//! `profile::selectors` looks its names up in a profile, and `knowledge::selecting` applies it to steps.

mod condition;
mod forms;
#[cfg(feature = "tools")]
mod rewrite;
mod scope;
pub(super) mod syntax;

use std::{borrow::Cow, fmt, sync::Arc};

pub(crate) use condition::{BoundCondition, Condition};
pub(crate) use forms::Forms;
#[cfg(feature = "tools")]
pub(crate) use rewrite::Successor;
pub use scope::Scope;
use syntax::{Phrase, Test};

use crate::base::error::Result;
use crate::base::symbol::{MISSING, Symbol};

/// Terms joined by `and`, checked against one profile and meaningful only with it.
///
/// ```
/// # let profile = ac_core::Profile::parse("recording.action = 'move'\n[[attribute]]\nname = 'pose'")?;
/// let selector = ac_core::Selector::parse("action=jab, hook and outcome.pose != 'on ropes'", &profile)?;
/// assert_eq!(selector.to_string(), r#"action = jab,hook and outcome.pose != "on ropes""#);
/// # Ok::<(), ac_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Selector(pub(super) Vec<Term>);

#[derive(Clone, Debug)]
pub(super) struct Term {
    pub(super) phrase: Phrase,
    pub(super) field: Field,
    pub(super) test: Test,
    /// If trainers come from a column, the values as cells spell them: one logged as `1.0` is called `1`.
    pub(super) as_logged: Vec<String>,
    /// The actions that it names, if the profile has axes.
    pub(super) forms: Option<Forms>,
    /// In an edit, this says which play a term on the trainer or the recording is about.
    pub(super) scope: Option<Arc<Scope>>,
}

impl Term {
    /// Whether a term on the action or its tag is met by the action with this symbol and name.
    #[inline]
    pub(super) fn passes_action<'a>(&self, action: Symbol, name: impl FnOnce() -> &'a str) -> bool {
        match &self.forms {
            Some(forms) => forms.include(name()) == (self.phrase.operator == syntax::Operator::Is),
            None => self.test.passes(action),
        }
    }

    /// Whether a term on the trainer is met by the one of this name.
    #[inline]
    pub(super) fn passes_trainer(&self, name: &str) -> bool {
        let is_named = self.phrase.values.iter().chain(&self.as_logged).any(|value| value == name);
        is_named == (self.phrase.operator == syntax::Operator::Is)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Action,
    Tag,
    Trainer,
    Recording,
    Row,
    Time,
    Duration,
    Situation(usize),
    Outcome(usize),
    Now(usize),
}

pub(super) const FIXED_FIELDS: [(&str, Field); 7] = [
    ("action", Field::Action),
    ("tag", Field::Tag),
    ("trainer", Field::Trainer),
    ("recording", Field::Recording),
    ("row", Field::Row),
    ("time", Field::Time),
    ("duration", Field::Duration),
];

impl Selector {
    /// Its terms on attributes, `now.` or not, and then all the others.
    #[cfg(feature = "tools")]
    pub(crate) fn split_off_situation(&self) -> (Self, Self) {
        let terms = self.0.iter().cloned();
        let (situation, rest) =
            terms.partition(|term| matches!(term.field, Field::Situation(_) | Field::Now(_)));
        (Self(situation), Self(rest))
    }

    /// A value as it must be written in a selector.
    pub fn quote(value: &str) -> Cow<'_, str> {
        syntax::quote(value)
    }

    /// An attribute's name as it must be written in a selector. Quotes tell an attribute called `time` from the step's.
    pub(crate) fn quote_attribute(name: &str) -> Cow<'_, str> {
        let taken = FIXED_FIELDS.iter().any(|(fixed, _)| *fixed == name)
            || name.starts_with("now.")
            || name.starts_with("outcome.");
        if taken { syntax::in_quotes(name).into() } else { syntax::quote(name) }
    }

    /// Whether the current situation meets every term on `now.`.
    #[inline]
    pub(crate) fn holds_now(&self, now: &[Symbol]) -> bool {
        self.0.iter().all(|term| match term.field {
            Field::Now(attribute) => term.test.passes(now[attribute]),
            _ => true,
        })
    }

    /// Whether a moment of play meets every term.
    pub(crate) fn holds_of(&self, facts: &Facts) -> bool {
        self.0.iter().all(|term| match term.field {
            Field::Trainer => term.passes_trainer(facts.trainer),
            Field::Recording => term.test.passes(Symbol::of_label(facts.recording)),
            Field::Action | Field::Tag => {
                let symbol = facts.action.map_or(Symbol::MISSING, Symbol::of_label);
                term.passes_action(symbol, || facts.action.unwrap_or(MISSING))
            }
            Field::Row => term.test.passes(Symbol::of_number(facts.row.into())),
            Field::Time => term.test.passes(Symbol::of_number(facts.time)),
            Field::Duration => term.test.passes(Symbol::of_number(facts.duration.into())),
            Field::Situation(attribute) | Field::Now(attribute) => {
                term.test.passes(facts.situation[attribute])
            }
            Field::Outcome(attribute) => {
                facts.outcome.is_some_and(|outcome| term.test.passes(outcome[attribute]))
            }
        })
    }

    /// Whether it asks for nothing but `action` and `tag`.
    #[cfg(feature = "tools")]
    pub(crate) fn names_only_actions(&self) -> bool {
        self.0.iter().all(|term| matches!(term.field, Field::Action | Field::Tag))
    }

    /// The sum of the odds of the actions that it picks. It must [name only actions](Self::names_only_actions).
    #[cfg(feature = "tools")]
    pub(crate) fn share_of(&self, odds: &[(String, f64)]) -> f64 {
        let picked = odds.iter().filter(|(action, _)| {
            self.0.iter().all(|term| term.passes_action(Symbol::of_label(action), || action))
        });
        picked.fold(0.0, |sum, (_, odds)| sum + odds)
    }

    /// Whether it asks for a trainer or a recording.
    #[cfg(feature = "tools")]
    pub(crate) fn names_origin(&self) -> bool {
        self.0.iter().any(|term| matches!(term.field, Field::Trainer | Field::Recording))
    }

    /// The attributes that it names.
    pub(crate) fn attributes(&self) -> impl Iterator<Item = usize> {
        self.0.iter().filter_map(|term| match term.field {
            Field::Situation(attribute) | Field::Outcome(attribute) | Field::Now(attribute) => {
                Some(attribute)
            }
            _ => None,
        })
    }

    /// The actions that it names, other than by a tag.
    #[cfg(feature = "tools")]
    pub(crate) fn actions(&self) -> impl Iterator<Item = &String> {
        self.0.iter().filter(|term| term.field == Field::Action).flat_map(|term| &term.phrase.values)
    }
}

/// Fails on text that is no selector under any profile.
pub(crate) fn check_syntax(text: &str) -> Result<()> {
    syntax::parse(text).map(drop)
}

/// A selector's text with other values for one of the fields that are names, such as `trainer`.
pub(crate) fn with_values(text: &str, field: &str, new: impl Fn(&str) -> Option<Vec<String>>) -> String {
    let Ok(mut phrases) = syntax::parse(text) else { return text.to_owned() };
    let mut is_changed = false;
    for phrase in phrases.iter_mut().filter(|phrase| phrase.field == field && !phrase.quoted) {
        let values =
            phrase.values.iter().flat_map(|value| new(value).unwrap_or(vec![value.clone()])).collect();
        is_changed |= std::mem::replace(&mut phrase.values, values) != phrase.values;
    }
    match is_changed {
        true => phrases.iter().map(Phrase::to_string).collect::<Vec<_>>().join(" and "),
        false => text.to_owned(),
    }
}

/// The values that a selector's text gives for one of those fields.
pub(crate) fn values_of(text: &str, field: &str) -> Vec<String> {
    let phrases = syntax::parse(text).unwrap_or_default().into_iter();
    phrases
        .filter(|phrase| phrase.field == field && !phrase.quoted)
        .flat_map(|phrase| phrase.values)
        .collect()
}

/// A moment of a recording that has not been learned.
pub(crate) struct Facts<'a> {
    pub(crate) situation: &'a [Symbol],
    pub(crate) outcome: Option<&'a [Symbol]>,
    pub(crate) action: Option<&'a str>,
    pub(crate) row: u32,
    pub(crate) time: f64,
    pub(crate) duration: u32,
    pub(crate) trainer: &'a str,
    pub(crate) recording: &'a str,
}

fn write_joined<'a>(f: &mut fmt::Formatter<'_>, phrases: impl Iterator<Item = &'a Phrase>) -> fmt::Result {
    f.write_str(&phrases.map(Phrase::to_string).collect::<Vec<_>>().join(" and "))
}

/// The selector in a standard spelling, which reads back as the same selector.
impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The term for a scope that leaves out no trainer has nothing to show.
        write_joined(f, self.0.iter().map(|term| &term.phrase).filter(|phrase| !phrase.values.is_empty()))
    }
}

/// Selectors are equal when they are spelled alike but for spacing and quotes.
impl PartialEq for Selector {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().map(|term| &term.phrase).eq(other.0.iter().map(|term| &term.phrase))
    }
}
