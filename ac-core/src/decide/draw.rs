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
    /// Sorted by the action's rank.
    actions: Vec<Share>,
    total: u64,
}

#[derive(Clone, Copy, Debug)]
struct Share {
    rank: Code,
    action: Code,
    weight: i64,
}

fn kept<'a>(index: &'a Tables, pieces: &'a [Piece], action: Code) -> impl Iterator<Item = &'a Piece> + Clone {
    pieces
        .iter()
        .filter(move |piece| piece.fate == Fate::Kept && index.kinds.get(piece.kind).action == action)
}

impl Tally {
    pub(crate) fn reserve(&mut self, index: &Tables) {
        self.actions.clear();
        self.actions.reserve(index.ranks.len());
    }

    #[inline]
    pub(crate) fn count(&mut self, index: &Tables, pieces: &[Piece]) {
        self.actions.clear();
        let mut total = 0;
        for piece in pieces.iter().filter(|piece| piece.fate == Fate::Kept) {
            let action = index.kinds.get(piece.kind).action;
            let (rank, weight) = (index.ranks[usize::from(action)], piece.weight_of(piece.members(index)));
            match self.actions.binary_search_by_key(&rank, |share| share.rank) {
                Ok(place) => self.actions[place].weight += weight,
                Err(place) => self.actions.insert(place, Share { rank, action, weight }),
            }
            total += weight;
        }
        self.total = total as u64;
    }

    /// Each action's probability, by name.
    pub(crate) fn odds(&self, index: &Tables) -> Vec<(String, f64)> {
        let named = |share: &Share| {
            (index.knowledge.action_name(share.action).to_owned(), share.weight as f64 / self.total as f64)
        };
        self.actions.iter().filter(|share| share.weight > 0).map(named).collect()
    }

    /// Of equally heavy actions, the one whose name sorts first.
    pub(crate) fn heaviest_action(&self) -> Option<Code> {
        self.actions.iter().rev().max_by_key(|share| share.weight).map(|share| share.action)
    }

    #[inline]
    pub(crate) fn draw(&self, index: &Tables, pieces: &[Piece], random: u64) -> Option<(Code, Position)> {
        let mut point = ((u128::from(random) * u128::from(self.total)) >> 64) as i64;
        for share in &self.actions {
            if point < share.weight {
                return step_at(index, kept(index, pieces, share.action), point)
                    .map(|step| (share.action, step));
            }
            point -= share.weight;
        }
        None
    }
}

/// The first step at which the pieces' weight together passes `point`.
#[inline]
fn step_at<'a>(
    index: &Tables,
    pieces: impl Iterator<Item = &'a Piece> + Clone,
    point: i64,
) -> Option<Position> {
    let mut others = pieces.clone();
    let first = others.next()?;
    if others.next().is_none() {
        let members = first.members(index);
        let passed = members.partition_point(|member| first.weight_of(std::slice::from_ref(member)) <= point);
        return members.get(passed).map(|member| member.position);
    }
    // Bisects the positions, and moves each bound on to the nearest step so that sparse pieces take few rounds.
    let (mut low, mut high) = (Position::MAX, 0);
    for members in pieces.clone().map(|piece| piece.members(index)) {
        (low, high) = (low.min(members.first()?.position), high.max(members.last()?.position));
    }
    while low < high {
        let middle = low + (high - low) / 2;
        let (mut weight, mut below, mut above) = (0, low, high);
        for piece in pieces.clone() {
            let members = piece.members(index);
            let (start, rest) = members.split_at(members.partition_point(|member| member.position <= middle));
            weight += piece.weight_of(start);
            below = start.last().map_or(below, |member| below.max(member.position));
            above = rest.first().map_or(above, |member| above.min(member.position));
        }
        (low, high) = if weight > point { (low, below) } else { (above, high) };
    }
    Some(low)
}

/// The heaviest kept step that has this action; of equals, the earliest.
pub(crate) fn heaviest_step(
    index: &Tables,
    pieces: &[Piece],
    memory: &Memory,
    action: Code,
) -> Option<Position> {
    let mut best = None;
    for piece in kept(index, pieces, action) {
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
