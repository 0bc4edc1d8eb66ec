//! Everything that the user can ask for. Panels, menus and keys all ask this way, and one place acts.

use std::path::PathBuf;

use ac_core::{
    Edit, Knowledge, StepId,
    explore::{MergeChoices, Selection},
};
use ac_ui::{document::Saving, kit::Shortcut, shell::ShellCommand, studio::Task};
use egui::{Key, Modifiers};

use crate::view::{Focus, Settings};

/// The pages of the panel on the right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tab {
    #[default]
    Inspect,
    Sequences,
    Prune,
    Trainers,
    /// The second page of Trainers.
    Contrast,
    History,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    Shell(ShellCommand),
    File(FileCommand),
    Edit(EditCommand),
    View(ViewCommand),
    Tab(Tab),
    Search,
    ToggleTable,
    ToggleSidebar,
    /// Plays the knowledge in the game, before and after the unsaved changes.
    PlayIt,
    /// Opens a step's moment in the game viewer. The id is that of the graph in this epoch.
    Watch(StepId, u64),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FileCommand {
    /// Asks for a path first.
    Ask(Purpose),
    /// Loads the file as something else has changed it, and applies the history's edits to that.
    Reapply,
    Export(PathBuf),
    /// Looks in this folder for the recording of a step, and opens its moment in the game viewer.
    WatchIn(StepId, PathBuf),
    UseProfile(PathBuf),
}

/// What a path is wanted for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Purpose {
    Open,
    Profile,
    Merge,
    ApplyEdits,
    /// With the usual extension.
    Export(&'static str),
    /// The folder that holds this step's recording.
    Recordings(StepId),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum EditCommand {
    /// One step of the history, with its name.
    Apply(String, Vec<Edit>),
    Remove,
    Ban,
    Reweight(f64),
    Merge(PathBuf),
    /// Does the last merge in another way.
    MergeAgain(MergeChoices),
    ApplyFile(PathBuf),
    Author,
    Generalize,
    /// Asks for display names for this attribute, beginning with this value.
    Name(String, String),
    /// Takes the knowledge with its new display names, and the name of the change.
    UseNames(Box<Knowledge>, String),
    GoTo(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ViewCommand {
    Set(Box<Settings>),
    Focus(Focus),
    /// Selects, and brings the selection into the picture.
    Reveal(Selection),
    /// Shows only the steps that this selector finds, and selects them.
    Narrow(String),
    /// Ends the search.
    Widen,
    SelectAll,
    Deselect,
    Expand,
    OpenFiner,
    Back,
    Frequent,
    Overview,
    Arrange,
    Unpin,
    Fit,
    ZoomIn,
    ZoomOut,
}

impl From<ShellCommand> for Command {
    fn from(command: ShellCommand) -> Self {
        Self::Shell(command)
    }
}

impl From<FileCommand> for Command {
    fn from(command: FileCommand) -> Self {
        Self::File(command)
    }
}

impl From<EditCommand> for Command {
    fn from(command: EditCommand) -> Self {
        Self::Edit(command)
    }
}

impl From<ViewCommand> for Command {
    fn from(command: ViewCommand) -> Self {
        Self::View(command)
    }
}

const NONE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

pub(crate) static SHORTCUTS: &[Shortcut<Command>] = &[
    Shortcut::new(
        CTRL,
        Key::N,
        "New agent from recordings…",
        Command::Shell(ShellCommand::Studio(Task::NewAgent(Vec::new()))),
    ),
    Shortcut::new(CTRL, Key::O, "Open…", Command::File(FileCommand::Ask(Purpose::Open))),
    Shortcut::new(CTRL, Key::S, "Save", Command::Shell(ShellCommand::Save)),
    Shortcut::new(CTRL_SHIFT, Key::S, "Save as…", Command::Shell(ShellCommand::SaveAs(Saving::Knowledge))),
    Shortcut::new(CTRL, Key::M, "Merge a file…", Command::File(FileCommand::Ask(Purpose::Merge))),
    Shortcut::new(CTRL, Key::E, "Export as PNG…", Command::File(FileCommand::Ask(Purpose::Export("png")))),
    Shortcut::new(CTRL, Key::Q, "Quit", Command::Shell(ShellCommand::Quit)),
    Shortcut::new(CTRL, Key::Z, "Undo", Command::Shell(ShellCommand::Undo)),
    Shortcut::new(CTRL_SHIFT, Key::Z, "Redo", Command::Shell(ShellCommand::Redo)),
    Shortcut::new(CTRL, Key::Y, "Redo", Command::Shell(ShellCommand::Redo)),
    Shortcut::new(NONE, Key::Delete, "Remove the selection", Command::Edit(EditCommand::Remove)),
    Shortcut::new(CTRL, Key::B, "Ban the selection", Command::Edit(EditCommand::Ban)),
    Shortcut::new(CTRL, Key::F, "Search", Command::Search),
    Shortcut::new(CTRL, Key::A, "Select all shown", Command::View(ViewCommand::SelectAll)),
    Shortcut::new(
        NONE,
        Key::Escape,
        "Select nothing, or end the search",
        Command::View(ViewCommand::Deselect),
    ),
    Shortcut::new(NONE, Key::N, "Show neighbours", Command::View(ViewCommand::Expand)),
    Shortcut::new(NONE, Key::I, "Open into finer nodes", Command::View(ViewCommand::OpenFiner)),
    Shortcut::new(Modifiers::ALT, Key::ArrowLeft, "Previous view", Command::View(ViewCommand::Back)),
    Shortcut::new(NONE, Key::Home, "Most frequent behaviour", Command::View(ViewCommand::Frequent)),
    Shortcut::new(NONE, Key::O, "Overview of the whole level", Command::View(ViewCommand::Overview)),
    Shortcut::new(NONE, Key::F, "Fit to the window", Command::View(ViewCommand::Fit)),
    Shortcut::new(NONE, Key::Plus, "Zoom in", Command::View(ViewCommand::ZoomIn)),
    Shortcut::new(NONE, Key::Equals, "Zoom in", Command::View(ViewCommand::ZoomIn)),
    Shortcut::new(NONE, Key::Minus, "Zoom out", Command::View(ViewCommand::ZoomOut)),
    Shortcut::new(CTRL, Key::T, "Table of action nodes", Command::ToggleTable),
    Shortcut::new(CTRL, Key::L, "View settings", Command::ToggleSidebar),
    Shortcut::new(NONE, Key::F5, "Play it", Command::PlayIt),
    Shortcut::new(NONE, Key::F1, "Keyboard shortcuts", Command::Shell(ShellCommand::Help)),
];

pub(crate) const GESTURES: &[(&str, &str)] = &[
    ("Click", "Select a node or an arrow"),
    ("Ctrl+click", "Add to the selection, or take out"),
    ("Shift+drag", "Select with a box"),
    ("Double-click", "Show a node's neighbours"),
    ("Right-click", "What can be done with it"),
    ("Drag a node", "Move it and pin it there"),
    ("Drag elsewhere", "Pan"),
    ("Wheel", "Zoom"),
    ("Ctrl+Plus, Ctrl+Minus", "Make all text larger or smaller"),
];
