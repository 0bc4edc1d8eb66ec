//! Deciding: the one procedure, the agent that runs it in a game, and the trace that watches it.
//!
//! An `agent` turns a row into a situation. The `chooser` goes down the ladder. Each kind of level (`exact`, `nearest`)
//! finds candidates, as `piece`s, and `search` rejects and ranks them. At the first level that answers, `draw` picks one.

mod adapting;
mod agent;
mod blend;
mod bound;
mod chooser;
mod corrections;
mod difficulty;
mod draw;
mod exact;
mod explain;
mod leaning;
mod memory;
mod nearest;
mod parameters;
mod piece;
mod rules;
mod rut;
mod search;
mod steady;
mod tipping;
mod trace;
mod votes;

pub(crate) use agent::MOST_CREDITED;
pub use agent::{Agent, Answer, Mode, Snapshot};
pub(crate) use chooser::{Chooser, Detour, Outcome, Pick, Question};
pub(crate) use difficulty::Sight;
pub(crate) use draw::random;
pub(crate) use memory::Memory;
pub(crate) use rules::{CodeFilters, Legal, Rules};
#[cfg(feature = "tools")]
pub(crate) use rut::Rut;
pub use search::Fate;

#[cfg(feature = "tools")]
pub(crate) use steady::Steady;
pub(crate) use trace::Listing;
pub use trace::{Candidate, LevelStatus, LevelTrace, Trace};
