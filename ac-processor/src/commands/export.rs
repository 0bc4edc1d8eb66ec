use std::{
    fmt,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use ac_core::{
    Graph, Knowledge,
    export::Format,
    files,
    picture::{Coverage, LAYERED_NODES, Limits, Part},
    words,
};
use anyhow::{Context, Result, bail};
use clap::builder::RangedU64ValueParser;

use crate::{console::Console, inputs, paths};

/// A level with no more nodes than this is readable whole.
const SMALL_LEVEL: usize = 40;

#[derive(clap::Args)]
#[command(after_help = "\
An SVG shows the most frequent part unless the level is small. The other formats hold the whole level unless a part is
asked for, by --top, --around, --actions, --outcomes or --hide.

Examples:
  ac-processor export all.ac --level 5 -o habits.svg
  ac-processor export all.ac --by distance,on_ropes --hide idle -o spacing.svg
  ac-processor export all.ac --around \"action = left_hook_head\" -o - | dot -Tpng > hooks.png")]
pub(crate) struct Args {
    /// The knowledge file
    #[arg(value_name = "KB")]
    knowledge: PathBuf,
    /// The abstraction level, by number or name
    #[arg(long, value_name = "L", default_value = "0")]
    level: String,
    /// Group the steps by these attributes instead of a level's
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with = "level")]
    by: Vec<String>,
    /// The whole level, however large
    #[arg(long, conflicts_with = "PartArgs")]
    all: bool,
    #[command(flatten)]
    part: PartArgs,
    /// dot, svg, graphml, json or csv, in place of the output's extension
    #[arg(long)]
    format: Option<Format>,
    /// A .dot, .svg, .graphml, .json or .csv file, or - to print DOT
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Replace the output even if it is a file of another kind
    #[arg(long)]
    force: bool,
}

#[derive(clap::Args, Default, PartialEq)]
struct PartArgs {
    /// Show this many situations [default: 10]
    #[arg(long, value_name = "N", value_parser = at_least_one())]
    top: Option<usize>,
    /// Show the neighbourhood of the steps that this selects
    #[arg(long, value_name = "SELECTOR")]
    around: Option<String>,
    /// Show this many actions for each situation [default: 3]
    #[arg(long, value_name = "N", value_parser = at_least_one())]
    actions: Option<usize>,
    /// Show this many outcomes for each action [default: 2]
    #[arg(long, value_name = "N", value_parser = at_least_one())]
    outcomes: Option<usize>,
    /// Leave out these actions
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    hide: Vec<String>,
}

fn at_least_one() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=u32::MAX.into())
}

#[derive(serde::Serialize)]
struct Report {
    file: String,
    #[serde(flatten)]
    coverage: Coverage,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let printed = args.output == Path::new("-");
    let format = match args.format {
        Some(format) => format,
        None if printed && console.is_json() => Format::Json,
        None if printed => Format::Dot,
        None => Format::of_path(&args.output)?,
    };
    if !printed {
        paths::protect(&args.output, [&args.knowledge])?;
        paths::protect_other_kinds(&args.output, "an export", args.force, is_export)?;
    } else if console.is_json() && format != Format::Json {
        bail!("--json and --format both want standard output; write the export to a file");
    }
    let knowledge = inputs::knowledge(&args.knowledge, console)?;
    let graph = args.graph(&knowledge, console)?;
    let is_small = graph.situations().len() + graph.action_nodes().len() <= SMALL_LEVEL;
    let whole = args.all || args.part == PartArgs::default() && (format != Format::Svg || is_small);
    let part = if whole { Part::whole(&graph) } else { args.part.choose(&graph, console)? };

    let nodes = part.situations().len() + part.action_nodes().len();
    if format == Format::Svg && nodes > LAYERED_NODES {
        let nodes = words::count(nodes, "node");
        console.warn(format_args!("{nodes} are too many to untangle; choose a part with --top or --around"));
    }
    if printed {
        return console.pass_on(|out| format.write(&graph, &part, out));
    }
    console.progress("Writing", |_| {
        files::stream_atomically(&args.output, |out| format.write(&graph, &part, out))
    })?;
    console.report(&Report { file: paths::shown(&args.output), coverage: part.coverage(&graph) })
}

/// Recordings can be CSV and JSON too, so only their first bytes tell them from an earlier export.
fn is_export(path: &Path) -> bool {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(64).read_to_end(&mut start));
    let marks = ["\u{feff}situation,action,action_count,", "{\"acting_graph\":", "digraph acting_graph"];
    matches!(Format::of_path(path), Ok(Format::Dot | Format::Svg | Format::GraphMl))
        || marks.iter().any(|mark| start.starts_with(mark.as_bytes()))
}

impl Args {
    fn graph(&self, knowledge: &Knowledge, console: &Console) -> Result<Graph> {
        let profile = knowledge.profile();
        let attributes = match self.by.is_empty() {
            true => profile.abstractions()[inputs::level(&self.level, knowledge)?].attributes.clone(),
            false => self
                .by
                .iter()
                .map(|name| profile.attribute(name.trim()))
                .collect::<Result<_, _>>()
                .context("--by")?,
        };
        Ok(console.progress("Grouping", |_| Graph::over(knowledge, &attributes)))
    }
}

impl PartArgs {
    fn choose(&self, graph: &Graph, console: &Console) -> Result<Part> {
        let (knowledge, mut limits) = (graph.knowledge(), Limits::default());
        limits.situations = self.top.unwrap_or(limits.situations);
        limits.actions = self.actions.unwrap_or(limits.actions);
        limits.outcomes = self.outcomes.unwrap_or(limits.outcomes);
        limits.hidden = self.hide.iter().map(|name| name.trim().into()).collect();
        let actions = knowledge.actions();
        for name in limits.hidden.iter().filter(|name| !actions.contains(&name.as_str())) {
            console.warn(format_args!(
                "--hide: there is no action `{name}`{}",
                words::hint(name, knowledge.actions())
            ));
        }
        let Some(text) = &self.around else { return Ok(Part::frequent(graph, &limits)) };
        let steps = knowledge.select(&inputs::selector("--around", text, knowledge, console)?);
        if steps.is_empty() {
            bail!("--around: `{text}` selects no step, so there is nothing to draw");
        }
        Ok(Part::around_steps(graph, &steps, &limits))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Wrote {}, which shows {}.", self.file, self.coverage)
    }
}
