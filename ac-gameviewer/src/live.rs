//! Keeping up with a recording that the game is still writing.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use ac_core::{Result, diagnosis::Diagnosis, import::Tail};
use ac_ui::{document::Watch, kit::Job};
use egui::Context;

use crate::game::{Game, Inputs};

/// The rows that are written within this time are read together.
const LOOK: Duration = Duration::from_millis(50);
/// A recording that has not grown for this long is no longer called live.
const QUIET: Duration = Duration::from_secs(2);
/// The diagnosis goes through every decision, so it is made apart, and at most this often.
const BETWEEN_DIAGNOSES: Duration = Duration::from_secs(1);

/// A watch on one file, which costs nothing until the file changes.
pub(crate) struct Live {
    pub(crate) path: PathBuf,
    watch: Watch,
    /// Whether the file has changed since reading last began.
    is_behind: bool,
    /// With the version of the knowledge whose profile it reads by. It is lent to `reading`.
    tail: Option<(u64, Tail)>,
    reading: Option<Job<Reading>>,
    diagnosing: Option<Job<(Inputs, Diagnosis)>>,
    /// A diagnosis that the game does not have yet.
    diagnosis: Option<(Inputs, Diagnosis)>,
    /// When the game first had rows that no diagnosis has been begun on.
    undiagnosed_since: Option<Instant>,
    grew_at: Option<Instant>,
    /// Why the file cannot be read as it is now.
    pub(crate) trouble: Option<String>,
}

struct Reading {
    tail: Tail,
    before: Arc<Game>,
    game: Result<Game>,
}

impl Live {
    pub(crate) fn new(ctx: &Context, path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            watch: Watch::new(ctx, path, LOOK),
            is_behind: false,
            tail: None,
            reading: None,
            diagnosing: None,
            diagnosis: None,
            undiagnosed_since: None,
            grew_at: None,
            trouble: None,
        }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.reading.is_some()
    }

    /// Whether rows have just been added.
    pub(crate) fn is_growing(&self) -> bool {
        self.grew_at.is_some_and(|at| at.elapsed() < QUIET)
    }

    /// True once after each change of the file.
    pub(crate) fn file_changed(&self) -> bool {
        self.watch.changed()
    }

    /// The game with the newest rows, if that is ready and still follows from `current`.
    pub(crate) fn collect(&mut self, current: &Arc<Game>) -> Option<Game> {
        if let Some(Ok(diagnosis)) = Job::take(&mut self.diagnosing) {
            self.diagnosis = Some(diagnosis);
        }
        let outcome = Job::take(&mut self.reading)?;
        let Reading { tail, before, game } =
            outcome.map_err(|error| self.trouble = Some(error.to_string())).ok()?;
        if !Arc::ptr_eq(&before, current) {
            // The knowledge changed meanwhile.
            self.is_behind = true;
            return None;
        }
        self.tail = Some((before.inputs.version, tail));
        self.trouble = game.as_ref().err().map(ToString::to_string);
        let game = game.ok()?;
        if game.table.rows != before.table.rows {
            self.grew_at = Some(Instant::now());
            self.undiagnosed_since.get_or_insert_with(Instant::now);
        }
        Some(game)
    }

    /// Starts whatever work is due on `game`, the one in view.
    pub(crate) fn keep_up(&mut self, ctx: &Context, game: &Arc<Game>) {
        self.is_behind |= self.watch.changed();
        if self.reading.is_none() && (self.is_behind || self.diagnosis.is_some()) {
            self.begin_reading(ctx, Arc::clone(game));
        }
        let is_due = self.undiagnosed_since.is_some_and(|since| since.elapsed() >= BETWEEN_DIAGNOSES);
        if is_due && self.diagnosing.is_none() {
            self.undiagnosed_since = None;
            let game = Arc::clone(game);
            self.diagnosing =
                Some(Job::spawn(ctx, move |_| Ok((game.inputs.clone(), game.inputs.diagnose(&game.replay)))));
        }
        if self.is_growing() || self.undiagnosed_since.is_some() {
            ctx.request_repaint_after(BETWEEN_DIAGNOSES / 2);
        }
    }

    fn begin_reading(&mut self, ctx: &Context, before: Arc<Game>) {
        self.is_behind = false;
        let mut tail = match self.tail.take() {
            Some((version, tail)) if version == before.inputs.version => tail,
            _ => Tail::new(&self.path, before.knowledge().profile()),
        };
        let diagnosis = self.diagnosis.take().filter(|(inputs, _)| *inputs == before.inputs);
        self.reading = Some(Job::spawn(ctx, move |_| {
            let game = tail.read().and_then(|grown| before.grown(grown, diagnosis.map(|(_, made)| made)));
            Ok(Reading { tail, before, game })
        }));
    }
}
