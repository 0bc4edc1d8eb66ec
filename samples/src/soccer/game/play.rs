//! A match under way: kicks, tackles, saves, goals and restarts.

use super::{
    Action, Ball, FRAME, GOAL, HALF_GOAL, HALF_LENGTH, HALF_WIDTH, MATCH_TICKS, Order, Pitch, Player,
    Position, REACH, REACH_HEIGHT, Restart, Shirt, Side, TACKLE_REACH, TICK_FRAMES, TOP_SPEED, Vector,
    keeper,
};
use crate::common::dice::Dice;

const DRIBBLING_SPEED: f64 = 4.5;
/// A dribbled ball is this far in front of the player.
const AT_FEET: f64 = 0.5;
/// No two players' middles come nearer than this.
const BODY: f64 = 0.9;
const CROSSBAR: f64 = 2.2;
const KEEPER_REACH: f64 = 1.55;
/// A ball that is faster than this can be blocked or parried, but not held.
const HARD: f64 = 18.0;
const BLOCKING_REACH: f64 = 0.5;
/// An aim is at most this far from its target.
const WIDEST_AIM: f64 = 10.0;
/// Opponents stay this far from a restart, and from a keeper who holds the ball.
const RESTART_DISTANCE: f64 = 4.0;

// These are in frames.
const RESTART_TIME: u32 = 300;
const KEEPER_HOLDS: u32 = 60;
const BEFORE_SECOND_TOUCH: u32 = 24;
const AFTER_MISSED_TACKLE: u32 = 42;
const AFTER_LOSING_THE_BALL: u32 = 36;

/// Where a side stands for a kick-off, as it sees the pitch.
const LINE_UP: [Vector; 5] = [
    Vector::new(-13.0, 6.0),
    Vector::new(-13.0, -6.0),
    Vector::new(-4.0, 5.0),
    Vector::new(-4.0, -5.0),
    Vector::new(-23.5, 0.0),
];

/// Something that happened in a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)] // The fields are their names.
pub enum Event {
    /// An outfield player passed. The length is to where the pass was aimed.
    Pass { by: Shirt, length: f64, lofted: bool },
    /// A player shot.
    Shot { by: Shirt },
    /// A player tried a tackle.
    Tackle { by: Shirt, won: bool },
    /// A player took a loose ball that the other side had played.
    Interception { by: Shirt },
    /// A side scored.
    Goal { by: Side },
    /// A side was given a restart.
    Restart { kind: Restart, to: Side },
}

/// One match.
#[derive(Clone, Debug)]
pub struct Game {
    /// The players and the ball.
    pub pitch: Pitch,
    dice: Dice,
    ticks: u32,
    /// Who kicked the ball last. They cannot take it again at once.
    kicker: Option<Shirt>,
    /// What happened in the last tick.
    pub events: Vec<Event>,
}

fn shirts() -> impl Iterator<Item = Shirt> {
    Side::BOTH.into_iter().flat_map(|side| Position::ALL.map(|position| (side, position)))
}

impl Game {
    /// A match at its kick-off.
    pub fn new(seed: u64) -> Self {
        let pitch = Pitch {
            teams: Default::default(),
            ball: Ball::default(),
            holder: None,
            possession: Side::Blue,
            restart: None,
            since_touch: 0,
            goals: [0; 2],
        };
        let mut game = Self { pitch, dice: Dice::new(seed), ticks: 0, kicker: None, events: Vec::new() };
        let side = if game.dice.chance(50) { Side::Blue } else { Side::Red };
        game.kick_off(side);
        game
    }

    /// Whether time is up.
    pub fn is_over(&self) -> bool {
        self.ticks >= MATCH_TICKS
    }

    /// Plays one tick, given each side's orders for [`Position::OUTFIELD`]. A player with an illegal one stands.
    pub fn advance(&mut self, orders: [[Order; 4]; 2]) {
        self.events.clear();
        let mut runs = [[Vector::ZERO; 5]; 2];
        // The ball's holder acts first, so that neither side has the better of a pass and a tackle in one tick.
        let first = self.pitch.possession;
        for side in [first, first.other()] {
            for (position, order) in Position::OUTFIELD.into_iter().zip(orders[side as usize]) {
                runs[side as usize][position as usize] = self.begin((side, position), order);
            }
        }
        for _ in 0..TICK_FRAMES {
            self.play_frame(&mut runs);
        }
        self.ticks += 1;
    }

    /// Carries out a kick or a tackle, and gives the velocity that the player wants for this tick.
    fn begin(&mut self, shirt: Shirt, order: Order) -> Vector {
        let player = *self.pitch.player(shirt);
        if player.off_balance > 0 || !self.pitch.is_legal(shirt, order.action) {
            return Vector::ZERO;
        }
        let (side, position) = shirt;
        let aim = if order.aim.length().is_finite() {
            side.turn(order.aim.at_most(WIDEST_AIM))
        } else {
            Vector::ZERO
        };
        match order.action {
            Action::Stand => return Vector::ZERO,
            Action::Run(heading) => return side.turn(heading.vector()) * TOP_SPEED,
            Action::Tackle => self.tackle(shirt),
            Action::Pass(mate) => self.pass(shirt, position.mate(mate), aim, false),
            Action::Lob(mate) => self.pass(shirt, position.mate(mate), aim, true),
            Action::Shoot => {
                let target = self.miskick(shirt, side.turn(GOAL) + aim, 0.11);
                self.release(shirt, Ball::shot(self.pitch.ball.at, target));
                self.events.push(Event::Shot { by: shirt });
            }
        }
        player.velocity
    }

    /// As in most soccer games, a pass allows for the receiver's run.
    fn pass(&mut self, by: Shirt, to: Position, aim: Vector, lofted: bool) {
        let (from, mate) = (self.pitch.ball.at, self.pitch.player((by.0, to)));
        let distance = from.distance(mate.at);
        let seconds = if lofted { Ball::lob_time(distance) } else { Ball::pass_time(distance) };
        let target = (mate.at + mate.velocity * (0.4 * seconds) + aim).inside(1.0);
        let ball = if lofted {
            Ball::lobbed(from, self.miskick(by, target, 0.12))
        } else {
            Ball::passed(from, self.miskick(by, target, 0.05))
        };
        self.release(by, ball);
        if by.1 != Position::Keeper {
            self.events.push(Event::Pass { by, length: from.distance(target), lofted });
        }
    }

    /// Where a kick really goes. `error` is for each metre, and doubles for a kick straight behind the player.
    fn miskick(&mut self, by: Shirt, target: Vector, error: f64) -> Vector {
        let path = target - self.pitch.ball.at;
        let awkward = 1.5 - 0.5 * self.pitch.player(by).facing.dot(path.unit());
        target + (path.left() * self.dice.spread() + path * (0.5 * self.dice.spread())) * (error * awkward)
    }

    fn release(&mut self, by: Shirt, ball: Ball) {
        self.pitch.ball = ball;
        self.pitch.holder = None;
        self.pitch.restart = None;
        self.pitch.possession = by.0;
        self.pitch.since_touch = 0;
        self.kicker = Some(by);
    }

    fn take(&mut self, by: Shirt) {
        self.pitch.ball = Ball::rolling(self.pitch.ball.at, Vector::ZERO);
        self.pitch.holder = Some(by);
        self.pitch.possession = by.0;
        self.pitch.since_touch = 0;
    }

    /// It is likelier to succeed from near, and from the ball's side of the opponent.
    fn tackle(&mut self, by: Shirt) {
        let Some(holder) = self.pitch.holder else { return };
        let at = self.pitch.player(by).at;
        let distance = at.distance(self.pitch.ball.at);
        let is_shielded = self.pitch.player(holder).at.distance(at) < distance;
        let percent = (85.0 - 20.0 * distance) * if is_shielded { 0.6 } else { 1.0 };
        let won = distance <= TACKLE_REACH && self.dice.chance(percent as i32);
        if won {
            self.pitch.player_mut(holder).off_balance = AFTER_LOSING_THE_BALL;
            self.take(by);
        } else {
            self.pitch.player_mut(by).off_balance = AFTER_MISSED_TACKLE;
        }
        self.events.push(Event::Tackle { by, won });
    }

    fn play_frame(&mut self, runs: &mut [[Vector; 5]; 2]) {
        self.pitch.since_touch += 1;
        for side in Side::BOTH {
            runs[side as usize][Position::Keeper as usize] =
                side.turn(keeper::movement(&self.pitch.seen_by(side)));
        }
        for shirt in shirts() {
            self.move_player(shirt, runs[shirt.0 as usize][shirt.1 as usize]);
        }
        self.keep_apart();
        match self.pitch.holder {
            Some(holder) => self.carry(holder),
            None => {
                self.pitch.ball.advance(FRAME);
                self.contest();
            }
        }
        if self.pitch.since_touch > RESTART_TIME {
            self.pitch.restart = None;
        }
        self.check_lines();
    }

    fn move_player(&mut self, shirt: Shirt, run: Vector) {
        let (has_ball, ball) = (self.pitch.holder == Some(shirt), self.pitch.ball.at);
        let is_taking_restart = has_ball && self.pitch.restart.is_some();
        let player = self.pitch.player_mut(shirt);
        if is_taking_restart {
            player.velocity = Vector::ZERO;
            player.turn(-player.at);
        } else if player.off_balance > 0 {
            player.run(Vector::ZERO);
        } else if has_ball {
            player.run(run.at_most(DRIBBLING_SPEED));
            player.turn(if shirt.1 == Position::Keeper { -player.at } else { run });
        } else {
            player.run(run);
            player.turn(if run == Vector::ZERO { ball - player.at } else { run });
        }
    }

    fn keep_apart(&mut self) {
        let players = self.pitch.teams.as_flattened_mut();
        for later in 1..players.len() {
            for earlier in 0..later {
                let between = players[later].at - players[earlier].at;
                if between.dot(between) < BODY * BODY {
                    let push = between.unit() * ((BODY - between.length()) / 2.0);
                    players[later].at += push;
                    players[earlier].at += -push;
                }
            }
        }
        if self.pitch.restart.is_some() || matches!(self.pitch.holder, Some((_, Position::Keeper))) {
            let (ball, opponents) = (self.pitch.ball.at, self.pitch.possession.other());
            for player in &mut self.pitch.teams[opponents as usize][..Position::OUTFIELD.len()] {
                let short = RESTART_DISTANCE - player.at.distance(ball);
                player.at += (player.at - ball).unit() * short.clamp(0.0, 2.0 * TOP_SPEED * FRAME);
            }
        }
    }

    fn carry(&mut self, holder: Shirt) {
        let player = self.pitch.player(holder);
        let (side, position) = holder;
        if self.pitch.restart.is_none() {
            let at = player.at + player.facing * AT_FEET;
            // Only a player who leaves the pitch takes the ball out, so nobody loses it by turning round.
            let is_inside = position == Position::Keeper || player.at.inside(-REACH / 2.0) == player.at;
            self.pitch.ball = Ball::rolling(if is_inside { at.inside(0.0) } else { at }, player.velocity);
        }
        if position == Position::Keeper && self.pitch.since_touch >= KEEPER_HOLDS {
            let (mate, is_clear) = keeper::receiver(&self.pitch.seen_by(side));
            self.pass(holder, mate, Vector::ZERO, !is_clear);
        }
    }

    /// Gives a loose ball to the nearest player who can reach it.
    fn contest(&mut self) {
        let ball = self.pitch.ball;
        let is_hard = ball.velocity.length() > HARD;
        let mut nearest: Option<(Shirt, f64)> = None;
        for shirt in shirts() {
            let distance = self.pitch.player(shirt).at.distance(ball.at);
            if distance <= self.reach(shirt, is_hard) && nearest.is_none_or(|(_, least)| distance < least) {
                nearest = Some((shirt, distance));
            }
        }
        let Some((shirt, _)) = nearest else { return };
        if is_hard && (shirt.1 != Position::Keeper || self.dice.chance(50)) {
            let sideways = ball.velocity.left() * (0.5 * self.dice.spread());
            let onwards = ball.velocity * (0.35 * self.dice.spread() - 0.1);
            self.release(shirt, Ball::rolling(ball.at, onwards + sideways));
            return;
        }
        if shirt.0 != self.pitch.possession {
            self.events.push(Event::Interception { by: shirt });
        }
        self.take(shirt);
    }

    /// How near the ball must be for a player to play it. Negative if they cannot.
    fn reach(&self, shirt: Shirt, is_hard: bool) -> f64 {
        let (pitch, is_keeper) = (&self.pitch, shirt.1 == Position::Keeper);
        let is_barred = pitch.player(shirt).off_balance > 0
            || (self.kicker == Some(shirt) && pitch.since_touch < BEFORE_SECOND_TOUCH)
            || (pitch.restart.is_some() && shirt.0 != pitch.possession)
            || pitch.ball.height > if is_keeper { CROSSBAR } else { REACH_HEIGHT };
        if is_barred {
            -1.0
        } else if is_keeper {
            KEEPER_REACH
        } else if is_hard || pitch.since_touch < keeper::REACTION_FRAMES {
            BLOCKING_REACH
        } else {
            REACH
        }
    }

    fn check_lines(&mut self) {
        let Ball { at, height, .. } = self.pitch.ball;
        let attackers = if at.x > 0.0 { Side::Blue } else { Side::Red };
        if at.y.abs() > HALF_WIDTH {
            self.award(Restart::KickIn, self.pitch.possession.other(), at.inside(0.3));
        } else if at.x.abs() <= HALF_LENGTH {
            // The ball is in play.
        } else if at.y.abs() < HALF_GOAL && height < CROSSBAR {
            self.pitch.goals[attackers as usize] += 1;
            self.events.push(Event::Goal { by: attackers });
            self.kick_off(attackers.other());
        } else if self.pitch.possession == attackers {
            let keeper = (attackers.other(), Position::Keeper);
            self.award(Restart::GoalKick, keeper.0, self.pitch.player(keeper).at.inside(0.3));
            self.take(keeper);
        } else {
            self.award(Restart::Corner, attackers, Vector::new(at.x, HALF_WIDTH.copysign(at.y)).inside(0.3));
        }
    }

    fn award(&mut self, kind: Restart, to: Side, place: Vector) {
        self.pitch.ball = Ball::rolling(place, Vector::ZERO);
        self.pitch.holder = None;
        self.pitch.possession = to;
        self.pitch.restart = Some(kind);
        self.pitch.since_touch = 0;
        self.kicker = None;
        self.events.push(Event::Restart { kind, to });
    }

    fn kick_off(&mut self, to: Side) {
        for (side, position) in shirts() {
            let at = LINE_UP[position as usize] + Vector::new(self.dice.spread(), self.dice.spread());
            let facing = side.turn(Vector::new(1.0, 0.0));
            *self.pitch.player_mut((side, position)) =
                Player { at: side.turn(at), facing, ..Player::default() };
        }
        let taker = (to, if self.dice.chance(50) { Position::LeftForward } else { Position::RightForward });
        self.pitch.player_mut(taker).at = to.turn(Vector::new(-AT_FEET, 0.0));
        self.award(Restart::KickOff, to, Vector::ZERO);
        self.take(taker);
    }
}
