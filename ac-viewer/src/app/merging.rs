//! Merging a file in. It is done at once, and the Trainers page then offers to do it otherwise.

use std::path::{Path, PathBuf};

use ac_core::{
    Error, ErrorKind, Knowledge, Profile, Progress,
    explore::{self, Change, MergeChoices},
    locate,
    picture::Focus,
    words,
};
use ac_ui::kit;

use super::Viewer;
use crate::{
    command::{Tab, ViewCommand},
    panels::{LastMerge, Sides},
};

impl Viewer {
    pub(super) fn merge(&mut self, own: Knowledge, path: PathBuf) {
        let read = move |_: &_| Ok(Sides { parts: [own, Knowledge::load(&path)?], path });
        self.start("Merging", read, |viewer, sides| {
            viewer.merge_sides(sides, MergeChoices::default(), false)
        });
    }

    /// Puts another merge of the same sides in the place of the last change.
    pub(super) fn merge_again(&mut self, choices: MergeChoices) {
        let last = self.shell.document().and_then(|document| self.panels.last_merge.as_ref()?.of(document));
        if let Some(sides) = last.map(|last| last.sides.clone()) {
            self.merge_sides(sides, choices, true);
        }
    }

    fn merge_sides(&mut self, sides: Sides, choices: MergeChoices, replaces_last: bool) {
        let Some(document) = self.shell.document() else { return };
        let (name, library) = (kit::file_name(&sides.path), self.shell.studio.library.clone());
        let (names, own_path) = ([document.name(), name.clone()], document.path().map(Path::to_owned));
        let (label, done) = (format!("Merge {name}"), document.done());
        let work = move |progress: &Progress| {
            let Sides { parts, path } = &sides;
            let find = |place: usize, profile: &Profile| {
                let folders = library
                    .whereabouts(Some(&parts[place]), [own_path.as_deref(), Some(path)][place])
                    .folders;
                Ok(locate::recordings(&parts[place], Some(profile), &[], &folders, progress)?.logs)
            };
            let (merged, report) =
                explore::merge_two(parts, names, choices, find, progress).map_err(with_remedy)?;
            let added = merged.len().saturating_sub(parts[0].len());
            Ok((Change::to(&parts[0], merged, &label), report, added, sides))
        };
        self.start("Merging", work, move |viewer, (change, report, added, sides)| {
            if replaces_last {
                viewer.shell.workspace.change(|document| document.go_to(done - 1));
            }
            viewer.panels.tab = Tab::Trainers;
            if viewer.shell.commit(change) {
                viewer
                    .shell
                    .workspace
                    .notices
                    .info(format!("Merged {name}: {} added.", words::count(added, "step")));
                // The situations on show may not exist under another profile's bins.
                if report.leader.is_some() {
                    viewer.shell.ask(ViewCommand::Focus(Focus::Frequent));
                }
                let version = viewer.shell.document().map_or(0, |document| document.version());
                viewer.panels.last_merge = Some(LastMerge { version, sides, choices, report });
            } else {
                viewer.shell.workspace.notices.warn_all(report.warnings);
            }
        });
    }
}

/// A mismatch means that one file lacks rows or columns. Its logs have them, so the error says where to put those.
fn with_remedy(error: Error) -> Error {
    match error.kind {
        ErrorKind::Mismatch => Error::new(
            error.kind,
            format!("{error}. Put its logs in the folder that it is in, and merge again"),
        ),
        _ => error,
    }
}
