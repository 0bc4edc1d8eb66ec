//! How much of the draw each step takes up at a nearest level.

use super::piece::Piece;
use super::search::Searcher;
use crate::model::knowledge::Weight;
use crate::model::profile::Nearest;
use crate::play::index::Tables;

/// The cheapest step's votes take up to this many bits.
pub(super) const VOTE_BITS: u32 = 24;

/// Whether its steps are authored ones whose given attributes all match.
#[inline]
fn is_meant(piece: &Piece) -> bool {
    piece.kind.is_authored() && piece.cost == 0
}

impl Searcher {
    /// Votes halve for each `halving` of cost above the cheapest step that is kept, and fall in a straight line between.
    pub(super) fn give_votes(&mut self, index: &Tables, &Nearest { halving, adapt, .. }: &Nearest) {
        let (mut weight, mut has_authored, mut has_meant) = (0, false, false);
        for piece in self.kept() {
            weight += piece.weight(index);
            has_authored |= piece.kind.is_authored();
            has_meant |= is_meant(piece);
        }
        // An authored step pays for few attributes. Unless it matches, that must not put it ahead of recorded ones.
        let recorded = |piece: &Piece| (!piece.kind.is_authored()).then_some(piece.cost);
        let least_stray = if has_authored { self.least(index, recorded).unwrap_or(0) } else { 0 };
        let cost = |piece: &Piece| if piece.is_stray() { piece.cost.max(least_stray) } else { piece.cost };
        let cheapest = self.least(index, |piece| Some(cost(piece))).unwrap_or(0);
        // Very heavy steps get coarser votes, so that all of them together still fit a draw, even when doubled.
        let bits = VOTE_BITS.min((weight.leading_zeros() - 2).saturating_sub(has_meant.into()));
        let unit = (1 << bits) / (2 * halving);
        self.set_votes(|piece| {
            let above = u32::from(cost(piece).saturating_sub(cheapest));
            (unit * (2 * halving - above % halving)).unbounded_shr(above / halving).into()
        });
        if self.holding.reweights {
            self.reweight(index);
        }
        if let Some(expectations) = index.expectations.as_ref().filter(|_| adapt > 0.0) {
            self.adapt_votes(index, expectations, adapt);
        }
        if self.leans(index) {
            self.lean(index);
        }
        if has_meant {
            self.give_half_to_meant(index);
        }
    }

    /// Applies the edits that reweight borrowed steps. Votes only shrink: the highest factor counts as 1.
    fn reweight(&mut self, index: &Tables) {
        let holding = std::mem::take(&mut self.holding);
        let factor = |piece: &Piece| index.borrowed.factor(&index.kinds.get(piece.kind).edits, &holding);
        let highest = self.least(index, |piece| Some(std::cmp::Reverse(factor(piece))));
        let highest = highest.map_or(Weight::ONE, |highest| highest.0);
        self.set_votes(|piece| piece.votes * factor(piece).min(highest).0 / highest.0);
        self.holding = holding;
    }

    /// Raises the votes of the authored steps that match until they outweigh all the others.
    fn give_half_to_meant(&mut self, index: &Tables) {
        let weight = |meant: bool| {
            let pieces = self.kept().filter(|piece| is_meant(piece) == meant);
            pieces.fold(0_i64, |sum, piece| sum.wrapping_add(piece.weight(index))) as u128
        };
        let (meant, wanted) = (weight(true), weight(false) + 1);
        if meant < wanted {
            self.set_votes(|piece| match is_meant(piece) {
                true => (u128::from(piece.votes) * wanted).div_ceil(meant) as u64,
                false => piece.votes,
            });
        }
    }

    #[inline]
    pub(super) fn kept(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(|piece| self.keeps(piece))
    }

    /// Every kept step has at least one vote.
    #[inline]
    pub(super) fn set_votes(&mut self, votes: impl Fn(&Piece) -> u64) {
        for place in 0..self.pieces.len() {
            if self.keeps(&self.pieces[place]) {
                self.pieces[place].votes = votes(&self.pieces[place]).max(1);
            }
        }
    }

    /// The least key that a kept step has. Pieces that negative ones cancel wholly hold no step.
    #[inline]
    pub(super) fn least<K: Copy + Ord>(
        &self,
        index: &Tables,
        key: impl Fn(&Piece) -> Option<K>,
    ) -> Option<K> {
        let steps = |of: K| self.kept().filter(|piece| key(piece) == Some(of)).map(Piece::count).sum::<i64>();
        let mut least = self.kept().filter_map(&key).min()?;
        while index.repeats > 0 && steps(least) == 0 {
            least = self.kept().filter_map(&key).filter(|&other| other > least).min()?;
        }
        Some(least)
    }
}
