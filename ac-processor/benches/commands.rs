//! Times the real program: `learn` against `gzip -dc`, every command at ten times the input, and the
//! `growth` rows, where only one dimension of the input grows.
//!
//! `cargo bench -p ac-processor` runs it all. Words after `--` choose the rows whose names hold them.

mod growth;

use std::{
    env, fs,
    io::BufWriter,
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use ac_samples::boxing::{self, Boxer, Pairing};
use anyhow::{Context, Result, ensure};
use flate2::{Compression, write::GzEncoder};
use rayon::prelude::*;
use wait4::Wait4;

const PROGRAM: &str = env!("CARGO_BIN_EXE_ac-processor");
/// The best of several runs is the least disturbed by whatever else the computer does.
const RUNS: usize = 5;
/// No further run of a command starts after this long.
const PATIENCE: Duration = Duration::from_secs(10);

const COMMANDS: [(&str, &str); 17] = [
    ("init", "init train --action action -o drafted.toml --force"),
    ("learn", "learn train --profile boxing.toml -o out.ac"),
    ("info", "info all.ac"),
    ("merge", "merge all.ac other.ac -o out.ac"),
    ("prune rare", "prune all.ac --min-count 2 --level 5 -o out.ac"),
    ("prune look-ahead", "prune all.ac --leads-to 'self_on_ropes = true' --within 5 --level 5 -o out.ac"),
    ("generalize", "generalize all.ac --level 3 -o out.ac"),
    ("apply", "apply all.ac edits.toml -o out.ac"),
    ("reinforce", "reinforce all.ac other.csv.gz --punish 'self_hit = true' -o out.ac"),
    ("export svg", "export all.ac --level 5 -o out.svg"),
    ("export dot", "export all.ac -o out.dot"),
    ("explain", "explain all.ac other.csv.gz --json"),
    ("evaluate", "evaluate all.ac other.csv.gz"),
    ("tune", "tune train --profile boxing.toml -o tuned.toml --force"),
    ("compare", "compare train --profile boxing.toml -o styles.svg"),
    ("diff", "diff all.ac edited.ac other.csv.gz"),
    ("check", "check all.ac expect.toml other.csv.gz"),
];

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    cpu_seconds: f64,
    megabytes: f64,
}

fn main() -> Result<()> {
    let words: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let wanted = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word));
    let scratch = tempfile::tempdir()?;
    if wanted("gzip") {
        learn_against_gzip(scratch.path())?;
    }
    println!("| command | seconds | at 10× | time ratio | CPU ratio | MB | at 10× | memory ratio |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let commands: Vec<_> = COMMANDS.into_iter().filter(|(name, _)| wanted(name)).collect();
    if !commands.is_empty() {
        let (usual, large) = (scratch.path().join("usual"), scratch.path().join("large"));
        prepare(&usual, 1)?;
        prepare(&large, 10)?;
        for (name, line) in commands {
            print_row(name, line, &usual, &large)?;
        }
    }
    for (dimension, shape, commands) in growth::DIMENSIONS {
        let rows = commands.iter().map(|(name, line)| (format!("growth: {name}, {dimension}"), line));
        let rows: Vec<_> = rows.filter(|(name, _)| wanted(name)).collect();
        let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
        for (folder, scale) in folders.iter().zip([1, 10]).filter(|_| !rows.is_empty()) {
            shape(scale).write(folder.path())?;
            measure(&mut processor(folder.path(), "learn train --profile game.toml -o all.ac"))?;
            measure(&mut processor(folder.path(), "apply all.ac edits.toml -o edited.ac"))?;
        }
        for (name, line) in rows {
            print_row(&name, line, folders[0].path(), folders[1].path())?;
        }
    }
    Ok(())
}

fn print_row(name: &str, line: &str, usual: &Path, large: &Path) -> Result<()> {
    let [a, b] = best_of([&mut processor(usual, line), &mut processor(large, line)])?;
    let time = format!("{:.3} | {:.3} | {:.1}", a.seconds, b.seconds, b.seconds / a.seconds);
    let memory = format!("{:.0} | {:.0} | {:.1}", a.megabytes, b.megabytes, b.megabytes / a.megabytes);
    println!("| {name} | {time} | {:.1} | {memory} |", b.cpu_seconds / a.cpu_seconds);
    Ok(())
}

fn learn_against_gzip(scratch: &Path) -> Result<()> {
    let Some(melee) = env::var_os("AC_REAL_PLAY").map(|folder| Path::new(&folder).join("melee")) else {
        println!("learn against gzip -dc: not measured, since AC_REAL_PLAY is not set\n");
        return Ok(());
    };
    let files = fs::read_dir(melee.join("games")).with_context(|| melee.display().to_string())?;
    let games: Vec<_> = files.flatten().map(|file| file.path()).collect();
    let mut learn = processor(scratch, "learn -o melee.ac --profile");
    learn.arg(melee.join("profile.toml")).args(&games);
    let [learn, gzip] = best_of([&mut learn, Command::new("gzip").arg("-dc").args(&games)])?;
    for (name, cost) in [("learn", learn), ("gzip -dc", gzip)] {
        println!(
            "{name} of {} Melee files: {:.3} s, {:.3} s of CPU",
            games.len(),
            cost.seconds,
            cost.cpu_seconds
        );
    }
    let (time, cpu) = (learn.seconds / gzip.seconds, learn.cpu_seconds / gzip.cpu_seconds);
    println!("learn against gzip -dc: {time:.2}× the time, {cpu:.2}× the CPU time\n");
    Ok(())
}

/// Fills `folder` with `scale` times 15 minutes of each trainer, and as long a recording that is not learned.
fn prepare(folder: &Path, scale: u64) -> Result<()> {
    fs::create_dir_all(folder.join("train"))?;
    let mut recordings = vec![("other.csv.gz".to_owned(), Pairing::new(Boxer::Best, 0), 15.0 * scale as f64)];
    for (trainer, seed) in Boxer::TRAINERS.into_iter().cycle().zip(1..=3 * scale) {
        recordings.push((format!("train/{seed}.csv.gz"), Pairing::new(trainer, seed), 15.0));
    }
    // Streamed, because a child's peak memory starts from its parent's.
    recordings.into_par_iter().try_for_each(|(name, pairing, minutes)| -> Result<()> {
        let mut packer = GzEncoder::new(fs::File::create(folder.join(name))?, Compression::fast());
        pairing.record(minutes, BufWriter::new(&mut packer))?;
        Ok(packer.try_finish()?)
    })?;
    fs::write(folder.join("boxing.toml"), boxing::PROFILE)?;
    let edits = "edit = [{ remove = 'action = taunt' }, { reweight = 'tag = jab', by = 2 }]";
    fs::write(folder.join("edits.toml"), edits)?;
    let expectations =
        "expect = [{ agreement = 0 }, { choose = 'tag = punch', at_least = 0.01, on_average = true }]";
    fs::write(folder.join("expect.toml"), expectations)?;
    for line in [
        "learn train --profile boxing.toml -o all.ac",
        "learn other.csv.gz --profile boxing.toml -o other.ac",
        "apply all.ac edits.toml -o edited.ac",
    ] {
        measure(&mut processor(folder, line))?;
    }
    Ok(())
}

fn processor(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    command.current_dir(folder).args(shlex::Shlex::new(line));
    command
}

/// Runs the two in turn, so that both meet the same disturbances.
fn best_of(mut commands: [&mut Command; 2]) -> Result<[Cost; 2]> {
    let mut best = [Cost { seconds: f64::MAX, cpu_seconds: f64::MAX, megabytes: 0.0 }; 2];
    let start = Instant::now();
    for _ in (0..RUNS).take_while(|_| start.elapsed() < PATIENCE) {
        for (command, best) in commands.iter_mut().zip(&mut best) {
            let cost = measure(command)?;
            best.seconds = best.seconds.min(cost.seconds);
            best.cpu_seconds = best.cpu_seconds.min(cost.cpu_seconds);
            best.megabytes = best.megabytes.max(cost.megabytes);
        }
    }
    Ok(best)
}

fn measure(command: &mut Command) -> Result<Cost> {
    // An earlier command's output might hold edits, and have to be backed up.
    if let Some(folder) = command.get_current_dir() {
        let _ = fs::remove_file(folder.join("out.ac"));
    }
    let start = Instant::now();
    let started = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let ended = started.with_context(|| format!("cannot start {command:?}"))?.wait4()?;
    ensure!(ended.status.success(), "{command:?} failed");
    Ok(Cost {
        seconds: start.elapsed().as_secs_f64(),
        cpu_seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        megabytes: ended.rusage.maxrss as f64 / 1e6,
    })
}
