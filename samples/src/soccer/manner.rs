//! How a team plays, apart from how well: what it does in what order, how far it passes, and where it stands.

use ac_core::compare::Style;
use serde::Serialize;

use super::Fixture;
use super::game::{Event, HALF_LENGTH, HALF_WIDTH, Position, Side};

/// Places are counted in squares of this side, in metres.
const SQUARE: f64 = 4.0;
const SQUARES_ALONG: usize = 13;
const SQUARES_ACROSS: usize = 8;
/// Passes are counted by the metre, up to this length.
const LONGEST_PASS: usize = 60;

/// The manner of the blue team in some matches.
#[derive(Clone, Debug, PartialEq)]
pub struct Manner {
    pairs: Style,
    passes: Vec<u64>,
    /// For each outfield position, the ticks spent in each square.
    places: Vec<u64>,
}

/// How alike two manners are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Likeness {
    /// The cosine of the counts of successive action pairs. 1 is the same.
    pub action_pairs: f64,
    /// By how many metres the average pass must change, to turn one team's lengths into the other's. 0 is the same.
    pub pass_lengths: f64,
    /// The share of their time that the players of one position spend in the same places. 1 is the same.
    pub places: f64,
}

impl Default for Manner {
    fn default() -> Self {
        let places = vec![0; Position::OUTFIELD.len() * SQUARES_ALONG * SQUARES_ACROSS];
        Self { pairs: Style::default(), passes: vec![0; LONGEST_PASS + 1], places }
    }
}

impl Manner {
    /// How alike it is to `other`.
    pub fn likeness(&self, other: &Self) -> Likeness {
        let (mut surplus, mut pass_lengths) = (0.0, 0.0);
        for (ours, theirs) in shares(&self.passes).zip(shares(&other.passes)) {
            surplus += ours - theirs;
            pass_lengths += f64::abs(surplus);
        }
        let places =
            shares(&self.places).zip(shares(&other.places)).map(|(ours, theirs)| ours.min(theirs)).sum();
        Likeness { action_pairs: self.pairs.similarity(&other.pairs), pass_lengths, places }
    }

    /// How many passes were counted.
    pub fn passes(&self) -> u64 {
        self.passes.iter().sum()
    }

    /// Their mean length, in metres.
    pub fn mean_pass(&self) -> f64 {
        shares(&self.passes).enumerate().map(|(metres, share)| metres as f64 * share).sum()
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.pairs += &other.pairs;
        for (sum, count) in self.passes.iter_mut().zip(&other.passes) {
            *sum += count;
        }
        for (sum, count) in self.places.iter_mut().zip(&other.places) {
            *sum += count;
        }
    }
}

fn shares(counts: &[u64]) -> impl Iterator<Item = f64> {
    let total = counts.iter().sum::<u64>().max(1) as f64;
    counts.iter().map(move |&count| count as f64 / total)
}

/// Watches the blue team through one match.
#[derive(Default)]
pub(super) struct Scout {
    manner: Manner,
    /// Each player's actions. One that is held counts once.
    actions: [Vec<&'static str>; 4],
}

impl Scout {
    /// Notes the tick that has just been played.
    pub(super) fn watch(&mut self, fixture: &Fixture) {
        for (actions, order) in self.actions.iter_mut().zip(fixture.done()) {
            let action = order.map(|order| order.action.name());
            if action != actions.last().copied() {
                actions.extend(action);
            }
        }
        for position in Position::OUTFIELD {
            let at = fixture.game.pitch.player((Side::Blue, position)).at.inside(0.1);
            let along = ((at.x + HALF_LENGTH) / SQUARE) as usize;
            let across = ((at.y + HALF_WIDTH) / SQUARE) as usize;
            self.manner.places[(position as usize * SQUARES_ALONG + along) * SQUARES_ACROSS + across] += 1;
        }
        for event in &fixture.game.events {
            if let Event::Pass { by: (Side::Blue, _), length, .. } = event {
                self.manner.passes[(length.round() as usize).min(LONGEST_PASS)] += 1;
            }
        }
    }

    pub(super) fn finish(self) -> Manner {
        Manner { pairs: Style::of_takes(self.actions), ..self.manner }
    }
}
