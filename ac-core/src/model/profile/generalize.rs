//! Taking attributes out of a profile's text, and leaving the rest as the designer wrote it.

use std::collections::BTreeSet;

use toml_edit::{InlineTable, Item, Value};

use super::{Past, Profile, Rule, Source};
use crate::base::error::Result;
use crate::base::toml_list;
use crate::model::selector::Selector;

impl Profile {
    /// The profile without these attributes, and a warning for each filter, phase or leaning that went with them.
    pub(crate) fn without(&self, dropped: &[usize]) -> Result<(Self, Vec<String>)> {
        let mut document = toml_list::parse(&self.text)?;
        let kept = (0..self.attributes.len()).filter(|attribute| !dropped.contains(attribute));
        let kept: BTreeSet<&str> = kept.map(|attribute| self.attributes[attribute].name.as_str()).collect();
        let needed = self.with_inputs(kept.clone());

        toml_list::retain(&mut document, "attribute", |table| {
            let name = toml_list::name_of(table).to_owned();
            if !kept.contains(name.as_str()) {
                table.insert("hidden", toml_edit::value(true));
            }
            needed.contains(name.as_str())
        });
        toml_list::retain(&mut document, "abstraction", |table| {
            let is_kept = |name: &Value| name.as_str().is_some_and(|name| kept.contains(name));
            match table.get_mut("attributes").and_then(Item::as_value_mut) {
                Some(Value::Array(names)) => {
                    names.retain(is_kept);
                    names.fmt();
                }
                Some(lone) if !is_kept(lone) => *lone = Value::Array(Default::default()),
                _ => {}
            }
            true
        });
        for level in toml_list::entries(&mut document, "confidence") {
            let Some(costs) = level.get_mut("costs").and_then(Item::as_table_like_mut) else { continue };
            for &attribute in dropped {
                costs.remove(&self.attributes[attribute].name);
            }
            // A table that was written as `costs.x = 1` would go with its last key.
            if costs.is_empty() {
                level.insert("costs", toml_edit::value(InlineTable::new()));
            }
        }
        let mut warnings = Vec::new();
        let mut filters = self.filters.iter();
        toml_list::retain(&mut document, "filter", |_| {
            let lost = filters.next().and_then(|filter| match &filter.rule {
                Rule::When(selector) => Some((filter, selector.attributes().find(|a| dropped.contains(a))?)),
                _ => None,
            });
            warnings.extend(lost.map(|(filter, attribute)| {
                let attribute = &self.attributes[attribute].name;
                format!("the filter `{}` names `{attribute}`, so it was removed", filter.name)
            }));
            lost.is_none()
        });
        let mut cast = self.characters.clone();
        for character in &mut cast {
            let name = character.name.clone();
            character.retain_selectors(|text| {
                let is_lost = |selector: Selector| selector.attributes().any(|a| dropped.contains(&a));
                let lost = Selector::parse_filter(text, self).is_ok_and(is_lost);
                warnings.extend(lost.then(|| {
                    format!("the character `{name}` does without `{text}`, as an attribute there is gone")
                }));
                !lost
            });
        }
        self.write_cast(&mut document, &cast);
        Ok((Self::from_document(&document)?, warnings))
    }

    /// `names`, and every attribute that a history among them is fed by.
    fn with_inputs<'a>(&'a self, mut names: BTreeSet<&'a str>) -> BTreeSet<&'a str> {
        loop {
            let before = names.len();
            for attribute in self.inputs() {
                if let Source::History { of: Past::Attribute(input), .. } = &attribute.source
                    && names.contains(attribute.name.as_str())
                {
                    names.insert(input);
                }
            }
            if names.len() == before {
                return names;
            }
        }
    }
}
