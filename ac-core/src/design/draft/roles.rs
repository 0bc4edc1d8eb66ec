//! The part that each column plays in a profile.

use serde::Serialize;

use super::survey::{Column, Survey};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words;
use crate::model::profile::Rows;

/// What a column is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// What the player did. Several such columns are the parts of one action.
    Action,
    /// A control that is held or not.
    Button,
    /// An analog control.
    Axis,
    /// A number that goes with some actions, such as where a pass is aimed.
    Parameter,
    /// A change in it starts a take.
    Take,
    /// It is true on a take's first row.
    TakeStart,
    /// It is true on a take's last row.
    TakeEnd,
    /// When the row was played.
    Time,
    /// How long a decision lasted.
    Duration,
    /// Who played.
    Trainer,
    /// Tells apart players whose rows are interleaved.
    Player,
    /// Tells apart games whose rows are interleaved.
    Session,
    /// An attribute whose values are names.
    Category,
    /// An attribute whose values are cut into bins.
    Quantity,
    /// Nothing reads it.
    LeftOut,
}

impl Role {
    /// Every role.
    pub(crate) const ALL: &[Self] = &[
        Self::Action,
        Self::Button,
        Self::Axis,
        Self::Parameter,
        Self::Category,
        Self::Quantity,
        Self::Take,
        Self::TakeStart,
        Self::TakeEnd,
        Self::Time,
        Self::Duration,
        Self::Trainer,
        Self::Player,
        Self::Session,
        Self::LeftOut,
    ];

    /// Whether it holds something that the player did.
    pub(super) fn is_control(self) -> bool {
        matches!(self, Self::Action | Self::Button | Self::Axis)
    }

    /// The key under `[recording]` that names such columns.
    pub(super) fn key(self) -> Option<&'static str> {
        match self {
            Self::Action => Some("action"),
            Self::Button => Some("buttons"),
            Self::Parameter => Some("parameters"),
            Self::Take => Some("take"),
            Self::TakeStart => Some("take_start"),
            Self::TakeEnd => Some("take_end"),
            Self::Time => Some("time"),
            Self::Duration => Some("duration"),
            Self::Trainer => Some("trainer"),
            Self::Player => Some("player"),
            Self::Session => Some("session"),
            Self::Axis | Self::Category | Self::Quantity | Self::LeftOut => None,
        }
    }
}

/// One column's role.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ColumnRole {
    /// Its name.
    pub column: String,
    /// What it is for.
    pub role: Role,
    /// Why it is no attribute, if it is left out or was guessed to be a parameter. Otherwise empty.
    pub reason: String,
}

/// Columns that may be what the player did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Candidate {
    /// Each with the role that it would have, as [`Settings::roles`](super::Settings::roles) takes them.
    pub columns: Vec<(String, Role)>,
    /// The commonest values of the first.
    pub samples: Vec<String>,
}

/// The role of every column: as given, or else as guessed.
#[derive(Clone, Debug, PartialEq)]
pub struct Roles {
    /// In the recordings' order.
    pub columns: Vec<ColumnRole>,
    /// What a row is.
    pub rows: Rows,
    /// If the action could not be told, the likeliest columns for it, best first.
    pub candidates: Vec<Candidate>,
    /// If the action could not be told, why not.
    pub doubt: Option<String>,
}

/// The roles that a survey's columns have been given so far, in the order of giving.
pub(super) struct Assignment {
    /// Each with the column's place in the survey.
    given: Vec<(usize, ColumnRole)>,
    has_role: Vec<bool>,
}

impl Assignment {
    pub(super) fn new(survey: &Survey) -> Self {
        Self { given: Vec::new(), has_role: vec![false; survey.columns.len()] }
    }

    /// Gives a role to a column that has none. `name` is how the profile is to spell the column.
    pub(super) fn give(&mut self, place: usize, name: &str, role: Role, reason: &str) {
        if !std::mem::replace(&mut self.has_role[place], true) {
            self.given.push((place, ColumnRole { column: name.to_owned(), role, reason: reason.to_owned() }));
        }
    }

    pub(super) fn guess(&mut self, column: &Column, role: Role) {
        self.give(column.place, &column.name, role, "");
    }

    pub(super) fn has(&self, role: Role) -> bool {
        self.given.iter().any(|(_, given)| given.role == role)
    }

    pub(super) fn names(&self, role: Role) -> Vec<&str> {
        self.given
            .iter()
            .filter(|(_, given)| given.role == role)
            .map(|(_, given)| given.column.as_str())
            .collect()
    }

    pub(super) fn columns<'a>(&self, survey: &'a Survey, role: Role) -> Vec<&'a Column> {
        self.given
            .iter()
            .filter(|(_, given)| given.role == role)
            .map(|&(place, _)| &survey.columns[place])
            .collect()
    }

    /// The columns that have no role yet.
    pub(super) fn free<'a>(&self, survey: &'a Survey) -> Vec<&'a Column> {
        survey.columns.iter().filter(|column| !self.has_role[column.place]).collect()
    }

    /// Every role with its column's place, in the survey's order.
    pub(super) fn in_order(&self) -> Vec<&(usize, ColumnRole)> {
        let mut all: Vec<_> = self.given.iter().collect();
        all.sort_by_key(|(place, _)| place);
        all
    }

    /// Fails if several columns have a role that only one can.
    pub(super) fn check(&self) -> Result<()> {
        for role in [Role::Time, Role::Duration, Role::Trainer, Role::Player, Role::Session] {
            let names = self.names(role);
            if let Some(key) = role.key().filter(|_| names.len() > 1) {
                let cause = format!("only one of {} can be the {key}", words::quoted_list(names));
                return Err(Error::new(ErrorKind::Argument, cause));
            }
        }
        Ok(())
    }
}
