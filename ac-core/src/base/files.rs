//! Reading the text files that designers edit, and writing any file so that it is never half written.

use std::{
    borrow::Cow,
    fs,
    io::{self, BufWriter, Read, Write},
    path::Path,
};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits;
use crate::base::warning::{Warning, WarningKind};

/// Replaces the file at `path` with `bytes`. After a failure or a crash it holds the old or the new bytes, whole.
pub fn write_atomically(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
    stream_atomically(path, |out| out.write_all(bytes.as_ref()))
}

/// Like [`write_atomically`], for contents that `write` produces piece by piece.
pub fn stream_atomically(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let path = path.as_ref();
    replace(path, write).map_err(|error| Error::io("write", path, &error))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &fs::File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out)?;
        out.flush()
    };
    let old = fs::metadata(path).ok();
    match &old {
        // Renaming over a device or a pipe would destroy it.
        Some(old) if !old.is_file() => return fill(&fs::OpenOptions::new().write(true).open(path)?),
        Some(old) if old.permissions().readonly() => {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        _ => {}
    }
    // Writing through a symbolic link keeps the link.
    let dangling = |_| Ok::<_, io::Error>(path.with_file_name("").join(fs::read_link(path)?));
    let target = fs::canonicalize(path).or_else(dangling).unwrap_or_else(|_| path.to_owned());
    let target = std::path::absolute(target)?;
    let folder = target.parent().unwrap_or(&target);
    // Opened by hand so that it has a new file's usual permissions, and errors do not name it.
    let create = |draft: &Path| fs::File::create_new(draft);
    let draft = tempfile::Builder::new().prefix(".ac-draft-").make_in(folder, create)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    fill(draft.as_file())?;
    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    // Makes the rename itself durable, on the systems that can open a folder.
    let _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Reads a profile or another hand-edited file, in the encodings and line ends that editors save.
pub fn read_text(path: impl AsRef<Path>) -> Result<String> {
    Ok(load(path, |text| Ok(text.to_owned()))?.0)
}

/// Reads a hand-edited file with `parse`, such as `Profile::parse`. The warning says that an encoding was assumed.
pub fn load<T>(
    path: impl AsRef<Path>,
    parse: impl FnOnce(&str) -> Result<T>,
) -> Result<(T, Option<Warning>)> {
    let path = path.as_ref();
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(limits::TEXT_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::io("read", path, &error))?;
    if bytes.len() > limits::TEXT_BYTES {
        let cause = format!("it is over {} MiB, the limit for a settings file", limits::TEXT_BYTES >> 20);
        return Err(Error::new(ErrorKind::Limit, cause).in_file(path));
    }
    let (text, assumed) = decode(&bytes);
    let warning =
        assumed.map(|cause| Warning::new(WarningKind::Encoding, format!("{cause}; save it as UTF-8")));
    let parsed = parse(&plain_text(&text)).map_err(|error| error.in_file(path))?;
    Ok((parsed, warning.map(|warning| warning.in_file(path))))
}

/// `bytes` as text: UTF-8, or what a byte order mark says. Otherwise an encoding is assumed, and the clause that comes
/// with the text says so.
pub(crate) fn decode(bytes: &[u8]) -> (Cow<'_, str>, Option<&'static str>) {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => (text, None),
        _ => {
            let assumed = "the text is not UTF-8, so its encoding is taken to be Windows-1252";
            (encoding_rs::WINDOWS_1252.decode(bytes).0, Some(assumed))
        }
    }
}

/// `text` without a byte order mark, and with every line ended by `\n`.
pub(crate) fn plain_text(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}
