//! Which character an agent plays.

use super::Agent;
use crate::base::error::Result;
use crate::model::profile::{Character, Phase, Profile, Role};
use crate::play::index::Index;

/// The character is remembered by name, so the choice outlasts edits, reloading and saved games.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Casting {
    /// Empty for the profile's default.
    pub(super) chosen: String,
    /// In the profile that the agent used last, with the phase of its last request.
    pub(super) role: Option<Role>,
    /// The longest reaction time of any role there.
    pub(super) slowest: u32,
}

impl Casting {
    /// Finds the character in a profile. If it is not there, the default stands in.
    pub(super) fn resolve(&mut self, profile: &Profile, phase: Option<usize>) {
        let character = profile.find_character(&self.chosen).or(profile.default_character);
        self.role = character.map(|character| Role {
            character,
            phase: phase.filter(|&phase| phase < profile.characters[character].phases.len()),
        });
        // With room for any of them, choosing another allocates nothing.
        let reactions =
            profile.characters.iter().flat_map(Character::styles).filter_map(|style| style.reaction);
        self.slowest = reactions.fold(profile.play.difficulty.reaction(), u32::max);
        let longest = profile.characters.iter().map(|character| character.name.len()).max().unwrap_or(0);
        self.chosen.reserve(longest.saturating_sub(self.chosen.len()));
    }

    pub(super) fn phase(&self) -> Option<usize> {
        self.role?.phase
    }
}

impl Agent {
    /// Has it play a character from its next decision on, or with `None` the file's default.
    ///
    /// It fails, and changes nothing, unless the knowledge that it used last has that character. A
    /// [difficulty of its own](Self::set_difficulty) outranks the character's.
    pub fn set_character(&mut self, name: Option<&str>) -> Result<()> {
        name.map(|name| self.binding.profile.character(name)).transpose()?;
        if self.casting.chosen != name.unwrap_or_default() {
            name.unwrap_or_default().clone_into(&mut self.casting.chosen);
            self.casting.resolve(&self.binding.profile, None);
        }
        Ok(())
    }

    /// Goes over to other knowledge now, and not at its next call, so that one of its characters can be chosen.
    pub fn use_knowledge(&mut self, index: &Index) -> Result<()> {
        self.take_up(index.knowledge().profile())
    }

    /// What [`set_character`](Self::set_character) gave it, or a snapshot.
    pub fn own_character(&self) -> Option<&str> {
        Some(self.casting.chosen.as_str()).filter(|name| !name.is_empty())
    }

    /// The character that it plays.
    pub fn character(&self) -> Option<&Character> {
        Some(&self.binding.profile.characters[self.casting.role?.character])
    }

    /// The phase that held at its last decision.
    pub fn phase(&self) -> Option<&Phase> {
        Some(&self.character()?.phases[self.casting.phase()?])
    }

    /// The character that gave the last answer, even if the game has chosen another since.
    pub(crate) fn answering_character(&self) -> Option<&Character> {
        self.binding.profile.characters.get(self.reply.character?)
    }
}
