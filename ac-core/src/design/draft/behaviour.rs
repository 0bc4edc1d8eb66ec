//! Controls that are known by how their values behave, whatever they are called.

use super::controls::is_analog;
use super::survey::{Column, Survey, correlation, share};

/// Columns are compared over this many rows.
const SAMPLED_ROWS: usize = 3000;
/// With fewer rows than this, a pattern may be chance.
const FEW_ROWS: usize = 20;

/// Flags in a row of which just one is on at a time: the longest such group at the end, or else at the start.
pub(super) fn one_hot<'a>(free: &[&'a Column]) -> Vec<&'a Column> {
    let is_flag = |column: &&&Column| column.is_flag() && column.values.len() == 2;
    let (last, first) =
        (free.iter().rev().take_while(is_flag).count(), free.iter().take_while(is_flag).count());
    let ends = (2..=last).rev().map(|count| &free[free.len() - count..]);
    let mut groups = ends.chain((3..=first).rev().map(|count| &free[..count]));
    groups.find(|group| group.len() < free.len() && is_one_hot(group)).unwrap_or_default().to_vec()
}

pub(super) fn is_one_hot(group: &[&Column]) -> bool {
    let rows = group.first().map_or(0, |first| first.codes.len());
    group.len() > 1
        && rows >= FEW_ROWS
        && (0..rows).all(|row| group.iter().map(|it| it.number(row)).sum::<f64>() == 1.0)
}

/// Whether a column says if the row's `key` went down or came up: for each key, its two values take turns.
pub(super) fn is_key_event(key: &Column, column: &Column) -> bool {
    if column.values.len() != 2 || key.values.len() < 2 {
        return false;
    }
    let (mut last, mut pairs, mut turns) = (vec![None; key.values.len()], 0, 0);
    for (&key, &event) in key.codes.iter().zip(&column.codes) {
        if let Some(before) = last[key as usize].replace(event) {
            (pairs, turns) = (pairs + 1, turns + usize::from(before != event));
        }
    }
    pairs >= FEW_ROWS && share(turns, pairs) >= 0.95 && is_pressed_first(key, column)
}

/// Every key must go down before it comes up.
fn is_pressed_first(key: &Column, column: &Column) -> bool {
    let first_event = |code: u32| key.codes.iter().position(|&it| it == code).map(|row| column.codes[row]);
    let alike =
        (0..key.values.len() as u32).filter(|&code| first_event(code) == Some(column.codes[0])).count();
    share(alike, key.values.len()) > 0.7
}

/// Whether a column is a stick beside the chosen `controls`. It keeps within a stick's range, and either stands
/// among them, or moves with one of them while the next row's state follows it.
pub(super) fn is_further_axis(survey: &Survey, column: &Column, controls: &[&Column]) -> bool {
    let (least, most) = column.range();
    if !is_analog(column) || least < -1.0 || most > 1.0 {
        return false;
    }
    let axes = Vec::from_iter(controls.iter().filter(|control| is_analog(control)));
    let is_stick = |other: &Column| other.range().0 >= -1.0 && other.range().1 <= 1.0 && other.is_numeric();
    let [before, after] = [false, true].map(|side| {
        let places =
            controls.iter().map(|control| control.place).filter(|&place| (place > column.place) == side);
        places.min_by_key(|place| place.abs_diff(column.place))
    });
    let is_among = before
        .zip(after)
        .is_some_and(|(before, after)| survey.columns[before + 1..after].iter().all(is_stick));
    let rows = || survey.later_rows().take(SAMPLED_ROWS);
    let change = |column: &Column, row: usize| column.number(row) - column.number(row - 1);
    let follows = |state: &Column, cause: &Column| {
        correlation(rows().map(|row| (cause.number(row - 1), change(state, row)))).abs()
    };
    let moves_with = |axis: &&&Column| {
        correlation(rows().map(|row| (change(axis, row), change(column, row)))).abs() >= 0.6
    };
    let is_state =
        |other: &&Column| other.place != column.place && controls.iter().all(|it| it.place != other.place);
    // A speed moves a position too, but it follows a control itself.
    !axes.is_empty() && is_among
        || axes.iter().any(moves_with)
            && axes.iter().all(|axis| follows(column, axis) < 0.4)
            && survey.columns.iter().filter(is_state).any(|state| {
                follows(state, column) >= 0.95 && axes.iter().all(|axis| follows(state, axis) < 0.9)
            })
}

/// Columns with the same values and all but the same name, which are likelier two players' moves than parts of one.
pub(super) fn are_two_players(group: &[&Column]) -> bool {
    let [one, other] = group else { return false };
    let shared = one.present().filter(|value| other.present().any(|it| it.is_same_as(value))).count();
    !one.is_numeric()
        && !one.name.contains('.')
        && shared > 1
        && 2 * shared > one.values.len().max(other.values.len())
}

/// Whether `action` is filled on just the rows of one kind of event, as another column has it, and those are many.
pub(super) fn is_of_one_event(action: &Column, columns: &[&Column]) -> bool {
    let rows = 0..action.codes.len();
    let Some(first) = rows.clone().find(|&row| !action.value(row).is_missing()) else { return false };
    let tells = |kind: &&Column| {
        kind.filled() == rows.len()
            && !kind.is_numeric()
            && rows
                .clone()
                .all(|row| (kind.codes[row] == kind.codes[first]) != action.value(row).is_missing())
    };
    action.present().count() > 1 && 10 * action.filled() >= rows.len() && columns.iter().any(tells)
}
