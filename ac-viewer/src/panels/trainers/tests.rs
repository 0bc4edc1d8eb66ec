use ac_core::Knowledge;

use super::shares::Shares;
use crate::panels::tests::learn;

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
