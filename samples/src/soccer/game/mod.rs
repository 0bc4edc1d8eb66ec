//! The rules of five-a-side soccer. They know nothing of agents.
//!
//! Lengths are in metres and times in seconds. The arithmetic is only `+ - * /` and square roots, which every
//! platform rounds alike, so a seed gives the same match everywhere.

mod action;
mod ball;
mod keeper;
mod pitch;
mod play;
mod vector;

pub use crate::common::Side;
pub use action::{Action, Heading, Mate, Order};
pub use ball::Ball;
pub use pitch::{Pitch, Player, Position, Restart, Shirt};
pub use play::{Event, Game};
pub use vector::Vector;

/// Frames a second.
pub const FRAME_RATE: u32 = 60;
/// Players choose what to do once in this many frames, which is a *tick*.
pub const TICK_FRAMES: u32 = 6;
/// The ticks in a match: three minutes.
pub const MATCH_TICKS: u32 = 3 * 60 * FRAME_RATE / TICK_FRAMES;
/// From the centre spot to a goal line.
pub const HALF_LENGTH: f64 = 25.0;
/// From the centre spot to a touchline.
pub const HALF_WIDTH: f64 = 16.0;
/// From the middle of a goal to a post.
pub const HALF_GOAL: f64 = 3.0;

pub(crate) const FRAME: f64 = 1.0 / FRAME_RATE as f64;
pub(crate) const TICK: f64 = FRAME * TICK_FRAMES as f64;
/// The middle of the goal that blue attacks.
pub(crate) const GOAL: Vector = Vector::new(HALF_LENGTH, 0.0);
pub(crate) const TOP_SPEED: f64 = 6.5;
/// A player takes a loose ball that is this near, and no higher than this.
pub(crate) const REACH: f64 = 0.9;
pub(crate) const REACH_HEIGHT: f64 = 1.5;
/// A tackle can win a ball that is this near.
pub(crate) const TACKLE_REACH: f64 = 1.6;
