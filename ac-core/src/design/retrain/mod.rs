//! Changing what knowledge was learned from or with, and keeping the designer's edits.

mod add;
mod authored;
mod relearn;

pub use add::{Added, add};
pub use relearn::{Relearned, needs_recordings, profile_for_merging, relearn};
