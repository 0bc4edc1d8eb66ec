//! Bringing up to date all that refers to an attribute, a bin or a tag: levels, histories, filters, characters and bans.

use std::ops::RangeInclusive;

use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, Value};

use super::attribute_change::AttributeChange;
use crate::base::error::{Error, Result};
use crate::base::toml_list;
use crate::model::edit::{Change, Edit, Entry};
use crate::model::knowledge::Knowledge;
use crate::model::profile::{Attribute, Near, Profile, Rule, remove_cast};
use crate::model::selector::{Selector, Successor};

pub(crate) struct Followed {
    pub(crate) profile: Profile,
    pub(crate) bans: Vec<Entry>,
    pub(crate) warnings: Vec<String>,
}

/// `document` is the text of `old`'s profile with `change` made in its own table. Attributes are in the same order.
pub(crate) fn follow(
    old: &Knowledge,
    mut document: DocumentMut,
    change: &AttributeChange,
) -> Result<Followed> {
    if let AttributeChange::Rename(from, to) = change {
        rename(&mut document, from, to.trim());
    }
    let tag = match change {
        AttributeChange::RenameTag(from, to) => Some([from.as_str(), to.trim()]),
        _ => None,
    };
    let new = without_selectors(&document)?;
    let pairs = old.profile().attributes.iter().zip(&new.attributes);
    let successors: Vec<Successor> = pairs
        .map(|(old, new)| Successor { name: &new.name, labels: &new.labels, bins: bins_after(old, new) })
        .collect();
    follow_neighbours(&mut document, old.profile(), &new, &successors);
    follow_costs(&mut document, old.profile(), &new);

    let mut warnings = Vec::new();
    let mut carry_over = |selector: &Selector, what: String| -> Result<Selector> {
        if let Some(attribute) = selector.attributes().find(|&at| has_merged_bins(&successors[at].bins)) {
            warnings.push(format!(
                "Check {what}: it names `{}`, some of whose bins became one.",
                successors[attribute].name
            ));
        }
        let carried = Selector::parse_filter(&selector.rewritten(&successors, tag), &new);
        carried.map_err(|error| {
            Error::new(error.kind, format!("{what} would no longer work ({}); change it first", error.cause))
        })
    };
    for (table, filter) in toml_list::entries(&mut document, "filter").into_iter().zip(&old.profile().filters)
    {
        if let Rule::When(selector) = &filter.rule {
            let carried = carry_over(selector, format!("the filter `{}`", filter.name))?.to_string();
            if carried != selector.to_string() {
                toml_list::set(table, "when", carried);
            }
        }
    }
    let (mut cast, mut failure) = (old.profile().characters.clone(), Ok(()));
    for character in &mut cast {
        let what = format!("the character `{}`", character.name);
        character.retain_selectors(|text| {
            match Selector::parse_filter(text, old.profile()).and_then(|it| carry_over(&it, what.clone())) {
                Ok(carried) => *text = carried.to_string(),
                Err(error) => failure = Err(error),
            }
            true
        });
    }
    failure?;
    old.profile().write_cast(&mut document, &cast);
    let mut bans = Vec::new();
    for entry in old.edit_list.iter().filter(|entry| entry.lapsed.is_none()) {
        if let Some(Edit::Ban(text)) = entry.edit() {
            let carried =
                carry_over(&Selector::parse_filter(text, old.profile())?, format!("the ban `{text}`"))?;
            bans.push(Entry { change: Change::Edit(Edit::Ban(carried.to_string())), ..entry.clone() });
        }
    }
    Ok(Followed { profile: Profile::from_document(&document)?, bans, warnings })
}

/// The profile without what names bins or tags, which is enough to tell their new names.
fn without_selectors(document: &DocumentMut) -> Result<Profile> {
    let mut document = document.clone();
    document.remove("filter");
    remove_cast(&mut document);
    for table in toml_list::entries(&mut document, "attribute") {
        table.remove("near");
    }
    Profile::from_document(&document)
}

fn rename(document: &mut DocumentMut, from: &str, to: &str) {
    for table in toml_list::entries(document, "attribute") {
        rename_values(table.get_mut("previous"), from, to);
    }
    for table in toml_list::entries(document, "abstraction") {
        rename_values(table.get_mut("attributes"), from, to);
    }
    for costs in all_costs(document) {
        if let Some(cost) = costs.remove(from) {
            costs.insert(to, cost);
            costs.fmt();
        }
    }
}

/// In a name, or a list of names.
fn rename_values(item: Option<&mut Item>, from: &str, to: &str) {
    let values: Vec<&mut Value> = match item.and_then(Item::as_value_mut) {
        Some(Value::Array(list)) => list.iter_mut().collect(),
        single => single.into_iter().collect(),
    };
    for value in values.into_iter().filter(|value| value.as_str() == Some(from)) {
        let decor = value.decor().clone();
        *value = to.into();
        *value.decor_mut() = decor;
    }
}

/// For each old bin, the new ones that stand for it: the one in its place or, if their number changed, those that overlap it.
fn bins_after(old: &Attribute, new: &Attribute) -> Vec<RangeInclusive<usize>> {
    let mut bins = Vec::new();
    for bin in (0..old.labels.len()).filter(|_| new.is_binned()) {
        if old.cuts.len() == new.cuts.len() {
            bins.push(bin..=bin);
            continue;
        }
        let low = if bin == 0 { f64::NEG_INFINITY } else { old.cuts[bin - 1] };
        let high = old.cuts.get(bin).copied().unwrap_or(f64::INFINITY);
        bins.push(new.cuts.partition_point(|&cut| cut <= low)..=new.cuts.partition_point(|&cut| cut < high));
    }
    bins
}

fn has_merged_bins(bins: &[RangeInclusive<usize>]) -> bool {
    bins.windows(2).any(|pair| pair[0].end() == pair[1].start())
}

fn follow_neighbours(document: &mut DocumentMut, old: &Profile, new: &Profile, successors: &[Successor]) {
    for table in toml_list::entries(document, "attribute") {
        let Ok(place) = new.attribute(toml_list::name_of(table)) else { continue };
        let (Some(before), after) = (old.attributes.get(place), &new.attributes[place]) else { continue };
        if before.is_binned() != after.is_binned() {
            table.remove("near");
        } else if let Near::Table(neighbours) = &before.near
            && before.labels != after.labels
        {
            let mut near = InlineTable::new();
            for (bin, others) in neighbours {
                let others: Array =
                    others.iter().flat_map(|other| labels_now(other, before, &successors[place])).collect();
                for label in labels_now(bin, before, &successors[place]) {
                    near.insert(label, others.clone().into());
                }
            }
            toml_list::set(table, "near", near);
        }
    }
}

fn labels_now<'a>(label: &str, before: &Attribute, successor: &Successor<'a>) -> &'a [String] {
    before
        .symbol_of(label)
        .map_or(&[], |bin| &successor.labels[successor.bins[bin.number() as usize].clone()])
}

fn all_costs(document: &mut DocumentMut) -> impl Iterator<Item = &mut dyn TableLike> {
    let levels = toml_list::entries(document, "confidence").into_iter();
    levels.filter_map(|level| level.get_mut("costs")?.as_table_like_mut())
}

/// At a nearest level, an attribute keeps its say when its number of bins changes, and a new one gets a middling say.
fn follow_costs(document: &mut DocumentMut, old: &Profile, new: &Profile) {
    for costs in all_costs(document) {
        let mut says = Vec::new();
        for (before, after) in old.attributes.iter().zip(&new.attributes) {
            let Some(cost) = costs.get(&after.name).and_then(Item::as_integer) else { continue };
            let say = cost as f64 * usual_distance(before);
            if before.labels.len() != after.labels.len() && cost > 0 {
                toml_list::set(costs, &after.name, cost_for(say, after));
            }
            says.push(say);
        }
        says.sort_by(f64::total_cmp);
        if let Some((added, &middling)) =
            new.attributes.get(old.attributes.len()).zip(says.get(says.len() / 2))
        {
            toml_list::set(costs, &added.name, cost_for(middling, added));
        }
    }
}

/// How many bins apart two steps are, roughly. A category differs or does not.
fn usual_distance(attribute: &Attribute) -> f64 {
    (attribute.labels.len() as f64 / 3.0).max(1.0)
}

fn cost_for(say: f64, attribute: &Attribute) -> i64 {
    (say / usual_distance(attribute)).round().max(1.0) as i64
}
