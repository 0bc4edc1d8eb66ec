//! Practice from the command line, with a shell script for a game.
#![cfg(unix)]

use serde_json::json;

use crate::support::{Folder, assert_holds, assert_mentions};

const PRACTISE: &str =
    "practise alice.ac --run 'sh game.sh {knowledge} {seed} {recording}' --runs 4 --drift 1";

/// A game that plays the example's `unseen.csv`, and then does `more`. A larger file scores `gain` more.
fn with_game(gain: i32, more: &str) -> Folder {
    let folder = Folder::example();
    let size = folder.bytes("alice.ac").len();
    let score = format!("$(($2 % 2 + ($(wc -c < \"$1\") > {size}) * {gain}))");
    folder.write("game.sh", format!("cp unseen.csv \"$3\"; {more}\necho \"{{\\\"score\\\": {score}}}\""));
    folder
}

#[test]
fn a_better_agent_is_written_and_a_worse_one_is_not() {
    let folder = with_game(5, "");
    let report = folder.json(&format!("{PRACTISE} --rounds 2 -o new.ac"));
    let scores = json!({ "before": { "mean": 0.5 }, "after": { "mean": 5.5 }, "kept_round": 1 });
    assert!(report["backup"].is_null());
    assert_holds(&report, &scores);
    assert_holds(&report["rounds"], &json!([{ "round": 1, "mean": 5.5 }, { "round": 2 }]));
    assert!(report["trainers"]["practice"].as_u64().unwrap() > 0 && report["after"]["error"].is_number());
    assert_mentions(&folder.ok("contrast new.ac"), &["practice"]);

    let folder = with_game(-5, "");
    let said = folder.ok(&format!("{PRACTISE} --rounds 1 -o new.ac"));
    assert_mentions(&said, &["Round 1: score -4.50", "The agent stays as it was"]);
    assert_eq!(folder.bytes("new.ac"), folder.bytes("alice.ac"));
}

#[test]
fn a_crash_or_a_kill_leaves_the_best_finished_round() {
    for (ending, status) in [("exit 3", Some(1)), ("kill -s KILL $PPID", None)] {
        let folder = with_game(5, &format!("if [ $2 -gt 8 ]; then {ending}; fi"));
        let ended = folder.command(&format!("{PRACTISE} -o alice.ac")).output().unwrap();
        assert_eq!(ended.status.code(), status);
        assert_eq!(
            String::from_utf8_lossy(&ended.stderr).contains("alice.ac holds round 1"),
            status.is_some()
        );
        assert!(folder.json("info alice.ac")["trainers"]["practice"].as_u64().unwrap() > 0);
    }
}

#[test]
fn what_is_missing_is_named_and_nothing_is_written() {
    let folder = with_game(5, "");
    folder.fails("practise alice.ac --run 'sh game.sh {knowledge} {seed}' -o new.ac", &["no {recording}"]);
    folder.fails(&format!("{PRACTISE} --score points -o new.ac"), &["seed 1", "`points`"]);
    folder.write("game.sh", "echo '{\"score\": 1}'");
    folder.fails(&format!("{PRACTISE} -o new.ac"), &["seed 1", "wrote no recording"]);
    assert!(!folder.path("new.ac").exists());
}
