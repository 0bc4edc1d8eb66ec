//! Searching for the attributes and levels with which an agent agrees most with recordings it did not learn from.
//!
//! Recordings are divided into `parts` that are held out in turn. A `pool` of candidate attributes, the *features*, is
//! laid out as a `sample`. `graded` builds a first ladder and `search` improves it, both with the fast scorer in
//! `score`. Real replays then polish and judge the result, and `write` puts it in the profile's text.

pub(crate) mod cuts;
mod graded;
mod nested;
pub(crate) mod parts;
mod pool;
mod sample;
mod score;
mod search;
mod standing;
#[cfg(test)]
mod tests;
pub(crate) mod write;

pub(crate) use nested::most_telling;
pub use parts::HeldOut;
use parts::{Exam, Part};
use pool::Pool;
pub(crate) use sample::Sample;
use score::{Rung, Shape};
use search::Budget;
use write::Level;
pub(crate) use write::unused;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::words;
use crate::import::{self, Log};
use crate::model::profile::{Attribute, Confidence, Near, Profile, Search};
use crate::play::replay::Score;

/// Steps visited by the search at an effort of 1.
const WORK: f64 = 4e8;
/// The rehearsal holds out one part in this many, and gets that share of the work.
const REHEARSAL: usize = 4;
/// The profile's own chain levels stay unless they cost one decision in this many.
const CHAINS_MAY_COST: usize = 33;
/// With fewer steps than this, a search finds only noise.
const FEW_STEPS: usize = 300;

/// How to tune.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Search only levels, so that the result fits knowledge that has been learned already.
    pub keep_attributes: bool,
    /// The most confidence levels, from 2 to 200. The default is 30.
    pub most_levels: usize,
    /// How long to search, as a multiple of the usual. The result does not depend on the machine's speed.
    pub effort: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { keep_attributes: false, most_levels: 30, effort: 1.0 }
    }
}

/// A tuned profile, and how it scores. Every score is from replays of parts whose own steps were left out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuned {
    /// The tuned profile, or the one given if nothing better was found.
    pub profile: Profile,
    /// The score of the profile given.
    pub before: Score,
    /// The score of the tuned profile. It flatters a little, as the levels were chosen on the same parts.
    pub after: Score,
    /// The score of always choosing the commonest action.
    pub baseline: Score,
    /// A fair estimate of the gain, if there are enough parts for one.
    pub rehearsal: Option<Rehearsal>,
    /// What was held out at a time.
    pub held_out: HeldOut,
    /// How many such parts there were.
    pub parts: usize,
    /// What changed, in sentences.
    pub changes: Vec<String>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// A shorter search on three quarters of the parts, scored on the quarter that it never saw.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Rehearsal {
    /// The score there of the profile given.
    pub before: Score,
    /// The score there of what that search found.
    pub after: Score,
}

impl Rehearsal {
    /// Whether agreement fell by more than chance would make it.
    fn went_badly(self) -> bool {
        self.after.agreed + self.after.decisions.isqrt() / 2 < self.before.agreed
    }
}

/// Tunes `profile` on `logs`, on all cores. The same recordings give the same result in any order.
///
/// Filters, tags, wait levels, comments and the profile's own attributes are kept. So are its chain levels, unless
/// they cost much agreement.
pub fn tune(logs: &[Log], profile: &Profile, settings: &Settings, progress: &Progress) -> Result<Tuned> {
    if !((2..=200).contains(&settings.most_levels) && settings.effort > 0.0 && settings.effort <= 1000.0) {
        return Err(Error::new(
            ErrorKind::Argument,
            "tuning takes from 2 to 200 levels, and an effort over 0 and up to 1,000",
        ));
    }
    let (tables, mut warnings) = import::recordings(logs, profile, progress)?;
    let (parts, held_out) = Part::all(&tables, profile)?;
    if parts.len() < 2 {
        let cause = "there is too little play to hold any out; tuning needs more rows or more recordings";
        return Err(Error::new(ErrorKind::Recording, cause));
    }
    let work = (WORK * settings.effort) as u64;
    let rehearses = parts.len() >= REHEARSAL;
    progress.start(work + if rehearses { work / REHEARSAL as u64 } else { 0 });
    let exam = Exam::new(&parts, &parts, profile)?;
    let (before, baseline) = (exam.score(profile)?, exam.baseline());
    let rehearsal = rehearses.then(|| rehearse(&parts, profile, settings, work, progress)).transpose()?;
    let found = propose(&parts, profile, settings, work, progress)?;
    let (mut tuned, mut after) = polish(&Exam::new(&parts, &parts, &found)?, found, settings, progress)?;
    if after.agreed <= before.agreed {
        (tuned, after) = (profile.clone(), before);
    } else if rehearsal.is_some_and(Rehearsal::went_badly) {
        warnings.push(
            "on play that the search never saw, tuning did worse than the profile given; record more".into(),
        );
    }
    if before.decisions < FEW_STEPS {
        let decisions = words::count(before.decisions, "decision");
        warnings.push(format!("with only {decisions}, what tuning finds is mostly chance; record more"));
    }
    let changes = changes(profile, &tuned);
    Ok(Tuned {
        profile: tuned,
        before,
        after,
        baseline,
        rehearsal,
        held_out,
        parts: parts.len(),
        changes,
        warnings,
    })
}

fn rehearse(
    parts: &[Part],
    profile: &Profile,
    settings: &Settings,
    work: u64,
    progress: &Progress,
) -> Result<Rehearsal> {
    let (mut seen, mut unseen) = (Vec::new(), Vec::new());
    for (number, part) in (1..).zip(parts) {
        if number % REHEARSAL == 0 {
            unseen.push(part.clone());
        } else {
            seen.push(part.clone());
        }
    }
    let found = propose(&seen, profile, settings, work / REHEARSAL as u64, progress)?;
    let score = |profile: &Profile| Exam::new(&seen, &unseen, profile)?.score(profile);
    Ok(Rehearsal { before: score(profile)?, after: score(&found)? })
}

/// The profile with the ladder that the fast search finds, and the attributes which that needs.
fn propose(
    parts: &[Part],
    profile: &Profile,
    settings: &Settings,
    work: u64,
    progress: &Progress,
) -> Result<Profile> {
    let pool = Pool::new(parts, profile, settings.keep_attributes)?;
    let mut waits = Level::all_of(profile);
    waits.retain(|level| matches!(level, Level::Wait { .. }));
    // Chains carry a player's combinations, which agreement hardly notices but an onlooker does.
    let mut chains = Level::all_of(profile);
    chains.retain(Level::follows_chain);
    chains.truncate(settings.most_levels.saturating_sub(waits.len()) / 2);
    let budget =
        Budget { levels: settings.most_levels.saturating_sub(waits.len() + chains.len()).max(1), work };
    let rungs = search::search(&pool.sample, &pool.roles, rungs_of(profile), budget, progress)?;
    let own = profile.attributes();
    let name = |&feature: &usize| {
        own.get(feature).map_or_else(|| &pool.new[feature - own.len()].name, |a| &a.name).clone()
    };
    let level = |Rung { shape, min_count }: &Rung| {
        let attributes = shape.features.iter().map(name).collect();
        Level::Match { attributes, chain: false, dynamic: shape.dynamic, min_count: *min_count }
    };
    let mut ladder: Vec<Level> = chains.into_iter().chain(rungs.iter().map(level)).collect();
    // Following a recording passes waits over, so no score can place them. They go before the last resort.
    let last = ladder.len() - usize::from(ladder.len() > 1);
    ladder.splice(last..last, waits);
    let is_used = |feature: usize| rungs.iter().any(|rung| rung.shape.features.contains(&feature));
    let used = pool.new.iter().zip(own.len()..).filter(|&(_, feature)| is_used(feature));
    let added: Vec<_> = used.map(|(attribute, _)| attribute.clone()).collect();
    write::with_ladder(&write::with_attributes(profile, &added)?, &ladder)
}

/// The profile's levels that neither wait nor follow a chain.
fn rungs_of(profile: &Profile) -> Vec<Rung> {
    let rung = |level: &Confidence| match level.search {
        Search::Match { abstraction, chain: false, dynamic, min_count } => Some(Rung {
            shape: Shape { features: profile.abstractions()[abstraction].attributes.clone(), dynamic },
            min_count,
        }),
        _ => None,
    };
    profile.confidence().iter().filter_map(rung).collect()
}

/// Tries, with real replays, what the fast search cannot score: chains, and categories' neighbours.
fn polish(exam: &Exam, found: Profile, settings: &Settings, progress: &Progress) -> Result<(Profile, Score)> {
    let (mut best, mut best_score) = (found.clone(), exam.score(&found)?);
    let mut ladder = Level::all_of(&found);
    if ladder.iter().any(Level::follows_chain) {
        let unchained: Vec<Level> = ladder.iter().filter(|level| !level.follows_chain()).cloned().collect();
        let profile = write::with_ladder(&found, &unchained)?;
        let score = exam.score(&profile)?;
        if score.agreed > best_score.agreed + score.decisions / CHAINS_MAY_COST {
            (ladder, best, best_score) = (unchained, profile, score);
        }
    }
    for (above, level) in levels_to_try(&found, &ladder) {
        progress.advance(0)?;
        if ladder.len() >= settings.most_levels {
            break;
        }
        let place =
            ladder.iter().position(|known| Some(known) == above.as_ref()).map_or(0, |place| place + 1);
        let mut longer = ladder.clone();
        longer.insert(place, level);
        let profile = write::with_ladder(&found, &longer)?;
        let score = exam.score(&profile)?;
        if score.agreed > best_score.agreed + score.decisions.isqrt() / 8 {
            (ladder, best, best_score) = (longer, profile, score);
        }
    }
    Ok((best, best_score))
}

/// A few dynamic copies of levels whose categories have neighbours, each with the level to go under; then a few
/// chained copies, which go at the top.
fn levels_to_try(profile: &Profile, ladder: &[Level]) -> Vec<(Option<Level>, Level)> {
    const TRIES: usize = 3;
    let with_neighbours =
        profile.attributes().iter().filter(|a| matches!(a.near, Near::Table(_) | Near::Observed));
    let (mut chains, mut trials) = (Vec::new(), Vec::new());
    for level in ladder.iter().rev() {
        let &Level::Match { ref attributes, dynamic, min_count, chain: false } = level else { continue };
        chains.push(Level::Match { attributes: attributes.clone(), chain: true, dynamic, min_count: 1 });
        if trials.len() < TRIES && with_neighbours.clone().any(|a| attributes.contains(&a.name)) {
            let wider =
                Level::Match { attributes: attributes.clone(), chain: false, dynamic: true, min_count };
            trials.push((Some(level.clone()), wider));
        }
    }
    let spread = chains.len().div_ceil(TRIES).max(1);
    trials.extend(chains.into_iter().rev().step_by(spread).map(|level| (None, level)));
    trials
}

fn changes(old: &Profile, new: &Profile) -> Vec<String> {
    if old.text() == new.text() {
        return vec!["Nothing better was found, so the profile is unchanged.".to_owned()];
    }
    let (levels, were) = (words::count(new.confidence().len(), "confidence level"), old.confidence().len());
    let mut changes = vec![format!("The ladder has {levels}, in place of {were}.")];
    let names = |attributes: &[Attribute]| attributes.iter().map(|a| a.name.clone()).collect::<Vec<_>>();
    let added = names(&new.attributes()[old.attributes().len()..]);
    if !added.is_empty() {
        changes.push(format!("New attributes: {}.", words::quoted_list(added)));
    }
    let is_used =
        |place: &usize| new.abstractions()[1..].iter().any(|level| level.attributes.contains(place));
    let idle: Vec<_> = (0..old.attributes().len())
        .filter(|place| !is_used(place))
        .map(|p| &old.attributes()[p].name)
        .collect();
    if !idle.is_empty() {
        changes.push(format!("Kept, though no level matches on them: {}.", words::quoted_list(idle)));
    }
    changes
}
