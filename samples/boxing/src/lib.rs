//! The boxing window: a person boxes by keyboard, is recorded, and fights the agent learned from them.
//!
//! This library has no interface to build on; the game itself is in `ac-samples`. Its one item is hidden from these
//! docs: it is public only for the `ac-boxing` program and its tests, and may change in any release.

mod arena;
mod colours;
mod corner;
mod effects;
mod game;
mod gym;
mod keyboard;
mod keys;
mod ringside;
mod scoreboard;
mod screen;
mod takeover;
mod trainer;

#[doc(hidden)]
pub use game::Game;
