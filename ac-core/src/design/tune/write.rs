//! Writing attributes and levels into a profile's text, leaving the rest of it as the designer wrote it.

use std::collections::BTreeSet;

use toml_edit::{Array, ArrayOfTables, Item, Table, Value, value};

use crate::base::error::Result;
use crate::base::toml_list;
use crate::model::profile::{Attribute, Confidence, Cost, Nearest, Profile, Search};

/// The comments that `init` and `tune` put over the levels. They go when the levels go.
pub(crate) const ABSTRACTION_COMMENT: &str =
    "# Abstraction levels: sets of attributes that may be enough to choose an action.";
pub(crate) const CONFIDENCE_COMMENT: &str =
    "# Confidence levels: the agent takes its answer from the first that finds min_count steps.";
const COSTS_COMMENT: &str = "# What it pays attention to, most first. A category costs this if it differs, a quantity for each bin apart.";
const KEPT_COMMENT: &str = "# Comments on the levels that tuning replaced:";
const ADDED_COMMENT: &str = "# Added by tuning.";

/// Where an attribute's value comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    From(String),
    /// `action`, `duration` or an attribute, this many steps back.
    Previous(String, usize),
    /// The change of a formula over this many rows.
    Change(String, usize),
}

impl Origin {
    pub(super) fn of(attribute: &Attribute) -> Self {
        match attribute.previous() {
            Some((of, back)) => Self::Previous(of.to_owned(), back),
            None => {
                let from = attribute.from().unwrap_or_default().to_owned();
                match attribute.change {
                    Some(rows) => Self::Change(from, rows),
                    None => Self::From(from),
                }
            }
        }
    }
}

/// An attribute that is not in a profile yet.
#[derive(Clone, Debug)]
pub(crate) struct NewAttribute {
    pub(crate) name: String,
    pub(crate) origin: Origin,
    pub(crate) cuts: Vec<f64>,
}

impl NewAttribute {
    pub(crate) fn table(&self) -> Table {
        let mut table = Table::new();
        table["name"] = value(&self.name);
        match &self.origin {
            Origin::From(from) if *from == self.name => {}
            Origin::From(from) => table["from"] = value(from),
            Origin::Change(from, rows) => {
                table["from"] = value(from);
                table["change"] = value(*rows as i64);
            }
            Origin::Previous(of, back) => {
                table["previous"] = value(of);
                table.extend((*back > 1).then_some(("back", *back as i64)));
            }
        }
        if !self.cuts.is_empty() {
            table["cuts"] = value(self.cuts.iter().copied().map(number).collect::<Array>());
        }

        table
    }
}

/// A number without a needless `.0`.
pub(crate) fn number(number: f64) -> Value {
    match number.fract() == 0.0 && number.abs() < 1e15 {
        true => (number as i64).into(),
        false => format!("{number:?}").parse().unwrap_or(number.into()),
    }
}

/// `name`, numbered if it is taken. The result is taken from then on.
pub(crate) fn unused(name: &str, taken: &mut BTreeSet<String>) -> String {
    let mut free = name.to_owned();
    let mut number = 1;
    while !taken.insert(free.clone()) {
        number += 1;
        free = format!("{name}_{number}");
    }
    free
}

/// A column's name as arithmetic must spell it.
pub(crate) fn column_term(name: &str) -> String {
    let is_word = name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '.'));
    if is_word && name.starts_with(char::is_alphabetic) { name.to_owned() } else { format!("{{{name}}}") }
}

/// One confidence level, with its abstraction level spelled out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    Match {
        attributes: Vec<String>,
        chain: bool,
        dynamic: bool,
        min_count: u32,
    },
    Wait {
        frames: u32,
        name: Option<String>,
    },
    /// The costs are by attribute name, in the order to write them.
    Nearest {
        name: Option<String>,
        search: Nearest,
        costs: Vec<(String, u32)>,
    },
}

impl Level {
    pub(super) fn follows_chain(&self) -> bool {
        matches!(
            self,
            Self::Match { chain: true, .. } | Self::Nearest { search: Nearest { chain: true, .. }, .. }
        )
    }

    /// The levels that tuning keeps, which no score can place: those that follow a chain, and the waits.
    ///
    /// Chains carry a player's combinations, which agreement hardly notices but an onlooker does. A chain of held
    /// frames, though, only repeats what the agent is doing already.
    pub(super) fn chains_and_waits(profile: &Profile, most_levels: usize) -> (Vec<Self>, Vec<Self>) {
        let (mut chains, mut waits) = (Self::all_of(profile), Self::all_of(profile));
        waits.retain(|level| matches!(level, Self::Wait { .. }));
        waits.truncate(most_levels.saturating_sub(2).max(1));
        chains.retain(|level| level.follows_chain() && !profile.recording().every_frame);
        chains.truncate(most_levels.saturating_sub(waits.len() + 1) / 2);
        (chains, waits)
    }

    pub(super) fn all_of(profile: &Profile) -> Vec<Self> {
        let level = |level: &Confidence| match level.search {
            Search::Wait { frames } => Self::Wait { frames, name: level.name.clone() },
            Search::Nearest(search) => {
                let named = |cost: &Cost| (profile.attributes()[cost.attribute].name.clone(), cost.cost);
                Self::Nearest {
                    name: level.name.clone(),
                    search,
                    costs: level.costs.iter().map(named).collect(),
                }
            }
            Search::Match { abstraction, chain, dynamic, min_count } => {
                let places = &profile.abstractions()[abstraction].attributes;
                let attributes =
                    places.iter().map(|&place| profile.attributes()[place].name.clone()).collect();
                Self::Match { attributes, chain, dynamic, min_count }
            }
        };
        profile.confidence().iter().map(level).collect()
    }
}

/// The `[[abstraction]]` and `[[confidence]]` tables of a ladder. It adds abstraction levels only to the `known` ones.
fn ladder_tables(ladder: &[Level], known: Vec<(Vec<String>, Value)>) -> [ArrayOfTables; 2] {
    let (mut abstractions, mut levels) = (ArrayOfTables::new(), ArrayOfTables::new());
    let (mut sets, mut names) = (known, BTreeSet::new());
    for level in ladder {
        let mut table = Table::new();
        match level {
            Level::Wait { frames, name } => {
                table.extend(name.as_ref().map(|name| ("name", name)));
                table["wait"] = value(i64::from(*frames));
            }
            Level::Nearest { name, search, costs } => {
                table.extend(name.as_ref().map(|name| ("name", name)));
                table["nearest"] = value(i64::from(search.steps));
                table["halving"] = value(i64::from(search.halving));
                table.extend(search.within.map(|within| ("within", i64::from(within))));
                table.extend(search.chain.then_some(("chain", true)));
                table.extend((search.min_count > 1).then_some(("min_count", i64::from(search.min_count))));
                let mut costs: Table = costs.iter().map(|(name, cost)| (name, i64::from(*cost))).collect();
                put_above(&mut costs, [COSTS_COMMENT]);
                table["costs"] = Item::Table(costs);
            }
            Level::Match { attributes, chain, dynamic, min_count } => {
                let known = sets.iter().position(|(set, _)| set == attributes).unwrap_or(sets.len());
                if known == sets.len() {
                    let name = unused(&abstraction_name(attributes, ladder), &mut names);
                    let list = value(attributes.iter().collect::<Array>());
                    abstractions.push(Table::from_iter([("name", value(&name)), ("attributes", list)]));
                    sets.push((attributes.clone(), name.into()));
                }
                table["abstraction"] = value(sets[known].1.clone());
                table.extend(
                    [("chain", *chain), ("dynamic", *dynamic)].into_iter().filter(|&(_, is_on)| is_on),
                );
                table.extend((*min_count > 1).then_some(("min_count", i64::from(*min_count))));
            }
        }
        levels.push(table);
    }
    [abstractions, levels]
}

/// Names a set of attributes by the one that the fewest other levels have.
fn abstraction_name(attributes: &[String], ladder: &[Level]) -> String {
    let uses = |name: &&String| {
        ladder
            .iter()
            .filter(|level| matches!(level, Level::Match { attributes, .. } if attributes.contains(name)))
            .count()
    };
    match (attributes.iter().min_by_key(uses), attributes.len()) {
        (None, _) => "anything".to_owned(),
        (Some(rarest), 1) => format!("only_{rarest}"),
        (Some(rarest), count) => format!("{rarest}_and_{}_more", count - 1),
    }
}

/// The profile with more attributes after its own.
pub(super) fn with_attributes(profile: &Profile, attributes: &[NewAttribute]) -> Result<Profile> {
    let mut document = toml_list::parse(profile.text())?;
    for (place, attribute) in attributes.iter().enumerate() {
        let mut table = attribute.table();
        put_above(&mut table, (place == 0).then_some(ADDED_COMMENT));
        toml_list::push(&mut document, "attribute", table);
    }
    Profile::parse(&document.to_string())
}

/// The profile with another ladder, and only the abstraction levels that this needs.
pub(super) fn with_ladder(profile: &Profile, ladder: &[Level]) -> Result<Profile> {
    replace(profile, &["abstraction", "confidence"], ladder_tables(ladder, Vec::new()))
}

/// The profile with another ladder, which uses only the abstraction levels that it has.
pub(super) fn with_confidence(profile: &Profile, ladder: &[Level]) -> Result<Profile> {
    let mut known = Vec::new();
    for (number, level) in profile.abstractions().iter().enumerate() {
        let attributes = level.attributes.iter().map(|&place| profile.attributes()[place].name.clone());
        let is_named = number > 0 && level.name.parse::<usize>().is_err();
        known.push((
            attributes.collect(),
            if is_named { Value::from(&level.name) } else { Value::from(number as i64) },
        ));
    }
    replace(profile, &["confidence"], ladder_tables(ladder, known))
}

/// Puts new lists in place of those under `keys`. The old ones' comments are gathered above them.
fn replace(profile: &Profile, keys: &[&str], lists: [ArrayOfTables; 2]) -> Result<Profile> {
    let mut document = toml_list::parse(profile.text())?;
    let old_tables = keys.iter().filter_map(|key| document.get(key)?.as_array_of_tables()).flatten();
    let position = old_tables.filter_map(Table::position).min().or(toml_list::last_position(&document));
    let mut kept: Vec<String> = keys.iter().flat_map(|key| toml_list::remove(&mut document, key)).collect();
    kept.retain(|comment| {
        ![ABSTRACTION_COMMENT, CONFIDENCE_COMMENT, KEPT_COMMENT, COSTS_COMMENT].contains(&comment.as_str())
    });
    if !kept.is_empty() {
        kept.insert(0, KEPT_COMMENT.to_owned());
        kept.push(String::new());
    }
    let headed =
        [("abstraction", ABSTRACTION_COMMENT), ("confidence", CONFIDENCE_COMMENT)].into_iter().zip(lists);
    for ((key, heading), mut tables) in headed.filter(|((key, _), _)| keys.contains(key)) {
        tables.iter_mut().for_each(|table| table.set_position(position));
        if let Some(first) = tables.get_mut(0) {
            put_above(first, std::mem::take(&mut kept).iter().map(String::as_str).chain([heading]));
        }
        document.insert(key, Item::ArrayOfTables(tables));
    }
    Profile::parse(&document.to_string())
}

/// The profile with this `steadiness` under `[play]`.
pub(super) fn with_steadiness(profile: &Profile, steadiness: f64) -> Result<Profile> {
    let mut document = toml_list::parse(profile.text())?;
    if !document.contains_key("play") {
        let mut play = Table::new();
        put_above(
            &mut play,
            ["# The steadier the agent, the longer it holds an action when the odds are in doubt."],
        );
        play.set_position(toml_list::last_position(&document));
        document["play"] = Item::Table(play);
    }
    if let Some(play) = document["play"].as_table_like_mut() {
        toml_list::set(play, "steadiness", number(steadiness));
    }
    Profile::parse(&document.to_string())
}

/// Sets the lines between a table and the one before it.
pub(crate) fn put_above(table: &mut Table, lines: impl IntoIterator<Item = impl AsRef<str>>) {
    let lines: String = lines.into_iter().map(|line| format!("{}\n", line.as_ref())).collect();
    table.decor_mut().set_prefix(format!("\n{lines}"));
}
