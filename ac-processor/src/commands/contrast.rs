use std::{fmt, path::PathBuf};

use ac_core::{
    Knowledge, Step,
    contrast::{Contrast, Divergence},
    words::{self, count, excerpt, thousands},
};
use anyhow::{Result, bail};

use crate::{console::Console, inputs};

#[derive(clap::Args)]
#[command(after_help = "\
A difference is listed only if it is more than chance, and remains when like situations are compared.

Example:
  ac-processor contrast both.ac --trainers alice,bob")]
pub(crate) struct Args {
    /// Knowledge with the steps of both trainers
    #[arg(value_name = "KB")]
    knowledge: PathBuf,
    /// The two trainers; it can be left out if there are only two
    #[arg(long, value_name = "A,B")]
    trainers: Option<String>,
    /// List at most this many differences
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
}

#[derive(serde::Serialize)]
struct Report {
    trainers: [String; 2],
    steps: [usize; 2],
    /// How many differences there are, listed or not.
    found: usize,
    differences: Vec<Listed>,
}

#[derive(serde::Serialize)]
struct Listed {
    #[serde(flatten)]
    difference: Divergence,
    examples: [Vec<Example>; 2],
}

#[derive(serde::Serialize)]
struct Example {
    recording: String,
    row: u32,
    action: String,
}

impl Example {
    fn of(step: Step) -> Self {
        Self { recording: step.origin.recording.as_str().into(), row: step.row, action: step.action().into() }
    }
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let knowledge = inputs::knowledge(&args.knowledge, console)?;
    let trainers = two_trainers(&args, &knowledge)?;
    let contrast = console.progress("Comparing", |progress| Contrast::new(&knowledge, trainers, progress));
    let Contrast { trainers, steps, differences, .. } =
        contrast.map_err(|error| error.at("--trainers").in_file(&args.knowledge))?;
    let mut report = Report { trainers, steps, found: differences.len(), differences: Vec::new() };
    for difference in differences.into_iter().take(args.top) {
        let examples = difference
            .examples
            .each_ref()
            .map(|steps| steps.iter().filter_map(|&id| knowledge.step(id)).map(Example::of).collect());
        report.differences.push(Listed { difference, examples });
    }
    console.report(&report)
}

fn two_trainers<'a>(args: &'a Args, knowledge: &'a Knowledge) -> Result<[&'a str; 2]> {
    let known: Vec<&str> = knowledge.trainers().into_keys().collect();
    let file = args.knowledge.display();
    if known.len() < 2 {
        bail!(
            "{file}: a contrast needs two trainers, and it has {}; learn each with --trainer, and merge them",
            known.len()
        );
    }
    let named = match &args.trainers {
        Some(text) => split_names(text, &known),
        None => known.clone(),
    };
    match named[..] {
        [first, second] => Ok([first, second]),
        _ => bail!("{file}: name two trainers, as in --trainers A,B; it has {}", words::quoted_list(known)),
    }
}

/// A name may itself hold a comma, so a split that gives two known names comes first.
fn split_names<'a>(text: &'a str, known: &[&str]) -> Vec<&'a str> {
    for (comma, _) in text.match_indices(',') {
        let names = [text[..comma].trim(), text[comma + 1..].trim()];
        if names.iter().all(|name| known.contains(name)) {
            return names.into();
        }
    }
    text.split(',').map(str::trim).collect()
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = [0, 1]
            .map(|side| format!("{} ({})", excerpt(&self.trainers[side]), count(self.steps[side], "step")));
        if self.found == 0 {
            return writeln!(
                f,
                "{first} and {second} differ by no more than chance and the situations that they met explain."
            );
        }
        writeln!(f, "Where {first} and {second} differ most:\n")?;
        for (number, Listed { difference, examples }) in (1..).zip(&self.differences) {
            let [ours, theirs] = difference.steps.map(thousands);
            let (gap, error) = (difference.gap.abs() * 100.0, difference.error * 100.0);
            writeln!(f, "{number:>3}. {difference}")?;
            write!(
                f,
                "     {ours} and {theirs} steps; {gap:.1} ± {error:.1} points apart in like situations"
            )?;
            match examples[usize::from(difference.gap < 0.0)].first() {
                Some(example) => writeln!(f, "; see {}, row {}", excerpt(&example.recording), example.row)?,
                None => writeln!(f)?,
            }
        }
        if self.found > self.differences.len() {
            writeln!(f, "\n--top {} lists them all.", self.found)?;
        }
        Ok(())
    }
}
