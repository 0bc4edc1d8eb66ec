use ac_core::{Profile, Selector};

use super::{BOUT, DUEL, learn};

#[test]
fn a_typo_gets_its_line_and_the_nearest_name() {
    for (right, wrong, expected) in [
        ("cuts =", "cutz =", "line 9: unknown key `cutz`; did you mean `cuts`?"),
        (
            "[\"distance\"]",
            "[\"distnace\"]",
            "line 20: there is no attribute `distnace`; did you mean `distance`?",
        ),
        (
            "abstraction = \"spacing\"",
            "abstraction = 2",
            "line 23: there is no abstraction level `2`; they run from 0 to 1",
        ),
        ("\"weak\"", "\"week\"", "line 27: `verdict` cannot be `week`; did you mean `weak`?"),
        (
            "now.hurt",
            "now.hrut",
            "line 28, in `now.hrut = true`: there is no field `now.hrut`; did you mean `now.hurt`?",
        ),
        ("[20, 60]", "[60, 20]", "line 9: `cuts` must rise, but 20 follows 60"),
        ("[20, 60]", "[20]", "line 10: the cuts make 2 bins, so `labels` needs 2 names, not 3"),
        ("name = \"hurt\"", "name = \"hurt\"\nprevious = \"hurt\"", "line 12: `hurt` is a history of itself"),
    ] {
        assert_eq!(Profile::parse(&DUEL.replace(right, wrong)).unwrap_err().to_string(), expected);
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_leave_no_trace() {
    let saved = format!("\u{feff}{}", DUEL.replace('\n', "\r\n"));
    assert_eq!(learn(&saved, BOUT).to_bytes(), learn(DUEL, BOUT).to_bytes());
}

#[test]
fn selectors_pick_the_steps_that_they_say() {
    let knowledge = learn(DUEL, BOUT);
    for (text, expected) in [
        ("action = jab, hook", vec![1, 3, 5]),
        ("tag != punch AND distance <= medium and row < 5", vec![2, 4]),
        ("distance = very far", vec![0]),
        ("distance >= 20 and trainer = 'default' and recording = log.csv", vec![0, 1, 5]),
        ("outcome.hurt != False", vec![3, 6]),
        ("hurt = missing", vec![]),
    ] {
        let selector = Selector::parse(text, knowledge.profile()).unwrap();
        assert_eq!(
            knowledge.select(&selector).iter().map(|step| step.index()).collect::<Vec<_>>(),
            expected,
            "{text}"
        );
        assert_eq!(Selector::parse(&selector.to_string(), knowledge.profile()).unwrap(), selector);
    }
}

#[test]
fn a_bad_selector_says_where_and_why() {
    let profile = Profile::parse(DUEL).unwrap();
    for (text, expected) in [
        ("", "expected a field"),
        ("(action = jab or action = hook", "character 1: this bracket is never closed"),
        ("action = jab or action = hook)", "character 30: this bracket was never opened"),
        ("action = jab or", "expected a field"),
        ("(action = jab) hurt = true", "expected `and` or `or`"),
        (&"(".repeat(100_000), "at most 64 deep"),
        (&["(row = 1 or row = 2)"; 7].join(" and "), "over 64 alternatives"),
        ("distance > 30", "would split its bin `medium`; write `>= 20` or `>= 60`"),
        ("action = jab distance = close", "must be joined by `and`"),
        ("action = \"jab", "never closed"),
        ("distance = clsoe", "did you mean `close`?"),
        ("distance < 30", "no bin called `30`"),
        ("action < jab", "is a name"),
        ("duration > long", "`long` is not a number"),
        ("now.hurt = true", "only filters and bans"),
    ] {
        let error = Selector::parse(text, &profile).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
