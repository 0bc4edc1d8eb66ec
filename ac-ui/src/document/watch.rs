//! Noticing that something else has changed a file.

use std::{
    fs,
    path::{self, Path},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use egui::Context;
use notify::{Config, PollWatcher, RecommendedWatcher, RecursiveMode::NonRecursive, Watcher};
use serde::{Deserialize, Serialize};

/// Stands for a file's contents at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp(u64);

impl Stamp {
    /// The stamp of a file that holds `bytes`.
    pub fn of(bytes: &[u8]) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(bytes))
    }

    /// The stamp of the file at `path`, if it can be read.
    pub fn read(path: &Path) -> Option<Self> {
        // Reading a pipe would use it up.
        path.is_file().then(|| fs::read(path).ok())?.map(|bytes| Self::of(&bytes))
    }

    /// Whether the file now holds something else. A file that is gone holds nothing to lose.
    pub fn is_outdated(self, path: &Path) -> bool {
        Self::read(path).is_some_and(|now| now != self)
    }
}

impl std::fmt::Display for Stamp {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// Wakes the window when a file changes.
pub struct Watch {
    /// When the oldest change that has not been reported is due.
    due: Arc<Mutex<Option<Instant>>>,
    ctx: Context,
    /// The system tells of most changes at once. For those that it keeps quiet about, as on a network drive, the file
    /// is polled as well.
    _watchers: (Option<RecommendedWatcher>, Option<PollWatcher>),
}

impl Watch {
    /// Watches `path`, which need not exist yet, until dropped. The changes within `delay` count as one.
    pub fn new(ctx: &Context, path: &Path, delay: Duration) -> Self {
        let file = fs::canonicalize(path).or_else(|_| path::absolute(path)).unwrap_or_default();
        // A save replaces the file with another, so it is the folder that must be watched.
        let folder = file.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(&file);
        let name = file.strip_prefix(folder).ok().and_then(|rest| rest.iter().next()).map(ToOwned::to_owned);
        let due = Arc::<Mutex<Option<Instant>>>::default();
        let (shared, window) = (Arc::clone(&due), ctx.clone());
        let note = move |event: notify::Result<notify::Event>| {
            let event = event.ok().filter(|event| !event.kind.is_access()).unwrap_or_default();
            if event.paths.iter().any(|path| path.file_name() == name.as_deref())
                && let Ok(mut due) = shared.lock()
            {
                due.get_or_insert(Instant::now() + delay);
                window.request_repaint_after(delay);
            }
        };
        let mut told = notify::recommended_watcher(note.clone()).ok();
        told.take_if(|watcher| watcher.watch(folder, NonRecursive).is_err());
        let mut polled = PollWatcher::new(note, Config::default().with_poll_interval(delay)).ok();
        polled.take_if(|watcher| watcher.watch(&file, NonRecursive).is_err());
        Self { due, ctx: ctx.clone(), _watchers: (told, polled) }
    }

    /// True once after each change, the program's own saves included.
    pub fn changed(&self) -> bool {
        let Ok(mut due) = self.due.lock() else { return false };
        if let Some(left) = due.and_then(|due| due.checked_duration_since(Instant::now())) {
            self.ctx.request_repaint_after(left);
            return false;
        }
        due.take().is_some()
    }
}
