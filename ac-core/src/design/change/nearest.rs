//! Changing a nearest level's costs and the `[play]` table, and the costs that a new nearest level starts with.

use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::{Entry, no_such};
use crate::base::error::Result;
use crate::base::{hash, toml_list};
use crate::model::knowledge::{Knowledge, StepId};
use crate::model::profile::{Cost, Nearest, Profile};

/// How many steps a new nearest level takes.
const STEPS: u32 = 32;
/// What each attribute at first costs, on average, between two steps picked at random.
const MEAN_COST: u32 = 30;
/// How many pairs of steps that average is taken over.
const PAIRS: u64 = 512;

/// A nearest level in which every attribute that varies has about the same say. `tune` finds better costs.
///
/// With held controls it leaves out history, since an agent that goes by its own last action ignores the game.
pub fn nearest_level(knowledge: &Knowledge) -> Entry {
    let profile = knowledge.profile();
    let mut costs = Vec::new();
    for (place, attribute) in profile.attributes().iter().enumerate() {
        if !(profile.recording().every_frame && attribute.previous().is_some()) {
            costs.extend(starting_cost(knowledge, place).map(|cost| Cost::new(place, cost)));
        }
    }
    Entry::Nearest { name: None, nearest: Nearest::new(STEPS), costs }
}

/// The cost at which an attribute has a fair say in a new nearest level. `None` if its value hardly ever varies.
///
/// # Panics
/// If there is no such attribute.
pub fn starting_cost(knowledge: &Knowledge, attribute: usize) -> Option<u32> {
    let mut apart = 0;
    for pair in 0..PAIRS {
        let [one, other] =
            [2 * pair, 2 * pair + 1].map(|draw| hash::mix(draw).checked_rem(knowledge.len() as u64));
        let [one, other] = [one?, other?]
            .map(|step| knowledge.step_at(StepId::from_index(step as usize)).situation().codes()[attribute]);
        apart += knowledge.profile().attributes()[attribute].apart(one, other);
    }
    // A value that is seldom different must not outweigh all the others when it is.
    (MEAN_COST * PAIRS as u32 + apart / 2).checked_div(apart).map(|cost| cost.clamp(1, 2 * MEAN_COST))
}

/// Sets or removes one cost of a nearest level's table.
pub(super) fn write_cost(
    level: &mut dyn TableLike,
    profile: &Profile,
    attribute: usize,
    cost: Option<u32>,
) -> Result<()> {
    let name = &profile.attributes().get(attribute).ok_or_else(|| no_such("attribute"))?.name;
    let item = level.get_mut("costs").ok_or_else(|| no_such("nearest level"))?;
    let costs = item.as_table_like_mut().ok_or_else(|| no_such("nearest level"))?;
    match cost {
        Some(cost) => toml_list::set(costs, name, i64::from(cost)),
        None => drop(costs.remove(name)),
    }
    if costs.is_empty() {
        // Costs written as dotted keys would vanish with the last of them.
        *item = Item::Value(InlineTable::new().into());
    } else if let Some(inline) = item.as_inline_table_mut()
        && !inline.is_dotted()
        && !inline.to_string().trim().contains('\n')
    {
        inline.fmt();
    }
    Ok(())
}

/// Makes a nearest level's table hold exactly these costs. Those that were there keep their places and comments.
pub(super) fn write_costs(level: &mut dyn TableLike, profile: &Profile, costs: &[Cost]) -> Result<()> {
    for cost in costs {
        write_cost(level, profile, cost.attribute, Some(cost.cost))?;
    }
    for attribute in 0..profile.attributes().len() {
        if costs.iter().all(|cost| cost.attribute != attribute) {
            write_cost(level, profile, attribute, None)?;
        }
    }
    Ok(())
}

pub(super) fn write_play(document: &mut DocumentMut, key: &str, number: f64) {
    if !document.contains_key("play") {
        let mut table = Table::new();
        table.set_position(toml_list::last_position(document));
        document["play"] = Item::Table(table);
    }
    let value = if number.fract() == 0.0 { Value::from(number as i64) } else { number.into() };
    if let Some(play) = document["play"].as_table_like_mut() {
        toml_list::set(play, key, value);
    }
}
