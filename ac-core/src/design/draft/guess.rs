//! Giving every column a role: first those that the user gave, then the controls, the takes and the attributes.

use std::borrow::Cow;

use rayon::prelude::*;
use toml_edit::{Item, Table};

use super::controls::{self, Found};
use super::kinds::{self, Acting};
use super::leaks;
use super::roles::{Assignment, Candidate, Role};
use super::survey::{Column, Survey};
use super::takes;
use super::{Settings, behaviour};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::row::fold;
use crate::base::warning::{Warning, WarningKind};
use crate::base::words;
use crate::import::list_of;
use crate::model::profile::Rows;

/// No more columns than this are guessed to be parameters, since each makes every step larger.
const MOST_PARAMETERS: usize = 8;

/// The roles, and what was found on the way to them.
pub(super) struct Guess<'a> {
    /// The rows that have an action, each player's together.
    pub(super) survey: Cow<'a, Survey>,
    pub(super) roles: Assignment,
    pub(super) rows: Rows,
    /// An empty action is no key held, rather than no step.
    pub(super) idle_when_empty: bool,
    /// Each row is a key going down or coming up.
    has_key_events: bool,
    /// Why there is no action, and what it might be.
    pub(super) doubt: Option<(String, Vec<Candidate>)>,
    pub(super) warnings: Vec<Warning>,
}

impl<'a> Guess<'a> {
    /// `keys` are the keys of `[recording]` that the user gave.
    pub(super) fn new(whole: &'a Survey, settings: &Settings, keys: &Table) -> Result<Self> {
        let mut guess = Self {
            survey: Cow::Borrowed(whole),
            roles: Assignment::new(whole),
            rows: Rows::Decisions,
            idle_when_empty: is_set(keys, "idle_when_empty"),
            has_key_events: false,
            doubt: None,
            warnings: Vec::new(),
        };
        guess.take_given(whole, settings, keys)?;
        let are_given = Role::ALL.iter().any(|&role| role.is_control() && guess.roles.has(role));
        if !are_given {
            guess.find_controls(whole);
        }
        guess.find_further_controls(whole, are_given);
        guess.keep_rows_with_actions(keys);
        takes::guess_lanes(&guess.survey, &mut guess.roles);
        let mut lanes = guess.roles.columns(&guess.survey, Role::Player);
        lanes.extend(guess.roles.columns(&guess.survey, Role::Session));
        if let Some(lanes) = lanes.first() {
            guess.survey = Cow::Owned(guess.survey.sorted_by(lanes));
        }
        takes::guess_takes(&guess.survey, &mut guess.roles);
        guess.rows = settings.rows.unwrap_or_else(|| guess.what_a_row_is(settings, keys));
        takes::guess_bookkeeping(&guess.survey, &mut guess.roles, guess.rows);
        guess.sort_the_rest(keys);
        Ok(guess)
    }

    fn what_a_row_is(&self, settings: &Settings, keys: &Table) -> Rows {
        let axes = self.roles.columns(&self.survey, Role::Axis);
        match keys.get("rows").and_then(Item::as_str) {
            Some("frames") => Rows::Frames,
            Some(_) => Rows::Decisions,
            None if self.roles.has(Role::Duration) => Rows::Decisions,
            None if settings.every_frame || is_set(keys, "every_frame") => Rows::Frames,
            None if self.has_key_events || self.is_table_of_choices() => Rows::Decisions,
            None if axes.iter().any(|axis| takes::is_smooth(&self.survey, axis)) => Rows::Frames,
            None => takes::guess_rows(&self.survey, &self.acting(keys).codes),
        }
    }

    /// Whether each row has one of several choices, and nothing in it moves as things do from frame to frame.
    fn is_table_of_choices(&self) -> bool {
        let moves = |column: &Column| {
            column.is_called(takes::TIMES)
                || column.is_numeric() && column.values.len() > 32 && takes::is_smooth(&self.survey, column)
        };
        behaviour::is_one_hot(&self.roles.columns(&self.survey, Role::Button))
            && !self.survey.columns.iter().any(moves)
    }

    /// Finds the columns that behave as controls beside those that there are. If those `are_given`, it adds no axis.
    fn find_further_controls(&mut self, survey: &Survey, are_given: bool) {
        let controls =
            [Role::Action, Role::Button, Role::Axis].map(|role| self.roles.columns(survey, role)).concat();
        for column in self.roles.free(survey) {
            let name = words::excerpt(&column.name);
            let text = if matches!(controls[..], [key] if !self.has_key_events && behaviour::is_key_event(key, column))
            {
                self.roles.guess(column, Role::Action);
                self.has_key_events = true;
                format!("`{name}` says whether a key went down or came up, so it is part of the action")
            } else if !behaviour::is_further_axis(survey, column, &controls) {
                continue;
            } else if are_given {
                self.roles.give(column.place, &column.name, Role::LeftOut, leaks::CONTROL);
                continue;
            } else {
                self.roles.guess(column, Role::Axis);
                format!(
                    "`{name}` behaves like the other controls, so it is an axis; if the player only saw it, give --attributes {name}"
                )
            };
            self.warnings.push(Warning::new(WarningKind::Guess, text));
        }
    }

    fn take_given(&mut self, survey: &Survey, settings: &Settings, keys: &Table) -> Result<()> {
        for (name, role) in &settings.roles {
            self.roles.give(
                require(survey, name)?.place,
                name,
                *role,
                if *role == Role::LeftOut { "you left it out" } else { "" },
            );
        }
        for &role in Role::ALL {
            let names = match role.key() {
                Some(key) => names_under(keys, key),
                None if role == Role::Axis => settings.axes.clone(),
                None => continue,
            };
            for name in names {
                for (name, column) in columns_called(survey, &name)? {
                    let suited = self.suited_role(survey, column, role);
                    self.roles.give(column.place, &name, suited, "");
                }
            }
        }
        for name in &settings.attributes {
            for (name, column) in columns_called(survey, name)? {
                self.roles.give(column.place, &name, kinds::by_values(survey, column), "");
            }
        }
        self.roles.check()
    }

    /// The role that the user must have meant, where the values make nonsense of the one that they gave.
    fn suited_role(&mut self, survey: &Survey, column: &Column, given: Role) -> Role {
        let is_signed =
            [-1.0, 1.0].iter().all(|sign| column.present().any(|value| value.number * sign > 0.0));
        let has_names = column.present().filter(|value| value.word().is_some()).count() > 2;
        let (role, because) = match given {
            Role::Action | Role::Button if controls::is_analog(column) => {
                (Role::Axis, "is an analog control, so it is drafted as an axis")
            }
            Role::Button if is_signed || has_names => {
                (Role::Action, "is more than on or off, so its values are part of the action")
            }
            Role::Take if let Some(role) = takes::marker_role(survey, column) => return role,
            Role::Take
                if !column.is_called("round set hand")
                    && takes::is_interleaved(survey, column)
                    && survey.change_rate(&column.codes) > 0.5
                    && !self.roles.has(Role::Session) =>
            {
                (Role::Session, "changes back and forth, so its rows are taken as interleaved sessions")
            }
            _ => return given,
        };
        let values = words::count(column.present().count(), "value");
        self.warnings.push(Warning::new(
            WarningKind::Guess,
            format!("`{}`, with {values}, {because}", words::excerpt(&column.name)),
        ));
        role
    }

    fn find_controls(&mut self, survey: &Survey) {
        let free = self.roles.free(survey);
        match controls::find(&free) {
            Found::Sure(controls) => {
                for (column, role) in controls {
                    self.roles.guess(column, role);
                }
            }
            Found::ByValues(column) => {
                self.roles.guess(column, Role::Action);
                let values = words::quoted_list(column.commonest().iter().take(4).map(|value| value.name()));
                self.warnings.push(Warning::new(WarningKind::Guess, format!(
                    "no name says what the player did, so `{}` is taken as the action, for values such as {values}",
                    words::excerpt(&column.name)
                )));
            }
            Found::OneHot(columns) => {
                columns.iter().for_each(|column| self.roles.guess(column, Role::Button));
                let names = words::quoted_list(columns.iter().map(|column| &column.name));
                let text = format!(
                    "just one of {names} is on in each row, so together they are taken as the action"
                );
                self.warnings.push(Warning::new(WarningKind::Guess, text));
            }
            Found::Unsure(doubt) => self.doubt = Some((doubt, controls::candidates(&free))),
        }
    }

    /// Lines of other kinds, such as events, form no steps and must not colour the guesses.
    fn keep_rows_with_actions(&mut self, keys: &Table) {
        let controls = self.controls();
        let is_keys = matches!(controls[..], [only] if only.names_keys() && only.filled() < only.codes.len());
        let idle_when_empty = self.roles.has(Role::Action)
            && (self.idle_when_empty || is_keys && !keys.contains_key("idle_when_empty"));
        let may_be_empty = controls.is_empty() || idle_when_empty || self.roles.has(Role::Button);
        let all = self.survey.follows.len();
        let rows: Vec<usize> = (0..all)
            .filter(|&row| may_be_empty || controls.iter().any(|control| !control.value(row).is_missing()))
            .collect();
        self.idle_when_empty = idle_when_empty;
        if !rows.is_empty() && rows.len() < all {
            self.survey = Cow::Owned(self.survey.only(&rows));
        }
    }

    fn controls(&self) -> Vec<&Column> {
        [Role::Action, Role::Button, Role::Axis]
            .iter()
            .flat_map(|&role| self.roles.columns(&self.survey, role))
            .collect()
    }

    pub(super) fn acting(&self, keys: &Table) -> Acting<'_> {
        let axes = self.roles.columns(&self.survey, Role::Axis);
        let same_take = takes::same_take(&self.survey, &self.roles);
        Acting::new(self.controls(), &axes, same_take, self.rows, is_set(keys, "state_after_action"))
    }

    /// Makes each remaining column an attribute, or leaves it out.
    fn sort_the_rest(&mut self, keys: &Table) {
        let (acting, free) = (self.acting(keys), self.roles.free(&self.survey));
        let role_for = |column: &&Column| match kinds::kind(&self.survey, column, &acting) {
            Ok(role) => (column.place, role, String::new()),
            Err(reason) if leaks::is_parameter(&self.survey, column, &acting) => {
                (column.place, Role::Parameter, reason)
            }
            Err(reason) => (column.place, Role::LeftOut, reason),
        };
        let sorted: Vec<_> = free.par_iter().map(role_for).collect();
        let mut room = if self.roles.has(Role::Parameter) { 0 } else { MOST_PARAMETERS };
        for (place, mut role, reason) in sorted {
            let column = &self.survey.columns[place];
            match role {
                Role::Parameter if room == 0 => role = Role::LeftOut,
                Role::Parameter => room -= 1,
                Role::LeftOut if let Some(text) = kinds::unread_number(column) => self.warnings.push(Warning::new(WarningKind::Guess, format!(
                    "`{}` is left out, since `{}` is not a number; mend it or, if it stands for no value, list it in \
                     `missing` under [recording]",
                    words::excerpt(&column.name),
                    words::excerpt(text)
                ))),
                _ => {}
            }
            self.roles.give(place, &column.name, role, &reason);
        }
    }
}

fn is_set(keys: &Table, key: &str) -> bool {
    keys.get(key).and_then(Item::as_bool) == Some(true)
}

/// The one name, or the list of names, that a key has.
pub(super) fn names_under(keys: &Table, key: &str) -> Vec<String> {
    let Some(value) = keys.get(key).and_then(Item::as_value) else { return Vec::new() };
    let values = value.as_array().map_or(vec![value], |list| list.iter().collect());
    values
        .into_iter()
        .map(|value| value.as_str().map_or_else(|| value.to_string().trim().to_owned(), str::to_owned))
        .collect()
}

/// The column of this name; or else the elements of such a list, or the columns in a list of names with commas.
fn columns_called<'a>(survey: &'a Survey, name: &str) -> Result<Vec<(String, &'a Column)>> {
    if let Some(column) = survey.column(name) {
        return Ok(vec![(spelling(name, column), column)]);
    }
    let elements = survey
        .columns
        .iter()
        .filter(|column| list_of(&column.name).is_some_and(|list| fold(list) == fold(name)));
    let elements: Vec<_> = elements.map(|column| (column.name.clone(), column)).collect();
    if !elements.is_empty() {
        return Ok(elements);
    }
    name.split(',').map(|name| require(survey, name).map(|column| (spelling(name, column), column))).collect()
}

/// As the user wrote it, unless the column has another name to tell it from its twin.
fn spelling(name: &str, column: &Column) -> String {
    if fold(name) == fold(&column.name) { name.trim().to_owned() } else { column.name.clone() }
}

fn require<'a>(survey: &'a Survey, name: &str) -> Result<&'a Column> {
    survey.column(name).ok_or_else(|| {
        let hint = words::hint(name, survey.columns.iter().map(|column| column.name.as_str()));
        Error::new(ErrorKind::Argument, format!("there is no column `{}`{hint}", words::excerpt(name)))
    })
}
