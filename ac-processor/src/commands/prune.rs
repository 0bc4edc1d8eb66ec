use std::{collections::BTreeMap, fmt, path::PathBuf, slice};

use ac_core::{
    ActionLoss, Edit, Knowledge, LookAhead, NodesBy, Prune, Rare, Selector, limits,
    why::percent,
    words::{count, excerpt, thousands},
};
use anyhow::{Context, Result};
use clap::ArgGroup;
use serde::{Serialize, Serializer};

use super::info::Totals;
use crate::{
    console::Console,
    inputs,
    paths::KnowledgeOutput,
    table::{self, Table},
};

#[derive(clap::Args)]
#[command(
    group = ArgGroup::new("rule").required(true).multiple(true),
    group = ArgGroup::new("by_node").args(["min_count", "leads_to"]).multiple(true),
    after_help = "\
Given several rules, it removes the steps that meet them all.

Examples:
  ac-processor prune all.ac --where \"action = taunt and trainer = bob\" -o tidy.ac
  ac-processor prune all.ac --min-count 2 --level 5 --dry-run
  ac-processor prune all.ac --leads-to \"on_ropes = true\" --within 3 --share 80% -o safe.ac"
)]
pub(crate) struct Args {
    /// The knowledge file
    #[arg(value_name = "KB")]
    knowledge: PathBuf,
    /// Remove the steps that this selects
    #[arg(long = "where", value_name = "SELECTOR", group = "rule")]
    selector: Option<String>,
    /// Remove action nodes with fewer steps than this
    #[arg(long, value_name = "N", group = "rule")]
    min_count: Option<usize>,
    /// Remove action nodes whose steps go on to reach a situation that this selects
    #[arg(long, alias = "reaches", value_name = "SELECTOR", group = "rule")]
    leads_to: Option<String>,
    /// How many steps --leads-to looks ahead
    #[arg(long, value_name = "N", default_value_t = 1, requires = "leads_to")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=limits::HISTORY as i64))]
    within: u32,
    /// The share of an action node's steps that must get there
    #[arg(long, default_value = "100%", value_parser = inputs::share, requires = "leads_to")]
    share: f64,
    /// The abstraction level of the action nodes, by number or name
    #[arg(long, value_name = "L", default_value = "0", requires = "by_node")]
    level: String,
    /// Say what would be removed, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// The knowledge file to write
    #[arg(short, long, value_name = "KB", required_unless_present = "dry_run")]
    output: Option<PathBuf>,
    /// Replace the output even if it is a file of another kind, or no step is left
    #[arg(long)]
    force: bool,
}

#[derive(Serialize)]
struct Report {
    removed: usize,
    kept: usize,
    chains_cut: usize,
    per_trainer: BTreeMap<String, Loss>,
    #[serde(serialize_with = "by_name")]
    per_action: Vec<ActionLoss>,
    dry_run: bool,
    #[serde(flatten)]
    written: Option<Totals>,
}

#[derive(Serialize)]
struct Loss {
    removed: usize,
    kept: usize,
}

fn by_name<S: Serializer>(losses: &[ActionLoss], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(
        losses.iter().map(|loss| (&loss.action, Loss { removed: loss.removed, kept: loss.kept })),
    )
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let output = args
        .output
        .clone()
        .filter(|_| !args.dry_run)
        .map(|output| KnowledgeOutput { output, force: args.force });
    let turn = output.as_ref().map(|output| output.protect::<PathBuf>([])).transpose()?;
    let knowledge = inputs::knowledge(&args.knowledge, console)?;
    let prune = args.rules(&knowledge)?;
    let removal = console.progress("Pruning", |_| knowledge.plan_prune(&prune))?;
    console.warn_all(&removal.warnings);
    let per_trainer = knowledge.trainers().into_iter().map(|(name, total)| {
        let removed = removal.per_trainer.get(name).copied().unwrap_or(0);
        (name.to_owned(), Loss { removed, kept: total.steps - removed })
    });
    let save = |turn| {
        let pruned = knowledge.apply(&Edit::Prune(prune))?.knowledge;
        Totals::save(&pruned, &turn, slice::from_ref(&args.knowledge), console)
    };
    console.report(&Report {
        removed: removal.steps.len(),
        kept: removal.kept,
        chains_cut: removal.chains_cut,
        per_trainer: per_trainer.collect(),
        per_action: removal.per_action,
        dry_run: args.dry_run,
        written: turn.map(save).transpose()?,
    })
}

impl Args {
    fn rules(&self, knowledge: &Knowledge) -> Result<Prune> {
        // Read here first, so that a mistake is reported with its flag.
        for (flag, text) in [("--where", &self.selector), ("--leads-to", &self.leads_to)] {
            text.as_ref().map(|text| Selector::parse(text, knowledge.profile())).transpose().context(flag)?;
        }
        let level = inputs::level(&self.level, knowledge)?;
        let (within, share) = (self.within as usize, self.share);
        Ok(Prune {
            selector: self.selector.clone(),
            rare: self.min_count.map(|min_count| Rare { min_count, grouping: NodesBy::Level(level) }),
            doomed: self.leads_to.clone().map(|reaches| LookAhead {
                reaches,
                within,
                share,
                grouping: NodesBy::Level(level),
            }),
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let removes = if self.dry_run { "Would remove" } else { "Removed" };
        let all = self.removed + self.kept;
        let share = table::percent(self.removed as f64 / all.max(1) as f64);
        let (removed, chains) = (thousands(self.removed), count(self.chains_cut, "chain"));
        writeln!(f, "{removes} {removed} of {} ({share}) and cut {chains}.", count(all, "step"))?;
        write_losses(f, &self.per_action)?;
        let mut table = Table::new(["trainer", ">removed", ">kept"]);
        for (name, trainer) in &self.per_trainer {
            table.row([excerpt(name), thousands(trainer.removed), thousands(trainer.kept)]);
        }
        match &self.written {
            Some(written) => write!(f, "{table}{written}"),
            None => write!(f, "{table}Nothing was written."),
        }
    }
}

/// A row for each of the actions that lose most. Of the rest, only those that go entirely are named.
fn write_losses(f: &mut fmt::Formatter<'_>, per_action: &[ActionLoss]) -> fmt::Result {
    const MOST_ROWS: usize = 15;
    let losses = &per_action[..per_action.partition_point(|loss| loss.removed > 0)];
    if losses.is_empty() {
        return Ok(());
    }
    let (worst, rest) = losses.split_at(losses.len().min(MOST_ROWS));
    let mut table = Table::new(["action", ">removed", ">kept", ">lost"]);
    for loss in worst {
        let lost = if loss.kept == 0 { "all".to_owned() } else { percent(loss.share) };
        table.row([excerpt(&loss.action), thousands(loss.removed), thousands(loss.kept), lost]);
    }
    write!(f, "{table}")?;
    let (gone, thinned) = rest.split_at(rest.partition_point(|loss| loss.kept == 0));
    if !gone.is_empty() {
        let names: Vec<String> = gone.iter().map(|loss| excerpt(&loss.action)).collect();
        writeln!(f, "  and all of {}: {}", count(gone.len(), "more action"), names.join(", "))?;
    }
    if let Some(next) = thinned.first() {
        let (most, actions) = (percent(next.share), count(thinned.len(), "more action"));
        writeln!(f, "  and up to {most} of {actions}, which --json lists")?;
    }
    writeln!(f)
}
