//! What surrounds a window's own panels: the open document, the studio, dialogs and the queue of commands.
//!
//! Panels, menus, keys and dialogs only add commands to the queue. After drawing, the window takes them out in order.
//! It gives each [`ShellCommand`] to [`Shell::run`], and acts on any [`Event`] that comes back.

mod command;
mod dialog;
mod menu;
mod opening;
mod widgets;

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
};

use ac_core::{Error, ErrorKind, Progress, Result, explore::Change, import::Log};
pub use command::{Companions, Event, Opening, ShellCommand};
pub use dialog::Dialog;
use egui::{Context, Rect, Ui};
pub use menu::Menu;
pub use widgets::{banners, naming_item, welcome};

use crate::{
    document::{self, Document, Workspace},
    kit::{FileDialog, Job, Shortcut, Store, file_name, shortcuts},
    play_it::{self, BuiltIn, PlayIt, Question},
    studio::{Bundled, Library, Outcome, Studio, Task, Whereabouts},
    theme,
};

/// What tells one window from another. `C` is its type of command.
pub struct Program<C: 'static> {
    /// The name of its executable.
    pub name: &'static str,
    /// That of the suite's other window.
    pub other_window: &'static str,
    /// Its keys, beside those that every window has.
    pub shortcuts: &'static [Shortcut<C>],
    /// What the mouse does, as (how, what).
    pub gestures: &'static [(&'static str, &'static str)],
    /// Makes the sample that comes with it, and perhaps a recording to show that on.
    pub sample: fn() -> Result<(Document, Option<Log>)>,
    /// Finds the recordings that come with it.
    pub bundled_recording: Bundled,
    /// Finds the games that come with it.
    pub built_in_game: BuiltIn,
}

/// The parts that every window has.
pub struct Shell<C: 'static> {
    /// The window.
    pub ctx: Context,
    /// What the program remembers between runs.
    pub store: Store,
    /// The open document.
    pub workspace: Workspace<ShellCommand>,
    /// The pages that make an agent.
    pub studio: Studio,
    /// The commands that have not been carried out yet.
    pub queue: VecDeque<C>,
    /// The file of the recording in view. The knowledge's own may be near it.
    pub recording: Option<PathBuf>,
    program: Program<C>,
    shortcuts: Vec<Shortcut<C>>,
    reading: Option<Job<opening::Read>>,
    /// The version of the document that `reading` is to replace.
    read_over: Option<u64>,
    play_it: PlayIt,
    dialog: Option<Box<dyn Dialog<C>>>,
    listing_shortcuts: bool,
}

impl<C: From<ShellCommand> + Clone + PartialEq> Shell<C> {
    /// `store` is the program's own. What all windows remember together is kept beside it.
    pub fn new(ctx: &Context, program: Program<C>, store: &Store) -> Self {
        let shared = &Store::at(store.folder().with_file_name("shared"));
        theme::install(ctx);
        theme::restore(ctx, store);
        let library = Library::new(shared.clone(), program.bundled_recording);
        crate::rules::install(ctx, &library);
        Self {
            ctx: ctx.clone(),
            store: store.clone(),
            workspace: Workspace::new(ctx, store),
            studio: Studio::new(ctx, library),
            queue: VecDeque::new(),
            play_it: PlayIt::new(shared, program.built_in_game),
            recording: None,
            shortcuts: command::with_shared_keys(program.shortcuts),
            reading: None,
            read_over: None,
            program,
            dialog: None,
            listing_shortcuts: false,
        }
    }

    /// What is open.
    pub fn document(&self) -> Option<&Document> {
        self.workspace.document()
    }

    /// The open document's file.
    pub fn path(&self) -> Option<&Path> {
        self.document()?.path()
    }

    /// Where a dialog for a file starts.
    pub fn near(&self) -> Option<&Path> {
        self.path().or(self.workspace.recent.paths().first().map(PathBuf::as_path))
    }

    /// Where the open knowledge's recordings may be.
    pub fn whereabouts(&self) -> Whereabouts {
        let near = self.recording.as_deref().into_iter().chain(self.path());
        self.studio.library.whereabouts(self.workspace.knowledge(), near)
    }

    /// Whether something that was asked for is not yet on the screen.
    pub fn is_busy(&self) -> bool {
        !self.queue.is_empty()
            || self.is_opening()
            || self.workspace.is_saving()
            || self.studio.is_busy()
            || self.play_it.is_busy()
            || self.dialog.as_ref().is_some_and(|dialog| dialog.is_busy())
    }

    /// Adds a command to the queue.
    pub fn ask(&mut self, command: impl Into<C>) {
        self.queue.push_back(command.into());
    }

    /// The commands whose keys were pressed. Keys must not act on what a page of the studio hides, so while one is
    /// open, only those that pass `works_on_pages` count.
    pub fn pressed(&self, works_on_pages: impl Fn(&C) -> bool) -> Vec<C> {
        let mut commands = shortcuts::pressed(&self.ctx, &self.shortcuts);
        if self.studio.hides_menus() {
            commands.retain(|command| *command == ShellCommand::Quit.into());
        } else if self.studio.is_open() {
            commands.retain(works_on_pages);
        }
        commands
    }

    /// Turns a request to close into [`ShellCommand::Quit`] if work is unsaved, or the window is `busy` with some.
    ///
    /// Call it from [`eframe::App::logic`], which also runs while the window is minimized.
    pub fn guard_closing(&mut self, busy: bool) {
        if self.workspace.holds_back_closing(busy) {
            self.ask(ShellCommand::Quit);
        }
    }

    /// Carries out a command. One that must wait for an answer or a save is finished by [`Self::show_questions`].
    pub fn run(&mut self, command: ShellCommand) -> Option<Event> {
        let command = match command {
            ShellCommand::Open(Opening::AgainWithEdits) => command,
            ShellCommand::Open(_) => self.workspace.leave(command)?,
            ShellCommand::OpenInOtherWindow => self.workspace.save_before(command)?,
            ShellCommand::Quit => self.workspace.leave_all(command)?,
            harmless => harmless,
        };
        self.run_unasked(command)
    }

    fn run_unasked(&mut self, command: ShellCommand) -> Option<Event> {
        match command {
            ShellCommand::Open(opening) => return self.open(opening),
            ShellCommand::OpenFiles(paths) => return self.open_files(paths),
            ShellCommand::ChooseKnowledge => {
                let dialog = FileDialog::open("Open knowledge", &["ac"], self.near());
                self.ask_for_path(dialog, |path| ShellCommand::Open(Opening::File(path, Vec::new())).into());
            }
            ShellCommand::ChooseProfile => {
                let dialog = FileDialog::open("Use a profile with these steps", &["toml"], self.near());
                self.ask_for_path(dialog, |path| ShellCommand::UseProfile(path).into());
            }
            ShellCommand::UseProfile(path) => self.use_profile(path),
            ShellCommand::Name(attribute, value) => self.ask_for_names(&attribute, &value),
            ShellCommand::Ban(text, lift) => self.ask_for_ban(&text, lift),
            ShellCommand::Edit(edits, label) => {
                match Change::of_edits(self.workspace.knowledge()?, &label, edits, &Progress::default()) {
                    Ok(change) => _ = self.commit(change),
                    Err(error) => self.fail(error),
                }
            }
            ShellCommand::Replace(knowledge, label) => {
                self.commit(Change::to(self.workspace.knowledge()?, *knowledge, &label));
            }
            ShellCommand::Undo => self.step("Undid", Document::undoable, -1)?,
            ShellCommand::Redo => self.step("Redid", Document::redoable, 1)?,
            ShellCommand::OpenInOtherWindow => self.workspace.open_in(self.program.other_window),
            ShellCommand::Studio(task) => self.studio.begin(task, self.workspace.document()),
            ShellCommand::Save => self.workspace.save(),
            ShellCommand::SaveAs(what) => self.workspace.save_as(what),
            ShellCommand::Help => self.listing_shortcuts = true,
            ShellCommand::Quit => self.workspace.quit(),
        }
        None
    }

    fn step(&mut self, verb: &str, name: fn(&Document) -> Option<&str>, by: isize) -> Option<()> {
        self.workspace.notices.info(format!("{verb}: {}", name(self.workspace.document()?)?));
        self.workspace.change(|document| document.go_to(document.done().saturating_add_signed(by)))
    }

    /// Makes a change as one step of undo, and tells the user. Returns whether it changed anything.
    pub fn commit(&mut self, change: Change) -> bool {
        self.workspace.notices.warn_all(&change.warnings);
        let label = change.label.clone();
        let changed = self.workspace.change(|document| document.push(change)) == Some(true);
        self.announce(changed, &label);
        changed
    }

    fn announce(&mut self, changed: bool, label: &str) {
        if changed {
            self.workspace.notices.info(format!("Done: {label}. Ctrl+Z takes it back."));
            self.find_fonts();
        } else {
            self.workspace.notices.info("That changes nothing.");
        }
    }

    /// Shows an error, and drops the queued commands, which may have counted on what failed.
    pub fn fail(&mut self, error: Error) {
        self.queue.clear();
        self.workspace.notices.error(error);
    }

    fn use_profile(&mut self, path: PathBuf) {
        let (keep_file, before) = (self.workspace.keeps_profile_file, self.document().map(Document::version));
        match self.workspace.change(|document| document.use_profile(&path, keep_file)) {
            Some(Ok(warnings)) => {
                self.workspace.notices.warn_all(warnings);
                let changed = self.document().map(Document::version) != before;
                self.announce(changed, &format!("Use {}", file_name(&path)));
            }
            Some(Err(error)) if error.kind == ErrorKind::Mismatch => {
                self.studio.begin(Task::Attributes(Some(path)), self.workspace.document());
            }
            Some(Err(error)) => self.workspace.notices.error(error),
            None => self
                .workspace
                .notices
                .error("Open a knowledge file first, and then a profile to use with it."),
        }
    }

    /// Looks for system fonts for any letters in the open knowledge that the built-in font lacks.
    fn find_fonts(&self) {
        let Some(document) = self.document() else { return };
        let (ctx, knowledge, name) = (self.ctx.clone(), document.knowledge().clone(), document.name());
        // Listing an attribute's values takes a pass over the steps.
        std::thread::spawn(move || {
            let values =
                (0..knowledge.profile().attributes.len()).flat_map(|attribute| knowledge.values(attribute));
            let origins = knowledge
                .recordings()
                .flat_map(|origin| [origin.trainer.as_str(), origin.recording.as_str()]);
            theme::cover(
                &ctx,
                values
                    .chain(origins)
                    .chain(knowledge.actions())
                    .chain([knowledge.profile().text.as_str(), &name]),
            );
        });
    }

    /// Plays the open knowledge in the game, to answer a question about it.
    pub fn start_trial(&mut self, question: Question) {
        if let Some(document) = self.workspace.document() {
            self.play_it.ask(&self.ctx, document, question);
        }
    }

    /// Draws the trial's window, if it is open. An agent that has won by practice becomes a change.
    pub fn show_trial(&mut self) -> Option<play_it::Event> {
        let event = self.play_it.show(&self.ctx, self.workspace.document());
        if let Some(practised) = self.play_it.take_practised(self.workspace.document()) {
            self.ask(ShellCommand::Replace(Box::new(practised), "Practise".to_owned()));
            self.ctx.request_repaint();
        }
        event.or_else(|| self.studio.take_run_to_watch())
    }

    /// Draws the studio's page, if one is open, in what is left of `ui`.
    pub fn show_studio(&mut self, ui: &mut Ui) -> Option<Outcome> {
        let outcome = self.studio.show(ui, &mut self.workspace, &mut self.play_it);
        match outcome {
            Some(Outcome::Made) => self.ask(ShellCommand::Open(Opening::NewAgent)),
            Some(Outcome::Closed) => self.find_fonts(),
            Some(Outcome::Follow(_)) | None => {}
        }
        outcome
    }

    /// Draws the open dialog or question. Call it in every frame in which the window can act on the events.
    pub fn show_questions(&mut self) -> Vec<Event> {
        self.show_dialog();
        let mut events = Vec::from_iter(self.finish_opening());
        for event in self.workspace.show() {
            match event {
                document::Event::Proceed(command) => events.extend(self.run_unasked(command)),
                document::Event::Saved(path) => events.push(Event::Saved(path)),
                // What is queued was meant for the document that this replaces.
                document::Event::Restore(work) => {
                    self.queue.clear();
                    self.restore(work);
                }
                // What is queued may have counted on the save.
                document::Event::Failed => self.queue.clear(),
            }
            self.ctx.request_repaint();
        }
        events
    }

    /// Draws the list of shortcuts and, in `notices_area`, the messages. Brings the title up to date.
    pub fn end_frame(&mut self, notices_area: Rect) {
        shortcuts::window(&self.ctx, &mut self.listing_shortcuts, &self.shortcuts, self.program.gestures);
        self.workspace.notices.show(&self.ctx, notices_area);
        self.workspace.set_title(self.program.name);
    }
}
