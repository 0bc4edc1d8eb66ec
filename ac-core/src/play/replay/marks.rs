//! Reading back what [`Recorder`](crate::Recorder) marks on an agent's rows.

use std::fmt;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::marks::{
    CHARACTER_COLUMN, CHOICE_COLUMN, HEAVIEST, LEGAL_COLUMN, LEVEL_COLUMN, MISTAKE_COLUMN, REACTION_COLUMN,
    REQUEST_COLUMN, SEED_COLUMN, VERDICTS_COLUMN,
};
use crate::base::row::{Columns, Row};
use crate::base::{limits, words};
use crate::model::profile::LevelNumber;
use crate::play::decide::{CodeFilters, Detour, Legal, Pick, random};

/// What an agent answered when the recording was made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// The action that it chose. `None` for a wait, which has a level, and for no answer, which has none.
    pub choice: Option<String>,
    /// The level that answered.
    pub level: Option<LevelNumber>,
    /// The character that it played.
    pub character: Option<String>,
    pub(super) pick: Pick,
    pub(super) detour: Option<Detour>,
    /// The seed, or 0 if the agent draws nothing, and the request's number.
    pub(super) seed_and_number: (u64, u64),
}

/// The game's side of a recorded decision.
#[derive(Clone, Default)]
pub(super) struct GameRules {
    pub(super) legal: Legal,
    pub(super) filters: CodeFilters,
}

impl fmt::Debug for GameRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("GameRules").field(&self.legal).field(&self.filters.named).finish()
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct MarkColumns {
    choice: usize,
    level: usize,
    seed: usize,
    request: usize,
    legal: Option<usize>,
    verdicts: Option<usize>,
    reaction: Option<usize>,
    mistake: Option<usize>,
    character: Option<usize>,
}

fn text(row: &Row, column: usize) -> Option<String> {
    (!row.cell(column).is_missing()).then(|| row.cell(column).name().into_owned())
}

fn unreadable(row: &Row, column: usize) -> Error {
    let cause =
        format!("`{}` is not a mark that the recorder writes", words::excerpt(&row.cell(column).name()));
    Error::new(ErrorKind::Recording, cause).at(format_args!("column `{}`", row.columns().name(column)))
}

impl MarkColumns {
    /// `None` for a person's recording.
    pub(super) fn find(columns: &Columns) -> Option<Self> {
        Some(Self {
            choice: columns.find(CHOICE_COLUMN)?,
            level: columns.find(LEVEL_COLUMN)?,
            seed: columns.find(SEED_COLUMN)?,
            request: columns.find(REQUEST_COLUMN)?,
            legal: columns.find(LEGAL_COLUMN),
            verdicts: columns.find(VERDICTS_COLUMN),
            reaction: columns.find(REACTION_COLUMN),
            mistake: columns.find(MISTAKE_COLUMN),
            character: columns.find(CHARACTER_COLUMN),
        })
    }

    pub(super) fn request(self, row: &Row) -> Result<Option<Request>> {
        if row.cell(self.request).is_missing() {
            return Ok(None);
        }
        let whole =
            |column: usize| row.cell(column).name().parse::<u64>().map_err(|_| unreadable(row, column));
        let number = whole(self.request)?;
        let (pick, seed) = match row.cell(self.seed).text() {
            Some(HEAVIEST) => (Pick::Heaviest, 0),
            _ => (Pick::Drawn(random(whole(self.seed)?, number)), whole(self.seed)?),
        };
        let level = match text(row, self.level).map(|_| whole(self.level)).transpose()? {
            Some(number @ 1..=0xffff) => Some(LevelNumber::from_index(number as usize - 1)),
            Some(_) => return Err(unreadable(row, self.level)),
            None => None,
        };
        let mark = self.mistake.and_then(|column| row.cell(column).number());
        let detour =
            [Detour::Mistake, Detour::OutOfLoop].into_iter().find(|&it| Some(f64::from(it as u8)) == mark);
        Ok(Some(Request {
            choice: text(row, self.choice),
            level,
            character: self.character.and_then(|column| text(row, column)),
            pick,
            detour,
            seed_and_number: (seed, number),
        }))
    }

    /// The agent's reaction time on this row.
    pub(super) fn reaction(self, row: &Row) -> Result<u32> {
        let Some(column) = self.reaction.filter(|&column| !row.cell(column).is_missing()) else {
            return Ok(0);
        };
        let rows = row.cell(column).name().parse().ok();
        rows.filter(|&rows| rows <= limits::REACTION).ok_or_else(|| unreadable(row, column))
    }

    pub(super) fn rules(self, row: &Row) -> Result<Option<Box<GameRules>>> {
        let [legal, verdicts] =
            [self.legal, self.verdicts].map(|column| column.and_then(|c| Some((c, text(row, c)?))));
        if legal.is_none() && verdicts.is_none() {
            return Ok(None);
        }
        let filters = verdicts
            .map(|(column, mark)| CodeFilters::from_mark(&mark).ok_or_else(|| unreadable(row, column)));
        Ok(Some(Box::new(GameRules {
            legal: legal.map(|(_, mark)| Legal::from_mark(&mark)).unwrap_or_default(),
            filters: filters.transpose()?.unwrap_or_default(),
        })))
    }
}
