//! Guessing how rows hang together: interleaved players, takes, time, trainers, and what one row is.

use std::collections::BTreeSet;

use super::names::among;
use super::rate;
use super::roles::{Assignment, Role};
use super::survey::{Column, Survey, share};
use crate::base::hash;
use crate::model::profile::Rows;

pub(super) const TAKES: &str = "take round set rally match game episode ep bout session run trial race attempt hand fight battle \
                     trajectory traj rollout demo period half case trace sitting";
/// Things of which several can go on at once.
const SESSIONS: &str =
    "session game match episode env environment worker instance run race battle room arena thread";
const ENDS: &str = "done dones terminal terminals terminated terminations truncated truncations timeout timeouts \
                    gameover over end ended last finished dead died crashed";
const STARTS: &str = "start starts first new reset";
pub(super) const TIMES: &str = "frame tick time timestamp t step timestep elapsed gametime";
/// A pause that is longer than this, and than a hundred usual steps, ends a sitting.
const PAUSE_SECONDS: f64 = 60.0;
const TRAINERS: &str = "trainer player user username participant subject";

/// Whether a column can name people or figures. `player` may also be where a paddle is.
fn names_people(column: &Column) -> bool {
    let is_name =
        !column.is_numeric() || column.words.len() > 1 || column.values.len() <= 8 || !column.says("player");
    is_name
        && 20 * column.filled() >= 19 * column.codes.len()
        && column.present().all(|value| !value.number.is_finite() || value.number.fract() == 0.0)
}

/// Finds the column that tells interleaved rows apart, unless one was given.
pub(super) fn guess_lanes(survey: &Survey, roles: &mut Assignment) {
    if roles.has(Role::Player) || roles.has(Role::Session) {
        return;
    }
    let free = roles.free(survey);
    let mut players = free
        .iter()
        .filter(|column| (column.is_called(TRAINERS) || column.is_called("agent")) && names_people(column));
    let player = players.find(|column| column.values.len() <= 64 && survey.change_rate(&column.codes) > 0.25);
    let player = player.or_else(|| {
        free.iter().filter(|it| takes_turns_on_each_tick(survey, it)).min_by_key(|it| it.values.len())
    });
    let session = free.iter().find(|column| {
        column.is_called(SESSIONS)
            && is_interleaved(survey, column)
            && !(column.is_flag() && column.says("run"))
    });
    match (session, player) {
        (Some(session), _) => roles.guess(session, Role::Session),
        (None, Some(player)) if !roles.has(Role::Trainer) => roles.guess(player, Role::Player),
        _ => {}
    }
}

/// Whether the clock stands still over several rows, and the column has the same few values on each such tick, each once.
fn takes_turns_on_each_tick(survey: &Survey, column: &Column) -> bool {
    let rows = Vec::from_iter(0..column.codes.len());
    let fits = |clock: &Column| {
        let ticks =
            Vec::from_iter(rows.chunk_by(|&a, &b| clock.codes[a] == clock.codes[b] && survey.follows[b]));
        let values = |tick: &[usize]| BTreeSet::from_iter(tick.iter().map(|&row| column.codes[row]));
        let is_steady =
            |[a, b]: &&[&[usize]; 2]| a.len() > 1 && values(a).len() == a.len() && values(a) == values(b);
        ticks.len() >= 10 && share(ticks.array_windows().filter(is_steady).count(), ticks.len()) > 0.8
    };
    (2..=64).contains(&column.values.len())
        && names_people(column)
        && survey.change_rate(&column.codes) > 0.5
        && survey.columns.iter().filter(|clock| clock.is_called(TIMES) || clock.has_dates).any(fits)
}

/// Whether rows keep coming back to values that they had left.
pub(super) fn is_interleaved(survey: &Survey, column: &Column) -> bool {
    let mut last_seen = vec![None; column.values.len()];
    let (mut file_start, mut returns) = (0, 0);
    for (row, &code) in column.codes.iter().enumerate() {
        if !survey.follows[row] {
            file_start = row;
        }
        let last = last_seen[code as usize].replace(row);
        returns += usize::from(last.is_some_and(|last| last >= file_start && last + 1 < row));
    }
    column.filled() == column.codes.len()
        && returns >= column.values.len().max(4)
        && share(returns, column.codes.len()) > 0.05
}

/// The role of a flag that is true on single rows, as one that marks the end of a take is.
pub(super) fn marker_role(survey: &Survey, column: &Column) -> Option<Role> {
    let on = (0..column.codes.len()).filter(|&row| column.number(row) == 1.0).count();
    let stays_on =
        survey.later_rows().filter(|&row| column.number(row) == 1.0 && column.number(row - 1) == 1.0).count();
    let is_marker = column.is_flag() && on > 0 && 4 * stays_on <= on && 2 * on < column.codes.len();
    is_marker.then_some(if column.says(STARTS) { Role::TakeStart } else { Role::TakeEnd })
}

/// Whether its name is that of a flag such as `done`, `game_over` or `episode_start`.
pub(super) fn names_marker(column: &Column) -> bool {
    let rest = column.words.iter().filter(|word| !among(word, TAKES) && !among(word, "is of flag step info"));
    rest.count() == 1
        && (column.says(ENDS) || (column.says(STARTS) && column.words.len() > 1) || column.says("reset"))
}

pub(super) fn guess_takes(survey: &Survey, roles: &mut Assignment) {
    if [Role::Take, Role::TakeStart, Role::TakeEnd].iter().any(|&role| roles.has(role)) {
        return;
    }
    for column in roles.free(survey) {
        // A flag such as `run` goes on and off; the number of a run does not.
        let toggles = column.is_flag() && survey.moves(column).any(|by| by < 0.0);
        let is_id = column.words.len() == 3
            && among(&column.words[0], TAKES)
            && column.ends_in("id uuid name")
            && !is_interleaved(survey, column)
            && !column.says("state mode type phase player");
        if (column.is_called(TAKES) || is_id)
            && column.values.len() > 1
            && survey.change_rate(&column.codes) <= 0.5
            && !toggles
        {
            roles.guess(column, Role::Take);
        }
    }
    let takes = same_take(survey, roles).iter().filter(|&&same| !same).count();
    for column in roles.free(survey).into_iter().filter(|column| names_marker(column)) {
        let marks = (0..column.codes.len()).filter(|&row| column.number(row) == 1.0).count();
        // Beside a column that numbers the takes, a flag is needed only if it marks more of them.
        if let Some(role) = marker_role(survey, column).filter(|_| !roles.has(Role::Take) || marks > takes) {
            roles.guess(column, role);
        }
    }
}

/// For each row, whether it is in the same take as the row before.
pub(super) fn same_take(survey: &Survey, roles: &Assignment) -> Vec<bool> {
    let mut same = survey.follows.clone();
    for role in [Role::Take, Role::Trainer, Role::TakeStart, Role::TakeEnd] {
        for column in roles.columns(survey, role) {
            for row in survey.later_rows() {
                same[row] &= match role {
                    Role::TakeStart => column.number(row) != 1.0,
                    Role::TakeEnd => column.number(row - 1) != 1.0,
                    _ => column.codes[row] == column.codes[row - 1],
                };
            }
        }
    }
    same
}

/// Finds the time, the trainer and the duration, unless they were given.
pub(super) fn guess_bookkeeping(survey: &Survey, roles: &mut Assignment, rows: Rows) {
    for column in roles.free(survey) {
        let is_complete = column.values.iter().all(|value| value.number.is_finite() && value.text.is_none());
        let role = if (column.is_called(TIMES) || column.has_dates && column.values.len() > 2) && is_complete
        {
            let rises = survey.moves(column).filter(|&by| by > 0.0).count();
            (share(rises, survey.later_rows().count()) >= 0.5).then_some(Role::Time)
        } else if column.is_called("duration held") && rows == Rows::Decisions {
            column
                .values
                .iter()
                .all(|value| value.number >= 1.0 && value.number.fract() == 0.0)
                .then_some(Role::Duration)
        } else if column.is_called(TRAINERS) && !roles.has(Role::Player) {
            (names_people(column) && column.values.len() <= 1000 && survey.change_rate(&column.codes) <= 0.5)
                .then_some(Role::Trainer)
        } else {
            None
        };
        if let Some(role) = role.filter(|&role| !roles.has(role)) {
            roles.guess(column, role);
        }
    }
}

/// If a clock leaps ahead between sittings, a `gap` that tells those leaps from its usual steps.
pub(super) fn sitting_gap(time: &Column, same_take: &[bool]) -> Option<f64> {
    let steps =
        (1..same_take.len()).filter(|&row| same_take[row]).map(|row| time.number(row) - time.number(row - 1));
    let mut steps = Vec::from_iter(steps.filter(|by| *by > 0.0));
    steps.sort_by(f64::total_cmp);
    let usual = steps.get(steps.len() * 9 / 10)?;
    let in_seconds =
        rate::units_a_second(time).map(|units| (PAUSE_SECONDS * units).max(100.0 * usual).round());
    // A spreadsheet counts dates in days, so a leap that is long in any unit counts too.
    let gap = in_seconds.unwrap_or(f64::INFINITY).min(super::bins::rounded(10_000.0 * usual, 2));
    (*steps.last()? > gap).then_some(gap)
}

/// If the clock starts again where no column starts a take, a `gap` that tells those jumps from its usual steps.
pub(super) fn restart_gap(time: &Column, same_take: &[bool]) -> Option<f64> {
    let start = time.present().map(|value| value.number).fold(f64::INFINITY, f64::min);
    let (mut longest_step, mut shortest_restart) = (0.0, f64::INFINITY);
    for row in (1..same_take.len()).filter(|&row| same_take[row]) {
        let by = time.number(row) - time.number(row - 1);
        if by >= 0.0 {
            longest_step = by.max(longest_step);
        } else if time.number(row) - start < -by / 2.0 {
            shortest_restart = shortest_restart.min(-by);
        }
    }
    let gap = format!("{:.0e}", (longest_step * shortest_restart).sqrt()).parse().ok()?;
    (longest_step < gap && gap < shortest_restart).then_some(gap)
}

/// Whether neighbouring rows are much more alike than rows far apart, as a stick's are from frame to frame.
pub(super) fn is_smooth(survey: &Survey, axis: &Column) -> bool {
    let rows = axis.codes.len();
    let distant = (0..rows).map(|row| axis.number(row) - axis.number(hash::mix(row as u64) as usize % rows));
    let by_chance: f64 = distant.filter(|by| by.is_finite()).map(f64::abs).sum();
    survey.moves(axis).map(f64::abs).sum::<f64>() < 0.7 * by_chance
}

/// Rows are frames if the controls are mostly held from one to the next, more than chance would have it.
pub(super) fn guess_rows(survey: &Survey, actions: &[u32]) -> Rows {
    let mut counts = vec![0; actions.len()];
    for &action in actions {
        counts[action as usize] += 1;
    }
    let chance: f64 = counts.iter().map(|&count| share(count, actions.len()).powi(2)).sum();
    let held = share(
        survey.later_rows().filter(|&row| actions[row] == actions[row - 1]).count(),
        survey.later_rows().count(),
    );
    let has_frames = survey.columns.iter().any(|column| {
        column.is_called("frame tick")
            && share(survey.moves(column).filter(|&by| by == 1.0).count(), actions.len()) > 0.4
    });
    if has_frames || held > 0.9 || held - chance > 0.25 * (1.0 - chance) {
        Rows::Frames
    } else {
        Rows::Decisions
    }
}
