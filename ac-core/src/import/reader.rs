//! One log as a stream of rows, whatever its form.

use super::arff;
use super::delimited::Delimited;
use super::fields::FieldRows;
use super::input::Input;
use super::json_rows;
use super::log::Log;
use super::remarks::Remarks;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::base::row::{Columns, Row};
use crate::base::warning::WarningKind;
use crate::model::knowledge::Cursor;
use crate::model::profile::Form;

/// Reads a recording one row at a time, in memory that does not grow with its length.
pub(crate) struct Reader {
    log: Log,
    rows: Rows,
    /// How many more rows may be read. Any after those are padding.
    rows_left: u64,
    pub(crate) remarks: Remarks,
}

enum Rows {
    Delimited(Box<Delimited>),
    Fields(Box<FieldRows>),
    #[cfg(feature = "parquet")]
    Columns(Box<super::parquet::ColumnRows>),
    Kept(Box<Cursor>),
}

impl Rows {
    fn open(log: &Log, form: &Form, remarks: &mut Remarks) -> Result<Self> {
        if let Some(kept) = &log.kept {
            return Ok(Self::Kept(Box::new(kept.recording.rows.cursor(&kept.columns, 0))));
        }
        #[cfg(feature = "parquet")]
        if super::parquet::is_parquet(log) {
            if let Some(rows) = super::parquet::ColumnRows::open(log, form)? {
                return Ok(Self::Columns(Box::new(rows)));
            }
            let rows = FieldRows::open(|| super::parquet::ParquetRows::open(log), form, remarks)?;
            return Ok(Self::Fields(Box::new(rows)));
        }
        #[cfg(feature = "parquet")]
        if let Some(csv) = super::archives::as_csv(log, remarks)? {
            let form = Form { delimiter: Some(b','), encoding: Some(encoding_rs::UTF_8), ..form.clone() };
            return Self::open(&Log::memory(log.path(), csv), &form, remarks);
        }
        let input = Input::open(log, form)?;
        if form.header.is_none() && arff::is_arff(input.window()) {
            let rows = FieldRows::open(|| arff::ArffRows::open(Input::open(log, form)?), form, remarks)?;
            return Ok(Self::Fields(Box::new(rows)));
        }
        if form.delimiter.is_none() && json_rows::is_json(input.window()) {
            return Ok(Self::Fields(Box::new(json_rows::open(log, form, remarks)?)));
        }
        Ok(Self::Delimited(Box::new(Delimited::open(input, form, remarks)?)))
    }
}

impl Reader {
    /// Opens a log and finds its columns. `form` settles what the file leaves in doubt.
    pub(crate) fn open(log: &Log, form: &Form) -> Result<Self> {
        let log = log.rereadable()?;
        let mut remarks = Remarks { file: log.path().to_owned(), ..Remarks::default() };
        let rows = Rows::open(&log, form, &mut remarks).map_err(|error| error.in_file(log.path()))?;
        #[cfg(feature = "parquet")]
        let steps =
            super::parquet::is_parquet(&log).then(|| super::parquet::steps_of_episode(&log)).flatten();
        #[cfg(not(feature = "parquet"))]
        let steps = None;
        Ok(Self { log, rows, rows_left: steps.unwrap_or(u64::MAX), remarks })
    }

    /// Whether a column that the file lacks is only a field that no row happens to have.
    pub(super) fn has_fields(&self) -> bool {
        matches!(self.rows, Rows::Fields(_))
    }

    /// The recording's columns.
    pub(crate) fn columns(&self) -> &Columns {
        self.row().columns()
    }

    /// The next data row, or `None` after the last. Empty rows and repeated headers are passed over.
    #[inline]
    pub(crate) fn next_row(&mut self) -> Result<Option<&Row>> {
        let Some(rows_left) = self.rows_left.checked_sub(1) else { return Ok(None) };
        self.rows_left = rows_left;
        let found = match &mut self.rows {
            #[cfg(feature = "parquet")]
            Rows::Columns(rows) => rows.advance(&mut self.remarks),
            Rows::Delimited(rows) => rows.advance(&mut self.remarks),
            Rows::Fields(rows) => rows.advance(&mut self.remarks),
            Rows::Kept(rows) => rows.advance().map(|number| {
                // As in a file with a header.
                self.remarks.line = number.map_or(0, |number| u64::from(number) + 2);
                number.is_some()
            }),
        };
        if found.map_err(|error| self.locate(error))? {
            return Ok(Some(self.row()));
        }
        if let Some(encoding) = self.input().and_then(|input| input.guessed) {
            self.remarks.encoding(encoding);
        }
        if self.input().is_some_and(Input::is_cut_off) {
            self.remarks.warn(
                WarningKind::CutOff,
                1,
                "the gzip data is cut off; the whole rows in it are kept",
            );
        }
        Ok(None)
    }

    /// Names the file, and the line of the latest row, in an error about that row.
    fn locate(&self, error: Error) -> Error {
        match self.remarks.line {
            0 => error,
            line => error.at(format_args!("line {line}")),
        }
        .in_file(self.log.path())
    }

    /// Hands every remaining row and its line to `take`, and counts the file's bytes as progress.
    pub(crate) fn each_row(
        &mut self,
        progress: &Progress,
        mut take: impl FnMut(&Row, u64) -> Result<()>,
    ) -> Result<()> {
        let mut reported = 0;
        loop {
            let more = self.next_row()?.is_some();
            let read = self.input().map_or(0, Input::stored_bytes);
            if read != reported {
                progress.advance(read - reported)?;
                reported = read;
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
            Rows::Fields(rows) => &rows.row,
            #[cfg(feature = "parquet")]
            Rows::Columns(rows) => &rows.row,
            Rows::Kept(rows) => rows.row(),
        }
    }

    #[inline]
    fn input(&self) -> Option<&Input> {
        match &self.rows {
            Rows::Delimited(rows) => Some(&rows.input),
            Rows::Fields(rows) => rows.objects.input(),
            _ => None,
        }
    }
}
