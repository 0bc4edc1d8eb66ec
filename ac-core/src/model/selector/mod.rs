//! The small language that picks steps in filters, edits and searches.

mod condition;
mod syntax;

use std::{borrow::Cow, fmt};

pub(crate) use condition::{BoundCondition, Condition};
use syntax::{Operator, Phrase, Test};

use crate::base::error::Result;
use crate::base::symbol::{MISSING, Symbol};
use crate::base::words;
use crate::model::knowledge::{Knowledge, Step};
use crate::model::profile::{Attribute, Profile};

/// Terms joined by `and`, checked against one profile and meaningful only with it.
///
/// ```
/// # let profile = ac_core::Profile::parse("recording.action = 'move'\n[[attribute]]\nname = 'pose'")?;
/// let selector = ac_core::Selector::parse("action=jab, hook and outcome.pose != 'on ropes'", &profile)?;
/// assert_eq!(selector.to_string(), r#"action = jab,hook and outcome.pose != "on ropes""#);
/// # Ok::<(), ac_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Selector(Vec<Term>);

#[derive(Clone, Debug)]
struct Term {
    phrase: Phrase,
    field: Field,
    test: Test,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Field {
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

const FIXED_FIELDS: [(&str, Field); 7] = [
    ("action", Field::Action),
    ("tag", Field::Tag),
    ("trainer", Field::Trainer),
    ("recording", Field::Recording),
    ("row", Field::Row),
    ("time", Field::Time),
    ("duration", Field::Duration),
];

impl Selector {
    /// Reads a selector of stored steps.
    pub fn parse(text: &str, profile: &Profile) -> Result<Self> {
        let selector = Self::parse_filter(text, profile)?;
        match selector.0.iter().find(|term| matches!(term.field, Field::Now(_))) {
            Some(term) => Err(term
                .phrase
                .error("`now.` is the agent's current situation, which only filters and bans have")),
            None => Ok(selector),
        }
    }

    /// Reads a filter's or a ban's selector, which may also ask about `now.`.
    pub fn parse_filter(text: &str, profile: &Profile) -> Result<Self> {
        syntax::parse(text)?
            .into_iter()
            .map(|phrase| Term::new(phrase, profile))
            .collect::<Result<_>>()
            .map(Self)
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

    /// Every field that [`parse`](Self::parse) accepts, as it must be written.
    pub fn fields(profile: &Profile) -> Vec<String> {
        let attributes = profile.attributes().iter().map(|attribute| Self::quote_attribute(&attribute.name));
        let outcomes = attributes.clone().map(|name| format!("outcome.{name}"));
        let fixed = FIXED_FIELDS.iter().map(|(name, _)| (*name).to_owned());
        fixed.chain(attributes.map(Cow::into_owned)).chain(outcomes).collect()
    }

    /// Whether the step meets every term but those on `now.`.
    #[inline]
    pub fn selects(&self, step: Step) -> bool {
        self.0.iter().all(|term| term.selects(step))
    }

    /// Whether `step` leads to a selected situation. Terms that are not on attributes ask about the `next` step.
    pub(crate) fn selects_reached(&self, step: Step, next: Option<Step>) -> bool {
        self.0.iter().all(|term| match term.field {
            Field::Situation(attribute) | Field::Outcome(attribute) => {
                step.outcome().is_some_and(|outcome| term.test.passes(outcome.symbol(attribute)))
            }
            _ => next.is_some_and(|next| term.selects(next)),
        })
    }

    /// Whether the current situation meets every term on `now.`.
    #[inline]
    pub(crate) fn holds_now(&self, now: &[Symbol]) -> bool {
        self.0.iter().all(|term| match term.field {
            Field::Now(attribute) => term.test.passes(now[attribute]),
            _ => true,
        })
    }

    /// Whether a moment of play meets every term. Terms on the trainer or the recording count as met.
    pub(crate) fn holds_of(&self, facts: &Facts) -> bool {
        self.0.iter().all(|term| match term.field {
            Field::Trainer | Field::Recording => true,
            Field::Action | Field::Tag => term.test.passes(facts.action),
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

    /// Like [`doubts`](Self::doubts), but only about near misses.
    pub(crate) fn misspellings(&self, knowledge: &Knowledge) -> Vec<String> {
        let doubts = |Term { phrase, field, .. }: &Term| match *field {
            Field::Action => knowledge.misspelt_actions(&phrase.values),
            Field::Trainer => knowledge.misspelt_trainers(&phrase.values),
            Field::Situation(attribute) | Field::Outcome(attribute) | Field::Now(attribute) => {
                knowledge.misspelt_values(attribute, &phrase.values)
            }
            _ => Vec::new(),
        };
        self.0.iter().flat_map(doubts).collect()
    }

    /// A warning for each action, trainer, recording or category's value that no step has.
    pub(crate) fn doubts(&self, knowledge: &Knowledge) -> Vec<String> {
        let mut doubts = Vec::new();
        for Term { phrase, field, .. } in self.0.iter().filter(|term| !term.phrase.operator.orders()) {
            let known: Vec<&str> = match *field {
                Field::Action => knowledge.actions(),
                Field::Trainer => knowledge.trainers().into_keys().collect(),
                Field::Recording => knowledge.recordings().map(|origin| origin.recording.as_str()).collect(),
                Field::Situation(attribute) | Field::Outcome(attribute) | Field::Now(attribute) => {
                    knowledge.values(attribute)
                }
                _ => continue,
            };
            let symbols: Vec<Symbol> =
                known.iter().chain(&[MISSING]).map(|name| Symbol::of_name(name)).collect();
            for value in phrase.values.iter().filter(|value| !symbols.contains(&Symbol::of_name(value))) {
                let (field, hint) = (&phrase.field, words::hint(value, known.iter().copied()));
                doubts.push(format!("no step has `{}` as its {field}{hint}", words::excerpt(value)));
            }
        }
        doubts
    }
}

/// Fails on text that is no selector under any profile.
pub(crate) fn check_syntax(text: &str) -> Result<()> {
    syntax::parse(text).map(drop)
}

/// A moment of a recording that has not been learned.
pub(crate) struct Facts<'a> {
    pub(crate) situation: &'a [Symbol],
    pub(crate) outcome: Option<&'a [Symbol]>,
    pub(crate) action: Symbol,
    pub(crate) row: u32,
    pub(crate) time: f64,
    pub(crate) duration: u32,
}

impl Term {
    fn new(phrase: Phrase, profile: &Profile) -> Result<Self> {
        let field = Field::named(&phrase, profile)?;
        let test = match field {
            Field::Action | Field::Tag | Field::Trainer | Field::Recording if phrase.operator.orders() => {
                return Err(phrase.error(format!("`{}` is a name: compare it with = or !=", phrase.field)));
            }
            Field::Action | Field::Trainer | Field::Recording => {
                phrase.test(|name| Ok(Symbol::of_name(name)))?
            }
            Field::Tag => tag_test(&phrase, profile)?,
            Field::Row | Field::Time | Field::Duration => {
                phrase.test(|text| match Symbol::of_name(text) {
                    Symbol::MISSING => Ok(Symbol::MISSING),
                    _ => text.parse().map(Symbol::of_number).map_err(|_| format!("`{text}` is not a number")),
                })?
            }
            Field::Situation(attribute) | Field::Outcome(attribute) | Field::Now(attribute) => {
                let attribute = &profile.attributes()[attribute];
                phrase.test(|name| {
                    attribute.symbol_of(name).or_else(|cause| bin_at_cut(&phrase, attribute).ok_or(cause))
                })?
            }
        };
        Ok(Self { phrase, field, test })
    }

    #[inline]
    fn selects(&self, step: Step) -> bool {
        let named = |name: &str| {
            self.phrase.values.iter().any(|value| value == name) == (self.phrase.operator == Operator::Is)
        };
        let value = match self.field {
            Field::Action | Field::Tag => step.action_symbol(),
            Field::Trainer => return named(step.trainer()),
            Field::Recording => return named(step.recording()),
            Field::Row => Symbol::of_number(step.row().into()),
            Field::Time => Symbol::of_number(step.time()),
            Field::Duration => Symbol::of_number(step.duration().into()),
            Field::Situation(attribute) => step.situation().symbol(attribute),
            Field::Outcome(attribute) => match step.outcome() {
                Some(outcome) => outcome.symbol(attribute),
                None => return false,
            },
            Field::Now(_) => return true,
        };
        self.test.passes(value)
    }
}

/// `distance < 20` and `distance >= 20` are exact when 20 is a cut. No other number says anything about bins.
fn bin_at_cut(phrase: &Phrase, attribute: &Attribute) -> Option<Symbol> {
    let number = Symbol::of_name(&phrase.values[0]).number();
    let exact =
        matches!(phrase.operator, Operator::Under | Operator::AtLeast) && attribute.cuts.contains(&number);
    exact.then(|| attribute.discretize(number))
}

fn tag_test(phrase: &Phrase, profile: &Profile) -> Result<Test> {
    let mut values = Vec::new();
    for tag in &phrase.values {
        let actions = profile.tags().get(tag).ok_or_else(|| {
            let hint = words::hint(tag, profile.tags().keys().map(String::as_str));
            phrase.error(format!("there is no tag `{}`{hint}", words::excerpt(tag)))
        })?;
        values.extend(actions.iter().map(|action| Symbol::of_name(action)));
    }
    Ok(Test { operator: phrase.operator, values })
}

impl Field {
    fn named(phrase: &Phrase, profile: &Profile) -> Result<Self> {
        let written = format!("{}{}", phrase.prefix, phrase.field);
        let attribute = |name: &str| profile.attributes().iter().position(|attribute| attribute.name == name);
        let scoped = |prefix: &str| attribute(written.strip_prefix(prefix)?);
        let fixed = FIXED_FIELDS.iter().find(|(name, _)| *name == written).map(|&(_, field)| field);
        let special = fixed.or(scoped("outcome.").map(Self::Outcome)).or(scoped("now.").map(Self::Now));
        let plain = attribute(&written).map(Self::Situation);
        let found =
            if phrase.quoted && phrase.prefix.is_empty() { plain.or(special) } else { special.or(plain) };
        found.ok_or_else(|| {
            let mut fields = Selector::fields(profile);
            fields.extend(profile.attributes().iter().map(|attribute| format!("now.{}", attribute.name)));
            let hint = words::hint(&written, fields.iter().map(String::as_str));
            phrase.error(format!("there is no field `{}`{hint}", words::excerpt(&written)))
        })
    }
}

fn write_joined<'a>(f: &mut fmt::Formatter<'_>, phrases: impl Iterator<Item = &'a Phrase>) -> fmt::Result {
    f.write_str(&phrases.map(Phrase::to_string).collect::<Vec<_>>().join(" and "))
}

/// The selector in a standard spelling, which reads back as the same selector.
impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_joined(f, self.0.iter().map(|term| &term.phrase))
    }
}

/// Selectors are equal when they are spelled alike but for spacing and quotes.
impl PartialEq for Selector {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().map(|term| &term.phrase).eq(other.0.iter().map(|term| &term.phrase))
    }
}
