//! Tuning a nearest level: its `costs`, how it votes and adapts, the `patience`, and for held controls the `steadiness`.
//!
//! `costs` fits costs to `examples`, and `proven` says by `polls` how many to fit. `voting` chooses the level's other keys.

mod costs;
mod examples;
mod polls;
mod proven;
mod rarity;
mod steered;
mod voting;

use std::f32::consts::LN_2;

use costs::LearnedCost;
use examples::{Aspect, Examples};
use polls::Poll;
use serde::Serialize;

use super::exam::Exam;
use super::{Settings, chains_and_waits};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits;
use crate::base::progress::Progress;
use crate::base::warning::{Warning, WarningKind};
use crate::design::change::{Change, ListEntry};
use crate::design::holds::{self, HeldFrames};
use crate::design::loops;
use crate::design::steps::StepTable;
use crate::model::profile::{Confidence, Cost, Nearest, Profile, Search};

/// The most levels in a tuned ladder.
const MOST_LEVELS: usize = 8;
/// The `halving` for which costs are learned. It is large so that whole numbers can hold small costs.
const HALVING: u32 = 100;
/// A learned cost of 1 divides a vote by e. This is that cost as the profile has it.
const SCALE: f32 = HALVING as f32 / LN_2;
/// The highest learned cost that a profile can hold.
const DEAREST: f32 = limits::COST as f32 / SCALE;
/// An attribute with less of the attention than this is not worth a line.
const LEAST_SHARE: f32 = 0.005;
/// The least [importance](LearnedCost::importance) of an attribute that the designer requires, and of one that is [`steered`].
const REQUIRED_IMPORTANCE: f32 = 0.5;
const STEERED_IMPORTANCE: f32 = 0.8;
/// With fewer steps than this, it is no news that nothing predicts the action.
const ENOUGH_TO_TELL: usize = 50;
/// Frames asked about in order to choose the steadiness.
const TRIAL_FRAMES: usize = 25_000;
/// The share of decisions that a level above a wait answers.
const FAMILIAR: f32 = 0.98;

/// An attribute that an agent pays attention to.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Attention {
    /// Its name.
    pub attribute: String,
    /// Its part in what a step taken at random costs, from 0 to 1.
    pub share: f64,
}

/// What the last nearest level of `profile`, if it has any, pays attention to in these steps, most first.
pub(super) fn attention(steps: &StepTable, profile: &Profile) -> Vec<Attention> {
    let Some(level) = profile.confidence.iter().rfind(|level| !level.search.costs().is_empty()) else {
        return Vec::new();
    };
    let aspects: Vec<Aspect> =
        level.search.costs().iter().map(|cost| Aspect::Attribute(cost.attribute)).collect();
    let spreads = Examples::of(steps, &aspects).spreads();
    let mut attention = Vec::new();
    for (cost, spread) in level.search.costs().iter().zip(spreads).filter(|(cost, _)| cost.cost > 0) {
        let attribute = profile.attributes[cost.attribute].name.clone();
        attention.push(Attention { attribute, share: f64::from(cost.cost) * f64::from(spread) });
    }
    let total: f64 = attention.iter().map(|attention| attention.share).sum();
    for attention in &mut attention {
        attention.share /= total.max(f64::MIN_POSITIVE);
    }
    attention.sort_by(|a, b| b.share.total_cmp(&a.share));
    attention
}

/// The attributes that must get a cost, and those that get a cost of 0.
fn required_and_forbidden(
    steps: &StepTable,
    profile: &Profile,
    settings: &Settings,
) -> Result<[Vec<usize>; 2]> {
    let places =
        |names: &[String]| names.iter().map(|name| profile.attribute(name)).collect::<Result<Vec<_>>>();
    let (required, mut forbidden) = (places(&settings.required)?, places(&settings.forbidden)?);
    if let Some(&both) = required.iter().find(|attribute| forbidden.contains(attribute)) {
        let cause = format!("`{}` is both required and forbidden", profile.attributes[both].name);
        return Err(Error::new(ErrorKind::Argument, cause));
    }
    if profile.recording.every_frame {
        let open = |it: &usize| !(required.contains(it) || forbidden.contains(it) || profile.misleads(*it));
        let echoes = Vec::from_iter(steered::echoes(steps.knowledge).into_iter().filter(open));
        // They are better than seeing nothing.
        if echoes.len() < (0..profile.attributes.len()).filter(open).count() {
            forbidden.extend(echoes);
        }
    }
    Ok([required, forbidden])
}

/// The attributes that may get a cost.
fn candidates(
    steps: &StepTable,
    profile: &Profile,
    [required, forbidden]: &[Vec<usize>; 2],
) -> Result<Vec<LearnedCost>> {
    let steered =
        if profile.recording.every_frame { steered::attributes(steps.knowledge) } else { Vec::new() };
    let (mut terms, mut sees_the_game) = (Vec::new(), false);
    for attribute in (0..profile.attributes.len()).filter(|attribute| !forbidden.contains(attribute)) {
        let is_required = required.contains(&attribute);
        if is_required || !profile.misleads(attribute) {
            let least = steered.contains(&attribute).then_some(STEERED_IMPORTANCE);
            terms.push(LearnedCost::new(
                Aspect::Attribute(attribute),
                least.or(is_required.then_some(REQUIRED_IMPORTANCE)),
            ));
            sees_the_game |= !profile.misleads(attribute);
        }
    }
    if !terms.is_empty() && !sees_the_game {
        let cause = "an agent that holds its controls must see something of the game, and not only its own past actions";
        return Err(Error::new(ErrorKind::Argument, cause));
    }
    Ok(terms)
}

/// The profile with a nearest level that is learned from the exam's steps.
pub(crate) fn propose(
    exam: &Exam,
    profile: &Profile,
    settings: &Settings,
    progress: &Progress,
    warnings: &mut Vec<Warning>,
) -> Result<Profile> {
    let steps = exam.steps();
    let named = required_and_forbidden(&steps, profile, settings)?;
    let proven = proven::fit(&steps, candidates(&steps, profile, &named)?, settings.effort, progress)?;
    if !proven.predicts && steps.rows.len() >= ENOUGH_TO_TELL {
        let text = "nothing that the player saw predicts the action better than chance, so every attribute has an \
                    equal say; record more play, or add a column for what the player goes by";
        warnings.push(Warning::new(WarningKind::Unpredictable, text));
    }
    let (learned, mut costs) = written(proven.costs);
    // A cost of 0 keeps an attribute from the network too.
    let [_, forbidden] = &named;
    costs.extend(forbidden.iter().map(|&attribute| Cost { attribute, cost: 0 }));
    let level = Nearest::new(1, costs);
    let search = voting::choose(exam, profile, level, &named.concat(), proven.predicts, progress)?;
    let polls = || Poll::all(&steps, &learned, |_| true);
    let mut tuned = Change::Ladder(ladder(profile, settings, search, polls), None).apply(profile)?;
    if profile.play.patience.is_some() {
        tuned = Change::Patience(loops::patience(steps.knowledge, &tuned)).apply(&tuned)?;
    }
    if !profile.recording.every_frame {
        return Ok(tuned);
    }
    let frames = HeldFrames::from_iter(exam.replay(&tuned, TRIAL_FRAMES, HeldFrames::of)?);
    let comment =
        "The steadier the agent, the longer it holds an action when the odds are in doubt.".to_owned();
    Change::apply_all(
        &[Change::Steadiness(frames.enough_steadiness()), Change::Comment("play", 0, comment)],
        &tuned,
    )
}

/// The costs that are worth a line, rounded: as they were learned, and as the profile has them.
fn written(mut learned: Vec<LearnedCost>) -> (Vec<LearnedCost>, Vec<Cost>) {
    let total: f32 = learned.iter().map(LearnedCost::importance).sum();
    let least = LEAST_SHARE.min(0.5 / learned.len() as f32) * total;
    learned.retain(|term| term.must_stay() || term.importance() > least);
    let mut costs = Vec::new();
    for term in &mut learned {
        let Aspect::Attribute(attribute) = term.aspect else { continue };
        let whole = (term.cost * SCALE).round().max(1.0);
        costs.push(Cost { attribute, cost: whole as u32 });
        term.cost = whole / SCALE;
    }
    (learned, costs)
}

/// The nearest level, under the levels that tuning keeps.
fn ladder(
    profile: &Profile,
    settings: &Settings,
    search: Nearest,
    polls: impl Fn() -> Vec<Poll>,
) -> Vec<Confidence> {
    let (mut ladder, waits) = chains_and_waits(profile, settings.most_levels.min(MOST_LEVELS));
    if !waits.is_empty() && ladder.len() + waits.len() + 2 <= settings.most_levels {
        // A level without `within` always answers, so a wait under it would never be reached.
        let mut cheapest: Vec<f32> = polls().iter().map(Poll::cheapest).collect();
        cheapest.sort_by(f32::total_cmp);
        let familiar = cheapest.get((cheapest.len() as f32 * FAMILIAR) as usize).unwrap_or(&0.0);
        let within = Some(((familiar * SCALE) as u32).min(limits::TOTAL_COST));
        let name = Some("familiar moments".to_owned());
        ladder.push(Confidence { name, search: Search::Nearest(Nearest { within, ..search.clone() }) });
        ladder.extend(waits);
    }
    ladder.push(Confidence { name: Some("most alike".to_owned()), search: Search::Nearest(search) });
    ladder
}

/// Changes that cost prediction little and may matter much in play, for a trial to choose among: how closely the agent
/// keeps to the very nearest steps, and how steadily it chooses. Each comes with the setting that it makes.
pub(crate) fn variations(profile: &Profile) -> Vec<(String, Change)> {
    let mut variations = Vec::new();
    for (at, level) in profile.confidence.iter().enumerate() {
        let Search::Nearest(own) = &level.search else { continue };
        let sharper = Nearest { halving: own.halving.div_ceil(3), ..own.clone() };
        let fewer = Nearest { steps: own.steps.div_ceil(4).max(own.min_count), ..own.clone() };
        let names = [format!("halving = {}", sharper.halving), format!("nearest = {}", fewer.steps)];
        for (name, nearest) in names.into_iter().zip([sharper, fewer]).filter(|(_, other)| other != own) {
            let level = Confidence { name: level.name.clone(), search: Search::Nearest(nearest) };
            variations.push((name, Change::Replace(at, ListEntry::Confidence(level))));
        }
        break;
    }
    for steadiness in holds::either_side(profile.play.steadiness).filter(|_| profile.recording.every_frame) {
        variations.push((format!("steadiness = {steadiness}"), Change::Steadiness(steadiness)));
    }
    variations
}
