//! The function `practise`, and its results.

use std::{path::PathBuf, sync::Mutex};

use ac_core::{
    Error, ErrorKind, Index, Result, Reward,
    practice::{self, Settings},
    trial::{self, Entrant, Game, Order, Player, Recording},
};
use pyo3::{exceptions::PyTypeError, prelude::*};

use crate::{
    knowledge::{Knowledge, lock},
    work::{self, Caller},
};

/// How the agent played after a round of practice. Round 0 is the agent as it was given.
#[pyclass(module = "acting_graph", frozen, get_all)]
pub(crate) struct Round {
    /// Its number.
    round: u32,
    /// The mean score, on seeds that it had not played.
    mean: f64,
    /// The standard error of that mean.
    error: f64,
    /// How like its trainers it played, from 0 to 1.
    style: f64,
    /// Whether it strayed too far in style, or went well past `until`.
    taken_back: bool,
    /// All that in a line.
    summary: String,
}

impl From<&practice::Round> for Round {
    fn from(it: &practice::Round) -> Self {
        let practice::Round { round, mean, error, style, .. } = *it;
        Self { round, mean, error, style, taken_back: it.taken_back.is_some(), summary: it.to_string() }
    }
}

#[pymethods]
impl Round {
    fn __repr__(&self) -> String {
        format!("<{}>", self.summary)
    }
}

/// What practice came to.
#[pyclass(module = "acting_graph", frozen, get_all)]
pub(crate) struct Practised {
    /// The better agent, or else the one that was given.
    knowledge: Py<Knowledge>,
    /// The round that it comes from, or `None` if the old agent was kept.
    kept_round: Option<u32>,
    /// The old agent's mean score on fresh seeds.
    before: f64,
    /// That of `knowledge`.
    after: f64,
    /// How like its trainers `knowledge` plays, from 0 to 1.
    style: f64,
    /// Every round that was played, from round 1.
    rounds: Vec<Py<Round>>,
    /// What came of it, in sentences.
    summary: String,
}

impl Practised {
    fn new(py: Python, it: &practice::Practised) -> PyResult<Self> {
        let index = work::run(py, |_| Ok(Index::new(&it.knowledge)))?;
        Ok(Self {
            knowledge: Py::new(py, Knowledge::fixed(index))?,
            kept_round: it.kept_round,
            before: it.before.mean,
            after: it.after.mean,
            style: it.style.after,
            rounds: it.rounds.iter().map(|round| Py::new(py, Round::from(round))).collect::<PyResult<_>>()?,
            summary: it.to_string(),
        })
    }
}

#[pymethods]
impl Practised {
    fn __repr__(&self) -> String {
        format!("<Practised: {}>", self.summary)
    }
}

/// A game that is a Python function.
struct Function<'a, 'env> {
    play: &'env Py<PyAny>,
    caller: &'a Caller<'env>,
}

impl Game for Function<'_, '_> {
    fn enter<'a>(&'a self, entrant: &Entrant) -> Result<Box<dyn Player + 'a>> {
        Ok(Box::new(Entered { game: self, index: Index::new(&entrant.knowledge) }))
    }

    fn recording(&self) -> Recording {
        Recording::Always
    }
}

struct Entered<'a, 'env> {
    game: &'a Function<'a, 'env>,
    index: Index,
}

impl Player for Entered<'_, '_> {
    fn play(&self, order: &Order) -> Result<f64> {
        let given: (_, _, Option<PathBuf>) =
            (Knowledge::fixed(self.index.clone()), order.seed, order.recording.clone());
        let score: f64 = self.game.caller.call(self.game.play, move |play| {
            let score = play.call1(given)?;
            score
                .extract()
                .map_err(|_| PyTypeError::new_err(format!("`play` must return the score, not {score}")))
        })?;
        match score.is_finite() {
            true => Ok(score),
            false => Err(Error::new(
                ErrorKind::Trial,
                format!("`play` gave the score {score}, which is no number"),
            )),
        }
    }
}

/// Lets an agent improve in your game, in its trainers' style. It is changed only if it then plays clearly better.
///
/// `play(knowledge, seed, path)` plays one run, records it in a new file at `path`, and returns its score. It is called
/// on this thread. `score` names a column with the running total within a take, or `reward` one with each row's reward.
/// `until` is a score to stop at, and `drift` how far the style may fall. `on_round` is called with each `Round`.
/// An exception, such as `KeyboardInterrupt`, carries the best round so far as its attribute `practised`.
#[pyfunction]
#[pyo3(signature = (
    knowledge, play, *, score=None, reward=None, rounds=None, runs=None, until=None, drift=None, seed=1, on_round=None
))]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub(crate) fn practise(
    knowledge: &Bound<Knowledge>,
    play: Py<PyAny>,
    score: Option<String>,
    reward: Option<String>,
    rounds: Option<u32>,
    runs: Option<u32>,
    until: Option<f64>,
    drift: Option<f64>,
    seed: u64,
    on_round: Option<Py<PyAny>>,
) -> PyResult<Practised> {
    let (py, knowledge, usual) = (knowledge.py(), knowledge.get(), Settings::default());
    let settings = Settings {
        rounds: rounds.unwrap_or(usual.rounds),
        until,
        drift: drift.unwrap_or(usual.drift),
        rewards: score.map(Reward::Score).into_iter().chain(reward.map(Reward::Column)).collect(),
        trial: trial::Settings {
            runs: runs.unwrap_or(usual.trial.runs),
            first_seed: seed,
            jobs: 1,
            ..usual.trial
        },
    };
    let standing = Mutex::new(None);
    let ended = work::run_calling(py, |progress, caller| {
        practice::practise(
            &Function { play: &play, caller },
            &knowledge.contents(),
            &settings,
            progress,
            |practice| {
                *lock(&standing) = Some(practice.standing().clone());
                match on_round.as_ref().zip(practice.rounds().last().map(Round::from)) {
                    Some((on_round, round)) => {
                        caller.call(on_round, |on_round| on_round.call1((round,)).map(drop))
                    }
                    None => Ok(()),
                }
            },
        )
    });
    match ended {
        Ok(practised) => Practised::new(py, &practised),
        Err(error) => {
            let standing = lock(&standing).take();
            error.value(py).setattr("practised", standing.map(|it| Practised::new(py, &it)).transpose()?)?;
            Err(error)
        }
    }
}
