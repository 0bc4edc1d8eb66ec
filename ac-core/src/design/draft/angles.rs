//! Columns that hold a direction. Two that are nearly the same may lie at opposite ends of such a column's range.

use std::f64::consts::TAU;

use super::names::among;
use super::pace::Take;
use super::pairs::Figure;
use super::survey::Column;
use crate::model::forming::shorter_way;

const ANGLE_WORDS: &str = "angle heading yaw rotation rot direction dir facing theta";
/// A column with fewer values is a category.
const FEW_VALUES: usize = 16;
/// Without a telling name, it must be seen to wrap round this often.
const FEW_WRAPS: usize = 3;

/// A column of directions.
#[derive(Clone, Copy)]
pub(super) struct Angle<'a> {
    pub(super) column: &'a Column,
    /// A full turn in its units.
    pub(super) turn: f64,
}

impl<'a> Angle<'a> {
    /// The column as an angle, if it spans most of a turn, and wraps round or is named like one.
    pub(super) fn of(column: &'a Column, takes: &[Take]) -> Option<Self> {
        let (least, most) = column.range();
        let spans = |turn: &f64| (0.6 * turn..=1.001 * turn).contains(&(most - least));
        let turn = [TAU, 360.0].into_iter().find(spans).filter(|_| column.values.len() >= FEW_VALUES)?;
        let changes =
            takes.iter().flat_map(Take::pairs).map(|[row, next]| column.number(next) - column.number(row));
        let leaps = changes.filter(|change| change.abs() > turn / 4.0);
        let wraps = leaps.clone().filter(|&leap| shorter_way(leap, turn).abs() < turn / 8.0).count();
        let is_seen_to_wrap = wraps >= FEW_WRAPS && 2 * wraps > leaps.count();
        (is_seen_to_wrap || column.mentions(ANGLE_WORDS)).then_some(Self { column, turn })
    }

    pub(super) fn radians(self, row: usize) -> f64 {
        self.column.number(row) * (TAU / self.turn)
    }

    /// The same as arithmetic, given the `term` for its column.
    pub(super) fn formula(self, term: &str) -> String {
        if self.turn == TAU { term.to_owned() } else { format!("{term} * {:.9}", TAU / self.turn) }
    }

    /// Whether it says which way a figure is turned, as `block_angle` does beside `block_x`.
    pub(super) fn turns(self, figure: &Figure) -> bool {
        let owner = self.column.words.iter().map(String::as_str).filter(|word| !among(word, ANGLE_WORDS));
        owner.eq(figure.words.iter().copied())
    }
}
