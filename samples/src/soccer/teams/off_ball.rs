//! What a scripted player does without the ball: fetch it, press, mark, or get free.

use super::{on_ball::CROSSING_LINE, tactics::Tactics};
use crate::soccer::game::{Action, GOAL, Heading, Position, Vector};
use crate::soccer::view::{US, View};

/// A player stops this near to their place, and sets off again when it is this far.
const ARRIVED: f64 = 0.8;
const STRAYED: f64 = 1.8;

/// `last` is what the player did in the tick before.
pub(super) fn choose(view: &View, me: Position, tactics: &Tactics, last: Action) -> Action {
    let (pitch, player) = (&view.pitch, view.ours(me));
    if pitch.is_legal((US, me), Action::Tackle) && player.at.distance(pitch.ball.at) < tactics.tackles_from {
        return Action::Tackle;
    }
    if tactics.swarms || view.is_first_to_ball(me) {
        let mut place = view.meeting(me).at;
        if pitch.holder.is_some() {
            place += (-GOAL - place).at_most(1.0);
        }
        return head_for(view, me, place, 0.3, last);
    }
    let place = if pitch.possession == US { attack(view, me, tactics) } else { defend(view, me, tactics) };
    head_for(view, me, place.inside(1.5), if last == Action::Stand { STRAYED } else { ARRIVED }, last)
}

fn head_for(view: &View, me: Position, place: Vector, near_enough: f64, last: Action) -> Action {
    let player = view.ours(me);
    let way = place - (player.at + player.velocity * 0.2);
    match last {
        _ if way.length() < near_enough => Action::Stand,
        // Nobody moves a joystick for a few degrees.
        Action::Run(heading) if heading.vector().dot(way.unit()) > 0.87 => last,
        _ => Action::Run(Heading::towards(way)),
    }
}

fn attack(view: &View, me: Position, tactics: &Tactics) -> Vector {
    let ball = view.focus();
    let line = if me.is_forward() { tactics.forwards } else { tactics.defenders };
    let (lowest, highest) = line.between;
    let mut place = Vector::new(
        (ball.x + line.ahead).clamp(lowest, highest),
        me.flank() * line.wide + ball.y * line.drift,
    );
    if tactics.hugs_the_line && me.is_forward() && ball.x > CROSSING_LINE - 7.0 && ball.y * me.flank() < 0.0 {
        // Come in to the far post, for the cross.
        place.y = 3.0 * me.flank();
    }
    if !me.is_forward() {
        // A defender never leaves the opposite forward alone behind them.
        place.x = place.x.min(view.theirs(me.opposite()).at.x - 1.0);
    }
    let away = place - view.nearest_opponent(view.ours(me).at);
    place + away.unit() * (4.0 - away.length()).max(0.0)
}

fn defend(view: &View, me: Position, tactics: &Tactics) -> Vector {
    let ball = view.pitch.ball.at;
    if me.is_forward() {
        return Vector::new(
            (ball.x + tactics.forwards_stay).clamp(-15.0, 12.0),
            4.0 * me.flank() + 0.4 * ball.y,
        );
    }
    // Between the opposite forward and the goal, and never further up than the ball.
    let opponent = view.theirs(me.opposite()).at;
    let place = opponent + view.theirs(me.opposite()).velocity * 0.4 + (-GOAL - opponent).at_most(2.5);
    Vector::new(place.x.min(ball.x - 3.0).max(-22.0), 0.85 * place.y)
}
