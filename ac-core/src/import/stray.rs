//! Telling the files in a folder that are no recordings, so that they are left out and do not stop the rest.

use super::input::Input;
use super::log::Log;
use super::reader::Reader;
use crate::model::profile::{Form, Profile};

/// How the exports begin that could be taken for recordings.
const EXPORTS: [&str; 2] = ["situation,action,action_count,", "{\"acting_graph\":"];

/// Why a file in a folder is no recording of any game, if it is not.
pub(super) fn in_folder(log: &Log) -> Option<&'static str> {
    if !log.path().is_file() || !looks_like_a_recording(log) {
        return Some("not named like recordings");
    }
    let input = Input::open(log, &Form::default()).ok()?;
    if input.window().trim_ascii().is_empty() {
        return Some("empty");
    }
    EXPORTS.iter().any(|mark| input.window().starts_with(mark.as_bytes())).then_some("exports of a graph")
}

fn extension(log: &Log) -> Option<String> {
    let name = log.name().to_lowercase();
    Some(name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.')?.1.to_owned())
}

/// Whether a file that is found in a folder is named like a recording, or begins like one.
pub fn looks_like_a_recording(log: &Log) -> bool {
    match extension(log).as_deref() {
        Some("csv" | "tsv" | "tab" | "jsonl" | "ndjson" | "arff" | "parquet") => true,
        Some("xlsx" | "xlsm" | "xlsb" | "xls" | "ods" | "npz" | "hdf5" | "h5") => true,
        // These also hold prose and settings. A file that begins as a table is kept, even if it goes wrong later.
        Some("json") => {
            Reader::open(log, &Form::default()).map_or(true, |mut reader| has_rows(&mut reader, 2))
        }
        Some("txt" | "log" | "dat" | "data") | None => Reader::open(log, &Form::default())
            .is_ok_and(|mut reader| reader.columns().len() > 1 && has_rows(&mut reader, 5)),
        Some(_) => false,
    }
}

fn has_rows(reader: &mut Reader, rows: usize) -> bool {
    (0..rows).all(|_| matches!(reader.next_row(), Ok(Some(_))))
}

/// Why a file in a folder is no recording of this profile, if it plainly is not. It has no `reader` if it cannot be opened.
pub(super) fn among_recordings(
    log: &Log,
    reader: Option<&Reader>,
    profile: &Profile,
) -> Option<&'static str> {
    if !log.from_folder {
        return None;
    }
    let wanted = profile.columns();
    let found = match reader {
        Some(reader) => wanted.iter().filter(|name| reader.columns().find(name).is_some()).count(),
        None if extension(log)? == "json" => keys_among(log, &wanted)?,
        None => return None,
    };
    if found == 0 {
        Some("it has none of the profile's columns")
    } else if 2 * found < wanted.len() {
        Some("it lacks most of the profile's columns")
    } else if found < wanted.len() {
        let is_empty = matches!(Reader::open(log, &profile.recording.form).ok()?.next_row(), Ok(None));
        is_empty.then_some("it has only part of a header, and no rows")
    } else {
        None
    }
}

/// How many of the `columns` a JSON file that cannot be read as rows has keys for, near its top.
fn keys_among(log: &Log, columns: &[String]) -> Option<usize> {
    let mut top = String::from_utf8_lossy(Input::open(log, &Form::default()).ok()?.window()).to_lowercase();
    top.retain(|letter| !letter.is_whitespace());
    let is_key = |part: &str| top.contains(&format!("\"{}\":", part.to_lowercase().replace(' ', "")));
    Some(columns.iter().filter(|name| is_key(name) || name.split('.').any(is_key)).count())
}
