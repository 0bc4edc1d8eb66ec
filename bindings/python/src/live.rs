//! The class `Live`.

use std::sync::{Arc, Mutex};

use ac_core::LiveSettings;
use pyo3::{exceptions::PyValueError, prelude::*, types::PyTuple};

use crate::{
    agent::Agent,
    edits,
    errors::exception,
    knowledge::{Knowledge, Source, lock},
    profile::GivenProfile,
    rows::{self, GivenRow, Purpose, RowBuffer},
    values::Names,
    work,
};

/// Knowledge that grows as a player is observed. Agents use each step from the moment that it is over.
///
/// It starts from knowledge, whose steps never expire, or from a profile alone. Observed steps older than `window` are
/// forgotten: that is in the time column's units, or else in rows. `reach`, `rate`, `decay` and `bound` shape `reward`.
#[pyclass(module = "acting_graph", extends = Knowledge, frozen)]
pub(crate) struct Live {
    live: Arc<Mutex<ac_core::Live>>,
    /// Locked after `live`.
    buffer: Mutex<RowBuffer>,
}

impl Live {
    fn take_in(
        &self,
        row: &GivenRow,
        take: fn(&mut ac_core::Live, &ac_core::Row) -> ac_core::Result<()>,
    ) -> PyResult<()> {
        let mut live = lock(&self.live);
        let mut buffer = lock(&self.buffer);
        let row = buffer.fill_for(row, live.index().knowledge().profile(), Purpose::Reporting)?;
        take(&mut live, row).map_err(exception)
    }
}

#[pymethods]
impl Live {
    #[new]
    #[pyo3(signature = (start, columns, *, window=None, trainer=None, reach=None, rate=None, decay=None, bound=None))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn new(
        start: &Bound<PyAny>,
        columns: Names,
        window: Option<f64>,
        trainer: Option<String>,
        reach: Option<usize>,
        rate: Option<f64>,
        decay: Option<f64>,
        bound: Option<f64>,
    ) -> PyResult<PyClassInitializer<Self>> {
        let mut settings = LiveSettings::default();
        settings.window = window;
        settings.trainer = trainer;
        let rewarding = &mut settings.rewarding;
        rewarding.reach = reach.unwrap_or(rewarding.reach);
        rewarding.rate = rate.unwrap_or(rewarding.rate);
        rewarding.decay = decay.unwrap_or(rewarding.decay);
        rewarding.bound = bound.unwrap_or(rewarding.bound);
        let columns = rows::columns(&columns.0)?;
        let contents = match start.cast::<Knowledge>().map(Bound::get) {
            Ok(knowledge) => work::run(start.py(), |_| Ok(knowledge.contents()))?,
            Err(_) => ac_core::Knowledge::empty(&start.extract::<GivenProfile>()?.0),
        };
        let live = work::run(start.py(), |_| ac_core::Live::new(&contents, &columns, settings))?;
        let live = Arc::new(Mutex::new(live));
        let base = Knowledge(Source::Live(Arc::clone(&live)));
        Ok(PyClassInitializer::from(base)
            .add_subclass(Self { live, buffer: Mutex::new(RowBuffer::new(&columns)) }))
    }

    /// Takes in the observed player's next row.
    fn observe(&self, row: GivenRow) -> PyResult<()> {
        self.take_in(&row, ac_core::Live::observe)
    }

    /// Like `observe`, for a row in which a person has taken over. It outranks what was learned, in situations like
    /// its own, and no window forgets it. Call `end_take` when they hand back.
    fn correct(&self, row: GivenRow) -> PyResult<()> {
        self.take_in(&row, ac_core::Live::correct)
    }

    /// Takes back the correction at this place in `corrections`.
    fn take_back(&self, py: Python, place: usize) -> PyResult<()> {
        work::run(py, |_| lock(&self.live).take_back(place))
    }

    /// Ends the observed take, and so learns its last step. A change in a `take` column does too.
    fn end_take(&self) {
        lock(&self.live).end_take();
    }

    /// Rewards, or below 0 punishes, the steps that the agent used last. Returns how many changed their weight.
    fn reward(&self, agent: PyRef<Agent>, amount: f64) -> PyResult<usize> {
        if !amount.is_finite() {
            return Err(PyValueError::new_err(format!("`amount` must be a finite number, not {amount}")));
        }
        Ok(lock(&self.live).reward(&agent.inner, amount))
    }

    /// Changes the window, and forgets at once what is now outside it. None keeps all.
    fn set_window(&self, window: Option<f64>) -> PyResult<()> {
        lock(&self.live).set_window(window).map_err(exception)
    }

    /// While frozen, nothing is observed, forgotten or rewarded.
    #[pyo3(signature = (frozen=true))]
    fn freeze(&self, frozen: bool) {
        lock(&self.live).freeze(frozen);
    }

    /// Applies edits, as `edited` takes them, to this knowledge itself: all of them or none.
    #[pyo3(signature = (*edits))]
    fn edit(&self, py: Python, edits: &Bound<PyTuple>) -> PyResult<()> {
        let edits = edits::read(edits)?;
        edits::warn_of(py, &work::run(py, |_| lock(&self.live).edit_all(&edits))?)
    }

    /// Puts other knowledge, with the same attributes, under the observed steps.
    fn reload(&self, py: Python, knowledge: &Knowledge) -> PyResult<()> {
        work::run(py, |_| {
            // Read before the lock is taken, since the two may be one.
            let contents = knowledge.contents();
            lock(&self.live).reload(&contents)
        })
    }

    /// Forgets everything observed and undoes every reward. Edits stay.
    fn reset(&self, py: Python) -> PyResult<()> {
        work::run(py, |_| {
            lock(&self.live).reset();
            Ok(())
        })
    }
}
