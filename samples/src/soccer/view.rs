//! The pitch as one side sees it, with what any player can tell at a glance. Scripts and agents get the same.

use super::game::{GOAL, Pitch, Player, Position, REACH, REACH_HEIGHT, Side, TICK, TOP_SPEED, Vector};

/// In a view, the side that looks is always blue.
pub(crate) const US: Side = Side::Blue;
pub(crate) const THEM: Side = Side::Red;

/// A loose ball's path is foreseen for this many ticks.
const FORESIGHT: usize = 25;
/// A player gets to the ball as if they had first gone on as they were for this many seconds.
const MOMENTUM: f64 = 0.2;

/// Where and when a player can first get to the ball.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Meeting {
    pub(crate) at: Vector,
    pub(crate) seconds: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    pub(crate) pitch: Pitch,
    /// For each of our outfield players.
    meetings: [Meeting; 4],
}

impl View {
    /// `pitch` is already as the side sees it.
    pub(crate) fn new(pitch: Pitch) -> Self {
        Self {
            pitch,
            meetings: Position::OUTFIELD.map(|position| meet(&pitch, pitch.player((US, position)))),
        }
    }

    pub(crate) fn ours(&self, position: Position) -> &Player {
        self.pitch.player((US, position))
    }

    pub(crate) fn theirs(&self, position: Position) -> &Player {
        self.pitch.player((THEM, position))
    }

    pub(crate) fn has_ball(&self, me: Position) -> bool {
        self.pitch.holder == Some((US, me))
    }

    pub(crate) fn meeting(&self, me: Position) -> Meeting {
        self.meetings[me as usize]
    }

    /// Whether the ball is there to be won, and no team-mate can get to it sooner.
    pub(crate) fn is_first_to_ball(&self, me: Position) -> bool {
        let pitch = &self.pitch;
        let is_out_of_reach = match pitch.holder {
            Some((side, position)) => side == US || position == Position::Keeper || pitch.restart.is_some(),
            None => pitch.restart.is_some() && pitch.possession == THEM,
        };
        !is_out_of_reach && self.meetings.iter().all(|other| other.seconds >= self.meeting(me).seconds)
    }

    /// Where the ball will next be played, as far as our side can tell.
    pub(crate) fn focus(&self) -> Vector {
        let first = self.meetings.iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds));
        match first {
            Some(meeting) if self.pitch.holder.is_none() && self.pitch.possession == US => meeting.at,
            _ => self.pitch.ball.at,
        }
    }

    /// Where the nearest outfield opponent is.
    pub(crate) fn nearest_opponent(&self, place: Vector) -> Vector {
        let places = Position::OUTFIELD.map(|position| self.theirs(position).at);
        places.into_iter().min_by(|a, b| a.distance(place).total_cmp(&b.distance(place))).unwrap_or(place)
    }

    /// By how much a ground pass to a team-mate would clear the opponents.
    pub(crate) fn lane(&self, to: Position) -> f64 {
        self.pitch.clearance(THEM, self.pitch.ball.at, self.ours(to).at)
    }

    /// The same for the way to the goal.
    pub(crate) fn goal_lane(&self) -> f64 {
        self.pitch.clearance(THEM, self.pitch.ball.at, GOAL)
    }

    /// How far a player is from the nearest opponent.
    pub(crate) fn room(&self, position: Position) -> f64 {
        self.pitch.room(THEM, self.ours(position).at)
    }
}

fn meet(pitch: &Pitch, player: &Player) -> Meeting {
    let start = player.at + player.velocity * MOMENTUM;
    let delay = f64::from(player.off_balance) * super::game::FRAME;
    let mut ball = pitch.ball;
    let mut seconds = 0.0;
    if pitch.holder.is_some() {
        // A dribbler may turn at any time, so only a little of their run is foreseen.
        ball.at += ball.velocity * (start.distance(ball.at) / TOP_SPEED).min(0.6);
    } else {
        for _ in 0..FORESIGHT {
            ball.advance(TICK);
            seconds += TICK;
            let range = REACH / 2.0 + TOP_SPEED * (seconds - MOMENTUM - delay).max(0.0);
            if ball.height <= REACH_HEIGHT && start.distance(ball.at) <= range {
                break;
            }
        }
    }
    let running = start.distance(ball.at) / TOP_SPEED + delay;
    // Of two who get there in the same tick, the nearer is first.
    Meeting { at: ball.at.inside(0.0), seconds: running.max(seconds) + 0.1 * running }
}
