//! The scripted teams: what they see, how late, and how they slip.

use std::collections::VecDeque;

use super::{off_ball, on_ball, tactics::Tactics};
use crate::common::dice::Dice;
use crate::soccer::game::{Action, Order, Pitch, Position, Side, TICK, Vector};
use crate::soccer::view::{US, View};

/// A lapse lasts between these numbers of ticks.
const LAPSE_TICKS: (i32, i32) = (2, 6);

pub(crate) struct Scripted {
    tactics: Tactics,
    dice: Dice,
    /// The last few ticks, oldest first.
    seen: VecDeque<Pitch>,
    last: [Action; 4],
    /// The ticks for which each player will go on as they are, whatever happens.
    lapses: [i32; 4],
}

impl Scripted {
    pub(crate) fn new(tactics: Tactics, seed: u64) -> Self {
        Self {
            tactics,
            dice: Dice::new(seed),
            seen: VecDeque::new(),
            last: [Action::Stand; 4],
            lapses: [0; 4],
        }
    }

    pub(crate) fn choose(&mut self, now: &View) -> [Order; 4] {
        if self.seen.len() > self.tactics.reaction {
            self.seen.pop_front();
        }
        self.seen.push_back(now.pitch);
        let believed = if self.seen.len() == 1 { *now } else { View::new(self.believed(&now.pitch)) };
        Position::OUTFIELD.map(|me| self.choose_for(me, &believed, &now.pitch))
    }

    /// The pitch of a reaction time ago, with everything moved on as it was going. Players know where their own are.
    fn believed(&self, now: &Pitch) -> Pitch {
        let (mut pitch, late) = (self.seen[0], (self.seen.len() - 1) as f64 * TICK);
        for position in Position::ALL {
            let opponent = pitch.player_mut((Side::Red, position));
            opponent.at += opponent.velocity * late;
            *pitch.player_mut((US, position)) = *now.player((US, position));
        }
        match pitch.holder {
            Some(_) => pitch.ball.at += pitch.ball.velocity * late,
            None => pitch.ball.advance(late),
        }
        // They need no time to know of their own side's touches, which they expected.
        if now.possession == US && (pitch.possession == US || now.holder.is_some()) {
            pitch.ball = now.ball;
            pitch.holder = now.holder;
            pitch.possession = US;
            pitch.restart = now.restart;
            pitch.since_touch = now.since_touch;
        }
        pitch
    }

    fn choose_for(&mut self, me: Position, believed: &View, now: &Pitch) -> Order {
        let (last, lapse) = (self.last[me as usize], &mut self.lapses[me as usize]);
        if *lapse == 0 && self.dice.chance(self.tactics.lapse_percent) {
            *lapse = self.dice.between(LAPSE_TICKS);
        }
        let mut order = if *lapse > 0 {
            *lapse -= 1;
            last.into()
        } else if believed.has_ball(me) {
            on_ball::choose(believed, me, &self.tactics, &mut self.dice)
        } else {
            off_ball::choose(believed, me, &self.tactics, last).into()
        };
        if !now.is_legal((US, me), order.action) {
            order = last.into();
        }
        if order.action.is_kick() {
            order.aim +=
                Vector::new(self.dice.spread(), self.dice.spread()) * (0.2 * self.tactics.misjudgement);
        } else if order.action != Action::Tackle {
            self.last[me as usize] = order.action;
        }
        order
    }
}

/// A team that does anything that is legal, and holds it for about half a second.
pub(crate) struct Random {
    dice: Dice,
    last: [Action; 4],
}

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self { dice: Dice::new(seed), last: [Action::Stand; 4] }
    }

    pub(crate) fn choose(&mut self, view: &View) -> [Order; 4] {
        for (me, last) in Position::OUTFIELD.into_iter().zip(&mut self.last) {
            if self.dice.chance(20) || !view.pitch.is_legal((US, me), *last) {
                let legal = Action::all().filter(|action| view.pitch.is_legal((US, me), *action));
                *last = self.dice.pick(&legal.map(|action| (1, action)).collect::<Vec<_>>());
            }
        }
        self.last.map(Order::from)
    }
}
