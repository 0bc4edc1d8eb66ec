use ac_core::{
    Columns, Edit, Graph, Knowledge, Learner, Profile, Row,
    explore::{ActionSequence, Pick, Selection, Summary, complete_selector},
    picture::{Focus, Limits, Part},
};

const PROFILE: &str = r#"
[recording]
action = "move"
rows = "decisions"
duration = "held"
take = ["round"]
[[attribute]]
name = "place"
[[attribute]]
name = "time"
cuts = [5]
labels = ["early", "late"]
[[confidence]]
abstraction = 0
"#;

/// Each step is `round|place|time|action|duration`.
fn learn(trainer: &str, steps: &[&str]) -> Knowledge {
    let columns = Columns::new(["round", "place", "time", "move", "held"]);
    let mut learner =
        Learner::new(&Profile::parse(PROFILE).unwrap(), &columns, "log.csv", Some(trainer)).unwrap();
    for step in steps {
        let mut row = Row::new(&columns);
        step.split('|').enumerate().for_each(|(column, text)| row.set_text(column, text));
        learner.push(&row).unwrap();
    }
    learner.finish().unwrap().knowledge
}

fn knowledge() -> Knowledge {
    let ann = [
        "1|ring|0|jab|2",
        "1|ring|0|idle|1",
        "1|ring|9|hook|7",
        "2|ring|0|jab|4",
        "2|out and about|9|hook|5",
    ];
    let bo = ["1|ring|0|jab|9", "1|ring|0|duck|1"];
    Knowledge::merge(&[learn("ann", &ann), learn("bo b", &bo)], None).unwrap().knowledge
}

fn applied(knowledge: &Knowledge, edits: Vec<Edit>) -> Knowledge {
    edits.iter().fold(knowledge.clone(), |knowledge, edit| knowledge.apply(edit).unwrap().knowledge)
}

/// For each step, whether its summary says that it is banned.
fn banned_steps(knowledge: &Knowledge) -> Vec<bool> {
    let graph = Graph::at_level(knowledge, 0).unwrap();
    knowledge.steps().map(|step| Summary::of(&graph, &[step.id]).banned == 1).collect()
}

#[test]
fn completion_offers_fields_operators_values_and_and() {
    let knowledge = knowledge();
    let offers = |text: &str| -> Vec<String> {
        complete_selector(text, &knowledge, false).into_iter().map(|(_, whole)| whole).collect()
    };
    assert_eq!(offers("pl"), ["place = ", "outcome.place = "]);
    assert_eq!(offers("place "), ["place = ", "place != "]);
    assert_eq!(offers("action=jab,h"), ["action=jab,hook"]);
    assert_eq!(offers("action = jab "), ["action = jab and ", "action = jab or "]);
    assert_eq!(
        offers(r#"place = "out and about" and trainer!=b"#),
        [r#"place = "out and about" and trainer!= "bo b""#]
    );
    assert_eq!(offers(r#"place = "out and"#), [r#"place = "out and about""#]);
    assert_eq!(offers(r#"outcome."time" >= l"#)[0], r#"outcome."time" >= late"#);
    assert!(offers("é and ☃ = \"").is_empty());
    assert_eq!(complete_selector("now.p", &knowledge, true)[0].0, "now.place");
}

#[test]
fn removing_any_pick_removes_exactly_its_steps() {
    let knowledge = knowledge();
    for attributes in [&[][..], &[0], &[0, 1]] {
        let graph = Graph::grouped(&knowledge, &ac_core::Grouping::new(attributes), None);
        let situations = graph.situation_ids().map(Pick::Situation);
        let nodes = graph.action_node_ids().map(Pick::Action);
        let transitions = graph.transitions.iter().map(|way| Pick::Transition(way.node, way.outcome));
        for selection in situations.chain(nodes).chain(transitions).map(|pick| Selection::of(&graph, [pick]))
        {
            assert_eq!(
                crate::tests::facts(&applied(&knowledge, selection.selectors().map(Edit::Remove).collect())),
                crate::tests::facts(&knowledge.keep(|step| !selection.steps.contains(&step.id)))
            );
            assert_eq!(selection.found_in(&knowledge).steps, selection.steps);
        }
    }
}

#[test]
fn banning_or_narrowing_any_arrow_reaches_only_its_steps() {
    let knowledge = knowledge();
    for attributes in [&[][..], &[0], &[0, 1]] {
        let graph = Graph::grouped(&knowledge, &ac_core::Grouping::new(attributes), None);
        for way in &graph.transitions {
            let arrow = Selection::of(&graph, [Pick::Transition(way.node, way.outcome)]);
            let narrowed = arrow.narrowed(&knowledge, "action", graph.action(way.node)).unwrap();
            let own: Vec<bool> = knowledge.steps().map(|step| arrow.steps.contains(&step.id)).collect();
            for selection in [narrowed, arrow] {
                assert_eq!(banned_steps(&applied(&knowledge, selection.ban(knowledge.profile()))), own);
            }
        }
    }
}

#[test]
fn nested_picks_are_reweighted_once_and_bans_go_by_now() {
    let knowledge = knowledge();
    let graph = Graph::grouped(&knowledge, &ac_core::Grouping::new(&[0, 1]), None);
    let jab = graph.node_of(knowledge.steps().next().unwrap().id);
    let node = Selection::of(&graph, [Pick::Action(jab)]);
    let both = node.toggled(&graph, Pick::Situation(graph.action_nodes[jab.index()].situation));
    let weights: Vec<f64> =
        applied(&knowledge, both.selectors().map(|selector| Edit::Reweight { selector, by: 3.0 }).collect())
            .steps()
            .map(|step| step.weight)
            .collect();
    assert_eq!(weights, [3.0, 3.0, 1.0, 3.0, 1.0, 3.0, 3.0]);

    let ban = node.ban(knowledge.profile());
    assert_eq!(ban, [Edit::Ban(r#"action = jab and now.place = ring and now."time" = early"#.into())]);
    assert_eq!(banned_steps(&applied(&knowledge, ban)), [true, false, false, true, false, true, false]);
}

#[test]
fn sequences_stop_at_takes_and_removed_steps_but_pass_over_hidden_actions() {
    let knowledge = knowledge();
    let pairs = |knowledge: &Knowledge, hidden: &[String]| -> Vec<String> {
        let found = ActionSequence::commonest(knowledge, None, 2, hidden, 9).into_iter();
        found.map(|pair| format!("{} {}", pair.actions.join("-"), pair.count)).collect()
    };
    let idle = ["idle".to_owned()];
    assert_eq!(pairs(&knowledge, &[]), ["jab-idle 1", "idle-hook 1", "jab-hook 1", "jab-duck 1"]);
    assert_eq!(pairs(&knowledge, &idle), ["jab-hook 2", "jab-duck 1"]);
    assert_eq!(
        pairs(&applied(&knowledge, vec![Edit::Remove("action = idle".into())]), &idle),
        ["jab-hook 1", "jab-duck 1"]
    );
    let (commonest, graph) = (
        ActionSequence::commonest(&knowledge, None, 2, &idle, 1),
        Graph::grouped(&knowledge, &ac_core::Grouping::new(&[0]), None),
    );
    let limits = Limits { hidden: idle.to_vec(), ..Limits::default() };
    let parts = [0, 1].map(|path| Part::new(&graph, &Focus::Sequence(commonest[0].clone(), path), &limits));
    assert_eq!(parts.map(|part| (part.path.len(), part.paths)), [(3, 2), (2, 2)]);
}

#[test]
fn summary() {
    let knowledge = applied(&knowledge(), vec![Edit::Reweight { selector: "action = duck".into(), by: 6.0 }]);
    let graph = Graph::grouped(&knowledge, &ac_core::Grouping::new(&[1]), None);
    let early = Selection::search(&knowledge, r#""time" = early"#).unwrap();
    let summary = Summary::of(&graph, &early.steps);
    let actions: Vec<_> = summary
        .actions
        .iter()
        .map(|action| (action.value.as_str(), action.share, summary.durations[&action.value][1]))
        .collect();
    assert_eq!(actions, [("duck", 0.6, 1), ("jab", 0.3, 4), ("idle", 0.1, 1)]);
    assert_eq!((summary.trainers[0].value.as_str(), summary.trainers[0].share), ("bo b", 0.7));
    assert_eq!((summary.outcomes[0].value, summary.outcomes.len()), (None, 3));
    assert_eq!(summary.recordings.iter().map(Vec::len).collect::<Vec<_>>(), [3, 2]);
}

#[test]
fn an_outcome_is_told_by_what_sets_it_apart() {
    let steps = ["1|ring|0|jab|1", "1|out|0|idle|1", "2|ring|0|jab|1", "2|out|9|idle|1"];
    let knowledge = learn("ann", &steps);
    let graph = Graph::at_level(&knowledge, 0).unwrap();
    let jabs = Selection::search(&knowledge, "action = jab").unwrap();
    let summary = Summary::of(&graph, &jabs.steps);
    let mut changes: Vec<_> =
        summary.outcomes.iter().map(|outcome| summary.changes(&graph, outcome.value.unwrap())).collect();
    changes.sort();
    // Both leave the ring, so the one that is also late says that first.
    assert_eq!(changes, [vec![0], vec![1, 0]]);
}
