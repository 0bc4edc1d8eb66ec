//! Applying a selector to stored steps.

use super::{Knowledge, Step};
use crate::base::symbol::{MISSING, Symbol};
use crate::base::words;
use crate::model::profile::Attribute;
use crate::model::selector::syntax::Operator;
use crate::model::selector::{Alternatives, Field, Forms, Selector, Term};

impl Selector {
    /// Whether the step meets it, if its terms on `now.` are taken as met.
    #[inline]
    pub fn selects(&self, step: Step) -> bool {
        self.met_by(step).any()
    }

    /// The alternatives of which the step meets every term but those on `now.`.
    #[inline]
    pub(crate) fn met_by(&self, step: Step) -> Alternatives {
        let met = self.passing(|term| term.selects(step));
        // Which they are matters only beside terms on `now.`, and would otherwise tell steps apart for nothing.
        if met.any() && met != Alternatives::ALL && !self.names_now() { Alternatives::ALL } else { met }
    }

    /// Whether it selects the step in a current situation.
    pub(crate) fn selects_in(&self, step: Step, now: &[Symbol]) -> bool {
        self.met_by(step).meet(self.met_now(now))
    }

    /// Whether `step` leads to a selected situation. Terms that are not on attributes ask about the `next` step.
    pub(crate) fn selects_reached(&self, step: Step, next: Option<Step>) -> bool {
        self.passing(|term| match term.field {
            Field::Situation(attribute) | Field::Outcome(attribute) => {
                step.outcome().is_some_and(|outcome| term.test.passes(outcome.symbol(attribute)))
            }
            _ => next.is_some_and(|next| term.selects(next)),
        })
        .any()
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
        for (Term { phrase, field, .. }, value, known) in self.unknown_names(knowledge) {
            let names = display_names(*field, knowledge);
            let (field, hint) = (&phrase.field, words::hint(value, names.chain(known)));
            doubts.push(format!("no step has `{}` as its {field}{hint}", words::excerpt(value)));
        }
        doubts
    }

    /// Each name that no step has, with its term and the names that steps do have there.
    pub(in crate::model) fn unknown_names<'a>(
        &'a self,
        knowledge: &'a Knowledge,
    ) -> Vec<(&'a Term, &'a String, Vec<&'a str>)> {
        let mut unknown = Vec::new();
        for term in self.0.iter().filter(|term| !term.phrase.operator.orders() && term.scope.is_none()) {
            let (known, are_actions): (Vec<&str>, bool) = match term.field {
                Field::Action => (knowledge.actions(), true),
                Field::Trainer => (knowledge.trainers().into_keys().collect(), false),
                Field::Recording => {
                    (knowledge.recordings().map(|origin| &*origin.recording).collect(), false)
                }
                Field::Situation(attribute) | Field::Outcome(attribute) | Field::Now(attribute) => {
                    let source = knowledge.profile.attributes[attribute].previous();
                    (knowledge.values(attribute), source.is_some_and(|(of, _)| of == "action"))
                }
                _ => continue,
            };
            let symbols: Vec<Symbol> =
                known.iter().chain(&[MISSING]).map(|name| Symbol::of_name(name)).collect();
            let has_form = |value: &String| {
                let forms = Forms::of([value], &knowledge.profile.recording).filter(|_| are_actions);
                forms.is_some_and(|forms| known.iter().any(|action| forms.include(action)))
            };
            // A plain number stands for its bin.
            let labels = attribute_of(term.field, knowledge).map_or(&[][..], |attribute| &attribute.labels);
            for (place, value) in term.phrase.values.iter().enumerate() {
                let bin = term.test.values.get(place).map(|bin| bin.number()).filter(|bin| !bin.is_nan());
                let name = bin.and_then(|bin| labels.get(bin as usize)).unwrap_or(value);
                if !symbols.contains(&Symbol::of_name(name)) && !has_form(value) {
                    unknown.push((term, value, known.clone()));
                }
            }
        }
        unknown
    }
}

fn attribute_of(field: Field, knowledge: &Knowledge) -> Option<&Attribute> {
    match field {
        Field::Situation(place) | Field::Outcome(place) | Field::Now(place) => {
            knowledge.profile.attributes.get(place)
        }
        _ => None,
    }
}

/// What else than its values may be written for a field.
fn display_names(field: Field, knowledge: &Knowledge) -> impl Iterator<Item = &str> {
    attribute_of(field, knowledge)
        .into_iter()
        .flat_map(|attribute| attribute.names.values())
        .map(String::as_str)
}

impl Term {
    #[inline]
    fn selects(&self, step: Step) -> bool {
        let value = match self.field {
            Field::Action | Field::Tag => return self.passes_action(step.action_symbol(), || step.action()),
            Field::Trainer => {
                let by_name = || self.passes_trainer(&step.origin.trainer);
                return self.scope.as_ref().map_or_else(by_name, |scope| scope.covers(step.origin));
            }
            Field::Recording => {
                let bore = |name: &String| {
                    self.scope.as_ref().map_or(step.origin.recording == *name, |scope| scope.bore(name, step))
                };
                return self.phrase.values.iter().any(bore) == (self.phrase.operator == Operator::Is);
            }
            Field::Row => Symbol::of_number(step.row.into()),
            Field::Time => Symbol::of_number(step.time),
            Field::Duration => Symbol::of_number(step.duration.into()),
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
