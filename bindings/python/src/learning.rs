//! The functions `draft`, `tune` and `learn`.

use ac_core::{
    Error, ErrorKind, Index, Progress, Result, Rows, agent,
    draft::{ColumnRole, Draft, Role, Settings, Study},
    import::{self, Learning, Log},
    words,
};
use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
    types::{IntoPyDict, PyDict},
};

use crate::{
    errors::warn,
    knowledge::Knowledge,
    profile::{GivenProfile, Profile},
    recordings,
    values::{self, Names},
    work,
};

/// Drafts a profile from recordings. What is not given is guessed, and a warning names each column that is left out.
///
/// `action`, `buttons` and `axes` name the columns that hold what the player did, and `take` those in which a change
/// starts a take. `rows` is "frames" or "decisions", and `every_frame` says that the controls are held. `attributes`
/// and `leave_out` overrule the choice of columns, and `categories` are attributes whose numbers are only names.
/// Any other keyword is a key of `[recording]`, such as `time="t"`.
#[pyfunction]
#[pyo3(signature = (
    recordings, *, action=None, buttons=None, axes=None, take=None, rows=None, every_frame=false, attributes=None,
    categories=None, leave_out=None, name=None, **keys
))]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub(crate) fn draft(
    recordings: &Bound<PyAny>,
    action: Option<Names>,
    buttons: Option<Names>,
    axes: Option<Names>,
    take: Option<Names>,
    rows: Option<&str>,
    every_frame: bool,
    attributes: Option<Names>,
    categories: Option<Names>,
    leave_out: Option<Names>,
    name: Option<String>,
    keys: Option<&Bound<PyDict>>,
) -> PyResult<Profile> {
    let mut settings = Settings { name, every_frame, ..Settings::default() };
    match action.unwrap_or_default().0.as_slice() {
        [column] => settings.action = Some(column.clone()),
        parts => settings.roles.extend(parts.iter().map(|column| (column.clone(), Role::Action))),
    }
    settings.buttons = buttons.unwrap_or_default().0;
    settings.axes = axes.unwrap_or_default().0;
    settings.take = take.unwrap_or_default().0;
    settings.attributes = attributes.unwrap_or_default().0;
    settings.roles.extend(leave_out.unwrap_or_default().0.into_iter().map(|column| (column, Role::LeftOut)));
    settings
        .roles
        .extend(categories.unwrap_or_default().0.into_iter().map(|column| (column, Role::Category)));
    settings.rows = match rows {
        None => None,
        Some("frames") => Some(Rows::Frames),
        Some("decisions") => Some(Rows::Decisions),
        Some(other) => {
            return Err(PyValueError::new_err(format!(
                "`rows` is \"frames\" or \"decisions\", not {other:?}"
            )));
        }
    };
    for (key, value) in keys.into_iter().flatten() {
        let key: String = key.extract()?;
        if let Some(value) = values::to_toml(&values::read_field(&key, &value)?) {
            settings.keys.push((key, value.to_string()));
        }
    }
    let logs = recordings::logs(recordings)?;
    let draft = work::run(recordings.py(), |progress| draft_or_ask(&logs, &settings, progress))?;
    warn(recordings.py(), &draft.warnings)?;
    for ColumnRole { column, reason, .. } in &draft.left_out {
        if !settings.roles.iter().any(|(named, _)| named == column) {
            warn(
                recordings.py(),
                [format!("`{column}` is no attribute: {reason}; attributes= overrules that")],
            )?;
        }
    }
    Ok(Profile(draft.profile))
}

/// Where the action cannot be told, the core's advice names flags of the command line, and this names the keywords.
fn draft_or_ask(logs: &[Log], settings: &Settings, progress: &Progress) -> Result<Draft> {
    let study = Study::read(logs, settings, progress)?;
    let error = match study.draft(settings, progress) {
        Err(error) if error.recording_key == Some("action") => error,
        other => return other,
    };
    let roles = study.roles(settings)?;
    let Some(doubt) = roles.doubt else { return Err(error) };
    let columns = words::quoted_list(roles.columns.iter().map(|column| &column.column));
    let cause = format!(
        "{doubt}; say what the player did with action=, buttons= or axes=. The columns are {columns}"
    );
    Err(Error::new(ErrorKind::Argument, cause).in_file(logs[0].path()))
}

/// What `tune` found. Agreement is measured on play that was held out, and is a share from 0 to 1.
#[pyclass(module = "acting_graph", frozen, get_all)]
pub(crate) struct Tuned {
    /// The tuned profile, or the one given if nothing better was found.
    profile: Py<Profile>,
    /// The agreement of always choosing the commonest action.
    baseline: f64,
    /// The agreement of the profile given.
    before: f64,
    /// That of the tuned one. It flatters a little, and with held controls says little about play.
    after: f64,
    /// Each attribute's share of the nearest level's attention, most first.
    attention: Py<PyDict>,
    /// What changed, in sentences.
    changes: Vec<String>,
}

#[pymethods]
impl Tuned {
    fn __repr__(&self) -> String {
        format!("<Tuned: agreement {:.1}% before, {:.1}% after>", 100.0 * self.before, 100.0 * self.after)
    }
}

/// Improves a profile's confidence levels. The result's `profile` is the one to learn with.
///
/// `require` and `forbid` name attributes that the agent must, or must not, pay attention to. `effort` multiplies the
/// length of the search. `ladder` searches for at most `levels` exact levels in place of a nearest one, and with
/// `keep_attributes` adds no attributes for them.
#[pyfunction]
#[pyo3(signature = (
    recordings, profile, *, require=None, forbid=None, effort=1.0, ladder=false, levels=30, keep_attributes=false
))]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub(crate) fn tune(
    recordings: &Bound<PyAny>,
    profile: GivenProfile,
    require: Option<Names>,
    forbid: Option<Names>,
    effort: f64,
    ladder: bool,
    levels: usize,
    keep_attributes: bool,
) -> PyResult<Tuned> {
    let py = recordings.py();
    let (required, forbidden) = (require.unwrap_or_default().0, forbid.unwrap_or_default().0);
    let settings =
        ac_core::tune::Settings { ladder, keep_attributes, most_levels: levels, effort, required, forbidden };
    let logs = recordings::logs(recordings)?;
    let tuned = work::run(py, |progress| ac_core::tune::tune(&logs, &profile.0, &settings, progress))?;
    warn(py, &tuned.warnings)?;
    Ok(Tuned {
        profile: Py::new(py, Profile(tuned.profile))?,
        baseline: tuned.baseline.agreement(),
        before: tuned.before.agreement(),
        after: tuned.after.agreement(),
        attention: tuned.attention.iter().map(|it| (&it.attribute, it.share)).into_py_dict(py)?.unbind(),
        changes: tuned.changes,
    })
}

/// Learns knowledge from recordings. `trainer` is who played them, unless the profile names a column for that.
///
/// With no profile, it drafts and tunes one first, and takes the keywords of `draft`.
#[pyfunction]
#[pyo3(signature = (recordings, profile=None, *, trainer=None, **hints))]
pub(crate) fn learn(
    recordings: &Bound<PyAny>,
    profile: Option<GivenProfile>,
    trainer: Option<&str>,
    hints: Option<&Bound<PyDict>>,
) -> PyResult<Knowledge> {
    let logs = recordings::logs(recordings)?;
    let (profile, is_draft) = match (profile, hints) {
        (Some(profile), None) => (profile.0, false),
        (Some(_), Some(_)) => {
            return Err(PyTypeError::new_err("with a profile, `learn` takes no keyword but `trainer`"));
        }
        (None, hints) => {
            let draft = wrap_pyfunction!(draft, recordings.py())?.call((recordings,), hints)?;
            (draft.extract::<GivenProfile>()?.0, true)
        }
    };
    let (index, warnings) = work::run(recordings.py(), |progress| {
        let learn = if is_draft { agent::learn_draft } else { import::learn };
        let learning = learn(&logs, &profile, trainer, progress)?;
        require_steps(&learning, &logs)?;
        Ok((Index::new(&learning.knowledge), learning.warnings))
    })?;
    warn(recordings.py(), warnings)?;
    Ok(Knowledge::fixed(index))
}

/// Fails, with the reasons, if no row formed a step.
pub(crate) fn require_steps(learning: &Learning, logs: &[Log]) -> Result<()> {
    if !learning.knowledge.is_empty() {
        return Ok(());
    }
    let mut cause = "there is no step to learn".to_owned();
    for (reason, &rows) in &learning.total.skipped {
        cause += &format!("; {} skipped: {reason}", words::count(rows, "row"));
    }
    Err(Error::new(ErrorKind::Recording, cause).in_file(logs[0].path()))
}
