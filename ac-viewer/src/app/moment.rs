//! Opening the moment that a step came from in ac-gameviewer.

use std::path::{Path, PathBuf};

use ac_core::{Error, Knowledge, Origin, StepId, files, locate};
use ac_ui::kit;

use super::{Purpose, Viewer};

pub(super) const PROGRAM: &str = "ac-gameviewer";

impl Viewer {
    pub(super) fn watch_moment_in(&mut self, step: StepId, folder: &Path) {
        self.studio.library.add_folder(folder);
        self.find_and_watch(step, Some(folder.to_owned()));
    }

    pub(super) fn watch_moment(&mut self, step: StepId) {
        self.find_and_watch(step, None);
    }

    fn find_and_watch(&mut self, step: StepId, just_named: Option<PathBuf>) {
        let Some((document, view)) = self.workspace.document().zip(self.viewing.view()) else { return };
        let Some((origin, row)) =
            view.graph().knowledge().step(step).map(|step| (step.origin().clone(), step.row()))
        else {
            return;
        };
        let folders = self.studio.library.folders(document.knowledge(), document.path());
        let (knowledge, copies) = (document.knowledge().clone(), self.store.folder().join("watched"));
        let saved = document
            .path()
            .map(Path::to_owned)
            .filter(|_| !document.is_unsaved() && !document.changed_elsewhere());
        let name = origin.recording.clone();
        let work = move |progress: &ac_core::Progress| {
            std::fs::create_dir_all(&copies).map_err(|error| Error::io("write", &copies, &error))?;
            let found = locate::find_recording(&knowledge, &origin, &folders);
            let Some(log) = found.or_else(|| sample_recording(&knowledge, &origin, &copies)) else {
                return Ok(false);
            };
            let file = saved.clone().unwrap_or(copies.join("unsaved copy.ac"));
            if saved.is_none() {
                knowledge.save(&file)?;
            }
            progress.advance(0)?;
            kit::launch(PROGRAM, [file.into_os_string(), log.into(), "--row".into(), row.to_string().into()])
                .map(|()| true)
        };
        self.start("Finding the recording", work, move |viewer, found| match just_named {
            _ if found => viewer.workspace.notices.info(format!("Opening row {row} of {name} in {PROGRAM}.")),
            Some(folder) => viewer
                .workspace
                .notices
                .error(format!("{} holds no {name} with the rows that were learned.", folder.display())),
            None => viewer.ask_for_path(Purpose::Recordings(step)),
        });
    }
}

/// The sample's recordings are in no file, so one is written in `folder`.
fn sample_recording(knowledge: &Knowledge, origin: &Origin, folder: &Path) -> Option<PathBuf> {
    let log = ac_samples::boxing::sample_recording(knowledge, origin)?;
    let path = folder.join(log.name());
    files::write_atomically(&path, log.bytes()?).ok().map(|()| path)
}
