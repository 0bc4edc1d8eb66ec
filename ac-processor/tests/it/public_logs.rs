//! The kinds of fault that public logs have shown, each in a small file of invented values.

use serde_json::{Value, json};

use crate::strangers::{actions, assert_warns, case, draft};
use crate::support::{Folder, assert_holds, assert_mentions};

/// Checks the reports of `init` and of `learn`.
#[track_caller]
fn reads(name: &str, arguments: &str, drafted: Value, steps: usize, takes: usize) -> (Folder, Value) {
    let folder = case(name);
    let (report, learned) = draft(&folder, arguments);
    assert_holds(&report, &drafted);
    assert_holds(&learned, &json!({ "steps": steps, "takes": takes }));
    (folder, report)
}

#[track_caller]
fn role<'a>(drafted: &'a Value, column: &str) -> &'a str {
    drafted["columns"].as_array().unwrap().iter().find(|it| it["column"] == column).unwrap()["role"]
        .as_str()
        .unwrap()
}

#[test]
fn random_moves_score_as_chance_on_learned_and_on_fresh_play() {
    let (folder, drafted) = reads("evaluate-flatters", "logs", json!({ "action": "move" }), 100, 4);
    assert_warns(&drafted, &["nothing that the player saw predicts the action"]);
    for logs in ["logs", "fresh.csv"] {
        assert!(folder.json(&format!("evaluate k.ac {logs}"))["agreement"].as_f64().unwrap() < 0.35);
    }
}

#[test]
fn what_is_known_only_after_the_action_is_no_attribute() {
    let (_, drafted) = reads("bet-size-leak", "a.csv", json!({ "quantities": [] }), 100, 34);
    assert_warns(&drafted, &["left out `amount`"]);
    let (_, drafted) =
        reads("dataset-folder", "lerobot-3", json!({ "axes": ["action.0", "action.1"] }), 480, 8);
    assert_eq!(role(&drafted, "next.done"), role(&drafted, "index"));
    assert_ne!(role(&drafted, "next.done"), "category");
    let (drafted, learned) = draft(&case("events-in-a-hand"), "log.jsonl");
    assert_holds(
        &json!([drafted["action"], learned["rows"], learned["steps"]]),
        &json!(["action", 344, 113]),
    );
}

#[test]
fn controls_are_known_by_what_they_do() {
    let axes = json!({ "axes": ["throttle", "steer", "pitch", "yaw", "roll"] });
    reads("control-as-attribute", "air.csv", axes, 100, 1);
    for arguments in ["log.csv", "log.csv --buttons Stay,Draw,Split"] {
        reads("one-hot-decisions", arguments, json!({ "buttons": ["Stay", "Draw", "Split"] }), 120, 1);
    }
    reads("key-events", "log.csv", json!({ "action_parts": ["key", "event"] }), 60, 1);
    reads("false-committed", "log.csv", json!({ "committed": [] }), 240, 1);
    let (_, drafted) = reads("rising-position", "log.csv", json!({}), 120, 1);
    assert_eq!(role(&drafted, "state.0"), "quantity");
}

#[test]
fn players_and_sittings_are_takes_of_their_own() {
    reads("interleaved-players", "log.csv", json!({}), 120, 2);
    for (name, log) in [("text-clock", "log.csv"), ("workbook", "log.xlsx")] {
        assert_eq!(role(&reads(name, log, json!({ "action": "action" }), 90, 3).1, "timestamp"), "time");
    }
    assert_warns(&draft(&case("trainer-spelling"), "log.csv").1, &["`ANN` and `Ann`"]);
}

#[test]
fn no_value_is_lost_to_its_spelling() {
    let buttons = json!({ "buttons": ["p1_left", "p1_right", "p1_X_upper"] });
    assert_eq!(role(&reads("case-twins", "log.csv", buttons, 100, 1).1, "p1_x"), "quantity");
    assert_eq!(role(&reads("state-in-a-string", "cell.csv", json!({}), 100, 2).1, "state.me.0"), "quantity");
    reads("json-comment", "log.json", json!({}), 3, 1);
}

#[test]
fn an_odd_cell_costs_no_column_in_silence() {
    let folder = case("text-clock");
    folder.write("slashes.csv", folder.text("log.csv").replace("2024-03-09T", "09/03/2024 "));
    assert_warns(&draft(&folder, "slashes.csv").0, &["`timestamp`", "no pause starts a take"]);
    folder.write("dots.csv", folder.text("log.csv").replace("2024-03-09T", "09.03.2024 "));
    assert_eq!(draft(&folder, "dots.csv").1["takes"], 3);
    let folder = case("state-in-a-string");
    folder.write("late.csv", folder.text("cell.csv").replacen('\n', "\n0,,0,left\n", 1));
    assert_eq!(role(&draft(&folder, "late.csv").0, "state.me.0"), "quantity");
}

#[test]
fn arff_is_read_with_its_comments_escapes_and_sparse_rows() {
    for log in ["comment_quote", "escaped", "sparse_after_comment", "trailing_comment"] {
        let (folder, _) = reads("arff", &format!("{log}.arff"), json!({ "action": "move" }), 400, 1);
        assert!(actions(&folder, &format!("{log}.arff")).iter().all(|it| it == "left" || it == "right"));
        if log == "escaped" {
            assert_mentions(&folder.ok("export k.ac --format json -o -"), &["king's pawn"]);
        }
    }
}

#[test]
fn the_files_of_machine_learning_are_read() {
    reads("dataset-folder", "minari", json!({ "action": "actions" }), 480, 12);
    reads("dataset-folder", "lerobot-2", json!({ "take": ["episode_index"] }), 60, 2);
    reads("list-of-episodes", "nested.json", json!({ "action": "action" }), 60, 2);
    reads("list-of-episodes", "pairs.json", json!({}), 40, 2);
    reads("numpy-savetxt", "spaces.txt", json!({ "axes": ["action"] }), 60, 3);
    reads("numpy-savetxt", "arrays.npz", json!({ "axes": ["actions"] }), 60, 1);
    for log in ["codec_lz4.parquet", "duck_interval.parquet"] {
        let (folder, _) = reads("parquet", log, json!({ "action": "move" }), 400, 1);
        assert!(!folder.run(&format!("init {log} -o again.toml"), 0).1.contains("panic"));
    }
    assert_eq!(role(&reads("parquet", "ts_ms.parquet", json!({}), 400, 1).1, "time"), "time");
}

#[test]
fn what_the_values_do_not_settle_is_asked() {
    for (name, log, parts) in [
        ("renamed-control", "logs", &["`steering` in new.csv", "`steer` in old.csv"][..]),
        ("commas-in-values", "locale.csv", &["line 2", "decimal commas"]),
        ("numpy-savetxt", "bare.csv", &["--axes column_3"]),
        ("action-chunks", "log.jsonl", &["log.jsonl", "`action`", "--axes action.0"]),
        ("position-only", "log.csv", &["--axes paddle_y"]),
    ] {
        case(name).fails(&format!("init {log} -o p.toml"), parts);
    }
    assert!(draft(&case("action-chunks"), "log.jsonl --axes action.0").1["steps"].as_u64().unwrap() > 0);
    case("quoted-near").fails("learn log.csv -p duel.toml -o k.ac", &["line 7", "drop the quotes"]);
}
