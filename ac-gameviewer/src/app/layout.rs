//! Where each part of the window goes.

use ac_ui::{edits, shell, stage, studio::Outcome, theme::Palette, widgets};
use egui::{Align, CentralPanel, Frame, Layout, Margin, Panel, Rect, Ui, UiBuilder};

use super::GameViewer;
use crate::{command::Command, plots, timeline, transport};

impl GameViewer {
    /// Returns a place for messages, clear of the timeline and the pages.
    pub(super) fn lay_out(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) -> Rect {
        if !self.shell.studio.hides_menus() {
            Panel::top("menu").show(ui, |ui| self.menu_bar(ui, commands));
        }
        let covered = self.shell.studio.is_open();
        match self.shell.show_studio(ui) {
            Some(Outcome::Follow(path)) => commands.push(Command::open(path)),
            Some(Outcome::Closed) => self.recordings.refresh(),
            Some(Outcome::Made) | None => {}
        }
        if covered {
            return self.shell.ctx.content_rect().shrink(72.0);
        }
        let (Some(document), Some(session)) = (self.shell.document(), &mut self.session) else {
            return CentralPanel::default().show(ui, |ui| self.welcome(ui, commands)).response.rect;
        };
        session.playhead.advance(ui.ctx(), session.game.rate);
        let padded = Frame::side_top_panel(ui.style()).inner_margin(Margin::symmetric(8, 6));
        Panel::bottom("timeline").frame(padded).resizable(false).show(ui, |ui| {
            transport::show(ui, session, commands);
            timeline::show(ui, session, commands);
        });
        Panel::right("side").frame(padded).default_size(490.0).size_range(480.0..=900.0).show(ui, |ui| {
            // A panel grows to fit its contents and never shrinks again, so they are kept from touching it.
            let room = ui.available_rect_before_wrap();
            let mut page = ui.new_child(UiBuilder::new().max_rect(room));
            self.panels.side(&mut page, document, session, commands);
            ui.advance_cursor_after_rect(room);
        });
        let (left, height) = (ui.available_rect_before_wrap(), ui.available_height());
        Panel::bottom("lower")
            .frame(padded)
            .resizable(true)
            .default_size(height * 0.39)
            .size_range(34.0..=(height - 200.0).max(34.0))
            .show(ui, |ui| {
                self.panels.lower(ui, session, &self.shell, commands);
            });
        CentralPanel::default().frame(padded).show(ui, |ui| {
            self.banners(ui, commands);
            self.live_banner(ui, commands);
            let Some(session) = &self.session else { return };
            match &session.game.stage {
                Ok(Some(stage)) => self.panels.stage(ui, session, stage, commands),
                _ => plots::show(ui, session, commands),
            }
        });
        left
    }

    fn banners(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let (palette, Some(session)) = (Palette::of(ui), &self.session) else { return };
        let document = self.shell.document().filter(|_| !self.shell.is_opening());
        if document.is_some_and(|document| shell::banners(ui, document, commands)) {
            commands.push(Command::ShowBans);
        }
        if session.game.is_rate_assumed {
            widgets::banner(ui, palette.lit, |ui| {
                ui.horizontal_wrapped(|ui| {
                    ui.label("How many rows does the game write in a second?");
                    commands.extend(stage::rate_field(ui, "Rows a second", None).map(Command::Stage));
                    ui.weak("The log does not tell, so the clock takes 60.");
                });
            });
        }
        let mut banner = |colour, text: &str, button: Option<(&str, Command)>| {
            widgets::banner(ui, colour, |ui| {
                ui.horizontal_wrapped(|ui| {
                    ui.label(text);
                    commands.extend(
                        button.filter(|(label, _)| ui.link(*label).clicked()).map(|(_, command)| command),
                    );
                });
            });
        };
        if let Some((log, _)) = self.trail.last() {
            let text = format!("This is the trainer's recording, {}.", session.game.table.log.name());
            banner(palette.lit, &text, Some((&format!("Back to {}", log.name()), Command::Back)));
        }
        if let Some(part) = session.game.replay.held_out_part {
            let text =
                format!("This is the only recording learned, so each {part} of it is held out in turn.");
            banner(palette.accent, &text, Some(("Include every step", Command::IncludeSelf)));
        } else if session.game.learned_from {
            let (text, button) = match session.game.inputs.include_self {
                true => (
                    "This recording matches its own steps, so it looks better than new play would.",
                    "Leave them out",
                ),
                false => (
                    "The knowledge was learned from this recording, so its own steps are left out.",
                    "Include them",
                ),
            };
            banner(palette.accent, text, Some((button, Command::IncludeSelf)));
        }
        if let Err(error) = &session.game.stage {
            banner(palette.warning, &format!("The stage cannot be drawn: {error}"), None);
        }
    }

    /// The window with no recording in it.
    fn welcome(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let title =
            if self.knowledge().is_some() { "Open a recording to follow" } else { "No knowledge is open" };
        // A recording that does not fit is tried again whenever it grows, and the reason must stay in view.
        let chosen = shell::welcome(ui, title, self.is_opening() && self.trouble.is_none(), |ui| {
            if let Some(trouble) = &self.trouble {
                widgets::banner(ui, Palette::of(ui).danger, |ui| ui.label(trouble));
            }
            self.recording_list(ui, commands);
            let Some(document) = self.shell.document() else { return };
            ui.with_layout(Layout::top_down(Align::Min), |ui| edits::lapsed_list(ui, document.listed()));
            ui.add_space(8.0);
            commands.extend(
                widgets::primary(ui, "Choose a recording…").clicked().then_some(Command::OpenRecording),
            );
        });
        commands.extend(chosen.map(Command::Shell));
    }
}
