//! Telling what a column is: a category, a quantity, or something that an agent must not look at.

use super::leaks::{self, ENOUGH_STEPS};
use super::names::among;
use super::roles::Role;
use super::survey::{Column, Survey, share};
use crate::base::marks::MARK_COLUMNS;
use crate::base::row::fold;
use crate::base::words;
use crate::design::steps::numbered;
use crate::model::profile::Rows;

/// A column with more different names than this holds labels of single rows, not a category.
const MOST_NAMES: usize = 2000;
/// Numbers with this few values need no cuts.
const FEW_VALUES: usize = 6;
/// A column that is filled in on less than this share of the rows tells an agent next to nothing, unless those rows are
/// so many. What is known only with the ball at one's feet matters most just then.
const NEARLY_EMPTY: f64 = 0.05;
const ENOUGH_FILLED: usize = 500;

const CATEGORY_WORDS: &str = "id state type kind anim animation char character mode pose stance weapon item class status code flags map";
const QUANTITY_WORDS: &str = "x y z pos position health hp percent score speed distance angle energy ammo frame frames time count damage height";

/// What the player did at each row.
pub(super) struct Acting<'a> {
    pub(super) columns: Vec<&'a Column>,
    pub(super) codes: Vec<u32>,
    /// The rows at which steps begin.
    pub(super) steps: Vec<usize>,
    /// For each row, whether it is in the same take as the row before.
    pub(super) same_take: Vec<bool>,
    pub(super) has_axes: bool,
    /// A row shows the effect of its action, and so the agent is shown the row before.
    pub(super) sees_earlier_row: bool,
}

impl<'a> Acting<'a> {
    /// `columns` are all the controls, of which `axes` are the analog ones.
    pub(super) fn new(
        columns: Vec<&'a Column>,
        axes: &[&Column],
        same_take: Vec<bool>,
        rows: Rows,
        sees_earlier_row: bool,
    ) -> Self {
        let mut codes = vec![0; same_take.len()];
        for column in &columns {
            let is_axis = axes.iter().any(|axis| axis.place == column.place);
            let (least, most) = column.range();
            // An axis counts as low, middle or high.
            let own = |row: usize| match is_axis {
                true => (2.999 * (column.number(row) - least) / (most - least)) as u32,
                false => column.codes[row],
            };
            codes = numbered(codes.iter().enumerate().map(|(row, &code)| (code, own(row))));
        }
        let steps = (0..codes.len())
            .filter(|&row| rows == Rows::Decisions || !same_take[row] || codes[row] != codes[row - 1])
            .collect();
        Self { columns, codes, steps, same_take, has_axes: !axes.is_empty(), sees_earlier_row }
    }
}

/// Whether a column is a category or a quantity, or else why it is no attribute.
pub(super) fn kind(survey: &Survey, column: &Column, acting: &Acting) -> Result<Role, String> {
    let is_sure = acting.steps.len() >= ENOUGH_STEPS;
    let reason = if MARK_COLUMNS.contains(&fold(&column.name).as_str()) {
        "it is an agent's mark, not part of the game".to_owned()
    } else if column.values.len() <= 1 {
        if column.filled() == 0 { "it is empty" } else { "it is constant" }.to_owned()
    } else if is_sure && let Some(source) = acting.columns.iter().find(|control| are_twins(control, column)) {
        format!("it gives the action away: it repeats `{}`", source.name)
    } else if is_sure
        && let Some(earlier) =
            survey.columns[..column.place].iter().find(|earlier| are_twins(earlier, column))
    {
        format!("it repeats `{}`", earlier.name)
    } else if let Some(reason) = leaks::reason(survey, column, acting) {
        reason.to_owned()
    } else if (share(column.filled(), column.codes.len()) < NEARLY_EMPTY && column.filled() < ENOUGH_FILLED)
        || (is_sure && column.filled() < 5)
    {
        "it is nearly always empty".to_owned()
    } else if !column.is_numeric() && survey.column(&format!("{}.0", column.name)).is_some() {
        "it is a list, whose elements are columns of their own".to_owned()
    } else if column.is_numeric() {
        return Ok(by_values(survey, column));
    } else if let Some(word) = unread_number(column) {
        let word = words::excerpt(word);
        format!("it mixes numbers with text such as `{word}`; `missing` under [recording] can list such text")
    } else if column.values.len() > MOST_NAMES.min(column.codes.len() / 2).max(20) {
        format!("it has {}, too many to recur", words::count(column.values.len(), "different value"))
    } else {
        return Ok(Role::Category);
    };
    Err(reason)
}

/// The kind of attribute that suits a column, if it is to be one.
pub(super) fn by_values(survey: &Survey, column: &Column) -> Role {
    if column.is_numeric() && !holds_codes(survey, column) { Role::Quantity } else { Role::Category }
}

fn are_twins(one: &Column, other: &Column) -> bool {
    one.codes == other.codes && one.values.iter().zip(&other.values).all(|(a, b)| a.is_same_as(b))
}

/// The odd text in a column of many numbers; or, if most of them are written so, a number in an unknown form.
pub(super) fn unread_number(column: &Column) -> Option<&str> {
    let words: Vec<&str> = column.values.iter().filter_map(|value| value.word()).collect();
    let fractions =
        column.values.iter().filter(|value| value.number.is_finite() && value.number.fract() != 0.0).count();
    let numerals = words.iter().filter(|word| is_numeral(word)).count();
    let is_odd = column.values.len() > 20 + 10 * words.len() || fractions > 2 * words.len().max(2);
    let is_all_numerals = column.values.len() > 20 && numerals == words.len();
    words.first().copied().filter(|_| is_odd || is_all_numerals)
}

/// Whether it is like `(12.5)`, `12.5-` or `40%`, and not like a date or a list.
fn is_numeral(text: &str) -> bool {
    let is_plain = !text.contains(|letter: char| letter.is_alphabetic() || ":/[, ".contains(letter));
    text.contains(char::is_numeric) && is_plain && text.matches('-').count() < 2
}

/// Whether numbers are names. Such codes jump about, and how common one is says nothing of the next.
fn holds_codes(survey: &Survey, column: &Column) -> bool {
    let is_whole = column.present().all(|value| value.number.fract() == 0.0);
    if !is_whole || column.values.len() > MOST_NAMES {
        return column.values.len() <= 2;
    } else if column.present().count() <= 2
        || column.words.last().is_some_and(|last| among(last, CATEGORY_WORDS))
    {
        return true;
    } else if column.says(QUANTITY_WORDS) {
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
