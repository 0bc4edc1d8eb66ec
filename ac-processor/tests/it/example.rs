//! The worked example, whose results are known.

use serde_json::json;

use crate::support::{Folder, assert_holds, assert_mentions, json_lines};

#[test]
fn info_gives_the_expected_figures() {
    let folder = Folder::example();
    assert_holds(&folder.json("info alice.ac"), &serde_json::from_str(&folder.text("info.json")).unwrap());
    assert_eq!(folder.ok("info alice.ac --print-profile"), folder.text("profile.toml"));
}

#[test]
fn explain_gives_the_expected_decisions() {
    let folder = Folder::example();
    let found = json_lines(&folder.ok("explain alice.ac unseen.csv --json"));
    let wanted = json_lines(&folder.text("explain.jsonl"));
    assert_holds(&found.clone().into(), &wanted.into());
    assert_eq!(found[6]["odds"], json!({}));
    assert_eq!(
        json_lines(&folder.ok("explain alice.ac unseen.csv --row 4 --json"))[0]["odds"],
        found[4]["odds"]
    );
}

#[test]
fn explain_names_the_level_and_the_filters() {
    let folder = Folder::example();
    assert_mentions(
        &folder.ok("explain alice.ac unseen.csv --row 3"),
        &["level 3", "stumble on ropes", "block"],
    );
    assert_mentions(&folder.ok("explain alice.ac unseen.csv"), &["defer non-punches", "repeating actions"]);
    assert_mentions(&folder.ok("explain alice.ac unseen.csv --row 3 --why-not back"), &["stumble on ropes"]);
    folder.fails("explain alice.ac unseen.csv --row 9", &["unseen.csv", "row 9", "8"]);
}

#[test]
fn a_row_inside_a_step_explains_that_step() {
    let lines = json_lines(&Folder::example().ok("explain alice.ac alice.csv --row 1 --include-self --json"));
    assert_holds(&lines.into(), &json!([{ "row": 0, "action": "forward", "level": 2 }]));
}

#[test]
fn evaluate_gives_the_expected_score() {
    let score = Folder::example().json("evaluate alice.ac unseen.csv");
    assert_holds(&score, &json!({ "decisions": 9, "agreement": 5.0 / 9.0, "no_answer": 1 }));
}

#[test]
fn a_learned_recording_matches_itself_only_when_asked() {
    let folder = Folder::example();
    let [held_out, itself] =
        ["", " --include-self"].map(|flag| folder.json(&format!("evaluate alice.ac alice.csv{flag}")));
    assert!(
        held_out["agreed"].as_u64() < itself["agreed"].as_u64() && held_out["no_answer"].as_u64() < Some(9)
    );
    assert_mentions(&folder.run("evaluate alice.ac alice.csv", 0).1, &["--include-self"]);
    assert_eq!(folder.json("evaluate alice.ac alice.csv --include-self")["no_answer"], 0);
}

#[test]
fn another_profile_changes_the_levels_but_not_the_attributes() {
    let folder = Folder::example();
    folder.vary("profile.toml", "dynamic = true", "dynamic = false", "static.toml");
    assert_eq!(folder.json("evaluate alice.ac unseen.csv --profile static.toml")["no_answer"], 2);
    folder.vary("profile.toml", "[20, 60]", "[25, 60]", "cuts.toml");
    folder.fails("explain alice.ac unseen.csv --profile cuts.toml", &["cuts.toml", "distance"]);
}

#[test]
fn learn_accounts_for_every_row_and_counts_a_copy_once() {
    let folder = Folder::example();
    folder.vary("profile.toml", "rows = ", "skip = 'opp_pose = punch'\nrows = ", "skipping.toml");
    let report = folder.json("learn alice.csv --profile skipping.toml -o skipped.ac");
    assert_holds(&report, &json!({ "rows": 11, "used": 8 }));
    assert_eq!(report["skipped"].as_object().unwrap().values().collect::<Vec<_>>(), [3]);

    folder.write("copy.csv", folder.bytes("alice.csv"));
    let report = folder.json("learn alice.csv copy.csv --profile profile.toml --trainer alice -o twice.ac");
    assert_mentions(report["warnings"][0].as_str().unwrap(), &["copy.csv"]);
    assert_eq!(folder.bytes("twice.ac"), folder.bytes("alice.ac"));
}

#[test]
fn compare_gives_the_cosine_of_pairs_within_takes() {
    let folder = Folder::example();
    // The products of their counts of pairs sum to 5, and the squares to 9 and 7.
    let (cosine, line) =
        (5.0 / 63.0_f64.sqrt(), "compare unseen.csv alice.csv --profile profile.toml -o map.svg");
    let wanted = json!({ "names": ["unseen.csv", "alice.csv"], "similarity": [[1, cosine], [cosine, 1]] });
    assert_holds(&folder.json(line), &wanted);
    assert_mentions(&folder.text("map.svg"), &[">alice.csv<", ">unseen.csv<"]);
}
