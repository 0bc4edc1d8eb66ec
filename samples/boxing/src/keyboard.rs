//! From the keys that a person holds to the action that their boxer tries.

use ac_samples::boxing::game::{Action, Blow, Bout, Hand, Point, Side, Target};
use egui::{Event, InputState, Key};

/// A key pressed while the boxer is busy still counts for this many frames.
const PATIENCE: u32 = 14;
/// Two taps of a direction within this many frames are a dash.
const DOUBLE_TAP: u32 = 13;

/// The keys of each direction on the screen.
const DIRECTIONS: [([Key; 2], (i32, i32)); 4] = [
    ([Key::W, Key::ArrowUp], (0, -1)),
    ([Key::A, Key::ArrowLeft], (-1, 0)),
    ([Key::S, Key::ArrowDown], (0, 1)),
    ([Key::D, Key::ArrowRight], (1, 0)),
];
const TAPS: [(Key, Tap); 8] = [
    (Key::J, Tap::Punch(Blow::Jab)),
    (Key::K, Tap::Punch(Blow::Hook)),
    (Key::L, Tap::Punch(Blow::Uppercut)),
    (Key::I, Tap::Punch(Blow::Haymaker)),
    (Key::U, Tap::Parry),
    (Key::O, Tap::Feint),
    (Key::F, Tap::Grapple),
    (Key::T, Tap::Taunt),
];
const HOLDS: [(Key, Action); 6] = [
    (Key::Space, Action::BlockHigh),
    (Key::Q, Action::LeanLeft),
    (Key::E, Action::LeanRight),
    (Key::C, Action::Duck),
    (Key::X, Action::LeanBack),
    (Key::R, Action::Rest),
];

#[derive(Clone, Copy, Debug)]
enum Tap {
    Punch(Blow),
    Parry,
    Feint,
    Grapple,
    Taunt,
    Dash(Point),
}

#[derive(Debug, Default)]
pub(crate) struct Keyboard {
    /// Frames played.
    now: u32,
    heading: Point,
    held: Option<Action>,
    /// The tap not yet acted on, whether Shift was down, and when it came.
    waiting: Option<(Tap, bool, u32)>,
    last_direction: Option<(Point, u32)>,
    last_hand: Option<Hand>,
}

impl Keyboard {
    /// Call once for every picture drawn.
    pub(crate) fn read(&mut self, input: &InputState) {
        let down = DIRECTIONS.iter().filter(|(keys, _)| keys.iter().any(|key| input.key_down(*key)));
        self.heading = down.fold(Point::default(), |sum, (_, (x, y))| sum + Point { x: *x, y: *y });
        self.held = match HOLDS.iter().find(|(key, _)| input.key_down(*key)) {
            Some((_, Action::BlockHigh)) if input.modifiers.shift => Some(Action::BlockLow),
            held => held.map(|(_, action)| *action),
        };
        for event in &input.events {
            if let Event::Key { key, pressed: true, repeat: false, modifiers, .. } = event
                && let Some(tap) = self.tap(*key)
            {
                self.waiting = Some((tap, modifiers.shift, self.now));
            }
        }
    }

    fn tap(&mut self, key: Key) -> Option<Tap> {
        let Some(&(_, (x, y))) = DIRECTIONS.iter().find(|(keys, _)| keys.contains(&key)) else {
            return TAPS.iter().find(|(tapped, _)| *tapped == key).map(|(_, tap)| *tap);
        };
        let (last, when) = self.last_direction.replace((Point { x, y }, self.now))?;
        (last == Point { x, y } && self.now - when <= DOUBLE_TAP).then_some(Tap::Dash(last))
    }

    /// Call once for every frame played.
    pub(crate) fn wish(&mut self, bout: &Bout) -> Action {
        use Action::*;
        self.now += 1;
        let me = bout.fighter(Side::Blue);
        let walks = [Forward, ForwardRight, Right, BackRight, Back, BackLeft, Left, ForwardLeft];
        let walk = (self.heading != Point::default()).then(|| nearest(&walks, self.heading, me.facing));
        let fresh = |(_, _, when): &(Tap, bool, u32)| self.now - when <= PATIENCE;
        let Some((tap, low, _)) = self.waiting.take_if(|_| me.busy_for() == 0).filter(fresh) else {
            return self.held.or(walk).unwrap_or(Idle);
        };
        let target = if low || bout.clinch_left > 0 { Target::Body } else { Target::Head };
        match tap {
            Tap::Punch(blow) => self.punch(bout, blow, target, walk == Some(Forward)),
            Tap::Parry if low => ParryLow,
            Tap::Parry => ParryHigh,
            Tap::Feint if self.last_hand == Some(Hand::Left) => FeintRight,
            Tap::Feint => FeintLeft,
            Tap::Grapple if low || bout.clinch_left > 0 => Push,
            Tap::Grapple => Clinch,
            Tap::Taunt => Taunt,
            Tap::Dash(heading) => {
                nearest(&[StepIn, SidestepRight, StepBack, SidestepLeft], heading, me.facing)
            }
        }
    }

    /// The hands take turns. A jab becomes a counter when one is legal, and a lunge when stepping in from afar.
    fn punch(&mut self, bout: &Bout, blow: Blow, target: Target, advancing: bool) -> Action {
        let hand = if self.last_hand == Some(Hand::Left) { Hand::Right } else { Hand::Left };
        self.last_hand = Some(hand);
        let throw = |blow| Action::throwing(hand, blow, target);
        let too_far = throw(blow).punch().is_some_and(|punch| bout.distance > punch.range());
        throw(match blow {
            _ if bout.clinch_left > 0 && blow != Blow::Uppercut => Blow::Hook,
            Blow::Jab if bout.is_legal(Side::Blue, throw(Blow::Counter)) => Blow::Counter,
            Blow::Jab if advancing && too_far => Blow::Lunge,
            _ => blow,
        })
    }
}

/// Of `actions`, evenly spaced clockwise from forward, the one that goes most nearly along `heading`.
fn nearest(actions: &[Action], heading: Point, facing: Point) -> Action {
    let angle = |point: Point| (point.y as f32).atan2(point.x as f32);
    let turns = (angle(heading) - angle(facing)) / std::f32::consts::TAU;
    actions[((turns * actions.len() as f32).round() as i32).rem_euclid(actions.len() as i32) as usize]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_move_the_boxer_across_the_screen_whichever_way_it_faces() {
        for seed in 0..20 {
            for (_, (x, y)) in DIRECTIONS {
                let mut bout = Bout::new(seed);
                let mut keyboard = Keyboard { heading: Point { x, y }, ..Keyboard::default() };
                let start = bout.fighter(Side::Blue).place;
                for _ in 0..10 {
                    bout.advance([keyboard.wish(&bout), Action::Idle]);
                }
                let moved = bout.fighter(Side::Blue).place - start;
                let (along, across) = (moved.x * x + moved.y * y, moved.x * y - moved.y * x);
                assert!(along > 2 * across.abs(), "({x}, {y}) moved the boxer by {moved:?}");
            }
        }
    }

    #[test]
    fn a_tap_waits_for_the_punch_under_way_but_not_for_ever() {
        for (tapped_at, thrown) in [(2, 1), (12, 2)] {
            let (mut bout, mut keyboard) = (Bout::new(1), Keyboard::default());
            for frame in 0..60 {
                if frame == 0 || frame == tapped_at {
                    keyboard.waiting = Some((Tap::Punch(Blow::Jab), false, keyboard.now));
                }
                bout.advance([keyboard.wish(&bout), Action::Idle]);
            }
            assert_eq!(bout.fighter(Side::Blue).totals.thrown, thrown);
        }
    }
}
