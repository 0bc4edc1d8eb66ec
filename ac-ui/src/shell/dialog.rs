//! The question that a window has open. Its answer is a command, which joins the queue.

use std::path::PathBuf;

use ac_core::{Edit, explore::Purpose};
use egui::Context;

use super::{Shell, ShellCommand};
use crate::{
    kit::{FileDialog, Reply},
    naming::NameDialog,
    rules::Builder,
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

/// The builder of a ban, and the edit that lifts the one which it replaces.
struct BanDialog(Builder, Option<Edit>);

impl<C: From<ShellCommand>> Dialog<C> for BanDialog {
    fn show(&mut self, ctx: &Context) -> Reply<C> {
        self.0.show(ctx).map(|text| {
            let label = if self.1.is_some() { "change a ban" } else { "add a ban" };
            ShellCommand::Edit(self.1.iter().cloned().chain([Edit::Ban(text)]).collect(), label.to_owned())
                .into()
        })
    }

    fn is_busy(&self) -> bool {
        self.0.is_busy()
    }
}

impl<C: From<ShellCommand> + Clone + PartialEq> Shell<C> {
    /// Opens a dialog about the open knowledge, in place of any other.
    pub fn open_dialog(&mut self, dialog: impl Dialog<C> + 'static) {
        // Its answer must not land on other knowledge.
        self.stop_opening();
        self.dialog = Some(Box::new(dialog));
    }

    /// Asks for a path, of which `then` makes a command.
    pub fn ask_for_path(&mut self, mut dialog: FileDialog, then: impl Fn(PathBuf) -> C + 'static) {
        self.dialog = Some(Box::new(move |ctx: &Context| dialog.show(ctx).map(&then)));
    }

    pub(super) fn ask_for_names(&mut self, attribute: &str, value: &str) {
        let Some(knowledge) = self.workspace.knowledge() else { return };
        let Some(mut names) = NameDialog::new(knowledge, attribute, value, self.whereabouts()) else {
            return;
        };
        let label = format!("Name values of {}", ac_core::words::excerpt(attribute));
        self.open_dialog(move |ctx: &Context| {
            names.show(ctx).map(|named| ShellCommand::Replace(Box::new(named), label.clone()).into())
        });
    }

    pub(super) fn ask_for_ban(&mut self, text: &str, lift: Option<Edit>) {
        let Some(knowledge) = self.workspace.knowledge() else { return };
        let builder =
            Builder::new(&self.ctx, "What must the agent never do?", text, knowledge, Purpose::Rule);
        self.open_dialog(BanDialog(builder, lift));
    }

    /// Whether a dialog, or a question about saving, is open.
    pub fn is_asking(&self) -> bool {
        self.dialog.is_some() || self.workspace.is_asking()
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
