//! Observes a million boxing steps with a window of five minutes, and reports memory and the slowest call.
#![allow(unsafe_code, reason = "the counting allocator needs it")]

#[path = "../tests/it/counting.rs"]
mod counting;

use std::time::{Duration, Instant};

use ac_core::{Knowledge, Live, LiveSettings, Result};
use ac_samples::boxing::{self, Boxer, Fight};
use counting::counts;
use cpu_time::ThreadTime;

const STEPS: usize = 1_000_000;
const WINDOW_FRAMES: f64 = 5.0 * 60.0 * 60.0;

fn main() -> Result<()> {
    let (columns, mut settings) = (boxing::columns(), LiveSettings::default());
    settings.window = Some(WINDOW_FRAMES);
    let mut fight = Fight::new(&Boxer::TRAINERS[0], &Boxer::TRAINERS[1], 1)?;
    let start = counts().bytes_held;
    let mut live = Live::new(&Knowledge::empty(&boxing::profile()), &columns, settings)?;
    let (action, mut last) = (columns.require("action")?, String::new());
    println!("    steps      rows  steps held  kB held  mean µs  slowest µs  slowest CPU µs");
    for tenth in 1..=10 {
        let (mut steps, mut rows) = (0, 0);
        let [mut total, mut slowest, mut slowest_cpu] = [Duration::ZERO; 3];
        while steps < STEPS / 10 {
            fight.advance()?;
            let row = fight.row();
            // CPU time leaves out the moments in which another program had the core.
            let (cpu, wall) = (ThreadTime::now(), Instant::now());
            live.observe(row)?;
            let (wall, cpu) = (wall.elapsed(), cpu.elapsed());
            (total, slowest, slowest_cpu) = (total + wall.min(cpu), slowest.max(wall), slowest_cpu.max(cpu));
            rows += 1;
            if row.cell(action).name() != last {
                (last, steps) = (row.cell(action).name().into_owned(), steps + 1);
            }
        }
        let [mean, slowest, cpu] = [total / rows, slowest, slowest_cpu].map(|time| time.as_secs_f64() * 1e6);
        let (steps, held, kilobytes) =
            (tenth * steps, live.live_steps(), (counts().bytes_held - start) / 1000);
        println!("{steps:9} {rows:9} {held:11} {kilobytes:8} {mean:8.2} {slowest:11.0} {cpu:15.0}");
    }
    Ok(())
}
