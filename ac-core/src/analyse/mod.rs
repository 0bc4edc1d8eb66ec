//! Judging an agent: why it decided, where it is weak, and how it differs from another.

pub mod check;
pub mod compare;
pub mod contrast;
pub mod diagnosis;
pub mod diff;
pub(crate) mod follow;
#[doc(hidden)]
pub mod locate;
pub mod outline;
pub mod practice;
mod range;
pub mod scorecard;
pub mod trial;
pub mod why;
