use ac_core::{Graph, Knowledge};

use super::shares::Shares;
use crate::{panels::tests::learn, view::Overlap};

#[test]
fn shares_that_are_set_in_turn_stay_as_they_were_set() {
    let parts = [("a", 7), ("b", 2), ("c", 1)]
        .map(|(name, steps)| learn(name, "rows = 'decisions'", &vec!["ring jab 1"; steps].join(",")));
    let (mut knowledge, mut shares) = (Knowledge::merge(&parts, None).unwrap().knowledge, Shares::default());
    shares.follow(&knowledge);
    let mut set = |name: &str, share: f64| {
        shares.set(name, share);
        knowledge = knowledge.apply(&shares.edit()).unwrap().knowledge;
        shares.follow(&knowledge);
        ["a", "b", "c"].map(|name| shares.get(name).round())
    };
    assert_eq!(set("a", 50.0), [50.0, 33.0, 17.0]);
    assert_eq!(set("b", 30.0), [50.0, 30.0, 20.0]);
    assert_eq!(set("c", 20.0), [50.0, 30.0, 20.0]);
    assert_eq!(set("c", 40.0), [30.0, 30.0, 40.0]);
    assert_eq!(set("a", 93.0), [93.0, 3.0, 4.0]);
}

#[test]
fn action_nodes_are_one_trainers_or_shared() {
    let parts =
        [("ann", "ring jab 1, ring jab 1, out idle 1, ring idle 1"), ("bob", "ring idle 1, ring duck 1")]
            .map(|(name, rows)| learn(name, "rows = 'decisions'", rows));
    let knowledge = Knowledge::merge(&parts, None).unwrap().knowledge;
    let overlap = Overlap::of(&Graph::at_level(&knowledge, 0).unwrap());
    let own: Vec<_> = overlap.trainers.iter().map(|trainer| (trainer.own_nodes, trainer.own_steps)).collect();
    assert_eq!((overlap.common_nodes, own), (1, vec![(2, 3), (1, 1)]));
}
