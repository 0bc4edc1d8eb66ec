//! Improving a profile's levels, judged on play that they were not learned from.
//!
//! An `exam` divides the play into folds. `nearest` learns a nearest level's costs, and `ladder` searches for one of the
//! papers' ladders. Real replays judge the result.

pub(crate) mod cuts;
pub(crate) mod exam;
mod ladder;
pub(crate) mod nearest;

use exam::{Exam, MOST_ASKED, REHEARSAL};
pub use nearest::Attention;
use serde::Serialize;

use super::change::Change;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::warning::{Warning, WarningKind};
use crate::base::words;
use crate::import::{self, Log, Table};
use crate::model::profile::{Attribute, Confidence, Profile, Search};
use crate::play::replay::Score;

/// The profile's own chain levels stay unless they cost one decision in this many.
const CHAINS_MAY_COST: usize = 33;
/// With fewer steps than this, a search finds only noise.
const FEW_STEPS: usize = 300;

/// How to tune.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Search for one of the papers' ladders, whose levels match exactly, in place of a nearest level.
    pub ladder: bool,
    /// Add no attributes, so that the result fits knowledge that has been learned already. Only a ladder adds any.
    pub keep_attributes: bool,
    /// The most confidence levels, from 2 to 200. The default is 30. Only a ladder has over 8.
    pub most_levels: usize,
    /// How long to search, as a multiple of the usual. The result does not depend on the machine's speed.
    pub effort: f64,
    /// Attributes that must get a cost.
    pub required: Vec<String>,
    /// Attributes that must get none.
    pub forbidden: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            ladder: false,
            keep_attributes: false,
            most_levels: 30,
            effort: 1.0,
            required: Vec::new(),
            forbidden: Vec::new(),
        }
    }
}

/// A tuned profile, and how it scores. Every score is from replays of parts whose own steps were left out.
#[derive(Clone, Debug, Serialize)]
pub struct Tuned {
    /// The tuned profile, or the one given if nothing better was found.
    #[serde(skip)]
    pub profile: Profile,
    /// The score of the profile given.
    pub before: Score,
    /// The score of the tuned profile. It flatters a little, as the levels were chosen on the same parts.
    pub after: Score,
    /// The score of always choosing the commonest action.
    pub baseline: Score,
    /// What the tuned nearest level pays attention to, most first. Empty for a ladder.
    pub attention: Vec<Attention>,
    /// A fair estimate of the gain, if there are enough parts for one.
    pub rehearsal: Option<Rehearsal>,
    /// What was held out in turn: "recordings", or with few of those "takes", or with few of those "stretches".
    pub held_out: &'static str,
    /// How many such parts there were.
    pub parts: usize,
    /// What changed, in sentences.
    pub changes: Vec<String>,
    /// What the user should know.
    #[serde(skip)]
    pub warnings: Vec<Warning>,
}

impl Tuned {
    /// Takes `chosen` as the result of tuning `given`, and describes that. It is `given` itself, or has the tuned costs.
    pub(crate) fn settle_on(&mut self, chosen: Profile, given: &Profile) {
        if chosen.text == given.text && chosen.text != self.profile.text {
            self.attention.clear();
        }
        self.changes = changes(given, &chosen);
        self.profile = chosen;
    }
}

/// A shorter search on three quarters of the parts, scored on the quarter that it never saw.
#[derive(Clone, Debug, Serialize)]
pub struct Rehearsal {
    /// The score there of the profile given.
    pub before: Score,
    /// The score there of what that search found.
    pub after: Score,
}

impl Rehearsal {
    /// Whether agreement fell by more than chance would make it.
    fn went_badly(&self) -> bool {
        self.after.agreed + self.after.decisions.isqrt() / 2 < self.before.agreed
    }
}

impl Settings {
    fn check(&self) -> Result<()> {
        let cause = if !((2..=200).contains(&self.most_levels) && self.effort > 0.0 && self.effort <= 1000.0)
        {
            "tuning takes from 2 to 200 levels, and an effort over 0 and up to 1,000"
        } else if self.ladder && self.names_attributes() {
            "attributes can be required or forbidden only when tuning a nearest level"
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::Argument, cause))
    }

    fn names_attributes(&self) -> bool {
        !(self.required.is_empty() && self.forbidden.is_empty())
    }

    /// Whether what is found replaces the profile given, however the two score.
    fn ignores_scores(&self, profile: &Profile) -> bool {
        // With held controls, a ladder that plays badly can predict best: see `Profile::misleads`.
        profile.recording.every_frame || self.names_attributes()
    }

    /// Whether what was found should replace the profile given.
    fn prefers(&self, profile: &Profile, before: &Score, after: &Score) -> bool {
        if self.ignores_scores(profile) {
            true
        } else if self.ladder {
            after.agreed > before.agreed
                || profile.confidence.iter().any(|level| matches!(level.search, Search::Nearest(_)))
        } else {
            after.loss() < before.loss()
        }
    }
}

/// Tunes `profile` on `logs`, on all cores. The same recordings give the same result in any order.
///
/// Filters, tags, wait levels, comments and the profile's own attributes are kept. So are its chain levels, unless
/// they cost much agreement or the controls are held.
pub fn tune(logs: &[Log], profile: &Profile, settings: &Settings, progress: &Progress) -> Result<Tuned> {
    settings.check()?;
    let (tables, mut warnings) = import::recordings(logs, profile, progress)?;
    let exam = examine(&tables, profile)?;
    let scores = exam.replay(profile, MOST_ASKED, |it| (it.score(), it.index.baseline(&it.script)))?;
    let (before, baseline): (Vec<_>, Vec<_>) = scores.into_iter().unzip();
    let before: Score = before.into_iter().sum();
    let rehearsal =
        (exam.folds >= REHEARSAL).then(|| rehearse(&exam, profile, settings, progress)).transpose()?;
    let (exam, mut tuned) = search(&exam, profile, settings, progress, &mut warnings)?;
    let mut after = exam.score(&tuned)?;
    if !settings.prefers(profile, &before, &after) {
        (tuned, after) = (profile.clone(), before.clone());
    } else if settings.ladder && rehearsal.as_ref().is_some_and(Rehearsal::went_badly) {
        let text = "on play that the search never saw, tuning did worse than the profile given; record more";
        warnings.push(Warning::new(WarningKind::Tuning, text));
    }
    warnings.extend(mostly_chance(before.decisions));
    Ok(Tuned {
        changes: changes(profile, &tuned),
        attention: nearest::attention(&exam.steps(), &tuned),
        profile: tuned,
        before,
        after,
        baseline: baseline.into_iter().sum(),
        rehearsal,
        held_out: exam.held_out(),
        parts: exam.folds as usize,
        warnings,
    })
}

/// The warnings and the profile that [`tune`] gives with the default settings. It is quicker, as it reports no scores.
pub(crate) fn tuned_profile(
    logs: &[Log],
    profile: &Profile,
    progress: &Progress,
) -> Result<(Vec<Warning>, Profile)> {
    let (settings, (tables, mut warnings)) =
        (Settings::default(), import::recordings(logs, profile, progress)?);
    let given = examine(&tables, profile)?;
    let (exam, tuned) = search(&given, profile, &settings, progress, &mut warnings)?;
    warnings.extend(mostly_chance(given.decisions()));
    let is_better = settings.ignores_scores(profile)
        || settings.prefers(profile, &given.score(profile)?, &exam.score(&tuned)?);
    Ok((warnings, if is_better { tuned } else { profile.clone() }))
}

fn examine<'a>(tables: &'a [Table], profile: &Profile) -> Result<Exam<'a>> {
    let exam = Exam::new(tables, profile)?;
    if exam.folds < 2 {
        let cause = "there is too little play to hold any out; tuning needs more rows or more recordings";
        return Err(Error::new(ErrorKind::Recording, cause));
    }
    Ok(exam)
}

/// The best profile that is found, with the exam that suits its attributes.
fn search<'a>(
    exam: &Exam<'a>,
    profile: &Profile,
    settings: &Settings,
    progress: &Progress,
    warnings: &mut Vec<Warning>,
) -> Result<(Exam<'a>, Profile)> {
    let found = propose(exam, profile, settings, progress, warnings)?;
    let exam = exam.read_with(&found)?;
    let mut tuned = without_costly_chains(&exam, found)?;
    if settings.ladder {
        tuned = ladder::polish(&exam, tuned, settings, progress)?;
    }
    Ok((exam, tuned))
}

fn mostly_chance(decisions: usize) -> Option<Warning> {
    (decisions < FEW_STEPS).then(|| {
        let decisions = words::count(decisions, "decision");
        let text = format!("with only {decisions}, what tuning finds is mostly chance; record more");
        Warning::new(WarningKind::Tuning, text)
    })
}

fn propose(
    exam: &Exam,
    profile: &Profile,
    settings: &Settings,
    progress: &Progress,
    warnings: &mut Vec<Warning>,
) -> Result<Profile> {
    match settings.ladder {
        true => ladder::propose(exam, profile, settings, progress),
        false => nearest::propose(exam, profile, settings, progress, warnings),
    }
}

fn rehearse(exam: &Exam, profile: &Profile, settings: &Settings, progress: &Progress) -> Result<Rehearsal> {
    let shorter = Settings { effort: settings.effort / f64::from(REHEARSAL), ..settings.clone() };
    let exam = exam.rehearsal();
    let found = propose(&exam, profile, &shorter, progress, &mut Vec::new())?;
    Ok(Rehearsal { before: exam.score(profile)?, after: exam.read_with(&found)?.score(&found)? })
}

/// The levels that tuning keeps, which no score can place: those that follow a chain, and the waits.
///
/// Chains carry a player's combinations, which agreement hardly notices but an onlooker does. A chain of held
/// frames, though, only repeats what the agent is doing already.
fn chains_and_waits(profile: &Profile, most_levels: usize) -> (Vec<Confidence>, Vec<Confidence>) {
    let (mut chains, mut waits) = (profile.confidence.to_vec(), profile.confidence.to_vec());
    waits.retain(|level| level.search.waits());
    waits.truncate(most_levels.saturating_sub(2).max(1));
    chains.retain(|level| level.search.follows_chain() && !profile.recording.every_frame);
    chains.truncate(most_levels.saturating_sub(waits.len() + 1) / 2);
    (chains, waits)
}

fn without_costly_chains(exam: &Exam, found: Profile) -> Result<Profile> {
    let mut ladder = found.confidence.to_vec();
    if !ladder.iter().any(|level| level.search.follows_chain()) {
        return Ok(found);
    }
    ladder.retain(|level| !level.search.follows_chain());
    let unchained = Change::Ladder(ladder, None).apply(&found)?;
    let (with, without) = (exam.score(&found)?, exam.score(&unchained)?);
    Ok(if without.agreed > with.agreed + with.decisions / CHAINS_MAY_COST { unchained } else { found })
}

fn changes(old: &Profile, new: &Profile) -> Vec<String> {
    if old.text == new.text {
        return vec!["Nothing better was found, so the profile is unchanged.".to_owned()];
    }
    let (levels, were) = (words::count(new.confidence.len(), "confidence level"), old.confidence.len());
    let mut changes = vec![format!("The ladder has {levels}, in place of {were}.")];
    let names = |attributes: &[Attribute]| attributes.iter().map(|a| a.name.clone()).collect::<Vec<_>>();
    let added = names(&new.attributes[old.attributes.len()..]);
    if !added.is_empty() {
        changes.push(format!("New attributes: {}.", words::quoted_list(added)));
    }
    if let Some(Search::Nearest(level)) = new.confidence.last().map(|level| &level.search) {
        let voters = words::count(level.steps as usize, "step");
        changes.push(format!("The nearest {voters} vote, and `adapt` is {}.", level.adapt));
    }
    if new.recording.every_frame {
        changes.push(format!("The steadiness is {}, and was {}.", new.play.steadiness, old.play.steadiness));
    }
    let mut used: Vec<usize> = new.confidence.iter().flat_map(|level| new.attributes_of(level)).collect();
    if new.adapts() {
        used.extend(new.adapting_attributes());
    }
    let idle = (0..old.attributes.len()).filter(|place| !used.contains(place));
    let idle: Vec<_> = idle.map(|place| &old.attributes[place].name).collect();
    if !idle.is_empty() {
        changes.push(format!("Kept, though no level looks at them: {}.", words::quoted_list(idle)));
    }
    changes
}
