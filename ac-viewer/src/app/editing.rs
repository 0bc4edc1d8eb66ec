//! Changing the knowledge. Every change is one step of the history.

use std::path::PathBuf;

use ac_core::{
    Edit, Knowledge,
    explore::{Change, Pick, Selection},
    files,
};
use ac_ui::kit;
use egui::Context;

use super::Viewer;
use crate::{
    command::{Command, EditCommand, ViewCommand},
    panels::{Author, Generalize},
};

impl Viewer {
    pub(super) fn run_edit_command(&mut self, command: EditCommand) {
        let Some(knowledge) = self.knowledge().cloned() else { return };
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
            EditCommand::ApplyFile(path) => self.apply_file(knowledge, path),
            EditCommand::Merge(path) => self.merge(knowledge, path),
            EditCommand::MergeAgain(choices) => self.merge_again(choices),
            EditCommand::Author => {
                let mut form = Author::new(&knowledge, &self.viewing);
                self.shell.open_dialog(move |ctx: &Context| form.show(ctx).map(Command::Edit));
            }
            EditCommand::Generalize => {
                let mut form = Generalize::new(&knowledge);
                self.shell.open_dialog(move |ctx: &Context| form.show(ctx).map(Command::Edit));
            }
            EditCommand::Name(attribute, value) => {
                let then = |named, label| EditCommand::UseNames(Box::new(named), label).into();
                self.shell.ask_for_names(&attribute, &value, self.shell.recording_folders(None), then);
            }
            EditCommand::UseNames(named, label) => {
                self.commit(Change::to(&knowledge, *named, &label, Vec::new()), format!("Done: {label}"));
                self.shell.find_fonts();
            }
            EditCommand::GoTo(done) => {
                self.shell.workspace.change(|document| document.go_to(done));
                self.follow_document();
            }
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
            added.into_iter().for_each(|pick| viewer.shell.ask(ViewCommand::Reveal(Selection::of([pick]))));
        });
    }

    fn apply_file(&mut self, knowledge: Knowledge, path: PathBuf) {
        let (edits, warning) = match files::load(&path, Edit::parse_all) {
            Ok(loaded) => loaded,
            Err(error) => return self.shell.workspace.notices.error(error),
        };
        if let Some(warning) = warning {
            self.shell.workspace.notices.warn(warning);
        }
        let label = format!("Apply {}", kit::file_name(&path));
        let done = format!("Done: {label}");
        let work = move |_: &_| {
            Change::of_edits_file(&knowledge, &label, &edits).map_err(|error| error.in_file(path))
        };
        self.start("Changing", work, move |viewer, change| _ = viewer.commit(change, done));
    }

    /// Returns whether it changed anything.
    pub(super) fn commit(&mut self, change: Change, done: String) -> bool {
        change.warnings().iter().for_each(|warning| self.shell.workspace.notices.warn(warning));
        let recordings = |viewer: &Self| viewer.knowledge().map(|knowledge| knowledge.recordings().count());
        let before = recordings(self);
        let changed = self.shell.workspace.change(|document| document.push(change)) == Some(true);
        self.follow_document();
        if changed {
            self.shell.workspace.notices.info(done);
            if recordings(self) > before {
                self.shell.find_fonts();
            }
        } else {
            self.shell.workspace.notices.info("That changes nothing.");
        }
        changed
    }

    /// Has the graph show the document as it is now, unless a page hides it.
    pub(super) fn follow_document(&mut self) {
        let Some(document) = self.shell.document().filter(|_| !self.shell.studio.is_open()) else { return };
        if std::mem::replace(&mut self.shown_version, document.version()) != document.version() {
            self.viewing.follow(document.knowledge());
        }
    }
}
