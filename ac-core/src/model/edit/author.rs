//! Sequences of steps written by hand.

use std::{collections::BTreeMap, sync::Arc};

use super::parameters::{self, Numbers};
use super::{Applied, refusal};
use crate::base::error::Result;
use crate::base::symbol::{self, MISSING, Symbol};
use crate::base::{hash, words};
use crate::model::knowledge::{Code, Knowledge, Origin, Record, RecordingHash, TrackBuilder, Weight};
use crate::model::profile::{Attribute, Profile, Search};

/// Steps that follow one another in a take of their own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sequence {
    /// What the steps give as their recording.
    pub name: String,
    /// What they give as their trainer.
    pub trainer: String,
    /// The steps, in order.
    pub steps: Vec<AuthoredStep>,
}

impl Sequence {
    /// The trainer of a sequence that names none.
    pub const DEFAULT_TRAINER: &str = "authored";
}

/// One step of a [`Sequence`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AuthoredStep {
    /// What to do.
    pub action: String,
    /// For how many frames.
    pub duration: u32,
    /// Values by attribute name. One left out is derived from the others if it can be. Otherwise it keeps its value
    /// from the step before, or follows its history.
    pub situation: BTreeMap<String, String>,
}

/// A value with its name, which a category needs if it is new.
type Value = (Symbol, String);

fn missing() -> Value {
    (Symbol::MISSING, MISSING.to_owned())
}

/// A bin may be given by its label or by a number in it.
fn value(attribute: &Attribute, text: &str) -> Result<Value> {
    let text = attribute.value_of(text);
    let number = Symbol::of_name(text).number();
    let by_number =
        |cause| if number.is_nan() { Err(refusal(cause)) } else { Ok(attribute.discretize(number)) };
    Ok((attribute.symbol_of(text).or_else(by_number)?, symbol::canonical(text)))
}

impl Sequence {
    /// The situation of the step that comes after those with the `earlier` situations.
    fn situation(&self, profile: &Profile, earlier: &[Vec<Value>]) -> Result<Vec<Value>> {
        let given = &self.steps[earlier.len()].situation;
        given.keys().try_for_each(|name| profile.attribute(name).map(drop))?;
        let read = |(place, attribute): (usize, &Attribute)| {
            if let Some(text) = given.get(&attribute.name) {
                return value(attribute, text);
            }
            let (of, back) = attribute.previous().unwrap_or((&attribute.name, 1));
            let Some(then) = earlier.len().checked_sub(back) else { return Ok(missing()) };
            let step = &self.steps[then];
            match of {
                _ if attribute.previous().is_none() => Ok(earlier[then][place].clone()),
                "action" => value(attribute, &step.action),
                "duration" => Ok((attribute.discretize(step.duration.into()), step.duration.to_string())),
                name => Ok(profile.attribute(name).map_or(missing(), |input| earlier[then][input].clone())),
            }
        };
        profile.attributes().iter().enumerate().map(read).collect()
    }

    /// Adding the same sequence twice adds it once.
    pub(crate) fn hash(&self) -> RecordingHash {
        let mut sum = hash::of_text(&self.name);
        for step in &self.steps {
            let values = step.situation.iter().flat_map(|(name, value)| [name, value]);
            sum =
                values.chain([&step.action]).map(|text| Symbol::of_name(text).bits()).fold(sum, hash::chain);
            sum = hash::chain(sum, step.duration.into());
        }
        RecordingHash(sum)
    }
}

impl Knowledge {
    pub(crate) fn with_sequence(&self, written: &Sequence, numbers: &[Numbers]) -> Result<Applied> {
        let (mut sequence, guesses) = written.completed(&self.profile);
        let mut values = Vec::new();
        for (place, step) in sequence.steps.iter_mut().enumerate() {
            let resolved = parameters::resolve(self.profile.recording(), &step.action, numbers.get(place));
            let (action, own) = resolved.map_err(|error| error.at(format_args!("step {}", place + 1)))?;
            step.action = action;
            values.push(own);
        }
        let sequence = &sequence;
        if sequence.steps.is_empty() {
            return Err(refusal(format!("the sequence `{}` has no steps", sequence.name)));
        }
        let mut vocabulary = (*self.vocabulary).clone();
        let (mut situations, mut steps) = (Vec::new(), Vec::<(Code, Vec<Code>)>::new());
        for (number, step) in (1..).zip(&sequence.steps) {
            let situation = sequence
                .situation(&self.profile, &situations)
                .map_err(|e| e.at(format_args!("step {number}")))?;
            let values = vocabulary.attributes.iter_mut().zip(&situation);
            let codes = values
                .map(|(names, (symbol, name))| names.intern(*symbol, || name.clone()))
                .collect::<Result<_>>()?;
            match vocabulary
                .actions
                .intern(Symbol::of_label(&step.action), || symbol::canonical(&step.action))?
            {
                0 => return Err(refusal("the action is empty").at(format_args!("step {number}"))),
                action => steps.push((action, codes)),
            }
            situations.push(situation);
        }
        let mut track = TrackBuilder::default();
        for (row, ((action, codes), step)) in (0..).zip(steps.iter().zip(&sequence.steps)) {
            let (duration, weight) = (step.duration, Weight::ONE);
            let record = Record {
                slot: 0,
                row,
                take: 0,
                duration,
                weight,
                time: row.into(),
                action: *action,
                ends_take: false,
            };
            track.push(record, true, codes, steps.get(row as usize + 1).map(|(_, next)| &next[..]));
            track.set_parameters(&values[row as usize]);
        }
        let track = track.finish(Origin {
            trainer: sequence.trainer.clone(),
            recording: sequence.name.clone(),
            hash: written.hash_with(numbers),
            view: String::new(),
            rows: steps.len() as u32,
            authored: true,
        });
        let others = self.tracks.iter().filter(|other| other.origin.identity() != track.origin.identity());
        let tracks = others.chain([&track]).cloned().collect();
        let knowledge =
            Self::assemble(self.profile.clone(), Arc::new(vocabulary), tracks, self.bans.clone())?;
        let mut warnings = self.misspelt_in(written);
        warnings.extend(guesses);
        warnings.extend(unreachable_start(sequence, &self.profile));
        Ok(Applied { knowledge, selected: steps.len(), warnings })
    }

    fn misspelt_in(&self, sequence: &Sequence) -> Vec<String> {
        let mut warnings = self.misspelt_trainers([&sequence.trainer]);
        warnings.extend(self.misspelt_actions(sequence.steps.iter().map(|step| &step.action)));
        for (place, attribute) in self.profile.attributes().iter().enumerate() {
            let given = sequence.steps.iter().filter_map(|step| step.situation.get(&attribute.name));
            warnings.extend(self.misspelt_values(place, given));
        }
        warnings
    }
}

/// An attribute left out of the first step is `missing`, which in play it seldom is.
fn unreachable_start(sequence: &Sequence, profile: &Profile) -> Option<String> {
    let mut fewest: Option<(Vec<&String>, Search)> = None;
    for level in profile.confidence() {
        let mut lacking: Vec<&String> =
            profile.attributes_of(level).into_iter().map(|place| &profile.attributes()[place].name).collect();
        lacking.retain(|name| !sequence.steps[0].situation.contains_key(*name));
        let can_start = !level.search.waits() && !level.search.follows_chain();
        if can_start && fewest.as_ref().is_none_or(|(names, _)| lacking.len() < names.len()) {
            fewest = Some((lacking, level.search));
        }
    }
    let (lacking, search) = fewest.filter(|(names, _)| !names.is_empty())?;
    let effect = match search {
        Search::Nearest(_) => "which costs it as much as the furthest value would at a nearest level",
        _ => "so it is found only where that is missing",
    };
    Some(format!("the first step of `{}` gives no {}, {effect}", sequence.name, words::quoted_list(lacking)))
}
