//! What surrounds a window's own panels: the open document, the studio, dialogs and the queue of commands.
//!
//! Panels, menus, keys and dialogs only add commands to the queue. After drawing, the window takes them out in order.
//! It gives each [`ShellCommand`] to [`Shell::run`], and acts on any [`Event`] that comes back.

mod command;
mod dialog;
mod menu;

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
};

use ac_core::ErrorKind;
pub use command::{Event, Opening, ShellCommand};
pub use dialog::Dialog;
use egui::{Context, Rect, Ui};
pub use menu::Menu;

use crate::{
    document::{self, Abandoned, Document, Workspace},
    kit::{Shortcut, Store, shortcuts},
    play_it::{self, BuiltIn, PlayIt, Question},
    studio::{self, Bundled, Library, Outcome, Studio, Task},
    theme,
};

/// What tells one window from another. `C` is its type of command.
pub struct Program<C: 'static> {
    /// The name of its executable.
    pub name: &'static str,
    /// That of the suite's other window.
    pub other_window: &'static str,
    /// Its keys.
    pub shortcuts: &'static [Shortcut<C>],
    /// What the mouse does, as (how, what).
    pub gestures: &'static [(&'static str, &'static str)],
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
    program: Program<C>,
    play_it: PlayIt,
    dialog: Option<Box<dyn Dialog<C>>>,
    listing_shortcuts: bool,
}

impl<C: From<ShellCommand> + Clone + PartialEq> Shell<C> {
    /// `store` is the program's own, and `shared` is what all windows remember together.
    pub fn new(ctx: &Context, program: Program<C>, store: &Store, shared: &Store) -> Self {
        theme::install(ctx);
        theme::restore(ctx, store);
        Self {
            ctx: ctx.clone(),
            store: store.clone(),
            workspace: Workspace::new(ctx, store),
            studio: Studio::new(ctx, Library::new(shared.clone(), program.bundled_recording)),
            queue: VecDeque::new(),
            play_it: PlayIt::new(shared, program.built_in_game),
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

    /// Where the open knowledge's recordings may be. That includes the folders around `also_near`.
    pub fn recording_folders(&self, also_near: Option<&Path>) -> Vec<PathBuf> {
        let Some(knowledge) = self.workspace.knowledge() else { return Vec::new() };
        self.studio.library.folders(knowledge, also_near.into_iter().chain(self.path()))
    }

    /// Whether something that was asked for is not yet on the screen.
    pub fn is_busy(&self) -> bool {
        !self.queue.is_empty()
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
        let mut commands = shortcuts::pressed(&self.ctx, self.program.shortcuts);
        if self.studio.hides_menus() {
            commands.retain(|command| *command == ShellCommand::Quit.into());
        } else if self.studio.is_open() {
            commands.retain(works_on_pages);
        }
        commands
    }

    /// Queues a command for dropped files. Recordings go to the studio, and `otherwise` decides about the rest.
    pub fn take_dropped(&mut self, paths: Vec<PathBuf>, otherwise: impl FnOnce(Vec<PathBuf>) -> C) {
        if self.studio.hides_menus() || paths.iter().all(|path| studio::holds_recordings(path)) {
            self.ask(ShellCommand::Studio(Task::Dropped(paths)));
        } else {
            self.ask(otherwise(paths));
        }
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
            ShellCommand::Open(_) | ShellCommand::OpenNewAgent => self.workspace.leave(command)?,
            ShellCommand::OpenInOtherWindow => self.workspace.save_before(command)?,
            ShellCommand::Quit => self.workspace.leave_all(command)?,
            harmless => harmless,
        };
        self.run_unasked(command)
    }

    fn run_unasked(&mut self, command: ShellCommand) -> Option<Event> {
        match command {
            ShellCommand::Open(opening) => return Some(Event::Open(opening)),
            ShellCommand::OpenNewAgent => return Some(Event::Made(Box::new(self.studio.take_agent()?))),
            ShellCommand::Undo => return self.workspace.change(undo)?,
            ShellCommand::Redo => return self.workspace.change(redo)?,
            ShellCommand::OpenInOtherWindow => self.workspace.open_in(self.program.other_window),
            ShellCommand::Studio(task) => self.studio.begin(task, self.workspace.document()),
            ShellCommand::Save => self.workspace.save(),
            ShellCommand::SaveAs(what) => self.workspace.save_as(what),
            ShellCommand::Help => self.listing_shortcuts = true,
            ShellCommand::Quit => self.workspace.quit(),
        }
        None
    }

    /// Replaces the open document, without asking. `restored` is the abandoned work that it was read from.
    pub fn install(&mut self, document: Document, restored: Option<Abandoned>) {
        self.studio.leave_document();
        self.workspace.install(document);
        if let Some(work) = restored {
            self.workspace.take_over(work);
        }
        self.find_fonts();
    }

    /// Takes the levels and filters of the profile in a file, and returns whether it could. A profile with other
    /// attributes needs the recordings, so the studio offers to learn them again.
    pub fn use_profile(&mut self, path: PathBuf) -> bool {
        let keep_file = self.workspace.keeps_profile_file;
        let Some(used) = self.workspace.change(|document| document.use_profile(&path, keep_file)) else {
            return false;
        };
        match &used {
            Ok(None) => {}
            Ok(Some(warning)) => self.workspace.notices.warn(warning),
            Err(error) if error.kind() == ErrorKind::Mismatch => {
                self.studio.begin(Task::OtherAttributes(path), self.workspace.document());
            }
            Err(error) => self.workspace.notices.error(error),
        }
        used.is_ok()
    }

    /// Looks for system fonts for any letters in the open knowledge that the built-in font lacks.
    pub fn find_fonts(&self) {
        let Some(document) = self.document() else { return };
        let (ctx, knowledge, name) = (self.ctx.clone(), document.knowledge().clone(), document.name());
        // Listing an attribute's values takes a pass over the steps.
        std::thread::spawn(move || {
            let values =
                (0..knowledge.profile().attributes().len()).flat_map(|attribute| knowledge.values(attribute));
            let origins = knowledge
                .recordings()
                .flat_map(|origin| [origin.trainer.as_str(), origin.recording.as_str()]);
            theme::cover(
                &ctx,
                values.chain(origins).chain(knowledge.actions()).chain([knowledge.profile().text(), &name]),
            );
        });
    }

    /// Plays the open knowledge in the game, to answer a question about it.
    pub fn start_trial(&mut self, question: Question) {
        if let Some(document) = self.workspace.document() {
            self.play_it.ask(&self.ctx, document, question);
        }
    }

    /// Draws the trial's window, if it is open.
    pub fn show_trial(&mut self) -> Option<play_it::Event> {
        self.play_it.show(&self.ctx, self.workspace.document())
    }

    /// Draws the studio's page, if one is open, in what is left of `ui`.
    pub fn show_studio(&mut self, ui: &mut Ui) -> Option<Outcome> {
        let outcome = self.studio.show(ui, &mut self.workspace);
        match outcome {
            Some(Outcome::Made) => self.ask(ShellCommand::OpenNewAgent),
            Some(Outcome::Closed) => self.find_fonts(),
            Some(Outcome::Follow(_)) | None => {}
        }
        outcome
    }

    /// Draws the open dialog or question. Call it in every frame in which the window can act on the events.
    pub fn show_questions(&mut self) -> Vec<Event> {
        self.show_dialog();
        let mut events = Vec::new();
        for event in self.workspace.show() {
            match event {
                document::Event::Proceed(command) => events.extend(self.run_unasked(command)),
                document::Event::Saved(path) => events.push(Event::Saved(path)),
                // What is queued was meant for the document that this replaces.
                document::Event::Restore(work) => {
                    self.queue.clear();
                    events.push(Event::Restore(work));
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
        let Program { name, shortcuts: keys, gestures, .. } = self.program;
        shortcuts::window(&self.ctx, &mut self.listing_shortcuts, keys, gestures);
        self.workspace.notices.show(&self.ctx, notices_area);
        self.workspace.set_title(name);
    }
}

fn undo(document: &mut Document) -> Option<Event> {
    let text = format!("Undid: {}", document.undoable()?);
    document.go_to(document.history().done() - 1);
    Some(Event::Stepped(text))
}

fn redo(document: &mut Document) -> Option<Event> {
    let text = format!("Redid: {}", document.redoable()?);
    document.go_to(document.history().done() + 1);
    Some(Event::Stepped(text))
}
