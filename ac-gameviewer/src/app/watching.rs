//! Watching a game live: taking in its new rows, and saying whether the view is of now.

use ac_ui::{shell::ShellCommand, theme::Palette, widgets};
use egui::{Button, RichText, Ui};

use super::{
    GameViewer,
    opening::{Request, Source},
};
use crate::{command::Command, live::Live};

impl GameViewer {
    /// Watches the recording in view or, if none is, the one that could not be opened: the game may yet write it.
    pub(super) fn watch_recording(&mut self) {
        let is_opening = self.is_opening();
        let in_view = self.session.as_ref().map(|session| &session.game.table.log);
        let Some(log) = in_view.or(self.wanted.as_ref()).filter(|log| log.is_file()).cloned() else {
            self.live = None;
            return;
        };
        self.live.take_if(|live| live.path != log.path());
        let live = self.live.get_or_insert_with(|| Live::new(&self.shell.ctx, log.path()));
        let Some(session) = &mut self.session else {
            if !is_opening && self.shell.document().is_some() && live.file_changed() {
                // Its folder may be new, and so not yet watched.
                *live = Live::new(&self.shell.ctx, log.path());
                self.open(Request::of(Source::Log(log)));
            }
            return;
        };
        // New rows wait until the old ones have been followed again with the changed knowledge.
        if self.following.is_some() {
            return;
        }
        if let Some(game) = live.collect(&session.game) {
            if let Err(error) = session.grow(game, &self.shell.store) {
                self.shell.workspace.notices.error(error);
            }
            self.shell.ctx.request_repaint();
        }
        live.keep_up(&self.shell.ctx, &session.game);
    }

    pub(super) fn live_banner(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let (Some(live), Some(session)) = (&self.live, &self.session) else { return };
        let palette = Palette::of(ui);
        if let Some(trouble) = &live.trouble {
            let text = format!("The recording has changed, but cannot be read as it is now. {trouble}");
            widgets::banner(ui, palette.warning, |ui| ui.label(text));
        }
        // Once it has grown the line stays, so that the stage does not jump when the game pauses.
        if !session.has_grown {
            return;
        }
        ui.horizontal(|ui| {
            let behind = (session.game.table.rows - 1 - session.playhead.row()) as f64 / session.game.rate;
            if !session.playhead.is_at_now() {
                let button =
                    ui.add(Button::new("⏺ Back to now")).on_hover_text("Follow the game again (End)");
                commands.extend(button.clicked().then_some(Command::GoTo(usize::MAX)));
                ui.weak(format!("{behind:.1} s behind"));
            } else if live.is_growing() {
                ui.label(RichText::new("⏺ Live").color(palette.danger));
                ui.weak("Space holds this moment.");
            } else {
                ui.weak("⏺ Waiting for the game to write more");
            }
            if self.shell.workspace.is_unsaved() {
                let button = widgets::primary(ui, "Save for the game");
                let help = "A game that watches its knowledge file takes up your changes at once (Ctrl+S)";
                commands.extend(button.on_hover_text(help).clicked().then_some(ShellCommand::Save.into()));
            }
        });
    }
}
