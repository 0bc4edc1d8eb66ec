//! Workbooks and numpy's `.npz` files. Each is written out as CSV in memory, so that it is read as that would be.

use std::io::{Cursor, Read};

use calamine::{Data, Reader, Sheets};
use npyz::{DType, NpyFile, Order, TypeChar};
use zip::ZipArchive;

use super::log::Log;
use super::remarks::Remarks;
use super::unroll::names_action;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::warning::WarningKind;
use crate::base::{limits, words};

/// An array with more values than this on each row is a picture.
const WIDEST_ARRAY: u64 = 1024;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;
/// A row and a column, and the text there.
type Placed = ((u32, u32), String);

/// `None` if the log is neither.
pub(super) fn as_csv(log: &Log, remarks: &mut Remarks) -> Result<Option<Vec<u8>>> {
    let (mut bytes, Ok(mut file)) = (Vec::new(), log.open()) else { return Ok(None) };
    let mut read = |most: usize, bytes: &mut Vec<u8>| file.by_ref().take(most as u64).read_to_end(bytes);
    if read(4, &mut bytes).is_err() || ![&b"PK\x03\x04"[..], b"\xd0\xcf\x11\xe0"].contains(&&bytes[..]) {
        return Ok(None);
    }
    read(limits::PIPED_BYTES, &mut bytes).map_err(|error| Error::io("read", log.path(), &error))?;
    let archive = ZipArchive::new(Cursor::new(&bytes[..])).ok();
    let unpacked = archive.as_ref().and_then(ZipArchive::decompressed_size).unwrap_or(0);
    if unpacked.max(bytes.len() as u128) > limits::PIPED_BYTES as u128 {
        return Err(too_large());
    }
    match archive.filter(|it| {
        it.index_for_name("[Content_Types].xml").is_none() && it.index_for_name("mimetype").is_none()
    }) {
        Some(archive) => arrays(archive, remarks).map(Some),
        None => workbook(&bytes, remarks).map(Some),
    }
}

fn too_large() -> Error {
    let cause = format!(
        "it unpacks to over {} MiB, the limit for such a file; save it as CSV or Parquet",
        limits::PIPED_BYTES >> 20
    );
    Error::new(ErrorKind::Limit, cause)
}

fn push_cell(csv: &mut String, text: &str) -> Result<()> {
    match text.contains([',', '"', '\n', '\r']) {
        true => *csv += &format!("\"{}\"", text.replace('"', "\"\"")),
        false => *csv += text,
    }
    if csv.len() > 4 * limits::PIPED_BYTES { Err(too_large()) } else { Ok(()) }
}

/// The fullest sheet.
fn workbook(bytes: &[u8], remarks: &mut Remarks) -> Result<Vec<u8>> {
    let unread = |error: calamine::Error| {
        Error::new(
            ErrorKind::Recording,
            format!("it cannot be read as a workbook or a zip archive ({error}); save it as CSV"),
        )
    };
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unread)?;
    let mut sheets = Vec::new();
    for name in book.sheet_names() {
        sheets.push((cells(&mut book, &name).map_err(unread)?, name));
    }
    sheets.retain(|(cells, _)| !cells.is_empty());
    sheets.sort_by_key(|(cells, _)| std::cmp::Reverse(cells.len()));
    let Some(((cells, name), others)) = sheets.split_first() else {
        return Err(Error::new(ErrorKind::Recording, "every sheet of this workbook is empty"));
    };
    if !others.is_empty() {
        let (name, others) = (words::excerpt(name), words::quoted_list(others.iter().map(|(_, name)| name)));
        let cause = format!(
            "the rows are taken from the fullest sheet, `{name}`, and not from {others}; save any of those as a file of its own"
        );
        remarks.warn_of_file(WarningKind::Guess, &cause);
    }
    let columns =
        Vec::from_iter(std::collections::BTreeSet::from_iter(cells.iter().map(|((_, column), _)| *column)));
    let (mut csv, mut line) = (String::new(), 0);
    for row in cells.chunk_by(|a, b| a.0.0 == b.0.0) {
        // Messages then give the sheet's own numbers of rows.
        csv += &"\n".repeat(row[0].0.0.saturating_sub(line).min(1 << 20) as usize);
        line = row[0].0.0;
        let mut row = row.iter().peekable();
        for &column in &columns {
            csv += if column == columns[0] { "" } else { "," };
            push_cell(&mut csv, row.next_if(|it| it.0.1 == column).map_or("", |it| &it.1))?;
        }
    }
    Ok((csv + "\n").into_bytes())
}

fn cells(book: &mut Sheets<Cursor<&[u8]>>, sheet: &str) -> Result<Vec<Placed>, calamine::Error> {
    let mut cells = Vec::new();
    // One stray cell far out would make a whole range take gigabytes.
    if let Sheets::Xlsx(book) = book {
        let mut reader = match book.worksheet_cells_reader(sheet) {
            Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(cells),
            reader => reader?,
        };
        while let Some(cell) = reader.next_cell()? {
            cells.push((cell.get_position(), text_of(&cell.get_value().clone().into())));
        }
    } else {
        let range = book.worksheet_range(sheet)?;
        let (top, left) = range.start().unwrap_or_default();
        cells.extend(
            range
                .used_cells()
                .map(|(row, column, it)| ((top + row as u32, left + column as u32), text_of(it))),
        );
    }
    cells.retain(|(_, text)| !text.is_empty());
    cells.sort_by_key(|(place, _)| *place);
    Ok(cells)
}

fn text_of(value: &Data) -> String {
    match value {
        Data::DateTime(span) if span.is_duration() => (span.as_f64() * 86_400.0).to_string(),
        Data::DateTime(date) => date.as_datetime().map_or(String::new(), |date| date.to_string()),
        Data::Error(_) => String::new(),
        other => other.to_string(),
    }
}

struct Array {
    name: String,
    shape: Vec<u64>,
    /// With the last index running fastest.
    values: Vec<String>,
}

/// The arrays that are as long as the actions, each place in them a row.
fn arrays(mut archive: Archive, remarks: &mut Remarks) -> Result<Vec<u8>> {
    let (mut arrays, mut left_out) = (Vec::new(), Vec::new());
    for number in 0..archive.len() {
        let damaged = |error: &dyn std::fmt::Display| {
            Error::new(ErrorKind::Recording, format!("this archive is damaged ({error})"))
        };
        let mut file = archive.by_index(number).map_err(|error| damaged(&error))?;
        let name = String::from_utf8_lossy(file.name_raw()).into_owned();
        let (Some(name), mut bytes) = (name.strip_suffix(".npy"), Vec::new()) else { continue };
        file.by_ref()
            .take(limits::PIPED_BYTES as u64)
            .read_to_end(&mut bytes)
            .map_err(|error| damaged(&error))?;
        match Array::read(name, &bytes)
            .map_err(|error| damaged(&error).at(format_args!("`{}`", words::excerpt(name))))?
        {
            Some(array) => arrays.push(array),
            None => left_out.push(name.to_owned()),
        }
    }
    let actions = arrays.iter().find(|array| names_action(&array.name));
    let Some(len) = actions.or(arrays.iter().max_by_key(|array| array.shape[0])).map(|array| array.shape[0])
    else {
        let cause = match left_out.is_empty() {
            true => "it is a zip archive; unpack it",
            false => {
                "none of its arrays has numbers or text for each row; save each episode as a file of plain arrays"
            }
        };
        return Err(Error::new(ErrorKind::Recording, cause));
    };
    // There is often one more observation than there are actions.
    left_out.extend(arrays.extract_if(.., |array| array.shape[0].abs_diff(len) > 1).map(|array| array.name));
    if !left_out.is_empty() {
        let cause = format!(
            "left out {}: only arrays of numbers or text, with a few values for each row, are read",
            words::quoted_list(left_out)
        );
        remarks.warn_of_file(WarningKind::LeftOut, &cause);
    }
    let (names, mut csv) = (Vec::from_iter(arrays.iter().map(Array::names)), String::new());
    let mut push_line = |cells: &mut dyn Iterator<Item = &String>| {
        for (place, cell) in cells.enumerate() {
            csv += if place == 0 { "" } else { "," };
            push_cell(&mut csv, cell)?;
        }
        csv.push('\n');
        Ok::<(), Error>(())
    };
    push_line(&mut names.iter().flatten())?;
    for row in 0..arrays.iter().map(|array| array.shape[0] as usize).min().unwrap_or(0) {
        push_line(
            &mut arrays
                .iter()
                .zip(&names)
                .flat_map(|(array, names)| &array.values[row * names.len()..][..names.len()]),
        )?;
    }
    Ok(csv.into_bytes())
}

impl Array {
    /// `None` for a single value, a picture, or Python's own objects.
    fn read(name: &str, bytes: &[u8]) -> std::io::Result<Option<Self>> {
        fn texts<T: npyz::Deserialize + ToString>(file: NpyFile<&[u8]>) -> std::io::Result<Vec<String>> {
            file.data::<T>().map_err(std::io::Error::other)?.map(|value| Ok(value?.to_string())).collect()
        }
        if memchr::memmem::find(&bytes[..bytes.len().min(64)], b"'|O'").is_some() {
            return Ok(None);
        }
        let file = NpyFile::new(bytes)?;
        let (shape, order) = (file.shape().to_vec(), file.order());
        let width = shape.iter().skip(1).fold(1, |width: u64, &side| width.saturating_mul(side));
        let (DType::Plain(kind), true) =
            (file.dtype(), !shape.is_empty() && (1..=WIDEST_ARRAY).contains(&width))
        else {
            return Ok(None);
        };
        let mut values = match (kind.type_char(), kind.size_field()) {
            (TypeChar::Bool, _) => texts::<bool>(file),
            (TypeChar::Float, 4) => texts::<f32>(file),
            (TypeChar::Float, 8) => texts::<f64>(file),
            (TypeChar::Int, 1) => texts::<i8>(file),
            (TypeChar::Int, 2) => texts::<i16>(file),
            (TypeChar::Int, 4) => texts::<i32>(file),
            (TypeChar::Int, 8) => texts::<i64>(file),
            (TypeChar::Uint, 1) => texts::<u8>(file),
            (TypeChar::Uint, 2) => texts::<u16>(file),
            (TypeChar::Uint, 4) => texts::<u32>(file),
            (TypeChar::Uint, 8) => texts::<u64>(file),
            (TypeChar::UnicodeStr | TypeChar::ByteStr, 1..) => texts::<String>(file),
            _ => return Ok(None),
        }?;
        if order == Order::Fortran {
            let turned = |place: u64| {
                shape
                    .iter()
                    .rev()
                    .fold((place, 0), |(rest, at), side| (rest / side, at * side + rest % side))
                    .1
            };
            values = (0..values.len() as u64)
                .map(|place| std::mem::take(&mut values[turned(place) as usize]))
                .collect();
        }
        Ok(Some(Self { name: name.to_owned(), shape, values }))
    }

    /// As JSON names the elements of lists. An index that can only be 0 is left out.
    fn names(&self) -> Vec<String> {
        self.shape[1..].iter().filter(|&&side| side > 1).fold(vec![self.name.clone()], |names, &side| {
            names.iter().flat_map(|name| (0..side).map(move |place| format!("{name}.{place}"))).collect()
        })
    }
}
