use std::{collections::BTreeMap, fmt, path::PathBuf};

use ac_core::{Edit, Knowledge, words};
use anyhow::{Context, Result, bail};

use super::info::Totals;
use crate::{
    console::Console,
    inputs,
    paths::{self, KnowledgeOutput},
};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ac-processor merge alice.ac bob.ac --share alice=3 --share bob=1 -o both.ac"
)]
pub(crate) struct Args {
    /// The knowledge files
    #[arg(required = true, value_name = "KB")]
    knowledge: Vec<PathBuf>,
    /// Rescale these trainers' weights into these proportions, keeping their sum
    #[arg(long, value_name = "TRAINER=N", value_parser = share)]
    share: Vec<(String, f64)>,
    /// The file whose levels, filters and weights hold where the files differ
    #[arg(long, value_name = "KB")]
    prefer: Option<PathBuf>,
    #[command(flatten)]
    output: KnowledgeOutput,
}

fn share(text: &str) -> Result<(String, f64), &'static str> {
    let (trainer, share) = text.rsplit_once('=').ok_or("expected a trainer and a number, such as alice=3")?;
    let share = share
        .trim()
        .trim_end_matches('%')
        .parse()
        .ok()
        .filter(|share: &f64| *share > 0.0 && share.is_finite());
    Ok((trainer.trim().into(), share.ok_or("a share is a number above 0")?))
}

#[derive(serde::Serialize)]
struct Report {
    merged: usize,
    #[serde(flatten)]
    written: Totals,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    args.output.protect::<PathBuf>([])?;
    let place = |preferred: &PathBuf| {
        let place = args.knowledge.iter().position(|path| paths::is_same(path, preferred));
        place.with_context(|| format!("--prefer: {} is not one of the files to merge", preferred.display()))
    };
    let prefer = args.prefer.as_ref().map(place).transpose()?;
    let shares: BTreeMap<String, f64> = args.share.iter().cloned().collect();
    if shares.len() < args.share.len() {
        bail!("--share: a trainer is named twice");
    }
    let parts =
        args.knowledge.iter().map(|path| inputs::knowledge(path, console)).collect::<Result<Vec<_>>>()?;
    let merged = console.progress("Merging", |_| Knowledge::merge(&parts, prefer));
    let is_settled_by_prefer = || prefer.is_none() && Knowledge::merge(&parts, Some(0)).is_ok();
    let merged = merged.map_err(|error| match is_settled_by_prefer() {
        true => anyhow::anyhow!("{error}, with `--prefer KB`"),
        false => error.into(),
    });
    let merged = merged.with_context(|| words::list(args.knowledge.iter().map(|path| paths::shown(path))))?;
    console.warn_all(merged.warnings);
    let mut knowledge = merged.knowledge;
    if !shares.is_empty() {
        let shared = knowledge.apply(&Edit::Share(shares)).context("--share")?;
        console.warn_all(shared.warnings);
        knowledge = shared.knowledge;
    }
    console.report(&Report { merged: parts.len(), written: Totals::save(&knowledge, &args.output, console)? })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Merged {}.\n{}{}",
            words::count(self.merged, "file"),
            self.written.trainer_table(),
            self.written
        )
    }
}
