//! Guessing the `[recording]` table: the action, what a row is, takes, time and trainers.

use foldhash::HashMap;
use toml_edit::{Array, Table, Value, value};

use super::Settings;
use super::survey::{Column, Survey, share};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words;
use crate::model::profile::Rows;

const ACTIONS: [&str; 12] = [
    "action", "move", "command", "decision", "input", "label", "choice", "act", "cmd", "button", "buttons",
    "key",
];
const BUTTON_WORDS: [&str; 9] =
    ["button", "buttons", "btn", "key", "keys", "pressed", "input", "inputs", "held"];
const BUTTONS: [&str; 22] = [
    "up", "down", "left", "right", "a", "b", "x", "y", "l", "r", "w", "s", "d", "jump", "fire", "shoot",
    "attack", "block", "dash", "punch", "kick", "space",
];
const TAKES: [&str; 16] = [
    "take", "round", "set", "rally", "match", "game", "episode", "bout", "session", "run", "trial", "race",
    "attempt", "hand", "fight", "battle",
];
pub(super) const TIMES: [&str; 6] = ["frame", "tick", "time", "timestamp", "t", "step"];
const TRAINERS: [&str; 5] = ["trainer", "player", "user", "username", "participant"];
/// A column with more values than this is not taken for the action unless it is named.
const MOST_ACTIONS: usize = 500;

/// The table, with a comment beside each guess. What `settings` give is taken as it is.
pub(super) fn guess(survey: &Survey, settings: &Settings, given: &Table) -> Result<Table> {
    let mut table = given.clone();
    if !given.contains_key("action") && !given.contains_key("buttons") && settings.axes.is_empty() {
        let (key, names) = find_action(survey).ok_or_else(|| no_action(survey))?;
        let names = if key == "action" { names[0].into() } else { Value::Array(names.into_iter().collect()) };
        suggest(&mut table, key, names, "what the player did");
    }
    let acting = acting_columns(survey, &table)?;
    let actions = action_codes(survey, &table)?;
    let others =
        || survey.columns.iter().filter(|column| acting.iter().all(|other| other.name != column.name));
    let trainer =
        others().find(|column| column.is_called(&TRAINERS) && column.values.iter().all(|v| !v.is_missing()));
    let interleaved =
        trainer.filter(|column| survey.change_rate(&column.codes) > 0.25 && column.values.len() <= 64);
    let rows = settings
        .rows
        .or(settings.every_frame.then_some(Rows::Frames))
        .unwrap_or_else(|| guess_rows(survey, &actions, interleaved));
    match rows {
        Rows::Frames => {
            suggest(&mut table, "rows", "frames", "a run of equal actions is one step; or \"decisions\"")
        }
        Rows::Decisions => suggest(&mut table, "rows", "decisions", "every row is one step; or \"frames\""),
    }
    let is_take = |column: &&Column| {
        column.is_called(&TAKES)
            && column.values.len() > 1
            && survey.change_rate(&column.codes) <= 0.5
            && !toggles(survey, column)
    };
    let takes: Array = others().filter(is_take).map(|column| &column.name).collect();
    if !takes.is_empty() {
        suggest(&mut table, "take", takes, "a change here starts a new take, as a new file does");
    }
    let is_complete =
        |column: &&Column| column.values.iter().all(|value| value.number.is_finite() && value.text.is_none());
    let rises = |column: &Column| {
        share(survey.moves(column).filter(|by| *by > 0.0).count(), survey.later_rows().count()) >= 0.5
    };
    if let Some(time) = others().filter(is_complete).find(|column| column.is_called(&TIMES) && rises(column))
    {
        suggest(&mut table, "time", &time.name, "when a step was played");
    }
    let is_count = |column: &Column| {
        column.values.iter().all(|value| value.number >= 1.0 && value.number.fract() == 0.0)
    };
    let duration = others().find(|column| column.is_called(&["duration", "held"]) && is_count(column));
    if let Some(duration) = duration.filter(|_| table["rows"].as_str() == Some("decisions")) {
        suggest(&mut table, "duration", &duration.name, "how long the action lasted");
    }
    match (interleaved, trainer) {
        (Some(player), _) => {
            suggest(&mut table, "player", &player.name, "several players' rows are interleaved")
        }
        (None, Some(trainer)) if trainer.values.len() <= 1000 => {
            suggest(&mut table, "trainer", &trainer.name, "who played")
        }
        _ => {}
    }
    let order = ["action", "buttons", "rows", "take"];
    table.sort_values_by(|a, _, b, _| {
        let [a, b] =
            [a, b].map(|key| order.iter().position(|known| *known == key.get()).unwrap_or(order.len()));
        a.cmp(&b)
    });
    Ok(table)
}

/// Sets a key that has not been given.
pub(super) fn suggest(table: &mut Table, key: &str, guess: impl Into<Value>, comment: &str) {
    table.entry(key).or_insert(value(guess.into().decorated(" ", format!("  # {comment}"))));
}

/// A flag such as `run` goes on and off; the number of a run does not.
fn toggles(survey: &Survey, column: &Column) -> bool {
    column.is_flag() && survey.moves(column).filter(|by| *by < 0.0).count() > 0
}

fn find_action(survey: &Survey) -> Option<(&'static str, Vec<&str>)> {
    let possible = || {
        survey
            .columns
            .iter()
            .filter(|column| column.values.len() <= MOST_ACTIONS && column.present().count() > 0)
    };
    let is_past =
        |column: &Column| column.mentions(&["last", "prev", "previous", "opp", "opponent", "enemy"]);
    let named = ACTIONS.iter().find_map(|name| possible().find(|column| column.is_called(&[name])));
    let mentioned =
        || possible().find(|column| column.mentions(&ACTIONS[..4]) && !column.is_flag() && !is_past(column));
    let worded =
        || possible().rfind(|column| !column.is_numeric() && column.values.len() > 1 && !is_past(column));
    let buttons = find_buttons(survey);
    match named {
        None if buttons.len() > 1 => Some(("buttons", buttons)),
        _ => named.or_else(mentioned).or_else(worded).map(|column| ("action", vec![column.name.as_str()])),
    }
}

/// The first player's buttons: flags that are named as buttons, and begin as the first of them does.
fn find_buttons(survey: &Survey) -> Vec<&str> {
    let flags = || survey.columns.iter().filter(|column| column.is_flag());
    let mut buttons: Vec<&Column> = flags().filter(|column| column.mentions(&BUTTON_WORDS)).collect();
    if buttons.len() < 2 {
        let is_button = |column: &&Column| {
            column.words.len() <= 2
                && column.words.last().is_some_and(|word| BUTTONS.contains(&word.as_str()))
        };
        buttons = flags().filter(is_button).collect();
    }
    let owner = |column: &Column| {
        let marker = column.words.iter().position(|word| BUTTON_WORDS.contains(&word.as_str()));
        // In `jump_pressed`, what comes before the marker is the button.
        let end = match marker {
            Some(marker) if marker + 1 < column.words.len() => marker,
            Some(marker) => marker.saturating_sub(1),
            None => column.words.len() - 1,
        };
        column.words[..end].to_vec()
    };
    let first = buttons.first().map(|column| owner(column));
    buttons
        .into_iter()
        .filter(|column| Some(owner(column)) == first)
        .map(|column| column.name.as_str())
        .collect()
}

fn no_action(survey: &Survey) -> Error {
    let columns = words::quoted_list(survey.columns.iter().map(|column| &column.name));
    let cause = format!(
        "no column is plainly the action; name it with --action, or the buttons with --buttons. The columns are {columns}"
    );
    Error::new(ErrorKind::Argument, cause)
}

/// The action's column, or the buttons'.
pub(super) fn acting_columns<'a>(survey: &'a Survey, table: &Table) -> Result<Vec<&'a Column>> {
    let values = ["action", "buttons"].into_iter().filter_map(|key| table.get(key)?.as_value());
    let names = values.flat_map(|value| value.as_array().map_or(vec![value], |list| list.iter().collect()));
    named_columns(survey, names.filter_map(Value::as_str))
}

pub(super) fn named_columns<'a, 'n>(
    survey: &'a Survey,
    names: impl Iterator<Item = &'n str>,
) -> Result<Vec<&'a Column>> {
    let column = |name: &str| {
        survey.column(name).ok_or_else(|| {
            let hint = words::hint(name, survey.columns.iter().map(|column| column.name.as_str()));
            Error::new(ErrorKind::Argument, format!("there is no column `{}`{hint}", words::excerpt(name)))
        })
    };
    names.map(column).collect()
}

/// A number for each row's action.
pub(super) fn action_codes(survey: &Survey, table: &Table) -> Result<Vec<u32>> {
    let mut codes = vec![0; survey.follows.len()];
    for column in acting_columns(survey, table)? {
        let mut known = HashMap::default();
        for (code, &own) in codes.iter_mut().zip(&column.codes) {
            let next = known.len() as u32;
            *code = *known.entry((*code, own)).or_insert(next);
        }
    }
    Ok(codes)
}

/// Rows are frames if the action is mostly held from one to the next, more than chance would have it.
fn guess_rows(survey: &Survey, actions: &[u32], player: Option<&Column>) -> Rows {
    let mut last = vec![None; player.map_or(1, |player| player.values.len())];
    let (mut counts, mut held) = (vec![0; actions.len()], 0);
    for (row, &action) in actions.iter().enumerate() {
        let last = &mut last[player.map_or(0, |player| player.codes[row] as usize)];
        held += usize::from(last.replace(action) == Some(action) && survey.follows[row]);
        counts[action as usize] += 1;
    }
    let chance: f64 = counts.iter().map(|&count| share(count, actions.len()).powi(2)).sum();
    let held = share(held, survey.later_rows().count());
    let has_frames = survey.columns.iter().any(|column| {
        column.is_called(&["frame", "tick"])
            && share(survey.moves(column).filter(|by| *by == 1.0).count(), actions.len()) > 0.4
    });
    if has_frames || held > 0.9 || held - chance > 0.25 * (1.0 - chance) {
        Rows::Frames
    } else {
        Rows::Decisions
    }
}
