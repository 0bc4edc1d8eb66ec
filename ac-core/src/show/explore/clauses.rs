//! A selector as choices from lists: its text read into clauses and written again, and what each list offers.

use crate::base::error::Result;
use crate::base::symbol::{MISSING, Symbol, number_name};
use crate::model::knowledge::{Knowledge, Origin, Step};
use crate::model::profile::{Attribute, Profile, default_labels};
use crate::model::selector::syntax::{self, Operator, Phrase};
use crate::model::selector::{FIXED_FIELDS, Logic, Selector};

use super::naming::moments_where;

/// What a selector is for, which says what it may ask about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Picking recorded steps.
    Steps,
    /// A filter, a ban or a leaning, which may also ask about the current situation.
    Rule,
    /// A phase, which asks only about that.
    Phase,
}

/// Which situation an attribute is read in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tense {
    /// The agent's current one.
    Now,
    /// That of the recorded step.
    Recorded,
    /// The one that the step led to.
    Outcome,
}

/// What a clause asks about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// One of the step's own fields, such as `action`.
    Step(&'static str),
    /// The attribute of this name, which the profile need not have.
    Attribute(String, Tense),
}

/// One term of a selector.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clause {
    /// What it asks about.
    pub subject: Subject,
    /// How it compares.
    pub operator: Operator,
    /// With none, the clause is unfinished, and is left out of the text.
    pub values: Vec<String>,
}

impl Purpose {
    /// Reads a selector for this purpose.
    pub fn parse(self, text: &str, profile: &Profile) -> Result<Selector> {
        match self {
            Self::Steps => Selector::parse(text, profile),
            Self::Rule => Selector::parse_filter(text, profile),
            Self::Phase => Selector::parse_condition(text, profile),
        }
    }

    /// The usual one comes first.
    pub fn tenses(self) -> &'static [Tense] {
        match self {
            Self::Steps => &[Tense::Recorded, Tense::Outcome],
            Self::Rule => &[Tense::Now, Tense::Recorded, Tense::Outcome],
            Self::Phase => &[Tense::Now],
        }
    }

    /// What a clause can ask about, with the commonest first.
    pub fn subjects(self, profile: &Profile) -> Vec<Subject> {
        let fixed = FIXED_FIELDS.iter().map(|&(name, _)| name);
        let fixed = fixed.filter(|&name| self != Self::Phase && (name != "tag" || !profile.tags.is_empty()));
        let (first, last): (Vec<_>, Vec<_>) = fixed.partition(|name| ["action", "tag"].contains(name));
        let attributes =
            profile.attributes.iter().map(|it| Subject::Attribute(it.name.clone(), self.tenses()[0]));
        first
            .into_iter()
            .map(Subject::Step)
            .chain(attributes)
            .chain(last.into_iter().map(Subject::Step))
            .collect()
    }
}

impl Tense {
    /// What a list calls it.
    pub fn label(self) -> &'static str {
        match self {
            Self::Now => "right now",
            Self::Recorded => "as recorded",
            Self::Outcome => "afterwards",
        }
    }

    fn prefix(self) -> &'static str {
        match self {
            Self::Now => "now.",
            Self::Recorded => "",
            Self::Outcome => "outcome.",
        }
    }
}

impl Operator {
    /// What a list calls it.
    pub fn label(self) -> &'static str {
        match self {
            Self::Is => "is",
            Self::IsNot => "is not",
            Self::Under => "is below",
            Self::AtMost => "is at most",
            Self::Over => "is above",
            Self::AtLeast => "is at least",
        }
    }
}

impl Subject {
    /// The field's or the attribute's name.
    pub fn name(&self) -> &str {
        match self {
            Self::Step(name) => name,
            Self::Attribute(name, _) => name,
        }
    }

    fn attribute(&self, profile: &Profile) -> Option<usize> {
        if let Self::Attribute(name, _) = self { profile.attribute(name).ok() } else { None }
    }

    /// Whether its values are any numbers, which no list can offer.
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Step("row" | "time" | "duration"))
    }

    /// The ways in which it can be compared.
    pub fn operators(&self, knowledge: &Knowledge) -> &'static [Operator] {
        use Operator::{AtLeast, AtMost, Is, IsNot, Over, Under};
        let is_ordered = |place: usize| {
            let is_number = |value: &&str| *value == MISSING || !Symbol::of_name(value).number().is_nan();
            knowledge.profile().attributes[place].is_binned() || knowledge.values(place).iter().all(is_number)
        };
        match self.is_number() || self.attribute(knowledge.profile()).is_some_and(is_ordered) {
            true => &[Is, IsNot, Under, AtMost, Over, AtLeast],
            false => &[Is, IsNot],
        }
    }

    /// Each value that it can have, with what people call it.
    pub fn values(&self, knowledge: &Knowledge) -> Vec<(String, String)> {
        let profile = knowledge.profile();
        let alike = |name: &str| (name.to_owned(), name.to_owned());
        let mut values: Vec<(String, String)> = match (self, self.attribute(profile)) {
            (Self::Step("action"), _) => knowledge
                .actions()
                .into_iter()
                .map(|it| (it.to_owned(), profile.action_label(it).into_owned()))
                .collect(),
            (Self::Step("tag"), _) => profile.tags.keys().map(|tag| alike(tag)).collect(),
            (Self::Step("trainer"), _) => knowledge.trainers().into_keys().map(alike).collect(),
            (Self::Step("recording"), _) => {
                knowledge.recordings().map(|origin| alike(&origin.recording)).collect()
            }
            (_, Some(place)) if profile.attributes[place].is_binned() => {
                let attribute = &profile.attributes[place];
                (0..attribute.labels.len()).map(|bin| bin_choice(attribute, bin)).collect()
            }
            (_, Some(place)) => {
                let shown = |value: &str| (value.to_owned(), profile.shown_value(place, value).into_owned());
                knowledge.values(place).into_iter().map(shown).collect()
            }
            (_, None) => Vec::new(),
        };
        values.dedup();
        values
    }
}

/// How a list spells a bin, and what it calls it. Where each bin holds one whole number, that is the number.
fn bin_choice(attribute: &Attribute, bin: usize) -> (String, String) {
    let (cuts, label) = (&attribute.cuts, &attribute.labels[bin]);
    if attribute.labels != default_labels(cuts) {
        return (label.clone(), format!("{label} ({})", default_labels(cuts)[bin]));
    } else if !attribute.has_tiles() {
        return (label.clone(), label.clone());
    }
    let number = number_name(cuts[0] - 1.0 + bin as f64);
    let more = if bin == 0 {
        " or less"
    } else if bin == cuts.len() {
        " or more"
    } else {
        ""
    };
    (number.clone(), number + more)
}

impl Clause {
    /// An unfinished clause.
    pub fn about(subject: Subject) -> Self {
        Self { subject, operator: Operator::Is, values: Vec::new() }
    }

    /// The clauses of a text, always as a group. Only the syntax must be right.
    pub fn read(text: &str, profile: &Profile) -> Result<Logic<Self>> {
        if text.trim().is_empty() {
            return Ok(Logic::All(Vec::new()));
        }
        Ok(match syntax::parse(text)?.map(&mut |phrase| Self::of(phrase, profile)) {
            only @ Logic::Term(_) => Logic::All(vec![only]),
            group => group,
        })
    }

    /// The text of those that are finished.
    pub fn write(clauses: &Logic<Self>, profile: &Profile) -> String {
        clauses.write(&mut |clause| clause.text(profile))
    }

    fn of(phrase: &Phrase, profile: &Profile) -> Self {
        let written = format!("{}{}", phrase.prefix, phrase.field);
        let is_bare = !phrase.quoted || !phrase.prefix.is_empty();
        let fixed =
            FIXED_FIELDS.iter().find(|(name, _)| *name == written).map(|&(name, _)| Subject::Step(name));
        let scoped = [Tense::Now, Tense::Outcome].into_iter().find_map(|tense| {
            Some(Subject::Attribute(written.strip_prefix(tense.prefix())?.to_owned(), tense))
        });
        let subject =
            fixed.or(scoped).filter(|_| is_bare).unwrap_or(Subject::Attribute(written, Tense::Recorded));
        // Each value takes the spelling that the list has for it.
        let listed = |value: &String| {
            let attribute = &profile.attributes[subject.attribute(profile)?];
            if !attribute.is_binned() {
                return Some(attribute.value_of(value).to_owned());
            }
            let alone = Phrase { values: vec![value.clone()], ..phrase.clone() };
            let selector = Selector::parse_filter(&alone.to_string(), profile).ok()?;
            Some(bin_choice(attribute, selector.first_bin()?).0)
        };
        let values =
            phrase.values.iter().map(|value| listed(value).unwrap_or_else(|| value.clone())).collect();
        Self { subject, operator: phrase.operator, values }
    }

    fn text(&self, profile: &Profile) -> Option<String> {
        let field = match &self.subject {
            Subject::Step(name) => (*name).to_owned(),
            Subject::Attribute(name, tense) => {
                format!("{}{}", tense.prefix(), Selector::quote_attribute(name))
            }
        };
        let (operator, values) = (self.operator, self.values.clone());
        let mut phrase = Phrase { prefix: String::new(), field, quoted: false, operator, values };
        let first = self.values.first()?;
        // The number of an outer bin need not be a cut, and then only its label can be compared with.
        if let Some(attribute) = self.subject.attribute(profile).map(|place| &profile.attributes[place])
            && operator.orders()
            && Selector::parse_filter(&phrase.to_string(), profile).is_err()
            && let Some(bin) = (0..attribute.labels.len()).find(|&bin| bin_choice(attribute, bin).0 == *first)
        {
            phrase.values = vec![attribute.labels[bin].clone()];
        }
        Some(phrase.to_string())
    }
}

/// The recorded decisions that a selector is about. Its terms on `now.` are asked of each one's own situation.
#[derive(Clone, Debug, PartialEq)]
pub struct Reach {
    /// How many they are.
    pub decisions: usize,
    /// The recording that has most of them, and the rows of a few.
    pub moments: Option<(Origin, Vec<usize>)>,
    /// A warning for each name that no step has.
    pub doubts: Vec<String>,
}

impl Reach {
    /// With up to `most` moments to watch.
    pub fn of(knowledge: &Knowledge, selector: &Selector, most: usize) -> Self {
        let selector = selector.about_own_situation();
        let picks = |step: Step| selector.selects(step);
        Self {
            decisions: knowledge.steps().filter(|&step| picks(step)).count(),
            moments: moments_where(knowledge, picks, most),
            doubts: knowledge.doubts(&selector),
        }
    }
}
