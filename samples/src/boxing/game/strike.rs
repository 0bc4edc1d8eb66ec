//! What happens in the frame in which a punch arrives.

use super::{Blow, Fighter, Kind, Lean, Punch, Stun, Target, fighter::DAZE_LIMIT};

/// A parry works for this many frames, and then leaves the boxer open.
const PARRY_FRAMES: i32 = 10;
const COUNTER_WINDOW: i32 = 24;
const STAGGER_FRAMES: i32 = 75;

/// How a punch ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landing {
    /// It landed.
    Hit,
    /// It met the guard.
    Blocked,
    /// It was knocked aside, and the puncher stumbles.
    Parried,
    /// The target leaned, ducked or stepped aside.
    Dodged,
    /// It fell short.
    Missed,
}

/// A punch as judged before either boxer is changed, so that two in one frame both land.
pub(super) struct Strike {
    pub(super) punch: Punch,
    pub(super) landing: Landing,
    pub(super) damage: i32,
}

impl Strike {
    pub(super) fn judge(puncher: &Fighter, target: &Fighter, distance: i32, clinch: bool) -> Option<Self> {
        let punch = puncher.action.punch().filter(|punch| punch.spec().wind_up == puncher.action_frame)?;
        let landing = landing(punch, target, distance);
        let mut force = punch.spec().damage * (40 + puncher.energy.min(500) * 60 / 500);
        let scales = [
            (punch.target == Target::Body, 85),
            (target.threat().is_some(), 125),
            (target.on_ropes(), 125),
            (punch.blow == Blow::Uppercut && target.lean() == Some(Lean::Down), 150),
            (clinch, 50),
        ];
        for (_, percent) in scales.into_iter().filter(|(applies, _)| *applies) {
            force = force * percent / 100;
        }
        let damage = match landing {
            Landing::Hit => (force / 100).max(1),
            Landing::Blocked => force / 1000,
            _ => 0,
        };
        Some(Self { punch, landing, damage })
    }

    pub(super) fn apply(&self, puncher: &mut Fighter, target: &mut Fighter, clinch: bool) {
        let spec = self.punch.spec();
        puncher.last_punch = Some((self.punch, self.landing));
        puncher.combo = if self.landing == Landing::Hit { puncher.combo + 1 } else { 0 };
        puncher.totals.damage += self.damage.min(target.health);
        target.health = (target.health - self.damage).max(0);
        match self.landing {
            Landing::Hit => self.hit(puncher, target),
            Landing::Blocked => {
                target.totals.blocked += 1;
                target.gain_energy(-spec.damage);
                if target.energy == 0 {
                    target.stun(Stun::Stagger, STAGGER_FRAMES / 2);
                } else if !self.punch.is_straight() {
                    target.counter_window = COUNTER_WINDOW;
                }
            }
            Landing::Parried => {
                target.totals.blocked += 1;
                puncher.stun(Stun::Stumble, 38);
                // A parry that works is over at once.
                target.action_frame += target.busy_for();
                target.counter_window = COUNTER_WINDOW;
            }
            Landing::Dodged => {
                target.totals.dodged += 1;
                puncher.gain_energy(-spec.energy / 2);
                target.counter_window = COUNTER_WINDOW;
            }
            Landing::Missed => {}
        }
        if !clinch && matches!(self.landing, Landing::Hit | Landing::Blocked) {
            let push = if self.landing == Landing::Hit { 16 + self.damage / 2 } else { 10 };
            target.knockback = puncher.facing.step(push, 0);
        }
    }

    fn hit(&self, puncher: &mut Fighter, target: &mut Fighter) {
        puncher.totals.landed += 1;
        puncher.totals.counters += i32::from(self.punch.blow == Blow::Counter);
        puncher.totals.haymakers += i32::from(self.punch.blow == Blow::Haymaker);
        (target.combo, target.since_hit) = (0, 0);
        match self.punch.target {
            Target::Head if !target.is_staggered() => target.daze += self.damage * 11,
            Target::Head => {}
            Target::Body => target.gain_energy(-self.damage * 3),
        }
        // A haymaker that is nearly there goes through a jab.
        let unstoppable = self.punch.blow == Blow::Jab
            && target.threat().is_some_and(|(punch, left)| punch.blow == Blow::Haymaker && left < 14);
        if target.daze >= DAZE_LIMIT {
            target.daze = 0;
            target.stun(Stun::Stagger, STAGGER_FRAMES);
        } else if !unstoppable {
            target.stun(Stun::Flinch, self.punch.spec().flinch);
        }
    }
}

fn landing(punch: Punch, target: &Fighter, distance: i32) -> Landing {
    if distance > punch.spec().reach {
        return Landing::Missed;
    }
    match target.action.kind() {
        Kind::Block(guard) if guard == punch.target => Landing::Blocked,
        Kind::Parry(guard) if guard == punch.target && target.action_frame <= PARRY_FRAMES => {
            Landing::Parried
        }
        Kind::Dash(0, _) if punch.is_straight() => Landing::Dodged,
        Kind::Lean(lean) if punch.target == Target::Head && slips(lean, punch, target) => Landing::Dodged,
        _ => Landing::Hit,
    }
}

fn slips(lean: Lean, punch: Punch, target: &Fighter) -> bool {
    match lean {
        Lean::Left | Lean::Right => punch.is_straight() || punch.blow == Blow::Uppercut,
        Lean::Back => !punch.is_straight() && !target.on_ropes(),
        Lean::Down => punch.blow != Blow::Uppercut,
    }
}
