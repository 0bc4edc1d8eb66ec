//! Edits outlast more recordings, another profile, a merge and a mistake.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, assert_holds, assert_mentions, long_recording};

const EDITS: &str = r#"edit = [
    { ban = "action = hook and now.distance = close" },
    { remove = "action = back" },
    { reweight = "action = jab and distance <= medium", by = 2 },
    { name = "s", add = [{ action = "jab", duration = 3, situation = { distance = "far" } }] },
]"#;

/// The example, with `a.ac` learned from `alice.csv` and edited.
fn edited() -> Folder {
    let folder = Folder::example();
    folder.write("edits.toml", EDITS);
    folder.ok("learn alice.csv --profile profile.toml --edits edits.toml -o a.ac");
    folder
}

fn warnings(report: &Value) -> String {
    report["warnings"].to_string()
}

#[track_caller]
fn assert_same_steps(folder: &Folder, one: &str, other: &str) {
    let report = folder.json(&format!("diff {one} {other}"));
    assert_eq!(report["same"], true, "{report:#}");
}

#[test]
fn info_lists_the_edits_and_prints_them_as_a_file() {
    let folder = edited();
    let listed = [
        "remove action = back",
        "reweight action = jab and distance <= medium by 2",
        "add `s` (1 step)",
        "ban action = hook and now.distance = close",
    ];
    assert_eq!(folder.json("info a.ac")["edits"], json!(listed));
    assert_mentions(&folder.ok("info a.ac"), &listed);
    folder.write("printed.toml", folder.ok("info a.ac --print-edits"));
    folder.ok("learn alice.csv --profile profile.toml --edits printed.toml -o again.ac");
    assert_eq!(folder.bytes("again.ac"), folder.bytes("a.ac"));
}

#[test]
fn adding_recordings_gives_what_learning_them_all_with_the_edits_does() {
    let folder = edited();
    folder.write("more.csv", folder.text("alice.csv").replace("80", "85"));
    folder.ok("learn alice.csv unseen.csv more.csv --profile profile.toml --edits edits.toml -o all.ac");
    for _ in 0..2 {
        folder.ok("learn unseen.csv more.csv --into a.ac");
        assert_eq!(folder.bytes("a.ac"), folder.bytes("all.ac"));
    }
    assert!(!folder.path("a.ac.bak").exists());
}

#[test]
fn adding_recordings_keeps_the_trainers_shares() {
    let folder = Folder::two_trainers();
    folder.ok("merge alice.ac bob.ac --share alice=3 --share bob=1 -o shared.ac");
    folder.write("more.csv", long_recording(100));
    let report = folder.json("learn more.csv --trainer bob --into shared.ac");
    assert_holds(&report, &json!({ "steps": 118, "shares": { "alice": 0.75, "bob": 0.25 } }));
}

#[test]
fn learning_over_edited_knowledge_leaves_a_backup() {
    let folder = edited();
    folder.ok("learn alice.csv unseen.csv --profile profile.toml --edits edits.toml -o a.ac");
    assert!(!folder.path("a.ac.bak").exists(), "no edit was lost");
    let old = folder.bytes("a.ac");
    let report = folder.json("learn unseen.csv --profile profile.toml -o a.ac");
    assert_mentions(&warnings(&report), &["a.ac.bak", "--into"]);
    assert_eq!(folder.bytes("a.ac.bak"), old);

    let released = include_bytes!("../../../ac-core/tests/formats/1/knowledge.ac");
    folder.write("a.ac", released);
    assert_eq!(folder.json("merge alice.ac -o a.ac")["backup"], "a.ac.2.bak");
    assert_eq!((folder.bytes("a.ac.bak"), folder.bytes("a.ac.2.bak")), (old, released.to_vec()));
}

#[test]
fn a_log_that_has_grown_counts_once_and_its_removed_steps_stay_removed() {
    for name in ["later/alice.csv", "renamed.csv"] {
        let folder = edited();
        folder.write(name, folder.text("alice.csv") + "2,0,70,stand,false,forward\n");
        folder.ok(&format!("learn {name} --profile profile.toml -o grown.ac"));
        folder.ok(&format!("learn {name} --profile profile.toml --edits edits.toml -o wanted.ac"));
        for line in [
            "merge a.ac grown.ac -o m.ac",
            "merge grown.ac a.ac -o m.ac",
            &format!("learn {name} --into a.ac -o m.ac"),
        ] {
            assert_mentions(&warnings(&folder.json(line)), &["has grown"]);
            assert_eq!(folder.bytes("m.ac"), folder.bytes("wanted.ac"), "{line}");
        }
        let both = folder.json(&format!("learn alice.csv {name} --profile profile.toml -o both.ac"));
        assert_holds(&both["files"], &json!([{ "steps": 0, "duplicate_of": name }, { "steps": 10 }]));
        assert_eq!(folder.bytes("both.ac"), folder.bytes("grown.ac"));
        assert_eq!(folder.json(&format!("learn {name} --into alice.ac"))["trainers"], json!({ "alice": 10 }));
    }
}

#[test]
fn logs_that_only_look_alike_to_the_profile_both_count() {
    let folder = Folder::example();
    folder.write(
        "other/alice.csv",
        folder.text("alice.csv").replacen("0,80", "0,81", 1) + "2,0,70,stand,false,forward\n",
    );
    assert_eq!(folder.json("learn alice.csv other --profile profile.toml -o both.ac")["steps"], 19);
    assert_eq!(folder.json("learn other --trainer alice --into alice.ac")["steps"], 19);
}

#[test]
fn relearning_needs_no_recording_and_puts_the_edits_in_the_new_terms() {
    let folder = edited();
    fs::rename(folder.path("alice.csv"), folder.path("kept.csv")).unwrap();
    let renamed =
        folder.text("profile.toml").replace("\"distance\"", "\"gap\"").replace("[20, 60]", "[10, 20, 60]");
    folder.write("new.toml", renamed.replace("\"close\"", "\"touching\", \"near\""));
    let report = folder.json("relearn a.ac --profile new.toml -o b.ac");
    assert_holds(&report, &json!({ "recordings": [], "warnings": [] }));
    assert_eq!(report["edits"][1], "reweight action = jab and gap = touching,near,medium by 2");
    assert_eq!(report["edits"][3], "ban action = hook and now.gap = touching,near");
    folder.write("new-edits.toml", folder.ok("info b.ac --print-edits"));
    folder.ok("learn kept.csv --profile new.toml --edits new-edits.toml -o wanted.ac");
    assert_same_steps(&folder, "b.ac", "wanted.ac");
}

#[test]
fn relearning_finds_the_recordings_for_a_column_that_was_not_kept() {
    let folder = Folder::example();
    folder.ok("generalize alice.ac --drop on_ropes -o a.ac");
    folder.write("logs/alice.csv", folder.text("alice.csv") + "2,0,70,stand,false,forward\n");
    fs::rename(folder.path("alice.csv"), folder.path("kept.csv")).unwrap();
    let report = folder.json("relearn a.ac --profile profile.toml -o b.ac");
    assert_mentions(&warnings(&report), &["alice.csv: it has grown"]);
    assert_same_steps(&folder, "b.ac", "alice.ac");

    fs::remove_dir_all(folder.path("logs")).unwrap();
    folder.fails(
        "relearn a.ac --profile profile.toml -o c.ac",
        &["a.ac", "`on_ropes`", "`alice.csv`", "name those logs"],
    );
    assert_mentions(
        &warnings(&folder.json("relearn a.ac --profile profile.toml kept.csv unseen.csv -o c.ac")),
        &["unseen.csv", "--into"],
    );
    assert_eq!(folder.bytes("c.ac"), folder.bytes("b.ac"));
}

#[test]
fn an_edit_that_loses_its_attribute_is_reported_and_comes_back_with_it() {
    let folder = edited();
    let before = folder.bytes("a.ac");
    folder.write(
        "bare.toml",
        "recording = { action = 'move', take = 'round' }\nattribute = [{ name = 'opp_pose' }]",
    );
    let report = folder.json("relearn a.ac --profile bare.toml -o a.ac");
    assert_mentions(
        &warnings(&report),
        &["now.distance = close` has lapsed", "what it did to these steps stays", "steps give `distance`"],
    );
    assert_eq!((&report["steps"], folder.bytes("a.ac.bak")), (&json!(9), before));
    assert_mentions(&folder.ok("info a.ac"), &["(lapsed: there is no field `now.distance`"]);
    folder.ok("relearn a.ac --profile profile.toml -o a.ac");
    assert_eq!(folder.json("info a.ac")["bans"], json!(["action = hook and now.distance = close"]));
}

#[test]
fn removals_and_weights_follow_the_rows_when_steps_are_cut_otherwise() {
    let folder = edited();
    folder.vary(
        "profile.toml",
        "rows = \"frames\"",
        "rows = \"decisions\"\nmirror.negate = ['self_x', 'opp_x']",
        "rows.toml",
    );
    folder.ok("relearn a.ac --profile rows.toml -o b.ac");
    folder.ok("learn alice.csv --profile rows.toml --edits edits.toml -o wanted.ac");
    assert_eq!(folder.bytes("b.ac"), folder.bytes("wanted.ac"));
}

#[test]
fn a_released_file_keeps_its_edits_though_it_has_no_list_of_them() {
    let folder = Folder::empty();
    folder.write("old.ac", include_bytes!("../../../ac-core/tests/formats/1/knowledge.ac"));
    folder.write("log.csv", include_bytes!("../../../ac-core/tests/formats/1/log.csv"));
    let profile = folder.ok("info old.ac --print-profile");
    folder.write(
        "wider.toml",
        profile + "\n[[attribute]]\nname = 'ahead'\nfrom = 'opp_x - self_x'\ncuts = [20]\n",
    );
    folder.ok("relearn old.ac --profile wider.toml -o new.ac");
    let steps = &folder.json("info old.ac")["steps"];
    assert_holds(
        &folder.json("diff old.ac new.ac"),
        &json!({ "steps": { "same": steps, "added": 0 }, "filters": [] }),
    );
    let authored = folder.json("prune new.ac --where 'trainer = designer and ahead < 20' --dry-run");
    assert_eq!(authored["removed"], 2);
}

#[test]
fn edits_keep_their_meaning_after_tuning() {
    let folder = Folder::empty();
    folder.write("monday.csv", include_bytes!("../../../docs/tutorial/monday.csv"));
    folder
        .write("probe.csv", "frame,round,pitch,player_y,ball_x,ball_y,shot,move\n0,1,park,0,110,1,lob,up\n");
    for file in
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/edits-after-tune")).unwrap().flatten()
    {
        folder.write(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    folder.ok("learn monday.csv --profile draft.toml --edits add.toml -o draft.ac");
    for line in [
        "learn monday.csv --profile tuned.toml --edits add.toml -o k.ac",
        "relearn draft.ac --profile tuned.toml -o k.ac",
    ] {
        assert_mentions(&warnings(&folder.json(line)), &["do not settle `offset_y_within_1`"]);
        assert!(folder.json("explain k.ac probe.csv")["odds"]["taunt"].as_f64().unwrap() > 0.9, "{line}");
    }

    let pruned = folder.json("learn monday.csv --profile draft.toml --edits prune.toml -o pruned.ac");
    assert_eq!(pruned["edits"][0]["selected"], 278);
    assert_mentions(
        &warnings(&pruned),
        &["prune.toml: edit 1", "by player_y, ball_x, shot, offset_y and last_action"],
    );
    assert_eq!(folder.json("relearn pruned.ac --profile tuned.toml -o t.ac")["steps"], pruned["steps"]);
    folder.write("pinned.toml", folder.ok("info pruned.ac --print-edits"));
    let pinned = folder.json("learn monday.csv --profile tuned.toml --edits pinned.toml -o p.ac");
    assert_eq!(pinned["edits"][0]["selected"], 278);
}

#[test]
fn trainers_with_other_attributes_merge_under_the_preferred_profile() {
    let folder = edited();
    folder.vary("profile.toml", "[20, 60]", "[25, 60]", "cuts.toml");
    folder.ok("learn unseen.csv --profile cuts.toml --trainer bob -o bob.ac");
    fs::rename(folder.path("alice.csv"), folder.path("moved.csv")).unwrap();
    let report = folder.json("merge a.ac bob.ac --prefer bob.ac -o m.ac");
    assert_holds(&report["trainers"], &json!({ "default": 8, "authored": 1, "bob": 9 }));
    assert_mentions(&warnings(&report), &["a.ac", "learned again", "now means something else"]);
    assert_eq!(folder.ok("info m.ac --print-profile"), folder.text("cuts.toml"));

    // A shipped file has no rows, so it needs its log.
    folder.ok("ship alice.ac -o small.ac");
    folder.fails("merge small.ac bob.ac --prefer bob.ac -o n.ac", &["small.ac", "no rows", "--recordings"]);
    assert_eq!(
        folder.json("merge small.ac bob.ac --prefer bob.ac --recordings moved.csv -o n.ac")["steps"],
        18
    );
}

#[test]
fn agents_that_were_made_separately_merge_with_no_flag_and_no_log() {
    let folder = Folder::empty();
    folder.write("ann.csv", include_bytes!("../../../docs/tutorial/monday.csv"));
    folder.write("bob.csv", include_bytes!("../../../docs/tutorial/tuesday.csv"));
    let mut steps = 0;
    for name in ["ann", "bob"] {
        folder.ok(&format!("init {name}.csv -o {name}.toml"));
        steps += folder.json(&format!("learn {name}.csv --profile {name}.toml -o {name}.ac"))["steps"]
            .as_u64()
            .unwrap();
        fs::remove_file(folder.path(&format!("{name}.csv"))).unwrap();
    }
    let report = folder.json("merge ann.ac bob.ac -o both.ac");
    assert_holds(&report, &json!({ "steps": steps, "namesakes": ["default"] }));
    assert_mentions(&warnings(&report), &["takes the profile of", "a trainer called `default`", "--apart"]);
    let apart = folder.json("merge ann.ac bob.ac --apart -o apart.ac");
    assert_eq!(Vec::from_iter(apart["trainers"].as_object().unwrap().keys()), ["ann", "bob"]);
}

#[test]
fn shipping_never_costs_the_source() {
    let folder = edited();
    let source = folder.bytes("a.ac");
    folder.fails("ship a.ac -o a.ac", &["a.ac", "would be lost"]);
    for _ in 0..2 {
        let report = folder.json("ship a.ac -o game.ac");
        assert!(report["bytes"].as_u64() < report["source_bytes"].as_u64() && report.get("backup").is_none());
    }
    assert_holds(&folder.json("info game.ac"), &json!({ "edits": [], "has_rows": false }));
    assert_eq!(folder.ok("explain game.ac unseen.csv --json"), folder.ok("explain a.ac unseen.csv --json"));
    assert_eq!(folder.json("ship game.ac -o a.ac")["backup"], "a.ac.bak");
    assert_eq!(folder.bytes("a.ac.bak"), source);
}

#[test]
fn a_display_name_in_an_edit_gives_no_warning() {
    let folder = Folder::empty();
    folder.write("n.csv", "pose,move\n1,jab\n2,kick\n");
    folder.write(
        "n.toml",
        "recording.action = 'move'\nattribute = [{ name = 'pose', names = { 2 = 'crouching' } }]",
    );
    folder.write("e.toml", "[[edit]]\nremove = 'pose = crouching'");
    assert_holds(
        &folder.json("learn n.csv -p n.toml --edits e.toml -o n.ac"),
        &json!({ "steps": 1, "warnings": [] }),
    );
}

#[test]
fn a_space_in_a_columns_name_makes_it_another_attribute() {
    let folder = Folder::empty();
    folder.write("log.csv", "a b,ab,move\n1,2,jab\n");
    for (name, from) in [("one", "a b"), ("two", "ab"), ("three", "{ab} * 1"), ("four", "{AB}*1")] {
        folder.write(
            "p.toml",
            format!("recording.action = 'move'\nattribute = [{{ name = 'x', from = '{from}' }}]"),
        );
        folder.ok(&format!("learn log.csv --profile p.toml --trainer {name} -o {name}.ac"));
    }
    assert_mentions(&warnings(&folder.json("merge one.ac two.ac -o m.ac")), &["their attributes", "`ab`"]);
    assert!(!warnings(&folder.json("merge three.ac four.ac -o n.ac")).contains("attributes"));
}
