//! Deciding from knowledge, in a game or along a recording.

pub(crate) mod decide;
pub(crate) mod index;
pub(crate) mod live;
pub(crate) mod recorder;
pub(crate) mod reinforce;
pub(crate) mod replay;
pub(crate) mod reward;
pub(crate) mod watcher;
