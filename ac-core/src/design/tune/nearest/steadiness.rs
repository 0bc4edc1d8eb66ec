//! Choosing the steadiness at which an agent changes its action about as often as its trainer did.

use crate::base::error::Result;
use crate::base::hash;
use crate::base::symbol::Symbol;
use crate::design::tune::parts::Exam;
use crate::model::profile::Profile;
use crate::play::decide::Steady;
use crate::play::replay::Replay;

/// The agent may change this many times as often. Any steadiness makes it react later, so it errs on the quick side.
const MORE_CHANGES: f64 = 1.2;

/// If an action's odds rise by more than this as soon as it has begun, the situation shows what the player is doing.
/// The odds then hold an action by themselves, and any steadiness on top of that would only make the agent late.
const SELF_EVIDENT: f64 = 0.4;

/// The agent's odds among held actions at one frame, and what the trainer did.
struct Frame {
    weights: Vec<(Symbol, i64)>,
    done: Symbol,
    /// Whether it comes right after the frame before it in the list.
    follows: bool,
}

/// The least steadiness that is enough, on recordings whose own steps are left out.
pub(super) fn choose(exam: &Exam, profile: &Profile) -> Result<f64> {
    let frames: Vec<Frame> = exam.replay(profile, held_frames)?.into_iter().flatten().collect();
    let trainers = frames.windows(2).filter(|pair| pair[1].follows && pair[0].done != pair[1].done).count();

    if gain_after_a_turn(&frames) > SELF_EVIDENT {
        return Ok(0.0);
    }
    let mut steadiness = 0.25;
    while steadiness < 60.0 && changes(&frames, steadiness) as f64 > MORE_CHANGES * trainers as f64 {
        steadiness += if steadiness < 5.0 { 0.25 } else { 1.0 };
    }
    Ok(steadiness)
}

fn held_frames(replay: &Replay) -> Vec<Frame> {
    let settings = replay.index().knowledge().profile().recording();
    let (mut frames, mut last_take) = (Vec::new(), None);
    for (moment, decision) in replay.script().moments().iter().zip(replay.decisions()) {
        let done = moment.action.as_deref().map(Symbol::of_label).filter(|&action| settings.is_held(action));
        let weights =
            decision.odds.iter().map(|(action, odds)| (Symbol::of_label(action), (odds * 1e9) as i64 + 1));
        let weights: Vec<_> = weights.filter(|&(action, _)| settings.is_held(action)).collect();
        match done.filter(|_| !weights.is_empty()) {
            Some(done) => {
                frames.push(Frame { weights, done, follows: last_take == Some(moment.take) });
                last_take = Some(moment.take);
            }
            None => last_take = None,
        }
    }
    frames
}

impl Frame {
    /// The odds of what was done.
    fn odds(&self) -> f64 {
        let own =
            self.weights.iter().find(|(action, _)| *action == self.done).map_or(0, |(_, weight)| *weight);
        own as f64 / self.weights.iter().map(|(_, weight)| weight).sum::<i64>() as f64
    }
}

/// By how much the odds of a new action rise, on average, from its first frame to its second.
fn gain_after_a_turn(frames: &[Frame]) -> f64 {
    let (mut gain, mut turns) = (0.0, 0);
    for [before, first, second] in frames.array_windows() {
        if first.follows && second.follows && before.done != first.done && first.done == second.done {
            gain += second.odds() - first.odds();
            turns += 1;
        }
    }
    gain / f64::from(turns.max(1))
}

/// How often an agent with these odds would change its action.
fn changes(frames: &[Frame], steadiness: f64) -> usize {
    let (mut steady, mut changes) = (Steady::default(), 0);
    for (number, frame) in (0..).zip(frames) {
        if !frame.follows {
            steady.held = Some(frame.done);
        }
        let held = steady.held;
        let chosen =
            steady.choose(frame.weights.iter().copied(), frame.done, steadiness, hash::chain(number, 0));
        changes += usize::from(frame.follows && held != Some(chosen));
    }
    changes
}
