//! The axes and parameters of authored steps.

use std::collections::BTreeMap;

use super::refusal;
use crate::base::error::Result;
use crate::base::words;
use crate::model::profile::{Axis, RecordingSettings};

/// One step's numbers, by the name of an axis or of a column.
pub(crate) type Numbers = BTreeMap<String, f64>;

/// An action without the parts that name its axes' bins.
pub(crate) fn without_axes(action: &str, axes: &[Axis]) -> String {
    let is_of_axis = |part: &&str| axes.iter().any(|axis| axis.parts.iter().any(|known| known == part));
    action.split('+').filter(|part| !is_of_axis(part)).collect::<Vec<_>>().join("+")
}

/// A step's action as a recording would name it, and a value for each of the profile's parameters.
///
/// An axis can be given by its bin in the action, by its value, or by both.
pub(super) fn resolve(
    settings: &RecordingSettings,
    action: &str,
    given: &Numbers,
) -> Result<(String, Vec<f64>)> {
    let mut values = vec![f64::NAN; settings.parameter_columns().count()];
    for (name, &value) in given {
        let Some(place) = settings.parameter(name) else {
            let known =
                settings.parameter_columns().chain(settings.axes.iter().map(|axis| axis.name.as_str()));
            let (hint, name) = (words::hint(name, known), words::excerpt(name));
            return Err(refusal(format!("there is no axis or parameter `{name}`{hint}")));
        };
        if !value.is_finite() || !values[place].is_nan() {
            return Err(refusal(format!("`{name}` must be given once, as a finite number")));
        }
        values[place] = value;
    }
    let mut name = without_axes(action, &settings.axes);
    for (axis, value) in settings.axes.iter().zip(&mut values) {
        for bin in action.split('+').filter_map(|part| axis.parts.iter().position(|known| known == part)) {
            if value.is_nan() {
                *value = middle_of(axis, bin);
            } else if axis.part(*value) != axis.parts[bin] {
                let (named, found) = (&axis.parts[bin], axis.part(*value));
                return Err(refusal(format!(
                    "the action has `{named}`, but a `{}` of {value} is `{found}`",
                    axis.name
                )));
            }
        }
        if !value.is_nan() {
            name.extend([if name.is_empty() { "" } else { "+" }, axis.part(*value)]);
        }
    }
    Ok((name, values))
}

/// An outer bin has no end, so it is taken to be as wide as the others are on average, or else 1.
fn middle_of(axis: &Axis, bin: usize) -> f64 {
    let (cuts, last) = (&axis.cuts, axis.cuts.len() - 1);
    let width = if last == 0 { 1.0 } else { (cuts[last] - cuts[0]) / last as f64 };
    match bin {
        0 => cuts[0] - width / 2.0,
        _ if bin > last => cuts[last] + width / 2.0,
        _ => cuts[bin - 1].midpoint(cuts[bin]),
    }
}
