//! Playing worse on purpose: seeing the game late, and when to make a mistake.

use std::collections::VecDeque;

use super::draw;
use crate::base::hash;
use crate::base::symbol::Symbol;
use crate::model::profile::Profile;

/// With held controls a mistake lasts this many requests, since that of a single frame would only be a twitch.
const LAPSE: u64 = 12;

/// Whether an agent with this rate of mistakes makes one at a request. It leaves the draw's own numbers alone.
#[inline]
pub(super) fn errs(mistakes: f64, profile: &Profile, seed: u64, request: u64) -> bool {
    if mistakes == 0.0 {
        return false;
    }
    let occasion = if profile.recording.every_frame { request / LAPSE } else { request };
    let chance = hash::chain(draw::random(seed, occasion), 2) >> 32;
    (chance as f64) < mistakes * (1_u64 << 32) as f64
}

/// The situations of a take's last rows, end to end and oldest first, for an agent that reacts late.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sight(pub(super) VecDeque<Symbol>);

impl Sight {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn make_room(&mut self, profile: &Profile, reaction: u32) {
        if reaction > 0 {
            let values = (reaction as usize + 1) * profile.attributes.len();
            self.0.reserve(values.saturating_sub(self.0.len()));
        }
    }

    /// Takes in a row's situation, which may have hidden inputs after it, and keeps only the last `reaction` rows.
    #[inline]
    pub(crate) fn push(&mut self, profile: &Profile, reaction: u32, situation: &[Symbol]) {
        if reaction == 0 {
            return self.clear();
        }
        let width = profile.attributes.len();
        self.0.extend(&situation[..width]);
        self.0.drain(..self.0.len().saturating_sub(reaction as usize * width));
    }

    /// Turns the situation `now` into that of `reaction` rows ago, or of the oldest row kept. History stays as it is.
    #[inline]
    pub(crate) fn delay(&self, profile: &Profile, reaction: u32, now: &mut [Symbol]) {
        let start = self.0.len().saturating_sub(reaction as usize * profile.attributes.len());
        for ((value, attribute), earlier) in
            now.iter_mut().zip(&profile.attributes).zip(self.0.range(start..))
        {
            if attribute.previous().is_none() {
                *value = *earlier;
            }
        }
    }
}
