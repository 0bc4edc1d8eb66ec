//! The papers' experiment, repeated with scripted trainers, and two more on agents that adapt.

mod adapting;
mod text;
mod variants;

use ac_core::{
    Knowledge, Result, ScriptBuilder,
    compare::{Comparison, Style},
};
pub use adapting::{Forgetting, Minute, Reward};
use rayon::prelude::*;
use serde::Serialize;

use super::{Boxer, Pairing, Tally, columns, profile};
pub use crate::common::Settings;
use crate::common::{Contestant, dice::Dice};

/// Each computer boxer's style is sampled this many times, as in the paper.
const SAMPLES: u64 = 3;
const SAMPLE_MINUTES: f64 = 10.0;

impl Settings {
    fn seed_for(&self, purpose: Purpose, number: u64) -> u64 {
        Dice::derive(Dice::derive(self.seed, purpose as u64), number)
    }

    fn test(&self, boxer: Boxer) -> Result<Tally> {
        Pairing::new(boxer, self.seed_for(Purpose::Matches, 0)).matches(self.matches)
    }

    fn training(&self, trainer: &Boxer) -> Pairing {
        Pairing::new(trainer.clone(), self.seed_for(Purpose::Training, 0))
    }

    fn style_sample(&self, boxer: &Boxer, number: u64) -> Result<Style> {
        style(&Pairing::new(boxer.clone(), self.seed_for(Purpose::Style, number)), SAMPLE_MINUTES)
    }
}

#[derive(Clone, Copy)]
enum Purpose {
    Training,
    Matches,
    Style,
    Forgetting,
    Reward,
}

/// All that an experiment found. It displays as tables.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// What was asked for.
    pub settings: Settings,
    /// The boxer who does nothing, against `builtin`.
    pub null: Tally,
    /// `weak`, `average` and `best`.
    pub pupils: Vec<Pupil>,
    /// Agents that learn from an opponent who changes style.
    pub forgetting: Forgetting,
    /// The `average` agent, rewarded.
    pub reward: Reward,
    #[serde(skip)]
    styles: Vec<(String, Style)>,
}

/// A scripted trainer, and the agent learned from it.
#[derive(Clone, Debug, Serialize)]
pub struct Pupil {
    /// The trainer's name.
    pub name: String,
    /// The steps learned.
    pub steps: usize,
    /// The trainer against `builtin`.
    pub trainer: Tally,
    /// The agent against `builtin`.
    pub agent: Tally,
    /// The similarity of the agent's style to each trainer's and to `builtin`'s: the mean over its samples.
    pub similarity: Vec<(String, f64)>,
    /// The same steps under other confidence levels and filters.
    pub variants: Vec<Variant>,
}

/// An agent with part of its profile changed.
#[derive(Clone, Debug, Serialize)]
pub struct Variant {
    /// What was changed.
    pub name: &'static str,
    /// The agent against `builtin`.
    pub agent: Tally,
    /// The similarity of its style to its trainer's.
    pub similarity: f64,
}

impl Report {
    /// Every boxer's style beside every other's. It draws the paper's similarity plot.
    pub fn comparison(&self) -> Comparison {
        Comparison::new(self.styles.clone())
    }
}

/// Trains the three agents, and tests them and their trainers against `builtin`.
pub fn run(settings: Settings) -> Result<Report> {
    let builtin = samples(&settings, &Boxer::Builtin)?;
    let recorded = |trainer: &Boxer| {
        Ok((trainer.name().to_owned(), style(&settings.training(trainer), settings.minutes)?))
    };
    let mut models: Vec<(String, Style)> = Boxer::TRAINERS.par_iter().map(recorded).collect::<Result<_>>()?;
    let mut styles: Vec<_> =
        models.iter().map(|(name, style)| (format!("{name} (scripted)"), style.clone())).collect();
    styles.extend(numbered("builtin", &builtin));
    models.push(("builtin".into(), pooled(&builtin)));

    let (mut pupils, mut learned) = (Vec::new(), Vec::new());
    for (trainer, (name, own_style)) in Boxer::TRAINERS.iter().zip(&models) {
        let knowledge = settings.training(trainer).learn(settings.minutes, &profile())?;
        let agent = Boxer::agent(&knowledge);
        let samples = samples(&settings, &agent)?;
        styles.extend(numbered(&format!("{name} agent"), &samples));
        pupils.push(Pupil {
            name: name.clone(),
            steps: knowledge.len(),
            trainer: settings.test(trainer.clone())?,
            agent: settings.test(agent)?,
            similarity: models
                .iter()
                .map(|(name, model)| (name.clone(), likeness(&samples, model)))
                .collect(),
            variants: try_variants(&settings, &knowledge, own_style)?,
        });
        learned.push(knowledge);
    }
    let (weak_style, average_style) = (&models[0].1, &models[1].1);
    let forgetting = adapting::forgetting(&settings, weak_style, average_style)?;
    let reward = adapting::reward(&settings, &learned[1], average_style)?;
    Ok(Report { settings, null: settings.test(Boxer::Null)?, pupils, forgetting, reward, styles })
}

fn try_variants(settings: &Settings, knowledge: &Knowledge, trainer: &Style) -> Result<Vec<Variant>> {
    let try_one = |(name, profile)| {
        let agent = Boxer::agent(&knowledge.with_profile(profile)?);
        Ok(Variant {
            name,
            similarity: likeness(&samples(settings, &agent)?, trainer),
            agent: settings.test(agent)?,
        })
    };
    variants::all()?.into_iter().map(try_one).collect()
}

/// The style that an onlooker would see: an agent's waits count as standing idle.
fn style(pairing: &Pairing, minutes: f64) -> Result<Style> {
    let mut script = ScriptBuilder::new(&profile(), &columns())?;
    pairing.stream(minutes, |row| script.push(row))?;
    Ok(Style::of(&script.finish()))
}

fn samples(settings: &Settings, boxer: &Boxer) -> Result<Vec<Style>> {
    (0..SAMPLES).into_par_iter().map(|number| settings.style_sample(boxer, number)).collect()
}

fn likeness(samples: &[Style], model: &Style) -> f64 {
    samples.iter().map(|sample| sample.similarity(model)).sum::<f64>() / samples.len() as f64
}

fn pooled<'a>(styles: impl IntoIterator<Item = &'a Style>) -> Style {
    let mut sum = Style::default();
    styles.into_iter().for_each(|style| sum += style);
    sum
}

fn numbered(name: &str, samples: &[Style]) -> Vec<(String, Style)> {
    samples.iter().zip(1..).map(|(style, number)| (format!("{name} {number}"), style.clone())).collect()
}
