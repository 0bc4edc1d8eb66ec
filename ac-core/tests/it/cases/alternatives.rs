//! Selectors with `or`, brackets and plain values.

use ac_core::{Agent, Edit, Index, Knowledge, Selector};

use super::{learn, rows};

/// Each of three actions was done once at each `x` and `y`.
fn grid(rest: &str) -> Knowledge {
    let mut log = "x,y,a".to_owned();
    for (x, y) in (1..=4).flat_map(|x| [(x, "p"), (x, "q(1)")]) {
        log.extend(["a", "b", "c"].map(|action| format!("\n{x},{y},{action}")));
    }
    let profile = "recording = { action = 'a', rows = 'decisions' }
        attribute = [{ name = 'x', bins = 4, range = [1, 5] }, { name = 'y' }]\n";
    learn(&format!("{profile}{rest}"), &log)
}

const EXACT: &str = "confidence = [{ abstraction = 0 }]\n";
const NEAREST: &str = "confidence = [{ nearest = 24, halving = 1000, costs = { x = 1, y = 1 } }]\n";

fn odds(knowledge: &Knowledge, x: u32, y: &str) -> Vec<(String, f64)> {
    let (index, row) = (Index::new(knowledge), &rows(&format!("x,y,a\n{x},{y},a"))[0]);
    Agent::new(&index, row.columns(), 1).unwrap().trace(&index, row).unwrap().levels.remove(0).odds
}

/// The actions that have a chance at each `x`, with `y = p`.
fn allowed(knowledge: &Knowledge) -> [String; 4] {
    [1, 2, 3, 4].map(|x| odds(knowledge, x, "p").into_iter().map(|(action, _)| action).collect())
}

#[test]
fn and_binds_tighter_than_or_and_brackets_tighter_still() {
    let knowledge = grid(EXACT);
    for (text, steps, spelling) in [
        ("x = 1 or x = 2 and action = a", 8, "x = 1 or x = 2 and action = a"),
        ("(x=1 OR x=2)and action = a", 4, "(x = 1 or x = 2) and action = a"),
        (
            "((x = 1)) or(y = q(1) and (action = a or action = b))",
            12,
            "x = 1 or y = q(1) and (action = a or action = b)",
        ),
        ("(x = 1 or x = 4) and (action = a or y = q(1))", 8, "(x = 1 or x = 4) and (action = a or y = q(1))"),
        ("x = 1,3", 12, "x = 1,3"),
        ("x <= 2 and x != 1.5", 6, "x <= 2 and x != 1.5"),
        ("x > 3", 6, "x > 3"),
        ("action = :)", 0, "action = \":)\""),
    ] {
        let selector = Selector::parse(text, knowledge.profile()).unwrap();
        assert_eq!((knowledge.select(&selector).len(), selector.to_string().as_str()), (steps, spelling));
        assert_eq!(Selector::parse(spelling, knowledge.profile()).unwrap(), selector);
    }
}

#[test]
fn each_alternative_keeps_its_own_terms_on_now() {
    let rule = "action = a and now.x = 1 or action = b and now.x = 2,3";
    for level in [EXACT, NEAREST] {
        let filtered = ["reject", "weak"]
            .map(|it| grid(&format!("{level}filter = [{{ verdict = '{it}', when = '{rule}' }}]")));
        let banned = grid(level).apply(&Edit::Ban(rule.into())).unwrap().knowledge;
        for knowledge in filtered.iter().chain([&banned]) {
            assert_eq!(allowed(knowledge), ["bc", "ac", "ac", "abc"], "{level}");
        }
    }
}

#[test]
fn a_weak_filter_yields_as_a_whole() {
    let knowledge =
        grid(&format!("{EXACT}filter = [{{ verdict = 'weak', when = 'action = a or now.x = 1' }}]"));
    assert_eq!(allowed(&knowledge), ["abc", "bc", "bc", "bc"]);
}

#[test]
fn an_edit_holds_for_borrowed_steps_once_by_any_alternative() {
    let rule = "x = 1 and action = a or x = 4 and action = b";
    let banned = grid(NEAREST).apply(&Edit::Ban(rule.into())).unwrap().knowledge;
    assert_eq!(allowed(&banned), ["bc", "abc", "abc", "ac"]);

    let reweighted = |selector: &str| {
        odds(
            &grid(NEAREST).apply(&Edit::Reweight { selector: selector.into(), by: 4.0 }).unwrap().knowledge,
            1,
            "p",
        )
    };
    assert_eq!(reweighted("(x = 1 or x < 3) and action = a"), reweighted("x < 3 and action = a"));
}

#[test]
fn rows_are_skipped_by_any_alternative() {
    let profile = "recording = { action = 'a', rows = 'decisions', skip = 'x = 1 or (x > 2 and a = b)' }";
    assert_eq!(learn(profile, "x,a\n1,a\n2,b\n3,b\n3,a").len(), 2);
}
