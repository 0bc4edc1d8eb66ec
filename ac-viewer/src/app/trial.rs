//! "Play it", whose runs are watched in ac-gameviewer.

use ac_ui::{
    kit,
    play_it::{Event, Question},
};

use super::Viewer;

impl Viewer {
    pub(super) fn start_trial(&mut self) {
        if let Some(document) = self.workspace.document() {
            self.play_it.ask(&self.ctx, document, Question::BeforeAndAfter);
        }
    }

    pub(super) fn show_trial(&mut self) {
        let event = self.play_it.show(&self.ctx, self.workspace.document());
        // There is room for only one task.
        if let Some(Event::Watch(knowledge, recording)) = event.filter(|_| !self.is_working()) {
            let work = move |_: &ac_core::Progress| {
                let copy = recording.with_file_name("trial copy.ac");
                knowledge.save(&copy)?;
                kit::launch("ac-gameviewer", [copy, recording])
            };
            self.start("Opening the run", work, |viewer, ()| {
                viewer.workspace.notices.info("Opening the run in ac-gameviewer.");
            });
        }
    }
}
