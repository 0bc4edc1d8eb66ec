//! The question that a window has open. Its answer is a command, which joins the queue.

use std::path::PathBuf;

use ac_core::Knowledge;
use egui::Context;

use super::{Shell, ShellCommand};
use crate::{
    kit::{FileDialog, Reply},
    naming::NameDialog,
};

/// A question whose answer is a command `C`.
pub trait Dialog<C> {
    /// Called in every frame until it is answered or cancelled.
    fn show(&mut self, ctx: &Context) -> Reply<C>;

    /// Whether work is going on that will change what it shows.
    fn is_busy(&self) -> bool {
        false
    }
}

impl<C, F: FnMut(&Context) -> Reply<C>> Dialog<C> for F {
    fn show(&mut self, ctx: &Context) -> Reply<C> {
        self(ctx)
    }
}

impl<C: From<ShellCommand> + Clone + PartialEq> Shell<C> {
    /// Opens a dialog, in place of any other.
    pub fn open_dialog(&mut self, dialog: impl Dialog<C> + 'static) {
        self.dialog = Some(Box::new(dialog));
    }

    /// Asks for a path, of which `then` makes a command.
    pub fn ask_for_path(&mut self, mut dialog: FileDialog, then: impl Fn(PathBuf) -> C + 'static) {
        self.open_dialog(move |ctx: &Context| dialog.show(ctx).map(&then));
    }

    /// Asks for display names for an attribute's values, beginning with `value`. Recordings are looked for in
    /// `folders`. `then` is given the knowledge with the new names, and what to call the change.
    pub fn ask_for_names(
        &mut self,
        attribute: &str,
        value: &str,
        folders: Vec<PathBuf>,
        then: impl Fn(Knowledge, String) -> C + 'static,
    ) {
        let Some(knowledge) = self.workspace.knowledge() else { return };
        let bundled = self.program.bundled_recording;
        if let Some(mut names) = NameDialog::new(knowledge, attribute, value, folders, bundled) {
            self.open_dialog(move |ctx: &Context| names.show(ctx).map(|named| then(named, names.label())));
        }
    }

    /// Whether a dialog, or a question about saving, is open.
    pub fn is_asking(&self) -> bool {
        self.dialog.is_some() || self.workspace.is_asking()
    }

    /// Takes back whatever is being asked.
    pub fn dismiss(&mut self) {
        self.dialog = None;
        self.listing_shortcuts = false;
        self.workspace.dismiss();
    }

    pub(super) fn show_dialog(&mut self) {
        let Some(dialog) = &mut self.dialog else { return };
        match dialog.show(&self.ctx) {
            Reply::Pending => return,
            Reply::Cancelled => {}
            Reply::Given(command) => self.queue.push_back(command),
        }
        self.dialog = None;
        self.ctx.request_repaint();
    }
}
