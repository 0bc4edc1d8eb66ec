//! The `ac-soccer` program, run as a user would.
#![allow(clippy::unwrap_used)]

use std::{fs, path::Path, process::Command};

use ac_core::Edit;
use ac_samples::{boxing, soccer};
use serde_json::Value;

/// The exit status, and what was printed on standard output and on standard error.
fn run(folder: &Path, arguments: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ac-soccer"));
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, error)
}

fn printed(folder: &Path, arguments: &str) -> String {
    let (status, out, error) = run(folder, arguments);
    assert_eq!(status, 0, "{error}");
    out
}

#[test]
fn a_recording_holds_every_player_and_is_not_replaced_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert_eq!(printed(folder, "profile"), soccer::PROFILE);
    assert_eq!(printed(folder, "record --team wings --minutes 0.1 -o a.csv"), "Wrote 240 rows to a.csv\n");
    let text = fs::read_to_string(folder.join("a.csv")).unwrap();
    assert_eq!(text, printed(folder, "record --team wings --minutes 0.1 -o -"));
    let players: Vec<&str> =
        text.lines().skip(1).take(4).map(|line| line.split(',').nth(2).unwrap()).collect();
    assert_eq!(players, ["left_defender", "right_defender", "left_forward", "right_forward"]);

    let (status, _, error) = run(folder, "record --team direct --minutes 0.1 -o a.csv");
    assert!(status == 1 && error.contains("--force"), "{error}");
    assert_eq!(fs::read_to_string(folder.join("a.csv")).unwrap(), text);
}

#[test]
fn a_match_prints_a_score_and_records_the_same_play() {
    let folder = tempfile::tempdir().unwrap();
    let out =
        printed(folder.path(), "match --team builtin --opponent random --matches 2 --json --record m.csv");
    let tally: Value = serde_json::from_str(&out).unwrap();
    assert_eq!([&tally["wins"], &tally["draws"], &tally["losses"]], [2, 0, 0]);
    let goals = |number: usize, side: usize| tally["matches"][number][side].as_f64().unwrap();
    assert_eq!(tally["score"], (goals(0, 0) - goals(0, 1) + goals(1, 0) - goals(1, 1)) / 2.0);
    let text = fs::read_to_string(folder.path().join("m.csv")).unwrap();
    let last: Vec<&str> = text.lines().last().unwrap().split(',').collect();
    assert_eq!((last[0], last[5].parse::<f64>().unwrap()), ("2", goals(1, 0)));
}

#[test]
fn a_ban_that_is_saved_changes_a_live_match() {
    let folder = tempfile::tempdir().unwrap();
    let (file, recording) = (folder.path().join("team.ac"), folder.path().join("live.csv"));
    let knowledge = soccer::Pairing::new(soccer::Team::Direct, 1).learn(0.5, &soccer::profile()).unwrap();
    knowledge.save(&file).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_ac-soccer"));
    command
        .args("record --team team.ac --minutes 1 --live -o live.csv".split(' '))
        .current_dir(folder.path());
    let mut game = command.spawn().unwrap();
    let action = soccer::columns().find("action").unwrap();
    // Whether the last ten ticks, while the game is still writing, come to have a run in them, or to have none.
    let mut comes_to = |has_run: bool| {
        while game.try_wait().unwrap().is_none() {
            let text = fs::read_to_string(&recording).unwrap_or_default();
            let mut last = text.lines().rev().take(40).filter_map(|line| line.split(',').nth(action));
            if text.lines().count() > 40
                && last
                    .any(|action| ["up", "back", "left", "right"].iter().any(|run| action.starts_with(run)))
                    == has_run
            {
                return true;
            }
            std::thread::sleep(std::time::Duration::from_millis(50));
        }
        false
    };
    let ran = comes_to(true);
    knowledge.apply(&Edit::Ban("tag = run".into())).unwrap().knowledge.save(&file).unwrap();
    let stopped = comes_to(false);
    game.kill().unwrap();
    game.wait().unwrap();
    assert!(ran && stopped);
}

#[test]
fn the_experiment_reports_each_trainer() {
    let folder = tempfile::tempdir().unwrap();
    let out = printed(folder.path(), "experiment --minutes 0.5 --matches 1");
    for line in ["chasing", "direct (scripted)", "wings agents", "Action pairs", "Pass lengths", "Places"] {
        assert!(out.contains(line), "{out}");
    }
}

#[test]
fn mistakes_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let boxer = boxing::Pairing::new(boxing::Boxer::Weak, 1).learn(0.1, &boxing::profile()).unwrap();
    boxer.save(folder.path().join("boxer.ac")).unwrap();
    for (arguments, status, cause) in [
        ("match --team wigns", 1, "`wings`"),
        ("match --team boxer.ac", 1, "which soccer does not have"),
        ("match --team none.ac", 1, "none.ac"),
        ("match --team wings --matches 0", 2, "--matches"),
        ("match --team wings --record boxer.ac", 1, "left alone"),
        ("record --team wings --minutes 0 -o a.csv", 2, "more than 0"),
        ("experiment --knowledge .", 1, "passing.ac"),
    ] {
        let (found, _, error) = run(folder.path(), arguments);
        assert!(found == status && error.contains(cause), "{arguments}: {found}, {error}");
    }
}
