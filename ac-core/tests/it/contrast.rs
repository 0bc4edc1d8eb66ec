//! Where two scripted trainers differ: planted differences are found, and nothing else is.

use ac_core::{Columns, Knowledge, Learner, Profile, Progress, Row, Selector, contrast::Contrast};

use crate::tests::dice::Dice;

const DECISIONS: &str = r#"
    recording = { action = "move", rows = "decisions" }
    attribute = [{ name = "x", bins = 100, range = [0, 100] }, { name = "pose" }, { name = "noise" }]
"#;

/// How a trainer plays: where they stand, given a roll, and how likely they are to jump.
#[derive(Clone, Copy)]
struct Script {
    place: fn(f64) -> f64,
    jumps: fn(f64, &str) -> f64,
    choices: usize,
    /// For how many rows each choice is held.
    hold: usize,
}

const PLAIN: Script = Script { place: |roll| roll * 100.0, jumps: |_, _| 0.2, choices: 3000, hold: 1 };

fn learn(profile: &str, scripts: [Script; 2], seed: u64) -> Knowledge {
    let (profile, mut dice) = (Profile::parse(profile).unwrap(), Dice::new(seed));
    let mut row = Row::new(&Columns::new(["x", "pose", "noise", "move"]));
    let mut parts = Vec::new();
    for (name, script) in ["ann", "bo b"].into_iter().zip(scripts) {
        let mut learner = Learner::new(&profile, row.columns(), name, Some(name)).unwrap();
        for _ in 0..script.choices {
            let x = (script.place)(dice.share());
            let pose = ["stand", "in shield", "crouch"][(dice.share() * 3.0) as usize];
            let other = if dice.share() < 0.5 { "walk" } else { "wait" };
            row.set_number(0, x);
            row.set_text(1, pose);
            row.set_number(2, (dice.share() * 8.0).floor());
            row.set_text(3, if dice.share() < (script.jumps)(x, pose) { "jump" } else { other });
            for _ in 0..script.hold {
                learner.push(&row).unwrap();
            }
        }
        parts.push(learner.finish().unwrap().knowledge);
    }
    Knowledge::merge(&parts, None).unwrap().knowledge
}

fn contrast(knowledge: &Knowledge) -> Contrast {
    Contrast::new(knowledge, ["ann", "bo b"], &Progress::default()).unwrap()
}

fn count(knowledge: &Knowledge, selector: &str) -> usize {
    knowledge.select(&Selector::parse(selector, knowledge.profile()).unwrap()).len()
}

#[test]
fn a_planted_difference_comes_first_with_the_shares_that_its_selector_gives() {
    let keen = Script { jumps: |_, pose| if pose == "in shield" { 0.6 } else { 0.2 }, ..PLAIN };
    let knowledge = learn(DECISIONS, [keen, PLAIN], 1);
    let found = contrast(&knowledge).differences;
    assert_eq!((&*found[0].when, &*found[0].action), ("pose = \"in shield\"", "jump"));
    assert!(found[0].sentence.starts_with("When pose is in shield, ann chooses jump "), "{}", found[0]);
    assert!((found[0].gap - 0.4).abs() < 3.0 * found[0].error);
    assert_eq!(found.iter().filter(|difference| difference.action == "jump").count(), 1);
    for difference in &found {
        assert!(difference.when.contains("in shield"), "{difference}");
        for (side, trainer) in ["ann", "bo b"].into_iter().enumerate() {
            let met = format!("{} and trainer = {trainer}", difference.when);
            let chosen = count(&knowledge, &format!("{} and trainer = {trainer}", difference.selector));
            assert_eq!(difference.steps[side], count(&knowledge, &met));
            assert_eq!(difference.shares[side], chosen as f64 / difference.steps[side] as f64);
        }
    }
    for (side, examples) in found[0].examples.iter().enumerate() {
        assert_eq!(examples.len(), 4);
        for step in examples.iter().map(|&id| knowledge.step(id).unwrap()) {
            assert_eq!(step.situation().value(1), "in shield");
            assert_eq!((step.origin.trainer == "ann", step.action() == "jump"), (side == 0, side == 0));
        }
    }
}

#[test]
fn fine_bins_are_joined_into_a_range_and_a_second_term_narrows_it() {
    let jumps = |x: f64, pose: &str| if (30.0..60.0).contains(&x) && pose == "crouch" { 0.9 } else { 0.2 };
    let knowledge = learn(DECISIONS, [PLAIN, Script { jumps, ..PLAIN }], 2);
    let first = &contrast(&knowledge).differences[0];
    let planted = "x >= 30 and x < 60 and pose = crouch";
    let shared = count(&knowledge, &format!("{planted} and {}", first.when));
    assert!(shared * 10 >= 8 * count(&knowledge, planted).max(count(&knowledge, &first.when)), "{first}");
    assert!(first.action == "jump" && first.gap < -0.5 && first.sentence.contains("x is from "), "{first}");
}

#[test]
fn labelled_bins_keep_their_labels_and_a_habit_everywhere_needs_no_condition() {
    let labelled =
        DECISIONS.replace("bins = 100, range = [0, 100]", "cuts = [30, 60], labels = ['a', 'b', 'c']");
    let near = Script { jumps: |x, _| if x < 60.0 { 0.6 } else { 0.2 }, ..PLAIN };
    let first = &contrast(&learn(&labelled, [near, PLAIN], 3)).differences[0];
    assert!(first.when == "x <= b" && first.sentence.starts_with("When x is a or b,"), "{first}");
    let first =
        &contrast(&learn(&labelled, [Script { jumps: |_, _| 0.6, ..PLAIN }, PLAIN], 3)).differences[0];
    assert!(first.when == "trainer = ann,\"bo b\"" && first.sentence.starts_with("Overall,"), "{first}");
}

#[test]
fn meeting_other_situations_is_no_difference() {
    let left = Script { place: |roll| roll * roll * 100.0, jumps: |x, _| x / 100.0, ..PLAIN };
    let right = Script { place: |roll| 100.0 - roll * roll * 100.0, ..left };
    for seed in 0..5 {
        let knowledge = learn(DECISIONS, [left, right], seed);
        let jumps =
            ["ann", "bo b"].map(|name| count(&knowledge, &format!("action = jump and trainer = {name}")));
        assert!(jumps[1] * 10 > jumps[0] * 17);
        assert_eq!(contrast(&knowledge).differences, []);
    }
}

#[test]
fn held_frames_are_not_taken_for_independent_evidence() {
    let frames = DECISIONS.replace("rows = \"decisions\"", "every_frame = true");
    let held = Script { choices: 400, hold: 30, ..PLAIN };
    for seed in 0..5 {
        assert_eq!(contrast(&learn(&frames, [held, held], seed)).differences, []);
    }
    let keen = Script { jumps: |_, pose| if pose == "crouch" { 0.9 } else { 0.2 }, ..held };
    assert_eq!(contrast(&learn(&frames, [keen, held], 9)).differences[0].when, "pose = crouch");
}

#[test]
fn the_trainers_must_be_two_that_it_has() {
    let knowledge = learn(DECISIONS, [Script { choices: 1, ..PLAIN }; 2], 0);
    assert_eq!(contrast(&knowledge).differences, []);
    for (trainers, cause) in [(["ann", "bob"], "did you mean `bo b`?"), (["ann", "ann"], "given twice")] {
        let error = Contrast::new(&knowledge, trainers, &Progress::default()).unwrap_err();
        assert!(error.cause.contains(cause), "{error}");
    }
}
