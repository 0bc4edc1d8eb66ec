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
}

impl Casting {
    /// Finds the character in a profile. If it is not there, the default stands in.
    pub(super) fn resolve(&mut self, profile: &Profile, phase: Option<usize>) {
        let character = profile.find_character(&self.chosen).or(profile.default_character);
        self.role = character.map(|character| Role {
            character,
            phase: phase.filter(|&phase| phase < profile.characters[character].phases.len()),
        });
        // So that choosing another allocates nothing.
        let longest = profile.characters.iter().map(|character| character.name.len()).max().unwrap_or(0);
        self.chosen.reserve(longest.saturating_sub(self.chosen.len()));
    }

    pub(super) fn phase(&self) -> Option<usize> {
        self.role?.phase
    }
}

impl Agent {
    /// Has it play one of the knowledge's characters from its next decision on, or with `None` the file's default.
    ///
    /// It fails, and changes nothing, if there is no such character. A [difficulty of its own](Self::set_difficulty)
    /// outranks the character's.
    pub fn set_character(&mut self, index: &Index, name: Option<&str>) -> Result<()> {
        name.map(|name| index.knowledge().profile().character(name)).transpose()?;
        self.take_up(index.knowledge().profile())?;
        if self.casting.chosen != name.unwrap_or_default() {
            name.unwrap_or_default().clone_into(&mut self.casting.chosen);
            self.casting.resolve(&self.binding.profile, None);
        }
        Ok(())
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
