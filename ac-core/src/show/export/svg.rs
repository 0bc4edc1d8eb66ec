//! A finished picture.

use std::io::{self, Write};

use super::page::{self, Xml};
use super::{caption, colours, edge_colour};
use crate::show::picture::geometry::{LINE, TRIANGLE};
use crate::show::picture::{Curve, Item, Layout, Node, Picture, Point};

/// Draws `picture` where `layout`, which must have been made for it, puts things.
pub(crate) fn svg(picture: &Picture, layout: &Layout, out: &mut dyn Write) -> io::Result<()> {
    let area = layout.bounds(picture);
    let notes = caption(picture, (area.size().x as usize / 7).clamp(125, 170));
    page::write(out, &picture.title, &notes, area, |out| {
        for (edge, curve) in picture.edges.iter().zip(&layout.curves) {
            arrow(out, curve, edge.thickness, &edge_colour(picture, edge))?;
        }
        for (edge, curve) in
            picture.edges.iter().zip(&layout.curves).filter(|(edge, _)| !edge.label.is_empty())
        {
            page::tag(out, curve.label_at, &edge.label)?;
        }
        picture.nodes.iter().zip(&layout.centres).try_for_each(|(node, &centre)| shape(out, node, centre))
    })
}

fn coordinates(points: &[Point]) -> String {
    points.iter().map(|point| format!("{:.1},{:.1}", point.x, point.y)).collect::<Vec<_>>().join(" ")
}

fn arrow(out: &mut dyn Write, curve: &Curve, thickness: f32, colour: &str) -> io::Result<()> {
    let [start, middle @ .., control, tip] = curve.points.as_slice() else { return Ok(()) };
    let head = (*tip - *control).unit() * (7.0 + 1.5 * thickness);
    // The line stops short, or its thick end would blunt the point.
    let rest = coordinates(&[middle, &[*control - head * 0.8, *tip - head * 0.8]].concat());
    let start = coordinates(&[*start]);
    writeln!(
        out,
        r#"<path d="M{start} C{rest}" fill="none" stroke="{colour}" stroke-width="{thickness:.1}"/>"#
    )?;
    let corners = [*tip, *tip - head + head.across() * 0.42, *tip - head - head.across() * 0.42];
    writeln!(out, r#"<polygon points="{}" fill="{colour}"/>"#, coordinates(&corners))
}

fn shape(out: &mut dyn Write, node: &Node, centre: Point) -> io::Result<()> {
    let (fill, outline) = colours(node);
    let paint =
        format!(r#"fill="{fill}" stroke="{outline}" stroke-width="{}""#, if node.focus { 3.0 } else { 1.2 });
    let half = node.size * 0.5;
    let is_action = matches!(node.item, Item::Action(_));
    match node.detail.as_str() {
        "" => writeln!(out, "<g>")?,
        detail => writeln!(out, "<g><title>{}</title>", Xml(detail))?,
    }
    let first_line = if is_action {
        let top = centre - Point::new(0.0, half.y - 1.0);
        let corners = [top, top + Point::new(13.0, TRIANGLE - 2.0), top + Point::new(-13.0, TRIANGLE - 2.0)];
        writeln!(out, r#"<polygon points="{}" {paint}/>"#, coordinates(&corners))?;
        top.y + TRIANGLE + LINE / 2.0
    } else {
        let (Point { x, y }, Point { x: rx, y: ry }) = (centre, half);
        writeln!(out, r#"<ellipse cx="{x:.1}" cy="{y:.1}" rx="{rx:.1}" ry="{ry:.1}" {paint}/>"#)?;
        y - (node.label.len() as f32 - 1.0) * LINE / 2.0
    };
    for (number, line) in node.label.iter().enumerate() {
        let style = if is_action && number == 0 { r#" font-weight="bold""# } else { "" };
        page::text(out, Point::new(centre.x, first_line + number as f32 * LINE), style, line)?;
    }
    writeln!(out, "</g>")
}
