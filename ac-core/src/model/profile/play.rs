//! The `[play]` table: how an agent acts on its odds.

use super::difficulty::{self, Difficulty};
use super::section::Entry;
use crate::base::error::Result;

/// How an agent acts on its odds. Unlike `[recording]`, it can be changed without learning again.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlaySettings {
    /// With held controls: by how many frames another action must be due before the agent lets go of the one it holds.
    pub steadiness: f64,
    /// With held controls: the share of what each action is due that is forgotten whenever the agent changes its action.
    pub fading: f64,
    /// After this many decisions among the same few situations, the agent tries something else that was done there.
    pub patience: Option<u32>,
    /// How unlike its own a situation may be for a correction to hold, as a share of the most that two can differ.
    pub correction_reach: f64,
    /// That of every agent which has not been [given its own](crate::Agent::set_difficulty).
    pub difficulty: Difficulty,
}

impl Default for PlaySettings {
    fn default() -> Self {
        Self {
            steadiness: 2.0,
            fading: 0.0,
            patience: None,
            correction_reach: 1.0 / 12.0,
            difficulty: Difficulty::default(),
        }
    }
}

impl PlaySettings {
    /// The highest `steadiness`.
    pub const MOST_STEADINESS: f64 = 1000.0;

    pub(super) fn read(entry: Entry) -> Result<Self> {
        let section = entry.section()?.only(
            &[&["steadiness", "fading", "patience", "character", "correction_reach"][..], &difficulty::KEYS]
                .concat(),
        )?;
        let mut settings = Self { difficulty: Difficulty::read(section)?, ..Self::default() };
        settings.patience = section.optional("patience", Entry::positive)?;
        if let Some(entry) = section.get("steadiness") {
            settings.steadiness = entry.number()?;
            if !(0.0..=Self::MOST_STEADINESS).contains(&settings.steadiness) {
                return Err(entry.error(format!("`steadiness` must be from 0 to {}", Self::MOST_STEADINESS)));
            }
        }
        for (key, share) in
            [("fading", &mut settings.fading), ("correction_reach", &mut settings.correction_reach)]
        {
            let Some(entry) = section.get(key) else { continue };
            *share = entry.number()?;
            if !(0.0..=1.0).contains(share) {
                return Err(entry.error(format!("`{key}` must be from 0 to 1")));
            }
        }
        Ok(settings)
    }
}
