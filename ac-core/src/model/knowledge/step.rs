//! Read-only views of a stored step and of a situation.

use std::fmt;

use serde::Serialize;

use super::{Code, Origin, Record, Vocabulary};
use crate::base::hash;
use crate::base::symbol::Symbol;

/// A step's place in one [`Knowledge`](crate::Knowledge) value. An edit gives a new value, with new ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct StepId(pub(crate) u32);

impl StepId {
    /// The step at this place in [`Knowledge::steps`](crate::Knowledge::steps).
    pub fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    /// The place in [`Knowledge::steps`](crate::Knowledge::steps).
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The attributes' values after discretization.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub(crate) vocabulary: &'a Vocabulary,
    /// Every attribute's code, for grouping.
    pub codes: &'a [Code],
}

impl<'a> Situation<'a> {
    /// The value of the attribute at this place in the profile: a label, a category's name, or `missing`.
    ///
    /// # Panics
    /// If there is no such attribute.
    #[inline]
    pub fn value(self, attribute: usize) -> &'a str {
        self.vocabulary.attributes[attribute].name(self.codes[attribute])
    }

    /// Every attribute's value, in the profile's order.
    pub fn values(self) -> impl ExactSizeIterator<Item = &'a str> {
        (0..self.codes.len()).map(move |attribute| self.value(attribute))
    }

    #[inline]
    pub(crate) fn symbol(self, attribute: usize) -> Symbol {
        self.vocabulary.attributes[attribute].symbol(self.codes[attribute])
    }

    #[inline]
    pub(crate) fn symbols(self) -> impl Iterator<Item = Symbol> {
        self.vocabulary.attributes.iter().zip(self.codes).map(|(names, &code)| names.symbol(code))
    }
}

impl fmt::Debug for Situation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.values()).finish()
    }
}

/// One observed decision.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// Its place among the steps.
    pub id: StepId,
    /// Whether it directly follows the step before it, in one take and with nothing removed between.
    pub follows: bool,
    /// Its trainer and recording.
    pub origin: &'a Origin,
    /// The code of its [action](Self::action), for grouping.
    pub action_code: Code,
    /// For how many frames.
    pub duration: u32,
    /// Its weight in a draw. It is 1 until an edit, a share or a reward changes it.
    pub weight: f64,
    /// The time column's value (NaN if empty), or else the row.
    pub time: f64,
    /// Its first data row, counted from 0.
    pub row: u32,
    /// Its take's number within its origin, counted from 0.
    pub take: u32,
    pub(crate) vocabulary: &'a Vocabulary,
    pub(crate) record: &'a Record,
    /// The situations that the record's slot is a place in.
    pub(crate) situations: &'a [Code],
    /// Likewise the parameters.
    pub(crate) parameters: &'a [f64],
}

impl<'a> Step<'a> {
    #[inline]
    pub(crate) fn new(
        id: StepId,
        follows: bool,
        vocabulary: &'a Vocabulary,
        origin: &'a Origin,
        record: &'a Record,
        situations: &'a [Code],
        parameters: &'a [f64],
    ) -> Self {
        let Record { action: action_code, duration, time, row, take, .. } = *record;
        let weight = record.weight.to_f64();
        Self {
            id,
            follows,
            origin,
            action_code,
            duration,
            weight,
            time,
            row,
            take,
            vocabulary,
            record,
            situations,
            parameters,
        }
    }

    /// What the player saw before the action took effect.
    #[inline]
    pub fn situation(self) -> Situation<'a> {
        self.slot(self.record.slot)
    }

    /// The next step's situation as it was played, or `None` on a take's last step.
    #[inline]
    pub(crate) fn outcome(self) -> Option<Situation<'a>> {
        (!self.record.ends_take).then(|| self.slot(self.record.slot + 1))
    }

    #[inline]
    fn slot(self, slot: u32) -> Situation<'a> {
        let width = self.vocabulary.attributes.len();
        Situation { vocabulary: self.vocabulary, codes: &self.situations[slot as usize * width..][..width] }
    }

    /// Whether it is part of a [correction](crate::Correction).
    #[inline]
    pub fn is_correction(self) -> bool {
        self.record.correction.is_some()
    }

    /// What the player did.
    #[inline]
    pub fn action(self) -> &'a str {
        self.vocabulary.actions.name(self.record.action)
    }

    #[inline]
    pub(crate) fn action_symbol(self) -> Symbol {
        self.vocabulary.actions.symbol(self.record.action)
    }

    /// The numbers that go with its action, each with its column: the axes, then the other parameters.
    /// Those that were empty are left out.
    pub(crate) fn parameters(self) -> impl Iterator<Item = (&'a str, f64)> {
        let columns = self.vocabulary.parameters.iter().map(String::as_str);
        columns.zip(self.parameter_values()).filter(|(_, value)| !value.is_nan())
    }

    /// A value for each of the profile's parameters, NaN if it has none.
    #[inline]
    pub(crate) fn parameter_values(self) -> impl Iterator<Item = f64> {
        let count = self.vocabulary.parameters.len();
        let first = self.record.slot as usize * count;
        (first..first + count).map(move |place| self.parameters.get(place).copied().unwrap_or(f64::NAN))
    }

    /// Tells it from other steps in a way that lasts through edits and live learning.
    ///
    /// A live recording's hash changes with every row, so what was played tells recordings of one name apart.
    pub(crate) fn mark(self) -> u64 {
        let Origin { trainer, recording, view, .. } = self.origin;
        let names = [trainer, recording, view].map(|text| hash::of_text(text));
        let situation =
            self.situation().symbols().map(|value| hash::mix(value.bits())).fold(0, u64::wrapping_add);
        let played = [situation, self.action_symbol().bits(), self.duration.into()];
        names.into_iter().chain(played).fold(self.row.into(), hash::chain)
    }
}

impl fmt::Debug for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in {:?} ({}, row {})", self.action(), self.situation(), self.origin.recording, self.row)
    }
}
