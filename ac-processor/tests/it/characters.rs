//! A cast on the command line.

use serde_json::json;

use crate::support::{Folder, assert_holds, assert_mentions, json_lines};

const CAST: &str = "
[[character]]
name = 'boss, hard'
blend = { alice = 1 }
phase = [{ name = 'crowded', when = 'now.distance = close', blend = { bob = 1 } }]

[[character]]
name = 'boss'
blend = { bob = 1 }
";

fn with_cast() -> Folder {
    let folder = Folder::two_trainers();
    folder.write("cast.toml", folder.text("profile.toml") + CAST);
    folder.ok("relearn both.ac --profile cast.toml -o cast.ac");
    folder
}

#[test]
fn a_recording_is_followed_as_a_character_and_a_shipped_file_has_a_default() {
    let folder = with_cast();
    let explained = folder.ok("explain cast.ac alice.csv --include-self --character 'boss, hard' --json");
    assert_holds(&json_lines(&explained)[0], &json!({ "character": "boss, hard" }));
    assert!(json_lines(&explained).iter().any(|line| line["phase"] == "crowded"));
    let answers = |line: &str| folder.json(line)["answers_by_trainer"].clone();
    let as_boss = answers("evaluate cast.ac unseen.csv --include-self --no-curve --character boss");
    assert_eq!(as_boss, json!({ "alice": 0, "bob": 9 }));
    folder.ok("ship cast.ac --character boss -o game.ac");
    assert_eq!(answers("evaluate game.ac unseen.csv --include-self --no-curve"), as_boss);
    folder.fails("ship cast.ac --character bos -o other.ac", &["cast.ac", "did you mean `boss`"]);

    folder.ok("relearn cast.ac --profile profile.toml -o again.ac");
    folder.ok("merge alice.ac again.ac -o merged.ac");
    assert_mentions(&folder.ok("diff both.ac merged.ac"), &["added character `boss, hard`"]);
}

#[cfg(unix)]
#[test]
fn characters_play_against_each_opponent_and_figures_are_named() {
    let folder = with_cast();
    let game =
        r#"grep -aq 'character = "boss"' "$1" && won=1 || won=0; echo "{\"score\": $3, \"win_rate\": $won}""#;
    folder.write("game.sh", game);
    let trial = "trial cast.ac --runs 2 --run 'sh game.sh {knowledge} {seed} {opponent}'";
    let line = format!("{trial} --characters 'boss, hard,boss' --opponents 3,4");
    let result = |character, opponent: u8, won| json!({ "character": character, "opponent": opponent.to_string(), "mean": opponent, "figures": { "win_rate": { "mean": won } } });
    let wanted =
        [result("boss, hard", 3, 0), result("boss", 3, 1), result("boss, hard", 4, 0), result("boss", 4, 1)];
    assert_holds(&folder.json(&line)["results"], &json!(wanted));
    assert_mentions(
        &folder.ok(&format!("{trial} --opponents 3 --characters")),
        &["Against 3", "win rate", "100%"],
    );
    assert_mentions(
        &folder.ok(&format!("{trial} --opponent 3 --find-difficulty 5")),
        &["no difficulty gives 5"],
    );
    folder.fails(trial, &["{opponent}", "must be named"]);
    folder.fails(&format!("{trial} --characters boss,bob"), &["no character `bob`"]);
}
