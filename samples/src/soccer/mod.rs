//! Five-a-side soccer, with scripted trainers and teams of agents.
//!
//! ```
//! use ac_samples::soccer::{self, Pairing, Team};
//!
//! let knowledge = Pairing::new(Team::Direct, 1).learn(3.0, &soccer::profile())?;
//! let tally = Pairing::new(Team::agents(&knowledge), 2).against(Team::Random).matches(1)?;
//! assert_eq!(tally.wins, 1);
//! # Ok::<(), ac_core::Error>(())
//! ```

pub mod experiment;
mod fixture;
pub mod game;
mod manner;
mod pairing;
mod sensor;
mod tally;
mod teams;
mod trial;
mod view;

use std::sync::LazyLock;

use ac_core::{Profile, Result};
pub use fixture::Fixture;
pub use manner::{Likeness, Manner};
pub use pairing::{Pairing, Season};
pub use sensor::columns;
pub use tally::Tally;
pub use teams::Team;
pub use trial::Ground;

use crate::common::Sport;

const SOCCER: Sport = Sport {
    name: "soccer",
    verb: "play",
    contestant: ["team", "TEAM"],
    usual_minutes: "30",
    columns,
    has_action,
};

fn has_action(name: &str) -> bool {
    game::Action::named(name).is_some()
}

/// The soccer profile's text.
pub const PROFILE: &str = include_str!("../../profiles/soccer.toml");

/// The soccer profile.
pub fn profile() -> Profile {
    static PARSED: LazyLock<Profile> = LazyLock::new(|| Profile::parse(PROFILE).expect("it is tested"));
    PARSED.clone()
}

/// The ticks in `minutes`, which must be more than 0 and at most a week.
pub fn ticks_in(minutes: f64) -> Result<u32> {
    Ok(SOCCER.frames_in(minutes)?.div_ceil(game::TICK_FRAMES))
}
