//! Where `record` puts its rows.

use std::{
    fs::File,
    io::{self, BufReader, Read, Write},
    path::Path,
};

use ac_core::files;
use ac_samples::boxing::Pairing;
use anyhow::{Result, bail};

pub(crate) fn print(pairing: &Pairing, minutes: f64, out: &mut impl Write) -> Result<()> {
    let mut watched = Watched { out, failure: None };
    let outcome = pairing.record(minutes, &mut watched);
    watched.failure.map_or(Ok(outcome), Err)?.map_err(Into::into)
}

/// A recording may be a person's play, which nothing brings back, so only `force` replaces one.
pub(crate) fn save(pairing: &Pairing, minutes: f64, path: &Path, force: bool) -> Result<()> {
    if !force && path.is_file() && !loses_nothing(pairing, minutes, path) {
        bail!(
            "{}: it holds another recording, so it was left alone; choose another name, or replace it with --force",
            path.display()
        );
    }
    Ok(files::stream_atomically(path, |file| {
        pairing.record(minutes, file).map_err(|error| io::Error::other(error.cause()))
    })?)
}

/// Whether the new recording begins with all that the file holds, as when a command is run again.
fn loses_nothing(pairing: &Pairing, minutes: f64, path: &Path) -> bool {
    File::open(path).is_ok_and(|file| {
        let mut old = Expecting(BufReader::new(file));
        pairing.record(minutes, &mut old).is_ok() && old.0.read(&mut [0]).is_ok_and(|left| left == 0)
    })
}

/// Fails when given other bytes than those that its reader has next.
struct Expecting<R>(R);

impl<R: Read> Write for Expecting<R> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut old = Vec::with_capacity(bytes.len());
        self.0.by_ref().take(bytes.len() as u64).read_to_end(&mut old)?;
        if bytes.starts_with(&old) { Ok(bytes.len()) } else { Err(io::ErrorKind::InvalidData.into()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Keeps a writer's own error, which tells a closed pipe from a full disk.
struct Watched<W> {
    out: W,
    failure: Option<io::Error>,
}

impl<W: Write> Watched<W> {
    fn note<T>(&mut self, outcome: io::Result<T>) -> io::Result<T> {
        outcome.map_err(|error| self.failure.insert(error).kind().into())
    }
}

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let outcome = self.out.write_all(bytes).map(|()| bytes.len());
        self.note(outcome)
    }

    fn flush(&mut self) -> io::Result<()> {
        let outcome = self.out.flush();
        self.note(outcome)
    }
}
