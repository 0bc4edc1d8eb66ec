//! The draft's stage: figures from coordinates, and what else the columns' names say of them.

use toml_edit::{ArrayOfTables, Item, Table, value};

use super::attributes::formula_of;
use super::grid::Grid;
use super::names::among;
use super::pairs::{self, Figure, RIVALS, SELVES};
use super::roles::Role;
use super::survey::{Column, Survey};
use crate::base::compass;
use crate::design::change::attribute::column_term;
use crate::design::change::keys::{number, put_above};

const FACING_WORDS: &str = "facing faces face dir direction";
const ANGLE_WORDS: &str = "angle heading yaw rotation rot orientation";
const HOLDING_WORDS: &str = "holding holds held carrying carries carried item hand";
const POSE_WORDS: &str = "state pose stance anim animation";
/// Quantities that fill up or run out, the most telling first.
const BAR_WORDS: &str = "health hp life percent damage stamina energy fuel shield mana ammo boost";
const SCORE_WORDS: &str = "score points goals stocks lives";
/// More bars than this on one side would hide the play.
const MOST_BARS: usize = 3;
/// The colours that the first two figures have, which their bars take too.
const COLOURS: [&str; 2] = ["blue", "orange"];
/// Rows of trail for a figure that glides. One that leaps from row to row shows only where it came from.
const TRAIL: i64 = 30;

/// The `[stage]` table, if there are coordinates or a `rate`. `columns` are those of the `survey` that the agent sees.
pub(super) fn draft(survey: &Survey, columns: &[(&Column, Role)], rate: Option<f64>) -> Option<Table> {
    let mut stage = Table::from_iter(rate.map(|rate| ("rate", value(number(rate)))));
    let all: Vec<&Column> = columns.iter().map(|&(column, _)| column).collect();
    // A coordinate that has only two values is a category to the agent, and still a place.
    let is_place = |&(column, role): &(&Column, Role)| {
        role == Role::Quantity || column.ends_in("x y") && column.is_numeric()
    };
    let mut figures =
        pairs::figures(&Vec::from_iter(columns.iter().filter(|it| is_place(it)).map(|it| it.0)));
    figures.retain(|figure| figure.axes[..2].iter().any(Option::is_some));
    if figures.is_empty() {
        return rate.map(|_| stage);
    }
    let categories = Vec::from_iter(columns.iter().filter(|it| it.1 == Role::Category).map(|it| it.0));
    let grid = Grid::of(&figures);
    grid.iter().for_each(|grid| grid.draw(&mut stage, &survey.columns, &all));
    if y_grows_down(survey, &figures[0], &all) {
        stage["flip_y"] = value(true);
    }
    let mut tables = ArrayOfTables::new();
    for figure in &figures {
        let mut table = place(figure, &figures);
        if let Some((key, formula)) = facing(figure, &all) {
            table[key] = value(formula);
        }
        if let Some(pose) = own_column(&figure.words, &categories, POSE_WORDS) {
            table["label"] = value(format!("{{{}}}", pose.name));
        }
        if let Some(held) =
            own_column(&figure.words, &categories, HOLDING_WORDS).filter(|it| !it.is_numeric())
        {
            table["holds"] = value(format!("{{{}}}", held.name));
        }
        let is_gliding = grid.is_none() && figure.axes.iter().flatten().all(|column| glides(column));
        table["trail"] = value(if is_gliding { TRAIL } else { 1 });
        table.extend(grid.as_ref().map(|_| ("size", 0.6)));
        tables.push(table);
    }
    stage["figure"] = Item::ArrayOfTables(tables);
    for (key, list) in [("bar", bars(&all)), ("label", scores(&all))] {
        if !list.is_empty() {
            stage[key] = Item::ArrayOfTables(list);
        }
    }
    put_above(&mut stage, ["# How the game viewer draws a row. The first figure is the player."]);
    Some(stage)
}

fn place(figure: &Figure, figures: &[Figure]) -> Table {
    let mut table = Table::from_iter([("name", figure.name())]);
    for (axis, key) in ["x", "y"].into_iter().enumerate() {
        table[key] = match figure.axes[axis] {
            Some(column) => value(formula_of(column)),
            None => value(number(fixed_place(figure, figures, axis))),
        };
    }
    table
}

/// A figure that moves along one axis only, such as a paddle, stands at an edge of the other. Two face each other.
fn fixed_place(figure: &Figure, figures: &[Figure], axis: usize) -> f64 {
    let ranges = figures.iter().filter_map(|other| other.axes[axis]).map(Column::range);
    let Some((least, most)) = ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else { return 0.0 };
    let is_first =
        figures.iter().find(|other| other.axes[axis].is_none()).is_some_and(|it| it.words == figure.words);
    let is_near = figure.words.contains(&"left") || is_first && !figure.words.contains(&"right");
    if is_near { least.floor() } else { most.ceil() }
}

/// The column that says which way a figure faces in words, such as `left` and `north`.
fn heading<'a>(figure: &Figure, columns: &[&'a Column]) -> Option<&'a Column> {
    let column = own_column(&figure.words, columns, FACING_WORDS).or(own_column(
        &figure.words,
        columns,
        ANGLE_WORDS,
    ))?;
    column.present().all(|value| value.word().and_then(compass::way_of).is_some()).then_some(column)
}

/// Whether the figure's y mostly falls as it moves facing up.
fn y_grows_down(survey: &Survey, figure: &Figure, columns: &[&Column]) -> bool {
    let Some((heading, y)) = heading(figure, columns).zip(figure.axes[1]) else { return false };
    let ways = Vec::from_iter(heading.values.iter().map(|value| value.word().and_then(compass::way_of)));
    let rise = |row: usize| {
        let by = Some(y.number(row) - y.number(row - 1)).filter(|by| by.abs() > 0.0)?;
        Some(by.signum() * f64::from(ways[heading.codes[row] as usize]?[1]))
    };
    survey.later_rows().filter_map(rise).sum::<f64>() < 0.0
}

/// The key and formula that turn a figure the way it faces.
fn facing(figure: &Figure, columns: &[&Column]) -> Option<(&'static str, String)> {
    if let Some(column) = heading(figure, columns) {
        return Some(("heading", format!("{{{}}}", column.name)));
    }
    let either = own_column(&figure.words, columns, FACING_WORDS);
    let column =
        either.or_else(|| own_column(&figure.words, columns, ANGLE_WORDS)).filter(|it| it.is_numeric())?;
    let ((least, most), term) = (column.range(), column_term(&column.name));
    if column.is_flag() {
        Some(("facing", format!("{term} - 0.5")))
    } else if column.present().all(|value| [-1.0, 0.0, 1.0].contains(&value.number)) {
        Some(("facing", term))
    } else if either.is_some() && column.present().count() <= 8 {
        // A few numbered directions, in an order that the recording does not tell.
        None
    } else if most.max(-least) <= 2.0 * std::f64::consts::TAU {
        Some(("angle", format!("{term} * 57.2958")))
    } else {
        Some(("angle", term))
    }
}

/// The column that is called by an `owner`'s words and one of `measures`, such as `opp_state`.
fn own_column<'a>(owner: &[&str], columns: &[&'a Column], measures: &str) -> Option<&'a Column> {
    columns.iter().copied().find(|column| {
        let others = column.words.iter().filter(|word| !among(word, measures));
        column.mentions(measures) && others.eq(owner) && !column.name.contains('}')
    })
}

/// The player's column for a measure, and the rival's.
fn both_sides<'a>(columns: &[&'a Column], measure: &str) -> [Option<&'a Column>; 2] {
    let owned = |owners: &str| owners.split(' ').find_map(|owner| own_column(&[owner], columns, measure));
    [owned(SELVES).or_else(|| own_column(&[], columns, measure)), owned(RIVALS)]
}

fn bars(columns: &[&Column]) -> ArrayOfTables {
    let mut bars = ArrayOfTables::new();
    for (who, side) in ["left", "right"].into_iter().enumerate() {
        let found = BAR_WORDS.split(' ').filter_map(|word| Some((word, both_sides(columns, word)[who]?)));
        for (word, column) in found.filter(|(_, it)| it.is_numeric() && !it.is_flag()).take(MOST_BARS) {
            let mut bar = Table::from_iter([("name", word), ("value", &formula_of(column))]);
            // Both sides get one scale, so that their bars can be compared.
            let most =
                both_sides(columns, word).into_iter().flatten().map(|it| it.range().1).fold(1.0, f64::max);
            bar["max"] = value(number(most.ceil()));
            bar["side"] = value(side);
            bar["colour"] = value(COLOURS[who]);
            bars.push(bar);
        }
    }
    bars
}

fn scores(columns: &[&Column]) -> ArrayOfTables {
    let mut labels = ArrayOfTables::new();
    for word in SCORE_WORDS.split(' ') {
        let sides = both_sides(columns, word).into_iter().flatten();
        let values: Vec<String> = sides.map(|column| format!("{{{}}}", column.name)).collect();
        if !values.is_empty() {
            labels.push(Table::from_iter([("text", format!("{word} {}", values.join(" : ")))]));
        }
    }
    labels
}

/// Whether a coordinate mostly moves in small steps, as it does from frame to frame.
fn glides(column: &Column) -> bool {
    let (least, most) = column.range();
    let rows = 1..column.codes.len();
    let leaps =
        rows.filter(|&row| (column.number(row) - column.number(row - 1)).abs() > (most - least) / 20.0);
    leaps.count() * 4 < column.codes.len()
}
