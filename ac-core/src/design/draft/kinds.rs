//! Telling what a column is: a category, a quantity, or something that an agent must not look at.

use super::recording::TIMES;
use super::survey::{Column, Survey, explains, share};
use crate::base::marks::MARK_COLUMNS;
use crate::base::row::fold;
use crate::base::words;

/// A column with more different names than this holds labels of single rows, not a category.
const MOST_NAMES: usize = 2000;
/// Numbers with this few values need no cuts.
const FEW_VALUES: usize = 6;
/// Fewer steps than this say nothing certain about what gives the action away.
const ENOUGH_STEPS: usize = 30;

const CATEGORY_WORDS: [&str; 18] = [
    "id",
    "state",
    "type",
    "kind",
    "anim",
    "animation",
    "char",
    "character",
    "mode",
    "pose",
    "stance",
    "weapon",
    "item",
    "class",
    "status",
    "code",
    "flags",
    "map",
];
const QUANTITY_WORDS: [&str; 20] = [
    "x", "y", "z", "pos", "position", "health", "hp", "percent", "score", "speed", "distance", "angle",
    "energy", "ammo", "frame", "frames", "time", "count", "damage", "height",
];
/// This many of those, from the start, never name a counter.
const MEASURES: usize = 14;
/// A count since or until something in the game is part of what the player knows.
const SPAN_WORDS: [&str; 5] = ["since", "until", "cooldown", "age", "charge"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Category,
    Quantity,
    /// With the reason.
    LeftOut(String),
}

/// What the player did at each row.
pub(super) struct Acting<'a> {
    pub(super) columns: Vec<&'a Column>,
    pub(super) codes: Vec<u32>,
    /// The rows at which steps begin.
    pub(super) steps: Vec<usize>,
}

/// The kind of the survey's column at `place`.
pub(super) fn kind(survey: &Survey, place: usize, acting: &Acting) -> Kind {
    let column = &survey.columns[place];
    let twin = |other: &&Column| {
        let alike = |(a, b): (&super::survey::Value, &super::survey::Value)| {
            a.text == b.text && a.number.total_cmp(&b.number).is_eq()
        };
        other.codes == column.codes && other.values.iter().zip(&column.values).all(alike)
    };
    let reason = if MARK_COLUMNS.contains(&fold(&column.name).as_str()) {
        "it is an agent's mark, not part of the game".to_owned()
    } else if column.values.len() <= 1 {
        if column.present().count() == 0 { "it is empty" } else { "it is constant" }.to_owned()
    } else if let Some(source) =
        acting.columns.iter().copied().find(twin).filter(|_| acting.steps.len() >= ENOUGH_STEPS)
    {
        format!("it gives the action away: it repeats `{}`", source.name)
    } else if let Some(earlier) =
        survey.columns[..place].iter().find(twin).filter(|_| acting.steps.len() >= ENOUGH_STEPS)
    {
        format!("it repeats `{}`", earlier.name)
    } else if is_counter(survey, column) {
        "it is a counter: it tells when a row was written, not what the player saw".to_owned()
    } else if gives_away(column, acting) {
        "it gives the action away: the two go together on nearly every row".to_owned()
    } else if column.is_numeric() {
        return if holds_codes(survey, column) { Kind::Category } else { Kind::Quantity };
    } else if let Some(word) = stray_word(column) {
        format!(
            "it mixes numbers with text such as `{}`; `missing` under [recording] can list such text",
            words::excerpt(word)
        )
    } else if column.values.len() > MOST_NAMES.min(column.codes.len() / 2).max(20) {
        format!("it has {}, too many to recur", words::count(column.values.len(), "different value"))
    } else {
        return Kind::Category;
    };
    Kind::LeftOut(reason)
}

/// The odd text in a column of many numbers.
fn stray_word(column: &Column) -> Option<&str> {
    let words: Vec<&str> = column.values.iter().filter_map(|value| value.word()).collect();
    (column.values.len() > 20 + 10 * words.len()).then(|| words[0])
}

/// A counter nearly always moves one way. One that keeps starting again, such as an animation's frame, tells something.
fn is_counter(survey: &Survey, column: &Column) -> bool {
    let moves = survey.moves(column);
    let (all, up) = (moves.clone().count(), moves.clone().filter(|by| *by > 0.0).count());
    let one_way = share(up.max(all - up), all);
    let is_timed = column.words.last().is_some_and(|last| TIMES.contains(&last.as_str()))
        || column.is_called(&["timer", "clock"]);
    let by_one = share(moves.filter(|by| by.abs() == 1.0).count(), all);
    let every_row = share(all, survey.later_rows().count()) > 0.9;
    let is_measured = column.mentions(&QUANTITY_WORDS[..MEASURES]) || column.mentions(&SPAN_WORDS);
    match column.values.len() {
        _ if is_measured => false,
        _ if is_timed => {
            one_way >= 0.85 && all >= 5 && (column.is_called(&["timer", "clock"]) || one_way >= 0.98)
        }
        distinct => {
            (every_row && one_way >= 0.99 && distinct >= 10)
                || (by_one >= 0.95 && one_way >= 0.97 && distinct >= 50)
        }
    }
}

/// Whether the column settles the action or a button, or is settled by the action, both overall and as steps begin.
fn gives_away(column: &Column, acting: &Acting) -> bool {
    const CERTAIN: f64 = 0.97;
    let settles = |known: &[u32], target: &[u32]| {
        let is_common = |codes: &[u32]| {
            acting.steps.iter().filter(|&&row| codes[row] != codes[acting.steps[0]]).count() >= 10
        };
        is_common(target)
            && explains(known, target, acting.steps.iter().copied()) >= CERTAIN
            && explains(known, target, 0..known.len()) >= CERTAIN
    };
    acting.steps.len() >= ENOUGH_STEPS
        && (settles(&acting.codes, &column.codes)
            || (holds_few(column, acting)
                && acting.columns.iter().any(|source| settles(&column.codes, &source.codes))))
}

/// A copy of the action has about as many values. A position that settles it is just what a careful player acts on.
fn holds_few(column: &Column, acting: &Acting) -> bool {
    column.values.len() <= 2 * (1 + acting.codes.iter().max().map_or(0, |&most| most as usize))
}

/// Whether numbers are names. Such codes jump about, and how common one is says nothing of the next.
fn holds_codes(survey: &Survey, column: &Column) -> bool {
    let is_whole = column.present().all(|value| value.number.fract() == 0.0);
    let last_word = |words: &[&str]| column.words.last().is_some_and(|last| words.contains(&last.as_str()));
    if !is_whole || column.values.len() > MOST_NAMES {
        return column.values.len() <= 2;
    } else if column.present().count() <= 2 || last_word(&CATEGORY_WORDS) {
        return true;
    } else if column.mentions(&QUANTITY_WORDS) {
        return false;
    } else if column.present().count() <= FEW_VALUES {
        return true;
    }
    let mut order: Vec<usize> =
        (0..column.values.len()).filter(|&code| !column.values[code].is_missing()).collect();
    order.sort_by(|&a, &b| column.values[a].number.total_cmp(&column.values[b].number));
    let mut ranks = vec![0; column.values.len()];
    order.iter().enumerate().for_each(|(rank, &code)| ranks[code] = rank);
    let rank = |row: usize| ranks[column.codes[row] as usize];
    let changes: Vec<usize> = survey.later_rows().filter(|&row| rank(row) != rank(row - 1)).collect();
    let jumps: usize = changes.iter().map(|&row| rank(row).abs_diff(rank(row - 1))).sum();
    let far_apart = changes.iter().zip(changes.iter().cycle().skip(changes.len() / 2));
    let by_chance: usize = far_apart.map(|(&a, &b)| rank(a).abs_diff(rank(b))).sum();
    let rows = |code: usize| column.values[code].rows;
    let unevenness = order
        .windows(2)
        .map(|pair| share(rows(pair[0]).abs_diff(rows(pair[1])), rows(pair[0]) + rows(pair[1])));
    changes.len() >= 5 * order.len()
        && share(jumps, by_chance) > 0.45
        && unevenness.sum::<f64>() > 0.35 * order.len() as f64
}
