//! Letting play have the last word in tuning, which by itself can only judge prediction.

use super::{Chosen, Entrant, Game, Settings, choose};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::design::change::{Change, Entry};
use crate::design::tune::Tuned;
use crate::import::{self, Log};
use crate::model::profile::{Confidence, Nearest, PlaySettings, Profile, Search};

/// Plays the `tuned` profile, a few that predict nearly as well, and the one `given`, each learned from `logs`.
/// Gives how the one that plays best and the given one do on fresh seeds.
///
/// The best becomes `tuned`'s profile, and what its `changes` describe. Its scores stay those of the search.
pub fn choose_profile(
    game: &dyn Game,
    logs: &[Log],
    given: &Profile,
    tuned: &mut Tuned,
    settings: &Settings,
    progress: &Progress,
) -> Result<Chosen> {
    let before = Entrant::new("as given", &import::learn(logs, given, None, progress)?.knowledge);
    let knowledge = import::learn(logs, &tuned.profile, None, progress)?.knowledge;
    let mut candidates = vec![Entrant::new("as tuned", &knowledge)];
    for (name, change) in variations(&tuned.profile) {
        let varied = knowledge.with_profile(change.apply(&tuned.profile)?)?;
        candidates.push(Entrant::new(&format!("as tuned, with {name}"), &varied));
    }
    if given.text() != tuned.profile.text() {
        candidates.push(before.clone());
    }
    let chosen = choose(game, &before, &candidates, settings, progress)?;
    tuned.settle_on(candidates[chosen.best].knowledge.profile().clone(), given);
    Ok(chosen)
}

/// Changes that cost prediction little and may matter much in play: how closely the agent keeps to the very nearest
/// steps, and how steadily it chooses.
fn variations(profile: &Profile) -> Vec<(String, Change)> {
    let mut variations = Vec::new();
    for (at, level) in profile.confidence().iter().enumerate() {
        let Search::Nearest(own) = &level.search else { continue };
        let sharper = Nearest { halving: own.halving.div_ceil(3), ..own.clone() };
        let fewer = Nearest { steps: own.steps.div_ceil(4).max(own.min_count), ..own.clone() };
        for (name, nearest) in [
            (format!("halving = {}", sharper.halving), sharper),
            (format!("nearest = {}", fewer.steps), fewer),
        ] {
            if nearest != *own {
                let level = Confidence { name: level.name.clone(), search: Search::Nearest(nearest) };
                variations.push((name, Change::Replace(at, Entry::Confidence(level))));
            }
        }
        break;
    }
    if profile.recording().every_frame {
        let own = profile.play().steadiness;
        for steadiness in [own / 2.0, (own * 2.0).clamp(0.5, PlaySettings::MOST_STEADINESS)] {
            if steadiness != own {
                variations.push((format!("steadiness = {steadiness}"), Change::Steadiness(steadiness)));
            }
        }
    }
    variations
}
