//! Putting what tuning found into a profile: which levels stay, what new ones are called, and the comments over them.

use std::collections::BTreeSet;

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, value};

use crate::base::error::Result;
use crate::base::toml_list;
use crate::design::change::attribute::{NewAttribute, unused};
use crate::design::change::keys::{put_above, set_play};
use crate::design::change::level::write_level;
use crate::model::profile::{Confidence, Profile, Search};

/// The comments that `init` and `tune` put over the levels. They go when the levels go.
const ABSTRACTION_COMMENT: &str =
    "# Abstraction levels: sets of attributes that may be enough to choose an action.";
const CONFIDENCE_COMMENT: &str =
    "# Confidence levels: the agent takes its answer from the first that finds min_count steps.";
const COSTS_COMMENT: &str = "# What it pays attention to, most first. A category costs this if it differs, a quantity for each bin apart.";
const KEPT_COMMENT: &str = "# Comments on the levels that tuning replaced:";
const ADDED_COMMENT: &str = "# Added by tuning.";
const PLAY_COMMENT: &str =
    "# The steadier the agent, the longer it holds an action when the odds are in doubt.";

/// The levels that tuning keeps, which no score can place: those that follow a chain, and the waits.
///
/// Chains carry a player's combinations, which agreement hardly notices but an onlooker does. A chain of held
/// frames, though, only repeats what the agent is doing already.
pub(super) fn chains_and_waits(profile: &Profile, most_levels: usize) -> (Vec<Confidence>, Vec<Confidence>) {
    let (mut chains, mut waits) = (profile.confidence().to_vec(), profile.confidence().to_vec());
    waits.retain(|level| level.search.waits());
    waits.truncate(most_levels.saturating_sub(2).max(1));
    chains.retain(|level| level.search.follows_chain() && !profile.recording().every_frame);
    chains.truncate(most_levels.saturating_sub(waits.len() + 1) / 2);
    (chains, waits)
}

/// The attributes of each of the profile's abstraction levels, by number.
pub(super) fn attribute_sets(profile: &Profile) -> Vec<Vec<usize>> {
    profile.abstractions().iter().map(|level| level.attributes.clone()).collect()
}

/// The profile with more attributes after its own.
pub(super) fn with_attributes(profile: &Profile, attributes: &[NewAttribute]) -> Result<Profile> {
    profile.edited(|document| {
        for (place, attribute) in attributes.iter().enumerate() {
            let mut table = attribute.table();
            put_above(&mut table, (place == 0).then_some(ADDED_COMMENT));
            toml_list::push(document, "attribute", table);
        }
        Ok(())
    })
}

/// The profile with another ladder, and only the abstraction levels that this needs.
/// Each level's `abstraction` is a place in `sets`, which are sets of attributes.
pub(super) fn with_ladder(profile: &Profile, ladder: &[Confidence], sets: &[Vec<usize>]) -> Result<Profile> {
    let used: Vec<&Vec<usize>> =
        ladder.iter().filter_map(|level| Some(&sets[level.search.abstraction()?])).collect();
    let mut distinct = Vec::new();
    for set in &used {
        if !distinct.contains(set) {
            distinct.push(*set);
        }
    }
    let (mut abstractions, mut taken) = (ArrayOfTables::new(), BTreeSet::new());
    let mut names = vec![profile.abstractions()[0].name.clone()];
    for set in &distinct {
        let name = unused(&abstraction_name(profile, set, &used), &mut taken);
        let attributes: Array = set.iter().map(|&place| &profile.attributes()[place].name).collect();
        abstractions.push(Table::from_iter([("name", value(&name)), ("attributes", value(attributes))]));
        names.push(name);
    }
    let number = |old: usize| 1 + distinct.iter().take_while(|set| ***set != sets[old]).count();
    let levels = level_tables(profile, ladder, &names, number)?;
    profile.edited(|document| {
        replace(
            document,
            vec![
                ("abstraction", ABSTRACTION_COMMENT, abstractions),
                ("confidence", CONFIDENCE_COMMENT, levels),
            ],
        );
        Ok(())
    })
}

/// The profile with another ladder, which uses the abstraction levels that it has: the first, where several are alike.
pub(super) fn with_confidence(profile: &Profile, ladder: &[Confidence]) -> Result<Profile> {
    let names = Vec::from_iter(profile.abstractions().iter().map(|level| level.name.clone()));
    let sets = attribute_sets(profile);
    let number = |old: usize| sets.iter().take_while(|set| **set != sets[old]).count();
    let levels = level_tables(profile, ladder, &names, number)?;
    profile.edited(|document| {
        replace(document, vec![("confidence", CONFIDENCE_COMMENT, levels)]);
        Ok(())
    })
}

/// The profile with this `steadiness` under `[play]`.
pub(super) fn with_steadiness(profile: &Profile, steadiness: f64) -> Result<Profile> {
    profile.edited(|document| {
        set_play(document, "steadiness", steadiness, Some(PLAY_COMMENT));
        Ok(())
    })
}

/// The `[[confidence]]` tables. `number` gives each level's new abstraction level, and `names` are by those numbers.
fn level_tables(
    profile: &Profile,
    ladder: &[Confidence],
    names: &[String],
    number: impl Fn(usize) -> usize,
) -> Result<ArrayOfTables> {
    let mut tables = ArrayOfTables::new();
    for mut level in ladder.iter().cloned() {
        if let Search::Match { abstraction, .. } = &mut level.search {
            *abstraction = number(*abstraction);
        }
        let mut table = Table::new();
        write_level(&mut table, &level, profile, names)?;
        // Learned costs are many, so each gets a line.
        if let Some(Ok(mut costs)) = table.remove("costs").map(Item::into_table) {
            put_above(&mut costs, [COSTS_COMMENT]);
            table["costs"] = Item::Table(costs);
        }
        tables.push(table);
    }
    Ok(tables)
}

/// The name that `profile` has for this set of attributes, or else one after the attribute that is least `used`.
fn abstraction_name(profile: &Profile, set: &[usize], used: &[&Vec<usize>]) -> String {
    let mut alike = profile.abstractions()[1..].iter().filter(|level| level.attributes == set);
    if let Some(level) = alike.find(|level| level.name.parse::<usize>().is_err()) {
        return level.name.clone();
    }
    let rarest = set.iter().min_by_key(|attribute| used.iter().filter(|set| set.contains(attribute)).count());
    match (rarest.map(|&place| &profile.attributes()[place].name), set.len()) {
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
