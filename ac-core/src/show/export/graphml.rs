//! GraphML, for graph programs. yEd reads labels only from elements of its own, so those are written too.

use std::io::{self, Write};

use super::data::{action_key, attribute_names, named_values, share, situation_key};
use super::page::Xml;
use crate::analyse::why::percent;
use crate::model::graph::Graph;
use crate::show::picture::geometry::{LINE, text_width};
use crate::show::picture::{Item, Labels, Part};

/// The room for each node. They stand in a grid until the reader has them laid out.
const CELL: (usize, usize) = (320, 180);

/// A directed graph whose nodes are situations, action nodes and *end*, told apart by `kind`.
pub(super) fn write(graph: &Graph, part: &Part, out: &mut dyn Write) -> io::Result<()> {
    write_keys(graph, out)?;
    writeln!(out, r#"<graph edgedefault="directed">"#)?;
    let (labels, transitions) = (Labels::new(graph, &part.situations), part.transitions(graph));
    let mut grid = Grid { columns: (part.situations.len() + part.action_nodes.len()).isqrt() + 1, filled: 0 };
    for &id in &part.situations {
        let count = graph.situations[id.index()].count;
        grid.open_node(out, Item::Situation(id), &labels.lines(id), count)?;
        for (number, value) in named_values(graph, id).enumerate() {
            write!(out, r#"<data key="v{number}">{}</data>"#, Xml(value))?;
        }
        writeln!(out, "</node>")?;
    }
    if transitions.iter().any(|way| way.outcome.is_none()) {
        grid.open_node(out, Item::End, &["end".into()], 0)?;
        writeln!(out, "</node>")?;
    }
    for &id in &part.action_nodes {
        let node = &graph.action_nodes[id.index()];
        grid.open_node(out, Item::Action(id), &[graph.action(id).into()], node.count)?;
        writeln!(out, "</node>")?;
        edge(
            out,
            &situation_key(Some(node.situation)),
            &action_key(id),
            node.runs,
            graph.action_nodes[id.index()].odds,
        )?;
    }
    for way in transitions {
        edge(out, &action_key(way.node), &situation_key(way.outcome), way.count, share(graph, way))?;
    }
    writeln!(out, "</graph>\n</graphml>")
}

fn write_keys(graph: &Graph, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        r#"<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">
<key id="kind" for="node" attr.name="kind" attr.type="string"/>
<key id="label" for="node" attr.name="label" attr.type="string"/>
<key id="count" for="node" attr.name="count" attr.type="long"/>
<key id="steps" for="edge" attr.name="count" attr.type="long"/>
<key id="share" for="edge" attr.name="probability" attr.type="double"/>
<key id="shape" for="node" yfiles.type="nodegraphics"/>
<key id="arrow" for="edge" yfiles.type="edgegraphics"/>"#
    )?;
    let names: Vec<&str> = attribute_names(graph).collect();
    for (number, (name, token)) in names.iter().zip(name_tokens(&names)).enumerate() {
        write!(out, r#"<key id="v{number}" for="node" attr.name="situation.{token}" attr.type="string">"#)?;
        writeln!(out, "<desc>{}</desc></key>", Xml(name))?;
    }
    Ok(())
}

/// The schema wants `attr.name` to be an XML name token. A name that is one stays as it is. In the others `_` stands
/// for each letter that is not allowed, and a number keeps them apart.
fn name_tokens(names: &[&str]) -> Vec<String> {
    let mut tokens: Vec<String> = Vec::new();
    for name in names {
        let plain = name.replace(|letter| !is_name_letter(letter), "_");
        let mut token = plain.clone();
        let mut number = 1;
        while token != *name && (names.contains(&token.as_str()) || tokens.contains(&token)) {
            number += 1;
            token = format!("{plain}_{number}");
        }
        tokens.push(token);
    }
    tokens
}

/// XML 1.0's `NameChar`.
fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric()
        || matches!(u32::from(letter),
            0x2d | 0x2e | 0x3a | 0x5f | 0xb7 | 0xc0..=0xd6 | 0xd8..=0xf6 | 0xf8..=0x37d | 0x37f..=0x1fff
            | 0x200c | 0x200d | 0x203f | 0x2040 | 0x2070..=0x218f | 0x2c00..=0x2fef | 0x3001..=0xd7ff
            | 0xf900..=0xfdcf | 0xfdf0..=0xfffd | 0x10000..=0xeffff)
}

struct Grid {
    columns: usize,
    filled: usize,
}

impl Grid {
    /// Begins a node, in the next cell.
    fn open_node(
        &mut self,
        out: &mut dyn Write,
        item: Item,
        lines: &[String],
        count: usize,
    ) -> io::Result<()> {
        let (id, kind, shape, fill) = match item {
            Item::Situation(id) => (situation_key(Some(id)), "situation", "ellipse", "#e9f1fb"),
            Item::Action(id) => (action_key(id), "action", "triangle", "#fbc880"),
            Item::End => (situation_key(None), "end", "octagon", "#eeeeee"),
        };
        let (x, y) = (self.filled % self.columns * CELL.0, self.filled / self.columns * CELL.1);
        self.filled += 1;
        let width = lines.iter().map(|line| text_width(line)).fold(0.0, f32::max) * 1.4 + 20.0;
        let height = lines.len() as f32 * LINE * 1.4 + 20.0;
        // networkx reads both labels into `label`, where the later one stays.
        write!(out, r#"<node id="{id}"><data key="shape"><y:ShapeNode>"#)?;
        write!(out, r#"<y:Geometry x="{x}" y="{y}" width="{width:.0}" height="{height:.0}"/>"#)?;
        write!(out, r#"<y:Fill color="{fill}"/><y:NodeLabel>{}</y:NodeLabel>"#, Xml(&lines.join("\n")))?;
        write!(out, r#"<y:Shape type="{shape}"/></y:ShapeNode></data>"#)?;
        write!(out, r#"<data key="kind">{kind}</data><data key="label">{}</data>"#, Xml(&lines.join(", ")))?;
        write!(out, r#"<data key="count">{count}</data>"#)
    }
}

fn edge(out: &mut dyn Write, from: &str, to: &str, count: usize, share: f64) -> io::Result<()> {
    write!(out, r#"<edge source="{from}" target="{to}"><data key="steps">{count}</data>"#)?;
    write!(out, r#"<data key="share">{share}</data><data key="arrow"><y:PolyLineEdge>"#)?;
    write!(out, r#"<y:Arrows source="none" target="standard"/>"#)?;
    writeln!(out, "<y:EdgeLabel>{}</y:EdgeLabel></y:PolyLineEdge></data></edge>", percent(share))
}
