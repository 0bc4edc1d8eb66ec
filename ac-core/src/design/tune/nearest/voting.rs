//! Choosing how a nearest level votes: how far it adapts, how many steps vote, how many costs find them, and
//! how fast their votes fall.
//!
//! One setting is varied at a time, and replays of held-out play judge each value.

use super::super::exam::Exam;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::design::change::Change;
use crate::model::profile::{Nearest, Profile, Search};
use crate::play::replay::{Replay, Score};

/// The values of each setting, rising, after the place of the one that is tried first.
const ADAPT: (usize, [f64; 5]) = (3, [0.0, 0.25, 0.5, 0.75, 1.0]);
const VOTERS: (usize, [u32; 6]) = (1, [8, 16, 32, 64, 128, 256]);
const HALVING: (usize, [u32; 5]) = (3, [25, 50, 100, 200, 400]);
/// The network sees every attribute, so a level that adapts may do with this many costs. Its search is far quicker.
const COSTS: (usize, [usize; 3]) = (2, [8, 12, usize::MAX]);
/// Decisions that each value is judged on, roughly.
const ASKED: usize = 8000;
/// Twice as many voters, or costs, are slower, and harder to read, so they must lower the loss by this much. With held controls
/// chance in the odds evens out from frame to frame, and the price is the second number.
const PRICE_OF_DOUBLING: [f64; 2] = [0.005, 0.06];

/// A level, and how it scores.
type Scored = (Nearest, Score);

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
    let priced = |(level, score): &Scored| {
        score.loss() + price * libm::log2(f64::from(level.steps) * level.costs.len().max(1) as f64)
    };
    // Log loss is hardest on being sure of the right action a frame too soon, which costs nothing in play. What costs
    // there is the odds that go to wrong actions on every frame.
    let in_play = |scored: &Scored| if holds { scored.1.loss_in_play() } else { priced(scored) };
    progress.start((ADAPT.1.len() + VOTERS.1.len() + COSTS.1.len() + HALVING.1.len()) as u64);
    let adapt = if may_adapt { ADAPT.1[ADAPT.0] } else { 0.0 };
    let mut best =
        judge.score(Nearest { steps: VOTERS.1[VOTERS.0], halving: HALVING.1[HALVING.0], adapt, ..level })?;
    best = judge.walk(best, HALVING, |level, halving| level.halving = halving, priced)?;
    best = judge.walk(best, VOTERS, |level, steps| level.steps = steps, priced)?;
    if may_adapt {
        best = judge.walk(best, ADAPT, |level, adapt| level.adapt = adapt, in_play)?;
    }
    if best.0.adapt > 0.0 {
        let shorten = |level: &mut Nearest, length| {
            let costs = level.costs.iter().enumerate();
            let kept = costs.filter(|&(place, cost)| place < length || must_stay.contains(&cost.attribute));
            level.costs = kept.map(|(_, &cost)| cost).collect();
        };
        best = judge.walk(best, COSTS, shorten, priced)?;
    }
    Ok(best.0)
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
                let mut level = best.0.clone();
                set(&mut level, value);
                if level == best.0 {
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
        let score: Score = self.exam.replay(&alone, ASKED, Replay::score)?.into_iter().sum();
        self.progress.advance(1).map(|()| (level, score))
    }
}
