//! Writing a whole new ladder: what new abstraction levels are called, and the comments over them.

use std::collections::BTreeSet;

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, value};

use super::attribute::unused;
use super::keys::put_above;
use super::level::write_level;
use crate::base::error::Result;
use crate::base::toml_list;
use crate::model::profile::{Confidence, Profile, Search};

/// The comments that `init` and `tune` put over the levels. They go when the levels go.
const ABSTRACTION_COMMENT: &str =
    "# Abstraction levels: sets of attributes that may be enough to choose an action.";
const CONFIDENCE_COMMENT: &str =
    "# Confidence levels: the agent takes its answer from the first that finds min_count steps.";
const COSTS_COMMENT: &str = "# What it pays attention to, most first. A category costs this if it differs, a quantity for each bin apart.";
const KEPT_COMMENT: &str = "# Comments on the levels that tuning replaced:";

/// See [`Change::Ladder`](super::Change::Ladder). Of abstraction levels that are alike, the first is used.
pub(super) fn write(
    document: &mut DocumentMut,
    profile: &Profile,
    ladder: &[Confidence],
    new_sets: Option<&[Vec<usize>]>,
) -> Result<()> {
    let own_sets = Vec::from_iter(profile.abstractions.iter().map(|level| level.attributes.clone()));
    let mut names = Vec::from_iter(profile.abstractions.iter().map(|level| level.name.clone()));
    let sets = new_sets.unwrap_or(&own_sets);
    // The sets of the abstraction levels that the profile ends with, by number.
    let mut numbered: Vec<Option<&Vec<usize>>> = own_sets.iter().map(Some).collect();
    let mut lists = Vec::new();
    if new_sets.is_some() {
        let used = Vec::from_iter(ladder.iter().filter_map(|level| sets.get(level.search.abstraction()?)));
        let (mut tables, mut taken) = (ArrayOfTables::new(), BTreeSet::new());
        numbered = vec![None];
        names.truncate(1);
        for &set in &used {
            if !numbered.contains(&Some(set)) {
                let name = unused(&abstraction_name(profile, set, &used), &mut taken);
                let attributes: Array = set.iter().map(|&place| &profile.attributes[place].name).collect();
                tables.push(Table::from_iter([("name", value(&name)), ("attributes", value(attributes))]));
                names.push(name);
                numbered.push(Some(set));
            }
        }
        lists.push(("abstraction", ABSTRACTION_COMMENT, tables));
    }
    let mut tables = ArrayOfTables::new();
    for mut level in ladder.iter().cloned() {
        if let Search::Match { abstraction, .. } = &mut level.search {
            let set = sets.get(*abstraction).ok_or_else(|| super::no_such("abstraction level"))?;
            *abstraction = numbered.iter().take_while(|other| **other != Some(set)).count();
        }
        let mut table = Table::new();
        write_level(&mut table, &level, profile, &names)?;
        // Learned costs are many, so each gets a line.
        if let Some(Ok(mut costs)) = table.remove("costs").map(Item::into_table) {
            put_above(&mut costs, [COSTS_COMMENT]);
            table["costs"] = Item::Table(costs);
        }
        tables.push(table);
    }
    lists.push(("confidence", CONFIDENCE_COMMENT, tables));
    replace(document, lists);
    Ok(())
}

/// The name that `profile` has for this set of attributes, or else one after the attribute that is least `used`.
fn abstraction_name(profile: &Profile, set: &[usize], used: &[&Vec<usize>]) -> String {
    let mut alike = profile.abstractions[1..].iter().filter(|level| level.attributes == set);
    if let Some(level) = alike.find(|level| level.name.parse::<usize>().is_err()) {
        return level.name.clone();
    }
    let rarest = set.iter().min_by_key(|attribute| used.iter().filter(|set| set.contains(attribute)).count());
    match (rarest.map(|&place| &profile.attributes[place].name), set.len()) {
        (None, _) => "anything".to_owned(),
        (Some(rarest), 1) => format!("only_{rarest}"),
        (Some(rarest), count) => format!("{rarest}_and_{}_more", count - 1),
    }
}

/// Puts each list, under its heading, in place of the one with its key. The old ones' comments are gathered above.
fn replace(document: &mut DocumentMut, lists: Vec<(&str, &str, ArrayOfTables)>) {
    let old_tables = lists.iter().filter_map(|(key, ..)| document.get(key)?.as_array_of_tables()).flatten();
    let position = old_tables.filter_map(Table::position).min().or(toml_list::last_position(document));
    let mut kept: Vec<String> = lists.iter().flat_map(|(key, ..)| toml_list::remove(document, key)).collect();
    kept.retain(|comment| {
        ![ABSTRACTION_COMMENT, CONFIDENCE_COMMENT, KEPT_COMMENT, COSTS_COMMENT].contains(&comment.as_str())
    });
    if !kept.is_empty() {
        kept.insert(0, KEPT_COMMENT.to_owned());
        kept.push(String::new());
    }
    for (key, heading, mut tables) in lists {
        tables.iter_mut().for_each(|table| table.set_position(position));
        if let Some(first) = tables.get_mut(0) {
            put_above(first, std::mem::take(&mut kept).iter().map(String::as_str).chain([heading]));
        }
        document.insert(key, Item::ArrayOfTables(tables));
    }
}
