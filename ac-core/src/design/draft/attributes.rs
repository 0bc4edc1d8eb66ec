//! The draft's attributes, and its stage.

use std::collections::BTreeSet;

use toml_edit::{ArrayOfTables, Item, Table, value};

use super::kinds::Kind;
use super::pairs::{self, Difference, Figure};
use super::survey::Column;
use crate::base::words;
use crate::design::tune::cuts::even_cuts;
use crate::design::tune::unused;
use crate::design::tune::write::{NewAttribute, Origin, column_term, number, put_above};
use crate::model::profile::formula::Formula;

/// Names that selectors and history give another meaning.
const RESERVED: [&str; 7] = ["action", "tag", "trainer", "recording", "row", "time", "duration"];

/// The `[[attribute]]` tables so far.
pub(super) struct Attributes<'a> {
    pub(super) tables: ArrayOfTables,
    names: BTreeSet<String>,
    /// The rows at which steps begin. Cuts share these out, not the frames.
    steps: &'a [usize],
}

impl<'a> Attributes<'a> {
    /// An attribute for each column, then differences between paired columns, then history.
    pub(super) fn draft(columns: &[(&Column, Kind)], steps: &'a [usize], has_durations: bool) -> Self {
        let mut all = Self { tables: ArrayOfTables::new(), names: RESERVED.map(str::to_owned).into(), steps };
        for (column, kind) in columns {
            let (name, from) = (name_of(column), formula_of(column));
            match kind {
                Kind::Category => all.add(&name, Origin::From(from), Vec::new(), &describe_category(column)),
                _ => all.add_quantity(&name, from, |row| column.number(row)),
            }
        }
        let quantities = quantities(columns);
        for (name, offsets) in pairs::offsets(&pairs::figures(&quantities)) {
            offsets.iter().for_each(|offset| all.add_difference(offset));
            all.add_distance(&name, &offsets);
        }
        pairs::gaps(&quantities).iter().for_each(|gap| all.add_difference(gap));
        let past = |of: &str, back| Origin::Previous(of.to_owned(), back);
        all.add("last_action", past("action", 1), Vec::new(), "History: what the player did one step ago.");
        all.add("action_2_back", past("action", 2), Vec::new(), "History: and the step before that.");
        if has_durations {
            let cuts = all.cuts(steps.windows(2).map(|pair| (pair[1] - pair[0]) as f64).collect());
            if !cuts.is_empty() {
                all.add("last_duration", past("duration", 1), cuts, "History: how long the last step took.");
            }
        }
        all
    }

    fn add(&mut self, name: &str, origin: Origin, cuts: Vec<f64>, comment: &str) {
        if self.tables.len() < crate::base::limits::ATTRIBUTES {
            let near = usize::from(cuts.len() > 2);
            let mut table = NewAttribute { name: unused(name, &mut self.names), origin, cuts, near }.table();
            put_above(&mut table, [format!("# {comment}")]);
            self.tables.push(table);
        }
    }

    fn cuts(&self, mut values: Vec<f64>) -> Vec<f64> {
        values.retain(|value| value.is_finite());
        values.sort_unstable_by(f64::total_cmp);
        even_cuts(&values, if self.steps.len() < 300 { 3 } else { 5 })
    }

    fn add_quantity(&mut self, name: &str, from: String, at: impl Fn(usize) -> f64) {
        let values: Vec<f64> = self.steps.iter().map(|&row| at(row)).collect();
        let (least, most) = range(values.iter().copied());
        let cuts = self.cuts(values);
        let short = |exact: f64| number(format!("{exact:.3e}").parse().unwrap_or(exact));
        match cuts.is_empty() {
            // It varies only in the middle of steps, so far.
            true if least.is_finite() => {
                self.add(name, Origin::From(from), vec![least], "A quantity that has hardly varied yet.")
            }
            true => {}
            false => self.add(
                name,
                Origin::From(from),
                cuts,
                &format!("A quantity, from {} to {}.", short(least), short(most)),
            ),
        }
    }

    fn add_difference(&mut self, difference: &Difference) {
        if let Some(from) = arithmetic(difference) {
            self.add_quantity(&difference.name, from, |row| {
                difference.theirs.number(row) - difference.ours.number(row)
            });
        }
    }

    fn add_distance(&mut self, name: &str, offsets: &[Difference]) {
        let Some(terms) = offsets.iter().map(arithmetic).collect::<Option<Vec<_>>>() else { return };
        let from = match &terms[..] {
            [] => return,
            [only] => format!("abs({only})"),
            [first, rest @ ..] => {
                rest.iter().fold(first.clone(), |sum, term| format!("hypot({sum}, {term})"))
            }
        };
        let square = |offset: &Difference, row| (offset.theirs.number(row) - offset.ours.number(row)).powi(2);
        if !self.names.contains(name) {
            self.add_quantity(name, from, |row| {
                offsets.iter().map(|offset| square(offset, row)).sum::<f64>().sqrt()
            });
        }
    }
}

/// `None` if arithmetic cannot spell a column's name.
fn arithmetic(Difference { theirs, ours, .. }: &Difference) -> Option<String> {
    let is_spellable = [theirs, ours].iter().all(|column| !column.name.contains('}'));
    is_spellable.then(|| format!("{} - {}", column_term(&theirs.name), column_term(&ours.name)))
}

/// The column's name, in braces if it would be taken for unfinished arithmetic, as `speed+` would.
fn formula_of(column: &Column) -> String {
    Formula::parse(&column.name).map_or_else(|_| column_term(&column.name), |_| column.name.clone())
}

/// The column's own name if selectors can take it without quotes.
fn name_of(column: &Column) -> String {
    let is_plain = column.name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let name = if is_plain { column.name.clone() } else { column.words.join("_") };
    if name.is_empty() || RESERVED.contains(&name.as_str()) { format!("{name}_column") } else { name }
}

fn describe_category(column: &Column) -> String {
    let mut values: Vec<_> = column.present().collect();
    values.sort_by_key(|value| std::cmp::Reverse(value.rows));
    let name = |value: &&super::survey::Value| value.text.clone().unwrap_or_else(|| value.number.to_string());
    let commonest = words::quoted_list(values.iter().take(3).map(name));
    match values.len() {
        ..=3 => format!("A category: {commonest}."),
        count => format!("A category of {}, most often {commonest}.", words::count(count, "value")),
    }
}

fn quantities<'a>(columns: &[(&'a Column, Kind)]) -> Vec<&'a Column> {
    columns.iter().filter(|(_, kind)| *kind == Kind::Quantity).map(|&(column, _)| column).collect()
}

fn range(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values
        .filter(|value| value.is_finite())
        .fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), value| (least.min(value), most.max(value)))
}

/// The `[stage]` table, if there are coordinates.
pub(super) fn stage(columns: &[(&Column, Kind)]) -> Option<Table> {
    let figures = pairs::figures(&quantities(columns));
    // A figure that moves along one axis only, such as a paddle, stands at the near edge of the other.
    let edge = |axis: usize| {
        let values = figures.iter().filter_map(|figure| figure.axes[axis]).flat_map(|column| &column.values);
        Some(range(values.map(|value| value.number)).0.floor()).filter(|edge| edge.is_finite()).unwrap_or(0.0)
    };
    let table = |figure: &Figure| {
        let mut table = Table::from_iter([("name", figure.name())]);
        for (axis, key) in ["x", "y"].into_iter().enumerate() {
            table[key] =
                figure.axes[axis].map_or(value(number(edge(axis))), |column| value(formula_of(column)));
        }
        table
    };
    let tables: ArrayOfTables =
        figures.iter().filter(|figure| figure.axes[..2].iter().any(Option::is_some)).map(table).collect();
    let mut stage =
        (!tables.is_empty()).then(|| Table::from_iter([("figure", Item::ArrayOfTables(tables))]))?;
    put_above(&mut stage, ["# How the game viewer draws a row. The first figure is the player."]);
    Some(stage)
}
