use std::{collections::BTreeSet, fmt, path::PathBuf};

use ac_core::{
    Profile,
    compare::{Comparison, Holds, Style},
    export::Format,
    files,
    import::{self, Log},
    words::{excerpt, thousands},
};
use anyhow::{Result, bail};

use crate::{
    console::Console,
    inputs, paths,
    table::{self, Table},
};

/// Recordings whose styles are compared at once. Every pair has a figure, so time and memory go with the square.
const COMPARED: usize = 10_000;
/// Recordings on one map of styles.
const MAPPED: usize = 1000;
/// A matrix with more columns than this would wrap on a terminal.
const MOST_COLUMNS: usize = 12;
/// The actions whose holds the text shows.
const MOST_ACTIONS: usize = 24;

#[derive(clap::Args)]
#[command(after_help = "\
Similarity is the cosine between counts of successive action pairs: 1 is the same style, 0 nothing in common.
It also says how long each recording holds its actions.

Example:
  ac-processor compare alice.csv bob.csv agent.csv --profile duel.toml -o styles.svg")]
pub(crate) struct Args {
    /// Recordings, or folders of them
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// The game's profile
    #[arg(short, long)]
    profile: PathBuf,
    /// Also draw a map on which distance shows dissimilarity
    #[arg(short, long, value_name = "SVG")]
    output: Option<PathBuf>,
}

#[derive(serde::Serialize)]
struct Report {
    #[serde(flatten)]
    comparison: Comparison,
    holds: Vec<Holds>,
    map: Option<String>,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let profile = inputs::parsed(&args.profile, Profile::parse, console)?;
    let logs = inputs::logs(&args.logs, console)?;
    let (most, what) =
        if args.output.is_some() { (MAPPED, "a map shows") } else { (COMPARED, "it compares") };
    if logs.len() > most {
        bail!(
            "{}: there are {} recordings, and {what} at most {}; choose fewer",
            args.logs[0].display(),
            thousands(logs.len()),
            thousands(most)
        );
    }
    if let Some(output) = &args.output {
        paths::protect(output, logs.iter().map(Log::path).chain([&*args.profile]))?;
        if Format::of_path(output).ok() != Some(Format::Svg) {
            bail!("{}: the map is an SVG, so its name must end in .svg", output.display());
        }
    }
    let (read, warnings) =
        console.progress("Reading", |progress| import::scripts(&logs, &profile, &[], progress))?;
    console.warn_all(warnings);
    let (logs, scripts): (Vec<_>, Vec<_>) = read.into_iter().unzip();
    let comparison = Comparison::new(names(&logs).into_iter().zip(scripts.iter().map(Style::of)).collect());
    for (log, _) in logs.iter().zip(&comparison.pairs).filter(|&(_, &pairs)| pairs == 0) {
        console.warn(format_args!("{}: no take has two steps, so it is like nothing", log.path().display()));
    }
    if let Some(output) = &args.output {
        files::stream_atomically(output, |out| comparison.write_map(out))?;
    }
    let holds = scripts.iter().map(Holds::of).collect();
    console.report(&Report { comparison, holds, map: args.output.as_deref().map(paths::shown) })
}

/// The files' names, or their paths if two have one name.
fn names(logs: &[Log]) -> Vec<String> {
    let names: Vec<String> = logs.iter().map(Log::name).collect();
    let are_distinct = names.iter().collect::<BTreeSet<_>>().len() == names.len();
    if are_distinct { names } else { logs.iter().map(|log| paths::shown(log.path())).collect() }
}

impl Report {
    /// Each action's hold in each recording, unless every action lasts 1.
    fn write_holds(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.holds.iter().all(|holds| holds.mean <= 1.0) {
            return Ok(());
        }
        let actions: BTreeSet<&String> = self.holds.iter().flat_map(|holds| holds.by_action.keys()).collect();
        let numbers = (1..=self.holds.len()).map(|number| format!(">{number}"));
        let mut table = Table::new(["action".to_owned()].into_iter().chain(numbers));
        for &action in actions.iter().take(MOST_ACTIONS) {
            let mut row = vec![excerpt(action)];
            for holds in &self.holds {
                row.push(holds.by_action.get(action).map_or("-".into(), |frames| format!("{frames:.1}")));
            }
            table.row(row);
        }
        write!(f, "\nHow long each action is held:\n{table}{}", table::more(actions.len(), MOST_ACTIONS, 2))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = &self.comparison.names;
        let columns = if names.len() <= MOST_COLUMNS { names.len() } else { 0 };
        let numbers = (1..=columns).map(|number| format!(">{number}"));
        let headings = [">", "recording", ">pairs", ">hold"].map(String::from).into_iter().chain(numbers);
        let mut table = Table::new(headings.chain(["most like".into()]));
        for (place, row) in self.comparison.similarity.iter().enumerate() {
            let nearest =
                self.comparison.nearest[place].map(|at| format!("{} ({:.2})", excerpt(&names[at]), row[at]));
            let hold = format!("{:.1}", self.holds[place].mean);
            let start = [
                (place + 1).to_string(),
                excerpt(&names[place]),
                thousands(self.comparison.pairs[place]),
                hold,
            ];
            table.row(
                start
                    .into_iter()
                    .chain(row[..columns].iter().map(|value| format!("{value:.2}")))
                    .chain(nearest),
            );
        }
        write!(
            f,
            "Similarity of style, from 0 to 1, and the mean frames for which an action is held:\n{table}"
        )?;
        if columns == 0 {
            writeln!(f, "The whole matrix is too wide to print; --json has it.")?;
        } else {
            self.write_holds(f)?;
        }
        self.map.iter().try_for_each(|map| write!(f, "Wrote {map}."))
    }
}
