use std::{
    collections::BTreeMap,
    fmt,
    path::{Path, PathBuf},
};

use ac_core::{Edit, Knowledge, Profile, import::Log, retrain, words};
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
    /// The file whose levels, filters and weights hold where the files differ. Files with other attributes are learned again with its profile
    #[arg(long, value_name = "KB")]
    prefer: Option<PathBuf>,
    /// Where the recordings of those files are, unless they are near them
    #[arg(long, value_name = "LOG", requires = "prefer")]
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
    #[serde(flatten)]
    written: Totals,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let _turn = args.output.protect::<PathBuf>([])?;
    let place = |preferred: &PathBuf| {
        let place = args.knowledge.iter().position(|path| paths::is_same(path, preferred));
        place.with_context(|| format!("--prefer: {} is not one of the files to merge", preferred.display()))
    };
    let prefer = args.prefer.as_ref().map(place).transpose()?;
    let (shares, blend) = (by_trainer("--share", &args.share)?, by_trainer("--blend", &args.blend)?);
    let mut parts =
        args.knowledge.iter().map(|path| inputs::knowledge(path, console)).collect::<Result<Vec<_>>>()?;
    if let Some(preferred) = prefer.map(|place| parts[place].profile().clone()) {
        let given = inputs::logs(&args.recordings, console)?;
        for (part, path) in parts.iter_mut().zip(&args.knowledge) {
            if !part.has_attributes_of(&preferred) {
                *part = learned_again(part, path, &preferred, &given, console)?;
            }
        }
    }
    let merged = console.progress("Merging", |_| Knowledge::merge(&parts, prefer));
    let is_settled_by_prefer = || prefer.is_none() && Knowledge::merge(&parts, Some(0)).is_ok();
    let merged = merged.map_err(|error| match is_settled_by_prefer() {
        true => anyhow::anyhow!("{error}, with `--prefer KB`"),
        false if parts.iter().any(|part| !part.has_attributes_of(parts[0].profile())) => {
            anyhow::anyhow!("{error}; `--prefer KB` learns the others again with that one's profile")
        }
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
    if !blend.is_empty() {
        knowledge = knowledge.apply(&Edit::Blend(blend)).context("--blend")?.knowledge;
    } else if parts.iter().any(|part| !part.blend().is_empty())
        && parts.iter().any(|part| part.blend() != knowledge.blend())
    {
        let names = words::quoted_list(knowledge.blend().into_keys());
        console.warn(format_args!("the result has the blend of {names}, and any other trainer plays only where they have no answer; set another with `--blend`"));
    }
    console.report(&Report {
        merged: parts.len(),
        written: Totals::save(&knowledge, &args.output, &args.knowledge, console)?,
    })
}

/// The knowledge at `path`, learned again with the attributes of the preferred profile.
fn learned_again(
    old: &Knowledge,
    path: &Path,
    preferred: &Profile,
    given: &[Log],
    console: &Console,
) -> Result<Knowledge> {
    let (profile, name) = (retrain::profile_for_merging(old, preferred)?, path.display());
    let located = relearn::find_recordings(old, path, &profile, given, console)?;
    if !located.missing.is_empty() {
        bail!(
            "{name}: its attributes differ from the preferred file's, so it must be learned again, but {} cannot be found; say where with `--recordings FOLDER`, or first `relearn` it with the profile that `info --print-profile` prints",
            words::quoted_list(&located.missing)
        );
    }
    let (knowledge, _) = relearn::relearned(old, path, &profile, &located.logs, console)?;
    let recordings = words::count(located.logs.len(), "recording");
    console.warn(format_args!(
        "{name}: it has other attributes, so it was learned again from {recordings}, with its edits"
    ));
    Ok(knowledge)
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
