//! The one editor of a profile's text. Each change is a value, and comments and order survive it.

pub(crate) mod attribute;
pub(crate) mod attribute_change;
pub(crate) mod keys;
mod ladder;
mod level;
mod nearest;
pub(crate) mod references;

use std::fmt;

use attribute::{Bins, Input};
use keys::{put_above, set_or_remove, set_play};
pub use nearest::{nearest_level, starting_cost};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::{toml_list, words};
use crate::model::profile::{Confidence, Near, Profile, Rule, Verdict};

/// One of a profile's ordered lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
pub enum ListEntry {
    /// A confidence level.
    Confidence(Confidence),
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

/// One change to a profile. All but a new attribute leave its steps valid. Positions count from 0.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// Adds an entry, which gets this position.
    Insert(usize, ListEntry),
    /// Gives the entry at this position new contents.
    Replace(usize, ListEntry),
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
    /// Sets `fading` there, from 0 to 1.
    Fading(f64),
    /// Sets `patience` there, in decisions.
    Patience(u32),
    /// Sets `reaction` there, in rows.
    Reaction(u32),
    /// Sets `mistakes` there, from 0 to 1.
    Mistakes(f64),
    /// Sets the game's name.
    Name(String),
    /// Replaces all the confidence levels, and gathers their comments above the new ones. If sets of attributes are
    /// given, each level's `abstraction` is a place among those, and they replace the abstraction levels too.
    Ladder(Vec<Confidence>, Option<Vec<Vec<usize>>>),
    /// Adds an attribute after the others.
    Attribute(String, Input, Bins),
    /// Puts a comment above the table with this key, or the one at this position of such a list, unless it has one.
    Comment(&'static str, usize, String),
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

impl ListEntry {
    fn list(&self) -> List {
        match self {
            Self::Confidence(_) => List::Confidence,
            Self::Abstraction { .. } => List::Abstraction,
            Self::Filter { .. } => List::Filter,
        }
    }
}

impl Change {
    /// The profile with this change made. Confidence levels keep their abstraction levels when those are
    /// renamed or renumbered.
    pub fn apply(&self, profile: &Profile) -> Result<Profile> {
        profile.edited(|document| self.write(document, profile))
    }

    /// Makes several changes at once. None may refer to an attribute or a level that another adds.
    pub(crate) fn apply_all(changes: &[Self], profile: &Profile) -> Result<Profile> {
        profile.edited(|document| changes.iter().try_for_each(|change| change.write(document, profile)))
    }

    fn write(&self, document: &mut DocumentMut, profile: &Profile) -> Result<()> {
        match self {
            Self::Insert(at, entry) => {
                reorder(document, profile, entry.list(), |order| {
                    (*at <= order.len()).then(|| order.insert(*at, None))
                })?;
                write_entry(document, profile, *at, entry)?;
            }
            Self::Replace(at, entry) => write_entry(document, profile, *at, entry)?,
            Self::Remove(list, at) => {
                reorder(document, profile, *list, |order| (*at < order.len()).then(|| _ = order.remove(*at)))?
            }
            Self::Move(list, from, to) => reorder(document, profile, *list, |order| {
                (*from.max(to) < order.len()).then(|| {
                    let moved = order.remove(*from);
                    order.insert(*to, moved);
                })
            })?,
            Self::Near(attribute, near) => {
                // By name, since a hidden attribute has a table but no number.
                let name = profile.attributes.get(*attribute).map(|attribute| &attribute.name);
                let table = name.and_then(|name| toml_list::named(document, "attribute", name));
                write_near(table.ok_or_else(|| no_such("attribute"))?, near);
            }
            Self::Cost { level, attribute, cost } => {
                level::write_cost(table_at(document, List::Confidence, *level)?, profile, *attribute, *cost)?;
            }
            Self::Steadiness(steadiness) => set_play(document, "steadiness", *steadiness),
            Self::Fading(share) => set_play(document, "fading", *share),
            Self::Patience(decisions) => set_play(document, "patience", f64::from(*decisions)),
            Self::Reaction(rows) => set_play(document, "reaction", f64::from(*rows)),
            Self::Mistakes(share) => set_play(document, "mistakes", *share),
            Self::Name(name) => toml_list::set(document.as_table_mut(), "name", name),
            Self::Ladder(levels, sets) => ladder::write(document, profile, levels, sets.as_deref())?,
            Self::Attribute(name, input, bins) => {
                toml_list::push(document, "attribute", attribute::table(name, input, bins))
            }
            Self::Comment(key, at, comment) => {
                // A list that is written inline has no lines between its entries.
                let table = match document.get_mut(key) {
                    Some(Item::ArrayOfTables(tables)) => tables.get_mut(*at),
                    other => other.and_then(Item::as_table_mut),
                };
                let has_comment = |table: &Table| {
                    table.decor().prefix().and_then(|above| above.as_str()).is_some_and(|it| it.contains('#'))
                };
                if let Some(table) = table.filter(|table| !has_comment(table)) {
                    put_above(table, [format!("# {comment}")]);
                }
            }
        }
        Ok(())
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
            Self::Fading(share) => write!(f, "set the fading to {share}"),
            Self::Patience(decisions) => write!(f, "set the patience to {decisions}"),
            Self::Reaction(rows) => write!(f, "set the reaction time to {rows}"),
            Self::Mistakes(share) => write!(f, "set the rate of mistakes to {share}"),
            Self::Name(name) => write!(f, "set the name to {name}"),
            Self::Ladder(..) => f.write_str("replace the ladder"),
            Self::Attribute(name, ..) => write!(f, "add the attribute {name}"),
            Self::Comment(..) => f.write_str("add a comment"),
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

fn table_at(document: &mut DocumentMut, list: List, at: usize) -> Result<&mut dyn TableLike> {
    toml_list::entries(document, list.key()).into_iter().nth(at).ok_or_else(|| no_such(list.noun()))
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
    let levels = toml_list::entries(document, "confidence").into_iter().zip(&profile.confidence);
    for (position, (entry, level)) in levels.enumerate() {
        let Some(old @ 1..) = level.search.abstraction() else { continue };
        let by_name = abstraction_named_by(entry).is_some_and(|name| name.parse::<usize>().is_err());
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

fn abstraction_named_by(level: &dyn TableLike) -> Option<&str> {
    level.get("abstraction")?.as_str()
}

fn write_entry(document: &mut DocumentMut, profile: &Profile, at: usize, entry: &ListEntry) -> Result<()> {
    let table = table_at(document, entry.list(), at)?;
    match entry {
        ListEntry::Confidence(level) => {
            let names = Vec::from_iter(profile.abstractions.iter().map(|level| level.name.clone()));
            level::write_level(table, level, profile, &names)?;
        }
        ListEntry::Filter { name, verdict, rule } => write_filter(table, name, *verdict, rule),
        ListEntry::Abstraction { name, attributes } => {
            let kept = attributes.iter().map(|&number| profile.attributes.get(number).map(|it| &*it.name));
            let kept: Vec<&str> = kept.collect::<Option<_>>().ok_or_else(|| no_such("attribute"))?;
            let old_name = table.get("name").and_then(|name| name.as_str()).map(str::to_owned);
            // A level without a name goes by its number.
            if old_name.is_some() || *name != (at + 1).to_string() {
                toml_list::set(table, "name", name);
            }
            write_names(table, "attributes", &kept);
            for user in toml_list::entries(document, "confidence") {
                if old_name.is_some() && abstraction_named_by(user) == old_name.as_deref() {
                    toml_list::set(user, "abstraction", level::reference(at + 1, Some(name)));
                }
            }
        }
    }
    Ok(())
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
