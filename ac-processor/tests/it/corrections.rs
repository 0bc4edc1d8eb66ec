//! Corrections, and idle stretches.

use serde_json::json;

use crate::support::{Folder, assert_mentions};

const PROFILE: &str =
    "recording.action = 'move'\nattribute = [{ name = 'x' }]\nconfidence = [{ abstraction = 0 }]";

#[test]
fn corrections_are_added_listed_and_taken_back_singly() {
    let folder = Folder::empty();
    folder.write("p.toml", PROFILE);
    folder.write("play.csv", "x,move\n1,right\n2,jump\n3,right\n");
    folder.write("a.csv", "x,move\n1,left\n");
    folder.write("b.csv", "x,move\n2,duck\n");
    folder.ok("learn play.csv --profile p.toml -o k.ac");
    assert_eq!(folder.json("learn a.csv b.csv --into k.ac --correction")["corrections"], 2);
    assert_mentions(&folder.ok("info k.ac"), &["1. left: 1 step from row 0 of a.csv", "2. duck"]);
    assert_mentions(&folder.ok("explain k.ac play.csv --row 0"), &["left, from a correction (a.csv)"]);
    folder.fails("corrections k.ac --take-back 3", &["k.ac", "no correction 3"]);
    assert_eq!(folder.json("corrections k.ac --take-back 1")["taken_back"][0]["actions"], json!(["left"]));
    let left = folder.json("corrections k.ac")["corrections"].clone();
    assert_eq!((&left[0]["recording"], &left[1]), (&json!("b.csv"), &json!(null)));
}

#[test]
fn an_idle_stretch_is_pointed_out_and_left_out_on_request() {
    let folder = Folder::empty();
    folder.write("p.toml", PROFILE);
    folder.write("play.csv", format!("x,move\n1,right\n{}3,right\n", "2,idle\n".repeat(660)));
    let report = folder.json("learn play.csv --profile p.toml -o k.ac");
    assert_mentions(
        &report["warnings"].to_string(),
        &["rows 1 to 660 of play.csv (11 s)", "--leave-out-idle"],
    );
    assert_eq!(report["steps"], 3);
    assert_eq!(folder.json("learn play.csv --into k.ac --leave-out-idle")["steps"], 2);
}
