//! Who can box.

mod builtin;
mod driver;
mod manners;
mod scripted;

use std::path::{Path, PathBuf};

use ac_core::{Index, Knowledge, Result, Row};

pub use self::driver::{Adaptation, Driver, Thought};
use self::{builtin::Builtin, scripted::Scripted};
use super::BOXING;
use super::game::{Action, Bout, Side};
use crate::common::{Contestant, Sport};

/// Someone to put in the ring. Cloning is cheap.
#[derive(Clone, Debug, Default)]
pub enum Boxer {
    /// The game's own boxer: a scripted state machine, and a hard opponent.
    #[default]
    Builtin,
    /// Does nothing.
    Null,
    /// A scripted brawler who reacts late.
    Weak,
    /// A scripted boxer who circles behind the jab.
    Average,
    /// A scripted counter-puncher who blocks well and throws haymakers.
    Best,
    /// Does one thing, until [`Fight::steer`](super::Fight::steer) says otherwise.
    Repeating(Action),
    /// An agent: see [`Self::agent`], [`Self::adaptive`] and [`Contestant::open`].
    Agent {
        /// Its file's name, or `agent`.
        name: String,
        /// Its file, if it was opened from one.
        path: Option<PathBuf>,
        /// All that it knows, shared by every fight.
        index: Index,
        /// How it changes within a fight, if it does.
        adaptation: Option<Adaptation>,
    },
}

impl Boxer {
    /// The scripted stand-ins for human trainers, weakest first.
    pub const TRAINERS: [Self; 3] = [Self::Weak, Self::Average, Self::Best];

    /// The agent that plays from `knowledge`.
    pub fn agent(knowledge: &Knowledge) -> Self {
        Self::Agent { name: "agent".into(), path: None, index: Index::new(knowledge), adaptation: None }
    }

    /// An agent that starts each [`Fight`](super::Fight) from `knowledge`, and changes during it.
    pub fn adaptive(knowledge: &Knowledge, adaptation: Adaptation) -> Self {
        Self::Agent {
            name: "agent".into(),
            path: None,
            index: Index::new(knowledge),
            adaptation: Some(adaptation),
        }
    }
}

impl Contestant for Boxer {
    const SPORT: Sport = BOXING;
    const NAMED: &[Self] = &[Self::Builtin, Self::Null, Self::Weak, Self::Average, Self::Best];

    fn of_file(name: String, path: &Path, index: Index) -> Self {
        Self::Agent { name, path: Some(path.to_owned()), index, adaptation: None }
    }

    fn name(&self) -> &str {
        match self {
            Self::Builtin => "builtin",
            Self::Null => "null",
            Self::Weak => "weak",
            Self::Average => "average",
            Self::Best => "best",
            Self::Repeating(action) => action.name(),
            Self::Agent { name, .. } => name,
        }
    }
}

/// A boxer's mind during a fight.
#[derive(Clone)]
pub(crate) enum Corner {
    Builtin(Builtin),
    Scripted(Scripted),
    Holding(Action),
    Agent(Box<Driver>),
}

impl Corner {
    pub(crate) fn new(boxer: &Boxer, seed: u64) -> Result<Self> {
        Ok(match boxer {
            Boxer::Builtin => Self::Builtin(Builtin::new(seed)),
            Boxer::Null => Self::Holding(Action::Idle),
            Boxer::Weak => Self::Scripted(Scripted::new(&manners::WEAK, seed)),
            Boxer::Average => Self::Scripted(Scripted::new(&manners::AVERAGE, seed)),
            Boxer::Best => Self::Scripted(Scripted::new(&manners::BEST, seed)),
            Boxer::Repeating(action) => Self::Holding(*action),
            Boxer::Agent { index, adaptation, .. } => {
                Self::Agent(Driver::new(index, *adaptation, seed)?.into())
            }
        })
    }

    /// Between bouts.
    pub(crate) fn reset(&mut self) {
        match self {
            Self::Builtin(builtin) => builtin.reset(),
            Self::Scripted(scripted) => scripted.reset(),
            Self::Holding(_) => {}
            Self::Agent(driver) => driver.reset(),
        }
    }

    /// Only an agent reads `row`.
    pub(crate) fn choose(&mut self, bout: &Bout, side: Side, row: &Row) -> Result<Action> {
        match self {
            Self::Builtin(builtin) => Ok(builtin.choose(bout, side)),
            Self::Scripted(scripted) => Ok(scripted.choose(bout, side)),
            Self::Holding(action) => Ok(*action),
            Self::Agent(driver) => driver.choose(bout, side, row),
        }
    }
}
