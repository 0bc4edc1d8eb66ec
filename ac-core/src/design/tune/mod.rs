//! Improving a profile's levels, judged on play that they were not learned from.
//!
//! Recordings are divided into `parts` that are held out in turn. `nearest` learns a nearest level's costs, and `ladder`
//! searches for one of the papers' ladders. Real replays judge the result, and `write` puts it in the profile's text.

pub(crate) mod cuts;
mod ladder;
pub(crate) mod nearest;
pub(crate) mod parts;
mod write;

pub use nearest::Attention;
pub use parts::HeldOut;
use parts::{Exam, Part};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::words;
use crate::import::{self, Log};
use crate::model::profile::{Attribute, Profile, Search};
use crate::play::replay::Score;

/// Decisions that a profile is scored on, at most.
const MOST_ASKED: usize = 100_000;
/// The rehearsal holds out one part in this many, and gets that share of the work.
const REHEARSAL: usize = 4;
/// The profile's own chain levels stay unless they cost one decision in this many.
const CHAINS_MAY_COST: usize = 33;
/// With fewer steps than this, a search finds only noise.
const FEW_STEPS: usize = 300;

/// What tuning searches for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// A nearest level, with a cost on each of a short list of the profile's attributes.
    #[default]
    Nearest,
    /// One of the papers' ladders: levels that match exactly, on ever fewer attributes.
    Ladder,
}

/// How to tune.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// What to search for.
    pub method: Method,
    /// Add no attributes, so that the result fits knowledge that has been learned already. Only a ladder adds any.
    pub keep_attributes: bool,
    /// The most confidence levels, from 2 to 200. The default is 30. [`Method::Nearest`] writes at most 8.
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
            method: Method::default(),
            keep_attributes: false,
            most_levels: 30,
            effort: 1.0,
            required: Vec::new(),
            forbidden: Vec::new(),
        }
    }
}

/// A tuned profile, and how it scores. Every score is from replays of parts whose own steps were left out.
#[derive(Clone, Debug)]
pub struct Tuned {
    /// The tuned profile, or the one given if nothing better was found.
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
    /// What was held out at a time.
    pub held_out: HeldOut,
    /// How many such parts there were.
    pub parts: usize,
    /// What changed, in sentences.
    pub changes: Vec<String>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

impl Tuned {
    /// Takes `chosen` as the result of tuning `given`, and describes that. It is `given` itself, or has the tuned costs.
    pub(crate) fn settle_on(&mut self, chosen: Profile, given: &Profile) {
        if chosen.text() == given.text() && chosen.text() != self.profile.text() {
            self.attention.clear();
        }
        self.changes = changes(given, &chosen);
        self.profile = chosen;
    }
}

/// A shorter search on three quarters of the parts, scored on the quarter that it never saw.
#[derive(Clone, Debug, serde::Serialize)]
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
        } else if self.method == Method::Ladder && self.names_attributes() {
            "attributes can be required or forbidden only when tuning a nearest level"
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::Argument, cause))
    }

    fn names_attributes(&self) -> bool {
        !(self.required.is_empty() && self.forbidden.is_empty())
    }

    fn work(&self, profile: &Profile) -> Result<u64> {
        match self.method {
            Method::Nearest => nearest::work(profile, self),
            Method::Ladder => Ok(ladder::work(self.effort)),
        }
    }

    /// Whether what was found should replace the profile given.
    fn prefers(&self, profile: &Profile, before: &Score, after: &Score) -> bool {
        // With held controls, a ladder that plays badly can predict best: see `is_misleading`.
        let scores_mislead = profile.recording().every_frame;
        match self.method {
            _ if scores_mislead || self.names_attributes() => true,
            Method::Nearest => after.log_loss() < before.log_loss(),
            Method::Ladder => {
                after.agreed > before.agreed
                    || profile.confidence().iter().any(|level| matches!(level.search, Search::Nearest(_)))
            }
        }
    }
}

/// Tunes `profile` on `logs`, on all cores. The same recordings give the same result in any order.
///
/// Filters, tags, wait levels, comments and the profile's own attributes are kept. So are its chain levels, unless
/// they cost much agreement or the controls are held.
pub fn tune(logs: &[Log], profile: &Profile, settings: &Settings, progress: &Progress) -> Result<Tuned> {
    settings.check()?;
    let shorter = Settings { effort: settings.effort / REHEARSAL as f64, ..settings.clone() };
    let work = settings.work(profile)?;
    let (tables, mut warnings) = import::recordings(logs, profile, progress)?;
    let (parts, held_out) = Part::all(&tables, profile)?;
    if parts.len() < 2 {
        let cause = "there is too little play to hold any out; tuning needs more rows or more recordings";
        return Err(Error::new(ErrorKind::Recording, cause));
    }
    let rehearses = parts.len() >= REHEARSAL;
    progress.start(work + if rehearses { shorter.work(profile)? } else { 0 });
    let exam = Exam::new(&parts, &parts, profile, MOST_ASKED)?;
    let (before, baseline) = (exam.score(profile)?, exam.baseline());
    let rehearsal = rehearses.then(|| rehearse(&parts, profile, &shorter, progress)).transpose()?;
    let found = propose(&parts, profile, settings, progress)?;
    let exam =
        if settings.method == Method::Ladder { Exam::new(&parts, &parts, &found, MOST_ASKED)? } else { exam };
    let mut tuned = without_costly_chains(&exam, found)?;
    if settings.method == Method::Ladder {
        tuned = ladder::polish(&exam, tuned, settings, progress)?;
    }
    let mut after = exam.score(&tuned)?;
    if !settings.prefers(profile, &before, &after) {
        (tuned, after) = (profile.clone(), before.clone());
    } else if rehearsal.as_ref().is_some_and(Rehearsal::went_badly) && settings.method == Method::Ladder {
        warnings.push(
            "on play that the search never saw, tuning did worse than the profile given; record more".into(),
        );
    }
    if before.decisions < FEW_STEPS {
        let decisions = words::count(before.decisions, "decision");
        warnings.push(format!("with only {decisions}, what tuning finds is mostly chance; record more"));
    }
    Ok(Tuned {
        changes: changes(profile, &tuned),
        attention: nearest::attention(exam.knowledge(), &tuned),
        profile: tuned,
        before,
        after,
        baseline,
        rehearsal,
        held_out,
        parts: parts.len(),
        warnings,
    })
}

fn propose(parts: &[Part], profile: &Profile, settings: &Settings, progress: &Progress) -> Result<Profile> {
    match settings.method {
        Method::Nearest => nearest::propose(parts, profile, settings, progress),
        Method::Ladder => ladder::propose(parts, profile, settings, progress),
    }
}

fn rehearse(
    parts: &[Part],
    profile: &Profile,
    settings: &Settings,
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
    let found = propose(&seen, profile, settings, progress)?;
    let score =
        |profile: &Profile| Exam::new(&seen, &unseen, profile, MOST_ASKED / REHEARSAL)?.score(profile);
    Ok(Rehearsal { before: score(profile)?, after: score(&found)? })
}

fn without_costly_chains(exam: &Exam, found: Profile) -> Result<Profile> {
    let mut ladder = found.confidence().to_vec();
    if !ladder.iter().any(|level| level.search.follows_chain()) {
        return Ok(found);
    }
    ladder.retain(|level| !level.search.follows_chain());
    let unchained = write::with_confidence(&found, &ladder)?;
    let (with, without) = (exam.score(&found)?, exam.score(&unchained)?);
    Ok(if without.agreed > with.agreed + with.decisions / CHAINS_MAY_COST { unchained } else { found })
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
    if new.recording().every_frame {
        changes.push(format!(
            "The steadiness is {}, and was {}.",
            new.play().steadiness,
            old.play().steadiness
        ));
    }
    let used: Vec<usize> = new.confidence().iter().flat_map(|level| new.attributes_of(level)).collect();
    let idle = (0..old.attributes().len()).filter(|place| !used.contains(place));
    let idle: Vec<_> = idle.map(|place| &old.attributes()[place].name).collect();
    if !idle.is_empty() {
        changes.push(format!("Kept, though no level looks at them: {}.", words::quoted_list(idle)));
    }
    changes
}
