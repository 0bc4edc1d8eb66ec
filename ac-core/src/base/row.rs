//! Raw values by column: what a file's reader and a running game both hand to the profile.

use std::collections::{BTreeMap, BTreeSet};
use std::{borrow::Cow, io::Write, sync::Arc};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::marks::MARK_COLUMNS;
use crate::base::symbol::{MISSING, Reading, Symbol, number_name};
use crate::base::{hash, words};

/// The names of a recording's columns. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns(Arc<[Column]>);

#[derive(Debug, PartialEq, Eq)]
struct Column {
    name: String,
    folded: String,
    twin_of: Option<String>,
    /// Salts this column's cells in a row's hash. `None` for an agent's marks, which are not play.
    salt: Option<u64>,
}

/// What is added to a name that differs from another in its header only in letter case.
pub(crate) const TWIN: &str = "_upper";

/// Column names ignore letter case and padding.
pub(crate) fn fold(name: &str) -> String {
    name.trim().to_lowercase()
}

impl Columns {
    /// Columns with these names, in this order. Of `x` and `X`, the second is called `X_upper`.
    pub fn new(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let given = Vec::from_iter(names.into_iter().map(|name| name.as_ref().trim().to_owned()));
        let mut spellings = BTreeMap::<String, BTreeSet<&str>>::new();
        given.iter().for_each(|name| _ = spellings.entry(fold(name)).or_default().insert(name));
        let column = |given: &String| {
            // Small letters sort last, so `x` keeps its name beside `X`.
            let rank = spellings[&fold(given)].iter().rev().position(|it| it == given).unwrap_or(0);
            let name = format!("{given}{}", TWIN.repeat(rank));
            let folded = fold(&name);
            let salt = (!MARK_COLUMNS.contains(&folded.as_str())).then(|| hash::of_text(&folded));
            Column { name, folded, salt, twin_of: (rank > 0).then(|| given.clone()) }
        };
        Self(given.iter().map(column).collect())
    }

    /// The column that was given this very name, and is called otherwise to tell it from one in other letter case.
    pub(crate) fn twin(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|column| column.twin_of.as_deref() == Some(name.trim()))
    }

    /// The names, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.iter().map(|column| column.name.as_str())
    }

    /// The name of one column.
    ///
    /// # Panics
    /// If there is no such column.
    pub fn name(&self, column: usize) -> &str {
        &self.0[column].name
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The first column of this name, in any letter case.
    pub fn find(&self, name: &str) -> Option<usize> {
        let folded = fold(name);
        self.twin(name).or_else(|| self.0.iter().position(|column| column.folded == folded))
    }

    /// Like [`require`](Self::require), for a game's own name, which may be `X` for the column `X_upper`.
    pub fn of_game(&self, name: &str) -> Result<usize> {
        let is_twin = |column: &Column| column.name.strip_suffix(TWIN) == Some(name);
        let twin = self.0.iter().position(is_twin).filter(|_| self.names().all(|other| other != name));
        twin.filter(|_| self.find(name).is_some()).map_or_else(|| self.require(name), Ok)
    }

    /// The one column of this name. The error suggests the nearest name, or says that there are two.
    pub fn require(&self, name: &str) -> Result<usize> {
        let fail = |cause: String| Err(Error::new(ErrorKind::Recording, cause));
        if let Some(twin) = self.twin(name).map(|twin| self.name(twin)) {
            return fail(format!(
                "`{name}` differs from another column only in letter case, so write `{twin}`"
            ));
        }
        let Some(first) = self.find(name) else {
            return fail(format!("there is no column `{name}`{}", words::hint(name, self.names())));
        };
        match (first + 1..self.len()).find(|&other| self.0[other].folded == self.0[first].folded) {
            Some(other) => {
                let (first, other) = (first + 1, other + 1);
                fail(format!("columns {first} and {other} are both called `{name}`; rename one"))
            }
            None => Ok(first),
        }
    }

    #[inline]
    pub(crate) fn same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self == other
    }
}

/// One raw value: a number, text, or missing.
#[derive(Debug)]
pub(crate) struct Cell {
    symbol: Symbol,
    number: f64,
    /// Empty unless the value is text, or is missing and was spelled `missing`.
    text: String,
}

impl Clone for Cell {
    fn clone(&self) -> Self {
        Self { text: self.text.clone(), ..*self }
    }

    /// Keeps the text's buffer.
    fn clone_from(&mut self, source: &Self) {
        (self.symbol, self.number) = (source.symbol, source.number);
        self.text.clone_from(&source.text);
    }
}

impl Default for Cell {
    fn default() -> Self {
        Self { symbol: Symbol::MISSING, number: f64::NAN, text: String::new() }
    }
}

impl Cell {
    /// Whether the cell is empty or `NaN`.
    #[inline]
    pub(crate) fn is_missing(&self) -> bool {
        self.symbol == Symbol::MISSING
    }

    /// What the cell counts as in arithmetic: `true` is 1 and `false` is 0.
    #[inline]
    pub(crate) fn number(&self) -> Option<f64> {
        (!self.number.is_nan()).then_some(self.number)
    }

    /// The text, unless the cell is a plain number or missing.
    #[inline]
    pub(crate) fn text(&self) -> Option<&str> {
        self.label().filter(|_| !self.is_missing())
    }

    /// Like [`text`](Self::text), for a column of actions or people: there `missing` is a name like any other.
    #[inline]
    pub(crate) fn label(&self) -> Option<&str> {
        (!self.text.is_empty()).then_some(self.text.as_str())
    }

    /// Likewise its symbol.
    #[inline]
    pub(crate) fn label_symbol(&self) -> Symbol {
        if self.is_missing() && !self.text.is_empty() { Symbol::of_text(MISSING) } else { self.symbol }
    }

    /// The value as the name of a category: `3.0` is `3`, `TRUE` is `true`, and empty is `missing`.
    pub(crate) fn name(&self) -> Cow<'_, str> {
        self.text().map_or_else(|| number_name(self.number).into(), Cow::from)
    }

    #[inline]
    pub(crate) fn symbol(&self) -> Symbol {
        self.symbol
    }

    #[inline]
    pub(crate) fn set_number(&mut self, number: f64) {
        if number.is_infinite() {
            return self.set_text(if number > 0.0 { "inf" } else { "-inf" });
        }
        // Adding zero turns -0 into 0, as a recorder and knowledge's own rows have it.
        (self.symbol, self.number) = (Symbol::of_number(number), number + 0.0);
        self.text.clear();
    }

    #[inline]
    pub(crate) fn set_text(&mut self, text: &str) {
        // Most text repeats from one row to the next.
        if !text.is_empty() && self.text == text {
            return;
        }
        self.text.clear();
        match Reading::of(text) {
            Reading::Number(number) => {
                (self.symbol, self.number) = (Symbol::of_number(number), number + 0.0);
                if number.is_nan() && text.trim() == MISSING {
                    self.text.push_str(MISSING);
                }
            }
            Reading::Text(text, number) => {
                (self.symbol, self.number) = (Symbol::of_text(text), number);
                self.text.push_str(text);
            }
        }
    }
}

/// The shortest decimal that stands for this float. It allocates nothing.
fn as_printed(number: f32) -> f64 {
    // The longest, such as -1.17549435e-38, has 15 characters.
    let mut text = [0_u8; 16];
    let mut unused = &mut text[..];
    let _ = write!(unused, "{number:e}");
    let spare = unused.len();
    fast_float2::parse(&text[..text.len() - spare]).unwrap_or(f64::NAN)
}

/// One row of raw values. Make it once and overwrite its cells: a cell keeps its value until it is set again.
///
/// Columns are numbered from 0 as in [`Columns`]; a number past the last one panics.
///
/// ```
/// let mut row = ac_core::Row::new(&ac_core::Columns::new(["x", "pose"]));
/// row.set_number(0, 3.0);
/// row.set_text(1, "TRUE");
/// assert_eq!((row.name(0), row.name(1)), ("3".into(), "true".into()));
/// ```
#[derive(Clone, Debug)]
pub struct Row {
    columns: Columns,
    cells: Vec<Cell>,
}

impl Row {
    /// A row in which every value is missing.
    pub fn new(columns: &Columns) -> Self {
        Self { columns: columns.clone(), cells: vec![Cell::default(); columns.len()] }
    }

    /// The row's columns.
    pub fn columns(&self) -> &Columns {
        &self.columns
    }

    /// What a value counts as in arithmetic: `true` is 1 and `false` is 0.
    pub fn number(&self, column: usize) -> Option<f64> {
        self.cells[column].number()
    }

    /// A value's text, unless it is a plain number or missing.
    pub fn text(&self, column: usize) -> Option<&str> {
        self.cells[column].text()
    }

    /// A value as the name of a category: `3.0` is `3`, `TRUE` is `true`, and empty is `missing`.
    pub fn name(&self, column: usize) -> Cow<'_, str> {
        self.cells[column].name()
    }

    #[inline]
    pub(crate) fn cell(&self, column: usize) -> &Cell {
        &self.cells[column]
    }

    /// Every value, in the columns' order.
    pub(crate) fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Sets a number. NaN is the missing value.
    #[inline]
    pub fn set_number(&mut self, column: usize, number: f64) {
        self.cells[column].set_number(number);
    }

    /// Sets a 32-bit float as the decimal that it prints as, so that it equals a cut or a category written that way.
    /// Merely widened, 0.7 would be 0.699999988079071.
    ///
    /// ```
    /// let mut row = ac_core::Row::new(&ac_core::Columns::new(["x"]));
    /// row.set_f32(0, 0.7);
    /// assert_eq!(row.number(0), Some(0.7));
    /// ```
    #[inline]
    pub fn set_f32(&mut self, column: usize, number: f32) {
        self.set_number(column, as_printed(number));
    }

    /// Sets a value from text, read as a cell of a file is: `" 3.0"` is the number 3, and `""` is missing.
    #[inline]
    pub fn set_text(&mut self, column: usize, text: &str) {
        self.cells[column].set_text(text);
    }

    /// Sets `true` or `false`.
    #[inline]
    pub fn set_bool(&mut self, column: usize, value: bool) {
        self.set_text(column, if value { "true" } else { "false" });
    }

    /// Sets a list as one value. Names are buttons that are held together, so only numbers keep their order.
    pub fn set_list(&mut self, column: usize, mut parts: Vec<&str>) {
        if parts.iter().any(|part| part.parse::<f64>().is_err() && part.parse::<bool>().is_err()) {
            parts.sort_unstable();
            parts.dedup();
        }
        self.set_text(column, &parts.join("+"));
    }

    /// Sets a copy of another row's value.
    #[inline]
    pub(crate) fn set_cell(&mut self, column: usize, cell: &Cell) {
        self.cells[column].clone_from(cell);
    }

    /// A hash of the values that ignores their spelling, the columns' order, and empty columns.
    #[inline]
    pub(crate) fn content_hash(&self) -> u64 {
        let cells = self.columns.0.iter().zip(&self.cells).filter(|(_, cell)| !cell.is_missing());
        cells
            .filter_map(|(column, cell)| Some(hash::mix(column.salt? ^ cell.symbol.bits())))
            .fold(0, u64::wrapping_add)
    }
}
