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

/// Four outfield players. Cloning is cheap.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Team {
    /// The game's own team: scripted, with no reaction time, and hard.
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
    /// An agent for each player, all with the same knowledge: see [`Self::agents`] and [`Self::open`].
    #[non_exhaustive]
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
    const NAMED: [Self; 6] =
        [Self::Builtin, Self::Random, Self::Chasing, Self::Passing, Self::Direct, Self::Wings];

    /// The team that plays from `knowledge`.
    pub fn agents(knowledge: &Knowledge) -> Self {
        Self::Agents { name: "agents".into(), index: Index::new(knowledge) }
    }

    /// The team of this name, or else the agents of this knowledge file.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self> {
        let (path, named) = (name_or_path.as_ref(), Self::NAMED);
        if let Some(team) = named.iter().find(|team| path.as_os_str().eq_ignore_ascii_case(team.name())) {
            return Ok(team.clone());
        }
        let knowledge = SOCCER.load(path, named.iter().map(Self::name))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self::Agents { name, index: Index::new(&knowledge) })
    }

    /// The team's name.
    pub fn name(&self) -> &str {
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
