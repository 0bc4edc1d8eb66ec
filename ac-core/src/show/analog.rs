//! Analog play, made readable: where the player and the agent aimed or held a stick, and how far apart that was.

use std::fmt;

use super::stage::Place;
use crate::base::{compass, words};
use crate::import::Table;
use crate::model::knowledge::Step;
use crate::model::profile::{Profile, controls::Control};
use crate::play::replay::Replay;

/// A control's reach is what this share of the recording keeps within.
const WITHIN_REACH: f64 = 0.95;
/// As shares of the reach: under the first a control is at rest, under the second it is moved a little, and over the
/// third a lot.
const SIZES: [f32; 3] = [0.08, 0.4, 0.8];
/// How many of the largest errors are pointed out, and how many decisions lie between two of them at least.
const LARGEST: usize = 20;
const APART: usize = 15;

/// One control at one moment. `Display` says in words what each did.
#[derive(Clone, Debug, PartialEq)]
pub struct Aim {
    /// What its axes are called.
    pub name: String,
    /// The place in the world from which it aims, if it is relative to one. Otherwise it is a stick or a pedal.
    pub from: Option<Place>,
    /// What was played, in the game's units. A single axis has a y of 0.
    pub played: Option<Place>,
    /// What the agent answers.
    pub agent: Option<Place>,
    /// How far from 0 it usually goes.
    pub reach: f32,
    /// The sign of its y that is up on the screen. `None` for a single axis.
    up: Option<i8>,
}

impl Aim {
    /// How far the agent is from what was played, in the game's units.
    pub fn error(&self) -> Option<f32> {
        self.played.zip(self.agent).map(|(played, agent)| (played[0] - agent[0]).hypot(played[1] - agent[1]))
    }

    fn in_words(&self, [x, y]: Place) -> String {
        let Some(up) = self.up else { return self.show(x) };
        let length = x.hypot(y);
        // Within 22.5° of an axis, the other does not count.
        let step = |value: f32| if value.abs() < 0.383 * length { 0 } else { value.signum() as i8 };
        let way = compass::name_of([step(x), up * step(y)]);
        match SIZES.partition_point(|&size| size < length / self.reach) {
            0 => "centred".to_owned(),
            1 => way + ", a little",
            2 => way,
            _ => way + ", a lot",
        }
    }

    /// A length with as many decimals as its reach calls for.
    pub fn show(&self, value: f32) -> String {
        format!("{value:.*}", (2.5 - self.reach.log10()).clamp(0.0, 9.0) as usize)
    }
}

impl fmt::Display for Aim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [played, agent] =
            [self.played, self.agent].map(|it| it.map_or("nothing".into(), |it| self.in_words(it)));
        let name = if self.name.is_empty() { "Stick".to_owned() } else { words::excerpt(&self.name) };
        write!(f, "{name}: played {played}; the agent's draw is {agent}.")?;
        self.error().iter().try_for_each(|&error| write!(f, " They are {} apart.", self.show(error)))
    }
}

/// The analog controls of a replay.
#[derive(Clone, Debug, Default)]
pub struct Analog {
    /// Each with its reach.
    controls: Vec<(Control, f32)>,
}

impl Control {
    fn place(&self, value: impl Fn(usize) -> f64) -> Option<Place> {
        let place = [value(self.x), self.y.map_or(0.0, &value)];
        place.iter().all(|it| it.is_finite()).then(|| place.map(|it| it as f32))
    }

    /// What was played, and the agent's answer.
    fn at(&self, replay: &Replay, moment: usize) -> [Option<Place>; 2] {
        [0, 1].map(|who| self.place(|axis| replay.axis_at(moment, axis)[who]))
    }

    fn aim(
        &self,
        reach: f32,
        profile: &Profile,
        (table, row): (&Table, usize),
        [played, agent]: [Option<Place>; 2],
    ) -> Aim {
        let axes = &profile.recording.axes;
        let origin = |axis: usize| table.number(row, table.columns.find(axes[axis].relative_to.as_ref()?)?);
        let from = self.y.and_then(|_| self.place(|axis| origin(axis).unwrap_or(f64::NAN)));
        Aim {
            name: self.name.clone(),
            from,
            played,
            agent,
            reach,
            up: self.y.map(|y| profile.up_for(&axes[y])),
        }
    }
}

impl Analog {
    /// Finds how far each control goes in the recording.
    pub fn of(replay: &Replay) -> Self {
        let with_reach = |control: Control| {
            let sample = (0..replay.decisions.len()).step_by(replay.decisions.len() / 4000 + 1);
            let mut lengths =
                Vec::from_iter(sample.filter_map(|it| control.at(replay, it)[0]).map(|[x, y]| x.hypot(y)));
            lengths.retain(|&length| length > 0.0);
            lengths.sort_by(f32::total_cmp);
            let reach = lengths.get((lengths.len() as f64 * WITHIN_REACH) as usize).copied().unwrap_or(1.0);
            (control, reach)
        };
        Self { controls: replay.index.knowledge().profile().controls().into_iter().map(with_reach).collect() }
    }

    /// Whether the game has no axis.
    pub fn is_empty(&self) -> bool {
        self.controls.is_empty()
    }

    /// Each control at a moment of the replay, which is of `table`.
    pub fn aims(&self, replay: &Replay, table: &Table, moment: usize) -> Vec<Aim> {
        let (profile, row) = (replay.index.knowledge().profile(), replay.script.moments[moment].row as usize);
        self.controls
            .iter()
            .map(|(it, reach)| it.aim(*reach, profile, (table, row), it.at(replay, moment)))
            .collect()
    }

    /// Each control in a step of the knowledge. `table` is the step's recording.
    pub fn aims_of(&self, step: Step, profile: &Profile, table: &Table) -> Vec<Aim> {
        let value = |axis: usize| step.parameter_values().nth(axis).unwrap_or(f64::NAN);
        let at = (table, step.row as usize);
        self.controls.iter().map(|(it, reach)| it.aim(*reach, profile, at, [it.place(value), None])).collect()
    }

    /// Those of the `moments` at which the agent is furthest from what was played, the furthest first.
    pub fn largest_errors(&self, replay: &Replay, moments: &[usize]) -> Vec<usize> {
        let error = |moment: usize| {
            let each = self.controls.iter().filter_map(|(control, reach)| {
                let [played, agent] = control.at(replay, moment);
                played.zip(agent).map(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1]) / reach)
            });
            each.fold(0.0, f32::max)
        };
        let mut ranked: Vec<(f32, usize)> = moments.iter().map(|&moment| error(moment)).zip(0..).collect();
        ranked.retain(|(error, _)| *error > 0.0);
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut chosen: Vec<usize> = Vec::new();
        for (_, place) in ranked {
            if chosen.len() < LARGEST && chosen.iter().all(|other| other.abs_diff(place) >= APART) {
                chosen.push(place);
            }
        }
        chosen.into_iter().map(|place| moments[place]).collect()
    }
}
