//! A boxing game, with scripted trainers and a [`Driver`] that lets an agent box.
//!
//! ```
//! use ac_samples::boxing::{self, Boxer, Pairing};
//!
//! let knowledge = Pairing::new(Boxer::Best, 1).learn(5.0, &boxing::profile())?;
//! let tally = Pairing::new(Boxer::agent(&knowledge), 2).against(Boxer::Null).matches(2)?;
//! assert_eq!(tally.losses, 0);
//! # Ok::<(), ac_core::Error>(())
//! ```

mod boxers;
pub mod experiment;
mod fight;
pub mod game;
mod pairing;
mod sample;
mod sensor;
mod trial;

use std::sync::LazyLock;

use ac_core::Profile;
pub use boxers::{Adaptation, Boxer, Driver, Thought};
pub use fight::Fight;
pub use pairing::{Pairing, Tally, Times, frames_in};
pub use sample::{sample, sample_knowledge, sample_recording, sample_training};
pub use sensor::columns;
pub use trial::Ring;

pub use crate::common::Decisions;
use crate::common::Sport;

const BOXING: Sport = Sport {
    name: "boxing",
    verb: "box",
    contestant: ["boxer", "BOXER"],
    usual_minutes: "15",
    columns,
    has_action,
};

fn has_action(name: &str) -> bool {
    game::Action::named(name).is_some()
}

/// The boxing profile's text.
pub const PROFILE: &str = include_str!("../../profiles/boxing.toml");
/// The variant whose first confidence level is an exact chain search.
pub const PROFILE_EXACT_CHAIN: &str = include_str!("../../profiles/boxing-exact-chain.toml");
/// The profile that the window learns with. It looks for the nearest steps, and so plays well after a minute.
pub const PROFILE_NEAREST: &str = include_str!("../../profiles/boxing-nearest.toml");

/// The profile that the window learns with.
pub fn nearest_profile() -> Profile {
    static PARSED: LazyLock<Profile> =
        LazyLock::new(|| Profile::parse(PROFILE_NEAREST).expect("it is tested"));
    PARSED.clone()
}

/// The boxing profile.
pub fn profile() -> Profile {
    static PARSED: LazyLock<Profile> = LazyLock::new(|| Profile::parse(PROFILE).expect("it is tested"));
    PARSED.clone()
}
