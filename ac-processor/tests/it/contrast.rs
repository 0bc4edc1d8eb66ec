//! `contrast`.

use std::fs;

use serde_json::json;

use crate::support::{Folder, assert_holds, assert_mentions, real_play};

#[test]
fn it_tells_where_two_trainers_differ_in_the_order_given() {
    let folder = Folder::empty();
    folder
        .write("p.toml", "recording = { action = 'move', trainer = 'who' }\nattribute = [{ name = 'pose' }]");
    let play = |who: &str, answer: &str| format!("{who},open,jab\n{who},shield,{answer}\n").repeat(80);
    folder.write("both.csv", format!("who,pose,move\n{}{}", play("ann", "jump"), play("\"Lee, B\"", "roll")));
    folder.ok("learn both.csv --profile p.toml -o both.ac");
    let report = folder.json("contrast both.ac --trainers 'ann,Lee, B'");
    let differences = json!([
        { "when": "pose = shield", "action": "jump", "shares": [1, 0], "steps": [80, 80] },
        { "when": "pose = shield", "action": "roll", "shares": [0, 1] },
    ]);
    assert_holds(&report, &json!({ "trainers": ["ann", "Lee, B"], "differences": differences }));
    assert_holds(
        &report["differences"][0]["examples"][0][0],
        &json!({ "recording": "both.csv", "action": "jump" }),
    );
    let sentence = "1. When pose is shield, Lee, B chooses jump 0% of the time and ann 100%.";
    assert_mentions(&folder.ok("contrast both.ac --top 1"), &[sentence, "--top 2 lists them all"]);
}

#[test]
fn it_says_what_is_wrong_with_the_trainers() {
    let folder = Folder::two_trainers();
    assert_mentions(&folder.ok("contrast both.ac"), &["no more than chance"]);
    folder.fails("contrast alice.ac", &["alice.ac", "needs two trainers"]);
    folder.fails("contrast both.ac --trainers alice", &["name two trainers", "`alice` and `bob`"]);
    folder.fails("contrast both.ac --trainers alise,bob", &["both.ac", "did you mean `alice`?"]);
}

#[test]
#[ignore = "needs AC_REAL_PLAY"]
fn melee_players_differ_and_two_halves_of_one_hardly_do() {
    let (folder, data) = (Folder::empty(), real_play("melee"));
    for file in fs::read_dir(data.join("games")).unwrap().flatten() {
        let name = file.file_name().into_string().unwrap();
        let trainer = match &name[..3] {
            "p01" if name[5..7].parse::<u32>().unwrap() % 2 == 0 => "even",
            "p01" => "odd",
            other => other,
        };
        if name.contains("falco.") {
            folder.write(&format!("{trainer}/{name}"), fs::read(file.path()).unwrap());
        }
    }
    folder.write("p.toml", fs::read(data.join("profile.toml")).unwrap());
    for trainer in ["even", "odd", "p02"] {
        folder.ok(&format!("learn {trainer} --profile p.toml --trainer {trainer} -o {trainer}.ac"));
    }
    folder.ok("merge even.ac odd.ac p02.ac -o all.ac");
    let found =
        |pair: &str| folder.json(&format!("contrast all.ac --trainers {pair}"))["found"].as_u64().unwrap();
    assert!(found("even,odd") <= 1 && found("even,p02") >= 5);
}
