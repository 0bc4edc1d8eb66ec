//! Writing display names into a profile's text, and leaving the rest as the designer wrote it.

use std::collections::BTreeMap;

use toml_edit::{InlineTable, Item, Table, TableLike};

use super::{Past, Profile, Rule, Source, names};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::{symbol, toml_list};

/// More names than this get a table of their own, with one on each line.
const MOST_INLINE: usize = 4;

impl Profile {
    /// The profile in which a category has these display names and no others. The key of each is its value.
    ///
    /// A category and its histories change together, and filters keep their meaning.
    pub(crate) fn with_names(&self, attribute: usize, names: &BTreeMap<String, String>) -> Result<Self> {
        let Some(owner) = self.owner_of_names(attribute) else {
            return Err(Error::new(ErrorKind::Argument, "only the values of a category can be named"));
        };
        let mut wanted = BTreeMap::new();
        for (value, name) in names.iter().filter(|(_, name)| !name.trim().is_empty()) {
            wanted.insert(symbol::canonical(value), name.trim().to_owned());
        }
        if let Some((_, cause)) = names::fault_in(&wanted) {
            return Err(Error::new(ErrorKind::Argument, cause));
        }
        let mut document = toml_list::parse(&self.text)?;
        let has_headings = document.get("attribute").is_some_and(|list| !list.is_value());
        if let Some(table) = toml_list::named(&mut document, "attribute", owner) {
            write(table, &wanted, has_headings);
        }
        // A filter that used an old name is given the value itself.
        let renamed = Self::from_document(&document);
        let tables = toml_list::entries(&mut document, "filter");
        for (place, (table, filter)) in tables.into_iter().zip(&self.filters).enumerate() {
            let is_same = renamed.as_ref().is_ok_and(|profile| profile.filters[place] == *filter);
            if let (Rule::When(selector), false) = (&filter.rule, is_same) {
                toml_list::set(table, "when", selector.to_string());
            }
        }
        if !renamed.is_ok_and(|profile| profile.characters == self.characters) {
            self.respell_cast(&mut document);
        }
        Self::from_document(&document)
    }

    /// Whether the values of the attribute at this place can be given display names.
    pub fn can_name(&self, attribute: usize) -> bool {
        self.owner_of_names(attribute).is_some()
    }

    /// The category whose table holds the attribute's names: itself, or the one that it is the history of.
    fn owner_of_names(&self, attribute: usize) -> Option<&str> {
        let mut at = self.attributes.get(attribute).filter(|attribute| !attribute.is_binned())?;
        loop {
            match &at.source {
                Source::Row(_) => return Some(&at.name),
                Source::History { of: Past::Attribute(name), .. } => {
                    at = self.inputs().find(|input| input.name == *name)?;
                }
                Source::History { .. } => return None,
            }
        }
    }

    /// The profile with those of `other`'s names added that conflict with none of its own.
    pub(crate) fn with_names_from(&self, other: &Self) -> Self {
        let mut profile = self.clone();
        for theirs in other.attributes.iter().filter(|attribute| !attribute.names.is_empty()) {
            let Ok(place) = profile.attribute(&theirs.name) else { continue };
            let mut names = profile.attributes[place].names.clone();
            for (value, name) in &theirs.names {
                if !names.contains_key(value) && names.values().all(|own| own != name) {
                    names.insert(value.clone(), name.clone());
                }
            }
            if names != profile.attributes[place].names {
                profile = profile.with_names(place, &names).unwrap_or(profile);
            }
        }
        profile
    }
}

/// Names that stay keep their lines and comments. Without `has_headings`, the attribute is an inline table.
fn write(attribute: &mut dyn TableLike, wanted: &BTreeMap<String, String>, has_headings: bool) {
    if attribute.get("names").is_none() && !wanted.is_empty() {
        toml_list::set(attribute, "names", InlineTable::new());
    }
    let Some(item) = attribute.get_mut("names") else { return };
    let Some(table) = item.as_table_like_mut() else { return };
    let mut new = wanted.clone();
    let keys: Vec<String> = table.iter().map(|(key, _)| key.to_owned()).collect();
    for key in keys {
        match new.remove(&symbol::canonical(&key)) {
            Some(name) => toml_list::set(table, &key, name),
            None => drop(table.remove(&key)),
        }
    }
    let mut new: Vec<(String, String)> = new.into_iter().collect();
    new.sort_by(|a, b| (a.0.len(), &a.0).cmp(&(b.0.len(), &b.0)));
    for (value, name) in new {
        toml_list::set(table, &value, name);
    }
    if has_headings
        && wanted.len() > MOST_INLINE
        && let Some(inline) = item.as_inline_table()
    {
        let table: Table = inline.clone().into_table();
        attribute.remove("names");
        attribute.insert("names", Item::Table(table));
    }
}
