//! A character's leanings: the votes of the steps that they select are multiplied.

use super::piece::Piece;
use super::search::Searcher;
use super::votes::VOTE_BITS;
use crate::play::index::{LEAN_BITS, Tables};

/// The product of a step's factors stops here, so that multiplying its votes by it cannot overflow.
const MOST_FACTOR: u64 = 1 << (LEAN_BITS + 20);

impl Searcher {
    #[inline]
    pub(super) fn leans(&self, index: &Tables) -> bool {
        self.role.is_some() && !index.cast.way(self.role).leanings.is_empty()
    }

    /// At an exact level each step has one vote, which cannot shrink. This gives each as many as a draw can count.
    pub(super) fn give_equal_votes(&mut self, index: &Tables) {
        let weight: i64 = self.kept().map(|piece| piece.weight(index)).sum();
        let bits = VOTE_BITS.min(weight.leading_zeros().saturating_sub(2));
        self.set_votes(|_| 1 << bits);
    }

    /// Votes only shrink: the highest factor counts as 1.
    #[inline(never)]
    pub(super) fn lean(&mut self, index: &Tables) {
        let leanings = &index.cast.way(self.role).leanings;
        let mut holding = std::mem::take(&mut self.leaning);
        holding.clear();
        holding.extend(leanings.iter().map(|&(place, _)| index.cast.leanings[place].met_now(&self.now)));
        let factor = |piece: &Piece| {
            let met = &index.kinds.get(piece.kind).leanings;
            let selecting = leanings.iter().zip(&holding).filter(|&(&(place, _), now)| now.meet(met[place]));
            selecting
                .fold(1 << LEAN_BITS, |product, (&(_, by), _)| ((product * by) >> LEAN_BITS).min(MOST_FACTOR))
        };
        let highest = self.least(index, |piece| Some(std::cmp::Reverse(factor(piece))));
        if let Some(highest) = highest.map(|highest| highest.0).filter(|&highest| highest > 0) {
            self.set_votes(|piece| piece.votes * factor(piece).min(highest) / highest);
        }
        self.leaning = holding;
    }
}
