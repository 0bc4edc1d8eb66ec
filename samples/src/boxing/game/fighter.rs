//! One boxer's body: where it is, what it is doing, and what it has left.

use super::{Action, Blow, FULL, Hand, Kind, Landing, Lean, Point, Punch, Target};

/// Daze at which a boxer staggers.
pub(super) const DAZE_LIMIT: i32 = 1000;

/// Why a boxer cannot act.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stun {
    /// Hit.
    Flinch,
    /// Dazed, or guard broken.
    Stagger,
    /// Parried, or walked into the ropes or the opponent.
    Stumble,
}

macro_rules! animations {
    ($($variant:ident $name:literal,)*) => {
        /// What a boxer is seen to be doing. A punch is named during its wind-up, and a feint looks like a hook.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Animation {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Animation {
            pub(crate) const NAMES: &[&str] = &[$($name),*];
        }
    };
}

animations! {
    Stand "stand",
    Walk "walk",
    BlockHigh "block_high",
    BlockLow "block_low",
    Lean "lean",
    JabHead "jab_head",
    JabBody "jab_body",
    HookHead "hook_head",
    HookBody "hook_body",
    UppercutHead "uppercut_head",
    UppercutBody "uppercut_body",
    HaymakerHead "haymaker_head",
    HaymakerBody "haymaker_body",
    Recover "recover",
    Grapple "grapple",
    Rest "rest",
    Flinch "flinch",
    Stagger "stagger",
    Stumble "stumble",
    Down "down",
}

/// What one boxer has done in a bout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Totals {
    /// Punches begun.
    pub thrown: i32,
    /// Punches that hit.
    pub landed: i32,
    /// Counters that hit.
    pub counters: i32,
    /// Haymakers that hit.
    pub haymakers: i32,
    /// The opponent's punches blocked or parried.
    pub blocked: i32,
    /// The opponent's punches dodged.
    pub dodged: i32,
    /// Times that the boxer backed into the ropes or walked into the opponent.
    pub stumbles: i32,
    /// Health taken from the opponent.
    pub damage: i32,
}

/// One boxer in a bout.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fighter {
    /// Where the boxer stands.
    pub place: Point,
    /// The direction of the opponent.
    pub facing: Point,
    /// From [`FULL`] down to 0, the knockout.
    pub health: i32,
    /// From [`FULL`] down to 0. Punches lose force as it runs out, and an empty guard breaks.
    pub energy: i32,
    /// Rises with punches to the head and fades. At [`FULL`] the boxer staggers.
    pub daze: i32,
    /// Frames left in which a counter is legal.
    pub counter_window: i32,
    /// The action of the last frame.
    pub action: Action,
    /// The bout so far.
    pub totals: Totals,
    /// Frames spent on `action`.
    pub(crate) action_frame: i32,
    /// Counts the actions begun, so that a watcher can tell one jab from the next.
    pub(crate) actions_begun: u32,
    pub(crate) previous_animation: Animation,
    /// The reason, and the frames left.
    pub(crate) stun: Option<(Stun, i32)>,
    pub(crate) velocity: Point,
    pub(crate) knockback: Point,
    /// Frames spent walking against the opponent.
    pub(crate) pressing: i32,
    /// Punches landed since the last one that did not, or the last one taken.
    pub(crate) combo: i32,
    pub(crate) last_punch: Option<(Punch, Landing)>,
    pub(crate) since_punch: i32,
    pub(crate) since_hit: i32,
}

impl Fighter {
    pub(super) fn new(place: Point, facing: Point) -> Self {
        Self {
            place,
            facing,
            health: FULL,
            energy: FULL,
            daze: 0,
            counter_window: 0,
            action: Action::Idle,
            totals: Totals::default(),
            action_frame: 0,
            actions_begun: 0,
            previous_animation: Animation::Stand,
            stun: None,
            velocity: Point::default(),
            knockback: Point::default(),
            pressing: 0,
            combo: 0,
            last_punch: None,
            since_punch: 600,
            since_hit: 600,
        }
    }

    /// Frames until the boxer can begin something else.
    pub fn busy_for(&self) -> i32 {
        match self.stun {
            Some((_, left)) => left,
            None => self.action.frames().map_or(0, |frames| frames - self.action_frame),
        }
    }

    /// Whether the boxer has any say in this frame: not while flinching, staggering or stumbling.
    pub fn can_act(&self) -> bool {
        self.stun.is_none()
    }

    /// The punch that the boxer seems to be winding up, and the frames until it would land.
    pub fn threat(&self) -> Option<(Punch, i32)> {
        let punch = match self.action.kind() {
            Kind::Punch(punch) => punch,
            Kind::Feint(hand) if self.busy_for() > 0 => {
                Punch { hand, blow: Blow::Hook, target: Target::Head }
            }
            _ => return None,
        };
        let left = punch.spec().wind_up - self.action_frame;
        (left > 0).then_some((punch, left))
    }

    /// What the boxer is seen to be doing.
    pub fn animation(&self) -> Animation {
        if self.health == 0 {
            return Animation::Down;
        }
        match (self.stun, self.threat(), self.action.kind()) {
            (Some((Stun::Flinch, _)), ..) => Animation::Flinch,
            (Some((Stun::Stagger, _)), ..) => Animation::Stagger,
            (Some((Stun::Stumble, _)), ..) => Animation::Stumble,
            (_, Some((punch, _)), _) => wind_up(punch),
            (.., Kind::Idle | Kind::Feint(_)) => Animation::Stand,
            (.., Kind::Walk(..) | Kind::Dash(..)) => Animation::Walk,
            (.., Kind::Punch(_)) => Animation::Recover,
            (.., Kind::Block(Target::Head) | Kind::Parry(Target::Head)) => Animation::BlockHigh,
            (.., Kind::Block(Target::Body) | Kind::Parry(Target::Body)) => Animation::BlockLow,
            (.., Kind::Lean(_)) => Animation::Lean,
            (.., Kind::Clinch | Kind::Push) => Animation::Grapple,
            (.., Kind::Taunt | Kind::Rest) => Animation::Rest,
        }
    }

    /// Whether the ropes are at the boxer's back. Punches hurt more there, and leaning back is useless.
    pub fn on_ropes(&self) -> bool {
        self.room_behind() < 150
    }

    /// Whether a haymaker or two would end the bout.
    pub fn near_knockout(&self) -> bool {
        self.health < FULL * 3 / 20
    }

    pub(crate) fn room_behind(&self) -> i32 {
        self.place.room(-self.facing)
    }

    /// The hand of the side with more room.
    pub(crate) fn roomier_side(&self) -> Hand {
        let right = self.facing.to_right();
        if self.place.room(right) >= self.place.room(-right) { Hand::Right } else { Hand::Left }
    }

    pub(crate) fn is_staggered(&self) -> bool {
        matches!(self.stun, Some((Stun::Stagger, _)))
    }

    pub(crate) fn lean(&self) -> Option<Lean> {
        match self.action.kind() {
            Kind::Lean(lean) => Some(lean),
            _ => None,
        }
    }

    /// Spends this frame on `action`.
    pub(super) fn perform(&mut self, action: Action) {
        self.previous_animation = self.animation();
        if action != self.action || action.frames() == Some(self.action_frame) {
            (self.action, self.action_frame) = (action, 0);
            self.actions_begun += 1;
            self.pay_for(action);
        }
        self.action_frame += 1;
        self.gain_energy(match action.kind() {
            Kind::Rest | Kind::Taunt => 4,
            Kind::Idle => 2,
            Kind::Walk(..) => 1 + self.action_frame % 2,
            Kind::Block(_) => self.action_frame % 2,
            Kind::Lean(_) => -1,
            _ => 0,
        });
        self.daze = (self.daze - 2).max(0);
        self.counter_window = (self.counter_window - 1).max(0);
        self.stun = self.stun.map(|(stun, left)| (stun, left - 1)).filter(|(_, left)| *left > 0);
        self.since_punch += 1;
        self.since_hit += 1;
    }

    fn pay_for(&mut self, action: Action) {
        match action.kind() {
            Kind::Punch(punch) => {
                self.gain_energy(-punch.spec().energy);
                (self.counter_window, self.since_punch) = (0, 0);
                self.totals.thrown += 1;
            }
            Kind::Dash(..) | Kind::Parry(_) | Kind::Clinch | Kind::Push => self.gain_energy(-15),
            _ => {}
        }
    }

    pub(super) fn gain_energy(&mut self, amount: i32) {
        self.energy = (self.energy + amount).clamp(0, FULL);
    }

    /// Ends whatever the boxer was doing. A stagger is never cut short or made longer.
    pub(super) fn stun(&mut self, stun: Stun, frames: i32) {
        if !self.is_staggered() {
            self.stun = Some((stun, frames));
        }
        (self.action, self.action_frame, self.counter_window) = (Action::Idle, 0, 0);
    }
}

fn wind_up(punch: Punch) -> Animation {
    let (head, body) = match punch.blow {
        Blow::Jab | Blow::Lunge | Blow::Counter => (Animation::JabHead, Animation::JabBody),
        Blow::Hook => (Animation::HookHead, Animation::HookBody),
        Blow::Uppercut => (Animation::UppercutHead, Animation::UppercutBody),
        Blow::Haymaker => (Animation::HaymakerHead, Animation::HaymakerBody),
    };
    if punch.target == Target::Head { head } else { body }
}
