//! Unpacking gzip that a crash may have cut off.

use std::{
    io::{self, BufRead, BufReader, ErrorKind, Read},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use flate2::read::MultiGzDecoder;

/// The bytes that gzip begins with.
pub(super) const MAGIC: &[u8] = &[0x1f, 0x8b, 8];
/// A whole file ends in at most this many zeros.
const MOST_OWN_ZEROS: usize = 9;

/// The text in a gzip file, as far as the file goes.
pub(super) struct Unzipped<R> {
    decoder: MultiGzDecoder<Unpadded<R>>,
    lines: usize,
    cut_off: Arc<AtomicBool>,
}

impl<R: Read> Unzipped<R> {
    /// `cut_off` is set if the file turns out to stop early.
    pub(super) fn new(source: R, cut_off: Arc<AtomicBool>) -> Self {
        let source = Unpadded { source: BufReader::new(source), zeros: 0 };
        Self { decoder: MultiGzDecoder::new(source), lines: 0, cut_off }
    }
}

impl<R: Read> Read for Unzipped<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        match self.decoder.read(out) {
            Ok(read) => {
                self.lines += memchr::memchr_iter(b'\n', &out[..read]).count();
                Ok(read)
            }
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                self.cut_off.store(true, Relaxed);
                Ok(0)
            }
            Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::InvalidData) => {
                let line = self.lines + 1;
                Err(io::Error::other(format!("the gzip data is damaged, as found at line {line} ({error})")))
            }
            Err(error) => Err(error),
        }
    }
}

/// A file without the zeros that a power cut leaves at its end. Those would unpack as rows that nobody played.
struct Unpadded<R> {
    source: BufReader<R>,
    /// Zeros that are held back until something else follows them.
    zeros: usize,
}

impl<R: Read> Read for Unpadded<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            let ahead = self.source.fill_buf()?;
            let leading = ahead.iter().take_while(|&&byte| byte == 0).count();
            if leading > 0 {
                self.zeros += leading;
                self.source.consume(leading);
            } else if self.zeros > 0 && (!ahead.is_empty() || self.zeros <= MOST_OWN_ZEROS) {
                let read = self.zeros.min(out.len());
                out[..read].fill(0);
                self.zeros -= read;
                return Ok(read);
            } else {
                let end = ahead.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
                let read = (&ahead[..end]).read(out)?;
                self.source.consume(read);
                return Ok(read);
            }
        }
    }
}
