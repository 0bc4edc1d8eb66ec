//! Telling apart the players whose rows are interleaved in one recording, and the names behind symbols.

use foldhash::HashMap;

use super::Binding;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::row::Row;
use crate::base::symbol::{Symbol, number_name};
use crate::base::{hash, limits};
use crate::model::knowledge::{Code, RecordingHash, Vocabulary};

/// Numbers a recording's rows and players, and hashes it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lanes {
    /// `None` for a player whom the profile leaves out.
    players: HashMap<Symbol, Option<usize>>,
    lanes: usize,
    texts: HashMap<Symbol, Box<str>>,
    hash: u64,
    rows: u32,
}

impl Lanes {
    /// Counts the row, and returns its number and its player's lane. Lanes are numbered as they appear.
    #[inline]
    pub(crate) fn admit(&mut self, binding: &Binding, row: &Row) -> Result<(u32, Option<usize>)> {
        binding.check_columns(row)?;
        let lane = match binding.player {
            None => Some(0),
            Some(column) => self.lane_of(binding, row, column)?,
        };
        self.hash = hash::chain(self.hash, row.content_hash());
        Ok((self.pass()?, lane))
    }

    /// Counts a row that could not be read.
    #[inline]
    pub(crate) fn pass(&mut self) -> Result<u32> {
        let number = self.rows;
        let too_many = || Error::new(ErrorKind::Limit, format!("a recording has at most {} rows", u32::MAX));
        self.rows = number.checked_add(1).ok_or_else(too_many)?;
        Ok(number)
    }

    fn lane_of(&mut self, binding: &Binding, row: &Row, column: usize) -> Result<Option<usize>> {
        let cell = row.cell(column);
        if let Some(&lane) = self.players.get(&cell.label_symbol()) {
            return Ok(lane);
        }
        if self.players.len() == limits::DISTINCT_VALUES {
            return Err(limits::too_many_values("the `player` column"));
        }
        let wanted = &binding.profile.recording.players;
        let lane =
            (wanted.is_empty() || wanted.iter().any(|name| *name == cell.name())).then_some(self.lanes);
        self.lanes += usize::from(lane.is_some());
        self.players.insert(cell.label_symbol(), lane);
        Ok(lane)
    }

    /// For rows whose numbers begin at `first`.
    pub(crate) fn starting_at(first: u32) -> Self {
        Self { rows: first, ..Self::default() }
    }

    /// For rows that are copied from another recording, and must not be taken for its start.
    pub(crate) fn of_excerpt(name: &str) -> Self {
        Self { hash: hash::of_text(name), ..Self::default() }
    }

    pub(crate) fn rows(&self) -> u32 {
        self.rows
    }

    pub(crate) fn hash(&self) -> RecordingHash {
        RecordingHash(self.hash)
    }

    /// Keeps the row's text, since a situation may be formed from it now or later.
    #[inline]
    pub(crate) fn remember(&mut self, binding: &Binding, row: &Row) -> Result<()> {
        for cell in binding.copied.iter().map(|&(_, column)| row.cell(column)) {
            if let Some(text) = cell.text() {
                self.texts.entry(cell.symbol()).or_insert_with(|| text.into());
            }
        }
        match self.texts.len() > limits::DISTINCT_VALUES * (binding.copied.len() + 1) {
            true => Err(limits::too_many_values("a category")),
            false => Ok(()),
        }
    }

    /// The code of the row's action, whose name is kept for history attributes.
    #[inline]
    pub(crate) fn action_code(
        &mut self,
        binding: &mut Binding,
        row: &Row,
        vocabulary: &mut Vocabulary,
    ) -> Result<Code> {
        let action = binding.action(row);
        let name = self.texts.entry(action).or_insert_with(|| binding.action_name(row).into());
        vocabulary.actions.intern(action, || name.to_string())
    }

    /// Appends a situation's codes.
    #[inline]
    pub(crate) fn encode(
        &self,
        situation: &[Symbol],
        vocabulary: &mut Vocabulary,
        codes: &mut Vec<Code>,
    ) -> Result<()> {
        for (names, &value) in vocabulary.attributes.iter_mut().zip(situation) {
            let name = || {
                self.texts.get(&value).map_or_else(|| number_name(value.number()), |text| text.to_string())
            };
            codes.push(names.intern(value, name)?);
        }
        Ok(())
    }
}
