//! Choosing among variants of an agent by their play.
//!
//! The best of many on some seeds is partly the luckiest, so whatever is chosen plays again on fresh ones.

use serde::Serialize;

use super::{Entrant, Game, Keep, Outcome, Settings, Trial};
use crate::analyse::why;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::words;
use crate::design::change::{Change, List};
use crate::design::tune::{Tuned, nearest::variations};
use crate::import::{self, Log};
use crate::model::knowledge::Knowledge;
use crate::model::profile::{LevelNumber, Profile};

/// How many of the most promising experiments play again.
const MOST_CONFIRMED: usize = 3;

/// The best of some entrants.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Chosen {
    /// How each did on the seeds that it was chosen on.
    pub candidates: Vec<Outcome>,
    /// The place of the one with the highest mean. Of equals, the first.
    pub best: usize,
    /// How the baseline did on fresh seeds.
    pub before: Outcome,
    /// How the best did on those.
    pub after: Outcome,
}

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
    if given.text != tuned.profile.text {
        candidates.push(before.clone());
    }
    let outcomes = play(game, &candidates, settings, progress)?;
    let best =
        (0..outcomes.len()).rev().max_by(|&a, &b| outcomes[a].mean.total_cmp(&outcomes[b].mean)).unwrap_or(0);
    let fresh = play(game, &[before, candidates[best].clone()], &settings.with_fresh_seeds(), progress)?;
    tuned.settle_on(candidates[best].knowledge.profile().clone(), given);
    Ok(Chosen { candidates: outcomes, best, before: fresh[0].clone(), after: fresh[1].clone() })
}

/// The agent with one filter or level switched off.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Experiment {
    /// What is switched off, such as "the filter 'defer non-punches'".
    pub without: String,
    /// The change that does so.
    #[serde(skip)]
    pub change: Change,
    /// How it did, beside the agent as it is.
    pub outcome: Outcome,
    /// The same on fresh seeds, if it was promising.
    pub confirmation: Option<Outcome>,
    /// Whether it gained more than chance on the fresh seeds.
    pub helps: bool,
}

/// What switching off each filter and level does to an agent's score.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SwitchedOff {
    /// The agent as it is.
    pub as_it_is: Outcome,
    /// Those that help come first, and then the highest mean.
    pub experiments: Vec<Experiment>,
}

/// Plays `knowledge` without each of its profile's filters and confidence levels in turn. Bans stay, and so does an
/// only level.
pub fn switch_off_each(
    game: &dyn Game,
    knowledge: &Knowledge,
    settings: &Settings,
    progress: &Progress,
) -> Result<SwitchedOff> {
    let switches = switches(knowledge);
    let mut entrants = vec![Entrant::new("as it is", knowledge)];
    for (without, change) in &switches {
        let changed = knowledge.with_profile(change.apply(knowledge.profile())?)?;
        entrants.push(Entrant::new(&format!("without {without}"), &changed));
    }
    let outcomes = play(game, &entrants, settings, progress)?;
    let mut experiments = Vec::new();
    for ((without, change), outcome) in switches.into_iter().zip(&outcomes[1..]) {
        experiments.push(Experiment {
            without,
            change,
            outcome: outcome.clone(),
            confirmation: None,
            helps: false,
        });
    }

    let mut promising: Vec<usize> =
        (1..outcomes.len()).filter(|&at| outcomes[at].mean > outcomes[0].mean).collect();
    promising.sort_by(|&a, &b| outcomes[b].mean.total_cmp(&outcomes[a].mean));
    promising.truncate(MOST_CONFIRMED);
    if !promising.is_empty() {
        let finalists: Vec<Entrant> = [0].iter().chain(&promising).map(|&at| entrants[at].clone()).collect();
        let fresh = play(game, &finalists, &settings.with_fresh_seeds(), progress)?;
        for (&at, outcome) in promising.iter().zip(&fresh[1..]) {
            experiments[at - 1].helps =
                outcome.difference.is_some_and(|gain| gain.more_than_chance && gain.mean > 0.0);
            experiments[at - 1].confirmation = Some(outcome.clone());
        }
    }
    experiments.sort_by(|a, b| b.helps.cmp(&a.helps).then(b.outcome.mean.total_cmp(&a.outcome.mean)));
    Ok(SwitchedOff { as_it_is: outcomes[0].clone(), experiments })
}

fn switches(knowledge: &Knowledge) -> Vec<(String, Change)> {
    let profile = knowledge.profile();
    let mut switches = Vec::new();
    for (at, filter) in profile.filters.iter().enumerate() {
        switches.push((
            format!("the filter '{}'", words::excerpt(&filter.name)),
            Change::Remove(List::Filter, at),
        ));
    }
    if profile.confidence.len() > 1 {
        for at in 0..profile.confidence.len() {
            let level = LevelNumber::from_index(at);
            let name = format!("level {level} ({})", why::level_name(profile, level));
            switches.push((name, Change::Remove(List::Confidence, at)));
        }
    }
    switches
}

fn play(
    game: &dyn Game,
    entrants: &[Entrant],
    settings: &Settings,
    progress: &Progress,
) -> Result<Vec<Outcome>> {
    let settings = Settings { keep: Keep::Nothing, ..settings.clone() };
    Ok(Trial::run(game, entrants, &settings, progress)?.outcomes)
}
