//! Going back a few seconds, taking over from the blue agent, and handing back with a correction.

use std::collections::VecDeque;

use ac_core::{Index, Result, Row};
use ac_samples::boxing::{
    Fight,
    game::{Action, FRAME_RATE, Side},
};

use crate::{
    effects::Effects,
    game::{Game, Opponent, Phase},
};

/// The fight is remembered this often, and this far back.
const FRAMES_APART: u32 = FRAME_RATE / 4;
const MOST_FRAMES: u32 = 10 * FRAME_RATE;
/// How far one press of the key goes back.
pub(crate) const LEAP: u32 = 2 * FRAME_RATE;
/// A correction keeps this many of the rows that led up to it.
const LEAD_IN: usize = 2 * FRAME_RATE as usize;

/// What the person can ask of a bout that they watch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Coaching {
    /// Pauses at this many frames before the latest.
    GoBack(u32),
    TakeOver,
    HandBack,
    /// Drops what was shown, and pauses where the person took over.
    TakeItBack,
}

/// The last seconds of a bout that an agent boxes.
#[derive(Default)]
pub(crate) struct Past {
    /// The oldest first. While the bout is paused at one of them, the later ones stay.
    moments: VecDeque<Fight>,
    /// Blue's rows, up to the latest moment.
    rows: VecDeque<Row>,
    /// How many frames before the latest the ring shows.
    back: u32,
}

impl Past {
    pub(crate) fn back(&self) -> u32 {
        self.back
    }

    /// How many frames it can go back.
    pub(crate) fn reach(&self, fight: &Fight) -> u32 {
        self.moments.front().map_or(0, |oldest| fight.bout.clock + self.back - oldest.bout.clock)
    }

    /// Call before each frame.
    pub(crate) fn remember(&mut self, fight: &Fight) {
        let clock = fight.bout.clock;
        if clock.is_multiple_of(FRAMES_APART) && self.moments.back().is_none_or(|it| it.bout.clock < clock) {
            self.moments.push_back(fight.clone());
            self.moments.pop_front_if(|oldest| clock - oldest.bout.clock > MOST_FRAMES);
        }
    }

    /// Call after each frame.
    pub(crate) fn note(&mut self, row: &Row) {
        self.rows.push_back(row.clone());
        self.rows.drain(..self.rows.len().saturating_sub((MOST_FRAMES + FRAMES_APART) as usize + LEAD_IN));
    }

    /// Puts the fight at the remembered moment that is nearest to so many `frames` before the latest.
    fn show(&mut self, fight: &mut Fight, frames: u32) {
        let latest = fight.bout.clock + self.back;
        if self.moments.back().is_none_or(|last| last.bout.clock < latest) {
            self.moments.push_back(fight.clone());
        }
        if let Some(moment) = self.moments.iter().min_by_key(|it| (latest - it.bout.clock).abs_diff(frames)) {
            fight.go_back_to(moment);
            self.back = latest - moment.bout.clock;
        }
    }

    /// Forgets what came after the moment that the ring shows. Returns whether there was any.
    pub(crate) fn go_on_from(&mut self, fight: &Fight) -> bool {
        let back = std::mem::take(&mut self.back) as usize;
        self.moments.retain(|moment| moment.bout.clock <= fight.bout.clock);
        self.rows.truncate(self.rows.len().saturating_sub(back));
        back > 0
    }
}

/// A person boxes in the agent's place.
pub(crate) struct Takeover {
    start: Fight,
    /// What led up to it, and then its own rows.
    rows: Vec<Row>,
    /// The first and the last of those in which the person did something. Getting ready and letting go teach nothing.
    shown: Option<(usize, usize)>,
}

impl Takeover {
    /// Takes in a frame that was played. `was_free` says whether the boxer could begin an action in it.
    pub(crate) fn note(&mut self, fight: &Fight, wish: Action, was_free: bool) {
        let done = fight.bout.fighter(Side::Blue).action;
        let first = self.shown.map(|(first, _)| first);
        let begins = was_free && wish != Action::Idle && done == wish;
        // The frames of a punch belong to the key that began it.
        let goes_on = !was_free && self.shown.is_some_and(|(_, last)| last + 1 == self.rows.len());
        if begins || goes_on {
            self.shown = Some((first.unwrap_or(self.rows.len()), self.rows.len()));
        }
        self.rows.push(fight.row().clone());
    }

    /// How many frames a correction would have.
    pub(crate) fn frames(&self) -> u32 {
        self.shown.map_or(0, |(first, last)| (last + 1 - first) as u32)
    }
}

impl Game {
    pub(crate) fn coach(&mut self, coaching: Coaching) -> Result<()> {
        if !self.watching {
            return Ok(());
        }
        match (coaching, self.takeover.take()) {
            (Coaching::GoBack(frames), None) => {
                self.past.show(&mut self.fight, frames);
                self.rest();
            }
            (Coaching::TakeOver, None) if self.bout().result().is_none() => {
                self.count_down();
                let rows = self.past.rows.iter().skip(self.past.rows.len().saturating_sub(LEAD_IN));
                self.takeover =
                    Some(Takeover { start: self.fight.clone(), rows: rows.cloned().collect(), shown: None });
            }
            (Coaching::HandBack, Some(takeover)) => {
                self.fight.hand_back();
                self.learn_from(&takeover)?;
                if self.phase == Phase::Paused {
                    self.count_down();
                }
            }
            (Coaching::TakeItBack, Some(Takeover { start, .. })) => {
                self.past.back = self.bout().clock - start.bout.clock;
                self.fight.go_back_to(&start);
                self.past.go_on_from(&self.fight);
                self.take_seats();
                self.rest();
            }
            (_, takeover) => self.takeover = takeover,
        }
        Ok(())
    }

    /// Stops at the moment that the ring shows.
    fn rest(&mut self) {
        self.phase = if self.bout().result().is_some() { Phase::Over } else { Phase::Paused };
        self.effects = Effects::settled(self.bout());
    }

    fn learn_from(&mut self, Takeover { rows, shown, .. }: &Takeover) -> Result<()> {
        let Some((first, last)) = *shown else {
            self.notices.info("You did nothing, so nothing was corrected.");
            return Ok(());
        };
        let known = self.gym.corrections().len();
        self.gym.correct(&rows[first.saturating_sub(LEAD_IN)..first], &rows[first..=last])?;
        self.notices.info(match self.gym.corrections().len() > known {
            true => "Corrected. Your agent now does it that way in situations like those.",
            false => {
                "Nothing new was corrected: an edit of your agent removes such steps, or it has them already."
            }
        });
        self.take_up_lessons()
    }

    /// Has the person's agents in the ring go on with what the gym has now.
    pub(crate) fn take_up_lessons(&mut self) -> Result<()> {
        let Some(index) = self.gym.knowledge().map(Index::new) else { return Ok(()) };
        let is_yours = [self.watching, matches!(self.opponent, Opponent::Yours)];
        for side in Side::BOTH.into_iter().filter(|&side| is_yours[side as usize]) {
            self.fight.driver_mut(side).map_or(Ok(()), |driver| driver.reload(&index))?;
        }
        // A recording replays exactly only with one knowledge.
        self.take_seats();
        Ok(())
    }
}
