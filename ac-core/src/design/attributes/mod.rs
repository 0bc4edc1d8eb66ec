//! Changing the attributes and tags of knowledge that has been learned, and keeping all that was done to it.

mod completion;
mod definition;
mod references;
mod spread;
mod text;

use std::{fmt, sync::Arc};

pub use completion::complete_formula;
pub use definition::Definition;
pub use spread::{Bar, Spread};
use toml_edit::DocumentMut;

pub use super::change::attribute::{Bins, Input};
use super::retrain::relearn;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::import::{Log, Table};
use crate::model::build::Relearned;
use crate::model::edit::{Edit, Entry};
use crate::model::knowledge::{Knowledge, Vocabulary};
use crate::model::profile::Profile;

/// One change to a profile's attributes or tags, each of which is known by its name.
///
/// Levels, filters and bans follow it. When cuts move, a bin keeps its place in them; when a bin is split, both halves do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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

impl AttributeChange {
    /// Whether the situations must be read from the recordings again.
    pub fn needs_recordings(&self) -> bool {
        matches!(self, Self::Add(..) | Self::Input(..) | Self::Bins(..))
    }

    /// Makes the change. If it [needs them](Self::needs_recordings), `tables` must be all of `old`'s recordings.
    pub fn apply(&self, old: &Knowledge, tables: &[Table], progress: &Progress) -> Result<Relearned> {
        if let Self::Remove(name) = self {
            let applied = old.apply(&Edit::Generalize { drop: vec![name.clone()] })?;
            let warnings = applied.warnings.iter().map(ToString::to_string).collect();
            return Ok(Relearned { knowledge: applied.knowledge, warnings });
        }
        let mut document = text::edited(old.profile(), self)?;
        if let Self::Add(name, input) | Self::Input(name, input) = self
            && input.may_have_bins()
            && let Some(bins) = bins_to_suit(old.profile(), &document, name, tables)?
        {
            text::set_bins(&mut document, old.profile(), name, &bins)?;
        }
        let followed = references::follow(old, document, self)?;
        // The bans have followed the change in their own way, so they are put back afterwards.
        let is_followed = |entry: &Entry| entry.is_ban() && entry.lapsed.is_none();
        let rest = old.edit_list.iter().filter(|entry| !is_followed(entry)).cloned().collect();
        let unbanned = old.clone().with_edit_list(rest);
        let changed = if self.needs_recordings() {
            let logs: Vec<Log> = tables.iter().map(|table| table.log().clone()).collect();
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
    let spread = Spread::of_uncut(&text::only_uncut(document, name)?, tables, Vec::new(), &[])?;
    let Some(spread) = spread.filter(Spread::has_many_values) else { return Ok(Some(Bins::None)) };
    let [low, high] = spread.usual_range();
    let cuts = old.attribute(name).map_or(&[][..], |place| &old.attributes()[place].cuts);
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
