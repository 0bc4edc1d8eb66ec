//! The whole workflow on the boxing sample.

use crate::support::{Folder, assert_mentions};

#[test]
fn the_demo_runs_every_stage_and_keeps_a_changed_file() {
    let folder = Folder::empty();
    folder.write("a tour/boxing.toml", "# mine");
    let report = folder.json("demo 'a tour'");
    let stages = report["stages"].to_string();
    assert_mentions(&stages, &["learn", "merge", "prune", "generalize", "export", "wins", "explain"]);
    assert_mentions(&report["next"].to_string(), &["ac-viewer", "ac-gameviewer", "a tour"]);
    assert_eq!(folder.text("a tour/boxing.toml"), "# mine");
    assert_mentions(&report["warnings"].to_string(), &["boxing.toml", "--force"]);

    assert!(folder.text("a tour/best.dot").starts_with("digraph"));

    let info = folder.json("info 'a tour/all.ac'");
    assert_eq!(info["trainers"].as_object().unwrap().keys().collect::<Vec<_>>(), ["average", "best", "weak"]);
    assert!(folder.json("info 'a tour/pruned.ac'")["steps"].as_u64() < info["steps"].as_u64());
    assert!(folder.json("evaluate 'a tour/best.ac' 'a tour/fight.csv'")["decisions"].as_u64() > Some(20));
}
