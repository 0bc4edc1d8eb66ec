//! Reading recordings that have no profile yet, and finding the keys that their form needs.

use std::collections::BTreeSet;

use toml_edit::{Array, Table as Keys};

use super::guess::names_under;
use super::recording::suggest;
use super::study::Study;
use super::survey::{Column, Survey};
use super::{ColumnRole, Role, parse};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::row::fold;
use crate::base::symbol::MISSING_WORDS;
use crate::base::warning::{Warning, WarningKind};
use crate::import::{self, Log, Table, list_of};
use crate::model::profile::Form;

/// Reads the logs, and again whenever what they hold calls for another key. `given` are the user's keys.
pub(super) fn read(logs: &[Log], given: &Keys, progress: &Progress) -> Result<Study> {
    let mut keys = given.clone();
    keys.retain(|key, _| Form::KEYS.contains(&key));
    let mut read = match read_with(logs, &keys, &[], progress) {
        Err(error) if error.recording_key == Some("columns") && !keys.contains_key("header") => {
            suggest(&mut keys, "header", 0, "no line names the columns; `columns` could");
            let mut read = read_with(logs, &keys, &[], progress)?;
            // Among files that have a header, one that has none is at fault.
            if logs.len() > 1 && logs.iter().any(|log| import::Reader::open(log, &Form::default()).is_ok()) {
                return Err(error);
            }
            let cause = "no line names the columns, so they are called `column_1`, `column_2` and so on";
            read.warnings.push(Warning::new(WarningKind::Guess, cause).in_file(logs[0].path()));
            read
        }
        read => read?,
    };
    let settled = read
        .tables
        .iter()
        .max_by_key(|table| table.rows)
        .map(|table| table.settled.clone())
        .unwrap_or_default();
    if let Some(records) = &settled.records {
        suggest(&mut keys, "records", records, "the list that holds the rows");
    }
    if !settled.unroll.is_empty() {
        suggest(
            &mut keys,
            "unroll",
            settled.unroll.iter().collect::<Array>(),
            "each place in these lists is a row",
        );
    }
    let missing = missing_words(&read.survey);
    if !missing.is_empty() {
        suggest(&mut keys, "missing", missing, "these stand for no value");
    }
    let key_lists = key_lists(&read.survey, given);
    if keys.len() > read.form_keys.len() || !key_lists.is_empty() {
        let mut guesses = std::mem::take(&mut read.warnings);
        drop(read);
        read = read_with(logs, &keys, &key_lists, progress)?;
        guesses.retain(|guess| guess.kind == WarningKind::Guess && !read.warnings.contains(guess));
        read.warnings.extend(guesses);
    }
    Ok(read)
}

fn read_with(logs: &[Log], keys: &Keys, whole_lists: &[String], progress: &Progress) -> Result<Study> {
    let mut form = parse(&format!("[recording]\naction = 'any'\n{keys}"))?.recording.form.clone();
    form.expected = Default::default();
    form.expected.values = whole_lists.to_vec();
    form.drafting = true;
    let mut tables = import::tables(logs, &form, progress)?;
    tables.sort_by_key(|table| (table.log.name(), table.rows));
    let mut warnings: Vec<Warning> = tables.iter().flat_map(|table| table.warnings.to_vec()).collect();
    let Some(longest) = tables.iter().max_by_key(|table| table.rows).filter(|table| table.rows > 0) else {
        return Err(Error::new(ErrorKind::Recording, "it has a header but no rows").in_file(logs[0].path()));
    };
    let usual = longest.columns.clone();
    tables.retain(|table| {
        let shared = usual.names().filter(|name| table.columns.find(name).is_some()).count();
        // A short JSON file lacks many of the rarer fields.
        let expected = if table.has_fields { usual.len().min(table.columns.len()) } else { usual.len() };
        let is_stray = table.log.from_folder && 2 * shared < expected;
        if is_stray {
            let warning =
                Warning::new(WarningKind::LeftOut, "left out: its columns are not the other files'");
            warnings.push(warning.in_file(table.log.path()));
        }
        !is_stray
    });
    let (survey, left_out) = survey_of(&tables)?;
    Ok(Study { tables, survey, left_out, form_keys: keys.clone(), warnings })
}

/// Surveys the columns that every table has once, and gives the others.
fn survey_of(tables: &[Table]) -> Result<(Survey, Vec<ColumnRole>)> {
    let mut seen = BTreeSet::new();
    let (mut shared, mut left_out) = (Vec::new(), Vec::new());
    for name in tables.iter().flat_map(|table| table.columns.names()).filter(|name| seen.insert(fold(name))) {
        let fault = tables.iter().find_map(|table| match table.columns.find(name) {
            None if table.has_fields => None,
            None => Some(format!("{} does not have it", table.log.name())),
            Some(_) => table.columns.require(name).err().map(|error| error.cause.clone()),
        });
        match fault {
            Some(reason) => {
                left_out.push(ColumnRole { column: name.to_owned(), role: Role::LeftOut, reason })
            }
            None => shared.push(name),
        }
    }
    if !shared.iter().any(|name| tables.iter().all(|table| table.columns.find(name).is_some())) {
        let cause = "the recordings have no column in common; give those of one game";
        return Err(Error::new(ErrorKind::Recording, cause));
    }
    Ok((Survey::of(tables, &shared), left_out))
}

/// Spellings of the missing value that stand among numbers, and nowhere among other text.
fn missing_words(survey: &Survey) -> Array {
    let mut found = Array::new();
    for word in MISSING_WORDS {
        let holders: Vec<&Column> = survey
            .columns
            .iter()
            .filter(|column| column.values.iter().any(|value| value.word() == Some(word)))
            .collect();
        let mut values = holders.iter().flat_map(|column| &column.values);
        // Among key codes, `None` is an action.
        let is_action =
            holders.iter().any(|column| column.action_name().is_some()) && word.eq_ignore_ascii_case("none");
        if !is_action
            && values.clone().any(|value| value.number.is_finite())
            && values.all(|value| value.word().is_none_or(|other| MISSING_WORDS.contains(&other)))
        {
            found.push(word);
        }
    }
    found
}

/// The JSON lists of the keys that are held. They differ in length from row to row, which the parts of an action do not.
fn key_lists(survey: &Survey, given: &Keys) -> Vec<String> {
    let chosen: Vec<String> = ["action", "buttons"]
        .iter()
        .flat_map(|key| names_under(given, key))
        .map(|name| fold(&name))
        .collect();
    let mut lists: Vec<String> = Vec::new();
    for column in survey.columns.iter().filter(|column| !column.is_past()) {
        let Some(list) = list_of(&column.name) else { continue };
        let is_keys = column.ends_in("keys buttons inputs pressed held down") && !column.is_numeric();
        let is_named = column
            .ends_in("action actions input key keys buttons inputs pressed command commands controls moves")
            && !column.says("legal valid available possible");
        let varies = 20 * column.filled() < 19 * column.codes.len() && !column.is_flag();
        if (is_keys || varies && (is_named || chosen.contains(&fold(list))))
            && !lists.iter().any(|known| known == list)
        {
            lists.push(list.to_owned());
        }
    }
    lists
}
