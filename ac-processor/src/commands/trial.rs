use std::{fmt, path::PathBuf};

use ac_core::{
    trial::{self, Entrant, Figure, Game, Goal, Keep, Outcome, Recording, SwitchedOff, Trial, Tuning},
    words::{count, excerpt},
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
higher being better. Its other numbers are shown by name. No shell runs it. {knowledge}, {seed}, {recording} and
{opponent} are filled in within its arguments.

Examples:
  ac-processor trial old.ac new.ac --run "ac-boxing match --boxer {knowledge} --seed {seed} --matches 5 --json"
  ac-processor trial cast.ac --characters brawler,boss --run "mygame {knowledge} {seed}"
  ac-processor trial cast.ac --characters boss --find-difficulty 0.3 --figure win_rate --run "mygame {knowledge} {seed}""#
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
    /// Play these characters of each file, or with no names all of them
    #[arg(long, value_name = "A,B", num_args = 0..=1, default_missing_value = "", conflicts_with = "switch_off")]
    characters: Option<Vec<String>>,
    /// Play against each of these in turn, as the command's {opponent}
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with_all = ["opponent", "switch_off"])]
    opponents: Vec<String>,
    /// Find the reaction and mistakes that give each of these mean scores
    #[arg(long, value_name = "SCORE,…", value_delimiter = ',', allow_hyphen_values = true, value_parser = finite,
        conflicts_with_all = ["keep", "switch_off", "opponents"])]
    find_difficulty: Vec<f64>,
    /// With --find-difficulty, the figure that is meant, if not the score
    #[arg(long, value_name = "NAME", requires = "find_difficulty")]
    figure: Option<String>,
    #[command(flatten)]
    trial: TrialFlags,
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("expected a number, such as 0.3")
}

#[derive(Serialize)]
struct Difficulties {
    difficulties: Vec<Found>,
}

#[derive(Serialize)]
struct Found {
    name: String,
    #[serde(flatten)]
    tuning: Tuning,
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
    let entrants = entrants(&args, console)?;
    let mut settings = args.trial.settings();
    if !args.find_difficulty.is_empty() {
        let goals = Vec::from_iter(args.find_difficulty.iter().copied().map(Goal::Value));
        let (aim, mut difficulties) =
            ((args.figure.as_deref().unwrap_or(Figure::SCORE), &goals[..]), Vec::new());
        for Entrant { name, knowledge, .. } in &entrants {
            let find =
                |progress: &_| trial::find_difficulties(&game, knowledge, None, aim, &settings, progress);
            let found = console.progress("Playing", find)?;
            difficulties.extend(found.into_iter().map(|tuning| Found { name: name.clone(), tuning }));
        }
        return console.report(&Difficulties { difficulties });
    }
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
    let play = |progress: &_| Trial::run_against(&game, &entrants, &args.opponents, &settings, progress);
    let results =
        Vec::from_iter(console.progress("Playing", play)?.into_iter().flat_map(|trial| trial.outcomes));
    let kept_in = args.keep.as_deref().map(paths::shown);
    console.report(&Report { runs: settings.runs as usize, results: &results, kept_in })
}

/// Each file, or each of the characters that are wanted of it.
fn entrants(args: &Args, console: &Console) -> Result<Vec<Entrant>> {
    let mut entrants = Vec::new();
    for path in &args.knowledge {
        let (name, knowledge) = (paths::shown(path), inputs::knowledge(path, console)?);
        let Some(lists) = &args.characters else {
            entrants.push(Entrant { name, knowledge, file: Some(path.clone()) });
            continue;
        };
        let profile = knowledge.profile();
        ensure!(!profile.characters.is_empty(), "{name}: its profile has no [[character]]");
        for list in lists {
            let wanted = match list.is_empty() {
                true => profile.characters.iter().collect(),
                false => profile.characters_in(list).map_err(|error| error.in_file(path))?,
            };
            for character in wanted {
                let mut entrant = Entrant::character(&knowledge, &character.name)?;
                if args.knowledge.len() > 1 {
                    entrant.name = format!("{name}: {}", character.name);
                }
                entrants.push(entrant);
            }
        }
    }
    Ok(entrants)
}

impl fmt::Display for Difficulties {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.difficulties
            .iter()
            .try_for_each(|Found { name, tuning }| writeln!(f, "{}: {tuning}.", excerpt(name)))
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "The mean score of {}, with its standard error:", count(self.runs, "run"))?;
        for outcomes in self.results.chunk_by(|a, b| a.opponent == b.opponent) {
            outcomes[0].opponent.iter().try_for_each(|name| writeln!(f, "\nAgainst {}", excerpt(name)))?;
            trials::table(outcomes).fmt(f)?;
        }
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
