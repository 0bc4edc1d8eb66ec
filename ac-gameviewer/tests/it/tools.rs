//! Bookmarks as expectations, tuning by search, and the blind test.

use ac_core::{Edit, Knowledge, Progress, check::Expectations};
use ac_gameviewer::Command;
use ac_ui::shell::ShellCommand;
use egui::Key;

use crate::support::{Folder, Window};

#[test]
fn a_bookmark_is_remembered_and_becomes_an_expectation_that_passes() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    window.run(Command::GoTo(7));
    window.press(Key::M);
    drop(window);

    std::fs::rename(folder.path("unseen.csv"), folder.path("renamed.csv")).unwrap();
    let mut window = folder.open("renamed.csv");
    window.press(Key::B);
    assert_eq!(window.row(), 7);
    for label in ["Bookmarks", "Expect…", "Save expectation"] {
        window.click(label);
    }
    let path = folder.path("expectations.toml");
    let (expectations, _) = ac_core::files::load(&path, |text| Expectations::parse(text, &path)).unwrap();
    let passes = |knowledge| expectations.run(&knowledge, None, &Progress::default()).unwrap()[0].passed;
    assert!(passes(folder.knowledge()));
    assert!(!passes(folder.knowledge().keep(|step| step.action() != "jab")));
}

/// The example, learned from play in which every move follows from a distance that its bins do not tell apart.
fn too_coarse() -> Folder {
    let folder = Folder::example();
    let mut text = "round,self_x,opp_x,opp_pose,on_ropes,move\n".to_owned();
    for row in 0..1200_u32 {
        let chance = (row * row).wrapping_mul(2_654_435_761) >> 30;
        let (distance, action) =
            [(22, "forward"), (32, "duck"), (42, "block"), (52, "back")][chance as usize];
        text += &format!("{},0,{distance},stand,false,{action}\n", row / 100);
    }
    std::fs::write(folder.path("alice.csv"), text).unwrap();
    folder.learn();
    folder
}

fn tune_with_attributes(window: &mut Window) {
    window.run(Command::Tune);
    window.shows("Found 1 of the knowledge's 1 recording.");
    window.click("Search attributes and cuts too");
    window.click("Search");
}

#[test]
fn the_search_needs_no_log_adds_attributes_keeps_every_edit_and_can_be_undone() {
    let folder = too_coarse();
    let mut window = folder.open("unseen.csv");
    std::fs::remove_file(folder.path("alice.csv")).unwrap();
    let reweight = Edit::Reweight { selector: "action = duck".into(), by: 2.0 };
    for edit in [Edit::Remove("row < 50".into()), Edit::Ban("action = back and row > 1100".into()), reweight]
    {
        window.run(Command::Edit(edit));
    }
    let before = window.app().knowledge().unwrap().clone();
    tune_with_attributes(&mut window);
    window.click("Use these levels");
    let after = window.app().knowledge().unwrap().clone();
    let steps = |knowledge: &Knowledge| -> Vec<_> {
        knowledge.steps().map(|step| (step.origin.trainer.clone(), step.row, step.weight)).collect()
    };
    assert!(after.profile().attributes.len() > before.profile().attributes.len());
    assert_eq!((steps(&after), after.bans()), (steps(&before), before.bans()));
    assert_eq!(after.profile().filters.len(), 3);
    window.run(ShellCommand::Undo);
    assert_eq!(window.app().knowledge().unwrap(), &before);
}

#[test]
fn knowledge_learned_again_during_the_search_is_not_saved_over_unasked() {
    let folder = too_coarse();
    let mut window = folder.open("alice.csv");
    tune_with_attributes(&mut window);
    let folder = folder.with("[[confidence]]\nwait = 2\n");
    window.click("Use these levels");
    window.until(|window| window.has("has changed on disk"));
    window.run(ShellCommand::Save);
    window.shows("Something else has changed alice.ac");
    assert_eq!(folder.knowledge().profile().attributes.len(), 3);
}

#[test]
fn a_blind_test_hides_every_label_and_saves_the_answers() {
    let folder = Folder::example().with(
        "[[stage.figure]]\nx = \"self_x\"\nname = \"Alice\"\n[[stage.label]]\ntext = \"Round {round}\"",
    );
    let mut window = folder.open("unseen.csv");
    window.run(Command::BlindTest);
    window.click("Add a folder…");
    window.fill("Path", folder.path("").to_str().unwrap());
    window.press(Key::Enter);
    window.fill("Clips", "2");
    window.click("Start");
    window.shows("Stage: ?");
    assert!(["Alice", "Round", ".csv", "Timeline", "level"].iter().all(|label| !window.has(label)));
    window.click("Human");
    window.press(Key::C);
    window.shows("1 of 2 clips judged rightly");
    let file = std::fs::read_to_string(folder.path("blind-test.jsonl")).unwrap();
    let answers: Vec<serde_json::Value> =
        file.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(Vec::from_iter(answers.iter().map(|judgement| &judgement["answer"])), ["human", "computer"]);
    assert_ne!(answers[0]["recording"], answers[1]["recording"]);
}
