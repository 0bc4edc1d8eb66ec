//! A boxer, an opponent and a seed: recording them, learning from them, and counting their wins.

use ac_core::{Error, ErrorKind, Knowledge, Learner, Profile, Result, Row};
use rayon::prelude::*;

use super::{
    Boxer, Fight, columns,
    dice::Dice,
    game::{BoutResult, FRAME_RATE, Verdict},
};

/// The longest recording: a week, which keeps the frame's number within its column.
const MOST_MINUTES: f64 = 7.0 * 24.0 * 60.0;

/// Who fights whom. The same pairing always gives the same fight.
#[derive(Clone, Debug)]
pub struct Pairing {
    boxer: Boxer,
    opponent: Boxer,
    seed: u64,
}

impl Pairing {
    /// `boxer` against [`Boxer::Builtin`].
    pub fn new(boxer: Boxer, seed: u64) -> Self {
        Self { boxer, opponent: Boxer::Builtin, seed }
    }

    /// The same boxer against another opponent.
    #[must_use]
    pub fn against(self, opponent: Boxer) -> Self {
        Self { opponent, ..self }
    }

    /// Plays for `minutes`, bout after bout, and hands `each` the boxer's row for every frame.
    pub fn stream(&self, minutes: f64, mut each: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        self.play_for(minutes, |fight| each(fight.row()))
    }

    /// The boxer's name, which is the trainer's in what [`Self::learn`] gives.
    pub fn trainer(&self) -> &str {
        self.boxer.name()
    }

    /// The recording's name in what [`Self::learn`] gives.
    pub fn recording_name(&self) -> String {
        format!("{}-{}.csv", self.trainer(), self.seed)
    }

    /// Learns from the boxer's rows, with no file between.
    pub fn learn(&self, minutes: f64, profile: &Profile) -> Result<Knowledge> {
        let mut learner = Learner::new(profile, &columns(), &self.recording_name(), Some(self.trainer()))?;
        self.stream(minutes, |row| learner.push(row))?;
        Ok(learner.finish()?.knowledge)
    }

    /// Plays `matches` separate matches, on all cores.
    pub fn matches(&self, matches: usize) -> Result<Tally> {
        let play = |number: usize| {
            let seed = Dice::derive(!self.seed, number as u64);
            finish(&mut Fight::new(&self.boxer, &self.opponent, seed)?.unrecorded(), |_| Ok(()))
        };
        Ok(Tally::of((0..matches).into_par_iter().map(play).collect::<Result<_>>()?))
    }

    fn play_for(&self, minutes: f64, mut each: impl FnMut(&Fight) -> Result<()>) -> Result<()> {
        let mut fight = Fight::new(&self.boxer, &self.opponent, self.seed)?;
        for _ in 0..frames_in(minutes)? {
            fight.advance()?;
            each(&fight)?;
        }
        Ok(())
    }
}

/// Plays to the end of a bout.
pub(super) fn finish(fight: &mut Fight, mut each: impl FnMut(&Fight) -> Result<()>) -> Result<BoutResult> {
    loop {
        fight.advance()?;
        each(fight)?;
        if let Some(result) = fight.bout().result() {
            return Ok(result);
        }
    }
}

pub(super) fn frames_in(minutes: f64) -> Result<u32> {
    if minutes > 0.0 && minutes <= MOST_MINUTES {
        return Ok(((minutes * 60.0 * f64::from(FRAME_RATE)).round() as u32).max(1));
    }
    let cause = format!("cannot box for {minutes} minutes: give more than 0, and at most {MOST_MINUTES}");
    Err(Error::new(ErrorKind::Argument, cause))
}

/// How a boxer did over several matches.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tally {
    /// Matches in which the opponent was knocked out.
    pub wins: usize,
    /// Matches in which the boxer was knocked out.
    pub losses: usize,
    /// Matches in which time ran out, or both fell at once.
    pub draws: usize,
    /// Every match, in order.
    pub bouts: Vec<BoutResult>,
}

/// How long some matches lasted, in seconds.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Times {
    /// The shortest match.
    pub shortest: f64,
    /// The median.
    pub median: f64,
    /// The longest match.
    pub longest: f64,
}

impl Tally {
    pub(super) fn of(bouts: Vec<BoutResult>) -> Self {
        let count = |verdict| bouts.iter().filter(|bout| bout.verdict == verdict).count();
        Self { wins: count(Verdict::Win), losses: count(Verdict::Loss), draws: count(Verdict::Draw), bouts }
    }

    /// How long the matches that ended in `verdict` lasted, if there were any.
    pub fn times(&self, verdict: Verdict) -> Option<Times> {
        let ended_so = self.bouts.iter().filter(|bout| bout.verdict == verdict);
        let mut seconds: Vec<f64> = ended_so.map(BoutResult::seconds).collect();
        seconds.sort_by(f64::total_cmp);
        let (&shortest, &longest) = (seconds.first()?, seconds.last()?);
        let median = (seconds[(seconds.len() - 1) / 2] + seconds[seconds.len() / 2]) / 2.0;
        Some(Times { shortest, median, longest })
    }
}

impl std::fmt::Display for Times {
    /// "81 s (52-130)".
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.0} s ({:.0}-{:.0})", self.median, self.shortest, self.longest)
    }
}
