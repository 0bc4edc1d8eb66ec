//! `builtin`: the game's own boxer, a scripted state machine.

use crate::boxing::game::{Action, Action::*, Blow, Bout, Fighter, Hand, Punch, Side, Target};
use crate::common::dice::Dice;

/// Frames that it takes to see a punch coming. A jab has landed by then.
const REACTION: i32 = 11;
/// The same, for a punch that the opponent keeps throwing, or that follows one which landed.
const EXPECTING: i32 = 3;
const FIGHTING_DISTANCE: i32 = 1080;

const ATTACKS: &[(i32, &[Action])] = &[
    (4, &[LeftJabHead, RightJabHead]),
    (3, &[LeftJabHead, RightHookBody]),
    (3, &[LeftJabBody, RightHookHead]),
    (2, &[LeftHookBody, LeftHookHead]),
    (2, &[RightJabBody, LeftHookHead, RightUppercutBody]),
    (2, &[FeintRight, LeftHookBody]),
];
const UNDER_THE_GUARD: &[Action] = &[LeftHookBody, RightUppercutBody];
const OVER_THE_GUARD: &[Action] = &[LeftHookHead, RightUppercutHead];

#[derive(Clone, Copy, Debug)]
enum State {
    /// Chooses the next state.
    Think,
    /// Holds one action until the clock reads this.
    Hold(Action, u32),
    /// Throws these, one after another.
    Attack(&'static [Action]),
    /// Covers up until the clock reads this, and then counters if it can.
    Defend(Action, u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Builtin {
    dice: Dice,
    state: State,
    /// Keeping away until its energy is back.
    recovering: bool,
    /// The opponent's action that it has already made up its mind about.
    answered: u32,
    /// The opponent's action that it has counted, the last punch, and how many of those came in a row.
    habit: (u32, Option<Punch>, i32),
}

impl Builtin {
    pub(crate) fn new(seed: u64) -> Self {
        Self {
            dice: Dice::new(seed),
            state: State::Think,
            recovering: false,
            answered: 0,
            habit: (0, None, 0),
        }
    }

    pub(crate) fn reset(&mut self) {
        *self = Self { dice: self.dice.clone(), ..Self::new(0) };
    }

    pub(crate) fn choose(&mut self, bout: &Bout, side: Side) -> Action {
        let (me, opponent) = (bout.fighter(side), bout.fighter(side.other()));
        self.note_habit(opponent);
        if !me.can_act() {
            self.state = State::Think;
        }
        if me.busy_for() > 0 {
            return Idle;
        }
        if let Some(defence) = self.defence(bout, me, opponent) {
            self.state = defence;
        }
        loop {
            self.state = match self.state {
                State::Hold(action, until) | State::Defend(action, until)
                    if bout.clock < until && bout.is_legal(side, action) =>
                {
                    return action;
                }
                State::Attack([next, rest @ ..]) if reaches(*next, bout) && bout.is_legal(side, *next) => {
                    self.state = State::Attack(rest);
                    return *next;
                }
                State::Defend(..) if me.counter_window > 0 && self.dice.chance(75) => {
                    State::Attack(&[RightCounterHead])
                }
                // It never stands admiring its work.
                State::Attack(_) => self.hold(bout, &[(3, BlockHigh), (2, BlockLow), (2, Back)], (8, 16)),
                _ => self.think(bout, me, opponent),
            };
        }
    }

    fn note_habit(&mut self, opponent: &Fighter) {
        let (counted, last, run) = self.habit;
        if let Some(punch) = opponent.action.punch().filter(|_| opponent.actions_begun != counted) {
            self.habit = (opponent.actions_begun, Some(punch), if last == Some(punch) { run + 1 } else { 1 });
        }
    }

    fn defence(&mut self, bout: &Bout, me: &Fighter, opponent: &Fighter) -> Option<State> {
        let (punch, left) = opponent.threat()?;
        let expected = self.habit.1 == Some(punch) && self.habit.2 >= 3;
        let seen = opponent.action_frame >= if expected || me.since_hit < 45 { EXPECTING } else { REACTION };
        if !seen || self.answered == opponent.actions_begun || bout.distance > punch.range() + 100 {
            return None;
        }
        self.answered = opponent.actions_begun;
        if expected && left > 9 {
            // There is time to spoil it, or else to wait and parry it.
            self.answered = 0;
            return (left > 24 && reaches(LeftJabHead, bout)).then_some(State::Attack(&[LeftJabHead]));
        }
        let action = match punch.target {
            _ if !expected && !self.dice.chance(if punch.blow == Blow::Haymaker { 80 } else { 75 }) => {
                return None;
            }
            Target::Head if expected => ParryHigh,
            Target::Body if expected => ParryLow,
            Target::Head => BlockHigh,
            Target::Body => BlockLow,
        };
        Some(State::Defend(action, bout.clock + if expected { 1 } else { left as u32 + 2 }))
    }

    fn think(&mut self, bout: &Bout, me: &Fighter, opponent: &Fighter) -> State {
        self.recovering = me.energy < if self.recovering { 550 } else { 220 };
        let around = if me.roomier_side() == Hand::Left { Left } else { Right };
        match bout.distance {
            _ if bout.clinch_left > 0 => {
                self.hold(bout, &[(2, Push), (1, LeftHookBody), (1, BlockLow)], (8, 12))
            }
            ..1200 if opponent.is_staggered() && opponent.busy_for() > 36 => {
                State::Attack(&[RightHaymakerHead])
            }
            ..1150 if opponent.threat().is_none() && opponent.busy_for() > 9 && self.dice.chance(50) => {
                State::Attack(&[LeftJabHead, RightHookHead])
            }
            ..1500 if me.room_behind() < 400 && self.dice.chance(60) => {
                self.hold(bout, &[(1, around)], (14, 24))
            }
            ..1500 if self.recovering && me.room_behind() > 400 => {
                self.hold(bout, &[(3, Back), (2, around), (1, BlockHigh)], (10, 18))
            }
            _ if self.recovering => self.hold(bout, &[(2, Idle), (2, around)], (12, 22)),
            1500.. => self.hold(bout, &[(1, Forward)], (12, 20)),
            FIGHTING_DISTANCE.. => self.hold(bout, &[(6, Forward), (1, LeftLungeBody), (1, around)], (6, 10)),
            _ if self.dice.chance(45) => State::Attack(self.attack(opponent)),
            ..700 => self.hold(bout, &[(2, Back), (1, Push)], (8, 12)),
            _ => self.hold(bout, &[(3, BlockHigh), (2, Left), (2, Right), (2, Idle)], (8, 18)),
        }
    }

    /// Goes where the guard is not, if it has been there long enough to see.
    fn attack(&mut self, opponent: &Fighter) -> &'static [Action] {
        match opponent.action {
            _ if opponent.action_frame < 2 * REACTION => self.dice.pick(ATTACKS),
            BlockHigh | LeanLeft | LeanRight | LeanBack | Duck => UNDER_THE_GUARD,
            BlockLow => OVER_THE_GUARD,
            _ => self.dice.pick(ATTACKS),
        }
    }

    fn hold(&mut self, bout: &Bout, actions: &[(i32, Action)], frames: (i32, i32)) -> State {
        State::Hold(self.dice.pick(actions), bout.clock + self.dice.between(frames) as u32)
    }
}

fn reaches(action: Action, bout: &Bout) -> bool {
    action.punch().is_none_or(|punch| bout.distance <= punch.range())
}
