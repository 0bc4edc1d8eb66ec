use std::collections::{BTreeMap, BTreeSet};

use ac_core::{Edit, Graph, Knowledge, Situation, Undo};

use super::random::{Dice, Game, merged};

#[test]
fn merging_in_any_order_gives_the_bytes_of_learning_everything_at_once() {
    for seed in 0..60 {
        let dice = &mut Dice(seed);
        let game = Game::random(dice, "");
        let (mut parts, rows): (Vec<_>, Vec<_>) = game.recordings(dice).into_iter().unzip();
        let expected = merged(&parts).to_bytes();
        parts.push(game.learn(&rows[0], "renamed copy of one", "z"));
        while parts.len() > 1 {
            let pair = [(); 2].map(|()| parts.swap_remove(dice.below(parts.len())));
            parts.push(Knowledge::from_bytes(&merged(&pair).to_bytes()).unwrap());
        }
        assert!(parts[0].to_bytes() == expected, "seed {seed}");
    }
}

#[test]
fn a_step_removed_from_either_side_of_a_merge_stays_removed() {
    for seed in 0..40 {
        let dice = &mut Dice(seed);
        let game = Game::random(dice, "");
        let whole = game.knowledge(dice);
        let removals =
            [game.selector(dice), if seed % 2 == 0 { game.selector(dice) } else { "trainer = a".to_owned() }]
                .map(Edit::Remove);
        let without = |knowledge: &Knowledge, edit| {
            Knowledge::from_bytes(&knowledge.apply(edit).unwrap().knowledge.to_bytes()).unwrap()
        };
        let sides = removals.each_ref().map(|edit| without(&whole, edit));
        assert!(merged(&sides).to_bytes() == without(&sides[0], &removals[1]).to_bytes(), "seed {seed}");
    }
}

#[test]
fn undoing_any_edits_restores_the_bytes_and_an_edits_file_repeats_them() {
    for seed in 0..60 {
        let dice = &mut Dice(seed);
        let game = Game::random(dice, "");
        let mut edits: Vec<Edit> = (0..5).map(|_| game.edit(dice)).collect();
        edits.insert(dice.below(5), Edit::Ban(format!("now.a0 = v1 and {}", game.selector(dice))));
        edits.insert(0, Edit::Share(BTreeMap::from([("a".to_owned(), 3.0), ("z".to_owned(), 0.5)])));
        edits.extend([Edit::DropTrainer("a".to_owned()), Edit::Generalize { drop: vec!["a0".to_owned()] }]);
        assert_eq!(Edit::parse_all(&Edit::to_toml(&edits)).unwrap(), edits);

        let (mut knowledge, mut history) = (game.knowledge(dice), Vec::new());
        for edit in &edits {
            let after = knowledge.apply(edit).unwrap().knowledge;
            let bytes = after.to_bytes();
            let reloaded = Knowledge::from_bytes(&knowledge.to_bytes()).unwrap();
            assert!(reloaded.apply(edit).unwrap().knowledge.to_bytes() == bytes, "seed {seed}: {edit}");
            assert!(
                Undo::between(&after, &knowledge).revert(&knowledge).to_bytes() == bytes,
                "seed {seed}: redo of {edit}"
            );
            assert_eq!(after == knowledge, bytes == knowledge.to_bytes());
            history.push((Undo::between(&knowledge, &after), knowledge.to_bytes()));
            knowledge = after;
        }
        for (undo, bytes) in history.into_iter().rev() {
            knowledge = undo.revert(&knowledge);
            assert!(knowledge.to_bytes() == bytes, "seed {seed}");
        }
    }
}

#[test]
fn a_graph_counts_what_sets_of_steps_count() {
    for seed in 0..40 {
        let dice = &mut Dice(seed);
        let game = Game::random(dice, "");
        let knowledge = game.knowledge(dice).apply(&Edit::Remove(game.selector(dice))).unwrap().knowledge;
        let graph = Graph::at_level(&knowledge, 1).unwrap();
        let seen = |situation: Situation| {
            graph.attributes().iter().map(|&a| situation.codes()[a]).collect::<Vec<_>>()
        };
        let transitions: BTreeSet<_> = knowledge
            .steps()
            .map(|step| (seen(step.situation()), step.action(), step.outcome().map(seen)))
            .collect();
        let nodes: BTreeSet<_> = transitions.iter().map(|(from, action, _)| (from, action)).collect();
        let situations: BTreeSet<_> =
            transitions.iter().flat_map(|(from, _, to)| to.iter().chain([from])).collect();
        let counts = (graph.situations().len(), graph.action_nodes().len(), graph.transitions().len());
        assert_eq!(counts, (situations.len(), nodes.len(), transitions.len()), "seed {seed}");
        for node in graph.action_node_ids().take(10) {
            let selector =
                ac_core::Selector::parse(&graph.selector_of_node(node), knowledge.profile()).unwrap();
            assert_eq!(knowledge.select(&selector), graph.steps_of(node), "seed {seed}");
        }
    }
}
