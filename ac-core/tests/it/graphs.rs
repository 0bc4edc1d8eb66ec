//! What a picture says: ranges, held actions, searches, bans, and the first picture.

use ac_core::{
    Columns, Edit, Graph, Grouping, Knowledge, Learner, Profile, Row, Selector,
    explore::{ActionSequence, Pick, Selection, Summary},
    export::Format,
    picture::{
        ActionLabels, Focus, Item, Limits, Part, Picture, first_grouping, first_limits, joined_grouping,
    },
};

/// Each of `rows` has a word for each of the `columns`.
pub(crate) fn learn(
    profile: &str,
    columns: &str,
    rows: impl IntoIterator<Item = impl AsRef<str>>,
) -> Knowledge {
    learn_as("ann", profile, columns, rows)
}

fn learn_as(
    trainer: &str,
    profile: &str,
    columns: &str,
    rows: impl IntoIterator<Item = impl AsRef<str>>,
) -> Knowledge {
    let columns = Columns::new(columns.split(' '));
    let mut learner =
        Learner::new(&Profile::parse(profile).unwrap(), &columns, "log.csv", Some(trainer)).unwrap();
    for cells in rows {
        let mut row = Row::new(&columns);
        for (column, text) in cells.as_ref().split_whitespace().enumerate() {
            row.set_text(column, text);
        }
        learner.push(&row).unwrap();
    }
    learner.finish().unwrap().knowledge
}

const PLACES: &str = "recording = { action = 'act', rows = 'decisions' }\nattribute = [{ name = 'place' }]";

fn places(rows: &str) -> Knowledge {
    learn(PLACES, "place act", rows.split(','))
}

pub(crate) fn whole(graph: &Graph) -> Part {
    Part::new(graph, &Focus::Whole, &Limits::default())
}

fn selector(text: &str, knowledge: &Knowledge) -> Selector {
    Selector::parse(text, knowledge.profile()).unwrap()
}

fn action_labels(picture: &Picture) -> Vec<String> {
    let actions = picture.nodes.iter().filter(|node| matches!(node.item, Item::Action(_)));
    actions.map(|node| node.label.join(", ")).collect()
}

/// A player who steers by `x` and `wind`, and mostly keeps to the last action. `noise` and `id` mean nothing.
fn steering(recording: &str, x: &str) -> Knowledge {
    let profile = format!(
        "recording = {{ action = 'act', {recording} }}
         attribute = [
             {{ name = 'last', previous = 'action' }}, {{ name = 'noise', bins = 40, range = [0, 1] }},
             {{ name = 'x', {x} }}, {{ name = 'id' }}, {{ name = 'wind' }},
         ]"
    );
    let rows = (0..3000_u64).map(|row| {
        let (x, wind) = ((row * 7 % 400) as f64 / 400.0, row / 130 % 2);
        let action = match x {
            ..0.2 => "right",
            ..0.6 if wind == 1 => "brake",
            ..0.6 => "idle",
            _ => "left",
        };
        let noise = (row.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 54) as f64 / 1024.0;
        let x = if row % 500 == 499 { "NaN".to_owned() } else { x.to_string() };
        format!("{action} {noise} {x} {} {wind}", row % 997)
    });
    learn(&profile, "act noise x id wind", rows)
}

const FINE: &str = "bins = 50, range = [0, 1]";

/// Every node's and arrow's edits reach its own steps and no others.
#[track_caller]
fn assert_picks_are_exact(graph: &Graph) {
    let mut picks: Vec<Pick> = graph.situation_ids().map(Pick::Situation).collect();
    picks.extend(graph.action_node_ids().map(Pick::Action));
    picks.extend(graph.transitions.iter().map(|way| Pick::Transition(way.node, way.outcome)));
    for pick in picks {
        let (selection, mut reached) = (Selection::of(graph, [pick]), Vec::new());
        for text in selection.selectors() {
            reached.extend(graph.knowledge.select(&selector(&text, &graph.knowledge)));
        }
        assert_eq!(reached, selection.steps, "{:?}", selection.text);
    }
    for way in &graph.transitions {
        assert_eq!(Selection::of(graph, [Pick::Transition(way.node, way.outcome)]).steps.len(), way.count);
    }
}

#[test]
fn fine_bins_are_joined_where_the_choice_changes() {
    let knowledge = steering("rows = 'decisions'", FINE);
    let graph = Graph::grouped(&knowledge, &joined_grouping(&knowledge, &[2, 4, 1], None), None);
    let mut values: Vec<&str> = graph.situation_ids().map(|id| graph.value(id, 2)).collect();
    values.sort_unstable();
    values.dedup();
    assert_eq!(values, ["0.2..0.6", "<0.2", ">=0.6", "missing"]);
    let brake = graph.action_node_ids().find(|&node| graph.action(node) == "brake").unwrap();
    assert!(
        graph.selector_of_node(brake).starts_with("action = brake and x >= 0.2 and x < 0.6 and wind = 1")
    );
    assert_picks_are_exact(&graph);
    assert_eq!(Graph::grouped(&knowledge, &ac_core::Grouping::new(&[2]), None).situations.len(), 51);
}

#[test]
fn a_range_is_exact_even_if_a_label_looks_like_a_cut() {
    let knowledge = steering("rows = 'decisions'", "cuts = [0.2, 0.4, 0.6], labels = [0.6, 'b', 0.2, 'd']");
    let mut grouping = Grouping::new(&[2]);
    grouping.join(2, vec![2, 0]);
    let graph = Graph::grouped(&knowledge, &grouping, None);
    assert!(graph.situation_ids().any(|id| graph.value(id, 2) == "b to 0.2"));
    assert_picks_are_exact(&graph);
}

#[test]
fn the_first_picture_is_by_the_games_own_attributes_and_holds_half_of_the_steps() {
    for recording in ["rows = 'decisions'", "every_frame = true"] {
        let knowledge = steering(recording, FINE);
        let graph = Graph::grouped(&knowledge, &first_grouping(&knowledge, None), None);
        assert_eq!(graph.grouping.attributes, [2, 4]);
        let steps = Part::new(&graph, &Focus::Frequent, &first_limits(&graph)).coverage(&graph);
        let steps = &serde_json::json!(steps)["steps"];
        assert!(steps["shown"].as_u64().unwrap() * 2 >= steps["total"].as_u64().unwrap(), "{steps}");
    }
}

#[test]
fn a_search_keeps_the_odds_and_shows_what_leads_out_of_it() {
    let knowledge =
        places("ledge climb, floor run, ledge climb, floor run, ledge drop, air fall, floor climb");
    let narrowed = |text: &str| {
        let search = selector(text, &knowledge);
        Graph::grouped(&knowledge, &first_grouping(&knowledge, Some(&search)), Some(&search))
    };
    let ledge = narrowed("place = ledge");
    let picture = Picture::new(&ledge, &whole(&ledge));
    assert_eq!(action_labels(&picture), ["climb, 67% · 2×", "drop, 33% · 1×"]);
    assert_eq!(ledge.situations.len(), 3);
    let sequences = ActionSequence::commonest(&knowledge, ledge.search.as_ref(), 2, &[], 9);
    assert_eq!(Vec::from_iter(sequences.iter().map(|it| it.actions.join(" "))), ["climb run", "drop fall"]);

    let climb = narrowed("action = climb");
    assert_eq!(action_labels(&Picture::new(&climb, &whole(&climb))), ["climb, 67% · 2×", "climb, 33% · 1×"]);
    assert_picks_are_exact(&climb);
    assert_picks_are_exact(&narrowed("row < 3"));
}

#[test]
fn a_search_of_a_fine_attribute_is_one_range() {
    let knowledge = steering("every_frame = true", FINE);
    let search = selector("x >= 0.3 and x < 0.5", &knowledge);
    let graph = Graph::grouped(&knowledge, &first_grouping(&knowledge, Some(&search)), Some(&search));
    assert!(graph.grouping.attributes.contains(&4));
    assert!(graph.action_nodes.iter().all(|node| graph.value(node.situation, 2) == "0.3..0.5"));
    assert_picks_are_exact(&graph);
}

#[test]
fn a_held_action_is_no_loop() {
    let profile = "recording = { action = 'act', every_frame = true, committed = ['kick'] }
                   attribute = [{ name = 'place' }]";
    let rows = "a run, a run, a run, b run, b run, b kick, b kick, a run, a run, a run, a run, a run, a idle";
    let knowledge = learn(profile, "place act", rows.split(','));
    let graph = Graph::at_level(&knowledge, 0).unwrap();
    assert_eq!(
        action_labels(&Picture::new(&graph, &whole(&graph))),
        [
            "idle, 11% · 1×, held 1 frame",
            "run, 89% · 2×, held 4 frames",
            "kick, 33% · 1×",
            "run, 67% · 1×, held 2 frames"
        ]
    );
    assert_eq!(graph.transitions.iter().map(|way| way.count).sum::<usize>(), 5);
    assert_picks_are_exact(&graph);

    let all = Summary::of(&graph, &knowledge.select(&selector("action = run", &knowledge)));
    assert_eq!((all.durations["run"][1], all.recordings[0].len()), (5, 2));
    let sequences = ActionSequence::commonest(&knowledge, None, 4, &[], 9);
    assert_eq!(Vec::from_iter(sequences.iter().map(|it| it.actions.join(" "))), ["run kick run idle"]);
    assert_eq!(
        Part::new(&graph, &Focus::Sequence(sequences[0].clone(), 0), &Limits::default()).path.len(),
        5
    );
}

#[test]
fn a_rare_outcome_does_not_stand_for_its_node() {
    let rows = (0..40).flat_map(|turn| ["floor jump".to_owned(), format!("air{} fall", turn / 2)]);
    let knowledge = learn(PLACES, "place act", rows.chain(["floor jump".to_owned()]));
    let graph = Graph::at_level(&knowledge, 0).unwrap();
    let jump = graph.action_node_ids().find(|&node| graph.action(node) == "jump").unwrap();
    let picture = Picture::new(&graph, &Part::of(&graph, [], [jump], Limits::default().outcomes));
    assert!(picture.nodes.iter().all(|node| node.item != Item::End));
    assert_eq!(action_labels(&picture), ["jump, 100% · 41×, 100% elsewhere"]);
    let with_end = Picture::new(&graph, &Part::of(&graph, [], [jump], usize::MAX));
    assert_eq!(action_labels(&with_end), ["jump, 100% · 41×, 98% elsewhere"]);
}

#[test]
fn a_ban_gives_its_odds_to_the_other_actions() {
    let knowledge = places("ring jab, ring jab, ring jab, ring hook, ring duck, ropes jab");
    let banned = knowledge.apply(&Edit::Ban("action = jab and now.place = ring".into())).unwrap().knowledge;
    let graph = Graph::at_level(&banned, 0).unwrap();
    assert_eq!(
        action_labels(&Picture::new(&graph, &whole(&graph))),
        ["duck, 50% · 1×", "hook, 50% · 1×", "jab, banned · 3×", "jab, 100% · 1×"]
    );
    let ring = Summary::of(&graph, &banned.select(&selector("place = ring", &banned)));
    assert_eq!(Vec::from_iter(ring.actions.iter().map(|action| action.share)), [0.5, 0.5, 0.0]);
    let sequences = ActionSequence::commonest(&banned, None, 2, &[], 9);
    assert_eq!(
        Vec::from_iter(sequences.iter().map(|it| (it.count, it.banned))),
        [(2, 2), (1, 1), (1, 0), (1, 0)]
    );
}

#[test]
fn a_reject_filter_is_marked_as_a_ban_is_and_both_are_named() {
    let profile = format!(
        "{PLACES}\nfilter = [
            {{ name = 'shy', verdict = 'weak', when = 'action = hook' }},
            {{ name = 'varied', verdict = 'reject', repeats = 2 }},
            {{ name = 'no jabs', verdict = 'reject', when = 'action = jab and now.place = ring' }},
        ]"
    );
    let knowledge =
        learn(&profile, "place act", "ring jab, ring jab, ring hook, ring duck, ropes jab".split(','));
    let graph = Graph::at_level(&knowledge, 0).unwrap();
    let picture = Picture::new(&graph, &whole(&graph));
    assert_eq!(
        action_labels(&picture),
        ["duck, 50% · 1×", "hook, 50% · 1×", "jab, banned · 2×", "jab, 100% · 1×"]
    );
    let banned = Vec::from_iter(picture.nodes.iter().filter(|node| node.banned).map(|node| &node.detail));
    assert_eq!(banned, ["jab\nbanned · 2×\nThe profile's filter “no jabs” forbids 2 steps"]);
    let ring = Summary::of(&graph, &knowledge.select(&selector("place = ring", &knowledge)));
    assert_eq!(Vec::from_iter(ring.actions.iter().map(|action| action.share)), [0.5, 0.5, 0.0]);
    assert_eq!(
        ActionSequence::commonest(&knowledge, None, 2, &[], 9).iter().map(|it| it.banned).sum::<usize>(),
        2
    );

    let mut json = Vec::new();
    Format::Json.write(&graph, &whole(&graph), &mut json).unwrap();
    let json: serde_json::Value = serde_json::from_slice(&json).unwrap();
    let jab = &json["action_nodes"][2];
    assert_eq!((jab["odds"].as_f64(), jab["odds_after_bans"].as_f64()), (Some(0.5), Some(0.0)));
    assert_eq!(jab["forbidden_by"][0]["filter"], "no jabs");

    let both = knowledge.apply(&Edit::Ban("action = jab".into())).unwrap().knowledge;
    let jabs =
        Summary::of(&Graph::at_level(&both, 0).unwrap(), &both.select(&selector("action = jab", &both)));
    assert_eq!(
        Vec::from_iter(jabs.prohibitions.iter().map(ToString::to_string)),
        ["The profile's filter “no jabs” forbids 2 steps", "The ban “action = jab” forbids 3 steps"]
    );
}

#[test]
fn long_actions_are_never_cut_to_the_same_label() {
    let actions = [
        "special_move_number_one_with_a_long_ending",
        "special_move_number_two_with_a_long_ending",
        "special_move_number_two_and_a_half_or_a_little_more_A_with_a_long_ending",
        "special_move_number_two_and_a_half_or_a_little_more_B_with_a_long_ending",
        "jab",
    ];
    let knowledge = learn(PLACES, "place act", actions.map(|action| format!("ring {action}")));
    let labels = ActionLabels::new(&knowledge, []);
    let shown = actions.map(|action| labels.get(action));
    assert_eq!(shown[..2], ["specia…one_with_a_long_en…", "specia…two_with_a_long_en…"]);
    assert_eq!(std::collections::BTreeSet::from(shown).len(), actions.len());
}
