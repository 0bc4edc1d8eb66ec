//! Everything that the user can ask for. Menus, keys, panels and tests all speak through this.

use std::path::PathBuf;

use ac_core::{Correction, Edit, Knowledge, LevelNumber, Origin, StepId, change::Change, stage::StageChange};
use ac_ui::{kit::Shortcut, play_it::Question, shell::ShellCommand};
use egui::{Key, Modifiers};

/// A kind of place in a recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// Any decision.
    Decision,
    /// No level answered.
    NoAnswer,
    /// A filter rejected a step.
    Rejection,
    /// The chain could not go on.
    BrokenChain,
    /// The answer is not what was really done.
    Disagreement,
    /// The last change altered the odds.
    Changed,
    /// The search box's selector holds.
    Match,
    /// One of the largest errors of the axes.
    AxisError,
    /// Another character or phase begins.
    Phase,
    /// A bookmark.
    Bookmark,
    /// This level answered.
    Level(LevelNumber),
    /// The filter with this number acted.
    Filter(usize),
}

impl Mark {
    /// What one such place is called.
    pub(crate) fn noun(self) -> String {
        match self {
            Self::Decision => "decision".into(),
            Self::NoAnswer => "decision without an answer".into(),
            Self::Rejection => "rejection".into(),
            Self::BrokenChain => "broken chain".into(),
            Self::Disagreement => "disagreement".into(),
            Self::Changed => "changed decision".into(),
            Self::Match => "match".into(),
            Self::AxisError => "large error".into(),
            Self::Phase => "change of phase".into(),
            Self::Bookmark => "bookmark".into(),
            Self::Level(level) => format!("answer from level {level}"),
            Self::Filter(_) => "decision on which this filter acts".into(),
        }
    }
}

/// A page of the side panel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    /// Why this action.
    #[default]
    Why,
    /// The levels and filters.
    Tune,
    /// The four complaints.
    Diagnosis,
    /// The bookmarks.
    Bookmarks,
    /// Held-out recordings and expectations.
    Compare,
}

/// One thing to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Does what it does in every window.
    Shell(ShellCommand),
    /// Asks for a recording to open.
    OpenRecording,
    /// Follows a recording that the knowledge was learned from.
    Follow(Origin),
    /// Changes the profile, as one step of undo.
    Change(Vec<Change>),
    /// Changes the stage.
    Stage(StageChange),
    /// Asks for a picture for the stage.
    ChoosePicture,
    /// Puts the picture in this file on the stage, or on the figure that is being drawn on.
    Picture(PathBuf),
    /// Edits the knowledge.
    Edit(Edit),
    /// Corrects the agent: at this row of the recording in view, it is to do this action.
    DoInstead(usize, String),
    /// Takes a correction back.
    TakeBack(Box<Correction>),
    /// Opens the moment at which a correction was shown.
    VisitCorrection(Box<Correction>),
    /// Offers to search for better levels.
    Tune,
    /// Takes the knowledge with the levels that the search found.
    UseTuned(Box<Knowledge>),
    /// Plays the knowledge in the game, to answer a question about it.
    Trial(Question),
    /// Plays or pauses.
    Play,
    /// Plays this many speeds faster.
    Faster(isize),
    /// Moves by this many rows.
    Step(isize),
    /// Goes to a row.
    GoTo(usize),
    /// Goes to the moment of a row, and keeps to the player who is followed.
    Scrub(usize),
    /// Shows the decisions of one of the recording's players, counted from 0 as they appear, or else everyone's.
    FollowPlayer(Option<usize>),
    /// Goes to the next such place.
    Next(Mark),
    /// Goes to the previous such place.
    Previous(Mark),
    /// Zooms the timeline in by this many doublings.
    Zoom(i32),
    /// Puts the cursor in the search box.
    Find,
    /// Searches for this selector.
    Search(String),
    /// Sets or removes a bookmark at this decision.
    Bookmark,
    /// Renames the bookmark at this row, or with `None` removes it.
    NameBookmark(usize, Option<String>),
    /// Offers to save the bookmark at this row as an expectation.
    Expect(usize),
    /// Opens the trainer's recording at the moment that a step came from.
    Visit(StepId),
    /// Looks in this folder for a trainer's recording, and opens it at this row.
    VisitIn(PathBuf, Origin, usize),
    /// Returns from a trainer's recording.
    Back,
    /// Switches between leaving out and including the recording's own steps.
    IncludeSelf,
    /// Shows a page of the side panel.
    Show(Tab),
    /// Shows the bans, and the edits that have lapsed.
    ShowBans,
    /// Begins to set up a blind test.
    BlindTest,
    /// Shows a message.
    Tell(String),
}

impl Command {
    /// Opens a recording, a profile or knowledge.
    pub fn open(path: PathBuf) -> Self {
        Self::Shell(ShellCommand::OpenFiles(vec![path]))
    }
}

impl From<ShellCommand> for Command {
    fn from(command: ShellCommand) -> Self {
        Self::Shell(command)
    }
}

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;

pub(crate) static SHORTCUTS: &[Shortcut<Command>] = &[
    Shortcut::new(PLAIN, Key::Space, "Play or pause", Command::Play),
    Shortcut::new(PLAIN, Key::ArrowRight, "Next decision", Command::Next(Mark::Decision)),
    Shortcut::new(PLAIN, Key::ArrowLeft, "Previous decision", Command::Previous(Mark::Decision)),
    Shortcut::new(PLAIN, Key::Period, "Next frame", Command::Step(1)),
    Shortcut::new(SHIFT, Key::ArrowRight, "Next frame", Command::Step(1)),
    Shortcut::new(PLAIN, Key::Comma, "Previous frame", Command::Step(-1)),
    Shortcut::new(SHIFT, Key::ArrowLeft, "Previous frame", Command::Step(-1)),
    Shortcut::new(PLAIN, Key::Home, "Start", Command::GoTo(0)),
    Shortcut::new(PLAIN, Key::End, "End, or back to now", Command::GoTo(usize::MAX)),
    Shortcut::new(PLAIN, Key::ArrowUp, "Faster", Command::Faster(1)),
    Shortcut::new(PLAIN, Key::ArrowDown, "Slower", Command::Faster(-1)),
    Shortcut::new(PLAIN, Key::N, "Next without an answer", Command::Next(Mark::NoAnswer)),
    Shortcut::new(SHIFT, Key::N, "Previous without an answer", Command::Previous(Mark::NoAnswer)),
    Shortcut::new(PLAIN, Key::R, "Next rejection", Command::Next(Mark::Rejection)),
    Shortcut::new(SHIFT, Key::R, "Previous rejection", Command::Previous(Mark::Rejection)),
    Shortcut::new(PLAIN, Key::C, "Next broken chain", Command::Next(Mark::BrokenChain)),
    Shortcut::new(SHIFT, Key::C, "Previous broken chain", Command::Previous(Mark::BrokenChain)),
    Shortcut::new(PLAIN, Key::D, "Next disagreement", Command::Next(Mark::Disagreement)),
    Shortcut::new(SHIFT, Key::D, "Previous disagreement", Command::Previous(Mark::Disagreement)),
    Shortcut::new(PLAIN, Key::X, "Next changed decision", Command::Next(Mark::Changed)),
    Shortcut::new(SHIFT, Key::X, "Previous changed decision", Command::Previous(Mark::Changed)),
    Shortcut::new(PLAIN, Key::E, "Largest error of the axes, then the next", Command::Next(Mark::AxisError)),
    Shortcut::new(SHIFT, Key::E, "The error before", Command::Previous(Mark::AxisError)),
    Shortcut::new(CTRL, Key::F, "Find", Command::Find),
    Shortcut::new(PLAIN, Key::F, "Next match", Command::Next(Mark::Match)),
    Shortcut::new(SHIFT, Key::F, "Previous match", Command::Previous(Mark::Match)),
    Shortcut::new(PLAIN, Key::M, "Set or remove bookmark", Command::Bookmark),
    Shortcut::new(PLAIN, Key::B, "Next bookmark", Command::Next(Mark::Bookmark)),
    Shortcut::new(SHIFT, Key::B, "Previous bookmark", Command::Previous(Mark::Bookmark)),
    Shortcut::new(PLAIN, Key::Backspace, "Back from a trainer's recording", Command::Back),
    Shortcut::new(PLAIN, Key::Plus, "Zoom timeline in", Command::Zoom(1)),
    Shortcut::new(PLAIN, Key::Equals, "Zoom timeline in", Command::Zoom(1)),
    Shortcut::new(PLAIN, Key::Minus, "Zoom timeline out", Command::Zoom(-1)),
    Shortcut::new(PLAIN, Key::Num1, "Why", Command::Show(Tab::Why)),
    Shortcut::new(PLAIN, Key::Num2, "Tune", Command::Show(Tab::Tune)),
    Shortcut::new(PLAIN, Key::Num3, "Diagnosis", Command::Show(Tab::Diagnosis)),
    Shortcut::new(PLAIN, Key::Num4, "Bookmarks", Command::Show(Tab::Bookmarks)),
    Shortcut::new(PLAIN, Key::Num5, "Compare", Command::Show(Tab::Compare)),
    Shortcut::new(CTRL, Key::L, "Open recording…", Command::OpenRecording),
    Shortcut::new(PLAIN, Key::F5, "Play it", Command::Trial(Question::BeforeAndAfter)),
    Shortcut::new(PLAIN, Key::F6, "Practise", Command::Trial(Question::Practise)),
];

pub(crate) const GESTURES: &[(&str, &str)] = &[
    ("Click or drag the timeline", "Go there"),
    ("Wheel over the timeline", "Zoom"),
    ("Right-drag the timeline", "Move along it"),
    ("Double-click the timeline", "Show all of it"),
    ("Wheel over the stage", "Zoom in on the players"),
    ("Click a level", "Show its candidates, or edit it"),
    ("Drag a level's number", "Reorder the ladder, under Tune"),
    ("Drop files on the window", "Open them"),
];
