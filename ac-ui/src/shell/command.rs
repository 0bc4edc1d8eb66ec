//! What can be asked of any window, by which keys, and what the shell leaves for the window to do.

use std::path::PathBuf;

use ac_core::{Edit, Knowledge, import::Log};
use egui::{Key, Modifiers};

use crate::{document::Saving, kit::Shortcut, studio::Task};

/// A command that means the same in every window. Each window's own commands include these.
#[derive(Clone, Debug, PartialEq)]
pub enum ShellCommand {
    /// Opens other knowledge, asking first if that would lose changes.
    Open(Opening),
    /// Opens knowledge, a recording or a profile, or one of each. They are told apart by their extensions.
    OpenFiles(Vec<PathBuf>),
    /// Asks for a knowledge file to open.
    ChooseKnowledge,
    /// Asks for a profile to use with the open steps.
    ChooseProfile,
    /// Takes the levels and filters of the profile in a file. For one with other attributes, the studio offers to
    /// learn the recordings again.
    UseProfile(PathBuf),
    /// Saves any changes, and opens the file in the suite's other window.
    OpenInOtherWindow,
    /// Opens a page for making or retraining an agent.
    Studio(Task),
    /// Asks for display names for this attribute, beginning with this value.
    Name(String, String),
    /// Asks for a ban, beginning with this selector. It takes the place of the one that the edit lifts, if any.
    Ban(String, Option<Edit>),
    /// Makes these edits, as one change of this name.
    Edit(Vec<Edit>, String),
    /// Takes this knowledge in place of the open one, as a change of this name.
    Replace(Box<Knowledge>, String),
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

/// Knowledge to open.
#[derive(Clone, Debug, PartialEq)]
pub enum Opening {
    /// A knowledge file, and any recording or profile that was named with it.
    File(PathBuf, Vec<PathBuf>),
    /// The sample that comes with the program.
    Sample,
    /// The agent that the studio has made.
    NewAgent,
    /// The open file, as it is on the disk now.
    Again,
    /// The same, with the unsaved edits applied to it.
    AgainWithEdits,
}

/// What the window must act on.
#[derive(Debug)]
pub enum Event {
    /// Other knowledge is open, and came with these.
    Opened(Companions),
    /// The open file was read again, which is a change like any other.
    Reloaded,
    /// The user has given these for the knowledge that is open.
    Given(Companions),
    /// The knowledge was saved here.
    Saved(PathBuf),
}

/// What can be opened beside knowledge.
#[derive(Debug, Default)]
pub struct Companions {
    /// A recording.
    pub recording: Option<Log>,
    /// A profile's file.
    pub profile: Option<PathBuf>,
}

/// A window's `own` keys, and then those that every window has.
pub(super) fn with_shared_keys<C: From<ShellCommand> + Clone>(own: &[Shortcut<C>]) -> Vec<Shortcut<C>> {
    let (ctrl, ctrl_shift) = (Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT);
    let shared = [
        (ctrl, Key::N, "New agent from recordings…", ShellCommand::Studio(Task::NewAgent(Vec::new()))),
        (ctrl, Key::O, "Open knowledge…", ShellCommand::ChooseKnowledge),
        (ctrl, Key::S, "Save", ShellCommand::Save),
        (ctrl_shift, Key::S, "Save as…", ShellCommand::SaveAs(Saving::Knowledge)),
        (ctrl, Key::Z, "Undo", ShellCommand::Undo),
        (ctrl_shift, Key::Z, "Redo", ShellCommand::Redo),
        (ctrl, Key::Y, "Redo", ShellCommand::Redo),
        (ctrl, Key::Q, "Quit", ShellCommand::Quit),
        (Modifiers::NONE, Key::F1, "Keyboard shortcuts", ShellCommand::Help),
    ];
    let shared = shared.map(|(held, key, label, command)| Shortcut::new(held, key, label, command.into()));
    [own, &shared].concat()
}
