//! A boxing game, with scripted trainers and a driver that lets an agent box.

mod boxers;
mod dice;
mod fight;
pub mod game;
mod pairing;
mod sample;
mod sensor;

use std::sync::LazyLock;

use ac_core::Profile;
pub use boxers::Boxer;
pub use fight::Fight;
pub use pairing::{Pairing, Tally, Times};
pub use sample::{sample_knowledge, sample_training};
pub use sensor::columns;

/// The boxing profile's text.
pub const PROFILE: &str = include_str!("../../profiles/boxing.toml");
/// The variant whose first confidence level is an exact chain search.
pub const PROFILE_EXACT_CHAIN: &str = include_str!("../../profiles/boxing-exact-chain.toml");

/// The boxing profile.
pub fn profile() -> Profile {
    static PARSED: LazyLock<Profile> = LazyLock::new(|| Profile::parse(PROFILE).expect("it is tested"));
    PARSED.clone()
}
