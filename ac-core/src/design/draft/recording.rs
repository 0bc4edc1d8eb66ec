//! Writing the `[recording]` table from the columns' roles.

use toml_edit::{Array, Table, Value, value};

use super::guess::Guess;
use super::roles::Role;
use super::takes;
use crate::model::profile::Rows;

/// The roles that `[recording]` names, in the order of their keys, each with what it means.
const MEANINGS: [(Role, &str); 11] = [
    (Role::Action, "what the player did"),
    (Role::Button, "what the player did"),
    (Role::Parameter, "numbers that go with an action; an answer gives them back"),
    (Role::Take, "a change here starts a new take, as a new file does"),
    (Role::TakeStart, "true on the first row of a take"),
    (Role::TakeEnd, "true on the last row of a take"),
    (Role::Time, "when a step was played"),
    (Role::Duration, "how long the action lasted"),
    (Role::Trainer, "who played"),
    (Role::Player, "several players' rows are interleaved"),
    (Role::Session, "several games' rows are interleaved"),
];

/// The table, with a comment beside each key. It ends with those of the `keys` that name no role.
pub(super) fn write(guess: &Guess, keys: &Table) -> Table {
    let (mut table, roles) = (Table::new(), &guess.roles);
    for (role, meaning) in MEANINGS {
        let is_list = match role {
            // Only a list of parts can have buttons joined to it.
            Role::Action => roles.has(Role::Button),
            _ => {
                matches!(role, Role::Button | Role::Parameter | Role::Take | Role::TakeStart | Role::TakeEnd)
            }
        };
        match (role.key(), &roles.names(role)[..]) {
            (None, _) | (_, []) => {}
            (Some(key), [only]) if !is_list => suggest(&mut table, key, *only, meaning),
            (Some(key), names) => suggest(&mut table, key, names.iter().copied().collect::<Array>(), meaning),
        }
        match (role, guess.rows) {
            (Role::Button, Rows::Frames) => {
                suggest(&mut table, "rows", "frames", "a run of equal actions is one step; or \"decisions\"")
            }
            (Role::Button, Rows::Decisions) => {
                suggest(&mut table, "rows", "decisions", "every row is one step; or \"frames\"")
            }
            _ => {}
        }
    }
    for (key, item) in keys.iter().filter(|&(key, _)| !Role::ALL.iter().any(|role| role.key() == Some(key))) {
        table.insert(key, item.clone());
    }
    if guess.idle_when_empty {
        suggest(&mut table, "idle_when_empty", true, "an empty cell is no key held");
    }
    if let [time] = roles.columns(&guess.survey, Role::Time)[..]
        && let Some(gap) = takes::restart_gap(time, &takes::same_take(&guess.survey, roles))
    {
        suggest(&mut table, "gap", gap, "a longer jump in time starts a new take: the clock starts again");
    }
    if let [time] = roles.columns(&guess.survey, Role::Time)[..]
        && let Some(gap) = takes::sitting_gap(time, &takes::same_take(&guess.survey, roles))
    {
        suggest(&mut table, "gap", gap, "a longer jump in time starts a new take: it is another sitting");
    }
    table
}

/// Sets a key that has not been given.
pub(super) fn suggest(table: &mut Table, key: &str, guess: impl Into<Value>, comment: &str) {
    table.entry(key).or_insert(value(guess.into().decorated(" ", format!("  # {comment}"))));
}
