//! A team, an opponent and a seed: recording them, learning from them, and counting their goals.

use std::{io::Write, sync::Mutex};

use ac_core::{Index, Knowledge, Learner, Profile, Recorder, Result};
use rayon::prelude::*;

use super::game::MATCH_TICKS;
use super::manner::{Manner, Scout};
use super::{Fixture, SOCCER, Tally, Team, columns, ticks_in};
use crate::common::{self, Contestant, Decisions, dice::Dice};

/// Who plays whom. The same pairing always gives the same matches.
pub type Pairing = common::Pairing<Team>;

impl Pairing {
    /// Plays for `minutes`, match after match, and writes a row for each of the team's outfield players at each tick.
    pub fn record(&self, minutes: f64, out: impl Write) -> Result<()> {
        self.write(self.seed, ticks_in(minutes)?.into(), out)
    }

    /// Records the very matches that [`Self::matches`] counts.
    pub fn record_matches(&self, matches: u32, out: impl Write) -> Result<()> {
        self.write(self.test_seed(), u64::from(matches) * u64::from(MATCH_TICKS), out)
    }

    /// Learns from the rows that [`Self::record`] would write, with no file between. The team is the trainer.
    pub fn learn(&self, minutes: f64, profile: &Profile) -> Result<Knowledge> {
        let mut learner = Learner::new(profile, &columns(), &self.recording_name(), Some(self.own.name()))?;
        self.play(self.seed, ticks_in(minutes)?.into(), |fixture| {
            fixture.rows().into_iter().try_for_each(|row| learner.push(row))
        })?;
        Ok(learner.finish()?.knowledge)
    }

    /// Plays `matches` matches, on all cores. None of them is one that [`Self::record`] or [`Self::learn`] plays.
    pub fn matches(&self, matches: u32) -> Result<Tally> {
        // A manner is too large to keep for each match.
        let manner = Mutex::new(Manner::default());
        let play = |number| {
            let (fixture, seen) = self.play_match(number)?;
            manner.lock().expect("adding cannot panic").add(&seen);
            Ok((fixture.game.pitch.goals, fixture.decisions().cloned()))
        };
        let (goals, each): (Vec<_>, Vec<_>) =
            (1..=matches).into_par_iter().map(play).collect::<Result<_>>()?;
        Ok(Tally::new(goals, Decisions::sum(each), manner.into_inner().expect("adding cannot panic")))
    }

    /// The matches that [`Self::record`] plays, to be played tick by tick.
    pub fn season(&self) -> Result<Season> {
        self.season_of(self.seed)
    }

    fn season_of(&self, seed: u64) -> Result<Season> {
        Ok(Season { pairing: self.clone(), seed, number: 1, fixture: self.fixture(seed, 1)? })
    }

    fn test_seed(&self) -> u64 {
        !self.seed
    }

    fn fixture(&self, seed: u64, number: u32) -> Result<Fixture> {
        Fixture::new(&self.own, &self.opponent, Dice::derive(seed, number.into()), number)
    }

    fn play_match(&self, number: u32) -> Result<(Fixture, Manner)> {
        let mut fixture = self.fixture(self.test_seed(), number)?.unrecorded();
        let mut scout = Scout::default();
        while !fixture.game.is_over() {
            fixture.advance()?;
            scout.watch(&fixture);
        }
        Ok((fixture, scout.finish()))
    }

    fn write(&self, seed: u64, ticks: u64, out: impl Write) -> Result<()> {
        let mut recorder = Recorder::new(out, &columns())?;
        self.play(seed, ticks, |fixture| fixture.write(&mut recorder))?;
        recorder.flush()
    }

    fn play(&self, seed: u64, ticks: u64, mut each: impl FnMut(&Fixture) -> Result<()>) -> Result<()> {
        let mut season = self.season_of(seed)?;
        for _ in 0..ticks {
            each(season.advance()?)?;
        }
        Ok(())
    }
}

/// One match after another, without end.
pub struct Season {
    pairing: Pairing,
    seed: u64,
    number: u32,
    fixture: Fixture,
}

impl Season {
    /// Plays one tick, in a new match if the last one is over, and gives that match.
    pub fn advance(&mut self) -> Result<&Fixture> {
        if self.fixture.game.is_over() {
            self.number += 1;
            self.fixture = self.pairing.fixture(self.seed, self.number)?;
        }
        self.fixture.advance()?;
        Ok(&self.fixture)
    }

    /// Has a team of agents play from other knowledge, from the next tick on. A scripted team stays as it is.
    pub fn set_knowledge(&mut self, new: &Index) -> Result<()> {
        SOCCER.check(new.knowledge())?;
        if let Team::Agents { index, .. } = &mut self.pairing.own {
            *index = new.clone();
            self.fixture.set_knowledge(new);
        }
        Ok(())
    }
}
