//! Placing nodes in rows, from top to bottom. This is the only code that knows layout-rs.

use std::{cmp::Reverse, collections::VecDeque, panic};

use layout::{
    core::{
        base::Orientation,
        format::{ClipHandle, RenderBackend},
        geometry::{Point as Spot, Position},
        style::StyleAttr,
    },
    std_shapes::shapes::{Arrow, Element, ShapeKind},
    topo::layout::VisualGraph,
};

use super::{Item, LAYERED_NODES, Picture, Point};

/// The room between neighbours in a row, and between rows.
const GAP: Point = Point::new(24.0, 52.0);
/// layout-rs takes seconds once edges cross more rows than this in all.
const MOST_CROSSED_ROWS: usize = 700;

/// Where the nodes are, and the points that each edge passes on its way between them.
pub(super) struct Placement {
    pub(super) centres: Vec<Point>,
    pub(super) waypoints: Vec<Vec<Point>>,
}

pub(super) fn place(picture: &Picture) -> Placement {
    let (rows, order) = assign_rows(picture);
    let crossed: usize = picture.edges.iter().map(|edge| rows[edge.from].abs_diff(rows[edge.to])).sum();
    let is_small = (1..=LAYERED_NODES).contains(&picture.nodes.len()) && crossed <= MOST_CROSSED_ROWS;
    // layout-rs asserts its own invariants, and a plain picture is better than none.
    let untangled = is_small.then(|| panic::catch_unwind(|| untangle(picture, &rows, &order)).ok());
    untangled.flatten().unwrap_or_else(|| pack(picture, &rows, &order))
}

/// Each node's row, and the order in which a search from the most important node meets them.
///
/// An action node is right under its situation. Rows come from the shortest paths rather than the longest, which
/// makes the picture as short as it can be, and leaves the edges that close a loop pointing upwards.
fn assign_rows(picture: &Picture) -> (Vec<usize>, Vec<usize>) {
    let mut neighbours = vec![Vec::new(); picture.nodes.len()];
    let mut edges: Vec<_> = picture.edges.iter().collect();
    edges.sort_by_key(|edge| Reverse(edge.count));
    edges.iter().for_each(|edge| neighbours[edge.from].push((edge.to, 1)));
    edges.iter().for_each(|edge| neighbours[edge.to].push((edge.from, -1)));
    let is_action = |node: usize| matches!(picture.nodes[node].item, Item::Action(_));

    let mut heights: Vec<Option<isize>> = vec![None; picture.nodes.len()];
    let (mut rows, mut order) = (vec![0; picture.nodes.len()], Vec::new());
    for start in 0..picture.nodes.len() {
        let first = order.len();
        let (mut onward, mut backward) = (VecDeque::from([(start, 0)]), VecDeque::new());
        // Going against an arrow comes last, so that whatever can follow from the start is under it.
        while let Some((node, height)) = onward.pop_front().or_else(|| backward.pop_front()) {
            if heights[node].is_some() {
                continue;
            }
            heights[node] = Some(height);
            order.push(node);
            for &(next, down) in &neighbours[node] {
                match down < 0 && !is_action(node) {
                    true => backward.push_back((next, height + down)),
                    false if down < 0 => onward.push_front((next, height + down)),
                    false => onward.push_back((next, height + down)),
                }
            }
        }
        let piece = order[first..].iter().filter_map(|&node| Some((node, heights[node]?)));
        let top = piece.clone().map(|(_, height)| height).min().unwrap_or(0);
        piece.for_each(|(node, height)| rows[node] = height.abs_diff(top));
    }
    (rows, order)
}

/// The middle and the height of each row.
fn measure_rows(picture: &Picture, rows: &[usize]) -> Vec<(f32, f32)> {
    let mut heights = vec![0.0_f32; rows.iter().max().map_or(0, |last| last + 1)];
    picture.nodes.iter().zip(rows).for_each(|(node, &row)| heights[row] = heights[row].max(node.size.y));
    let mut bottom = -GAP.y;
    let measure = |height: f32| {
        bottom += GAP.y + height;
        (bottom - height / 2.0, height)
    };
    heights.into_iter().map(measure).collect()
}

/// Fills each row from the left, and centres it.
fn pack(picture: &Picture, rows: &[usize], order: &[usize]) -> Placement {
    let measures = measure_rows(picture, rows);
    let mut widths = vec![0.0; measures.len()];
    let mut centres = vec![Point::default(); rows.len()];
    for &node in order {
        let (row, width) = (rows[node], picture.nodes[node].size.x + GAP.x);
        centres[node] = Point::new(widths[row] + width / 2.0, measures[row].0);
        widths[row] += width;
    }
    centres.iter_mut().zip(rows).for_each(|(centre, &row)| centre.x -= widths[row] / 2.0);
    Placement { centres, waypoints: vec![Vec::new(); picture.edges.len()] }
}

/// Has layout-rs order and space the rows, and find the edges' ways through them.
fn untangle(picture: &Picture, rows: &[usize], order: &[usize]) -> Placement {
    let mut graph = VisualGraph::new(Orientation::TopToBottom);
    // Its checks walk every path, of which there can be exponentially many.
    graph.dag.set_validate(false);
    let mut handles = vec![0.into(); order.len()];
    for &node in order {
        handles[node] = graph.add_node(element(picture.nodes[node].size));
    }
    let ends = |edge: usize| {
        let (from, to) = (picture.edges[edge].from, picture.edges[edge].to);
        if (rows[from], from) < (rows[to], to) { (from, to) } else { (to, from) }
    };
    // Given downwards and from the top, so that its search for cycles has nothing to walk either.
    let mut edges: Vec<usize> =
        (0..picture.edges.len()).filter(|&edge| ends(edge).0 != ends(edge).1).collect();
    edges.sort_by_key(|&edge| rows[ends(edge).0]);
    for &edge in &edges {
        graph.add_edge(Arrow::simple(""), handles[ends(edge).0], handles[ends(edge).1]);
    }
    let mut bends = Bends::default();
    graph.do_it(false, false, false, &mut bends);

    let ranks: Vec<usize> = handles.iter().map(|&handle| graph.dag.level(handle)).collect();
    let measures = measure_rows(picture, &ranks);
    let centre =
        |(&handle, &rank): (_, &usize)| Point::new(graph.pos(handle).center().x as f32, measures[rank].0);
    let mut waypoints = vec![Vec::new(); picture.edges.len()];
    for (&edge, bends) in edges.iter().zip(bends.0) {
        let top = ends(edge).0;
        // An edge goes straight down through a row, to keep clear of the nodes on both sides.
        for (x, &(middle, height)) in bends.into_iter().zip(&measures[ranks[top] + 1..]) {
            waypoints[edge].extend([-0.5, 0.5].map(|side| Point::new(x, middle + side * height)));
        }
        if top != picture.edges[edge].from {
            waypoints[edge].reverse();
        }
    }
    let mut placement = Placement { centres: handles.iter().zip(&ranks).map(centre).collect(), waypoints };
    placement.steer_clear(picture, |node| measures[ranks[node]].1);
    placement
}

impl Placement {
    /// A shallow edge would cut through the nodes beside its ends, so it leaves their row before it turns.
    fn steer_clear(&mut self, picture: &Picture, row_height: impl Fn(usize) -> f32) {
        let elbow = |node: usize, towards: Point| {
            let (centre, size) = (self.centres[node], picture.nodes[node].size);
            let way = towards - centre;
            let is_hit = |other: usize| {
                let (offset, half) = (self.centres[other] - centre, picture.nodes[other].size * 0.5);
                let near_side = offset.x.abs() - half.x * 0.7;
                let is_ahead = offset.y == 0.0 && offset.x * way.x > 0.0 && near_side < way.x.abs();
                is_ahead && near_side * (way.y / way.x).abs() < half.y + 4.0
            };
            let corner =
                Point::new(size.x * 0.5 * way.x.signum(), (row_height(node) / 2.0 + 8.0) * way.y.signum());
            (0..picture.nodes.len()).any(is_hit).then_some(centre + corner)
        };
        for (edge, through) in picture.edges.iter().zip(&mut self.waypoints) {
            let (from, to) = (self.centres[edge.from], self.centres[edge.to]);
            let mut first = elbow(edge.from, *through.first().unwrap_or(&to));
            let last = elbow(edge.to, *through.last().or(first.as_ref()).unwrap_or(&from));
            first = first.or_else(|| elbow(edge.from, *through.first().or(last.as_ref())?));
            through.splice(..0, first);
            through.extend(last);
        }
    }
}

fn element(size: Point) -> Element {
    let spot = |point: Point| Spot::new(point.x.into(), point.y.into());
    let shape = ShapeKind::new_box("");
    let element = Element::create(shape, StyleAttr::simple(), Orientation::TopToBottom, spot(size));
    Element { pos: Position::new(Spot::zero(), spot(size), Spot::zero(), spot(GAP)), ..element }
}

/// Notes how far to the right each edge crosses the rows between its ends, and draws nothing.
#[derive(Default)]
struct Bends(Vec<Vec<f32>>);

impl RenderBackend for Bends {
    fn draw_arrow(
        &mut self,
        path: &[(Spot, Spot)],
        _: bool,
        _: (bool, bool),
        _: &StyleAttr,
        _: Option<String>,
        _: &str,
    ) {
        self.0.push(path[1..path.len() - 1].iter().map(|(_, through)| through.x as f32).collect());
    }

    fn draw_rect(&mut self, _: Spot, _: Spot, _: &StyleAttr, _: Option<String>, _: Option<ClipHandle>) {}

    fn draw_line(&mut self, _: Spot, _: Spot, _: &StyleAttr, _: Option<String>) {}

    fn draw_circle(&mut self, _: Spot, _: Spot, _: &StyleAttr, _: Option<String>) {}

    fn draw_text(&mut self, _: Spot, _: &str, _: &StyleAttr) {}

    fn create_clip(&mut self, _: Spot, _: Spot, _: usize) -> ClipHandle {
        0
    }
}
