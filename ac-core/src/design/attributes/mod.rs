//! Changing the attributes and tags of knowledge that has been learned, and keeping all that was done to it.

mod completion;
mod definition;
mod spread;

use std::sync::Arc;

pub use completion::complete_formula;
pub use definition::Definition;
pub use spread::{Bar, Spread};
use toml_edit::DocumentMut;

pub use super::change::attribute::{Bins, Input};
pub use super::change::attribute_change::AttributeChange;
use super::change::{attribute_change, references};
use super::retrain::relearn;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::import::{Log, Table};
use crate::model::build::Relearned;
use crate::model::edit::{Edit, Entry};
use crate::model::knowledge::{Knowledge, Vocabulary};
use crate::model::profile::Profile;

impl AttributeChange {
    /// Whether the situations must be read from the recordings again.
    fn needs_recordings(&self) -> bool {
        matches!(self, Self::Add(..) | Self::Input(..) | Self::Bins(..))
    }

    /// Makes the change. For a new attribute, input or bins, `tables` must be all of `old`'s recordings.
    pub fn apply(&self, old: &Knowledge, tables: &[Table], progress: &Progress) -> Result<Relearned> {
        if let Self::Remove(name) = self {
            let applied = old.apply(&Edit::Generalize { drop: vec![name.clone()] })?;
            let warnings = applied.warnings.iter().map(ToString::to_string).collect();
            return Ok(Relearned { knowledge: applied.knowledge, warnings });
        }
        let mut document = attribute_change::edited(old.profile(), self)?;
        if let Self::Add(name, input) | Self::Input(name, input) = self
            && input.may_have_bins()
            && let Some(bins) = bins_to_suit(old.profile(), &document, name, tables)?
        {
            attribute_change::set_bins(&mut document, old.profile(), name, &bins)?;
        }
        let followed = references::follow(old, document, self)?;
        // The bans have followed the change in their own way, so they are put back afterwards.
        let is_followed = |entry: &Entry| entry.is_ban() && entry.lapsed.is_none();
        let rest = old.edit_list.iter().filter(|entry| !is_followed(entry)).cloned().collect();
        let unbanned = old.clone().with_edit_list(rest);
        let changed = if self.needs_recordings() {
            let logs: Vec<Log> = tables.iter().map(|table| table.log.clone()).collect();
            relearn(&unbanned, &logs, &followed.profile, progress)?
        } else {
            unbanned.converted(|steps| Ok(renamed_in_place(steps, &followed.profile)))?
        };
        let list = changed.knowledge.edit_list.iter().cloned().chain(followed.bans).collect();
        let warnings = [followed.warnings, changed.warnings].concat();
        Ok(Relearned { knowledge: changed.knowledge.with_edit_list(list), warnings })
    }
}

/// Bins for the attribute called `name` as `document` defines it, unless those that it has in `old` will do.
fn bins_to_suit(old: &Profile, document: &DocumentMut, name: &str, tables: &[Table]) -> Result<Option<Bins>> {
    const USUAL_BINS: usize = 5;
    let spread = Spread::of_uncut(&attribute_change::only_uncut(document, name)?, tables, Vec::new(), &[])?;
    let Some(spread) = spread.filter(Spread::has_many_values) else { return Ok(Some(Bins::None)) };
    let [low, high] = spread.usual_range;
    let cuts = old.attribute(name).map_or(&[][..], |place| &old.attributes[place].cuts);
    let inside = cuts.iter().filter(|&&cut| low < cut && cut <= high).count();
    Ok((2 * inside <= cuts.len()).then(|| Bins::Cuts(spread.equal_cuts(USUAL_BINS))))
}

/// For a profile that differs only in names: the steps store codes, which mean what they did.
fn renamed_in_place(steps: &Knowledge, profile: &Profile) -> Knowledge {
    let mut vocabulary = Vocabulary::clone(&steps.vocabulary);
    for (names, new) in vocabulary.attributes.iter_mut().zip(Vocabulary::new(profile).attributes) {
        if new.is_binned() {
            *names = new;
        }
    }
    Knowledge::arranged(profile.clone(), Arc::new(vocabulary), steps.tracks.clone()).in_place_of(steps)
}
