//! A quick test of knowledge on play that it has not learned.

use rayon::prelude::*;

use super::Readiness;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::words;
use crate::import::Table;
use crate::model::knowledge::Knowledge;
use crate::play::index::Index;
use crate::play::replay::{Replay, Score};

/// Recordings are passed over evenly, so that about this many rows are followed.
const MOST_ROWS: usize = 40_000;

/// How well an agent predicts play that it was not shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Marks {
    /// Its agreement, and how often it has no answer.
    pub score: Score,
    /// The score of ignoring the situation.
    pub baseline: Score,
    /// What it was tested on, in words.
    pub basis: String,
}

impl Marks {
    /// Whether the agent is fit to ship, and what to do next.
    pub fn readiness(&self) -> Readiness {
        Readiness::of(&self.score, self.baseline.log_loss(), None)
    }

    /// Tests on `held_out` or, if there are none, on `learned`, each without its own steps.
    pub fn of(
        knowledge: &Knowledge,
        learned: &[Table],
        held_out: &[Table],
        progress: &Progress,
    ) -> Result<Self> {
        let all = if held_out.is_empty() { learned } else { held_out };
        let stride = all.iter().map(|table| table.rows).sum::<usize>().div_ceil(MOST_ROWS).max(1);
        let tables: Vec<&Table> = all.iter().step_by(stride).collect();
        progress.start(tables.len() as u64);
        let index = Index::new(knowledge);
        let follow = tables.par_iter().map(|table| {
            progress.advance(1)?;
            Ok(Replay::new(&index, &table.script(knowledge.profile())?, false))
        });
        let replays = follow.collect::<Result<Vec<Replay>>>()?;

        let score = replays.iter().map(Replay::score).sum();
        let baseline = replays.iter().map(|replay| index.baseline(&replay.script)).sum();
        let some = if tables.len() < all.len() { format!("{} of ", tables.len()) } else { String::new() };
        let basis = match replays.first().and_then(|replay| replay.held_out_part) {
            Some(part) => format!("the only recording, with each {part} held out in turn"),
            None if held_out.is_empty() => {
                format!("{some}{}, each held out in turn", words::count(all.len(), "recording"))
            }
            None => format!("{some}{}", words::count(all.len(), "held-out recording")),
        };
        Ok(Self { score, baseline, basis })
    }
}
