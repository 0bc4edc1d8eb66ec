use std::{
    collections::BTreeMap,
    fmt, fs,
    path::{Path, PathBuf},
};

use ac_core::{
    Profile, Rows,
    draft::{self, LeftOut},
    files,
    import::Log,
    words::{count, quoted_list},
};
use anyhow::Result;
use serde::Serialize;

use crate::{console::Console, inputs, paths};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  ac-processor init logs/alice --action move --take round -o duel.toml")]
pub(crate) struct Args {
    /// Recordings, or folders of them
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// The column that holds the action [default: guessed]
    #[arg(long, value_name = "COL", conflicts_with = "buttons")]
    action: Option<String>,
    /// The columns that hold the buttons, if there is no action column
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    buttons: Vec<String>,
    /// What one row is [default: guessed]
    #[arg(long)]
    rows: Option<RowKind>,
    /// The controls are held: make every frame a step [default: guessed, unless --rows is given]
    #[arg(long)]
    every_frame: bool,
    /// The columns that hold analog controls, such as a stick
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    axes: Vec<String>,
    /// The columns in which a change starts a new take [default: guessed]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    take: Vec<String>,
    /// Any other key of `[recording]`, such as decimal=, or trainer=who
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    set: Vec<(String, String)>,
    #[command(flatten)]
    output: ProfileOutput,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum RowKind {
    /// A run of equal actions is one step
    Frames,
    /// Every row is one step
    Decisions,
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected a key and a value, such as decimal=,")?;
    Ok((key.into(), value.into()))
}

/// Where a command writes a profile.
#[derive(clap::Args)]
pub(super) struct ProfileOutput {
    /// The profile to write; one that is there already is kept as PROFILE.bak
    #[arg(short, long, value_name = "PROFILE")]
    output: PathBuf,
    /// Replace the output even if it is a file of another kind
    #[arg(long)]
    force: bool,
}

impl ProfileOutput {
    pub(super) fn protect(&self, logs: &[Log]) -> Result<()> {
        paths::protect(&self.output, logs.iter().map(Log::path))?;
        paths::protect_other_kinds(&self.output, "a profile", self.force, |path| Profile::load(path).is_ok())
    }

    /// Profiles are edited by hand and cannot be made again, so one that is replaced is kept beside the new one.
    pub(super) fn save(&self, profile: &Profile) -> Result<Saved> {
        let old = self.output.is_file().then(|| fs::read(&self.output).ok()).flatten();
        let mut backup = None;
        if let Some(old) = old.filter(|old| !old.is_empty() && old != profile.text().as_bytes()) {
            let mut names = (1..).map(|n| {
                self.output.with_added_extension(if n == 1 { "bak".into() } else { format!("{n}.bak") })
            });
            backup = names.find(|name| !name.exists() || fs::read(name).is_ok_and(|kept| kept == old));
            backup.iter().try_for_each(|backup| files::write_atomically(backup, &old))?;
        }
        files::write_atomically(&self.output, profile.text())?;
        Ok(Saved { output: paths::shown(&self.output), backup: backup.as_deref().map(paths::shown) })
    }
}

#[derive(Serialize)]
pub(super) struct Saved {
    output: String,
    backup: Option<String>,
}

impl fmt::Display for Saved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Wrote {}.", self.output)?;
        self.backup.iter().try_for_each(|backup| write!(f, " What was there is now {backup}."))
    }
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    saved: Saved,
    action: Option<String>,
    buttons: Vec<String>,
    rows: &'static str,
    take: Vec<String>,
    categories: Vec<String>,
    quantities: Vec<String>,
    history: Vec<String>,
    confidence_levels: usize,
    left_out: Vec<LeftOut>,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let logs = inputs::logs(&args.logs, console)?;
    args.output.protect(&logs)?;
    let mut settings = draft::Settings::default();
    settings.name = Path::file_stem(&args.output.output)
        .map(|stem| stem.to_string_lossy().into())
        .filter(|stem| stem != "profile");
    (settings.action, settings.buttons, settings.take, settings.keys) =
        (args.action, args.buttons, args.take, args.set);
    settings.every_frame = args.every_frame;
    settings.axes = args.axes;
    settings.rows = args.rows.map(|rows| match rows {
        RowKind::Frames => Rows::Frames,
        RowKind::Decisions => Rows::Decisions,
    });
    let draft = console.progress("Drafting", |progress| draft::draft(&logs, &settings, progress)).map_err(
        |error| match error.recording_key().is_some() {
            true => anyhow::anyhow!("{error}\n`init` takes such a key as --set KEY=VALUE"),
            false => error.into(),
        },
    )?;
    console.warn_all(draft.warnings);
    let (profile, recording) = (&draft.profile, draft.profile.recording());
    let names = |is_wanted: fn(&ac_core::Attribute) -> bool| {
        profile
            .attributes()
            .iter()
            .filter(|attribute| is_wanted(attribute))
            .map(|attribute| attribute.name.clone())
            .collect()
    };
    console.report(&Report {
        saved: args.output.save(profile)?,
        action: recording.action.clone(),
        buttons: recording.buttons.clone(),
        rows: if recording.rows == Rows::Frames { "frames" } else { "decisions" },
        take: recording.take.clone(),
        categories: names(|attribute| attribute.from().is_some() && !attribute.is_binned()),
        quantities: names(|attribute| attribute.from().is_some() && attribute.is_binned()),
        history: names(|attribute| attribute.previous().is_some()),
        confidence_levels: profile.confidence().len(),
        left_out: draft.left_out,
    })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lists = [
            ("Action", self.action.as_slice()),
            ("Buttons", &self.buttons),
            ("Takes", &self.take),
            ("Categories", &self.categories),
            ("Quantities", &self.quantities),
            ("History", &self.history),
        ];
        for (what, names) in lists.into_iter().filter(|(_, names)| !names.is_empty()) {
            writeln!(f, "{what:<12}{}", quoted_list(names))?;
        }
        writeln!(f, "{:<12}{}", "Rows", self.rows)?;
        writeln!(f, "{:<12}{}", "Ladder", count(self.confidence_levels, "confidence level"))?;
        let mut by_reason = BTreeMap::<&str, Vec<&str>>::new();
        self.left_out.iter().for_each(|left| by_reason.entry(&left.reason).or_default().push(&left.column));
        for (place, (reason, columns)) in by_reason.into_iter().enumerate() {
            writeln!(
                f,
                "{:<12}{}: {reason}",
                if place == 0 { "Left out" } else { "" },
                quoted_list(columns)
            )?;
        }
        write!(f, "{} Check its guesses; `learn` takes it as it is, and `tune` improves it.", self.saved)
    }
}
