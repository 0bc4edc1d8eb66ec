//! Writing a confidence level into its table.

use toml_edit::{InlineTable, Item, TableLike, Value};

use super::keys::{number, remove_keys, set_or_remove, set_unless_default};
use super::no_such;
use crate::base::error::Result;
use crate::base::toml_list;
use crate::model::profile::{Confidence, Nearest, Profile, Search};

/// Makes `table` say `level`, and leaves alone what it says already.
///
/// `names` are those of the abstraction levels, by number. A table that gives a number keeps to numbers.
pub(super) fn write_level(
    table: &mut dyn TableLike,
    level: &Confidence,
    profile: &Profile,
    names: &[String],
) -> Result<()> {
    set_or_remove(table, "name", level.name.as_deref());
    match &level.search {
        &Search::Match { abstraction, chain, dynamic, min_count } => {
            remove_keys(table, &["wait"]);
            remove_keys(table, &Nearest::KEYS);
            let by_number = table.get("abstraction").is_some_and(Item::is_integer);
            let name = names.get(abstraction).filter(|_| !by_number);
            toml_list::set(table, "abstraction", reference(abstraction, name.map(String::as_str)));
            set_unless_default(table, "chain", chain, false);
            set_unless_default(table, "dynamic", dynamic, false);
            set_unless_default(table, "min_count", i64::from(min_count), 1);
        }
        Search::Nearest(nearest) => write_nearest(table, nearest, profile)?,
        Search::Wait { frames } => {
            remove_keys(table, &Search::MATCH_KEYS);
            remove_keys(table, &Nearest::KEYS);
            toml_list::set(table, "wait", i64::from(*frames));
        }
    }
    Ok(())
}

/// How a confidence level refers to an abstraction level. A name such as "2" would be read as a number, and another
/// level may take level 0's name, so those go by their numbers.
pub(super) fn reference(number: usize, name: Option<&str>) -> Value {
    match name {
        Some(name) if number > 0 && name.parse::<usize>().is_err() => name.into(),
        _ => (number as i64).into(),
    }
}

fn write_nearest(table: &mut dyn TableLike, nearest: &Nearest, profile: &Profile) -> Result<()> {
    let is_new = !table.contains_key("nearest");
    remove_keys(table, &["wait", "abstraction", "dynamic"]);
    toml_list::set(table, "nearest", i64::from(nearest.steps));
    if is_new {
        // Costs mean nothing without it, so a new level shows even the default.
        toml_list::set(table, "halving", i64::from(nearest.halving));
    } else {
        set_unless_default(table, "halving", i64::from(nearest.halving), Nearest::DEFAULT_HALVING.into());
    }
    set_or_remove(table, "adapt", (nearest.adapt > 0.0).then(|| number(nearest.adapt)));
    set_or_remove(table, "within", nearest.within.map(i64::from));
    set_unless_default(table, "chain", nearest.chain, false);
    set_unless_default(table, "min_count", i64::from(nearest.min_count), 1);
    if is_new {
        toml_list::set(table, "costs", InlineTable::new());
    }
    for cost in &nearest.costs {
        write_cost(table, profile, cost.attribute, Some(cost.cost))?;
    }
    for attribute in 0..profile.attributes.len() {
        if nearest.costs.iter().all(|cost| cost.attribute != attribute) {
            write_cost(table, profile, attribute, None)?;
        }
    }
    Ok(())
}

/// Sets or removes one cost of a nearest level's table.
pub(super) fn write_cost(
    level: &mut dyn TableLike,
    profile: &Profile,
    attribute: usize,
    cost: Option<u32>,
) -> Result<()> {
    let name = &profile.attributes.get(attribute).ok_or_else(|| no_such("attribute"))?.name;
    let item = level.get_mut("costs").ok_or_else(|| no_such("nearest level"))?;
    let costs = item.as_table_like_mut().ok_or_else(|| no_such("nearest level"))?;
    let cost = cost.map(i64::from);
    if costs.get(name).and_then(Item::as_integer) == cost {
        return Ok(());
    }
    set_or_remove(costs, name, cost);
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
