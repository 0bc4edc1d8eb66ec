//! Which character a replay plays.

use super::Replay;
use crate::base::error::Result;
use crate::base::symbol::Symbol;
use crate::model::knowledge::Knowledge;
use crate::model::profile::Role;

impl Knowledge {
    /// The knowledge in which an agent plays this character unless it is given another. It keeps the whole cast.
    pub fn with_default_character(&self, name: &str) -> Result<Self> {
        self.with_levels_of(self.profile().with_default_character(Some(name))?)
    }

    /// The knowledge with no other character, so that it follows any recording as this one.
    pub fn as_character(&self, name: &str) -> Result<Self> {
        let profile = self.profile().with_default_character(Some(name))?;
        let only = profile.characters[profile.character(name)?].clone();
        self.with_levels_of(profile.with_cast(&[only])?)
    }
}

impl Replay {
    /// The character that the recording names at a moment, or else the default. `seen` is the situation there.
    pub(super) fn role_at(&self, moment: usize, seen: &[Symbol]) -> Option<Role> {
        let (profile, moment) = (self.index.knowledge().profile(), &self.script.moments[moment]);
        let marked = moment.request.as_ref().and_then(|request| request.character.as_deref());
        // A cell has lost the spelling of a name that reads as a number.
        let find = |name: &str| {
            let is_alike = |other: &str| Symbol::of_name(other) == Symbol::of_name(name);
            profile
                .find_character(name)
                .or_else(|| profile.characters.iter().position(|it| is_alike(&it.name)))
        };
        let character = marked.and_then(find).or(profile.default_character)?;
        let undelayed = moment.undelayed.as_ref().map(|real| {
            Vec::from_iter(
                self.attributes.iter().map(|place| place.map_or(Symbol::MISSING, |place| real[place])),
            )
        });
        Some(self.index.0.cast.role(character, undelayed.as_deref().unwrap_or(seen)))
    }
}
