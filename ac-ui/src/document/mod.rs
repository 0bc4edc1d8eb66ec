//! The open knowledge: its history, the files that it is saved to, and a copy that outlives a crash.
//!
//! A [`Document`] is the data. A [`Workspace`] holds a window's document, and asks what must be asked so that no
//! work is lost.

mod disk;
mod recovery;
mod rescue;
mod state;
mod watch;
mod workspace;

pub use recovery::Abandoned;
pub use state::Document;
pub use watch::{Stamp, Watch};
pub use workspace::{Event, Saving, Workspace};
