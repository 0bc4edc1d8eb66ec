//! Choosing one of the steps that a search kept.
//!
//! The steps are laid end to end by their action's name and then in their own order, each as long as its
//! weight, and the draw is a point on that line. So it does not depend on how the index happens to group them.

use super::{
    memory::Memory,
    search::{Fate, Piece},
};
use crate::{
    Code, hash,
    index::{Position, Tables},
};

/// The random number of an agent's `request`: SplitMix64's output at that place. Fixed for good.
#[inline]
pub(crate) fn random(seed: u64, request: u64) -> u64 {
    hash::mix(seed.wrapping_add(request.wrapping_add(1).wrapping_mul(hash::GAMMA)))
}

/// The weight of each action among the kept steps.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    /// By the action's rank. Only those in `ranks` can have a weight.
    actions: Vec<(Code, i64)>,
    ranks: std::ops::Range<usize>,
    total: u64,
    /// The drawn action's pieces, as far as they can still hold the drawn step.
    closing: Vec<Piece>,
}

fn kept(pieces: &[Piece], action: Code) -> impl Iterator<Item = &Piece> {
    pieces.iter().filter(move |piece| (piece.fate == Fate::Kept) & (piece.action == action))
}

impl Tally {
    pub(crate) fn reserve(&mut self, index: &Tables, pieces: usize) {
        self.actions.resize(self.actions.len().max(index.ranks.len()), (0, 0));
        self.closing.clear();
        self.closing.reserve(pieces);
    }

    #[inline]
    pub(crate) fn count(&mut self, index: &Tables, pieces: &[Piece]) {
        self.actions[self.ranks.clone()].fill((0, 0));
        let (mut first, mut end, mut total) = (usize::MAX, 0, 0);
        for piece in pieces {
            let rank = usize::from(index.ranks[usize::from(piece.action)]);
            let weight = i64::from(piece.fate == Fate::Kept) * piece.weight(index);
            self.actions[rank] = (piece.action, self.actions[rank].1 + weight);
            (first, end, total) = (first.min(rank), end.max(rank + 1), total + weight);
        }
        (self.ranks, self.total) = (first.min(end)..end, total as u64);
    }

    fn weights(&self) -> impl DoubleEndedIterator<Item = (Code, i64)> {
        self.actions[self.ranks.clone()].iter().copied().filter(|(_, weight)| *weight > 0)
    }

    /// Each action's probability, by name.
    pub(crate) fn odds(&self, index: &Tables) -> Vec<(String, f64)> {
        let named = |(action, weight)| {
            (index.knowledge.action_name(action).to_owned(), weight as f64 / self.total as f64)
        };
        self.weights().map(named).collect()
    }

    /// Of equally heavy actions, the one whose name sorts first.
    pub(crate) fn heaviest_action(&self) -> Option<Code> {
        self.weights().rev().max_by_key(|(_, weight)| *weight).map(|(action, _)| action)
    }

    #[inline]
    pub(crate) fn draw(&mut self, index: &Tables, pieces: &[Piece], random: u64) -> Option<(Code, Position)> {
        let mut point = ((u128::from(random) * u128::from(self.total)) >> 64) as i64;
        for &(action, weight) in &self.actions[self.ranks.clone()] {
            if point < weight {
                self.closing.clear();
                self.closing.extend(kept(pieces, action));
                return step_at(index, &mut self.closing, point).map(|step| (action, step));
            }
            point -= weight;
        }
        None
    }
}

/// The first step at which the pieces' weight together passes `point`. It bisects them all at once.
#[inline]
fn step_at(index: &Tables, pieces: &mut Vec<Piece>, mut point: i64) -> Option<Position> {
    loop {
        if let [piece] = pieces[..] {
            let members = piece.members(index);
            let passed = match index.uniform {
                true => (point as u64 / index.heaviest.0) as usize,
                false => {
                    members.partition_point(|member| piece.weight_of(std::slice::from_ref(member)) <= point)
                }
            };
            return members.get(passed).map(|member| member.position);
        }
        let (mut low, mut high) = (Position::MAX, 0);
        for members in pieces.iter().map(|piece| piece.members(index)) {
            (low, high) = (low.min(members.first()?.position), high.max(members.last()?.position));
        }
        if low >= high {
            return (low == high).then_some(low);
        }
        let middle = low + (high - low) / 2;
        let split = |piece: &Piece| piece.members(index).partition_point(|member| member.position <= middle);
        let below: i64 =
            pieces.iter().map(|piece| piece.weight_of(&piece.members(index)[..split(piece)])).sum();
        pieces.retain_mut(|piece| {
            *piece = piece.part(
                index,
                if below > point { 0..split(piece) } else { split(piece)..piece.members(index).len() },
            );
            piece.count() != 0
        });
        point -= if below > point { 0 } else { below };
    }
}

/// The heaviest kept step that has this action; of equals, the earliest.
pub(crate) fn heaviest_step(
    index: &Tables,
    pieces: &[Piece],
    memory: &Memory,
    action: Code,
) -> Option<Position> {
    let mut best = None;
    for piece in kept(pieces, action) {
        for (position, weight) in piece.steps(index, memory) {
            best = best.max(Some((weight, std::cmp::Reverse(position))));
            // No later step of the piece can beat this one, which is the first when all weigh the same.
            if weight == index.heaviest.0 {
                break;
            }
        }
    }
    best.map(|(_, position)| position.0)
}
