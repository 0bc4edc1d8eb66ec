//! Changing a profile's levels, costs, neighbours and filters in its text, so that comments and order survive.
//! Other attributes need the recordings as well: see [`relearn`].

mod nearest;
mod relearn;

use std::fmt;

pub use nearest::{nearest_level, starting_cost};
pub use relearn::relearn;
use toml_edit::{Array, DocumentMut, InlineTable, TableLike, Value};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::{toml_list, words};
use crate::model::profile::{Cost, Near, Nearest, Profile, Rule, Search, Verdict};

/// One of a profile's ordered lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum List {
    /// The ladder. Position 0 is confidence level 1.
    Confidence,
    /// The abstraction levels that the profile lists. Position 0 is abstraction level 1.
    Abstraction,
    /// The profile's filters.
    Filter,
}

/// The contents of one entry of a [`List`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Entry {
    /// A confidence level. A nearest level keeps the costs that it has, and a new one has none.
    Confidence {
        /// Its name, if it has one.
        name: Option<String>,
        /// What it does.
        search: Search,
    },
    /// A nearest level, with its costs.
    Nearest {
        /// Its name, if it has one.
        name: Option<String>,
        /// How it searches.
        nearest: Nearest,
        /// What each attribute costs a step.
        costs: Vec<Cost>,
    },
    /// An abstraction level.
    Abstraction {
        /// Its name.
        name: String,
        /// The attributes that it keeps, by number.
        attributes: Vec<usize>,
    },
    /// A filter.
    Filter {
        /// Its name.
        name: String,
        /// What it does to the steps that it selects.
        verdict: Verdict,
        /// Which steps it selects.
        rule: Rule,
    },
}

/// One change to a profile that leaves its steps valid. Positions count from 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// Adds an entry, which gets this position.
    Insert(usize, Entry),
    /// Gives the entry at this position new contents.
    Replace(usize, Entry),
    /// Takes out the entry at this position.
    Remove(List, usize),
    /// Moves an entry from the first position to the second.
    Move(List, usize, usize),
    /// Sets the neighbours of the attribute with this number.
    Near(usize, Near),
    /// Sets, adds or removes one cost of a nearest level.
    Cost {
        /// The level's position.
        level: usize,
        /// The attribute's number.
        attribute: usize,
        /// Its new cost. With `None` the level no longer lists it.
        cost: Option<u32>,
    },
    /// Sets `steadiness` under `[play]`.
    Steadiness(f64),
    /// Sets `reaction` there, in rows.
    Reaction(u32),
    /// Sets `mistakes` there, from 0 to 1.
    Mistakes(f64),
}

impl List {
    fn key(self) -> &'static str {
        match self {
            Self::Confidence => "confidence",
            Self::Abstraction => "abstraction",
            Self::Filter => "filter",
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Confidence => "confidence level",
            Self::Abstraction => "abstraction level",
            Self::Filter => "filter",
        }
    }
}

impl Entry {
    fn list(&self) -> List {
        match self {
            Self::Confidence { .. } | Self::Nearest { .. } => List::Confidence,
            Self::Abstraction { .. } => List::Abstraction,
            Self::Filter { .. } => List::Filter,
        }
    }
}

impl Change {
    /// The profile with this change made. Confidence levels keep their abstraction levels when those are
    /// renamed or renumbered.
    pub fn apply(&self, profile: &Profile) -> Result<Profile> {
        let mut document = toml_list::parse(profile.text())?;
        match self {
            Self::Insert(at, entry) => {
                reorder(&mut document, profile, entry.list(), |order| {
                    (*at <= order.len()).then(|| order.insert(*at, None))
                })?;
                write(&mut document, profile, *at, entry)?;
            }
            Self::Replace(at, entry) => write(&mut document, profile, *at, entry)?,
            Self::Remove(list, at) => reorder(&mut document, profile, *list, |order| {
                (*at < order.len()).then(|| _ = order.remove(*at))
            })?,
            Self::Move(list, from, to) => reorder(&mut document, profile, *list, |order| {
                (*from.max(to) < order.len()).then(|| {
                    let moved = order.remove(*from);
                    order.insert(*to, moved);
                })
            })?,
            Self::Near(attribute, near) => {
                let mut attributes = toml_list::entries(&mut document, "attribute");
                write_near(*attributes.get_mut(*attribute).ok_or_else(|| no_such("attribute"))?, near);
            }
            Self::Cost { level, attribute, cost } => {
                let mut levels = toml_list::entries(&mut document, "confidence");
                let level = levels.get_mut(*level).ok_or_else(|| no_such("confidence level"))?;
                nearest::write_cost(*level, profile, *attribute, *cost)?;
            }
            Self::Steadiness(steadiness) => nearest::write_play(&mut document, "steadiness", *steadiness),
            Self::Reaction(rows) => nearest::write_play(&mut document, "reaction", f64::from(*rows)),
            Self::Mistakes(share) => nearest::write_play(&mut document, "mistakes", *share),
        }
        // A line of a text that the user has not seen would only mislead.
        Profile::parse(&document.to_string()).map_err(|error| Error::new(error.kind(), error.cause()))
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Insert(at, entry) => write!(f, "add {} {}", entry.list().noun(), at + 1),
            Self::Replace(at, entry) => write!(f, "change {} {}", entry.list().noun(), at + 1),
            Self::Remove(list, at) => write!(f, "remove {} {}", list.noun(), at + 1),
            Self::Move(list, from, to) => write!(f, "move {} {} to {}", list.noun(), from + 1, to + 1),
            Self::Near(..) => f.write_str("change a neighbour range"),
            Self::Cost { level, cost: Some(_), .. } => {
                write!(f, "set a cost of confidence level {}", level + 1)
            }
            Self::Cost { level, cost: None, .. } => {
                write!(f, "remove a cost of confidence level {}", level + 1)
            }
            Self::Steadiness(steadiness) => write!(f, "set the steadiness to {steadiness}"),
            Self::Reaction(rows) => write!(f, "set the reaction time to {rows}"),
            Self::Mistakes(share) => write!(f, "set the rate of mistakes to {share}"),
        }
    }
}

/// `wanted`, with a number after it if an abstraction level has that name already.
pub fn unused_name(profile: &Profile, wanted: &str) -> String {
    let names = (1..).map(|copy| if copy == 1 { wanted.to_owned() } else { format!("{wanted} {copy}") });
    names.into_iter().find(|name| profile.abstraction(name).is_err()).unwrap_or_default()
}

fn no_such(noun: &str) -> Error {
    Error::new(ErrorKind::Argument, format!("the profile has no such {noun}"))
}

fn abstraction_of(search: &Search) -> Option<usize> {
    match search {
        Search::Match { abstraction, .. } => Some(*abstraction),
        Search::Wait { .. } | Search::Nearest(_) => None,
    }
}

/// Rearranges a list as `change` rearranges its positions. `change` gives `None` for a position out of range.
fn reorder(
    document: &mut DocumentMut,
    profile: &Profile,
    list: List,
    change: impl FnOnce(&mut Vec<Option<usize>>) -> Option<()>,
) -> Result<()> {
    let mut order = (0..toml_list::entries(document, list.key()).len()).map(Some).collect();
    change(&mut order).ok_or_else(|| no_such(list.noun()))?;
    if list == List::Abstraction {
        renumber_references(document, profile, &order)?;
    }
    toml_list::rearrange(document, list.key(), &order);
    Ok(())
}

fn renumber_references(document: &mut DocumentMut, profile: &Profile, order: &[Option<usize>]) -> Result<()> {
    let mut orphans = Vec::new();
    let levels = toml_list::entries(document, "confidence").into_iter().zip(profile.confidence());
    for (position, (entry, level)) in levels.enumerate() {
        let Some(old @ 1..) = abstraction_of(&level.search) else { continue };
        let by_name = reference(entry).is_some_and(|name| name.parse::<usize>().is_err());
        match order.iter().position(|from| *from == Some(old - 1)) {
            None => orphans.push((position + 1).to_string()),
            Some(new) if !by_name => toml_list::set(entry, "abstraction", new as i64 + 1),
            Some(_) => {}
        }
    }
    let users = match orphans.len() {
        0 => return Ok(()),
        1 => format!("confidence level {} uses", orphans[0]),
        _ => format!("confidence levels {} use", words::list(orphans)),
    };
    Err(Error::new(ErrorKind::Profile, format!("{users} this abstraction level; change that first")))
}

/// The name by which a confidence level refers to its abstraction level.
fn reference(level: &dyn TableLike) -> Option<&str> {
    level.get("abstraction")?.as_str()
}

fn write(document: &mut DocumentMut, profile: &Profile, at: usize, entry: &Entry) -> Result<()> {
    let names: Vec<Option<String>> = (toml_list::entries(document, "abstraction").iter())
        .map(|table| Some(table.get("name")?.as_str()?.to_owned()))
        .collect();
    let mut tables = toml_list::entries(document, entry.list().key());
    let table = &mut **tables.get_mut(at).ok_or_else(|| no_such(entry.list().noun()))?;
    match entry {
        Entry::Confidence { name, search } => {
            set_or_remove(table, "name", name.as_deref());
            // A name such as "2" would be read as a level's number.
            let usable = |name: &&String| name.parse::<usize>().is_err();
            let place = abstraction_of(search).and_then(|level| level.checked_sub(1));
            write_search(table, search, place.and_then(|place| names.get(place)?.as_ref()).filter(usable));
        }
        Entry::Nearest { name, nearest, costs } => {
            set_or_remove(table, "name", name.as_deref());
            write_search(table, &Search::Nearest(*nearest), None);
            nearest::write_costs(table, profile, costs)?;
        }
        Entry::Filter { name, verdict, rule } => write_filter(table, name, *verdict, rule),
        Entry::Abstraction { name, attributes } => {
            let kept = attributes.iter().map(|&number| profile.attributes().get(number).map(|it| &*it.name));
            let kept: Vec<&str> = kept.collect::<Option<_>>().ok_or_else(|| no_such("attribute"))?;
            // A level without a name goes by its number.
            if names[at].is_some() || *name != (at + 1).to_string() {
                toml_list::set(table, "name", name);
            }
            write_names(table, "attributes", &kept);
            for level in toml_list::entries(document, "confidence") {
                if names[at].is_some() && reference(level) == names[at].as_deref() {
                    let numeric = name.parse::<usize>().is_ok();
                    toml_list::set(
                        level,
                        "abstraction",
                        if numeric { Value::from(at as i64 + 1) } else { name.into() },
                    );
                }
            }
        }
    }
    Ok(())
}

fn set_or_remove(table: &mut dyn TableLike, key: &str, value: Option<impl Into<Value>>) {
    match value {
        Some(value) => toml_list::set(table, key, value),
        None => drop(table.remove(key)),
    }
}

/// Sets a key, but does not add one only to say its default.
fn set_unless_default<T: Into<Value> + PartialEq>(
    table: &mut dyn TableLike,
    key: &str,
    value: T,
    default: T,
) {
    let commented = |item: &toml_edit::Item| item.to_string().contains('#');
    let wanted = value != default || table.get(key).is_some_and(commented);
    set_or_remove(table, key, wanted.then_some(value));
}

fn write_search(table: &mut dyn TableLike, search: &Search, abstraction_name: Option<&String>) {
    match *search {
        Search::Match { abstraction, chain, dynamic, min_count } => {
            remove_keys(table, &["wait", "nearest", "costs", "within", "halving"]);
            let by_number = table.get("abstraction").is_some_and(|item| item.is_integer());
            match abstraction_name {
                Some(name) if !by_number => toml_list::set(table, "abstraction", name),
                _ => toml_list::set(table, "abstraction", abstraction as i64),
            }
            set_unless_default(table, "chain", chain, false);
            set_unless_default(table, "dynamic", dynamic, false);
            set_unless_default(table, "min_count", min_count as i64, 1);
        }
        Search::Nearest(Nearest { steps, within, halving, chain, min_count }) => {
            remove_keys(table, &["wait", "abstraction", "dynamic"]);
            toml_list::set(table, "nearest", i64::from(steps));
            set_or_remove(table, "within", within.map(i64::from));
            set_unless_default(table, "halving", halving.into(), i64::from(Nearest::DEFAULT_HALVING));
            set_unless_default(table, "chain", chain, false);
            set_unless_default(table, "min_count", i64::from(min_count), 1);
            if !table.contains_key("costs") {
                toml_list::set(table, "costs", InlineTable::new());
            }
        }
        Search::Wait { frames } => {
            remove_keys(table, &["abstraction", "chain", "dynamic", "min_count"]);
            remove_keys(table, &["nearest", "costs", "within", "halving"]);
            toml_list::set(table, "wait", i64::from(frames));
        }
    }
}

fn remove_keys(table: &mut dyn TableLike, keys: &[&str]) {
    for key in keys {
        table.remove(key);
    }
}

fn write_filter(table: &mut dyn TableLike, name: &str, verdict: Verdict, rule: &Rule) {
    toml_list::set(table, "name", name);
    toml_list::set(table, "verdict", if verdict == Verdict::Reject { "reject" } else { "weak" });
    let (when, repeats) = match rule {
        Rule::When(selector) => (Some(selector.to_string()), None),
        Rule::Repeats(last) => (None, Some(*last as i64)),
        // Parsing then refuses it: a profile cannot hold code.
        Rule::Code => (None, None),
    };
    set_or_remove(table, "when", when);
    set_or_remove(table, "repeats", repeats);
}

/// Makes an array hold exactly `names`. Those that were there keep their order, line breaks and comments.
fn write_names(table: &mut dyn TableLike, key: &str, names: &[&str]) {
    let Some(array) = table.get_mut(key).and_then(|item| item.as_array_mut()) else {
        return toml_list::set(table, key, Array::from_iter(names.iter().copied()));
    };
    array.retain(|value| value.as_str().is_some_and(|name| names.contains(&name)));
    for name in names {
        if !array.iter().any(|value| value.as_str() == Some(name)) {
            array.push(*name);
        }
    }
    if !array.to_string().trim().contains('\n') {
        array.fmt();
    }
}

fn write_near(attribute: &mut dyn TableLike, near: &Near) {
    let value: Option<Value> = match near {
        Near::None => None,
        Near::Bins(bins) => Some((*bins as i64).into()),
        Near::Observed => Some("observed".into()),
        Near::Table(table) => {
            let pairs = table.iter().map(|(value, others)| (value, Array::from_iter(others)));
            Some(InlineTable::from_iter(pairs).into())
        }
    };
    set_or_remove(attribute, "near", value);
}
