//! Fitting only as many costs as prove themselves on play that they were not fitted to.
//!
//! Descent raises the very odds that a replay of the learned play measures. Given few steps and many attributes, it
//! finds costs under which even random moves look predictable there. So the fit is first tried with some folds kept from
//! it, in ever shorter lists, and the answers for those folds decide which list, if any, is fitted to all the play.

use super::costs::{self, LearnedCost};
use super::polls::Poll;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::design::steps::StepTable;

/// The folds are kept from the fit in this many groups, one group at a time.
const GROUPS: u32 = 4;
/// The lengths of the shorter lists.
const SHORTER: [usize; 4] = [8, 4, 2, 1];
/// With this many decisions for each attribute a fit cannot learn them by heart, so no shorter list is tried. Where
/// there is no list to choose, one quick try that beats chance is enough.
const PLENTY: usize = 100;
/// An edge of this many standard errors is more than chance.
const BEYOND_CHANCE: f32 = 2.5;

/// Costs for all the play.
pub(super) struct Proven {
    pub(super) costs: Vec<LearnedCost>,
    /// Whether they predict the action better than chance. If not, they are unfitted.
    pub(super) predicts: bool,
}

/// How one list of costs answers for steps that it was not fitted to, step by step.
#[derive(Default)]
struct Answers {
    losses: Vec<f32>,
    edges: Vec<f32>,
}

impl Answers {
    fn add(&mut self, steps: &StepTable, costs: &[LearnedCost], group: u32) {
        for poll in Poll::all(steps, costs, |fold| fold % GROUPS == group) {
            self.losses.push(poll.loss());
            self.edges.push(poll.edge());
        }
    }

    fn predicts(&self) -> bool {
        standard_errors(&self.edges) > BEYOND_CHANCE
    }

    /// Whether its loss is within one standard error of the other's.
    fn is_as_good_as(&self, other: &Self) -> bool {
        standard_errors(&Vec::from_iter(self.losses.iter().zip(&other.losses).map(|(a, b)| a - b))) < 1.0
    }

    fn loss(&self) -> f32 {
        self.losses.iter().sum::<f32>() / self.losses.len() as f32
    }
}

/// By how many standard errors the mean of `values` is over 0.
fn standard_errors(values: &[f32]) -> f32 {
    let squares: f32 = values.iter().map(|value| value * value).sum();
    values.iter().sum::<f32>() / squares.sqrt().max(1e-6)
}

pub(super) fn fit(
    steps: &StepTable,
    open: Vec<LearnedCost>,
    effort: f64,
    progress: &Progress,
) -> Result<Proven> {
    let holds = steps.knowledge.profile().recording.every_frame;
    // With held controls, a short list that predicts as well does not play as well.
    let shorter = Vec::from_iter(SHORTER.into_iter().filter(|&length| !holds && length < open.len()));
    let lists = |steps: &StepTable, effort, shorter: &[usize]| -> Result<Vec<Vec<LearnedCost>>> {
        let mut lists = vec![costs::learn(steps, open.clone(), effort, progress)?];
        for &length in shorter {
            lists.push(costs::narrow(steps, lists[lists.len() - 1].clone(), length, progress)?);
        }
        Ok(lists)
    };
    let try_out = |groups: u32, effort, shorter: &[usize]| -> Result<Vec<Answers>> {
        let mut answers = Vec::from_iter((0..=shorter.len()).map(|_| Answers::default()));
        for group in 0..groups {
            let seen = steps.only(|row| row.fold % GROUPS != group);
            if !seen.rows.is_empty() {
                for (answers, costs) in answers.iter_mut().zip(lists(&seen, effort, shorter)?) {
                    answers.add(steps, &costs, group);
                }
            }
        }
        Ok(answers)
    };

    let has_no_choice = holds || steps.rows.len() >= PLENTY * open.len();
    let is_plain = has_no_choice && try_out(1, 0.0, &[])?[0].predicts();
    let chosen = if is_plain { Some(0) } else { shortest_good(&try_out(GROUPS, effort, &shorter)?) };
    if let Some(chosen) = chosen {
        return Ok(Proven {
            costs: lists(steps, effort, &shorter[..chosen])?.swap_remove(chosen),
            predicts: true,
        });
    }
    let (costs, mut answers) = (costs::unfitted(steps, open), Answers::default());
    (0..GROUPS).for_each(|group| answers.add(steps, &costs, group));
    Ok(Proven { costs, predicts: answers.predicts() })
}

/// Of the lists that predict, the last that is as good as the best.
fn shortest_good(lists: &[Answers]) -> Option<usize> {
    let best = lists.iter().filter(|list| list.predicts()).min_by(|a, b| a.loss().total_cmp(&b.loss()))?;
    lists.iter().rposition(|list| list.predicts() && list.is_as_good_as(best))
}
