//! The commands that come from keys, dialogs and dropped files. The boxer's own keys are the `keyboard`'s.

use ac_ui::kit::{self, FileDialog, Reply};
use egui::{Context, Key, Modifiers, ViewportCommand};

use super::{Command, Game, Phase};
use crate::takeover::{Coaching, LEAP};

impl Game {
    pub(super) fn read_commands(&mut self, ctx: &Context) -> Vec<Command> {
        let mut commands: Vec<_> = kit::dropped(ctx).into_iter().take(1).map(Command::Open).collect();
        if ctx.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Q)) {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        if self.dialog.is_some() {
            commands.extend(FileDialog::take(&mut self.dialog, ctx).pop().map(Command::Open));
        } else if let Some(mut question) = self.question.take() {
            match question.show(ctx) {
                Reply::Pending => self.question = Some(question),
                Reply::Cancelled => {}
                Reply::Given(training) => commands.push(Command::Train(training)),
            }
        } else {
            commands.extend(self.key_command(ctx));
        }
        commands
    }

    fn key_command(&self, ctx: &Context) -> Option<Command> {
        let pressed = |key| ctx.input(|input| input.key_pressed(key));
        // A key that is held down must not take over and hand back by turns.
        let struck = |wanted| {
            let is_it = |event: &_| matches!(event, egui::Event::Key { key, pressed: true, repeat: false, .. } if *key == wanted);
            ctx.input(|input| input.events.iter().any(is_it))
        };
        let left_window = ctx.input(|input| input.events.contains(&egui::Event::WindowFocused(false)));
        let has_taken_over = self.takeover.is_some();
        if pressed(Key::Enter) && ctx.memory(|memory| memory.focused().is_none()) {
            Some(if has_taken_over && self.phase == Phase::Paused {
                Command::Coach(Coaching::HandBack)
            } else {
                Command::Fight
            })
        } else if pressed(Key::Escape) || left_window && (!self.watching || has_taken_over) {
            Some(Command::Pause)
        } else if struck(Key::H) {
            Some(Command::Coach(if has_taken_over { Coaching::HandBack } else { Coaching::TakeOver }))
        } else if struck(Key::B) {
            Some(Command::Coach(if has_taken_over {
                Coaching::TakeItBack
            } else {
                Coaching::GoBack(self.past.back() + LEAP)
            }))
        } else {
            None
        }
    }
}
