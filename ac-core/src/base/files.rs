//! Reading the text files that designers edit, and writing any file so that it is never half written.

use std::{
    fs,
    io::{self, BufWriter, Read, Write},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits;
use crate::base::warning::{Warning, WarningKind};

/// How long to wait before trying again for a file that another program has open.
const PAUSE: Duration = Duration::from_millis(10);
/// How often to try again: for about three seconds.
const MOST_PAUSES: u32 = 300;
/// Windows gives one of these error codes for a file that another program has open.
const ACCESS_DENIED: i32 = 5;
const SHARING_VIOLATION: i32 = 32;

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
        // A rename needs only the folder's permission, so the file's own is checked by opening it.
        Some(_) => drop(when_free(|| fs::OpenOptions::new().write(true).open(path))?),
        None => {}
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
        #[cfg(unix)]
        keep_owner(draft.as_file(), &old);
        where_supported(draft.as_file().set_permissions(old.permissions()))?;
    }
    fill(draft.as_file())?;
    where_supported(draft.as_file().sync_all())?;
    // `persist` would fail on Windows whenever the old file is open. `fs::rename` also tries a way that allows it.
    let mut draft = draft.into_temp_path();
    when_free(|| fs::rename(&draft, &target))?;
    draft.disable_cleanup(true);
    // Makes the rename itself durable, on the systems that can open a folder.
    let _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Passes over a file system's answer that it has no such operation, as network shares give. A full disk still fails.
fn where_supported(outcome: io::Result<()>) -> io::Result<()> {
    // Rust has no kind for these: ENOTTY and ENOTSUP, and Windows' "incorrect function" and "not supported".
    let codes: &[i32] = match () {
        () if cfg!(windows) => &[1, 50],
        () if cfg!(target_vendor = "apple") => &[25, 45],
        () => &[25],
    };
    outcome.or_else(|error| {
        let is_lacking = matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
            || error.raw_os_error().is_some_and(|code| codes.contains(&code));
        if is_lacking { Ok(()) } else { Err(error) }
    })
}

/// Does `change`, waiting a while if another program is in its way. On Windows, a game that is reloading a file or a
/// virus scanner can keep it from being replaced.
fn when_free<T>(change: impl Fn() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..MOST_PAUSES {
        match change() {
            Err(error) if may_be_in_use(&error) => thread::sleep(PAUSE),
            outcome => return outcome,
        }
    }
    change().map_err(|error| {
        if !may_be_in_use(&error) {
            return error;
        }
        let cause = "another program has it open, or you may not change it; close that program, or choose another name";
        io::Error::new(io::ErrorKind::PermissionDenied, cause)
    })
}

fn may_be_in_use(error: &io::Error) -> bool {
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

/// Gives a file another name, and replaces any file of that name. Like a save, it waits for programs that are reading.
pub fn rename(old: impl AsRef<Path>, new: impl AsRef<Path>) -> Result<()> {
    let (old, new) = (old.as_ref(), new.as_ref());
    when_free(|| fs::rename(old, new)).map_err(|error| Error::io("rename", old, &error))
}

/// Only an administrator may give a file away, and only its members a group, so this does what it can.
#[cfg(unix)]
fn keep_owner(new: &fs::File, old: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(new, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(new, None, Some(old.gid())));
}

/// Copies a file that is about to be replaced to `NAME.bak`, or `NAME.2.bak` and so on. No other file is overwritten.
pub(crate) fn back_up(path: impl AsRef<Path>) -> Result<PathBuf> {
    let path = path.as_ref();
    let bytes = fs::read(path).map_err(|error| Error::io("read", path, &error))?;
    let (mut backup, mut number) = (path.with_added_extension("bak"), 1);
    while backup.exists() {
        if fs::read(&backup).is_ok_and(|kept| kept == bytes) {
            return Ok(backup);
        }
        number += 1;
        backup = path.with_added_extension(format!("{number}.bak"));
    }
    write_atomically(&backup, bytes).map(|()| backup)
}

/// The turn to change a file. It ends when this is dropped, or when the program ends in any way.
///
/// It is an empty file beside that one, since on Windows and on network shares nobody could read a locked file.
#[derive(Debug)]
#[must_use = "the turn ends when this is dropped"]
pub struct Lock(Option<(PathBuf, fs::File)>);

impl Drop for Lock {
    fn drop(&mut self) {
        // Windows deletes it on closing. Elsewhere it must go while it is still locked.
        if let Some((side, _)) = self.0.as_ref().filter(|_| !cfg!(windows)) {
            let _ = fs::remove_file(side);
        }
    }
}

/// Waits until no other program is changing the file. Take it before reading what is to be changed, and keep it until
/// that is saved. Where there is no such file, or the file system has no locks, it does nothing.
pub fn lock(path: impl AsRef<Path>) -> Lock {
    Lock(fs::canonicalize(path).ok().filter(|path| path.is_file()).and_then(|path| {
        let mut name = std::ffi::OsString::from(".ac-lock-");
        name.push(path.file_name()?);
        let side = path.with_file_name(name);
        locked(&side).ok().map(|file| (side, file))
    }))
}

#[cfg(unix)]
fn locked(side: &Path) -> io::Result<fs::File> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    loop {
        // Only a file that is made here gets the permissions that let a colleague wait for it.
        let file = match fs::File::create_new(side) {
            Ok(file) => {
                let _ = file.set_permissions(fs::Permissions::from_mode(0o666));
                Ok(file)
            }
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
            Err(_) => match fs::OpenOptions::new().write(true).open(side) {
                Err(error) if error.kind() == io::ErrorKind::NotFound && !side.is_symlink() => continue,
                opened => opened,
            },
        }?;
        file.lock().inspect_err(|_| drop(fs::remove_file(side)))?;
        // Whoever had the turn before has removed the file that was waited for.
        let held = file.metadata()?;
        if fs::metadata(side).is_ok_and(|now| (held.dev(), held.ino()) == (now.dev(), now.ino())) {
            return Ok(file);
        }
    }
}

/// Only one program can have the file open.
#[cfg(windows)]
fn locked(side: &Path) -> io::Result<fs::File> {
    use std::os::windows::fs::OpenOptionsExt;
    const DELETE_ON_CLOSE: u32 = 0x0400_0000;
    let mut options = fs::OpenOptions::new();
    options.write(true).create(true).truncate(false).share_mode(0).custom_flags(DELETE_ON_CLOSE);
    // Another's turn may last any time. A refusal lasts a moment, while the file is deleted, or else for good.
    when_free(|| {
        loop {
            match options.open(side) {
                Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => thread::sleep(PAUSE),
                outcome => return outcome,
            }
        }
    })
}

#[cfg(not(any(unix, windows)))]
fn locked(_: &Path) -> io::Result<fs::File> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Reads a profile or another hand-edited file, in the encodings and line ends that editors save.
pub(crate) fn read_text(path: impl AsRef<Path>) -> Result<String> {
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
    let (text, warning) = decode(&bytes);
    let parsed = parse(&plain_text(&text)).map_err(|error| error.in_file(path))?;
    Ok((parsed, warning.map(|warning| warning.in_file(path))))
}

/// A settings file's bytes as text, with a warning if its encoding had to be guessed.
pub(crate) fn decode(bytes: &[u8]) -> (std::borrow::Cow<'_, str>, Option<Warning>) {
    let stated = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let encoding = stated.unwrap_or_else(|| guess_encoding(bytes));
    let warning = (stated.is_none() && encoding != UTF_8).then(|| guessed(encoding, "save it as UTF-8"));
    (encoding.decode(bytes).0, warning)
}

/// The likeliest encoding of a text that has no byte order mark, from a piece of it.
pub(crate) fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, false);
    detector.guess(None, Utf8Detection::Allow)
}

/// Says that an encoding was guessed.
pub(crate) fn guessed(encoding: &'static Encoding, remedy: &str) -> Warning {
    let name = encoding.name();
    Warning::new(WarningKind::Encoding, format!("the text is not UTF-8, and is read as {name}; {remedy}"))
}

/// `text` without a byte order mark, and with every line ended by `\n`.
pub(crate) fn plain_text(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_that_cannot_sync_is_no_failure_and_a_full_disk_is() {
        assert!(where_supported(Err(io::ErrorKind::Unsupported.into())).is_ok());
        assert!(where_supported(Err(io::ErrorKind::InvalidInput.into())).is_ok());
        assert!(where_supported(Err(io::ErrorKind::StorageFull.into())).is_err());
    }

    #[test]
    fn a_turn_leaves_the_file_itself_unlocked_and_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("count");
        write_atomically(&path, "0").unwrap();
        let add_one = || {
            let _turn = lock(&path);
            fs::File::open(&path).unwrap().try_lock().unwrap();
            let count: u32 = fs::read_to_string(&path).unwrap().parse().unwrap();
            write_atomically(&path, (count + 1).to_string()).unwrap();
        };
        thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| (0..10).for_each(|_| add_one())))));
        assert_eq!(fs::read_to_string(&path).unwrap(), "40");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
