//! Who can play.

mod driver;
mod off_ball;
mod on_ball;
mod scripted;
mod tactics;

use std::path::Path;

use ac_core::{Index, Knowledge, Result};

pub(super) use self::driver::Drivers;
use self::scripted::{Random, Scripted};
use super::SOCCER;
use crate::common::{Contestant, Sport};

/// Four outfield players. Cloning is cheap.
#[derive(Clone, Debug, Default)]
pub enum Team {
    /// The game's own team: scripted, with no reaction time, and hard.
    #[default]
    Builtin,
    /// Does anything that is legal.
    Random,
    /// Plays as `builtin` with the ball, but all four run after it.
    Chasing,
    /// A scripted trainer who keeps close together, and passes short.
    Passing,
    /// A scripted trainer who lobs long balls to forwards who stay up the pitch.
    Direct,
    /// A scripted trainer who goes down the touchlines, and crosses.
    Wings,
    /// An agent for each player, all with the same knowledge: see [`Self::agents`] and [`Contestant::open`].
    Agents {
        /// The file's name, or `agents`.
        name: String,
        /// All that they know.
        index: Index,
    },
}

impl Team {
    /// The scripted stand-ins for human trainers.
    pub const TRAINERS: [Self; 3] = [Self::Passing, Self::Direct, Self::Wings];

    /// The team that plays from `knowledge`.
    pub fn agents(knowledge: &Knowledge) -> Self {
        Self::Agents { name: "agents".into(), index: Index::new(knowledge) }
    }
}

impl Contestant for Team {
    const SPORT: Sport = SOCCER;
    const NAMED: &[Self] =
        &[Self::Builtin, Self::Random, Self::Chasing, Self::Passing, Self::Direct, Self::Wings];

    fn of_file(name: String, _: &Path, index: Index) -> Self {
        Self::Agents { name, index }
    }

    fn name(&self) -> &str {
        match self {
            Self::Builtin => "builtin",
            Self::Random => "random",
            Self::Chasing => "chasing",
            Self::Passing => "passing",
            Self::Direct => "direct",
            Self::Wings => "wings",
            Self::Agents { name, .. } => name,
        }
    }
}

/// A team's mind during a match.
pub(super) enum Mind {
    Random(Random),
    Scripted(Box<Scripted>),
    Agents(Drivers),
}

impl Mind {
    pub(super) fn new(team: &Team, seed: u64) -> Result<Self> {
        let tactics = match team {
            Team::Random => return Ok(Self::Random(Random::new(seed))),
            Team::Agents { index, .. } => return Ok(Self::Agents(Drivers::new(index, seed)?)),
            Team::Builtin => tactics::BUILTIN,
            Team::Chasing => tactics::CHASING,
            Team::Passing => tactics::PASSING,
            Team::Direct => tactics::DIRECT,
            Team::Wings => tactics::WINGS,
        };
        Ok(Self::Scripted(Box::new(Scripted::new(tactics, seed))))
    }
}
