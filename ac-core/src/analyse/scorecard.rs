//! How an agent does on a set of recordings, together and one by one, and how often it would do a given thing there.

use rayon::prelude::*;

use crate::analyse::diagnosis::odds_of_copying;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::import::{self, Log};
use crate::model::knowledge::Knowledge;
use crate::model::selector::Selector;
use crate::play::index::Index;
use crate::play::replay::{Replay, Score};

/// How often an agent would do what a selector describes.
///
/// The selector's terms on attributes pick the decisions, by their situations. The others pick the steps that the
/// agent might copy there. So `action = jab and distance = close` asks how often it would jab when close.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frequency {
    /// The decisions in such a situation.
    pub decisions: usize,
    /// In how many of them it is expected to do so: the sum of its odds.
    pub expected: f64,
}

impl Frequency {
    /// Measures one replay. The selector must have been read with its knowledge's profile.
    pub fn of(replay: &Replay, selector: &Selector) -> Self {
        let (situation, deed) = selector.split_off_situation();
        let mut frequency = Self::default();
        for (at, moment) in replay.script().moments().iter().enumerate() {
            if moment.action.is_some() && replay.script().selects(at, &situation) {
                frequency.decisions += 1;
                for (_, odds) in odds_of_copying(replay, at, &deed) {
                    frequency.expected += odds;
                }
            }
        }
        frequency
    }

    /// `expected` as a share of `decisions`, or 0 if there are none.
    pub fn share(&self) -> f64 {
        self.expected / self.decisions.max(1) as f64
    }
}

/// The figures of one recording, or of several together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figures {
    /// How well the agent predicts it.
    pub score: Score,
    /// If a selector was given.
    pub frequency: Option<Frequency>,
}

impl Figures {
    fn add(&mut self, other: &Self) {
        self.score += &other.score;
        if let Some(more) = other.frequency {
            let frequency = self.frequency.get_or_insert_default();
            frequency.decisions += more.decisions;
            frequency.expected += more.expected;
        }
    }
}

/// An agent's figures on a set of recordings.
#[derive(Clone, Debug, PartialEq)]
pub struct Scorecard {
    /// All of them, with each decision counting once.
    pub together: Figures,
    /// Each one's path and figures.
    pub recordings: Vec<(String, Figures)>,
    /// Trouble with the recordings.
    pub warnings: Vec<String>,
}

impl Scorecard {
    /// Follows each of `logs`. A recording that was learned has its own steps left out.
    pub fn of(
        knowledge: &Knowledge,
        logs: &[Log],
        selector: Option<&Selector>,
        progress: &Progress,
    ) -> Result<Self> {
        let read = import::scripts(logs, knowledge.profile(), progress)?;
        let index = Index::new(knowledge);
        let each: Vec<Figures> = (read.scripts.par_iter())
            .map(|script| {
                let replay = Replay::brief(&index, script, false);
                let frequency = selector.map(|selector| Frequency::of(&replay, selector));
                Figures { score: replay.score(), frequency }
            })
            .collect();
        let mut card = Self { together: Figures::default(), recordings: Vec::new(), warnings: read.warnings };
        for (log, figures) in read.logs.iter().zip(each) {
            card.together.add(&figures);
            card.recordings.push((log.path().display().to_string(), figures));
        }
        Ok(card)
    }
}
