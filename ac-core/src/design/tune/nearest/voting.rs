//! Choosing how a nearest level votes: how far it adapts, how many steps vote, how many costs find them, and
//! how fast their votes fall.
//!
//! One setting is varied at a time, and replays of held-out play judge each value.

use super::super::exam::Exam;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::design::change::Change;
use crate::model::profile::{Nearest, Profile, Search};
use crate::play::replay::Score;

/// The values of each setting, rising, after the place of the one that is tried first. Unless the controls are held,
/// `adapt` begins half way.
const ADAPT: (usize, [f64; 5]) = (4, [0.0, 0.25, 0.5, 0.75, 1.0]);
const VOTERS: (usize, [u32; 6]) = (1, [8, 16, 32, 64, 128, 256]);
/// A committed move is one step among many frames. With fewer voters than this it is often not among them, and so not done.
const VOTERS_FOR_MOVES: u32 = 32;
const HALVING: (usize, [u32; 5]) = (3, [25, 50, 100, 200, 400]);
/// The network sees every attribute, so a level that adapts may do with this many costs. Its search is far quicker.
const COSTS: (usize, [usize; 3]) = (2, [8, 12, usize::MAX]);
/// Decisions that each value is judged on, roughly.
const ASKED: usize = 8000;
/// Twice as many voters, or costs, are slower, and harder to read, so they must lower the loss by this much. With held controls
/// chance in the odds evens out from frame to frame, and the price is the second number.
const PRICE_OF_DOUBLING: [f64; 2] = [0.005, 0.04];

/// With held controls, adapting less must lower the loss by this much for each whole unit of `adapt`. Held-out play keeps to
/// where the trainer was, but an agent strays, and that is where it needs to adapt.
const PRICE_OF_COPYING: f64 = 0.4;

/// A level, and how it scores.
struct Scored {
    level: Nearest,
    loss: f64,
    /// The loss where the action changes. On other frames, copying what gives the held action away predicts well.
    loss_at_turns: f64,
}

struct Judge<'a> {
    exam: &'a Exam<'a>,
    profile: &'a Profile,
    progress: &'a Progress,
}

/// The level with the settings that predict best for their price. With `may_adapt` false, `adapt` stays 0.
/// The level's costs come most important first, and those of the attributes in `must_stay` are never dropped.
pub(super) fn choose(
    exam: &Exam,
    profile: &Profile,
    level: Nearest,
    must_stay: &[usize],
    may_adapt: bool,
    progress: &Progress,
) -> Result<Nearest> {
    let (judge, holds) = (Judge { exam, profile, progress }, profile.recording.every_frame);
    let price = PRICE_OF_DOUBLING[usize::from(holds)];
    let priced = |Scored { level, loss, .. }: &Scored| {
        loss + price
            * libm::log2(
                f64::from(level.steps) * level.costs.iter().filter(|it| it.cost > 0).count().max(1) as f64,
            )
    };
    let in_play = |scored: &Scored| match holds {
        true => scored.loss_at_turns + PRICE_OF_COPYING * (1.0 - scored.level.adapt),
        false => scored.loss,
    };
    progress.start((ADAPT.1.len() + VOTERS.1.len() + COSTS.1.len() + HALVING.1.len()) as u64);
    let adapts = if holds { ADAPT } else { (ADAPT.0 / 2, ADAPT.1) };
    let adapt = if may_adapt { adapts.1[adapts.0] } else { 0.0 };
    let least = if profile.recording.committed.is_empty() { 0 } else { VOTERS_FOR_MOVES };
    let mut best = judge.score(Nearest {
        steps: VOTERS.1[VOTERS.0].max(least),
        halving: HALVING.1[HALVING.0],
        adapt,
        ..level
    })?;
    best = judge.walk(best, HALVING, |level, halving| level.halving = halving, priced)?;
    best = judge.walk(best, VOTERS, |level, steps| level.steps = steps.max(least), priced)?;
    if may_adapt {
        best = judge.walk(best, adapts, |level, adapt| level.adapt = adapt, in_play)?;
    }
    if best.level.adapt > 0.0 {
        let shorten = |level: &mut Nearest, length| {
            let costs = level.costs.iter().enumerate();
            let kept = costs.filter(|&(place, cost)| place < length || must_stay.contains(&cost.attribute));
            level.costs = kept.map(|(_, &cost)| cost).collect();
        };
        best = judge.walk(best, COSTS, shorten, priced)?;
    }
    Ok(best.level)
}

impl Judge<'_> {
    /// Goes up the values from the first for as long as that lowers the `loss`, and if it does not at all, down.
    fn walk<T: Copy, const N: usize>(
        &self,
        mut best: Scored,
        (first, values): (usize, [T; N]),
        set: impl Fn(&mut Nearest, T),
        loss: impl Fn(&Scored) -> f64,
    ) -> Result<Scored> {
        let before = loss(&best);
        for way in [Vec::from_iter(&values[first + 1..]), Vec::from_iter(values[..first].iter().rev())] {
            for &value in way {
                let mut level = best.level.clone();
                set(&mut level, value);
                if level == best.level {
                    continue;
                }
                match self.score(level)? {
                    other if loss(&other) < loss(&best) => best = other,
                    _ => break,
                }
            }
            if loss(&best) < before {
                break;
            }
        }
        Ok(best)
    }

    fn score(&self, level: Nearest) -> Result<Scored> {
        let alone = Change::Ladder(vec![Search::Nearest(level.clone()).into()], None).apply(self.profile)?;
        let scores = self.exam.replay(&alone, ASKED, |replay| (replay.score(), replay.score_of_turns()))?;
        let (all, turns): (Vec<_>, Vec<_>) = scores.into_iter().unzip();
        let [loss, loss_at_turns] = [all, turns].map(|scores| scores.into_iter().sum::<Score>().loss());
        self.progress.advance(1).map(|()| Scored { level, loss, loss_at_turns })
    }
}
