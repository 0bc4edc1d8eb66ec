//! The question that is open, and what its answer does.

use std::path::PathBuf;

use ac_ui::{
    kit::{self, FileDialog, Reply},
    widgets,
};

use super::{EditCommand, Purpose, Viewer};
use crate::panels::{Author, Generalize};

pub(super) enum Dialog {
    Path(FileDialog, Purpose),
    /// A file to merge, and how it disagrees with the open knowledge.
    Prefer(PathBuf, String),
    Author(Author),
    Generalize(Generalize),
}

impl Viewer {
    pub(super) fn show_dialog(&mut self) {
        // An answer may start a task, and there is only room for one.
        let Some(dialog) = self.dialog.take_if(|_| self.task.job.is_none()) else { return };
        let ctx = self.ctx.clone();
        match dialog {
            Dialog::Path(mut dialog, purpose) => match dialog.show(&ctx) {
                Reply::Given(path) => self.use_path(path, purpose),
                reply => self.keep_if_pending(&reply, Dialog::Path(dialog, purpose)),
            },
            Dialog::Prefer(path, cause) => match ask_preference(&ctx, &cause) {
                Reply::Given(side) => self.run_edit_command(EditCommand::Merge(path, Some(side))),
                reply => self.keep_if_pending(&reply, Dialog::Prefer(path, cause)),
            },
            Dialog::Author(mut author) => match author.show(&ctx) {
                Reply::Given(command) => self.run_edit_command(command),
                reply => self.keep_if_pending(&reply, Dialog::Author(author)),
            },
            Dialog::Generalize(mut generalize) => match generalize.show(&ctx) {
                Reply::Given(command) => self.run_edit_command(command),
                reply => self.keep_if_pending(&reply, Dialog::Generalize(generalize)),
            },
        }
    }

    fn keep_if_pending<T>(&mut self, reply: &Reply<T>, dialog: Dialog) {
        match reply {
            Reply::Pending => self.dialog = Some(dialog),
            _ => self.ctx.request_repaint(),
        }
    }
}

fn ask_preference(ctx: &egui::Context, cause: &str) -> Reply<usize> {
    kit::modal(ctx, "The two files disagree", 460.0, |ui| {
        ui.label("Their steps can be merged, but only one file's levels, filters and weights can hold.");
        widgets::note(ui, cause);
        kit::buttons(ui, &[("Keep mine", 0), ("Take theirs", 1)], "Cancel")
    })
}
