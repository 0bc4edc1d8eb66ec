//! A window's document, and the questions that keep it safe: on saving, on leaving it and after a crash.

mod saving;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use ac_core::{Knowledge, files, words};
use egui::{Context, ViewportCommand};

use self::saving::{Written, suggested_path};
use super::{
    disk::DiskFile,
    recovery::{Abandoned, Recovery},
    state::Document,
    watch::Watch,
};
use crate::kit::{self, FileDialog, Job, Notices, Recent, Reply, Store, file_name};

/// What of a document can be saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Saving {
    /// All of it.
    Knowledge,
    /// Its profile.
    Profile,
    /// Its edits.
    Edits,
    /// What a game needs of it.
    Shipped,
}

/// What the window must act on.
#[derive(Debug)]
pub enum Event<N> {
    /// The user has decided about unsaved changes, so what waited for that can be done.
    Proceed(N),
    /// The user wants this work back: give it to [`Document::restore`].
    Restore(Abandoned),
    /// The knowledge was saved here.
    Saved(PathBuf),
    /// Saving failed.
    Failed,
}

enum Question {
    Unsaved,
    Where(Saving, FileDialog),
    Overwrite(Saving, PathBuf),
    Recover(Abandoned),
    NewAgent,
    WhereNewAgent(FileDialog),
}

/// Holds a window's document. `N` is what the window may want to do in its place: open another, or quit.
pub struct Workspace<N> {
    /// The window's messages.
    pub notices: Notices,
    /// The files opened last.
    pub recent: Recent,
    /// Whether a profile that was saved to a file is written there at every later save.
    pub keeps_profile_file: bool,
    ctx: Context,
    store: Store,
    document: Option<Document>,
    recovery: Recovery,
    /// One that has been learned, but not opened yet. It is unsaved work too, with a recovery copy of its own.
    new_agent: Option<(Document, Recovery)>,
    /// What waits for the answer about the new agent.
    after_new_agent: Option<N>,
    watch: Option<Watch>,
    title: String,
    question: Option<Question>,
    /// The knowledge being written.
    writing: Option<Job<Written>>,
    /// What waits for a save to end.
    next: Option<N>,
    events: Vec<Event<N>>,
    quitting: bool,
}

impl<N> Workspace<N> {
    /// It starts by offering back any work that a crash left in `store`.
    pub fn new(ctx: &Context, store: &Store) -> Self {
        Self {
            notices: Notices::default(),
            recent: Recent::load(store, "recent"),
            keeps_profile_file: false,
            ctx: ctx.clone(),
            store: store.clone(),
            document: None,
            recovery: Recovery::new(store),
            new_agent: None,
            after_new_agent: None,
            watch: None,
            title: String::new(),
            question: Recovery::abandoned(store).pop().map(Question::Recover),
            writing: None,
            next: None,
            events: Vec::new(),
            quitting: false,
        }
    }

    /// What is open.
    pub fn document(&self) -> Option<&Document> {
        self.document.as_ref()
    }

    /// The open knowledge, with its changes.
    pub fn knowledge(&self) -> Option<&Knowledge> {
        self.document().map(Document::knowledge)
    }

    /// Whether there are changes to lose.
    pub fn is_unsaved(&self) -> bool {
        self.document().is_some_and(Document::is_unsaved)
    }

    /// Whether the knowledge is being written. No other document may be installed until it is.
    pub fn is_saving(&self) -> bool {
        self.writing.is_some()
    }

    /// Whether a question is open.
    pub(crate) fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    /// Takes back the open question.
    pub(crate) fn dismiss(&mut self) {
        (self.question, self.next) = (None, None);
    }

    /// Replaces the document, without asking. `restored` is the abandoned work that it was read from.
    pub(crate) fn install(&mut self, document: Document, restored: Option<Abandoned>) {
        self.document = Some(document);
        self.notices.move_on();
        self.follow_file();
        // That work is deleted only once this window's own copy of it is on the disk.
        if let Some(work) = restored {
            self.recovery.flush();
            match self.recovery.failure() {
                None => work.discard(),
                Some(error) => self.notices.warn(error),
            }
        }
    }

    /// Changes the document, and keeps the change safe from a crash.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut Document) -> T) -> Option<T> {
        let document = self.document.as_mut()?;
        let result = change(document);
        document.protect(&self.recovery);
        Some(result)
    }

    fn follow_file(&mut self) {
        let Some(document) = &self.document else { return };
        self.watch = document.path().map(|path| Watch::new(&self.ctx, path, Duration::from_millis(300)));
        if let Some(path) = document.path() {
            self.recent.add(path);
        }
        document.protect(&self.recovery);
    }

    /// True once each time that something else changes the document's file.
    pub fn notice_change_elsewhere(&mut self) -> bool {
        if self.is_saving() || !self.watch.as_ref().is_some_and(Watch::changed) {
            return false;
        }
        let Some(document) = &mut self.document else { return false };
        document.changed_elsewhere = document.file.as_ref().is_some_and(DiskFile::is_outdated);
        document.changed_elsewhere
    }

    /// Gives `next` back if nothing would be lost. Otherwise asks, and it comes back as an [`Event::Proceed`].
    pub(crate) fn leave(&mut self, next: N) -> Option<N> {
        if !self.is_saving() {
            if !self.is_unsaved() {
                return Some(next);
            }
            self.question = Some(Question::Unsaved);
        }
        self.next = Some(next);
        None
    }

    /// Like [`leave`](Self::leave), for quitting: it first asks about a new agent that has not been opened.
    pub(crate) fn leave_all(&mut self, next: N) -> Option<N> {
        if self.new_agent.is_none() {
            return self.leave(next);
        }
        self.question = Some(Question::NewAgent);
        self.after_new_agent = Some(next);
        None
    }

    pub(crate) fn has_new_agent(&self) -> bool {
        self.new_agent.is_some()
    }

    /// Keeps a new agent safe from a crash and from quitting, while its page shows it.
    pub(crate) fn keep_new_agent(&mut self, agent: Document) {
        let recovery = Recovery::new(&self.store);
        agent.protect(&recovery);
        self.new_agent = Some((agent, recovery));
    }

    /// The new agent has been opened, or given up.
    pub(crate) fn release_new_agent(&mut self) {
        if let Some((_, recovery)) = self.new_agent.take() {
            // If it was opened, the document's copy must be on the disk before this one goes.
            self.recovery.flush();
            recovery.keep(None);
        }
    }

    fn ask_where_new_agent_goes(&mut self) {
        let Some((agent, _)) = &self.new_agent else { return };
        let dialog = FileDialog::save("Save the new agent", "ac", &suggested_path(agent, "ac"));
        self.question = Some(Question::WhereNewAgent(dialog));
    }

    fn save_new_agent(&mut self, path: &Path) {
        let Some((agent, _)) = &self.new_agent else { return };
        match agent.knowledge().save_in_turn(path, &files::lock(path), false) {
            Ok(backup) => {
                self.recent.add(path);
                self.notices.info(format!("Saved {}.", file_name(path)));
                self.notices.warn_all(backup);
                self.go_on_from_new_agent();
            }
            Err(error) => self.fail(error),
        }
    }

    fn go_on_from_new_agent(&mut self) {
        self.next = self.after_new_agent.take();
        self.go_on();
    }

    /// Closes the window, whatever is unsaved.
    pub(crate) fn quit(&mut self) {
        for recovery in self.new_agent.iter().map(|(_, recovery)| recovery).chain([&self.recovery]) {
            recovery.keep(None);
            recovery.flush();
        }
        self.quitting = true;
        self.ctx.send_viewport_cmd(ViewportCommand::Close);
    }

    /// Whether a request to close was held back just now, since there is unsaved work or the window is `busy` with some.
    pub(crate) fn holds_back_closing(&self, busy: bool) -> bool {
        let at_risk =
            !self.quitting && (busy || self.is_unsaved() || self.is_saving() || self.has_new_agent());
        let held = at_risk && self.ctx.input(|input| input.viewport().close_requested());
        if held {
            self.ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
        }
        held
    }

    /// After a save, does what waited for it.
    fn go_on(&mut self) {
        let next = self.next.take().and_then(|next| self.leave(next));
        self.events.extend(next.map(Event::Proceed));
    }

    fn fail(&mut self, error: ac_core::Error) {
        self.next = None;
        self.events.push(Event::Failed);
        self.notices.error(error);
    }

    /// Call it in every frame in which the window can act on the events. It shows the open question, if any.
    pub fn show(&mut self) -> Vec<Event<N>> {
        match Job::take(&mut self.writing) {
            Some(Ok(written)) => self.finish_writing(written),
            Some(Err(error)) => self.fail(error),
            None => {}
        }
        if let Some(error) = self.recovery.failure().or_else(|| self.new_agent.as_ref()?.1.failure()) {
            self.notices.warn(format!("Your changes would not survive a crash, so save often. {error}"));
        }
        if let Some(question) = self.question.take() {
            self.ask(question);
        }
        std::mem::take(&mut self.events)
    }

    fn ask(&mut self, mut question: Question) {
        // True is the first choice, which loses nothing.
        let reply = match &mut question {
            Question::Where(what, dialog) => dialog.show(&self.ctx).map(|path| {
                self.write(*what, path);
                true
            }),
            Question::WhereNewAgent(dialog) => dialog.show(&self.ctx).map(|path| {
                self.save_new_agent(&path);
                true
            }),
            Question::NewAgent => self
                .new_agent
                .as_ref()
                .map_or(Reply::Cancelled, |(agent, _)| ask_new_agent(&self.ctx, &agent.name())),
            Question::Unsaved => ask_unsaved(&self.ctx, &self.name()),
            Question::Overwrite(_, path) => ask_overwrite(&self.ctx, path),
            Question::Recover(work) => ask_recover(&self.ctx, work),
        };
        match (question, reply) {
            (question, Reply::Pending) => return self.question = Some(question),
            (_, Reply::Cancelled) => self.next = None,
            (Question::Where(..) | Question::WhereNewAgent(_), _) => {}
            (Question::NewAgent, Reply::Given(true)) => self.ask_where_new_agent_goes(),
            (Question::NewAgent, Reply::Given(false)) => self.go_on_from_new_agent(),
            (Question::Unsaved, Reply::Given(true)) => self.save(),
            (Question::Unsaved, Reply::Given(false)) => {
                self.events.extend(self.next.take().map(Event::Proceed))
            }
            (Question::Overwrite(what, _), Reply::Given(true)) => self.save_as(what),
            (Question::Overwrite(what, path), Reply::Given(false)) => self.write(what, path),
            (Question::Recover(work), Reply::Given(true)) => self.events.push(Event::Restore(work)),
            (Question::Recover(work), Reply::Given(false)) => {
                work.discard();
                self.question = Recovery::abandoned(&self.store).pop().map(Question::Recover);
            }
        }
        self.ctx.request_repaint();
    }

    /// Opens the document's file in another of the suite's programs. A sample has none, and that program opens its own.
    pub(crate) fn open_in(&mut self, program: &str) {
        match kit::launch(program, self.document().and_then(Document::path)) {
            Ok(()) => self.notices.info(format!("Opening {} in {program}.", self.name())),
            Err(error) => self.notices.error(error),
        }
    }

    fn name(&self) -> String {
        self.document().map(Document::name).unwrap_or_default()
    }

    /// Call every frame, to keep the window's title up to date.
    pub(crate) fn set_title(&mut self, program: &str) {
        let star = if self.is_unsaved() { "*" } else { "" };
        let name = self.document().map(|document| format!("{}{star} - ", words::excerpt(&document.name())));
        let title = name.unwrap_or_default() + program;
        if title != self.title {
            self.ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    /// The window's title.
    pub fn title(&self) -> &str {
        &self.title
    }
}

fn ask_unsaved(ctx: &Context, name: &str) -> Reply<bool> {
    let text = format!("{name} has changes that are not saved.");
    kit::ask(ctx, "Save your changes?", &text, &[("Save", true), ("Don't save", false)], "Cancel")
}

fn ask_new_agent(ctx: &Context, name: &str) -> Reply<bool> {
    let text = format!("{name} has been learned, but it is not saved.");
    kit::ask(ctx, "Save the new agent?", &text, &[("Save", true), ("Don't save", false)], "Cancel")
}

fn ask_overwrite(ctx: &Context, path: &Path) -> Reply<bool> {
    let name = file_name(path);
    let text =
        format!("Something else has changed {name} since you opened it. Overwriting it loses those changes.");
    let choices = [("Save under another name…", true), ("Overwrite", false)];
    kit::ask(ctx, "The file has changed", &text, &choices, "Cancel")
}

/// If cancelled, the work is offered again at the next start.
fn ask_recover(ctx: &Context, work: &Abandoned) -> Reply<bool> {
    let source =
        work.source.as_ref().map_or("knowledge without a file".into(), |path| path.display().to_string());
    let text = format!("The program stopped with unsaved changes to {source}.\n\n{}", work.summary);
    kit::ask(ctx, "Restore your changes?", &text, &[("Restore", true), ("Discard", false)], "Later")
}
