//! The search for one of the papers' ladders: levels that match exactly, on ever fewer attributes.
//!
//! A `pool` of candidate attributes, the *features*, is laid out as a `sample`. `nested` builds a first ladder and
//! `search` improves it, both with the fast scorer in `score`. Real replays then try what that cannot score.

mod nested;
mod pool;
mod sample;
mod score;
mod search;
mod standing;
#[cfg(test)]
mod tests;

use pool::Pool;
use score::{Rung, Shape};
use search::Budget;

use super::exam::Exam;
use super::{Settings, chains_and_waits};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::design::change::Change;
use crate::model::profile::{Confidence, Near, Profile, Search};

/// Steps visited by the search at an effort of 1.
const WORK: f64 = 4e8;

/// The profile with the ladder that the fast search finds, and the attributes which that needs.
pub(super) fn propose(
    exam: &Exam,
    profile: &Profile,
    settings: &Settings,
    progress: &Progress,
) -> Result<Profile> {
    let pool = Pool::new(exam, profile, settings.keep_attributes)?;
    let (chains, waits) = chains_and_waits(profile, settings.most_levels);
    let levels = settings.most_levels.saturating_sub(waits.len() + chains.len()).max(1);
    let budget = Budget { levels, work: (WORK * settings.effort) as u64 };
    progress.start(budget.work);
    let rungs = search::search(&pool.sample, &pool.lineages, rungs_of(profile), budget, progress)?;
    // Of the new features, only those that a level uses become attributes.
    let own = profile.attributes.len();
    let is_used = |feature: &usize| rungs.iter().any(|rung| rung.shape.features.contains(feature));
    let kept: Vec<usize> = (0..own).chain((own..own + pool.new.len()).filter(is_used)).collect();
    let mut added: Vec<_> = kept[own..].iter().map(|feature| pool.new[feature - own].change()).collect();
    let (mut ladder, mut sets) = (chains, attribute_sets(profile));
    for &Rung { ref shape, min_count } in &rungs {
        ladder.push(
            Search::Match { abstraction: sets.len(), chain: false, dynamic: shape.dynamic, min_count }.into(),
        );
        sets.push(shape.features.iter().map(|feature| kept.partition_point(|it| it < feature)).collect());
    }
    // Following a recording passes waits over, so no score can place them. They go before the last resort.
    let last = ladder.len() - usize::from(ladder.len() > 1);
    ladder.splice(last..last, waits);
    added.push(Change::Comment("attribute", profile.inputs().count(), "Added by tuning.".to_owned()));
    Change::Ladder(ladder, Some(sets)).apply(&Change::apply_all(&added, profile)?)
}

/// The attributes of each of the profile's abstraction levels, by number.
fn attribute_sets(profile: &Profile) -> Vec<Vec<usize>> {
    profile.abstractions.iter().map(|level| level.attributes.clone()).collect()
}

/// The profile's levels that match on attributes that tuning may use, and follow no chain.
fn rungs_of(profile: &Profile) -> Vec<Rung> {
    let rung = |level: &Confidence| match level.search {
        Search::Match { abstraction, chain: false, dynamic, min_count } => Some(Rung {
            shape: Shape { features: profile.abstractions[abstraction].attributes.clone(), dynamic },
            min_count,
        }),
        _ => None,
    };
    let is_allowed = |rung: &Rung| !rung.shape.features.iter().any(|&feature| profile.misleads(feature));
    profile.confidence.iter().filter_map(rung).filter(is_allowed).collect()
}

/// Adds those of a few more levels that help in real replays: chains, and categories' neighbours.
pub(super) fn polish(
    exam: &Exam,
    found: Profile,
    settings: &Settings,
    progress: &Progress,
) -> Result<Profile> {
    let (mut best, mut best_score) = (found.clone(), exam.score(&found)?);
    let mut ladder = found.confidence.to_vec();
    for (above, level) in levels_to_try(&found) {
        progress.advance(0)?;
        if ladder.len() >= settings.most_levels {
            break;
        }
        let place =
            ladder.iter().position(|known| Some(known) == above.as_ref()).map_or(0, |place| place + 1);
        let mut longer = ladder.clone();
        longer.insert(place, level);
        let profile = Change::Ladder(longer.clone(), Some(attribute_sets(&found))).apply(&found)?;
        let score = exam.score(&profile)?;
        if score.agreed > best_score.agreed + score.decisions.isqrt() / 8 {
            (ladder, best, best_score) = (longer, profile, score);
        }
    }
    Ok(best)
}

/// A few dynamic copies of levels whose categories have neighbours, each with the level to go under; then a few
/// chained copies, which go at the top.
fn levels_to_try(profile: &Profile) -> Vec<(Option<Confidence>, Confidence)> {
    const TRIES: usize = 3;
    let has_neighbours =
        |&place: &usize| matches!(profile.attributes[place].near, Near::Table(_) | Near::Observed);
    let (mut chains, mut trials) = (Vec::new(), Vec::new());
    for level in profile.confidence.iter().rev() {
        let Search::Match { abstraction, dynamic, min_count, chain: false } = level.search else { continue };
        chains.push(Search::Match { abstraction, chain: true, dynamic, min_count: 1 }.into());
        if trials.len() < TRIES && profile.attributes_of(level).iter().any(has_neighbours) {
            let wider = Search::Match { abstraction, chain: false, dynamic: true, min_count };
            trials.push((Some(level.clone()), wider.into()));
        }
    }
    let spread = chains.len().div_ceil(TRIES).max(1);
    if profile.recording.every_frame {
        // A chain of frames only repeats what the agent is doing already.
        chains.clear();
    }
    trials.extend(chains.into_iter().rev().step_by(spread).map(|level| (None, level)));
    trials
}
