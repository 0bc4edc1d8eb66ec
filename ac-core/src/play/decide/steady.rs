//! Steady choice among held actions: over time it follows the odds, yet it holds each action for a while.
//!
//! Each action has a *credit*: the frames that it was due by its odds, less those for which it was chosen. The agent
//! keeps what it holds until another action's credit is ahead by the profile's `steadiness`. It looks that many frames
//! ahead too, so that a clear change of odds is followed at once and only a doubtful one waits.
//!
//! Credit that was earned in one situation would be spent in another, where the action is barely possible and mostly
//! wrong. So with `fading`, each change of action takes a share of every credit away.
//!
//! With a steadiness of 0 every frame is a plain draw.

use super::draw::scaled;
use crate::base::hash;
use crate::base::symbol::Symbol;
use crate::model::profile::PlaySettings;

/// One frame of credit.
const FRAME: i64 = 1 << 16;
/// With more actions than this, the one whose credit matters least is forgotten.
const MOST_CREDITS: usize = 64;

/// It names actions by their symbols, so it survives edits and reloading.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Steady {
    /// What was done on the last frame.
    pub(crate) held: Option<Symbol>,
    pub(crate) credits: Vec<(Symbol, i64)>,
}

impl Steady {
    pub(super) fn clear(&mut self) {
        self.held = None;
        self.credits.clear();
    }

    /// Makes this a copy of `other`, and keeps its own buffer.
    pub(super) fn assign(&mut self, other: &Self) {
        self.held = other.held;
        self.credits.clone_from(&other.credits);
    }

    pub(super) fn reserve(&mut self) {
        self.credits.reserve(MOST_CREDITS.saturating_sub(self.credits.len()));
    }

    /// The action for this frame, among those that have a weight now. `drawn` is the one that a plain draw gave.
    pub(crate) fn choose(
        &mut self,
        weights: impl Iterator<Item = (Symbol, i64)> + Clone,
        drawn: Symbol,
        &PlaySettings { steadiness, fading, .. }: &PlaySettings,
        random: u64,
    ) -> Symbol {
        if steadiness == 0.0 {
            self.held = Some(drawn);
            return drawn;
        }
        let total: i64 = weights.clone().map(|(_, weight)| weight).sum();
        let steadiness = (steadiness * FRAME as f64) as i64;
        let is_first = self.credits.is_empty();
        let (mut given, mut best, mut held) = (0, (drawn, i64::MIN), None);
        for (action, weight) in weights {
            let odds = (i128::from(weight) * i128::from(FRAME) / i128::from(total)) as i64;
            given += odds;
            let due = self.add(action, odds).saturating_add(odds * steadiness / FRAME);
            if due > best.1 {
                best = (action, due);
            }
            if self.held == Some(action) {
                held = Some((action, due));
            }
        }
        // The margin varies from half of the steadiness to one and a half times, so that no rhythm is exact.
        let margin = steadiness / 2 + scaled(hash::chain(random, 1), steadiness as u64);
        let chosen = match held {
            Some((action, due)) if best.1.saturating_sub(due) <= margin => action,
            None if is_first => drawn,
            _ => best.0,
        };
        self.add(chosen, -given);
        if fading > 0.0 && self.held != Some(chosen) {
            let kept = ((1.0 - fading) * FRAME as f64) as i64;
            self.credits.iter_mut().for_each(|(_, credit)| *credit = credit.saturating_mul(kept) / FRAME);
        }
        self.held = Some(chosen);
        chosen
    }

    /// Adds to an action's credit, and returns the sum.
    fn add(&mut self, action: Symbol, amount: i64) -> i64 {
        if let Some((_, credit)) = self.credits.iter_mut().find(|(known, _)| *known == action) {
            *credit = credit.saturating_add(amount);
            return *credit;
        }
        if self.credits.len() < MOST_CREDITS {
            self.credits.push((action, amount));
        } else if let Some(least) = self.credits.iter_mut().min_by_key(|(_, credit)| credit.unsigned_abs()) {
            *least = (action, amount);
        }
        amount
    }
}
