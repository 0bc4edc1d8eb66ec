//! The C interface to behaviour-capture agents. `include/ac.h` is generated from this crate, and
//! `docs/engines.md` is the guide. A game written in Rust uses `ac-core` instead.
//!
//! A pointer that may be null is an `Option` of a reference here, so only text, lists and buffers need `unsafe`.
#![allow(unsafe_code, reason = "exported names and C's pointers need it")]

mod agent;
mod knowledge;
mod learner;
mod live;
mod memory;
mod recorder;
mod row;
mod status;

pub use agent::*;
pub use knowledge::*;
pub use learner::*;
pub use live::*;
pub use memory::*;
pub use recorder::*;
pub use row::*;
pub use status::*;
