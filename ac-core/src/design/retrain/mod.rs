//! Changing what knowledge was learned from or with, where that takes reading logs.

mod add;
mod instead;
mod relearn;

pub use add::{Added, add, correct};
pub use instead::instead;
pub(crate) use relearn::{logs_wanted, why_logs_are_needed};
pub use relearn::{merge, relearn};
