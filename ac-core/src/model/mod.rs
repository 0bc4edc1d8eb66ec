//! What is learned: profiles, steps and the knowledge that holds them, and the edits that change it.

pub(crate) mod build;
pub(crate) mod corrections;
pub(crate) mod edit;
pub(crate) mod forming;
pub(crate) mod graph;
pub(crate) mod knowledge;
pub(crate) mod losses;
pub(crate) mod network;
pub(crate) mod practice;
pub(crate) mod profile;
pub(crate) mod selector;
