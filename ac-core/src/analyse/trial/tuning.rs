//! Letting play have the last word in tuning, which by itself can only judge prediction.

use super::{Chosen, Entrant, Game, Settings, choose};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::design::change::{Change, Entry};
use crate::import::{self, Log};
use crate::model::profile::{Nearest, PlaySettings, Profile, Search};

/// Plays the `tuned` profile, a few that predict nearly as well, and the one `given`, each learned from `logs`.
/// Gives the one that plays best, with how it and the given one do on fresh seeds.
pub fn choose_profile(
    game: &dyn Game,
    logs: &[Log],
    given: &Profile,
    tuned: &Profile,
    settings: &Settings,
    progress: &Progress,
) -> Result<(Profile, Chosen)> {
    let before = Entrant::new("as given", &import::learn(logs, given, None, progress)?.knowledge);
    let knowledge = import::learn(logs, tuned, None, progress)?.knowledge;
    let mut candidates = vec![Entrant::new("as tuned", &knowledge)];
    for (name, change) in variations(tuned) {
        let varied = knowledge.with_profile(change.apply(tuned)?)?;
        candidates.push(Entrant::new(&format!("as tuned, with {name}"), &varied));
    }
    if given.text() != tuned.text() {
        candidates.push(before.clone());
    }
    let chosen = choose(game, &before, &candidates, settings, progress)?;
    Ok((candidates[chosen.best].knowledge.profile().clone(), chosen))
}

/// Changes that cost prediction little and may matter much in play: how closely the agent keeps to the very nearest
/// steps, and how steadily it chooses.
fn variations(profile: &Profile) -> Vec<(String, Change)> {
    let mut variations = Vec::new();
    for (at, level) in profile.confidence().iter().enumerate() {
        let Search::Nearest(own) = level.search else { continue };
        let sharper = Nearest { halving: own.halving.div_ceil(3), ..own };
        let fewer = Nearest { steps: own.steps.div_ceil(4).max(own.min_count), ..own };
        for (name, nearest) in [
            (format!("halving = {}", sharper.halving), sharper),
            (format!("nearest = {}", fewer.steps), fewer),
        ] {
            if nearest != own {
                let entry = Entry::Confidence { name: level.name.clone(), search: Search::Nearest(nearest) };
                variations.push((name, Change::Replace(at, entry)));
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
