use std::{collections::BTreeMap, fmt, ops::Range, path::PathBuf};

use ac_core::{
    Index, LevelNumber, Replay, StepId, compare,
    why::{CostLine, Explanation, Parameters, Rung, Standing, WhyNot},
    words::{count, excerpt},
};
use anyhow::{Result, bail};
use serde::Serialize;

use crate::{
    console::Console,
    inputs::{self, Following},
    table::{self, Table},
};

/// The steps behind an answer that are listed.
const MOST_STEPS: usize = 8;
/// Letters in a line of the situation.
const LINE: usize = 110;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ac-processor explain all.ac match.csv
  ac-processor explain all.ac match.csv --row 1200 --why-not hook")]
pub(crate) struct Args {
    /// The knowledge file
    #[arg(value_name = "KB")]
    knowledge: PathBuf,
    /// The recording
    log: PathBuf,
    /// Only the step that holds this data row, counted from 0, in full
    #[arg(long, value_name = "N")]
    row: Option<usize>,
    /// Also say what stood in the way of this action
    #[arg(long, value_name = "ACTION")]
    why_not: Option<String>,
    #[command(flatten)]
    following: Following,
}

#[derive(Serialize)]
struct Report<'a> {
    row: u32,
    /// What was really done. Nothing, where an agent waited.
    action: Option<&'a str>,
    level: Option<LevelNumber>,
    #[serde(skip_serializing_if = "Option::is_none")]
    character: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    phase: Option<&'a str>,
    odds: BTreeMap<String, f64>,
    why: String,
    /// What the borrowed steps have in common that sets them apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why_not: Option<WhyNot>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parameters: Option<Parameters>,
    #[serde(flatten)]
    detail: Option<Detail<'a>>,
}

#[derive(Serialize)]
struct Detail<'a> {
    situation: serde_json::Map<String, serde_json::Value>,
    /// The display names of those values that have one.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    names: BTreeMap<String, String>,
    levels: Vec<Rung>,
    /// How many steps matched at the level that answered, and the first of them.
    candidates: usize,
    steps: Vec<Evidence<'a>>,
    /// At a nearest level, what each attribute cost those steps.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    costs: Vec<CostLine>,
}

#[derive(Serialize)]
struct Evidence<'a> {
    action: &'a str,
    odds: f64,
    trainer: &'a str,
    recording: &'a str,
    row: u32,
    verdicts: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<u32>,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let (knowledge, name) = (args.following.knowledge(&args.knowledge, console)?, args.log.display());
    let logs = inputs::logs(std::slice::from_ref(&args.log), console)?;
    let include_self = args.following.include_self;
    let followed = match args.row {
        Some(row) => {
            let (followed, warnings) = console.progress("Following", |progress| {
                ac_core::follow_to_row(
                    &Index::new(&knowledge),
                    &logs,
                    row,
                    include_self,
                    "--include-self",
                    progress,
                )
            })?;
            console.warn_all(warnings);
            followed
        }
        None => inputs::follow(&knowledge, &logs, include_self, console)?,
    };
    let [(_, replay)] = &followed[..] else {
        bail!("{name}: it holds {}; name one of them", count(followed.len(), "recording"))
    };
    let moments = match args.row {
        _ if replay.decisions.is_empty() => {
            bail!("{name}: no row forms a step, so there is nothing to explain")
        }
        Some(_) => replay.decisions.len() - 1..replay.decisions.len(),
        None if knowledge.profile().recording.every_frame && !console.is_json() => {
            let held = compare::held_actions(&replay.script).into_iter();
            return console.report_each(held.map(|moments| held_text(replay, moments, &args)));
        }
        None => 0..replay.decisions.len(),
    };
    console.report_each(moments.map(|moment| Report::new(replay, moment, &args)))
}

/// The frames for which one action was held, told as one.
fn held_text(replay: &Replay, moments: Range<usize>, args: &Args) -> String {
    let [first, .., last] = &replay.script.moments[moments.clone()] else {
        return Report::new(replay, moments.start, args).to_string();
    };
    let action = first.action.as_deref().map_or("nothing".into(), excerpt);
    let sentence = Explanation::sentence_over(replay, moments.clone());
    let mut text = format!("Rows {} to {}, held {action}. The agent: {sentence}", first.row, last.row);
    if let Some(action) = &args.why_not {
        let why_not = Explanation::of(replay, moments.start).why_not(replay, action);
        text += &format!("\n  At row {}: {}", first.row, why_not.text);
    }
    text
}

impl<'a> Report<'a> {
    fn new(replay: &'a Replay, moment: usize, args: &Args) -> Self {
        let decision = &replay.decisions[moment];
        let has_parameters =
            replay.index.knowledge().profile().recording.parameter_columns().next().is_some();
        let explanation = (args.row.is_some() || args.why_not.is_some() || has_parameters)
            .then(|| Explanation::of(replay, moment));
        let explanation = explanation.as_ref();
        let character =
            decision.role.map(|role| &replay.index.knowledge().profile().characters[role.character]);
        Self {
            row: decision.row,
            action: replay.script.moments[moment].action.as_deref(),
            level: decision.level,
            character: character.map(|character| character.name.as_str()),
            phase: character.and_then(|character| Some(character.phases[decision.role?.phase?].label())),
            odds: replay.odds_at(moment).iter().cloned().collect(),
            why: explanation
                .map_or_else(|| Explanation::sentence_at(replay, moment), |it| it.sentence.clone()),
            reason: args.row.and(explanation).and_then(Explanation::reason),
            why_not: explanation.zip(args.why_not.as_ref()).map(|(it, action)| it.why_not(replay, action)),
            parameters: explanation.and_then(Explanation::parameters),
            detail: args.row.and(explanation).map(|it| Detail::new(replay, moment, it)),
        }
    }
}

impl<'a> Detail<'a> {
    fn new(replay: &'a Replay, moment: usize, explanation: &Explanation) -> Self {
        let knowledge = replay.index.knowledge();
        let names = replay.script.profile.attributes.iter().map(|attribute| attribute.name.clone());
        let candidates = explanation.winner.map(|level| explanation.candidates(level)).unwrap_or_default();
        let steps = candidates.iter().take(MOST_STEPS).filter_map(|judged| {
            let (step, odds) = (knowledge.step(judged.step)?, judged.odds);
            let verdicts = judged.verdicts.iter().map(|(verdict, _)| verdict.clone()).collect();
            let (action, trainer, recording, row) =
                (step.action(), step.origin.trainer.as_str(), step.origin.recording.as_str(), step.row);
            Some(Evidence { action, odds, trainer, recording, row, verdicts, cost: judged.cost })
        });
        let listed: Vec<StepId> = candidates.iter().take(MOST_STEPS).map(|judged| judged.step).collect();
        Self {
            situation: names.zip(replay.script.situation(moment).values().map(Into::into)).collect(),
            names: display_names(replay, moment),
            levels: explanation.rungs.clone(),
            candidates: candidates.len(),
            steps: steps.collect(),
            costs: explanation.winner.map(|level| explanation.cost_table(level, &listed)).unwrap_or_default(),
        }
    }

    fn write_steps(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut headings = vec!["action", ">odds", "trainer", "recording", ">row", "filters"];
        if !self.costs.is_empty() {
            headings.insert(0, ">step");
            headings.insert(3, ">cost");
        }
        let mut steps = Table::new(headings);
        for (Evidence { action, odds, trainer, recording, row, verdicts, cost }, number) in
            self.steps.iter().zip(1..)
        {
            let mut cells =
                vec![excerpt(action), table::percent(*odds), excerpt(trainer), excerpt(recording)];
            cells.extend([row.to_string(), verdicts.join("; ")]);
            if !self.costs.is_empty() {
                cells.insert(0, format!("{number}"));
                cells.insert(3, cost.unwrap_or(0).to_string());
            }
            steps.row(cells);
        }
        write!(f, "\nThe steps behind the answer ({} of {})\n{steps}", self.steps.len(), self.candidates)
    }

    fn write_costs(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers = (1..=self.steps.len()).map(|number| format!(">{number}"));
        let mut table =
            Table::new(["attribute", "now", ">rate"].map(String::from).into_iter().chain(numbers));
        for CostLine { attribute, now, rate, costs, .. } in &self.costs {
            let mut cells = vec![excerpt(attribute), excerpt(now), rate.to_string()];
            cells.extend(costs.iter().map(|&cost| if cost == 0 { ".".to_owned() } else { cost.to_string() }));
            table.row(cells);
        }
        write!(
            f,
            "\nWhat each attribute cost each step (the rate is for each bin apart, or for another value)\n{table}"
        )
    }
}

fn display_names(replay: &Replay, moment: usize) -> BTreeMap<String, String> {
    let script = &replay.script;
    let mut names = BTreeMap::new();
    for (attribute, value) in script.profile.attributes.iter().zip(script.situation(moment).values()) {
        if let Some(name) = attribute.names.get(value) {
            names.insert(attribute.name.clone(), name.clone());
        }
    }
    names
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let played = self.action.map_or("nothing".into(), excerpt);
        writeln!(f, "Row {}, played {played}. The agent: {}", self.row, self.why)?;
        self.reason.iter().try_for_each(|reason| writeln!(f, "  {reason}"))?;
        self.parameters.iter().try_for_each(|parameters| writeln!(f, "  {parameters}"))?;
        self.why_not.iter().try_for_each(|why_not| writeln!(f, "  {}", why_not.text))?;
        self.detail.iter().try_for_each(|detail| detail.fmt(f))
    }
}

impl fmt::Display for Detail<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\nThe situation")?;
        let mut filled = LINE;
        for (name, value) in &self.situation {
            let shown = self.names.get(name).map(String::as_str).or(value.as_str());
            let term = format!("  {} = {}", excerpt(name), excerpt(shown.unwrap_or_default()));
            if filled + term.len() > LINE {
                filled = 0;
                writeln!(f)?;
            }
            filled += term.len();
            f.write_str(&term)?;
        }
        let mut levels = Table::new(["", ">level", "search", "result"]);
        for Rung { level, name, standing, summary, .. } in &self.levels {
            let mark = if *standing == Standing::Answered { "->" } else { "" };
            levels.row([mark.into(), level.to_string(), name.clone(), summary.clone()]);
        }
        write!(f, "\n\nThe confidence levels\n{levels}")?;
        if !self.steps.is_empty() {
            self.write_steps(f)?;
        }
        if !self.costs.is_empty() {
            self.write_costs(f)?;
        }
        Ok(())
    }
}
