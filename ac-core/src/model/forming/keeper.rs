//! Keeping a recording's rows as they are learned.

use std::collections::BTreeSet;

use crate::base::error::Result;
use crate::base::row::{Columns, Row};
use crate::model::knowledge::{Packing, Reading, Recording, RecordingHash, RowWriter, Taught, split_by};

/// A [`Recording`] that is being made.
#[derive(Clone, Debug)]
pub(crate) struct Keeper {
    rows: RowWriter,
    absent: BTreeSet<String>,
    checkpoints: Vec<[u8; 2]>,
    remembered_from: u32,
    /// The first row that steps which are remembered may look back on.
    needed_from: u32,
    pub(super) take_ends: BTreeSet<u32>,
    pub(super) refused: BTreeSet<u32>,
    pub(super) taught: Taught,
}

impl Keeper {
    /// Keeps the `wanted` columns of rows that have the `given` ones.
    pub(crate) fn new(wanted: &BTreeSet<String>, given: &Columns, packing: Packing) -> Self {
        let (kept, absent) = split_by(wanted, given);
        Self {
            rows: RowWriter::new(&kept, given, 0, packing),
            absent,
            checkpoints: Vec::new(),
            remembered_from: 0,
            needed_from: 0,
            take_ends: BTreeSet::new(),
            refused: BTreeSet::new(),
            taught: Taught::default(),
        }
    }

    /// Takes in the row with this number. `hash` is the recording's, with that row.
    #[inline]
    pub(crate) fn push(&mut self, row: &Row, number: u32, hash: RecordingHash) {
        self.rows.push(row);
        if (number + 1).is_power_of_two() {
            self.checkpoints.push((hash.0 as u16).to_le_bytes());
        }
    }

    /// Forgets the steps that began before a row, and all but `margin` of the rows before it.
    pub(crate) fn forget_before(&mut self, row: u32, margin: u32) {
        self.remembered_from = self.remembered_from.max(row);
        self.needed_from = self.needed_from.max(row.saturating_sub(margin));
        self.rows.forget_before(self.needed_from);
    }

    pub(crate) fn recording(&self, name: &str, hash: RecordingHash, reading: Reading) -> Result<Recording> {
        let rows = self.rows.rows();
        let columns = rows.columns().names().map(str::to_owned).collect();
        let needed = |rows: &BTreeSet<u32>| rows.range(self.needed_from..).copied().collect();
        Ok(Recording {
            name: name.to_owned(),
            hash,
            rows: rows.narrowed(&columns, self.needed_from..rows.range().end)?,
            absent: self.absent.clone(),
            checkpoints: self.checkpoints.clone(),
            remembered_from: self.remembered_from,
            take_ends: needed(&self.take_ends),
            refused: needed(&self.refused),
            taught: self.taught.within(self.needed_from..u32::MAX),
            reading,
            earlier: Default::default(),
        })
    }
}
