//! The profile: everything that is specific to one game, as data.

mod attribute;
mod axis;
mod bins;
mod casting;
mod character;
mod columns;
pub(crate) mod controls;
mod difficulty;
mod form;
pub(crate) mod formula;
mod generalize;
mod ladder;
mod names;
mod naming;
mod nearest;
mod own_keys;
mod play;
mod recording;
mod recording_keys;
mod rewriting;
pub(crate) mod section;
mod selectors;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

pub use attribute::{Attribute, Near};
pub(crate) use attribute::{Past, Source};
pub use axis::Axis;
#[cfg(feature = "tools")]
pub(crate) use bins::default_labels;
#[cfg(feature = "tools")]
pub(crate) use casting::remove_cast;
pub use character::{Character, Lean, Phase, Role, Style};
pub(crate) use columns::{partner, star};
pub use difficulty::Difficulty;
pub(crate) use form::Expected;
pub use form::Form;
#[cfg(feature = "import")]
pub(crate) use form::ShortRows;
pub use ladder::{Abstraction, Confidence, Filter, LevelNumber, Rule, Search, Verdict};
pub use nearest::{Cost, Nearest};
pub(crate) use own_keys::OwnKeys;
pub use play::PlaySettings;
pub(crate) use recording::Mirror;
pub use recording::{RecordingSettings, Rows};
use section::{Entry, Section, Toml};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::row::fold;
use crate::base::{files, words};

/// A checked profile, with the text that it was read from. Cloning is cheap.
///
/// ```
/// let profile = ac_core::Profile::parse(r#"
///     recording = { action = "move" }
///     attribute = [{ name = "distance", from = "abs(opp_x - self_x)", cuts = [20], labels = ["close", "far"] }]
///     confidence = [{ abstraction = 0 }]
/// "#)?;
/// assert_eq!(profile.columns(), ["move", "opp_x", "self_x"]);
/// # Ok::<(), ac_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Profile(Arc<ProfileParts>);

/// What a [`Profile`] says, which is read as its own fields. Nothing can change it once it has been checked.
#[derive(Clone, Debug)]
pub struct ProfileParts {
    /// The TOML that it was read from, comments included.
    pub text: String,
    /// The game's name.
    pub name: String,
    /// How rows become steps.
    pub recording: RecordingSettings,
    /// How an agent acts on its odds.
    pub play: PlaySettings,
    /// The attributes that a situation holds, in order.
    pub attributes: Vec<Attribute>,
    hidden: Vec<Attribute>,
    /// The actions that have each tag.
    pub tags: BTreeMap<String, Vec<String>>,
    /// The abstraction levels, by number. Level 0 has every attribute.
    pub abstractions: Vec<Abstraction>,
    /// The confidence levels, from the top of the ladder.
    pub confidence: Vec<Confidence>,
    /// The filters, in order.
    pub filters: Vec<Filter>,
    /// The cast.
    pub characters: Vec<Character>,
    /// The place there of the one that an agent plays unless it is [given another](crate::Agent::set_character).
    pub default_character: Option<usize>,
    /// Found when they are first needed.
    stage_inputs: OnceLock<Vec<formula::Formula>>,
    y_grows_down: OnceLock<bool>,
}

impl std::ops::Deref for Profile {
    type Target = ProfileParts;

    #[inline]
    fn deref(&self) -> &ProfileParts {
        &self.0
    }
}

impl Profile {
    /// Reads a profile's file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&files::read_text(&path)?).map_err(|error| error.in_file(path))
    }

    /// Writes its text to a file. Profiles are edited by hand and cannot be made again, so a file that says something
    /// else is kept beside the new one, and the copy's path is returned.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Option<PathBuf>> {
        let path = path.as_ref();
        let would_lose = path.is_file()
            && std::fs::read(path).is_ok_and(|old| !old.is_empty() && old != self.text.as_bytes());
        let backup = would_lose.then(|| files::back_up(path)).transpose()?;
        files::write_atomically(path, &self.text)?;
        Ok(backup)
    }

    /// Reads the contents of a profile's file, as a game's own archive gives them.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::parse(&files::decode(bytes).0)
    }

    /// Reads a profile's text.
    pub fn parse(text: &str) -> Result<Self> {
        let text = files::plain_text(text);
        let toml = Toml::parse(&text, ErrorKind::Profile)?;
        let keys = [
            "name",
            "recording",
            "axis",
            "play",
            "attribute",
            "tags",
            "abstraction",
            "confidence",
            "filter",
            "character",
            "stage",
        ];
        let root = toml.root().only(&keys)?;
        let recording =
            root.get("recording").ok_or_else(|| root.error("the [recording] table is missing"))?;
        let recording = RecordingSettings::read(recording, root.each("axis", Axis::read)?)?;
        let (attributes, hidden) = attribute::read_all(root)?;
        let mut profile = Self(Arc::new(ProfileParts {
            text: text.clone(),
            name: root.optional("name", Entry::string)?.unwrap_or_else(|| "unnamed".to_owned()),
            recording,
            play: root.optional("play", PlaySettings::read)?.unwrap_or_default(),
            attributes,
            hidden,
            tags: root.optional("tags", read_tags)?.unwrap_or_default(),
            abstractions: Vec::new(),
            confidence: Vec::new(),
            filters: Vec::new(),
            characters: Vec::new(),
            default_character: None,
            stage_inputs: OnceLock::new(),
            y_grows_down: OnceLock::new(),
        }));
        Arc::make_mut(&mut profile.0).recording.form.expected = profile.expected_columns();
        // Each of these names things in the ones before it.
        Arc::make_mut(&mut profile.0).abstractions = ladder::read_abstractions(root, &profile)?;
        Arc::make_mut(&mut profile.0).confidence = ladder::read_confidence(root, &profile)?;
        Arc::make_mut(&mut profile.0).filters = ladder::read_filters(root, &profile)?;
        Arc::make_mut(&mut profile.0).characters = character::read_all(root, &profile)?;
        Arc::make_mut(&mut profile.0).default_character = character::read_default(root, &profile)?;
        Ok(profile)
    }

    /// The place of the named attribute in [`attributes`](ProfileParts::attributes).
    pub fn attribute(&self, name: &str) -> Result<usize> {
        let names = || self.attributes.iter().map(|attribute| attribute.name.as_str());
        names().position(|known| known == name).ok_or_else(|| {
            let cause =
                format!("there is no attribute `{}`{}", words::excerpt(name), words::hint(name, names()));
            Error::new(ErrorKind::Argument, cause)
        })
    }

    /// The attributes, then the hidden inputs of history attributes.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &Attribute> + Clone {
        self.0.attributes.iter().chain(&self.0.hidden)
    }

    /// One of [`inputs`](Self::inputs).
    #[inline]
    pub(crate) fn input(&self, place: usize) -> &Attribute {
        self.0.attributes.get(place).unwrap_or_else(|| &self.0.hidden[place - self.0.attributes.len()])
    }

    /// The number of an abstraction level, given its number or its name.
    pub fn abstraction(&self, level: &str) -> Result<usize> {
        let names = || self.abstractions.iter().map(|level| level.name.as_str());
        let last = self.abstractions.len() - 1;
        let by_number = level.parse::<usize>().ok();
        let by_name = self.abstractions.iter().rposition(|known| known.name == level);
        by_number.filter(|&number| number <= last).or(by_name).ok_or_else(|| {
            let hint =
                by_number.map_or(words::hint(level, names()), |_| format!("; they run from 0 to {last}"));
            let cause = format!("there is no abstraction level `{}`{hint}", words::excerpt(level));
            Error::new(ErrorKind::Argument, cause)
        })
    }

    /// The attributes that one of its levels looks at.
    pub(crate) fn attributes_of(&self, level: &Confidence) -> Vec<usize> {
        match level.search {
            Search::Match { abstraction, .. } => self.abstractions[abstraction].attributes.clone(),
            _ => {
                level.search.costs().iter().filter(|cost| cost.cost > 0).map(|cost| cost.attribute).collect()
            }
        }
    }

    /// The attributes that tell whether a situation is new, by name: those that any level looks at, but for history.
    pub(crate) fn looked_at(&self) -> Vec<usize> {
        let mut attributes =
            Vec::from_iter(self.confidence.iter().flat_map(|level| self.attributes_of(level)));
        attributes.retain(|&attribute| self.attributes[attribute].previous().is_none());
        attributes.sort_by_key(|&attribute| &self.attributes[attribute].name);
        attributes.dedup();
        attributes
    }

    /// Every column that it reads, once each.
    pub fn columns(&self) -> Vec<String> {
        let inputs = self.inputs().flat_map(|attribute| match &attribute.source {
            Source::Row(formula) => formula.columns(),
            Source::History { .. } => &[],
        });
        let mut seen = std::collections::BTreeSet::new();
        let all = self.recording.columns().chain(inputs.map(String::as_str));
        all.filter(|name| seen.insert(fold(name))).map(str::to_owned).collect()
    }

    fn expected_columns(&self) -> Expected {
        let (columns, recording) = (self.columns(), &self.recording);
        let values = columns.iter().filter(|column| !recording.buttons.contains(column)).cloned().collect();
        Expected { columns, acting: recording.acting_columns().cloned().collect(), values }
    }

    /// Whether both are one value in memory, which is quick to tell.
    #[inline]
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Why steps learned with one profile mean something else under the other, if they do. `names` say whose each is.
    pub(crate) fn attribute_difference(&self, other: &Self, names: [&str; 2]) -> Option<String> {
        for (one, other, name) in [(self, other, names[0]), (other, self, names[1])] {
            if let Some(lone) = one.attributes.iter().find(|ours| other.attribute(&ours.name).is_err()) {
                return Some(format!("only {name} has the attribute `{}`", lone.name));
            }
        }
        let (ours, theirs) = (&self.recording, &other.recording);
        if ours.axes != theirs.axes
            || !ours.parameter_columns().map(fold).eq(theirs.parameter_columns().map(fold))
        {
            return Some(format!("{} and {} have different axes or parameters", names[0], names[1]));
        }
        self.inputs()
            .find_map(|ours| ours.difference(other.inputs().find(|theirs| theirs.name == ours.name)?))
    }

    /// Which part makes agents with the same steps choose differently, if one does. The attributes must agree.
    pub(crate) fn ladder_difference(&self, other: &Self) -> Option<String> {
        let levels = |profile: &Self| -> Vec<std::collections::BTreeSet<String>> {
            let name = |&attribute: &usize| profile.attributes[attribute].name.clone();
            profile.abstractions.iter().map(|level| level.attributes.iter().map(name).collect()).collect()
        };
        let searches = |profile: &Self| -> Vec<_> {
            // Two profiles may number their attributes differently, so costs are compared by name.
            let comparable = |level: &Confidence| match level.search.clone() {
                Search::Nearest(nearest) => {
                    (Search::Nearest(Nearest { costs: Vec::new(), ..nearest }), profile.costs_by_name(level))
                }
                other => (other, BTreeMap::new()),
            };
            profile.confidence.iter().map(comparable).collect()
        };
        let near = self.attributes.iter().find(|ours| {
            other.attributes.iter().any(|theirs| theirs.name == ours.name && theirs.near != ours.near)
        });
        let filter_name = |place: usize| Some(&self.filters.get(place).or(other.filters.get(place))?.name);
        if let Some(level) = first_difference(&levels(self), &levels(other)) {
            Some(format!("abstraction level {level}"))
        } else if let Some(place) = first_difference(&searches(self), &searches(other)) {
            Some(format!("confidence level {}", place + 1))
        } else if let Some(name) = first_difference(&self.filters, &other.filters).and_then(filter_name) {
            Some(format!("the filter `{name}`"))
        } else if let Some(attribute) = near {
            Some(format!("`near` of the attribute `{}`", attribute.name))
        } else if self.play != other.play {
            Some("the [play] table".to_owned())
        } else {
            (self.tags != other.tags).then(|| "the tags".to_owned())
        }
    }

    /// A level's costs in a form that can be compared with another profile's.
    pub(crate) fn costs_by_name(&self, level: &Confidence) -> BTreeMap<String, u32> {
        let costs = level.search.costs().iter().filter(|cost| cost.cost > 0);
        costs.map(|cost| (self.attributes[cost.attribute].name.clone(), cost.cost)).collect()
    }
}

fn first_difference<T: PartialEq>(ours: &[T], theirs: &[T]) -> Option<usize> {
    (0..ours.len().max(theirs.len())).find(|&place| ours.get(place) != theirs.get(place))
}

fn read_tags(entry: Entry) -> Result<BTreeMap<String, Vec<String>>> {
    let section: Section = entry.section()?;
    let read = |tag: Entry| {
        let mut actions = section.each(tag.key, Entry::value_name)?;
        actions.sort_unstable();
        Ok((tag.key.to_owned(), actions))
    };
    section.entries().map(read).collect()
}
