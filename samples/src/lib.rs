//! Sample games for behaviour capture, built on the public interface of `ac-core` alone.

pub mod boxing;
pub mod common;
pub mod soccer;

use std::sync::Arc;

use ac_core::{Knowledge, trial::Game};

/// The sample game in which this knowledge can play, if there is one.
pub fn game_for(knowledge: &Knowledge) -> Option<Arc<dyn Game>> {
    boxing::Ring::for_knowledge(knowledge).or_else(|| soccer::Ground::for_knowledge(knowledge))
}
