//! Following one player of a recording that holds several.

use ac_ui::widgets::fields;
use egui::Ui;

use crate::{command::Command, game::Game, session::Session};

const EVERYONE: &str = "Everyone in turn";

impl Game {
    /// The followed player's row that is `steps` frames on from `row`. With nobody followed, a frame is a row.
    pub(crate) fn step(&self, row: usize, steps: isize) -> usize {
        match self.lineup.as_ref().zip(self.player) {
            Some((lineup, player)) => lineup.step(player, row, steps),
            None => row.saturating_add_signed(steps),
        }
    }

    /// Whose row this is, if the recording holds several players.
    pub(crate) fn player_of(&self, row: usize) -> Option<usize> {
        self.lineup.as_ref()?.player_of(row)
    }
}

impl Session {
    /// The row that the stage and the pages show: the followed player's, at the playhead's moment.
    pub(crate) fn row(&self) -> usize {
        self.game.step(self.playhead.row(), 0)
    }

    /// Goes to a row that was named, such as a bookmark's, and follows its player if it is another's.
    pub(crate) fn visit(&mut self, row: usize) {
        // Row 0 is where Home goes, which is the start for every player.
        if let Some(player) = self.game.player_of(row).filter(|_| row > 0 && self.game.player.is_some()) {
            self.follow(Some(player));
        }
        self.playhead.go_to(row);
    }
}

/// The menu of players, if there are several.
pub(crate) fn chooser(ui: &mut Ui, game: &Game, commands: &mut Vec<Command>) {
    let Some(names) = game.lineup.as_ref().map(|lineup| &lineup.names) else { return };
    let shown = game.player.map_or(EVERYONE, |player| &names[player]);
    let players = names.iter().enumerate().map(|(player, name)| (Some(player), name.as_str()));
    let list = fields::choice(
        ui,
        "Player",
        100.0,
        &game.player,
        ac_core::words::excerpt(shown),
        players.chain([(None, EVERYONE)]),
    );
    commands.extend(list.inner.map(Command::FollowPlayer));
    list.response.on_hover_text("Whose decisions are shown. You can also click a player on the stage");
}
