//! With held controls: how long an agent would hold an action, and the steadiness that makes that as long as its trainer did.

use serde::Serialize;

use crate::base::hash;
use crate::base::symbol::Symbol;
use crate::model::profile::PlaySettings;
use crate::play::decide::{Steady, random};
use crate::play::replay::Replay;

/// The agent may change this many times as often. Any steadiness makes it react later, so it errs on the quick side.
const MORE_CHANGES: f64 = 1.2;

/// If an action's odds rise by more than this as soon as it has begun, the situation shows what the player is doing.
/// The odds then hold an action by themselves, and more steadiness than the least would only make the agent late.
const SELF_EVIDENT: f64 = 0.4;
/// Even this little plays far better than a fresh draw on every frame.
const LEAST: f64 = 0.25;

/// For how many frames an action is held, on average.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Holding {
    /// In the recordings.
    pub recorded: f64,
    /// By an agent that chooses steadily on the same odds. In a game its own actions would change what it sees.
    pub agent: f64,
}

/// A lower and a higher steadiness than the one chosen, which only play can judge.
pub(crate) fn either_side(chosen: f64) -> impl Iterator<Item = f64> {
    [chosen / 2.0, (chosen * 2.0).clamp(0.5, PlaySettings::MOST_STEADINESS)]
        .into_iter()
        .filter(move |&it| it != chosen)
}

/// The agent's odds among held actions at one frame, and what the trainer did.
struct Frame {
    weights: Vec<(Symbol, i64)>,
    done: Symbol,
    /// Whether it comes right after the frame before it in the list.
    follows: bool,
}

impl Frame {
    fn total(&self) -> i64 {
        self.weights.iter().map(|(_, weight)| weight).sum()
    }

    /// The odds of what was done.
    fn odds(&self) -> f64 {
        let own = self.weights.iter().find(|(action, _)| *action == self.done);
        own.map_or(0, |(_, weight)| *weight) as f64 / self.total() as f64
    }

    /// A plain draw by weight.
    fn draw(&self, random: u64) -> Symbol {
        let mut point = (random % self.total() as u64) as i64;
        for &(action, weight) in &self.weights {
            if point < weight {
                return action;
            }
            point -= weight;
        }
        self.done
    }
}

/// The frames of some replays at which an action was held and the agent had an answer.
#[derive(Default)]
pub(crate) struct HeldFrames {
    frames: Vec<Frame>,
    /// Those of the agent that was replayed.
    play: PlaySettings,
}

impl FromIterator<Self> for HeldFrames {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut all = Self::default();
        for part in parts {
            all.frames.extend(part.frames);
            all.play = part.play;
        }
        all
    }
}

impl HeldFrames {
    pub(crate) fn of(replay: &Replay) -> Self {
        let profile = replay.index.knowledge().profile();
        let settings = &profile.recording;
        let (mut frames, mut last_take) = (Vec::new(), None);
        for (moment, decision) in replay.script.moments.iter().zip(&replay.decisions) {
            let done = moment.action.as_deref().map(Symbol::of_label).filter(|&it| settings.is_held(it));
            let odds = decision.odds.iter();
            let weights = odds.map(|(action, odds)| (Symbol::of_label(action), (odds * 1e9) as i64 + 1));
            let weights: Vec<_> = weights.filter(|&(action, _)| settings.is_held(action)).collect();
            match done.filter(|_| !weights.is_empty()) {
                Some(done) => {
                    frames.push(Frame { weights, done, follows: last_take == Some(moment.take) });
                    last_take = Some(moment.take);
                }
                None => last_take = None,
            }
        }
        Self { frames, play: profile.play }
    }

    /// `None` if there are no frames.
    pub(crate) fn holding(&self, steadiness: f64) -> Option<Holding> {
        let starts = self.frames.iter().filter(|frame| !frame.follows).count();
        let mean_hold = |changes: usize| self.frames.len() as f64 / (starts + changes) as f64;
        (starts > 0).then(|| Holding {
            recorded: mean_hold(self.trainers_changes()),
            agent: mean_hold(self.agents_changes(steadiness)),
        })
    }

    /// The least steadiness that is enough.
    pub(crate) fn enough_steadiness(&self) -> f64 {
        if self.shows_what_is_held() {
            return LEAST;
        }
        let most_changes = MORE_CHANGES * self.trainers_changes() as f64;
        let mut steadiness = LEAST;
        while steadiness < 60.0 && self.agents_changes(steadiness) as f64 > most_changes {
            steadiness += if steadiness < 5.0 { 0.25 } else { 1.0 };
        }
        steadiness
    }

    /// Whether the situation shows what the player is already doing.
    pub(crate) fn shows_what_is_held(&self) -> bool {
        self.gain_after_a_turn() > SELF_EVIDENT
    }

    /// By how much the odds of a new action rise, on average, from its first frame to its second.
    fn gain_after_a_turn(&self) -> f64 {
        let (mut gain, mut turns) = (0.0, 0);
        for [before, first, second] in self.frames.array_windows() {
            if first.follows && second.follows && before.done != first.done && first.done == second.done {
                gain += second.odds() - first.odds();
                turns += 1;
            }
        }
        gain / f64::from(turns.max(1))
    }

    fn trainers_changes(&self) -> usize {
        self.frames.array_windows().filter(|[before, now]| now.follows && before.done != now.done).count()
    }

    /// How often an agent with these odds would change its action.
    fn agents_changes(&self, steadiness: f64) -> usize {
        let (mut steady, mut changes) = (Steady::default(), 0);
        let play = PlaySettings { steadiness, ..self.play };
        for (number, frame) in (0..).zip(&self.frames) {
            if !frame.follows {
                steady.held = Some(frame.done);
            }
            let held = steady.held;
            // With any steadiness the draw settles only the very first frame, where the agent starts as the trainer did.
            let drawn = if steadiness == 0.0 { frame.draw(random(0, number)) } else { frame.done };
            let chosen = steady.choose(frame.weights.iter().copied(), drawn, &play, hash::chain(number, 0));
            changes += usize::from(frame.follows && held != Some(chosen));
        }
        changes
    }
}
