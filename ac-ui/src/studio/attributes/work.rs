//! What the Attributes page does in the background: finding the recordings, learning again, and testing.

use std::{
    collections::{BTreeSet, HashMap, VecDeque},
    path::PathBuf,
    sync::Arc,
};

use ac_core::{
    Columns, Knowledge, Profile, Progress, Relearned, Result, agent::Marks, attributes::AttributeChange,
    files, import::Log, retrain, tune,
};
use egui::{Context, Ui};

use crate::{
    document::{Document, Workspace},
    kit::{Job, file_name},
    studio::{
        library::{self, Library, Shelf},
        parts,
    },
    widgets,
};

/// A change that the user has asked for.
#[derive(Clone, Debug)]
pub(super) enum Order {
    Change(AttributeChange),
    /// The profile in this file, whatever its attributes.
    Profile(PathBuf),
    Tune,
}

impl Order {
    fn label(&self) -> String {
        match self {
            Self::Change(change) => change.to_string(),
            Self::Profile(path) => format!("Learn again with {}", file_name(path)),
            Self::Tune => "Tune".to_owned(),
        }
    }

    fn carry_out(&self, old: &Knowledge, shelf: &Shelf, progress: &Progress) -> Result<Relearned> {
        let logs: Vec<Log> = shelf.learned.iter().map(|table| table.log.clone()).collect();
        match self {
            Self::Change(change) => change.apply(old, &shelf.learned, progress),
            Self::Profile(path) => {
                let (profile, warning) = files::load(path, Profile::parse)?;
                let mut changed = retrain::relearn(old, &logs, &profile, progress)?;
                changed.warnings.extend(warning.map(|warning| warning.to_string()));
                Ok(changed)
            }
            Self::Tune => {
                let settings = tune::Settings { keep_attributes: true, ..tune::Settings::default() };
                let tuned = tune::tune(&logs, old.profile(), &settings, progress)?;
                let mut changed = retrain::relearn(old, &logs, &tuned.profile, progress)?;
                changed.warnings.extend(tuned.warnings.iter().map(ToString::to_string));
                Ok(changed)
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Work {
    /// The hashes of the recordings that the shelf was last filled with.
    wanted: Option<BTreeSet<String>>,
    reading: Option<Job<Shelf>>,
    shelf: Option<Arc<Shelf>>,
    /// The first is being carried out.
    orders: VecDeque<Order>,
    /// With the version of the document that it started from.
    changing: Option<Job<(u64, Relearned)>>,
    /// The knowledge before the last change, then as it is, each with its version.
    compared: VecDeque<(u64, Knowledge)>,
    testing: Option<Job<(u64, Result<Marks>)>>,
    marks: HashMap<u64, Result<Marks>>,
    /// Why the last order failed.
    pub(super) problem: Option<String>,
    /// What the last order had to say.
    pub(super) warnings: Vec<String>,
}

impl Work {
    pub(super) fn is_busy(&self) -> bool {
        self.shelf.is_none() || self.is_changing() || self.testing.is_some()
    }

    pub(super) fn is_changing(&self) -> bool {
        !self.orders.is_empty()
    }

    /// The recordings, once they have been looked for.
    pub(super) fn shelf(&self) -> Option<&Arc<Shelf>> {
        self.shelf.as_ref()
    }

    /// Whether all the recordings are at hand.
    pub(super) fn can_learn(&self) -> bool {
        self.shelf().is_some_and(|shelf| shelf.missing.is_empty() && !shelf.learned.is_empty())
    }

    pub(super) fn columns(&self) -> Option<&Columns> {
        Some(&self.shelf()?.learned.first()?.columns)
    }

    /// The changes that the document does not have yet, oldest first.
    pub(super) fn pending(&self) -> impl Iterator<Item = &AttributeChange> {
        self.orders
            .iter()
            .filter_map(|order| if let Order::Change(change) = order { Some(change) } else { None })
    }

    pub(super) fn order(&mut self, order: Order) {
        self.problem = None;
        self.warnings.clear();
        self.orders.push_back(order);
    }

    pub(super) fn look_again(&mut self) {
        (self.wanted, self.shelf) = (None, None);
    }

    /// Takes in what has ended, and starts what is due.
    pub(super) fn advance<N>(&mut self, ctx: &Context, workspace: &mut Workspace<N>, library: &Library) {
        self.finish_change(workspace);
        let Some(document) = workspace.document() else { return };
        let is_new = self.compared.back().is_none_or(|(version, _)| *version != document.version());
        if is_new {
            self.compared.drain(..self.compared.len().saturating_sub(1));
            self.compared.push_back((document.version(), document.knowledge().clone()));
        }
        if is_new || self.wanted.is_none() {
            self.find_recordings(ctx, document, library);
        }
        if let Some(read) = Job::take(&mut self.reading) {
            self.problem = read.as_ref().err().map(ToString::to_string);
            self.shelf = Some(Arc::new(read.unwrap_or_default()));
        }
        if let Some(shelf) = self.shelf.clone() {
            self.start_change(ctx, document, &shelf);
            self.test(ctx, &shelf);
        }
    }

    /// Looks again only if the knowledge has other recordings than before.
    fn find_recordings(&mut self, ctx: &Context, document: &Document, library: &Library) {
        let hashes = Some(library::hashes(document.knowledge()));
        if self.wanted != hashes {
            let knowledge = document.knowledge().clone();
            let whereabouts = library.whereabouts(Some(&knowledge), document.path());
            self.reading = Some(Job::spawn(ctx, move |progress| whereabouts.read(&knowledge, progress)));
            (self.wanted, self.shelf, self.testing) = (hashes, None, None);
            self.marks.clear();
        }
    }

    fn start_change(&mut self, ctx: &Context, document: &Document, shelf: &Arc<Shelf>) {
        let Some(order) = self.orders.front().filter(|_| self.changing.is_none()).cloned() else { return };
        let (version, old, shelf) = (document.version(), document.knowledge().clone(), Arc::clone(shelf));
        self.changing =
            Some(Job::spawn(ctx, move |progress| Ok((version, order.carry_out(&old, &shelf, progress)?))));
    }

    fn finish_change<N>(&mut self, workspace: &mut Workspace<N>) {
        let Some(result) = Job::take(&mut self.changing) else { return };
        let (version, changed) = match result {
            Ok(done) => done,
            Err(error) => {
                // Later orders may have counted on this one.
                self.orders.clear();
                self.problem = Some(format!("Nothing was changed: {error}"));
                return;
            }
        };
        // After an undo meanwhile, the order stays and is carried out on what is there now.
        if workspace.document().map(Document::version) != Some(version) {
            return;
        }
        let Some(order) = self.orders.pop_front() else { return };
        self.warnings.extend(changed.warnings);
        let keeps_profile_file = workspace.keeps_profile_file;
        let pushed = workspace.change(|document| {
            let pushed = document.replace(changed.knowledge, &order.label());
            if let (Order::Profile(path), true) = (&order, keeps_profile_file) {
                document.keep_profile_in(path);
            }
            pushed
        });
        if let (Order::Tune, Some(false)) = (order, pushed) {
            self.warnings.push("Tuning found nothing better.".to_owned());
        }
    }

    /// Tests the knowledge as it is, and then as it was.
    fn test(&mut self, ctx: &Context, shelf: &Arc<Shelf>) {
        self.marks.extend(Job::take(&mut self.testing).and_then(Result::ok));
        if self.testing.is_some() || shelf.learned.is_empty() && shelf.held_out.is_empty() {
            return;
        }
        let untested = self.compared.iter().rfind(|(version, _)| !self.marks.contains_key(version));
        let Some((version, knowledge)) = untested.cloned() else { return };
        let shelf = Arc::clone(shelf);
        self.testing = Some(Job::spawn(ctx, move |progress| {
            Ok((version, Marks::of(&knowledge, &shelf.learned, &shelf.held_out, progress)))
        }));
    }

    pub(super) fn show_progress(&mut self, ui: &mut Ui) {
        if let Some(job) = &self.reading {
            widgets::progress(ui, "Reading the recordings", job.fraction());
        } else if let Some(job) = &self.changing {
            let doing =
                if matches!(self.orders.front(), Some(Order::Tune)) { "Tuning" } else { "Learning again" };
            widgets::progress(ui, doing, job.fraction());
            if ui.button("Stop").clicked() {
                self.changing = None;
                self.orders.clear();
            }
        } else if self.is_changing() {
            ui.ctx().request_repaint();
        }
    }

    pub(super) fn show_marks(&self, ui: &mut Ui) {
        let mut marks = self.compared.iter().rev().map(|(version, _)| self.marks.get(version));
        match marks.next().flatten() {
            Some(Ok(now)) => {
                parts::marks(ui, marks.next().flatten().and_then(|before| before.as_ref().ok()), now)
            }
            Some(Err(error)) => drop(widgets::note(ui, format!("The agent cannot be tested: {error}"))),
            None if self.is_busy() => drop(ui.weak("Testing the agent…")),
            None => drop(ui.weak("The agent cannot be tested without its recordings.")),
        }
    }
}
