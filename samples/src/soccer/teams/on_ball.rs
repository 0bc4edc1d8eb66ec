//! What a scripted player does with the ball.

use super::tactics::Tactics;
use crate::common::dice::Dice;
use crate::soccer::game::{Action, GOAL, HALF_GOAL, HALF_WIDTH, Heading, Mate, Order, Position, Vector};
use crate::soccer::view::{THEM, View};

/// A team that hugs the line turns in towards the goal from this `x` on.
pub(super) const CROSSING_LINE: f64 = 11.0;
/// The ticks that it takes to get the ball under control and look up, as frames.
const FIRST_TOUCH_FRAMES: u32 = 12;
const RESTART_FRAMES: u32 = 48;
const SHORTEST_PASS: f64 = 4.0;
const SHORTEST_LOB: f64 = 12.0;

pub(super) fn choose(view: &View, me: Position, tactics: &Tactics, dice: &mut Dice) -> Order {
    let pitch = &view.pitch;
    if pitch.restart.is_some() {
        let is_ready = pitch.since_touch >= RESTART_FRAMES;
        return if is_ready { best_pass(view, me, tactics, dice).0 } else { Action::Stand.into() };
    }
    if has_shot(view, me, tactics) {
        return shot(view);
    }
    if pitch.since_touch >= FIRST_TOUCH_FRAMES {
        let (pass, worth) = best_pass(view, me, tactics, dice);
        // The nearer an opponent is, the worse a pass will do.
        if worth > 2.0 * (view.room(me).min(5.0) - 3.5) {
            return pass;
        }
    }
    Action::Run(dribble(view, me, tactics)).into()
}

fn has_shot(view: &View, me: Position, tactics: &Tactics) -> bool {
    let to_goal = GOAL - view.pitch.ball.at;
    let is_unhindered = view.room(me) > 3.0 && view.goal_lane() > 1.0;
    let range = if is_unhindered { tactics.shoots_from - 2.0 } else { tactics.shoots_from };
    to_goal.length() < range && to_goal.y.abs() < 1.3 * to_goal.x + 2.0
}

/// At the corner that the keeper leaves more open.
fn shot(view: &View) -> Order {
    let (ball, keeper) = (view.pitch.ball.at, view.theirs(Position::Keeper).at);
    let keeper_is_left = (GOAL - ball).left().dot(keeper - ball);
    Order::aimed(Action::Shoot, Vector::new(0.0, (HALF_GOAL - 0.7).copysign(-keeper_is_left)))
}

/// How good it is to have the ball at a place, in metres gained.
fn worth_of(place: Vector, tactics: &Tactics) -> f64 {
    let is_building_up = tactics.hugs_the_line && place.x < CROSSING_LINE;
    let width = if is_building_up { 0.5 * (place.y.abs() - HALF_WIDTH) } else { 0.0 };
    width - place.distance(GOAL)
}

fn best_pass(view: &View, me: Position, tactics: &Tactics, dice: &mut Dice) -> (Order, f64) {
    let ball = view.pitch.ball.at;
    let aim = Vector::new(tactics.through, 0.0);
    let mut best = (Action::Stand.into(), f64::NEG_INFINITY);
    for mate in Mate::ALL {
        let (to, place) = (me.mate(mate), view.ours(me.mate(mate)).at);
        let (length, room) = (ball.distance(place), view.room(to).min(6.0));
        let (liked, fussiness) = tactics.length;
        let worth = tactics.urge * (worth_of(place, tactics) - worth_of(ball, tactics)) + (room - 4.0)
            - fussiness * (length - liked).abs()
            + tactics.misjudgement * dice.spread();
        let risk = 8.0 * (0.5 - view.lane(to)).max(0.0) + 5.0 * (SHORTEST_PASS - length).max(0.0);
        let along_ground = worth + tactics.pass - risk;
        let through_air = worth + tactics.lob + (room - 4.0) - 3.0 * (SHORTEST_LOB - length).max(0.0);
        if along_ground > best.1 {
            best = (Order::aimed(Action::Pass(mate), aim * 0.5), along_ground);
        }
        if through_air > best.1 {
            best = (Order::aimed(Action::Lob(mate), aim), through_air);
        }
    }
    best
}

/// Towards the goal, or down the line, and round whoever is in the way.
fn dribble(view: &View, me: Position, tactics: &Tactics) -> Heading {
    let at = view.ours(me).at;
    let mut goal = GOAL - Vector::new(3.0, 0.0);
    if tactics.hugs_the_line && at.x < CROSSING_LINE {
        goal = Vector::new(at.x + 7.0, (HALF_WIDTH - 2.5).copysign(at.y));
    }
    let mut best = (Heading::Up, f64::NEG_INFINITY);
    for heading in Heading::ALL {
        let ahead = at + heading.vector() * 2.5;
        let worth = heading.vector().dot((goal - at).unit()) + 0.4 * view.pitch.room(THEM, ahead).min(3.5)
            - ahead.distance(ahead.inside(0.5));
        if worth > best.1 {
            best = (heading, worth);
        }
    }
    best.0
}
