//! Where the samples' commands put their recordings and pictures.

use std::{
    fs::File,
    io::{self, BufReader, Read, Write},
    path::Path,
};

use ac_core::{Error, ErrorKind, Result, files};

/// Refuses a name that promises something else, and to replace a file of another kind, such as knowledge.
pub fn protect(output: &Path, extension: &str) -> Result<()> {
    let cause = if output == Path::new("-") {
        format!("-o -: only `record` can print its output; name a .{extension} file")
    } else if has_extension(output, "gz") {
        let name = output.display();
        format!("{name}: the output is not compressed; name a .{extension} file, and gzip it afterwards")
    } else if output.is_file() && !has_extension(output, extension) {
        let name = output.display();
        format!("{name}: it exists and is not a .{extension} file, so it was left alone; choose another name")
    } else {
        return Ok(());
    };
    Err(Error::new(ErrorKind::Argument, cause))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Prints what `record` writes. If `out` fails, the error is its own.
pub(super) fn print(record: impl Fn(&mut dyn Write) -> Result<()>, out: &mut impl Write) -> io::Result<()> {
    let mut watched = Watched { out, failure: None };
    let outcome = record(&mut watched);
    match watched.failure {
        Some(failure) => Err(failure),
        None => outcome.map_err(io::Error::other),
    }
}

/// Saves what `record` writes, which must be the same every time.
///
/// A recording may be a person's play, which nothing brings back, so only `force` replaces one.
pub(super) fn save(record: impl Fn(&mut dyn Write) -> Result<()>, path: &Path, force: bool) -> Result<()> {
    protect(path, "csv")?;
    if !force && path.is_file() && !loses_nothing(&record, path) {
        let cause = format!(
            "{}: it holds another recording, so it was left alone; choose another name, or replace it with --force",
            path.display()
        );
        return Err(Error::new(ErrorKind::Argument, cause));
    }
    files::stream_atomically(path, |file| {
        record(file).map_err(|error| io::Error::other(error.cause.as_str()))
    })
}

/// Whether the new recording begins with all that the file holds, as when a command is run again.
fn loses_nothing(record: impl Fn(&mut dyn Write) -> Result<()>, path: &Path) -> bool {
    File::open(path).is_ok_and(|file| {
        let mut old = Expecting(BufReader::new(file));
        record(&mut old).is_ok() && old.0.read(&mut [0]).is_ok_and(|left| left == 0)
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
