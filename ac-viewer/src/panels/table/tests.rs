use ac_core::{Edit, Graph, Grouping, Selector};

use super::rows::{SortKey, node_table};
use crate::panels::tests::learn;

const DECISIONS: &str = "rows = 'decisions'";

#[test]
fn it_sorts_by_mean_duration_without_the_hidden_actions() {
    let rows = "a jab 2, a idle 1, b hook 7, a jab 4, b hook 5, a jab 9, a duck 1";
    let graph = Graph::at_level(&learn("ann", "rows = 'decisions', duration = 'held'", rows), 0).unwrap();
    let rows = node_table(&graph, &["idle".into()], SortKey::Duration, true);
    let rows: Vec<_> = rows.iter().map(|row| (graph.action(row.node), row.duration)).collect();
    assert_eq!(rows, [("hook", 6.0), ("jab", 5.0), ("duck", 1.0)]);
}

#[test]
fn a_search_narrows_it() {
    let rows = "ledge climb, floor run, ledge climb, floor run, ledge drop, air fall, floor climb";
    let knowledge = learn("ann", DECISIONS, rows);
    let search = Selector::parse("place = ledge", knowledge.profile()).unwrap();
    let ledge = Graph::grouped(&knowledge, &Grouping::new(&[0]), Some(&search));
    assert_eq!(node_table(&ledge, &[], SortKey::Steps, true).len(), 2);
}

#[test]
fn a_held_action_lasts_as_long_as_its_runs() {
    let rows = "a run, a run, a run, b run, b run, b kick, b kick, a run, a run, a run, a run, a run, a idle";
    let graph = Graph::at_level(&learn("ann", "every_frame = true, committed = ['kick']", rows), 0).unwrap();
    assert_eq!(node_table(&graph, &[], SortKey::Steps, true)[0].duration, 4.0);
}

#[test]
fn a_banned_action_has_no_odds() {
    let knowledge = learn("ann", DECISIONS, "ring jab, ring jab, ring jab, ring hook, ring duck, ropes jab");
    let banned = knowledge.apply(&Edit::Ban("action = jab and now.place = ring".into())).unwrap().knowledge;
    assert_eq!(node_table(&Graph::at_level(&banned, 0).unwrap(), &[], SortKey::Steps, true)[0].odds, 0.0);
}
