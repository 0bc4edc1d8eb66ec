//! Drafting a profile from recordings alone.

mod attributes;
mod bins;
mod body;
mod kinds;
mod pace;
mod pairs;
mod recording;
mod survey;

use body::Material;
use kinds::{Acting, Kind};
use rayon::prelude::*;
use serde::Serialize;
use survey::{Column, Survey};
use toml_edit::{Array, DocumentMut, Item, Value, value};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::row::fold;
use crate::base::words;
use crate::import::{self, Log, Table};
use crate::model::profile::{Form, Profile, Rows};

/// How other programs spell the missing value in a column of numbers.
const MISSING_WORDS: [&str; 12] =
    ["NA", "N/A", "n/a", "#N/A", "null", "NULL", "None", "nil", "undefined", "-", "?", "<NA>"];

/// What the user knows already. The rest is guessed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The game's name.
    pub name: Option<String>,
    /// The column that holds the action.
    pub action: Option<String>,
    /// The columns that hold the buttons.
    pub buttons: Vec<String>,
    /// What a row is.
    pub rows: Option<Rows>,
    /// Whether the controls are held, so that every frame is a step. Otherwise that is guessed, unless `rows` is given.
    pub every_frame: bool,
    /// The columns that hold analog controls.
    pub axes: Vec<String>,
    /// The columns in which a change starts a new take.
    pub take: Vec<String>,
    /// Other keys of `[recording]`, with their values. A value that is not TOML is text.
    pub keys: Vec<(String, String)>,
}

/// A drafted profile.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Draft {
    /// It learns the recordings as it stands. Its text has comments.
    pub profile: Profile,
    /// The columns that no attribute reads.
    pub left_out: Vec<LeftOut>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// A column that a draft does not use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// Its name.
    pub column: String,
    /// Why.
    pub reason: String,
}

/// Drafts a profile for `logs`.
pub fn draft(logs: &[Log], settings: &Settings, progress: &Progress) -> Result<Draft> {
    let mut given = settings.given();
    let (mut tables, mut warnings) = read(logs, &given, progress)?;
    let (mut survey, mut left_out) = survey_of(&tables)?;
    let missing = missing_words(&survey);
    if !missing.is_empty() && !given.contains_key("missing") {
        recording::suggest(&mut given, "missing", missing, "these stand for no value");
        (tables, warnings) = read(logs, &given, progress)?;
        (survey, left_out) = survey_of(&tables)?;
    }
    let in_file = |error: Error| error.in_file(tables[0].log().path());
    let mut document = DocumentMut::new();
    document["name"] = value(settings.name.as_deref().unwrap_or("game"));
    document["recording"] = Item::Table(recording::guess(&survey, settings, &given).map_err(in_file)?);
    let axes =
        recording::named_columns(&survey, settings.axes.iter().map(String::as_str)).map_err(in_file)?;
    let attributes = attribute_columns(&document, &survey, &axes, &mut left_out)?;
    let stage = toml_edit::Table::from_iter(
        attributes::stage(&attributes).map(|stage| ("stage", Item::Table(stage))),
    );
    let material = Material { tables: &tables, attributes: &attributes, axes: &axes };
    let body = body::complete(&heading(&tables, &left_out), document, &material, settings, progress)?;
    let profile = parse(&format!("{}{}", body.text(), DocumentMut::from(stage)))?;
    warnings.extend(quantity_as_action(&survey, &profile));
    Ok(Draft { profile, left_out, warnings })
}

/// An action is a name, so each different reading of a stick or a speed would be an action of its own.
fn quantity_as_action(survey: &Survey, profile: &Profile) -> Option<String> {
    let column = survey.column(profile.recording().action.as_deref()?)?;
    let has_fractions = column.present().any(|value| value.number.is_finite() && value.number.fract() != 0.0);
    (column.is_numeric() && has_fractions).then(|| {
        format!(
            "the action column `{}` holds fractions, and each of its {} is an action of its own; \
             if it is a quantity, log it rounded to a few choices",
            column.name,
            words::count(column.present().count(), "value")
        )
    })
}

impl Settings {
    /// The part of `[recording]` that is not to be guessed.
    fn given(&self) -> toml_edit::Table {
        let mut table = toml_edit::Table::new();
        table.extend(self.action.as_ref().map(|column| ("action", column)));
        let lists = [("buttons", &self.buttons), ("take", &self.take)]
            .into_iter()
            .filter(|(_, list)| !list.is_empty());
        table.extend(lists.map(|(key, list)| (key, list.iter().collect::<Array>())));
        table.extend(
            self.keys.iter().map(|(key, text)| (key.trim(), text.parse().unwrap_or(Value::from(text)))),
        );
        table
    }
}

/// A draft's lines are in no file yet, so its errors name none.
fn parse(text: &str) -> Result<Profile> {
    Profile::parse(text).map_err(|error| Error::new(ErrorKind::Argument, error.cause()))
}

/// The recordings in an order that does not depend on the order given, without the strays that folders hold.
fn read(logs: &[Log], given: &toml_edit::Table, progress: &Progress) -> Result<(Vec<Table>, Vec<String>)> {
    let form_keys = given
        .iter()
        .filter(|(key, _)| Form::KEYS.contains(key))
        .map(|(key, item)| format!("{key} = {item}\n"));
    let form = parse(&format!("[recording]\naction = 'any'\n{}", form_keys.collect::<String>()))?
        .recording()
        .form
        .clone();
    let mut tables = import::tables(logs, &form, progress)?;
    tables.sort_by_key(|table| (table.log().name(), table.len()));
    let mut warnings: Vec<String> = tables.iter().flat_map(|table| table.warnings().to_vec()).collect();
    let longest = tables.iter().max_by_key(|table| table.len()).filter(|table| !table.is_empty());
    let no_rows = || Error::new(ErrorKind::Recording, "it has a header but no rows").in_file(logs[0].path());
    let usual = longest.ok_or_else(no_rows)?.columns().clone();
    tables.retain(|table| {
        let shared = usual.names().filter(|name| table.columns().find(name).is_some()).count();
        let is_stray = table.log().from_folder && 2 * shared < usual.len();
        warnings.extend(is_stray.then(|| {
            format!("{}: left out: its columns are not the other files'", table.log().path().display())
        }));
        !is_stray
    });
    Ok((tables, warnings))
}

/// Surveys the columns that every table has once, and gives the others.
fn survey_of(tables: &[Table]) -> Result<(Survey, Vec<LeftOut>)> {
    let mut seen = std::collections::BTreeSet::new();
    let (mut shared, mut left_out) = (Vec::new(), Vec::new());
    for name in tables.iter().flat_map(|table| table.columns().names()).filter(|name| seen.insert(fold(name)))
    {
        let fault = |table: &Table| match table.columns().find(name) {
            None => Some(format!("{} does not have it", table.log().name())),
            Some(_) => table.columns().require(name).err().map(|error| error.cause().to_owned()),
        };
        match tables.iter().find_map(fault) {
            Some(reason) => left_out.push(LeftOut { column: name.to_owned(), reason }),
            None => shared.push(name),
        }
    }
    if shared.is_empty() {
        return Err(Error::new(
            ErrorKind::Recording,
            "the recordings have no column in common; give those of one game",
        ));
    }
    Ok((Survey::of(tables, &shared), left_out))
}

/// Spellings of the missing value that stand among numbers, and nowhere among other text.
fn missing_words(survey: &Survey) -> Array {
    let holders = |word: &'static str| {
        survey.columns.iter().filter(move |c| c.values.iter().any(|value| value.word() == Some(word)))
    };
    let has_only_numbers = |column: &survey::Column| {
        column.values.iter().filter_map(|value| value.word()).all(|word| MISSING_WORDS.contains(&word))
    };
    let has_numbers = |column: &survey::Column| column.values.iter().any(|value| value.number.is_finite());
    MISSING_WORDS
        .into_iter()
        .filter(|word| holders(word).any(has_numbers) && holders(word).all(has_only_numbers))
        .collect()
}

/// The columns that attributes can be made of, given a document that has its `[recording]`.
fn attribute_columns<'a>(
    document: &DocumentMut,
    survey: &'a Survey,
    axes: &[&Column],
    left_out: &mut Vec<LeftOut>,
) -> Result<Vec<(&'a Column, Kind)>> {
    let mut with_axes = document.clone();
    with_axes["axis"] = Item::ArrayOfTables(axes.iter().map(|column| body::axis(column)).collect());
    let so_far = parse(&with_axes.to_string())?;
    let (settings, table) =
        (so_far.recording(), document["recording"].as_table().cloned().unwrap_or_default());
    let codes = recording::action_codes(survey, &table)?;
    let begins_step = |&row: &usize| {
        settings.rows == Rows::Decisions || !survey.follows[row] || codes[row] != codes[row - 1]
    };
    let steps = (0..codes.len()).filter(begins_step).collect();
    let acting = Acting { columns: recording::acting_columns(survey, &table)?, codes, steps };
    let used: Vec<String> = settings.columns().map(fold).collect();
    let free = (0..survey.columns.len())
        .into_par_iter()
        .filter(|&place| !used.contains(&fold(&survey.columns[place].name)));
    let mut columns: Vec<_> =
        free.map(|place| (&survey.columns[place], kinds::kind(survey, place, &acting))).collect();
    columns.retain(|(column, kind)| {
        let Kind::LeftOut(reason) = kind else { return true };
        left_out.push(LeftOut { column: column.name.clone(), reason: reason.clone() });
        false
    });
    Ok(columns)
}

fn heading(tables: &[Table], left_out: &[LeftOut]) -> String {
    let (files, rows) =
        (words::count(tables.len(), "recording"), words::count(tables.iter().map(Table::len).sum(), "row"));
    let mut lines =
        vec![format!("Drafted from {files}, {rows}. Check the guesses, and change what you like.")];
    if !left_out.is_empty() {
        lines.extend([String::new(), "Columns left out:".to_owned()]);
        lines.extend(
            left_out
                .iter()
                .map(|LeftOut { column, reason }| format!("  {}: {reason}", words::excerpt(column))),
        );
    }
    lines
        .iter()
        .map(|line| format!("# {}", line.replace(char::is_control, " ")).trim_end().to_owned() + "\n")
        .collect()
}
