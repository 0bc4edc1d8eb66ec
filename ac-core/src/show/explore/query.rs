//! What is typed in a search box: a selector, or only the name of something.

use crate::base::error::Result;
use crate::model::knowledge::Knowledge;
use crate::model::selector::Selector;

/// Reads a search. Someone who does not know selectors may type an action, a display name, a tag or a trainer alone.
pub(super) fn query(text: &str, knowledge: &Knowledge) -> Result<Selector> {
    let profile = knowledge.profile();
    Selector::parse(text, profile).or_else(|error| match term_for(text.trim().trim_matches('"'), knowledge) {
        Some(term) => Selector::parse(&term, profile),
        None => Err(error),
    })
}

fn term_for(name: &str, knowledge: &Knowledge) -> Option<String> {
    let (profile, actions) = (knowledge.profile(), knowledge.actions());
    let by_label = || actions.iter().find(|action| profile.action_label(action) == name);
    if let Some(action) = actions.iter().find(|&&action| action == name).or_else(by_label) {
        return Some(format!("action = {}", Selector::quote(action)));
    }
    for attribute in &profile.attributes {
        if let Some((value, _)) = attribute.names.iter().find(|(_, own)| own.eq_ignore_ascii_case(name)) {
            return Some(format!(
                "{} = {}",
                Selector::quote_attribute(&attribute.name),
                Selector::quote(value)
            ));
        }
    }
    if profile.tags.contains_key(name) {
        return Some(format!("tag = {}", Selector::quote(name)));
    }
    knowledge.trainers().contains_key(name).then(|| format!("trainer = {}", Selector::quote(name)))
}
