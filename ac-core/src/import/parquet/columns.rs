//! A Parquet table read a batch of each column at a time, which is many times quicker than assembling objects.

use parquet::{
    basic::{ConvertedType, LogicalType, TimeUnit, Type},
    column::reader::{ColumnReader, ColumnReaderImpl},
    data_type::DataType,
    errors::{ParquetError, Result as Parsed},
    file::reader::FileReader,
    schema::types::ColumnDescriptor,
};

use super::{guarded, open_file};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::row::{Columns, Row, fold};
use crate::import::cell_lists::unpacked;
use crate::import::log::Log;
use crate::import::remarks::Remarks;
use crate::model::profile::Form;

/// So few rows of a wide table stay in the cache.
const BATCH: usize = 256;

enum Value {
    /// As in the row before, which is so for most cells of a game's log.
    Same,
    Number(f64),
    Single(f32),
    Flag(bool),
    Text(String),
}

/// One of the file's columns: a value on each row, or a list of them.
struct Leaf {
    name: String,
    /// How many of the row's columns it fills.
    width: usize,
    is_list: bool,
    /// The values of a batch, last first, each with whether it begins a row.
    batch: Vec<(bool, Value)>,
}

pub(in crate::import) struct ColumnRows {
    file: Box<dyn FileReader>,
    leaves: Vec<Leaf>,
    /// The next group of rows, and the readers of the one before.
    group: usize,
    readers: Vec<ColumnReader>,
    missing: Vec<String>,
    pub(in crate::import) row: Row,
}

impl ColumnRows {
    /// `None` if the file has maps, lists within lists, lists that are read whole, or values packed into texts.
    pub(in crate::import) fn open(log: &Log, form: &Form) -> Result<Option<Self>> {
        let file = open_file(log)?;
        let (mut leaves, mut names) = (Vec::new(), Vec::new());
        for number in 0..file.metadata().file_metadata().schema_descr().num_columns() {
            let Some(leaf) = guarded(|| Leaf::survey(&*file, number, form))? else { return Ok(None) };
            if names.len() + leaf.width > limits::COLUMNS {
                return Err(limits::too_many_columns());
            }
            let element =
                |place| if leaf.is_list { format!("{}.{place}", leaf.name) } else { leaf.name.clone() };
            names.extend((0..leaf.width).map(element));
            leaves.push(leaf);
        }
        let (row, missing) = (Row::new(&Columns::new(names)), form.missing.clone());
        Ok(Some(Self { file, leaves, group: 0, readers: Vec::new(), missing, row }))
    }

    /// Moves to the next row, if there is one.
    pub(in crate::import) fn advance(&mut self, remarks: &mut Remarks) -> Result<bool> {
        loop {
            // There are no lines, so messages count rows from 1 in their place.
            remarks.line += 1;
            if self.leaves.iter().any(|leaf| leaf.batch.is_empty()) && !guarded(|| self.read_batch())? {
                return Ok(false);
            }
            let mut first = 0;
            for leaf in &mut self.leaves {
                let mut places = first..first + leaf.width;
                first += leaf.width;
                if leaf.batch.pop_if(|(_, value)| matches!(value, Value::Same)).is_some() {
                    continue;
                }
                let mut next = leaf.batch.pop();
                while let Some((_, value)) = next {
                    match (places.next(), value) {
                        (None, _) | (_, Value::Same) => {}
                        (Some(place), Value::Flag(flag)) => self.row.set_bool(place, flag),
                        (Some(place), Value::Single(number)) if self.missing.is_empty() => {
                            self.row.set_f32(place, number)
                        }
                        (Some(place), Value::Number(number)) if self.missing.is_empty() => {
                            self.row.set_number(place, number)
                        }
                        (Some(place), value) => {
                            let text = value.into_text();
                            self.row.set_text(place, if self.missing.contains(&text) { "" } else { &text });
                        }
                    }
                    next = leaf.batch.pop_if(|(begins_row, _)| !*begins_row);
                }
                places.for_each(|place| self.row.set_number(place, f64::NAN));
            }
            if self.row.cells().iter().any(|cell| !cell.is_missing()) {
                return Ok(true);
            }
            remarks.skip("empty row");
        }
    }

    /// False at the end of the file.
    fn read_batch(&mut self) -> Parsed<bool> {
        let schema = self.file.metadata().file_metadata().schema_descr_ptr();
        loop {
            for ((leaf, reader), column) in
                self.leaves.iter_mut().zip(&mut self.readers).zip(schema.columns())
            {
                leaf.batch = read(reader, column)?;
                leaf.batch.reverse();
            }
            match self.leaves.iter().filter(|leaf| leaf.batch.is_empty()).count() {
                0 => return Ok(true),
                empty if empty < self.leaves.len() => {
                    return Err(ParquetError::General("its columns differ in length".into()));
                }
                _ if self.group == self.file.num_row_groups() => return Ok(false),
                _ => {}
            }
            let group = self.file.get_row_group(self.group)?;
            self.readers = (0..self.leaves.len())
                .map(|number| group.get_column_reader(number))
                .collect::<Parsed<_>>()?;
            self.group += 1;
        }
    }
}

impl Leaf {
    /// Finds its name, and the length of its longest list.
    fn survey(file: &dyn FileReader, number: usize, form: &Form) -> Parsed<Option<Self>> {
        let column = file.metadata().file_metadata().schema_descr().column(number);
        let (name, is_list) = match (column.max_rep_level(), column.path().parts()) {
            (0, path) => (path.join("."), false),
            (1, [path @ .., list, _]) if list == "list" => (path.join("."), true),
            _ => return Ok(None),
        };
        let is_read_whole = is_list && form.expected.values.iter().any(|value| fold(value) == fold(&name));
        let is_packed =
            |(_, value): &(bool, Value)| matches!(value, Value::Text(text) if !unpacked(text).is_empty());
        let mut width = 1;
        for group in 0..file.num_row_groups() {
            let mut reader = file.get_row_group(group)?.get_column_reader(number)?;
            while let batch = read(&mut reader, &column)?
                && !batch.is_empty()
            {
                if is_read_whole || batch.first().is_some_and(is_packed) {
                    return Ok(None);
                } else if !is_list {
                    return Ok(Some(Self { name, width, is_list, batch: Vec::new() }));
                }
                width = batch.chunk_by(|_, next| !next.0).map(<[_]>::len).fold(width, usize::max);
            }
        }
        Ok(Some(Self { name, width, is_list, batch: Vec::new() }))
    }
}

impl Value {
    const MISSING: Self = Self::Number(f64::NAN);

    fn into_text(self) -> String {
        match self {
            Self::Number(number) if number.is_nan() => String::new(),
            Self::Number(number) => number.to_string(),
            Self::Single(number) => number.to_string(),
            Self::Flag(flag) => flag.to_string(),
            Self::Same => String::new(),
            Self::Text(text) => text,
        }
    }
}

/// Each value is what a CSV file of the table would give, but a time is in seconds.
fn read(reader: &mut ColumnReader, column: &ColumnDescriptor) -> Parsed<Vec<(bool, Value)>> {
    let in_a_second = |unit: &TimeUnit| match unit {
        TimeUnit::MILLIS => 1e3,
        TimeUnit::MICROS => 1e6,
        TimeUnit::NANOS => 1e9,
    };
    let divisor = match (column.logical_type_ref(), column.converted_type()) {
        (Some(LogicalType::Timestamp(it)), _) => in_a_second(&it.unit),
        (Some(LogicalType::Time(it)), _) => in_a_second(&it.unit),
        (_, ConvertedType::TIMESTAMP_MILLIS | ConvertedType::TIME_MILLIS) => 1e3,
        (_, ConvertedType::TIMESTAMP_MICROS | ConvertedType::TIME_MICROS) => 1e6,
        (_, ConvertedType::DATE) => 1.0 / 86_400.0,
        (_, ConvertedType::DECIMAL) => 10_f64.powi(column.type_scale()),
        _ => 1.0,
    };
    let is_unsigned = matches!(column.converted_type(), ConvertedType::UINT_32 | ConvertedType::UINT_64);
    let whole = |number: i128| match divisor == 1.0 && number.unsigned_abs() >= 1_000_000_000_000_000 {
        // An id, whose last digits a number would lose.
        true => Value::Text(number.to_string()),
        false => {
            Value::Number(i64::try_from(number).map_or_else(|_| number as f64, |it| it as f64) / divisor)
        }
    };
    let bytes = |bytes: &[u8]| match (column.converted_type(), column.logical_type_ref(), bytes) {
        (ConvertedType::DECIMAL, _, [first, rest @ ..]) => {
            whole(rest.iter().fold(i128::from(*first as i8), |sum, &byte| sum << 8 | i128::from(byte)))
        }
        (_, Some(LogicalType::Float16), &[low, high]) => {
            Value::Number(half::f16::from_le_bytes([low, high]).into())
        }
        (_, Some(LogicalType::Uuid), _) => {
            Value::Text(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
        }
        // Intervals, pictures and the like.
        _ if column.physical_type() != Type::BYTE_ARRAY => Value::MISSING,
        (ConvertedType::NONE, ..) if bytes.len() > 256 => Value::MISSING,
        _ => Value::Text(String::from_utf8_lossy(bytes).into_owned()),
    };
    match reader {
        ColumnReader::BoolColumnReader(it) => values(it, column, |&flag| Value::Flag(flag)),
        ColumnReader::Int32ColumnReader(it) => {
            values(it, column, |&it| whole(if is_unsigned { (it as u32).into() } else { it.into() }))
        }
        ColumnReader::Int64ColumnReader(it) => {
            values(it, column, |&it| whole(if is_unsigned { (it as u64).into() } else { it.into() }))
        }
        ColumnReader::Int96ColumnReader(it) => {
            values(it, column, |time| Value::Number(time.to_micros() as f64 / 1e6))
        }
        ColumnReader::FloatColumnReader(it) => values(it, column, |&number| Value::Single(number)),
        ColumnReader::DoubleColumnReader(it) => values(it, column, |&number| Value::Number(number)),
        ColumnReader::ByteArrayColumnReader(it) => values(it, column, |value| bytes(value.data())),
        ColumnReader::FixedLenByteArrayColumnReader(it) => values(it, column, |value| bytes(value.data())),
    }
}

fn values<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    column: &ColumnDescriptor,
    convert: impl Fn(&T::T) -> Value,
) -> Parsed<Vec<(bool, Value)>> {
    let (mut defined, mut repeated) = (Vec::with_capacity(BATCH), Vec::new());
    let mut values = Vec::with_capacity(BATCH);
    let (_, _, count) = reader.read_records(BATCH, Some(&mut defined), Some(&mut repeated), &mut values)?;
    let (present, is_list) = (column.max_def_level(), column.max_rep_level() > 0);
    let (mut values, mut last) = (values.iter(), None);
    let at = |place: usize| {
        let is_there = defined.get(place).is_none_or(|&level| level == present);
        let value = is_there.then(|| values.next()).flatten();
        let is_same = last.replace(value) == Some(value) && !is_list;
        let value = if is_same { Value::Same } else { value.map_or(Value::MISSING, &convert) };
        (repeated.get(place).is_none_or(|&level| level == 0), value)
    };
    Ok((0..count).map(at).collect())
}
