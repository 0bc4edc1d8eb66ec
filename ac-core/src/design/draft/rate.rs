//! How many rows a game writes in a second, where its time column tells.

use super::survey::{Column, Survey};

/// Clocks that count from 1970 have passed these values, in nanoseconds, microseconds, milliseconds and seconds.
const EPOCHS: [(f64, f64); 4] = [(1e17, 1e9), (1e14, 1e6), (1e11, 1e3), (1e8, 1.0)];
/// Rates outside these are more likely a misread unit than a game.
const PLAUSIBLE: std::ops::RangeInclusive<f64> = 0.01..=2000.0;

/// How many of a clock's units make a second, if its name or its values say.
pub(super) fn units_a_second(time: &Column) -> Option<f64> {
    let named =
        [("ns nanos", 1e9), ("us micros", 1e6), ("ms millis milliseconds", 1e3), ("s sec secs seconds", 1.0)];
    let (least, _) = time.range();
    let has_fractions = time.present().any(|value| value.number.fract() != 0.0);
    let by_name = named.iter().find(|(words, _)| time.says(words)).map(|(_, units)| *units);
    let by_size = EPOCHS.iter().find(|(passed, _)| least > *passed).map(|(_, units)| *units);
    let is_in_seconds = time.has_dates || has_fractions && !time.says("frame tick step");
    by_name.filter(|_| !time.has_dates).or(by_size).or(is_in_seconds.then_some(1.0))
}

/// Every player's rows count. Pauses and the jumps between takes do not.
pub(super) fn rows_a_second(survey: &Survey, time: &Column) -> Option<f64> {
    let mut steps = Vec::from_iter(survey.later_rows().map(|row| time.number(row) - time.number(row - 1)));
    steps.retain(|step| *step >= 0.0);
    steps.sort_by(f64::total_cmp);
    let moves = &steps[steps.partition_point(|step| *step == 0.0)..];
    let usual = *moves.get(moves.len() / 2)?;
    let played = &steps[..steps.partition_point(|step| *step <= 5.0 * usual)];
    let rate = units_a_second(time)? * played.len() as f64 / played.iter().sum::<f64>();
    format!("{rate:.2e}").parse().ok().filter(|rate| PLAUSIBLE.contains(rate))
}
