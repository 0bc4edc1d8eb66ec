//! What can be asked of any window, and what the shell leaves for the window to do.

use std::path::PathBuf;

use crate::{
    document::{Abandoned, Saving},
    studio::{Made, Task},
};

/// A command that means the same in every window. Each window's own commands include these.
#[derive(Clone, Debug, PartialEq)]
pub enum ShellCommand {
    /// Opens other knowledge, asking first if that would lose changes.
    Open(Opening),
    /// Opens the agent that the studio has made, asking likewise.
    OpenNewAgent,
    /// Saves any changes, and opens the file in the suite's other window.
    OpenInOtherWindow,
    /// Opens a page for making or retraining an agent.
    Studio(Task),
    /// Saves the knowledge, and the profile's file if it is known.
    Save,
    /// Asks where to save.
    SaveAs(Saving),
    /// Takes back the last change.
    Undo,
    /// Makes it again.
    Redo,
    /// Lists the keyboard shortcuts.
    Help,
    /// Closes the window, asking first if that would lose work.
    Quit,
}

impl ShellCommand {
    /// Opens the knowledge file at `path`.
    pub fn open(path: PathBuf) -> Self {
        Self::Open(Opening::Files(vec![path]))
    }
}

/// Knowledge to open.
#[derive(Clone, Debug, PartialEq)]
pub enum Opening {
    /// A knowledge file, perhaps among others that go with it.
    Files(Vec<PathBuf>),
    /// The sample that comes with the program.
    Sample,
    /// The open file, as it is on the disk now.
    Again,
}

/// What the window must act on.
pub enum Event {
    /// Nothing unsaved stands in the way: read this, and give it to [`Shell::install`](super::Shell::install).
    Open(Opening),
    /// The same for work that a crash left, which [`Document::restore`](crate::document::Document::restore) reads.
    Restore(Abandoned),
    /// The same for a new agent, which needs no reading.
    Made(Box<Made>),
    /// A change was undone or redone. The text says which.
    Stepped(String),
    /// The knowledge was saved here.
    Saved(PathBuf),
}
