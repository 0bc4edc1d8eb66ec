//! Changing the knowledge. Every change is one step of the history.

use std::path::PathBuf;

use ac_core::{
    Edit, ErrorKind, Knowledge,
    explore::{Change, Pick, Selection},
    words,
};
use ac_ui::{document::Document, kit};

use super::{Dialog, EditCommand, ViewCommand, Viewer};
use crate::panels::{Author, Generalize, Tab};

impl Viewer {
    pub(super) fn run_edit_command(&mut self, command: EditCommand) {
        let Some(document) = self.workspace.document() else { return };
        let (knowledge, done) = (document.knowledge().clone(), document.history().done());
        let selection = &self.viewing.selection;
        let what = self.viewing.describe_selection();
        match command {
            EditCommand::Apply(label, edits) => self.apply(knowledge, label, edits),
            EditCommand::Remove => self.apply(knowledge, format!("Remove {what}"), selection.remove()),
            EditCommand::Ban => {
                let bans = selection.ban(knowledge.profile());
                self.apply(knowledge, format!("Ban {what}"), bans);
            }
            EditCommand::Reweight(by) => {
                self.apply(knowledge, format!("Reweight {what} by {by}"), selection.reweight(by))
            }
            EditCommand::Merge(path, prefer) => self.merge(knowledge, path, prefer),
            EditCommand::Author => self.dialog = Some(Dialog::Author(Author::new(&knowledge, &self.viewing))),
            EditCommand::Generalize => self.dialog = Some(Dialog::Generalize(Generalize::new(&knowledge))),
            EditCommand::Name(attribute, value) => self.ask_for_names(&attribute, &value),
            EditCommand::Undo => self.go_to(done.saturating_sub(1)),
            EditCommand::Redo => self.go_to(done + 1),
            EditCommand::GoTo(done) => self.go_to(done),
        }
    }

    fn apply(&mut self, knowledge: Knowledge, label: String, edits: Vec<Edit>) {
        if edits.is_empty() {
            return;
        }
        let authored = match &edits[..] {
            [Edit::Add(sequence)] => {
                Some(format!("recording = {}", ac_core::Selector::quote(&sequence.name)))
            }
            _ => None,
        };
        let done = format!("Done: {label}");
        let work = move |progress: &_| Change::of_edits(&knowledge, &label, edits, progress);
        self.start("Changing", work, move |viewer, change| {
            viewer.commit(change, done);
            let added = authored
                .zip(viewer.knowledge())
                .and_then(|(text, knowledge)| Pick::search(knowledge, &text).ok());
            added.into_iter().for_each(|pick| viewer.ask(ViewCommand::Reveal(Selection::of([pick]))));
        });
    }

    pub(super) fn commit(&mut self, change: Change, done: String) {
        change.warnings().iter().for_each(|warning| self.workspace.notices.warn(warning));
        let recordings = |viewer: &Self| viewer.knowledge().map(|knowledge| knowledge.recordings().count());
        let before = recordings(self);
        if self.change_document(|document| document.push(change)) {
            self.workspace.notices.info(done);
            if recordings(self) > before {
                self.cover_names();
            }
        } else {
            self.workspace.notices.info("That changes nothing.");
        }
    }

    fn go_to(&mut self, done: usize) {
        self.change_document(|document| document.go_to(done));
    }

    /// `change` says whether it changed anything.
    fn change_document(&mut self, change: impl FnOnce(&mut Document) -> bool) -> bool {
        let changed = self.workspace.change(change) == Some(true);
        self.follow_document();
        changed
    }

    /// Has the graph show the document as it is now, unless a page hides it.
    pub(super) fn follow_document(&mut self) {
        let Some(document) = self.workspace.document().filter(|_| !self.studio.is_open()) else { return };
        if std::mem::replace(&mut self.shown_version, document.version()) != document.version() {
            self.viewing.follow(document.knowledge());
        }
    }

    fn merge(&mut self, own: Knowledge, path: PathBuf, prefer: Option<usize>) {
        let (name, file) = (kit::file_name(&path), path.clone());
        let label = format!("Merge {name}");
        let work = move |_: &_| {
            let both = [own, Knowledge::load(&file)?];
            match Knowledge::merge(&both, prefer) {
                Ok(merged) => {
                    let added = merged.knowledge.len().saturating_sub(both[0].len());
                    Ok(Ok((
                        Change::to(&both[0], merged.knowledge, &label, Vec::new()),
                        merged.warnings,
                        added,
                    )))
                }
                Err(error)
                    if error.kind() == ErrorKind::Mismatch && Knowledge::merge(&both, Some(0)).is_ok() =>
                {
                    Ok(Err(error))
                }
                Err(error) => Err(error.in_file(file)),
            }
        };
        self.start("Merging", work, move |viewer, merged| match merged {
            Ok((change, warnings, added)) => {
                warnings.into_iter().for_each(|warning| viewer.workspace.notices.warn(warning));
                viewer.commit(change, format!("Merged {name}: {} added.", words::count(added, "step")));
                viewer.panels.tab = Tab::Trainers;
            }
            Err(disagreement) => viewer.dialog = Some(Dialog::Prefer(path, disagreement.cause().to_owned())),
        });
    }
}
