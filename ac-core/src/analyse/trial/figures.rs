//! A trial's figures: means, their errors, and whether a difference is more than chance.

use std::{f64::consts::FRAC_2_PI, fmt, path::PathBuf};

use serde::{Serialize, Serializer};

use super::{Entrant, running::MOST_FIGURES};

/// A difference is more than chance if equal entrants would show one as large less often than this.
const CHANCE: f64 = 0.05;

/// One run of one entrant.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Run {
    /// What decided its luck.
    pub seed: u64,
    /// Higher is better.
    pub score: f64,
    /// Whatever else the game said of it, by name.
    #[serde(serialize_with = "by_name")]
    pub figures: Vec<(String, f64)>,
    /// Its recording, if one was written and kept.
    #[serde(serialize_with = "shown")]
    pub recording: Option<PathBuf>,
}

fn shown<S: Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_ref().map(|path| path.display().to_string()).serialize(serializer)
}

fn by_name<S: Serializer>(figures: &[(String, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(figures.iter().map(|(name, value)| (name, value)))
}

fn each_by_name<S: Serializer>(figures: &[Figure], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(figures.iter().map(|figure| (&figure.name, figure)))
}

/// The score or another figure, over the runs that gave it. `Display` writes the mean with its error.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Figure {
    /// What the game calls it.
    #[serde(skip)]
    pub name: String,
    /// Its mean.
    pub mean: f64,
    /// The standard error of that. One run has none.
    pub error: Option<f64>,
    /// Whether it is shown as a percentage: it is from 0 to 1, and is called `won` or ends in `rate`.
    #[serde(skip)]
    pub is_share: bool,
}

impl Figure {
    /// The name of the score.
    pub const SCORE: &str = "score";

    /// `None` if no run has it.
    fn of(name: &str, runs: &[Run]) -> Option<Self> {
        let value = |run: &Run| match name {
            Self::SCORE => Some(run.score),
            _ => run.figures.iter().find(|(own, _)| own == name).map(|(_, value)| *value),
        };
        let values: Vec<f64> = runs.iter().filter_map(value).collect();
        let (mean, error) = mean_and_error(&values);
        let is_share =
            Self::is_named_as_share(name) && values.iter().all(|value| (0.0..=1.0).contains(value));
        (!values.is_empty()).then(|| Self { name: name.to_owned(), mean, error, is_share })
    }

    /// Whether a figure of this name [is a share](Self::is_share), if its values allow.
    pub fn is_named_as_share(name: &str) -> bool {
        name.to_lowercase().ends_with("rate") || name == "won"
    }

    /// Its name with spaces.
    pub fn label(&self) -> String {
        self.name.replace('_', " ")
    }

    /// A value of it, as people should see it.
    pub fn show(&self, value: f64) -> String {
        match self.is_share {
            true => format!("{:.0}%", 100.0 * value),
            false => format!("{value:.*}", decimals(self.mean, self.error)),
        }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.show(self.mean))?;
        match self.error {
            Some(error) if self.is_share => write!(f, " ± {:.0}", 100.0 * error),
            error => write_error(f, self.mean, error),
        }
    }
}

/// How one entrant did. `Display` writes the mean with its error.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outcome {
    /// The entrant's name.
    #[serde(rename = "file")]
    pub name: String,
    /// The character that it played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub character: Option<String>,
    /// Whom it played against, if the game has a choice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opponent: Option<String>,
    /// Its mean score.
    pub mean: f64,
    /// The standard error of that mean. One run has none.
    pub error: Option<f64>,
    /// The other figures that its runs gave, in the game's order.
    #[serde(serialize_with = "each_by_name")]
    pub figures: Vec<Figure>,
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
    pub(crate) fn new(
        entrant: &Entrant,
        opponent: Option<String>,
        runs: Vec<Run>,
        first: Option<&Self>,
    ) -> Self {
        let scores: Vec<f64> = runs.iter().map(|run| run.score).collect();
        let (mean, error) = mean_and_error(&scores);
        let difference = first.map(|first| Gain::between(&first.runs, &runs));
        let mut figures: Vec<Figure> = Vec::new();
        for (name, _) in runs.iter().flat_map(|run| &run.figures) {
            if figures.len() < MOST_FIGURES && figures.iter().all(|figure| figure.name != *name) {
                figures.extend(Figure::of(name, &runs));
            }
        }
        let profile = entrant.knowledge.profile();
        let character = profile.default_character.map(|place| profile.characters[place].name.clone());
        Self { name: entrant.name.clone(), character, opponent, mean, error, figures, difference, runs }
    }

    /// The score, or the other figure of this name.
    pub fn figure(&self, name: &str) -> Option<Figure> {
        Figure::of(name, &self.runs)
    }

    /// Each figure that any of these outcomes has beside its score, as the first to have it gives it.
    pub fn all_figures<'a>(outcomes: impl IntoIterator<Item = &'a Self>) -> Vec<&'a Figure> {
        let mut all: Vec<&Figure> = Vec::new();
        for figure in outcomes.into_iter().flat_map(|outcome| &outcome.figures) {
            all.extend(all.iter().all(|known| known.name != figure.name).then_some(figure));
        }
        all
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
