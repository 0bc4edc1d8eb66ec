//! Opening play in ac-gameviewer: the moment that a step came from, or a trial's run.

use std::path::{Path, PathBuf};

use ac_core::{Error, Progress, StepId, files};
use ac_ui::{kit, play_it::Event};

use super::Viewer;
use crate::command::Purpose;

pub(super) const PROGRAM: &str = "ac-gameviewer";

impl Viewer {
    pub(super) fn show_trial(&mut self) {
        let event = self.shell.show_trial();
        // There is room for only one task.
        if let Some(Event::Watch(knowledge, recording)) = event.filter(|_| !self.is_working()) {
            let work = move |_: &Progress| {
                let copy = recording.with_file_name("trial copy.ac");
                files::write_atomically(&copy, knowledge.to_bytes())?;
                kit::launch(PROGRAM, [copy, recording])
            };
            self.start("Opening the run", work, |viewer, ()| {
                viewer.shell.workspace.notices.info(format!("Opening the run in {PROGRAM}."));
            });
        }
    }

    /// If the step's recording is not found, asks for its folder, unless the user has `just_named` one.
    pub(super) fn watch_moment(&mut self, step: StepId, just_named: Option<PathBuf>) {
        if let Some(folder) = &just_named {
            self.shell.studio.library.add_folder(folder);
        }
        let Some((document, view)) = self.shell.document().zip(self.viewing.view()) else { return };
        let Some(shown) = view.graph().knowledge.step(step) else { return };
        let (origin, row) = (shown.origin.clone(), shown.row);
        let (knowledge, copies) = (document.knowledge().clone(), self.shell.store.folder().join("watched"));
        let saved = document
            .path()
            .map(Path::to_owned)
            .filter(|_| !document.is_unsaved() && !document.changed_elsewhere());
        let (name, whereabouts) = (origin.recording.clone(), self.shell.whereabouts());
        let work = move |progress: &Progress| {
            let Some(log) = whereabouts.find(&knowledge, &origin) else { return Ok(false) };
            let file = saved.clone().unwrap_or(copies.join("unsaved copy.ac"));
            if saved.is_none() {
                std::fs::create_dir_all(&copies).map_err(|error| Error::io("write", &copies, &error))?;
                files::write_atomically(&file, knowledge.to_bytes())?;
            }
            let mut arguments = vec![file.into_os_string(), "--row".into(), row.to_string().into()];
            match log.is_file() {
                true => arguments.push(log.path().into()),
                false => arguments.extend(["--learned".into(), origin.hash.to_string().into()]),
            }
            progress.advance(0)?;
            kit::launch(PROGRAM, arguments).map(|()| true)
        };
        self.start("Finding the recording", work, move |viewer, found| match just_named {
            _ if found => {
                viewer.shell.workspace.notices.info(format!("Opening row {row} of {name} in {PROGRAM}."))
            }
            Some(folder) => viewer
                .shell
                .workspace
                .notices
                .error(format!("{} holds no {name} with the rows that were learned.", folder.display())),
            None => viewer.ask_for_path(Purpose::Recordings(step)),
        });
    }
}
