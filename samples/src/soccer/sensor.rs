//! What one outfield player sees, as a row. It is all that an agent is told, and all that a recording holds.

use std::sync::LazyLock;

use ac_core::{Columns, Row};

use super::game::{FRAME, Mate, Order, Pitch, Position, Restart, Vector};
use super::view::{THEM, US, View};

/// The columns of an order's aim.
pub(super) const AIM: [&str; 2] = ["aim_x", "aim_y"];

/// In the order in which [`Sensor::read`] fills them. docs/soccer.md says what each is.
#[rustfmt::skip]
const NAMES: [&str; 59] = [
    "match", "frame", "player", "role", "side", "goals_for", "goals_against",
    "possession", "restart", "since_touch", "is_forward", "has_ball", "first_to_ball",
    "self_x", "self_y", "self_vx", "self_vy",
    "ball_x", "ball_y", "ball_vx", "ball_vy", "ball_height",
    "partner_x", "partner_y", "flank_x", "flank_y", "diagonal_x", "diagonal_y", "keeper_x", "keeper_y",
    "opp1_x", "opp1_y", "opp2_x", "opp2_y", "opp3_x", "opp3_y", "opp4_x", "opp4_y", "opp_keeper_x", "opp_keeper_y",
    "opp1_vx", "opp1_vy", "nearest_x", "nearest_y", "play_x", "play_y",
    "meet_x", "meet_y",
    "partner_lane", "partner_room", "flank_lane", "flank_room", "diagonal_lane", "diagonal_room", "goal_lane", "room",
    "action", AIM[0], AIM[1],
];
const ACTION: usize = NAMES.len() - 3;

/// The columns of a soccer recording.
pub fn columns() -> Columns {
    static COLUMNS: LazyLock<Columns> = LazyLock::new(|| Columns::new(NAMES));
    COLUMNS.clone()
}

/// One player's row.
pub(super) struct Sensor {
    me: Position,
    pub(super) row: Row,
    /// The column to fill next.
    next: usize,
}

impl Sensor {
    pub(super) fn new(me: Position) -> Self {
        Self { me, row: Row::new(&columns()), next: 0 }
    }

    /// Fills the row with the state before a tick, and no action.
    pub(super) fn read(&mut self, view: &View, match_number: u32, frame: u32) {
        let (me, pitch) = (self.me, &view.pitch);
        self.next = 0;
        self.number(match_number.into());
        self.number(frame.into());
        self.text(me.name());
        self.text(if me.is_forward() { "forward" } else { "defender" });
        self.text(if me.flank() > 0.0 { "left" } else { "right" });
        self.number(pitch.goals[US as usize].into());
        self.number(pitch.goals[THEM as usize].into());
        self.text(possession(pitch, me));
        self.text(restart_name(pitch.restart));
        self.number(f64::from(pitch.since_touch) * FRAME);
        self.flag(me.is_forward());
        self.flag(view.has_ball(me));
        self.flag(view.is_first_to_ball(me));
        self.read_bodies(view);
        self.read_glances(view);
        debug_assert_eq!(self.next, ACTION);
        self.set_order(None);
    }

    fn read_bodies(&mut self, view: &View) {
        let (me, ball) = (self.me, &view.pitch.ball);
        self.vector(view.ours(me).at);
        self.vector(view.ours(me).velocity);
        self.vector(ball.at);
        self.vector(ball.velocity);
        self.number(ball.height);
        for mate in Mate::ALL {
            self.vector(view.ours(me.mate(mate)).at);
        }
        self.vector(view.ours(Position::Keeper).at);
        self.vector(view.theirs(me.opposite()).at);
        for mate in Mate::ALL {
            self.vector(view.theirs(me.opposite().mate(mate)).at);
        }
        self.vector(view.theirs(Position::Keeper).at);
        self.vector(view.theirs(me.opposite()).velocity);
    }

    /// What only matters with the ball is missing without it.
    fn read_glances(&mut self, view: &View) {
        let me = self.me;
        self.vector(view.nearest_opponent(view.ours(me).at));
        self.vector(view.focus());
        self.vector(view.meeting(me).at);
        if view.has_ball(me) {
            for mate in Mate::ALL {
                self.number(view.lane(me.mate(mate)));
                self.number(view.room(me.mate(mate)));
            }
            self.number(view.goal_lane());
            self.number(view.room(me));
        } else {
            self.skip(8);
        }
    }

    /// Says what the player did. `None` is for a player who could not act.
    pub(super) fn set_order(&mut self, order: Option<Order>) {
        self.next = ACTION;
        let Some(order) = order else { return self.skip(3) };
        self.text(order.action.name());
        if order.action.is_kick() { self.vector(order.aim) } else { self.skip(2) }
    }

    /// To two decimals, so that a file holds exactly what the agent saw.
    fn number(&mut self, number: f64) {
        self.row.set_number(self.next, (number * 100.0).round() / 100.0 + 0.0);
        self.next += 1;
    }

    fn vector(&mut self, vector: Vector) {
        self.number(vector.x);
        self.number(vector.y);
    }

    fn flag(&mut self, flag: bool) {
        self.number(u8::from(flag).into());
    }

    fn text(&mut self, text: &str) {
        self.row.set_text(self.next, text);
        self.next += 1;
    }

    fn skip(&mut self, columns: usize) {
        for _ in 0..columns {
            self.row.set_number(self.next, f64::NAN);
            self.next += 1;
        }
    }
}

fn possession(pitch: &Pitch, me: Position) -> &'static str {
    match pitch.holder {
        Some(holder) if holder == (US, me) => "mine",
        Some((US, _)) => "ours",
        Some((THEM, Position::Keeper)) => "their_keeper",
        Some((THEM, _)) => "theirs",
        None if pitch.possession == US => "our_pass",
        None => "their_pass",
    }
}

fn restart_name(restart: Option<Restart>) -> &'static str {
    match restart {
        None => "in_play",
        Some(Restart::KickOff) => "kick_off",
        Some(Restart::KickIn) => "kick_in",
        Some(Restart::Corner) => "corner",
        Some(Restart::GoalKick) => "goal_kick",
    }
}
