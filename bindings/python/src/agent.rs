//! The classes `Agent` and `Answer`.

use std::collections::BTreeMap;

use ac_core::{Columns, Difficulty, Index, Mode, Result, Row, Snapshot};
use pyo3::{exceptions::PyValueError, prelude::*, pybacked::PyBackedBytes};

use crate::{
    errors::exception,
    knowledge::Knowledge,
    rows::{self, GivenRow, Purpose, RowBuffer},
    values::Names,
};

/// What an agent says to do: an action, a wait, or no answer, on which the game can use its own AI.
#[pyclass(module = "acting_graph", frozen, get_all, eq)]
#[derive(PartialEq)]
pub(crate) struct Answer {
    /// The action's name, with any parts joined by `+`. None for a wait or no answer.
    action: Option<String>,
    /// The frames that the action or the wait lasts. 0 for no answer.
    duration: u32,
    /// The confidence level that answered. None for no answer.
    level: Option<usize>,
    /// The values of the action's axes and parameters, by column.
    parameters: BTreeMap<String, f64>,
}

#[pymethods]
impl Answer {
    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        let mut fields = Vec::new();
        for name in ["action", "duration", "level", "parameters"] {
            fields.push(format!("{name}={}", this.getattr(name)?.repr()?));
        }
        Ok(format!("Answer({})", fields.join(", ")))
    }
}

/// One character's memory and random numbers. The same seed and rows give the same answers, in every language.
///
/// `columns` names the values of rows that are sequences. Without it rows are dicts, with the keys of the first.
#[pyclass(module = "acting_graph")]
pub(crate) struct Agent {
    pub(crate) inner: ac_core::Agent,
    /// What it decides with. Set it to swap knowledge: the chain and the history carry over.
    #[pyo3(get, set)]
    knowledge: Py<Knowledge>,
    /// `None` until the first row names the columns.
    buffer: Option<RowBuffer>,
}

impl Agent {
    fn with_row<T>(
        &mut self,
        given: &GivenRow,
        purpose: Purpose,
        act: impl FnOnce(&mut ac_core::Agent, &Index, &Row) -> Result<T>,
    ) -> PyResult<T> {
        self.knowledge.get().with_index(|index| {
            let buffer = match &mut self.buffer {
                Some(buffer) => buffer,
                None => self.buffer.insert(bind_to_first_row(&mut self.inner, index, given)?),
            };
            let row = buffer.fill_for(given, index.knowledge().profile(), purpose)?;
            act(&mut self.inner, index, row).map_err(exception)
        })
    }
}

/// An agent that can be steered and restored while the game's columns are still unknown.
fn before_first_row(index: &Index, seed: u64) -> PyResult<ac_core::Agent> {
    let columns = Columns::new(index.knowledge().profile().columns());
    ac_core::Agent::new(index, &columns, seed).map_err(|error| {
        PyValueError::new_err(format!("this profile needs the game's `columns` to be given: {error}"))
    })
}

/// Replaces `agent` with one in the same state, for rows with the keys of `first`.
fn bind_to_first_row(agent: &mut ac_core::Agent, index: &Index, first: &GivenRow) -> PyResult<RowBuffer> {
    let profile = index.knowledge().profile();
    let mut names = first.names()?.to_vec();
    let mut others: Vec<&str> =
        rows::columns_besides_state(profile).into_iter().map(|(name, _)| name).collect();
    // The first row's list of held keys is one column, however long it is.
    names.retain(|name| !ac_core::import::list_of(name).is_some_and(|list| others.contains(&list)));
    let read = profile.columns();
    others.extend(read.iter().map(String::as_str).filter(|name| first.has_none_for(name)));
    for name in others {
        if Columns::new(&names).find(name).is_none() {
            names.push(name.to_owned());
        }
    }
    let columns = rows::columns(&names)?;
    let mut bound = ac_core::Agent::new(index, &columns, 0).map_err(exception)?;
    bound.restore(&agent.snapshot()).map_err(exception)?;
    *agent = bound;
    Ok(RowBuffer::new(&columns))
}

fn decide(agent: &mut ac_core::Agent, index: &Index, row: &Row) -> Result<Answer> {
    let (action, duration, level) = match agent.decide(index, row)? {
        ac_core::Answer::Act { action, duration, level } => {
            (Some(action.to_owned()), duration, Some(level.get()))
        }
        ac_core::Answer::Wait { frames, level } => (None, frames, Some(level.get())),
        ac_core::Answer::NoAnswer => (None, 0, None),
    };
    let mut parameters = BTreeMap::new();
    for column in index.knowledge().profile().recording.parameter_columns() {
        if let Some(value) = agent.parameter(column) {
            parameters.insert(column.to_owned(), value);
        }
    }
    Ok(Answer { action, duration, level, parameters })
}

fn odds(agent: &mut ac_core::Agent, index: &Index, row: &Row) -> Result<BTreeMap<String, f64>> {
    let trace = agent.trace(index, row)?;
    Ok(trace.winner.into_iter().flat_map(|level| trace.levels[level.index()].odds.clone()).collect())
}

#[pymethods]
impl Agent {
    #[new]
    #[pyo3(signature = (knowledge, columns=None, *, seed=0))]
    fn new(knowledge: Py<Knowledge>, columns: Option<Names>, seed: u64) -> PyResult<Self> {
        let columns = columns.map(|names| rows::columns(&names.0)).transpose()?;
        let inner = knowledge.get().with_index(|index| match &columns {
            Some(columns) => ac_core::Agent::new(index, columns, seed).map_err(exception),
            None => before_first_row(index, seed),
        })?;
        Ok(Self { inner, knowledge, buffer: columns.as_ref().map(RowBuffer::new) })
    }

    /// Answers for the state in `row`, whose action is not read. Then `report` what was done.
    fn decide(&mut self, row: GivenRow) -> PyResult<Answer> {
        self.with_row(&row, Purpose::Deciding, decide)
    }

    /// Says what was really done on this row. Call it for every row that a recording would have.
    fn report(&mut self, row: GivenRow) -> PyResult<()> {
        self.with_row(&row, Purpose::Reporting, ac_core::Agent::report)
    }

    /// What `decide` would do with this row, and why, level by level. It never changes a choice.
    fn explain(&mut self, row: GivenRow) -> PyResult<String> {
        self.with_row(&row, Purpose::Deciding, |agent, index, row| agent.explain(index, row))
    }

    /// Each action's chance at the level that would answer for this row. It never changes a choice.
    fn odds(&mut self, row: GivenRow) -> PyResult<BTreeMap<String, f64>> {
        self.with_row(&row, Purpose::Deciding, odds)
    }

    /// Allows only these actions until told otherwise, or with None all of them.
    fn set_legal(&mut self, actions: Option<Names>) {
        match actions {
            Some(actions) => self.inner.set_legal(actions.0),
            None => self.inner.allow_all(),
        }
    }

    /// Sets how it chooses: "draw" at random by weight, as at first, or always the "heaviest" action.
    fn set_mode(&mut self, mode: &str) -> PyResult<()> {
        self.inner.set_mode(match mode {
            "draw" => Mode::Draw,
            "heaviest" => Mode::Heaviest,
            _ => {
                return Err(PyValueError::new_err(format!(
                    "the mode is \"draw\" or \"heaviest\", not {mode:?}"
                )));
            }
        });
        Ok(())
    }

    /// Makes it see the game `reaction` rows late, and pass over the likeliest action in a share `mistakes` of decisions.
    #[pyo3(signature = (*, reaction=0, mistakes=0.0))]
    fn set_difficulty(&mut self, reaction: i64, mistakes: f64) -> PyResult<()> {
        let difficulty = Difficulty::new(reaction.try_into().unwrap_or(u32::MAX), mistakes);
        self.inner.set_difficulty(Some(difficulty.map_err(exception)?));
        Ok(())
    }

    /// Goes by its character's or the profile's difficulty again.
    fn clear_difficulty(&mut self) {
        self.inner.set_difficulty(None);
    }

    /// Has it play one of the knowledge's characters from its next decision on, or with None the file's default.
    fn set_character(&mut self, name: Option<&str>) -> PyResult<()> {
        self.knowledge.get().with_index(|index| self.inner.use_knowledge(index)).map_err(exception)?;
        self.inner.set_character(name).map_err(exception)
    }

    /// The name of the character that it plays, if any.
    #[getter]
    fn character(&self) -> Option<&str> {
        Some(&self.inner.character()?.name)
    }

    /// The name, or else the condition, of the phase that held at its last decision, if one did.
    #[getter]
    fn phase(&self) -> Option<&str> {
        Some(self.inner.phase()?.label())
    }

    /// Says that the last answer was cut short. With one row a decision, `after` gives the frames that it really lasted.
    #[pyo3(signature = (*, after=None))]
    fn interrupt(&mut self, after: Option<u32>) {
        match after {
            Some(frames) => self.inner.interrupt_after(frames),
            None => self.inner.interrupt(),
        }
    }

    /// Starts a new take, with no chain and no history. A change in one of the profile's `take` columns does too.
    fn reset(&mut self) {
        self.inner.reset();
    }

    /// Its whole state, without the knowledge, for `restore`.
    fn snapshot(&self) -> Vec<u8> {
        self.inner.snapshot().to_bytes()
    }

    /// Goes back to a snapshot, which may be another agent's.
    fn restore(&mut self, snapshot: PyBackedBytes) -> PyResult<()> {
        Snapshot::from_bytes(&snapshot).and_then(|snapshot| self.inner.restore(&snapshot)).map_err(exception)
    }
}
