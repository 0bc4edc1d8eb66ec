//! How fast a decision is, beside the papers' method, an R-tree and a bare hash probe, and how fast knowledge loads.
//!
//! `cargo bench -p ac-samples --bench decisions`. With `AC_REAL_PLAY` set, it includes the Melee games.
//! The contenders take turns pass by pass, and each decision counts with its best time, which leaves out interruptions.

mod cases;
mod contenders;
mod papers;

use std::{env, path::Path, process::Command, time::Instant};

use ac_core::{Index, Knowledge};
use anyhow::{Result, ensure};
use cases::Case;
use contenders::Pass;
use papers::Chains;

const PASSES: usize = 5;
/// Names the file that a child process should load, so that its memory is measured alone.
const LOAD: &str = "DECISIONS_BENCH_LOAD";

/// Nanoseconds.
#[derive(Clone, Copy)]
struct Timing {
    mean: f64,
    rare: f64,
}

fn race<const N: usize>(mut passes: [Pass; N]) -> Result<[Timing; N]> {
    let mut best: [Vec<u32>; N] = std::array::from_fn(|_| Vec::new());
    for _ in 0..PASSES {
        for (pass, best) in passes.iter_mut().zip(&mut best) {
            let mut times = Vec::with_capacity(1 << 16);
            pass(&mut times)?;
            best.resize(times.len(), u32::MAX);
            best.iter_mut().zip(times).for_each(|(best, time)| *best = time.min(*best));
        }
    }
    Ok(best.map(|mut times| {
        times.sort_unstable();
        let mean = times.iter().map(|&time| f64::from(time)).sum::<f64>() / times.len() as f64;
        Timing { mean, rare: times[times.len() * 999 / 1000].into() }
    }))
}

/// Prints one row of the table, and returns a decision's mean time.
fn measure(case: &Case) -> Result<f64> {
    let index = Index::new(&case.knowledge);
    let no_levels = contenders::with_ladder(case, "[]")?;
    let dynamic = contenders::with_ladder(case, "[{ abstraction = 5, dynamic = true }]")?;
    let (asked, asked_dynamic) = (contenders::asked(case, &index), contenders::asked(case, &dynamic));
    // It finds and counts the same candidates but has too few to draw from, so it is the search alone.
    let undrawn = "[{ abstraction = 5, dynamic = true, min_count = 1_000_000_000 }]";
    let undrawn = contenders::with_ladder(case, undrawn)?;
    let timings = race([
        contenders::clock(),
        contenders::agent(case, &index),
        contenders::agent(case, &no_levels),
        contenders::papers(&index, &asked, Chains::Tested)?,
        contenders::papers(&index, &asked, Chains::Indexed)?,
        contenders::floor(&index, &asked),
        contenders::agent(case, &undrawn),
        contenders::agent(case, &dynamic),
        contenders::r_tree(&dynamic, &asked_dynamic)?,
    ])?;
    let [_, ours, reading, papers, chained, floor, undrawn, drawn, r_tree] =
        timings.map(|timing| timing.mean - timings[0].mean);
    // The others are handed situations ready made, so ours is compared without reading the row.
    let [search, undrawn, drawn] = [ours, undrawn, drawn].map(|time| time - reading);
    let beside = |theirs: f64, ours: f64| format!("{theirs:.0} ({:.1}×)", theirs / ours);
    println!(
        "| {} | {ours:.0} | {:.0} | {:.0} | {search:.0} | {} | {} | {floor:.0} (1/{:.1}) | {undrawn:.0} | {} | {drawn:.0} |",
        case.name,
        timings[1].rare,
        1e9 / ours / 30.0,
        beside(papers, search),
        beside(chained, search),
        search / floor,
        beside(r_tree, undrawn),
    );
    Ok(ours)
}

fn load(path: &str) -> Result<()> {
    let start = Instant::now();
    let index = Index::new(&Knowledge::load(path)?);
    let seconds = start.elapsed().as_secs_f64();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse::<u64>().ok());
    let peak = kilobytes
        .map_or("not known on this system".to_owned(), |peak| format!("{} MB", peak * 1024 / 1_000_000));
    println!("{:?}: loaded and indexed in {seconds:.2} s; peak memory {peak}", index.knowledge());
    Ok(())
}

fn main() -> Result<()> {
    if let Ok(path) = env::var(LOAD) {
        return load(&path);
    }
    let boxing = cases::boxing(&[4_000, 100_000, 1_000_000])?;
    let melee = env::var_os("AC_REAL_PLAY").map(|folder| Path::new(&folder).join("melee"));
    let melee = melee.as_deref().map(cases::melee).transpose()?;
    println!(
        "| Steps | Decision, ns | 99.9% | Agents a core | Its search | Papers' search | With chain trees | Floor \
         | Dynamic search | R-tree | Search and draw |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    let means = boxing.iter().chain(&melee).map(measure).collect::<Result<Vec<_>>>()?;
    println!("A decision at 1,000,000 steps takes {:.1}× the time at 4,000.", means[2] / means[0]);
    if melee.is_none() {
        println!("Melee was left out: AC_REAL_PLAY is not set.");
    }
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("million.ac");
    boxing[2].knowledge.save(&path)?;
    ensure!(Command::new(env::current_exe()?).env(LOAD, &path).status()?.success(), "loading failed");
    Ok(())
}
