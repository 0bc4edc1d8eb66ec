//! How fast a decision is, beside the papers' method, an R-tree and a bare hash probe, and how fast knowledge loads.
//!
//! `cargo bench -p ac-samples --bench decisions`. With `AC_REAL_PLAY` set, it includes the Melee games.
//! Criterion measures each contender alone, and compares it with the last run. Then, for the ratios, the contenders
//! take turns pass by pass, and each decision counts with its best time, which leaves out interruptions.
//! With `-- growth`, only the tables of what must not take longer with more steps are made.

mod cases;
#[path = "../common/mod.rs"]
mod common;
mod contenders;
mod growth;
mod papers;

use std::{
    env,
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use ac_core::{Index, Knowledge};
use anyhow::{Result, ensure};
use cases::Case;
use common::{PASSES, Pass, race};
use criterion::{Criterion, SamplingMode, Throughput};
use papers::Chains;

/// Names the file that a child process should load, so that its memory is measured alone.
const LOAD: &str = "DECISIONS_BENCH_LOAD";

/// One iteration is a pass over the case's games, of which only the decisions are timed.
fn sample(criterion: &mut Criterion, case: &Case, passes: &mut [(&str, Pass)]) {
    let mut group = criterion.benchmark_group(&case.name);
    let decisions = case.games.iter().map(|game| game.rows.len() as u64).sum();
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(decisions));
    for (name, pass) in passes {
        let mut time = |_| {
            let mut times = Vec::with_capacity(1 << 16);
            pass(&mut times).unwrap_or_else(|error| panic!("{name}: {error:#}"));
            times.into_iter().map(u64::from).sum::<u64>()
        };
        group.bench_function(*name, |bencher| {
            bencher.iter_custom(|passes| Duration::from_nanos((0..passes).map(&mut time).sum()))
        });
    }
}

/// One row of the table, and a decision's mean time.
fn measure(criterion: &mut Criterion, case: &Case) -> Result<(String, f64)> {
    let index = Index::new(&case.knowledge);
    let no_levels = contenders::with_ladder(case, "[]")?;
    let dynamic = contenders::with_ladder(case, "[{ abstraction = 5, dynamic = true }]")?;
    let (asked, asked_dynamic) = (contenders::asked(case, &index), contenders::asked(case, &dynamic));
    // It finds and counts the same candidates but has too few to draw from, so it is the search alone.
    let undrawn = "[{ abstraction = 5, dynamic = true, min_count = 1_000_000_000 }]";
    let undrawn = contenders::with_ladder(case, undrawn)?;
    let mut passes = [
        ("the clock alone", common::clock(asked.len())),
        ("a decision", contenders::agent(case, &index)),
        ("reading the row", contenders::agent(case, &no_levels)),
        ("the papers' method", contenders::papers(&index, &asked, Chains::Tested)?),
        ("with trees for chains", contenders::papers(&index, &asked, Chains::Indexed)?),
        ("the floor", contenders::floor(&index, &asked)),
        ("a dynamic search", contenders::agent(case, &undrawn)),
        ("a dynamic search and a draw", contenders::agent(case, &dynamic)),
        ("an R-tree", contenders::r_tree(&dynamic, &asked_dynamic)?),
    ];
    sample(criterion, case, &mut passes);
    let timings = race(passes.map(|(_, pass)| pass))?;
    let [_, ours, reading, papers, chained, floor, undrawn, drawn, r_tree] =
        timings.map(|timing| timing.mean - timings[0].mean);
    // The others are handed situations ready made, so ours is compared without reading the row.
    let [search, undrawn, drawn] = [ours, undrawn, drawn].map(|time| time - reading);
    let beside = |theirs: f64, ours: f64| format!("{theirs:.0} ({:.1}×)", theirs / ours);
    let row = format!(
        "| {} | {ours:.0} | {:.0} | {:.0} | {search:.0} | {} | {} | {floor:.0} (1/{:.1}) | {undrawn:.0} | {} | {drawn:.0} |",
        case.name,
        timings[1].rare,
        1e9 / ours / 30.0,
        beside(papers, search),
        beside(chained, search),
        search / floor,
        beside(r_tree, undrawn),
    );
    Ok((row, ours))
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
    growth::run()?;
    if env::args().any(|argument| argument == "growth") {
        return Ok(());
    }
    let boxing = cases::boxing(&[4_000, 100_000, 1_000_000])?;
    let melee = env::var_os("AC_REAL_PLAY").map(|folder| Path::new(&folder).join("melee"));
    let melee = melee.as_deref().map(cases::melee).transpose()?;
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let measured = boxing.iter().chain(&melee).map(|case| measure(&mut criterion, case));
    let (rows, means): (Vec<_>, Vec<_>) = measured.collect::<Result<_>>()?;
    println!(
        "| Steps | Decision, ns | 99.9% | Agents a core | Its search | Papers' search | With chain trees | Floor \
         | Dynamic search | R-tree | Search and draw |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    println!("{}", rows.join("\n"));
    println!("A decision at 1,000,000 steps takes {:.1}× the time at 4,000.", means[2] / means[0]);
    if melee.is_none() {
        println!("Melee was left out: AC_REAL_PLAY is not set.");
    }
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("million.ac");
    boxing[2].knowledge.save(&path)?;
    for _ in 0..PASSES {
        ensure!(Command::new(env::current_exe()?).env(LOAD, &path).status()?.success(), "loading failed");
    }
    Ok(())
}
