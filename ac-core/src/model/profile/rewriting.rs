//! The way from a profile through its text to a changed profile, and the changes that follow from edits to knowledge.

use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{Array, Decor, DocumentMut, Item, KeyMut, Table, Value};

use super::Profile;
use crate::base::error::{Error, Result};
use crate::base::toml_list;

impl Profile {
    /// The profile that this one's text gives after `edit`. Comments and order survive.
    pub(crate) fn edited(&self, edit: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<Self> {
        let mut document = toml_list::parse(&self.text)?;
        edit(&mut document)?;
        Self::from_document(&document)
    }

    /// An error names no line, since the user has not seen this text.
    pub(crate) fn from_document(document: &DocumentMut) -> Result<Self> {
        Self::parse(&document.to_string()).map_err(|error| Error::new(error.kind, &error.cause))
    }

    /// Whether another profile's text differs from this one's in its stage, and in nothing else.
    pub(crate) fn has_only_another_stage(&self, other: &Self) -> bool {
        let rest = |profile: &Self| {
            let mut document = toml_list::parse(&profile.text).ok()?;
            document.remove("stage");
            Some(document.to_string())
        };
        self.text != other.text && rest(self).is_some_and(|own| Some(own) == rest(other))
    }

    /// The profile without its stage's pictures, which no game needs.
    pub(crate) fn without_pictures(&self) -> Result<Self> {
        let mut document = toml_list::parse(&self.text)?;
        let pictures = document.get_mut("stage").and_then(|it| it.as_table_like_mut()?.remove("pictures"));
        if pictures.is_some() { Self::from_document(&document) } else { Ok(self.clone()) }
    }

    /// The profile with other text for the selectors of its filters and characters.
    pub(crate) fn with_selectors_rewritten(&self, rewrite: impl Fn(&str) -> String) -> Result<Self> {
        let (mut document, mut is_changed) = (toml_list::parse(&self.text)?, false);
        for filter in toml_list::entries(&mut document, "filter") {
            let old = filter.get("when").and_then(Item::as_str);
            if let Some(new) = old.map(&rewrite).filter(|new| Some(new.as_str()) != old) {
                toml_list::set(filter, "when", new);
                is_changed = true;
            }
        }
        let mut cast = self.characters.clone();
        for character in &mut cast {
            character.retain_selectors(|text| {
                *text = rewrite(text);
                true
            });
        }
        self.write_cast(&mut document, &cast);
        if is_changed || cast != self.characters { Self::from_document(&document) } else { Ok(self.clone()) }
    }

    /// The profile without its comments, and without its name if a draft took that from one of these files.
    pub(crate) fn without_remarks_on<'a>(&self, mut files: impl Iterator<Item = &'a String>) -> Result<Self> {
        self.edited(|document| {
            if files.any(|file| *file == self.name || file.split('.').next() == Some(self.name.as_str())) {
                document.remove("name");
            }
            Uncommenter.visit_document_mut(document);
            document.set_trailing("");
            Ok(())
        })
    }
}

/// Comments are a part of the space around keys, values and tables.
struct Uncommenter;

impl VisitMut for Uncommenter {
    fn visit_table_mut(&mut self, table: &mut Table) {
        *table.decor_mut() = Decor::default();
        visit_mut::visit_table_mut(self, table);
    }

    fn visit_table_like_kv_mut(&mut self, mut key: KeyMut<'_>, item: &mut Item) {
        *key.leaf_decor_mut() = Decor::default();
        *key.dotted_decor_mut() = Decor::default();
        visit_mut::visit_table_like_kv_mut(self, key, item);
    }

    fn visit_array_mut(&mut self, array: &mut Array) {
        array.set_trailing("");
        visit_mut::visit_array_mut(self, array);
    }

    fn visit_value_mut(&mut self, value: &mut Value) {
        *value.decor_mut() = Decor::default();
        if let Value::InlineTable(table) = value {
            table.set_trailing("");
        }
        visit_mut::visit_value_mut(self, value);
    }
}
