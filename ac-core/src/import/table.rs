//! A whole recording in memory, column by column.

use std::{borrow::Cow, ops::Range};

use foldhash::HashMap;

use super::log::Log;
use super::reader::Reader;
use super::remarks::Settled;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::row::{Cell, Columns, Row};
use crate::base::symbol::{Symbol, number_name};
use crate::base::warning::Warning;
use crate::base::{limits, words};
use crate::model::forming::{Learned, Learner};
use crate::model::profile::{Form, Profile};

/// Every row of a recording, for looking at in any order. A cell takes about two bytes.
///
/// Rows and columns are counted from 0; a number past the last one panics.
#[derive(Clone, Debug)]
pub struct Table {
    /// Where it was read from.
    pub log: Log,
    /// Its columns.
    pub columns: Columns,
    values: Vec<Values>,
    texts: HashMap<Symbol, Cell>,
    /// The number of data rows.
    pub rows: usize,
    /// Each row that is not on the line after the row before it, with its line.
    jumps: Vec<(usize, u64)>,
    /// What the user should know about how the file was read.
    pub warnings: Vec<Warning>,
    /// A column that it lacks is only a field that no row happens to have, as in JSON.
    #[cfg_attr(not(feature = "tools"), allow(dead_code, reason = "only the tools read it"))]
    pub(crate) has_fields: bool,
    #[cfg_attr(not(feature = "tools"), allow(dead_code, reason = "only the tools read it"))]
    pub(crate) settled: Settled,
}

/// One column's values: for each row two bytes that point into the distinct values, until there are too many.
#[derive(Clone, Debug)]
enum Values {
    Few { distinct: Vec<Symbol>, places: Vec<u16> },
    Many(Vec<Symbol>),
}

/// For each column of a table that is being added to, the place of each distinct value.
#[derive(Default)]
pub(super) struct Known(Vec<HashMap<Symbol, u16>>);

impl Values {
    fn known(&self) -> HashMap<Symbol, u16> {
        match self {
            Self::Few { distinct, .. } => distinct.iter().copied().zip(0..=u16::MAX).collect(),
            Self::Many(_) => HashMap::default(),
        }
    }

    #[inline]
    fn get(&self, row: usize) -> Symbol {
        match self {
            Self::Few { distinct, places } => distinct[usize::from(places[row])],
            Self::Many(values) => values[row],
        }
    }

    /// `known` has the place of each distinct value so far.
    #[inline]
    fn push(&mut self, value: Symbol, known: &mut HashMap<Symbol, u16>) {
        let (distinct, places) = match self {
            Self::Few { distinct, places } => (distinct, places),
            Self::Many(values) => return values.push(value),
        };
        let repeated = places.last().filter(|&&last| distinct[usize::from(last)] == value);
        if let Some(&place) = repeated.or_else(|| known.get(&value)) {
            places.push(place);
        } else if let Ok(place) = u16::try_from(distinct.len()) {
            known.insert(value, place);
            distinct.push(value);
            places.push(place);
        } else {
            *known = HashMap::default();
            *self =
                Self::Many(places.iter().map(|&place| distinct[usize::from(place)]).chain([value]).collect());
        }
    }
}

impl Table {
    /// Reads a whole log.  `form` settles what the file leaves in doubt.
    pub fn read(log: &Log, form: &Form) -> Result<Self> {
        Self::from_reader(log, &mut Reader::open(log, form)?, &Progress::default())
    }

    pub(super) fn from_reader(log: &Log, reader: &mut Reader, progress: &Progress) -> Result<Self> {
        let columns = reader.columns().clone();
        let mut values = vec![Values::Few { distinct: Vec::new(), places: Vec::new() }; columns.len()];
        let mut known = vec![HashMap::default(); columns.len()];
        let (mut texts, mut jumps) = (HashMap::<Symbol, Cell>::default(), Vec::new());
        let (mut len, mut next_line, mut size) = (0, 0, 0);
        reader.each_row(progress, |row, line| {
            for ((cell, values), known) in row.cells().iter().zip(&mut values).zip(&mut known) {
                let symbol = cell.label_symbol();
                if let Some(text) = cell.label().filter(|_| !texts.contains_key(&symbol)) {
                    size += size_of::<Cell>() + text.len() / 2;
                    texts.insert(symbol, cell.clone());
                }
                values.push(symbol, known);
            }
            if line != next_line {
                jumps.push((len, line));
            }
            len += 1;
            next_line = line + 1;
            size += values.len();
            if size > limits::TABLE_CELLS { Err(too_large()) } else { Ok(()) }
        })?;
        Ok(Self {
            log: log.clone(),
            columns,
            values,
            texts,
            rows: len,
            jumps,
            warnings: reader.remarks.warnings.to_vec(),
            has_fields: reader.has_fields(),
            settled: reader.remarks.settled.clone(),
        })
    }

    /// Adds rows with the same columns, which are `lines` further down the file than they were in theirs.
    pub(super) fn append(&mut self, more: &Self, lines: u64, Known(known): &mut Known) -> Result<()> {
        if (self.rows + more.rows) * self.values.len() > limits::TABLE_CELLS {
            return Err(too_large());
        }
        if known.is_empty() {
            *known = self.values.iter().map(Values::known).collect();
        }
        for ((values, new), known) in self.values.iter_mut().zip(&more.values).zip(known) {
            for row in 0..more.rows {
                values.push(new.get(row), known);
            }
        }
        for (&symbol, cell) in &more.texts {
            self.texts.entry(symbol).or_insert_with(|| cell.clone());
        }
        self.jumps.extend(more.jumps.iter().map(|&(row, line)| (row + self.rows, line + lines)));
        self.rows += more.rows;
        Ok(())
    }

    /// The line of its first row, if it has one.
    pub(super) fn first_line(&self) -> Option<u64> {
        self.jumps.first().map(|&(_, line)| line)
    }

    pub(super) fn read_from(self, log: Log) -> Self {
        Self { log, ..self }
    }

    #[inline]
    pub(crate) fn symbol(&self, row: usize, column: usize) -> Symbol {
        self.values[column].get(row)
    }

    #[inline]
    fn text_cell(&self, value: Symbol) -> Option<&Cell> {
        if value.number().is_nan() { self.texts.get(&value) } else { None }
    }

    /// What a cell counts as in arithmetic, as [`Row::number`] gives it.
    #[inline]
    pub fn number(&self, row: usize, column: usize) -> Option<f64> {
        let value = self.symbol(row, column);
        self.text_cell(value).map_or((value != Symbol::MISSING).then_some(value.number()), Cell::number)
    }

    /// A cell's text, unless it is a plain number or missing.
    pub(crate) fn text(&self, row: usize, column: usize) -> Option<&str> {
        self.text_cell(self.symbol(row, column))?.text()
    }

    /// Like [`text`](Self::text), for a column of actions or people: there `missing` is a name like any other.
    #[cfg(feature = "tools")]
    pub(crate) fn label(&self, row: usize, column: usize) -> Option<&str> {
        self.text_cell(self.symbol(row, column))?.label()
    }

    /// A cell as the name of a category, as [`Row::name`] gives it.
    pub fn name(&self, row: usize, column: usize) -> Cow<'_, str> {
        self.text(row, column)
            .map_or_else(|| number_name(self.symbol(row, column).number()).into(), Cow::from)
    }

    /// One row.
    pub fn row(&self, number: usize) -> Row {
        let mut row = Row::new(&self.columns);
        self.fill(number, &mut row);
        row
    }

    /// Copies a row into `into`, which must have this table's columns.
    pub(crate) fn fill(&self, row: usize, into: &mut Row) {
        for (column, values) in self.values.iter().enumerate() {
            let value = values.get(row);
            if into.cell(column).label_symbol() != value {
                match self.text_cell(value) {
                    Some(cell) => into.set_cell(column, cell),
                    None => into.set_number(column, value.number()),
                }
            }
        }
    }

    /// The knowledge in this recording alone.
    #[cfg(feature = "tools")]
    pub(crate) fn learn(&self, profile: &Profile, trainer: Option<&str>) -> Result<Learned> {
        let in_file = |error: Error| error.in_file(self.log.path());
        let mut learner =
            Learner::new(profile, &self.columns, &self.log.name(), self.log.trainer.as_deref().or(trainer))
                .map_err(in_file)?;
        self.each_row(0..self.rows, |row| learner.push(row))?;
        learner.finish().map_err(in_file)
    }

    /// Hands each of `rows` to `take`, and names the file and line in its errors.
    pub(crate) fn each_row(
        &self,
        mut rows: Range<usize>,
        mut take: impl FnMut(&Row) -> Result<()>,
    ) -> Result<()> {
        let mut row = Row::new(&self.columns);
        rows.try_for_each(|number| {
            self.fill(number, &mut row);
            take(&row).map_err(|error| {
                let (first, line) = self.jumps[self.jumps.partition_point(|&(first, _)| first <= number) - 1];
                error.at(format_args!("line {}", line + (number - first) as u64)).in_file(self.log.path())
            })
        })
    }
}

fn too_large() -> Error {
    let most = words::thousands(limits::TABLE_CELLS);
    Error::new(
        ErrorKind::Limit,
        format!("the recording is too large to hold in memory ({most} cells); split the file"),
    )
}
