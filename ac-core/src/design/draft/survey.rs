//! What the values in each column look like, over all the recordings.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::base::dates;
use crate::base::row::{TWIN, fold};
use crate::base::symbol::{MISSING, Symbol, number_name};
use crate::import::Table;

/// The columns that every recording has, with their rows end to end.
#[derive(Clone)]
pub(super) struct Survey {
    pub(super) columns: Vec<Column>,
    /// For each row, whether it comes directly after the one before it in a recording.
    pub(super) follows: Vec<bool>,
}

#[derive(Clone)]
pub(super) struct Column {
    /// Its place among the survey's columns.
    pub(super) place: usize,
    pub(super) name: String,
    /// Whether its numbers are the seconds of dates, which only `time` can read.
    pub(super) has_dates: bool,
    /// The name's words, in lower case.
    pub(super) words: Vec<String>,
    /// Each row's place in `values`.
    pub(super) codes: Vec<u32>,
    /// The different values, in the order of their first rows.
    pub(super) values: Vec<Value>,
}

#[derive(Clone)]
pub(super) struct Value {
    /// Finite or not; NaN for text and for the missing value.
    pub(super) number: f64,
    pub(super) text: Option<String>,
    pub(super) rows: usize,
}

impl Value {
    pub(super) fn is_missing(&self) -> bool {
        self.number.is_nan() && self.text.is_none()
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.text == other.text
            && (self.number == other.number || self.number.is_nan() && other.number.is_nan())
    }

    pub(super) fn name(&self) -> String {
        self.text.clone().unwrap_or_else(|| number_name(self.number))
    }

    /// Text that arithmetic cannot use.
    pub(super) fn word(&self) -> Option<&str> {
        self.text.as_deref().filter(|_| self.number.is_nan())
    }
}

impl Survey {
    /// A table that lacks one of the `names` has only missing values there.
    pub(super) fn of(tables: &[Table], names: &[&str]) -> Self {
        let follows = tables.iter().flat_map(|table| (0..table.rows).map(|row| row > 0)).collect();
        Self {
            columns: names
                .par_iter()
                .enumerate()
                .map(|(place, name)| Column::of(tables, place, name))
                .collect(),
            follows,
        }
    }

    /// For each row, which recording it is in.
    fn recordings(&self) -> Vec<usize> {
        let mut recording = 0;
        self.follows
            .iter()
            .map(|&follows| {
                recording += usize::from(!follows);
                recording
            })
            .collect()
    }

    /// The same columns with only these rows, in this order.
    pub(super) fn only(&self, rows: &[usize]) -> Self {
        let recordings = self.recordings();
        let follows =
            (0..rows.len()).map(|at| at > 0 && recordings[rows[at]] == recordings[rows[at - 1]]).collect();
        Self { columns: self.columns.par_iter().map(|column| column.only(rows)).collect(), follows }
    }

    /// The rows of each value of `lanes` together, as if each were a recording of its own.
    pub(super) fn sorted_by(&self, lanes: &Column) -> Self {
        let recordings = self.recordings();
        let mut rows: Vec<usize> = (0..self.follows.len()).collect();
        rows.sort_by_key(|&row| (recordings[row], lanes.codes[row]));
        let mut sorted = self.only(&rows);
        for at in 1..rows.len() {
            sorted.follows[at] &= lanes.codes[rows[at]] == lanes.codes[rows[at - 1]];
        }
        sorted
    }

    pub(super) fn column(&self, name: &str) -> Option<&Column> {
        let twin = self.columns.iter().find(|column| column.name.strip_suffix(TWIN) == Some(name));
        let plain = self.columns.iter().find(|column| fold(&column.name) == fold(name));
        plain.map(|plain| twin.filter(|_| plain.name != name).unwrap_or(plain))
    }

    /// The rows that follow another.
    pub(super) fn later_rows(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.follows.len()).filter(|&row| self.follows[row])
    }

    /// The share of rows whose code differs from the row before.
    pub(super) fn change_rate(&self, codes: &[u32]) -> f64 {
        share(
            self.later_rows().filter(|&row| codes[row] != codes[row - 1]).count(),
            self.later_rows().count(),
        )
    }

    /// How much the column's number moves, at each row where it does.
    pub(super) fn moves<'a>(&'a self, column: &'a Column) -> impl Iterator<Item = f64> + Clone {
        self.later_rows()
            .map(|row| column.number(row) - column.number(row - 1))
            .filter(|by| *by != 0.0 && by.is_finite())
    }
}

impl Column {
    fn of(tables: &[Table], place: usize, name: &str) -> Self {
        let (mut codes, mut values, mut known) = (Vec::new(), Vec::new(), HashMap::default());
        for table in tables {
            let column = table.columns.find(name);
            for row in 0..table.rows {
                let symbol = column.map_or(Symbol::MISSING, |column| table.symbol(row, column));
                let code = *known.entry(symbol).or_insert_with(|| {
                    let number = column.and_then(|column| table.number(row, column)).unwrap_or(f64::NAN);
                    let text = column.and_then(|column| table.label(row, column)).map(str::to_owned);
                    values.push(Value { number, text, rows: 0 });
                    values.len() - 1
                });
                values[code].rows += 1;
                codes.push(code as u32);
            }
        }
        // Among other words `missing` may be an action. Among numbers it is what it says.
        if values.iter().all(|value| value.word().is_none_or(|word| word == MISSING)) {
            for value in values.iter_mut().filter(|value| value.number.is_nan()) {
                value.text = None;
            }
        }
        // The mark of a twin is no part of what the game calls it.
        let is_twin = |given: &&str| tables.iter().any(|table| table.columns.twin(given).is_some());
        let words = words_of(name.strip_suffix(TWIN).filter(is_twin).unwrap_or(name));
        let date = |value: &Value| dates::seconds(value.word()?);
        let has_dates = values.iter().any(|it| !it.is_missing())
            && values.iter().all(|it| it.is_missing() || date(it).is_some());
        for value in values.iter_mut().filter(|_| has_dates) {
            (value.number, value.text) = (date(value).unwrap_or(f64::NAN), None);
        }
        Self { place, has_dates, name: name.to_owned(), words, codes, values }
    }

    fn only(&self, rows: &[usize]) -> Self {
        let (mut codes, mut values) = (Vec::with_capacity(rows.len()), Vec::new());
        let mut new_codes = vec![None; self.values.len()];
        for &row in rows {
            let code = *new_codes[self.codes[row] as usize].get_or_insert_with(|| {
                values.push(Value { rows: 0, ..self.value(row).clone() });
                values.len() - 1
            });
            values[code].rows += 1;
            codes.push(code as u32);
        }
        Self {
            place: self.place,
            has_dates: self.has_dates,
            name: self.name.clone(),
            words: self.words.clone(),
            codes,
            values,
        }
    }

    #[inline]
    pub(super) fn value(&self, row: usize) -> &Value {
        &self.values[self.codes[row] as usize]
    }

    /// How many rows have a value.
    pub(super) fn filled(&self) -> usize {
        self.present().map(|value| value.rows).sum()
    }

    /// The values but the missing one, the commonest first.
    pub(super) fn commonest(&self) -> Vec<&Value> {
        let mut values: Vec<&Value> = self.present().collect();
        values.sort_by_key(|value| std::cmp::Reverse(value.rows));
        values
    }

    /// The least and the greatest finite number.
    pub(super) fn range(&self) -> (f64, f64) {
        let numbers = self.values.iter().map(|value| value.number).filter(|number| number.is_finite());
        (numbers.clone().fold(f64::INFINITY, f64::min), numbers.fold(f64::NEG_INFINITY, f64::max))
    }

    #[inline]
    pub(super) fn number(&self, row: usize) -> f64 {
        self.values[self.codes[row] as usize].number
    }

    /// The values but the missing one.
    pub(super) fn present(&self) -> impl Iterator<Item = &Value> + Clone {
        self.values.iter().filter(|value| !value.is_missing())
    }

    pub(super) fn is_numeric(&self) -> bool {
        self.values.iter().all(|value| value.word().is_none())
    }

    /// Whether it holds only true and false, or 0 and 1.
    pub(super) fn is_flag(&self) -> bool {
        self.present().all(|value| value.number == 0.0 || value.number == 1.0)
    }
}

/// `leftPaddle_y` is `left`, `paddle` and `y`.
pub(super) fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(|last: char| last.is_lowercase() || last.is_numeric()) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    spaced
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

pub(super) fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// How much of the error in guessing `target` goes away once `known` is known, from 0 to 1, over `rows`.
///
/// A value that is seen once counts as an error, so that a column of unique values explains nothing.
pub(super) fn explains(known: &[u32], target: &[u32], rows: impl Iterator<Item = usize>) -> f64 {
    let (mut pairs, mut totals) = (HashMap::<(u32, u32), usize>::default(), HashMap::<u32, usize>::default());
    for row in rows {
        *pairs.entry((known[row], target[row])).or_default() += 1;
    }
    let mut best = HashMap::<u32, usize>::default();
    for (&(known, target), &count) in &pairs {
        *totals.entry(target).or_default() += count;
        best.entry(known).and_modify(|most| *most = count.max(*most)).or_insert(count);
    }
    let all: usize = totals.values().sum();
    let errors_without = all - totals.values().max().unwrap_or(&0);
    let errors_with = all - best.values().filter(|&&most| most > 1).sum::<usize>();
    if errors_without == 0 { 0.0 } else { (1.0 - share(errors_with, errors_without)).max(0.0) }
}

/// The standard deviation of the finite values.
pub(super) fn deviation(values: impl Iterator<Item = f64> + Clone) -> f64 {
    covariance(values.map(|value| (value, value))).sqrt()
}

/// Over the pairs of finite values. NaN if one side never varies.
pub(super) fn correlation(pairs: impl Iterator<Item = (f64, f64)> + Clone) -> f64 {
    let pairs = pairs.filter(|(a, b)| a.is_finite() && b.is_finite());
    let scale = deviation(pairs.clone().map(|pair| pair.0)) * deviation(pairs.clone().map(|pair| pair.1));
    covariance(pairs) / scale
}

fn covariance(pairs: impl Iterator<Item = (f64, f64)> + Clone) -> f64 {
    let pairs = pairs.filter(|(a, b)| a.is_finite() && b.is_finite());
    let (count, first, second) =
        pairs.clone().fold((0.0, 0.0, 0.0), |sum, it| (sum.0 + 1.0, sum.1 + it.0, sum.2 + it.1));
    pairs.map(|(a, b)| (a - first / count) * (b - second / count)).sum::<f64>() / count
}
