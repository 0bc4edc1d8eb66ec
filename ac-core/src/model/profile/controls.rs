//! Axes that belong together, as the x and the y of a stick do, and what their actions are called.

use super::{Axis, Profile};
use crate::base::{compass, toml_list};

/// How far out a bin lies, where there are two on its side of the middle, or three.
const SIZES: [&[&str]; 2] = [&["a little", "a lot"], &["a little", "half way", "a lot"]];

/// A stick, a pointer or a pedal. Its axes are known by their places in the profile.
#[derive(Clone, Debug)]
pub(crate) struct Control {
    /// What its axes' names have in common.
    pub(crate) name: String,
    pub(crate) x: usize,
    pub(crate) y: Option<usize>,
}

/// What two names have in common, if they differ only in that one is the x and the other the y.
fn shared_name(x: &str, y: &str) -> Option<String> {
    [("x", "y"), ("X", "Y"), ("horizontal", "vertical"), ("Horizontal", "Vertical")].iter().find_map(
        |(across, up)| {
            let mut cuts = x.match_indices(across).map(|(at, _)| (&x[..at], &x[at + across.len()..]));
            let (start, end) = cuts.find(|(start, end)| y == format!("{start}{up}{end}"))?;
            Some(format!("{start}{end}").trim_matches(['_', '.', ' ', '-']).to_owned())
        },
    )
}

impl Axis {
    /// How many bins a part of an action's name lies from the one that holds 0, and how many there are on that side.
    fn steps_out(&self, part: &str) -> Option<(i8, usize)> {
        let (bin, middle) =
            (self.parts.iter().position(|it| it == part)?, self.cuts.partition_point(|&it| it < 0.0));
        let has_middle = middle > 0 && self.cuts.get(middle).is_some_and(|&cut| cut > 0.0);
        let on_side = if bin < middle { middle } else { self.cuts.len() - middle };
        (has_middle && on_side <= 3).then(|| (bin as i8 - middle as i8, on_side))
    }
}

impl Profile {
    /// Every axis, in pairs where there are any.
    pub(crate) fn controls(&self) -> Vec<Control> {
        let (axes, mut controls) = (&self.recording.axes, Vec::new());
        for (x, axis) in axes.iter().enumerate() {
            if axes.iter().all(|other| shared_name(&other.name, &axis.name).is_none()) {
                let pair = axes
                    .iter()
                    .zip(0..)
                    .find_map(|(it, y)| Some((shared_name(&axis.name, &it.name)?, Some(y))));
                let (name, y) = pair.unwrap_or_else(|| (axis.name.clone(), None));
                controls.push(Control { name, x, y });
            }
        }
        controls
    }

    /// The sign of an axis's values that is up on the screen. A stick's up is above 0, and an aim goes by the stage.
    pub(crate) fn up_for(&self, axis: &Axis) -> i8 {
        let is_down = || {
            let document = toml_list::parse(&self.text).unwrap_or_default();
            let key = |name: &str| document.get("stage")?.get(name);
            let edge =
                |at: usize| key("y")?.get(at).and_then(|it| it.as_float().or(Some(it.as_integer()? as f64)));
            (key("flip_y").and_then(|it| it.as_bool()) == Some(true)) != (edge(0) > edge(1))
        };
        if axis.relative_to.is_some() && *self.0.y_grows_down.get_or_init(is_down) { -1 } else { 1 }
    }

    /// Puts one name, such as "up-left, a little", in place of the two parts that each pair of axes has in an action.
    pub(super) fn name_pairs(&self, parts: &mut Vec<String>) {
        let (controls, axes) = (self.controls(), &self.recording.axes);
        let has_several = controls.iter().filter(|control| control.y.is_some()).count() > 1;
        for Control { name, x, y } in controls {
            let find = |axis: usize| {
                parts.iter().zip(0..).find_map(|(it, at)| Some((at, axes[axis].steps_out(it)?)))
            };
            let Some((y, ((first, across), (second, (up, on_side))))) =
                y.and_then(|y| Some((y, find(x).zip(find(y))?)))
            else {
                continue;
            };
            let way = way_in_words(across, (up * self.up_for(&axes[y]), on_side));
            parts[first] = if has_several { format!("{name} {way}") } else { way };
            parts.remove(second);
        }
    }
}

fn way_in_words(across: (i8, usize), up: (i8, usize)) -> String {
    let size = |(steps, on_side): (i8, usize)| {
        SIZES.get(on_side.checked_sub(2)?)?.get(usize::from(steps.unsigned_abs()).checked_sub(1)?)
    };
    let sized = |way: [i8; 2], size: Option<&&str>, joint: &str| {
        compass::name_of(way) + &size.map_or(String::new(), |size| format!("{joint}{size}"))
    };
    match [across.0, up.0] {
        [0, 0] => "near centre".to_owned(),
        [x, y] if x == 0 || y == 0 || size(across) == size(up) => {
            sized([x, y], size(across).or(size(up)), ", ")
        }
        [x, y] => format!("{}, {}", sized([0, y], size(up), " "), sized([x, 0], size(across), " ")),
    }
}
