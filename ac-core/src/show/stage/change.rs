//! Changing a stage in the profile's text, one field at a time, as a form does.

use std::{collections::BTreeMap, fmt};

use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

use super::{parts::FACINGS, table::StageTable};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::toml_list;
use crate::design::change::keys::set_or_remove;
use crate::model::profile::{Profile, Rows};

/// Keys whose values are text even when they look like numbers.
const TEXTS: [&str; 3] = ["name", "label", "text"];

/// One of a stage's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StageList {
    /// The figures.
    Figure,
    /// The bars.
    Bar,
}

/// An entry's keys, and their values as a person would type them.
type StageFields = BTreeMap<String, String>;

/// What a profile says of its stage, for any recording. A stage with a mistake in it still gives its entries.
#[derive(Clone, Debug, PartialEq)]
pub struct StageSettings {
    /// Rows a second at normal speed.
    pub rate: f64,
    /// Whether numbered axes are drawn.
    pub axes: bool,
    /// Whether the places where the figures go are shaded.
    pub area: bool,
    /// Whether the view is turned upside down, for a world whose y grows downwards.
    pub flip_y: bool,
    /// Each figure's keys, and their values as a person would type them.
    pub figures: Vec<StageFields>,
    /// Each bar's.
    pub bars: Vec<StageFields>,
}

impl StageSettings {
    /// Reads them, with the defaults for what the profile leaves out.
    pub fn of(profile: &Profile) -> Self {
        let table = StageTable::of(profile).ok().flatten();
        let (axes, area, flip_y) =
            table.as_ref().map_or((true, true, false), |it| (it.axes, it.area, it.flip_y));
        let usual_rate = if profile.recording.rows == Rows::Frames { 60.0 } else { 2.0 };
        let mut stage = take_stage(&mut toml_list::parse(&profile.text).unwrap_or_default());
        let [figures, bars] = [StageList::Figure, StageList::Bar].map(|list| list.fields(&mut stage));
        Self {
            rate: table.and_then(|table| table.rate).unwrap_or(usual_rate),
            axes,
            area,
            flip_y,
            figures,
            bars,
        }
    }
}

/// One change to a stage. Positions count from 0, and a field that is given as empty is taken out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StageChange {
    /// Adds an entry after the others.
    Add(StageList, StageFields),
    /// Sets some fields of an entry.
    Set(StageList, usize, StageFields),
    /// Takes an entry out.
    Remove(StageList, usize),
    /// Sets one of the `[stage]` table's own keys to true or false.
    Switch(String, bool),
}

impl StageList {
    fn key(self) -> &'static str {
        match self {
            Self::Figure => "figure",
            Self::Bar => "bar",
        }
    }

    fn fields(self, stage: &mut DocumentMut) -> Vec<StageFields> {
        let mut all = Vec::new();
        for entry in toml_list::entries(stage, self.key()) {
            let mut fields = StageFields::new();
            for (key, item) in entry.iter() {
                let Some(value) = item.as_value() else { continue };
                let written = value.clone().decorated("", "").to_string();
                fields.insert(key.to_owned(), value.as_str().map_or(written, str::to_owned));
            }
            all.push(fields);
        }
        all
    }
}

impl StageChange {
    /// The profile with this change made, and everything else as it was written.
    pub fn apply(&self, profile: &Profile) -> Result<Profile> {
        let changed = profile.edited(|document| self.write(document))?;
        StageTable::of(&changed).map_err(|error| Error::new(error.kind, &error.cause))?;
        Ok(changed)
    }

    fn write(&self, document: &mut DocumentMut) -> Result<()> {
        let end = toml_list::last_position(document);
        let is_inline = document.get("stage").is_some_and(Item::is_value);
        let mut stage = take_stage(document);
        if stage.position().is_none() && toml_list::last_position(&stage).is_none() {
            stage.set_position(end);
        }
        match self {
            Self::Add(list, fields) => {
                let mut entry = Table::new();
                write(&mut entry, fields);
                toml_list::push(&mut stage, list.key(), entry);
            }
            Self::Set(list, place, fields) => {
                let entry = toml_list::entries(&mut stage, list.key()).into_iter().nth(*place);
                let missing =
                    || Error::new(ErrorKind::Argument, format!("the stage has no such {}", list.key()));
                write(entry.ok_or_else(missing)?, fields);
            }
            Self::Remove(list, place) => {
                let mut places = 0..;
                toml_list::retain(&mut stage, list.key(), |_| places.next() != Some(*place));
            }
            Self::Switch(key, is_on) => toml_list::set(stage.as_table_mut(), key, *is_on),
        }
        let stage = stage.into_table();
        document["stage"] =
            if is_inline { toml_edit::value(stage.into_inline_table()) } else { Item::Table(stage) };
        Ok(())
    }
}

impl fmt::Display for StageChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Add(list, _) => write!(f, "add a {} to the stage", list.key()),
            Self::Set(list, place, _) => write!(f, "change the stage's {} {}", list.key(), place + 1),
            Self::Remove(list, place) => write!(f, "remove the stage's {} {}", list.key(), place + 1),
            Self::Switch(key, _) => write!(f, "change the stage's `{key}`"),
        }
    }
}

/// The `[stage]` table as a document of its own, so that its lists can be edited like the profile's.
fn take_stage(document: &mut DocumentMut) -> DocumentMut {
    let item = document.get_mut("stage").map(std::mem::take).unwrap_or_default();
    item.into_table().unwrap_or_default().into()
}

fn write(entry: &mut dyn TableLike, fields: &StageFields) {
    for (key, text) in fields {
        let text = text.trim();
        if FACINGS.contains(&key.as_str()) {
            for other in FACINGS.iter().filter(|other| *other != key) {
                entry.remove(other);
            }
        }
        let written = text.parse::<Value>().ok().filter(|_| !TEXTS.contains(&key.as_str()));
        let value = written.filter(|value| value.is_integer() || value.is_float() || value.is_array());
        set_or_remove(entry, key, value.or((!text.is_empty()).then(|| text.into())));
    }
}
