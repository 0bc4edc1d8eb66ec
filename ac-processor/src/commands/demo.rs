use std::{
    env, fmt, fs,
    path::{Path, PathBuf},
};

use ac_core::{Index, Knowledge, Replay, files, import, words::count};
use ac_samples::boxing::{self, Boxer, Pairing};
use ac_samples::common::Contestant;
use anyhow::{Context, Result};
use clap::Parser;
use flate2::{Compression, write::GzEncoder};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{Cli, console::Console, paths};

const TRAINING_MINUTES: f64 = 15.0;
const MATCHES: u32 = 10;
/// The recording of the agent's match, and the knowledge that it fights with.
const FIGHT: &str = "fight.csv";
const FIGHTER: &str = "best.ac";

#[derive(clap::Args)]
#[command(after_help = "Example:\n  ac-processor demo tour")]
pub(crate) struct Args {
    /// The folder for the results, which is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Replace files in the folder that have been changed
    #[arg(long)]
    force: bool,
}

#[derive(Serialize)]
struct Report {
    folder: String,
    files: Vec<String>,
    /// Each stage, with the result of its command.
    stages: Vec<Value>,
    /// The commands that open the results.
    next: Vec<String>,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    fs::create_dir_all(&args.folder)
        .with_context(|| format!("{}: cannot make the folder", args.folder.display()))?;
    // The commands run in an empty folder, so that they have short names to show and nothing to replace.
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let home = env::current_dir()?;
    env::set_current_dir(&scratch)?;
    let mut tour = Tour { console, stages: Vec::new() };
    let row = tour.go();
    env::set_current_dir(home)?;
    let row = row?;

    let files = deliver(scratch.path(), &args, console)?;
    let path = |name| paths::quoted(&paths::shown(&args.folder.join(name)));
    let next = vec![
        open_with("ac-viewer", &path("all.ac")),
        open_with("ac-gameviewer", &format!("{} {} --row {row}", path(FIGHTER), path(FIGHT))),
    ];
    console.report(&Report { folder: paths::shown(&args.folder), files, stages: tour.stages, next })
}

struct Tour<'a> {
    console: &'a Console,
    stages: Vec<Value>,
}

impl Tour<'_> {
    /// Returns the row of the decision that it explained.
    fn go(&mut self) -> Result<u32> {
        self.heading(&format!("Three scripted trainers box for {TRAINING_MINUTES} minutes each"))?;
        self.record()?;
        self.heading("Learn from each of them")?;
        for trainer in Boxer::TRAINERS {
            let name = trainer.name();
            self.command(&format!(
                "learn {name}.csv.gz --profile boxing.toml --trainer {name} -o {name}.ac"
            ))?;
        }
        self.heading("Blend them, mostly after the best")?;
        self.command(
            "merge weak.ac average.ac best.ac --share weak=1 --share average=2 --share best=7 -o all.ac",
        )?;
        self.heading("Take out what mostly ends in being hit")?;
        self.command("prune all.ac --leads-to \"self_hit = true\" --share 75% --level 5 -o pruned.ac")?;
        self.heading("Keep only the attributes that matter most")?;
        self.command("generalize pruned.ac --level 4 -o general.ac")?;
        self.heading("Draw what was learned")?;
        self.command("export best.ac --by distance -o distances.svg")?;
        self.command("export best.ac --level 5 --actions 2 -o habits.svg")?;
        self.command("export best.ac --picture -o best.dot")?;
        self.heading("The agent learned from `best` fights the built-in boxer")?;
        let knowledge = Knowledge::load(FIGHTER)?;
        self.fight(&knowledge)?;
        self.heading("Whom does it box like?")?;
        self.command(
            "compare fight.csv best.csv.gz average.csv.gz weak.csv.gz --profile boxing.toml -o styles.svg",
        )?;
        self.heading("Why did it do that?")?;
        let row = telling_row(&knowledge)?;
        self.command(&format!("explain {FIGHTER} {FIGHT} --row {row}"))?;
        Ok(row)
    }

    fn heading(&self, heading: &str) -> Result<()> {
        self.console.say(format_args!("{}== {heading}", if self.stages.is_empty() { "" } else { "\n" }))
    }

    /// Shows a command line and runs it, so that what is shown is what a person would type.
    fn command(&mut self, line: &str) -> Result<()> {
        let line = format!("{} {line}", env!("CARGO_BIN_NAME"));
        self.console.say(format_args!("$ {line}"))?;
        let command = Cli::try_parse_from(shlex::Shlex::new(&line))?.command;
        let result = match self.console.is_json() {
            true => Console::capture(|console| command.run(console))?.pop(),
            false => command.run(self.console).map(|()| None)?,
        };
        self.stages.push(json!({ "command": line, "result": result }));
        Ok(())
    }

    fn record(&mut self) -> Result<()> {
        files::write_atomically("boxing.toml", boxing::PROFILE)?;
        let record = |(trainer, seed): (Boxer, u64)| -> Result<String> {
            let name = format!("{}.csv.gz", trainer.name());
            let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
            Pairing::new(trainer, seed).record(TRAINING_MINUTES, &mut packer)?;
            files::write_atomically(&name, packer.finish()?)?;
            Ok(name)
        };
        let trainers: Vec<_> = Boxer::TRAINERS.into_iter().zip(1..).collect();
        let names: Vec<String> = self
            .console
            .progress("Boxing", |_| trainers.into_par_iter().map(record).collect::<Result<_>>())?;
        self.console
            .say(format_args!("Wrote the profile boxing.toml, and the recordings {}.", names.join(", ")))?;
        self.stages.push(json!({ "recorded": names }));
        Ok(())
    }

    fn fight(&mut self, knowledge: &Knowledge) -> Result<()> {
        let pairing = Pairing::new(Boxer::agent(knowledge), 100);
        let tally = self.console.progress("Boxing", |_| pairing.matches(MATCHES))?;
        let mut recording = Vec::new();
        pairing.record_bout(&mut recording)?;
        files::write_atomically(FIGHT, recording)?;
        self.stages.push(json!({ "matches": MATCHES, "wins": tally.wins, "losses": tally.losses }));
        self.console
            .say(format_args!("It won {} of {MATCHES} matches. Wrote one match as {FIGHT}.", tally.wins))
    }
}

/// The first decision of the fight with a real choice in it.
fn telling_row(knowledge: &Knowledge) -> Result<u32> {
    let script = import::Table::read(&import::Log::file(FIGHT), &knowledge.profile().recording.form)?
        .script(knowledge.profile())?;
    let replay = Replay::new(&Index::new(knowledge), &script, false);
    Ok(replay
        .decisions
        .iter()
        .skip(20)
        .find(|decision| decision.odds.len() > 1)
        .map_or(0, |decision| decision.row))
}

/// Copies the results to the user's folder, and leaves alone what they have changed there since an earlier run.
fn deliver(scratch: &Path, args: &Args, console: &Console) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for file in fs::read_dir(scratch)? {
        let file = file?;
        let (bytes, target) = (fs::read(file.path())?, args.folder.join(file.file_name()));
        if !args.force && fs::read(&target).is_ok_and(|old| old != bytes) {
            console.warn(format_args!(
                "{}: it differs from the demo's, so it was kept; --force replaces it",
                target.display()
            ));
        } else {
            files::write_atomically(target, bytes)?;
            names.push(file.file_name().to_string_lossy().into_owned());
        }
    }
    names.sort();
    Ok(names)
}

/// Under `cargo run` the other programs are probably not installed.
fn open_with(program: &str, arguments: &str) -> String {
    match env::var_os("CARGO_MANIFEST_DIR") {
        Some(_) => format!("cargo run --release -p {program} -- {arguments}"),
        None => format!("{program} {arguments}"),
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\n== Look at the results")?;
        writeln!(
            f,
            "Wrote {} in {}. A web browser opens the .svg files.",
            count(self.files.len(), "file"),
            self.folder
        )?;
        writeln!(f, "To edit the graph, and to step through the fight:")?;
        self.next.iter().try_for_each(|command| writeln!(f, "  {command}"))
    }
}
