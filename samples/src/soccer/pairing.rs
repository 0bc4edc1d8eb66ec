//! A team, an opponent and a seed: recording them, learning from them, and counting their goals.

use std::io::Write;

use ac_core::{Knowledge, Learner, Profile, Recorder, Result};
use rayon::prelude::*;
use serde::Serialize;

use super::game::MATCH_TICKS;
use super::manner::Scout;
use super::{Fixture, Manner, Team, columns, ticks_in};
use crate::common::{Decisions, dice::Dice};

/// Who plays whom. The same pairing always gives the same matches.
#[derive(Clone, Debug)]
pub struct Pairing {
    team: Team,
    opponent: Team,
    seed: u64,
}

impl Pairing {
    /// `team` against [`Team::Builtin`].
    pub fn new(team: Team, seed: u64) -> Self {
        Self { team, opponent: Team::Builtin, seed }
    }

    /// The same team against another opponent.
    #[must_use]
    pub fn against(self, opponent: Team) -> Self {
        Self { opponent, ..self }
    }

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
        let trainer = self.team.name();
        let mut learner =
            Learner::new(profile, &columns(), &format!("{trainer}-{}.csv", self.seed), Some(trainer))?;
        self.play(self.seed, ticks_in(minutes)?.into(), |fixture| {
            fixture.rows().into_iter().try_for_each(|row| learner.push(row))
        })?;
        Ok(learner.finish()?.knowledge)
    }

    /// Plays `matches` matches, on all cores. None of them is one that [`Self::record`] or [`Self::learn`] plays.
    pub fn matches(&self, matches: u32) -> Result<Tally> {
        let each = (1..=matches).into_par_iter().map(|number| self.play_match(number));
        each.try_reduce(Tally::default, |earlier, later| Ok(earlier.followed_by(later)))
    }

    fn test_seed(&self) -> u64 {
        !self.seed
    }

    fn fixture(&self, seed: u64, number: u32) -> Result<Fixture> {
        Fixture::new(&self.team, &self.opponent, Dice::derive(seed, number.into()), number)
    }

    fn play_match(&self, number: u32) -> Result<Tally> {
        let mut fixture = self.fixture(self.test_seed(), number)?.unrecorded();
        let mut scout = Scout::default();
        while !fixture.game().is_over() {
            fixture.advance()?;
            scout.watch(&fixture);
        }
        let (goals, decisions) = (fixture.game().pitch().goals, fixture.decisions().cloned());
        Ok(Tally { matches: vec![goals], decisions, manner: scout.finish() })
    }

    fn write(&self, seed: u64, ticks: u64, out: impl Write) -> Result<()> {
        let mut recorder = Recorder::new(out, &columns())?;
        self.play(seed, ticks, |fixture| fixture.write(&mut recorder))?;
        recorder.flush()
    }

    fn play(&self, seed: u64, ticks: u64, mut each: impl FnMut(&Fixture) -> Result<()>) -> Result<()> {
        let mut number = 1;
        let mut fixture = self.fixture(seed, number)?;
        for _ in 0..ticks {
            if fixture.game().is_over() {
                number += 1;
                fixture = self.fixture(seed, number)?;
            }
            fixture.advance()?;
            each(&fixture)?;
        }
        Ok(())
    }
}

/// How a team did over several matches.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    matches: Vec<[u32; 2]>,
    decisions: Option<Decisions>,
    manner: Manner,
}

impl Tally {
    fn followed_by(mut self, later: Self) -> Self {
        self.matches.extend(later.matches);
        self.manner.add(&later.manner);
        if let Some(decisions) = later.decisions {
            self.decisions.get_or_insert_default().add(&decisions);
        }
        self
    }

    /// The team's goals and its opponents', in each match.
    pub fn matches(&self) -> &[[u32; 2]] {
        &self.matches
    }

    /// The matches won.
    pub fn wins(&self) -> usize {
        self.differences().filter(|&difference| difference > 0.0).count()
    }

    /// The matches drawn.
    pub fn draws(&self) -> usize {
        self.matches.len() - self.wins() - self.losses()
    }

    /// The matches lost.
    pub fn losses(&self) -> usize {
        self.differences().filter(|&difference| difference < 0.0).count()
    }

    /// The mean goals a match: the team's, and its opponents'.
    pub fn goals(&self) -> [f64; 2] {
        [0, 1].map(|side| self.mean(self.matches.iter().map(|goals| f64::from(goals[side]))))
    }

    /// The mean goal difference.
    pub fn score(&self) -> f64 {
        self.mean(self.differences())
    }

    /// The standard error of that mean, if there were at least two matches.
    pub fn error(&self) -> Option<f64> {
        let (score, count) = (self.score(), self.matches.len());
        let variance = self.mean(self.differences().map(|difference| (difference - score).powi(2)));
        (count > 1).then(|| (variance / (count - 1) as f64).sqrt())
    }

    /// Where the answers came from, for a team of agents.
    pub fn decisions(&self) -> Option<&Decisions> {
        self.decisions.as_ref()
    }

    /// How the team played.
    pub fn manner(&self) -> &Manner {
        &self.manner
    }

    fn differences(&self) -> impl Iterator<Item = f64> {
        self.matches.iter().map(|&[ours, theirs]| f64::from(ours) - f64::from(theirs))
    }

    fn mean(&self, values: impl Iterator<Item = f64>) -> f64 {
        values.sum::<f64>() / self.matches.len().max(1) as f64
    }
}

/// A tally as JSON has it.
#[derive(Serialize)]
struct Summary<'a> {
    wins: usize,
    draws: usize,
    losses: usize,
    score: f64,
    error: Option<f64>,
    goals_for: f64,
    goals_against: f64,
    mean_pass: f64,
    decisions: Option<&'a Decisions>,
    matches: &'a [[u32; 2]],
}

impl Serialize for Tally {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [goals_for, goals_against] = self.goals();
        let summary = Summary {
            wins: self.wins(),
            draws: self.draws(),
            losses: self.losses(),
            score: self.score(),
            error: self.error(),
            goals_for,
            goals_against,
            mean_pass: self.manner.mean_pass(),
            decisions: self.decisions(),
            matches: self.matches(),
        };
        summary.serialize(serializer)
    }
}
