//! One bout, frame by frame.

use super::{
    Action, BODY_RADIUS, BOUT_FRAMES, Blow, FRAME_RATE, Fighter, Kind, Landing, Point, Punch, Stun, Target,
    Totals, strike::Strike,
};
use crate::common::Side;
use crate::common::dice::Dice;

/// The least distance between the boxers' centres.
const TOUCHING: i32 = 2 * BODY_RADIUS + 60;
const CLINCH_FRAMES: i32 = 80;

/// How a bout ended for the blue boxer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Red was knocked out.
    Win,
    /// Blue was knocked out.
    Loss,
    /// Time ran out, or both fell at once.
    Draw,
}

/// A finished bout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoutResult {
    /// How it ended for the blue boxer.
    pub verdict: Verdict,
    /// How long it lasted.
    pub frames: u32,
    /// What blue and red did.
    pub totals: [Totals; 2],
    /// The health that each had left, from [`FULL`](super::FULL) down to 0.
    pub health: [i32; 2],
}

impl BoutResult {
    /// Blue's health less red's at the end, from -100 to 100. Unlike the verdict, it tells a close loss from a rout.
    pub fn margin(&self) -> f64 {
        f64::from(self.health[0] - self.health[1]) * 100.0 / f64::from(super::FULL)
    }

    /// How long it lasted.
    pub fn seconds(&self) -> f64 {
        f64::from(self.frames) / f64::from(FRAME_RATE)
    }
}

/// Something that happened in the last frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A punch arrived.
    Punch {
        /// Who threw it.
        by: Side,
        /// Which punch.
        punch: Punch,
        /// How it ended.
        landing: Landing,
        /// The health that it took.
        damage: i32,
    },
    /// This boxer began to stagger.
    Stagger(Side),
    /// This boxer backed into the ropes.
    Ropes(Side),
    /// This boxer began a clinch, on purpose or not.
    Clinch(Side),
}

/// Two boxers in a ring, until one is knocked out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bout {
    fighters: [Fighter; 2],
    /// Millimetres between the boxers' centres.
    pub distance: i32,
    /// Frames since the bell.
    pub clock: u32,
    /// Frames until the referee breaks the clinch; 0 if there is none.
    pub clinch_left: i32,
    /// What happened in the last frame.
    pub events: Vec<Event>,
}

impl Bout {
    /// The opening bell. The seed decides where the boxers stand; all else follows from their actions.
    pub fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let mut corner = |sign: i32| {
            let place = Point { x: sign * dice.between((1100, 1700)), y: dice.between((-900, 900)) };
            Fighter::new(place, Point { x: -sign * 1000, y: 0 })
        };
        let fighters = [corner(-1), corner(1)];
        let mut bout = Self { fighters, distance: 0, clock: 0, clinch_left: 0, events: Vec::new() };
        bout.face_each_other();
        bout
    }

    /// One boxer.
    pub fn fighter(&self, side: Side) -> &Fighter {
        &self.fighters[side as usize]
    }

    /// The result, once there is one.
    pub fn result(&self) -> Option<BoutResult> {
        let [blue, red] = &self.fighters;
        let verdict = match (blue.health, red.health) {
            (0, 0) => Verdict::Draw,
            (_, 0) => Verdict::Win,
            (0, _) => Verdict::Loss,
            _ if self.clock >= BOUT_FRAMES => Verdict::Draw,
            _ => return None,
        };
        Some(BoutResult {
            verdict,
            frames: self.clock,
            totals: [blue.totals, red.totals],
            health: [blue.health, red.health],
        })
    }

    /// Whether this boxer, once free, may begin `action`.
    pub fn is_legal(&self, side: Side, action: Action) -> bool {
        match (action.kind(), self.clinch_left > 0) {
            (Kind::Punch(Punch { blow: Blow::Hook | Blow::Uppercut, target: Target::Body, .. }), _) => true,
            (Kind::Idle | Kind::Rest | Kind::Push | Kind::Block(Target::Body), _) => true,
            (_, true) => false,
            (Kind::Punch(Punch { blow: Blow::Counter, .. }), _) => self.fighter(side).counter_window > 0,
            _ => true,
        }
    }

    /// What this boxer really does in the next frame, on trying `wish`.
    pub fn allowed(&self, side: Side, wish: Action) -> Action {
        let fighter = self.fighter(side);
        match fighter.busy_for() {
            1.. => fighter.action,
            _ if self.is_legal(side, wish) => wish,
            _ => Action::Idle,
        }
    }

    /// Plays one frame with what blue and red try to do. Does nothing once the bout is over.
    pub fn advance(&mut self, wishes: [Action; 2]) {
        self.events.clear();
        if self.result().is_some() {
            return;
        }
        let actions = Side::BOTH.map(|side| self.allowed(side, wishes[side as usize]));
        let before = self.fighters.each_ref().map(|fighter| fighter.place);
        for side in Side::BOTH {
            self.fighters[side as usize].perform(actions[side as usize]);
            self.walk(side);
        }
        self.keep_apart();
        for (fighter, before) in self.fighters.iter_mut().zip(before) {
            fighter.velocity = fighter.place - before;
        }
        self.strike();
        self.grapple();
        self.clock += 1;
    }

    fn walk(&mut self, side: Side) {
        let fighter = &mut self.fighters[side as usize];
        let (ahead, right) = match fighter.action.kind() {
            _ if self.clinch_left > 0 => (0, 0),
            Kind::Walk(ahead, right) | Kind::Dash(ahead, right) => (ahead, right),
            Kind::Punch(punch) if fighter.action_frame <= punch.spec().wind_up => (punch.spec().advance, 0),
            Kind::Clinch => (30, 0),
            _ => (0, 0),
        };
        let wanted = fighter.place + fighter.facing.step(ahead, right) + fighter.knockback;
        let had_room = fighter.place.nearest_ropes().1 > 0;
        fighter.knockback = fighter.knockback.percent(80);
        fighter.place = wanted.inside_ring();
        if ahead < 0 && had_room && fighter.place != wanted && fighter.on_ropes() {
            fighter.stun(Stun::Stumble, 24);
            fighter.totals.stumbles += 1;
            self.events.push(Event::Ropes(side));
        }
    }

    fn keep_apart(&mut self) {
        self.face_each_other();
        // The first round parts them evenly; the second moves whoever the ropes do not hold.
        for divisor in [2, 1] {
            let overlap = TOUCHING - self.distance;
            if overlap > 1 {
                for fighter in &mut self.fighters {
                    fighter.place =
                        (fighter.place + fighter.facing.step(-overlap / divisor, 0)).inside_ring();
                }
                self.face_each_other();
            }
        }
    }

    fn face_each_other(&mut self) {
        let [blue, red] = &mut self.fighters;
        let between = red.place - blue.place;
        self.distance = between.length();
        blue.facing = between.direction().unwrap_or(blue.facing);
        red.facing = -blue.facing;
    }

    fn pair(&mut self, side: Side) -> (&mut Fighter, &mut Fighter) {
        let [blue, red] = &mut self.fighters;
        if side == Side::Blue { (blue, red) } else { (red, blue) }
    }

    fn strike(&mut self) {
        let clinch = self.clinch_left > 0;
        let judge =
            |by: Side| Strike::judge(self.fighter(by), self.fighter(by.other()), self.distance, clinch);
        for (by, strike) in Side::BOTH.into_iter().zip(Side::BOTH.map(judge)) {
            let Some(strike) = strike else { continue };
            let (puncher, target) = self.pair(by);
            let was_staggered = target.is_staggered();
            strike.apply(puncher, target, clinch);
            let staggers = target.is_staggered() && !was_staggered;
            let Strike { punch, landing, damage } = strike;
            self.events.push(Event::Punch { by, punch, landing, damage });
            self.events.extend(staggers.then_some(Event::Stagger(by.other())));
        }
    }

    fn grapple(&mut self) {
        let (touching, within_arm) = (self.distance <= TOUCHING + 15, self.distance < TOUCHING + 300);
        let was_clinch = self.clinch_left > 0;
        self.clinch_left = (self.clinch_left - 1).max(0);
        let referee_breaks = was_clinch && self.clinch_left == 0;
        for side in Side::BOTH {
            let (fighter, other) = self.pair(side);
            let kind = fighter.action.kind();
            let presses = touching && !was_clinch && matches!(kind, Kind::Walk(1.., _) | Kind::Dash(1.., _));
            fighter.pressing = if presses { fighter.pressing + 1 } else { 0 };
            let stumbles = fighter.pressing > 4;
            if stumbles {
                fighter.stun(Stun::Stumble, 20);
                fighter.gain_energy(-60);
                fighter.totals.stumbles += 1;
            }
            if referee_breaks {
                fighter.knockback = fighter.facing.step(-70, 0);
            } else if kind == Kind::Push && fighter.action_frame == 7 && within_arm {
                other.knockback = fighter.facing.step(130, 0);
                self.clinch_left = 0;
            } else if stumbles || (kind == Kind::Clinch && touching && !was_clinch) {
                self.clinch_left = CLINCH_FRAMES;
                self.events.push(Event::Clinch(side));
            }
        }
    }
}
