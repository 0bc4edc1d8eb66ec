use std::{fmt, path::PathBuf, slice};

use ac_core::{Edit, Graph, Knowledge, words};
use anyhow::{Context, Result};
use clap::ArgGroup;

use super::info::Totals;
use crate::{console::Console, inputs, paths::KnowledgeOutput};

#[derive(clap::Args)]
#[command(group = ArgGroup::new("what").required(true), after_help = "\
Examples:
  ac-processor generalize all.ac --level 2 -o coarse.ac
  ac-processor generalize all.ac --drop on_ropes,opp_pose -o coarse.ac")]
pub(crate) struct Args {
    /// The knowledge file
    #[arg(value_name = "KB")]
    knowledge: PathBuf,
    /// Keep only the attributes of this abstraction level, by number or name
    #[arg(long, value_name = "L", group = "what")]
    level: Option<String>,
    /// Drop these attributes
    #[arg(long, value_name = "A,B", value_delimiter = ',', group = "what")]
    drop: Vec<String>,
    #[command(flatten)]
    output: KnowledgeOutput,
}

#[derive(serde::Serialize)]
struct Report {
    dropped: Vec<String>,
    attributes: Vec<String>,
    situations_before: usize,
    situations: usize,
    #[serde(flatten)]
    written: Totals,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let turn = args.output.protect::<PathBuf>([])?;
    let before = inputs::knowledge(&args.knowledge, console)?;
    let (flag, drop) = match &args.level {
        Some(level) => {
            let kept = &before.profile().abstractions[inputs::level(level, &before)?].attributes;
            let dropped = names(&before).enumerate().filter(|(place, _)| !kept.contains(place));
            ("--level", dropped.map(|(_, name)| name).collect())
        }
        None => ("--drop", args.drop.iter().map(|name| name.trim().into()).collect()),
    };
    let applied =
        console.progress("Generalizing", |_| before.apply(&Edit::Generalize { drop })).context(flag)?;
    console.warn_all(applied.warnings);
    let after = applied.knowledge;
    let dropped = names(&before).filter(|name| after.profile().attribute(name).is_err()).collect();
    let count = |knowledge| Graph::at_level(knowledge, 0).map(|graph| graph.situation_ids().len());
    let (situations_before, situations) = (count(&before)?, count(&after)?);
    let written = Totals::save(&after, &turn, slice::from_ref(&args.knowledge), console)?;
    console.report(&Report {
        dropped,
        attributes: names(&after).collect(),
        situations_before,
        situations,
        written,
    })
}

fn names(knowledge: &Knowledge) -> impl Iterator<Item = String> {
    knowledge.profile().attributes.iter().map(|attribute| attribute.name.clone())
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dropped =
            if self.dropped.is_empty() { "nothing".into() } else { words::quoted_list(&self.dropped) };
        writeln!(f, "Dropped {dropped}, which leaves {}.", words::count(self.attributes.len(), "attribute"))?;
        let (before, after) =
            (words::count(self.situations_before, "situation"), words::thousands(self.situations));
        write!(f, "{before} became {after}.\n{}", self.written)
    }
}
