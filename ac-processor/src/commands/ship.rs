use std::{fmt, fs, path::PathBuf};

use ac_core::words;
use anyhow::Result;

use super::info::Totals;
use crate::{console::Console, inputs, paths::KnowledgeOutput};

#[derive(clap::Args)]
#[command(after_help = "\
The result decides exactly as its source does. It has no rows, no history of edits and none of the recordings' names,
so keep the source to go on working with.

Example:
  ac-processor ship alice.ac -o game/assets/alice.ac")]
pub(crate) struct Args {
    /// The knowledge file
    #[arg(value_name = "KB")]
    knowledge: PathBuf,
    /// The character that an agent plays unless the game chooses another
    #[arg(long, value_name = "NAME")]
    character: Option<String>,
    #[command(flatten)]
    output: KnowledgeOutput,
}

#[derive(serde::Serialize)]
struct Report {
    bytes: u64,
    source_bytes: u64,
    #[serde(flatten)]
    written: Totals,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let turn = args.output.protect([&args.knowledge])?;
    let mut knowledge = inputs::knowledge(&args.knowledge, console)?;
    if let Some(name) = &args.character {
        knowledge = knowledge.with_default_character(name).map_err(|error| error.in_file(&args.knowledge))?;
    }
    let lapsed = knowledge.edits().into_iter().filter(|edit| edit.lapsed.is_some());
    console.warn_all(lapsed.map(|edit| format!("{}: {edit}", args.knowledge.display())));
    let written = Totals::save(&knowledge.shipped()?, &turn, &[], console)?;
    let size = |path| fs::metadata(path).map_or(0, |file| file.len());
    console.report(&Report { bytes: size(&turn.path), source_bytes: size(&args.knowledge), written })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bytes, source) =
            (words::count(self.bytes as usize, "byte"), words::thousands(self.source_bytes as usize));
        write!(f, "{}\nIt takes {bytes}, where its source takes {source}.", self.written)
    }
}
