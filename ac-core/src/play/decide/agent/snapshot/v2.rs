//! The sections that version 2 adds to a snapshot. Saved games depend on them: never change these types.

use serde::{Deserialize, Serialize};

use super::v1::Ring;

pub(super) const MOTION: &str = "motion";
pub(super) const DIFFICULTY: &str = "difficulty";
pub(super) const LOOPING: &str = "looping";
pub(super) const CHARACTER: &str = "character";

/// The state behind rates of change, steady choice and parameters.
#[derive(Serialize, Deserialize)]
pub(super) struct Motion {
    pub(super) numbers: Ring,
    pub(super) held: Option<u64>,
    pub(super) credits: Vec<(u64, i64)>,
    pub(super) parameters: Vec<f64>,
}

/// The state behind a reaction time and mistakes.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Handicap {
    /// The agent's own reaction time and rate of mistakes.
    pub(super) own: Option<(u32, f64)>,
    pub(super) sight: Vec<u64>,
    /// What held for the last request.
    pub(super) reaction: u32,
    pub(super) errs: bool,
}

/// The state behind `patience`.
#[derive(Serialize, Deserialize)]
pub(super) struct Looping {
    pub(super) recent: [u64; 8],
    pub(super) length: u32,
    /// Whether the last request was to leave a loop.
    pub(super) leaves: bool,
}

/// Which character the agent plays. Names are empty where there is none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Character {
    pub(super) chosen: String,
    /// The place of the phase that held at the last request, and the character that answered it.
    pub(super) phase: Option<usize>,
    pub(super) answering: String,
}
