//! The one place that knows bincode, and the header that guards it: bincode alone decodes most damaged input.
//!
//! A file of version 1 is a header and a body. Later versions have the same body, followed by named sections. So a
//! body's types never change: whatever is new goes in a section.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words;

const HEADER_BYTES: usize = 24;

/// How a knowledge file begins.
pub(crate) const KNOWLEDGE_MAGIC: &[u8; 8] = b"ACTGRAPH";

/// A named addition to a file's body.
#[derive(Serialize, Deserialize)]
pub(crate) struct Section<'a> {
    pub(crate) name: &'a str,
    #[serde(borrow)]
    pub(crate) bytes: Cow<'a, [u8]>,
}

/// One kind of binary file.
pub(crate) struct Format {
    pub(crate) magic: [u8; 8],
    /// The version that is written, and the newest that can be read.
    pub(crate) version: u32,
    /// The sections that can be read, in the order in which they are written.
    pub(crate) sections: &'static [&'static str],
    /// What messages call it.
    pub(crate) noun: &'static str,
}

fn checksum(header: &[u8], payload: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&header[..HEADER_BYTES - 4]);
    hasher.update(payload);
    hasher.finalize()
}

/// Adds the encoding of a body, or of a section's contents, to `bytes`.
pub(crate) fn append(bytes: &mut Vec<u8>, value: &impl Serialize) {
    bincode::serde::encode_into_std_write(value, bytes, bincode::config::standard())
        .expect("plain structs always encode into memory");
}

/// The same encoding on its own.
pub(crate) fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    append(&mut bytes, value);
    bytes
}

/// The value that [`to_bytes`] encoded. `T` must borrow its text and bytes, as for [`Format::contents`].
pub(crate) fn from_bytes<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<T> {
    let (value, read) = bincode::serde::borrow_decode_from_slice(bytes, bincode::config::standard()).ok()?;
    (read == bytes.len()).then_some(value)
}

/// How hard to look for repeats.
#[derive(Clone, Copy)]
pub(crate) enum Effort {
    Quick = 3,
    Thorough = 9,
}

/// Compresses bytes, as a raw DEFLATE stream.
pub(crate) fn deflate(bytes: &[u8], effort: Effort) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec(bytes, effort as u8)
}

/// `None` if the stream is damaged.
pub(crate) fn inflate(bytes: &[u8]) -> Option<Vec<u8>> {
    const MOST_BYTES: usize = 1 << 30;
    miniz_oxide::inflate::decompress_to_vec_with_limit(bytes, MOST_BYTES).ok()
}

impl Format {
    pub(crate) fn encode(&self, body: &impl Serialize, sections: &[Section]) -> Vec<u8> {
        let mut bytes = vec![0; HEADER_BYTES];
        append(&mut bytes, body);
        append(&mut bytes, &sections);
        let (header, payload) = bytes.split_at_mut(HEADER_BYTES);
        header[..8].copy_from_slice(&self.magic);
        header[8..12].copy_from_slice(&self.version.to_le_bytes());
        header[12..20].copy_from_slice(&(payload.len() as u64).to_le_bytes());
        let checksum = checksum(header, payload);
        header[20..].copy_from_slice(&checksum.to_le_bytes());
        bytes
    }

    /// A file's body, and its sections, each of which is one that can be read.
    pub(crate) fn decode<'a, T: Deserialize<'a>>(&self, bytes: &'a [u8]) -> Result<(T, Vec<Section<'a>>)> {
        let (body, sections): (T, Vec<Section>) = match self.payload(bytes)? {
            (1, payload) => (self.contents(payload)?, Vec::new()),
            (_, payload) => self.contents(payload)?,
        };
        let mut expected = self.sections.iter();
        for Section { name, .. } in &sections {
            // Skipping a section would lose it at the next save.
            if !self.sections.contains(name) {
                let (noun, name) = (self.noun, words::excerpt(name));
                let cause =
                    format!("this {noun} holds `{name}`, which a newer version wrote; update the program");
                return Err(Error::new(ErrorKind::NewerVersion, cause));
            }
            if !expected.any(|known| known == name) {
                return Err(self.damaged(format!("its section `{name}` is out of place")));
            }
        }
        Ok((body, sections))
    }

    /// Decodes a payload, or a section's bytes.
    ///
    /// `T` must borrow its text and bytes: bincode would allocate whatever length an owned string claims.
    /// Lists are safe, since serde grows them only as their elements arrive.
    pub(crate) fn contents<'a, T: Deserialize<'a>>(&self, bytes: &'a [u8]) -> Result<T> {
        match bincode::serde::borrow_decode_from_slice(bytes, bincode::config::standard()) {
            Ok((value, read)) if read == bytes.len() => Ok(value),
            Ok((_, read)) => {
                Err(self.damaged("there is more after its contents").at(byte(HEADER_BYTES + read)))
            }
            Err(error) => Err(self.damaged(format!("its contents cannot be decoded ({error})"))),
        }
    }

    /// The version, and the bytes after the header, once they have passed every check.
    fn payload<'a>(&self, bytes: &'a [u8]) -> Result<(u64, &'a [u8])> {
        let noun = self.noun;
        let cut_short = |whole: String| {
            Error::new(
                ErrorKind::Knowledge,
                format!("this {noun} is truncated: it should have {whole} bytes"),
            )
            .at(byte(bytes.len()))
        };
        if !self.magic.starts_with(&bytes[..bytes.len().min(8)]) {
            let cause = format!("this is not a {noun}: it does not begin with {}", self.magic.escape_ascii());
            return Err(Error::new(ErrorKind::Knowledge, cause).at(byte(0)));
        }
        let Some((header, payload)) = bytes.split_at_checked(HEADER_BYTES) else {
            return Err(cut_short(format!("at least {HEADER_BYTES}")));
        };
        let field = |from: usize, to: usize| {
            header[from..to].iter().rev().fold(0, |n, &byte| n << 8 | u64::from(byte))
        };
        let (version, length) = (field(8, 12), field(12, 20));
        if version > self.version.into() {
            let cause = format!(
                "this {noun} has format version {version}, which is newer than the {} that this program reads; update the program",
                self.version
            );
            Err(Error::new(ErrorKind::NewerVersion, cause).at(byte(8)))
        } else if (payload.len() as u64) < length {
            Err(cut_short(length.saturating_add(HEADER_BYTES as u64).to_string()))
        } else if payload.len() as u64 > length {
            Err(self.damaged("it is longer than its header says").at(byte(HEADER_BYTES + length as usize)))
        } else if version == 0 || field(20, 24) != u64::from(checksum(header, payload)) {
            Err(self.damaged("its checksum does not match its contents").at(byte(20)))
        } else {
            Ok((version, payload))
        }
    }

    pub(crate) fn damaged(&self, why: impl AsRef<str>) -> Error {
        Error::new(ErrorKind::Knowledge, format!("this {} is damaged: {}", self.noun, why.as_ref()))
    }
}

fn byte(offset: usize) -> String {
    format!("byte {offset}")
}
