//! The map of styles, as SVG.

mod scaling;

use std::io::{self, Write};

use crate::analyse::compare::Comparison;
use crate::base::words;
use crate::show::export::page::{self, GREY};
use crate::show::picture::Point;
use crate::show::picture::geometry::{Area, place_text, text_width};

/// The longer side of a map of a few styles.
const SIDE: f32 = 560.0;
/// With more styles than this, figures on the lines would crowd out the names.
const MOST_WITH_FIGURES: usize = 16;

impl Comparison {
    /// Draws an SVG map on which the distance between two styles is as near as can be to 1 − their similarity.
    pub fn write_map(&self, out: &mut dyn Write) -> io::Result<()> {
        let distance = |a, b, similarity: f64| if a == b { 0.0 } else { 1.0 - similarity as f32 };
        let rows = self.similarity.iter().enumerate();
        let distances: Vec<Vec<f32>> = rows
            .map(|(a, row)| row.iter().enumerate().map(|(b, &value)| distance(a, b, value)).collect())
            .collect();
        let points = scaling::embed(&distances);
        let notes = [
        "The nearer two dots are, the more alike their pairs of successive actions. The axes mean nothing."
            .to_owned(),
        format!(
            "A line joins each to the one most like it. Flattening changed the distances by about {:.0}%.",
            scaling::stress(&points, &distances) * 100.0
        ),
    ];
        let extent = dots(&points, 0.0).reduce(Area::union).unwrap_or_default().size();
        let scale = SIDE * (points.len() as f32 / 12.0).sqrt().max(1.0) / extent.x.max(extent.y).max(0.01);
        let points: Vec<Point> = points.into_iter().map(|point| point * scale).collect();

        let mut links: Vec<_> =
            (0..points.len()).filter_map(|a| self.nearest[a].map(|b| (a.min(b), a.max(b)))).collect();
        links.sort_unstable();
        links.dedup();
        let mut taken: Vec<Area> = dots(&points, 12.0).collect();
        let mut figures = Vec::new();
        for &(a, b) in links.iter().filter(|_| points.len() <= MOST_WITH_FIGURES) {
            let (figure, middle) = (format!("{:.2}", self.similarity[a][b]), (points[a] + points[b]) * 0.5);
            let aside = (points[b] - points[a]).unit().across() * 20.0;
            figures.push((place_text(&figure, [middle, middle + aside, middle - aside], &mut taken), figure));
        }
        let name = |(name, &dot): (&String, &Point)| {
            let name = words::excerpt(name);
            (place_text(&name, places_near(dot, text_width(&name)), &mut taken), name)
        };
        let names: Vec<_> = self.names.iter().zip(&points).map(name).collect();

        let content = taken.into_iter().reduce(Area::union).unwrap_or_default();
        let ruler = Point::new(content.least.x, content.most.y + 36.0);
        let area = content.union(Area { least: ruler, most: ruler + Point::new(SIDE * 0.7, 8.0) });
        page::write(out, "Similarity of style", &notes, area, |out| {
            links.iter().try_for_each(|&(a, b)| line(out, points[a], points[b], "#b8c2cc"))?;
            figures.iter().try_for_each(|(at, figure)| page::tag(out, *at, figure))?;
            for (&Point { x, y }, (at, name)) in points.iter().zip(&names) {
                writeln!(out, r##"<circle cx="{x:.1}" cy="{y:.1}" r="5" fill="#2f6db5" stroke="white"/>"##)?;
                page::text(out, *at, "", name)?;
            }
            draw_ruler(out, ruler, scale)
        })
    }
}

fn dots(points: &[Point], size: f32) -> impl Iterator<Item = Area> {
    points.iter().map(move |&point| Area::around(point, Point::new(size, size)))
}

/// Where a name of `width` can go, best first.
fn places_near(dot: Point, width: f32) -> impl Iterator<Item = Point> {
    let side = width / 2.0 + 6.0;
    let beside = [(0.0, -14.0), (0.0, 14.0), (side, 0.0), (-side, 0.0)];
    let corners = [(side, -14.0), (-side, -14.0), (side, 14.0), (-side, 14.0), (0.0, -28.0), (0.0, 28.0)];
    beside.into_iter().chain(corners).map(move |(x, y)| dot + Point::new(x, y))
}

fn line(out: &mut dyn Write, from: Point, to: Point, colour: &str) -> io::Result<()> {
    let ends = format!("M{:.1},{:.1} L{:.1},{:.1}", from.x, from.y, to.x, to.y);
    writeln!(out, r#"<path d="{ends}" stroke="{colour}" stroke-width="1.5"/>"#)
}

fn draw_ruler(out: &mut dyn Write, at: Point, scale: f32) -> io::Result<()> {
    let lengths = [0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002];
    let length = lengths.into_iter().find(|length| length * scale <= SIDE / 3.0).unwrap_or(0.001);
    let (end, label) = (at + Point::new(length * scale, 0.0), format!("{length} less similar"));
    line(out, at, end, GREY)?;
    page::tag(out, end + Point::new(text_width(&label) / 2.0 + 4.0, 0.0), &label)
}
