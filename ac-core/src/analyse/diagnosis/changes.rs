//! One recording followed before and after a change.

use serde::Serialize;

use crate::model::profile::{Confidence, Profile, Search};
use crate::play::replay::Replay;

/// A figure at two times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BeforeAfter<T> {
    /// Before the change.
    pub before: T,
    /// After it.
    pub after: T,
}

/// What a change did to a recording's decisions.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Changes {
    /// The moments whose odds changed. Another draw, or the same odds from another level, is no change.
    pub moments: Vec<usize>,
    /// The share of decisions whose likeliest action is the recorded one.
    pub agreement: BeforeAfter<f64>,
    /// The decisions that no level answers.
    pub no_answer: BeforeAfter<usize>,
    /// The answers of each level of the new ladder. A level that moved is compared with itself, and a new one with 0.
    pub levels: Vec<BeforeAfter<usize>>,
}

impl Changes {
    /// Compares two replays of one recording.
    pub fn between(before: &Replay, after: &Replay) -> Self {
        let (old, new) = (before.score(), after.score());
        let (old_answers, new_answers) = (answers(before), answers(after));
        let origins = origins(before.index().knowledge().profile(), after.index().knowledge().profile());
        let level = |(origin, after): (Option<usize>, usize)| BeforeAfter {
            before: origin.map_or(0, |place| old_answers[place]),
            after,
        };
        Self {
            moments: changes(before, after),
            agreement: BeforeAfter { before: old.agreement(), after: new.agreement() },
            no_answer: BeforeAfter { before: old.no_answer, after: new.no_answer },
            levels: origins.into_iter().zip(new_answers).map(level).collect(),
        }
    }
}

/// The moments whose odds differ between two replays of one recording.
pub fn changes(before: &Replay, after: &Replay) -> Vec<usize> {
    let is_same = |moment: usize| {
        let (old, new) = (&before.decisions()[moment], &after.decisions()[moment]);
        // A wait and no answer both have no odds.
        if (old.level.is_some(), old.actions) != (new.level.is_some(), new.actions) {
            return false;
        }
        let (old, new) = (before.odds_at(moment), after.odds_at(moment));
        old.iter().zip(new.iter()).all(|(old, new)| old.0 == new.0 && (old.1 - new.1).abs() < 1e-9)
    };
    (0..before.decisions().len().min(after.decisions().len())).filter(|&moment| !is_same(moment)).collect()
}

fn answers(replay: &Replay) -> Vec<usize> {
    let mut answers = vec![0; replay.index().knowledge().profile().confidence().len()];
    replay
        .decisions()
        .iter()
        .filter_map(|decision| decision.level)
        .for_each(|level| answers[level.index()] += 1);
    answers
}

/// For each new level, its place in the old ladder.
fn origins(old: &Profile, new: &Profile) -> Vec<Option<usize>> {
    // An abstraction level's number may change under a confidence level that stays the same.
    let meanings = |profile: &Profile| -> Vec<(Search, Vec<usize>)> {
        let meaning = |level: &Confidence| match level.search {
            Search::Match { abstraction, chain, dynamic, min_count } => (
                Search::Match { abstraction: 0, chain, dynamic, min_count },
                profile.abstractions()[abstraction].attributes.clone(),
            ),
            _ => (level.search.clone(), Vec::new()),
        };
        profile.confidence().iter().map(meaning).collect()
    };
    let mut unclaimed: Vec<_> = meanings(old).into_iter().map(Some).collect();
    let new = meanings(new);
    let mut origins: Vec<Option<usize>> = vec![None; new.len()];
    let same_length = new.len() == unclaimed.len();
    for (place, level) in new.iter().enumerate().filter(|_| same_length) {
        origins[place] = unclaimed[place].take_if(|old| old == level).map(|_| place);
    }
    for (origin, level) in origins.iter_mut().zip(&new).filter(|(origin, _)| origin.is_none()) {
        *origin = unclaimed.iter_mut().position(|old| old.take_if(|old| old == level).is_some());
    }
    // What is left was edited where it stands.
    for (place, origin) in
        origins.iter_mut().enumerate().filter(|(_, origin)| same_length && origin.is_none())
    {
        *origin = unclaimed[place].take().map(|_| place);
    }
    origins
}
