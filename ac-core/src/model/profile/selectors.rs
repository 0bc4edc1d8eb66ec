//! Reading a selector: its names are looked up in a profile.

use std::borrow::Cow;

use super::{Attribute, Profile};
use crate::base::error::Result;
use crate::base::symbol::{Symbol, canonical, number_name};
use crate::base::words;
use crate::model::selector::syntax::{self, Operator, Phrase, Test};
use crate::model::selector::{Alternatives, FIXED_FIELDS, Field, Forms, Selector, Term};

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
        let logic = syntax::parse(text)?;
        let terms = logic.terms().into_iter().zip(logic.memberships());
        let terms = terms.map(|(phrase, among)| Term::new(phrase.clone(), among, profile));
        Ok(Self(terms.collect::<Result<_>>()?, logic.map(&mut |_| ())))
    }

    /// Reads a phase's condition, which asks only about the current situation, with or without `now.`.
    pub fn parse_condition(text: &str, profile: &Profile) -> Result<Self> {
        let selector = Self::parse_filter(text, profile)?;
        match selector.0.iter().find(|term| !matches!(term.field, Field::Now(_) | Field::Situation(_))) {
            Some(term) => Err(term
                .phrase
                .error("a phase goes by the current situation, so it can name only attributes")),
            None => Ok(selector),
        }
    }

    /// Every field that [`parse`](Self::parse) accepts, as it must be written.
    pub(crate) fn fields(profile: &Profile) -> Vec<String> {
        let attributes = profile.attributes.iter().map(|attribute| Self::quote_attribute(&attribute.name));
        let outcomes = attributes.clone().map(|name| format!("outcome.{name}"));
        let fixed = FIXED_FIELDS.iter().map(|(name, _)| (*name).to_owned());
        fixed.chain(attributes.map(Cow::into_owned)).chain(outcomes).collect()
    }
}

impl Term {
    fn new(mut phrase: Phrase, among: Alternatives, profile: &Profile) -> Result<Self> {
        let field = Field::named(&phrase, profile)?;
        // Values are kept and not their display names, so that renaming one changes no ban.
        if let Field::Situation(attribute) | Field::Outcome(attribute) | Field::Now(attribute) = field {
            for value in &mut phrase.values {
                *value = profile.attributes[attribute].value_of(value).to_owned();
            }
        }
        let mut test = match field {
            Field::Action | Field::Tag | Field::Trainer | Field::Recording if phrase.operator.orders() => {
                return Err(phrase.error(format!("`{}` is a name: compare it with = or !=", phrase.field)));
            }
            Field::Action | Field::Trainer | Field::Recording => {
                phrase.test(|name| Ok(Symbol::of_label(name)))?
            }
            Field::Tag => tag_test(&phrase, profile)?,
            Field::Row | Field::Time | Field::Duration => {
                phrase.test(|text| match Symbol::of_name(text) {
                    Symbol::MISSING => Ok(Symbol::MISSING),
                    _ => text.parse().map(Symbol::of_number).map_err(|_| format!("`{text}` is not a number")),
                })?
            }
            Field::Situation(attribute) | Field::Outcome(attribute) | Field::Now(attribute) => {
                let attribute = &profile.attributes[attribute];
                phrase.test(|name| {
                    attribute.symbol_of(name).or_else(|cause| {
                        bin_of_number(name, phrase.operator, attribute).unwrap_or(Err(cause))
                    })
                })?
            }
        };
        let has_column = profile.recording.trainer.is_some() || profile.recording.player.is_some();
        let logged = phrase.values.iter().filter(|_| field == Field::Trainer && has_column);
        let as_logged = logged.map(|value| canonical(value)).collect();
        let settings = &profile.recording;
        let forms = match field {
            Field::Action => Forms::of(&phrase.values, settings),
            Field::Tag => Forms::of(phrase.values.iter().flat_map(|tag| &profile.tags[tag]), settings),
            Field::Situation(place) | Field::Outcome(place) | Field::Now(place) => {
                let is_action = profile.attributes[place].previous().is_some_and(|(of, _)| of == "action");
                let forms =
                    Forms::of(&phrase.values, settings).filter(|_| is_action && !test.operator.orders());
                let names = forms.and_then(|forms| forms.spelled_out(settings)).unwrap_or_default();
                test.values.extend(names.iter().map(|name| Symbol::of_name(name)));
                None
            }
            _ => None,
        };
        Ok(Self { phrase, field, test, among, as_logged, forms, scope: None })
    }
}

/// The bin that holds a plain number. `None` if the text is no number.
///
/// A comparison must fall between two bins: `< 20` and `>= 20` do if 20 is a cut, and `<= 19` and `> 19` do likewise.
fn bin_of_number(text: &str, operator: Operator, attribute: &Attribute) -> Option<Result<Symbol, String>> {
    let number = Some(Symbol::of_name(text).number()).filter(|number| !number.is_nan())?;
    let is_exact = match operator {
        Operator::Is | Operator::IsNot => true,
        Operator::Under | Operator::AtLeast => attribute.cuts.contains(&number),
        Operator::AtMost | Operator::Over => {
            number.fract() == 0.0 && attribute.cuts.contains(&(number + 1.0))
        }
    };
    let bin = attribute.discretize(number);
    Some(is_exact.then_some(bin).ok_or_else(|| {
        let place = bin.number() as usize;
        let mark = if matches!(operator, Operator::Under | Operator::AtMost) { "<" } else { ">=" };
        let around = &attribute.cuts[place.saturating_sub(1)..attribute.cuts.len().min(place + 1)];
        let exact: Vec<String> = around.iter().map(|&cut| format!("`{mark} {}`", number_name(cut))).collect();
        let (name, label) = (&attribute.name, &attribute.labels[place]);
        format!(
            "`{name}` has no bin called `{text}`, and this would split its bin `{label}`; write {}",
            exact.join(" or ")
        )
    }))
}

fn tag_test(phrase: &Phrase, profile: &Profile) -> Result<Test> {
    let mut values = Vec::new();
    for tag in &phrase.values {
        let actions = profile.tags.get(tag).ok_or_else(|| {
            let hint = words::hint(tag, profile.tags.keys().map(String::as_str));
            phrase.error(format!("there is no tag `{}`{hint}", words::excerpt(tag)))
        })?;
        values.extend(actions.iter().map(|action| Symbol::of_label(action)));
    }
    Ok(Test { operator: phrase.operator, values })
}

impl Field {
    fn named(phrase: &Phrase, profile: &Profile) -> Result<Self> {
        let written = format!("{}{}", phrase.prefix, phrase.field);
        let attribute = |name: &str| profile.attributes.iter().position(|attribute| attribute.name == name);
        let scoped = |prefix: &str| attribute(written.strip_prefix(prefix)?);
        let fixed = FIXED_FIELDS.iter().find(|(name, _)| *name == written).map(|&(_, field)| field);
        let special = fixed.or(scoped("outcome.").map(Self::Outcome)).or(scoped("now.").map(Self::Now));
        let plain = attribute(&written).map(Self::Situation);
        let found =
            if phrase.quoted && phrase.prefix.is_empty() { plain.or(special) } else { special.or(plain) };
        found.ok_or_else(|| {
            let mut fields = Selector::fields(profile);
            fields.extend(profile.attributes.iter().map(|attribute| format!("now.{}", attribute.name)));
            let hint = words::hint(&written, fields.iter().map(String::as_str));
            phrase.error(format!("there is no field `{}`{hint}", words::excerpt(&written)))
        })
    }
}
