//! The body of a snapshot, as version 1 laid it out. Saved games depend on it: never change these types.
//!
//! Each mirrors the type of the same name in the agent, where its fields are described. Symbols and nodes are `u64`.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    pub(super) shape: u64,
    pub(super) counters: Counters,
    pub(super) stepper: Stepper,
    pub(super) chain: Option<u64>,
    pub(super) recent: Vec<u64>,
    pub(super) waited: bool,
    pub(super) intent: Option<Used>,
    pub(super) now: Vec<u64>,
    pub(super) legal: Legal,
    pub(super) reply: Reply,
    pub(super) credited: Vec<Used>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Counters {
    pub(super) seed: u64,
    pub(super) heaviest: bool,
    pub(super) requests: u64,
    pub(super) waiting: u32,
    pub(super) asked: bool,
    pub(super) reset: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Stepper {
    pub(super) context: Vec<u64>,
    pub(super) started: bool,
    pub(super) last_time: Option<f64>,
    pub(super) steps: Ring,
    pub(super) open: bool,
    pub(super) rows: Ring,
    pub(super) scratch: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Ring {
    pub(super) values: Vec<u64>,
    pub(super) width: usize,
    pub(super) capacity: usize,
    pub(super) len: usize,
    pub(super) newest: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Used {
    pub(super) key: u64,
    pub(super) action: u64,
    pub(super) position: u32,
    pub(super) lineage: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Legal {
    pub(super) symbols: Vec<u64>,
    pub(super) mark: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Reply {
    pub(super) legal: Legal,
    pub(super) heaviest: bool,
    pub(super) level: Option<usize>,
    pub(super) choice: Vec<u8>,
}
