//! Opening the moment that a step came from in ac-gameviewer.

use std::{
    env,
    path::{Path, PathBuf},
    process,
};

use ac_core::{Error, ErrorKind, Knowledge, Origin, Result, StepId, files, locate};
use ac_ui::kit::{Recent, Store};

use super::{Purpose, Viewer};

const PROGRAM: &str = "ac-gameviewer";

impl Viewer {
    /// Shared with ac-gameviewer.
    fn recording_folders(&self) -> Recent {
        Recent::load(&Store::at(self.store.folder().with_file_name("shared")), "recording-folders")
    }

    pub(super) fn watch_moment_in(&mut self, step: StepId, folder: &Path) {
        self.recording_folders().add(folder);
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
        let mut folders = self.recording_folders().paths().to_vec();
        folders.extend(document.path().into_iter().flat_map(locate::folders_around));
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
            launch(&file, &log, row.into()).map(|()| true)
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

fn launch(knowledge: &Path, log: &Path, row: u64) -> Result<()> {
    let name = format!("{PROGRAM}{}", env::consts::EXE_SUFFIX);
    let beside = env::current_exe().ok().map(|own| own.with_file_name(&name)).filter(|path| path.is_file());
    let mut command = process::Command::new(beside.unwrap_or(name.into()));
    let mut child =
        command.arg(knowledge).arg(log).args(["--row", &row.to_string()]).spawn().map_err(|error| {
            Error::new(
                ErrorKind::Io,
                format!("cannot start {PROGRAM} ({error}); install it beside ac-viewer or on the PATH"),
            )
        })?;
    std::thread::spawn(move || child.wait());
    Ok(())
}
