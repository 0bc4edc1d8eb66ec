//! The question that is open, and what its answer does.

use std::path::PathBuf;

use ac_ui::{
    kit::{self, FileDialog, Reply},
    naming::NameDialog,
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
    Names(Box<NameDialog>),
}

impl Viewer {
    pub(super) fn show_dialog(&mut self) {
        // An answer may start a task, and there is only room for one.
        let Some(mut dialog) = self.dialog.take_if(|_| self.task.job.is_none()) else { return };
        let ctx = self.ctx.clone();
        let reply = match &mut dialog {
            Dialog::Path(dialog, purpose) => {
                dialog.show(&ctx).map(|path| self.use_path(path, purpose.clone()))
            }
            Dialog::Prefer(path, cause) => ask_preference(&ctx, cause)
                .map(|side| self.run_edit_command(EditCommand::Merge(path.clone(), Some(side)))),
            Dialog::Author(author) => author.show(&ctx).map(|command| self.run_edit_command(command)),
            Dialog::Generalize(form) => form.show(&ctx).map(|command| self.run_edit_command(command)),
            Dialog::Names(names) => names.show(&ctx).map(|named| self.use_names(named, &names.label())),
        };
        match reply {
            Reply::Pending => self.dialog = Some(dialog),
            _ => ctx.request_repaint(),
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
