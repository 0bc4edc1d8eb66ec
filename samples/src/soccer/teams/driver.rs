//! Puts a team of agents on the pitch: one index, and for each player an agent that is asked, obeyed and told.

use ac_core::{Agent, Answer, Index, Result, Row};

use crate::common::{Decisions, dice::Dice};
use crate::soccer::columns;
use crate::soccer::game::{Action, Order, Pitch, Position, Vector};
use crate::soccer::sensor::AIM;
use crate::soccer::view::US;

pub(crate) struct Drivers {
    index: Index,
    players: Vec<Driver>,
    pub(crate) decisions: Decisions,
}

struct Driver {
    agent: Agent,
    /// The last answer, and the ticks of it that are left.
    order: Order,
    left: u32,
    /// A bit for each action that the agent was last told is legal.
    legal: u32,
}

impl Drivers {
    pub(crate) fn new(index: &Index, seed: u64) -> Result<Self> {
        let mut players = Vec::new();
        for position in Position::OUTFIELD {
            let agent = Agent::new(index, &columns(), Dice::derive(seed, position as u64))?;
            players.push(Driver { agent, order: Action::Stand.into(), left: 0, legal: 0 });
        }
        Ok(Self { index: index.clone(), players, decisions: Decisions::new(index.knowledge().profile()) })
    }

    /// What a player does in this tick. With no answer they stand: no script steps in.
    pub(crate) fn choose(&mut self, me: Position, pitch: &Pitch, row: &Row) -> Result<Order> {
        let driver = &mut self.players[me as usize];
        if pitch.player((US, me)).off_balance > 0 {
            driver.agent.interrupt();
            driver.left = 0;
            return Ok(Action::Stand.into());
        }
        if driver.left == 0 || !pitch.is_legal((US, me), driver.order.action) {
            driver.tell_what_is_legal(me, pitch);
            let (action, ticks, level) = match driver.agent.decide(&self.index, row)? {
                Answer::Act { action, duration, level } => (Action::named(action), duration, Some(level)),
                Answer::Wait { frames, level } => (None, frames, Some(level)),
                Answer::NoAnswer => (None, 1, None),
            };
            let [x, y] = AIM.map(|column| driver.agent.parameter(column).unwrap_or(0.0));
            driver.order = Order::aimed(action.unwrap_or(Action::Stand), Vector::new(x, y));
            driver.left = ticks.max(1);
            self.decisions.count(level);
        }
        driver.left -= 1;
        Ok(driver.order)
    }

    /// Tells a player's agent what was really done.
    pub(crate) fn report(&mut self, me: Position, row: &Row) -> Result<()> {
        self.players[me as usize].agent.report(&self.index, row)
    }

    pub(crate) fn set_knowledge(&mut self, index: &Index) {
        self.index = index.clone();
    }

    pub(crate) fn agent(&self, me: Position) -> &Agent {
        &self.players[me as usize].agent
    }
}

impl Driver {
    fn tell_what_is_legal(&mut self, me: Position, pitch: &Pitch) {
        let mut legal = 0;
        for action in Action::all() {
            legal = legal << 1 | u32::from(pitch.is_legal((US, me), action));
        }
        if legal != self.legal {
            self.legal = legal;
            self.agent.set_legal(
                Action::all().filter(|action| pitch.is_legal((US, me), *action)).map(Action::name),
            );
        }
    }
}
