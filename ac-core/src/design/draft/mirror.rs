//! Guessing a mirror: which columns and names change when left and right do. Held-out play then says if it is one.
//!
//! In a game that is alike on both sides, a quantity goes with steering left or right only if the mirror flips it. So
//! the flipped columns are found by spreading out from the player's own steering.

use std::collections::{BTreeMap, BTreeSet};

use toml_edit::{Array, InlineTable, Table, value};

use super::bins::rounded;
use super::pace::Take;
use super::survey::{Column, correlation, words_of};
use crate::design::change::keys::{number, put_above};

/// The words for the two sides.
const SIDES: [[&str; 2]; 2] = [["left", "right"], ["up", "down"]];
/// A column is flipped if it or its change goes this well with something that is.
const LEAST_CORRELATION: f64 = 0.25;
/// Fewer rows than this cannot show that the two sides are alike.
const FEWEST_ROWS: usize = 500;
/// Rows that are looked at, roughly.
const SAMPLE: usize = 6000;

/// A `[recording.mirror]` table for each pair of sides that the actions name.
pub(super) fn guesses(columns: &[&Column], parameters: &[String], takes: &[Take]) -> Vec<Table> {
    let rows: usize = takes.iter().map(|take| take.rows.len()).sum();
    SIDES
        .into_iter()
        .filter(|_| rows >= FEWEST_ROWS)
        .filter_map(|sides| guess(sides, columns, parameters, takes))
        .collect()
}

/// The same name on the second side, if it names the first.
fn across(name: &str, [one, other]: [&str; 2]) -> Option<String> {
    let capital = |word: &str| word[..1].to_uppercase() + &word[1..];
    let spellings = [str::to_owned, str::to_uppercase, capital].map(|spell| (spell(one), spell(other)));
    let (one_spelt, other) = spellings.into_iter().find(|(one, _)| name.contains(one))?;
    words_of(name).iter().any(|word| word == one).then(|| name.replace(&one_spelt, &other))
}

/// The pairs among `names` that differ only in their side.
fn pairs(names: &BTreeSet<&str>, sides: [&str; 2]) -> Vec<[String; 2]> {
    let pair = |name: &&str| across(name, sides).map(|other| [(*name).to_owned(), other]);
    names.iter().filter_map(pair).filter(|[_, other]| names.contains(other.as_str())).collect()
}

fn guess(sides: [&str; 2], columns: &[&Column], parameters: &[String], takes: &[Take]) -> Option<Table> {
    let mut names: BTreeSet<&str> =
        takes.iter().flat_map(|take| &take.actions).flat_map(|it| it.split('+')).collect();
    let steering = Some(pairs(&names, sides)).filter(|pairs| !pairs.is_empty())?;
    names.extend(columns.iter().flat_map(|column| &column.values).filter_map(|value| value.word()));
    let swap = pairs(&columns.iter().map(|column| column.name.as_str()).collect(), sides);

    let rows = takes.iter().flat_map(|take| take.pairs().zip(&take.actions));
    let rows = Vec::from_iter(rows.clone().step_by(rows.count().div_ceil(SAMPLE).max(1)));
    let steer = |action: &String| {
        let has =
            |side: usize| f64::from(action.split('+').any(|part| steering.iter().any(|it| it[side] == part)));
        has(1) - has(0)
    };
    let mut open = Vec::new();
    for column in
        columns.iter().filter(|it| it.is_numeric() && !it.is_flag() && !swap.concat().contains(&it.name))
    {
        let values = Vec::from_iter(rows.iter().map(|([row, _], _)| column.number(*row)));
        let changes = rows.iter().map(|([row, next], _)| column.number(*next) - column.number(*row));
        open.push((*column, [values, changes.collect()]));
    }
    let (mut signs, mut flipped) =
        (vec![Vec::from_iter(rows.iter().map(|(_, it)| steer(it)))], BTreeSet::new());
    while let Some(sign) = signs.pop() {
        let goes_with = |series: &Vec<f64>| {
            correlation(series.iter().copied().zip(sign.iter().copied())).abs() >= LEAST_CORRELATION
        };
        for (column, series) in open.extract_if(.., |(_, series)| series.iter().any(goes_with)) {
            flipped.extend(column.words.last());
            signs.extend(series);
        }
    }

    // Columns that end alike, as `self_x` and `ball_x` do, are flipped together and about the same middle.
    let mut groups = BTreeMap::<&String, Vec<&Column>>::new();
    for column in columns.iter().filter(|it| it.is_numeric() && !swap.concat().contains(&it.name)) {
        if let Some(last) = column.words.last().filter(|last| flipped.contains(last)) {
            groups.entry(last).or_default().push(column);
        }
    }
    let (mut negate, mut about) = (Array::new(), InlineTable::new());
    for (last, group) in groups {
        let ends = group.iter().map(|column| column.range());
        let (least, most) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        if least < 0.0 && most > 0.0 {
            negate.extend(group.iter().map(|column| &column.name));
            negate.extend(parameters.iter().filter(|name| words_of(name).last() == Some(last)));
        } else {
            about.extend(group.iter().map(|column| (&column.name, number(rounded(least.midpoint(most), 4)))));
        }
    }
    let list = |pairs: &[[String; 2]]| Array::from_iter(pairs.iter().map(Array::from_iter));
    let mut table = Table::from_iter([
        ("negate", negate),
        ("swap", list(&swap)),
        ("values", list(&pairs(&names, sides))),
    ]);
    table.retain(|_, item| item.as_array().is_some_and(|list| !list.is_empty()));
    if !about.is_empty() {
        table["about"] = value(about);
    }
    put_above(&mut table, ["# The play is alike on both sides, so each take is also learned mirrored."]);
    Some(table)
}
