//! Practice: an agent improves in the designer's own game, in its trainers' style.
//!
//! In each round it plays, and keeps its own steps, weighted by how much better than expected things went after them
//! (`credit`, `weighing`, `keeping`). What it plays in one round is both the test of the last change and the lesson for the next.
//! The best round is kept only if it beats the old agent on fresh seeds.

mod credit;
mod keeping;
mod playing;
mod results;
mod style;
mod weighing;

use std::sync::Arc;

pub use results::{Excess, Practised, Round, Styles};

use super::trial::{self, Entrant, Game, Keep, Outcome, Recording, Trial};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::model::knowledge::Knowledge;
pub use crate::model::practice::PRACTICE;
use crate::model::practice::read_run_name;
use crate::play::reward::Reward;
use credit::Merits;
use keeping::{Lesson, People};
use playing::{Played, Rehearsal, blend_in_play};
use style::Pairs;
use weighing::Weighing;

/// A gain is clear if equal agents would show a difference as large less often than this. It is stricter than a trial,
/// since practice has several tries.
const CLEAR: f64 = 0.01;
/// While a gain is likelier than this and not yet clear, the last test plays more seeds, up to so many times.
const HOPELESS: f64 = 0.4;
const MOST_LOOKS: usize = 4;
/// The runs that are kept are at most those of this many rounds.
const ROUNDS_KEPT: usize = 2;
/// After a round that strays too far in style, the next makes this share of the change.
const RETREAT: f64 = 0.6;

/// How an agent practises.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The most rounds.
    pub rounds: u32,
    /// It stops at this mean score, and does not go far past it.
    pub until: Option<f64>,
    /// How far its [style](Round::style) may fall below what it is without practice, from 0 to 1.
    pub drift: f64,
    /// Where the recordings hold the rewards. With none it takes the [game's own](Game::score), or else goes by the
    /// runs' scores alone.
    pub rewards: Vec<Reward>,
    /// How a round is played. The seeds count up through all the rounds.
    pub trial: trial::Settings,
}

impl Settings {
    /// The most rounds that can be asked for.
    pub const MOST_ROUNDS: u32 = 1000;

    fn check(&self, game: &dyn Game) -> Result<()> {
        let faults = [
            ((1..=Self::MOST_ROUNDS).contains(&self.rounds), "practice has from 1 to 1000 rounds"),
            (self.trial.runs >= 2, "a round of practice needs at least 2 runs"),
            ((0.0..=1.0).contains(&self.drift), "`drift` must be from 0 to 1"),
            (self.until.is_none_or(f64::is_finite), "`until` must be a number"),
            (
                game.recording() != Recording::Never,
                "the command has no {recording}, and practice learns from that",
            ),
        ];
        let fault = faults.iter().find(|(holds, _)| !holds);
        fault.map_or(Ok(()), |(_, cause)| Err(Error::new(ErrorKind::Argument, *cause)))
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self { rounds: 6, until: None, drift: 0.08, rewards: Vec::new(), trial: trial::Settings::default() }
    }
}

/// Practises to the end. `watch` sees it before the first round and after each, and may stop it with an error.
pub fn practise(
    game: &dyn Game,
    knowledge: &Knowledge,
    settings: &Settings,
    progress: &Progress,
    mut watch: impl FnMut(&Practice) -> Result<()>,
) -> Result<Practised> {
    let mut practice = Practice::begin(game, knowledge, settings, progress)?;
    watch(&practice)?;
    while !practice.is_over() {
        practice.play_round(progress)?;
        watch(&practice)?;
    }
    practice.finish(progress)
}

/// Practice under way.
pub struct Practice<'a> {
    venue: Venue<'a>,
    people: People,
    /// Round 0 and those after it.
    rounds: Vec<Round>,
    /// What would be left if it stopped now.
    standing: Practised,
    /// The most promising round so far, which may not have proved itself yet.
    best: Option<(u32, Entrant)>,
    /// The latest round that was not taken back, with what it had learned and what it then played.
    parent: Parent,
    /// That of the next round.
    weighing: Weighing,
}

struct Parent {
    mean: f64,
    lessons: Vec<Lesson>,
    played: Vec<Played>,
    merits: Option<Merits>,
}

/// Plays each agent on seeds that none has played.
struct Venue<'a> {
    game: &'a dyn Game,
    rehearsal: Rehearsal<'a>,
    settings: &'a Settings,
    rewards: Vec<Reward>,
    given: Entrant,
    trainers: Pairs,
    next_seed: u64,
}

impl Venue<'_> {
    fn fresh_seeds(&mut self) -> trial::Settings {
        let seeds =
            trial::Settings { first_seed: self.next_seed, keep: Keep::ForNow, ..self.settings.trial.clone() };
        self.next_seed = self.next_seed.wrapping_add(seeds.runs.into());
        seeds
    }

    /// The trial, its runs as steps, and their style.
    fn rehearse(&mut self, entrant: &Entrant, progress: &Progress) -> Result<(Arc<Trial>, Vec<Played>, f64)> {
        let seeds = self.fresh_seeds();
        let trial = Trial::run(&self.rehearsal, std::slice::from_ref(entrant), &seeds, progress)?;
        let played =
            self.rehearsal.read(&trial.outcomes[0], entrant.knowledge.profile(), &self.rewards, progress)?;
        let style = self.trainers.overlap(&Pairs::of_runs(&played));
        Ok((Arc::new(trial), played, style))
    }
}

impl<'a> Practice<'a> {
    /// Plays the agent as it is.
    pub fn begin(
        game: &'a dyn Game,
        knowledge: &Knowledge,
        settings: &'a Settings,
        progress: &Progress,
    ) -> Result<Self> {
        settings.check(game)?;
        let people = People::of(knowledge)?;
        // Seeds that it has learned from are no fair test.
        let used = knowledge.recordings().filter_map(|origin| read_run_name(&origin.recording));
        let next_seed =
            used.map(|(seed, _)| seed.saturating_add(1)).fold(settings.trial.first_seed, u64::max);
        let given = Entrant::new("as it was", knowledge);
        let mut venue = Venue {
            game,
            rehearsal: Rehearsal::new(game, knowledge),
            settings,
            rewards: if settings.rewards.is_empty() {
                Vec::from_iter(game.score())
            } else {
                settings.rewards.clone()
            },
            given: given.clone(),
            trainers: Pairs::of_trainers(&people.knowledge, &blend_in_play(&people.knowledge)),
            next_seed,
        };
        let (trial, played, style) = venue.rehearse(&given, progress)?;
        // The limit is counted from the agent without any practice, or practising again would drift further each time.
        let first_style = match knowledge.has_practice() && !blend_in_play(knowledge).contains_key(PRACTICE) {
            true => venue.rehearse(&Entrant::new("without practice", &people.knowledge), progress)?.2,
            false => style,
        };
        let mut lessons = Lesson::kept_in(knowledge)?;
        lessons.retain(|lesson| venue.rehearsal.has_turn(lesson.turn()));
        let before = trial.outcomes[0].clone();
        Ok(Self {
            venue,
            people,
            rounds: vec![Round::new(0, &before, style)],
            parent: Parent { mean: before.mean, lessons, played, merits: None },
            standing: Practised {
                knowledge: knowledge.clone(),
                kept_round: None,
                after: before.clone(),
                before,
                rejected: None,
                style: Styles { before: style, after: style, least: (first_style - settings.drift).max(0.0) },
                rounds: Vec::new(),
                until: settings.until,
                trials: vec![trial],
            },
            best: None,
            weighing: Weighing { strength: 1.0, pull: 0.0 },
        })
    }

    /// Every round so far, from round 0.
    pub fn rounds(&self) -> &[Round] {
        &self.rounds
    }

    /// What is left if it stops now: the best round that has clearly beaten the old agent, or else the old agent.
    pub fn standing(&self) -> &Practised {
        &self.standing
    }

    /// Whether it has played all its rounds, or reached its score.
    pub fn is_over(&self) -> bool {
        let Settings { rounds, until, .. } = *self.venue.settings;
        self.rounds.len() > rounds as usize || until.is_some_and(|until| self.parent.mean >= until)
    }

    /// Learns from the last play, and plays again. After an error only [`standing`](Self::standing) is of use.
    pub fn play_round(&mut self, progress: &Progress) -> Result<()> {
        let number = self.rounds.len() as u32;
        let mut lessons = self.lessons(progress)?;
        let entrant = Entrant::new(&format!("round {number}"), &self.people.taught(&mut lessons, progress)?);
        let (trial, played, style) = self.venue.rehearse(&entrant, progress)?;
        let mut round = Round::new(number, &trial.outcomes[0], style);
        round.taken_back = self.excess(&round);
        if round.taken_back != Some(Excess::Style) {
            self.consider(&round, entrant, trial, progress)?;
        }
        match (round.taken_back, self.venue.settings.until) {
            (None, _) => self.parent = Parent { mean: round.mean, lessons, played, merits: None },
            (Some(Excess::Score), Some(until)) => {
                self.weighing.strength *=
                    ((until - self.parent.mean) / (round.mean - self.parent.mean)).clamp(0.2, 0.8);
            }
            _ => self.weighing.strength *= RETREAT,
        }
        // The pull grows as the style nears its limit.
        let best_style = self.rounds.iter().map(|round| round.style).fold(style, f64::max);
        let used = (best_style - style) / self.venue.settings.drift.max(f64::MIN_POSITIVE);
        self.weighing.pull = self.weighing.pull.max(used.min(1.0));
        self.standing.rounds.push(round.clone());
        self.rounds.push(round);
        Ok(())
    }

    /// The runs to keep, the most wanted first: the latest by their scores, and then the older.
    fn lessons(&mut self, progress: &Progress) -> Result<Vec<Lesson>> {
        let Parent { lessons: older, played, merits, .. } = &mut self.parent;
        if merits.is_none() && !self.venue.rewards.is_empty() {
            *merits = credit::of_steps(played, credit::pace(&self.people.knowledge), progress)?;
        }
        let merits = merits.get_or_insert_with(|| credit::of_runs(played));
        let weights = self.weighing.weights(played, merits, &self.venue.trainers);
        let lesson = |(run, weights): (&Played, &Vec<f64>)| Some((run.score, Lesson::new(run, weights)?));
        let mut latest: Vec<(f64, Lesson)> = played.iter().zip(&weights).filter_map(lesson).collect();
        // A run is ranked among those of its turn in a blend, so that each trainer gets their share of the room.
        latest.sort_by(|a, b| a.1.turn().cmp(b.1.turn()).then(b.0.total_cmp(&a.0)));
        let mut ranked = Vec::new();
        for turn in latest.chunk_by(|a, b| a.1.turn() == b.1.turn()) {
            ranked.extend(
                turn.iter().zip(0..).map(|((_, it), rank)| (f64::from(rank) / turn.len() as f64, it)),
            );
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let all = ranked.into_iter().map(|(_, lesson)| lesson).chain(older.iter());
        Ok(all.take(ROUNDS_KEPT * self.venue.settings.trial.runs as usize).cloned().collect())
    }

    fn excess(&self, round: &Round) -> Option<Excess> {
        let is_past =
            |until: f64| round.mean - until > (2.0 * round.error).max((until - self.rounds[0].mean) / 4.0);
        if round.style < self.standing.style.least {
            return Some(Excess::Style);
        }
        self.venue.settings.until.is_some_and(is_past).then_some(Excess::Score)
    }

    /// Notes a round if it is the best so far, and has it stand if it is clearly better than the old agent.
    fn consider(
        &mut self,
        round: &Round,
        entrant: Entrant,
        trial: Arc<Trial>,
        progress: &Progress,
    ) -> Result<()> {
        let until = self.venue.settings.until;
        let worth = |round: &Round| match until {
            Some(until) => (round.taken_back.is_none() && round.mean >= until, -(round.mean - until).abs()),
            None => (false, round.mean),
        };
        let is_best =
            self.best.as_ref().is_none_or(|(best, _)| worth(round) > worth(&self.rounds[*best as usize]));
        if !is_best || round.mean <= self.rounds[0].mean {
            return Ok(());
        }
        self.best = Some((round.round, entrant.clone()));
        let mut after = trial.outcomes[0].clone();
        // A higher score than that of a round which has proved itself needs no proof of its own for now.
        if self.standing.kept_round.is_none() || after.mean < self.standing.after.mean {
            let first_seed = after.runs[0].seed;
            let same_seeds =
                trial::Settings { first_seed, keep: Keep::Nothing, ..self.venue.settings.trial.clone() };
            let (rehearsal, given) = (&self.venue.rehearsal, std::slice::from_ref(&self.venue.given));
            let before = Trial::run(rehearsal, given, &same_seeds, progress)?.outcomes.remove(0);
            after = Outcome::new(&entrant, after.opponent, after.runs, Some(&before));
            if !is_clear(&after) {
                return Ok(());
            }
            self.standing.before = before;
        }
        let standing = &mut self.standing;
        (standing.knowledge, standing.kept_round, standing.after) =
            (entrant.knowledge, Some(round.round), after);
        (standing.style.after, standing.trials) = (round.style, vec![trial]);
        Ok(())
    }

    /// Plays the best round and the old agent on fresh seeds, and keeps the round only if it is clearly better.
    pub fn finish(mut self, progress: &Progress) -> Result<Practised> {
        let Some((round, best)) = self.best else { return Ok(self.standing) };
        let entrants = [self.venue.given.clone(), best];
        let (mut runs, mut trials) = ([Vec::new(), Vec::new()], Vec::new());
        let (before, after) = loop {
            let trial = Trial::run(self.venue.game, &entrants, &self.venue.fresh_seeds(), progress)?;
            runs.iter_mut()
                .zip(&trial.outcomes)
                .for_each(|(runs, outcome)| runs.extend(outcome.runs.clone()));
            let opponent = &trial.outcomes[0].opponent;
            let before = Outcome::new(&entrants[0], opponent.clone(), runs[0].clone(), None);
            let after = Outcome::new(&entrants[1], opponent.clone(), runs[1].clone(), Some(&before));
            trials.push(Arc::new(trial));
            let has_hope = after.difference.is_some_and(|gain| gain.mean > 0.0 && gain.p_value < HOPELESS);
            if is_clear(&after) || !has_hope || trials.len() == MOST_LOOKS {
                break (before, after);
            }
        };
        let Practised { style, rounds, until, .. } = self.standing;
        let (knowledge, kept_round, after, rejected) = match is_clear(&after) {
            true => (entrants[1].knowledge.clone(), Some(round), after, None),
            false => (self.venue.given.knowledge, None, before.clone(), Some(after)),
        };
        let style = Styles { after: self.rounds[kept_round.unwrap_or(0) as usize].style, ..style };
        Ok(Practised { knowledge, kept_round, before, after, rejected, style, rounds, until, trials })
    }
}

fn is_clear(outcome: &Outcome) -> bool {
    outcome.difference.is_some_and(|gain| gain.mean > 0.0 && gain.p_value < CLEAR)
}
