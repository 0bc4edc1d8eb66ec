//! Writing a part of a graph as a picture, or as data for other programs. Names stay text in every format.

mod data;
mod dot;
mod graphml;
pub(crate) mod page;
mod svg;

use std::{io, path::Path, str::FromStr};

use dot::dot;
use svg::svg;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words;
use crate::model::graph::Graph;
use crate::show::picture::{Edge, Item, Layout, Node, Part, Picture};

/// A kind of file that a graph can be written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// For Graphviz.
    Dot,
    /// A finished picture.
    Svg,
    /// For graph programs such as Gephi and yEd.
    GraphMl,
    /// For scripts.
    Json,
    /// For spreadsheets: a row for each transition.
    Csv,
}

const EXTENSIONS: [(&str, Format); 6] = [
    ("dot", Format::Dot),
    ("gv", Format::Dot),
    ("svg", Format::Svg),
    ("graphml", Format::GraphMl),
    ("json", Format::Json),
    ("csv", Format::Csv),
];

impl Format {
    /// The format that `path`'s extension names.
    pub fn of_path(path: impl AsRef<Path>) -> Result<Self> {
        let extension = path.as_ref().extension().unwrap_or_default().to_string_lossy();
        extension.parse().map_err(|error: Error| error.in_file(path))
    }

    /// Writes `part` of `graph`.
    pub fn write(self, graph: &Graph, part: &Part, out: &mut dyn io::Write) -> io::Result<()> {
        match self {
            Self::Dot => dot(&Picture::new(graph, part), out),
            Self::Svg => {
                let picture = Picture::new(graph, part);
                svg(&picture, &Layout::layered(&picture), out)
            }
            Self::GraphMl => graphml::write(graph, part, out),
            Self::Json => data::json(graph, part, out),
            Self::Csv => data::csv(graph, part, out),
        }
    }
}

/// Writes a picture as SVG with this layout, or without one as DOT, which Graphviz lays out.
pub fn draw(picture: &Picture, layout: Option<&Layout>, out: &mut dyn io::Write) -> io::Result<()> {
    match layout {
        Some(layout) => svg(picture, layout, out),
        None => dot(picture, out),
    }
}

impl FromStr for Format {
    type Err = Error;

    /// Reads an extension without its dot, in either letter case.
    fn from_str(name: &str) -> Result<Self> {
        let known = EXTENSIONS.iter().find(|(extension, _)| extension.eq_ignore_ascii_case(name));
        known.map(|&(_, format)| format).ok_or_else(|| {
            let choices = words::list(EXTENSIONS.map(|(extension, _)| format!(".{extension}")));
            Error::new(ErrorKind::Argument, format!("the formats that can be written are {choices}"))
        })
    }
}

/// A node's fill and outline, alike in DOT and SVG.
fn colours(node: &Node) -> (String, &'static str) {
    let (usual, outline) = match node.item {
        Item::Situation(_) => ("#e9f1fb", "#4a78b0"),
        Item::Action(_) => ("#fbc880", "#c27c1a"),
        Item::End => ("#eeeeee", "#777777"),
    };
    let fill =
        node.fill.map_or(usual.into(), |[red, green, blue]| format!("#{red:02x}{green:02x}{blue:02x}"));
    (fill, if node.focus { "#c2185b" } else { outline })
}

/// An arrow to an action has the action's hue, which tells it from the arrow back to the same situation.
fn edge_colour(picture: &Picture, edge: &Edge) -> String {
    match &picture.nodes[edge.to] {
        node @ Node { item: Item::Action(_), fill: Some(_), .. } => colours(node).0,
        Node { item: Item::Action(_), .. } => "#dd9a3c".to_owned(),
        _ => page::GREY.to_owned(),
    }
}

/// The picture's notes and a key to its shapes, in lines of at most about `width` letters.
fn caption(picture: &Picture, width: usize) -> Vec<String> {
    let key = "Ellipse: a situation. Triangle: an action, with its odds there and how often it was done. \
               \"3 of 8\": how often it led that way.";
    let mut key = key.to_owned();
    if picture.nodes.iter().any(|node| node.label.last().is_some_and(|line| line.ends_with("% elsewhere"))) {
        key += " \"60% elsewhere\": how often it led where no arrow shows.";
    }
    if picture.nodes.iter().any(|node| node.focus) {
        key += " Thick red outline: what was asked for.";
    }
    picture.notes.iter().chain([&key]).flat_map(|note| page::wrap(note, width)).collect()
}
