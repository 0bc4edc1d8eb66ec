//! The scripted trainers: one routine, which a [`Manner`] makes weak, average or good.

use super::manners::{Choices, Manner};
use crate::boxing::game::{Action, Action::*, Bout, Fighter, Hand, Side, Target};
use crate::common::dice::Dice;

#[derive(Clone, Debug)]
pub(crate) struct Scripted {
    manner: &'static Manner,
    dice: Dice,
    /// The action being held, and the clock's reading when it ends.
    holding: (Action, u32),
    /// The rest of the combination being thrown.
    combination: &'static [Action],
    recovering: bool,
    /// The opponent's action being watched, and the frame of it on which the trainer reacts, if at all.
    watching: (u32, Option<i32>),
}

impl Scripted {
    pub(crate) fn new(manner: &'static Manner, seed: u64) -> Self {
        let dice = Dice::new(seed);
        Self { manner, dice, holding: (Idle, 0), combination: &[], recovering: false, watching: (0, None) }
    }

    pub(crate) fn reset(&mut self) {
        *self = Self { dice: self.dice.clone(), ..Self::new(self.manner, 0) };
    }

    pub(crate) fn choose(&mut self, bout: &Bout, side: Side) -> Action {
        let (me, opponent) = (bout.fighter(side), bout.fighter(side.other()));
        if !me.can_act() {
            (self.holding, self.combination) = ((Idle, 0), &[]);
        }
        if me.busy_for() > 0 {
            return Idle;
        }
        let (action, frames) = match self.defence(bout, opponent) {
            Some(defence) => defence,
            None if bout.clock < self.holding.1 && bout.is_legal(side, self.holding.0) => {
                return self.holding.0;
            }
            None => {
                let action = self.next(bout, me, opponent);
                (action, self.dice.between(self.manner.beat))
            }
        };
        // Twice the same punch would be recorded as one long step, so the hand goes home first.
        let (action, frames) = match action.frames() {
            Some(_) if action == me.action => (Idle, 3),
            Some(_) => (action, 0),
            None => (action, frames),
        };
        self.holding = (action, bout.clock + frames as u32);
        action
    }

    /// The answer to a punch, on the frame when the trainer notices it.
    fn defence(&mut self, bout: &Bout, opponent: &Fighter) -> Option<(Action, i32)> {
        let (punch, left) = opponent.threat()?;
        let manner = self.manner;
        if self.watching.0 != opponent.actions_begun {
            let delay = self.dice.between(manner.reaction);
            self.watching = (opponent.actions_begun, self.dice.chance(manner.notices).then_some(delay));
        }
        if opponent.action_frame < self.watching.1? || bout.distance > punch.range() + 100 {
            return None;
        }
        (self.watching.1, self.combination) = (None, &[]);
        let high = (punch.target == Target::Head) != self.dice.chance(manner.misreads);
        let action = match self.dice.pick(if high { manner.against_head } else { manner.against_body }) {
            ParryHigh if left > 8 => BlockHigh,
            ParryLow if left > 8 => BlockLow,
            action => action,
        };
        Some((action, left + self.dice.between(manner.lingers)))
    }

    fn next(&mut self, bout: &Bout, me: &Fighter, opponent: &Fighter) -> Action {
        let manner = self.manner;
        self.recovering = me.energy < if self.recovering { manner.reserve.1 } else { manner.reserve.0 };
        if bout.clinch_left > 0 {
            self.combination = &[];
            return self.dice.pick(manner.in_clinch);
        }
        if let Some(combination) = self.opening(bout, me, opponent) {
            self.combination = combination;
        }
        if let [next, rest @ ..] = std::mem::take(&mut self.combination)
            && next.punch().is_none_or(|punch| bout.distance <= punch.range() + manner.overreach)
        {
            self.combination = rest;
            return *next;
        }
        self.footwork(bout, me)
    }

    /// The combination that the moment calls for.
    fn opening(&mut self, bout: &Bout, me: &Fighter, opponent: &Fighter) -> Option<&'static [Action]> {
        let (manner, dice) = (self.manner, &mut self.dice);
        let choices = match opponent.action {
            _ if opponent.busy_for() > 33 && !opponent.can_act() && dice.chance(manner.pounces) => {
                manner.pouncing
            }
            _ if me.counter_window > 0 && dice.chance(manner.counters) => manner.countering,
            _ if !self.combination.is_empty() || self.recovering => return None,
            _ if bout.distance > manner.distance.1 || !dice.chance(manner.aggression) => return None,
            BlockHigh if dice.chance(manner.reads_guard) => manner.under_guard,
            _ => manner.combinations,
        };
        Some(dice.pick(choices))
    }

    fn footwork(&mut self, bout: &Bout, me: &Fighter) -> Action {
        let manner = self.manner;
        let choices: Choices<Action> = match bout.distance {
            _ if me.room_behind() < 450 && self.dice.chance(manner.minds_ropes) => match me.roomier_side() {
                Hand::Left => &[(3, Left), (1, SidestepLeft)],
                Hand::Right => &[(3, Right), (1, SidestepRight)],
            },
            ..1500 if self.recovering => manner.retreating,
            _ if self.recovering => manner.resting,
            distance if distance > manner.distance.1 => manner.closing,
            distance if distance < manner.distance.0 => manner.retreating,
            _ => manner.circling,
        };
        self.dice.pick(choices)
    }
}
