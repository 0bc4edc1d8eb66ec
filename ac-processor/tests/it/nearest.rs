//! Nearest levels and held controls in the commands that read knowledge.

use serde_json::json;

use crate::support::{Folder, assert_holds, assert_mentions, json_lines};

const PROFILE: &str = r#"
recording = { every_frame = true }
axis = [{ name = "steer", cuts = [0], labels = ["left", "right"] }]
attribute = [{ name = "x", bins = 10, range = [0, 10] }, { name = "road" }]
confidence = [{ nearest = 2, costs = { x = 5, road = 30 } }]
"#;

fn driving() -> Folder {
    let folder = Folder::empty();
    folder.write("profile.toml", PROFILE);
    folder.write("learned.csv", "x,road,steer\n1,dry,1\n3,dry,0.25\n7,dry,-0.5\n9,wet,-1\n");
    folder.write("new.csv", "x,road,steer\n1,dry,1\n1,dry,1\n2,dry,1\n9,dry,-1\n");
    folder.ok("learn learned.csv --profile profile.toml -o car.ac");
    folder
}

#[test]
fn explain_gives_each_attributes_cost_and_the_axis() {
    let folder = driving();
    let report = &json_lines(&folder.ok("explain car.ac new.csv --row 3 --json"))[0];
    let wanted = json!({
        "steps": [{ "row": 2, "cost": 10 }, { "row": 1, "cost": 30 }, { "row": 3, "cost": 30 }],
        "costs": [
            { "attribute": "x", "rate": 5, "now": ">=9", "costs": [10, 30, 0] },
            { "attribute": "road", "stored": ["dry", "dry", "wet"], "costs": [0, 0, 30] },
        ],
        "parameters": { "action": "steer_left", "values": { "steer": -0.6 } },
    });
    assert_holds(report, &wanted);
    let text = folder.ok("explain car.ac new.csv --row 3");
    assert_mentions(&text, &["steer_left comes with steer = -0.6.", "  x          >=9     5  10  30   .\n"]);
}

#[test]
fn explain_tells_a_held_action_in_one_line_of_text_and_each_frame_in_json() {
    let folder = driving();
    let text = folder.ok("explain car.ac new.csv");
    assert!(text.starts_with("Rows 0 to 2, held steer_right. The agent: steer_right on average"), "{text}");
    assert_eq!(text.matches("The agent").count(), 2);
    assert_eq!(json_lines(&folder.ok("explain car.ac new.csv --json")).len(), 4);
}

#[test]
fn evaluate_gives_log_loss_and_warns_against_agreement() {
    let folder = driving();
    let share = 0.02 * 3.0 / 7.0_f64;
    let log_loss = -(3.0 * (0.98 + share).ln() + (0.98 * 5.0 / 6.0 + share).ln()) / 4.0;
    let wanted =
        json!({ "log_loss": log_loss, "agreement": 1.0, "baselines": { "repeat_last_action": 0.5 } });
    assert_holds(&folder.json("evaluate car.ac new.csv"), &wanted);
    assert_mentions(
        &folder.ok("evaluate car.ac new.csv"),
        &[&format!("Log loss: {log_loss:.3}"), "Agreement is no guide here"],
    );
}

#[test]
fn info_compare_and_check_know_nearest_levels_and_holds() {
    let folder = driving();
    let lines =
        ["Costs at level 1 (the nearest 2): road 30 and x 5.", "the steadiness is 2", "Axes: `steer`."];
    assert_mentions(&folder.ok("info car.ac"), &lines);
    let wanted = json!({ "pairs": [1, 1], "holds": [{ "mean": 2 }, { "by_action": { "steer_right": 3 } }] });
    assert_holds(&folder.json("compare learned.csv new.csv --profile profile.toml"), &wanted);
    for (least, status) in [(0.83, 0), (0.84, 1)] {
        folder.write(
            "expect.toml",
            format!("[[expect]]\nrow = 3\nchoose = 'action = steer_left'\nat_least = {least}"),
        );
        folder.run("check car.ac expect.toml new.csv", status);
    }
}
