//! The sections that version 2 adds to a snapshot. Saved games depend on them: never change these types.

use serde::{Deserialize, Serialize};

use super::v1::Ring;

pub(super) const MOTION: &str = "motion";

/// The state behind rates of change, steady choice and parameters.
#[derive(Serialize, Deserialize)]
pub(super) struct Motion {
    pub(super) numbers: Ring,
    pub(super) held: Option<u64>,
    pub(super) credits: Vec<(u64, i64)>,
    pub(super) parameters: Vec<f64>,
}
