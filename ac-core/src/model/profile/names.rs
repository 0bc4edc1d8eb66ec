//! What people call things: display names for a category's values, and short names for buttons.
//!
//! Steps, bans and files hold values only. A selector's names become values when it is read.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::section::Section;
use super::{Attribute, Past, Profile, Source};
use crate::base::error::Result;
use crate::base::symbol::{self, MISSING, Symbol};
use crate::base::words;
use crate::model::selector::{Field, Selector};

/// The `names` of an attribute's table, by value.
pub(super) fn read(attribute: Section) -> Result<BTreeMap<String, String>> {
    let Some(entry) = attribute.get("names") else { return Ok(BTreeMap::new()) };
    if attribute.get("previous").is_some() {
        return Err(entry.error("`names` cannot be given: a history has the names of what it follows"));
    }
    if super::bins::KEYS.iter().any(|key| attribute.get(key).is_some()) {
        return Err(entry.error("`names` is for a category's values; bins take `labels`"));
    }
    let section = entry.section()?;
    let mut names = BTreeMap::new();
    for row in section.entries() {
        if row.section().is_ok() {
            return Err(row.error("a value with a full stop in it needs quotes, as in \"1.5\" = \"a name\""));
        }
        if names.insert(symbol::canonical(row.key), row.text()?.trim().to_owned()).is_some() {
            return Err(row.error(format!("the value `{}` is named twice", words::excerpt(row.key))));
        }
    }
    match fault_in(&names) {
        Some((value, cause)) => {
            let row = section.entries().find(|row| symbol::canonical(row.key) == value);
            Err(row.unwrap_or(entry).error(cause))
        }
        None => Ok(names),
    }
}

/// The first value whose name would leave a selector in doubt, and why.
pub(super) fn fault_in(names: &BTreeMap<String, String>) -> Option<(&str, String)> {
    let mut taken = BTreeMap::new();
    for (value, name) in names {
        let (shown, meaning) = (words::excerpt(name), symbol::canonical(name));
        let cause = if value == MISSING {
            "the missing value cannot be named".to_owned()
        } else if meaning == *value {
            continue;
        } else if meaning == MISSING || !Symbol::of_name(name).number().is_nan() {
            format!("`{shown}` cannot be a name: a selector would take it for a value")
        } else if names.contains_key(&meaning) {
            format!("`{shown}` cannot be a name: it is one of the values")
        } else if let Some(other) = taken.insert(name, value) {
            format!("`{}` and `{}` are both called `{shown}`", words::excerpt(other), words::excerpt(value))
        } else {
            continue;
        };
        return Some((value, cause));
    }
    None
}

impl Attribute {
    /// A value's display name, or else the value.
    pub fn name_of<'a>(&'a self, value: &'a str) -> &'a str {
        self.names.get(value).map_or(value, String::as_str)
    }

    /// The value that has this display name, or else the text itself.
    pub fn value_of<'a>(&'a self, text: &'a str) -> &'a str {
        self.names.iter().find(|(_, name)| *name == text).map_or(text, |(value, _)| value)
    }
}

impl Profile {
    /// A value of the attribute at this place, as people should see it.
    ///
    /// # Panics
    /// If there is no such attribute.
    pub fn shown_value<'a>(&'a self, attribute: usize, value: &'a str) -> Cow<'a, str> {
        let attribute = &self.attributes[attribute];
        match attribute.source {
            Source::History { of: Past::Action, .. } => self.action_label(value),
            _ => attribute.name_of(value).into(),
        }
    }

    /// An action as people should see it. Buttons lose the words that all their names begin or end with, so that
    /// `p1_button_up+p1_button_a` is `up+a`. A pair of axes is named by its direction.
    pub fn action_label<'a>(&self, action: &'a str) -> Cow<'a, str> {
        let buttons = &self.recording.buttons;
        let (start, end) = common_ends(buttons);
        if start + end == 0 && self.recording.axes.len() < 2 {
            return action.into();
        }
        let mut parts = Vec::new();
        for part in action.split('+') {
            let is_button = buttons.iter().any(|button| button == part);
            parts.push(if is_button { &part[start..part.len() - end] } else { part }.to_owned());
        }
        self.name_pairs(&mut parts);
        parts.join("+").into()
    }
}

/// The lengths of the whole words that all of two or more names begin with, and end with.
fn common_ends(names: &[String]) -> (usize, usize) {
    let [first, _, ..] = names else { return (0, 0) };
    let (mut start, mut end) = (0, 0);
    let breaks: Vec<usize> = first.match_indices(['_', '.', '-', ' ', '/', ':']).map(|(at, _)| at).collect();
    for &at in &breaks {
        if names.iter().all(|name| name.len() > at + 1 && name.starts_with(&first[..=at])) {
            start = at + 1;
        }
    }
    for &at in breaks.iter().rev() {
        let ending = &first[at..];
        if names.iter().all(|name| name.len() > start + ending.len() && name.ends_with(ending)) {
            end = ending.len();
        }
    }
    (start, end)
}

impl Selector {
    /// The selector with display names in place of values. It must have been read with this profile.
    pub fn with_names(&self, profile: &Profile) -> String {
        let mut named = self.clone();
        for term in &mut named.0 {
            if let Field::Situation(place) | Field::Outcome(place) | Field::Now(place) = term.field {
                for value in &mut term.phrase.values {
                    *value = profile.attributes[place].name_of(value).to_owned();
                }
            }
        }
        named.to_string()
    }
}
