//! The sample games, through their public interface.
#![allow(clippy::unwrap_used)]

mod agents;
mod corrections;
mod difficulty;
mod experiment;
mod profiles;
mod rules;
mod scripted;
mod soccer;
