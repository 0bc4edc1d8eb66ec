//! Mistakes that would otherwise pass in silence, or stop work that could go on.

use serde_json::json;

use crate::support::{Folder, assert_holds, assert_mentions, long_recording};

/// Standard error of a command that must succeed.
#[track_caller]
fn warnings(folder: &Folder, line: &str) -> String {
    folder.run(line, 0).1
}

#[test]
fn a_log_that_has_grown_or_been_cut_short_is_noticed() {
    let folder = Folder::example();
    for (name, rows) in [("short.csv", 40), ("learned.csv", 100), ("long.csv", 300)] {
        folder.write(name, long_recording(rows));
    }
    folder.ok("learn learned.csv alice.csv --profile profile.toml -o all.ac");
    folder.ok("prune all.ac --where 'action = move3' -o pruned.ac");
    folder.write("expect.toml", "[[expect]]\nanswered = 0");
    for command in
        ["evaluate all.ac", "explain pruned.ac", "check all.ac expect.toml", "diff all.ac pruned.ac"]
    {
        for log in ["short.csv", "long.csv"] {
            assert_mentions(
                &warnings(&folder, &format!("{command} {log}")),
                &[log, "same play", "`learned.csv`"],
            );
        }
        assert_eq!(warnings(&folder, &format!("{command} unseen.csv")), "");
    }
}

#[test]
fn knowledge_without_steps_is_written_only_by_force() {
    let folder = Folder::example();
    folder.write("edits.toml", "[[edit]]\nremove = 'trainer != Alice'");
    let before = folder.bytes("alice.ac");
    let prune = "prune alice.ac --where 'trainer != Alice' -o alice.ac";
    let learn = "learn alice.csv --profile profile.toml --edits edits.toml -o alice.ac";
    for line in [prune, "apply alice.ac edits.toml -o alice.ac", learn] {
        folder.fails(line, &["alice.ac", "no step", "--force"]);
        assert_eq!(folder.bytes("alice.ac"), before);
    }
    assert_eq!(folder.json(&format!("{prune} --force"))["steps"], 0);
}

#[test]
fn near_misses_in_a_profile_get_a_warning() {
    let folder = Folder::example();
    let learn = "learn alice.csv --profile new.toml -o new.ac";
    for (old, new, parts) in [
        ("action = back", "action = bakc", ["filter `stumble on ropes`", "`bakc`", "`back`"]),
        ("outcome.on_ropes = false", "outcome.on_ropes = flase", ["filter", "`flase`", "`false`"]),
        ("\"hook\"", "\"hok\"", ["tag `punch`", "`hok`", "`hook`"]),
        ("[\"stand\"]", "[\"stnd\"]", ["`near` of `opp_pose`", "`stnd`", "`stand`"]),
        ("rows =", "skip = 'opp_pose = pnch'\nrows =", ["`skip`", "`pnch`", "`punch`"]),
        ("rows =", "skip = 'move = blokc'\nrows =", ["`skip`", "`blokc`", "`block`"]),
    ] {
        folder.vary("profile.toml", old, new, "new.toml");
        assert_mentions(&warnings(&folder, learn), &parts);
    }
    folder.vary("profile.toml", "\"hook\"", "\"hook\", \"uppercut\", \"jab2\"", "new.toml");
    assert_eq!(warnings(&folder, learn), "");
}

#[test]
fn near_misses_in_added_steps_get_a_warning() {
    let folder = Folder::example();
    let step = "{ action = 'hok', situation = { distance = 'far', opp_pose = 'stnad' } }";
    folder.write("edits.toml", format!("[[edit]]\nadd = [{step}]"));
    assert_mentions(&warnings(&folder, "apply alice.ac edits.toml -o new.ac"), &["`hook`?", "`stand`?"]);
}

#[test]
fn strays_in_a_folder_are_left_out_by_every_command() {
    let folder = Folder::example();
    let strays = ["empty.csv", "zeros.csv", "cut.csv", "scores.csv", "info.json", "graph.csv", "graph.json"];
    let info = folder.ok("info alice.ac --json");
    for (name, text) in
        strays.iter().zip(["", "\0\0\0\0", "round,self_x,opp_x,opp_po", "round,won\n1,ann\n", &info])
    {
        folder.write(&format!("logs/{name}"), text);
    }
    folder.write("logs/unseen.csv", folder.bytes("unseen.csv"));
    folder.ok("export alice.ac -o logs/graph.csv");
    folder.ok("export alice.ac -o logs/graph.json");
    folder.write("expect.toml", "[[expect]]\nagreement = 0.5");
    for line in [
        "learn logs --profile profile.toml -o new.ac",
        "evaluate alice.ac logs",
        "explain alice.ac logs",
        "compare logs --profile profile.toml",
        "diff alice.ac alice.ac logs",
        "check alice.ac expect.toml logs",
        "reinforce alice.ac logs --reward 'move = jab' -o new.ac",
    ] {
        assert_mentions(&warnings(&folder, line), &strays);
    }
    let scores = json!({ "recordings": [{ "decisions": 9 }] });
    assert_holds(&folder.json("evaluate alice.ac logs"), &scores);
    folder.fails("evaluate alice.ac logs/empty.csv", &["empty.csv"]);
}

#[test]
fn another_recording_table_gets_a_warning() {
    let folder = Folder::example();
    folder.vary("profile.toml", "\"frames\"", "\"decisions\"", "new.toml");
    folder.ok("learn unseen.csv --profile new.toml -o new.ac");
    for line in ["merge alice.ac new.ac -o both.ac", "evaluate alice.ac unseen.csv --profile new.toml"] {
        assert_mentions(&warnings(&folder, line), &["`rows`", "\"frames\"", "\"decisions\""]);
    }
    folder.vary(
        "profile.toml",
        "rows =",
        "delimiter = ','\nswap = [['self_x', 'opp_x']]\nrows =",
        "new.toml",
    );
    folder.ok("learn unseen.csv --profile new.toml -o new.ac");
    assert_eq!(warnings(&folder, "merge alice.ac new.ac -o both.ac"), "");
}

#[test]
fn a_lone_attribute_is_traced_to_its_file() {
    let folder = Folder::example();
    folder.ok("generalize alice.ac --drop on_ropes -o less.ac");
    folder.ok("ship less.ac -o small.ac");
    folder
        .fails("merge small.ac alice.ac --prefer alice.ac -o new.ac", &["small.ac", "no rows", "`on_ropes`"]);
    folder.fails("evaluate less.ac unseen.csv --profile profile.toml", &["only the profile has"]);
}

#[test]
fn buttons_are_labelled_without_what_their_names_share() {
    let folder = Folder::empty();
    let (up, fire, pose) =
        ("player1_button_up_held", "player1_button_Y_held", "a_pose_with_a_very_long_name_indeed");
    folder.write("pad.csv", format!("pose,{up},{fire}\n{pose},1,1\n{pose},0,0\n"));
    folder.write("pad.toml", format!("recording.buttons = ['{up}', '{fire}']\n[[attribute]]\nname = 'pose'"));
    folder.ok("learn pad.csv --profile pad.toml -o pad.ac");
    let tooltips = [format!("<title>{up}+{fire}"), format!("<title>pose: {pose}")];
    assert_mentions(&folder.ok("export pad.ac --format svg -o -"), &[">up+Y<", &tooltips[0], &tooltips[1]]);
}

#[test]
fn default_labels_of_bins_can_be_typed_as_shown() {
    let folder = Folder::example();
    folder.vary("profile.toml", "labels = [\"close\", \"medium\", \"far\"]", "", "new.toml");
    folder.ok("learn alice.csv --profile new.toml -o new.ac");
    let prune = |selector: &str| format!("prune new.ac --where '{selector}' --dry-run");
    for (selector, steps) in
        [("distance = >=60", 1), ("distance != <20", 5), ("distance = <20,>=60 and row >= 0", 5)]
    {
        assert_eq!(folder.json(&prune(selector))["removed"], steps, "{selector}");
    }
    folder.fails(&prune("distance =<20"), &["expected a value"]);
}

#[test]
fn knowledge_in_the_wrong_place_is_named() {
    let folder = Folder::example();
    for line in [
        "evaluate alice.ac alice.ac",
        "learn alice.csv --profile alice.ac -o new.ac",
        "check alice.ac alice.ac",
    ] {
        folder.fails(line, &["alice.ac: it is a knowledge file"]);
    }
}

#[test]
fn evaluate_holds_out_parts_of_the_only_recording() {
    let folder = Folder::two_trainers();
    assert_mentions(&folder.run("evaluate alice.ac alice.csv", 0).1, &["left out in turn", "--include-self"]);
    assert_mentions(&folder.ok("evaluate both.ac alice.csv"), &["9 decisions"]);
}

#[test]
fn a_no_break_space_is_named() {
    let folder = Folder::example();
    for spaced in ["name\u{a0}= \"duel\"", "name =\u{a0}\"duel\"", "\u{a0}name = \"duel\""] {
        folder.vary("profile.toml", "name = \"duel\"", spaced, "new.toml");
        folder.fails("learn alice.csv --profile new.toml -o new.ac", &["line 1", "no-break space"]);
    }
    folder.vary("profile.toml", "\"duel\"", "\"a\u{a0}duel\" oops", "new.toml");
    folder.fails("learn alice.csv --profile new.toml -o new.ac", &["not valid TOML"]);
}

#[test]
fn a_dash_is_no_file() {
    let folder = Folder::example();
    for line in ["learn alice.csv --profile profile.toml -o -", "init alice.csv -o -", "merge alice.ac -o -"]
    {
        folder.fails(line, &["only `export`"]);
    }
    assert!(!folder.path("-").exists());
    folder.fails("learn - --profile profile.toml -o new.ac", &["standard input"]);
}

#[test]
fn recordings_with_one_name_get_a_warning() {
    let folder = Folder::example();
    folder.write("logs/a/log.csv", folder.bytes("alice.csv"));
    folder.write("logs/b/log.csv", folder.bytes("unseen.csv"));
    assert_mentions(
        &warnings(&folder, "learn logs --profile profile.toml -o new.ac"),
        &["`log.csv`", "apart"],
    );
}

#[test]
fn what_has_no_effect_says_so() {
    let folder = Folder::example();
    folder.write("edits.toml", "[[edit]]\nunban = 'action = jab'");
    assert_eq!(folder.json("apply alice.ac edits.toml -o new.ac")["edits"][0]["selected"], 0);
    assert_mentions(&folder.ok("explain alice.ac unseen.csv --row 0 --why-not hok"), &["Did you mean hook?"]);
    folder.fails("reinforce alice.ac unseen.csv --reward 'move = dive' -o better.ac", &["no row earns"]);
    assert!(!folder.path("better.ac").exists());
}

#[test]
fn a_quantity_as_the_action_gets_a_warning() {
    let folder = Folder::empty();
    let rows: String = (0..60).map(|row| format!("{},{}\n", row % 5, f64::from(row) / 7.0)).collect();
    folder.write("car.csv", format!("lane,steer\n{rows}"));
    assert_mentions(&warnings(&folder, "init car.csv --action steer -o car.toml"), &["`steer`", "60 values"]);
}
