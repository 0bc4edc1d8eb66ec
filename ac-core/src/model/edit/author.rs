//! Sequences of steps written by hand.

use std::{collections::BTreeMap, sync::Arc};

use super::derive::find;
use super::parameters;
use super::{Applied, refusal};
use crate::base::error::Result;
use crate::base::symbol::{self, MISSING, Symbol};
use crate::base::{hash, words};
use crate::model::knowledge::{Code, Knowledge, Origin, Record, RecordingHash, Track, TrackBuilder, Weight};
use crate::model::profile::{Attribute, Profile, Search};

/// Steps that follow one another in a take of their own.
#[derive(Clone, Debug, PartialEq)]
pub struct Sequence {
    /// What the steps give as their recording.
    pub name: String,
    /// What they give as their trainer.
    pub trainer: String,
    /// The steps, in order.
    pub steps: Vec<AuthoredStep>,
}

/// It has no name and no steps, and the trainer of a sequence that names none.
impl Default for Sequence {
    fn default() -> Self {
        Self { name: String::new(), trainer: "authored".to_owned(), steps: Vec::new() }
    }
}

/// One step of a [`Sequence`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AuthoredStep {
    /// What to do.
    pub action: String,
    /// For how many frames.
    pub duration: u32,
    /// Values by attribute name. One left out is derived from the others if it can be. Otherwise it keeps its value
    /// from the step before, or follows its history.
    pub situation: BTreeMap<String, String>,
    /// Numbers by the name of an axis or of a column.
    pub parameters: BTreeMap<String, f64>,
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
        profile.attributes.iter().enumerate().map(read).collect()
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
        for (place, step) in (0..).zip(&self.steps) {
            for (name, &value) in &step.parameters {
                let number = [place, hash::of_text(name), Symbol::of_number(value).bits()];
                sum = number.into_iter().fold(sum, hash::chain);
            }
        }
        RecordingHash(sum)
    }
}

impl Knowledge {
    pub(crate) fn with_sequence(&self, written: &Sequence) -> Result<Applied> {
        let (mut sequence, guessed) = written.completed(&self.profile);
        let mut values = Vec::new();
        for (place, step) in sequence.steps.iter_mut().enumerate() {
            let resolved = parameters::resolve(&self.profile.recording, &step.action, &step.parameters);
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
                correction: None,
            };
            track.push(record, true, codes, steps.get(row as usize + 1).map(|(_, next)| &next[..]));
            track.set_parameters(&values[row as usize]);
        }
        let mut track = track.finish(Origin {
            trainer: sequence.trainer.clone(),
            recording: sequence.name.clone(),
            hash: written.hash(),
            view: String::new(),
            rows: steps.len() as u32,
            authored: true,
        });
        track.guessed = Some(guessed.iter().cloned().collect());
        let others = self.tracks.iter().filter(|other| other.origin.identity() != track.origin.identity());
        let tracks = others.chain([&track]).cloned().collect();
        let knowledge = Self::assemble(self.profile.clone(), Arc::new(vocabulary), tracks)?.in_place_of(self);
        let mut warnings = self.misspelt_in(written);
        warnings.extend(written.guess_warning(&guessed));
        warnings.extend(unreachable_start(sequence, &self.profile));
        Ok(Applied { knowledge, selected: steps.len(), warnings })
    }

    /// The knowledge with a sequence that is on its list. One that has lapsed gives the values that still fit, and is
    /// not taken to hold wherever the others are.
    pub(super) fn with_listed_sequence(self, written: &Sequence, has_lapsed: bool) -> Result<Self> {
        let hash = written.hash();
        let is_it = |track: &Track, hash| track.origin.identity() == (written.trainer.as_str(), hash, "");
        if self.tracks.iter().any(|track| is_it(track, hash) && !track.is_kept()) {
            return Ok(self);
        }
        if !has_lapsed {
            return Ok(self.with_sequence(written)?.knowledge);
        }
        let mut fitting = written.clone();
        for step in &mut fitting.steps {
            step.situation
                .retain(|name, text| find(&self.profile, name).is_some_and(|it| value(it, text).is_ok()));
            step.parameters.retain(|name, _| self.profile.recording.parameter(name).is_some());
        }
        let Ok(Applied { knowledge, .. }) = Self::empty(&self.profile).with_sequence(&fitting) else {
            return Ok(self);
        };
        let track = Track { guessed: None, ..knowledge.tracks[0].with_origin(|origin| origin.hash = hash) };
        Self::joined(&self.profile, &[knowledge.rearranged(vec![track]), self.clone()])
    }

    fn misspelt_in(&self, sequence: &Sequence) -> Vec<String> {
        let mut warnings = self.misspelt_trainers([&sequence.trainer]);
        warnings.extend(self.misspelt_actions(sequence.steps.iter().map(|step| &step.action)));
        for (place, attribute) in self.profile.attributes.iter().enumerate() {
            let given = sequence.steps.iter().filter_map(|step| step.situation.get(&attribute.name));
            warnings.extend(self.misspelt_values(place, given));
        }
        warnings
    }
}

/// An attribute left out of the first step is `missing`, which in play it seldom is. A nearest level does not mind.
fn unreachable_start(sequence: &Sequence, profile: &Profile) -> Option<String> {
    let starting =
        profile.confidence.iter().filter(|level| !level.search.waits() && !level.search.follows_chain());
    let lacking = starting.map(|level| {
        let mut lacking: Vec<&String> =
            profile.attributes_of(level).into_iter().map(|place| &profile.attributes[place].name).collect();
        lacking.retain(|name| {
            !matches!(level.search, Search::Nearest(_)) && !sequence.steps[0].situation.contains_key(*name)
        });
        lacking
    });
    let lacking = words::quoted_list(lacking.min_by_key(Vec::len).filter(|names| !names.is_empty())?);
    Some(format!(
        "the first step of `{}` gives no {lacking}, so it is found only where that is missing",
        sequence.name
    ))
}
