//! Columns that the game cannot know before the player acts, or that tell an agent nothing about play.

use super::kinds::Acting;
use super::names::{ControlName, Sureness, among};
use super::survey::{Column, Survey, explains, share};
use super::takes::{self, TIMES};
use crate::design::steps::numbered;

/// Fewer steps than this say nothing certain about what gives the action away.
pub(super) const ENOUGH_STEPS: usize = 30;
/// Two columns are compared over this many rows.
const SAMPLED_ROWS: usize = 500;
/// A finer name for the action may be empty now and then, so it need explain only this much.
const FINER_NAME: f64 = 0.9;
/// A column that explains this much of the action settles it.
pub(super) const CERTAIN: f64 = 0.97;

const RESULTS: &str = "reward rewards return returns outcome result winner won win success successful advantage \
                       logprob prob probs logits qvalue qvalues discount payout payoff profit winnings";
/// Quantities that may well move one way all through a recording.
const MEASURES: &str = "x y z pos position health hp percent score speed distance dist angle energy ammo fuel altitude \
                        height velocity";
/// A count since or until something in the game is part of what the player knows.
const SPANS: &str = "since until to cooldown age charge";
const CLOCKS: &str =
    "timer clock minute minutes second seconds sec secs ms millis milliseconds date datetime";
/// The next one of these is on the screen already.
const PREVIEWS: &str =
    "piece tetromino block card shape tile pipe checkpoint waypoint obstacle gate platform";

pub(super) const GIVES_AWAY: &str = "it gives the action away: the two go together on nearly every row";
pub(super) const SIZE_OF_ACTION: &str =
    "it gives the action away: it is 0 for some actions, and never for others";
pub(super) const FUTURE: &str = "it gives the future away: another column has its value a row later";
pub(super) const CONTROL: &str = "it is another control, not something that the player saw";

/// Why an agent must not look at the column, if it must not.
pub(super) fn reason(survey: &Survey, column: &Column, acting: &Acting) -> Option<&'static str> {
    if is_id(column) || numbers_takes(column, acting) {
        Some("it is an id: it tells which row this is, not what the player saw")
    } else if column.has_dates || is_counter(survey, column) && !moves_with_action(column, acting) {
        Some("it is a counter: it tells when a row was written, not what the player saw")
    } else if is_result(survey, column) {
        Some("it is a result, which the game knows only after the action")
    } else if gives_away(column, acting) {
        Some(GIVES_AWAY)
    } else if is_control(column, acting) {
        Some(CONTROL)
    } else if is_filled_by_action(column, acting) && !is_filled_by_state(survey, column, acting) {
        Some("it gives the action away: it is filled in only for some actions")
    } else if repeats_last_action(survey, column, acting) {
        Some("it repeats the action of the row before, which history attributes can do")
    } else if is_size_of_action(column, acting) {
        Some(SIZE_OF_ACTION)
    } else if foretells(survey, column, acting) {
        Some(FUTURE)
    } else {
        None
    }
}

/// For each row, which way a number goes that is given for it.
fn ways(rows: usize, by: impl Fn(usize) -> f64) -> Vec<u32> {
    (0..rows).map(|row| by(row).partial_cmp(&0.0).map_or(3, |way| (way as i32 + 1) as u32)).collect()
}

/// Whether how far it moves depends on what the player did, as a runner's position does and a counter does not.
fn moves_with_action(column: &Column, acting: &Acting) -> bool {
    let last = acting.codes.len().saturating_sub(1);
    let steps = numbered(
        (0..=last).map(|row| ((column.number((row + 1).min(last)) - column.number(row)) as f32).to_bits()),
    );
    let rows = (0..last).filter(|&row| acting.same_take[row + 1]);
    !column.says(TIMES) && !column.says(CLOCKS) && explains(&acting.codes, &steps, rows) > 0.5
}

/// Whether it is a number of each decision that is always 0 for a common action and never for another, as a bet's size is.
fn is_size_of_action(column: &Column, acting: &Acting) -> bool {
    let all = acting.codes.len();
    if !column.is_numeric()
        || column.values.len() < 3
        || acting.steps.len() < all.max(ENOUGH_STEPS)
        || acting.sees_earlier_row
        || acting.has_axes
    {
        return false;
    }
    let mut counts = vec![(0, 0); 1 + acting.codes.iter().max().map_or(0, |&most| most as usize)];
    for (row, &action) in acting.codes.iter().enumerate() {
        let (rows, zeros) = &mut counts[action as usize];
        (*rows, *zeros) = (*rows + 1, *zeros + usize::from(column.number(row) == 0.0));
    }
    counts.retain(|&(rows, _)| rows >= 10 && share(rows, all) >= 0.1);
    counts.iter().any(|(rows, zeros)| rows == zeros) && counts.iter().any(|&(_, zeros)| zeros == 0)
}

/// Whether another column has its value a row later, and it is this row's action that sets the two apart. If that is
/// the action of the row before, this column is the present and the other the past.
fn foretells(survey: &Survey, column: &Column, acting: &Acting) -> bool {
    let rows = || (1..acting.codes.len()).filter(|&row| acting.same_take[row]);
    let comes_true = |other: &&Column| {
        let changes = rows().take(SAMPLED_ROWS).filter(|&row| other.codes[row] != other.codes[row - 1]);
        let wrong = changes.clone().filter(|&row| !column.value(row - 1).is_same_as(other.value(row)));
        other.place != column.place && wrong.take(3).count() < 3 && changes.count() >= ENOUGH_STEPS
    };
    let is_ahead = |other: &Column| {
        let apart = match column.is_numeric() {
            true => ways(column.codes.len(), |row| column.number(row) - other.number(row)),
            false => column.codes.clone(),
        };
        let earlier = Vec::from_iter([0].into_iter().chain(acting.codes.iter().copied()));
        explains(&acting.codes, &apart, rows()) > explains(&earlier, &apart, rows()) + 0.05
    };
    !acting.sees_earlier_row
        && !column.says(PREVIEWS)
        && survey.columns.iter().filter(|it| !it.is_past()).filter(comes_true).any(is_ahead)
}

fn is_id(column: &Column) -> bool {
    let is_named = column.ends_in("id uuid guid uid index idx hash seed key") || column.says("unnamed");
    is_named && column.values.len() >= 10 && 2 * column.present().count() > column.filled()
        || column.ends_in("seed uuid guid")
}

/// Whether it is an id that is new in each take.
fn numbers_takes(column: &Column, acting: &Acting) -> bool {
    let takes = acting.same_take.iter().filter(|&&same| !same).count();
    let is_steady = (1..column.codes.len())
        .all(|row| !acting.same_take[row] || column.codes[row] == column.codes[row - 1]);
    let is_named = column.words == ["id"]
        || column.ends_in("file filename path log recording")
        || column.is_called(takes::TAKES);
    is_steady && column.values.len() == takes && (is_named || takes >= 5 && column.ends_in("id"))
}

/// A counter nearly always moves one way. One that keeps starting again, such as an animation's frame, tells something.
fn is_counter(survey: &Survey, column: &Column) -> bool {
    let is_observed = column.is_numbered() && column.says("state states obs observation observations");
    if column.says(MEASURES) || column.says(SPANS) || is_observed {
        return false;
    }
    if column.is_called("timestamp date datetime dt fps deltatime") || column.words == ["delta", "time"] {
        return !column.is_numeric() || column.values.len() > 2;
    }
    let moves = survey.moves(column);
    let (all, up) = (moves.clone().count(), moves.clone().filter(|by| *by > 0.0).count());
    let one_way = share(up.max(all - up), all);
    let by_one = share(moves.filter(|by| by.abs() == 1.0).count(), all);
    let is_every_row = share(all, survey.later_rows().count()) > 0.9;
    let is_timed = column.ends_in(TIMES) || column.ends_in(CLOCKS);
    let values = column.values.len();
    if column.is_called("timer clock minute second") {
        return one_way >= 0.85 && all >= 5;
    }
    let is_steady = if is_timed {
        one_way >= 0.98 && all >= 5
    } else {
        (is_every_row && one_way >= 0.99 && values >= 10)
            || (by_one >= 0.95 && one_way >= 0.97 && values >= 50)
    };
    is_steady
        || ((is_timed || is_every_row) && values >= 10 && one_way >= 0.6 && keeps_rising(survey, column))
}

/// Whether it is nearly always higher a twentieth of its recording later, though neighbouring rows may be out of order.
fn keeps_rising(survey: &Survey, column: &Column) -> bool {
    let (mut start, mut pairs, mut higher) = (0, 0, 0);
    for file in survey.follows.chunk_by(|_, &follows| follows) {
        let ahead = (file.len() / 20).max(3);
        for row in start..start + file.len().saturating_sub(ahead) {
            pairs += 1;
            higher += usize::from(column.number(row + ahead) > column.number(row));
        }
        start += file.len();
    }
    pairs >= 20 && share(higher, pairs) >= 0.88
}

fn is_result(survey: &Survey, column: &Column) -> bool {
    if column.is_past() {
        return false;
    }
    let is_ending = column.is_flag() && takes::names_marker(column) && !column.says("dead start first new");
    let is_landing = column.says("end") && column.says("location x y pos position");
    column.says(RESULTS)
        || column.name.starts_with("next.")
        || column.words.starts_with(&["q".to_owned()]) && column.says("value values")
        || is_ending
        || is_landing
        || is_next_state(survey, column)
}

/// `next_x` beside `x`, and `next_state`.
fn is_next_state(survey: &Survey, column: &Column) -> bool {
    const NEXT: &str = "next new after post";
    if !column.says(NEXT) || column.says(PREVIEWS) {
        return false;
    }
    let rest: Vec<&String> = column.words.iter().filter(|word| !among(word, NEXT)).collect();
    let Some(now) = survey.columns.iter().find(|other| other.words.iter().eq(rest.iter().copied())) else {
        return column.says("state states obs observation observations");
    };
    let comes_true =
        survey.later_rows().filter(|&row| column.value(row - 1).is_same_as(now.value(row))).count();
    share(comes_true, survey.later_rows().count()) > 0.7
        || column.says("state states obs observation observations")
}

fn is_control(column: &Column, acting: &Acting) -> bool {
    // In fighting games, `move_id` is the animation that is playing.
    let is_animation = column.says("move") && column.says("id");
    let is_action = match column.action_name() {
        Some(Sureness::Certain | Sureness::Likely) => !is_animation,
        Some(Sureness::Possible) => column.ends_in("action command decision choice"),
        None => false,
    };
    match column.control_name() {
        // Beside an action column, `left` and `up` are more often sensors.
        Some(ControlName::Bare) => {
            acting.columns.iter().all(|control| control.action_name().is_none()) && !column.says("x y z")
        }
        Some(_) => true,
        None => is_action,
    }
}

/// Whether the column settles the action or a button, or is settled by the action, both overall and as steps begin.
fn gives_away(column: &Column, acting: &Acting) -> bool {
    if acting.steps.len() < ENOUGH_STEPS || acting.sees_earlier_row {
        return false;
    }
    // A position that settles the action is just what a careful player acts on. A kind of action has few values.
    let actions = 1 + acting.codes.iter().max().map_or(0, |&most| most as usize);
    let is_kind = column.values.len() <= 2 * actions
        || !column.is_numeric()
        || column.ends_in("id type kind subtype code");
    // A finer name goes with one action, and changes whenever that does.
    let least = if !column.is_numeric() && column.values.len() > actions { FINER_NAME } else { CERTAIN };
    let settles_control = |control: &&Column| settles(&column.codes, &control.codes, &acting.steps, least);
    !acting.has_axes && settles(&acting.codes, &column.codes, &acting.steps, CERTAIN)
        || is_kind && acting.columns.iter().any(settles_control)
}

fn settles(known: &[u32], target: &[u32], steps: &[usize], least: f64) -> bool {
    steps.iter().filter(|&&row| target[row] != target[steps[0]]).count() >= 10
        && explains(known, target, steps.iter().copied()) >= least
        && explains(known, target, 0..known.len()) >= least
}

/// Whether it is empty for whole actions that make up much of the play, by more than chance would have it.
fn is_filled_by_action(column: &Column, acting: &Acting) -> bool {
    let all = acting.codes.len();
    if column.filled() == all || acting.sees_earlier_row {
        return false;
    }
    let counts = filled_by_action(column, acting);
    let without: usize =
        counts.iter().filter(|&&(rows, filled)| filled == 0 && rows >= 5).map(|(rows, _)| rows).sum();
    let steps_expected = share(without, all) * share(column.filled(), all) * acting.steps.len() as f64;
    share(without, all) >= 0.2 && steps_expected >= 4.0
}

/// Whether a flag that the player saw, such as `has_ball`, says exactly when the column is filled in.
fn is_filled_by_state(survey: &Survey, column: &Column, acting: &Acting) -> bool {
    let rows = column.codes.len();
    for flag in survey.columns.iter().filter(|flag| flag.is_flag() && flag.filled() == rows) {
        let alike =
            (0..rows).filter(|&row| (flag.number(row) == 0.0) == column.value(row).is_missing()).count();
        let is_acting = acting.columns.iter().any(|control| control.place == flag.place);
        if (alike == 0 || alike == rows) && !is_acting && reason(survey, flag, acting).is_none() {
            return true;
        }
    }
    false
}

/// For each action its rows, and how many of them have the column filled in.
fn filled_by_action(column: &Column, acting: &Acting) -> Vec<(usize, usize)> {
    let mut counts = vec![(0, 0); 1 + acting.codes.iter().max().map_or(0, |&most| most as usize)];
    for (row, &action) in acting.codes.iter().enumerate() {
        let (rows, filled) = &mut counts[action as usize];
        *rows += 1;
        *filled += usize::from(!column.value(row).is_missing());
    }
    counts
}

/// Whether it is a quantity that some actions always have and the others never do, such as where a pass is aimed.
pub(super) fn is_parameter(survey: &Survey, column: &Column, acting: &Acting) -> bool {
    column.is_numeric()
        && column.present().count() > 8
        && is_filled_by_action(column, acting)
        && !is_filled_by_state(survey, column, acting)
        && filled_by_action(column, acting)
            .iter()
            .all(|&(rows, filled)| filled == 0 || 10 * filled >= 9 * rows)
        && !is_id(column)
        && !is_result(survey, column)
}

fn repeats_last_action(survey: &Survey, column: &Column, acting: &Acting) -> bool {
    let repeats = |control: &&Column| {
        let same = survey.later_rows().filter(|&row| column.value(row).is_same_as(control.value(row - 1)));
        share(same.count(), survey.later_rows().count()) >= 0.9
    };
    column.is_past()
        && !column.is_rivals()
        && column.says("action move command input key")
        && acting.columns.iter().any(repeats)
}

/// The column that already shows each row's action, if the log was written after the action took effect.
///
/// Then the way that a position has just moved goes with this row's action, and less well with the one before.
pub(super) fn shows_own_action<'a>(quantities: &[&'a Column], acting: &Acting) -> Option<&'a Column> {
    let rows = || (1..acting.codes.len()).filter(|&row| acting.same_take[row]);
    let earlier: Vec<u32> = std::iter::once(0).chain(acting.codes.iter().copied()).collect();
    if rows().filter(|&row| acting.codes[row] != earlier[row]).count() < 10 {
        return None;
    }
    let mut found = None;
    for &column in quantities {
        let ways = ways(acting.codes.len(), |row| column.number(row) - column.number(row.saturating_sub(1)));
        let missed_by_own = 1.0 - explains(&acting.codes, &ways, rows());
        let missed_by_earlier = 1.0 - explains(&earlier, &ways, rows());
        if missed_by_earlier < 0.25 && 2.0 * missed_by_earlier < missed_by_own {
            return None;
        } else if missed_by_own < 0.25 && 2.0 * missed_by_own < missed_by_earlier {
            found = found.or(Some(column));
        }
    }
    found
}
