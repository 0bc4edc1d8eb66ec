//! From rows to steps. Learning, following a recording and playing live all go through here, so they cannot disagree.
//!
//! A `binding` finds the profile's columns in a row. A `stepper` cuts one player's rows into steps. The `observer` runs
//! one for each player (a *lane*) and mirror image, and the `learner` stores the steps that it finishes. A
//! `keeper` holds on to the rows, so that all this can be done again.

mod binding;
mod keeper;
mod lanes;
mod learner;
mod mirror;
mod observer;
mod stepper;

pub(crate) use binding::{Binding, IDLE};
pub(crate) use keeper::Keeper;
pub(crate) use lanes::Lanes;
pub use learner::{Learned, Learner, RowAccount};
pub(crate) use observer::{DEFAULT_TRAINER, Finished, Observer, Sink};
#[cfg(feature = "tools")]
pub(crate) use stepper::shorter_way;
pub(crate) use stepper::{Advance, Ring, Stepper};
