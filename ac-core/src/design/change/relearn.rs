//! Giving knowledge other attributes without undoing what was done to it.

use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::design::retrain;
use crate::import::Log;
use crate::model::knowledge::Knowledge;
use crate::model::profile::Profile;

/// The knowledge that [`retrain::relearn`] gives, without its warnings.
pub fn relearn(old: &Knowledge, logs: &[Log], profile: &Profile, progress: &Progress) -> Result<Knowledge> {
    Ok(retrain::relearn(old, logs, profile, progress)?.knowledge)
}
