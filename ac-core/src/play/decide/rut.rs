//! Noticing that a player is going round the same few situations.

use crate::base::hash;
use crate::base::symbol::Symbol;

/// A situation is not new if it is among this many that were met last.
pub(super) const FEW: usize = 8;

/// How long a take has gone on with little that is new.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rut {
    /// The hashes of the different situations that were met last, newest first.
    pub(super) recent: [u64; FEW],
    /// It grows by one with each decision in one of those. A new situation only halves it, since one stray move
    /// seldom ends a loop.
    pub(crate) length: u32,
}

impl Rut {
    /// Takes in the values that the levels [look at](crate::Profile::looked_at) at the next decision, and returns the length then.
    #[inline]
    pub(crate) fn meet(&mut self, values: impl Iterator<Item = Symbol>) -> u32 {
        let salted = values.zip(1_u64..).map(|(value, place)| value.bits() ^ place.wrapping_mul(hash::GAMMA));
        let situation = salted.map(hash::mix).fold(1, u64::wrapping_add);
        let place = self.recent.iter().position(|&recent| recent == situation);
        self.length = if place.is_some() { self.length.saturating_add(1) } else { self.length / 2 };
        self.recent.copy_within(..place.unwrap_or(FEW - 1), 1);
        self.recent[0] = situation;
        self.length
    }
}
