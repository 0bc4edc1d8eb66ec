//! Putting values in place of display names, so that a remembered edit outlives a renaming.

use super::Edit;
use crate::model::profile::Profile;
use crate::model::selector::Selector;

impl Edit {
    pub(super) fn replace_names(&mut self, profile: &Profile) {
        if let Self::Add(sequence) = self {
            for (name, text) in sequence.steps.iter_mut().flat_map(|step| &mut step.situation) {
                if let Ok(place) = profile.attribute(name) {
                    *text = profile.attributes[place].value_of(text).to_owned();
                }
            }
        }
        // One spelling for each selector also lets an edit be recognized when it is given again.
        for text in self.selectors_mut() {
            if let Ok(selector) = Selector::parse_filter(text, profile) {
                *text = selector.to_string();
            }
        }
    }
}
