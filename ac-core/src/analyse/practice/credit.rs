//! Each step's merit: how much better than expected things went after it, in standard deviations.

use foldhash::HashMap;

use super::playing::Played;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::model::knowledge::{Knowledge, RecordingHash, Step};
use crate::model::network::value::{self, Example};

/// A reward keeps this much of its worth for each change of action that it lies ahead. Time is counted so because a
/// frame is a whole move in one game, and a sixtieth of a second in another.
const DISCOUNT: f64 = 0.93;
/// Likewise, how much of a later surprise is put down to a step.
const TRACE: f64 = 0.6;
/// The merit of a step that is not the agent's own.
const NONE: f64 = f64::NEG_INFINITY;

/// For each run, the merit of each of its steps.
pub(super) type Merits = Vec<Vec<f64>>;

/// With only the runs' scores to go by, every step shares its run's merit. So little must be told more sharply.
pub(super) fn of_runs(runs: &[Played]) -> Merits {
    let mut scores: Vec<f64> = runs.iter().map(|run| run.score).collect();
    let differ = standardize(&mut scores);
    let merits = |(run, score): (&Played, f64)| {
        let merit = if differ { 2.0 * score - 1.5 } else { 0.0 };
        run.steps.steps().map(|step| run.reward(step).map_or(NONE, |_| merit)).collect()
    };
    runs.iter().zip(scores).map(merits).collect()
}

/// From the rewards that followed each step. `None` if there were none. An action lasts `pace` frames on average.
pub(super) fn of_steps(runs: &[Played], pace: f64, progress: &Progress) -> Result<Option<Merits>> {
    let parts: Vec<Knowledge> = runs.iter().map(|run| run.steps.clone()).collect();
    let all = Knowledge::joined(parts[0].profile(), &parts)?;
    let places: HashMap<RecordingHash, usize> = runs.iter().map(|run| run.hash).zip(0..).collect();
    let with_reward = |step: Step<'_>| runs[places[&step.origin.hash]].reward(step);
    let (steps, mut rewards): (Vec<Step>, Vec<f64>) =
        all.steps().filter_map(|step| Some((step, with_reward(step)?))).unzip();
    centre_openings(&steps, &mut rewards);
    if rewards.iter().all(|&reward| reward == 0.0) {
        return Ok(None);
    }
    // How much of what comes after a step counts for it: nothing once its take is over.
    let carried = |place: usize, share: f64| match steps.get(place + 1) {
        Some(next) if next.follows => libm::pow(share, frames(steps[place]) / pace),
        _ => 0.0,
    };
    let to_come = summed_back(rewards.clone(), |place| carried(place, DISCOUNT));
    let examples = steps.iter().zip(to_come).zip(time_left(&steps)).map(|((&step, to_come), left)| Example {
        step,
        lateness: libm::pow(DISCOUNT, left / pace) as f32,
        to_come,
    });
    let expected = value::expected(&all, &Vec::from_iter(examples), progress)?;
    let surprise = |place: usize| {
        rewards[place] + carried(place, DISCOUNT) * expected.get(place + 1).unwrap_or(&0.0) - expected[place]
    };
    let mut gains = summed_back((0..steps.len()).map(surprise).collect(), |it| carried(it, DISCOUNT * TRACE));
    standardize(&mut gains);

    let (mut merits, mut gains) = (vec![Vec::new(); runs.len()], gains.into_iter());
    for step in all.steps() {
        merits[places[&step.origin.hash]].push(with_reward(step).and_then(|_| gains.next()).unwrap_or(NONE));
    }
    Ok(Some(merits))
}

fn frames(step: Step) -> f64 {
    step.duration.max(1).into()
}

/// How long these steps go on without a change of action, on average.
pub(super) fn pace(knowledge: &Knowledge) -> f64 {
    let (mut total, mut changes, mut last) = (0.0, 0.0, None);
    for step in knowledge.steps() {
        total += frames(step);
        changes += f64::from(last.replace(step.action_code) != Some(step.action_code) || !step.follows);
    }
    (total / changes).max(1.0)
}

/// A score that starts from 100 is no reward for a take's first step.
fn centre_openings(steps: &[Step], rewards: &mut [f64]) {
    let openings: Vec<usize> = (0..steps.len()).filter(|&place| !steps[place].follows).collect();
    let mean = openings.iter().map(|&place| rewards[place]).sum::<f64>() / openings.len() as f64;
    openings.into_iter().for_each(|place| rewards[place] -= mean);
}

/// The frames from each step until the longest take ended. Its own take's end would give away how it went.
fn time_left(steps: &[Step]) -> Vec<f64> {
    let (mut starts, mut now, mut longest) = (Vec::new(), 0.0, 0.0_f64);
    for &step in steps {
        let start = if step.follows { now } else { 0.0 };
        starts.push(start);
        now = start + frames(step);
        longest = longest.max(now);
    }
    starts.into_iter().map(|start| longest - start).collect()
}

/// Each value plus its `share` of the sum after it.
fn summed_back(mut values: Vec<f64>, share: impl Fn(usize) -> f64) -> Vec<f64> {
    for place in (1..values.len()).rev() {
        values[place - 1] += share(place - 1) * values[place];
    }
    values
}

/// Gives the values a mean of 0 and a standard deviation of 1. If they are all alike it makes them 0, and returns false.
fn standardize(values: &mut [f64]) -> bool {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let spread =
        (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len() as f64).sqrt();
    let differ = spread.is_normal() && spread > 1e-9 * mean.abs();
    values.iter_mut().for_each(|value| *value = if differ { (*value - mean) / spread } else { 0.0 });
    differ
}
