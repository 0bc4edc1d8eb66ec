//! A window on a log's text, which hides gzip and encodings.

use std::{
    io::{self, Cursor, Read},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::gzip::{self, Unzipped};
use super::log::Log;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::{files, limits};
use crate::model::profile::Form;

type Source = Box<dyn Read + Send>;

/// Bytes read at a time: small enough to stay in the processor's cache.
const CHUNK: usize = 128 << 10;

/// The text that has been read and not yet used.
pub(super) struct Input {
    source: Source,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    finished: bool,
    watch: Arc<Watch>,
    /// Nothing says what the encoding is, and the text so far is ASCII, which fits any.
    is_undecided: bool,
    /// The encoding that was guessed, unless it is UTF-8.
    pub(super) guessed: Option<&'static Encoding>,
}

/// What the readers inside `source` report, since they cannot be reached once they are wrapped.
#[derive(Default)]
struct Watch {
    stored_bytes: AtomicU64,
    cut_off: Arc<AtomicBool>,
}

impl Input {
    pub(super) fn open(log: &Log, form: &Form) -> Result<Self> {
        let watch = Arc::new(Watch::default());
        let (head, mut source) = unpack(log, &watch)?;
        refuse_other_formats(&head)?;
        let stated = Encoding::for_bom(&head).map(|(encoding, _)| encoding).or(form.encoding);
        if let Some(encoding) = stated.filter(|&encoding| encoding != UTF_8) {
            source = decoded(source, encoding);
        }
        let (buffer, is_undecided) = (vec![0; CHUNK], stated.is_none());
        let mut input =
            Self { source, buffer, start: 0, end: 0, finished: false, watch, is_undecided, guessed: None };
        input.read_more()?;
        while input.window().starts_with(BYTE_ORDER_MARK) {
            input.consume(BYTE_ORDER_MARK.len());
        }
        Ok(input)
    }

    #[inline]
    pub(super) fn window(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    #[inline]
    pub(super) fn consume(&mut self, bytes: usize) {
        self.start += bytes;
    }

    /// Whether the window holds all that is left.
    #[inline]
    pub(super) fn is_finished(&self) -> bool {
        self.finished
    }

    /// Whether the gzip data stopped before its end.
    pub(super) fn is_cut_off(&self) -> bool {
        self.watch.cut_off.load(Relaxed)
    }

    /// How much of the stored file has been read.
    pub(super) fn stored_bytes(&self) -> u64 {
        self.watch.stored_bytes.load(Relaxed)
    }

    /// Makes the window longer, or finds that it cannot be. Fails when the window is already too long for a row.
    pub(super) fn read_more(&mut self) -> Result<()> {
        let kept = self.end - self.start;
        if kept > limits::ROW_BYTES {
            return Err(limits::row_too_long());
        }
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, kept);
        let full = (2 * kept).min(limits::ROW_BYTES + 1).max(self.buffer.len());
        self.buffer.resize(full, 0);
        while self.end < full && !self.finished {
            match self.source.read(&mut self.buffer[self.end..full]) {
                Ok(0) => self.finished = true,
                Ok(read) => self.end += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(unreadable(&error)),
            }
        }
        let fresh = &self.buffer[kept..self.end];
        if self.is_undecided && !fresh.is_ascii() {
            self.is_undecided = false;
            self.guessed = Some(files::guess_encoding(fresh)).filter(|&encoding| encoding != UTF_8);
            if let Some(encoding) = self.guessed {
                let rest = std::mem::replace(&mut self.source, Box::new(io::empty()));
                self.source = decoded(Box::new(Cursor::new(fresh.to_vec()).chain(rest)), encoding);
                (self.end, self.finished) = (kept, false);
                return self.read_more();
            }
        }
        // A power cut leaves zeros at the end of a file, and old Windows programs leave Ctrl-Z.
        while self.finished && matches!(self.window().last(), Some(0 | 0x1a)) {
            self.end -= 1;
        }
        Ok(())
    }
}

pub(super) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

fn unreadable(error: &io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot read it: {error}")).caused_by(error.kind())
}

/// A log's first bytes and all its bytes, without gzip.
fn unpack(log: &Log, watch: &Arc<Watch>) -> Result<(Vec<u8>, Source)> {
    let (head, source) = peek(Box::new(Counted(log.open()?, Arc::clone(watch))))?;
    if head.starts_with(gzip::MAGIC) {
        return peek(Box::new(Unzipped::new(source, Arc::clone(&watch.cut_off))));
    }
    Ok((head, source))
}

/// The first bytes, and a source that still begins with them.
fn peek(mut source: Source) -> Result<(Vec<u8>, Source)> {
    let mut head = Vec::new();
    source.by_ref().take(256).read_to_end(&mut head).map_err(|error| unreadable(&error))?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(source))))
}

fn refuse_other_formats(head: &[u8]) -> Result<()> {
    let formats: [(&[u8], &str); 11] = [
        (
            b"\x93NUMPY",
            "a NumPy array with no name; save it with the others, as in `numpy.savez(\"play\", obs=obs, actions=actions)`",
        ),
        (
            b"\x89HDF",
            "an HDF5 file; save each episode's arrays with `numpy.savez`, as the script under \"HDF5\" in docs/recordings.md does",
        ),
        (b"ARROW1", "an Arrow or Feather file; export it as CSV or Parquet"),
        (crate::base::codec::KNOWLEDGE_MAGIC, "a knowledge file, not a recording"),
        (b"PK\x03\x04", "a spreadsheet workbook or a zip archive; save it as CSV, or unpack it"),
        (b"\xd0\xcf\x11\xe0", "a spreadsheet workbook; save it as CSV"),
        (b"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or use gzip"),
        (b"\xfd7zXZ\0", "compressed with xz; unpack it, or use gzip"),
        (b"PAR1\x15", "a Parquet file, which is read only as it was written, and with the `parquet` feature"),
        (b"SQLite format 3\0", "an SQLite database; export the table as CSV"),
        (b"\xff\xfe\0\0", "in UTF-32; save it as UTF-8"),
    ];
    match formats.iter().find(|(magic, _)| head.starts_with(magic)) {
        Some((_, what)) => Err(Error::new(ErrorKind::Recording, format!("it is {what}"))),
        None => Ok(()),
    }
}

fn decoded(source: Source, encoding: &'static Encoding) -> Source {
    Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(source))
}

/// Refuses bytes that are not UTF-8, in a text that was taken to be.
pub(super) fn text(bytes: &[u8]) -> Result<&str> {
    let cause = "this is not UTF-8, as the rest of the file is; save all of it in one encoding";
    str::from_utf8(bytes).map_err(|_| Error::new(ErrorKind::Recording, cause))
}

struct Counted(Source, Arc<Watch>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(buffer)?;
        self.1.stored_bytes.fetch_add(read as u64, Relaxed);
        Ok(read)
    }
}
