//! Where a boxer's head and gloves are, for whoever draws the bout. No rule depends on it.

use super::{Blow, Fighter, Hand, Kind, Lean, Point, Punch, Stun, Target};

/// Millimetres ahead of the boxer's centre, and to the right of it.
type Offset = (i32, i32);

/// A glove at the ready, as the right hand holds it. The left one mirrors it.
const READY: Offset = (250, 170);

/// The parts of a boxer, as places in the ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pose {
    /// The middle of the shoulders.
    pub chest: Point,
    /// The head.
    pub head: Point,
    /// The left glove, then the right.
    pub gloves: [Point; 2],
}

impl Fighter {
    /// The boxer's pose, with the opponent `distance` millimetres away.
    pub fn pose(&self, distance: i32) -> Pose {
        let (ahead, right) = self.sway();
        let place = |ahead: i32, right: i32| self.place + self.facing.step(ahead, right);
        let glove = |hand: Hand, sign: i32| match self.action.punch().filter(|punch| punch.hand == hand) {
            Some(punch) => {
                let (ahead, out) = self.punching_glove(punch, distance);
                place(ahead, out * sign)
            }
            None => {
                let glove = self.other_glove(hand);
                place(glove.0 + ahead / 2, glove.1 * sign + right / 2)
            }
        };
        Pose {
            chest: place(ahead / 2, right / 2),
            head: place(30 + ahead, right),
            gloves: [glove(Hand::Left, -1), glove(Hand::Right, 1)],
        }
    }

    /// How far the head is from over the feet.
    fn sway(&self) -> Offset {
        let eased = |to: Offset| blend((0, 0), to, self.action_frame, 4);
        match (self.stun, self.action.kind()) {
            (Some((Stun::Flinch, left)), _) => (-left.min(10) * 14, 0),
            (Some((Stun::Stagger, left)), _) => (-70, (left % 32 - 16).abs() * 14 - 112),
            (Some((Stun::Stumble, left)), _) => (left.min(8) * 10, left.min(8) * 8),
            (_, Kind::Lean(Lean::Left)) => eased((20, -210)),
            (_, Kind::Lean(Lean::Right)) => eased((20, 210)),
            (_, Kind::Lean(Lean::Back)) => eased((-210, 0)),
            (_, Kind::Lean(Lean::Down)) => eased((150, 0)),
            (_, Kind::Punch(punch)) => {
                let spec = punch.spec();
                let late = self.action_frame - spec.wind_up;
                match late {
                    ..0 => blend((0, 0), (200, 0), late + 5, 5),
                    _ => blend((200, 0), (0, 0), late, spec.recovery),
                }
            }
            _ => (0, 0),
        }
    }

    /// Drawn back, thrown in the last frames of the wind-up, then brought home.
    fn punching_glove(&self, punch: Punch, distance: i32) -> Offset {
        const FLIGHT: i32 = 4;
        let spec = punch.spec();
        let drawn = match punch.blow {
            Blow::Jab | Blow::Lunge | Blow::Counter => (170, 190),
            Blow::Hook => (130, 470),
            Blow::Uppercut => (-20, 270),
            Blow::Haymaker => (-300, 480),
        };
        let (short, aside) = if punch.target == Target::Head { (170, 30) } else { (190, 150) };
        let landed = (distance.min(spec.reach) - short, aside);
        let late = self.action_frame - spec.wind_up;
        match late {
            _ if late <= -FLIGHT => blend(READY, drawn, self.action_frame, (spec.wind_up - FLIGHT) * 2 / 3),
            ..0 => blend(drawn, landed, late + FLIGHT, FLIGHT),
            _ => blend(landed, READY, late - 2, spec.recovery - 2),
        }
    }

    fn other_glove(&self, hand: Hand) -> Offset {
        let eased = |to: Offset| blend(READY, to, self.action_frame, 3);
        match self.action.kind() {
            _ if !self.can_act() => (130, 310),
            Kind::Block(Target::Head) => eased((260, 85)),
            Kind::Block(Target::Body) => eased((150, 215)),
            Kind::Parry(Target::Head) => eased((420, 90)),
            Kind::Parry(Target::Body) => eased((360, 260)),
            Kind::Feint(feinting) if feinting == hand => blend(READY, (130, 470), self.action_frame, 8),
            Kind::Clinch => eased((520, 300)),
            Kind::Push => eased((500, 140)),
            Kind::Taunt => eased((60, 480 + self.action_frame % 16 * 6)),
            Kind::Rest => eased((40, 330)),
            _ if hand == Hand::Left => (READY.0 + 70, READY.1),
            _ => READY,
        }
    }
}

/// `frame` frames of `frames` along the way from `from` to `to`.
fn blend(from: Offset, to: Offset, frame: i32, frames: i32) -> Offset {
    let frames = frames.max(1);
    let frame = frame.clamp(0, frames);
    (from.0 + (to.0 - from.0) * frame / frames, from.1 + (to.1 - from.1) * frame / frames)
}
