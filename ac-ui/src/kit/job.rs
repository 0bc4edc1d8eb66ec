//! Work done off the window's thread.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        mpsc::{self, Receiver, TryRecvError},
    },
};

use ac_core::{Error, ErrorKind, Progress, Result};
use egui::Context;

/// Work on another thread. The window is redrawn when it ends, and dropping it cancels it.
#[derive(Debug)]
pub struct Job<T> {
    result: Receiver<Result<T>>,
    progress: Arc<Progress>,
}

impl<T: Send + 'static> Job<T> {
    /// Starts `work`. A panic in it becomes an error, so that the user's unsaved changes survive it.
    pub fn spawn(ctx: &Context, work: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        let (sender, result) = mpsc::channel();
        let progress = Arc::<Progress>::default();
        let (ctx, watched) = (ctx.clone(), Arc::clone(&progress));
        std::thread::spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&watched))).unwrap_or_else(|_| Err(fault()));
            if sender.send(outcome).is_ok() {
                ctx.request_repaint();
            }
        });
        Self { result, progress }
    }

    /// The result of the job in `slot` once it has ended, which empties the slot.
    pub fn take(slot: &mut Option<Self>) -> Option<Result<T>> {
        let result = match slot.as_ref()?.result.try_recv() {
            Ok(result) => result,
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => Err(fault()),
        };
        *slot = None;
        Some(result)
    }

    /// Blocks until the work ends.
    pub fn wait(self) -> Result<T> {
        self.result.recv().unwrap_or_else(|_| Err(fault()))
    }

    /// How much of its current stage the work has done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.progress.fraction()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

fn fault() -> Error {
    Error::new(ErrorKind::Argument, "the work stopped on a fault in this program; nothing was changed")
}
