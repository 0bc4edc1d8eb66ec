//! What a boxer can do, and each punch's timing, reach and force.

/// Which glove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hand {
    /// The leading hand: quicker.
    Left,
    /// The rear hand: two frames slower, and a quarter harder.
    Right,
}

/// What a punch is aimed at, or a guard covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Punches here daze.
    Head,
    /// Punches here drain energy.
    Body,
}

/// A kind of punch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blow {
    /// Quick and light.
    Jab,
    /// A jab thrown while stepping in.
    Lunge,
    /// Catches a boxer who leans aside.
    Hook,
    /// Short, and catches a boxer who ducks.
    Uppercut,
    /// Slow and very hard.
    Haymaker,
    /// Legal only just after a block, a parry or a dodge.
    Counter,
}

/// One punch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Punch {
    /// The glove that throws it.
    pub hand: Hand,
    /// Its kind.
    pub blow: Blow,
    /// What it is aimed at.
    pub target: Target,
}

/// Times are in frames and lengths in millimetres.
#[derive(Clone, Copy)]
pub(crate) struct Spec {
    pub(crate) wind_up: i32,
    pub(crate) recovery: i32,
    /// Between the boxers' centres, as it lands.
    pub(crate) reach: i32,
    /// The ground gained in each frame of the wind-up.
    pub(crate) advance: i32,
    pub(crate) damage: i32,
    pub(crate) energy: i32,
    /// How long whoever takes it cannot act.
    pub(crate) flinch: i32,
}

impl Punch {
    pub(crate) fn spec(self) -> Spec {
        let (wind_up, recovery, reach, advance, damage, energy, flinch) = match self.blow {
            Blow::Jab => (9, 11, 1150, 2, 8, 20, 8),
            Blow::Lunge => (15, 17, 1150, 30, 12, 45, 12),
            Blow::Hook => (16, 15, 980, 6, 18, 45, 14),
            Blow::Uppercut => (20, 17, 880, 6, 26, 60, 17),
            Blow::Haymaker => (32, 26, 1050, 6, 72, 120, 26),
            Blow::Counter => (6, 14, 1200, 15, 22, 25, 14),
        };
        let spec = Spec { wind_up, recovery, reach, advance, damage, energy, flinch };
        match self.hand {
            Hand::Left => spec,
            Hand::Right => Spec { wind_up: wind_up + 2, damage: damage * 5 / 4, ..spec },
        }
    }

    /// The distance in millimetres from which it lands on a boxer who stands still.
    pub fn range(self) -> i32 {
        let spec = self.spec();
        spec.reach + spec.advance * spec.wind_up
    }

    pub(crate) fn is_straight(self) -> bool {
        matches!(self.blow, Blow::Jab | Blow::Lunge | Blow::Counter)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lean {
    Left,
    Right,
    Back,
    Down,
}

/// Movement is in millimetres a frame: towards the opponent, then to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Idle,
    Walk(i32, i32),
    Dash(i32, i32),
    Punch(Punch),
    Block(Target),
    Parry(Target),
    Lean(Lean),
    Feint(Hand),
    Clinch,
    Push,
    Taunt,
    Rest,
}

impl Kind {
    const fn punch(hand: Hand, blow: Blow, target: Target) -> Self {
        Self::Punch(Punch { hand, blow, target })
    }
}

macro_rules! actions {
    ($($variant:ident $name:literal $kind:expr,)*) => {
        /// What a boxer can do. Directions are the boxer's own: forward is towards the opponent.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Action {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Action {
            /// Every action.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            pub(crate) const NAMES: &[&str] = &[$($name),*];
            const KINDS: &[Kind] = &[$($kind),*];

            /// The action of this name.
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

actions! {
    Idle "idle" Kind::Idle,
    Forward "forward" Kind::Walk(20, 0),
    Back "back" Kind::Walk(-16, 0),
    Left "left" Kind::Walk(0, -17),
    Right "right" Kind::Walk(0, 17),
    ForwardLeft "forward_left" Kind::Walk(14, -12),
    ForwardRight "forward_right" Kind::Walk(14, 12),
    BackLeft "back_left" Kind::Walk(-11, -12),
    BackRight "back_right" Kind::Walk(-11, 12),
    StepIn "step_in" Kind::Dash(36, 0),
    StepBack "step_back" Kind::Dash(-36, 0),
    SidestepLeft "sidestep_left" Kind::Dash(0, -40),
    SidestepRight "sidestep_right" Kind::Dash(0, 40),
    LeftJabHead "left_jab_head" Kind::punch(Hand::Left, Blow::Jab, Target::Head),
    RightJabHead "right_jab_head" Kind::punch(Hand::Right, Blow::Jab, Target::Head),
    LeftJabBody "left_jab_body" Kind::punch(Hand::Left, Blow::Jab, Target::Body),
    RightJabBody "right_jab_body" Kind::punch(Hand::Right, Blow::Jab, Target::Body),
    LeftLungeHead "left_lunge_head" Kind::punch(Hand::Left, Blow::Lunge, Target::Head),
    RightLungeHead "right_lunge_head" Kind::punch(Hand::Right, Blow::Lunge, Target::Head),
    LeftLungeBody "left_lunge_body" Kind::punch(Hand::Left, Blow::Lunge, Target::Body),
    RightLungeBody "right_lunge_body" Kind::punch(Hand::Right, Blow::Lunge, Target::Body),
    LeftHookHead "left_hook_head" Kind::punch(Hand::Left, Blow::Hook, Target::Head),
    RightHookHead "right_hook_head" Kind::punch(Hand::Right, Blow::Hook, Target::Head),
    LeftHookBody "left_hook_body" Kind::punch(Hand::Left, Blow::Hook, Target::Body),
    RightHookBody "right_hook_body" Kind::punch(Hand::Right, Blow::Hook, Target::Body),
    LeftUppercutHead "left_uppercut_head" Kind::punch(Hand::Left, Blow::Uppercut, Target::Head),
    RightUppercutHead "right_uppercut_head" Kind::punch(Hand::Right, Blow::Uppercut, Target::Head),
    LeftUppercutBody "left_uppercut_body" Kind::punch(Hand::Left, Blow::Uppercut, Target::Body),
    RightUppercutBody "right_uppercut_body" Kind::punch(Hand::Right, Blow::Uppercut, Target::Body),
    LeftHaymakerHead "left_haymaker_head" Kind::punch(Hand::Left, Blow::Haymaker, Target::Head),
    RightHaymakerHead "right_haymaker_head" Kind::punch(Hand::Right, Blow::Haymaker, Target::Head),
    LeftHaymakerBody "left_haymaker_body" Kind::punch(Hand::Left, Blow::Haymaker, Target::Body),
    RightHaymakerBody "right_haymaker_body" Kind::punch(Hand::Right, Blow::Haymaker, Target::Body),
    LeftCounterHead "left_counter_head" Kind::punch(Hand::Left, Blow::Counter, Target::Head),
    RightCounterHead "right_counter_head" Kind::punch(Hand::Right, Blow::Counter, Target::Head),
    LeftCounterBody "left_counter_body" Kind::punch(Hand::Left, Blow::Counter, Target::Body),
    RightCounterBody "right_counter_body" Kind::punch(Hand::Right, Blow::Counter, Target::Body),
    BlockHigh "block_high" Kind::Block(Target::Head),
    BlockLow "block_low" Kind::Block(Target::Body),
    ParryHigh "parry_high" Kind::Parry(Target::Head),
    ParryLow "parry_low" Kind::Parry(Target::Body),
    LeanLeft "lean_left" Kind::Lean(Lean::Left),
    LeanRight "lean_right" Kind::Lean(Lean::Right),
    LeanBack "lean_back" Kind::Lean(Lean::Back),
    Duck "duck" Kind::Lean(Lean::Down),
    FeintLeft "feint_left" Kind::Feint(Hand::Left),
    FeintRight "feint_right" Kind::Feint(Hand::Right),
    Clinch "clinch" Kind::Clinch,
    Push "push" Kind::Push,
    Taunt "taunt" Kind::Taunt,
    Rest "rest" Kind::Rest,
}

impl Action {
    /// Its name in recordings.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub(crate) fn kind(self) -> Kind {
        Self::KINDS[self as usize]
    }

    /// The action that throws this punch.
    pub fn throwing(hand: Hand, blow: Blow, target: Target) -> Self {
        let found = Self::KINDS.iter().position(|kind| *kind == Kind::punch(hand, blow, target));
        Self::ALL[found.expect("either hand throws every blow at both targets")]
    }

    /// The punch that it throws.
    pub fn punch(self) -> Option<Punch> {
        match self.kind() {
            Kind::Punch(punch) => Some(punch),
            _ => None,
        }
    }

    /// The frames to which it commits a boxer. `None` for one that is held, and can be dropped at any time.
    pub fn frames(self) -> Option<i32> {
        match self.kind() {
            Kind::Idle | Kind::Walk(..) | Kind::Block(_) | Kind::Lean(_) | Kind::Rest => None,
            Kind::Punch(punch) => Some(punch.spec().wind_up + punch.spec().recovery),
            Kind::Dash(..) => Some(12),
            Kind::Feint(_) | Kind::Push => Some(14),
            Kind::Parry(_) | Kind::Clinch => Some(18),
            Kind::Taunt => Some(45),
        }
    }
}
