//! Writing profiles: a first draft, the search for a better one, and single changes to its text.

pub mod agent;
pub mod attributes;
pub mod change;
pub mod draft;
pub(crate) mod holds;
pub(crate) mod loops;
pub mod retrain;
pub(crate) mod steps;
pub mod tune;
