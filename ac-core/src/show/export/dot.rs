//! Graphviz's language.

use std::io::{self, Write};

use super::page::{GREY, is_unwritable};
use super::{caption, colours, edge_colour};
use crate::show::picture::{Item, Picture};

/// Graphviz refuses a quoted string of over 16 KiB.
const LONGEST_TOOLTIP: usize = 16_000;

/// Writes `picture` for Graphviz to lay out, with situations as ellipses and action nodes as triangles.
pub(crate) fn dot(picture: &Picture, out: &mut dyn Write) -> io::Result<()> {
    let heading = [vec![picture.title.clone()], caption(picture, 125), vec![" ".into()]].concat();
    let heading: String = heading.iter().map(|line| escape_label(line) + "\\l").collect();
    writeln!(
        out,
        r#"digraph acting_graph {{
  graph [label="{heading}", labelloc=t, labeljust=l, fontname=Helvetica, fontsize=12, ranksep=0.3, pad=0.2];
  node [fontname=Helvetica, fontsize=11, style=filled, margin=0.02];
  edge [fontname=Helvetica, fontsize=10, fontcolor="{GREY}", arrowsize=0.7];"#
    )?;
    for (number, node) in picture.nodes.iter().enumerate() {
        let (fill, outline) = colours(node);
        // A triangle that held its label would be huge, so the label sits low in a small one, and may overhang it.
        let (shape, padding) = match node.item {
            Item::Action(_) => ("triangle, fixedsize=shape, width=1.3, height=0.85, penwidth=0", "\\n"),
            Item::Situation(_) => ("ellipse", ""),
            Item::End => ("octagon", ""),
        };
        let label = padding.to_owned() + &escape_label(&node.label.join("\n"));
        write!(out, r#"  n{number} [shape={shape}, label="{label}", fillcolor="{fill}", color="{outline}""#)?;
        // Graphviz expands the backslashes in a tooltip twice.
        let tooltip = escape(&node.detail, r"\\\\");
        if (1..=LONGEST_TOOLTIP).contains(&tooltip.len()) {
            write!(out, r#", tooltip="{tooltip}""#)?;
        }
        writeln!(out, "{}];", if node.focus { ", penwidth=2.5" } else { "" })?;
    }
    for edge in &picture.edges {
        let (thickness, colour) = (edge.thickness, edge_colour(picture, edge));
        write!(out, r#"  n{} -> n{} [penwidth={thickness:.1}, color="{colour}""#, edge.from, edge.to)?;
        if !edge.label.is_empty() {
            write!(out, r#", label=" {}""#, escape_label(&edge.label))?;
        }
        writeln!(out, "];")?;
    }
    writeln!(out, "}}")
}

fn escape_label(text: &str) -> String {
    escape(text, r"\\")
}

/// `text` for the inside of a quoted string, where Graphviz expands both backslashes and HTML entities.
fn escape(text: &str, backslash: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '"' => escaped.push_str("\\\""),
            '\\' => escaped.push_str(backslash),
            '&' => escaped.push_str("&amp;"),
            '\n' => escaped.push_str("\\n"),
            _ if is_unwritable(letter) => {
                escaped.push_str(&letter.escape_default().to_string().replace('\\', backslash));
            }
            _ => escaped.push(letter),
        }
    }
    escaped
}
