//! Changes to how play is shown, which change no decision: the stage, and the names of values.

use ac_core::{Result, stage::StageChange};
use ac_ui::naming::NameDialog;

use super::{GameViewer, dialogs::Dialog};

impl GameViewer {
    pub(super) fn change_stage(&mut self, change: &StageChange) -> Result<()> {
        let Some(knowledge) = self.knowledge() else { return Ok(()) };
        let changed = knowledge.with_profile(change.apply(knowledge.profile())?)?;
        self.commit(changed, &change.to_string(), None);
        Ok(())
    }

    pub(super) fn ask_for_names(&mut self, attribute: &str, value: &str) {
        // The names must not land on knowledge that is still being opened.
        self.opening = None;
        let Some(knowledge) = self.knowledge() else { return };
        let sample = ac_samples::boxing::sample_recording;
        let dialog = NameDialog::new(knowledge, attribute, Some(value), self.places(), sample);
        self.dialog = dialog.map(|dialog| Dialog::Names(Box::new(dialog)));
    }
}
