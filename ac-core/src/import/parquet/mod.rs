//! The rows of a Parquet file. A table is read by its `columns`, and anything more deeply nested as objects of named values.

mod columns;

use std::{
    fmt::{Display, Write},
    fs::File,
    io::Read,
    panic::{AssertUnwindSafe, catch_unwind},
};

pub(super) use columns::ColumnRows;
use parquet::{
    file::reader::{FileReader, SerializedFileReader},
    record::{Field, Row, reader::RowIter},
};

use crate::base::error::{Error, ErrorKind, Result};
use crate::import::fields::{Objects, Take};
use crate::import::input::Input;
use crate::import::log::Log;
use crate::import::remarks::Remarks;

pub(super) fn is_parquet(log: &Log) -> bool {
    let mut magic = [0; 5];
    log.open().is_ok_and(|mut file| file.read_exact(&mut magic).is_ok()) && magic == *b"PAR1\x15"
}

fn open_file(log: &Log) -> Result<Box<dyn FileReader>> {
    Ok(match log.bytes.as_deref() {
        Some(bytes) => Box::new(guarded(|| SerializedFileReader::new(bytes::Bytes::copy_from_slice(bytes)))?),
        None => Box::new(guarded(|| SerializedFileReader::new(File::open(log.path())?))?),
    })
}

/// How many rows are play, if the file is one of Minari's episodes. Its last row only pads the final observation.
pub(super) fn steps_of_episode(log: &Log) -> Option<u64> {
    let about: serde_json::Value =
        serde_json::from_slice(&std::fs::read(log.path().with_file_name("metadata.json")).ok()?).ok()?;
    let rows = open_file(log).ok()?.metadata().file_metadata().num_rows();
    about.get("total_steps")?.as_u64().filter(|&steps| steps as i64 + 1 == rows)
}

pub(super) struct ParquetRows(RowIter<'static>);

impl ParquetRows {
    pub(super) fn open(log: &Log) -> Result<Box<dyn Objects>> {
        let file = open_file(log)?;
        Ok(Box::new(Self(RowIter::from_file_into(file))))
    }
}

/// The `parquet` crate panics on some damaged files, and on types that it cannot convert.
fn guarded<T>(read: impl FnOnce() -> parquet::errors::Result<T>) -> Result<T> {
    let cause = match catch_unwind(AssertUnwindSafe(read)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "it is damaged, or has a column of a rare type".to_owned(),
    };
    Err(Error::new(
        ErrorKind::Recording,
        format!("this Parquet file cannot be read ({cause}); export it as CSV"),
    ))
}

impl Objects for ParquetRows {
    fn next(&mut self, remarks: &mut Remarks, take: &mut Take) -> Result<bool> {
        // There are no lines, so messages count rows from 1 in their place.
        remarks.line += 1;
        let Some(row) = guarded(|| self.0.next().transpose())? else { return Ok(false) };
        Flattener { path: String::new(), take }.group(&row)?;
        Ok(true)
    }

    fn input(&self) -> Option<&Input> {
        None
    }
}

/// Names nested values as they are named in JSON.
struct Flattener<'a, 'b> {
    path: String,
    take: &'a mut Take<'b>,
}

impl Flattener<'_, '_> {
    fn group(&mut self, row: &Row) -> Result<()> {
        row.get_column_iter().try_for_each(|(name, field)| self.member(name, field))
    }

    fn member(&mut self, name: impl Display, field: &Field) -> Result<()> {
        let parent = self.path.len();
        let _ = write!(self.path, "{}{name}", if parent == 0 { "" } else { "." });
        match field {
            Field::Group(row) => self.group(row)?,
            Field::ListInternal(list) if list.elements().is_empty() => (self.take)(&self.path, None)?,
            Field::ListInternal(list) => {
                for (place, element) in list.elements().iter().enumerate() {
                    self.member(place, element)?;
                }
            }
            Field::MapInternal(map) => {
                for (key, value) in map.entries() {
                    self.member(text_of(key), value)?;
                }
            }
            _ => (self.take)(&self.path, Some(&text_of(field)))?,
        }
        self.path.truncate(parent);
        Ok(())
    }
}

/// The text that a CSV file would hold, so that both give the same knowledge.
fn text_of(field: &Field) -> String {
    match field {
        Field::Null => String::new(),
        Field::Str(text) => text.clone(),
        Field::Float(number) => format!("{number:?}"),
        Field::Double(number) => format!("{number:?}"),
        Field::TimestampMillis(count) => (*count as f64 / 1e3).to_string(),
        Field::TimestampMicros(count) => (*count as f64 / 1e6).to_string(),
        // Long ones are pictures and the like.
        Field::Bytes(bytes) if bytes.len() > 256 => String::new(),
        Field::Bytes(bytes) => String::from_utf8_lossy(bytes.data()).into_owned(),
        other => other.to_string(),
    }
}
