//! Writing recordings that the tools read, from inside a game.

use std::{
    fmt::Write as _,
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::base::apostrophe::csv_cell;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::marks::{HEAVIEST, MARK_COLUMNS, TAUGHT_COLUMN};
use crate::base::row::{Columns, Row};
use crate::base::symbol::Spelled;
use crate::play::decide::{Agent, Mode};

/// A tenth of a second at 60 frames. Any writer may be a file that somebody is watching.
const ROWS_BETWEEN_FLUSHES: usize = 6;

/// Writes rows as CSV. It hands over whole rows, so a file can be watched live and is usable after a crash: each row
/// at once to a file that it [created](Self::create), and at least every six to any other writer.
///
/// The first row decides whether the recording has the columns for an agent's marks.
#[derive(Debug)]
pub struct Recorder<W: Write> {
    out: Option<W>,
    path: Option<PathBuf>,
    columns: Columns,
    /// `None` until the header is written.
    marked: Option<bool>,
    /// The place of `ac_taught`, if the game has that column itself.
    own_taught: Option<usize>,
    pending: String,
    rows: usize,
    scratch: String,
}

impl Recorder<File> {
    /// Starts a new file. It fails if there is one already, so that no recording is ever lost.
    pub fn create(path: impl AsRef<Path>, columns: &Columns) -> Result<Self> {
        let path = path.as_ref();
        check_columns(columns)?;
        let mut recorder =
            Self::new(File::create_new(path).map_err(|error| Error::io("create", path, &error))?, columns)?;
        recorder.path = Some(path.to_owned());
        Ok(recorder)
    }
}

impl<W: Write> Recorder<W> {
    /// Records rows with these columns to `out`, which needs no buffer.
    pub fn new(out: W, columns: &Columns) -> Result<Self> {
        check_columns(columns)?;
        let (pending, scratch) = (String::new(), String::new());
        Ok(Self {
            out: Some(out),
            path: None,
            columns: columns.clone(),
            marked: None,
            own_taught: columns.find(TAUGHT_COLUMN),
            pending,
            rows: 0,
            scratch,
        })
    }

    /// Gives the recording the columns for marks, though its first row may be a person's.
    #[must_use]
    pub fn with_marks(mut self) -> Self {
        self.start(true);
        self
    }

    /// Writes a person's row.
    pub fn write(&mut self, row: &Row) -> Result<()> {
        self.write_row(row, None, false)
    }

    /// Writes a row in which a person has taken over from an agent, marked as a [correction](crate::Correction).
    /// Of an agent's recording that has such rows, only they are learned.
    pub fn write_correction(&mut self, row: &Row) -> Result<()> {
        self.write_row(row, None, true)
    }

    /// Writes the row that was just [reported](Agent::report) to an agent, with what a replay needs: at a
    /// request the choice, its level, the seed, the legal actions and the verdicts of filters in code.
    pub fn write_marked(&mut self, row: &Row, agent: &Agent) -> Result<()> {
        self.write_row(row, Some(agent), false)
    }

    fn write_row(&mut self, row: &Row, agent: Option<&Agent>, is_taught: bool) -> Result<()> {
        let needs_marks = agent.is_some() || is_taught && self.own_taught.is_none();
        let (is_first, marked) = (self.marked.is_none(), self.start(needs_marks));
        if !self.columns.same_as(row.columns()) {
            return Err(Error::new(ErrorKind::Argument, "the row has other columns than the recording"));
        } else if needs_marks && !marked {
            return Err(Error::new(
                ErrorKind::Argument,
                "a recording that began without marks has no columns for them",
            ));
        }
        for (column, cell) in row.cells().iter().enumerate() {
            match (cell.label(), cell.number()) {
                _ if is_taught && self.own_taught == Some(column) => self.pending.push_str("1,"),
                (Some(text), _) => push_text(&mut self.pending, text),
                (None, Some(number)) => push_number(&mut self.pending, Some(Spelled(number))),
                (None, None) => self.pending.push(','),
            }
        }
        match agent {
            Some(agent) => self.push_marks(agent),
            None if marked => self.pending.extend(agent_marks().map(|_| ',')),
            None => {}
        }
        if marked && self.own_taught.is_none() {
            push_number(&mut self.pending, is_taught.then_some(1));
        }
        self.end_line();
        self.rows += 1;
        let is_due = is_first || self.path.is_some() || self.rows >= ROWS_BETWEEN_FLUSHES;
        if is_due { self.flush() } else { Ok(()) }
    }

    /// Writes the header if it is still to be written, and says whether it has marks.
    fn start(&mut self, marked: bool) -> bool {
        if self.marked.is_none() {
            let marks =
                agent_marks().chain(self.own_taught.is_none().then_some(TAUGHT_COLUMN)).filter(|_| marked);
            self.columns.names().chain(marks).for_each(|name| push_text(&mut self.pending, name));
            self.end_line();
        }
        *self.marked.get_or_insert(marked)
    }

    fn end_line(&mut self) {
        self.pending.pop();
        self.pending.push('\n');
    }

    fn push_marks(&mut self, agent: &Agent) {
        let Agent { marks, counters, reply, filters, .. } = agent;
        let line = &mut self.pending;
        push_text(line, &String::from_utf8_lossy(if marks.asked { &reply.choice } else { &[] }));
        push_number(line, reply.level.filter(|_| marks.asked));
        match reply.mode {
            Mode::Heaviest if marks.asked => push_text(line, HEAVIEST),
            _ => push_number(line, marks.asked.then_some(counters.seed)),
        }
        push_number(line, marks.asked.then(|| counters.requests.wrapping_sub(1)));
        push_number(line, marks.waited.then_some(1));
        push_number(line, marks.reset.then_some(1));
        self.scratch.clear();
        if marks.searched {
            filters.write_mark(&mut self.scratch);
        }
        push_text(line, &String::from_utf8_lossy(if marks.searched { reply.legal.mark() } else { &[] }));
        push_text(line, &self.scratch);
        push_number(line, (marks.reaction > 0).then_some(marks.reaction));
        push_number(line, reply.detour.filter(|_| marks.asked).map(|detour| detour as u8));
        push_text(line, agent.answering_character().filter(|_| marks.asked).map_or("", |it| &it.name));
    }

    /// Hands over the rows written so far.
    pub fn flush(&mut self) -> Result<()> {
        let Some(out) = &mut self.out else { return Ok(()) };
        let written = out.write_all(self.pending.as_bytes()).and_then(|()| out.flush());
        self.pending.clear();
        self.rows = 0;
        written.map_err(|error| {
            Error::io("write", self.path.as_deref().unwrap_or(Path::new("the recording")), &error)
        })
    }

    /// Ends the recording, and gives the writer back. Dropping the recorder does the same but hides any error.
    pub fn finish(mut self) -> Result<W> {
        self.start(false);
        self.flush()?;
        self.out.take().ok_or_else(|| Error::new(ErrorKind::Io, io::ErrorKind::BrokenPipe.to_string()))
    }
}

impl<W: Write> Drop for Recorder<W> {
    fn drop(&mut self) {
        self.start(false);
        let _ = self.flush();
    }
}

/// The marks that come from an agent. `ac_taught` is written after them.
fn agent_marks<'a>() -> impl Iterator<Item = &'a str> {
    MARK_COLUMNS.into_iter().filter(|mark| *mark != TAUGHT_COLUMN)
}

fn check_columns(columns: &Columns) -> Result<()> {
    let (given, most) = (columns.len(), crate::base::limits::COLUMNS - MARK_COLUMNS.len());
    if given > most {
        let cause = format!("there are {given} columns, and a recording with over {most} could not be read");
        return Err(Error::new(ErrorKind::Limit, cause));
    }
    agent_marks().find(|mark| columns.find(mark).is_some()).map_or(Ok(()), |taken| {
        Err(Error::new(ErrorKind::Argument, format!("the recorder writes the column `{taken}` itself")))
    })
}

fn push_number(line: &mut String, number: Option<impl std::fmt::Display>) {
    if let Some(number) = number {
        let _ = write!(line, "{number}");
    }
    line.push(',');
}

fn push_text(line: &mut String, text: &str) {
    // A long id or an ISO date is no formula, and other programs expect it as it is.
    let is_data = text.len() >= 10
        && !text.starts_with('0')
        && text.bytes().take(4).all(|byte| byte.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_digit() || b"-: ".contains(&byte));
    line.extend([&if is_data { text.into() } else { csv_cell(text) }, ","]);
}
