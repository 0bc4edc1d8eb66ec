//! From rows to steps. Learning, following a recording and playing live all go through here, so they cannot disagree.

mod binding;
mod lanes;
mod learner;
mod mirror;
mod observer;
mod stepper;

pub(crate) use binding::Binding;
pub(crate) use lanes::Lanes;
pub use learner::{Learned, Learner, RowAccount};
pub(crate) use observer::{Observer, Sink};
pub(crate) use stepper::{Advance, Ring, Stepper};
