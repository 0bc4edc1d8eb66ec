use std::{fmt, path::PathBuf};

use ac_core::{
    trial::{self, Entrant, Game, Keep, Outcome, Recording, SwitchedOff, Trial},
    words::count,
};
use anyhow::{Result, ensure};
use serde::Serialize;

use crate::inputs;
use crate::{
    console::Console,
    paths,
    trials::{self, TrialFlags},
};

#[derive(clap::Args)]
#[command(
    after_help = r#"The command plays one run, and its last line of output is a JSON object such as {"score": 12.5},
higher being better. No shell runs it. {knowledge}, {seed} and {recording} are filled in within its arguments.

Example:
  ac-processor trial old.ac new.ac --run "ac-boxing match --boxer {knowledge} --seed {seed} --matches 5 --json""#
)]
pub(crate) struct Args {
    /// The knowledge files. Each is compared with the first
    #[arg(required = true, value_name = "KB")]
    knowledge: Vec<PathBuf>,
    /// The command that plays one run of your game
    #[arg(long, value_name = "COMMAND")]
    run: String,
    /// Keep each run's {recording} in this folder
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Play one knowledge file with each of its filters and levels switched off, and say what helps
    #[arg(long, conflicts_with = "keep")]
    switch_off: bool,
    #[command(flatten)]
    trial: TrialFlags,
}

#[derive(Serialize)]
struct Report<'a> {
    runs: usize,
    results: &'a [Outcome],
    kept_in: Option<String>,
}

#[derive(Serialize)]
struct Experiments(SwitchedOff);

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let game = trials::game("--run", &args.run, console)?;
    let mut entrants = Vec::new();
    for path in &args.knowledge {
        let knowledge = inputs::knowledge(path, console)?;
        entrants.push(Entrant { name: paths::shown(path), knowledge, file: Some(path.clone()) });
    }
    let mut settings = args.trial.settings();
    if args.switch_off {
        ensure!(entrants.len() == 1, "--switch-off takes one knowledge file");
        let knowledge = &entrants[0].knowledge;
        let found = console
            .progress("Playing", |progress| trial::switch_off_each(&game, knowledge, &settings, progress))?;
        return console.report(&Experiments(found));
    }
    if let Some(folder) = &args.keep {
        ensure!(
            game.recording() != Recording::Never,
            "--keep: the command has no {{recording}}, so it writes none"
        );
        settings.keep = Keep::In(folder.clone());
    }
    let trial = console.progress("Playing", |progress| Trial::run(&game, &entrants, &settings, progress))?;
    let kept_in = args.keep.as_deref().map(paths::shown);
    console.report(&Report { runs: settings.runs as usize, results: &trial.outcomes, kept_in })
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "The mean score of {}, with its standard error:", count(self.runs, "run"))?;
        trials::table(self.results).fmt(f)?;
        match &self.kept_in {
            Some(folder) => writeln!(f, "The recordings are in {folder}."),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Experiments {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let SwitchedOff { as_it_is, experiments, .. } = &self.0;
        writeln!(f, "The mean score of {}, with its standard error:", count(as_it_is.runs.len(), "run"))?;
        trials::table([as_it_is].into_iter().chain(experiments.iter().map(|it| &it.outcome))).fmt(f)?;
        for experiment in experiments.iter().filter(|experiment| experiment.helps) {
            if let Some(gain) = experiment.confirmation.as_ref().and_then(|fresh| fresh.difference) {
                writeln!(f, "It helps to switch off {}: {gain} on fresh seeds.", experiment.without)?;
            }
        }
        if !experiments.iter().any(|experiment| experiment.helps) {
            writeln!(f, "Switching off no one filter or level helps by more than chance.")?;
        }
        Ok(())
    }
}
