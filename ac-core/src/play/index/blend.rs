//! Whose turn it is, in knowledge that has a blend.

use crate::base::hash;
use crate::model::knowledge::{Knowledge, Origin, Step};

/// How many requests a trainer plays in one turn. With held controls each is one frame.
const SPELL: u64 = 16;
const HELD_SPELL: u64 = 120;

/// The trainers who take turns, known by their place here. It is empty if there is no blend.
#[derive(Clone, Debug, Default)]
pub(crate) struct Blend {
    /// By name, each with their share of play, from 0 to 1.
    pub(crate) trainers: Vec<(String, f64)>,
    spell: u64,
}

/// The turns in which a step counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turns {
    /// Those of the trainer at this place in the blend.
    Of(usize),
    /// What a designer wrote is not to be lost for want of a share.
    All,
    None,
}

impl Turns {
    /// With no turn, everyone's steps count.
    #[inline]
    pub(crate) fn include(self, turn: Option<usize>) -> bool {
        turn.is_none_or(|place| self == Self::Of(place) || self == Self::All)
    }

    /// Differs for each value.
    pub(super) fn number(self) -> u32 {
        match self {
            Self::All => 0,
            Self::None => 1,
            Self::Of(place) => place as u32 + 2,
        }
    }
}

impl Blend {
    pub(super) fn of(knowledge: &Knowledge, live: &[Origin]) -> Self {
        let spell = if knowledge.profile().recording.every_frame { HELD_SPELL } else { SPELL };
        Self { trainers: knowledge.blend_with(live).into_iter().collect(), spell }
    }

    #[inline]
    pub(super) fn turns_of(&self, step: Step) -> Turns {
        match self.trainers.binary_search_by(|(name, _)| name.as_str().cmp(&step.origin.trainer)) {
            Ok(place) => Turns::Of(place),
            Err(_) if self.trainers.is_empty() || step.origin.authored => Turns::All,
            Err(_) => Turns::None,
        }
    }

    /// Whose turn it is at an agent's request.
    ///
    /// The shares are laid round a circle, and each turn moves on by the golden ratio of it. That keeps to them even
    /// over a few turns, where chance would not.
    #[inline]
    pub(crate) fn turn(&self, seed: u64, request: u64) -> Option<usize> {
        let last = self.trainers.len().checked_sub(1)?;
        let angle = hash::mix(seed).wrapping_add((request / self.spell).wrapping_mul(hash::GAMMA));
        let mut point = (angle >> 32) as f64 / (1_u64 << 32) as f64;
        for (place, (_, share)) in self.trainers.iter().enumerate() {
            point -= share;
            if point < 0.0 {
                return Some(place);
            }
        }
        Some(last)
    }
}
