//! Positions for a picture's nodes, and curves for its edges.

use foldhash::HashSet;

use super::geometry::{Area, TRIANGLE, place_text};
use super::{Edge, Item, Node, Picture, Point, layers};

/// The most nodes that [`Layout::layered`] untangles. More are only sorted into rows.
pub const LAYERED_NODES: usize = 150;
/// Keeping labels clear of each other takes time that grows with the square of the edges.
const TIDY_EDGES: usize = 600;
/// How far each of two opposite edges bends to its side.
const BEND: f32 = 7.0;

/// Where everything in a picture goes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    /// The centre of each node.
    pub centres: Vec<Point>,
    /// The course of each edge.
    pub curves: Vec<Curve>,
}

/// The course of an edge, from the rim of one node to the rim of the other.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// Cubic Bézier curves: the start, then two control points and an end for each.
    pub points: Vec<Point>,
    /// The centre of the edge's label.
    pub label_at: Point,
}

impl Layout {
    /// Rows from top to bottom, with few crossings. It can take a second, so keep it off a window's thread.
    pub fn layered(picture: &Picture) -> Self {
        let placement = layers::place(picture);
        Self::route(picture, placement.centres, placement.waypoints)
    }

    /// Routes the edges between the caller's `centres`, one for each node. Nodes without one go to the origin.
    pub fn from_centres(picture: &Picture, mut centres: Vec<Point>) -> Self {
        centres.resize(picture.nodes.len(), Point::default());
        Self::route(picture, centres, vec![Vec::new(); picture.edges.len()])
    }

    fn route(picture: &Picture, centres: Vec<Point>, waypoints: Vec<Vec<Point>>) -> Self {
        let pairs: HashSet<(usize, usize)> = picture.edges.iter().map(|edge| (edge.from, edge.to)).collect();
        let rim = |node: usize, towards: Point| rim(&picture.nodes[node], centres[node], towards);
        let curve = |(edge, mut through): (&Edge, Vec<Point>)| {
            let (from, to) = (centres[edge.from], centres[edge.to]);
            if pairs.contains(&(edge.to, edge.from)) {
                if through.is_empty() {
                    through.push((rim(edge.from, to) + rim(edge.to, from)) * 0.5);
                }
                through.iter_mut().for_each(|point| *point = *point + (to - from).unit().across() * BEND);
            }
            let start = rim(edge.from, *through.first().unwrap_or(&to));
            let end = rim(edge.to, *through.last().unwrap_or(&from));
            Curve::through(&[&[start][..], &through, &[end]].concat())
        };
        let curves = picture.edges.iter().zip(waypoints).map(curve).collect();
        let mut layout = Self { centres, curves };
        if picture.edges.len() <= TIDY_EDGES {
            layout.tidy_labels(picture);
        }
        layout
    }

    /// Slides each label along its edge to where it covers no node, label or other edge.
    fn tidy_labels(&mut self, picture: &Picture) {
        let mut taken: Vec<Area> = self.node_areas(picture).collect();
        for curve in &self.curves {
            taken.extend(
                (0..=16).map(|part| Area::around(curve.at(part as f32 / 16.0), Point::new(3.0, 3.0))),
            );
            taken.push(Area::around(curve.at(1.0), Point::new(16.0, 16.0)));
        }
        for (edge, curve) in
            picture.edges.iter().zip(&mut self.curves).filter(|(edge, _)| !edge.label.is_empty())
        {
            let places = [0.5, 0.42, 0.58, 0.33, 0.67, 0.25, 0.75, 0.17].map(|along| curve.at(along));
            curve.label_at = place_text(&edge.label, places, &mut taken);
        }
    }

    fn node_areas(&self, picture: &Picture) -> impl Iterator<Item = Area> {
        self.centres.iter().zip(&picture.nodes).map(|(&centre, node)| Area::around(centre, node.size))
    }

    /// The box around everything.
    pub(crate) fn bounds(&self, picture: &Picture) -> Area {
        let labels = self
            .curves
            .iter()
            .zip(&picture.edges)
            .map(|(curve, edge)| Area::of_text(curve.label_at, &edge.label));
        let points =
            self.curves.iter().flat_map(|curve| &curve.points).map(|&at| Area::around(at, Point::default()));
        self.node_areas(picture).chain(labels).chain(points).reduce(Area::union).unwrap_or_default()
    }
}

/// Where a line from `towards` meets the node: its ellipse, its triangle from above, or else the text under that.
fn rim(node: &Node, centre: Point, towards: Point) -> Point {
    let half = node.size * 0.5;
    let triangle = centre + Point::new(0.0, TRIANGLE * 0.6 - half.y);
    let way = (towards - centre).unit();
    let relative = Point::new(way.x / half.x, way.y / half.y);
    match node.item {
        // From the side too, or the arrow would end beside the label, in empty space.
        Item::Action(_)
            if towards.y < triangle.y + (towards.x - centre.x).abs() * (TRIANGLE / 2.0 / half.x) =>
        {
            triangle + (towards - triangle).unit() * (TRIANGLE * 0.65)
        }
        Item::Action(_) => centre + way * relative.x.abs().max(relative.y.abs()).recip(),
        _ => centre + way * (relative.length().recip() + 1.5),
    }
}

impl Curve {
    /// A smooth curve through two or more `stops`.
    fn through(stops: &[Point]) -> Self {
        let heading = |stop: usize| {
            let before = (stop > 0).then(|| (stops[stop] - stops[stop - 1]).unit());
            let after = stops.get(stop + 1).map(|&next| (next - stops[stop]).unit());
            (before.unwrap_or_default() + after.unwrap_or_default()).unit()
        };
        let mut points = vec![stops[0]];
        for (stop, pair) in stops.windows(2).enumerate() {
            let reach = ((pair[1] - pair[0]).length() / 3.0).min(18.0);
            points.extend([pair[0] + heading(stop) * reach, pair[1] - heading(stop + 1) * reach, pair[1]]);
        }
        let curve = Self { points, label_at: Point::default() };
        Self { label_at: curve.at(0.5), ..curve }
    }

    /// The point at `along`, from 0 at the start to 1 at the end.
    fn at(&self, along: f32) -> Point {
        let pieces = self.points.len() / 3;
        let piece = ((along * pieces as f32) as usize).min(pieces - 1);
        let t = along * pieces as f32 - piece as f32;
        let weights = [(1.0 - t).powi(3), 3.0 * t * (1.0 - t).powi(2), 3.0 * t * t * (1.0 - t), t.powi(3)];
        let weighted = self.points[piece * 3..].iter().zip(weights).map(|(&point, weight)| point * weight);
        weighted.fold(Point::default(), |sum, point| sum + point)
    }
}
