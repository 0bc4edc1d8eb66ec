use std::{collections::BTreeMap, fmt, path::PathBuf};

use ac_core::{Edit, Knowledge, Merged, Profile, retrain, words};
use anyhow::{Context, Result, bail};

use super::{info::Totals, relearn};
use crate::{
    console::Console,
    inputs,
    paths::{self, KnowledgeOutput},
};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ac-processor merge alice.ac bob.ac --blend alice=3 --blend bob=1 -o both.ac"
)]
pub(crate) struct Args {
    /// The knowledge files
    #[arg(required = true, value_name = "KB")]
    knowledge: Vec<PathBuf>,
    /// Rescale these trainers' weights into these proportions, keeping their sum
    #[arg(long, value_name = "TRAINER=N", value_parser = share)]
    share: Vec<(String, f64)>,
    /// Have these trainers take turns at playing, in these proportions
    #[arg(long, value_name = "TRAINER=N", value_parser = share)]
    blend: Vec<(String, f64)>,
    /// The file whose profile the result has [default: one that the others can take on and that loses least]
    #[arg(long, value_name = "KB")]
    prefer: Option<PathBuf>,
    /// Where files have trainers of the same name, tell them apart by their files' names
    #[arg(long)]
    apart: bool,
    /// Where the logs are, if a file has not kept all that the profile reads and they are not near it
    #[arg(long, value_name = "LOG")]
    recordings: Vec<PathBuf>,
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

fn by_trainer(flag: &str, given: &[(String, f64)]) -> Result<BTreeMap<String, f64>> {
    let shares: BTreeMap<String, f64> = given.iter().cloned().collect();
    if shares.len() < given.len() {
        bail!("{flag}: a trainer is named twice");
    }
    Ok(shares)
}

#[derive(serde::Serialize)]
struct Report {
    merged: usize,
    namesakes: Vec<String>,
    #[serde(flatten)]
    written: Totals,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let turn = args.output.protect::<PathBuf>([])?;
    let place = |preferred: &PathBuf| {
        let place = args.knowledge.iter().position(|path| paths::is_same(path, preferred));
        place.with_context(|| format!("--prefer: {} is not one of the files to merge", preferred.display()))
    };
    let prefer = args.prefer.as_ref().map(place).transpose()?;
    let (shares, blend) = (by_trainer("--share", &args.share)?, by_trainer("--blend", &args.blend)?);
    let parts =
        args.knowledge.iter().map(|path| inputs::knowledge(path, console)).collect::<Result<Vec<_>>>()?;
    let mut merged = merge(&args, &parts, prefer, console)?;
    if args.apart && !merged.namesakes.is_empty() {
        let apart = parts
            .iter()
            .zip(labels(&args.knowledge))
            .map(|(part, label)| part.kept_apart(&merged.namesakes, &label));
        merged = merge(&args, &apart.collect::<ac_core::Result<Vec<_>>>()?, prefer, console)?;
    }
    console.warn_all(&merged.warnings);
    if !merged.namesakes.is_empty() {
        console.warn("if trainers of the same name are different people, merge with `--apart`");
    }
    // An input that has lost columns or edits to another's profile is worth a backup.
    let has_lost = |part: &Knowledge| !part.has_attributes_of(merged.knowledge.profile());
    let sources = args.knowledge.iter().zip(&parts).filter(|(_, part)| !has_lost(part));
    let sources: Vec<PathBuf> = sources.map(|(path, _)| path.clone()).collect();
    let mut knowledge = merged.knowledge;
    if !shares.is_empty() {
        let shared = knowledge.apply(&Edit::Share(shares)).context("--share")?;
        console.warn_all(shared.warnings);
        knowledge = shared.knowledge;
    }
    if !blend.is_empty() {
        knowledge = knowledge.apply(&Edit::Blend(blend)).context("--blend")?.knowledge;
    }
    console.report(&Report {
        merged: parts.len(),
        namesakes: merged.namesakes,
        written: Totals::save(&knowledge, &turn, &sources, console)?,
    })
}

fn merge(args: &Args, parts: &[Knowledge], prefer: Option<usize>, console: &Console) -> Result<Merged> {
    let given = inputs::logs(&args.recordings, console)?;
    let merged = console.progress("Merging", |progress| {
        let find = |place: usize, profile: &Profile| {
            Ok(relearn::find_logs(&parts[place], &args.knowledge[place], profile, &given, progress)?.logs)
        };
        let names: Vec<String> = args.knowledge.iter().map(|path| paths::shown(path)).collect();
        retrain::merge(parts, &names, prefer, find, progress)
    });
    merged.map_err(|error| {
        let hint =
            "; `--prefer KB` names the file to go by, and `--recordings FOLDER` says where the logs are";
        let hint = if error.kind == ac_core::ErrorKind::Mismatch { hint } else { "" };
        anyhow::anyhow!("{error}{hint}")
    })
}

/// What tells each file's trainers apart: its name, with its number if another has that name too.
fn labels(files: &[PathBuf]) -> Vec<String> {
    let stems: Vec<_> =
        files.iter().map(|file| file.file_stem().unwrap_or_default().to_string_lossy()).collect();
    let label = |(number, stem)| match stems.iter().filter(|other| *other == stem).count() {
        1 => format!("{stem}"),
        _ => format!("{stem} {number}"),
    };
    (1..).zip(&stems).map(label).collect()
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
