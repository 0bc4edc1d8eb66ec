//! The game loop of one match: ask both teams, tell the agents what was done, and play the tick.

use std::io::Write;

use ac_core::{Index, Recorder, Result, Row};

use super::game::{Action, Game, Order, Pitch, Position, Side, TICK_FRAMES};
use super::sensor::Sensor;
use super::teams::{Mind, Team};
use super::view::{US, View};
use crate::common::{Decisions, dice::Dice};

/// Two teams in one match.
pub struct Fixture {
    /// The match.
    pub game: Game,
    benches: [Bench; 2],
    number: u32,
    frame: u32,
}

/// One side's part in the loop.
struct Bench {
    mind: Mind,
    sensors: [Sensor; 4],
    /// Whether anybody reads the rows. Filling them takes longer than playing the tick.
    is_watched: bool,
    /// What each player did in the last tick, if they could act.
    done: [Option<Order>; 4],
}

impl Fixture {
    /// The kick-off. `number` is what the rows' `match` column holds.
    pub fn new(blue: &Team, red: &Team, seed: u64, number: u32) -> Result<Self> {
        let mut benches = [Bench::new(blue, Dice::derive(seed, 1))?, Bench::new(red, Dice::derive(seed, 2))?];
        benches[Side::Blue as usize].is_watched = true;
        Ok(Self { game: Game::new(Dice::derive(seed, 3)), benches, number, frame: 0 })
    }

    /// The same match, for a caller who never asks for [`Self::rows`].
    pub(super) fn unrecorded(mut self) -> Self {
        self.benches[Side::Blue as usize].is_watched = self.decisions().is_some();
        self
    }

    /// Plays one tick.
    pub fn advance(&mut self) -> Result<()> {
        let mut orders = [[Action::Stand.into(); 4]; 2];
        for side in Side::BOTH {
            let pitch = self.game.pitch.seen_by(side);
            orders[side as usize] = self.benches[side as usize].choose(pitch, self.number, self.frame)?;
        }
        self.game.advance(orders);
        self.frame += TICK_FRAMES;
        Ok(())
    }

    /// Each blue outfield player's row for the last tick: the state before it, and the action done in it.
    pub fn rows(&self) -> [&Row; 4] {
        self.blue().sensors.each_ref().map(|sensor| &sensor.row)
    }

    /// Writes those rows. Agents' rows also get their choices, levels and seeds.
    pub fn write(&self, recorder: &mut Recorder<impl Write>) -> Result<()> {
        for (me, row) in Position::OUTFIELD.into_iter().zip(self.rows()) {
            match &self.blue().mind {
                Mind::Agents(drivers) => recorder.write_marked(row, drivers.agent(me))?,
                _ => recorder.write(row)?,
            }
        }
        Ok(())
    }

    /// What each blue outfield player did in the last tick, if they could act.
    pub fn done(&self) -> [Option<Order>; 4] {
        self.blue().done
    }

    /// Where blue's answers have come from, if it is a team of agents.
    pub fn decisions(&self) -> Option<&Decisions> {
        match &self.blue().mind {
            Mind::Agents(drivers) => Some(&drivers.decisions),
            _ => None,
        }
    }

    pub(super) fn set_knowledge(&mut self, index: &Index) {
        if let Mind::Agents(drivers) = &mut self.benches[Side::Blue as usize].mind {
            drivers.set_knowledge(index);
        }
    }

    fn blue(&self) -> &Bench {
        &self.benches[Side::Blue as usize]
    }
}

impl Bench {
    fn new(team: &Team, seed: u64) -> Result<Self> {
        let mind = Mind::new(team, seed)?;
        let is_watched = matches!(mind, Mind::Agents(_));
        Ok(Self { mind, sensors: Position::OUTFIELD.map(Sensor::new), is_watched, done: [None; 4] })
    }

    /// `pitch` is as this side sees it.
    fn choose(&mut self, pitch: Pitch, match_number: u32, frame: u32) -> Result<[Order; 4]> {
        let view = View::new(pitch);
        if self.is_watched {
            for sensor in &mut self.sensors {
                sensor.read(&view, match_number, frame);
            }
        }
        let mut orders = [Action::Stand.into(); 4];
        match &mut self.mind {
            Mind::Random(random) => orders = random.choose(&view),
            Mind::Scripted(scripted) => orders = scripted.choose(&view),
            Mind::Agents(drivers) => {
                for (place, me) in Position::OUTFIELD.into_iter().enumerate() {
                    orders[place] = drivers.choose(me, &pitch, &self.sensors[place].row)?;
                }
            }
        }
        for (place, me) in Position::OUTFIELD.into_iter().enumerate() {
            if !pitch.is_legal((US, me), orders[place].action) {
                orders[place] = Action::Stand.into();
            }
            self.done[place] = (pitch.player((US, me)).off_balance == 0).then_some(orders[place]);
            if self.is_watched {
                self.sensors[place].set_order(self.done[place]);
            }
            if let Mind::Agents(drivers) = &mut self.mind {
                drivers.report(me, &self.sensors[place].row)?;
            }
        }
        Ok(orders)
    }
}
