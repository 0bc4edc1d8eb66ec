//! Changing a stage in the profile's text, one field at a time, as a form does.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value};

use super::{Sprite, parts::FACINGS, table::StageTable};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::toml_list;
use crate::design::change::keys::set_or_remove;
use crate::model::profile::{Profile, Rows};

/// Keys whose values are text even when they look like numbers.
const TEXTS: [&str; 6] = ["name", "label", "text", "holds", "heading", "picture"];

/// One of a stage's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StageList {
    /// The figures.
    Figure,
    /// The bars.
    Bar,
    /// The arena's shapes.
    Shape,
    /// The shapes of the figure at this place.
    Outline(usize),
}

/// An entry's keys, and their values as a person would type them.
pub(super) type StageFields = BTreeMap<String, String>;

/// What a profile says of its stage, for any recording. A stage with a mistake in it still gives its entries.
#[derive(Clone, Debug, PartialEq)]
pub struct StageSettings {
    /// Rows a second at normal speed.
    pub rate: f64,
    /// Whether rows are frames, and nothing says how many of them make a second.
    pub is_rate_assumed: bool,
    /// Whether lines are drawn between the tiles.
    pub grid: bool,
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
    shapes: Vec<StageFields>,
    outlines: Vec<Vec<StageFields>>,
}

impl StageSettings {
    /// Reads them, with the defaults for what the profile leaves out.
    pub fn of(profile: &Profile) -> Self {
        let table = StageTable::of(profile).ok().flatten();
        let (axes, area, flip_y, grid) =
            table.as_ref().map_or((true, true, false, false), |it| (it.axes, it.area, it.flip_y, it.grid));
        let (rate, has_frames) = (table.and_then(|it| it.rate), profile.recording.rows == Rows::Frames);
        let mut stage = take_stage(&mut toml_list::parse(&profile.text).unwrap_or_default());
        let [figures, bars, shapes] =
            [StageList::Figure, StageList::Bar, StageList::Shape].map(|list| list.fields(&mut stage));
        Self {
            rate: rate.unwrap_or(if has_frames { 60.0 } else { 2.0 }),
            is_rate_assumed: has_frames && rate.is_none(),
            grid,
            axes,
            area,
            flip_y,
            outlines: (0..figures.len())
                .map(|figure| StageList::Outline(figure).fields(&mut stage))
                .collect(),
            figures,
            bars,
            shapes,
        }
    }

    /// The entries of a list.
    pub fn entries(&self, list: StageList) -> &[StageFields] {
        match list {
            StageList::Figure => &self.figures,
            StageList::Bar => &self.bars,
            StageList::Shape => &self.shapes,
            StageList::Outline(figure) => self.outlines.get(figure).map_or(&[], Vec::as_slice),
        }
    }
}

/// One change to a stage. Positions count from 0, and a field that is given as empty is taken out.
#[derive(Clone, Debug, PartialEq)]
pub enum StageChange {
    /// Adds an entry after the others.
    Add(StageList, StageFields),
    /// Adds several.
    AddAll(StageList, Vec<StageFields>),
    /// Adds a shape before the others, so under them, with a picture of about this name.
    AddPicture(StageList, StageFields, String, Sprite),
    /// Sets the rows a second.
    Rate(f64),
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
            Self::Shape => "shape",
            Self::Outline(_) => "outline",
        }
    }

    fn noun(self) -> &'static str {
        if let Self::Outline(_) = self { "shape" } else { self.key() }
    }

    /// Has `work` done on a document that holds this list under its key. `None` if there is no such figure.
    fn edit<T>(self, stage: &mut DocumentMut, work: impl FnOnce(&mut DocumentMut, &str) -> T) -> Option<T> {
        let (Self::Outline(figure), key) = (self, self.key()) else { return Some(work(stage, self.key())) };
        let figure = toml_list::entries(stage, "figure").into_iter().nth(figure)?;
        let mut own = DocumentMut::new();
        own[key] = figure.remove(key).unwrap_or(Array::new().into());
        let result = work(&mut own, key);
        if !toml_list::entries(&mut own, key).is_empty() {
            figure.insert(key, std::mem::take(&mut own[key]));
        }
        Some(result)
    }

    fn fields(self, stage: &mut DocumentMut) -> Vec<StageFields> {
        let read = |entry: &mut dyn TableLike| {
            let values = entry.iter().filter_map(|(key, item)| Some((key.to_owned(), item.as_value()?)));
            let typed = |value: &Value| value.clone().decorated("", "").to_string();
            values
                .map(|(key, value)| (key, value.as_str().map_or_else(|| typed(value), str::to_owned)))
                .collect()
        };
        self.edit(stage, |within, key| toml_list::entries(within, key).into_iter().map(read).collect())
            .unwrap_or_default()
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
        let missing =
            || Error::new(ErrorKind::Argument, format!("cannot {self}, as that is no longer there"));
        self.write_in(&mut stage).ok_or_else(missing)?;
        drop_unused_pictures(&mut stage);
        let stage = stage.into_table();
        document["stage"] =
            if is_inline { toml_edit::value(stage.into_inline_table()) } else { Item::Table(stage) };
        Ok(())
    }

    fn write_in(&self, stage: &mut DocumentMut) -> Option<()> {
        let add = |within: &mut DocumentMut, key: &str, fields: &StageFields| {
            let mut entry = Table::new();
            write(&mut entry, fields);
            toml_list::push(within, key, entry);
        };
        match self {
            Self::Add(list, fields) => list.edit(stage, |within, key| add(within, key, fields)),
            Self::AddAll(list, all) => {
                list.edit(stage, |within, key| all.iter().for_each(|it| add(within, key, it)))
            }
            Self::AddPicture(list, fields, name, sprite) => {
                let mut fields = fields.clone();
                fields.insert("picture".to_owned(), keep_picture(stage, name, sprite)?);
                list.edit(stage, |within, key| {
                    let others = toml_list::entries(within, key).len();
                    add(within, key, &fields);
                    toml_list::rearrange(
                        within,
                        key,
                        &Vec::from_iter([others].into_iter().chain(0..others).map(Some)),
                    );
                })
            }
            Self::Set(list, place, fields) => list.edit(stage, |within, key| {
                toml_list::entries(within, key).into_iter().nth(*place).map(|entry| write(entry, fields))
            })?,
            Self::Remove(list, place) => list.edit(stage, |within, key| {
                let mut places = 0..;
                toml_list::retain(within, key, |_| places.next() != Some(*place));
            }),
            Self::Switch(key, is_on) => {
                toml_list::set(stage.as_table_mut(), key, *is_on);
                Some(())
            }
            Self::Rate(rate) => {
                toml_list::set(stage.as_table_mut(), "rate", toml_list::number(*rate));
                Some(())
            }
        }
    }
}

/// Returns the name that it got.
fn keep_picture(stage: &mut DocumentMut, wanted: &str, sprite: &Sprite) -> Option<String> {
    toml_list::make_table(stage, "pictures");
    let (pictures, text) = (stage["pictures"].as_table_like_mut()?, sprite.text());
    let wanted = if wanted.trim().is_empty() { "picture" } else { wanted.trim() };
    let mut names = (1..).map(|copy| if copy == 1 { wanted.to_owned() } else { format!("{wanted} {copy}") });
    let name = names.find(|name| pictures.get(name).is_none_or(|old| old.as_str() == Some(&text)))?;
    toml_list::set(pictures, &name, text);
    Some(name)
}

fn drop_unused_pictures(stage: &mut DocumentMut) {
    let Some(kept) = stage.get("pictures").and_then(Item::as_table_like) else { return };
    let mut unused = BTreeSet::from_iter(kept.iter().map(|(name, _)| name.to_owned()));
    let outlines = (0..toml_list::entries(stage, "figure").len()).map(StageList::Outline);
    for shape in outlines.chain([StageList::Shape]).flat_map(|list| list.fields(stage)) {
        shape.get("picture").map(|name| unused.remove(name));
    }
    if let Some(kept) = stage["pictures"].as_table_like_mut() {
        unused.iter().for_each(|name| drop(kept.remove(name)));
        if kept.is_empty() {
            stage.remove("pictures");
        }
    }
}

impl fmt::Display for StageChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Add(list, _) => write!(f, "add a {} to the stage", list.noun()),
            Self::AddAll(list, _) => write!(f, "add {}s to the stage", list.noun()),
            Self::AddPicture(..) => write!(f, "add a picture to the stage"),
            Self::Rate(rate) => write!(f, "set the rate to {rate} rows a second"),
            Self::Set(list, place, _) => write!(f, "change the stage's {} {}", list.noun(), place + 1),
            Self::Remove(list, place) => write!(f, "remove the stage's {} {}", list.noun(), place + 1),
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
        let value = written
            .filter(|value| value.is_integer() || value.is_float() || value.is_array() || value.is_bool());
        set_or_remove(entry, key, value.or((!text.is_empty()).then(|| text.into())));
    }
}
