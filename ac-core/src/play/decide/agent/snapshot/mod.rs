//! An agent's state as a value, for rollback and saved games.

mod convert;
mod v1;
mod v2;

use serde::Serialize;

use super::{Agent, Counters, MOST_CREDITED, Marks, Reply};
use crate::base::codec::{self, Format, Section};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::symbol::Symbol;
use crate::model::forming::Stepper;
use crate::model::profile::Difficulty;
use crate::play::decide::chooser::Used;
use crate::play::decide::difficulty::Sight;
use crate::play::decide::memory::Memory;
use crate::play::decide::rules::Legal;
use crate::play::decide::rut::Rut;

const FORMAT: Format = Format {
    magic: *b"ACTAGENT",
    version: 2,
    sections: &[v2::MOTION, v2::DIFFICULTY, v2::LOOPING, v2::CHARACTER],
    noun: "snapshot",
};

/// Everything that an agent's later answers depend on, but its knowledge and its filters in code.
#[derive(Clone, Debug)]
pub struct Snapshot(State);

#[derive(Clone, Debug)]
struct State {
    /// A hash of the attributes that the history is made of.
    shape: u64,
    counters: Counters,
    stepper: Stepper,
    memory: Memory,
    intent: Option<Used>,
    now: Vec<Symbol>,
    legal: Legal,
    reply: Reply,
    credited: Vec<Used>,
    difficulty: Option<Difficulty>,
    sight: Sight,
    rut: Rut,
    character: v2::Character,
}

fn section(name: &'static str, contents: &impl Serialize) -> Section<'static> {
    let mut bytes = Vec::new();
    codec::append(&mut bytes, contents);
    Section { name, bytes: bytes.into() }
}

impl Snapshot {
    /// Bytes for a saved game. They hold no ids, so they outlast edits to the knowledge.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut sections = Vec::new();
        sections.extend(self.0.motion().map(|motion| section(v2::MOTION, &motion)));
        sections.extend(self.0.handicap().map(|handicap| section(v2::DIFFICULTY, &handicap)));
        sections.extend(self.0.looping().map(|looping| section(v2::LOOPING, &looping)));
        let character = Some(&self.0.character).filter(|it| **it != v2::Character::default());
        sections.extend(character.map(|character| section(v2::CHARACTER, character)));
        FORMAT.encode(&v1::State::from(&self.0), &sections)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (body, sections) = FORMAT.decode::<v1::State>(bytes)?;
        let mut state = State::from(body);
        if let Some(section) = sections.iter().find(|section| section.name == v2::MOTION) {
            state.set_motion(FORMAT.contents(&section.bytes)?);
        }
        if let Some(section) = sections.iter().find(|section| section.name == v2::DIFFICULTY) {
            state
                .set_handicap(FORMAT.contents(&section.bytes)?)
                .map_err(|error| FORMAT.damaged(&error.cause))?;
        }
        if let Some(section) = sections.iter().find(|section| section.name == v2::LOOPING) {
            state.set_looping(FORMAT.contents(&section.bytes)?);
        }
        if let Some(section) = sections.iter().find(|section| section.name == v2::CHARACTER) {
            state.character = FORMAT.contents(&section.bytes)?;
        }
        Ok(Self(state))
    }
}

impl Agent {
    /// Its state now.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(State {
            shape: self.binding.shape(),
            counters: self.counters,
            stepper: self.stepper.clone(),
            memory: self.chooser.memory.clone(),
            intent: self.chooser.intent,
            now: self.chooser.search.now.clone(),
            legal: self.legal.clone(),
            reply: self.reply.clone(),
            credited: self.credited.iter().copied().collect(),
            difficulty: self.difficulty,
            sight: self.sight.clone(),
            rut: self.rut,
            character: v2::Character {
                chosen: self.casting.chosen.clone(),
                phase: self.casting.phase(),
                answering: self.answering_character().map_or(String::new(), |it| it.name.clone()),
            },
        })
    }

    /// Goes back to a snapshot, which may be another agent's. It fails if that one had other attributes.
    pub fn restore(&mut self, Snapshot(state): &Snapshot) -> Result<()> {
        let fits = state.shape == self.binding.shape()
            && self.stepper.admits(&state.stepper)
            && state.now.len() == self.chooser.search.now.len()
            && state.sight.0.len().is_multiple_of(state.now.len())
            && state.credited.len() <= MOST_CREDITED;
        if !fits {
            return Err(Error::new(
                ErrorKind::Mismatch,
                "the snapshot is of an agent whose profile has other attributes",
            ));
        }
        self.counters = state.counters;
        self.stepper.clone_from(&state.stepper);
        self.chooser.memory.assign(&state.memory);
        self.chooser.intent = state.intent;
        self.chooser.search.now.copy_from_slice(&state.now);
        self.legal.assign(&state.legal);
        self.credited.clear();
        self.credited.extend(&state.credited);
        self.reply.assign(&state.reply);
        self.sight.0.clone_from(&state.sight.0);
        self.rut = state.rut;
        self.casting.chosen.clone_from(&state.character.chosen);
        self.casting.resolve(&self.binding.profile, state.character.phase);
        self.reply.character = self.binding.profile.find_character(&state.character.answering);
        self.set_difficulty(state.difficulty);
        self.marks = Marks::default();
        Ok(())
    }
}
