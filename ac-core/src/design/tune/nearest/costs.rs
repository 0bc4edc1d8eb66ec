//! Learning what each attribute should cost, by neighbourhood components analysis.
//!
//! A step's neighbours in the other folds vote, each by e to the power of minus its cost. Gradient descent on the
//! logarithms of the costs raises the odds that they give to the step's own action. Between spells of descent, the
//! attributes that matter least are dropped, until the list is short. Only plain arithmetic in a fixed order is used,
//! so every machine learns the same costs.

use super::examples::{Aspect, Examples, Neighbour};
use super::rarity::Rarity;
use crate::base::error::Result;
use crate::base::hash;
use crate::base::progress::Progress;
use crate::design::steps::StepTable;
use crate::play::replay::SHARES_MIXED_IN;

/// A person can still read and tune this many costs. A game with very many attributes gets the second number.
const MOST_ATTRIBUTES: [usize; 2] = [16, 24];
/// Steps asked about in one round of descent.
const BATCH: u64 = 128;
/// Neighbours that vote, at least.
const VOTERS: usize = 128;
/// Rounds of the first and of the last spell, at an effort of 1. Those between have a quarter as many.
const ROUNDS: f64 = 80.0;
/// Rounds that fit costs again after some have been dropped.
const NARROWING_ROUNDS: u64 = 20;
/// How much a round can change the logarithm of a cost.
const STRIDE: f32 = 0.15;
/// Pulls costs down, so that an attribute which does not help fades away.
const THRIFT: f32 = 0.001;
/// With held controls, what the player is holding predicts the next frame, and so does anything that gives it away, such
/// as the swing of an arm. An agent that leans on those goes on as it was, and stops looking at the game. So these two are
/// priced while the costs are learned, and dropped afterwards: an attribute earns a cost only for what else it tells.
const HOLDING: [Aspect; 2] = [Aspect::Held, Aspect::HeldFor];
/// A vote under this share of the cheapest step's changes nothing.
const NEGLIGIBLE_COST: f32 = 12.0;

/// One aspect's cost, as it is being learned.
#[derive(Clone, Copy)]
pub(super) struct LearnedCost {
    pub(super) aspect: Aspect,
    /// If it has a least [importance](Self::importance), it is never dropped.
    pub(super) least_importance: Option<f32>,
    pub(super) cost: f32,
    /// How far apart two steps typically are.
    spread: f32,
}

impl LearnedCost {
    pub(super) fn new(aspect: Aspect, least_importance: Option<f32>) -> Self {
        Self { aspect, least_importance, cost: 1.0, spread: 0.0 }
    }

    pub(super) fn must_stay(&self) -> bool {
        self.least_importance.is_some()
    }

    /// What it typically costs a step taken at random.
    pub(super) fn importance(&self) -> f32 {
        self.cost * self.spread
    }
}

/// The number of attributes and of rounds in each spell of descent.
fn spells(attributes: usize, effort: f64) -> Vec<(usize, u64)> {
    let long = (ROUNDS * effort).ceil().max(12.0) as u64;
    let mut spells = vec![(attributes, long)];
    let mut left = attributes;
    let most = (attributes / 5).clamp(MOST_ATTRIBUTES[0], MOST_ATTRIBUTES[1]);
    while left > most {
        left = most + (left - most) / 2;
        spells.push((left, long / 4));
    }
    spells.push((left, long));
    spells
}

/// The steps, in the aspects of these costs.
pub(super) fn examples(steps: &StepTable, costs: &[LearnedCost]) -> Examples {
    Examples::of(steps, &Vec::from_iter(costs.iter().map(|it| it.aspect)))
}

/// The costs that are worth keeping, the most important first. There must be steps.
pub(super) fn learn(
    steps: &StepTable,
    mut terms: Vec<LearnedCost>,
    effort: f64,
    progress: &Progress,
) -> Result<Vec<LearnedCost>> {
    let spells = spells(terms.len(), effort);
    if steps.knowledge.profile().recording.every_frame {
        terms.extend(HOLDING.map(|aspect| LearnedCost::new(aspect, Some(0.0))));
    }
    terms.sort_by_key(|term| !term.must_stay());
    descend(steps, unfitted(steps, terms), &spells, progress)
}

/// The `keep` most important of some learned costs, fitted again without the others.
pub(super) fn narrow(
    steps: &StepTable,
    terms: Vec<LearnedCost>,
    keep: usize,
    progress: &Progress,
) -> Result<Vec<LearnedCost>> {
    descend(steps, terms, &[(keep, NARROWING_ROUNDS)], progress)
}

fn descend(
    steps: &StepTable,
    mut terms: Vec<LearnedCost>,
    spells: &[(usize, u64)],
    progress: &Progress,
) -> Result<Vec<LearnedCost>> {
    progress.start(spells.iter().map(|(_, rounds)| rounds).sum());
    let mut descent = Descent { asked: 0, holds: steps.knowledge.profile().recording.every_frame };
    for (number, &(keep, rounds)) in spells.iter().enumerate() {
        terms.sort_by_key(|term| !term.must_stay());
        let holding = terms.iter().filter(|term| HOLDING.contains(&term.aspect)).count();
        terms.truncate((keep + holding).max(terms.iter().filter(|term| term.must_stay()).count()));
        descent.run(&examples(steps, &terms), &mut terms, rounds, number + 1 == spells.len(), progress)?;
        terms.sort_by(|a, b| b.importance().total_cmp(&a.importance()));
    }
    terms.retain(|term| !HOLDING.contains(&term.aspect));
    Ok(terms)
}

/// Costs that owe nothing to the actions: all equally important, and together about as choosy as eight would be.
pub(super) fn unfitted(steps: &StepTable, mut terms: Vec<LearnedCost>) -> Vec<LearnedCost> {
    let importance = (8.0 / terms.len() as f32).min(1.0);
    let spreads = examples(steps, &terms).spreads();
    for (term, spread) in terms.iter_mut().zip(spreads) {
        term.spread = spread;
        // A flag that is seldom set has a tiny spread, and must not begin by outweighing all else.
        term.cost = importance / spread.max(0.2);
    }
    terms
}

struct Descent {
    /// How many steps have been asked about, which seeds the choice of the next.
    asked: u64,
    /// Whether the controls are held. Then nearly every frame repeats the one before, but play is decided where the
    /// action turns, so half of the steps asked about are such turns. Steps also count by their [`Rarity`].
    holds: bool,
}

impl Descent {
    /// Adam's method. If it is to `settle`, the stride shrinks to nothing.
    fn run(
        &mut self,
        examples: &Examples,
        terms: &mut [LearnedCost],
        rounds: u64,
        settle: bool,
        progress: &Progress,
    ) -> Result<()> {
        const MOMENTUM: f32 = 0.8;
        const MEMORY: f32 = 0.95;
        let mut averages = vec![(0.0, 0.0); terms.len()];
        let (mut momentum_power, mut memory_power) = (1.0, 1.0);
        let rarity = self.holds.then(|| Rarity::of(examples));
        for round in 0..rounds {
            let costs: Vec<f32> = terms.iter().map(|term| term.cost).collect();
            let slopes = self.slopes(examples, rarity.as_ref(), &costs);
            let stride = if settle { STRIDE * (rounds - round) as f32 / rounds as f32 } else { STRIDE };
            momentum_power *= MOMENTUM;
            memory_power *= MEMORY;
            for ((term, slope), (mean, square)) in terms.iter_mut().zip(slopes).zip(&mut averages) {
                let slope = slope * term.cost + THRIFT * term.importance();
                *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * slope;
                *square = MEMORY * *square + (1.0 - MEMORY) * slope * slope;
                let direction =
                    *mean / (1.0 - momentum_power) / ((*square / (1.0 - memory_power)).sqrt() + 1e-5);
                term.cost = (term.cost * libm::expf(-stride * direction)).min(super::DEAREST);
                if let Some(least) = term.least_importance {
                    term.cost = term.cost.max(least / term.spread.max(0.2));
                }
            }
            progress.advance(1)?;
        }
        Ok(())
    }

    /// The mean slope of the log loss in each cost, over the next batch of steps.
    fn slopes(&mut self, examples: &Examples, rarity: Option<&Rarity>, costs: &[f32]) -> Vec<f32> {
        let batch = BATCH.min(examples.len() as u64);
        let pick = |number: u64| {
            let random = hash::chain(number, 0) as usize;
            match examples.turns.len() {
                turns @ 1.. if self.holds && number.is_multiple_of(2) => examples.turns[random % turns],
                _ => random % examples.len(),
            }
        };
        let asked: Vec<usize> = (self.asked..self.asked + batch).map(pick).collect();
        let mut each =
            examples.with_neighbours(&asked, costs, VOTERS, |step, near| slopes_at(examples, step, &near));
        if let Some(rarity) = rarity {
            for (&step, slopes) in asked.iter().zip(&mut each) {
                rarity.weigh(examples, step, slopes);
            }
        }
        self.asked += batch;
        (0..costs.len())
            .map(|term| each.iter().map(|slopes| slopes[term]).sum::<f32>() / batch as f32)
            .collect()
    }
}

/// A cost should rise if the neighbours that did something else are further off in its attribute than those that agree.
fn slopes_at(examples: &Examples, step: usize, neighbours: &[Neighbour]) -> Vec<f32> {
    let cheapest = neighbours.iter().map(|neighbour| neighbour.cost).fold(f32::INFINITY, f32::min);
    let mut votes = Vec::with_capacity(neighbours.len());
    let (mut total, mut agreeing) = (0.0, 0.0);
    for neighbour in neighbours.iter().filter(|neighbour| neighbour.cost < cheapest + NEGLIGIBLE_COST) {
        let vote = libm::expf(cheapest - neighbour.cost);
        let agrees = f32::from(examples.act_alike(step, neighbour.step));
        total += vote;
        agreeing += agrees * vote;
        votes.push((neighbour.step, vote, agrees));
    }
    let odds = agreeing / total;
    let scale = (1.0 - SHARES_MIXED_IN as f32) / total / mixed(odds, examples.share(step));
    examples
        .gaps(step, votes.into_iter().map(|(other, vote, agrees)| (other, scale * vote * (agrees - odds))))
}

/// Odds as the log loss counts them.
pub(super) fn mixed(odds: f32, share: f32) -> f32 {
    odds + SHARES_MIXED_IN as f32 * (share - odds)
}
