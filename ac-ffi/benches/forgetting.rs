//! Observes a million boxing steps with a window of five minutes, and reports memory and the slowest call.
#![allow(unsafe_code, reason = "the counting allocator needs it")]

#[path = "../tests/it/counting.rs"]
mod counting;

use std::time::Instant;

use ac_core::{Knowledge, Live, LiveSettings, Result};
use ac_samples::boxing::{self, Boxer, Fight};
use counting::counts;

const STEPS: usize = 1_000_000;
/// A boxing step lasts about 13 rows.
const MOST_ROWS: usize = 20 * STEPS;
const WINDOW_FRAMES: f64 = 5.0 * 60.0 * 60.0;

/// A tenth of the steps.
struct Stretch {
    /// The rows observed so far.
    rows: usize,
    steps_held: usize,
    bytes_held: isize,
}

/// Observes the same fight each time, and keeps each call's best time in `best`, in nanoseconds.
fn observe(best: &mut [u32]) -> Result<Vec<Stretch>> {
    let (columns, mut settings) = (boxing::columns(), LiveSettings::default());
    settings.window = Some(WINDOW_FRAMES);
    let mut fight = Fight::new(&Boxer::TRAINERS[0], &Boxer::TRAINERS[1], 1)?;
    let start = counts().bytes_held;
    let mut live = Live::new(&Knowledge::empty(&boxing::profile()), &columns, settings)?;
    let (action, mut last) = (columns.require("action")?, String::new());
    let (mut stretches, mut rows) = (Vec::new(), 0);
    for _ in 0..10 {
        let mut steps = 0;
        while steps < STEPS / 10 {
            fight.advance()?;
            let (row, clock) = (fight.row(), Instant::now());
            live.observe(row)?;
            best[rows] = best[rows].min(clock.elapsed().as_nanos() as u32);
            rows += 1;
            if row.name(action) != last {
                (last, steps) = (row.name(action).into_owned(), steps + 1);
            }
        }
        stretches.push(Stretch {
            rows,
            steps_held: live.live_steps(),
            bytes_held: counts().bytes_held - start,
        });
    }
    Ok(stretches)
}

fn main() -> Result<()> {
    let mut best = vec![u32::MAX; MOST_ROWS];
    // An interruption seldom hits the same call twice, but a call that is slow in itself is slow each time.
    observe(&mut best)?;
    let (stretches, mut first) = (observe(&mut best)?, 0);
    println!("    steps      rows  steps held  kB held  mean µs  slowest µs");
    for (tenth, Stretch { rows, steps_held, bytes_held }) in (1..).zip(stretches) {
        let times = &best[std::mem::replace(&mut first, rows)..rows];
        let micros = || times.iter().map(|&time| f64::from(time) / 1000.0);
        let (mean, slowest) = (micros().sum::<f64>() / times.len() as f64, micros().fold(0.0, f64::max));
        let (steps, kilobytes) = (tenth * STEPS / 10, bytes_held / 1000);
        println!("{steps:9} {rows:9} {steps_held:11} {kilobytes:8} {mean:8.2} {slowest:11.0}");
    }
    Ok(())
}
