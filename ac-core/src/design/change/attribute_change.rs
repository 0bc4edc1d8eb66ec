//! A change to an attribute or a tag, made in the one table of the profile's text that it is about.

use std::fmt;

use toml_edit::{Array, DocumentMut, Item, TableLike};

use super::attribute::{Bins, Input, column_term};
use super::keys::set_or_remove;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::toml_list;
use crate::model::profile::{Profile, default_labels};

/// One change to a profile's attributes or tags, each of which is known by its name.
///
/// Levels, filters and bans follow it. When cuts move, a bin keeps its place in them; when a bin is split, both halves do.
#[derive(Clone, Debug, PartialEq)]
pub enum AttributeChange {
    /// Adds an attribute. If it has many different numbers, it gets cuts that suit them.
    Add(String, Input),
    /// Takes one out, with the filters and bans that name it.
    Remove(String),
    /// Gives one another name.
    Rename(String, String),
    /// Has one read from something else. Its bins stay if they still suit its numbers.
    Input(String, Input),
    /// Gives one other bins.
    Bins(String, Bins),
    /// Names one's bins. With no names, they go by their cuts.
    Labels(String, Vec<String>),
    /// Adds a tag, or gives it other actions.
    Tag(String, Vec<String>),
    /// Gives a tag another name.
    RenameTag(String, String),
    /// Takes out a tag that no filter or ban names.
    RemoveTag(String),
}

/// Its name in a history.
impl fmt::Display for AttributeChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Add(name, _) => write!(f, "Add the attribute {name}"),
            Self::Remove(name) => write!(f, "Remove the attribute {name}"),
            Self::Rename(old, new) => write!(f, "Rename {old} to {new}"),
            Self::Input(name, _) => write!(f, "Change what {name} is read from"),
            Self::Bins(name, _) => write!(f, "Change the bins of {name}"),
            Self::Labels(name, _) => write!(f, "Label the bins of {name}"),
            Self::Tag(name, _) => write!(f, "Set the tag {name}"),
            Self::RenameTag(old, new) => write!(f, "Rename the tag {old} to {new}"),
            Self::RemoveTag(name) => write!(f, "Remove the tag {name}"),
        }
    }
}

/// The profile's text with `change` made, but not yet followed by what refers to the attribute or tag.
///
/// A new or changed input is a category here, or has its old bins.
pub(crate) fn edited(profile: &Profile, change: &AttributeChange) -> Result<DocumentMut> {
    let mut document = toml_list::parse(&profile.text)?;
    match change {
        AttributeChange::Add(name, input) => {
            check_name(name)?;
            let mut table = toml_edit::Table::new();
            toml_list::set(&mut table, "name", name.trim());
            input.write(&mut table);
            toml_list::push(&mut document, "attribute", table);
        }
        AttributeChange::Remove(_) => {}
        AttributeChange::Rename(old, new) => {
            check_name(new)?;
            let table = table_of(&mut document, old)?;
            if !table.contains_key("from") && !table.contains_key("previous") {
                // In braces, a column's name is never taken for arithmetic.
                toml_list::set(table, "from", column_term(old));
            }
            toml_list::set(table, "name", new.trim());
        }
        AttributeChange::Input(name, input) => input.write(table_of(&mut document, name)?),
        AttributeChange::Bins(name, bins) => set_bins(&mut document, profile, name, bins)?,
        AttributeChange::Labels(name, labels) => set_labels(table_of(&mut document, name)?, labels),
        AttributeChange::Tag(name, actions) => set_tag(&mut document, name, actions)?,
        AttributeChange::RenameTag(old, new) => {
            if profile.tags.contains_key(new.trim()) {
                return Err(refusal(format!("there is a tag called `{}` already", new.trim())));
            }
            let actions = profile.tags.get(old).ok_or_else(|| refusal(format!("there is no tag `{old}`")))?;
            set_tag(&mut document, new, actions)?;
            remove_tag(&mut document, old);
        }
        AttributeChange::RemoveTag(name) => remove_tag(&mut document, name),
    }
    Ok(document)
}

fn refusal(cause: String) -> Error {
    Error::new(ErrorKind::Argument, cause)
}

/// A history of an attribute with one of these names could not be told from the step's own.
fn check_name(name: &str) -> Result<()> {
    match name.trim() {
        name @ ("action" | "duration") => {
            Err(refusal(format!("`{name}` means the step's own; choose another name")))
        }
        _ => Ok(()),
    }
}

fn table_of<'a>(document: &'a mut DocumentMut, name: &str) -> Result<&'a mut dyn TableLike> {
    toml_list::named(document, "attribute", name)
        .ok_or_else(|| refusal(format!("there is no attribute `{name}`")))
}

/// `profile` is the one before the change, whose labels are kept as far as they still apply.
pub(crate) fn set_bins(document: &mut DocumentMut, profile: &Profile, name: &str, bins: &Bins) -> Result<()> {
    let table = table_of(document, name)?;
    bins.write(table);
    if let Bins::Cuts(cuts) = bins
        && table.contains_key("labels")
        && let Ok(place) = profile.attribute(name)
    {
        let old = &profile.attributes[place];
        set_labels(table, &labels_after(&old.cuts, &old.labels, cuts));
    }
    Ok(())
}

/// The labels for `cuts`, if those are the old cuts moved, or with one more or one fewer. A bin that only went by its
/// cuts goes by its new ones.
fn labels_after(old_cuts: &[f64], old_labels: &[String], cuts: &[f64]) -> Vec<String> {
    if old_cuts.is_empty() || cuts.is_empty() {
        return Vec::new();
    }
    let given = |(label, default): (&String, String)| (*label != default).then(|| label.clone());
    let mut labels: Vec<_> = old_labels.iter().zip(default_labels(old_cuts)).map(given).collect();
    let at = old_cuts.iter().zip(cuts).take_while(|(old, new)| old == new).count();
    if cuts.len() == old_cuts.len() + 1 && cuts[at + 1..] == old_cuts[at..] {
        let second = labels[at].as_ref().and_then(|label| {
            (2..).map(|number| format!("{label} {number}")).find(|name| !old_labels.contains(name))
        });
        labels.insert(at + 1, second);
    } else if cuts.len() + 1 == old_cuts.len() && cuts[at..] == old_cuts[at + 1..] {
        labels.remove(at + 1);
    } else if cuts.len() != old_cuts.len() {
        labels.clear();
    }
    labels.into_iter().zip(default_labels(cuts)).map(|(label, default)| label.unwrap_or(default)).collect()
}

fn set_labels(table: &mut dyn TableLike, labels: &[String]) {
    let list = Array::from_iter(labels.iter().map(|label| label.trim()));
    set_or_remove(table, "labels", (!labels.is_empty()).then_some(list));
}

fn set_tag(document: &mut DocumentMut, name: &str, actions: &[String]) -> Result<()> {
    if name.trim().is_empty() {
        return Err(refusal("a tag needs a name".to_owned()));
    }
    if let Some(tags) = document.entry("tags").or_insert(toml_edit::table()).as_table_like_mut() {
        toml_list::set(tags, name.trim(), Array::from_iter(actions));
    }
    Ok(())
}

fn remove_tag(document: &mut DocumentMut, name: &str) {
    if let Some(tags) = document.get_mut("tags").and_then(Item::as_table_like_mut) {
        tags.remove(name);
    }
}

/// A profile that reads only the attribute called `name`, without bins, so that its numbers can be seen.
pub(crate) fn only_uncut(document: &DocumentMut, name: &str) -> Result<Profile> {
    let mut document = document.clone();
    let mut alone = toml_edit::Table::new();
    for (key, item) in table_of(&mut document, name)?.iter() {
        if ["name", "from", "change", "previous", "back"].contains(&key) {
            alone.insert(key, item.clone());
        }
    }
    document.retain(|key, _| ["recording", "axis"].contains(&key));
    toml_list::push(&mut document, "attribute", alone);
    Profile::from_document(&document)
}
