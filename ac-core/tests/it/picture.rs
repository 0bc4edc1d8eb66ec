//! Parts, labels and layouts of random graphs, from dense ones to those where nothing recurs.

use std::collections::{BTreeSet, HashSet};

use ac_core::{
    Columns, Graph, Learner, Profile, Row, SituationId,
    compare::{Comparison, Style},
    explore::{Pick, Selection},
    picture::{Focus, Item, Layout, Limits, Part, Picture, Point},
};

/// One take of `steps` steps, whose four attributes each have this many `values`.
fn random_graph(seed: u64, steps: usize, values: u64) -> Graph {
    let attributes = "attribute = [{ name = 'a' }, { name = 'b' }, { name = 'c' }, { name = 'd' }]";
    let profile =
        Profile::parse(&format!("recording = {{ action = 'act', rows = 'decisions' }}\n{attributes}"))
            .unwrap();
    let columns = Columns::new(["act", "a", "b", "c", "d"]);
    let (mut learner, mut row) =
        (Learner::new(&profile, &columns, "random", None).unwrap(), Row::new(&columns));
    let mut state = seed;
    for _ in 0..steps {
        for column in 0..5 {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            row.set_text(column, &format!("v{}", (state >> 33) % if column == 0 { 5 } else { values }));
        }
        learner.push(&row).unwrap();
    }
    Graph::at_level(&learner.finish().unwrap().knowledge, 0).unwrap()
}

fn graphs() -> impl Iterator<Item = Graph> {
    let sizes = [(1, 1), (40, 1), (6, 2), (400, 2), (400, 3), (400, 9)];
    (0..3).flat_map(move |seed| sizes.map(|(steps, values)| random_graph(seed, steps, values)))
}

fn is_connected(picture: &Picture) -> bool {
    let mut reached = BTreeSet::from([0]);
    while let Some(edge) =
        picture.edges.iter().find(|edge| reached.contains(&edge.from) != reached.contains(&edge.to))
    {
        reached.extend([edge.from, edge.to]);
    }
    reached.len() == picture.nodes.len()
}

#[test]
fn the_frequent_part_is_connected_and_fills_its_limits() {
    let limits = Limits::default();
    for graph in graphs() {
        let part = Part::new(&graph, &Focus::Frequent, &limits);
        assert_eq!(part.situations.len(), graph.situations.len().min(limits.situations));
        for &id in &part.situations {
            assert!(
                graph.actions_of(id).filter(|node| part.action_nodes.contains(node)).count()
                    <= limits.actions
            );
        }
        assert!(is_connected(&Picture::new(&graph, &part)));
    }
}

#[test]
fn the_whole_has_every_step_and_a_label_of_its_own_for_each_situation() {
    for graph in graphs() {
        let picture = Picture::new(&graph, &crate::tests::graphs::whole(&graph));
        assert_eq!(picture.edges.iter().map(|edge| edge.count).sum::<usize>(), 2 * graph.knowledge.len());
        let situations = picture.nodes.iter().filter(|node| matches!(node.item, Item::Situation(_)));
        assert_eq!(situations.map(|node| &node.label).collect::<HashSet<_>>().len(), graph.situations.len());
    }
}

#[test]
fn expanding_adds_to_a_neighbourhood_and_keeps_it_connected() {
    let (graph, centre, limits) = (random_graph(1, 400, 3), SituationId::from_index(7), Limits::default());
    let around = Focus::Around(Selection::of(&graph, [Pick::Situation(centre)]));
    let part = Part::new(&graph, &around, &limits);
    let (before, rim) = (part.action_nodes.clone(), Item::Situation(part.situations[9]));
    let part = part.expanded(&graph, &[rim], &limits);
    assert!(part.action_nodes.len() > before.len() && part.action_nodes.starts_with(&before));
    let picture = Picture::new(&graph, &part);
    assert!(is_connected(&picture));
    let focus: Vec<Item> = picture.nodes.iter().filter(|node| node.focus).map(|node| node.item).collect();
    let own = before.into_iter().filter(|node| graph.action_nodes[node.index()].situation == centre);
    assert!(!focus.is_empty());
    assert_eq!(focus, Vec::from_iter(own.map(Item::Action)));
}

#[test]
fn layered_nodes_never_overlap_and_every_edge_joins_its_nodes() {
    for graph in graphs() {
        for part in [
            Part::default(),
            Part::new(&graph, &Focus::Frequent, &Limits::default()),
            crate::tests::graphs::whole(&graph),
        ] {
            let picture = Picture::new(&graph, &part);
            let Layout { centres, curves, .. } = Layout::layered(&picture);
            let is_within = |a: Point, b: Point, size: Point| {
                (a - b).x.abs() * 2.0 < size.x && (a - b).y.abs() * 2.0 < size.y
            };
            for (a, b) in (0..centres.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert!(!is_within(centres[a], centres[b], picture.nodes[a].size + picture.nodes[b].size));
            }
            assert_eq!(curves.len(), picture.edges.len());
            for (edge, curve) in picture.edges.iter().zip(&curves) {
                for (node, end) in
                    [(edge.from, curve.points[0]), (edge.to, curve.points[curve.points.len() - 1])]
                {
                    assert!(is_within(
                        end,
                        centres[node],
                        picture.nodes[node].size + Point { x: 6.0, y: 6.0 }
                    ));
                }
            }
        }
    }
}

#[test]
fn a_picture_can_be_drawn_at_the_callers_positions() {
    let graph = random_graph(0, 6, 2);
    let mut picture = Picture::new(&graph, &crate::tests::graphs::whole(&graph));
    picture.nodes[0].fill = Some([1, 2, 3]);
    // The other nodes are given no position, and so all have the same one.
    let (layout, mut svg) = (Layout::from_centres(&picture, vec![Point { x: 123.0, y: -456.0 }]), Vec::new());
    ac_core::export::draw(&picture, Some(&layout), &mut svg).unwrap();
    let svg = String::from_utf8(svg).unwrap();
    assert!(svg.contains(r#"cx="123.0" cy="-456.0""#) && svg.contains("#010203") && !svg.contains("NaN"));
}

#[test]
fn distances_on_the_map_of_styles_show_dissimilarity() {
    let style = |take: &'static str| (take.to_owned(), Style::of_takes([take.split(' ')]));
    let comparison =
        Comparison::new(vec![style("a b a b c"), style("a b a b"), style("c b c b a"), style("a b a b c")]);
    let mut svg = Vec::new();
    comparison.write_map(&mut svg).unwrap();
    let svg = String::from_utf8(svg).unwrap();
    let centre =
        |circle: &str| [1, 3].map(|field| circle.split('"').nth(field).unwrap().parse::<f64>().unwrap());
    let dots: Vec<[f64; 2]> = svg.split("<circle").skip(1).map(centre).collect();
    let drawn = |a: usize, b: usize| (dots[a][0] - dots[b][0]).hypot(dots[a][1] - dots[b][1]);
    let wanted = |a: usize, b: usize| 1.0 - comparison.similarity[a][b];
    for (a, b) in [(0, 1), (0, 2), (0, 3)] {
        assert!(
            (drawn(a, b) / drawn(1, 2) - wanted(a, b) / wanted(1, 2)).abs() < 0.1,
            "{a} and {b} in {dots:?}"
        );
    }
    assert_eq!(comparison.nearest[0], Some(3));
}

#[test]
fn the_arrows_shown_do_not_depend_on_the_order_of_the_nodes() {
    for graph in graphs() {
        let arrows = |nodes: &[_]| -> HashSet<_> {
            let part = Part::of(&graph, graph.situation_ids(), nodes.iter().copied(), 1);
            let Picture { nodes, edges, .. } = Picture::new(&graph, &part);
            edges.iter().map(|edge| (nodes[edge.from].item, nodes[edge.to].item)).collect()
        };
        let mut nodes: Vec<_> = graph.action_node_ids().collect();
        let forwards = arrows(&nodes);
        nodes.reverse();
        assert_eq!(arrows(&nodes), forwards);
    }
}
