//! Where agents are made and retrained, for both viewers: a new agent from recordings, more recordings for the open
//! one, its attributes and its characters. Each is a page that takes the place of the viewer's own.

mod adding;
mod attributes;
mod characters;
mod chart;
mod choices;
mod columns;
mod dropped;
mod library;
mod list;
mod new_agent;
mod parts;
mod preview;
mod roles;
mod roster;
mod training;

use std::path::{Path, PathBuf};

use adding::AddingPage;
use attributes::AttributesPage;
use characters::CharactersPage;
use dropped::Dropped;
use egui::{Context, Ui};
pub use library::{Bundled, Library, Whereabouts};
pub use list::{Listed, RecordingList};
use new_agent::{Made, NewAgent, Wish};

use crate::{
    document::{Document, Workspace},
    kit::{Job, RECORDING_EXTENSIONS, Reply, has_extension},
    play_it::{self, PlayIt},
};

/// What a viewer can ask of the studio.
#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    /// Makes a new agent, starting with these recordings or folders.
    NewAgent(Vec<PathBuf>),
    /// Adds recordings to the open knowledge, starting with these.
    AddRecordings(Vec<PathBuf>),
    /// Finds out which of those two is wanted for recordings that were dropped on the window.
    Dropped(Vec<PathBuf>),
    /// Shows the Attributes page. Given a profile with other attributes, it offers to learn again with that.
    Attributes(Option<PathBuf>),
    /// Shows the Characters page.
    Characters,
}

/// What the viewer must act on.
#[derive(Debug)]
pub enum Outcome {
    /// A new agent is ready to be opened.
    Made,
    /// One recording was dropped, which fits the open knowledge and can be followed.
    Follow(PathBuf),
    /// A page has closed.
    Closed,
}

enum Page {
    NewAgent(Box<NewAgent>),
    Adding(Box<AddingPage>),
    Attributes(Box<AttributesPage>),
    Characters,
}

/// The page that is open, if any.
pub struct Studio {
    /// Where recordings are.
    pub library: Library,
    /// Whether the viewer follows a single recording that is dropped on it.
    pub follows_recordings: bool,
    ctx: Context,
    page: Option<Page>,
    /// Kept while it is closed, so that its results are still there after a run has been watched.
    characters: CharactersPage,
    examining: Option<Job<Dropped>>,
    dropped: Option<Dropped>,
}

/// Whether `path` is a folder, or is named as recordings are.
pub fn holds_recordings(path: &Path) -> bool {
    path.is_dir() || has_extension(path, RECORDING_EXTENSIONS)
}

impl Studio {
    /// A studio with no page open.
    pub(crate) fn new(ctx: &Context, library: Library) -> Self {
        Self {
            library,
            follows_recordings: false,
            ctx: ctx.clone(),
            page: None,
            characters: CharactersPage::default(),
            examining: None,
            dropped: None,
        }
    }

    /// Whether a page takes the place of the viewer's own.
    pub fn is_open(&self) -> bool {
        self.page.is_some()
    }

    /// Whether the page takes the menu bar's place too, since the open knowledge must not change under it or is not what it shows.
    pub fn hides_menus(&self) -> bool {
        matches!(self.page, Some(Page::NewAgent(_) | Page::Adding(_)))
    }

    /// Whether work is going on that will change what it shows.
    pub(crate) fn is_busy(&self) -> bool {
        self.examining.is_some()
            || match &self.page {
                Some(Page::NewAgent(page)) => page.is_busy(),
                Some(Page::Adding(page)) => page.is_busy(),
                Some(Page::Attributes(page)) => page.is_busy(),
                Some(Page::Characters) => self.characters.is_busy(),
                None => false,
            }
    }

    /// Closes the pages about the open knowledge, since other knowledge has been opened.
    pub(crate) fn leave_document(&mut self) {
        self.page.take_if(|page| matches!(page, Page::Attributes(_) | Page::Characters));
        self.characters = CharactersPage::default();
    }

    /// Begins a task. `document` is the open one.
    pub(crate) fn begin(&mut self, task: Task, document: Option<&Document>) {
        let (ctx, near) = (&self.ctx, document.and_then(Document::path));
        match (task, &mut self.page, document) {
            (Task::Dropped(paths), Some(Page::NewAgent(page)), _) => page.add(ctx, paths),
            (Task::Dropped(paths), Some(Page::Adding(page)), _) => page.roster.add(ctx, paths),
            (Task::Dropped(paths), _, Some(document)) => {
                let profile = document.knowledge().profile().clone();
                self.examining = Some(Job::spawn(ctx, move |_| Dropped::examine(paths, &profile)));
            }
            (Task::NewAgent(paths) | Task::Dropped(paths), page, _) => {
                *page = Some(Page::NewAgent(Box::new(NewAgent::new(ctx, paths, near))));
            }
            (_, _, None) | (Task::Attributes(None), Some(Page::Attributes(_)), _) => {}
            (Task::AddRecordings(paths), page, Some(document)) => {
                *page = Some(Page::Adding(Box::new(AddingPage::new(ctx, document, paths))));
            }
            (Task::Characters, page, _) => *page = Some(Page::Characters),
            (Task::Attributes(offer), page, _) => {
                *page = Some(Page::Attributes(Box::new(AttributesPage::new(offer))))
            }
        }
        self.ctx.request_repaint();
    }

    /// Call it in every frame. If a page is open, it fills what is left of `ui`.
    pub(crate) fn show<N>(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace<N>,
        play_it: &mut PlayIt,
    ) -> Option<Outcome> {
        let stays = match &mut self.page {
            None => true,
            Some(Page::Adding(page)) => page.show(ui, workspace, &self.library),
            Some(Page::Attributes(page)) => page.show(ui, workspace, &self.library),
            // A viewer that follows recordings shows a run where the page is.
            Some(Page::Characters) => {
                self.characters.show(ui, workspace, play_it)
                    && !(self.follows_recordings && self.characters.watch.is_some())
            }
            Some(Page::NewAgent(page)) => match page.show(ui) {
                Wish::Stay => true,
                Wish::Cancel => false,
                Wish::Open => return Some(Outcome::Made),
            },
        };
        self.protect_new_agent(workspace);
        if stays {
            return self.settle_drop(workspace);
        }
        self.page = None;
        workspace.release_new_agent();
        self.ctx.request_repaint();
        Some(Outcome::Closed)
    }

    fn protect_new_agent<N>(&self, workspace: &mut Workspace<N>) {
        match &self.page {
            Some(Page::NewAgent(page)) if page.is_learned() => {
                if !workspace.has_new_agent()
                    && let Some(made) = page.made(&self.library)
                {
                    workspace.keep_new_agent(made.document);
                }
            }
            _ => workspace.release_new_agent(),
        }
    }

    fn settle_drop<N>(&mut self, workspace: &mut Workspace<N>) -> Option<Outcome> {
        match Job::take(&mut self.examining) {
            Some(Ok(dropped)) => self.dropped = Some(dropped),
            Some(Err(error)) => workspace.notices.error(error),
            None => {}
        }
        let (dropped, document) = self.dropped.take().zip(workspace.document())?;
        let fits = dropped.lacking.is_empty();
        if let Some(file) = dropped.only_file().filter(|_| fits && self.follows_recordings) {
            return Some(Outcome::Follow(file.clone()));
        }
        // Recordings of another game cannot be meant for the sample, so there is no need to ask.
        let is_sample = document.path().is_none() && !document.is_unsaved();
        let reply = if is_sample && !fits {
            Reply::Given(Task::NewAgent(dropped.paths.clone()))
        } else {
            dropped.ask(&self.ctx, &document.name())
        };
        match reply {
            Reply::Pending => self.dropped = Some(dropped),
            Reply::Cancelled => {}
            Reply::Given(task) => self.begin(task, Some(document)),
        }
        None
    }

    /// The run that the user has asked to watch on the Characters page.
    pub(crate) fn take_run_to_watch(&mut self) -> Option<play_it::Event> {
        self.characters.watch.take()
    }

    /// The new agent. Its page closes.
    pub(crate) fn take_agent(&mut self) -> Option<Made> {
        let Some(Page::NewAgent(page)) = &self.page else { return None };
        let made = page.made(&self.library)?;
        self.page = None;
        Some(made)
    }
}
