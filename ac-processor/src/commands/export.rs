use std::{
    fmt,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use ac_core::{
    Graph, Grouping, Knowledge,
    explore::Selection,
    export::Format,
    files,
    picture::{Coverage, Focus, LAYERED_NODES, Limits, Part, first_grouping, first_limits, joined_grouping},
    words,
};
use anyhow::{Context, Result, bail};
use clap::builder::RangedU64ValueParser;

use crate::{console::Console, inputs, paths};

/// A level with no more nodes than this is readable whole.
const SMALL_LEVEL: usize = 40;

#[derive(clap::Args)]
#[command(after_help = "\
An SVG shows what ac-viewer opens on: the most frequent play, by the two or three attributes that best explain it. Given
--level or --by, it shows the most frequent part of that graph. The other formats hold the whole level unless a part is
asked for, by --picture, --top, --around, --actions, --outcomes or --hide.

Examples:
  ac-processor export all.ac -o first.svg
  ac-processor export all.ac --where \"on_ropes = true\" -o ropes.svg
  ac-processor export all.ac --level 5 -o habits.svg
  ac-processor export all.ac --by distance,on_ropes --hide idle -o spacing.svg
  ac-processor export all.ac --around \"action = left_hook_head\" -o - | dot -Tpng > hooks.png")]
pub(crate) struct Args {
    /// The knowledge file
    #[arg(value_name = "KB")]
    knowledge: PathBuf,
    /// The abstraction level, by number or name [default: 0, but for an SVG]
    #[arg(long, value_name = "L")]
    level: Option<String>,
    /// Group the steps by these attributes instead of a level's
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with = "level")]
    by: Vec<String>,
    /// Join the bins of finely cut attributes into three to five ranges
    #[arg(long)]
    ranges: bool,
    /// What ac-viewer opens on, in any format
    #[arg(long, conflicts_with_all = ["level", "by", "all"])]
    picture: bool,
    /// Only the steps that this selects
    #[arg(long = "where", value_name = "SELECTOR")]
    only: Option<String>,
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
    /// Show this many situations [default: 10, or as many as ac-viewer opens on]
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
    let names_graph = args.level.is_some() || !args.by.is_empty() || args.all;
    let is_first = args.picture || format == Format::Svg && !names_graph;
    let mut graph = args.graph(&knowledge, is_first, console)?;
    graph.name = args.knowledge.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let is_small = graph.situation_ids().len() + graph.action_nodes.len() <= SMALL_LEVEL;
    let whole =
        args.all || !is_first && args.part == PartArgs::default() && (format != Format::Svg || is_small);
    let limits = if is_first { first_limits(&graph) } else { Limits::default() };
    let part = if whole {
        Part::new(&graph, &Focus::Whole, &limits)
    } else {
        args.part.choose(&graph, limits, console)?
    };

    let nodes = part.situations.len() + part.action_nodes.len();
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
    fn graph(&self, knowledge: &Knowledge, is_first: bool, console: &Console) -> Result<Graph> {
        let profile = knowledge.profile();
        let attributes: Vec<usize> = match self.by.is_empty() {
            true => profile.abstractions[inputs::level(self.level.as_deref().unwrap_or("0"), knowledge)?]
                .attributes
                .clone(),
            false => self
                .by
                .iter()
                .map(|name| profile.attribute(name.trim()))
                .collect::<Result<_, _>>()
                .context("--by")?,
        };
        let search = self
            .only
            .as_ref()
            .map(|text| inputs::selector("--where", text, knowledge, console))
            .transpose()?;
        let search = search.as_ref();
        if let Some(search) = search.filter(|search| knowledge.select(search).is_empty()) {
            bail!("--where: `{search}` selects no step, so there is nothing to draw");
        }
        Ok(console.progress("Grouping", |_| {
            let grouping = if is_first {
                first_grouping(knowledge, search)
            } else if self.ranges {
                joined_grouping(knowledge, &attributes, search)
            } else {
                Grouping::new(&attributes)
            };
            Graph::grouped(knowledge, &grouping, search)
        }))
    }
}

impl PartArgs {
    fn choose(&self, graph: &Graph, mut limits: Limits, console: &Console) -> Result<Part> {
        let knowledge = &graph.knowledge;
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
        let Some(text) = &self.around else { return Ok(Part::new(graph, &Focus::Frequent, &limits)) };
        let steps = knowledge.select(&inputs::selector("--around", text, knowledge, console)?);
        if steps.is_empty() {
            bail!("--around: `{text}` selects no step, so there is nothing to draw");
        }
        Ok(Part::new(graph, &Focus::Around(Selection::search(knowledge, text)?), &limits))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Wrote {}, which shows {}.", self.file, self.coverage)
    }
}
