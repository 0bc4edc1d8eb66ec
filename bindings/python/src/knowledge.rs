//! The class `Knowledge`.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use ac_core::{Index, Live, Selector, Watcher, retrain, words};
use pyo3::{prelude::*, pybacked::PyBackedBytes, types::PyTuple};

use crate::{
    edits,
    errors::warn,
    explain::{self, Explanation},
    learning::require_steps,
    profile::Profile,
    recordings, work,
};

/// What was learned: steps, each a situation and what was done in it. Any number of agents and threads share one.
///
/// It comes from `learn`, `load` or `from_bytes`, and never changes: an edit gives new knowledge. `len` counts its steps.
#[pyclass(module = "acting_graph", frozen, subclass)]
pub(crate) struct Knowledge(pub(crate) Source);

/// Nothing may call Python while it holds one of these locks, or two threads could wait for each other.
pub(crate) enum Source {
    Fixed(Index),
    Live(Arc<Mutex<Live>>),
    Watched(Arc<Mutex<Watcher>>),
}

pub(crate) fn lock<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Knowledge {
    pub(crate) fn fixed(index: Index) -> Self {
        Self(Source::Fixed(index))
    }

    pub(crate) fn with_index<T>(&self, read: impl FnOnce(&Index) -> T) -> T {
        match &self.0 {
            Source::Fixed(index) => read(index),
            Source::Live(live) => read(lock(live).index()),
            Source::Watched(watcher) => read(lock(watcher).index()),
        }
    }

    /// Every step that it has now. With live knowledge that is long work.
    pub(crate) fn contents(&self) -> ac_core::Knowledge {
        match &self.0 {
            Source::Live(live) => lock(live).knowledge(),
            _ => self.with_index(|index| index.knowledge().clone()),
        }
    }

    /// An index of every step that it has now.
    fn index(&self) -> Index {
        match &self.0 {
            Source::Live(_) => Index::new(&self.contents()),
            _ => self.with_index(Index::clone),
        }
    }
}

#[pymethods]
impl Knowledge {
    /// Reads a knowledge file.
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        work::run(py, |_| Ok(Self::fixed(Index::new(&ac_core::Knowledge::load(path)?))))
    }

    /// Reads the contents of a knowledge file.
    #[staticmethod]
    fn from_bytes(py: Python, data: PyBackedBytes) -> PyResult<Self> {
        work::run(py, |_| Ok(Self::fixed(Index::new(&ac_core::Knowledge::from_bytes(&data)?))))
    }

    /// Writes a knowledge file. A crash leaves the old file or the new one.
    ///
    /// It refuses to replace a file of another kind. One with edits or play that this lacks is kept as `PATH.bak`.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let backup = work::run(py, |_| self.contents().save(&path))?;
        warn(py, backup)
    }

    /// New knowledge for a game. It decides exactly as this does, and has no rows, edits or names of recordings.
    fn shipped(&self, py: Python) -> PyResult<Self> {
        work::run(py, |_| Ok(Self::fixed(Index::new(&self.contents().shipped()?))))
    }

    /// The bytes that `save` would write.
    fn to_bytes(&self, py: Python) -> PyResult<Vec<u8>> {
        work::run(py, |_| Ok(self.contents().to_bytes()))
    }

    /// The profile that it was learned with.
    #[getter]
    fn profile(&self) -> Profile {
        Profile(self.with_index(|index| index.knowledge().profile().clone()))
    }

    /// The actions that its steps have, sorted.
    #[getter]
    fn actions(&self, py: Python) -> PyResult<Vec<String>> {
        work::run(py, |_| Ok(self.contents().actions().into_iter().map(str::to_owned).collect()))
    }

    /// The names of its characters.
    #[getter]
    fn characters(&self) -> Vec<String> {
        self.with_index(|index| {
            index.knowledge().profile().characters.iter().map(|it| it.name.clone()).collect()
        })
    }

    /// Each trainer's number of steps.
    #[getter]
    fn trainers(&self, py: Python) -> PyResult<BTreeMap<String, usize>> {
        work::run(py, |_| {
            let contents = self.contents();
            Ok(contents.trainers().into_iter().map(|(name, total)| (name.to_owned(), total.steps)).collect())
        })
    }

    /// The edits that it remembers, in words.
    #[getter]
    fn edits(&self) -> Vec<String> {
        let listed = self.with_index(|index| index.knowledge().edits());
        listed.iter().map(ToString::to_string).collect()
    }

    /// The corrections that are in force, in words.
    #[getter]
    fn corrections(&self, py: Python) -> PyResult<Vec<String>> {
        work::run(py, |_| Ok(self.contents().corrections().iter().map(ToString::to_string).collect()))
    }

    /// New knowledge without the correction at this place in `corrections`.
    fn without_correction(&self, py: Python, place: usize) -> PyResult<Self> {
        work::run(py, |_| {
            let before = self.contents();
            Ok(Self::fixed(Index::new(&before.apply(&before.correction(place)?.take_back)?.knowledge)))
        })
    }

    /// How many steps a selector picks, such as "action = jab and distance = close".
    fn count(&self, py: Python, selector: &str) -> PyResult<usize> {
        let (count, doubts) = work::run(py, |_| {
            let contents = self.contents();
            let selector = Selector::parse(selector, contents.profile())?;
            Ok((contents.select(&selector).len(), contents.doubts(&selector)))
        })?;
        warn(py, doubts)?;
        Ok(count)
    }

    /// New knowledge with these edits applied in order.
    ///
    /// Each is a dict with the keys of one `[[edit]]`, such as `{"remove": "action = taunt"}`, or the path of an edits file.
    /// Of a file, only what is new is applied.
    #[pyo3(signature = (*edits))]
    fn edited(&self, py: Python, edits: &Bound<PyTuple>) -> PyResult<Self> {
        let edits = edits::read(edits)?;
        let (index, all) = work::run(py, |_| {
            let before = self.contents();
            let all = before.apply_all(&edits)?;
            Ok((Index::new(all.last().map_or(&before, |last| &last.knowledge)), all))
        })?;
        edits::warn_of(py, &all)?;
        Ok(Self::fixed(index))
    }

    /// New knowledge that has also learned these recordings. Its edits stay, and apply to the new steps too.
    ///
    /// With `correction` they outrank what was learned, in situations like their own.
    #[pyo3(signature = (recordings, *, trainer=None, correction=false))]
    fn extended(
        &self,
        py: Python,
        recordings: &Bound<PyAny>,
        trainer: Option<&str>,
        correction: bool,
    ) -> PyResult<Self> {
        let logs = recordings::logs(recordings)?;
        let (index, warnings) = work::run(py, |progress| {
            let add = if correction { retrain::correct } else { retrain::add };
            let added = add(&self.contents(), &logs, trainer, progress)?;
            require_steps(&added.learning, &logs)?;
            Ok((Index::new(&added.knowledge), added.warnings))
        })?;
        warn(py, warnings)?;
        Ok(Self::fixed(index))
    }

    /// New knowledge with the play and the edits of both. If their profiles differ, it has one of them.
    fn merged(&self, py: Python, other: &Self) -> PyResult<Self> {
        let (index, warnings) = work::run(py, |progress| {
            let merged = ac_core::Knowledge::merge(&[self.contents(), other.contents()], None)?;
            Ok((Index::new(&merged.knowledge.fitted(progress)?), merged.warnings))
        })?;
        warn(py, warnings)?;
        Ok(Self::fixed(index))
    }

    /// Follows one recording, and says at each of its steps what an agent would do and why.
    ///
    /// `row` keeps only the step that holds this data row, counted from 0. `why_not` names an action to ask about.
    /// If the recording was learned, its own steps are left out unless `include_self` is set.
    #[pyo3(signature = (recording, *, row=None, why_not=None, include_self=false))]
    fn explain(
        &self,
        py: Python,
        recording: &Bound<PyAny>,
        row: Option<usize>,
        why_not: Option<&str>,
        include_self: bool,
    ) -> PyResult<Vec<Explanation>> {
        let logs = recordings::logs(recording)?;
        let (explanations, warnings) = work::run(py, |progress| {
            let (replay, warnings) = explain::follow(&self.index(), &logs, include_self, progress)?;
            let explanations = explain::explain(&replay, row, why_not, progress);
            Ok((explanations.map_err(|error| error.in_file(logs[0].path()))?, warnings))
        })?;
        warn(py, warnings)?;
        Ok(explanations)
    }

    fn __len__(&self) -> usize {
        let observed = if let Source::Live(live) = &self.0 { lock(live).live_steps() } else { 0 };
        observed + self.with_index(|index| index.knowledge().len())
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        let (profile, steps) = (this.get().profile(), words::count(this.get().__len__(), "step"));
        Ok(format!("<{} of {}: {steps}>", this.get_type().name()?, profile.0.name))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Vec<u8>,))> {
        Ok((py.get_type::<Self>().getattr("from_bytes")?, (self.to_bytes(py)?,)))
    }
}
