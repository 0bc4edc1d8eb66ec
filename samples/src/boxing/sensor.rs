//! The game's raw values as a row: all that a recording holds, and all that an agent is told.

use std::sync::LazyLock;

use ac_core::{Columns, Row};

use super::game::{Action, Animation, Bout, Fighter, Kind, Point, Pose, Side};

/// How a whole number is written in its column.
#[derive(Clone, Copy)]
enum Form {
    Number,
    Flag,
    Word(&'static [&'static str]),
}
use Form::{Flag, Number, Word};

/// One boxer, with what several columns need worked out once.
struct View<'a> {
    distance: i32,
    fighter: &'a Fighter,
    pose: Pose,
    /// The direction of the nearest ropes, and the distance to them.
    ropes: (Point, i32),
    /// The punch being wound up as (blow, hand, target, frames, range), each 0 if there is none.
    threat: [i32; 5],
}

impl<'a> View<'a> {
    fn new(bout: &'a Bout, side: Side) -> Self {
        let (fighter, distance) = (bout.fighter(side), bout.distance);
        let threat = fighter.threat().map_or([0; 5], |(punch, left)| {
            let range = punch.spec().reach + punch.spec().advance * left;
            [punch.blow as i32 + 1, punch.hand as i32 + 1, punch.target as i32 + 1, left, range]
        });
        Self { distance, fighter, pose: fighter.pose(distance), ropes: fighter.place.nearest_ropes(), threat }
    }

    fn phase(&self) -> i32 {
        match self.fighter {
            fighter if !fighter.can_act() => 3,
            _ if self.threat[3] > 0 => 1,
            fighter if fighter.busy_for() > 0 && fighter.action.punch().is_some() => 2,
            _ => 0,
        }
    }

    fn guard(&self) -> i32 {
        match self.fighter.action.kind() {
            Kind::Block(target) | Kind::Parry(target) => target as i32 + 1,
            _ => 0,
        }
    }

    /// An index into [`WAYS`]: which way `movement` goes, as the boxer sees it.
    fn way(&self, movement: Point) -> i32 {
        let facing = self.fighter.facing;
        match (movement.along(facing), movement.along(facing.to_right())) {
            (-5..=5, -5..=5) => 0,
            (ahead, right) if ahead.abs() >= right.abs() => 1 + i32::from(ahead < 0),
            (_, right) => 3 + i32::from(right > 0),
        }
    }
}

const BLOWS: &[&str] = &["none", "jab", "lunge", "hook", "uppercut", "haymaker", "counter"];
const HANDS: &[&str] = &["none", "left", "right"];
const TARGETS: &[&str] = &["none", "head", "body"];
const LEANS: &[&str] = &["none", "left", "right", "back", "down"];
const LANDINGS: &[&str] = &["none", "hit", "blocked", "parried", "dodged", "missed"];
const PHASES: &[&str] = &["free", "wind_up", "recovery", "stunned"];
const WAYS: &[&str] = &["none", "forward", "back", "left", "right"];

fn centimetres(millimetres: i32) -> i32 {
    millimetres / 10
}

/// Names each of a boxer's columns beside the code that reads it.
macro_rules! boxer_columns {
    (|$view:ident, $fighter:ident| $($name:literal $form:expr => $value:expr,)*) => {
        const BOXER_COLUMNS: &[(&str, Form)] = &[$(($name, $form)),*];

        fn boxer_values($view: &View) -> [i32; BOXER_COLUMNS.len()] {
            let $fighter = $view.fighter;
            [$($value as i32),*]
        }
    };
}

boxer_columns! { |view, it|
    "x" Number => centimetres(it.place.x),
    "y" Number => centimetres(it.place.y),
    "facing" Number => it.facing.degrees(),
    "head_x" Number => centimetres(view.pose.head.x),
    "head_y" Number => centimetres(view.pose.head.y),
    "left_glove_x" Number => centimetres(view.pose.gloves[0].x),
    "left_glove_y" Number => centimetres(view.pose.gloves[0].y),
    "right_glove_x" Number => centimetres(view.pose.gloves[1].x),
    "right_glove_y" Number => centimetres(view.pose.gloves[1].y),
    "speed_x" Number => centimetres(it.velocity.x * 60),
    "speed_y" Number => centimetres(it.velocity.y * 60),
    "speed_forward" Number => centimetres(it.velocity.along(it.facing) * 60),
    "speed_right" Number => centimetres(it.velocity.along(it.facing.to_right()) * 60),
    "moving" Word(WAYS) => view.way(it.velocity),
    "animation" Word(Animation::NAMES) => it.animation(),
    "previous_animation" Word(Animation::NAMES) => it.previous_animation,
    "doing" Word(Action::NAMES) => it.action,
    "doing_for" Number => it.action_frame,
    "phase" Word(PHASES) => view.phase(),
    "busy_for" Number => it.busy_for(),
    "blow" Word(BLOWS) => view.threat[0],
    "hand" Word(HANDS) => view.threat[1],
    "aim" Word(TARGETS) => view.threat[2],
    "lands_in" Number => view.threat[3],
    "reach" Number => centimetres(view.threat[4]),
    "in_reach" Flag => view.distance <= view.threat[4],
    "guard" Word(TARGETS) => view.guard(),
    "lean" Word(LEANS) => it.lean().map_or(0, |lean| lean as i32 + 1),
    "counter_window" Number => it.counter_window,
    "can_counter" Flag => it.counter_window > 0,
    "health" Number => it.health,
    "energy" Number => it.energy,
    "daze" Number => it.daze / 10,
    "near_knockout" Flag => it.near_knockout(),
    "staggered" Flag => it.is_staggered(),
    "stunned" Flag => !it.can_act(),
    "hit" Flag => it.since_hit < 30,
    "since_hit" Number => it.since_hit.min(600),
    "since_punch" Number => it.since_punch.min(600),
    "combo" Number => it.combo,
    "last_blow" Word(BLOWS) => it.last_punch.map_or(0, |(punch, _)| punch.blow as i32 + 1),
    "last_hand" Word(HANDS) => it.last_punch.map_or(0, |(punch, _)| punch.hand as i32 + 1),
    "last_aim" Word(TARGETS) => it.last_punch.map_or(0, |(punch, _)| punch.target as i32 + 1),
    "last_landing" Word(LANDINGS) => it.last_punch.map_or(0, |(_, landing)| landing as i32 + 1),
    "on_ropes" Flag => it.on_ropes(),
    "in_corner" Flag => it.place.in_corner(),
    "ropes_distance" Number => centimetres(view.ropes.1),
    "ropes_direction" Word(WAYS) => view.way(view.ropes.0),
    "room_behind" Number => centimetres(it.room_behind()),
    "room_left" Number => centimetres(it.place.room(-it.facing.to_right())),
    "room_right" Number => centimetres(it.place.room(it.facing.to_right())),
    "from_centre" Number => centimetres(it.place.length()),
    "thrown" Number => it.totals.thrown,
    "landed" Number => it.totals.landed,
    "counters" Number => it.totals.counters,
    "haymakers" Number => it.totals.haymakers,
    "blocked" Number => it.totals.blocked,
    "dodged" Number => it.totals.dodged,
    "stumbles" Number => it.totals.stumbles,
    "damage" Number => it.totals.damage,
}

const BOUT_COLUMNS: [(&str, Form); 8] = [
    ("bout", Number),
    ("frame", Number),
    ("clock", Number),
    ("action", Word(Action::NAMES)),
    ("can_act", Flag),
    ("distance", Number),
    ("clinch", Flag),
    ("clinch_left", Number),
];
const ACTION_COLUMN: usize = 3;

/// The columns of a boxing recording: the bout's, then the boxer's (`self_`) and the opponent's (`opp_`).
pub fn columns() -> Columns {
    static COLUMNS: LazyLock<Columns> = LazyLock::new(|| {
        let of = |boxer: &'static str| BOXER_COLUMNS.iter().map(move |(name, _)| format!("{boxer}_{name}"));
        let bout = BOUT_COLUMNS.iter().map(|(name, _)| (*name).to_owned());
        Columns::new(bout.chain(of("self")).chain(of("opp")))
    });
    COLUMNS.clone()
}

/// Keeps one row up to date with the bout, as one boxer sees it.
#[derive(Clone, Debug)]
pub(crate) struct Sensor {
    side: Side,
    pub(crate) row: Row,
    /// What each cell holds. Few change from one frame to the next, and only those are set.
    held: Vec<i32>,
}

impl Sensor {
    pub(crate) fn new(side: Side) -> Self {
        let columns = columns();
        Self { side, row: Row::new(&columns), held: vec![i32::MIN; columns.len()] }
    }

    /// Reads the state before the next frame is played. Until [`Self::set_action`], the action is the last frame's.
    pub(crate) fn read(&mut self, bout: &Bout, bout_number: u32, frame: u32) {
        let (own, other) = (View::new(bout, self.side), View::new(bout, self.side.other()));
        let general = [
            bout_number as i32,
            frame as i32,
            bout.clock as i32,
            own.fighter.action as i32,
            i32::from(own.fighter.can_act()),
            centimetres(bout.distance),
            i32::from(bout.clinch_left > 0),
            bout.clinch_left,
        ];
        self.set(0, &BOUT_COLUMNS, &general);
        self.set(general.len(), BOXER_COLUMNS, &boxer_values(&own));
        self.set(general.len() + BOXER_COLUMNS.len(), BOXER_COLUMNS, &boxer_values(&other));
    }

    /// Sets what the boxer does in the frame that was read.
    pub(crate) fn set_action(&mut self, action: Action) {
        self.set(ACTION_COLUMN, &BOUT_COLUMNS[ACTION_COLUMN..], &[action as i32]);
    }

    fn set(&mut self, first: usize, forms: &[(&str, Form)], values: &[i32]) {
        for (offset, (&value, held)) in values.iter().zip(&mut self.held[first..]).enumerate() {
            if std::mem::replace(held, value) != value {
                match forms[offset].1 {
                    Number => self.row.set_number(first + offset, f64::from(value)),
                    Flag => self.row.set_bool(first + offset, value != 0),
                    Word(words) => self.row.set_text(first + offset, words[value as usize]),
                }
            }
        }
    }
}
