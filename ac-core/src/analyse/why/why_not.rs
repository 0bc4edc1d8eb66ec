//! Why a decision did not give some other action.

use serde::Serialize;

use super::{Explanation, percent};
use crate::base::words;
use crate::model::knowledge::Step;
use crate::model::profile::{LevelNumber, Search};
use crate::play::decide::{Fate, LevelTrace};
use crate::play::replay::Replay;

/// What stood between an action and being chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// Nothing: it is the only action left.
    Chosen,
    /// It has odds, but so do others.
    Draw,
    /// A filter took its steps out.
    Filter,
    /// The game said that it is not legal now.
    Illegal,
    /// It was the likeliest action, and the agent made a mistake on purpose.
    Mistake,
    /// A level found it, but fewer steps than its `min_count`.
    TooFew,
    /// It fits the situation, but does not go on with the chain.
    Chain,
    /// A lower level offers it.
    Outranked,
    /// None of its steps starts from a situation that matches.
    Differs,
    /// No step has it.
    NeverSeen,
}

/// The answer to "why not this action?".
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WhyNot {
    /// The action asked about.
    pub action: String,
    /// The first obstacle on the way down the ladder.
    pub reason: Reason,
    /// That, in a sentence or two.
    pub text: String,
}

impl Explanation {
    /// Why the answer is not, or not certainly, `action`.
    pub fn why_not(&self, replay: &Replay, action: &str) -> WhyNot {
        let name = words::excerpt(action);
        let (reason, text) = (self.in_the_draw(action, &name))
            .or_else(|| self.taken_out(action, &name))
            .unwrap_or_else(|| self.not_found(replay, action, &name));
        WhyNot { action: action.to_owned(), reason, text }
    }

    fn in_the_draw(&self, action: &str, name: &str) -> Option<(Reason, String)> {
        let level = self.trace.winning()?;
        let odds = odds_of(level, action)?;
        Some(match level.odds.len() {
            1 => (Reason::Chosen, format!("It is {name}: level {} leaves nothing else.", level.level)),
            _ => (
                Reason::Draw,
                format!("Only the draw: {name} has odds of {} at level {}.", percent(odds), level.level),
            ),
        })
    }

    /// A level down to the one that answered had a step with the action.
    fn taken_out(&self, action: &str, name: &str) -> Option<(Reason, String)> {
        let searched =
            &self.trace.levels[..self.trace.winner.map_or(self.trace.levels.len(), LevelNumber::get)];
        searched.iter().find_map(|level| {
            let candidate = self
                .matched(level.level)
                .iter()
                .find(|it| self.knowledge.step_at(it.step).action() == action)?;
            let (reason, cause) = match candidate.fate {
                Fate::Rejected(filter) => {
                    (Reason::Filter, format!("{} rejected it", self.filter_name(filter)))
                }
                Fate::Dropped(filter) => (Reason::Filter, format!("{} dropped it", self.filter_name(filter))),
                Fate::Avoided => (Reason::Mistake, "the agent passed it over, to make a mistake".to_owned()),
                Fate::Illegal => (Reason::Illegal, "the game said that it is not legal now".to_owned()),
                _ => (
                    Reason::TooFew,
                    format!("fewer than the {} steps that it needs", self.min_count(level.level)),
                ),
            };
            Some((reason, format!("Level {} found {name}, but {cause}.", level.level)))
        })
    }

    fn not_found(&self, replay: &Replay, action: &str, name: &str) -> (Reason, String) {
        let steps = || self.knowledge.steps().filter(|step: &Step| step.action() == action);
        let below = self.trace.levels.iter().find_map(|level| Some((level.level, odds_of(level, action)?)));
        let offer = below.map_or(String::new(), |(level, odds)| {
            format!(" Level {level} would give it odds of {}, but is not reached.", percent(odds))
        });
        let Some(level) = self.level_to_compare_at() else {
            return (Reason::Outranked, format!("No level that searches is reached.{offer}"));
        };
        let Some(nearest) = self.nearest_among(replay, level, steps(), 1).pop() else {
            return match steps().next() {
                Some(_) => (
                    Reason::NeverSeen,
                    format!("Only this recording has {name}, and its own steps are left out."),
                ),
                None => {
                    let meant = words::nearest(action, self.knowledge.actions()).map(words::excerpt);
                    let hint = meant.map(|meant| format!(" Did you mean {meant}?")).unwrap_or_default();
                    (Reason::NeverSeen, format!("No step has the action {name}.{hint}"))
                }
            };
        };
        if nearest.differences.is_empty() {
            return (
                Reason::Chain,
                format!(
                    "{name} fits the situation at level {level}, but does not go on with the chain.{offer}"
                ),
            );
        }
        let differences: Vec<String> = nearest.differences.iter().take(3).map(ToString::to_string).collect();
        let more = match nearest.differences.len() - differences.len() {
            0 => String::new(),
            more => format!("; and {more} more"),
        };
        let reason = if below.is_some() { Reason::Outranked } else { Reason::Differs };
        (
            reason,
            format!(
                "No {name} matches at level {level}. In the nearest, {}{more}.{offer}",
                differences.join("; ")
            ),
        )
    }

    /// The level that answered, or else the last one searched.
    fn level_to_compare_at(&self) -> Option<LevelNumber> {
        let reached = self.trace.winner.map_or(self.trace.levels.len(), LevelNumber::get);
        (0..reached)
            .map(LevelNumber::from_index)
            .rfind(|&level| matches!(self.search(level), Search::Match { .. }))
    }
}

fn odds_of(level: &LevelTrace, action: &str) -> Option<f64> {
    level.odds.iter().find(|(name, _)| name == action).map(|(_, odds)| *odds)
}
