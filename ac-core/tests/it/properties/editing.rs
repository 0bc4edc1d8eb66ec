use std::collections::{BTreeMap, BTreeSet};

use ac_core::{Edit, Graph, Knowledge, Situation, Undo};

use proptest::{collection::vec, prelude::any, sample};

use super::{
    check,
    random::{case, merged, play},
};

#[test]
fn merging_in_any_order_gives_the_bytes_of_learning_everything_at_once() {
    check(60, (case(&[""]), vec(any::<sample::Index>(), 8)), |(case, mut order)| {
        let mut parts = case.parts();
        let expected = merged(&parts).to_bytes();
        parts.push(case.game.learn(&case.recording(0), "renamed copy of one", "z"));
        while parts.len() > 1 {
            let pair = [(); 2].map(|()| parts.swap_remove(order.pop().unwrap().index(parts.len())));
            parts.push(Knowledge::from_bytes(&merged(&pair).to_bytes()).unwrap());
        }
        assert!(parts[0].to_bytes() == expected);
    });
}

#[test]
fn a_step_removed_from_either_side_of_a_merge_stays_removed() {
    check(40, (case(&[""]), any::<bool>()), |(case, whole_trainer)| {
        let whole = case.knowledge();
        let [first, second] = case.selectors;
        let removals =
            [first, if whole_trainer { "trainer = a".to_owned() } else { second }].map(Edit::Remove);
        let without = |knowledge: &Knowledge, edit| {
            Knowledge::from_bytes(&knowledge.apply(edit).unwrap().knowledge.to_bytes()).unwrap()
        };
        let sides = removals.each_ref().map(|edit| without(&whole, edit));
        let [both, in_turn] = [merged(&sides), without(&sides[0], &removals[1])];
        assert!(crate::tests::facts(&both) == crate::tests::facts(&in_turn));
        assert!(
            both.edits().len() == in_turn.edits().len()
                && both.edits().iter().all(|edit| in_turn.edits().contains(edit))
        );
    });
}

#[test]
fn undoing_any_edits_restores_the_bytes_and_an_edits_file_repeats_them() {
    check(60, (case(&[""]), 0..5_usize), |(case, ban_at)| {
        let mut edits = case.edits.clone();
        edits.insert(ban_at, Edit::Ban(format!("now.a0 = v1 and {}", case.selectors[0])));
        edits.insert(0, Edit::Share(BTreeMap::from([("a".to_owned(), 3.0), ("z".to_owned(), 0.5)])));
        edits.extend([Edit::DropTrainer("a".to_owned()), Edit::Generalize { drop: vec!["a0".to_owned()] }]);
        assert_eq!(Edit::parse_all(&Edit::to_toml(&edits)).unwrap(), edits);

        let (mut knowledge, mut history) = (case.knowledge(), Vec::new());
        for edit in &edits {
            let after = knowledge.apply(edit).unwrap().knowledge;
            let bytes = after.to_bytes();
            let reloaded = Knowledge::from_bytes(&knowledge.to_bytes()).unwrap();
            assert!(reloaded.apply(edit).unwrap().knowledge.to_bytes() == bytes, "{edit}");
            assert!(
                Undo::between(&after, &knowledge).revert(&knowledge).to_bytes() == bytes,
                "redo of {edit}"
            );
            assert_eq!(after == knowledge, bytes == knowledge.to_bytes());
            history.push((Undo::between(&knowledge, &after), knowledge.to_bytes()));
            knowledge = after;
        }
        for (mut undo, bytes) in history.into_iter().rev() {
            knowledge = undo.revert(&knowledge);
            assert!(knowledge.to_bytes() == bytes);
        }
    });
}

#[test]
fn a_graph_counts_what_sets_of_steps_count() {
    check(40, case(&[""]), |case| {
        let knowledge = case.knowledge().apply(&Edit::Remove(case.selectors[0].clone())).unwrap().knowledge;
        let graph = Graph::at_level(&knowledge, 1).unwrap();
        let seen = |situation: Situation| {
            graph.grouping.attributes.iter().map(|&a| situation.codes[a]).collect::<Vec<_>>()
        };
        let transitions: BTreeSet<_> = knowledge
            .steps()
            .map(|step| (seen(step.situation()), step.action(), step.outcome().map(seen)))
            .collect();
        let nodes: BTreeSet<_> = transitions.iter().map(|(from, action, _)| (from, action)).collect();
        let situations: BTreeSet<_> =
            transitions.iter().flat_map(|(from, _, to)| to.iter().chain([from])).collect();
        let counts = (graph.situations.len(), graph.action_nodes.len(), graph.transitions.len());
        assert_eq!(counts, (situations.len(), nodes.len(), transitions.len()));
        for node in graph.action_node_ids().take(10) {
            let selector =
                ac_core::Selector::parse(&graph.selector_of_node(node), knowledge.profile()).unwrap();
            assert_eq!(knowledge.select(&selector), graph.steps_of(node));
        }
    });
}

#[test]
fn merging_a_log_with_its_own_start_gives_the_whole_log_with_the_starts_removals() {
    check(
        60,
        (case(&["", "rows = 'decisions'"]), vec(play(false), 200), 100..200_usize),
        |(case, play, cut)| {
            let (rows, selector) = (case.game.rows(&play), format!("{} and row > 20", case.selectors[0]));
            let [start, whole] = [&rows[..cut], &rows].map(|rows| case.game.learn(rows, "log", "a"));
            let removal = Edit::Remove(selector);
            let edited = start.apply(&removal).unwrap().knowledge;
            let expected = whole.apply(&removal).unwrap().knowledge;
            for parts in [[edited.clone(), whole.clone()], [whole, edited]] {
                assert!(merged(&parts).to_bytes() == expected.to_bytes());
            }
        },
    );
}
