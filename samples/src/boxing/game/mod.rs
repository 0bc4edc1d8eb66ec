//! The rules of the game. Nothing here knows of agents or recordings.
//!
//! All of it is whole-number arithmetic, so a bout is the same on every platform.

mod action;
mod bout;
mod fighter;
mod geometry;
mod pose;
mod strike;

pub use crate::common::Side;
pub use action::{Action, Blow, Hand, Punch, Target};
pub(crate) use action::{Kind, Lean};
pub use bout::{Bout, BoutResult, Event, Verdict};
pub(crate) use fighter::Stun;
pub use fighter::{Animation, Fighter, Totals};
pub use geometry::Point;
pub use pose::Pose;
pub use strike::Landing;

/// Frames a second.
pub const FRAME_RATE: u32 = 60;
/// Millimetres from the centre of the ring to the ropes.
pub const RING_REACH: i32 = 2600;
/// A boxer's radius in millimetres.
pub const BODY_RADIUS: i32 = 240;
/// Health and energy at the start of a bout.
pub const FULL: i32 = 1000;
/// A bout with no knockout after this many frames, ten minutes, is a draw.
pub const BOUT_FRAMES: u32 = 10 * 60 * FRAME_RATE;
