//! Playing a round, and reading what the agent did in it.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    sync::Arc,
};

use foldhash::HashMap;

use crate::analyse::trial::{Entrant, Game, Opponents, Order, Outcome, Player, Recording, Run};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::{hash, parallel};
use crate::import::{Log, Reader};
use crate::model::edit::Edit;
use crate::model::forming::Learner;
use crate::model::knowledge::{Knowledge, RecordingHash, Step};
use crate::model::practice::{PRACTICE, run_name};
use crate::model::profile::Profile;
use crate::play::replay::{Script, ScriptBuilder};
use crate::play::reward::Reward;

/// A game that records every run.
///
/// In a blend each run is played in one trainer's style, so that its steps can count in that trainer's turns alone.
/// Otherwise the style that scores best would take over.
pub(super) struct Rehearsal<'a> {
    game: &'a dyn Game,
    blend: Vec<(String, f64)>,
}

impl<'a> Rehearsal<'a> {
    pub(super) fn new(game: &'a dyn Game, knowledge: &Knowledge) -> Self {
        Self { game, blend: blend_in_play(knowledge).into_iter().collect() }
    }

    /// A place in the blend. Going round by the golden ratio keeps to the shares even over a few seeds.
    fn place(&self, seed: u64) -> usize {
        let mut point = (seed.wrapping_mul(hash::GAMMA) >> 32) as f64 / (1_u64 << 32) as f64;
        let found = self.blend.iter().position(|(_, share)| {
            point -= share;
            point < 0.0
        });
        found.unwrap_or(self.blend.len().saturating_sub(1))
    }

    fn turn(&self, seed: u64) -> Option<&str> {
        self.blend.get(self.place(seed)).map(|(name, _)| name.as_str()).filter(|name| *name != PRACTICE)
    }

    /// Whether runs are played in this turn.
    pub(super) fn has_turn(&self, turn: &str) -> bool {
        self.blend.iter().any(|(name, _)| name == turn) || self.blend.is_empty() && turn == PRACTICE
    }

    /// Reads the recordings of an outcome's runs, on all cores. Runs that went exactly alike count once.
    pub(super) fn read(
        &self,
        outcome: &Outcome,
        profile: &Profile,
        rewards: &[Reward],
        progress: &Progress,
    ) -> Result<Vec<Played>> {
        let paths = outcome.runs.iter().flat_map(|run| &run.recording);
        progress.start(paths.map(|path| Log::file(path).size()).sum());
        let read = |run: &Run| {
            let at_fault = |error: Error| match error.kind {
                ErrorKind::Cancelled => error,
                _ => error.at(format_args!("seed {}", run.seed)),
            };
            let missing =
                || Error::new(ErrorKind::Trial, "the game wrote no recording, and practice needs one");
            let name = run_name(run.seed, self.turn(run.seed));
            let path = run.recording.as_deref().ok_or_else(missing);
            path.and_then(|path| Played::read(path, &name, run.score, profile, rewards, progress))
                .map_err(at_fault)
        };
        let mut played =
            parallel::map(outcome.runs.iter().collect(), read).into_iter().collect::<Result<Vec<_>>>()?;
        let mut seen = BTreeSet::new();
        played.retain(|run| !run.steps.is_empty() && seen.insert(run.hash));
        match played.is_empty() {
            true => Err(Error::new(ErrorKind::Recording, "no row of the game's recordings forms a step")),
            false => Ok(played),
        }
    }
}

impl Game for Rehearsal<'_> {
    fn enter<'a>(&'a self, entrant: &Entrant) -> Result<Box<dyn Player + 'a>> {
        if self.blend.len() < 2 {
            return self.game.enter(entrant);
        }
        let mut players = Vec::new();
        for (name, _) in &self.blend {
            players.push(self.game.enter(&Entrant::new(&entrant.name, &alone(&entrant.knowledge, name)?))?);
        }
        Ok(Box::new(InTurn { rehearsal: self, players }))
    }

    fn recording(&self) -> Recording {
        Recording::Always
    }

    fn opponents(&self) -> Opponents {
        self.game.opponents()
    }
}

/// Each trainer's share of play: in the default character's blend, or else in the knowledge's.
pub(super) fn blend_in_play(knowledge: &Knowledge) -> BTreeMap<String, f64> {
    let (profile, trainers) = (knowledge.profile(), knowledge.trainers());
    let mut own =
        profile.default_character.map(|it| profile.characters[it].style.blend.clone()).unwrap_or_default();
    own.retain(|name, share| *share > 0.0 && trainers.contains_key(name.as_str()));
    let total: f64 = own.values().sum();
    own.values_mut().for_each(|share| *share /= total);
    if own.is_empty() { knowledge.blend() } else { own }
}

/// The knowledge with one trainer in every turn.
fn alone(knowledge: &Knowledge, trainer: &str) -> Result<Knowledge> {
    let mut cast = knowledge.profile().characters.clone();
    for character in &mut cast {
        character.style.blend.clear();
        character.phases.iter_mut().for_each(|phase| phase.style.blend.clear());
    }
    let unblended = knowledge.with_levels_of(knowledge.profile().with_cast(&cast)?)?;
    Ok(unblended.apply(&Edit::Blend([(trainer.to_owned(), 1.0)].into()))?.knowledge)
}

struct InTurn<'a> {
    rehearsal: &'a Rehearsal<'a>,
    players: Vec<Box<dyn Player + 'a>>,
}

impl Player for InTurn<'_> {
    fn play(&self, order: &Order) -> Result<f64> {
        self.players[self.rehearsal.place(order.seed)].play(order)
    }
}

/// One run, as steps.
pub(super) struct Played {
    /// Knowledge of this run alone.
    pub(super) steps: Knowledge,
    pub(super) hash: RecordingHash,
    pub(super) score: f64,
    /// By its first row, what each of the agent's steps earned before the next began.
    rewards: HashMap<u32, f64>,
}

impl Played {
    fn read(
        path: &Path,
        name: &str,
        score: f64,
        profile: &Profile,
        rewards: &[Reward],
        progress: &Progress,
    ) -> Result<Self> {
        let mut reader = Reader::open(&Log::file(path), &profile.recording.form)?;
        let in_recording = |error: Error| error.at("the game's recording");
        let mut learner =
            Learner::new(profile, reader.columns(), name, Some(PRACTICE)).map_err(in_recording)?;
        let mut script = ScriptBuilder::new(profile, reader.columns()).map_err(in_recording)?;
        script.reward(rewards).map_err(in_recording)?;
        reader.each_row(progress, |row, _| learner.push(row).and_then(|()| script.push(row)))?;
        let learned = learner.finish()?;
        let steps = as_practice(learned.knowledge)?;
        Ok(Self { steps, hash: learned.hash, score, rewards: earnings(&script.finish()) })
    }

    /// `None` for a step that somebody else played.
    pub(super) fn reward(&self, step: Step) -> Option<f64> {
        self.rewards.get(&step.row).copied()
    }
}

/// The same steps as the trainer `practice`'s, whatever a column calls their player.
fn as_practice(run: Knowledge) -> Result<Knowledge> {
    let mut named = run.recorded_trainers();
    named.remove(PRACTICE);
    let Some(mut recording) = run.kept.first().filter(|_| !named.is_empty()).cloned() else { return Ok(run) };
    Arc::make_mut(&mut recording)
        .reading
        .renamed
        .extend(named.into_iter().map(|name| (name, PRACTICE.into())));
    recording.learn(run.profile())
}

/// If the recording marks where agents were asked, takes without such a mark are other players'.
fn earnings(script: &Script) -> HashMap<u32, f64> {
    let is_marked = script.moments.iter().any(|moment| moment.request.is_some());
    let mut earnings = HashMap::default();
    for take in script.moments.chunk_by(|a, b| a.take == b.take) {
        if !is_marked || take.iter().any(|moment| moment.request.is_some()) {
            let steps = take.chunk_by(|_, next| !next.begins_step).filter(|step| step[0].begins_step);
            earnings.extend(
                steps.map(|step| (step[0].row, step.iter().map(|moment| moment.reward).sum::<f64>())),
            );
        }
    }
    earnings
}
