//! One player's rows, cut into takes and steps, with the history that attributes look back on.

use super::Binding;
use crate::base::error::Result;
use crate::base::row::Row;
use crate::base::symbol::Symbol;
use crate::model::profile::Rows;

/// What a row did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Advance {
    /// It is the first row of a step.
    Began,
    /// It made the running step longer.
    Continued,
    /// It forms no step.
    Skipped(Skip),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Skip {
    Waited,
    NoAction,
    NoEarlierState,
    OtherPlayer,
    /// By this one of the profile's conditions.
    Condition(usize),
}

/// A ring buffer of records that each hold `width` values.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Ring {
    pub(crate) values: Vec<Symbol>,
    pub(crate) width: usize,
    pub(crate) capacity: usize,
    pub(crate) len: usize,
    pub(crate) newest: usize,
}

impl Ring {
    fn new(capacity: usize, width: usize) -> Self {
        Self { values: vec![Symbol::MISSING; capacity * width], width, capacity, len: 0, newest: 0 }
    }

    /// `back` is 1 for the newest.
    #[inline]
    fn get(&self, back: usize) -> Option<&[Symbol]> {
        let place = if back > self.newest + 1 { self.newest + 1 + self.capacity } else { self.newest + 1 };
        (1..=self.len).contains(&back).then(|| &self.values[(place - back) * self.width..][..self.width])
    }

    #[inline]
    fn newest_mut(&mut self) -> &mut [Symbol] {
        &mut self.values[self.newest * self.width..][..self.width]
    }

    #[inline]
    fn push(&mut self) -> &mut [Symbol] {
        self.newest = if self.newest + 1 == self.capacity { 0 } else { self.newest + 1 };
        self.len = self.capacity.min(self.len + 1);
        self.newest_mut()
    }

    /// Whether a ring that was read from a snapshot can stand in for this one.
    fn admits(&self, other: &Self) -> bool {
        (self.width, self.capacity, self.values.len()) == (other.width, other.capacity, other.values.len())
            && other.len <= other.capacity
            && other.newest < other.capacity.max(1)
    }
}

/// One player's current take. It holds symbols and no codes, so it stays valid when knowledge is swapped.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stepper {
    /// The values of the take's columns. Meaningless until `started`.
    pub(crate) context: Vec<Symbol>,
    pub(crate) started: bool,
    pub(crate) last_time: Option<f64>,
    /// The take's steps, the running one newest: the inputs, then the action and the duration.
    pub(crate) steps: Ring,
    /// Whether the next row can make the running step longer.
    pub(crate) open: bool,
    /// The take's last rows, if the profile reads situations from earlier ones.
    pub(crate) rows: Ring,
    /// For the take's last rows, the number behind each attribute that is a change.
    pub(crate) numbers: Ring,
    pub(crate) scratch: Vec<Symbol>,
}

impl Stepper {
    pub(crate) fn new(binding: &Binding) -> Self {
        let settings = &binding.profile.recording;
        let depth = binding.past.iter().map(|past| past.back).max().unwrap_or(1);
        let longest_change = binding.changes.iter().map(|change| change.rows).max().unwrap_or(0);
        Self {
            context: vec![Symbol::MISSING; binding.context.len()],
            started: false,
            last_time: None,
            steps: Ring::new(depth, binding.width + 2),
            open: false,
            rows: Ring::new(settings.delay + usize::from(settings.state_after_action), binding.width),
            numbers: Ring::new(longest_change, binding.changes.len()),
            scratch: vec![Symbol::MISSING; binding.width],
        }
    }

    /// Whether `other`, which may have been read from anywhere, has this one's shape.
    pub(crate) fn admits(&self, other: &Self) -> bool {
        (self.context.len(), self.scratch.len()) == (other.context.len(), other.scratch.len())
            && self.steps.admits(&other.steps)
            && self.rows.admits(&other.rows)
            && self.numbers.admits(&other.numbers)
    }

    /// Makes the next row start a take.
    pub(crate) fn end_take(&mut self) {
        self.started = false;
    }

    /// Starts a new take if the row does, and says so. Call it before anything else on each row; twice is harmless.
    #[inline]
    pub(crate) fn enter(&mut self, binding: &Binding, row: &Row) -> bool {
        let mut fresh = !self.started || binding.starts_take(row);
        self.started = true;
        for (known, &column) in self.context.iter_mut().zip(&binding.context) {
            let value = row.cell(column).label_symbol();
            if *known != value && (fresh || value != Symbol::MISSING || !binding.is_aside(row)) {
                fresh = true;
                *known = value;
            }
        }
        if let (Some(gap), Some(last)) = (binding.profile.recording.gap, self.last_time) {
            fresh |= binding.time(row).is_some_and(|time| (time - last).abs() > gap);
        }
        if fresh {
            self.steps.len = 0;
            self.rows.len = 0;
            self.numbers.len = 0;
            self.open = false;
            self.last_time = None;
        }
        fresh
    }

    /// The situation of a step that would begin on this row, before its action is known.
    #[inline]
    pub(crate) fn peek(&mut self, binding: &Binding, row: &Row) -> &[Symbol] {
        self.read_situation(binding, row);
        &self.scratch
    }

    /// What [`peek`](Self::peek) gave last. Pushing that same row leaves it as it is.
    #[inline]
    pub(crate) fn peeked(&self) -> &[Symbol] {
        &self.scratch
    }

    #[inline]
    fn read_situation(&mut self, binding: &Binding, row: &Row) {
        match self.rows.get(self.rows.len) {
            Some(earlier) => self.scratch.copy_from_slice(earlier),
            None => read_row(binding, row, &self.numbers, &mut self.scratch),
        }
        for past in &binding.past {
            let value = self.steps.get(past.back).map_or(Symbol::MISSING, |step| step[past.field]);
            self.scratch[past.input] = match past.field > binding.width {
                true => binding.profile.input(past.input).discretize(value.number()),
                false => value,
            };
        }
    }

    /// Takes in a row whose action is known. On an error nothing changes.
    #[inline]
    pub(crate) fn push(&mut self, binding: &mut Binding, row: &Row, waited: bool) -> Result<Advance> {
        if !waited && binding.is_aside(row) && binding.skipped_by(row).is_none() {
            self.started &= !binding.ends_take(row);
            return Ok(Advance::Skipped(Skip::NoAction));
        }
        let action = binding.action(row);
        let settings = &binding.profile.recording;
        let advance = match binding.skipped_by(row) {
            _ if waited => Advance::Skipped(Skip::Waited),
            Some(condition) => Advance::Skipped(Skip::Condition(condition)),
            None if action == Symbol::MISSING => Advance::Skipped(Skip::NoAction),
            None if settings.state_after_action && self.rows.len == 0 => {
                Advance::Skipped(Skip::NoEarlierState)
            }
            None => self.step(binding, row, action)?,
        };
        self.open = !matches!(advance, Advance::Skipped(_))
            && settings.rows == Rows::Frames
            && !settings.is_held(action);
        if settings.gap.is_some() && !matches!(advance, Advance::Skipped(Skip::Condition(_))) {
            self.last_time = binding.time(row).filter(|time| !time.is_nan()).or(self.last_time);
        }
        self.started &= !binding.ends_take(row);
        if self.rows.capacity > 0 {
            read_row(binding, row, &self.numbers, self.rows.push());
        }
        if self.numbers.capacity > 0 {
            for (number, change) in self.numbers.push().iter_mut().zip(&binding.changes) {
                *number = Symbol::of_number(change.formula.evaluate(row));
            }
        }
        Ok(advance)
    }

    #[inline]
    fn step(&mut self, binding: &Binding, row: &Row, action: Symbol) -> Result<Advance> {
        binding.check(row)?;
        let longest = binding.profile.recording.longest.unwrap_or(u32::MAX);
        if self.open && self.action() == action && self.duration() < longest {
            self.set_duration(self.duration() + 1);
            return Ok(Advance::Continued);
        }
        let duration = binding.duration(row)?.min(longest);
        self.read_situation(binding, row);
        let step = self.steps.push();
        step[..binding.width].copy_from_slice(&self.scratch);
        step[binding.width] = action;
        self.set_duration(duration);
        Ok(Advance::Began)
    }

    #[inline]
    fn running(&self) -> &[Symbol] {
        &self.steps.values[self.steps.newest * self.steps.width..][..self.steps.width]
    }

    /// The running step's situation, then its hidden inputs.
    #[inline]
    pub(crate) fn situation(&self) -> &[Symbol] {
        &self.running()[..self.scratch.len()]
    }

    #[inline]
    pub(crate) fn action(&self) -> Symbol {
        self.running()[self.scratch.len()]
    }

    #[inline]
    pub(crate) fn duration(&self) -> u32 {
        self.running()[self.scratch.len() + 1].number() as u32
    }

    #[inline]
    pub(crate) fn set_duration(&mut self, frames: u32) {
        let place = self.scratch.len() + 1;
        self.steps.newest_mut()[place] = Symbol::of_number(frames.into());
    }
}

/// Writes the attributes that are not the history of steps into `values`. `numbers` are those of the rows before.
#[inline]
fn read_row(binding: &Binding, row: &Row, numbers: &Ring, values: &mut [Symbol]) {
    binding.read_current(row, values);
    for (place, change) in binding.changes.iter().enumerate() {
        let earlier = numbers.get(change.rows).map_or(f64::NAN, |numbers| numbers[place].number());
        let attribute = binding.profile.input(change.input);
        let difference = change.formula.evaluate(row) - earlier;
        values[change.input] =
            attribute.discretize(attribute.turn.map_or(difference, |turn| shorter_way(difference, turn)));
    }
}

/// The change of an angle, from minus half a turn to half a turn.
#[inline]
pub(crate) fn shorter_way(change: f64, turn: f64) -> f64 {
    change - turn * (change / turn).round()
}
