//! Dividing recordings into parts that are held out in turn, and scoring a profile on them with real replays.

use std::{collections::BTreeSet, ops::Range};

use rayon::prelude::*;

use crate::base::error::{Error, Result};
use crate::import::Table;
use crate::model::forming::Learner;
use crate::model::knowledge::Knowledge;
use crate::model::profile::Profile;
use crate::play::index::Index;
use crate::play::replay::{Replay, Score, Script, ScriptBuilder};

/// With fewer recordings than this, they are divided.
const ENOUGH_RECORDINGS: usize = 4;
/// Into about this many parts in all.
const PARTS: usize = 8;

/// A recording, or a stretch of one that counts as a recording of its own.
#[derive(Clone)]
pub(crate) struct Part<'a> {
    pub(super) table: &'a Table,
    pub(super) rows: Range<usize>,
}

/// What is held out at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HeldOut {
    /// A whole recording.
    Recording,
    /// Some whole takes, as there are only a few recordings.
    Takes,
    /// An unbroken stretch of rows, as there are only a few takes.
    Stretch,
}

impl<'a> Part<'a> {
    /// The parts of the recordings, in an order that does not depend on the tables'. A copy counts once.
    pub(crate) fn all(tables: &'a [Table], profile: &Profile) -> Result<(Vec<Self>, HeldOut)> {
        let scripts = in_parallel(tables, |table| table.script(profile))?;
        let mut recordings: Vec<_> =
            tables.iter().zip(&scripts).filter(|(_, s)| !s.moments().is_empty()).collect();
        recordings.sort_by_key(|(table, script)| (table.log().name(), script.hash()));
        let mut seen = BTreeSet::new();
        recordings.retain(|(_, script)| seen.insert(script.hash()));
        let takes = |script: &Script| script.moments().chunk_by(|a, b| a.take == b.take).count();
        let held_out = match recordings.iter().map(|(_, script)| takes(script)).sum() {
            _ if recordings.len() >= ENOUGH_RECORDINGS => HeldOut::Recording,
            ENOUGH_RECORDINGS.. => HeldOut::Takes,
            _ => HeldOut::Stretch,
        };
        let size = recordings.iter().map(|(table, _)| table.len()).sum::<usize>().div_ceil(PARTS);
        let mut parts = Vec::new();
        for (table, script) in recordings {
            let may_begin = script.moments().windows(2).filter(|pair| match held_out {
                HeldOut::Recording => false,
                HeldOut::Takes => pair[0].take != pair[1].take,
                HeldOut::Stretch => true,
            });
            let mut start = 0;
            for row in may_begin.map(|pair| pair[1].row as usize) {
                if row >= start + size && row + size / 2 <= table.len() {
                    parts.push(Self { table, rows: std::mem::replace(&mut start, row)..row });
                }
            }
            parts.push(Self { table, rows: start..table.len() });
        }
        Ok((parts, held_out))
    }

    fn in_file(&self, error: Error) -> Error {
        error.in_file(self.table.log().path())
    }

    fn learn(&self, profile: &Profile) -> Result<Knowledge> {
        let name = format!("{} from row {:010}", self.table.log().name(), self.rows.start);
        let name = if self.rows.len() == self.table.len() { self.table.log().name() } else { name };
        let mut learner =
            Learner::without_rows(profile, self.table.columns(), &name, None).map_err(|e| self.in_file(e))?;
        self.table.each_row(self.rows.clone(), |row| learner.push(row))?;
        Ok(learner.finish().map_err(|error| self.in_file(error))?.knowledge)
    }

    fn script(&self, profile: &Profile) -> Result<Script> {
        let mut builder =
            ScriptBuilder::new(profile, self.table.columns()).map_err(|error| self.in_file(error))?;
        self.table.each_row(self.rows.clone(), |row| builder.push(row))?;
        Ok(builder.finish())
    }
}

/// The first error is the first item's, on any number of threads.
fn in_parallel<T: Sync, U: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<U> + Sync + Send,
) -> Result<Vec<U>> {
    items.par_iter().map(work).collect::<Vec<_>>().into_iter().collect()
}

/// The knowledge in all the parts.
pub(crate) fn learn(parts: &[Part], profile: &Profile) -> Result<Knowledge> {
    Ok(Knowledge::merge(&in_parallel(parts, |part| part.learn(profile))?, None)?.knowledge)
}

/// Knowledge, and recordings to ask it about. A replay leaves out a recording's own steps.
pub(super) struct Exam {
    knowledge: Knowledge,
    scripts: Vec<Script>,
}

impl Exam {
    /// It asks about every part or, if those hold over `most_steps`, about evenly spread ones that hold about so many.
    pub(super) fn new(
        learned: &[Part],
        asked: &[Part],
        profile: &Profile,
        most_steps: usize,
    ) -> Result<Self> {
        let knowledge = learn(learned, profile)?;
        let steps = knowledge.len() / learned.len().max(1) * asked.len();
        let asked: Vec<&Part> = asked.iter().step_by(steps.div_ceil(most_steps).max(1)).collect();
        Ok(Self { knowledge, scripts: in_parallel(&asked, |part| part.script(profile))? })
    }

    pub(super) fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    /// What `read` makes of the replay of each recording, under a profile that has the exam's attributes.
    pub(super) fn replay<T: Send>(
        &self,
        profile: &Profile,
        read: impl Fn(&Replay) -> T + Sync,
    ) -> Result<Vec<T>> {
        let index = Index::new(&self.knowledge.with_profile(profile.clone())?);
        Ok(self.scripts.par_iter().map(|script| read(&Replay::new(&index, script, false))).collect())
    }

    pub(super) fn score(&self, profile: &Profile) -> Result<Score> {
        Ok(self.replay(profile, Replay::score)?.into_iter().sum())
    }

    pub(super) fn baseline(&self) -> Score {
        let index = Index::new(&self.knowledge);
        self.scripts.iter().map(|script| index.baseline(script)).sum()
    }
}

/// Whether an attribute is the player's own past actions, where controls are held. Those predict the next frame so well
/// that an agent which looks at them keeps holding whatever it holds, and stops looking at the game.
pub(super) fn is_misleading(profile: &Profile, attribute: usize) -> bool {
    let mut attribute = &profile.attributes()[attribute];
    while let Some((of, _)) = attribute.previous() {
        match profile.inputs().find(|input| input.name == of && !["action", "duration"].contains(&of)) {
            Some(input) => attribute = input,
            None => return profile.recording().every_frame,
        }
    }
    false
}
