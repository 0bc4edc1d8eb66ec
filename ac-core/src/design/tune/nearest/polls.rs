//! Asking the other folds about a step, as a nearest level would. Lists of costs are chosen by the answers.

use super::costs::{self, LearnedCost, mixed};
use super::examples::Neighbour;
use crate::base::hash;
use crate::design::steps::StepTable;

/// Steps asked about, at most.
const MOST_ASKED: usize = 4000;
/// The steps that vote.
const VOTERS: usize = 64;

struct Voter {
    cost: f32,
    agrees: bool,
    /// How often its action was done overall, and so how often it would agree by chance.
    share: f32,
}

/// The steps of other folds that are nearest to one step.
pub(super) struct Poll {
    /// The cheapest first. There is at least one.
    voters: Vec<Voter>,
    /// How often the step's own action was done overall.
    share: f32,
}

impl Poll {
    /// Polls for the steps of the folds that `is_asked` picks.
    pub(super) fn all(steps: &StepTable, costs: &[LearnedCost], is_asked: impl Fn(u32) -> bool) -> Vec<Self> {
        let examples = costs::examples(steps, costs);
        let costs: Vec<f32> = costs.iter().map(|it| it.cost).collect();
        let folds = examples.folds.iter().filter(|(fold, _)| is_asked(*fold));
        let mut asked: Vec<usize> = folds.flat_map(|(_, steps)| steps.clone()).collect();
        if asked.len() > MOST_ASKED {
            asked = (0..MOST_ASKED as u64)
                .map(|draw| asked[hash::chain(draw, 3) as usize % asked.len()])
                .collect();
        }
        let poll = |step: usize, neighbours: Vec<Neighbour>| {
            let mut voters = Vec::new();
            for other in neighbours {
                let (agrees, share) = (examples.act_alike(step, other.step), examples.share(other.step));
                voters.push(Voter { cost: other.cost, agrees, share });
            }
            voters.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            (!voters.is_empty()).then(|| Self { voters, share: examples.share(step) })
        };
        examples.with_neighbours(&asked, &costs, VOTERS, poll).into_iter().flatten().collect()
    }

    /// What the nearest step costs.
    pub(super) fn cheapest(&self) -> f32 {
        self.voters[0].cost
    }

    /// The log loss.
    pub(super) fn loss(&self) -> f32 {
        -libm::logf(mixed(self.mean(|voter| f32::from(voter.agrees)), self.share))
    }

    /// The odds that they give to the step's action, less what their votes would give it by chance.
    pub(super) fn edge(&self) -> f32 {
        self.mean(|voter| f32::from(voter.agrees) - voter.share)
    }

    /// The mean of a value by votes. Steps that tie with the last of the voters vote too.
    fn mean(&self, value: impl Fn(&Voter) -> f32) -> f32 {
        let last = self.voters[VOTERS.min(self.voters.len()) - 1].cost;
        let (mut total, mut sum) = (0.0, 0.0);
        for voter in self.voters.iter().take_while(|voter| voter.cost <= last) {
            let vote = libm::expf(self.cheapest() - voter.cost);
            total += vote;
            sum += vote * value(voter);
        }
        sum / total
    }
}
