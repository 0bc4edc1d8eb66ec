use std::{fmt, path::PathBuf, slice};

use ac_core::{Edit, words};
use anyhow::Result;

use super::info::Totals;
use crate::{
    console::Console,
    inputs::{self, EditReport},
    paths::KnowledgeOutput,
};

#[derive(clap::Args)]
#[command(after_help = r#"Example:
  ac-processor apply all.ac edits.toml -o edited.ac

where edits.toml holds
  [[edit]]
  remove = "action = taunt and trainer = bob"
  [[edit]]
  ban = "action = back and now.on_ropes = true"
  [[edit]]
  rename_trainer = "default"
  to = "alice"

An edit that the knowledge has had already is not applied again, unless it says `again = true`."#)]
pub(crate) struct Args {
    /// The knowledge file
    #[arg(value_name = "KB")]
    knowledge: PathBuf,
    /// The file of edits, written by hand or saved by ac-viewer
    edits: PathBuf,
    #[command(flatten)]
    output: KnowledgeOutput,
}

#[derive(serde::Serialize)]
struct Report {
    edits: Vec<EditReport>,
    #[serde(flatten)]
    written: Totals,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let turn = args.output.protect([&args.edits])?;
    let mut knowledge = inputs::knowledge(&args.knowledge, console)?;
    let edits = inputs::parsed(&args.edits, Edit::parse_all, console)?;
    let edits = inputs::apply_edits(&mut knowledge, &edits, &args.edits, console)?;
    console.report(&Report {
        edits,
        written: Totals::save(&knowledge, &turn, slice::from_ref(&args.knowledge), console)?,
    })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Applied {}.", words::count(self.edits.len(), "edit"))?;
        self.edits.iter().try_for_each(|edit| writeln!(f, "{edit}"))?;
        self.written.fmt(f)
    }
}
