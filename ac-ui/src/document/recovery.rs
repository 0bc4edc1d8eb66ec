//! A copy of unsaved work that outlives a crash.
//!
//! Each running program holds a lock on `NAME.lock` and keeps its work in `NAME.work`: a line of JSON, then
//! the program's own bytes. The system frees the lock however the program ends, so work whose lock is free
//! has been abandoned.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    thread,
    time::{SystemTime, UNIX_EPOCH},
};

use ac_core::{Error, Result, files};

use crate::kit::Store;

/// The file that is being changed, and what to tell the user was done.
type Header = (Option<PathBuf>, String);

/// Something to keep, and a way to make its bytes.
type Work = (Header, Box<dyn FnOnce() -> Vec<u8> + Send>);

/// Keeps the newest unsaved work on disk. It writes on another thread.
pub(super) struct Recovery(Arc<Keeper>);

#[derive(Default)]
struct Keeper {
    path: PathBuf,
    /// What the disk should hold and does not yet. `Some(None)` is nothing.
    due: Mutex<Option<Option<Work>>>,
    /// The file's lock, while there is a file. Holding this mutex is the right to write.
    lock: Mutex<Option<File>>,
    failure: Mutex<Option<Error>>,
}

impl Keeper {
    fn catch_up(&self) -> Option<()> {
        let mut lock = self.lock.lock().ok()?;
        let due = self.due.lock().ok()?.take()?;
        match due.map(|(header, bytes)| write(&self.path, &mut lock, header, &bytes())) {
            None => remove(&self.path, lock.take()),
            Some(written) => *self.failure.lock().ok()? = written.err(),
        }
        Some(())
    }
}

impl Recovery {
    /// Writes nothing until there is something to keep.
    pub(super) fn new(store: &Store) -> Self {
        let started = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
        let path = folder(store).join(format!("{started}-{}.work", std::process::id()));
        Self(Arc::new(Keeper { path, ..Keeper::default() }))
    }

    /// Replaces what is kept. `None` deletes it: it has been saved, or the user does not want it.
    pub(super) fn keep(&self, work: Option<Work>) {
        if self.0.due.lock().is_ok_and(|mut due| due.replace(work).is_none()) {
            let keeper = Arc::clone(&self.0);
            thread::spawn(move || keeper.catch_up());
        }
    }

    /// Waits until the disk is up to date.
    pub(super) fn flush(&self) {
        self.0.catch_up();
    }

    /// Why the work could not be kept, once for each failure.
    pub(super) fn failure(&self) -> Option<Error> {
        self.0.failure.lock().ok()?.take()
    }

    /// The work that programs no longer running left in `store`, oldest first.
    pub(super) fn abandoned(store: &Store) -> Vec<Abandoned> {
        let entries = fs::read_dir(folder(store)).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "work"));
        paths.sort();
        paths.into_iter().filter_map(Abandoned::claim).collect()
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        self.flush();
        let _ = self.0.lock.lock().map(|mut lock| lock.take());
    }
}

/// Unsaved work of a program that did not close.
#[derive(Debug)]
pub struct Abandoned {
    /// The file that was being changed.
    pub(super) source: Option<PathBuf>,
    /// What had been done to it.
    pub(super) summary: String,
    path: PathBuf,
    /// Keeps a second window from offering the same work.
    lock: File,
}

impl Abandoned {
    fn claim(path: PathBuf) -> Option<Self> {
        let lock = take_lock(&path).ok()?;
        let mut line = String::new();
        BufReader::new(File::open(&path).ok()?).read_line(&mut line).ok()?;
        let (source, summary): Header = serde_json::from_str(&line).ok()?;
        Some(Self { source, summary, path, lock })
    }

    /// The bytes that were kept.
    pub(super) fn bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = fs::read(&self.path).map_err(|error| Error::io("read", &self.path, &error))?;
        let start = bytes.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        Ok(bytes.split_off(start))
    }

    /// Deletes the work.
    pub(super) fn discard(self) {
        remove(&self.path, Some(self.lock));
    }
}

fn folder(store: &Store) -> PathBuf {
    store.folder().join("recovery")
}

fn take_lock(work: &Path) -> std::io::Result<File> {
    fs::create_dir_all(work.parent().unwrap_or(work))?;
    let lock = File::options().create(true).write(true).truncate(false).open(work.with_extension("lock"))?;
    lock.try_lock()?;
    Ok(lock)
}

fn write(path: &Path, lock: &mut Option<File>, (source, summary): Header, bytes: &[u8]) -> Result<()> {
    if lock.is_none() {
        *lock = Some(take_lock(path).map_err(|error| Error::io("write", path, &error))?);
    }
    // JSON cannot hold a path that is not Unicode, and the work matters more than its name.
    let header: Header = (source.filter(|path| path.to_str().is_some()), summary);
    files::stream_atomically(path, |out| {
        serde_json::to_writer(&mut *out, &header)?;
        out.write_all(b"\n")?;
        out.write_all(bytes)
    })
}

fn remove(work: &Path, lock: Option<File>) {
    let _ = fs::remove_file(work);
    drop(lock);
    let _ = fs::remove_file(work.with_extension("lock"));
}
