use std::{fmt, path::PathBuf, slice};

use ac_core::{Correction, words};
use anyhow::{Context, Result};

use super::info::Totals;
use crate::{console::Console, inputs, paths::KnowledgeOutput, table::Table};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ac-processor corrections alice.ac
  ac-processor corrections alice.ac --take-back 2")]
pub(crate) struct Args {
    /// The knowledge file
    #[arg(value_name = "KB")]
    knowledge: PathBuf,
    /// Take back the corrections with these numbers in the list
    #[arg(long, value_name = "N", value_delimiter = ',')]
    take_back: Vec<usize>,
    /// The knowledge file to write [default: that one]
    #[arg(short, long, value_name = "KB", requires = "take_back")]
    output: Option<PathBuf>,
    /// Replace the output even if it is a file of another kind, or no step is left
    #[arg(long, requires = "take_back")]
    force: bool,
}

#[derive(serde::Serialize)]
struct Report {
    corrections: Vec<Correction>,
    taken_back: Vec<Correction>,
    #[serde(flatten)]
    written: Option<Totals>,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let output = KnowledgeOutput { output: args.output.unwrap_or(args.knowledge.clone()), force: args.force };
    let turn = (!args.take_back.is_empty()).then(|| output.protect([] as [PathBuf; 0])).transpose()?;
    let mut knowledge = inputs::knowledge(&args.knowledge, console)?;
    let (listed, mut taken_back) = (knowledge.corrections(), Vec::new());
    for number in args.take_back {
        let correction = number.checked_sub(1).and_then(|place| listed.get(place)).with_context(|| {
            let (file, count) = (args.knowledge.display(), words::count(listed.len(), "correction"));
            format!("{file}: there is no correction {number}; it has {count}")
        })?;
        if !taken_back.contains(correction) {
            knowledge = knowledge.apply(&correction.take_back)?.knowledge;
            taken_back.push(correction.clone());
        }
    }
    let save = |turn| Totals::save(&knowledge, &turn, slice::from_ref(&args.knowledge), console);
    console.report(&Report {
        corrections: knowledge.corrections(),
        taken_back,
        written: turn.map(save).transpose()?,
    })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.taken_back.iter().try_for_each(|correction| writeln!(f, "Took back {correction}."))?;
        let mut table = Table::new([">number", "shows", "recording", ">row", ">steps", "trainer"]);
        for (number, it) in (1_usize..).zip(&self.corrections) {
            let [recording, trainer] =
                [&it.origin.recording, &it.origin.trainer].map(|name| words::excerpt(name));
            table.row([
                number.to_string(),
                it.shown(),
                recording,
                it.first_row.to_string(),
                it.steps.to_string(),
                trainer,
            ]);
        }
        match self.corrections.is_empty() {
            true => writeln!(f, "It has no corrections.")?,
            false => writeln!(f, "{table}")?,
        }
        self.written.iter().try_for_each(|written| written.fmt(f))
    }
}
