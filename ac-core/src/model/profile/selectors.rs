//! Reading a selector: its names are looked up in a profile.

use std::borrow::Cow;

use super::{Attribute, Profile};
use crate::base::error::Result;
use crate::base::symbol::{Symbol, canonical};
use crate::base::words;
use crate::model::selector::syntax::{self, Operator, Phrase, Test};
use crate::model::selector::{FIXED_FIELDS, Field, Forms, Selector, Term};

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

    /// Every field that [`parse`](Self::parse) accepts, as it must be written.
    pub(crate) fn fields(profile: &Profile) -> Vec<String> {
        let attributes = profile.attributes.iter().map(|attribute| Self::quote_attribute(&attribute.name));
        let outcomes = attributes.clone().map(|name| format!("outcome.{name}"));
        let fixed = FIXED_FIELDS.iter().map(|(name, _)| (*name).to_owned());
        fixed.chain(attributes.map(Cow::into_owned)).chain(outcomes).collect()
    }
}

impl Term {
    fn new(mut phrase: Phrase, profile: &Profile) -> Result<Self> {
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
                    attribute.symbol_of(name).or_else(|cause| bin_at_cut(&phrase, attribute).ok_or(cause))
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
        Ok(Self { phrase, field, test, as_logged, forms, scope: None })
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
