//! Tests of the public interface.
#![allow(clippy::unwrap_used)]

mod attributes;
mod blind;
mod cases;
mod closed_loop;
mod contrast;
mod diagnosis;
mod dice;
#[cfg(feature = "tools")]
mod draft_and_tune;
mod explore;
#[cfg(feature = "tools")]
mod fuzz;
mod graphs;
#[cfg(feature = "tools")]
mod held_tuning;
#[cfg(feature = "import")]
mod import;
mod layers;
mod names;
mod nearest_tools;
mod picture;
mod properties;
mod stage;
mod tail;
mod teams;
mod tuning;
mod why;
