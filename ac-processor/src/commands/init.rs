use std::{
    collections::BTreeMap,
    fmt,
    path::{Path, PathBuf},
};

use ac_core::{
    Profile, Rows,
    draft::{Candidate, ColumnRole, Draft, Role, Roles, Settings, Study},
    import::Log,
    stage::StageSettings,
    words::{count, quoted_list},
};
use anyhow::{Result, anyhow, bail};
use clap::ValueEnum;
use serde::Serialize;

use crate::{console::Console, inputs, paths};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  ac-processor init logs/alice --action move --take round -o duel.toml")]
pub(crate) struct Args {
    /// Recordings, or folders of them
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    #[command(flatten)]
    hints: Hints,
    #[command(flatten)]
    output: ProfileOutput,
}

/// What the user says about the logs, so that a draft need not guess it.
#[derive(clap::Args)]
pub(super) struct Hints {
    /// The column that holds the action, or its parts as A,B [default: guessed]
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
    /// Rows a second, for the viewers' clock [default: from the time column, if that tells]
    #[arg(long, value_name = "N", value_parser = rate)]
    rate: Option<f64>,
    /// The columns in which a change starts a new take, or a flag that ends one [default: guessed]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    take: Vec<String>,
    /// Columns to make attributes of, though they would be left out
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    attributes: Vec<String>,
    /// Columns to leave out
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    leave_out: Vec<String>,
    /// Any other key of `[recording]`, such as decimal=, or trainer=who
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    set: Vec<(String, String)>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum RowKind {
    /// A run of equal actions is one step
    Frames,
    /// Every row is one step
    Decisions,
}

fn rate(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|rate| (0.01..=10_000.0).contains(rate))
        .ok_or("expected a number from 0.01 to 10000")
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

    pub(super) fn save(&self, profile: &Profile) -> Result<Saved> {
        let backup = profile.save(&self.output)?;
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
    action_parts: Vec<String>,
    buttons: Vec<String>,
    axes: Vec<String>,
    every_frame: bool,
    committed: Vec<String>,
    /// Rows a second. `None` if they are frames, and nothing tells.
    rate: Option<f64>,
    columns: Vec<ColumnRole>,
    rows: &'static str,
    take: Vec<String>,
    categories: Vec<String>,
    quantities: Vec<String>,
    history: Vec<String>,
    confidence_levels: usize,
    left_out: Vec<ColumnRole>,
}

/// The command that asks for a draft, as it was given.
pub(super) struct Asker<'a> {
    /// Its name, its logs and any flags of its own.
    pub(super) words: Vec<String>,
    pub(super) output: &'a Path,
}

impl Hints {
    pub(super) fn draft(&self, logs: &[Log], asker: &Asker, console: &Console) -> Result<Draft> {
        let settings = self.settings(asker.output);
        let study =
            console.progress("Reading", |it| Study::read(logs, &settings, it)).map_err(with_advice)?;
        console.warn_all(&study.warnings);
        let draft = match console.progress("Drafting", |progress| study.draft(&settings, progress)) {
            Ok(draft) => draft,
            Err(error) => match study.roles(&settings) {
                Ok(Roles { doubt: Some(doubt), candidates, .. }) if !candidates.is_empty() => {
                    bail!(self.question(asker, &doubt, &candidates))
                }
                _ => return Err(with_advice(error)),
            },
        };
        console.warn_all(&draft.warnings);
        Ok(draft)
    }

    fn settings(&self, output: &Path) -> Settings {
        let stem = output.file_stem().map(|stem| stem.to_string_lossy().into_owned());
        Settings {
            name: stem.filter(|stem| stem != "profile"),
            action: self.action.clone(),
            buttons: self.buttons.clone(),
            axes: self.axes.clone(),
            take: self.take.clone(),
            keys: self.set.clone(),
            attributes: self.attributes.clone(),
            roles: self.leave_out.iter().map(|column| (column.clone(), Role::LeftOut)).collect(),
            every_frame: self.every_frame,
            rate: self.rate,
            rows: self.rows.map(|rows| match rows {
                RowKind::Frames => Rows::Frames,
                RowKind::Decisions => Rows::Decisions,
            }),
        }
    }

    /// The command as it was given, with the flags that choose `candidate`.
    fn command_for(&self, asker: &Asker, candidate: &Candidate) -> String {
        let mut words = [&["ac-processor".to_owned()], &asker.words[..]].concat();
        let chosen =
            |role| candidate.columns.iter().filter(|it| it.1 == role).map(|it| it.0.clone()).collect();
        let mut flags = Vec::new();
        for (flag, columns) in [
            ("--action", chosen(Role::Action)),
            ("--buttons", chosen(Role::Button)),
            ("--axes", chosen(Role::Axis)),
            ("--take", self.take.clone()),
            ("--attributes", self.attributes.clone()),
            ("--leave-out", self.leave_out.clone()),
        ] {
            flags.extend((!columns.is_empty()).then(|| (flag, columns.join(","))));
        }
        flags.extend(
            self.rows
                .and_then(|rows| rows.to_possible_value())
                .map(|rows| ("--rows", rows.get_name().to_owned())),
        );
        flags.extend(self.set.iter().map(|(key, value)| ("--set", format!("{key}={value}"))));
        flags.extend(self.rate.map(|rate| ("--rate", rate.to_string())));
        flags.push(("-o", paths::shown(asker.output)));
        words.extend(self.every_frame.then(|| "--every-frame".to_owned()));
        for (flag, value) in flags {
            words.extend([flag.to_owned(), value]);
        }
        words.iter().map(|word| paths::quoted(word)).collect::<Vec<_>>().join(" ")
    }

    /// The message for logs whose action cannot be told.
    fn question(&self, asker: &Asker, doubt: &str, candidates: &[Candidate]) -> String {
        let mut text = format!("{}: {doubt}. Say what the player did:", asker.words[1]);
        for candidate in candidates {
            let columns = quoted_list(candidate.columns.iter().map(|(column, _)| column));
            let samples = quoted_list(&candidate.samples);
            text += &format!(
                "\n\n  {columns}, with values such as {samples}\n    {}",
                self.command_for(asker, candidate)
            );
        }
        text + "\n\nAny other columns can be named with --action, --buttons or --axes."
    }
}

fn with_advice(error: ac_core::Error) -> anyhow::Error {
    match error.recording_key {
        None | Some("action") => error.into(),
        Some(_) => anyhow!("{error}\n`init` takes such a key as --set KEY=VALUE"),
    }
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let logs = inputs::logs(&args.logs, console)?;
    args.output.protect(&logs)?;
    let words =
        ["init".to_owned()].into_iter().chain(args.logs.iter().map(|log| paths::shown(log))).collect();
    let draft = args.hints.draft(&logs, &Asker { words, output: &args.output.output }, console)?;
    let (profile, recording) = (&draft.profile, &draft.profile.recording);
    let names = |is_wanted: fn(&ac_core::Attribute) -> bool| {
        profile
            .attributes
            .iter()
            .filter(|attribute| is_wanted(attribute))
            .map(|attribute| attribute.name.clone())
            .collect()
    };
    console.report(&Report {
        saved: args.output.save(profile)?,
        action: recording.action.clone(),
        action_parts: recording.action_parts.clone(),
        buttons: recording.buttons.clone(),
        axes: recording.axes.iter().map(|axis| axis.column.clone()).collect(),
        every_frame: recording.every_frame,
        committed: recording.committed.clone(),
        rate: Some(StageSettings::of(profile)).filter(|it| !it.is_rate_assumed).map(|it| it.rate),
        columns: draft.roles,
        rows: if recording.rows == Rows::Frames { "frames" } else { "decisions" },
        take: recording.take.clone(),
        categories: names(|attribute| attribute.from().is_some() && !attribute.is_binned()),
        quantities: names(|attribute| attribute.from().is_some() && attribute.is_binned()),
        history: names(|attribute| attribute.previous().is_some()),
        confidence_levels: profile.confidence.len(),
        left_out: draft.left_out,
    })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (what, role) in [
            ("Action", Role::Action),
            ("Buttons", Role::Button),
            ("Axes", Role::Axis),
            ("Parameters", Role::Parameter),
            ("Takes", Role::Take),
            ("Take starts", Role::TakeStart),
            ("Take ends", Role::TakeEnd),
            ("Time", Role::Time),
            ("Duration", Role::Duration),
            ("Trainer", Role::Trainer),
            ("Players", Role::Player),
            ("Sessions", Role::Session),
        ] {
            let names: Vec<&String> = self
                .columns
                .iter()
                .filter(|column| column.role == role)
                .map(|column| &column.column)
                .collect();
            if !names.is_empty() {
                writeln!(f, "{what:<12}{}", quoted_list(names))?;
            }
        }
        let lists =
            [("Categories", &self.categories), ("Quantities", &self.quantities), ("History", &self.history)];
        for (what, names) in lists.into_iter().filter(|(_, names)| !names.is_empty()) {
            writeln!(f, "{what:<12}{}", quoted_list(names))?;
        }
        writeln!(
            f,
            "{:<12}{}{}",
            "Rows",
            self.rows,
            if self.every_frame { ", each one a step" } else { "" }
        )?;
        if !self.committed.is_empty() {
            writeln!(
                f,
                "{:<12}{}: the agent cannot let go of these",
                "Committed",
                quoted_list(&self.committed)
            )?;
        }
        if self.rate.is_none() {
            writeln!(
                f,
                "{:<12}how many rows make a second? Say so with --rate, or the viewers take 60",
                "Rate"
            )?;
        }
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
