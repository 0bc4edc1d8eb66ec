//! Finding the reaction time and the mistakes with which a character gets a wanted result.
//!
//! Both rise together, along one [`Dial`]. A trial's result is noisy, so the search trusts no single one: it fits a
//! falling curve through all that it has played, and tries next where that meets the goal. Where one frame of
//! reaction leaps over the goal, the mistakes are searched alone.

use serde::Serialize;

use super::{Entrant, Figure, Game, Keep, Outcome, Settings, Trial};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::words;
use crate::model::knowledge::Knowledge;
use crate::model::profile::{Character, Difficulty, Profile, Rows};

/// The trials for each goal. Until the stretch that holds it is narrower than `NARROW`, each halves that.
const ROUNDS: usize = 7;
const NARROW: f64 = 0.13;
/// A figure that is this many standard errors from its goal has missed it.
const MISS: f64 = 2.0;
/// Both ends, the rounds and the check.
const TRIALS_FOR_A_MISS: usize = 2 + ROUNDS + 1;

/// How much worse than its trainers a character plays, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Dial(pub f64);

impl Dial {
    /// Settings to begin with, where no trial can be run.
    pub const PRESETS: [(&str, Self); 3] = [("Easy", Self(0.55)), ("Normal", Self(0.4)), ("Hard", Self(0.0))];

    /// It moves slowly at first, since a little lateness already costs much.
    pub fn difficulty(self, profile: &Profile) -> Difficulty {
        let slowest = if profile.recording.rows == Rows::Frames { 30.0 } else { 3.0 };
        self.with_reaction((self.weakness() * slowest) as u32)
    }

    fn with_reaction(self, reaction: u32) -> Difficulty {
        Difficulty::new(reaction, (self.weakness() * 1000.0).round() / 1000.0).unwrap_or_default()
    }

    fn weakness(self) -> f64 {
        self.0.clamp(0.0, 1.0).powi(2)
    }
}

/// A wanted result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// This mean.
    Value(f64),
    /// This share of the way from the character's worst result to its best.
    Between(f64),
}

/// The difficulty that was found for one goal.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tuning {
    /// The mean that was wanted.
    pub wanted: f64,
    /// See [`Difficulty::reaction`].
    pub reaction: u32,
    /// See [`Difficulty::mistakes`].
    pub mistakes: f64,
    /// Whether the goal lies between its results at full strength and at its weakest. If not, this is the nearer.
    pub is_in_reach: bool,
    /// The figure with these settings, on seeds that the search did not play.
    pub fresh: Figure,
}

impl Tuning {
    /// The character with these settings. A phase keeps any of its own.
    pub fn applied_to(&self, character: &Character) -> Character {
        let mut tuned = character.clone();
        (tuned.style.reaction, tuned.style.mistakes) = (Some(self.reaction), Some(self.mistakes));
        tuned
    }
}

impl std::fmt::Display for Tuning {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { reaction, mistakes, fresh, .. } = self;
        write!(
            f,
            "reaction {reaction} and mistakes {mistakes} give a {} of {fresh} on fresh seeds",
            fresh.label()
        )?;
        match self.is_in_reach {
            true => Ok(()),
            false => write!(f, "; no difficulty gives {}", fresh.show(self.wanted)),
        }
    }
}

/// For each goal, the difficulty with which a character reaches it in the named `figure`, which may be the score.
/// With no `character`, it is the agent as the file has it.
pub fn find_difficulties(
    game: &dyn Game,
    knowledge: &Knowledge,
    character: Option<&str>,
    (figure, goals): (&str, &[Goal]),
    settings: &Settings,
    progress: &Progress,
) -> Result<Vec<Tuning>> {
    let profile = knowledge.profile();
    let place = character.map(|name| profile.character(name)).transpose()?.or(profile.default_character);
    let plain = Character { name: "the agent".to_owned(), ..Character::default() };
    let character = place.map_or(plain, |place| profile.characters[place].clone());
    let settings = Settings { keep: Keep::Nothing, ..settings.clone() };
    let trials = 2 + goals.len() * (ROUNDS + 1 + TRIALS_FOR_A_MISS);
    progress.start(trials as u64 * u64::from(settings.runs));
    let mut search = Search { game, knowledge, character, figure, settings, progress };
    let together = |dial: Dial| dial.difficulty(profile);
    let mut tried = search.ends(&together)?;
    let (best, worst) = (tried[0].1, tried[1].1);
    // A figure such as the time taken rises as the character gets worse.
    let sign = if best >= worst { 1.0 } else { -1.0 };
    let value = |goal: &Goal| match *goal {
        Goal::Value(wanted) => wanted,
        Goal::Between(share) => worst + share * (best - worst),
    };
    let wanted: Vec<f64> = goals.iter().map(value).collect();
    for &wanted in &wanted {
        search.close_in(&together, &mut tried, sign, wanted)?;
    }
    let mut found = Vec::new();
    for wanted in wanted {
        let tuning = search.check(&together, &tried, sign, wanted)?;
        found.push(search.mend_a_miss(tuning, sign)?);
    }
    Ok(found)
}

/// The difficulty at each place on a dial.
type Scale<'a> = &'a dyn Fn(Dial) -> Difficulty;

/// Each place on a dial that was played, and the mean there.
type Tried = Vec<(f64, f64)>;

struct Search<'a> {
    game: &'a dyn Game,
    knowledge: &'a Knowledge,
    character: Character,
    figure: &'a str,
    /// Those of the next trial. Each has seeds of its own, so that the luck of some evens out.
    settings: Settings,
    progress: &'a Progress,
}

impl Search<'_> {
    fn ends(&mut self, scale: Scale) -> Result<Tried> {
        [0.0, 1.0].into_iter().map(|dial| Ok((dial, self.play(scale(Dial(dial)))?.mean))).collect()
    }

    fn close_in(&mut self, scale: Scale, tried: &mut Tried, sign: f64, wanted: f64) -> Result<()> {
        for _ in 0..ROUNDS {
            let Crossing { low, high, likeliest, .. } = crossing(tried, sign, wanted);
            let dial = if high - low > NARROW { (low + high) / 2.0 } else { likeliest };
            tried.push((dial, self.play(scale(Dial(dial)))?.mean));
        }
        Ok(())
    }

    /// Plays the answer that the curve gives.
    fn check(&mut self, scale: Scale, tried: &Tried, sign: f64, wanted: f64) -> Result<Tuning> {
        let Crossing { likeliest, is_in_reach, .. } = crossing(tried, sign, wanted);
        let difficulty = scale(Dial(likeliest));
        let (reaction, mistakes) = (difficulty.reaction(), difficulty.mistakes());
        Ok(Tuning { wanted, reaction, mistakes, is_in_reach, fresh: self.play(difficulty)? })
    }

    /// If `tuning` has missed its goal, this holds the reaction and searches the mistakes alone.
    fn mend_a_miss(&mut self, tuning: Tuning, sign: f64) -> Result<Tuning> {
        let surplus = sign * (tuning.fresh.mean - tuning.wanted);
        let has_missed = tuning.fresh.error.is_some_and(|error| surplus.abs() > MISS * error);
        if !(tuning.is_in_reach && has_missed) {
            self.progress.advance(TRIALS_FOR_A_MISS as u64 * u64::from(self.settings.runs))?;
            return Ok(tuning);
        }
        // Mistakes only weaken, so they start from a reaction that is too strong.
        let reaction = if surplus > 0.0 { tuning.reaction } else { tuning.reaction.saturating_sub(1) };
        let alone = |dial: Dial| dial.with_reaction(reaction);
        let mut tried = self.ends(&alone)?;
        self.close_in(&alone, &mut tried, sign, tuning.wanted)?;
        let finer = self.check(&alone, &tried, sign, tuning.wanted)?;
        Ok(if finer.is_in_reach { finer } else { tuning })
    }

    fn play(&mut self, difficulty: Difficulty) -> Result<Figure> {
        let mut character = self.character.clone();
        character.style.reaction = Some(difficulty.reaction());
        character.style.mistakes = Some(difficulty.mistakes());
        let alone = self.knowledge.profile().with_cast(&[])?.with_cast(std::slice::from_ref(&character))?;
        let entrant = Entrant::character(&self.knowledge.with_levels_of(alone)?, &character.name)?;
        let trial = Trial::run_as_part(self.game, &[entrant], &self.settings, self.progress)?;
        self.settings = self.settings.with_fresh_seeds();
        trial.outcomes[0].figure(self.figure).ok_or_else(|| no_such_figure(self.figure, &trial.outcomes[0]))
    }
}

fn no_such_figure(name: &str, outcome: &Outcome) -> Error {
    let known = [Figure::SCORE].into_iter().chain(outcome.figures.iter().map(|figure| figure.name.as_str()));
    let cause =
        format!("the game gives no figure `{}`, but {}", words::excerpt(name), words::quoted_list(known));
    Error::new(ErrorKind::Trial, cause)
}

/// Where on the dial the curve meets a goal, and the places on either side that are known to miss it.
struct Crossing {
    low: f64,
    high: f64,
    likeliest: f64,
    is_in_reach: bool,
}

fn crossing(tried: &[(f64, f64)], sign: f64, wanted: f64) -> Crossing {
    let (curve, wanted) =
        (falling(tried.iter().map(|&(dial, mean)| (dial, sign * mean)).collect()), sign * wanted);
    let at_end = |dial, is_in_reach| Crossing { low: dial, high: dial, likeliest: dial, is_in_reach };
    match curve.iter().position(|&(_, mean)| mean <= wanted) {
        Some(0) => at_end(0.0, curve[0].1 == wanted),
        None => at_end(1.0, false),
        Some(next) => {
            let ((low, above), (high, below)) = (curve[next - 1], curve[next]);
            let likeliest = low + (high - low) * (above - wanted) / (above - below);
            Crossing { low, high, likeliest, is_in_reach: true }
        }
    }
}

/// The points of the closest curve that never rises. Neighbours that would rise, or that share a place, become their mean.
fn falling(mut points: Vec<(f64, f64)>) -> Vec<(f64, f64)> {
    points.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let mut pools: Vec<(f64, f64, f64)> = Vec::new();
    for (dial, mean) in points {
        let mut pool = (dial, mean, 1.0);
        while let Some(last) = pools.pop_if(|last| last.1 / last.2 < pool.1 / pool.2) {
            pool = (last.0 + pool.0, last.1 + pool.1, last.2 + pool.2);
        }
        pools.push(pool);
    }
    pools.into_iter().map(|(dials, means, count)| (dials / count, means / count)).collect()
}
