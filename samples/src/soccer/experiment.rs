//! Whether teams of agents play as well as their scripted trainers, and in their manner.

use std::fmt;

use ac_core::Result;
use serde::Serialize;

use super::{Likeness, Pairing, Tally, Team, profile};
use crate::common::{Contestant, Settings};

/// All that an experiment found. It displays as tables.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// What was asked for.
    pub settings: Settings,
    /// `random` against `builtin`.
    pub random: Tally,
    /// `chasing` against `builtin`.
    pub chasing: Tally,
    /// `passing`, `direct` and `wings`.
    pub pupils: Vec<Pupil>,
}

/// A scripted trainer, and the team learned from it.
#[derive(Clone, Debug, Serialize)]
pub struct Pupil {
    /// The trainer's name.
    pub name: String,
    /// The trainer against `builtin`.
    pub trainer: Tally,
    /// The agents against `builtin`.
    pub agents: Tally,
    /// The share of the way from `random`'s goal difference to the trainer's.
    pub skill: f64,
    /// How alike the agents are to each trainer, in the order of the pupils.
    pub likeness: Vec<Likeness>,
}

/// Learns a team from each trainer with the soccer profile, and tests it.
pub fn run(settings: Settings) -> Result<Report> {
    run_with(settings, |trainer| {
        Ok(Team::agents(&Pairing::new(trainer.clone(), settings.seed).learn(settings.minutes, &profile())?))
    })
}

/// The same for teams that were learned in another way. `pupil_of` gives each trainer's.
pub fn run_with(settings: Settings, pupil_of: impl Fn(&Team) -> Result<Team>) -> Result<Report> {
    let test = |team| Pairing::new(team, settings.seed).matches(settings.matches);
    let teams: Vec<Team> = Team::TRAINERS.iter().map(pupil_of).collect::<Result<_>>()?;
    let trainers: Vec<Tally> = Team::TRAINERS.into_iter().map(test).collect::<Result<_>>()?;
    let random = test(Team::Random)?;
    let mut pupils = Vec::new();
    for ((model, trainer), team) in Team::TRAINERS.iter().zip(&trainers).zip(teams) {
        let agents = test(team)?;
        pupils.push(Pupil {
            name: model.name().to_owned(),
            trainer: trainer.clone(),
            skill: (agents.score - random.score) / (trainer.score - random.score),
            likeness: trainers.iter().map(|other| agents.manner.likeness(&other.manner)).collect(),
            agents,
        });
    }
    Ok(Report { settings, random, chasing: test(Team::Chasing)?, pupils })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Against builtin     won drawn  lost        goals      difference  mean pass  skill")?;
        write_result(f, "random", &self.random, None)?;
        write_result(f, "chasing", &self.chasing, None)?;
        for pupil in &self.pupils {
            write_result(f, &format!("{} (scripted)", pupil.name), &pupil.trainer, None)?;
            write_result(f, &format!("{} agents", pupil.name), &pupil.agents, Some(pupil.skill))?;
        }
        self.write_likeness(f, "Action pairs: cosine, 1 is the same", |likeness| likeness.action_pairs)?;
        self.write_likeness(f, "Pass lengths: metres apart, 0 is the same", |likeness| {
            likeness.pass_lengths
        })?;
        self.write_likeness(f, "Places: share in common, 1 is the same", |likeness| likeness.places)
    }
}

impl Report {
    fn write_likeness(
        &self,
        f: &mut fmt::Formatter<'_>,
        title: &str,
        measure: fn(&Likeness) -> f64,
    ) -> fmt::Result {
        write!(f, "\n{title}\n{:18}", "")?;
        for pupil in &self.pupils {
            write!(f, "{:>9}", pupil.name)?;
        }
        for pupil in &self.pupils {
            write!(f, "\n{:18}", format!("{} agents", pupil.name))?;
            for likeness in &pupil.likeness {
                write!(f, "{:9.3}", measure(likeness))?;
            }
        }
        writeln!(f)
    }
}

fn write_result(f: &mut fmt::Formatter<'_>, name: &str, tally: &Tally, skill: Option<f64>) -> fmt::Result {
    let [ours, theirs] = [tally.goals_for, tally.goals_against];
    let error = tally.error.map_or(String::new(), |error| format!("± {error:.2}"));
    write!(f, "{name:18}{:5}{:6}{:6}  {ours:4.1} - {theirs:4.1}", tally.wins, tally.draws, tally.losses)?;
    write!(f, "{:+9.2} {error:6}{:9.1} m", tally.score, tally.mean_pass)?;
    match skill {
        Some(skill) => writeln!(f, "{skill:7.2}"),
        None => writeln!(f),
    }
}
