//! Giving display names to a category's values.

use ac_core::{Knowledge, explore::Change};
use ac_ui::naming::NameDialog;

use super::{Dialog, Viewer};

impl Viewer {
    pub(super) fn ask_for_names(&mut self, attribute: &str, value: &str) {
        let Some(document) = self.workspace.document() else { return };
        let folders = self.studio.library.folders(document.knowledge(), document.path());
        let sample = ac_samples::boxing::sample_recording;
        let dialog = NameDialog::new(document.knowledge(), attribute, Some(value), folders, sample);
        self.dialog = dialog.map(|dialog| Dialog::Names(Box::new(dialog)));
    }

    pub(super) fn use_names(&mut self, named: Knowledge, label: &str) {
        let Some(before) = self.knowledge() else { return };
        self.commit(Change::to(before, named, label, Vec::new()), format!("Done: {label}"));
        self.cover_names();
    }
}
