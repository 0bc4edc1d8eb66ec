//! Everything that the user can ask for. Panels, menus and keys all ask this way, and one place acts.

use std::path::PathBuf;

use ac_core::{
    Edit, StepId,
    explore::{MergeChoices, Selection},
    picture::Focus,
};
use ac_ui::{kit::Shortcut, shell::ShellCommand};
use egui::{Key, Modifiers};

use crate::view::Settings;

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
    /// Asks for a path, and then does this with it.
    Ask(Purpose),
    WithPath(Purpose, PathBuf),
    Edit(EditCommand),
    View(ViewCommand),
    Tab(Tab),
    Search,
    ToggleTable,
    ToggleSidebar,
    /// Plays the knowledge in the game, before and after the unsaved changes.
    PlayIt,
    /// Lets the agent improve in the game.
    Practise,
    /// Opens a step's moment in the game viewer. The id is that of the graph in this epoch.
    Watch(StepId, u64),
}

/// What a path is wanted for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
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
    /// Does the last merge in another way.
    MergeAgain(MergeChoices),
    Author,
    Generalize,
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

pub(crate) static SHORTCUTS: &[Shortcut<Command>] = &[
    Shortcut::new(CTRL, Key::M, "Merge a file…", Command::Ask(Purpose::Merge)),
    Shortcut::new(CTRL, Key::E, "Export as PNG…", Command::Ask(Purpose::Export("png"))),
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
    Shortcut::new(
        NONE,
        Key::Home,
        "Most frequent behaviour",
        Command::View(ViewCommand::Focus(Focus::Frequent)),
    ),
    Shortcut::new(
        NONE,
        Key::O,
        "Overview of the whole level",
        Command::View(ViewCommand::Focus(Focus::Whole)),
    ),
    Shortcut::new(NONE, Key::F, "Fit to the window", Command::View(ViewCommand::Fit)),
    Shortcut::new(NONE, Key::Plus, "Zoom in", Command::View(ViewCommand::ZoomIn)),
    Shortcut::new(NONE, Key::Equals, "Zoom in", Command::View(ViewCommand::ZoomIn)),
    Shortcut::new(NONE, Key::Minus, "Zoom out", Command::View(ViewCommand::ZoomOut)),
    Shortcut::new(CTRL, Key::T, "Table of action nodes", Command::ToggleTable),
    Shortcut::new(CTRL, Key::L, "View settings", Command::ToggleSidebar),
    Shortcut::new(NONE, Key::F5, "Play it", Command::PlayIt),
    Shortcut::new(NONE, Key::F6, "Practise", Command::Practise),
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
