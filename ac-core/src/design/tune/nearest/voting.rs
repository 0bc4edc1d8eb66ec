//! Choosing how a nearest level votes: how far it adapts, how many steps vote, and how fast their votes fall.
//!
//! One setting is varied at a time, and replays of held-out play judge each value.

use super::super::exam::Exam;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::design::change::Change;
use crate::design::steps::StepTable;
use crate::model::profile::{Nearest, Profile, Search};
use crate::play::replay::{Replay, Score};

/// Each list begins with the value that is tried first, and has its neighbours beside it.
const ADAPT: (usize, [f64; 5]) = (3, [0.0, 0.25, 0.5, 0.75, 1.0]);
const VOTERS: (usize, [u32; 6]) = (2, [8, 16, 32, 64, 128, 256]);
const HALVING: (usize, [u32; 5]) = (2, [25, 50, 100, 200, 400]);
/// Decisions that each value is judged on, roughly.
const ASKED: usize = 8000;
/// Twice as many voters are slower, and harder to read, so they must lower the loss by this much. Chance in the odds
/// evens out while an action is held, so this counts once for each frame that one usually is.
const PRICE_OF_DOUBLING: f64 = 0.005;

struct Trial<'a> {
    exam: &'a Exam<'a>,
    profile: &'a Profile,
    price: f64,
    best: (Nearest, f64),
    progress: &'a Progress,
}

/// The level with the settings that predict best for their price. With `may_adapt` false, `adapt` stays 0.
pub(super) fn choose(
    exam: &Exam,
    steps: &StepTable,
    profile: &Profile,
    level: Nearest,
    may_adapt: bool,
    progress: &Progress,
) -> Result<Nearest> {
    let turns = steps.rows.iter().filter(|row| !profile.recording.every_frame || row.is_turn()).count();
    let price = PRICE_OF_DOUBLING * steps.rows.len() as f64 / turns.max(1) as f64;
    let adapt = if may_adapt { ADAPT.1[ADAPT.0] } else { 0.0 };
    let first = Nearest { steps: VOTERS.1[VOTERS.0], halving: HALVING.1[HALVING.0], adapt, ..level };
    let mut trial = Trial { exam, profile, price, best: (first.clone(), f64::INFINITY), progress };
    progress.start((ADAPT.1.len() + VOTERS.1.len() + HALVING.1.len()) as u64);
    trial.is_better(first)?;
    trial.walk(VOTERS, |level, steps| level.steps = steps)?;
    if may_adapt {
        trial.walk(ADAPT, |level, adapt| level.adapt = adapt)?;
    }
    trial.walk(HALVING, |level, halving| level.halving = halving)?;
    Ok(trial.best.0)
}

impl Trial<'_> {
    /// Goes down the values from the first for as long as that helps, and if it does not help at all, up.
    fn walk<T: Copy, const N: usize>(
        &mut self,
        (first, values): (usize, [T; N]),
        set: fn(&mut Nearest, T),
    ) -> Result<()> {
        for way in [Vec::from_iter(values[..first].iter().rev()), Vec::from_iter(&values[first + 1..])] {
            let before = self.best.1;
            for &value in way {
                let mut level = self.best.0.clone();
                set(&mut level, value);
                if !self.is_better(level)? {
                    break;
                }
            }
            if self.best.1 < before {
                break;
            }
        }
        Ok(())
    }

    /// Keeps the level if it is.
    fn is_better(&mut self, level: Nearest) -> Result<bool> {
        let alone = Change::Ladder(vec![Search::Nearest(level.clone()).into()], None).apply(self.profile)?;
        let score: Score = self.exam.replay(&alone, ASKED, Replay::score)?.into_iter().sum();
        let loss = score.loss() + self.price * f64::from(level.steps.ilog2());
        self.progress.advance(1)?;
        let is_better = loss < self.best.1;
        if std::env::var_os("VOTING").is_some() {
            eprintln!(
                "k={} h={} a={} loss {:.4} ll {:.4} price {:.4}",
                level.steps,
                level.halving,
                level.adapt,
                score.loss(),
                score.log_loss(),
                self.price
            );
        }
        if is_better {
            self.best = (level, loss);
        }
        Ok(is_better)
    }
}
