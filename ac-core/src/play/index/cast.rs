//! The ways in which an index can be played: as the knowledge is, and as each character in each phase.
//!
//! Each has a blend, which says whose turn it is, and leanings. Like a filter, a leaning is split in two: its terms on a
//! step are part of the step's kind, and those on `now.` are asked once for a search.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::symbol::Symbol;
use crate::base::{hash, limits};
use crate::model::knowledge::{Knowledge, Origin, Step};
use crate::model::profile::{Character, Lean, Profile, Role, Style};
use crate::model::selector::Selector;

/// How many requests a trainer plays in one turn. With held controls each is one frame.
const SPELL: u64 = 16;
const HELD_SPELL: u64 = 120;

/// Binary places in a leaning's factor.
pub(crate) const LEAN_BITS: u32 = 16;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cast {
    /// Those who take turns in any blend, by name. They are known by their place here.
    pub(crate) trainers: Vec<String>,
    /// Every different selector that some way leans to.
    pub(crate) leanings: Vec<Selector>,
    /// The way of no character.
    plain: Way,
    characters: Vec<Ways>,
    spell: u64,
}

/// A character's own way, and each phase's with its condition.
#[derive(Clone, Debug, PartialEq)]
struct Ways {
    own: Way,
    phases: Vec<(Selector, Way)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Way {
    /// Each trainer's place and share of play, from 0 to 1. Empty if there is no blend.
    pub(crate) shares: Vec<(usize, f64)>,
    /// Each leaning's place and factor.
    pub(crate) leanings: Vec<(usize, u64)>,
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

impl Cast {
    pub(super) fn of(knowledge: &Knowledge, live: &[Origin]) -> Self {
        let (profile, blend) = (knowledge.profile(), knowledge.blend_with(live));
        let named: BTreeSet<&String> = profile
            .characters
            .iter()
            .flat_map(Character::styles)
            .flat_map(|style| style.blend.keys())
            .collect();
        let stored =
            knowledge.tracks.iter().filter(|track| !track.records.is_empty()).map(|track| &*track.origin);
        let playing = stored.chain(live).map(|origin| &origin.trainer).filter(|name| named.contains(name));
        let mut cast = Self {
            trainers: BTreeSet::from_iter(playing.chain(blend.keys())).into_iter().cloned().collect(),
            leanings: Vec::new(),
            plain: Way::default(),
            characters: Vec::new(),
            spell: if profile.recording.every_frame { HELD_SPELL } else { SPELL },
        };
        cast.plain.shares = cast.placed(&blend);
        for character in &profile.characters {
            let own = cast.way_over(&cast.plain.clone(), &character.style, profile);
            let phases = character.phases.iter().filter_map(|phase| {
                let when = Selector::parse_condition(&phase.when, profile).ok()?.about_now();
                Some((when, cast.way_over(&own, &phase.style, profile)))
            });
            let phases = phases.collect();
            cast.characters.push(Ways { own, phases });
        }
        cast
    }

    /// The shares of those who have steps, by their places.
    fn placed(&self, shares: &BTreeMap<String, f64>) -> Vec<(usize, f64)> {
        let given = shares.iter().filter(|(_, share)| **share > 0.0);
        given.filter_map(|(name, &share)| Some((self.trainers.binary_search(name).ok()?, share))).collect()
    }

    /// `under`, with what a style overrides. A blend of which nobody has steps overrides nothing.
    fn way_over(&mut self, under: &Way, style: &Style, profile: &Profile) -> Way {
        let (mut way, shares) = (under.clone(), self.placed(&style.blend));
        let total: f64 = shares.iter().map(|(_, share)| share).sum();
        if total > 0.0 {
            way.shares = shares.into_iter().map(|(place, share)| (place, share / total)).collect();
        }
        if let Some(leanings) = &style.lean {
            way.leanings.clear();
            for Lean { to, by } in leanings.iter().filter(|lean| lean.by != 1.0) {
                let Ok(selector) = Selector::parse_filter(to, profile) else { continue };
                let known = self.leanings.iter().position(|known| *known == selector);
                let factor = (by * f64::from(1 << LEAN_BITS)).round() as u64;
                way.leanings.push((known.unwrap_or(self.leanings.len()), factor));
                self.leanings.extend(known.is_none().then_some(selector));
            }
        }
        way
    }

    /// The role of a character in a situation.
    #[inline]
    pub(crate) fn role(&self, character: usize, now: &[Symbol]) -> Role {
        Role {
            character,
            phase: self.characters[character].phases.iter().position(|(when, _)| when.holds_now(now)),
        }
    }

    #[inline]
    pub(crate) fn way(&self, role: Option<Role>) -> &Way {
        match role {
            None => &self.plain,
            Some(Role { character, phase: None }) => &self.characters[character].own,
            Some(Role { character, phase: Some(phase) }) => &self.characters[character].phases[phase].1,
        }
    }

    /// The most leanings that one way can have.
    pub(crate) fn most_leanings(&self) -> usize {
        if self.leanings.is_empty() { 0 } else { limits::CHARACTER_PARTS }
    }

    #[inline]
    pub(super) fn turns_of(&self, step: Step) -> Turns {
        match self.trainers.binary_search_by(|name| name.as_str().cmp(step.origin.plays_for())) {
            Ok(place) if !step.origin.authored || self.plain.shares.iter().any(|it| it.0 == place) => {
                Turns::Of(place)
            }
            _ if self.trainers.is_empty() || step.origin.authored => Turns::All,
            _ => Turns::None,
        }
    }

    /// Whose turn it is at an agent's request.
    ///
    /// The shares are laid round a circle, and each turn moves on by the golden ratio of it. That keeps to them even
    /// over a few turns, where chance would not.
    #[inline]
    pub(crate) fn turn(&self, role: Option<Role>, seed: u64, request: u64) -> Option<usize> {
        let shares = &self.way(role).shares;
        let &(last, _) = shares.last()?;
        let angle = hash::mix(seed).wrapping_add((request / self.spell).wrapping_mul(hash::GAMMA));
        let mut point = (angle >> 32) as f64 / (1_u64 << 32) as f64;
        for &(place, share) in shares {
            point -= share;
            if point < 0.0 {
                return Some(place);
            }
        }
        Some(last)
    }
}
