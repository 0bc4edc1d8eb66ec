//! Putting values in place of display names, so that a remembered edit outlives a renaming.

use super::Edit;
use crate::model::profile::Profile;
use crate::model::selector::Selector;

impl Edit {
    pub(super) fn replace_names(&mut self, profile: &Profile) {
        match self {
            Self::Remove(selector) | Self::Reweight { selector, .. } => replace_in(selector, profile),
            Self::Prune(prune) => {
                let reaches = prune.doomed.as_mut().map(|look| &mut look.reaches);
                for selector in prune.selector.iter_mut().chain(reaches) {
                    replace_in(selector, profile);
                }
            }
            Self::Add(sequence) => {
                for (name, text) in sequence.steps.iter_mut().flat_map(|step| &mut step.situation) {
                    if let Ok(place) = profile.attribute(name) {
                        *text = profile.attributes()[place].value_of(text).to_owned();
                    }
                }
            }
            _ => {}
        }
    }
}

/// A selector that asks about nothing with names stays as it was written.
fn replace_in(text: &mut String, profile: &Profile) {
    if let Ok(selector) = Selector::parse(text, profile)
        && selector.attributes().any(|place| !profile.attributes()[place].names.is_empty())
    {
        *text = selector.to_string();
    }
}
