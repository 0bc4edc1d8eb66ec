//! Tuning a nearest level: its `costs`, how many steps vote, and for held controls the `steadiness`.

mod costs;
mod examples;
mod rarity;
mod steered;

use std::f32::consts::LN_2;

use costs::Term;
use examples::{Aspect, Examples};
use rayon::prelude::*;
use serde::Serialize;

use super::Settings;
use super::parts::{Exam, Part, is_misleading};
use super::write;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::{hash, limits};
use crate::design::holds::HeldFrames;
use crate::model::knowledge::Knowledge;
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
/// The least [importance](Term::importance) of an attribute that the designer requires, and of one that is [`steered`].
const REQUIRED_IMPORTANCE: f32 = 0.5;
const STEERED_IMPORTANCE: f32 = 0.8;
/// The choices for how many steps vote. Fewer are quicker, and easier to read in an explanation.
const VOTERS: [usize; 5] = [16, 32, 64, 128, 256];
/// So the fewest are taken whose log loss is within this share of the best.
const LOSS_FOR_FEWER: f32 = 0.005;
/// With held controls, neighbouring frames come in bunches, and log loss says little about play.
const HELD_VOTERS: u32 = 64;
/// Votes also fall faster there than is best for log loss. Over many frames, chance in the odds evens out, but a blur does not.
const HELD_HALVING: u32 = 60;
/// And faster still where the only controls are axes. An axis is a mean of votes, which the many steps at rest would
/// otherwise pull towards no correction at all.
const AXES_HALVING: u32 = 15;
/// Steps asked about in order to choose the number of voters, and frames in order to choose the steadiness.
const TRIAL_STEPS: usize = 4000;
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
pub(super) fn attention(knowledge: &Knowledge, profile: &Profile) -> Vec<Attention> {
    let Some(level) = profile.confidence().iter().rfind(|level| !level.search.costs().is_empty()) else {
        return Vec::new();
    };
    let aspects: Vec<Aspect> =
        level.search.costs().iter().map(|cost| Aspect::Attribute(cost.attribute)).collect();
    let spreads = Examples::of(knowledge, &aspects, costs::most_steps(aspects.len())).spreads();
    let mut attention = Vec::new();
    for (cost, spread) in level.search.costs().iter().zip(spreads).filter(|(cost, _)| cost.cost > 0) {
        let attribute = profile.attributes()[cost.attribute].name.clone();
        attention.push(Attention { attribute, share: f64::from(cost.cost) * f64::from(spread) });
    }
    let total: f64 = attention.iter().map(|attention| attention.share).sum();
    for attention in &mut attention {
        attention.share /= total.max(f64::MIN_POSITIVE);
    }
    attention.sort_by(|a, b| b.share.total_cmp(&a.share));
    attention
}

/// The attributes that may get a cost.
fn candidates(profile: &Profile, settings: &Settings) -> Result<Vec<Term>> {
    let places =
        |names: &[String]| names.iter().map(|name| profile.attribute(name)).collect::<Result<Vec<_>>>();
    let (required, forbidden) = (places(&settings.required)?, places(&settings.forbidden)?);
    if let Some(&both) = required.iter().find(|attribute| forbidden.contains(attribute)) {
        let cause = format!("`{}` is both required and forbidden", profile.attributes()[both].name);
        return Err(Error::new(ErrorKind::Argument, cause));
    }
    let (mut terms, mut sees_the_game) = (Vec::new(), false);
    for attribute in (0..profile.attributes().len()).filter(|attribute| !forbidden.contains(attribute)) {
        let is_required = required.contains(&attribute);
        if is_required || !is_misleading(profile, attribute) {
            terms.push(Term::new(Aspect::Attribute(attribute), is_required.then_some(REQUIRED_IMPORTANCE)));
            sees_the_game |= !is_misleading(profile, attribute);
        }
    }
    if !terms.is_empty() && !sees_the_game {
        let cause = "an agent that holds its controls must see something of the game, and not only its own past actions";
        return Err(Error::new(ErrorKind::Argument, cause));
    }
    Ok(terms)
}

/// The progress that [`propose`] makes.
pub(crate) fn work(profile: &Profile, settings: &Settings) -> Result<u64> {
    Ok(costs::rounds(candidates(profile, settings)?.len(), settings.effort))
}

/// The profile with a nearest level that is learned from these parts.
pub(crate) fn propose(
    parts: &[Part],
    profile: &Profile,
    settings: &Settings,
    progress: &Progress,
) -> Result<Profile> {
    let exam = Exam::new(parts, parts, profile, TRIAL_FRAMES)?;
    let mut terms = candidates(profile, settings)?;
    if profile.recording().every_frame {
        let steered = steered::attributes(exam.knowledge());
        for term in &mut terms {
            if steered.iter().any(|&attribute| term.aspect == Aspect::Attribute(attribute)) {
                term.least_importance = Some(STEERED_IMPORTANCE);
            }
        }
    }
    let mut terms = costs::learn(exam.knowledge(), terms, settings.effort, progress)?;
    let total: f32 = terms.iter().map(Term::importance).sum();
    terms.retain(|term| term.must_stay() || term.importance() > LEAST_SHARE * total);
    let mut costs = Vec::new();
    for term in &mut terms {
        let Aspect::Attribute(attribute) = term.aspect else { continue };
        let whole = (term.cost * SCALE).round().max(1.0);
        costs.push(Cost::new(attribute, whole as u32));
        term.cost = whole / SCALE;
    }
    let (voters, familiar) = try_voters(exam.knowledge(), &terms);
    let recording = profile.recording();
    let search = if recording.every_frame {
        let has_only_axes = recording.acting_columns().count() == recording.axes.len();
        Nearest {
            halving: if has_only_axes { AXES_HALVING } else { HELD_HALVING },
            ..Nearest::new(HELD_VOTERS, costs)
        }
    } else {
        Nearest { halving: HALVING, ..Nearest::new(voters as u32, costs) }
    };
    let (mut ladder, waits) = write::chains_and_waits(profile, settings.most_levels.min(MOST_LEVELS));
    if !waits.is_empty() && ladder.len() + waits.len() + 2 <= settings.most_levels {
        // A level without `within` always answers, so a wait under it would never be reached.
        let within = Some(((familiar * SCALE) as u32).min(limits::TOTAL_COST));
        let name = Some("familiar moments".to_owned());
        ladder.push(Confidence { name, search: Search::Nearest(Nearest { within, ..search.clone() }) });
        ladder.extend(waits);
    }
    ladder.push(Confidence { name: Some("most alike".to_owned()), search: Search::Nearest(search) });
    let mut tuned = write::with_confidence(profile, &ladder)?;
    if profile.recording().every_frame {
        let frames = HeldFrames::from_iter(exam.replay(&tuned, HeldFrames::of)?);
        tuned = write::with_steadiness(&tuned, frames.enough_steadiness())?;
    }
    Ok(tuned)
}

/// The best number of voters, and the cost within which nearly every step has a neighbour.
fn try_voters(knowledge: &Knowledge, terms: &[Term]) -> (usize, f32) {
    let examples = costs::examples(knowledge, terms);
    let costs: Vec<f32> = terms.iter().map(|term| term.cost).collect();
    let trial = |number: usize| {
        let step = if examples.len() <= TRIAL_STEPS {
            number
        } else {
            hash::chain(number as u64, 3) as usize % examples.len()
        };
        let mut neighbours = examples.neighbours(step, &costs, VOTERS[VOTERS.len() - 1]);
        neighbours.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let cheapest = neighbours.first()?.cost;
        let losses = VOTERS.map(|voters| {
            let last = neighbours[voters.min(neighbours.len()) - 1].cost;
            let (mut total, mut agreeing) = (0.0, 0.0);
            for neighbour in neighbours.iter().take_while(|neighbour| neighbour.cost <= last) {
                let vote = libm::expf(cheapest - neighbour.cost);
                total += vote;
                agreeing += if examples.act_alike(step, neighbour.step) { vote } else { 0.0 };
            }
            -libm::logf(costs::mixed(agreeing / total, examples.share(step)))
        });
        Some((losses, cheapest))
    };
    let trials: Vec<_> = (0..TRIAL_STEPS.min(examples.len())).into_par_iter().filter_map(trial).collect();
    let losses: Vec<f32> =
        (0..VOTERS.len()).map(|choice| trials.iter().map(|(losses, _)| losses[choice]).sum()).collect();
    let best = losses.iter().copied().fold(f32::INFINITY, f32::min);
    let choice = losses.iter().position(|&loss| loss <= best * (1.0 + LOSS_FOR_FEWER)).unwrap_or(0);
    let mut cheapest: Vec<f32> = trials.iter().map(|(_, cheapest)| *cheapest).collect();
    cheapest.sort_by(f32::total_cmp);
    (VOTERS[choice], cheapest.get((cheapest.len() as f32 * FAMILIAR) as usize).copied().unwrap_or(0.0))
}
