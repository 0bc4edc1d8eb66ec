//! Trials, with small shell scripts for games.
#![cfg(unix)]

use std::{
    fs,
    thread::sleep,
    time::{Duration, Instant},
};

use serde_json::json;

use crate::support::{Folder, assert_holds, assert_mentions};

/// The example's `alice.ac` and `bob.ac`, and a game called `game.sh`.
fn with_game(script: &str) -> Folder {
    let folder = Folder::two_trainers();
    folder.write("game.sh", script);
    folder
}

const RUN: &str = "--run 'sh game.sh {knowledge} {seed}'";

#[test]
fn a_trial_gives_means_errors_and_paired_differences() {
    // Bob gains 1, 2, 3, 4 and 5 on seeds whose luck is far larger than that.
    let folder = with_game(
        "case $1 in *bob.ac) gain=$2;; *both.ac) gain=$(($2 % 2 * 2 - 1));; *) gain=0;; esac\n\
         echo loading; echo \"{\\\"score\\\": $((100 * $2 + gain)), \\\"more\\\": 1}\"; echo",
    );
    let report = folder.json(&format!("trial alice.ac bob.ac both.ac {RUN} --runs 5"));
    let wanted = json!([
        { "file": "alice.ac", "mean": 300, "error": 70.7107, "difference": null },
        { "file": "bob.ac", "mean": 303, "difference": { "mean": 3, "p_value": 0.01324, "more_than_chance": true } },
        { "file": "both.ac", "difference": { "mean": 0.2, "p_value": 0.7040, "more_than_chance": false } },
    ]);
    assert_holds(&report["results"], &wanted);
    let four = folder.json(&format!("trial alice.ac bob.ac {RUN} --runs 4 --jobs 3"));
    assert_holds(&four["results"][1]["difference"], &json!({ "p_value": 0.03047 }));
    let text = folder.ok(&format!("trial alice.ac bob.ac both.ac {RUN} --runs 5"));
    assert_mentions(&text, &["300 ± 71", "+3.00 ± 0.71  better", "could be chance"]);
    let one = folder.json(&format!("trial alice.ac {RUN} --runs 1 --seed 7"));
    assert_holds(&one["results"], &json!([{ "mean": 700, "error": null }]));
}

#[test]
fn arguments_reach_the_game_as_they_are_and_no_shell_reads_them() {
    let folder = with_game("printf '%s\\n' \"$@\" > arguments; echo '{\"score\": 1}'");
    let name = "a b; touch oops {seed}.ac";
    fs::copy(folder.path("alice.ac"), folder.path(name)).unwrap();
    folder.ok(&format!(
        "trial '{name}' --runs 1 --run 'sh game.sh --agent={{knowledge}} $HOME \"{{seed}} *\"'"
    ));
    assert!(
        folder.text("arguments").ends_with(&format!("/{name}\n$HOME\n1 *\n")),
        "{}",
        folder.text("arguments")
    );
    assert!(!folder.path("oops").exists());
}

#[test]
fn a_game_that_fails_or_gives_no_score_is_named_with_its_file_and_seed() {
    for (script, parts) in [
        ("echo 'no such level' >&2; exit 3", ["status 3", "no such level"]),
        ("kill -s KILL $$", ["crashed", "9"]),
        ("true", ["printed nothing", "{\"score\""]),
        ("echo '{\"score\": 1}'; echo bye", ["no score", "`bye`"]),
        ("echo '{\"score\": \"high\"}'", ["\"high\"", "no number"]),
        ("echo '{\"score\": NaN}'", ["no score", "NaN"]),
    ] {
        let line = format!("trial alice.ac {RUN} --jobs 1");
        with_game(script).fails(&line, &[&parts[..], &["alice.ac: seed 1: `sh`"]].concat());
    }
    let folder = with_game("");
    folder.fails("trial alice.ac --run './no-game {knowledge} {seed}'", &["cannot start `./no-game`"]);
    folder.fails("trial alice.ac --run '\"game'", &["--run", "quote"]);
    folder.fails(&format!("trial alice.csv {RUN}"), &["alice.csv"]);
}

/// Starts a child that writes to `beat` for as long as it lives, and then hangs.
const HANGING: &str = "(while true; do echo . >> beat; sleep 0.05; done) & sleep 600";

#[track_caller]
fn assert_beat_stops(folder: &Folder) {
    let began = Instant::now();
    loop {
        let before = folder.bytes("beat").len();
        sleep(Duration::from_secs(1));
        if folder.bytes("beat").len() == before {
            return;
        }
        assert!(began.elapsed() < Duration::from_secs(60), "the game's child is still running");
    }
}

#[test]
fn a_game_that_hangs_is_stopped_with_its_children() {
    let folder = with_game(HANGING);
    folder.write("beat", "");
    folder.fails(&format!("trial alice.ac {RUN} --timeout 1"), &["was stopped", "after 1 seconds"]);
    assert_beat_stops(&folder);
}

#[test]
fn a_game_does_not_outlive_a_trial_that_is_killed() {
    let folder = with_game(HANGING);
    let mut trial =
        folder.command(&format!("trial alice.ac {RUN}")).env("TMPDIR", folder.path("")).spawn().unwrap();
    while !folder.path("beat").exists() {
        assert!(trial.try_wait().unwrap().is_none());
        sleep(Duration::from_millis(20));
    }
    trial.kill().unwrap();
    trial.wait().unwrap();
    assert_beat_stops(&folder);
}

#[test]
fn recordings_are_kept_if_asked_and_never_replaced() {
    let folder = with_game("echo $2 > \"$3\"; echo '{\"score\": 1}'");
    let line = "trial alice.ac bob.ac --runs 2 --run 'sh game.sh {knowledge} {seed} {recording}'";
    assert_eq!(folder.json(line)["results"][0]["runs"][0]["recording"], json!(null));
    let report = folder.json(&format!("{line} --keep runs"));
    assert_eq!(report["results"][1]["runs"][1]["recording"], "runs/2-bob-seed-2.csv");
    assert_eq!(folder.text("runs/2-bob-seed-2.csv"), "2\n");
    folder.fails(&format!("{line} --keep runs"), &["1-alice-seed-1.csv", "there already"]);
}

#[test]
fn switching_off_offers_what_helps_on_fresh_seeds_too() {
    // The game reads the profile out of the knowledge. Losing the wait helps only on the first four seeds.
    let script = format!(
        "profile=$('{}' info \"$1\" --print-profile); score=$2\n\
         case $profile in *'defer non-punches'*) ;; *) score=$((score + 10));; esac\n\
         case $profile in *'wait = '*) ;; *) [ $2 -gt 4 ] || score=$((score + 50));; esac\n\
         echo \"{{\\\"score\\\": $score}}\"",
        env!("CARGO_BIN_EXE_ac-processor")
    );
    let report = with_game(&script).json(&format!("trial alice.ac {RUN} --runs 4 --switch-off"));
    let experiments = report["experiments"].as_array().unwrap();
    let helping = json!({ "without": "the filter 'defer non-punches'", "helps": true, "confirmation": { "mean": 16.5 } });
    assert_holds(&experiments[0], &helping);
    assert_holds(&experiments[1], &json!({ "helps": false, "outcome": { "mean": 52.5 } }));
    assert_eq!(experiments.len(), 3 + 5);
}

#[test]
fn check_expects_a_score_from_the_command_that_it_is_given() {
    let folder = with_game("echo \"{\\\"score\\\": $2}\"");
    folder.write(
        "expect.toml",
        "[[expect]]\nscore = 2\nruns = 3\n[[expect]]\nanswered = 0.5\n[[expect]]\nscore = 2.5\n",
    );
    let (text, _) = folder.run(&format!("check alice.ac expect.toml unseen.csv {RUN} --runs 2"), 1);
    let lines: Vec<&str> = text.lines().collect();
    assert!(lines[0].starts_with("ok      expectation 1: the score is 2.00 ± 0.58 in 3 runs"), "{text}");
    assert!(
        lines[1].starts_with("ok      expectation 2") && lines[2].starts_with("FAILED  expectation 3"),
        "{text}"
    );
    assert_mentions(&folder.run("check alice.ac expect.toml unseen.csv", 1).0, &["--run", "2 failed"]);
    folder.write("expect.toml", "[[expect]]\nscore = 2\nwhen = 'distance = far'\n");
    folder.fails(&format!("check alice.ac expect.toml {RUN}"), &["line 3", "`when`"]);
}

#[test]
fn tune_keeps_the_candidate_that_plays_best_and_reports_on_fresh_seeds() {
    // The game rewards a small `nearest`, which prediction alone would not choose.
    let script = format!(
        "steps=$('{}' info \"$1\" --print-profile | sed -n 's/^nearest = \\([0-9]*\\).*/\\1/p' | head -n 1)\n\
         echo \"{{\\\"score\\\": $(($2 - ${{steps:-999}}))}}\"",
        env!("CARGO_BIN_EXE_ac-processor")
    );
    let folder = with_game(&script);
    let row = |row: usize| {
        format!("{},{},{}\n", row / 30, row * 7 % 10, if row * 7 % 10 < 5 { "jab" } else { "back" })
    };
    folder.write("play.csv", format!("round,x,move\n{}", (0..120).map(row).collect::<String>()));
    let profile = "recording = { action = 'move', rows = 'decisions', take = ['round'] }\n\
                   attribute = [{ name = 'x', bins = 10, range = [0, 10] }]\nconfidence = [{ abstraction = 0, min_count = 99 }]";
    folder.write("given.toml", profile);
    let line = "tune play.csv --profile given.toml --effort 0.1 -o best.toml --runs 2 --trial 'sh game.sh {knowledge} {seed}'";
    let trial = &folder.json(line)["trial"];
    let name = trial["after"]["file"].as_str().unwrap();
    let setting = name.strip_prefix("as tuned, with ").unwrap();
    assert!(setting.starts_with("nearest = ") && folder.text("best.toml").contains(setting), "{trial}");
    assert_holds(&trial["before"], &json!({ "file": "as given", "runs": [{ "seed": 3 }, { "seed": 4 }] }));
}

#[test]
fn tune_reports_the_steadiness_that_it_wrote() {
    // The game rewards steadiness, so a variant of the tuned profile wins.
    let script = format!(
        "steadiness=$('{}' info \"$1\" --print-profile | sed -n 's/^steadiness = //p')\n\
         echo \"{{\\\"score\\\": ${{steadiness:-0}}}}\"",
        env!("CARGO_BIN_EXE_ac-processor")
    );
    let folder = with_game(&script);
    let row =
        |row: usize| format!("{},{},{}\n", row / 60, row % 20, if row % 20 < 10 { "left" } else { "right" });
    folder.write("play.csv", format!("round,x,move\n{}", (0..240).map(row).collect::<String>()));
    let profile = "recording = { action = 'move', every_frame = true, take = ['round'] }\n\
                   attribute = [{ name = 'x', bins = 20, range = [0, 20] }]\n[play]\nsteadiness = 0";
    folder.write("given.toml", profile);
    let line =
        "tune play.csv --profile given.toml --effort 0.1 --runs 2 --trial 'sh game.sh {knowledge} {seed}'";
    let report = folder.json(&format!("{line} -o best.toml"));
    let written = ac_core::Profile::parse(&folder.text("best.toml")).unwrap().play.steadiness;
    assert_eq!(report["trial"]["after"]["file"], format!("as tuned, with steadiness = {written}"));
    assert_eq!(report["steadiness"], written);
    let sentence = format!("The steadiness is {written}, and was 0.");
    assert_mentions(&report["changes"].to_string(), &[&sentence]);
    assert_mentions(&folder.ok(&format!("{line} -o again.toml")), &[&sentence]);
}
