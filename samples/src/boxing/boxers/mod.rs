//! Who can box.

mod builtin;
mod manners;
mod scripted;

use self::{builtin::Builtin, scripted::Scripted};
use super::game::{Action, Bout, Side};

/// Someone to put in the ring. Cloning is cheap.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Boxer {
    /// The game's own boxer: a hand-written state machine, and a hard opponent.
    Builtin,
    /// Does nothing.
    Null,
    /// A scripted brawler who reacts late.
    Weak,
    /// A scripted boxer who circles behind the jab.
    Average,
    /// A scripted counter-puncher who blocks well and throws haymakers.
    Best,
    /// Does one thing for ever.
    Repeating(Action),
}

impl Boxer {
    /// The scripted stand-ins for human trainers, weakest first.
    pub const TRAINERS: [Self; 3] = [Self::Weak, Self::Average, Self::Best];

    /// The boxer's name.
    pub fn name(&self) -> &str {
        match self {
            Self::Builtin => "builtin",
            Self::Null => "null",
            Self::Weak => "weak",
            Self::Average => "average",
            Self::Best => "best",
            Self::Repeating(action) => action.name(),
        }
    }
}

pub(crate) enum Corner {
    Builtin(Builtin),
    Scripted(Scripted),
    Holding(Action),
}

impl Corner {
    pub(crate) fn new(boxer: &Boxer, seed: u64) -> Self {
        match boxer {
            Boxer::Builtin => Self::Builtin(Builtin::new(seed)),
            Boxer::Null => Self::Holding(Action::Idle),
            Boxer::Weak => Self::Scripted(Scripted::new(&manners::WEAK, seed)),
            Boxer::Average => Self::Scripted(Scripted::new(&manners::AVERAGE, seed)),
            Boxer::Best => Self::Scripted(Scripted::new(&manners::BEST, seed)),
            Boxer::Repeating(action) => Self::Holding(*action),
        }
    }

    /// Between bouts.
    pub(crate) fn reset(&mut self) {
        match self {
            Self::Builtin(builtin) => builtin.reset(),
            Self::Scripted(scripted) => scripted.reset(),
            Self::Holding(_) => {}
        }
    }

    pub(crate) fn choose(&mut self, bout: &Bout, side: Side) -> Action {
        match self {
            Self::Builtin(builtin) => builtin.choose(bout, side),
            Self::Scripted(scripted) => scripted.choose(bout, side),
            Self::Holding(action) => *action,
        }
    }
}
