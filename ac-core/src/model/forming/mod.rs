//! From rows to steps. Learning, following a recording and playing live all go through here, so they cannot disagree.
//!
//! A `binding` finds the profile's columns in a row. A `stepper` cuts one player's rows into steps. The `observer` runs
//! one for each player (a *lane*) and mirror image, and the `learner` stores the steps that it finishes.

mod binding;
mod lanes;
mod learner;
mod mirror;
mod observer;
mod stepper;

pub(crate) use binding::Binding;
#[cfg(feature = "import")]
pub(crate) use binding::IDLE;
pub(crate) use lanes::Lanes;
pub use learner::{Learned, Learner, RowAccount};
pub(crate) use observer::{DEFAULT_TRAINER, Finished, Observer, Sink};
pub(crate) use stepper::{Advance, Ring, Stepper};
