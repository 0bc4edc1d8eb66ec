//! A boxing game, with scripted trainers and a driver that lets an agent box.

mod boxers;
mod dice;
mod fight;
pub mod game;
mod pairing;
mod sensor;

pub use boxers::Boxer;
pub use fight::Fight;
pub use pairing::{Pairing, Tally, Times};
pub use sensor::columns;

/// The boxing profile's text.
pub const PROFILE: &str = include_str!("../../profiles/boxing.toml");
/// The variant whose first confidence level is an exact chain search.
pub const PROFILE_EXACT_CHAIN: &str = include_str!("../../profiles/boxing-exact-chain.toml");
