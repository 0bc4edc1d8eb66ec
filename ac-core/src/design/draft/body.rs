//! The body of a draft, once each column has its role: how steps are cut, the axes, the attributes and the level.

use toml_edit::{Array, DocumentMut, value};

use super::attributes::{self, Attributes};
use super::pace::Take;
use super::roles::Role;
use super::survey::Column;
use super::{Settings, following, mirror, pace, parse, recording, without_lines};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::warning::Warning;
use crate::base::{toml_list, words};
use crate::design::change::attribute::{self, Bins};
use crate::design::change::{Change, ListEntry};
use crate::design::tune::exam::Exam;
use crate::design::tune::{self, nearest};
use crate::import::Table;
use crate::model::profile::{Nearest, Profile, Rows, Search};
use crate::play::replay::{Replay, Score};

/// A draft's costs are learned for this share of the time that `tune` takes.
const EFFORT: f64 = 0.35;
/// What a draft with held controls has for `fading`. Only play could choose it.
const FADING: f64 = 0.3;
/// The abstraction levels have this many of the most telling attributes, then one fewer, and so on.
const TELLING: usize = 3;
/// A mirror doubles the steps, so it must lower the loss by this much, over about this many decisions.
const MIRROR_GAIN: f64 = 0.02;
const MIRROR_ASKED: usize = 8000;

/// The columns that the body is made of.
pub(super) struct Material<'a> {
    pub(super) tables: &'a [Table],
    pub(super) attributes: &'a [(&'a Column, Role)],
    pub(super) axes: &'a [&'a Column],
}

/// Completes a document that has its name and its `[recording]`. `heading` goes above it.
pub(super) fn complete(
    heading: &str,
    document: DocumentMut,
    material: &Material,
    settings: &Settings,
    progress: &Progress,
    warnings: &mut Vec<Warning>,
) -> Result<Profile> {
    let given = with_axes(document.clone(), material.axes, |_| None)?;
    let takes = pace::takes(material.tables, &row_by_row(&toml_list::parse(&given.text)?)?)?;
    let positions = attributes::quantities(material.attributes);
    let follower = |axis: &Column| {
        following::follower(axis, &positions, &takes).filter(|_| !given.recording.state_after_action)
    };
    let mut document = toml_list::parse(&with_axes(document, material.axes, follower)?.text)?;
    if takes.iter().all(|take| take.rows.is_empty()) {
        let error = Error::new(ErrorKind::Recording, "no row of it has an action");
        return Err(error.in_file(material.tables[0].log.path()));
    }
    let may_hold = settings.every_frame || (settings.rows.is_none() && given.recording.rows == Rows::Frames);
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
    let bare = parse(&format!("{heading}{document}"))?;
    let attributes = Attributes::draft(material.attributes, &takes, &bare.recording);
    let profile = Change::apply_all(&attributes.changes, &bare).map_err(without_lines)?;
    // Any patience will do here: tuning then finds the right one.
    let mut play = vec![Change::Patience(1)];
    play.extend(profile.recording.every_frame.then_some(Change::Fading(FADING)));
    let profile = with_level(material.tables, &Change::apply_all(&play, &profile)?, progress, warnings)?;
    with_mirror(material, &takes, profile)
}

/// `follower` gives the position that an axis is relative to.
fn with_axes<'a>(
    mut document: DocumentMut,
    axes: &[&Column],
    follower: impl Fn(&Column) -> Option<&'a Column>,
) -> Result<Profile> {
    for column in axes {
        let origin = follower(column);
        let value = |row: usize| column.number(row) - origin.map_or(0.0, |origin| origin.number(row));
        let mut values: Vec<f64> =
            (0..column.codes.len()).map(value).filter(|value| value.is_finite()).collect();
        values.sort_unstable_by(f64::total_cmp);
        let thirds = Bins::thirds(if values.is_empty() { &[0.0] } else { &values });
        // Until it has its axes the document may have no action, and so be no profile to apply a change to.
        toml_list::push(
            &mut document,
            "axis",
            attribute::axis_table(&column.name, origin.map(|it| it.name.as_str()), &thirds),
        );
    }
    parse(&document.to_string())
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
fn with_level(
    tables: &[Table],
    profile: &Profile,
    progress: &Progress,
    warnings: &mut Vec<Warning>,
) -> Result<Profile> {
    let settings = tune::Settings { effort: EFFORT, ..tune::Settings::default() };
    let profile = nearest::propose(&Exam::new(tables, profile)?, profile, &settings, progress, warnings)?;
    let costs = profile.confidence.iter().flat_map(|level| level.search.costs()).take(TELLING);
    let telling: Vec<usize> = costs.map(|cost| cost.attribute).collect();
    let mut changes = Vec::new();
    for (place, count) in (1..=telling.len()).rev().enumerate() {
        let attributes = telling[..count].to_vec();
        let name = words::list(attributes.iter().map(|&attribute| &profile.attributes[attribute].name));
        changes.push(Change::Insert(place, ListEntry::Abstraction { name, attributes }));
    }
    let comment = "Abstraction levels: views of the graph by the attributes that tell most.";
    changes.push(Change::Comment("abstraction", 0, comment.to_owned()));
    Change::apply_all(&changes, &profile)
}

/// Adds the first mirror under which held-out play is predicted better, if there is one.
fn with_mirror(material: &Material, takes: &[Take], profile: Profile) -> Result<Profile> {
    let recording = &profile.recording;
    let columns = Vec::from_iter(
        material.attributes.iter().map(|&(column, _)| column).chain(material.axes.iter().copied()),
    );
    let guesses = mirror::guesses(&columns, &recording.parameters, takes);
    let Some(Search::Nearest(level)) = profile.confidence.last().map(|level| &level.search) else {
        return Ok(profile);
    };
    if guesses.is_empty() || recording.mirror.is_some() {
        return Ok(profile);
    }
    // Without adapting, which would fit a network for each guess.
    let plain = Change::Ladder(vec![Search::Nearest(Nearest { adapt: 0.0, ..level.clone() }).into()], None);
    let loss = |profile: &Profile| -> Result<f64> {
        let scores = Exam::new(material.tables, profile)?.replay(
            &plain.apply(profile)?,
            MIRROR_ASKED * (1 + usize::from(profile.recording.mirror.is_some())),
            Replay::score,
        )?;
        Ok(scores.into_iter().sum::<Score>().loss())
    };
    let without = loss(&profile)?;
    for guess in guesses {
        let mirrored = profile.edited(|document| {
            document["recording"]["mirror"] = guess.into();
            Ok(())
        })?;
        if loss(&mirrored)? < without - MIRROR_GAIN {
            return Ok(mirrored);
        }
    }
    Ok(profile)
}
