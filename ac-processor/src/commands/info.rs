use std::{
    collections::BTreeMap,
    fmt,
    path::{Path, PathBuf},
};

use ac_core::Grouping;
use ac_core::{
    Correction, Edit, Graph, Knowledge,
    outline::Outline,
    words::{self, count, excerpt, thousands},
};
use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use crate::{
    console::Console,
    inputs,
    paths::{self, Turn},
    table::{self, Table},
};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ac-processor info alice.ac
  ac-processor info alice.ac --print-profile > duel.toml")]
pub(crate) struct Args {
    /// The knowledge file
    #[arg(value_name = "KB")]
    knowledge: PathBuf,
    /// Print only the profile that the file holds
    #[arg(long, conflicts_with = "json")]
    print_profile: bool,
    /// Print only the edits that the file remembers, as an edits file
    #[arg(long, conflicts_with_all = ["json", "print_profile"])]
    print_edits: bool,
}

/// What every command that writes knowledge says about it.
#[derive(Serialize)]
pub(super) struct Totals {
    file: String,
    steps: usize,
    takes: usize,
    /// How many of the steps are mirror images.
    mirrored: usize,
    trainers: BTreeMap<String, usize>,
    /// Each trainer's share of all the weight.
    shares: BTreeMap<String, f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) backup: Option<String>,
}

#[derive(Serialize)]
struct Report {
    name: String,
    #[serde(flatten)]
    totals: Totals,
    recordings: Vec<String>,
    attributes: Vec<String>,
    actions: BTreeMap<String, usize>,
    levels: Vec<Level>,
    confidence_levels: usize,
    #[serde(flatten)]
    outline: Outline,
    filters: Vec<String>,
    bans: Vec<String>,
    characters: Vec<String>,
    default_character: Option<String>,
    edits: Vec<String>,
    /// Those of them that name something which no longer exists.
    lapsed: Vec<String>,
    corrections: Vec<Correction>,
    /// Whether it can be learned again with no log.
    has_rows: bool,
}

#[derive(Serialize)]
struct Level {
    name: String,
    attributes: usize,
    situations: usize,
    action_nodes: usize,
    transitions: usize,
    /// Action nodes with one step.
    seen_once: usize,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let knowledge = inputs::knowledge(&args.knowledge, console)?;
    let profile = knowledge.profile();
    if args.print_profile {
        return console.pass_on(|out| out.write_all(profile.text.as_bytes()));
    }
    if args.print_edits {
        let edits: Vec<Edit> = knowledge.edits().into_iter().filter_map(|listed| listed.edit).collect();
        return console.pass_on(|out| out.write_all(Edit::to_toml(&edits).as_bytes()));
    }
    let mut actions = BTreeMap::<&str, usize>::new();
    knowledge.steps().for_each(|step| *actions.entry(step.action()).or_default() += 1);
    let numbers = (0..profile.abstractions.len()).into_par_iter();
    console.report(&Report {
        name: profile.name.as_str().into(),
        totals: Totals::of(&knowledge, &args.knowledge),
        recordings: knowledge
            .recordings()
            .filter(|origin| !origin.is_mirrored())
            .map(|origin| origin.recording.clone())
            .collect(),
        attributes: profile.attributes.iter().map(|attribute| attribute.name.clone()).collect(),
        actions: actions.into_iter().map(|(action, steps)| (action.into(), steps)).collect(),
        levels: console
            .progress("Counting", |_| numbers.map(|number| Level::of(&knowledge, number)).collect()),
        confidence_levels: profile.confidence.len(),
        outline: Outline::of(profile),
        filters: profile.filters.iter().map(|filter| filter.name.clone()).collect(),
        characters: profile.characters.iter().map(|character| character.name.clone()).collect(),
        default_character: profile.default_character.map(|place| profile.characters[place].name.clone()),
        bans: knowledge.bans().iter().map(ToString::to_string).collect(),
        edits: knowledge.edits().iter().map(ToString::to_string).collect(),
        lapsed: knowledge
            .edits()
            .into_iter()
            .filter(|edit| edit.lapsed.is_some())
            .map(|edit| edit.summary)
            .collect(),
        corrections: knowledge.corrections(),
        has_rows: knowledge.has_all_rows(),
    })
}

impl Level {
    fn of(knowledge: &Knowledge, number: usize) -> Self {
        let graph = Graph::grouped(
            knowledge,
            &Grouping::new(&knowledge.profile().abstractions[number].attributes),
            None,
        );
        Self {
            name: knowledge.profile().abstractions[number].name.clone(),
            attributes: graph.grouping.attributes.len(),
            situations: graph.situation_ids().len(),
            action_nodes: graph.action_nodes.len(),
            transitions: graph.transitions.len(),
            seen_once: graph.action_nodes.iter().filter(|node| node.count == 1).count(),
        }
    }
}

impl Totals {
    fn of(knowledge: &Knowledge, file: &Path) -> Self {
        let trainers = knowledge.trainers();
        let weight: f64 = trainers.values().map(|total| total.weight).sum();
        Self {
            file: paths::shown(file),
            backup: None,
            steps: knowledge.len(),
            takes: knowledge.takes(),
            mirrored: knowledge.mirror_images(),
            trainers: trainers.iter().map(|(&name, total)| (name.into(), total.steps)).collect(),
            shares: trainers.iter().map(|(&name, total)| (name.into(), total.weight / weight)).collect(),
        }
    }

    /// Writes the knowledge, and describes it. Edits and play that the output held are backed up, unless it is one
    /// of the `sources`, which the user means to change.
    pub(super) fn save(
        knowledge: &Knowledge,
        turn: &Turn,
        sources: &[PathBuf],
        console: &Console,
    ) -> Result<Self> {
        anyhow::ensure!(
            !knowledge.is_empty() || turn.force,
            "{}: no step would be left, so nothing was written; --force writes it all the same",
            turn.path.display()
        );
        let is_source = sources.iter().any(|source| paths::is_same(&turn.path, source));
        let backup =
            console.progress("Saving", |_| knowledge.save_in_turn(&turn.path, &turn.lock, is_source))?;
        if let Some(backup) = &backup {
            console.warn(format_args!("{backup}; `learn --into` adds recordings and `relearn` changes the profile without losing edits"));
        }
        Ok(Self {
            backup: backup.map(|backup| paths::shown(&backup.path)),
            ..Self::of(knowledge, &turn.path)
        })
    }

    pub(super) fn trainer_table(&self) -> Table {
        let mut table = Table::new(["trainer", ">steps", ">weight"]);
        for ((name, &steps), &share) in self.trainers.iter().zip(self.shares.values()) {
            table.row([excerpt(name), thousands(steps), table::percent(share)]);
        }
        table
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Wrote {}: {} in {}", self.file, count(self.steps, "step"), count(self.takes, "take"))?;
        if self.mirrored > 0 {
            write!(f, ", counting {}", count(self.mirrored, "mirrored step"))?;
        }
        match self.trainers.is_empty() {
            true => write!(f, "."),
            false => write!(f, ", by {}.", words::list(self.trainers.keys().map(|name| excerpt(name)))),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Totals { file, steps, takes, .. } = &self.totals;
        let (recordings, name) = (count(self.recordings.len(), "recording"), excerpt(&self.name));
        writeln!(
            f,
            "{file}: {} of {name}, in {} from {recordings}.",
            count(*steps, "step"),
            count(*takes, "take")
        )?;
        if !self.has_rows {
            writeln!(
                f,
                "It was shipped, or saved in an older format, so it does not hold the rows of them all."
            )?;
        }
        writeln!(f, "\n{}", self.totals.trainer_table())?;
        let mut levels = Table::new([
            ">level",
            "name",
            ">attributes",
            ">situations",
            ">action nodes",
            ">seen once",
            ">transitions",
        ]);
        for (number, level) in self.levels.iter().enumerate() {
            let counts =
                [level.attributes, level.situations, level.action_nodes, level.seen_once, level.transitions];
            levels.row([number.to_string(), excerpt(&level.name)].into_iter().chain(counts.map(thousands)));
        }
        writeln!(f, "{levels}")?;
        if *steps > 0 {
            let shares =
                self.actions.iter().map(|(action, &done)| (action.clone(), done as f64 / *steps as f64));
            writeln!(f, "Actions: {}.", table::odds(&shares.collect()))?;
        }
        writeln!(f, "Confidence levels: {}.", self.confidence_levels)?;
        self.outline.fmt(f)?;
        if !self.characters.is_empty() {
            let default = self
                .default_character
                .as_ref()
                .map_or(String::new(), |name| format!(" The default is {name}."));
            writeln!(f, "Characters: {}.{default}", self.characters.join("; "))?;
        }
        for (kind, names) in [("Filters", &self.filters), ("Bans", &self.bans)] {
            writeln!(
                f,
                "{kind}: {}.",
                if names.is_empty() { "none".into() } else { words::quoted_list(names) }
            )?;
        }
        writeln!(f, "Edits:{}", if self.edits.is_empty() { " none." } else { "" })?;
        for (number, edit) in (1..).zip(&self.edits) {
            writeln!(f, "  {number}. {}", edit.replace('\n', "\\n"))?;
        }
        if !self.corrections.is_empty() {
            writeln!(f, "Corrections:")?;
        }
        for (number, correction) in (1..).zip(&self.corrections) {
            writeln!(f, "  {number}. {correction}")?;
        }
        Ok(())
    }
}
