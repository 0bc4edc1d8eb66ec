//! A profile whose columns have been found among a recording's or a game's.

#[cfg(feature = "tools")]
mod writing;

use std::fmt::Write;

use super::mirror::swapped;
use crate::base::dates;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::marks::{RESET_COLUMN, TAUGHT_COLUMN, WAIT_COLUMN};
use crate::base::row::{Cell, Columns, Row};
use crate::base::symbol::{self, NAN_THE_NAME, Spelled, Symbol};
use crate::base::{hash, words};
use crate::model::profile::formula::BoundFormula;
use crate::model::profile::{Past, Profile, RecordingSettings, Source};
use crate::model::selector::BoundCondition;

/// The action of a row in which no button is held.
pub(crate) const IDLE: &str = "idle";

const IF_MISSING: &str = "if it stands for no value, list it in `missing` under [recording]";

/// Reads what the profile asks for from rows with certain columns.
#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub(crate) profile: Profile,
    pub(crate) columns: Columns,
    /// What the profile calls them, which differs where it swaps some.
    pub(crate) named: Columns,
    /// The attributes that are read from the row, by their place among the profile's inputs: the categories
    /// that are a column as it stands, and those that take arithmetic or bins.
    pub(super) copied: Vec<(usize, usize)>,
    computed: Vec<(usize, BoundFormula)>,
    pub(super) changes: Vec<ChangeInput>,
    pub(super) past: Vec<PastInput>,
    /// How many attributes there are, hidden ones included.
    pub(super) width: usize,
    pub(super) action: Option<usize>,
    action_parts: Vec<usize>,
    buttons: Vec<usize>,
    take_start: Vec<usize>,
    take_end: Vec<usize>,
    /// The axes' columns, then the other parameters'.
    pub(super) parameters: Vec<usize>,
    /// For each axis, the column that it is relative to.
    origins: Vec<Option<usize>>,
    /// The take's columns and the trainer's: a change in one starts a take.
    pub(super) context: Vec<usize>,
    pub(crate) trainer: Option<usize>,
    pub(crate) player: Option<usize>,
    time: Option<usize>,
    duration: Option<usize>,
    waited: Option<usize>,
    reset: Option<usize>,
    taught: Option<usize>,
    skip: Vec<BoundCondition>,
    /// Columns that must not hold text, each with who needs it so.
    numeric: Vec<(usize, String)>,
    /// Every column that an attribute or the action reads.
    pub(super) read: Vec<usize>,
    /// The name of a row's action, where it is made of buttons or axes.
    joined: String,
}

/// An attribute that is a formula's change over some rows.
#[derive(Clone, Debug)]
pub(super) struct ChangeInput {
    pub(super) input: usize,
    pub(super) formula: BoundFormula,
    pub(super) rows: usize,
}

/// A history attribute.
#[derive(Clone, Copy, Debug)]
pub(super) struct PastInput {
    pub(super) input: usize,
    pub(super) back: usize,
    /// A place in a remembered step: an input, or after them the action, then the duration.
    pub(super) field: usize,
}

impl Binding {
    pub(crate) fn new(profile: &Profile, columns: &Columns) -> Result<Self> {
        let settings = &profile.recording;
        let places = swapped(columns, &settings.swap)?;
        let named = &Columns::new(places.iter().map(|&place| columns.name(place)));
        require_all(profile, named)?;
        let one = |name: &Option<String>| name.as_deref().map(|name| named.require(name)).transpose();
        let all = |names: &[String]| names.iter().map(|name| named.require(name)).collect::<Result<Vec<_>>>();
        let trainer = one(&settings.trainer)?;
        let mut binding = Self {
            profile: profile.clone(),
            columns: columns.clone(),
            named: named.clone(),
            copied: Vec::new(),
            computed: Vec::new(),
            changes: Vec::new(),
            past: Vec::new(),
            width: profile.inputs().count(),
            action: one(&settings.action)?,
            action_parts: all(&settings.action_parts)?,
            take_start: all(&settings.take_start)?,
            take_end: all(&settings.take_end)?,
            buttons: all(&settings.buttons)?,
            parameters: settings
                .parameter_columns()
                .map(|name| named.require(name))
                .collect::<Result<_>>()?,
            origins: settings.axes.iter().map(|axis| one(&axis.relative_to)).collect::<Result<_>>()?,
            context: all(&settings.take)?.into_iter().chain(trainer).collect(),
            trainer,
            player: one(&settings.player)?.or(one(&settings.session)?),
            time: one(&settings.time)?,
            duration: one(&settings.duration)?,
            waited: named.find(WAIT_COLUMN),
            reset: named.find(RESET_COLUMN),
            taught: named.find(TAUGHT_COLUMN),
            skip: settings.skip.iter().map(|condition| condition.bind(named)).collect::<Result<_>>()?,
            numeric: Vec::new(),
            read: Vec::new(),
            joined: String::with_capacity(longest_joined(settings)),
        };
        binding.read.extend(&binding.action_parts);
        binding.read.extend(binding.action.iter().chain(&binding.buttons).chain(&binding.parameters));
        binding
            .numeric
            .extend(binding.parameters.iter().map(|&column| (column, "an axis or a parameter".to_owned())));
        for &column in binding.origins.iter().flatten() {
            binding.read.push(column);
            binding.numeric.push((column, "`relative_to`".to_owned()));
        }
        binding.numeric.extend(binding.duration.map(|column| (column, "`duration`".to_owned())));
        binding.bind_attributes(profile, named)?;
        binding.numeric.sort_by_key(|(column, _)| *column);
        binding.numeric.dedup_by_key(|(column, _)| *column);
        Ok(binding)
    }

    fn bind_attributes(&mut self, profile: &Profile, named: &Columns) -> Result<()> {
        for (input, attribute) in profile.inputs().enumerate() {
            match &attribute.source {
                Source::Row(formula) => {
                    let who = format!("attribute `{}`", attribute.name);
                    let bound = formula.bind(named).map_err(|error| error.at(format_args!("for {who}")))?;
                    let columns = formula.columns_among(named).iter().filter_map(|name| named.find(name));
                    self.read.extend(columns.clone());
                    let is_plain = !attribute.is_binned() && attribute.change.is_none();
                    if let Some(column) = bound.column().filter(|_| is_plain) {
                        self.copied.push((input, column));
                        continue;
                    }
                    self.numeric.extend(columns.map(|column| (column, who.clone())));
                    match attribute.change {
                        Some(rows) => self.changes.push(ChangeInput { input, formula: bound, rows }),
                        None => self.computed.push((input, bound)),
                    }
                }
                Source::History { of, back } => {
                    let field = match of {
                        Past::Attribute(name) => {
                            profile.inputs().take_while(|other| other.name != *name).count()
                        }
                        Past::Action => self.width,
                        Past::Duration => self.width + 1,
                    };
                    self.past.push(PastInput { input, back: *back, field });
                }
            }
        }
        Ok(())
    }

    /// Fails if the row has text where a number is needed.
    #[inline]
    pub(crate) fn check(&self, row: &Row) -> Result<()> {
        let is_text = |column: usize| {
            row.cell(column).number().is_none()
                && row.cell(column).text().is_some_and(|text| text != NAN_THE_NAME)
        };
        if let Some(column) =
            self.time.filter(|&time| is_text(time) && self.time(row).is_some_and(f64::is_nan))
        {
            let cause =
                format!("is not a number or a date as 2031-12-24 18:30:00, which `time` needs; {IF_MISSING}");
            return Err(self.fault(row, column, &cause).settled_by("missing"));
        }
        match self.numeric.iter().find(|(column, _)| is_text(*column)) {
            Some((column, who)) => Err(self
                .fault(row, *column, &format!("is not a number, which {who} needs; {IF_MISSING}"))
                .settled_by("missing")),
            None => Ok(()),
        }
    }

    /// Fails unless the row has the columns that were bound.
    #[inline]
    pub(crate) fn check_columns(&self, row: &Row) -> Result<()> {
        match self.columns.same_as(row.columns()) {
            true => Ok(()),
            false => {
                Err(Error::new(ErrorKind::Argument, "the row has other columns than were given at the start"))
            }
        }
    }

    #[cold]
    fn fault(&self, row: &Row, column: usize, what: &str) -> Error {
        Error::new(ErrorKind::Recording, format!("`{}` {what}", words::excerpt(&row.cell(column).name())))
            .at(format_args!("column `{}`", self.columns.name(column)))
    }

    /// Writes the attributes that need no earlier row into their places in `values`.
    #[inline]
    pub(super) fn read_current(&self, row: &Row, values: &mut [Symbol]) {
        for &(input, column) in &self.copied {
            values[input] = row.cell(column).symbol();
        }
        for (input, formula) in &self.computed {
            values[*input] = self.profile.input(*input).discretize(formula.evaluate(row));
        }
    }

    #[inline]
    pub(crate) fn action(&mut self, row: &Row) -> Symbol {
        match self.lone_action(row) {
            Some(cell) => cell.label_symbol(),
            None => Symbol::of_name(self.joined_action(row)),
        }
    }

    pub(crate) fn action_name(&mut self, row: &Row) -> String {
        match self.lone_action(row) {
            Some(cell) => cell.name().into_owned(),
            None => symbol::canonical(self.joined_action(row)),
        }
    }

    /// The action column's cell, if nothing is to be joined to it.
    #[inline]
    fn lone_action<'a>(&self, row: &'a Row) -> Option<&'a Cell> {
        let cell = row.cell(self.action?);
        match cell.label_symbol() {
            Symbol::MISSING => (!self.profile.recording.idle_when_empty).then_some(cell),
            _ => self.profile.recording.axes.is_empty().then_some(cell),
        }
    }

    /// The action's parts and the held buttons, then each axis's bin, joined by `+`. Empty if only empty axes make it.
    fn joined_action(&mut self, row: &Row) -> &str {
        let settings = &self.profile.recording;
        self.joined.clear();
        for cell in self.action.iter().chain(&self.action_parts).map(|&column| row.cell(column)) {
            if let Some(text) = cell.label() {
                join(&mut self.joined, text);
            } else if let Some(number) = cell.number() {
                join(&mut self.joined, "");
                let _ = write!(self.joined, "{}", Spelled(number));
            }
        }
        for (&column, name) in self.buttons.iter().zip(&settings.buttons) {
            if is_on(row, column) {
                join(&mut self.joined, name);
            }
        }
        for (place, axis) in settings.axes.iter().enumerate() {
            let value = self.parameter(row, place);
            if !value.is_nan() {
                join(&mut self.joined, axis.part(value));
            }
        }
        if self.joined.is_empty() && (settings.idle_when_empty || !self.buttons.is_empty()) {
            IDLE
        } else {
            &self.joined
        }
    }

    /// The row's axes and parameters, NaN for one that is empty or infinite.
    pub(crate) fn read_parameters(&self, row: &Row) -> impl Iterator<Item = f64> {
        let values = (0..self.parameters.len()).map(move |place| self.parameter(row, place));
        values.map(|value| if value.is_finite() { value } else { f64::NAN })
    }

    #[inline]
    fn parameter(&self, row: &Row, place: usize) -> f64 {
        row.cell(self.parameters[place]).number().unwrap_or(f64::NAN) - self.origin(row, place)
    }

    /// What a parameter is counted from on this row. That is 0 unless it is an axis which is relative to a column.
    #[inline]
    pub(crate) fn origin(&self, row: &Row, parameter: usize) -> f64 {
        let column = self.origins.get(parameter).copied().flatten();
        column.map_or(0.0, |column| row.cell(column).number().unwrap_or(f64::NAN))
    }

    /// `None` if the profile names no time column; NaN if the cell is empty.
    #[inline]
    pub(crate) fn time(&self, row: &Row) -> Option<f64> {
        let cell = row.cell(self.time?);
        Some(cell.number().or_else(|| dates::seconds(cell.text()?)).unwrap_or(f64::NAN))
    }

    /// How long the row lasts.
    #[inline]
    pub(super) fn duration(&self, row: &Row) -> Result<u32> {
        match self.duration.and_then(|column| Some((column, row.cell(column).number()?))) {
            None => Ok(1),
            Some((_, frames)) if f64::from(frames as u32) == frames => Ok(frames as u32),
            Some((column, _)) => {
                Err(self.fault(row, column, "is not a whole number of frames, which `duration` needs"))
            }
        }
    }

    /// Whether an agent's recording marks the row as spent waiting.
    #[inline]
    pub(crate) fn is_waited(&self, row: &Row) -> bool {
        self.waited.is_some_and(|column| is_on(row, column))
    }

    /// Whether the row is marked as a correction.
    #[inline]
    pub(crate) fn is_taught(&self, row: &Row) -> bool {
        self.taught.is_some_and(|column| is_on(row, column))
    }

    /// Whether the row is marked as the first of a take, by the game or by an agent's reset.
    #[inline]
    pub(super) fn starts_take(&self, row: &Row) -> bool {
        self.reset.iter().chain(&self.take_start).any(|&column| is_on(row, column))
    }

    #[inline]
    pub(super) fn ends_take(&self, row: &Row) -> bool {
        self.take_end.iter().any(|&column| is_on(row, column))
    }

    /// Whether the row is a line of another kind, such as an event, that says nothing of takes or of what was done.
    #[inline]
    pub(super) fn is_aside(&self, row: &Row) -> bool {
        let is_empty = |&column: &usize| row.cell(column).label_symbol() == Symbol::MISSING;
        let has_inputs = !self.copied.is_empty() || !self.computed.is_empty();
        let lacks_take = self.action.as_ref().is_some_and(is_empty) && self.context.iter().any(is_empty);
        (lacks_take && !self.profile.recording.idle_when_empty)
            || (has_inputs && self.read.iter().all(is_empty))
    }

    /// Whether a step's situation is read from an earlier row than its first.
    #[inline]
    pub(crate) fn looks_back(&self) -> bool {
        self.profile.recording.delay > 0 || self.profile.recording.state_after_action
    }

    /// Enough rows for the situation of the step after them to be formed again, unless steps are very long.
    pub(crate) fn rows_looked_back(&self) -> u32 {
        const LEAST: usize = 256;
        /// Several players' rows may be interleaved, and a step may have several.
        const SPREAD: usize = 8;
        let longest =
            self.past.iter().map(|past| past.back).chain(self.changes.iter().map(|change| change.rows)).max();
        (LEAST + SPREAD * (longest.unwrap_or(0) + self.profile.recording.delay)) as u32
    }

    /// Equal for two bindings if history formed with one means the same to the other.
    pub(crate) fn shape(&self) -> u64 {
        let mut shape = self.profile.attributes.len() as u64;
        for attribute in self.profile.inputs() {
            for cut in &attribute.cuts {
                shape = hash::chain(shape, cut.to_bits());
            }
            shape = hash::chain(shape, hash::of_text(&attribute.name));
            if let Some(rows) = attribute.change {
                shape = hash::chain(shape, rows as u64);
            }
        }
        shape
    }

    /// The first of the profile's `skip` conditions that the row meets.
    #[inline]
    pub(super) fn skipped_by(&self, row: &Row) -> Option<usize> {
        self.skip.iter().position(|condition| condition.holds(row))
    }
}

fn join(action: &mut String, part: &str) {
    if !action.is_empty() {
        action.push('+');
    }
    action.push_str(part);
}

/// Room for any action of buttons and axes, and for an action column's usual text, so that play allocates nothing.
fn longest_joined(settings: &RecordingSettings) -> usize {
    let axes = settings.axes.iter().filter_map(|axis| axis.parts.iter().map(String::len).max());
    settings.buttons.iter().map(String::len).chain(axes).map(|length| length + 1).sum::<usize>() + 128
}

/// A button is held unless its cell is empty, 0 or false.
#[inline]
fn is_on(row: &Row, column: usize) -> bool {
    !row.cell(column).is_missing() && row.cell(column).number() != Some(0.0)
}

/// Names every missing column at once, since a log of another game lacks most of them.
fn require_all(profile: &Profile, columns: &Columns) -> Result<()> {
    let inputs = profile.inputs().flat_map(|attribute| match &attribute.source {
        Source::Row(formula) => formula.columns_among(columns),
        Source::History { .. } => &[],
    });
    let mut missing: Vec<&str> = Vec::new();
    for name in profile.recording.columns().chain(inputs.map(String::as_str)) {
        if columns.find(name).is_none() && !missing.contains(&name) {
            missing.push(name);
        }
    }
    if missing.len() < 2 {
        return Ok(());
    }
    let (missing, present) = (words::quoted_list(missing), words::quoted_list(columns.names()));
    Err(Error::new(
        ErrorKind::Recording,
        format!("the profile needs the columns {missing}, which are not among {present}"),
    ))
}
