//! A laid-out picture, and how each of its nodes and edges looks.

use ac_core::picture::{Item, Layout, Picture, Point};
use egui::{Color32, Pos2, Rect, Vec2, pos2, vec2};

use crate::theme::Palette;

/// What is being said about a node or an edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mark {
    /// Nothing.
    #[default]
    Plain,
    /// It is beside the point.
    Faded,
    /// It is selected.
    Selected,
    /// It belongs to a chain or a sequence.
    Lit,
    /// It would lose some of its steps.
    Thinned,
    /// It would be removed.
    Doomed,
}

/// How one node looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    /// What is being said about it.
    pub mark: Mark,
    /// Its colour in [`Palette::category`]. The number, from 1, is also written on it.
    pub category: Option<u8>,
    /// Drawn struck through.
    pub banned: bool,
    /// Drawn with a pin.
    pub pinned: bool,
}

/// What a [`Canvas`](super::Canvas) draws.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The nodes and edges.
    pub picture: Picture,
    /// Where they are.
    pub layout: Layout,
    /// One for each node.
    pub looks: Vec<Look>,
    /// One for each edge.
    pub edge_marks: Vec<Mark>,
    /// The picture's sizes and kinds, packed, because every frame goes through them all.
    pub(super) bodies: Vec<(Vec2, bool)>,
    /// The nodes that stand out in a mesh, heaviest last, each with its count as a share of the greatest.
    pub(super) prominent: Vec<(usize, f32)>,
    /// Each edge's number and ends, those with most steps first.
    pub(super) heaviest: Vec<[u32; 3]>,
}

impl Scene {
    /// `picture` at `layout`, with nothing marked but what is banned.
    pub fn new(picture: Picture, layout: Layout) -> Self {
        let edges = picture.edges.iter().enumerate();
        let mut heaviest: Vec<_> =
            edges.map(|(number, edge)| [number, edge.from, edge.to].map(|n| n as u32)).collect();
        heaviest.sort_by_cached_key(|edge| std::cmp::Reverse(picture.edges[edge[0] as usize].count));
        let body = |node: &ac_core::picture::Node| {
            (vec2(node.size.x, node.size.y), matches!(node.item, Item::Action(_)))
        };
        Self {
            looks: picture.nodes.iter().map(|node| Look { banned: node.banned, ..Look::default() }).collect(),
            edge_marks: vec![Mark::Plain; picture.edges.len()],
            bodies: picture.nodes.iter().map(body).collect(),
            prominent: prominent(&picture),
            heaviest,
            picture,
            layout,
        }
    }

    /// The box around a node.
    pub fn rect(&self, node: usize) -> Rect {
        Rect::from_center_size(pos(self.layout.centres[node]), self.bodies[node].0)
    }

    /// The box around everything.
    pub(super) fn bounds(&self) -> Rect {
        let mut bounds =
            (0..self.bodies.len()).fold(Rect::NOTHING, |bounds, node| bounds.union(self.rect(node)));
        self.layout
            .curves
            .iter()
            .flat_map(|curve| &curve.points)
            .for_each(|&point| bounds.extend_with(pos(point)));
        bounds
    }

    /// Moves `nodes`, and routes their edges anew. All other edges keep their course.
    pub(super) fn shift(&mut self, nodes: &[usize], by: Vec2) {
        let mut moved = vec![false; self.bodies.len()];
        for &node in nodes {
            self.layout.centres[node] = point(pos(self.layout.centres[node]) + by);
            moved[node] = true;
        }
        let (mut near, mut centres, mut numbers) = (Picture::default(), Vec::new(), Vec::new());
        let mut places = std::collections::HashMap::new();
        for (number, edge) in
            self.picture.edges.iter().enumerate().filter(|(_, edge)| moved[edge.from] || moved[edge.to])
        {
            let mut edge = edge.clone();
            for end in [&mut edge.from, &mut edge.to] {
                *end = *places.entry(*end).or_insert_with(|| {
                    near.nodes.push(self.picture.nodes[*end].clone());
                    centres.push(self.layout.centres[*end]);
                    centres.len() - 1
                });
            }
            near.edges.push(edge);
            numbers.push(number);
        }
        for (number, curve) in numbers.into_iter().zip(Layout::from_centres(&near, centres).curves) {
            self.layout.curves[number] = curve;
        }
    }
}

fn prominent(picture: &Picture) -> Vec<(usize, f32)> {
    const MOST: usize = 500;
    let mut nodes: Vec<_> =
        picture.nodes.iter().map(|node| node.count).zip(0..).filter(|&(count, _)| count > 1).collect();
    nodes.sort_unstable();
    let greatest = nodes.last().map_or(1, |&(count, _)| count).max(20) as f32;
    nodes[nodes.len().saturating_sub(MOST)..]
        .iter()
        .map(|&(count, node)| (node, count as f32 / greatest))
        .collect()
}

impl Mark {
    /// The colour that stands for it, unless it is plain or faded.
    pub(super) fn colour(self, palette: &Palette) -> Option<Color32> {
        match self {
            Self::Plain | Self::Faded => None,
            Self::Selected => Some(palette.accent),
            Self::Lit => Some(palette.lit),
            Self::Thinned | Self::Doomed => Some(palette.danger),
        }
    }

    pub(super) fn dim(self, colour: Color32, palette: &Palette) -> Color32 {
        if self == Self::Faded { palette.canvas.lerp_to_gamma(colour, 0.35) } else { colour }
    }
}

/// A picture's point as egui's.
pub fn pos(point: Point) -> Pos2 {
    pos2(point.x, point.y)
}

/// egui's point as a picture's.
pub fn point(pos: Pos2) -> Point {
    Point { x: pos.x, y: pos.y }
}
