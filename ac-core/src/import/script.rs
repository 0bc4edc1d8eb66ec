//! Reading logs in order to follow them.

use super::learn::read_recordings;
use super::log::Log;
use super::reader::Reader;
use super::table::Table;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::warning::Warning;
use crate::model::profile::Profile;
use crate::play::replay::{Script, ScriptBuilder};
use crate::play::reward::Reward;

/// A log as the moments at which an agent is asked, and the warnings from reading it.
pub fn script(log: &Log, profile: &Profile) -> Result<(Script, Vec<Warning>)> {
    let mut reader = Reader::open(log, &profile.recording().form)?;
    let script = read_script(log, &mut reader, profile, &[], &Progress::default())
        .map_err(|e| e.in_file(log.path()))?;
    Ok((script, reader.warnings().to_vec()))
}

/// Recordings that are ready to follow.
#[derive(Clone, Debug)]
pub struct Scripts {
    /// The logs in the order given, without files in folders that are plainly not of this profile.
    pub logs: Vec<Log>,
    /// One for each of those.
    pub scripts: Vec<Script>,
    /// What the user should know.
    pub warnings: Vec<Warning>,
}

/// Reads logs as scripts, on all cores. Their moments hold the `rewards` that their rows earn.
pub fn scripts(logs: &[Log], profile: &Profile, rewards: &[Reward], progress: &Progress) -> Result<Scripts> {
    let (read, warnings) = read_recordings(logs, profile, progress, |log, reader| {
        Ok((log.clone(), read_script(log, reader, profile, rewards, progress)?))
    })?;
    let (logs, scripts) = read.into_iter().unzip();
    Ok(Scripts { logs, scripts, warnings })
}

fn read_script(
    log: &Log,
    reader: &mut Reader,
    profile: &Profile,
    rewards: &[Reward],
    progress: &Progress,
) -> Result<Script> {
    let mut builder = ScriptBuilder::new(profile, reader.columns())?;
    builder.origin(&log.name(), log.trainer());
    builder.reward(rewards)?;
    reader.each_row(progress, |row, _| builder.push(row))?;
    Ok(builder.finish_as(log.hash()))
}

impl Table {
    /// The recording as the moments at which an agent is asked.
    pub fn script(&self, profile: &Profile) -> Result<Script> {
        let mut builder =
            ScriptBuilder::new(profile, self.columns()).map_err(|e| e.in_file(self.log().path()))?;
        builder.origin(&self.log().name(), self.log().trainer());
        self.each_row(0..self.len(), |row| builder.push(row))?;
        Ok(builder.finish_as(self.log().hash()))
    }
}
