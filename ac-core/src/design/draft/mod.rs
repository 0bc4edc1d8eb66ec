//! Drafting a profile from recordings alone, through a [`Study`] of them.

mod angles;
mod attributes;
mod behaviour;
mod bins;
mod body;
mod controls;
mod following;
mod grid;
mod guess;
mod kinds;
mod leaks;
mod mirror;
mod names;
mod pace;
mod pairs;
mod questions;
mod rate;
mod reading;
mod recording;
mod review;
mod roles;
mod stage;
mod study;
mod survey;
mod takes;

pub use roles::{Candidate, ColumnRole, Role, Roles};
pub use study::{ColumnSpread, Study};
use toml_edit::{Array, Value};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::warning::Warning;
use crate::model::profile::{Profile, Rows};

/// The keys of `[recording]` that hold lists, which a user may write as `a,b,c`.
const LIST_KEYS: [&str; 10] = [
    "buttons",
    "take",
    "take_start",
    "take_end",
    "players",
    "parameters",
    "committed",
    "columns",
    "missing",
    "unroll",
];

/// What the user knows already. The rest is guessed.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The game's name.
    pub name: Option<String>,
    /// The column that holds the action; or its parts, as a JSON list or as `a,b`.
    pub action: Option<String>,
    /// The columns that hold the buttons.
    pub buttons: Vec<String>,
    /// What a row is.
    pub rows: Option<Rows>,
    /// Whether the controls are held, so that every frame is a step. Otherwise that is guessed, unless `rows` is given.
    pub every_frame: bool,
    /// Rows a second, where the recordings do not tell.
    pub rate: Option<f64>,
    /// The columns that hold analog controls.
    pub axes: Vec<String>,
    /// The columns in which a change starts a new take.
    pub take: Vec<String>,
    /// Other keys of `[recording]`, with their values. A value that is not TOML is text.
    pub keys: Vec<(String, String)>,
    /// Columns that are to be attributes, whatever speaks against them.
    pub attributes: Vec<String>,
    /// Columns that are to have exactly these roles.
    pub roles: Vec<(String, Role)>,
}

/// A drafted profile.
#[derive(Clone, Debug)]
pub struct Draft {
    /// It learns the recordings as it stands. Its text has comments.
    pub profile: Profile,
    /// The columns that no attribute reads, each with the reason.
    pub left_out: Vec<ColumnRole>,
    /// What the user should know.
    pub warnings: Vec<Warning>,
    /// What each column is for.
    pub roles: Vec<ColumnRole>,
}

impl Settings {
    /// The part of `[recording]` that is not to be guessed.
    fn given(&self) -> toml_edit::Table {
        let mut table = toml_edit::Table::new();
        table.extend(self.action.as_ref().map(|column| ("action", column)));
        for (key, list) in [("buttons", &self.buttons), ("take", &self.take)] {
            if !list.is_empty() {
                table[key] = list.iter().collect::<Array>().into();
            }
        }
        for (key, text) in &self.keys {
            let value = match text.parse::<Value>() {
                Ok(value) => value,
                Err(_) if LIST_KEYS.contains(&key.trim()) => {
                    text.split(',').map(str::trim).collect::<Array>().into()
                }
                Err(_) => text.into(),
            };
            table[key.trim()] = value.into();
        }
        table
    }
}

fn parse(text: &str) -> Result<Profile> {
    Profile::parse(text).map_err(without_lines)
}

/// A draft's lines are in no file yet, so its errors name none.
fn without_lines(error: Error) -> Error {
    Error::new(ErrorKind::Argument, &error.cause)
}
