//! Noticing that something else has changed a file.

use std::{
    fs,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::{Duration, SystemTime},
};

use egui::Context;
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

/// Looks at a file twice a second, and wakes the window only when its size or time has changed.
#[derive(Debug)]
pub struct Watch(Arc<AtomicBool>);

impl Watch {
    /// Watches `path` until dropped.
    pub fn new(ctx: &Context, path: &Path) -> Self {
        Self::every(ctx, path, Duration::from_millis(500))
    }

    /// The same, with this long between looks.
    pub fn every(ctx: &Context, path: &Path, interval: Duration) -> Self {
        let changed = Arc::new(AtomicBool::new(false));
        let (flag, ctx, path) = (Arc::downgrade(&changed), ctx.clone(), path.to_owned());
        let mut known = size_and_time(&path);
        thread::spawn(move || {
            loop {
                thread::sleep(interval);
                let Some(flag) = flag.upgrade() else { return };
                let now = size_and_time(&path);
                if std::mem::replace(&mut known, now) != now {
                    flag.store(true, Relaxed);
                    ctx.request_repaint();
                }
            }
        });
        Self(changed)
    }

    /// True once after each change, the program's own saves included.
    pub fn changed(&self) -> bool {
        self.0.swap(false, Relaxed)
    }
}

fn size_and_time(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
