//! Opening knowledge, off the window's thread. If that fails, the open knowledge and its changes stay.

use std::path::{Path, PathBuf};

use ac_core::{Knowledge, Progress, Result, explore::Change, import::Log};

use super::{Companions, Event, Opening, Shell, ShellCommand};
use crate::{
    document::{Abandoned, Document},
    kit::{Job, RECORDING_EXTENSIONS, has_extension},
    studio::{self, Task},
};

/// A document, and what was read with it.
pub(super) struct Read {
    document: Document,
    companions: Companions,
    /// The work that it was restored from.
    restored: Option<Abandoned>,
    /// The unsaved edits, applied to it.
    reapplied: Option<Change>,
}

impl Read {
    fn new(document: Document, companions: Companions) -> Self {
        Self { document, companions, restored: None, reapplied: None }
    }
}

impl Companions {
    fn of(paths: Vec<PathBuf>) -> Self {
        let (mut profiles, mut recordings): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|path| has_extension(path, &["toml"]));
        Self { recording: recordings.pop().map(Log::file), profile: profiles.pop() }
    }
}

/// Knowledge may have been saved under any name, so a file of no known kind is tried.
fn is_knowledge(path: &Path) -> bool {
    let is_other = has_extension(path, RECORDING_EXTENSIONS) || has_extension(path, &["toml"]);
    has_extension(path, &["ac"]) || !is_other && Knowledge::load(path).is_ok()
}

impl<C: From<ShellCommand> + Clone + PartialEq> Shell<C> {
    /// Whether knowledge is being read.
    pub fn is_opening(&self) -> bool {
        self.reading.is_some()
    }

    /// Gives that up.
    pub fn stop_opening(&mut self) {
        self.reading = None;
    }

    /// Queues a command for the files that were dropped on the window, if any. Recordings go to the studio.
    pub fn take_dropped(&mut self, paths: Vec<PathBuf>) {
        if paths.is_empty() {
            return;
        }
        // An open question's answer would be applied to other knowledge than it asked about.
        (self.dialog, self.listing_shortcuts) = (None, false);
        self.workspace.dismiss();
        if self.studio.hides_menus() || paths.iter().all(|path| studio::holds_recordings(path)) {
            self.ask(ShellCommand::Studio(Task::Dropped(paths)));
        } else {
            self.ask(ShellCommand::OpenFiles(paths));
        }
    }

    pub(super) fn open_files(&mut self, paths: Vec<PathBuf>) -> Option<Event> {
        let (knowledge, others): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| is_knowledge(path));
        match knowledge.into_iter().next() {
            Some(path) => self.run(ShellCommand::Open(Opening::File(path, others))),
            None => Some(Event::Given(Companions::of(others))),
        }
    }

    pub(super) fn open(&mut self, opening: Opening) -> Option<Event> {
        let (finds_profile, sample) = (self.workspace.keeps_profile_file, self.program.sample);
        let (path, others, edits) = match opening {
            Opening::File(path, others) => (path, others, None),
            Opening::Again => (self.path()?.to_owned(), Vec::new(), None),
            Opening::AgainWithEdits => {
                (self.path()?.to_owned(), Vec::new(), self.document()?.unsaved_edits())
            }
            Opening::Sample => {
                self.read(move |_| {
                    let (document, recording) = sample()?;
                    Ok(Read::new(document, Companions { recording, profile: None }))
                });
                return None;
            }
            Opening::NewAgent => {
                let made = self.studio.take_agent()?;
                self.stop_opening();
                let event = self.install(Read::new(
                    made.document,
                    Companions { recording: made.recording, profile: None },
                ));
                if made.save {
                    self.workspace.save();
                }
                return Some(event);
            }
        };
        self.read(move |progress| {
            let document = Document::load(&path)?;
            let apply = |edits| {
                Change::of_edits(document.knowledge(), "Your changes, applied again", edits, progress)
            };
            let reapplied = edits.map(apply).transpose()?;
            let document = if finds_profile { document.with_profile_file() } else { document };
            Ok(Read { reapplied, ..Read::new(document, Companions::of(others)) })
        });
        None
    }

    pub(super) fn restore(&mut self, work: Abandoned) {
        self.read(|_| {
            let read = Read::new(Document::restore(&work)?, Companions::default());
            Ok(Read { restored: Some(work), ..read })
        });
    }

    fn read(&mut self, work: impl FnOnce(&Progress) -> Result<Read> + Send + 'static) {
        self.read_over = self.document().map(Document::version);
        self.reading = Some(Job::spawn(&self.ctx, work));
    }

    /// Takes up what has been read, once the open document is no longer being saved.
    pub(super) fn finish_opening(&mut self) -> Option<Event> {
        // A change that was made meanwhile would be replaced without asking.
        if self.read_over != self.document().map(Document::version) {
            self.stop_opening();
        }
        if self.workspace.is_saving() {
            return None;
        }
        let read = Job::take(&mut self.reading)?;
        self.ctx.request_repaint();
        read.map(|read| self.install(read)).map_err(|error| self.fail(error)).ok()
    }

    fn install(&mut self, Read { document, companions, restored, reapplied }: Read) -> Event {
        let is_alone = companions.recording.is_none() && companions.profile.is_none() && restored.is_none();
        let event = if is_alone && document.path().is_some() && document.path() == self.path() {
            self.workspace
                .notices
                .info(format!("Reloaded {}. Ctrl+Z brings back what it was.", document.name()));
            self.workspace.change(|open| open.reload(document));
            Event::Reloaded
        } else {
            self.studio.leave_document();
            self.workspace.install(document, restored);
            Event::Opened(companions)
        };
        if let Some(change) = reapplied {
            self.commit(change);
        }
        self.find_fonts();
        event
    }
}
