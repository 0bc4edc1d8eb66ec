//! The commands that make knowledge from knowledge.

use serde_json::json;

use crate::support::{Folder, assert_holds, assert_mentions};

#[test]
fn merging_in_either_order_gives_the_same_file() {
    let folder = Folder::two_trainers();
    let report = folder.json("merge bob.ac alice.ac -o again.ac");
    assert_holds(&report, &json!({ "steps": 18, "trainers": { "alice": 9, "bob": 9 } }));
    assert_eq!(folder.bytes("again.ac"), folder.bytes("both.ac"));
}

#[test]
fn shares_rescale_the_trainers() {
    let folder = Folder::two_trainers();
    folder.ok("merge alice.ac bob.ac --share alice=3 --share bob=1 -o shared.ac");
    assert_holds(&folder.json("info shared.ac")["shares"], &json!({ "alice": 0.75, "bob": 0.25 }));
    folder.fails("merge alice.ac bob.ac --share alise=3 --share bob=1 -o typo.ac", &["--share", "`alice`"]);
    folder.run("merge alice.ac bob.ac --share alice=-1 -o negative.ac", 2);
}

#[test]
fn a_blend_says_who_answers() {
    let folder = Folder::two_trainers();
    folder.ok("merge alice.ac bob.ac --blend bob=1 -o blend.ac");
    let answers = &folder.json("evaluate blend.ac unseen.csv --include-self")["answers_by_trainer"];
    assert_holds(answers, &json!({ "alice": 0, "bob": 9 }));
    folder.fails("merge alice.ac bob.ac --blend alise=3 -o typo.ac", &["--blend", "`alice`"]);
    folder.fails("merge alice.ac bob.ac --blend bob=3 --blend bob=1 -o twice.ac", &["--blend", "twice"]);
}

#[test]
fn merge_names_what_differs() {
    let folder = Folder::example();
    folder.vary("profile.toml", "[20, 60]", "[25, 60]", "cuts.toml");
    folder.ok("learn unseen.csv --profile cuts.toml -o cuts.ac");
    let warnings = folder.json("merge alice.ac cuts.ac -o both.ac")["warnings"].to_string();
    assert_mentions(&warnings, &["cuts.ac takes the profile of alice.ac", "their attributes"]);

    folder.vary("profile.toml", "repeats = 8", "repeats = 2", "filters.toml");
    folder.ok("learn unseen.csv --profile filters.toml -o filters.ac");
    assert_mentions(
        &folder.json("merge alice.ac filters.ac -o any.ac")["warnings"].to_string(),
        &["repeating actions"],
    );
    folder.ok("merge alice.ac filters.ac --prefer ./filters.ac -o yes.ac");
    assert_mentions(&folder.ok("info yes.ac --print-profile"), &["repeats = 2"]);
}

#[test]
fn a_dry_run_gives_the_figures_of_the_real_one() {
    let folder = Folder::two_trainers();
    let per_trainer = json!({ "alice": { "removed": 3, "kept": 6 }, "bob": { "removed": 2, "kept": 7 } });
    let wanted = json!({ "removed": 5, "kept": 13, "per_trainer": per_trainer });
    let dry = folder.json("prune both.ac --where 'action = jab' --dry-run -o pruned.ac");
    assert!(!folder.path("pruned.ac").exists());
    let real = folder.json("prune both.ac --where 'action = jab' -o pruned.ac");
    [&dry, &real].into_iter().for_each(|report| assert_holds(report, &wanted));
    assert_eq!(dry["chains_cut"], real["chains_cut"]);
    assert_eq!(folder.json("info pruned.ac")["steps"], 13);
}

#[test]
fn prune_warns_when_most_would_go_and_joins_its_rules() {
    let folder = Folder::example();
    let rare = folder.json("prune alice.ac --min-count 2 --level 0 --dry-run");
    assert_holds(&rare, &json!({ "removed": 7, "kept": 2 }));
    let warnings = rare["warnings"].as_array().unwrap();
    assert_eq!(warnings.len(), 2);
    assert!(
        warnings[0].to_string().contains("most of the knowledge")
            && warnings[1].to_string().contains("every step of")
    );
    assert_eq!(folder.json("prune alice.ac --min-count 2 --where 'action = jab' --dry-run")["removed"], 1);
}

#[test]
fn prune_lists_the_worst_losses_first_and_names_every_action_that_goes() {
    let folder = Folder::example();
    let row = |x: u8, action: String| format!("{x},{action}\n");
    let mut log = "x,move\n".to_owned();
    log.extend((0..20).map(|n| row(1, format!("rare{n:02}"))));
    log.extend((0..200).flat_map(|n| [0, 0, 0, 1].map(|x| row(x, format!("common{n}")))));
    folder.write("many.csv", log);
    folder.write(
        "many.toml",
        "recording = { action = 'move', rows = 'decisions' }\nattribute = [{ name = 'x' }]",
    );
    folder.ok("learn many.csv --profile many.toml -o many.ac");
    let line = "prune many.ac --where 'x = 1' --dry-run";
    let wanted = json!({ "rare19": { "removed": 1, "kept": 0 }, "common199": { "removed": 1, "kept": 3 } });
    assert_holds(&folder.json(line)["per_action"], &wanted);
    let text = folder.ok(line);
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    assert_eq!(Vec::from_iter(lines[2].split_whitespace()), ["rare00", "1", "0", "all"]);
    assert_eq!(lines[17], "and all of 5 more actions: rare15, rare16, rare17, rare18, rare19");
    assert_eq!(lines[18], "and up to 25% of 200 more actions, which --json lists");
}

#[test]
fn prune_looks_ahead() {
    let folder = Folder::example();
    let removed =
        |rest: &str| folder.json(&format!("prune alice.ac --leads-to 'opp_pose = punch' --dry-run {rest}"));
    // One hook always leads into a punch, and one of the two jabs from medium distance does.
    assert_eq!(removed("")["removed"], 1);
    assert_eq!(removed("--share 50%")["removed"], 3);
    assert_eq!(removed("--within 3")["removed"], 4);
}

#[test]
fn generalize_drops_attributes_and_the_filters_that_name_them() {
    let folder = Folder::example();
    let report = folder.json("generalize alice.ac --level spacing -o level.ac");
    assert_holds(
        &report,
        &json!({ "dropped": ["on_ropes"], "attributes": ["distance", "opp_pose"], "steps": 9 }),
    );
    assert_mentions(report["warnings"][0].as_str().unwrap(), &["stumble on ropes"]);
    folder.ok("generalize alice.ac --drop on_ropes -o named.ac");
    assert_eq!(folder.bytes("named.ac"), folder.bytes("level.ac"));
}

#[test]
fn edits_give_the_same_file_while_learning_and_after() {
    let folder = Folder::example();
    let edits = ["remove = 'action = block'", "ban = 'action = back'", "remove = 'action = taunt'"];
    folder.write("edits.toml", edits.map(|edit| format!("[[edit]]\n{edit}\n")).concat());
    let (report, warnings) = folder.run("apply alice.ac edits.toml -o after.ac", 0);
    assert_mentions(&report, &["8 steps"]);
    assert_mentions(&warnings, &["edits.toml: edit 3"]);
    folder.ok("learn alice.csv --profile profile.toml --trainer alice --edits edits.toml -o while.ac");
    assert_eq!(folder.bytes("while.ac"), folder.bytes("after.ac"));
}

#[test]
fn reinforce_moves_the_odds_towards_what_was_rewarded() {
    let folder = Folder::example();
    let header = "round,self_x,opp_x,opp_pose,on_ropes,move,score";
    folder.write("match.csv", format!("{header}\n1,0,40,stand,false,hook,1\n"));
    let hook = |rewards: &str| {
        assert_eq!(
            folder.json(&format!("reinforce alice.ac match.csv {rewards} --rate 1 -o new.ac"))["changed"],
            1
        );
        folder.json("explain new.ac match.csv")["odds"]["hook"].clone()
    };
    // One hook stands against two jabs.
    assert_holds(&hook("--column score"), &json!(0.5));
    assert_holds(&hook("--reward 'score > 0'"), &json!(0.5));
    assert_holds(&hook("--punish 'move = hook'"), &json!(0.2));
    folder.fails("reinforce alice.ac match.csv --column scor -o new.ac", &["match.csv", "`score`"]);
}
