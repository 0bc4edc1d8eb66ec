//! Which of a recording's rows are corrections.

use std::ops::Range;

/// It is kept beside the rows, since a whole log or a game's call can make corrections with no column that says so.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Taught {
    /// They rise, and neither overlap nor touch.
    pub(crate) stretches: Vec<Range<u32>>,
    /// The other rows form no steps. They are an agent's own play, or only show what led up to a correction.
    pub(crate) alone: bool,
}

impl Taught {
    pub(crate) fn is_empty(&self) -> bool {
        self.stretches.is_empty()
    }

    pub(crate) fn has(&self, row: u32) -> bool {
        let next = self.stretches.get(self.stretches.partition_point(|stretch| stretch.end <= row));
        next.is_some_and(|stretch| stretch.start <= row)
    }

    /// Adds rows that begin no earlier than any that it has.
    pub(crate) fn push(&mut self, rows: Range<u32>) {
        match self.stretches.last_mut() {
            Some(last) if rows.start <= last.end => last.end = last.end.max(rows.end),
            _ => self.stretches.push(rows),
        }
    }

    /// The rows that either has.
    pub(crate) fn with(&self, other: &Self) -> Self {
        let mut all = [&self.stretches[..], &other.stretches].concat();
        all.sort_by_key(|stretch| stretch.start);
        let mut united = Self { stretches: Vec::new(), alone: self.alone };
        all.into_iter().for_each(|stretch| united.push(stretch));
        united
    }

    /// Those of its rows that lie in `rows`.
    pub(crate) fn within(&self, rows: Range<u32>) -> Self {
        let cut = self.stretches.iter().map(|it| it.start.max(rows.start)..it.end.min(rows.end));
        let stretches: Vec<_> = cut.filter(|stretch| !stretch.is_empty()).collect();
        Self { alone: self.alone && !stretches.is_empty(), stretches }
    }
}
