//! Knowledge is a build product: its rows are formed into steps, and then its list of edits is applied in order.
//!
//! Adding play, merging and relearning each change the rows, the profile or the list, and then build. So the same
//! recordings, profile and edits give the same steps by any route. Steps that have no rows are carried along as they are.

#[cfg_attr(not(feature = "tools"), allow(dead_code, reason = "a game never relearns from logs"))]
mod adopting;
mod authored;
mod casts;
mod common_profile;
mod lists;
mod merge;
mod recordings;
mod relearn;
mod ship;
mod warnings;

use std::sync::Arc;

pub use merge::Merged;
pub use relearn::Relearned;

use crate::base::error::Result;
use crate::base::parallel;
use crate::model::edit::Entry;
use crate::model::knowledge::{Knowledge, Recording, Track};
use crate::model::profile::Profile;

impl Knowledge {
    /// The steps as they were before any edit, as far as there are rows to tell. It has no list of edits.
    pub(crate) fn unedited(&self) -> Result<Self> {
        if !self.is_as_formed() {
            return Self::formed(&self.profile, self.without_rows(), &self.kept);
        }
        let recorded = self.tracks.iter().filter(|track| !(track.is_kept() && track.origin.authored));
        Ok(self.rearranged(recorded.cloned().collect()).with_edit_list(Vec::new()))
    }

    /// Whether the steps of its rows are just as those give them.
    fn is_as_formed(&self) -> bool {
        // Knowledge that was saved from a running game lacks the step that was still going on.
        let is_whole =
            |track: &Track| !track.is_kept() || track.records.last().is_some_and(|last| last.ends_take);
        !self.edit_list.iter().any(Entry::changes_steps) && self.tracks.iter().all(is_whole)
    }

    /// Only the steps that cannot be made again.
    fn without_rows(&self) -> Self {
        let tracks = self.tracks.iter().filter(|track| !track.is_kept()).cloned().collect();
        Self::arranged(self.profile.clone(), self.vocabulary.clone(), tracks)
    }

    /// The `others`, and the steps of these recordings.
    fn formed(profile: &Profile, others: Self, recordings: &[Arc<Recording>]) -> Result<Self> {
        let learned = parallel::map(recordings.iter().collect(), |recording| recording.learn(profile));
        Self::joined(profile, &[Ok(others)].into_iter().chain(learned).collect::<Result<Vec<_>>>()?)
    }

    /// Builds the steps again, after its rows or its list have changed.
    pub(crate) fn rebuilt(&self) -> Result<Self> {
        Ok(self.unedited()?.with_edits(self.edit_list.to_vec(), |_, _, _| Ok(()))?.read_like(self))
    }

    /// Like [`rebuilt`](Self::rebuilt), where the rows of the steps that it has are other rows now.
    pub(crate) fn formed_again(&self) -> Result<Self> {
        let steps = Self::formed(&self.profile, self.without_rows(), &self.kept)?;
        steps.with_edits(self.edit_list.to_vec(), |_, _, _| Ok(()))
    }

    /// Whether it has the rows of every recording, so that it can be learned again with no log.
    pub fn has_all_rows(&self) -> bool {
        self.tracks.iter().all(|track| track.is_kept() || track.origin.authored || track.records.is_empty())
    }
}
