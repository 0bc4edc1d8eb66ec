//! Picking up a knowledge file when it is saved, while the game runs.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread::{self, JoinHandle},
    time::{Duration, SystemTime},
};

use crate::base::error::{Error, Result};
use crate::base::parallel;
use crate::base::row::Columns;
use crate::model::forming::Binding;
use crate::model::knowledge::Knowledge;
use crate::play::index::Index;

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

/// A knowledge file's index, which follows the file. A thread of its own loads each save, so no frame waits for that.
///
/// ```no_run
/// use ac_core::{Agent, Columns, Row, Watcher};
///
/// let row = Row::new(&Columns::new(["distance", "move"]));
/// let mut watcher = Watcher::new("boxer.ac", row.columns())?;
/// let mut agent = Agent::new(watcher.index(), row.columns(), 7)?;
///
/// // Each frame:
/// if let Err(error) = watcher.poll() {
///     eprintln!("keeping the old knowledge: {error}");
/// }
/// agent.decide(watcher.index(), &row)?;
/// # Ok::<(), ac_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Watcher {
    index: Index,
    file: WatchedFile,
    worker: Worker,
}

/// The thread that loads.
#[derive(Debug)]
struct Worker {
    /// A forked child has none of its parent's threads.
    process: u32,
    /// The sender takes old indexes to the thread, since freeing a large one would stall a frame too. Closing it ends
    /// the thread.
    thread: Option<(Sender<Index>, JoinHandle<()>)>,
}

impl Worker {
    fn start(file: &WatchedFile) -> Result<Self> {
        let ((retired, to_free), watched) = (mpsc::channel(), file.clone());
        let thread =
            thread::Builder::new().name("ac-watcher".to_owned()).spawn(move || watched.watch(&to_free));
        let thread = thread.map_err(|error| Error::io("watch", &file.path, &error))?;
        Ok(Self { process: std::process::id(), thread: Some((retired, thread)) })
    }

    fn is_left_behind(&self) -> bool {
        self.process != std::process::id()
    }
}

/// Waits for the thread, so that a library which holds this code can then be unloaded.
impl Drop for Worker {
    fn drop(&mut self) {
        match self.thread.take() {
            thread if self.is_left_behind() => std::mem::forget(thread),
            Some((retired, thread)) => {
                drop(retired);
                let _ = thread.join();
            }
            None => {}
        }
    }
}

/// What the thread has loaded and the game has not yet taken.
#[derive(Debug, Default)]
struct Loaded {
    index: Mutex<Option<Index>>,
    error: Mutex<Option<Error>>,
}

/// Tells one save from another. `None` while there is no file.
type Version = Option<(Option<SystemTime>, u64)>;

fn version_of(path: &Path) -> Version {
    fs::metadata(path).ok().map(|file| (file.modified().ok(), file.len()))
}

/// A value is only ever swapped under its lock, so a panic cannot leave it half changed.
fn lock<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}

fn load(path: &Path, columns: &Columns) -> Result<Index> {
    let knowledge = Knowledge::load(path)?;
    Binding::new(knowledge.profile(), columns).map_err(|error| error.in_file(path))?;
    Ok(Index::new(&knowledge))
}

impl Watcher {
    /// Loads the file now, and watches it from then on. Knowledge must read only these columns, which are the game's.
    pub fn new(path: impl AsRef<Path>, columns: &Columns) -> Result<Self> {
        let path = path.as_ref();
        let watching = |error| Error::io("watch", path, &error);
        let file = WatchedFile {
            // The game may change its working folder.
            path: std::path::absolute(path).map_err(watching)?,
            columns: columns.clone(),
            version: version_of(path),
            loaded: Arc::default(),
        };
        Ok(Self { index: load(path, columns)?, worker: Worker::start(&file)?, file })
    }

    /// What agents decide with. It changes only in [`poll`](Self::poll).
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// Takes up the latest save that has been loaded, and says whether there was one. Call it every frame.
    ///
    /// An error, given once, says why the latest save cannot be used. The index then stays as it was.
    pub fn poll(&mut self) -> Result<bool> {
        if self.worker.is_left_behind() {
            // The parent's thread may have held a lock, or been loading, at the moment of the fork.
            self.file.loaded = Arc::default();
            self.worker = Worker::start(&self.file)?;
        }
        let Some(index) = lock(&self.file.loaded.index).take() else {
            return lock(&self.file.loaded.error).take().map_or(Ok(false), Err);
        };
        let old = std::mem::replace(&mut self.index, index);
        if let Some((retired, _)) = &self.worker.thread {
            let _ = retired.send(old);
        }
        Ok(true)
    }
}

/// The thread's side.
#[derive(Clone, Debug)]
struct WatchedFile {
    path: PathBuf,
    columns: Columns,
    /// The one that was read last, well or not.
    version: Version,
    loaded: Arc<Loaded>,
}

impl WatchedFile {
    fn watch(mut self, to_free: &Receiver<Index>) {
        let mut seen = self.version;
        while !matches!(to_free.recv_timeout(BETWEEN_LOOKS), Err(RecvTimeoutError::Disconnected)) {
            let now = version_of(&self.path);
            // A file that has changed since the last look may still be being copied.
            if now == seen && now != self.version {
                self.version = now;
                self.load();
            }
            seen = now;
        }
    }

    fn load(&self) {
        match parallel::apart(|| load(&self.path, &self.columns)) {
            Ok(index) => {
                *lock(&self.loaded.error) = None;
                // One that the game never took is freed once the lock has been let go.
                let untaken = lock(&self.loaded.index).replace(index);
                drop(untaken);
            }
            Err(error) => *lock(&self.loaded.error) = Some(error),
        }
    }
}
