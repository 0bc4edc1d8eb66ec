//! The buttons that move through the recording, and the search box.

use ac_core::words;
use ac_ui::{
    theme::Palette,
    widgets::{self, fields},
};
use egui::{Align, Button, Layout, RichText, Ui, WidgetType, vec2};

use crate::{
    command::{Command, Mark},
    playhead::{SPEEDS, clock},
    session::Session,
};

pub(crate) fn show(ui: &mut Ui, session: &mut Session, commands: &mut Vec<Command>) {
    ui.horizontal(|ui| {
        ui.scope(|ui| buttons(ui, session, commands));
        let speed = &mut session.playhead.speed;
        let list = fields::choice(
            ui,
            "Speed",
            62.0,
            speed,
            format!("{speed}×"),
            SPEEDS.map(|it| (it, format!("{it}×"))),
        );
        *speed = list.inner.unwrap_or(*speed);
        list.response.on_hover_text("Speed (Up and Down)");
        crate::team::chooser(ui, &session.game, commands);
        let (row, game) = (session.row(), &session.game);
        ui.monospace(format!("{} / {}", clock(row, game.rate), clock(game.table.rows, game.rate)));
        ui.weak("row");
        let last = game.table.rows.saturating_sub(1) as u32;
        commands
            .extend(fields::number(ui, "Row", row as u32, 0..=last).map(|row| Command::GoTo(row as usize)));
        widgets::at_right(ui, |ui| {
            let marked = session.bookmarks.names().contains_key(&session.decision_row());
            let text = RichText::new(if marked { "★ Bookmarked" } else { "☆ Bookmark" });
            let button = ui.button(if marked { text.color(Palette::of(ui).lit) } else { text });
            commands.extend(
                button.on_hover_text("Set or remove a bookmark (M)").clicked().then_some(Command::Bookmark),
            );
            search_box(ui, session, commands);
        });
    });
}

fn buttons(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    let play = if session.playhead.is_playing() { ("⏸", "Pause") } else { ("▶", "Play") };
    ui.spacing_mut().item_spacing.x = 3.0;
    for ((symbol, name), key, command) in [
        (("⏮", "Previous decision"), "Left", Command::Previous(Mark::Decision)),
        (("⏴", "Previous frame"), "comma", Command::Step(-1)),
        (play, "Space", Command::Play),
        (("⏵", "Next frame"), "full stop", Command::Step(1)),
        (("⏭", "Next decision"), "Right", Command::Next(Mark::Decision)),
    ] {
        let palette = Palette::of(ui);
        let button = match command {
            Command::Play => Button::new(RichText::new(symbol).color(palette.canvas))
                .fill(palette.accent)
                .min_size(vec2(44.0, 24.0)),
            _ => Button::new(symbol).min_size(vec2(28.0, 24.0)),
        };
        let response = fields::named(ui.add(button), WidgetType::Button, name);
        commands.extend(response.on_hover_text(format!("{name} ({key})")).clicked().then_some(command));
    }
}

fn search_box(ui: &mut Ui, session: &mut Session, commands: &mut Vec<Command>) {
    let (search, knowledge) = (&mut session.search, session.game.knowledge());
    let size = vec2((ui.available_width() * 0.6).min(330.0), 24.0);
    let mut text = search.text.clone();
    let field = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        search.field.show(ui, "A selector, such as action = …", &mut text, knowledge, false)
    });
    let response = field.inner;
    if std::mem::take(&mut search.wants_focus) {
        response.request_focus();
    }
    if text != search.text {
        commands.push(Command::Search(text));
    }
    let entered = search.field.submitted();
    let remark = match &search.found {
        Ok(_) if search.text.trim().is_empty() => RichText::new("Find").weak(),
        Ok(rows) => {
            commands.extend(entered.then_some(Command::Next(Mark::Match)));
            RichText::new(format!("{} found", words::thousands(rows.len()))).weak()
        }
        Err(error) => RichText::new(&error.cause).color(Palette::of(ui).danger),
    };
    ui.add(egui::Label::new(remark).truncate());
}
