//! Choosing one of the steps that a search kept.
//!
//! The steps are laid end to end by their action's name and then in their own order, each as long as its
//! weight, and the draw is a point on that line. So it does not depend on how the index happens to group them.

use super::memory::Memory;
use super::piece::Piece;
use super::search::Searcher;
use crate::base::hash;
use crate::model::knowledge::Code;
use crate::play::index::{Member, Position, Tables};

/// The random number of an agent's `request`: SplitMix64's output at that place. Fixed for good.
#[inline]
pub(crate) fn random(seed: u64, request: u64) -> u64 {
    hash::mix(seed.wrapping_add(request.wrapping_add(1).wrapping_mul(hash::GAMMA)))
}

/// The weight of each action among the kept steps.
#[derive(Clone, Debug, Default)]
pub(crate) struct ActionWeights {
    /// By the action's rank. Only those in `ranks` can have a weight.
    actions: Vec<(Code, i64)>,
    ranks: std::ops::Range<usize>,
    total: u64,
    /// The parts of the drawn action's pieces that may still hold the drawn step.
    narrowed: Vec<Split>,
}

/// A piece split at a pivot: `before` of its steps come before the pivot, and `after` is the place just past it.
#[derive(Clone, Copy, Debug)]
struct Split {
    piece: Piece,
    before: usize,
    after: usize,
}

pub(super) fn kept(search: &Searcher, action: Code) -> impl Iterator<Item = &Piece> {
    search.pieces.iter().filter(move |piece| search.keeps(piece) & (piece.action == action))
}

impl ActionWeights {
    pub(crate) fn reserve(&mut self, index: &Tables, pieces: usize) {
        self.actions.resize(self.actions.len().max(index.ranks.len()), (0, 0));
        self.narrowed.clear();
        self.narrowed.reserve(pieces);
    }

    #[inline]
    pub(crate) fn count(&mut self, index: &Tables, search: &Searcher) {
        self.actions[self.ranks.clone()].fill((0, 0));
        let (mut first, mut end, mut total) = (usize::MAX, 0, 0_i64);
        for piece in &search.pieces {
            let rank = usize::from(index.ranks[usize::from(piece.action)]);
            let weight = i64::from(search.keeps(piece)) * piece.weight(index);
            self.actions[rank] = (piece.action, self.actions[rank].1.wrapping_add(weight));
            first = first.min(rank);
            end = end.max(rank + 1);
            total = total.wrapping_add(weight);
        }
        self.ranks = first.min(end)..end;
        self.total = total as u64;
    }

    /// The actions that have any, by name.
    pub(crate) fn weights(&self) -> impl DoubleEndedIterator<Item = (Code, i64)> + Clone {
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

    /// The action that a random number falls on, how far into its steps, and their weight.
    #[inline]
    pub(super) fn action_at(&self, random: u64) -> Option<(Code, i64, i64)> {
        let mut point = scaled(random, self.total);
        for &(action, weight) in &self.actions[self.ranks.clone()] {
            if point < weight {
                return Some((action, point, weight));
            }
            point -= weight;
        }
        None
    }

    #[inline]
    pub(crate) fn draw(&mut self, index: &Tables, search: &Searcher, random: u64) -> Option<(Piece, Member)> {
        let (action, point, weight) = self.action_at(random)?;
        self.step_of(index, search, action, point, weight)
    }

    /// Draws among the steps of one action.
    pub(super) fn draw_of(
        &mut self,
        index: &Tables,
        search: &Searcher,
        action: Code,
        random: u64,
    ) -> Option<(Piece, Member)> {
        let (_, weight) = self.weights().find(|&(other, _)| other == action)?;
        self.step_of(index, search, action, scaled(random, weight as u64), weight)
    }

    /// The step at `point` on the line of one action's steps, whose weights add up to `total`.
    #[inline]
    fn step_of(
        &mut self,
        index: &Tables,
        search: &Searcher,
        action: Code,
        point: i64,
        total: i64,
    ) -> Option<(Piece, Member)> {
        self.narrowed.clear();
        self.narrowed.extend(kept(search, action).map(|&piece| Split { piece, before: 0, after: 0 }));
        step_among_few(index, &self.narrowed, point)
            .or_else(|| step_at(index, &mut self.narrowed, point, total))
    }
}

/// What [`step_at`] finds, by laying the steps out. That is quicker for the few steps in many pieces that a nearest
/// level mostly has. `None` if they are not such.
#[inline]
fn step_among_few(index: &Tables, pieces: &[Split], mut point: i64) -> Option<(Piece, Member)> {
    const FEW: usize = 48;
    // Each step's position, then its piece and its place there in a byte each.
    let (mut steps, mut count) = ([0_u64; FEW], 0);
    for (number, Split { piece, .. }) in pieces.iter().enumerate() {
        if pieces.len() == 1 || !(1..=(FEW - count) as i64).contains(&piece.count()) {
            return None;
        }
        for (place, member) in piece.members(index).iter().enumerate() {
            steps[count] = u64::from(member.position) << 16 | (number << 8 | place) as u64;
            count += 1;
        }
    }
    steps[..count].sort_unstable();
    steps[..count].iter().find_map(|&step| {
        let (piece, place) = (&pieces[usize::from((step >> 8) as u8)].piece, usize::from(step as u8));
        point -= piece.weight_of_first(index, place + 1) - piece.weight_of_first(index, place);
        (point < 0).then(|| (*piece, piece.members(index)[place]))
    })
}

/// A random number as a point from 0 up to `length`.
#[inline]
pub(super) fn scaled(random: u64, length: u64) -> i64 {
    ((u128::from(random) * u128::from(length)) >> 64) as i64
}

/// The step at `point` on the line of these pieces' steps, whose weights add up to `total`.
///
/// The pieces are each sorted but interleaved, so this is a selection in several sorted lists. Each round splits them
/// all at a pivot step and keeps the side that has the point. The pivot is found by interpolation: for a point 30% along
/// the line, it is the step 30% into the longest piece.
#[inline]
fn step_at(
    index: &Tables,
    pieces: &mut Vec<Split>,
    mut point: i64,
    mut total: i64,
) -> Option<(Piece, Member)> {
    // Uneven weights and negative pieces mislead the guess, so later rounds halve.
    let mut guesses = 0..4;
    loop {
        if let [Split { piece, .. }] = pieces[..] {
            return Some((piece, piece.member_at(index, point as u64)?));
        }
        // Rounding here changes only how soon the step is found.
        let share = guesses.next().map_or(0.5, |_| point as f32 / total as f32);
        let guess = |members: &[Member]| ((share * members.len() as f32) as usize).min(members.len() - 1);
        let mut longest = pieces.get(pieces.len() / 2)?.piece;
        for Split { piece, .. } in pieces.iter() {
            if piece.count() > longest.count() {
                longest = *piece;
            }
        }
        let member = longest.members(index)[guess(longest.members(index))];
        let pivot = member.position;
        let (mut below, mut up_to) = (0_i64, 0_i64);
        for Split { piece, before, after } in pieces.iter_mut() {
            let members = piece.members(index);
            *before = count_before(members, pivot, guess(members));
            *after =
                *before + usize::from(members.get(*before).is_some_and(|member| member.position == pivot));
            below = below.wrapping_add(piece.weight_of_first(index, *before));
            up_to = up_to.wrapping_add(piece.weight_of_first(index, *after));
        }
        if (below..up_to).contains(&point) {
            return Some((longest, member));
        }
        let is_below = point < below;
        pieces.retain_mut(|Split { piece, before, after }| {
            *piece =
                piece.part(index, if is_below { 0..*before } else { *after..piece.members(index).len() });
            piece.count() != 0
        });
        if is_below {
            total = below;
        } else {
            point -= up_to;
            total -= up_to;
        }
    }
}

/// How many members come before `position`. It gallops outwards from `guess`, so a good guess touches little memory.
#[inline]
fn count_before(members: &[Member], position: Position, guess: usize) -> usize {
    let mut reach = 4;
    loop {
        let (from, to) = (guess.saturating_sub(reach), members.len().min(guess + reach));
        if (from == 0 || members[from].position < position)
            && (to == members.len() || members[to].position >= position)
        {
            return from + members[from..to].partition_point(|member| member.position < position);
        }
        reach *= 8;
    }
}

/// The heaviest kept step that has this action; of equals, the earliest.
pub(crate) fn heaviest_step(
    index: &Tables,
    search: &Searcher,
    memory: &Memory,
    action: Code,
) -> Option<Position> {
    let best = kept(search, action).filter_map(|piece| piece.heaviest(index, memory)).max();
    best.map(|(_, position)| position.0)
}
