//! Changing the knowledge. Every change is one step of the history.

use std::path::PathBuf;

use ac_core::{
    Edit, Knowledge,
    explore::{Change, Selection},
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
            EditCommand::Remove => self.apply(
                knowledge,
                format!("Remove {what}"),
                selection.selectors().map(Edit::Remove).collect(),
            ),
            EditCommand::Ban => {
                let bans = selection.ban(knowledge.profile());
                self.apply(knowledge, format!("Ban {what}"), bans);
            }
            EditCommand::Reweight(by) => {
                let edits = selection.selectors().map(|selector| Edit::Reweight { selector, by }).collect();
                self.apply(knowledge, format!("Reweight {what} by {by}"), edits);
            }
            EditCommand::MergeAgain(choices) => self.merge_again(choices),
            EditCommand::Author => {
                let mut form = Author::new(&knowledge, &self.viewing);
                self.shell.open_dialog(move |ctx: &Context| form.show(ctx).map(Command::Edit));
            }
            EditCommand::Generalize => {
                let mut form = Generalize::new(&knowledge);
                self.shell.open_dialog(move |ctx: &Context| form.show(ctx).map(Command::Edit));
            }
            EditCommand::GoTo(done) => _ = self.shell.workspace.change(|document| document.go_to(done)),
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
        let work = move |progress: &_| Change::of_edits(&knowledge, &label, edits, progress);
        self.start("Changing", work, move |viewer, change| {
            let added = authored.and_then(|text| Selection::search(&change.after, &text).ok());
            viewer.shell.commit(change);
            viewer.shell.queue.extend(added.map(|added| ViewCommand::Reveal(added).into()));
        });
    }

    pub(super) fn apply_file(&mut self, knowledge: Knowledge, path: PathBuf) {
        let (edits, warning) = match files::load(&path, Edit::parse_all) {
            Ok(loaded) => loaded,
            Err(error) => return self.shell.workspace.notices.error(error),
        };
        self.shell.workspace.notices.warn_all(warning);
        let label = format!("Apply {}", kit::file_name(&path));
        let work = move |_: &_| {
            Change::of_edits_file(&knowledge, &label, &edits).map_err(|error| error.in_file(path))
        };
        self.start("Changing", work, |viewer, change| _ = viewer.shell.commit(change));
    }
}
