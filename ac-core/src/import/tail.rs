//! Reading a recording while the game is still writing it.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::log::Log;
use super::table::{Known, Table};
use crate::base::error::{Error, Result};
use crate::model::profile::Profile;
use crate::play::replay::{Script, ScriptBuilder};

/// This many of the bytes read last are read again, to tell a longer file from another one in its place.
const OVERLAP: usize = 4096;
/// With fewer rows than this the heading is still in doubt: the first row may turn out to hold units.
const ROWS_THAT_SETTLE: usize = 16;

/// Follows a file that grows. Of CSV and JSON lines it reads only what is new; other forms are read whole each time.
pub struct Tail {
    path: PathBuf,
    profile: Profile,
    so_far: Option<SoFar>,
}

/// A recording up to its last whole row.
#[derive(Clone, Debug)]
pub struct Grown {
    /// Its rows.
    pub table: Arc<Table>,
    /// Its moments.
    pub script: Script,
    /// Whether the last reading gave the start of this one. If not, the file may have been replaced.
    pub continues: bool,
}

struct SoFar {
    table: Arc<Table>,
    builder: ScriptBuilder,
    /// `None` if new lines cannot be read by themselves.
    place: Option<Place>,
}

/// Where reading has come to.
struct Place {
    /// The lines before the first row. With these in front, new lines are a recording of their own.
    heading: Vec<u8>,
    /// How many whole lines came after those.
    lines: u64,
    last_bytes: Vec<u8>,
    end: u64,
    known: Known,
}

impl Tail {
    /// Reads nothing yet.
    pub fn new(path: impl AsRef<Path>, profile: &Profile) -> Self {
        Self { path: path.as_ref().to_owned(), profile: profile.clone(), so_far: None }
    }

    /// The recording as it is now. After an error, the next call starts from the top.
    pub fn read(&mut self) -> Result<Grown> {
        let mut earlier = self.so_far.take();
        let continues = earlier.as_mut().is_some_and(|so_far| self.read_on(so_far).is_some());
        let so_far = match earlier {
            Some(so_far) if continues => so_far,
            _ => self.read_whole()?,
        };
        let grown =
            Grown { table: Arc::clone(&so_far.table), script: so_far.builder.clone().finish(), continues };
        self.so_far = Some(so_far);
        Ok(grown)
    }

    fn read_whole(&self) -> Result<SoFar> {
        let mut bytes = self.bytes_from(0).map_err(|error| Error::io("read", &self.path, &error))?;
        // Compressed files and wide encodings have zeros among their first bytes, and no lines to cut at.
        let has_lines = !bytes.iter().take(OVERLAP).any(|&byte| byte == 0);
        if has_lines {
            keep_whole_lines(&mut bytes);
        }
        let table = self.parse(&bytes)?;
        let mut builder = table.log.script_builder(&self.profile, &table.columns)?;
        table.each_row(0..table.rows, |row| builder.push(row))?;
        let is_settled = has_lines && table.rows >= ROWS_THAT_SETTLE;
        let place = table.first_line().filter(|_| is_settled).and_then(|first| Place::after(&bytes, first));
        Ok(SoFar { table: Arc::new(table), builder, place })
    }

    /// `None` if anything is in doubt. Reading the whole file then settles it, or gives the error with its line.
    fn read_on(&self, SoFar { table, builder, place }: &mut SoFar) -> Option<()> {
        let place = place.as_mut()?;
        let bytes = self.bytes_from(place.end - place.last_bytes.len() as u64).ok()?;
        let mut new = bytes.strip_prefix(&place.last_bytes[..])?.to_vec();
        keep_whole_lines(&mut new);
        if new.is_empty() {
            return Some(());
        }
        let more = self.parse(&[&place.heading[..], &new].concat()).ok()?;
        if !more.columns.names().eq(table.columns.names()) || more.warnings != table.warnings {
            return None;
        }
        more.each_row(0..more.rows, |row| builder.push(row)).ok()?;
        Arc::make_mut(table).append(&more, place.lines, &mut place.known).ok()?;
        place.pass(&new);
        Some(())
    }

    fn bytes_from(&self, start: u64) -> io::Result<Vec<u8>> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(start))?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn parse(&self, bytes: &[u8]) -> Result<Table> {
        let table = Table::read(&Log::memory(&self.path, bytes), &self.profile.recording.form)?;
        Ok(table.read_from(Log::file(&self.path)))
    }
}

impl Place {
    /// The end of `bytes`, whose first row is on line `first`, counted from 1. `None` if no line feed ends its lines.
    fn after(bytes: &[u8], first: u64) -> Option<Self> {
        let lines = bytes.split_inclusive(|&byte| byte == b'\n');
        let length = lines.take(first.saturating_sub(1) as usize).map(<[u8]>::len).sum();
        let (heading, rows) = bytes.split_at(length);
        if !rows.contains(&b'\n') {
            return None;
        }
        let mut place = Self {
            heading: heading.to_vec(),
            lines: 0,
            last_bytes: heading.to_vec(),
            end: length as u64,
            known: Known::default(),
        };
        place.pass(rows);
        Some(place)
    }

    fn pass(&mut self, lines: &[u8]) {
        self.end += lines.len() as u64;
        self.lines += memchr::memchr_iter(b'\n', lines).count() as u64;
        self.last_bytes.extend_from_slice(&lines[lines.len().saturating_sub(OVERLAP)..]);
        self.last_bytes.drain(..self.last_bytes.len().saturating_sub(OVERLAP));
    }
}

/// The game may be in the middle of a line.
fn keep_whole_lines(bytes: &mut Vec<u8>) {
    bytes.truncate(memchr::memrchr2(b'\n', b'\r', bytes).map_or(0, |last| last + 1));
}
