//! One log as a stream of rows, whatever its form.

use std::collections::BTreeMap;

use super::Log;
use super::delimited::Delimited;
use super::input::Input;
use super::json_rows::JsonRows;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::base::row::{Columns, Row};
use crate::model::profile::Form;

/// Reads a recording one row at a time, in memory that does not grow with its length.
pub struct Reader {
    log: Log,
    rows: Rows,
    remarks: Remarks,
}

enum Rows {
    Delimited(Box<Delimited>),
    Json(Box<JsonRows>),
}

impl Reader {
    /// Opens a log and finds its columns. `form` settles what the file leaves in doubt.
    pub fn open(log: &Log, form: &Form) -> Result<Self> {
        let log = log.rereadable()?;
        let open = || {
            let input = Input::open(&log, form)?;
            Ok(match form.delimiter.is_none() && JsonRows::is_json(input.window()) {
                true => Rows::Json(Box::new(JsonRows::open(&log, form)?)),
                false => Rows::Delimited(Box::new(Delimited::open(input, form)?)),
            })
        };
        let rows = open().map_err(|error: Error| error.in_file(log.path()))?;
        let remarks = Remarks { file: log.path().display().to_string(), ..Remarks::default() };
        Ok(Self { log, rows, remarks })
    }

    /// The recording's columns.
    pub fn columns(&self) -> &Columns {
        self.row().columns()
    }

    /// The next data row, or `None` after the last. Empty rows and repeated headers are passed over.
    #[inline]
    pub fn next_row(&mut self) -> Result<Option<&Row>> {
        let found = match &mut self.rows {
            Rows::Delimited(rows) => rows.advance(&mut self.remarks),
            Rows::Json(rows) => rows.advance(&mut self.remarks),
        };
        if found.map_err(|error| self.locate(error))? {
            return Ok(Some(self.row()));
        }
        if self.input().is_cut_off() && self.remarks.cuts == 0 {
            self.remarks.cuts = 1;
            self.remarks.warn("the gzip data is cut off here; the rows before are kept");
        }
        Ok(None)
    }

    /// Names the file, and the line of the latest row, in an error about that row.
    pub fn locate(&self, error: Error) -> Error {
        match self.remarks.line {
            0 => error,
            line => error.at(format_args!("line {line}")),
        }
        .in_file(self.log.path())
    }

    /// What the user should know about the rows so far. Each names the file.
    pub fn warnings(&self) -> &[String] {
        &self.remarks.warnings
    }

    /// How many lines were passed over so far, by reason.
    pub fn skipped(&self) -> impl Iterator<Item = (&'static str, usize)> {
        self.remarks.skipped.iter().map(|(&reason, &lines)| (reason, lines))
    }

    /// Hands every remaining row and its line to `take`, and counts the file's bytes as progress.
    pub(super) fn each_row(
        &mut self,
        progress: &Progress,
        mut take: impl FnMut(&Row, u64) -> Result<()>,
    ) -> Result<()> {
        let mut reported = 0;
        loop {
            let more = self.next_row()?.is_some();
            let read = self.input().stored_bytes();
            if read != reported {
                progress.advance(read - std::mem::replace(&mut reported, read))?;
            }
            if !more {
                return Ok(());
            }
            take(self.row(), self.remarks.line).map_err(|error| self.locate(error))?;
        }
    }

    #[inline]
    fn row(&self) -> &Row {
        match &self.rows {
            Rows::Delimited(rows) => rows.row(),
            Rows::Json(rows) => rows.row(),
        }
    }

    #[inline]
    fn input(&self) -> &Input {
        match &self.rows {
            Rows::Delimited(rows) => &rows.input,
            Rows::Json(rows) => rows.input(),
        }
    }
}

/// Where reading has come to, and what it passed over on the way.
#[derive(Default)]
pub(super) struct Remarks {
    file: String,
    /// Counted from 1; 0 before the first row.
    pub(super) line: u64,
    skipped: BTreeMap<&'static str, usize>,
    warnings: Vec<String>,
    cuts: usize,
    guessed_encoding: bool,
}

impl Remarks {
    pub(super) fn skip(&mut self, reason: &'static str) {
        *self.skipped.entry(reason).or_default() += 1;
    }

    pub(super) fn warn(&mut self, cause: &str) {
        self.warnings.push(format!("{}: line {}: {cause}", self.file, self.line));
    }

    /// Leaves out the current row, which a crash cut off.
    pub(super) fn cut_off(&mut self) {
        const MOST_WARNINGS: usize = 5;
        self.skip("cut off");
        self.cuts += 1;
        if self.cuts <= MOST_WARNINGS {
            self.warn("this row is cut off, so it is left out; the rows before it are kept");
        }
    }

    pub(super) fn not_utf8(&mut self) {
        if !std::mem::replace(&mut self.guessed_encoding, true) {
            self.warn("the text is not UTF-8, so it is read as Windows-1252; for another, set `encoding` under [recording]");
        }
    }
}
