//! The players whose rows are interleaved in one recording, and which of their rows show the same moment.

use std::ops::Range;

use foldhash::HashMap;

use crate::import::Table;
use crate::model::profile::{Profile, Rows};

/// Who each row of a recording belongs to. Players are numbered from 0 as they first appear.
///
/// A *frame* is a run of rows that show one moment: they have one time and one take, and no player comes twice.
#[derive(Clone, Debug, Default)]
pub struct Lineup {
    /// The names of the players that the profile reads.
    pub names: Vec<String>,
    /// Whether they mostly act at the same time, and not in turn.
    pub is_simultaneous: bool,
    /// Each player's rows, rising.
    rows: Vec<Vec<usize>>,
    /// Each row's player, unless the profile leaves them out.
    players: Vec<Option<u32>>,
    /// The first row of each frame.
    frames: Vec<usize>,
}

impl Lineup {
    /// `None` unless the profile has a `player` column, and the recording at least two such players.
    pub fn of(profile: &Profile, table: &Table) -> Option<Self> {
        let settings = &profile.recording;
        let column = table.columns.find(settings.player.as_deref()?)?;
        let clocks: Vec<usize> =
            settings.time.iter().chain(&settings.take).filter_map(|name| table.columns.find(name)).collect();
        // With no time to say otherwise, decisions are made in turn.
        let take_turns = settings.time.is_none() && settings.rows == Rows::Decisions;
        let mut lineup = Self::default();
        // For each value of the column, its player and its last row.
        let mut known = HashMap::default();
        for row in 0..table.rows {
            let (player, last_row) = known
                .entry(table.symbol(row, column))
                .or_insert_with(|| (lineup.admit(&table.name(row, column), &settings.players), None));
            let goes_on = lineup.frames.last().is_some_and(|&first| {
                last_row.is_none_or(|last| last < first)
                    && clocks.iter().all(|&clock| table.symbol(row, clock) == table.symbol(first, clock))
            });
            if take_turns || !goes_on {
                lineup.frames.push(row);
            }
            *last_row = Some(row);
            lineup.players.push(*player);
            if let Some(player) = *player {
                lineup.rows[player as usize].push(row);
            }
        }
        lineup.is_simultaneous = 3 * lineup.frames.len() <= 2 * table.rows;
        (known.len() > 1 && !lineup.names.is_empty()).then_some(lineup)
    }

    fn admit(&mut self, name: &str, wanted: &[String]) -> Option<u32> {
        if !wanted.is_empty() && !wanted.iter().any(|wanted| wanted == name) {
            return None;
        }
        self.names.push(name.to_owned());
        self.rows.push(Vec::new());
        Some(self.names.len() as u32 - 1)
    }

    /// Whose row this is. `None` for a player whom the profile leaves out, and past the last row.
    pub fn player_of(&self, row: usize) -> Option<usize> {
        self.players.get(row).copied().flatten().map(|player| player as usize)
    }

    /// The rows that show the same moment as this one.
    pub(super) fn frame(&self, row: usize) -> Range<usize> {
        let next = self.frames.partition_point(|&first| first <= row);
        self.frames[next - 1]..self.frames.get(next).copied().unwrap_or(self.players.len())
    }

    /// The row of `player` that is `steps` of their rows on from the moment of `row`, or the nearest that there is.
    pub fn step(&self, player: usize, row: usize, steps: isize) -> usize {
        let (rows, end) = (&self.rows[player], self.frame(row).end);
        let place = rows.partition_point(|&own| own < end).saturating_sub(1).saturating_add_signed(steps);
        rows.get(place).or(rows.last()).copied().unwrap_or(row)
    }

    /// This row and the earlier ones of its player, latest first.
    pub(super) fn past(&self, row: usize) -> impl Iterator<Item = usize> {
        let rows = self.player_of(row).map_or(&[][..], |player| &self.rows[player]);
        std::iter::once(row).chain(rows[..rows.partition_point(|&own| own < row)].iter().rev().copied())
    }
}
