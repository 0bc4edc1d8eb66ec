//! `diff` and `check`.

use ac_core::check::{Bookmark, append_bookmark};
use serde_json::{Value, json};

use crate::support::{Folder, assert_holds, assert_mentions};

#[test]
fn diff_of_a_file_with_itself_is_empty() {
    let folder = Folder::example();
    assert_holds(&folder.json("diff alice.ac alice.ac unseen.csv"), &json!({ "same": true, "changed": [] }));
    folder.ok("diff alice.ac alice.ac --exit-code");
}

#[test]
fn diff_counts_steps_and_names_the_decisions_that_change() {
    let folder = Folder::two_trainers();
    assert_holds(
        &folder.json("diff alice.ac both.ac")["steps"],
        &json!({ "added": 9, "removed": 0, "same": 9 }),
    );
    let edits = "[[edit]]\nremove = 'action = block'\n[[edit]]\nreweight = 'action = hook'\nby = 2\n";
    folder.write("edits.toml", edits);
    folder.ok("apply alice.ac edits.toml -o edited.ac");
    let report = folder.json("diff alice.ac edited.ac unseen.csv");
    assert_holds(&report["steps"], &json!({ "added": 0, "removed": 1, "reweighted": 2, "same": 6 }));
    let row_7 = report["changed"].as_array().unwrap().iter().find(|change| change["row"] == 7).unwrap();
    assert_holds(
        row_7,
        &json!({ "old": { "odds": { "hook": 1.0 / 3.0 } }, "new": { "odds": { "hook": 0.5 } } }),
    );
    folder.run("diff alice.ac edited.ac --exit-code", 1);
}

#[test]
fn diff_names_attributes_levels_and_filters() {
    let folder = Folder::example();
    folder.vary("profile.toml", "[20, 60]", "[35, 60]", "new.toml");
    folder.vary("new.toml", "repeats = 8", "repeats = 2", "new.toml");
    folder.vary("new.toml", "wait = 10", "wait = 4", "new.toml");
    folder.ok("learn alice.csv --profile new.toml --trainer alice -o new.ac");
    let report = folder.json("diff alice.ac new.ac unseen.csv");
    assert_mentions(&report["attributes"].to_string(), &["distance", "35"]);
    assert_mentions(&report["levels"].to_string(), &["level 4", "4 frames"]);
    assert_mentions(&report["filters"].to_string(), &["repeating actions", "2"]);
    assert!(report["steps"]["changed"].as_u64().unwrap() > 0);
}

/// The finding on one expectation about `unseen.csv`, after checking the exit status against it.
#[track_caller]
fn finding(folder: &Folder, expectation: &str) -> Value {
    folder.write("tests/expect.toml", format!("recordings = '../unseen.csv'\n[[expect]]\n{expectation}"));
    let output = folder.command("check alice.ac tests/expect.toml --json").output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(if report["findings"][0]["passed"] == true { 0 } else { 1 }));
    report["findings"][0].clone()
}

#[test]
fn expectations_pass_and_fail_where_they_should() {
    let folder = Folder::example();
    let cases = [
        ("when = 'on_ropes = true'\nnever = 'action = back'", true),
        ("when = 'now.distance = close'\nnever = 'action = back'", false),
        ("row = 7\nchoose = 'tag = punch'\nat_least = '80%'", true),
        ("row = 7\nchoose = 'action = jab'\nat_least = 0.8", false),
        ("row = 8\nchoose = 'action = back'\nat_least = 0.5\nat_most = 0.5", true),
        ("choose = 'tag = punch'\nat_least = 0.5", false),
        ("choose = 'tag = punch'\nat_least = 0.5\non_average = true", true),
        ("agreement = 0.55", true),
        ("agreement = 0.56", false),
        ("answered = 0.88", true),
        ("answered = 0.9", false),
        ("when = 'opp_pose = asleep'\nnever = 'action = back'", false),
    ];
    for (expectation, passes) in cases {
        assert_eq!(finding(&folder, expectation)["passed"], passes, "{expectation}");
    }
}

#[test]
fn a_failure_names_the_recording_and_the_row() {
    let folder = Folder::example();
    assert_holds(&finding(&folder, "never = 'action = back'")["failures"], &json!([{ "row": 8 }]));
    assert_mentions(
        &folder.run("check alice.ac tests/expect.toml", 1).0,
        &["unseen.csv", "row 8", "back 50%"],
    );
}

#[test]
fn mistakes_in_expectations_have_a_line() {
    let folder = Folder::example();
    for (text, parts) in [
        ("[[expect]]\nnevr = 'action = back'", ["line 2", "`never`"]),
        ("[[expect]]\nagreement = 50", ["line 2", "0 to 1"]),
        ("[[expect]]\nnever = 'action = back'\nwhen = 'on_rope = true'", ["line 3", "`on_ropes`"]),
        ("[[expect]]\nnever = 'distance = far'", ["line 2", "`when`"]),
        ("[[expect]]\nnever = 'action = back'\nrow = 900", ["line 1", "row 900"]),
        ("# nothing yet", ["no expectation", "[[expect]]"]),
    ] {
        folder.write("expect.toml", text);
        folder.fails("check alice.ac expect.toml unseen.csv", &[&parts[..], &["expect.toml"]].concat());
    }
}

#[test]
fn bookmarks_are_appended_and_checked() {
    let folder = Folder::example();
    folder.write("tests/expect.toml", "# Kept as it is.\n");
    let bookmark = |name: &str, row, actions: &str| Bookmark {
        name: name.into(),
        recording: folder.path("unseen.csv"),
        row,
        actions: actions.into(),
        odds: 0.8..=1.0,
        include_self: false,
    };
    let file = folder.path("tests/expect.toml");
    append_bookmark(&file, &bookmark("a \"punch\"", 7, "tag = punch")).unwrap();
    append_bookmark(&file, &Bookmark { odds: 0.0..=0.0, ..bookmark("no retreat", 3, "action = back") })
        .unwrap();
    assert!(folder.text("tests/expect.toml").starts_with("# Kept as it is.\n"));
    assert_mentions(&folder.text("tests/expect.toml"), &["\"../unseen.csv\""]);
    assert_holds(&folder.json("check alice.ac tests/expect.toml"), &json!({ "passed": 2, "failed": 0 }));

    assert!(append_bookmark(&folder.path("profile.toml"), &bookmark("misplaced", 7, "tag = punch")).is_err());
    assert!(!folder.text("profile.toml").contains("misplaced"));
}

#[test]
fn an_upper_bound_that_no_answer_meets_tests_nothing() {
    let folder = Folder::example();
    for claim in ["never = 'action = dive'", "choose = 'action = jab'\nat_most = 0.1"] {
        let unanswered = finding(&folder, &format!("row = 6\n{claim}"));
        assert_mentions(unanswered["summary"].as_str().unwrap(), &["no answer", "tests nothing"]);
        assert_eq!(unanswered["passed"], false);
    }
}

#[test]
fn a_misspelt_action_fails_and_an_absent_one_does_not() {
    let folder = Folder::example();
    for (wrong, meant) in [("bakc", "`back`"), ("tuant", "`taunt`")] {
        let typo = finding(&folder, &format!("never = 'action = {wrong}'"));
        assert_mentions(typo["summary"].as_str().unwrap(), &[wrong, meant]);
        assert_eq!(typo["passed"], false);
    }
    for absent in ["dive", "taunt"] {
        assert_eq!(finding(&folder, &format!("never = 'action = {absent}'"))["passed"], true);
    }
}

#[test]
fn diff_names_the_recording_key_and_the_steps_whose_takes_changed() {
    let folder = Folder::example();
    folder.vary("profile.toml", "take = [\"round\"]", "", "new.toml");
    folder.ok("learn alice.csv --profile new.toml --trainer alice -o new.ac");
    let recording = ["`take` was [\"round\"], and is now not set"];
    assert_holds(
        &folder.json("diff alice.ac new.ac"),
        &json!({ "same": false, "recording": recording, "attributes": [], "steps": { "changed": 1 } }),
    );
}
