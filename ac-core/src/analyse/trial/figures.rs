//! A trial's figures: means, their errors, and whether a difference is more than chance.

use std::{f64::consts::FRAC_2_PI, fmt, path::PathBuf};

use serde::{Serialize, Serializer};

/// A difference is more than chance if equal entrants would show one as large less often than this.
const CHANCE: f64 = 0.05;

/// One run of one entrant.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Run {
    /// What decided its luck.
    pub seed: u64,
    /// Higher is better.
    pub score: f64,
    /// Its recording, if one was written and kept.
    #[serde(serialize_with = "shown")]
    pub recording: Option<PathBuf>,
}

fn shown<S: Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_ref().map(|path| path.display().to_string()).serialize(serializer)
}

/// How one entrant did. `Display` writes the mean with its error.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outcome {
    /// The entrant's name.
    #[serde(rename = "file")]
    pub name: String,
    /// Its mean score.
    pub mean: f64,
    /// The standard error of that mean. One run has none.
    pub error: Option<f64>,
    /// How it differs from the first entrant, unless it is that one.
    pub difference: Option<Gain>,
    /// Its runs, by seed. There is at least one.
    pub runs: Vec<Run>,
}

/// One entrant's scores less another's, seed by seed. `Display` writes the mean with its error.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Gain {
    /// The mean.
    pub mean: f64,
    /// Its standard error. One run has none.
    pub error: Option<f64>,
    /// How often equal entrants would differ by as much, either way: Student's paired t-test.
    pub p_value: f64,
    /// Whether that is under 5%.
    pub more_than_chance: bool,
    /// "better", "worse", "the same" or "could be chance".
    #[serde(skip)]
    pub verdict: &'static str,
}

impl Outcome {
    /// There is at least one run, and `first` has the same seeds.
    pub(super) fn new(name: &str, runs: Vec<Run>, first: Option<&Self>) -> Self {
        let scores: Vec<f64> = runs.iter().map(|run| run.score).collect();
        let (mean, error) = mean_and_error(&scores);
        let difference = first.map(|first| Gain::between(&first.runs, &runs));
        Self { name: name.to_owned(), mean, error, difference, runs }
    }

    /// The first run with the lowest score, and the last with the highest.
    pub fn worst_and_best(&self) -> [&Run; 2] {
        let by_score = |a: &&Run, b: &&Run| a.score.total_cmp(&b.score);
        [self.runs.iter().min_by(by_score), self.runs.iter().max_by(by_score)]
            .map(|run| run.unwrap_or(&self.runs[0]))
    }

    /// A score with as many decimals as tell this entrant's runs apart.
    pub fn show(&self, score: f64) -> String {
        format!("{score:.*}", decimals(self.mean, self.error))
    }
}

impl Gain {
    fn between(first: &[Run], other: &[Run]) -> Self {
        let gains: Vec<f64> =
            first.iter().zip(other).map(|(first, other)| other.score - first.score).collect();
        let (mean, error) = mean_and_error(&gains);
        let p_value = match error {
            Some(error) if mean != 0.0 => student_tails((mean / error).abs(), gains.len() - 1),
            _ => 1.0,
        };
        let more_than_chance = p_value < CHANCE;
        let verdict = match more_than_chance {
            true if mean > 0.0 => "better",
            true => "worse",
            false if mean == 0.0 && error == Some(0.0) => "the same",
            false => "could be chance",
        };
        Self { mean, error, p_value, more_than_chance, verdict }
    }
}

fn mean_and_error(values: &[f64]) -> (f64, Option<f64>) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (values.len() > 1).then(|| (squares / (count - 1.0) / count).sqrt()))
}

/// The chance that Student's t with these degrees of freedom is further from 0 than `t`.
/// For whole degrees it is a finite series in the cosine of an angle.
fn student_tails(t: f64, freedom: usize) -> f64 {
    let angle = (t / (freedom as f64).sqrt()).atan();
    let is_odd = freedom % 2 == 1;
    let (mut term, mut sum) = (if is_odd { angle.cos() } else { 1.0 }, 0.0);
    for power in (freedom % 2..freedom - 1).step_by(2) {
        sum += term;
        term *= angle.cos().powi(2) * (power + 1) as f64 / (power + 2) as f64;
    }
    let within = if is_odd { FRAC_2_PI * (angle + angle.sin() * sum) } else { angle.sin() * sum };
    (1.0 - within).max(0.0)
}

/// Two digits of the error, or without one four of the mean.
fn decimals(mean: f64, error: Option<f64>) -> usize {
    let unit = error.filter(|&error| error > mean.abs() * 1e-9).unwrap_or(mean.abs() / 100.0);
    if unit > 0.0 { (1.0 - unit.log10().floor()).clamp(0.0, 9.0) as usize } else { 0 }
}

fn write_error(f: &mut fmt::Formatter<'_>, mean: f64, error: Option<f64>) -> fmt::Result {
    match error {
        Some(value) => write!(f, " ± {value:.*}", decimals(mean, error)),
        None => Ok(()),
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.show(self.mean))?;
        write_error(f, self.mean, self.error)
    }
}

impl fmt::Display for Gain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:+.*}", decimals(self.mean, self.error), self.mean)?;
        write_error(f, self.mean, self.error)
    }
}
