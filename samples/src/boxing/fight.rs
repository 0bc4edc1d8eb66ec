//! The game loop: ask both boxers, tell whoever learns or records what they do, and play the frame.

use std::io::Write;

use ac_core::{Recorder, Result, Row};

use super::{
    Boxer, Driver,
    boxers::Corner,
    game::{Action, Bout, BoutResult, Side},
    sensor::Sensor,
};
use crate::common::dice::Dice;

/// Two boxers who fight bout after bout. A clone is a moment to [go back](Self::go_back_to) to.
#[derive(Clone)]
pub struct Fight {
    /// The bout under way, or just ended.
    pub bout: Bout,
    corners: [Corner; 2],
    sensors: [Sensor; 2],
    /// Whether the caller reads blue's rows.
    recorded: bool,
    /// What a person who has taken over from the blue agent does.
    person: Option<Action>,
    seed: u64,
    bout_number: u32,
    frame: u32,
}

impl Fight {
    /// The opening bell of the first bout.
    pub fn new(blue: &Boxer, red: &Boxer, seed: u64) -> Result<Self> {
        let corners = [Corner::new(blue, Dice::derive(seed, 1))?, Corner::new(red, Dice::derive(seed, 2))?];
        let (bout, sensors) = (Bout::new(Dice::derive(seed, 3)), Side::BOTH.map(Sensor::new));
        Ok(Self { bout, corners, sensors, recorded: true, person: None, seed, bout_number: 1, frame: 0 })
    }

    /// The same fight, for a caller who never asks for [`Self::row`].
    pub(crate) fn unrecorded(mut self) -> Self {
        self.recorded = false;
        self
    }

    /// The same fight, whose rows give its first bout this number. It then is a take of its own among other fights'.
    pub(crate) fn numbered(mut self, bout_number: u32) -> Self {
        self.bout_number = bout_number;
        self
    }

    /// The blue boxer's row for the last frame played: the state before it, and the action done in it.
    pub fn row(&self) -> &Row {
        &self.sensors[Side::Blue as usize].row
    }

    /// Writes the last frame as the boxer in a corner saw it, with an agent's marks. Red must be an agent.
    pub fn record(&self, side: Side, recorder: &mut Recorder<impl Write>) -> Result<()> {
        let row = &self.sensors[side as usize].row;
        match self.driver(side) {
            Some(_) if side == Side::Blue && self.person.is_some() => recorder.write_correction(row),
            Some(driver) => recorder.write_marked(row, &driver.agent),
            None => recorder.write(row),
        }
    }

    /// Sets what the blue corner does from now on. That is how a person plays a [`Boxer::Repeating`], or takes over
    /// from an agent until they [hand back](Self::hand_back).
    pub fn steer(&mut self, action: Action) {
        match &mut self.corners[Side::Blue as usize] {
            Corner::Holding(held) => *held = action,
            Corner::Agent(driver) => {
                driver.let_go();
                self.person = Some(action);
            }
            _ => {}
        }
    }

    /// Lets the blue agent choose again.
    pub fn hand_back(&mut self) {
        self.person = None;
    }

    /// Becomes what it was at an `earlier` moment, except that agents keep the knowledge that they have been given.
    pub fn go_back_to(&mut self, earlier: &Self) {
        let later = std::mem::replace(self, earlier.clone());
        self.hand_back();
        for side in Side::BOTH {
            if let Some((driver, later)) = self.driver_mut(side).zip(later.driver(side)) {
                driver.keep_knowledge_of(later);
            }
        }
    }

    /// Plays one frame, in a new bout if the last one has ended.
    pub fn advance(&mut self) -> Result<()> {
        if self.bout.result().is_some() {
            self.next_bout();
        }
        let mut actions = [Action::Idle; 2];
        for side in Side::BOTH {
            let (watched, at) = (self.is_watched(side), side as usize);
            let sensor = &mut self.sensors[at];
            if watched {
                sensor.read(&self.bout, self.bout_number, self.frame);
            }
            let wish = match self.person.filter(|_| side == Side::Blue) {
                Some(action) => action,
                None => self.corners[at].choose(&self.bout, side, &sensor.row)?,
            };
            actions[at] = self.bout.allowed(side, wish);
            if watched {
                sensor.set_action(actions[at]);
            }
        }
        self.bout.advance(actions);
        self.frame += 1;
        for side in Side::BOTH {
            if let Corner::Agent(driver) = &mut self.corners[side as usize] {
                driver.report(&self.sensors[side as usize].row, &self.sensors[side.other() as usize].row)?;
                driver.judge(&self.bout, side);
            }
        }
        Ok(())
    }

    /// Plays for `minutes`, bout after bout, and calls `each` after every frame.
    pub(super) fn play_for(&mut self, minutes: f64, mut each: impl FnMut(&Self) -> Result<()>) -> Result<()> {
        (0..super::frames_in(minutes)?).try_for_each(|_| self.advance().and_then(|()| each(self)))
    }

    /// The same, to the end of a bout.
    pub(super) fn finish(&mut self, mut each: impl FnMut(&Self) -> Result<()>) -> Result<BoutResult> {
        loop {
            self.advance()?;
            each(self)?;
            if let Some(result) = self.bout.result() {
                return Ok(result);
            }
        }
    }

    /// Whether anybody reads this boxer's rows. Filling one takes longer than playing the frame.
    fn is_watched(&self, side: Side) -> bool {
        (side == Side::Blue && self.recorded)
            || self.driver(side).is_some()
            || self.driver(side.other()).is_some_and(Driver::observes)
    }

    /// The agent in this corner, if it holds one.
    pub fn driver(&self, side: Side) -> Option<&Driver> {
        match &self.corners[side as usize] {
            Corner::Agent(driver) => Some(driver),
            _ => None,
        }
    }

    /// The same, to change how it learns.
    pub fn driver_mut(&mut self, side: Side) -> Option<&mut Driver> {
        match &mut self.corners[side as usize] {
            Corner::Agent(driver) => Some(driver),
            _ => None,
        }
    }

    /// Puts another boxer in a corner, in the middle of the bout.
    pub(crate) fn substitute(&mut self, side: Side, boxer: &Boxer) -> Result<()> {
        self.corners[side as usize] = Corner::new(boxer, Dice::derive(!self.seed, self.frame.into()))?;
        Ok(())
    }

    /// Ends the bout, knockout or not, and rings the bell for another.
    pub fn next_bout(&mut self) {
        self.bout_number += 1;
        self.bout = Bout::new(Dice::derive(self.seed, 2 + u64::from(self.bout_number)));
        self.corners.iter_mut().for_each(Corner::reset);
    }
}
