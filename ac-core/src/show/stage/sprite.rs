//! Pictures on the stage. They are kept in the profile's text, so that they travel with the knowledge.

use std::{collections::BTreeMap, fs, io::Cursor, path::Path, sync::Arc};

use base64::{Engine, prelude::BASE64_STANDARD};
use image::{DynamicImage, ImageError, ImageFormat, ImageReader, Limits};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::{hash, words};
use crate::model::profile::section::Entry;

/// A larger file, or one with a longer side, is refused.
const MOST_FILE_BYTES: u64 = 32 << 20;
const MOST_SIDE: u32 = 8192;
/// A picture is made smaller until it has no longer side, and no more bytes, than this.
const KEPT_SIDE: u32 = 1024;
const KEPT_BYTES: usize = 400 << 10;

/// A PNG or JPEG picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sprite {
    /// Differs for different pictures.
    pub key: u64,
    /// Its width and height, in pixels.
    pub size: [u32; 2],
    bytes: Vec<u8>,
}

impl Sprite {
    /// The endings of the files that can be read.
    pub const EXTENSIONS: &[&str] = &["png", "jpg", "jpeg"];
    /// Those of files that are meant as pictures, and so are owed the reason if they cannot be.
    pub const PICTURES: &[&str] =
        &["png", "jpg", "jpeg", "gif", "bmp", "webp", "tga", "tif", "tiff", "psd", "svg"];

    /// Reads a file, and makes the picture small enough to keep.
    pub fn load(path: &Path) -> Result<Self> {
        let unread = |error| Error::io("read", path, &error);
        if fs::metadata(path).map_err(unread)?.len() > MOST_FILE_BYTES {
            let cause = format!("it is over {} MiB, the limit for a picture", MOST_FILE_BYTES >> 20);
            return Err(Error::new(ErrorKind::Limit, cause).in_file(path));
        }
        Self::shrunk(fs::read(path).map_err(unread)?).map_err(|error| fault(&error).in_file(path))
    }

    fn shrunk(mut bytes: Vec<u8>) -> Result<Self, ImageError> {
        let whole = reader(&bytes, MOST_SIDE)?.decode()?;
        let longest = whole.width().max(whole.height());
        let mut side = longest;
        while side > KEPT_SIDE || bytes.len() > KEPT_BYTES {
            side = (side * 3 / 4).min(KEPT_SIDE);
            let small = whole.thumbnail(side, side);
            let (small, format) = match small.to_rgba8().pixels().any(|pixel| pixel[3] < u8::MAX) {
                true => (DynamicImage::from(small.to_rgba8()), ImageFormat::Png),
                false => (small.to_rgb8().into(), ImageFormat::Jpeg),
            };
            bytes.clear();
            small.write_to(Cursor::new(&mut bytes), format)?;
        }
        Self::of(bytes)
    }

    fn of(bytes: Vec<u8>) -> Result<Self, ImageError> {
        let size = reader(&bytes, KEPT_SIDE)?.into_dimensions()?.into();
        Ok(Self { key: hash::of_text(&BASE64_STANDARD.encode(&bytes)), size, bytes })
    }

    /// Red, green, blue and opacity for each pixel, row by row from the top.
    pub fn pixels(&self) -> Result<Vec<u8>> {
        let decoded = reader(&self.bytes, KEPT_SIDE).and_then(ImageReader::decode);
        Ok(decoded.map_err(|error| fault(&error))?.into_rgba8().into_raw())
    }

    /// As a profile holds it.
    pub(super) fn text(&self) -> String {
        BASE64_STANDARD.encode(&self.bytes)
    }
}

fn reader(bytes: &[u8], most_side: u32) -> Result<ImageReader<Cursor<&[u8]>>, ImageError> {
    let (mut reader, mut limits) =
        (ImageReader::new(Cursor::new(bytes)).with_guessed_format()?, Limits::default());
    (limits.max_image_width, limits.max_image_height) = (Some(most_side), Some(most_side));
    reader.limits(limits);
    Ok(reader)
}

fn fault(error: &ImageError) -> Error {
    match error {
        ImageError::Limits(_) => Error::new(
            ErrorKind::Limit,
            format!("it is too large: a picture has at most {MOST_SIDE} pixels a side"),
        ),
        ImageError::Unsupported(_) => Error::new(ErrorKind::Argument, "it is not a PNG or JPEG picture"),
        other => Error::new(ErrorKind::Argument, format!("the picture is damaged: {other}")),
    }
}

/// The `[stage.pictures]` table.
#[derive(Default)]
pub(super) struct Sprites(BTreeMap<String, Arc<Sprite>>);

impl Sprites {
    pub(super) fn read(table: Entry) -> Result<Self> {
        let read = |entry: Entry| {
            let sprite = BASE64_STANDARD.decode(entry.text()?).ok().and_then(|bytes| Sprite::of(bytes).ok());
            let damaged = || entry.error(format!("the picture `{}` is damaged", words::excerpt(entry.key)));
            Ok((entry.key.to_owned(), Arc::new(sprite.ok_or_else(damaged)?)))
        };
        table.section()?.entries().map(read).collect::<Result<_>>().map(Self)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn named(&self, entry: Entry) -> Result<Arc<Sprite>> {
        let name = entry.text()?;
        let hint = || words::hint(name, self.0.keys().map(String::as_str));
        let missing = || entry.error(format!("there is no picture `{}`{}", words::excerpt(name), hint()));
        self.0.get(name).cloned().ok_or_else(missing)
    }
}
