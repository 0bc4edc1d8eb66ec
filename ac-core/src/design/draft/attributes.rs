//! The draft's attributes: the columns, directions, differences between figures, rates of change, and history.

use std::collections::BTreeSet;

use super::angles::Angle;
use super::bins::rounded;
use super::pace::Take;
use super::pairs::{self, Subtraction};
use super::roles::Role;
use super::survey::{Column, share};
use crate::base::{limits, words};
use crate::design::change::Change;
use crate::design::change::attribute::{Bins, Input, column_term, unused};
use crate::design::change::keys::number;
use crate::model::forming::shorter_way;
use crate::model::profile::formula::Formula;
use crate::model::profile::{RecordingSettings, Rows};

/// Names that selectors and history give another meaning.
const RESERVED: [&str; 7] = ["action", "tag", "trainer", "recording", "row", "time", "duration"];
/// A rate is the change over this many rows. One row is too short to see a slow thing move in whole pixels.
const RATE_ROWS: usize = 4;
/// At most this many quantities get a rate: those that move most often.
const MOST_RATES: usize = 16;
/// A quantity that moves over fewer than this share of such spans gets none.
const LEAST_MOVING: f64 = 0.1;
/// This many categories get their value at the step before: those that change most often.
const PAST_CATEGORIES: usize = 2;

/// A column or arithmetic on columns, with its value at every row.
struct Quantity {
    name: String,
    from: String,
    values: Vec<f64>,
    /// A full turn, if it is an angle.
    turn: Option<f64>,
}

impl Quantity {
    fn new(name: String, from: String, values: impl Iterator<Item = f64>) -> Self {
        Self { name, from, values: values.collect(), turn: None }
    }
}

/// The attributes so far.
pub(super) struct Attributes<'a> {
    /// Each attribute, and then its comment.
    pub(super) changes: Vec<Change>,
    names: BTreeSet<String>,
    takes: &'a [Take],
    /// For each take, the rows at which steps begin. Bins are made for these.
    steps: Vec<Vec<usize>>,
    every_frame: bool,
}

impl<'a> Attributes<'a> {
    pub(super) fn draft(
        columns: &[(&Column, Role)],
        takes: &'a [Take],
        settings: &RecordingSettings,
    ) -> Self {
        let (has_frames, every_frame) = (settings.rows == Rows::Frames, settings.every_frame);
        let steps = takes.iter().map(|take| match has_frames && !every_frame {
            true => take.runs().into_iter().map(|(row, ..)| row).collect(),
            false => take.rows.clone(),
        });
        let names = RESERVED.map(str::to_owned).into();
        let mut all = Self { changes: Vec::new(), names, takes, steps: steps.collect(), every_frame };
        let (mut categories, mut measured, mut angles) = (Vec::new(), Vec::new(), Vec::new());
        for &(column, role) in columns {
            let (name, from) = (name_of(column), formula_of(column));
            let values = (0..column.codes.len()).map(|row| column.number(row));
            if role == Role::Category {
                categories
                    .push((all.add(&name, Input::Formula(from), None, &describe_category(column)), column));
            } else if let Some(angle) = Angle::of(column, takes).filter(|_| !column.name.contains('}')) {
                for part in direction(&name, angle) {
                    all.add_quantity(part);
                }
                measured.push(Quantity { turn: Some(angle.turn), ..Quantity::new(name, from, values) });
                angles.push(angle);
            } else {
                measured.push(all.add_quantity(Quantity::new(name, from, values)));
            }
        }
        let figures = pairs::figures(&quantities(columns));
        for ((name, offsets), other) in pairs::offsets(&figures).into_iter().zip(figures.iter().skip(1)) {
            let offsets: Vec<Quantity> = offsets.iter().filter_map(difference).collect();
            let distance = distance(name, &offsets).filter(|distance| !all.names.contains(&distance.name));
            let ahead = offsets.first().zip(facing(columns)).map(|(offset, facing)| ahead(offset, facing));
            let mut turned = Vec::from_iter(ahead);
            for (viewer, seen, sign) in [(&figures[0], other, 1.0), (other, &figures[0], -1.0)] {
                if let ([x, y], Some(&angle)) = (&offsets[..], angles.iter().find(|it| it.turns(viewer))) {
                    turned.extend(in_own_frame([&seen.name(), &viewer.name()], [x, y], sign, angle));
                }
            }
            measured.extend(offsets.into_iter().chain(distance).map(|quantity| all.add_quantity(quantity)));
            for quantity in turned {
                all.add_quantity(quantity);
            }
        }
        for gap in pairs::gaps(&quantities(columns)).iter().filter_map(difference) {
            all.add_quantity(gap);
        }
        if has_frames {
            all.add_rates(&measured);
        }
        // Where controls are held, an agent that sees its own past only goes on as it was: see `Profile::misleads`.
        if !every_frame {
            all.add_history(has_frames, categories);
        }
        all
    }

    /// Returns the name that it got.
    fn add(&mut self, name: &str, input: Input, bins: Option<Bins>, comment: &str) -> String {
        let name = unused(name, &mut self.names);
        let place = self.changes.len() / 2;
        if place < limits::ATTRIBUTES {
            self.changes.push(Change::Attribute(name.clone(), input, bins.unwrap_or(Bins::None)));
            self.changes.push(Change::Comment("attribute", place, comment.to_owned()));
        }
        name
    }

    /// The bins of these values, with the least and the greatest. `None` if none is a finite number.
    fn bins(&self, mut values: Vec<f64>) -> Option<(Bins, f64, f64)> {
        values.retain(|value| value.is_finite());
        values.sort_unstable_by(f64::total_cmp);
        let (&least, &most) = values.first().zip(values.last())?;
        let bins = if self.every_frame { Bins::evenly_spaced(&values) } else { Bins::equally_full(&values) };
        Some((bins, least, most))
    }

    /// Returns it under the name that it got.
    fn add_quantity(&mut self, mut quantity: Quantity) -> Quantity {
        let values = self.steps.iter().flatten().map(|&row| quantity.values[row]).collect();
        if let Some((bins, least, most)) = self.bins(values) {
            let comment =
                format!("A quantity, from {} to {}.", number(rounded(least, 4)), number(rounded(most, 4)));
            quantity.name =
                self.add(&quantity.name, Input::Formula(quantity.from.clone()), Some(bins), &comment);
        }
        quantity
    }

    /// A quantity's change at each step that is far enough into its take.
    fn rates(&self, quantity: &Quantity) -> Vec<f64> {
        let mut rates = Vec::new();
        for (take, steps) in self.takes.iter().zip(&self.steps) {
            let mut steps = steps.iter().peekable();
            for (place, &row) in take.rows.iter().enumerate() {
                if steps.next_if_eq(&&row).is_some() && place >= RATE_ROWS {
                    let change = quantity.values[row] - quantity.values[take.rows[place - RATE_ROWS]];
                    rates.push(quantity.turn.map_or(change, |turn| shorter_way(change, turn)));
                }
            }
        }
        rates
    }

    fn add_rates(&mut self, measured: &[Quantity]) {
        let mut moving = Vec::new();
        for (place, quantity) in measured.iter().enumerate() {
            let rates = self.rates(quantity);
            // A timer moves on every row, but always by the same amount, which tells nothing.
            let commonest = commonest(&rates);
            let varies = share(
                rates.iter().filter(|rate| rate.is_finite() && **rate != commonest).count(),
                rates.len(),
            );
            if varies >= LEAST_MOVING {
                moving.push((varies, place));
            }
        }
        moving.sort_by(|a, b| b.0.total_cmp(&a.0));
        moving.truncate(MOST_RATES);
        moving.sort_by_key(|&(_, place)| place);
        for (_, place) in moving {
            let Quantity { name, from, turn, .. } = &measured[place];
            let bins = self.bins(self.rates(&measured[place])).map(|(bins, ..)| bins);
            let comment = format!("A rate: how much {name} has changed over the last {RATE_ROWS} rows.");
            self.add(
                &format!("{name}_change"),
                Input::Change(from.clone(), RATE_ROWS, *turn),
                bins,
                &comment,
            );
        }
    }

    fn add_history(&mut self, has_frames: bool, mut categories: Vec<(String, &Column)>) {
        let past = |of: &str, back| Input::Previous(of.to_owned(), back);
        self.add("last_action", past("action", 1), None, "History: what the player did one step ago.");
        self.add("action_2_back", past("action", 2), None, "History: and the step before that.");
        self.add("action_3_back", past("action", 3), None, "History: and the one before that.");
        if !has_frames {
            return;
        }
        let durations: Vec<f64> =
            self.takes.iter().flat_map(Take::runs).map(|(.., length)| length as f64).collect();
        for (name, back, comment) in [
            ("last_duration", 1, "History: how long the last step took."),
            ("duration_2_back", 2, "History: and the step before that."),
        ] {
            let bins = self.bins(durations.clone()).map(|(bins, ..)| bins);
            self.add(name, past("duration", back), bins, comment);
        }
        categories.sort_by_cached_key(|(_, column)| {
            let pairs = self.steps.iter().flat_map(|steps| steps.windows(2));
            pairs.filter(|pair| column.codes[pair[0]] == column.codes[pair[1]]).count()
        });
        for (name, _) in categories.into_iter().take(PAST_CATEGORIES) {
            self.add(
                &format!("last_{name}"),
                past(&name, 1),
                None,
                &format!("History: {name} one step ago."),
            );
        }
    }
}

/// NaN if there are no values.
fn commonest(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(f64::NAN, |run| run[0])
}

fn difference(difference: &Subtraction) -> Option<Quantity> {
    let Subtraction { name, theirs, ours } = difference;
    let values = (0..ours.codes.len()).map(|row| theirs.number(row) - ours.number(row));
    Some(Quantity::new(name.clone(), arithmetic(difference)?, values))
}

/// The first column that says which way something faces, as -1 or 1. That is usually the player's.
fn facing<'a>(columns: &[(&'a Column, Role)]) -> Option<&'a Column> {
    let is_direction = |column: &&Column| {
        column.present().count() == 2
            && column.present().all(|value| value.number.abs() == 1.0)
            && !column.name.contains('}')
    };
    columns.iter().map(|&(column, _)| column).find(is_direction)
}

/// An offset that is positive in front of the player, whichever way they face.
fn ahead(offset: &Quantity, facing: &Column) -> Quantity {
    Quantity::new(
        format!("{}_ahead", offset.name),
        format!("({}) * {}", offset.from, column_term(&facing.name)),
        offset.values.iter().enumerate().map(|(row, value)| value * facing.number(row)),
    )
}

/// An angle as its cosine and sine, in which directions that are alike lie close together.
fn direction(name: &str, angle: Angle) -> [Quantity; 2] {
    let radians = angle.formula(&column_term(&angle.column.name));
    [("cos", libm::cos as fn(f64) -> f64), ("sin", libm::sin)].map(|(function, apply)| {
        let values = (0..angle.column.codes.len()).map(|row| apply(angle.radians(row)));
        Quantity::new(format!("{name}_{function}"), format!("{function}({radians})"), values)
    })
}

/// Where one figure is, ahead of and beside another that is turned by `angle`. The offsets times `sign` lead to it.
fn in_own_frame([seen, viewer]: [&str; 2], [x, y]: [&Quantity; 2], sign: f64, angle: Angle) -> [Quantity; 2] {
    let [cos, sin] = direction("", angle);
    let turned = |name: String, [along, across]: [&Quantity; 2], (mark, times): (char, f64)| {
        let sum = format!("({}) * {} {mark} ({}) * {}", along.from, cos.from, across.from, sin.from);
        let value =
            |row: usize| along.values[row] * cos.values[row] + times * across.values[row] * sin.values[row];
        let values = (0..along.values.len()).map(|row| sign * value(row));
        Quantity::new(name, if sign < 0.0 { format!("-({sum})") } else { sum }, values)
    };
    [
        turned(format!("{seen}_ahead_of_{viewer}"), [x, y], ('+', 1.0)),
        turned(format!("{seen}_beside_{viewer}"), [y, x], ('-', -1.0)),
    ]
}

fn distance(name: String, offsets: &[Quantity]) -> Option<Quantity> {
    let (first, rest) = offsets.split_first()?;
    let mut from = if rest.is_empty() { format!("abs({})", first.from) } else { first.from.clone() };
    for offset in rest {
        from = format!("hypot({from}, {})", offset.from);
    }
    let length = |row: usize| offsets.iter().map(|offset| offset.values[row].powi(2)).sum::<f64>().sqrt();
    Some(Quantity::new(name, from, (0..first.values.len()).map(length)))
}

/// `None` if arithmetic cannot spell a column's name.
fn arithmetic(Subtraction { theirs, ours, .. }: &Subtraction) -> Option<String> {
    let is_spellable = [theirs, ours].iter().all(|column| !column.name.contains('}'));
    is_spellable.then(|| format!("{} - {}", column_term(&theirs.name), column_term(&ours.name)))
}

/// The column's name, in braces if it would be taken for unfinished arithmetic, as `speed+` would.
pub(super) fn formula_of(column: &Column) -> String {
    Formula::parse(&column.name).map_or_else(|_| column_term(&column.name), |_| column.name.clone())
}

/// The column's own name if selectors can take it without quotes.
fn name_of(column: &Column) -> String {
    let is_plain = column.name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let name = if is_plain { column.name.clone() } else { column.words.join("_") };
    if name.is_empty() || RESERVED.contains(&name.as_str()) { format!("{name}_column") } else { name }
}

fn describe_category(column: &Column) -> String {
    let values = column.commonest();
    let commonest = words::quoted_list(values.iter().take(3).map(|value| value.name()));
    match values.len() {
        ..=3 => format!("A category: {commonest}."),
        count => format!("A category of {}, most often {commonest}.", words::count(count, "value")),
    }
}

pub(super) fn quantities<'a>(columns: &[(&'a Column, Role)]) -> Vec<&'a Column> {
    columns.iter().filter(|(_, kind)| *kind == Role::Quantity).map(|&(column, _)| column).collect()
}
