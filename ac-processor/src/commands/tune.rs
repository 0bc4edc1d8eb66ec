use std::{fmt, path::PathBuf};

use ac_core::{
    Profile,
    trial::{self, Chosen},
    tune::{self, Attention, Tuned},
    why,
    words::{self, count, thousands},
};
use anyhow::Result;
use serde::Serialize;

use super::init::{ProfileOutput, Saved};
use crate::{
    console::Console,
    inputs,
    trials::{self, TrialFlags},
};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  ac-processor tune logs/alice --profile duel.toml -o tuned.toml")]
pub(crate) struct Args {
    /// Recordings, or folders of them
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// The profile to start from
    #[arg(short, long)]
    profile: PathBuf,
    /// Attributes that the agent must pay attention to
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    require: Vec<String>,
    /// Attributes that it must not look at
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    forbid: Vec<String>,
    /// Search for one of the papers' ladders, in place of a nearest level
    #[arg(long, conflicts_with_all = ["require", "forbid"])]
    ladder: bool,
    /// With --ladder: add no attributes, so that the result fits knowledge that is learned already
    #[arg(long)]
    keep_attributes: bool,
    /// The most confidence levels
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u8).range(2..=200))]
    levels: u8,
    /// Search this many times as long as usual
    #[arg(long, value_name = "TIMES", default_value_t = 1.0, value_parser = effort)]
    effort: f64,
    /// Choose among the best few profiles by play, with this command for one run of your game: see `trial`
    #[arg(long, value_name = "COMMAND")]
    trial: Option<String>,
    #[command(flatten)]
    trial_flags: TrialFlags,
    #[command(flatten)]
    output: ProfileOutput,
}

fn effort(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&times| times > 0.0 && times <= 1000.0)
        .ok_or("expected a number over 0, up to 1000")
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    saved: Saved,
    #[serde(flatten)]
    tuned: Tuned,
    confidence_levels: usize,
    /// `None` unless the controls are held.
    steadiness: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trial: Option<Chosen>,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let profile = inputs::parsed(&args.profile, Profile::parse, console)?;
    let logs = inputs::logs(&args.logs, console)?;
    args.output.protect(&logs)?;
    let settings = tune::Settings {
        ladder: args.ladder,
        keep_attributes: args.keep_attributes,
        most_levels: args.levels.into(),
        effort: args.effort,
        required: args.require,
        forbidden: args.forbid,
    };
    let game = args.trial.map(|line| trials::game("--trial", &line, console)).transpose()?;
    let mut tuned =
        console.progress("Tuning", |progress| tune::tune(&logs, &profile, &settings, progress))?;
    console.warn_all(&tuned.warnings);
    let mut trial = None;
    if let Some(game) = &game {
        let settings = args.trial_flags.settings();
        trial = Some(console.progress("Playing", |progress| {
            trial::choose_profile(game, &logs, &profile, &mut tuned, &settings, progress)
        })?);
    }
    console.report(&Report {
        trial,
        saved: args.output.save(&tuned.profile)?,
        confidence_levels: tuned.profile.confidence.len(),
        steadiness: tuned.profile.recording.every_frame.then_some(tuned.profile.play.steadiness),
        tuned,
    })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tuned { before, after, baseline, rehearsal, attention, changes, parts, held_out, .. } =
            &self.tuned;
        let decisions = count(before.decisions, "decision");
        writeln!(f, "Agreement on {decisions}, with each of {parts} {held_out} held out in turn:")?;
        writeln!(f, "  commonest action {:5.1}%", 100.0 * baseline.agreement())?;
        for (when, figures) in [("before", before), ("after", after)] {
            writeln!(
                f,
                "  {when:<16} {:5.1}%  (log loss: {:.2}; no answer: {})",
                100.0 * figures.agreement(),
                figures.log_loss(),
                thousands(figures.no_answer)
            )?;
            if let Some(errors) = figures.axis_errors_text() {
                writeln!(f, "    mean error: {errors}")?;
            }
        }
        if self.steadiness.is_some() {
            writeln!(
                f,
                "With held controls these figures say little about play: judge the agent in the game."
            )?;
        } else if let Some(tune::Rehearsal { before, after }) = rehearsal {
            writeln!(
                f,
                "The levels were chosen on those decisions, which flatters them. A shorter search that never saw {} \
                 of them took those from {:.1}% to {:.1}%.",
                thousands(before.decisions),
                100.0 * before.agreement(),
                100.0 * after.agreement()
            )?;
        }
        if !attention.is_empty() {
            writeln!(f, "The agent pays attention to:")?;
        }
        for Attention { attribute, share, .. } in attention {
            writeln!(f, "  {:>4}  {}", why::percent(*share), words::excerpt(attribute))?;
        }
        changes.iter().try_for_each(|change| writeln!(f, "{change}"))?;
        if let Some(Chosen { candidates, best, before, after, .. }) = &self.trial {
            writeln!(f, "In play, with the standard error:\n{}", trials::table(candidates))?;
            writeln!(
                f,
                "Kept the profile {}. On fresh seeds:\n{}",
                candidates[*best].name,
                trials::table([before, after])
            )?;
        }
        self.saved.fmt(f)
    }
}
