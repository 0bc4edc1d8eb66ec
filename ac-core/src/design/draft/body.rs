//! The body of a draft, once each column has its role: how steps are cut, the axes, the attributes and the level.

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, value};

use super::attributes::Attributes;
use super::kinds::ColumnKind;
use super::survey::Column;
use super::{Settings, pace, parse, recording};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::{toml_list, words};
use crate::design::change::attribute::Bins;
use crate::design::change::keys::put_above;
use crate::design::tune::parts::Part;
use crate::design::tune::{self, nearest};
use crate::import::Table;
use crate::model::profile::{Profile, Rows};

/// A draft's costs are learned for this share of the time that `tune` takes.
const EFFORT: f64 = 0.35;
/// The abstraction levels have this many of the most telling attributes, then one fewer, and so on.
const TELLING: usize = 3;

/// The columns that the body is made of.
pub(super) struct Material<'a> {
    pub(super) tables: &'a [Table],
    pub(super) attributes: &'a [(&'a Column, ColumnKind)],
    pub(super) axes: &'a [&'a Column],
}

/// Completes a document that has its name and its `[recording]`. `heading` goes above it.
pub(super) fn complete(
    heading: &str,
    mut document: DocumentMut,
    material: &Material,
    settings: &Settings,
    progress: &Progress,
) -> Result<Profile> {
    if !material.axes.is_empty() {
        document["axis"] =
            Item::ArrayOfTables(material.axes.iter().map(|column| axis(column)).collect::<ArrayOfTables>());
    }
    let given = parse(&document.to_string())?;
    let takes = pace::takes(material.tables, &row_by_row(&document)?)?;
    if takes.iter().all(|take| take.rows.is_empty()) {
        let error = Error::new(ErrorKind::Recording, "no row of it has an action");
        return Err(error.in_file(material.tables[0].log().path()));
    }
    let may_hold =
        settings.every_frame || (settings.rows.is_none() && given.recording().rows == Rows::Frames);
    if may_hold && let Some(table) = document["recording"].as_table_mut() {
        // A stick that stays in one bin still moves.
        let (committed, holds_any) =
            if material.axes.is_empty() { pace::committed(&takes) } else { (Vec::new(), true) };
        if settings.every_frame || holds_any {
            recording::suggest(table, "every_frame", true, "the controls are held, so each frame is a step");
        }
        if holds_any && !committed.is_empty() && table["every_frame"].as_bool() == Some(true) {
            let committed: Array = committed.into_iter().collect();
            recording::suggest(
                table,
                "committed",
                committed,
                "these moves always take the same time, and stay whole",
            );
        }
    }
    let attributes =
        Attributes::draft(material.attributes, &takes, parse(&document.to_string())?.recording());
    document["attribute"] = Item::ArrayOfTables(attributes.tables);
    with_level(material.tables, &parse(&format!("{heading}{document}"))?, progress)
}

pub(super) fn axis(column: &Column) -> toml_edit::Table {
    let mut values: Vec<f64> =
        (0..column.codes.len()).map(|row| column.number(row)).filter(|value| value.is_finite()).collect();
    values.sort_unstable_by(f64::total_cmp);
    let mut table = toml_edit::Table::new();
    table["name"] = value(column.name.replace('+', "_"));
    if column.name.contains('+') {
        table["from"] = value(&column.name);
    }
    Bins::thirds(if values.is_empty() { &[0.0] } else { &values }).write(&mut table);
    table["labels"] = value(Array::from_iter(["low", "middle", "high"]));
    put_above(
        &mut table,
        ["# An analog control. Its bins name the action, and an answer gives its exact value."],
    );
    table
}

/// The document's profile, but with every row a step of its own.
fn row_by_row(document: &DocumentMut) -> Result<Profile> {
    let mut document = document.clone();
    if let Some(table) = document["recording"].as_table_mut() {
        table.remove("every_frame");
        table.remove("committed");
        table["rows"] = value("decisions");
    }
    parse(&document.to_string())
}

/// Adds a nearest level, and abstraction levels of the attributes that it pays most attention to, for graphs.
fn with_level(tables: &[Table], profile: &Profile, progress: &Progress) -> Result<Profile> {
    let (parts, _) = Part::all(tables, profile)?;
    let settings = tune::Settings { effort: EFFORT, ..tune::Settings::default() };
    progress.start(nearest::work(profile, &settings)?);
    let profile = nearest::propose(&parts, profile, &settings, progress)?;
    let costs = profile.confidence().iter().flat_map(|level| level.search.costs()).take(TELLING);
    let telling: Vec<&str> = costs.map(|cost| profile.attributes()[cost.attribute].name.as_str()).collect();
    let mut document = toml_list::parse(profile.text())?;
    for count in (1..=telling.len()).rev() {
        let mut table = toml_edit::Table::new();
        table["name"] = value(words::list(telling[..count].iter().copied()));
        table["attributes"] = value(Array::from_iter(telling[..count].iter().copied()));
        put_above(
            &mut table,
            (count == telling.len())
                .then_some("# Abstraction levels: views of the graph by the attributes that tell most."),
        );
        toml_list::push(&mut document, "abstraction", table);
    }
    parse(&document.to_string())
}
