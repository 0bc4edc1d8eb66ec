//! The small language that picks steps in filters, edits and searches.
//!
//! `profile::selectors` looks its names up in a profile, and `knowledge::selecting` applies it to steps.

mod condition;
mod forms;
mod logic;
#[cfg(feature = "tools")]
mod rewrite;
mod scope;
pub(crate) mod syntax;

use std::{borrow::Cow, fmt, sync::Arc};

pub(crate) use condition::{BoundCondition, Condition};
pub(crate) use forms::Forms;
pub(crate) use logic::Alternatives;
pub use logic::Logic;
#[cfg(feature = "tools")]
pub(crate) use rewrite::Successor;
pub use scope::Scope;
use syntax::{Phrase, Test};

use crate::base::error::Result;
use crate::base::symbol::{MISSING, Symbol};

/// Terms joined by `and` and `or`, checked against one profile and meaningful only with it.
///
/// ```
/// # let profile = ac_core::Profile::parse("recording.action = 'move'\n[[attribute]]\nname = 'pose'")?;
/// let selector = ac_core::Selector::parse("action=jab, hook and outcome.pose != 'on ropes'", &profile)?;
/// assert_eq!(selector.to_string(), r#"action = jab,hook and outcome.pose != "on ropes""#);
/// # Ok::<(), ac_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Selector(pub(super) Vec<Term>, pub(super) Logic<()>);

#[derive(Clone, Debug)]
pub(super) struct Term {
    pub(super) phrase: Phrase,
    pub(super) field: Field,
    pub(super) test: Test,
    /// The alternatives that it is a part of.
    pub(super) among: Alternatives,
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
pub(crate) enum Field {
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

pub(crate) const FIXED_FIELDS: [(&str, Field); 7] = [
    ("action", Field::Action),
    ("tag", Field::Tag),
    ("trainer", Field::Trainer),
    ("recording", Field::Recording),
    ("row", Field::Row),
    ("time", Field::Time),
    ("duration", Field::Duration),
];

impl Selector {
    /// The alternatives in which every term passes.
    #[inline]
    pub(super) fn passing(&self, passes: impl Fn(&Term) -> bool) -> Alternatives {
        Alternatives::passing(self.0.iter().map(|term| (term, term.among)), passes)
    }

    /// The selector as if all other terms were met.
    pub(super) fn keeping(&self, keep: impl Fn(&Term) -> bool) -> Self {
        let mut terms = self.0.iter();
        let logic = self.1.map(&mut |()| terms.next().filter(|term| keep(term)).cloned());
        Self::of(&logic.without_missing().unwrap_or(Logic::All(Vec::new())))
    }

    pub(super) fn of(logic: &Logic<Term>) -> Self {
        let terms = logic.terms().into_iter().zip(logic.memberships());
        Self(terms.map(|(term, among)| Term { among, ..term.clone() }).collect(), logic.map(&mut |_| ()))
    }

    /// Its text, given each term's.
    pub(super) fn written(&self, mut text: impl FnMut(&Term) -> Option<String>) -> String {
        let mut terms = self.0.iter();
        self.1.write(&mut |()| text(terms.next()?))
    }

    /// Whether it has an `or`.
    pub(crate) fn has_alternatives(&self) -> bool {
        self.0.iter().any(|term| term.among != Alternatives::ALL)
    }

    /// The same with its terms on attributes turned into terms on `now.`, so that those ask about a decision.
    pub(crate) fn about_now(&self) -> Self {
        self.borrowed().unwrap_or_else(|| self.clone())
    }

    /// The same with its terms on `now.` asked of the step's own situation.
    #[cfg(feature = "tools")]
    pub(crate) fn about_own_situation(&self) -> Self {
        let mut own = self.clone();
        for term in &mut own.0 {
            if let Field::Now(attribute) = term.field {
                term.field = Field::Situation(attribute);
            }
        }
        own
    }

    /// The bin that its first value means, unless that is the missing value. It must be of a quantity.
    #[cfg(feature = "tools")]
    pub(crate) fn first_bin(&self) -> Option<usize> {
        Some(self.0.first()?.test.values.first()?.number())
            .filter(|bin| !bin.is_nan())
            .map(|bin| bin as usize)
    }

    /// Whether it asks about `now.`.
    pub(crate) fn names_now(&self) -> bool {
        self.0.iter().any(|term| matches!(term.field, Field::Now(_)))
    }

    /// Parts in each of which the terms on a step and those on `now.` can be judged apart.
    pub(crate) fn separable_parts(&self) -> Vec<Alternatives> {
        match self.names_now() {
            true => (0..self.1.count_alternatives()).map(|bit| Alternatives(1 << bit)).collect(),
            false => vec![Alternatives::ALL],
        }
    }

    /// What is left to ask of a step in a situation. `None` if it can select none there.
    #[cfg(feature = "tools")]
    pub(crate) fn given(&self, now: &[Symbol]) -> Option<Self> {
        let (left, mut terms) = (self.met_now(now), self.0.iter());
        let logic = self.1.map(&mut |()| terms.next());
        let possible = logic.only(&|term| term.is_some_and(|term| left.meet(term.among)))?;
        let rest =
            possible.map(&mut |term| term.filter(|term| !matches!(term.field, Field::Now(_))).cloned());
        Some(Self::of(&rest.without_missing().unwrap_or(Logic::All(Vec::new()))))
    }

    /// A value as it must be written in a selector.
    pub fn quote(value: &str) -> Cow<'_, str> {
        syntax::quote(value)
    }

    /// An attribute's name as it must be written in a selector. Quotes tell an attribute called `time` from the step's.
    pub fn quote_attribute(name: &str) -> Cow<'_, str> {
        let taken = FIXED_FIELDS.iter().any(|(fixed, _)| *fixed == name)
            || name.starts_with("now.")
            || name.starts_with("outcome.");
        if taken { syntax::in_quotes(name).into() } else { syntax::quote(name) }
    }

    /// Whether the current situation meets the terms on `now.` of some alternative.
    #[inline]
    pub(crate) fn holds_now(&self, now: &[Symbol]) -> bool {
        self.met_now(now).any()
    }

    /// The alternatives whose terms on `now.` the current situation meets.
    #[inline]
    pub(crate) fn met_now(&self, now: &[Symbol]) -> Alternatives {
        self.passing(|term| match term.field {
            Field::Now(attribute) => term.test.passes(now[attribute]),
            _ => true,
        })
    }

    /// Whether a moment of play meets it.
    pub(crate) fn holds_of(&self, facts: &Facts) -> bool {
        self.passing(|term| match term.field {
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
        .any()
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
            self.passing(|term| term.passes_action(Symbol::of_label(action), || action)).any()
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
    let Ok(old) = syntax::parse(text) else { return text.to_owned() };
    let changed = old.map(&mut |phrase| {
        let values = phrase.values.iter().flat_map(|value| {
            let is_meant = phrase.field == field && !phrase.quoted;
            is_meant.then(|| new(value)).flatten().unwrap_or(vec![value.clone()])
        });
        Phrase { values: values.collect(), ..phrase.clone() }
    });
    if changed == old { text.to_owned() } else { changed.write(&mut |phrase| Some(phrase.to_string())) }
}

/// The values that a selector's text gives for one of those fields.
pub(crate) fn values_of(text: &str, field: &str) -> Vec<String> {
    let Ok(logic) = syntax::parse(text) else { return Vec::new() };
    let phrases = logic.terms().into_iter().filter(|phrase| phrase.field == field && !phrase.quoted);
    phrases.flat_map(|phrase| phrase.values.clone()).collect()
}

/// A selector's text in a form to which more terms can be joined by `and`.
#[cfg(feature = "tools")]
pub(crate) fn enclosed(text: &str) -> Cow<'_, str> {
    if let Ok(Logic::Any(_)) = syntax::parse(text) { format!("({text})").into() } else { text.into() }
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

/// The selector in a standard spelling, which reads back as the same selector.
impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The term for a scope that leaves out no trainer has nothing to show.
        f.write_str(&self.written(|term| (!term.phrase.values.is_empty()).then(|| term.phrase.to_string())))
    }
}

/// Selectors are equal when they are spelled alike but for spacing and quotes.
impl PartialEq for Selector {
    fn eq(&self, other: &Self) -> bool {
        self.1 == other.1
            && self.0.iter().map(|term| &term.phrase).eq(other.0.iter().map(|term| &term.phrase))
    }
}
