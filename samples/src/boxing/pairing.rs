//! A boxer, an opponent and a seed: recording them, learning from them, and counting their wins.

use std::io::Write;

use ac_core::{Knowledge, Learner, Profile, Recorder, Result, Row};
use rayon::prelude::*;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::{
    BOXING, Boxer, Decisions, Fight, columns,
    game::{BoutResult, Side, Verdict},
};
use crate::common::{self, Contestant, dice::Dice};

/// Who fights whom. The same pairing always gives the same fight.
pub type Pairing = common::Pairing<Boxer>;

impl Pairing {
    /// Plays for `minutes`, bout after bout, and hands `each` the boxer's row for every frame.
    pub fn stream(&self, minutes: f64, mut each: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        self.fight()?.play_for(minutes, |fight| each(fight.row()))
    }

    /// Writes those rows as CSV. An agent's recording also marks its choices, their levels and its seed.
    pub fn record(&self, minutes: f64, out: impl Write) -> Result<()> {
        let mut recorder = Recorder::new(out, &columns())?;
        self.fight()?.play_for(minutes, |fight| fight.record(Side::Blue, &mut recorder))?;
        recorder.flush()
    }

    /// Records one bout, to its end.
    pub fn record_bout(&self, out: impl Write) -> Result<BoutResult> {
        let mut recorder = Recorder::new(out, &columns())?;
        let result = self.fight()?.finish(|fight| fight.record(Side::Blue, &mut recorder))?;
        recorder.flush().map(|()| result)
    }

    /// Learns from the boxer's rows, with no file between.
    pub fn learn(&self, minutes: f64, profile: &Profile) -> Result<Knowledge> {
        let mut learner = Learner::new(profile, &columns(), &self.recording_name(), Some(self.own.name()))?;
        self.stream(minutes, |row| learner.push(row))?;
        Ok(learner.finish()?.knowledge)
    }

    /// Plays `matches` separate matches, on all cores.
    pub fn matches(&self, matches: u32) -> Result<Tally> {
        let (bouts, each): (Vec<_>, Vec<_>) =
            (0..matches).into_par_iter().map(|number| self.play_match(number)).collect::<Result<_>>()?;
        let decisions = Decisions::sum(each).unwrap_or_default();
        let count = |verdict| bouts.iter().filter(|bout| bout.verdict == verdict).count();
        let [wins, losses, draws] = [Verdict::Win, Verdict::Loss, Verdict::Draw].map(count);
        Ok(Tally { wins, losses, draws, bouts, decisions })
    }

    /// Records the first `matches` of [`Self::matches`], each as a take.
    pub fn record_matches(&self, matches: u32, out: impl Write) -> Result<Vec<BoutResult>> {
        let (mut recorder, mut bouts) = (Recorder::new(out, &columns())?, Vec::new());
        for number in 0..matches {
            let mut fight = self.match_fight(number)?.numbered(number + 1);
            bouts.push(fight.finish(|fight| fight.record(Side::Blue, &mut recorder))?);
        }
        recorder.flush().map(|()| bouts)
    }

    /// One of [`Self::matches`], and where the boxer's answers came from if it is an agent.
    pub(super) fn play_match(&self, number: u32) -> Result<(BoutResult, Option<Decisions>)> {
        let mut fight = self.match_fight(number)?.unrecorded();
        let result = fight.finish(|_| Ok(()))?;
        Ok((result, fight.driver(Side::Blue).map(|driver| driver.decisions.clone())))
    }

    fn match_fight(&self, number: u32) -> Result<Fight> {
        Fight::new(&self.own, &self.opponent, Dice::derive(!self.seed, number.into()))
    }

    fn fight(&self) -> Result<Fight> {
        Fight::new(&self.own, &self.opponent, self.seed)
    }
}

/// The frames in `minutes`, which must be more than 0 and at most a week.
pub fn frames_in(minutes: f64) -> Result<u32> {
    BOXING.frames_in(minutes)
}

/// How a boxer did over several matches.
#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    /// Matches in which the opponent was knocked out.
    pub wins: usize,
    /// Matches in which the boxer was knocked out.
    pub losses: usize,
    /// Matches in which time ran out, or both fell at once.
    pub draws: usize,
    /// Every match, in order.
    pub bouts: Vec<BoutResult>,
    /// Where the boxer's answers came from, if it is an agent.
    pub decisions: Decisions,
}

/// How long some matches lasted, in seconds.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Times {
    /// The shortest match.
    pub shortest: f64,
    /// The median.
    pub median: f64,
    /// The longest match.
    pub longest: f64,
}

impl Tally {
    /// The mean [margin](BoutResult::margin) of health, which is the score of a trial.
    pub fn score(&self) -> f64 {
        self.bouts.iter().map(BoutResult::margin).sum::<f64>() / self.bouts.len().max(1) as f64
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

impl Serialize for Tally {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct Match {
            verdict: Verdict,
            seconds: f64,
        }
        let matches = self.bouts.iter().map(|bout| Match { verdict: bout.verdict, seconds: bout.seconds() });
        let mut fields = serializer.serialize_struct("Tally", 9)?;
        fields.serialize_field("win_rate", &(self.wins as f64 / self.bouts.len().max(1) as f64))?;
        fields.serialize_field("wins", &self.wins)?;
        fields.serialize_field("losses", &self.losses)?;
        fields.serialize_field("draws", &self.draws)?;
        fields.serialize_field("score", &self.score())?;
        fields.serialize_field("seconds_to_win", &self.times(Verdict::Win))?;
        fields.serialize_field("seconds_to_lose", &self.times(Verdict::Loss))?;
        fields.serialize_field("decisions", &(self.decisions.total() > 0).then_some(&self.decisions))?;
        fields.serialize_field("matches", &matches.collect::<Vec<_>>())?;
        fields.end()
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let lines = [
            ("wins", self.wins, Verdict::Win),
            ("losses", self.losses, Verdict::Loss),
            ("draws", self.draws, Verdict::Draw),
        ];
        for (name, count, verdict) in lines {
            write!(f, "{name:6} {count:4}")?;
            if let Some(Times { shortest, median, longest }) = self.times(verdict) {
                write!(f, "   median {median:.0} s, from {shortest:.0} to {longest:.0}")?;
            }
            writeln!(f)?;
        }
        writeln!(f, "score  {:+.1}, the mean lead in health at the end, out of 100", self.score())
    }
}

impl std::fmt::Display for Times {
    /// "81 s (52-130)".
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.0} s ({:.0}-{:.0})", self.median, self.shortest, self.longest)
    }
}
