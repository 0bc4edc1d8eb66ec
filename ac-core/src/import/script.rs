//! Reading logs in order to follow them.

use super::learn::read_recordings;
use super::log::Log;
use super::reader::Reader;
use super::table::Table;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::row::Columns;
use crate::base::warning::Warned;
use crate::model::profile::Profile;
use crate::play::replay::{Script, ScriptBuilder};
use crate::play::reward::Reward;

/// Reads logs as scripts, on all cores, and gives each with its log, in order. Files in folders that are plainly not
/// of this profile are left out, with a warning. Their moments hold the `rewards` that their rows earn.
pub fn scripts(
    logs: &[Log],
    profile: &Profile,
    rewards: &[Reward],
    progress: &Progress,
) -> Result<Warned<Vec<(Log, Script)>>> {
    read_recordings(logs, profile, progress, |log, reader| {
        let mut builder = log.script_builder(profile, reader.columns())?;
        builder.reward(rewards)?;
        reader.each_row(progress, |row, _| builder.push(row))?;
        Ok((log.clone(), log.known_as_kept(builder.finish())))
    })
}

impl Table {
    /// The recording as the moments at which an agent is asked.
    pub fn script(&self, profile: &Profile) -> Result<Script> {
        let mut builder = self.log.script_builder(profile, &self.columns)?;
        self.each_row(0..self.rows, |row| builder.push(row))?;
        Ok(self.log.known_as_kept(builder.finish()))
    }
}

impl Log {
    /// The columns that a profile needs and the recording lacks. That is all of them if it cannot be read.
    pub fn lacking(&self, profile: &Profile) -> Vec<String> {
        let mut lacking = profile.columns();
        if let Ok(reader) = Reader::open(self, &profile.recording.form) {
            let fits = ScriptBuilder::new(profile, reader.columns()).is_ok();
            lacking.retain(|column| !fits && reader.columns().find(column).is_none());
        }
        lacking
    }

    pub(super) fn script_builder(&self, profile: &Profile, columns: &Columns) -> Result<ScriptBuilder> {
        let mut builder = ScriptBuilder::new(profile, columns).map_err(|error| error.in_file(self.path()))?;
        builder.origin(&self.name(), self.trainer.as_deref());
        Ok(builder)
    }

    /// Kept rows cannot tell what they are known by, without the columns that were left out.
    fn known_as_kept(&self, mut script: Script) -> Script {
        script.hash = self.kept.as_ref().map_or(script.hash, |kept| kept.recording.hash);
        script
    }
}
