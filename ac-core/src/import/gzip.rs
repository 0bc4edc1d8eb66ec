//! Unpacking gzip that a crash may have cut off, and that zeros or a new member may follow.
//!
//! A decoder cannot tell where a crashed member stops, and would unpack whatever follows as if it were rows. So the
//! end of each member is found first, and the decoder is given nothing past it.

use std::{
    io::{self, BufRead, ErrorKind, Read},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use flate2::bufread::GzDecoder;

/// The bytes that every member begins with.
pub(super) const MAGIC: &[u8] = &[0x1f, 0x8b, 8];
const CHUNK: usize = 64 << 10;
/// Bytes of a member that are tried, to tell it from packed data that only looks like a header.
const TRIED: usize = 1024;
const MOST_ZEROS: usize = 256 << 20;

/// The text in all the members.
pub(super) struct Unzipped<R> {
    /// `None` after the last member.
    decoder: Option<GzDecoder<Members<R>>>,
    text: Vec<u8>,
    /// How much of `text` has been read.
    sent: usize,
    /// How much may be: the last line is held back until it is known to be whole.
    ready: usize,
    crashed: Arc<AtomicBool>,
}

impl<R: Read> Unzipped<R> {
    /// `crashed` is set when a member turns out to stop early.
    pub(super) fn new(source: R, crashed: Arc<AtomicBool>) -> Self {
        let members = Members {
            source,
            buffer: Vec::new(),
            finished: false,
            at: 0,
            end: 0,
            next: None,
            fresh: true,
            unpacked: 0,
        };
        Self { decoder: Some(GzDecoder::new(members)), text: Vec::new(), sent: 0, ready: 0, crashed }
    }

    fn unpack_more(&mut self) -> io::Result<()> {
        let Some(decoder) = &mut self.decoder else { return Ok(()) };
        self.text.drain(..self.ready);
        let kept = self.text.len();
        self.text.resize(kept + CHUNK, 0);
        let result = decoder.read(&mut self.text[kept..]);
        self.text.truncate(kept + result.as_ref().map_or(0, |read| *read));
        self.sent = 0;
        self.ready = 0;
        match result {
            Ok(0) => self.next_member(false),
            Ok(read) => {
                decoder.get_mut().unpacked += read as u64;
                let without_lines = if self.text.len() >= CHUNK { self.text.len() } else { 0 };
                self.ready = memchr::memrchr(b'\n', &self.text).map_or(without_lines, |last| last + 1);
                Ok(())
            }
            Err(error) => match error.kind() {
                ErrorKind::UnexpectedEof => self.next_member(true),
                ErrorKind::InvalidInput | ErrorKind::InvalidData => {
                    Err(io::Error::other(format!("the gzip data is damaged ({error})")))
                }
                _ => Err(error),
            },
        }
    }

    fn next_member(&mut self, crashed: bool) -> io::Result<()> {
        let Some(mut members) = self.decoder.take().map(GzDecoder::into_inner) else { return Ok(()) };
        self.crashed.fetch_or(crashed, Relaxed);
        if !members.advance()? {
            self.ready = self.text.len();
            return Ok(());
        }
        if crashed {
            self.text.clear();
        }
        self.decoder = Some(GzDecoder::new(members));
        Ok(())
    }
}

impl<R: Read> Read for Unzipped<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.sent == self.ready && self.decoder.is_some() {
            self.unpack_more()?;
        }
        let read = (&self.text[self.sent..self.ready]).read(out)?;
        self.sent += read;
        Ok(read)
    }
}

/// The packed bytes of one member at a time, without the zeros after it.
struct Members<R> {
    source: R,
    buffer: Vec<u8>,
    finished: bool,
    /// The bytes in `at..end` are unread, and known to belong to this member.
    at: usize,
    end: usize,
    /// Where the next member begins or the file ends, once that is found.
    next: Option<usize>,
    /// Nothing of this member has been read yet.
    fresh: bool,
    /// Bytes that this member has been unpacked into.
    unpacked: u64,
}

impl<R: Read> Members<R> {
    /// Moves to the next member, if there is one.
    fn advance(&mut self) -> io::Result<bool> {
        // Bytes that are left over have a header of a rarer form, or else the decoder will refuse them.
        if self.fill_buf()?.is_empty() {
            self.at = self.next.take().unwrap_or(self.at);
            self.end = self.at;
        }
        self.fresh = true;
        self.unpacked = 0;
        Ok(self.at < self.buffer.len())
    }

    /// Finds more bytes of this member, or where it ends, or else reads more.
    fn search(&mut self) -> io::Result<()> {
        let limit = if self.finished { self.buffer.len() } else { self.buffer.len().saturating_sub(TRIED) };
        let from = self.buffer.len().min(self.at + usize::from(self.fresh));
        let mut places = memchr::memmem::find_iter(&self.buffer[from..], MAGIC).map(|place| from + place);
        let header = places.find(|&place| place < limit && begins_member(&self.buffer[place..]));
        let stop = header.unwrap_or(limit).max(self.at);
        self.end = stop - self.buffer[self.at..stop].iter().rev().take_while(|&&byte| byte == 0).count();
        if header.is_some() || self.finished {
            self.next = Some(stop);
        } else if self.buffer.len() > MOST_ZEROS {
            return Err(io::Error::other(format!(
                "the gzip data holds over {} MiB of zeros",
                MOST_ZEROS >> 20
            )));
        } else if self.end == self.at {
            // The last few bytes stay, for `own_zeros` to look at.
            let used = self.at.saturating_sub(4);
            self.buffer.drain(..used);
            self.at -= used;
            self.end = self.at;
            let wanted = CHUNK.max(self.buffer.len());
            self.finished = self.source.by_ref().take(wanted as u64).read_to_end(&mut self.buffer)? < wanted;
        }
        Ok(())
    }

    /// How many of the zeros ahead are the member's own. A whole one ends with its unpacked length, low byte first.
    fn own_zeros(&self) -> usize {
        let (before, length) = (&self.buffer[..self.at], self.unpacked as u32);
        let zeros = length.leading_zeros() as usize / 8;
        match before.last() {
            // An empty member's checksum is zero too, and so may be the last byte of its one block.
            Some(3) if length == 0 => 9,
            Some(0xff) if length == 0 => 8,
            _ if length > 0 && before.ends_with(&length.to_le_bytes()[..4 - zeros]) => zeros,
            _ => 0,
        }
    }
}

/// Whether `bytes` begin with a header as programs write them, and go on with data that can be unpacked.
fn begins_member(bytes: &[u8]) -> bool {
    let [_, _, _, 0 | 8, _, _, _, _, 0 | 2 | 4, 0..=19 | 255, ..] = bytes else { return false };
    let tried = &bytes[..bytes.len().min(TRIED)];
    let end = memchr::memmem::find(&tried[1..], MAGIC).map_or(tried.len(), |next| next + 1);
    let end = end - tried[..end].iter().rev().take_while(|&&byte| byte == 0).count();
    let unpacked = io::copy(&mut GzDecoder::new(&tried[..end]).take(256), &mut io::sink());
    unpacked.err().is_none_or(|error| error.kind() == ErrorKind::UnexpectedEof)
}

impl<R: Read> BufRead for Members<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.at == self.end && self.next.is_none() {
            self.search()?;
        }
        if let Some(next) = self.next.filter(|_| self.at == self.end) {
            self.end = next.min(self.at + self.own_zeros());
        }
        Ok(&self.buffer[self.at..self.end])
    }

    fn consume(&mut self, bytes: usize) {
        self.at += bytes;
        self.fresh &= bytes == 0;
    }
}

impl<R: Read> Read for Members<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let read = self.fill_buf()?.read(out)?;
        self.consume(read);
        Ok(read)
    }
}
