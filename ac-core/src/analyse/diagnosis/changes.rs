//! One recording followed before and after a change.

use crate::model::profile::{Confidence, Profile, Search};
use crate::play::replay::Replay;

/// What a change did to a recording's decisions.
#[derive(Clone, Debug, PartialEq)]
pub struct Changes {
    /// The moments whose odds changed. Another draw, or the same odds from another level, is no change.
    pub moments: Vec<usize>,
    /// For each level of the new ladder, the decisions that it answered before, wherever it stood. 0 for a new one.
    pub answers_before: Vec<usize>,
}

/// Compares two replays of one recording, whose moments are on the same rows.
pub fn changes(before: &Replay, after: &Replay) -> Changes {
    let is_same = |moment: usize| {
        let (old, new) = (&before.decisions[moment], &after.decisions[moment]);
        // A wait and no answer both have no odds.
        if (old.level.is_some(), old.actions) != (new.level.is_some(), new.actions) {
            return false;
        }
        let (old, new) = (before.odds_at(moment), after.odds_at(moment));
        old.iter().zip(new.iter()).all(|(old, new)| old.0 == new.0 && (old.1 - new.1).abs() < 1e-9)
    };
    let moments = (0..before.decisions.len().min(after.decisions.len())).filter(|&it| !is_same(it));
    let levels = before.decisions.iter().filter_map(|decision| decision.level);
    let answers = |origin| levels.clone().filter(|level| Some(level.index()) == origin).count();
    let origins = origins(before.index.knowledge().profile(), after.index.knowledge().profile());
    Changes { moments: moments.collect(), answers_before: origins.into_iter().map(answers).collect() }
}

/// For each new level, its place in the old ladder.
fn origins(old: &Profile, new: &Profile) -> Vec<Option<usize>> {
    // An abstraction level's number may change under a confidence level that stays the same.
    let meanings = |profile: &Profile| -> Vec<(Search, Vec<usize>)> {
        let meaning = |level: &Confidence| match level.search {
            Search::Match { abstraction, chain, dynamic, min_count } => (
                Search::Match { abstraction: 0, chain, dynamic, min_count },
                profile.abstractions[abstraction].attributes.clone(),
            ),
            _ => (level.search.clone(), Vec::new()),
        };
        profile.confidence.iter().map(meaning).collect()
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
